//! Pan and zoom.

use eframe::egui::{self, Pos2, Vec2, pos2, vec2};

use crate::layout::{Point, Rect};

const ZOOMS: (f32, f32) = (0.01, 3.0);
/// Further out than this, the small print would not be legible.
pub const DETAILS_ZOOM: f32 = 0.64;
const READABLE: f32 = 0.75;

#[derive(Clone, Copy)]
pub struct Camera {
    /// The scene's point that is in the middle of the view.
    centre: Pos2,
    pub zoom: f32,
    pub viewport: egui::Rect,
    /// Until the author moves the view, it keeps everything in frame.
    pub is_fitting: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            centre: Pos2::ZERO,
            zoom: 1.0,
            viewport: egui::Rect::from_min_size(Pos2::ZERO, vec2(800.0, 500.0)),
            is_fitting: true,
        }
    }
}

fn middle(rect: Rect) -> Pos2 {
    pos2(rect.min.x.midpoint(rect.max.x), rect.min.y.midpoint(rect.max.y))
}

impl Camera {
    pub fn framing(viewport: egui::Rect, bounds: Rect, margin: f32) -> Self {
        let room = (viewport.size() - Vec2::splat(2.0 * margin)).max(Vec2::splat(8.0));
        let zoom = (room.x / bounds.width().max(1.0)).min(room.y / bounds.height().max(1.0)).min(1.0);
        Self { centre: middle(bounds), zoom, viewport, is_fitting: true }
    }

    pub fn settle(&mut self, viewport: egui::Rect, bounds: Rect) {
        *self = if self.is_fitting { Self::framing(viewport, bounds, 24.0) } else { Self { viewport, ..*self } };
    }

    pub fn to_screen(self, point: Point) -> Pos2 {
        self.viewport.center() + (pos2(point.x, point.y) - self.centre) * self.zoom
    }

    pub fn to_scene(self, position: Pos2) -> Point {
        let point = self.centre + (position - self.viewport.center()) / self.zoom;
        Point::new(point.x, point.y)
    }

    pub fn rect_on_screen(self, rect: Rect) -> egui::Rect {
        egui::Rect::from_min_max(self.to_screen(rect.min), self.to_screen(rect.max))
    }

    pub fn in_view(self) -> Rect {
        Rect { min: self.to_scene(self.viewport.min), max: self.to_scene(self.viewport.max) }
    }

    pub fn pan(&mut self, by: Vec2) {
        (self.centre, self.is_fitting) = (self.centre - by / self.zoom, false);
    }

    pub fn look_at(&mut self, point: Point) {
        (self.centre, self.is_fitting) = (pos2(point.x, point.y), false);
    }

    pub fn zoom_about(&mut self, position: Pos2, factor: f32) {
        let fixed = self.to_scene(position);
        self.zoom = (self.zoom * factor).clamp(ZOOMS.0.min(self.zoom), ZOOMS.1);
        self.pan(position - self.to_screen(fixed));
    }

    pub fn zoom_by(&mut self, factor: f32) {
        self.zoom_about(self.viewport.center(), factor);
    }

    /// The corner that the minimap covers.
    pub fn minimap(&self) -> egui::Rect {
        egui::Align2::RIGHT_BOTTOM.align_size_within_rect(vec2(168.0, 104.0), self.viewport.shrink(12.0))
    }

    pub fn bring_into_view(&mut self, rect: Rect, must_be_readable: bool) {
        let heading = Rect::at(rect.min, rect.width().min(400.0), rect.height().min(200.0));
        let on_screen = self.rect_on_screen(heading);
        let is_in_view = self.viewport.contains_rect(on_screen) && !self.minimap().intersects(on_screen);
        if must_be_readable && self.zoom < DETAILS_ZOOM {
            (self.zoom, self.centre, self.is_fitting) = (READABLE, middle(heading), false);
        } else if !self.is_fitting && !is_in_view {
            (self.centre, self.is_fitting) = (middle(heading), false);
        }
    }
}
