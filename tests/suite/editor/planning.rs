//! Pressing the planners' buttons, and stepping through what they make.

use eframe::egui::{Key, Modifiers};
use questwright::store::WorldFile;

use super::{User, home};
use crate::support::sorted;

#[test]
fn the_flu_phone_is_generated_stepped_through_kept_saved_and_exported() {
    let home = home();
    let mut user = User::choosing(home.path(), "Flu phone");
    user.click("Generate gadget").expect("Virus toy phone").click("First step");
    assert!(user.sees("Card: The toy phone") && !user.sees("Card: Nobita coughs into the first cup"));
    let mut badges = Vec::new();
    while !user.sees("Card: The bully lets go of the second cup") {
        user.click("Next step");
        badges.extend(
            ["A1", "A2", "A3", "A4", "I1", "I2", "I3", "R1", "R2", "R3"].into_iter().filter(|code| user.sees(code)),
        );
    }
    badges.sort_unstable();
    badges.dedup();
    assert_eq!(badges, ["A1", "A2", "A3", "A4", "R1", "R2"]);
    user.expect("voice → virus").expect("Card: Nobita coughs into the first cup").click("Keep gadget");
    let (world, plan) = (home.path().join("flu.ron"), home.path().join("flu.json"));
    user.press(Modifiers::COMMAND, Key::S).enter(world.to_str().unwrap());
    let saved = WorldFile::open(&world).unwrap().world;
    assert_eq!((saved.gadgets.len(), &saved), (1, user.world()));
    user.click("Export").click("JSON").click("Save to a file…").enter(plan.to_str().unwrap());
    let plan: serde_json::Value = serde_json::from_slice(&std::fs::read(plan).unwrap()).unwrap();
    assert_eq!((plan["steps"].as_array().unwrap().len(), &plan["prototypes"][0]), (8, &"toy-phone".into()));
    assert_eq!(plan["goal"][0], "infected-by(bully, virus)");
}

#[test]
fn the_witch_hunt_is_adapted_stepped_through_and_accepted_as_one_undo_step() {
    let home = home();
    let mut user = User::choosing(home.path(), "Witch hunt");
    let before = user.world().clone();
    user.click("rescue").click("escape").expect("It would be: 7 kept, 6 added, 7 removed.");
    user.click("Adapt storyline")
        .click("First step")
        .click("Next step")
        .expect("The ending now needs that “Escape Quest” is complete.");
    user.click("Next step").expect("You removed “Rescue Quest”.").expect("Card: The hero marries the princess");
    assert!(!user.sees("Card: Escape Quest"));
    user.click("Last step").expect("Card: Escape Quest").click("Story").expect("Before").click("Accept");
    assert_eq!(sorted(user.world().storylines[1].plot.quests()), ["escape", "witch-hunt"]);
    assert_eq!(user.world().storylines[0], before.storylines[0]);
    user.expect_no_problems().click("Export").click("ink").click("Copy");
    assert!(user.clipboard.contains("The hero solves the puzzle on the wall"));
    user.click("Close").press(Modifiers::COMMAND, Key::Z);
    assert_eq!(*user.world(), before);
}

#[test]
fn another_option_is_taken_and_the_planner_goes_on_from_there() {
    let home = home();
    let mut user = User::choosing(home.path(), "Witch hunt");
    user.click("escape").click("Adapt storyline").click("First step");
    while !user.sees("Other options") {
        user.click("Next step");
    }
    user.click("Other options (1)").expect("dig a way out").click("Take option 1").click("Replace “original”");
    assert!(user.plot().steps.iter().any(|step| step.call.name == "dig-out"));
    user.expect_no_problems();
}

#[test]
fn a_result_goes_stale_when_the_world_changes_and_cannot_be_accepted() {
    let home = home();
    let mut user = User::choosing(home.path(), "Witch hunt");
    user.click("escape")
        .click("Adapt storyline")
        .click("Tab: original")
        .click("Card: The hero takes the witch's shoes")
        .click("Pinned");
    user.click("Tab: Result").expect("This result is stale").click("Accept");
    assert_eq!(user.world().storylines.len(), 1);
    user.click("Run it again").click("Accept");
    assert!(user.world().storylines[1].plot.step("s5").unwrap().pinned);
}

