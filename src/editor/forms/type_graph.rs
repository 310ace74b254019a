//! A concept and its neighbours in the semantic network, as a small graph.

use eframe::egui::{Align2, FontId, Sense, Stroke, Ui, pos2, vec2};

use crate::editor::kit::theme;
use crate::layout::{Point, Wire};
use crate::world::{Name, words};

const MOST_ARCS: usize = 12;
const ARC: f32 = 24.0;

/// Each arc is a label and a neighbour. Returns the neighbour that was clicked.
pub fn spokes(ui: &mut Ui, centre: &str, arcs: &[(String, Name)]) -> Option<Name> {
    let (arcs, colours) = (&arcs[..arcs.len().min(MOST_ARCS)], theme::of(ui));
    let (rect, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), ARC * arcs.len().max(1) as f32 + 12.0), Sense::hover());
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 6, colours.canvas);
    let name = painter.layout(words(centre), theme::bold(12.0), colours.canvas, 64.0);
    let hub = Align2::LEFT_CENTER.anchor_size(rect.left_center() + vec2(6.0, 0.0), name.size() + vec2(12.0, 6.0));
    painter.rect_filled(hub, 6, colours.analogy);
    painter.galley(hub.min + vec2(6.0, 3.0), name, colours.canvas);
    let mut clicked = None;
    for (at, (label, neighbour)) in arcs.iter().enumerate() {
        let end = pos2(hub.right() + 32.0, rect.top() + 6.0 + ARC * (at as f32 + 0.5));
        let curve = Wire::direct(Point::new(hub.right(), hub.center().y), Point::new(end.x, end.y), 16);
        painter.line(curve.into_iter().map(|point| pos2(point.x, point.y)).collect(), Stroke::new(1.0, colours.wire));
        let said =
            painter.text(end + vec2(4.0, 0.0), Align2::LEFT_CENTER, label, FontId::proportional(11.0), colours.muted);
        let text = painter.layout_no_wrap(words(neighbour), FontId::proportional(12.0), colours.strong);
        let node = Align2::LEFT_CENTER.anchor_size(said.right_center() + vec2(6.0, 0.0), text.size() + vec2(12.0, 4.0));
        let response = ui
            .interact(node, ui.scope_id().with(("spoke", centre, at)), Sense::click())
            .accessible_name(format!("{centre} {label} {neighbour}"));
        painter.rect_filled(node, 6, if response.hovered() { colours.border } else { colours.hover });
        painter.galley(node.min + vec2(6.0, 2.0), text, colours.strong);
        clicked = clicked.or(response.clicked().then(|| neighbour.clone()));
    }
    clicked
}
