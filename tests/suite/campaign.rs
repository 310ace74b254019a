//! A whole game's storyline under every single change, and played freely.

use questwright::adapt::{Settings, Verdict};
use questwright::formats::read_world;
use questwright::jobs::{STUCK_EFFORT, stuck};
use questwright::world::{Condition, Index, Name, Outcome, Plot, Profile, World};

use crate::support::{adapt_with, edited, played, sample, sample_text, whole_plot};

/// The result, which has no blemish, or `None` where there is proved to be none.
fn changed_by(world: &World, add: &[&Name], remove: &[&Name]) -> Option<Outcome> {
    let [add, remove] = [add, remove].map(|names| names.iter().map(|&name| name.clone()).collect());
    let profile = Profile { add, remove, ..Profile::default() };
    match adapt_with(world, &profile, Settings::default()) {
        Ok(mut results) => {
            Some(results.remove(0).outcome).inspect(|outcome| assert_eq!(outcome.blemishes, [""; 0], "{profile:?}"))
        }
        Err(failure) => {
            assert_eq!(failure.verdict, Verdict::Impossible, "{profile:?}");
            assert!(
                failure.message.contains("You removed") || failure.message.contains("rule each other out"),
                "{failure}"
            );
            None
        }
    }
}

#[test]
fn each_quest_can_be_added_removed_or_swapped_unless_another_depends_on_it_or_excludes_it() {
    let world = sample("campaign");
    let own = world.storylines[0].plot.quests();
    let others: Vec<&Name> =
        world.quests.iter().map(|quest| &quest.name).filter(|quest| !own.contains(quest)).collect();
    assert_eq!(changed_by(&world, &[], &[]).unwrap().plot, whole_plot(&world));
    let kept: Vec<f32> = others
        .iter()
        .filter_map(|quest| changed_by(&world, &[quest], &[]))
        .map(|outcome| outcome.share_kept())
        .collect();
    assert_eq!(kept, [1.0; 5]);
    assert_eq!(own.iter().filter_map(|quest| changed_by(&world, &[], &[quest])).count(), 6);
    let swaps = own.iter().zip(others.iter().cycle()).filter_map(|(old, new)| changed_by(&world, &[new], &[old]));
    assert!(swaps.count() >= 4);
}

#[test]
fn quests_that_are_added_together_share_the_walks_that_are_there() {
    let world = sample("campaign");
    let quests = ["beacon", "sailcloth", "drowned-pilot", "loaded-dice"].map(Name::new);
    let walks = |outcome: Outcome| played(&world, &outcome).iter().filter(|action| *action == "go").count();
    let (before, after) =
        (walks(changed_by(&world, &[], &[]).unwrap()), walks(changed_by(&world, &quests.each_ref(), &[]).unwrap()));
    assert!(before == 39 && after <= before + 8, "{before} became {after}");
}

#[test]
fn no_quest_taken_alone_has_a_soft_lock() {
    let world = sample("campaign");
    for quest in &world.quests {
        let plot = Plot {
            initial: world.facts.clone(),
            goal: vec![Condition::quest_complete(&quest.name)],
            ..Plot::default()
        };
        assert_eq!(stuck(&world, &plot, STUCK_EFFORT).finish().can_get_stuck, Some(false), "{}", quest.name);
    }
}

#[test]
fn a_planted_sale_of_a_key_is_found_six_actions_deep() {
    let sell = r#"  actions: [(name: "sell", params: ["?who: clerk", "?what: key", "?where: place"], actor: "?who",
        needs: ["at(?who, ?where)", "at(pedlar, ?where)", "has(?who, ?what)"], gives: ["not has(?who, ?what)"], text: "{who} sells {what}"),"#;
    let world = read_world(&edited(sample_text("campaign"), "  actions: [", sell)).unwrap();
    let route = stuck(&world, &whole_plot(&world), STUCK_EFFORT).finish().route;
    assert_eq!((route.len(), Index::new(&world).title(&route[5]).as_str()), (6, "Odile sells the crypt key"));
}
