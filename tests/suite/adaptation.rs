//! A small world for each flaw and repair of adaptation, with the scout and without.

use questwright::world::{ChangeKind, Method};

use crate::support::{adapted, both_ways, changed, is_before, methods, played, sorted, uses, world};

#[test]
fn a_new_goal_adds_a_step_which_reuses_an_old_one() {
    let world = world(
        r#"actions: [(name: "light", gives: ["fire"]), (name: "cook", needs: ["fire"], gives: ["meal"])],
        storylines: [(name: "main", plot: (goal: ["fire"], steps: [(id: "s1", do: "light")], links: [("s1", "goal", "fire")]))],
        profiles: [(name: "p", goals: ["meal"])]"#,
    );
    for outcome in both_ways(&world) {
        assert_eq!(methods(&outcome), ["cook add", "light original"]);
        let trace: Vec<Method> = outcome.trace.iter().map(|entry| entry.method).collect();
        assert_eq!(trace, [Method::Require, Method::Add, Method::Reuse]);
    }
}

#[test]
fn a_dropped_goal_deletes_only_the_steps_that_served_it() {
    let world = world(
        r#"actions: [(name: "light", gives: ["fire"]), (name: "hunt", gives: ["meat"]), (name: "cook", needs: ["fire", "meat"], gives: ["meal"])],
        storylines: [(name: "main", plot: (
          goal: ["fire", "meal"],
          steps: [(id: "s1", do: "light"), (id: "s2", do: "hunt"), (id: "s3", do: "cook")],
          links: [("s1", "goal", "fire"), ("s1", "s3", "fire"), ("s2", "s3", "meat"), ("s3", "goal", "meal")],
        ))],
        profiles: [(name: "p", drop_goals: ["meal"])]"#,
    );
    for outcome in both_ways(&world) {
        assert_eq!(played(&world, &outcome), ["light"]);
        assert_eq!(changed(&outcome, ChangeKind::Removed), ["s2", "s3"]);
    }
}

#[test]
fn a_step_whose_need_cannot_be_met_is_deleted() {
    let world = world(
        r#"actions: [(name: "row", needs: ["boat"], gives: ["across"]), (name: "swim", gives: ["across"])],
        storylines: [(name: "main", plot: (goal: ["across"], steps: [(id: "s1", do: "row")], links: [("s1", "goal", "across")]))]"#,
    );
    for outcome in both_ways(&world) {
        assert_eq!(methods(&outcome), ["swim add"]);
        assert!(uses(&outcome, Method::Delete));
    }
}

#[test]
fn a_threat_is_promoted() {
    let world = world(
        r#"facts: ["letter"],
        actions: [(name: "read", needs: ["letter"], gives: ["news"]), (name: "burn", gives: ["ashes", "not letter"])],
        storylines: [(name: "main", plot: (goal: ["news"], steps: [(id: "s1", do: "read")], links: [("initial", "s1", "letter"), ("s1", "goal", "news")]))],
        profiles: [(name: "p", goals: ["ashes"])]"#,
    );
    for outcome in both_ways(&world) {
        assert!(uses(&outcome, Method::Promote));
        assert!(is_before(&world, &outcome, "read", "burn"));
    }
}

#[test]
fn a_threat_is_demoted() {
    let world = world(
        r#"actions: [(name: "paint", gives: ["painted"]), (name: "sand", gives: ["smooth", "not painted"])],
        storylines: [(name: "main", plot: (goal: ["painted"], steps: [(id: "s1", do: "paint")], links: [("s1", "goal", "painted")]))],
        profiles: [(name: "p", goals: ["smooth"])]"#,
    );
    for outcome in both_ways(&world) {
        assert!(uses(&outcome, Method::Demote));
        assert_eq!(played(&world, &outcome), ["sand", "paint"]);
    }
}

