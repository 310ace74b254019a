//! Draws the scene in screen space, so that text is sharp at every zoom. Only what is in view is drawn.

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    self, Align2, Color32, CursorIcon, FontId, Id, Painter, Pos2, Response, Role, Sense, Shape, Stroke, StrokeKind, Ui,
    Vec2, WidgetInfo, vec2,
};

use super::camera::DETAILS_ZOOM;
use super::gestures::{Gesture, PINS_ZOOM, fold_button};
use super::{Camera, Canvas, Grip, Mark, Rules};
use crate::editor::kit::theme::{self, Colours};
use crate::editor::kit::widgets::Icon;
use crate::layout::{
    BADGE_SIZE, Card, CardKind, PADDING, PIN_SIZE, Pin, PinState, Point, Rect, TITLE_LINE, TITLE_SIZE, Wire, WireKind,
};

/// Further out than this, cards are only their colour.
const TITLES_ZOOM: f32 = 0.17;
/// With more cards than this in view, none is named to assistive technology.
const MOST_NAMED: usize = 200;

struct Brush {
    painter: Painter,
    camera: Camera,
    colours: Colours,
}

impl Mark {
    /// How strongly the card is drawn.
    fn strength(self) -> f32 {
        match self {
            Self::Removed => 0.6,
            Self::DeadEnd => 0.8,
            _ => 1.0,
        }
    }

    pub fn look(self, colours: &Colours) -> Option<(Color32, Icon, &'static str)> {
        Some(match self {
            Self::Plain | Self::Hidden => return None,
            Self::Removed => (colours.danger, Icon::Minus, "Removed"),
            Self::Added => (colours.good, Icon::Plus, "Added"),
            Self::Rewired => (colours.accent, Icon::Shuffle, "Kept, but a need is met by another step"),
            Self::Error => (colours.danger, Icon::X, "Spoils another step, or is wrong"),
            Self::Warning => (colours.warning, Icon::TriangleAlert, "Has an open need, or is unfinished"),
            Self::DeadEnd => (colours.muted, Icon::Ban, "A dead end: nothing depends on it"),
            Self::Done => (colours.good, Icon::Check, "Played"),
            Self::Open => (colours.accent, Icon::Play, "Can be played now"),
        })
    }
}

impl Brush {
    /// Sizes go in half points, so that zooming does not fill the font atlas.
    fn size(&self, size: f32) -> f32 {
        (size * self.camera.zoom * 2.0).floor() / 2.0
    }

    fn text(&self, at: Point, anchor: Align2, text: &str, font: FontId, colour: Color32) {
        self.painter.text(self.camera.to_screen(at), anchor, text, font, colour);
    }

    fn line(&self, points: &[Point], stroke: Stroke, kind: &WireKind) {
        let points: Vec<Pos2> = points.iter().map(|&point| self.camera.to_screen(point)).collect();
        let scale = self.camera.zoom.clamp(0.6, 1.5);
        match kind {
            WireKind::Temporal(..) | WireKind::Projection if self.camera.zoom >= TITLES_ZOOM => {
                self.painter.extend(Shape::dashed_line(&points, stroke, 6.0 * scale, 5.0 * scale))
            }
            WireKind::Closure(_) if self.camera.zoom >= TITLES_ZOOM => {
                self.painter.extend(Shape::dotted_line(&points, stroke.color, 6.0 * scale, stroke.width * 0.8))
            }
            _ => drop(self.painter.line(points, stroke)),
        }
    }

    fn pin(&self, pin: &Pin, at: Point, is_need: bool, fade: f32) {
        let (colours, centre, radius) =
            (&self.colours, self.camera.to_screen(at), 4.0 * self.camera.zoom.clamp(0.6, 2.0));
        let (fill, rim, ink) = match pin.state {
            PinState::Open => (colours.card, colours.warning, colours.warning),
            PinState::Linked => (colours.wire, colours.wire, colours.text),
            PinState::FromStart => (colours.accent, colours.accent, colours.muted),
            PinState::Waived => (colours.card, colours.analogy, colours.analogy),
            PinState::Unused => (colours.card, colours.wire, colours.muted),
            PinState::Absent => (colours.card, colours.border, colours.muted.gamma_multiply(0.55)),
        };
        let (corner, radius) = if pin.state == PinState::FromStart { (1.0, radius * 0.75) } else { (radius, radius) };
        let shape = egui::Rect::from_center_size(centre, Vec2::splat(2.0 * radius));
        self.painter.rect(
            shape,
            corner,
            fill.gamma_multiply(fade),
            Stroke::new(1.3, rim.gamma_multiply(fade)),
            StrokeKind::Middle,
        );
        if self.camera.zoom < DETAILS_ZOOM {
            return;
        }
        let (shift, anchor) = if is_need { (PADDING, Align2::LEFT_CENTER) } else { (-PADDING, Align2::RIGHT_CENTER) };
        self.text(
            Point::new(at.x + shift, at.y),
            anchor,
            &pin.label,
            FontId::proportional(self.size(PIN_SIZE)),
            ink.gamma_multiply(fade),
        );
    }

