//! Draws one card or wire in screen space, so that text is sharp at every zoom.

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{self, Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, StrokeKind, Vec2, vec2};

use super::camera::DETAILS_ZOOM;
use super::gestures::{PINS_ZOOM, fold_button};
use super::specks::Specks;
use super::{Camera, Mark};
use crate::editor::kit::theme::{self, Colours};
use crate::editor::kit::widgets::Icon;
use crate::layout::{
    BADGE_SIZE, Card, CardKind, PADDING, PIN_SIZE, Pin, PinState, Point, Rect, TITLE_LINE, TITLE_SIZE, WireKind,
};

pub struct Brush {
    pub painter: Painter,
    pub camera: Camera,
    pub colours: Colours,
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

    pub fn line(&self, points: &[Point], stroke: Stroke, kind: &WireKind) {
        let points: Vec<Pos2> = points.iter().map(|&point| self.camera.to_screen(point)).collect();
        let scale = self.camera.zoom.clamp(0.6, 1.5);
        match kind {
            WireKind::Temporal(..) | WireKind::Projection => {
                self.painter.extend(Shape::dashed_line(&points, stroke, 6.0 * scale, 5.0 * scale))
            }
            WireKind::Closure(_) => {
                self.painter.extend(Shape::dotted_line(&points, stroke.color, 6.0 * scale, stroke.width * 0.8))
            }
            WireKind::Causal(_) => drop(self.painter.line(points, stroke)),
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

    fn fill_and_rim(&self, card: &Card, mark: Mark) -> (Color32, Color32) {
        let colours = &self.colours;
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
        (fill, mark.look(colours).map_or(own, |(colour, ..)| colour.gamma_multiply(mark.strength())))
    }

    pub fn speck(&self, specks: &mut Specks, card: &Card, mark: Mark, ring: Option<Color32>) {
        let (rect, (_, rim)) = (self.camera.rect_on_screen(card.rect), self.fill_and_rim(card, mark));
        let colour = ring.unwrap_or(if rim == self.colours.border { self.colours.wire } else { rim });
        specks.block(rect, if card.kind == CardKind::Box { colour.gamma_multiply(0.3) } else { colour });
    }

    pub fn card(&self, card: &Card, mark: Mark, ring: Option<Color32>, can_fold: bool) {
        let (colours, zoom, rect) = (&self.colours, self.camera.zoom, self.camera.rect_on_screen(card.rect));
        let ((fill, rim), look, fade) = (self.fill_and_rim(card, mark), mark.look(colours), mark.strength());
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
            _ => self.title_alone(card, ink),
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
