//! Making a world with pointer and keys alone.

use eframe::egui::{Event, Key, Modifiers};
use questwright::formats::export::{Format, export};
use questwright::formats::write_world;
use questwright::world::{Index, Item, Kind, Outcome};

use super::{User, home};
use crate::support::{sorted, texts};

/// Three linked steps, from an empty world.
fn key_door_and_treasure(user: &mut User) {
    user.fill("New character or thing", "hero")
        .add_step(0.1, 0.1, "Take the key")
        .fill("Add to Gives", "has(hero, key)");
    user.drag_between(user.place_of("Take the key gives the hero has the key"), user.spot(0.62, 0.3))
        .enter("Unlock the door");
    user.fill("Add to Gives", "open(door)");
    user.drag_between(user.place_of("Unlock the door gives the door is open"), user.spot(0.8, 0.7))
        .enter("Take the treasure");
    user.fill("Add to Gives", "has(hero, treasure)")
        .drag("Take the treasure gives the hero has the treasure", "Card: Ending");
}

#[test]
fn a_quest_with_two_recipes_is_drawn_in_sixty_gestures() {
    let home = home();
    let mut user = User::choosing(home.path(), "New empty world");
    key_door_and_treasure(&mut user);
    user.press(Modifiers::COMMAND, Key::A).fill("Make a recipe from the selection…", "The vault");
    user.fill("Add another recipe", "By force").add_step(0.2, 0.1, "Smash {door}").fill("Add to Gives", "open(door)");
    user.drag_between(user.place_of("Smash [door] gives [door] is open"), user.spot(0.6, 0.15)).enter("Take treasure");
    user.click("Auto-link").click("Back to main").expect_no_problems();
    assert!(user.gestures <= 60, "{} gestures", user.gestures);
    assert_eq!(texts(user.world().recipes.iter().map(|recipe| recipe.plot.steps.len())), ["3", "2"]);
    assert_eq!(user.plot().quests(), ["the-vault"]);
    user.click("Card: The vault").fill("Recipe", "By force").expect("Card: Smash the door").expect_no_problems();
    user.click("quest: the-vault")
        .fill("Door", "gate")
        .press(Modifiers::NONE, Key::F)
        .expect("Card: Smash the gate")
        .expect_no_problems();
}

#[test]
fn a_usage_frame_is_drawn_and_a_gadget_is_generated_from_it() {
    let home = home();
    let mut user = User::choosing(home.path(), "New empty world");
    user.fill("New type", "puddle").fill("Attributes", "heavy, spreading, unwanted");
    user.fill("New type", "sorrow").fill("Attributes", "heavy, spreading, felt");
    user.fill("New character or thing", "grief").fill("Type", "sorrow");
    user.fill("New usage frame", "mop").fill("Add to Cast", "puddle");
    user.add_step(0.2, 0.1, "{user} grips {mop}").fill("Add to Gives", "grips(?user, ?mop)");
    user.drag_between(user.place_of("[user] grips [mop] gives [user] grips [mop]"), user.spot(0.5, 0.15))
        .enter("{mop} soaks up {puddle}");
    user.fill("Add to Gives", "soaked up(?puddle)");
    user.drag("[mop] soaks up [puddle] gives [puddle] is soaked up", "Card: Purpose").expect_no_problems();
    user.click("Generate gadget")
        .fill("Add to The gadget must bring about", "soaked up(grief)")
        .click("Generate gadget");
    user.expect("puddle → sorrow").expect("mop soaks up the grief").click("Keep gadget").expect_no_problems();
    assert_eq!(user.world().gadgets[0].prototypes, ["mop"]);
}

#[test]
fn selling_the_key_before_the_door_is_a_problem_with_a_fix() {
    let home = home();
    let mut user = User::choosing(home.path(), "New empty world");
    key_door_and_treasure(&mut user);
    user.drag_between(user.place_of("Take the key gives the hero has the key"), user.spot(0.45, 0.8))
        .enter("Sell the key");
    user.fill("Add to Gives", "not has(hero, key)")
        .drag("After Sell the key", "Card: Unlock the door")
        .click("Problems");
    user.expect("“Sell the key” happens before “Unlock the door”, and undoes what that needs: the hero has the key.");
    user.click("Move it after “Unlock the door”").expect("“Sell the key” is a dead end");
    user.click_at(0.9, 0.9).click("It matters in itself").expect("No problems.");
    user.click("Play").click("Can the player get stuck?").expect("No. The ending can be reached");
}

#[test]
fn a_wrong_or_circular_link_is_refused_with_its_reason() {
    let home = home();
    let mut user = User::choosing(home.path(), "New empty world");
    key_door_and_treasure(&mut user);
    let before = user.world().clone();
    user.drag("Take the key gives the hero has the key", "Take the treasure needs the door is open");
    user.expect("“the hero has the key” does not meet the need that the door is open.");
    user.drag("After Take the treasure", "Card: Take the key");
    user.expect("That would make a circle: “Take the key” already comes before “Take the treasure”.");
    assert_eq!(*user.world(), before);
}

