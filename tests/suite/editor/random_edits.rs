//! Whatever is done, undoing it all restores the start, and what is saved opens as it was.

use eframe::egui::{Event, Key, Modifiers};
use questwright::formats::{read_world, write_world};

use super::{User, home};

fn edit(user: &mut User, random: &mut fastrand::Rng) {
    let cards: Vec<String> = user.on_screen().into_iter().filter(|label| label.starts_with("Card: ")).collect();
    let pins: Vec<String> =
        user.on_screen().into_iter().filter(|label| label.contains(" gives ") && !label.contains('“')).collect();
    let (card, spot) = (random.choice(&cards).unwrap(), user.spot(random.f32(), random.f32()));
    match random.u8(..11) {
        0 => user.drag_between(user.place_of(card), spot),
        1 => user.click(card).press(Modifiers::NONE, Key::Delete),
        2 => user.click(card).press(Modifiers::COMMAND, Key::D),
        3 => user.add_step(
            random.f32(),
            random.f32(),
            random.choice(["goes to", "escape", "Sing \"a\" {song} 鍛", "rescues"]).unwrap(),
        ),
        4 => user.drag(random.choice(&pins).unwrap_or(card), random.choice(&cards).unwrap()),
        5 => user.click("Auto-link"),
        6 => user.click("Tidy layout"),
        7 => user
            .click(card)
            .shift_click(random.choice(&cards).unwrap())
            .press(Modifiers::COMMAND, Key::G)
            .enter(&format!("task {}", random.u16(..))),
        8 => user.click(card).send(Event::Cut),
        9 => user.send(Event::Paste(user.clipboard.clone())),
        _ => user.click(card).press(Modifiers::NONE, Key::N),
    };
    user.press(Modifiers::NONE, Key::Escape).press(Modifiers::NONE, Key::F);
}

#[test]
fn undoing_all_restores_the_start_and_saving_loses_nothing() {
    for seed in 0..3 {
        let (home, mut random) = (home(), fastrand::Rng::with_seed(seed));
        let mut user = User::choosing(home.path(), "Witch hunt");
        let mut worlds = vec![user.world().clone()];
        for _ in 0..16 {
            edit(&mut user, &mut random);
            assert_eq!(read_world(&write_world(user.world())).unwrap(), *user.world(), "seed {seed}");
            worlds.push(user.world().clone());
        }
        worlds.dedup();
        assert!(worlds.len() > 6, "seed {seed} edited too little");
        for world in worlds.iter().rev().skip(1) {
            assert_eq!(user.press(Modifiers::COMMAND, Key::Z).world(), world, "seed {seed}");
        }
        for world in &worlds[1..] {
            assert_eq!(user.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z).world(), world, "seed {seed}");
        }
    }
}
