//! The editor, driven as a user drives it: by pointer, keys and the names on screen.

mod drawing;
mod planning;
mod random_edits;
mod safety;

use std::path::{Path, PathBuf};
use std::time::Duration;

use eframe::egui::{self, Event, Key, Modifiers, Pos2};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, Node};
use questwright::editor::{Editor, Surroundings};
use questwright::world::{Plot, World};

pub struct User {
    harness: Harness<'static, Editor>,
    /// Clicks, drags, key presses and typed entries so far.
    pub gestures: usize,
    pub clipboard: String,
}

pub fn home() -> tempfile::TempDir {
    tempfile::tempdir().unwrap()
}

impl User {
    pub fn start(home: &Path, file: Option<PathBuf>) -> Self {
        let surroundings = Surroundings { home: home.to_owned(), has_file_dialogs: false };
        let builder = Harness::builder().with_size([1700.0, 1300.0]).allow_missing_glyphs();
        let harness = builder.build_eframe(|creation| Editor::new(&creation.egui_ctx, surroundings, file));
        let mut user = Self { harness, gestures: 0, clipboard: String::new() };
        user.settle();
        user
    }

    /// Starts the editor and presses something on the start screen.
    pub fn choosing(home: &Path, label: &str) -> Self {
        let mut user = Self::start(home, None);
        user.click(label);
        user
    }

    pub fn settle(&mut self) {
        let mut quiet = 0;
        for _ in 0..20_000 {
            self.harness.step();
            for command in &self.harness.output().platform_output.commands {
                if let egui::OutputCommand::CopyText(text) = command {
                    self.clipboard.clone_from(text);
                }
            }
            quiet = if self.harness.state().is_busy() { 0 } else { quiet + 1 };
            match quiet {
                0 => std::thread::sleep(Duration::from_millis(5)),
                3 => return,
                _ => {}
            }
        }
        panic!("the editor never came to rest");
    }

    fn done(&mut self) -> &mut Self {
        self.gestures += 1;
        self.settle();
        self
    }

    fn on_screen(&self) -> Vec<String> {
        let all = self.harness.query_all_by(|_| true).map(|node| egui_kittest::kittest::NodeT::accesskit_node(&node));
        all.filter_map(|node| node.label().or(node.value())).collect()
    }

    /// The last of that name, which is the one on top.
    #[track_caller]
    fn find<'s>(&'s self, label: &'s str) -> Node<'s> {
        self.harness
            .query_all_by_label(label)
            .last()
            .unwrap_or_else(|| panic!("no “{label}” among {:#?}", self.on_screen()))
    }

    pub fn sees(&self, text: &str) -> bool {
        self.on_screen().iter().any(|shown| shown.contains(text))
    }

    #[track_caller]
    pub fn expect(&mut self, text: &str) -> &mut Self {
        assert!(self.sees(text), "no “{text}” among {:#?}", self.on_screen());
        self
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) -> &mut Self {
        self.find(label).click();
        self.done()
    }

    #[track_caller]
    pub fn shift_click(&mut self, label: &str) -> &mut Self {
        self.find(label).click_modifiers(Modifiers::SHIFT);
        self.done()
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.harness.key_press_modifiers(modifiers, key);
        self.done()
    }

    pub fn send(&mut self, event: Event) -> &mut Self {
        self.harness.event(event);
        self.done()
    }

    /// Types into whatever has the focus, over what is there, and presses Enter.
    pub fn enter(&mut self, text: &str) -> &mut Self {
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.to_owned()));
        self.harness.step();
        self.press(Modifiers::NONE, Key::Enter)
    }

    #[track_caller]
    pub fn fill(&mut self, field: &str, text: &str) -> &mut Self {
        self.click(field).enter(text)
    }

    #[track_caller]
    pub fn place_of(&self, label: &str) -> Pos2 {
        self.find(label).rect().center()
    }

    pub fn drag_between(&mut self, from: Pos2, to: Pos2) -> &mut Self {
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        self.harness.hover_at(from.lerp(to, 0.5));
        self.harness.hover_at(to);
        self.harness.drop_at(to);
        self.done()
    }

    #[track_caller]
    pub fn drag(&mut self, from: &str, to: &str) -> &mut Self {
        self.drag_between(self.place_of(from), self.place_of(to))
    }

    /// A point of the canvas, as shares of its width and height.
    pub fn spot(&self, x: f32, y: f32) -> Pos2 {
        self.find("Canvas").rect().lerp_inside([x, y])
    }

    pub fn click_at(&mut self, x: f32, y: f32) -> &mut Self {
        let pos = self.spot(x, y);
        self.harness.hover_at(pos);
        for pressed in [true, false] {
            self.harness.event(Event::PointerButton {
                pos,
                button: egui::PointerButton::Primary,
                pressed,
                modifiers: Modifiers::NONE,
            });
        }
        self.done()
    }

    pub fn add_step(&mut self, x: f32, y: f32, text: &str) -> &mut Self {
        self.click_at(x, y).press(Modifiers::NONE, Key::A).enter(text)
    }

    pub fn world(&self) -> &World {
        self.harness.state().world().unwrap()
    }

    pub fn plot(&self) -> &Plot {
        &self.world().storylines[0].plot
    }

    #[track_caller]
    pub fn expect_no_problems(&mut self) -> &mut Self {
        let problems: Vec<String> =
            questwright::check::world(self.world()).into_iter().map(|problem| problem.message).collect();
        assert_eq!(problems, [""; 0]);
        self
    }
}