#[test]
fn a_threat_is_separated() {
    let world = world(
        r#"types: [(name: "item")],
        objects: [(name: "ring", is: "item"), (name: "coin", is: "item")],
        predicates: [(name: "has", params: ["?what: item"])],
        facts: ["has(ring)", "has(coin)"],
        actions: [(name: "offer", params: ["?gift: item"], gives: ["blessed", "not has(?gift)"])],
        storylines: [(name: "main", plot: (goal: ["has(ring)"], links: [("initial", "goal", "has(ring)")]))],
        profiles: [(name: "p", goals: ["blessed"])]"#,
    );
    for outcome in both_ways(&world) {
        assert_eq!(sorted(outcome.plot.steps.iter().map(|step| &step.call)), ["offer(coin)"]);
    }
    // The scout fills the slot first, so only the search without it meets the threat.
    assert!(uses(&adapted(&world, false), Method::Separate));
}

#[test]
fn a_link_is_reopened_to_fit_a_trip_in() {
    let world = world(
        r#"facts: ["home"],
        actions: [
          (name: "wake", gives: ["awake"], scripted: true),
          (name: "sleep", needs: ["home", "awake"], gives: ["rested", "not awake"], scripted: true),
          (name: "go-out", needs: ["home", "awake"], gives: ["out", "not home"]),
          (name: "buy", needs: ["out"], gives: ["bread"]),
          (name: "go-home", needs: ["out"], gives: ["home", "not out"]),
        ],
        storylines: [(name: "main", plot: (
          goal: ["rested"],
          steps: [(id: "s1", do: "wake"), (id: "s2", do: "sleep")],
          links: [("s1", "s2", "awake"), ("initial", "s2", "home"), ("s2", "goal", "rested")],
        ))],
        profiles: [(name: "p", goals: ["bread"])]"#,
    );
    for outcome in both_ways(&world) {
        assert_eq!(played(&world, &outcome), ["wake", "go-out", "buy", "go-home", "sleep"]);
        assert!(uses(&outcome, Method::Reopen));
        assert_eq!(changed(&outcome, ChangeKind::Rewired), ["s2"]);
    }
}

#[test]
fn a_recipe_reuses_a_step_that_is_already_there() {
    let world = world(
        r#"actions: [(name: "gather", gives: ["wood"]), (name: "light", needs: ["wood"], gives: ["fire"]), (name: "make-camp", abstract: true, gives: ["fire"])],
        recipes: [(name: "by-hand", for: "make-camp", plot: (
          steps: [(id: "s1", do: "gather"), (id: "s2", do: "light")], links: [("s1", "s2", "wood"), ("s2", "goal", "fire")],
        ))],
        quests: [(name: "camp", do: "make-camp")],
        storylines: [(name: "main", plot: (goal: ["wood"], steps: [(id: "s1", do: "gather")], links: [("s1", "goal", "wood")]))],
        profiles: [(name: "p", add: ["camp"])]"#,
    );
    for outcome in both_ways(&world) {
        assert_eq!(methods(&outcome), ["gather original", "light decompose", "make-camp add"]);
        assert_eq!(outcome.plot.step("s1").unwrap().parents.len(), 1);
    }
}

#[test]
fn a_dead_end_feeds_a_new_need() {
    let world = world(
        r#"actions: [(name: "earn", gives: ["coin"]), (name: "buy-hat", needs: ["coin"], gives: ["hat"]), (name: "buy-boots", needs: ["coin"], gives: ["boots"])],
        storylines: [(name: "main", plot: (
          goal: ["hat"], steps: [(id: "s1", do: "earn"), (id: "s2", do: "buy-hat")], links: [("s1", "s2", "coin"), ("s2", "goal", "hat")],
        ))],
        profiles: [(name: "p", goals: ["boots"], drop_goals: ["hat"])]"#,
    );
    for outcome in both_ways(&world) {
        assert_eq!(methods(&outcome), ["buy-boots add", "earn original"]);
        assert!(uses(&outcome, Method::Feed));
    }
}