#[test]
fn a_renamed_character_is_renamed_in_every_condition_sentence_and_export() {
    let home = home();
    let mut user = User::choosing(home.path(), "New empty world");
    key_door_and_treasure(&mut user);
    user.click("Card: Take the key")
        .click("Writing")
        .click("Objective")
        .send(Event::Text("Send the hero for the key".to_owned()));
    user.click("character or thing: hero")
        .fill("Name", "Zoë 鍛冶屋")
        .expect("Take the key gives Zoë 鍛冶屋 has the key")
        .expect_no_problems();
    assert!(!write_world(user.world()).contains("hero"));
    assert_eq!(user.plot().steps[0].writing.objective, "Send Zoë 鍛冶屋 for the key");
    let index = Index::new(user.world());
    let outcome = Outcome::stored(&index, &Item::new(Kind::Storyline, "main")).unwrap();
    for &format in Format::ALL.iter().filter(|format| **format != Format::Png) {
        let text = String::from_utf8(export(&index, &outcome, format)).unwrap();
        assert!(!text.contains("hero"), "{format:?}");
        let has_names = [
            Format::Json,
            Format::Ron,
            Format::Markdown,
            Format::Html,
            Format::Svg,
            Format::Ink,
            Format::Yarn,
            Format::Csv,
            Format::Dot,
        ];
        assert!(text.contains("鍛冶屋") || !has_names.contains(&format), "{format:?}");
    }
}

#[test]
fn two_quests_share_one_recipe_follow_its_edits_and_are_cut_apart() {
    let home = home();
    let mut user = User::choosing(home.path(), "New empty world");
    user.fill("New character or thing", "hero")
        .add_step(0.1, 0.05, "Pick {what} up")
        .fill("Add to Gives", "carries(hero, ?what)")
        .fill("What", "herb");
    user.drag_between(user.place_of("Pick the herb up gives the hero carries the herb"), user.spot(0.4, 0.1))
        .press(Modifiers::NONE, Key::Escape);
    user.add_step(0.4, 0.05, "Hand {what} in")
        .fill("Add to Needs", "carries(hero, ?what)")
        .fill("Add to Gives", "delivered(?what)")
        .click("Auto-link");
    user.press(Modifiers::COMMAND, Key::A).fill("Make a recipe from the selection…", "fetch");
    user.click("New quest")
        .click("Its name")
        .send(Event::Text("ore".to_owned()))
        .fill("Which task", "fetch")
        .click("Create")
        .fill("Herb", "iron");
    user.add_step(0.1, 0.6, "ore")
        .add_step(0.7, 0.05, "Go home")
        .fill("Add to Gives", "rested(hero)")
        .drag("Go home gives the hero is rested", "Card: Ending");
    user.click("Card: Go home").press(Modifiers::COMMAND, Key::G).enter("homecoming").expect_no_problems();
    assert_eq!(sorted(user.plot().quests()), ["fetch", "homecoming", "ore"]);

    user.click("recipe: fetch")
        .expect("2 uses in main")
        .add_step(0.3, 0.1, "Admire {herb}")
        .fill("Add to Needs", "carries(hero, ?herb)");
    user.click("It matters in itself").click("Auto-link").click("Tab: main").expect_no_problems();
    let admirers = |user: &User| {
        sorted(user.plot().steps.iter().filter(|step| step.call.name == "admire-herb").map(|step| &step.call))
    };
    assert_eq!(admirers(&user), ["admire-herb(herb, hero)", "admire-herb(iron, hero)"]);

    user.click("Zoom to fit").click("Card: Fetch").send(Event::Cut).expect_no_problems();
    assert_eq!(
        (sorted(user.plot().quests()), admirers(&user)),
        (texts(["homecoming", "ore"]), texts(["admire-herb(iron, hero)"]))
    );
    let clipping = user.clipboard.clone();
    user.press(Modifiers::COMMAND, Key::N).click("Discard changes").send(Event::Paste(clipping)).expect_no_problems();
    assert_eq!((sorted(user.plot().quests()), admirers(&user)), (texts(["fetch"]), texts(["admire-herb(herb, hero)"])));
}

#[test]
fn moving_one_card_changes_one_line_of_the_file() {
    let home = home();
    let mut user = User::choosing(home.path(), "Witch hunt");
    let lines = |user: &User| write_world(user.world()).lines().map(str::to_owned).collect::<Vec<_>>();
    for old_lines_changed in [0, 1] {
        let (before, at) = (lines(&user), user.place_of("Card: The hero takes the witch's shoes"));
        user.drag_between(at, at + [-40.0, 30.0].into());
        let after = lines(&user);
        assert_eq!(after.iter().filter(|line| !before.contains(line)).count(), 1);
        assert_eq!(before.iter().filter(|line| !after.contains(line)).count(), old_lines_changed);
    }
}

