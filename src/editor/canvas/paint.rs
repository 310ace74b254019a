//! Draws the part of the scene that is in view.

use eframe::egui::{self, CursorIcon, Id, Response, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo};

use super::brush::Brush;
use super::gestures::{Gesture, PINS_ZOOM};
use super::specks::Specks;
use super::{Canvas, Grip, Mark, Rules};
use crate::editor::kit::theme;
use crate::layout::{CardKind, PinState, Rect, Wire, WireKind};

/// Further out than this, cards are only their colour.
const TITLES_ZOOM: f32 = 0.17;
/// With more cards than this in view, none is named to assistive technology.
const MOST_NAMED: usize = 200;

/// A wire between two cards above the view may still dip into it.
const ABOVE: u8 = 1;

fn sides_beyond(rect: Rect, view: Rect) -> u8 {
    let sides = [rect.max.y < view.min.y, rect.min.y > view.max.y, rect.max.x < view.min.x, rect.min.x > view.max.x];
    sides.into_iter().rev().fold(0, |bits, is_beyond| bits << 1 | u8::from(is_beyond))
}

impl Canvas {
    fn touches_selection(&self, wire: &Wire) -> bool {
        let is_selected = |card: usize| {
            self.scene.cards[card].kind != CardKind::Start && self.selection.contains(&self.scene.cards[card].id)
        };
        !self.selection.is_empty() && (is_selected(wire.from) || is_selected(wire.to))
    }

    pub(super) fn is_drawn(&self, wire: &Wire) -> bool {
        let ends = [self.marks[wire.from], self.marks[wire.to]];
        let is_wanted = || {
            self.touches_selection(wire)
                || self.lit_wires.contains(&wire.kind)
                || self.selected_wire.as_ref() == Some(&wire.kind)
        };
        (wire.is_present || ends.contains(&Mark::Removed))
            && !ends.contains(&Mark::Hidden)
            && (!wire.is_from_start(&self.scene.cards) || is_wanted())
    }

    /// `sides` has a bit for each side of the view that a card lies well beyond, which rules most wires out quickly.
    fn paint_wires(&self, brush: &Brush, sides: &[u8]) {
        let (cards, colours, zoom) = (&self.scene.cards, &brush.colours, self.camera.zoom);
        let (view, is_far_out) = (self.camera.in_view(), zoom < TITLES_ZOOM);
        let mut specks = Specks::with_room_for(if is_far_out { self.scene.wires.len() } else { 0 });
        let is_aside =
            |wire: &Wire| sides[wire.from] & sides[wire.to] & if wire.lane.is_some() { !ABOVE } else { !0 } != 0;
        let wires = self.scene.wires.iter().filter(|wire| !(is_aside(wire) || is_far_out && wire.is_far));
        for wire in wires.filter(|wire| wire.extent(cards).overlaps(view) && self.is_drawn(wire)) {
            let is_lit = self.lit_wires.contains(&wire.kind) || self.selected_wire.as_ref() == Some(&wire.kind);
            let (colour, width) = match wire.kind {
                WireKind::Projection if self.lit_cards.contains(&wire.to) || self.touches_selection(wire) => {
                    (colours.analogy, 2.2)
                }
                WireKind::Projection => (colours.analogy.gamma_multiply(0.35), 1.2),
                _ if is_lit => (colours.accent, 2.6),
                _ if !wire.is_present => (colours.danger.gamma_multiply(0.3), 1.2),
                _ if self.touches_selection(wire) => (colours.accent.gamma_multiply(0.75), 1.6),
                _ => (colours.wire, 1.4),
            };
            let stroke = Stroke::new((width * zoom.clamp(0.6, 1.6)).max(1.0), colour);
            if is_far_out {
                let (from, to) = wire.ends(cards);
                specks.line(self.on_screen(from), self.on_screen(to), stroke);
            } else if wire.is_far && !is_lit && !self.touches_selection(wire) {
                for stub in wire.stubs(cards) {
                    brush.line(&stub, stroke, &wire.kind);
                    brush.painter.circle_stroke(self.on_screen(stub[1]), 2.5 * zoom, stroke);
                }
            } else {
                brush.line(&wire.path(cards, if zoom < PINS_ZOOM { 8 } else { 24 }), stroke, &wire.kind);
            }
        }
        specks.paint(&brush.painter);
    }

    fn paint_gesture(&self, brush: &Brush, shown: &[usize], rules: Rules) {
        let (cards, accent) = (&self.scene.cards, brush.colours.accent);
        match (&self.gesture, self.pointer) {
            (Gesture::Marquee(start), Some(end)) => {
                let area = egui::Rect::from_two_pos(self.on_screen(*start), self.on_screen(end));
                brush.painter.rect(area, 2, accent.gamma_multiply(0.08), Stroke::new(1.0, accent), StrokeKind::Inside);
            }
            (&Gesture::Wire(held), Some(end)) => {
                let others = shown.iter().filter(|&&at| at != held.card).flat_map(|&at| Grip::all_of(at, &cards[at]));
                for grip in others.filter(|grip| grip.is_outlet != held.is_outlet) {
                    let (from, to) = held.paired(grip);
                    (rules.fits)(&self.scene, from, to).then(|| {
                        brush.painter.circle(
                            self.on_screen(grip.point(cards)),
                            7.0,
                            brush.colours.good.gamma_multiply(0.3),
                            Stroke::new(2.0, brush.colours.good),
                        )
                    });
                }
                let (from, to) = if held.is_outlet { (held.point(cards), end) } else { (end, held.point(cards)) };
                brush.painter.line(
                    Wire::direct(from, to, 24).into_iter().map(|point| self.on_screen(point)).collect(),
                    Stroke::new(2.0, accent),
                );
            }
            _ => {}
        }
    }