#[test]
fn a_dead_end_takes_over_a_link() {
    let world = world(
        r#"facts: ["key"],
        actions: [(name: "pick-pocket", gives: ["coin", "key"]), (name: "unlock", needs: ["key"], gives: ["inside"])],
        storylines: [(name: "main", plot: (
          goal: ["coin", "inside"],
          steps: [(id: "s1", do: "pick-pocket"), (id: "s2", do: "unlock")],
          links: [("s1", "goal", "coin"), ("initial", "s2", "key"), ("s2", "goal", "inside")],
        ))],
        profiles: [(name: "p", drop_goals: ["coin"])]"#,
    );
    for outcome in both_ways(&world) {
        assert!(uses(&outcome, Method::TakeOver));
        assert_eq!(played(&world, &outcome), ["pick-pocket", "unlock"]);
        assert_eq!(changed(&outcome, ChangeKind::Rewired), ["s2"]);
    }
}

#[test]
fn a_superfluous_effort_is_bypassed_only_in_a_tidy_up() {
    let mut world = world(
        r#"types: [(name: "person", person: true)],
        objects: [(name: "hero", is: "person", player: true)],
        facts: ["sword"],
        actions: [
          (name: "give-away", params: ["?who: person"], actor: "?who", needs: ["sword"], gives: ["lent", "not sword"]),
          (name: "steal-back", params: ["?who: person"], actor: "?who", needs: ["lent"], gives: ["sword", "not lent"]),
          (name: "slay", params: ["?who: person"], actor: "?who", needs: ["sword"], gives: ["slain"]),
        ],
        storylines: [(name: "main", plot: (
          goal: ["slain"],
          steps: [(id: "s1", do: "give-away(hero)"), (id: "s2", do: "steal-back(hero)"), (id: "s3", do: "slay(hero)")],
          links: [("initial", "s1", "sword"), ("s1", "s2", "lent"), ("s2", "s3", "sword"), ("s3", "goal", "slain")],
        ))],
        profiles: [(name: "p", tidy: true)]"#,
    );
    for outcome in both_ways(&world) {
        assert!(uses(&outcome, Method::Bypass));
        assert_eq!(played(&world, &outcome), ["slay"]);
    }
    world.profiles.clear();
    for outcome in both_ways(&world) {
        assert_eq!(played(&world, &outcome), ["give-away", "steal-back", "slay"]);
        assert_eq!(outcome.blemishes.len(), 1);
    }
}

#[test]
fn a_dead_end_that_the_search_added_is_sticky_so_it_is_ignored_and_reported() {
    let world = world(
        r#"actions: [(name: "whistle", gives: ["tune"]), (name: "light", gives: ["fire"]), (name: "make-camp", abstract: true, gives: ["fire"])],
        recipes: [(name: "merrily", for: "make-camp", plot: (steps: [(id: "s1", do: "whistle"), (id: "s2", do: "light")], links: [("s2", "goal", "fire")]))],
        quests: [(name: "camp", do: "make-camp")],
        storylines: [(name: "main")],
        profiles: [(name: "p", add: ["camp"])]"#,
    );
    for outcome in both_ways(&world) {
        assert_eq!(sorted(played(&world, &outcome)), ["light", "whistle"]);
        assert!(uses(&outcome, Method::Ignore) && !uses(&outcome, Method::Delete));
        assert_eq!(outcome.blemishes.len(), 1);
        assert!(outcome.blemishes[0].contains("histle"), "{:?}", outcome.blemishes);
    }
}

#[test]
fn a_tidy_up_spares_core_and_pinned_steps() {
    let mut world = world(
        r#"actions: [(name: "whistle", gives: ["tune"]), (name: "pray", gives: ["peace"]), (name: "dance", gives: ["joy"])],
        storylines: [(name: "main", plot: (steps: [(id: "s1", do: "whistle"), (id: "s2", do: "pray", core: true), (id: "s3", do: "dance")]))],
        profiles: [(name: "p", tidy: true, pin: ["s3"])]"#,
    );
    for outcome in both_ways(&world) {
        assert_eq!(changed(&outcome, ChangeKind::Removed), ["s1"]);
    }
    world.profiles.clear();
    for outcome in both_ways(&world) {
        assert_eq!((outcome.plot.steps.len(), outcome.blemishes.len()), (3, 2));
    }
}