#[test]
fn a_story_that_lacks_a_way_gets_a_gadget_that_opens_into_its_frame() {
    let home = home();
    let mut user = User::choosing(home.path(), "Cloud truck");
    user.click("Adapt storyline")
        .expect("Impossible")
        .expect("nothing brings it about")
        .click("Invent a gadget for this");
    user.click("Replace “picnic”").expect_no_problems();
    assert_eq!(user.world().gadgets[0].prototypes, ["garbage-truck", "airplane"]);
    let index = questwright::world::Index::new(user.world());
    let card = format!("Card: {}", index.title(user.plot().steps.last().unwrap()));
    user.click(&card).press(Modifiers::NONE, Key::E).expect("Back to picnic").expect("takes off");
}

#[test]
fn a_guard_a_hero_and_a_wish_end_in_a_kept_gadget() {
    let home = home();
    let mut user = User::choosing(home.path(), "New empty world");
    user.fill("New character or thing", "hero").fill("New character or thing", "guard").click("Generate gadget");
    user.fill("Add to The gadget must bring about", "not spots(guard, hero)").click("Generate gadget");
    user.fill("Answer: What is your “spots” like?", "sees").click("Go on").click("Keep gadget").click("Single use");
    let world = user.world();
    let action = world.action(&world.gadgets[0].action).unwrap();
    assert!(action.gives.iter().any(|effect| effect.predicate == "spots" && !effect.holds), "{action:#?}");
    assert!(world.gadgets[0].charge.is_some());
    user.click("storyline: main").click("Card: Ending").fill("Add to The ending needs", "not spots(guard, hero)");
    user.click("Card: Start")
        .fill("Add to True at the start", "spots(guard, hero)")
        .click("Complete storyline")
        .click("Replace “main”");
    assert_eq!(user.plot().steps[0].call.name, user.world().gadgets[0].action);
    user.expect_no_problems();
}

#[test]
fn variants_are_listed_and_one_is_opened() {
    let home = home();
    let mut user = User::choosing(home.path(), "Witch hunt");
    user.click("Try every set of quests").expect("Of all 8 sets of quests, 8 work.").click("Sort by Steps");
    user.click("Open witch-hunt, escape").expect("7 kept, 6 added, 7 removed");
}

#[test]
fn a_storyline_is_played_as_planned_and_freely() {
    let home = home();
    let mut user = User::choosing(home.path(), "Witch hunt");
    user.click("Play")
        .expect("It needs that the hero has a bucket of water.")
        .click("Play: The hero fetches a bucket of water");
    user.expect("Now the hero has a bucket of water")
        .click("Go back one step")
        .expect("Play: The hero fetches a bucket of water");
    user.click("Card: The hero marries the princess")
        .click("Play from here")
        .click("Play: The hero marries the princess");
    user.expect("The ending is reached.")
        .click("Free play")
        .click("Play: The hero fetches the pickaxe")
        .expect("The hero has the pickaxe");
    user.click("Can the player get stuck?").expect("No. The ending can be reached");
}

#[test]
fn the_tour_leads_through_a_gadget_and_an_adaptation() {
    let home = home();
    let mut user = User::choosing(home.path(), "Take the tour");
    user.expect("Press Generate gadget.")
        .click("Generate gadget")
        .expect("Then press Keep gadget.")
        .click("Keep gadget")
        .click("Next sample")
        .click("Discard changes");
    user.expect("untick rescue").click("End the tour");
    assert!(!user.sees("untick rescue"));
}

#[test]
fn every_form_and_dialog_opens_and_changes_nothing() {
    let home = home();
    for sample in ["Witch hunt", "Cloud truck"] {
        let mut user = User::choosing(home.path(), sample);
        let before = user.world().clone();
        for &kind in questwright::world::Kind::ALL {
            before
                .names(kind)
                .first()
                .map(|name| user.press(Modifiers::COMMAND, Key::K).enter(name).expect("More to do with it"));
        }
        for (command, shown) in [
            ("Explore analogies…", "% alike"),
            ("Keyboard and mouse", "Zoom to fit"),
            ("What the badges", "REVERSE"),
            ("Import PDDL", "Domain"),
        ] {
            user.press(Modifiers::COMMAND, Key::K).enter(command).expect(shown).press(Modifiers::NONE, Key::Escape);
        }
        assert_eq!(*user.world(), before);
    }
}
