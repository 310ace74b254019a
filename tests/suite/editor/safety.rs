//! Nothing is ever lost.

use std::fs;

use eframe::egui::{Event, Key, Modifiers};

use super::{User, home};
use crate::support::sample_text;

fn editing(home: &std::path::Path) -> (User, std::path::PathBuf) {
    let path = home.join("my world.ron");
    fs::write(&path, sample_text("witch_hunt")).unwrap();
    let mut user = User::start(home, Some(path.clone()));
    user.click("Card: The hero takes the witch's shoes").click("Pinned");
    (user, path)
}

#[test]
fn untitled_work_is_written_while_the_editor_runs_and_offered_after_a_crash() {
    let home = home();
    let mut user = User::choosing(home.path(), "New empty world");
    user.add_step(0.3, 0.2, "Wake up");
    let (work, recovery, elsewhere) = (user.world().clone(), home.path().join("recovery"), super::home());
    let written = || {
        fs::read_dir(&recovery)
            .into_iter()
            .flatten()
            .flatten()
            .find(|file| file.path().extension().is_some_and(|end| end == "ron"))
    };
    while !written().is_some_and(|file| fs::read_to_string(file.path()).unwrap().contains("Wake up")) {
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    assert!(!User::start(home.path(), None).sees("Recover"), "a running editor's work is not offered to another");
    // A copy taken now is what a kill would leave.
    fs::create_dir(elsewhere.path().join("recovery")).unwrap();
    fs::copy(written().unwrap().path(), elsewhere.path().join("recovery/left.ron")).unwrap();
    let mut after = User::choosing(elsewhere.path(), "Recover");
    assert_eq!(*after.world(), work);
    after.press(Modifiers::COMMAND, Key::Q).expect("Save your work first?").click("Discard changes");
    assert!(!User::start(elsewhere.path(), None).sees("Recover"));
}

#[test]
fn unsaved_work_that_cannot_be_read_is_named_and_left_alone() {
    let home = home();
    let path = home.path().join("recovery/left.ron");
    fs::create_dir(home.path().join("recovery")).unwrap();
    fs::write(&path, "(version: 1, title: ").unwrap();
    User::start(home.path(), None).expect("left.ron, but cannot be read");
    assert_eq!(fs::read_to_string(path).unwrap(), "(version: 1, title: ");
}

#[test]
fn closing_more_tabs_than_there_are_in_one_frame_keeps_the_world() {
    let home = home();
    let (mut user, _) = editing(home.path());
    let close =
        |pressed| Event::Key { key: Key::W, physical_key: None, pressed, repeat: false, modifiers: Modifiers::COMMAND };
    user.harness.input_mut().events.extend([true, false, true, false, true, false].map(close));
    user.settle();
    assert!(!user.sees("Card: The hero takes the witch's shoes"));
    assert!(user.plot().step("s5").unwrap().pinned);
}

#[test]
fn closing_asks_and_cancelling_keeps_the_work() {
    let home = home();
    let (mut user, path) = editing(home.path());
    user.press(Modifiers::COMMAND, Key::N).expect("Save your work first?").click("Cancel");
    assert!(user.plot().step("s5").unwrap().pinned);
    user.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::W).click("Save").click("my world.ron");
    assert!(user.plot().step("s5").unwrap().pinned);
    assert_eq!(fs::read_to_string(path.with_extension("ron.bak")).unwrap(), sample_text("witch_hunt"));
}

#[test]
fn a_failed_save_stays_on_screen_and_does_not_close_the_world() {
    let home = home();
    let (mut user, path) = editing(home.path());
    fs::create_dir(path.with_extension("ron.bak")).unwrap();
    user.press(Modifiers::COMMAND, Key::N).click("Save");
    user.harness.run_steps(100);
    assert!(user.expect("Your work is not saved.").plot().step("s5").unwrap().pinned);
    assert_eq!(fs::read_to_string(&path).unwrap(), sample_text("witch_hunt"));
}

#[test]
fn a_file_changed_on_disk_is_noticed_and_only_overwritten_when_asked() {
    let home = home();
    let (mut user, path) = editing(home.path());
    let theirs = sample_text("witch_hunt").replace("Witch hunt", "Theirs");
    fs::write(&path, &theirs).unwrap();
    user.send(Event::WindowFocused(true)).expect("was changed by another program").press(Modifiers::COMMAND, Key::S);
    assert_eq!(fs::read_to_string(&path).unwrap(), theirs);
    assert_eq!(user.click("Load that version").world().title, "Theirs");
    assert!(user.press(Modifiers::COMMAND, Key::Z).plot().step("s5").unwrap().pinned);
}

#[test]
fn a_file_that_does_not_load_is_named_with_its_line_and_an_invalid_world_still_opens() {
    let home = home();
    let path = home.path().join("broken.ron");
    fs::write(&path, "(version: 1,\n titel: \"x\")").unwrap();
    User::start(home.path(), Some(path.clone())).expect("broken.ron:2").expect("Did you mean `title`?");
    fs::write(&path, sample_text("witch_hunt").replace("do: \"loot(", "do: \"lute(")).unwrap();
    User::start(home.path(), Some(path)).click("Adapt storyline").expect("Mend this first, in the storyline original");
}

#[test]
fn an_idle_editor_asks_for_no_more_frames() {
    let home = home();
    let mut user = User::choosing(home.path(), "Witch hunt");
    assert_eq!(user.harness.run(), 1);
    user.click("escape").click("Adapt storyline");
    user.harness.run_steps(4);
    assert_eq!(user.harness.run(), 1);
}
