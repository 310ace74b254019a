//! Thousands of tiny shapes as one mesh. Smoothed one by one, they would take most of a frame.

use eframe::egui::{Color32, Mesh, Painter, Pos2, Rect, Stroke, Vec2};

pub struct Specks(Mesh);

impl Specks {
    pub fn with_room_for(count: usize) -> Self {
        let mut mesh = Mesh::default();
        mesh.reserve_vertices(4 * count);
        mesh.reserve_triangles(2 * count);
        Self(mesh)
    }

    /// No smaller than a pixel, or it could fall between two.
    pub fn block(&mut self, rect: Rect, colour: Color32) {
        self.0.add_colored_rect(Rect::from_min_size(rect.min, rect.size().max(Vec2::splat(1.0))), colour);
    }

    pub fn line(&mut self, from: Pos2, to: Pos2, stroke: Stroke) {
        let (first, side) = (self.0.vertices.len() as u32, (to - from).normalized().rot90() * stroke.width / 2.0);
        [from + side, from - side, to + side, to - side]
            .into_iter()
            .for_each(|at| self.0.colored_vertex(at, stroke.color));
        self.0.add_triangle(first, first + 1, first + 2);
        self.0.add_triangle(first + 2, first + 1, first + 3);
    }

    pub fn paint(self, painter: &Painter) {
        painter.add(self.0);
    }
}