    fn details(&self, card: &Card, ink: Color32, fade: f32, can_fold: bool) {
        let (colours, rect) = (&self.colours, card.rect);
        let font = if card.kind == CardKind::Note {
            FontId::proportional(self.size(TITLE_SIZE))
        } else {
            theme::bold(self.size(TITLE_SIZE))
        };
        let line =
            |number: usize| Point::new(rect.min.x + PADDING, rect.min.y + 9.0 + TITLE_LINE * (number as f32 + 0.5));
        card.title
            .iter()
            .enumerate()
            .for_each(|(number, text)| self.text(line(number), Align2::LEFT_CENTER, text, font.clone(), ink));
        self.text(
            line(card.title.len()),
            Align2::LEFT_CENTER,
            &card.caption,
            FontId::proportional(self.size(PIN_SIZE)),
            colours.muted.gamma_multiply(fade),
        );
        if card.kind != CardKind::Box && card.own_height() > card.heading_height() {
            let rule = self.camera.rect_on_screen(Rect::at(
                rect.min.moved(Point::new(0.0, card.heading_height())),
                rect.width(),
                0.0,
            ));
            self.painter.hline(rule.x_range(), rule.top(), Stroke::new(1.0, colours.hover));
        }
        if card.is_box() && can_fold {
            let (button, icon) =
                (fold_button(card), if card.kind == CardKind::Box { Icon::ChevronDown } else { Icon::ChevronRight });
            self.text(
                button.min.towards(button.max, 0.5),
                Align2::CENTER_CENTER,
                &icon.unicode().to_string(),
                theme::icons(self.size(15.0)),
                colours.hierarchy,
            );
        }
    }

    /// Far out, the title is drawn as large as the card allows.
    fn title_alone(&self, card: &Card, ink: Color32) {
        let rect = self
            .camera
            .rect_on_screen(Rect::at(card.rect.min, card.rect.width(), card.own_height()))
            .shrink2(vec2(13.0, 5.0) * self.camera.zoom);
        let fitted = |size: f32| {
            let mut job = LayoutJob::simple_singleline(card.text.clone(), theme::bold(size), ink);
            let max_rows = ((rect.height() + 3.0) / (size * 1.2)).max(1.0) as usize;
            job.wrap = TextWrapping { max_width: rect.width(), max_rows, ..TextWrapping::default() };
            self.painter.layout_job(job)
        };
        let largest = self.size(27.0).clamp(6.0, 11.5);
        let galley =
            Some(fitted(largest)).filter(|galley| !galley.elided).unwrap_or_else(|| fitted((largest - 2.0).max(6.0)));
        let top = if card.kind == CardKind::Box { rect.top() } else { rect.center().y - galley.size().y / 2.0 };
        self.painter.galley(egui::pos2(rect.left(), top), galley, ink);
    }

