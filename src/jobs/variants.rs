//! Adapts one storyline to every set of quests, to measure how far the author's work stretches.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::adapt::{self, Adapted, Failure};
use crate::world::{Name, Profile, Storyline, World};

/// Past this many sets, a seeded sample stands for them.
pub const MOST_VARIANTS: usize = 256;
/// One hard set should not hold up the table.
const EFFORT: u64 = 1_500_000;

#[derive(Clone, Debug)]
pub struct Variant {
    pub quests: Vec<Name>,
    pub result: Result<Adapted, Box<Failure>>,
}

/// For each set, whether it has each quest.
fn sets(quests: usize, most: usize) -> Vec<Vec<bool>> {
    if quests < 32 && 1 << quests <= most {
        return (0..1usize << quests).map(|set| (0..quests).map(|quest| set >> quest & 1 == 1).collect()).collect();
    }
    let (mut random, mut sample) = (fastrand::Rng::with_seed(1), indexmap::IndexSet::new());
    while sample.len() < most {
        sample.insert((0..quests).map(|_| random.bool()).collect::<Vec<_>>());
    }
    sample.into_iter().collect()
}

/// Uses every core. `go_on` is told how many sets are done and how many there are, and can stop the work.
pub fn variants(
    world: &World,
    storyline: &Storyline,
    most: usize,
    go_on: impl Fn(usize, usize) -> bool + Sync,
) -> Vec<Variant> {
    let (sets, done) = (sets(world.quests.len(), most), AtomicUsize::new(0));
    let variant = |set: &Vec<bool>| {
        let named = |is_in: bool| {
            world
                .quests
                .iter()
                .zip(set)
                .filter(|(_, has)| **has == is_in)
                .map(|(quest, _)| quest.name.clone())
                .collect()
        };
        let profile = Profile { add: named(true), remove: named(false), ..Profile::default() };
        let go_on = || go_on(done.load(Relaxed), sets.len());
        go_on().then_some(())?;
        let search =
            adapt::adapt(world, storyline, &profile, adapt::Settings { effort: EFFORT, ..adapt::Settings::default() });
        let result = search.run_while(|_| go_on()).map(|mut results| results.remove(0));
        done.fetch_add(1, Relaxed);
        go_on().then_some(Variant { quests: profile.add, result })
    };
    sets.par_iter().with_max_len(1).filter_map(variant).collect()
}

/// The table in one sentence.
pub fn leverage(world: &World, variants: &[Variant]) -> String {
    let mut kept: Vec<f32> =
        variants.iter().flat_map(|variant| &variant.result).map(|adapted| adapted.outcome.share_kept()).collect();
    kept.sort_by(f32::total_cmp);
    let is_sample = world.quests.len() >= 32 || variants.len() < 1 << world.quests.len();
    let tried =
        if is_sample { format!("a sample of {} sets", variants.len()) } else { format!("all {} sets", variants.len()) };
    let median = kept
        .get(kept.len() / 2)
        .map(|share| format!(" They keep {:.0}% of the original steps, at the median.", share * 100.0));
    format!("Of {tried} of quests, {} work.{}", kept.len(), median.unwrap_or_default())
}
