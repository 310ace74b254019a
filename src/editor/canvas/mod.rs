//! A node canvas that draws a [`Scene`] and reports gestures. It knows nothing of plans.

mod brush;
mod camera;
mod gestures;
mod minimap;
mod paint;
mod specks;

use eframe::egui::{Context, Id, Pos2, Response, Sense, Ui};

pub use camera::Camera;
pub use minimap::thumbnail;

use crate::layout::{Point, Scene, WireKind};
use crate::world::Name;
use gestures::Gesture;

/// How a card stands out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mark {
    #[default]
    Plain,
    Hidden,
    Removed,
    Added,
    Rewired,
    Error,
    Warning,
    DeadEnd,
    Done,
    Open,
}

/// Where a wire is held: at a need or an effect, or at the card itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grip {
    pub card: usize,
    pub is_outlet: bool,
    pub pin: Option<usize>,
}

pub enum Event {
    Moved(Vec<(Name, Point)>),
    Wired { from: Grip, to: Grip, is_closure: bool },
    DroppedWire(Grip, Point),
    DoubleClicked(Option<usize>, Point),
    ToggledFold(usize),
}

/// A scene, and how it is being looked at.
#[derive(Default)]
pub struct Canvas {
    pub scene: Scene,
    pub camera: Camera,
    /// For each card.
    pub marks: Vec<Mark>,
    /// Cards that are the subject right now, and the wires that are.
    pub lit_cards: Vec<usize>,
    pub lit_wires: Vec<WireKind>,
    pub selection: indexmap::IndexSet<Name>,
    pub selected_wire: Option<WireKind>,
    /// Where the pointer last was, for adding things there.
    pub pointer: Option<Point>,
    gesture: Gesture,
}

#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub is_editable: bool,
    pub snaps: bool,
    /// Whether an outlet could be wired to an inlet.
    pub fits: &'a dyn Fn(&Scene, Grip, Grip) -> bool,
}

impl Canvas {
    pub fn show(&mut self, ui: &mut Ui, rules: Rules) -> (Response, Option<Event>) {
        let rect = ui.available_rect_before_wrap();
        let response = ui.interact(rect, Id::unique("canvas"), Sense::click_and_drag()).accessible_name("Canvas");
        ui.advance_cursor_after_rect(rect);
        self.marks.resize(self.scene.cards.len(), Mark::Plain);
        self.camera.settle(rect, self.scene.bounds);
        let event = self.handle(ui, &response, rules);
        self.paint(ui, &response, rules);
        self.minimap(ui);
        (response, event)
    }

    pub fn set_scene(&mut self, scene: Scene) {
        self.selection.retain(|id| scene.card_of(id).is_some());
        self.selected_wire.take_if(|kind| scene.wires.iter().all(|wire| wire.kind != *kind));
        (self.marks, self.scene, self.gesture) = (vec![Mark::Plain; scene.cards.len()], scene, Gesture::Idle);
        self.lit_cards.clear();
    }

    pub fn select(&mut self, cards: impl IntoIterator<Item = Name>) {
        (self.selection, self.selected_wire) = (cards.into_iter().collect(), None);
    }

    /// Selects a card and brings it into view, near enough to read.
    pub fn reveal(&mut self, id: &Name) {
        if let Some(card) = self.scene.card_of(id).map(|at| &self.scene.cards[at]) {
            self.camera.settle(self.camera.viewport, self.scene.bounds);
            self.camera.bring_into_view(card.rect, true);
            self.select([card.id.clone()]);
        }
    }

    pub fn select_next(&mut self, is_forward: bool) {
        let shown: Vec<usize> = (0..self.scene.cards.len())
            .filter(|&at| self.marks[at] != Mark::Hidden && !self.scene.cards[at].is_model)
            .collect();
        let current = self.selection.last().and_then(|id| shown.iter().position(|&at| self.scene.cards[at].id == *id));
        let next = current.map_or(0, |at| (at + if is_forward { 1 } else { shown.len() - 1 }) % shown.len());
        shown.get(next).map(|&at| self.scene.cards[at].id.clone()).iter().for_each(|id| self.reveal(id));
    }

    /// The selected cards and all inside them, less the boxes, which follow their children.
    pub fn selected_leaves(&self) -> Vec<usize> {
        let mut is_in = vec![false; self.scene.cards.len()];
        for (at, card) in self.scene.cards.iter().enumerate() {
            is_in[at] = card.parent.is_some_and(|parent| is_in[parent]) || self.selection.contains(&card.id);
        }
        (0..is_in.len()).filter(|&at| is_in[at] && self.scene.cards[at].kind != crate::layout::CardKind::Box).collect()
    }

    /// Where to put something new: at the pointer, or else in the middle.
    pub fn spot(&self) -> Point {
        self.pointer.unwrap_or(self.camera.to_scene(self.camera.viewport.center()))
    }

    pub fn on_screen(&self, point: Point) -> Pos2 {
        self.camera.to_screen(point)
    }

    /// Whether keys are meant for the canvas, and not for a field or a button.
    pub fn has_keys(context: &Context) -> bool {
        context.memory(|memory| memory.focused().is_none_or(|id| id == Id::unique("canvas")))
    }
}