#[test]
fn a_removed_quest_takes_its_goals_and_steps_but_spares_one_that_is_needed() {
    let world = world(
        r#"actions: [
          (name: "forge", gives: ["sword"]), (name: "duel", needs: ["sword"], gives: ["fame"]),
          (name: "hunt", needs: ["sword"], gives: ["meat"]), (name: "compete", abstract: true, gives: ["fame"]),
        ],
        recipes: [(name: "armed", for: "compete", plot: (steps: [(id: "s1", do: "forge"), (id: "s2", do: "duel")], links: [("s1", "s2", "sword"), ("s2", "goal", "fame")]))],
        quests: [(name: "tourney", do: "compete", goals: ["fame"])],
        storylines: [(name: "main", plot: (
          goal: ["quest-complete(tourney)", "fame", "meat"],
          steps: [
            (id: "s1", do: "compete", quest: "tourney", recipe: "armed"), (id: "s2", do: "forge", parents: ["s1"]),
            (id: "s3", do: "duel", parents: ["s1"]), (id: "s4", do: "hunt"),
          ],
          links: [
            ("s2", "s3", "sword"), ("s3", "s1", "fame"), ("s2", "s4", "sword"),
            ("s1", "goal", "quest-complete(tourney)"), ("s3", "goal", "fame"), ("s4", "goal", "meat"),
          ],
        ))],
        profiles: [(name: "p", remove: ["tourney"])]"#,
    );
    for outcome in both_ways(&world) {
        assert_eq!(sorted(&outcome.plot.goal), ["meat()"]);
        assert_eq!(changed(&outcome, ChangeKind::Removed), ["s1", "s3"]);
        assert!(outcome.plot.step("s2").unwrap().parents.is_empty());
    }
}

#[test]
fn a_deleted_step_that_is_needed_again_is_revived_as_itself() {
    let world = world(
        r#"actions: [(name: "forge", gives: ["sword"]), (name: "hunt", needs: ["sword"], gives: ["meat"]), (name: "arm", abstract: true, gives: ["sword"])],
        recipes: [(name: "at-the-smithy", for: "arm", plot: (steps: [(id: "s1", do: "forge")], links: [("s1", "goal", "sword")]))],
        quests: [(name: "smithy", do: "arm")],
        storylines: [(name: "main", plot: (
          goal: ["quest-complete(smithy)"],
          steps: [(id: "s1", do: "arm", quest: "smithy", recipe: "at-the-smithy"), (id: "s2", do: "forge", parents: ["s1"], note: "Sparks fly.")],
          links: [("s2", "s1", "sword"), ("s1", "goal", "quest-complete(smithy)")],
        ))],
        profiles: [(name: "p", remove: ["smithy"], goals: ["meat"])]"#,
    );
    for outcome in both_ways(&world) {
        assert_eq!(played(&world, &outcome), ["forge", "hunt"]);
        assert_eq!(outcome.plot.step("s2").unwrap().note, "Sparks fly.");
        assert_eq!(changed(&outcome, ChangeKind::Removed), ["s1"]);
        assert_eq!(changed(&outcome, ChangeKind::Added).len(), 1);
    }
}

#[test]
fn a_forbidden_action_gives_way_to_another() {
    let world = world(
        r#"actions: [(name: "fight", gives: ["past"]), (name: "earn", gives: ["coin"]), (name: "bribe", needs: ["coin"], gives: ["past"])],
        storylines: [(name: "main", plot: (goal: ["past"], steps: [(id: "s1", do: "fight")], links: [("s1", "goal", "past")]))],
        profiles: [(name: "p", forbid: ["fight"])]"#,
    );
    for outcome in both_ways(&world) {
        assert_eq!(played(&world, &outcome), ["earn", "bribe"]);
    }
}

