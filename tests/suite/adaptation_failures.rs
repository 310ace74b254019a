//! When there is no storyline: what is proved, what is only given up on, and what the author is told.

use questwright::adapt::{Failure, Settings, Verdict};
use questwright::world::{Item, Kind, Profile, World};

use crate::support::{adapt_with, adaptation, assert_none_found_unaided, sample, texts, world};

/// The proof that there is no storyline.
#[track_caller]
fn impossible(world: &World) -> Failure {
    assert_none_found_unaided(world);
    let failure = *adaptation(world, true).unwrap_err();
    assert_eq!(failure.verdict, Verdict::Impossible, "{failure}");
    failure
}

#[track_caller]
fn assert_mentions(failure: &Failure, words: &[&str]) {
    assert!(words.iter().all(|word| failure.message.to_lowercase().contains(*word)), "{failure}");
}

#[test]
fn a_missing_condition_comes_with_the_chain_that_needs_it() {
    let failure = impossible(&world(
        r#"actions: [(name: "row", needs: ["boat"], gives: ["across"]), (name: "dig", needs: ["across"], gives: ["treasure"])],
        storylines: [(name: "main", plot: (goal: ["treasure"]))]"#,
    ));
    assert_eq!(texts(&failure.missing), ["treasure()", "across()", "boat()"]);
    assert_eq!(failure.place, Some(Item::new(Kind::Action, "row")));
}

#[test]
fn a_conflict_names_only_the_goals_that_take_part() {
    let failure = impossible(&world(
        r#"facts: ["coin"],
        actions: [
          (name: "buy-hat", needs: ["coin"], gives: ["hat", "not coin"]),
          (name: "buy-boots", needs: ["coin"], gives: ["boots", "not coin"]),
          (name: "whistle", gives: ["tune"]),
        ],
        storylines: [(name: "main", plot: (goal: ["hat", "tune", "boots"]))]"#,
    ));
    assert_mentions(&failure, &["hat", "boots"]);
    assert!(!failure.message.contains("tune"), "{failure}");
}

#[test]
fn a_pinned_step_conflicts_with_forbidding_its_action() {
    let failure = impossible(&world(
        r#"actions: [(name: "fight", gives: ["past"]), (name: "sneak", gives: ["past"])],
        storylines: [(name: "main", plot: (goal: ["past"], steps: [(id: "s1", do: "fight")], links: [("s1", "goal", "past")]))],
        profiles: [(name: "p", pin: ["s1"], forbid: ["fight"])]"#,
    ));
    assert_mentions(&failure, &["fight", "pinned"]);
}

#[test]
fn a_wanted_quest_conflicts_with_forbidding_its_only_way() {
    let failure = impossible(&world(
        r#"actions: [(name: "fight", gives: ["past"]), (name: "get-past", abstract: true, gives: ["past"])],
        recipes: [(name: "by-force", for: "get-past", plot: (steps: [(id: "s1", do: "fight")], links: [("s1", "goal", "past")]))],
        quests: [(name: "gate", do: "get-past")],
        storylines: [(name: "main")],
        profiles: [(name: "p", add: ["gate"], forbid: ["fight"])]"#,
    ));
    assert_mentions(&failure, &["gate", "fight"]);
}

#[test]
fn quests_that_exclude_each_other_are_named() {
    let failure = impossible(&world(
        r#"actions: [(name: "swear", gives: ["oath"]), (name: "join", abstract: true, gives: ["oath"])],
        recipes: [(name: "by-oath", for: "join", plot: (steps: [(id: "s1", do: "swear")], links: [("s1", "goal", "oath")]))],
        quests: [(name: "guards", do: "join", needs: ["not quest-complete(thieves)"]), (name: "thieves", do: "join", needs: ["not quest-complete(guards)"])],
        storylines: [(name: "main")],
        profiles: [(name: "p", add: ["guards", "thieves"])]"#,
    ));
    assert_mentions(&failure, &["guards", "thieves", "rule each other out"]);
}

#[test]
fn running_out_of_budget_is_not_called_impossible() {
    let world = sample("witch_hunt");
    let settings = Settings { effort: 1, uses_scout: false, ..Settings::default() };
    let failure = adapt_with(&world, &world.profiles[0], settings).unwrap_err();
    assert_eq!(failure.verdict, Verdict::GaveUp);
    assert!(!failure.partial.unwrap().blemishes.is_empty());
}

#[test]
fn requirements_that_make_no_sense_are_bad_input() {
    let world = sample("witch_hunt");
    for (add, remove, cause) in [("escap", "rescue", "did you mean `escape`"), ("escape", "escape", "both added")] {
        let profile = Profile { add: vec![add.into()], remove: vec![remove.into()], ..Profile::default() };
        let failure = adapt_with(&world, &profile, Settings::default()).unwrap_err();
        assert_eq!(failure.verdict, Verdict::BadInput);
        assert_mentions(&failure, &[cause]);
    }
}
