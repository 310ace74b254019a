//! Storyline adaptation, after Li and Riedl's *Planning for Individualized Experiences with Quest-Centric Game
//! Adaptation*. Completing a half-drawn storyline is the same job.

mod advice;
mod agenda;
mod apply;
mod coherence;
mod deletion;
mod failure;
mod flaws;
mod guide;
mod impossible;
mod race;
mod repairs;
mod requirements;
mod scouting;
mod stages;
mod story;
mod telling;

use std::sync::Arc;

pub use failure::{Failure, Verdict};

use crate::plan::Domain;
use crate::search::{Meter, Search};
use crate::world::{Index, Item, Kind, Name, Origin, Outcome, Profile, Storyline, World};
use apply::Decision;
use story::Story;

/// One adapted storyline.
#[derive(Clone, Debug)]
pub struct Adapted {
    pub outcome: Outcome,
    decisions: Arc<[Decision]>,
    /// Which of the storyline's endings it reaches.
    ending: usize,
}

/// Asks for an adaptation again, with one decision made otherwise.
#[derive(Clone, Debug)]
pub struct Detour {
    decisions: Vec<Decision>,
    ending: usize,
}

#[derive(Clone, Debug)]
pub struct Settings {
    /// How many storylines to look for.
    pub top: usize,
    /// The most work, in [`Meter`] units, that the widest search may take.
    pub effort: u64,
    /// Without the scout, the search is the paper's alone, which only manages small worlds.
    pub uses_scout: bool,
    pub detour: Option<Detour>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { top: 1, effort: 8_000_000, uses_scout: true, detour: None }
    }
}

/// The storylines found, best first and never none, or why there is none.
pub type Adaptation = Result<Vec<Adapted>, Box<Failure>>;

/// Adapts a storyline to requirements. The world must have no definition errors.
pub fn adapt<'a>(
    world: &'a World,
    storyline: &'a Storyline,
    profile: &'a Profile,
    settings: Settings,
) -> Search<'a, Adaptation> {
    Search::new(move |meter| async move { rework(world, storyline, profile, &settings, &meter).await })
}

pub(crate) async fn rework(
    world: &World,
    storyline: &Storyline,
    profile: &Profile,
    settings: &Settings,
    meter: &Meter,
) -> Adaptation {
    let index = Index::new(world);
    let domain = Domain::new(&index);
    let (mut found, mut failure) = (Vec::<Adapted>::new(), None::<Box<Failure>>);
    for ending in
        settings.detour.as_ref().map_or(0..=storyline.other_goals.len(), |detour| detour.ending..=detour.ending)
    {
        if found.len() >= settings.top {
            break;
        }
        let story = Story::new(&index, &domain, storyline, ending, profile)?;
        meter.pause(8 * story.originals).await;
        match story.solve(settings, meter).await {
            Ok(results) => found.extend(results),
            Err(new) => failure = failure.filter(|old| old.verdict >= new.verdict).or(Some(new)),
        }
    }
    found.truncate(settings.top);
    match failure {
        Some(failure) if found.is_empty() => Err(failure),
        _ => Ok(found),
    }
}

impl Adapted {
    /// The detour through one of a trace entry's `others`.
    pub fn detour(&self, entry: usize, other: usize) -> Option<Detour> {
        let decision = (entry + self.decisions.len()).checked_sub(self.outcome.trace.len())?;
        let turn = self.decisions.get(decision)?.otherwise(other)?;
        Some(Detour {
            decisions: self.decisions[..decision].iter().cloned().chain([turn]).collect(),
            ending: self.ending,
        })
    }

    /// Stores it as a storyline, in place of any that has the name. The author's cards stay where they were.
    pub fn keep(&self, world: &mut World, name: &Name) {
        let Some(from) = self.outcome.canvas.clone() else { return };
        let Some(source) = world.storyline(&from.name) else { return };
        let mut plot = crate::world::Plot { initial: source.plot.initial.clone(), ..self.outcome.plot.clone() };
        plot.steps.iter_mut().for_each(|step| step.method = None);
        let Outcome { changes, trace, .. } = self.outcome.clone();
        let origin = (!trace.is_empty()).then_some(Origin { from: from.name.clone(), changes, trace });
        let endings = std::iter::once(&source.plot.goal).chain(&source.other_goals).enumerate();
        let other_goals = endings.filter(|(at, _)| *at != self.ending).map(|(_, goals)| goals.clone()).collect();
        let storyline = Storyline { name: name.clone(), plot, origin, other_goals, ..source.clone() };
        let canvas = Item::new(Kind::Storyline, name.clone());
        if from != canvas {
            world.positions.retain(|position| position.0 != canvas);
            world.stickies.retain(|sticky| sticky.on != canvas);
            world.copy_canvas(&from, &canvas);
        }
        let removed = |id: &Name| self.outcome.start.step(id).is_some() && storyline.plot.step(id).is_none();
        world.positions.retain(|position| position.0 != canvas || !removed(&position.1));
        match world.storyline_mut(name) {
            Some(old) => *old = storyline,
            None => world.storylines.push(storyline),
        }
    }
}