#[test]
fn scripted_actions_are_never_added_and_unpleasant_ones_only_as_a_last_resort() {
    let world = world(
        r#"actions: [
          (name: "miracle", gives: ["past"], scripted: true), (name: "grovel", gives: ["past"], unpleasant: true),
          (name: "earn", gives: ["coin"]), (name: "bribe", needs: ["coin"], gives: ["past"]),
        ],
        storylines: [(name: "main", plot: (goal: ["past"]))]"#,
    );
    for outcome in both_ways(&world) {
        assert_eq!(played(&world, &outcome), ["earn", "bribe"]);
    }
}

#[test]
fn quests_come_in_the_order_asked_for() {
    let mut world = world(
        r#"actions: [
          (name: "hunt", gives: ["meat"]), (name: "fish", gives: ["trout"]),
          (name: "go-hunting", abstract: true, gives: ["meat"]), (name: "go-fishing", abstract: true, gives: ["trout"]),
        ],
        recipes: [
          (name: "by-bow", for: "go-hunting", plot: (steps: [(id: "s1", do: "hunt")], links: [("s1", "goal", "meat")])),
          (name: "by-rod", for: "go-fishing", plot: (steps: [(id: "s1", do: "fish")], links: [("s1", "goal", "trout")])),
        ],
        quests: [(name: "forest", do: "go-hunting"), (name: "river", do: "go-fishing")],
        storylines: [(name: "main")],
        profiles: [(name: "p", add: ["forest", "river"], order: [("river", "forest")])]"#,
    );
    for outcome in both_ways(&world) {
        assert!(is_before(&world, &outcome, "fish", "hunt"));
    }
    world.profiles[0].order.clear();
    for outcome in both_ways(&world) {
        assert!(!is_before(&world, &outcome, "fish", "hunt") && !is_before(&world, &outcome, "hunt", "fish"));
    }
}

#[test]
fn survivors_keep_the_order_that_ran_through_a_deleted_step() {
    let world = world(
        r#"actions: [(name: "wash", gives: ["clean"]), (name: "dine", gives: ["fed"]), (name: "sleep", gives: ["rested"])],
        storylines: [(name: "main", plot: (
          goal: ["clean", "fed", "rested"],
          steps: [(id: "s1", do: "wash"), (id: "s2", do: "dine"), (id: "s3", do: "sleep")],
          links: [("s1", "goal", "clean"), ("s2", "goal", "fed"), ("s3", "goal", "rested")],
          orderings: [(before: "s1", after: "s2"), (before: "s2", after: "s3")],
        ))],
        profiles: [(name: "p", drop_goals: ["fed"])]"#,
    );
    for outcome in both_ways(&world) {
        assert_eq!(changed(&outcome, ChangeKind::Removed), ["s2"]);
        assert!(is_before(&world, &outcome, "wash", "sleep"));
    }
}

#[test]
fn a_new_quest_can_take_in_a_task_that_a_half_drawn_storyline_has_already_filled() {
    let world = world(
        r#"types: [(name: "item")],
        objects: [(name: "a", is: "item"), (name: "b", is: "item")],
        actions: [
          (name: "polish", params: ["?x: item"]), (name: "fetch", params: ["?x: item"]),
          (name: "chore", params: ["?x: item"], abstract: true), (name: "errand", params: ["?x: item"], abstract: true),
        ],
        recipes: [
          (name: "by-hand", for: "chore", plot: (steps: [(id: "s1", do: "fetch(a)"), (id: "s2", do: "polish(?x)")], orderings: [(before: "s1", after: "s2")])),
          (name: "one-chore", for: "errand", plot: (steps: [(id: "s1", do: "chore(?x)")])),
        ],
        quests: [(name: "favour", do: "errand(b)")],
        storylines: [(name: "main", plot: (
          steps: [
            (id: "s1", do: "chore(a)"), (id: "s3", do: "fetch(a)", parents: ["s5"]),
            (id: "s5", do: "chore(b)", recipe: "by-hand"), (id: "s7", do: "polish(b)", parents: ["s5"]),
          ],
          orderings: [(before: "s3", after: "s7")],
        ))],
        profiles: [(name: "p", add: ["favour"])]"#,
    );
    for outcome in both_ways(&world) {
        assert_eq!(outcome.plot.quests(), ["favour"]);
    }
}