    /// Cards and pins are painted, not widgets, so they are named here for screen readers.
    fn name_cards(&self, ui: &Ui, shown: &[usize]) {
        let name = |key: (usize, Option<(bool, Option<usize>)>), rect: egui::Rect, label: &dyn Fn() -> String| {
            ui.interact(rect, Id::unique(("card", key.0, key.1)), Sense::hover())
                .widget_info(|| WidgetInfo::labeled(Role::Button, true, label()));
        };
        for (at, card) in shown.iter().take(MOST_NAMED).map(|&at| (at, &self.scene.cards[at])) {
            name(
                (at, None),
                self.camera.rect_on_screen(Rect::at(card.rect.min, card.rect.width(), card.heading_height())),
                &|| format!("Card: {}", card.text),
            );
            for grip in Grip::all_of(at, card).filter(|_| self.camera.zoom >= PINS_ZOOM) {
                let label = || match (grip.is_outlet, grip.pin) {
                    (true, Some(pin)) => format!("{} gives {}", card.text, card.gives[pin].clause),
                    (false, Some(pin)) => format!("{} needs {}", card.text, card.needs[pin].clause),
                    (is_outlet, None) => format!("{} {}", if is_outlet { "After" } else { "Before" }, card.text),
                };
                name(
                    (at, Some((grip.is_outlet, grip.pin))),
                    egui::Rect::from_center_size(self.on_screen(grip.point(&self.scene.cards)), Vec2::splat(8.0)),
                    &label,
                );
            }
        }
    }

    fn explain_what_is_hovered(&self, ui: &Ui, brush: &Brush, response: &Response, rules: Rules) {
        let Some(point) = self.pointer.filter(|_| response.hovered() && matches!(self.gesture, Gesture::Idle)) else {
            return;
        };
        let grip = self.grip_at(point);
        let Some((at, card)) = grip.map(|grip| grip.card).or(self.card_at(point)).map(|at| (at, &self.scene.cards[at]))
        else {
            return;
        };
        for handle in Grip::all_of(at, card).filter(|handle| {
            rules.is_editable && self.camera.zoom >= PINS_ZOOM && (handle.pin.is_none() || Some(*handle) == grip)
        }) {
            let colour = if Some(handle) == grip { brush.colours.accent } else { brush.colours.wire };
            brush.painter.circle(
                self.on_screen(handle.point(&self.scene.cards)),
                5.0,
                brush.colours.card,
                Stroke::new(1.5, colour),
            );
        }
        let tip = match grip.map(|grip| {
            grip.pin.map(|pin| if grip.is_outlet { ("Gives", &card.gives[pin]) } else { ("Needs", &card.needs[pin]) })
        }) {
            Some(Some((verb, pin))) => format!(
                "{verb}: {}{}",
                pin.clause,
                if pin.state == PinState::FromStart { ", which is so from the start" } else { "" }
            ),
            Some(None) if rules.is_editable => "Drag to another card to put the two in order".to_owned(),
            _ => {
                let badge = card.badge.map(|method| format!("{}: {}", method.code(), method.meaning()));
                let lines = [
                    (self.camera.zoom < 0.75).then(|| card.text.clone()),
                    self.marks[at].look(&brush.colours).map(|look| look.2.to_owned()).or(badge),
                ];
                lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
            }
        };
        if grip.is_some() && rules.is_editable {
            ui.set_cursor_icon(CursorIcon::Crosshair);
        }
        if !tip.is_empty() {
            response.clone().on_hover_text_at_pointer(tip);
        }
    }

    pub(super) fn paint(&self, ui: &Ui, response: &Response, rules: Rules) {
        let brush = Brush { painter: ui.painter_at(response.rect), camera: self.camera, colours: theme::of(ui) };
        let (cards, view) = (&self.scene.cards, self.camera.in_view().grown(40.0));
        brush.painter.rect_filled(response.rect, 0, brush.colours.canvas);
        let sides: Vec<u8> = cards.iter().map(|card| sides_beyond(card.rect, view)).collect();
        let shown: Vec<usize> =
            (0..cards.len()).filter(|&at| sides[at] == 0 && self.marks[at] != Mark::Hidden).collect();
        let paint_cards = |are_boxes: bool| {
            let is_far_out = self.camera.zoom < TITLES_ZOOM;
            let mut specks = Specks::with_room_for(if is_far_out { shown.len() } else { 0 });
            for &at in shown.iter().filter(|&&at| (cards[at].kind == CardKind::Box) == are_boxes) {
                let ring = self.selection.contains(&cards[at].id).then_some(brush.colours.accent);
                let ring = ring.or(self.lit_cards.contains(&at).then_some(brush.colours.strong));
                match is_far_out {
                    true => brush.speck(&mut specks, &cards[at], self.marks[at], ring),
                    false => brush.card(&cards[at], self.marks[at], ring, rules.is_editable),
                }
            }
            specks.paint(&brush.painter);
        };
        paint_cards(true);
        self.paint_wires(&brush, &sides);
        paint_cards(false);
        self.paint_gesture(&brush, &shown, rules);
        self.name_cards(ui, &shown);
        self.explain_what_is_hovered(ui, &brush, response, rules);
    }
}