#[test]
fn a_condition_is_completed_and_a_missing_thing_is_made_on_the_spot() {
    let home = home();
    let mut user = User::choosing(home.path(), "New world with everyday verbs");
    user.click("Card: Ending")
        .click("Add to The ending needs")
        .send(Event::Text("ha".to_owned()))
        .press(Modifiers::NONE, Key::Tab);
    user.click("hero")
        .send(Event::Text("old crown)".to_owned()))
        .click("New item “old crown”")
        .press(Modifiers::NONE, Key::Enter);
    assert_eq!(texts(&user.plot().goal), ["has(hero, old crown)"]);
    user.enter("has(village, hero)").expect("`village` is of type place, but person is wanted there.");
    user.click("Card: Start")
        .fill("Add to True at the start", "AT( Old Crown ,village )")
        .click("Complete storyline")
        .click("Replace “main”");
    assert_eq!(texts(user.plot().steps.iter().map(|step| &step.call)), ["take(hero, old crown, village)"]);
}

#[test]
fn deleting_first_says_what_uses_the_thing() {
    let home = home();
    let mut user = User::choosing(home.path(), "Witch hunt");
    user.click("recipe: royal-trust")
        .click("More to do with it")
        .click("Delete…")
        .expect("These use it")
        .click("Cancel");
    assert!(user.world().recipe("royal-trust").is_some());
    user.click("More to do with it")
        .click("Delete…")
        .click("Delete")
        .click("Problems")
        .expect("There is no recipe called `royal-trust`");
}

#[test]
fn a_box_folds_and_a_steps_purpose_is_shown() {
    let home = home();
    let mut user = User::choosing(home.path(), "Witch hunt");
    user.click("Card: The hero takes the witch's shoes").click("Why is this here?");
    user.expect("That the hero has the witch's shoes is needed by “The hero shows the witch's shoes to the king”.");
    user.click("Card: Rescue Quest").press(Modifiers::NONE, Key::C);
    assert!(user.sees("Card: Rescue Quest") && !user.sees("Card: The hero kills the dragon"));
}

#[test]
fn a_wire_dropped_on_a_step_gives_it_the_need_unless_other_steps_share_its_action() {
    let home = home();
    let mut user = User::choosing(home.path(), "New empty world");
    key_door_and_treasure(&mut user);
    user.drag("Take the key gives the hero has the key", "Card: Take the treasure").expect_no_problems();
    assert_eq!(texts(&user.world().action("take-the-treasure").unwrap().needs), ["open(door)", "has(hero, key)"]);
    user.add_step(0.3, 0.9, "Take the key").press(Modifiers::NONE, Key::F);
    user.drag("Unlock the door gives the door is open", "Card: Take the key")
        .expect("has no need that the door is open");
}

#[test]
fn a_bare_thing_becomes_what_a_slot_asks_for() {
    let home = home();
    let mut user = User::choosing(home.path(), "New world with everyday verbs");
    user.click("Card: Start").fill("Add to True at the start", "at(keeper, village)");
    user.add_step(0.5, 0.2, "talks to").fill("To", "keeper");
    assert_eq!(user.world().object("keeper").unwrap().kind, "person");
    assert_eq!(texts(user.plot().steps.iter().map(|step| &step.call)), ["talk(hero, keeper, village)"]);
}

#[test]
fn a_new_slot_in_an_action_keeps_what_was_written_in_its_steps() {
    let before = crate::support::world(
        r#"objects: [(name: "ann", is: "thing"), (name: "bob", is: "thing")],
        actions: [(name: "greet", gives: ["met"]), (name: "visit", abstract: true, gives: ["met"])],
        recipes: [(name: "call", for: "visit", plot: (steps: [(id: "s1", do: "greet")], links: [("s1", "goal", "met")]))],
        storylines: [(name: "main", plot: (
            steps: [(id: "s1", do: "visit", recipe: "call"), (id: "s2", do: "greet", parents: ["s1"], note: "Warmly")],
        ))]"#,
    );
    let mut after = before.clone();
    after.actions[0].params.push("?who: thing".parse().unwrap());
    after.propagate(&before);
    let steps = &after.storylines[0].plot.steps;
    assert_eq!((steps.len(), steps[1].note.as_str(), steps[1].call.args.len()), (2, "Warmly", 1));
}

#[test]
fn a_card_reached_by_keyboard_is_never_under_the_minimap() {
    let home = home();
    let path = home.path().join("campaign.ron");
    std::fs::write(&path, crate::support::sample_text("campaign")).unwrap();
    let mut user = User::start(home.path(), Some(path));
    user.harness.set_size([1440.0, 900.0].into());
    for _ in 0..4 {
        user.press(Modifiers::NONE, Key::J);
    }
    let (card, minimap) = (user.place_of("Card: Odile picks up the boathook"), user.place_of("Minimap"));
    assert!(card.distance(minimap) > 200.0, "{card:?} is by {minimap:?}");
}