    fn card(&self, card: &Card, mark: Mark, ring: Option<Color32>, can_fold: bool) {
        let (colours, zoom, rect) = (&self.colours, self.camera.zoom, self.camera.rect_on_screen(card.rect));
        let (fill, own) = match card.kind {
            CardKind::Box => (colours.hierarchy.gamma_multiply(0.05), colours.hierarchy.gamma_multiply(0.55)),
            CardKind::ClosedBox => (colours.card, colours.hierarchy),
            CardKind::Note => (colours.card.lerp_to_gamma(colours.warning, 0.14), colours.warning.gamma_multiply(0.4)),
            _ if card.is_model => {
                (colours.canvas.lerp_to_gamma(colours.analogy, 0.09), colours.analogy.gamma_multiply(0.45))
            }
            CardKind::Start | CardKind::Ending => {
                (colours.card.lerp_to_gamma(colours.accent, 0.1), colours.accent.gamma_multiply(0.5))
            }
            CardKind::Step => (colours.card, colours.border),
        };
        let (look, fade) = (mark.look(colours), mark.strength());
        let rim = look.map_or(own, |(colour, ..)| colour.gamma_multiply(fade));
        if zoom < TITLES_ZOOM && card.kind != CardKind::Box {
            self.painter.rect_filled(rect, 0, ring.unwrap_or(if rim == colours.border { colours.wire } else { rim }));
            return;
        }
        let fill = if mark == Mark::Removed && card.kind != CardKind::Box {
            colours.canvas.lerp_to_gamma(colours.danger, 0.05)
        } else {
            fill
        };
        self.painter.rect(rect, 8.0 * zoom, fill, Stroke::new(1.0, rim), StrokeKind::Inside);
        ring.map(|ring| {
            self.painter.rect_stroke(rect.expand(1.0), 9.0 * zoom, Stroke::new(2.0, ring), StrokeKind::Outside)
        });
        let ink = (if card.is_box() { colours.hierarchy } else { colours.strong }).gamma_multiply(fade);
        match zoom {
            DETAILS_ZOOM.. => self.details(card, ink, fade, can_fold),
            TITLES_ZOOM.. => self.title_alone(card, ink),
            _ => return,
        }
        if zoom >= PINS_ZOOM {
            card.needs.iter().enumerate().for_each(|(at, pin)| self.pin(pin, card.inlet(Some(at)), true, fade));
            card.gives.iter().enumerate().for_each(|(at, pin)| self.pin(pin, card.outlet(Some(at)), false, fade));
        }
        let scale = zoom.clamp(0.75, 2.0);
        if let Some((method, badge)) = card.badge.zip(card.badge_rect()).filter(|_| !card.is_model && look.is_none()) {
            let badge = Align2::RIGHT_CENTER.anchor_size(
                rect.right_top() - vec2(8.0 * zoom, 12.0 * (1.0 - zoom).clamp(0.1, 0.4)),
                vec2(badge.width(), badge.height()) * scale,
            );
            self.painter.rect_filled(badge, 8.0 * scale, colours.of_method(method));
            self.painter.text(
                badge.center(),
                Align2::CENTER_CENTER,
                method.code(),
                theme::bold((BADGE_SIZE * scale).round()),
                colours.canvas,
            );
        }
        if let Some((colour, icon, _)) = look {
            let centre = rect.right_top() - vec2(16.0 * zoom, 0.0);
            self.painter.circle_filled(centre, 8.5 * scale, colour);
            self.painter.text(
                centre,
                Align2::CENTER_CENTER,
                icon.unicode(),
                theme::icons((11.0 * scale).round()),
                colours.canvas,
            );
        }
    }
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

    fn paint_wires(&self, brush: &Brush, view: Rect) {
        let (cards, colours, zoom) = (&self.scene.cards, &brush.colours, self.camera.zoom);
        for wire in self.scene.wires.iter().filter(|wire| wire.extent(cards).overlaps(view) && self.is_drawn(wire)) {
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
            if zoom < TITLES_ZOOM {
                let (from, to) = wire.ends(cards);
                (!wire.is_far).then(|| brush.painter.line_segment([self.on_screen(from), self.on_screen(to)], stroke));
            } else if wire.is_far && !is_lit && !self.touches_selection(wire) {
                for stub in wire.stubs(cards) {
                    brush.line(&stub, stroke, &wire.kind);
                    brush.painter.circle_stroke(self.on_screen(stub[1]), 2.5 * zoom, stroke);
                }
            } else {
                brush.line(&wire.path(cards, if zoom < PINS_ZOOM { 8 } else { 24 }), stroke, &wire.kind);
            }
        }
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
        let (cards, view) = (&self.scene.cards, self.camera.in_view().grown(24.0));
        brush.painter.rect_filled(response.rect, 0, brush.colours.canvas);
        let shown: Vec<usize> =
            (0..cards.len()).filter(|&at| cards[at].rect.overlaps(view) && self.marks[at] != Mark::Hidden).collect();
        let paint_cards = |are_boxes: bool| {
            for &at in shown.iter().filter(|&&at| (cards[at].kind == CardKind::Box) == are_boxes) {
                let ring = self.selection.contains(&cards[at].id).then_some(brush.colours.accent);
                brush.card(
                    &cards[at],
                    self.marks[at],
                    ring.or(self.lit_cards.contains(&at).then_some(brush.colours.strong)),
                    rules.is_editable,
                );
            }
        };
        paint_cards(true);
        self.paint_wires(&brush, view);
        paint_cards(false);
        self.paint_gesture(&brush, &shown, rules);
        self.name_cards(ui, &shown);
        self.explain_what_is_hovered(ui, &brush, response, rules);
    }
}
