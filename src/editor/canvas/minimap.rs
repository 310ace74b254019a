//! The whole scene, small.

use eframe::egui::{self, Id, Painter, Sense, Stroke, StrokeKind, Ui};

use super::specks::Specks;
use super::{Camera, Canvas, Mark};
use crate::editor::kit::theme::{self, Colours};
use crate::layout::{CardKind, Scene};

/// More cards than this would only land on the same pixels.
const MOST_DRAWN: usize = 400;

pub fn thumbnail(painter: &Painter, rect: egui::Rect, scene: &Scene, marks: &[Mark], colours: &Colours) -> Camera {
    let camera = Camera::framing(rect, scene.bounds, 8.0);
    let wires = if marks.is_empty() { &scene.wires[..] } else { &[] };
    for wire in wires.iter().filter(|wire| !wire.is_far && !wire.is_from_start(&scene.cards)) {
        painter.line(
            wire.path(&scene.cards, 6).into_iter().map(|point| camera.to_screen(point)).collect(),
            Stroke::new(0.6, colours.wire.gamma_multiply(0.6)),
        );
    }
    let mut specks = Specks::with_room_for(scene.cards.len().min(MOST_DRAWN));
    for (at, card) in scene.cards.iter().enumerate().step_by(scene.cards.len().div_ceil(MOST_DRAWN).max(1)) {
        let mark = marks.get(at).copied().unwrap_or_default();
        let colour = match card.kind {
            _ if mark == Mark::Hidden => continue,
            CardKind::Box => colours.hierarchy.gamma_multiply(0.18),
            CardKind::Start | CardKind::Ending => colours.accent,
            _ => mark.look(colours).map_or(colours.wire, |(colour, ..)| colour),
        };
        specks.block(camera.rect_on_screen(card.rect), colour);
    }
    specks.paint(painter);
    camera
}

impl Canvas {
    /// It only shows while some of the scene is out of view.
    pub(super) fn minimap(&mut self, ui: &Ui) {
        let view = self.camera.in_view();
        if view.union(self.scene.bounds) == view {
            return;
        }
        let (rect, colours) = (self.camera.minimap(), theme::of(ui));
        let (response, painter) = (
            ui.interact(rect, Id::unique("minimap"), Sense::click_and_drag()).accessible_name("Minimap"),
            ui.painter_at(rect),
        );
        painter.rect(rect, 6, colours.panel, Stroke::new(1.0, colours.border), StrokeKind::Inside);
        let small = thumbnail(&painter, rect, &self.scene, &self.marks, &colours);
        painter.rect_stroke(
            small.rect_on_screen(view).intersect(rect.shrink(1.0)),
            2,
            Stroke::new(1.0, colours.accent),
            StrokeKind::Inside,
        );
        if let Some(position) = response.interact_pointer_pos() {
            self.camera.look_at(small.to_scene(position));
            ui.request_repaint();
        }
    }
}
