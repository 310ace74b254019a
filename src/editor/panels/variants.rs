//! Which sets of quests work, as a plot and a table.

use std::sync::Arc;

use eframe::egui::{Align2, Button, FontId, Frame, Label, Rect, RichText, ScrollArea, Sense, Stroke, Ui, pos2, vec2};

use crate::adapt::Verdict;
use crate::editor::dialogs::{Dialog, Export};
use crate::editor::intent::{Cx, Intent};
use crate::editor::kit::theme::ROW;
use crate::editor::kit::widgets::{Icon, glyph, heading, hint, icon_button, prose};
use crate::editor::session::{Asked, Proposal, Review, Session, Table};
use crate::jobs::{Variant, leverage};
use crate::world::Profile;

const COLUMNS: [(&str, f32); 4] = [("Quests", 84.0), ("Result", 96.0), ("Kept", 72.0), ("Steps", 76.0)];

fn values(variant: &Variant) -> [usize; 4] {
    match &variant.result {
        Ok(adapted) => [
            variant.quests.len(),
            2,
            (adapted.outcome.share_kept() * 100.0).round() as usize,
            adapted.outcome.plot.steps.len(),
        ],
        Err(failure) => [variant.quests.len(), usize::from(failure.verdict == Verdict::GaveUp), 0, 0],
    }
}

/// The share kept against the number of quests. Returns the variant that was clicked.
fn plot(ui: &mut Ui, cx: &Cx, table: &Table) -> Option<usize> {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 200.0), Sense::click());
    let (area, most) =
        (Rect::from_min_max(rect.min + vec2(72.0, 10.0), rect.max - vec2(24.0, 56.0)), table.base.quests.len().max(1));
    let label =
        |at, anchor, text: String| ui.painter().text(at, anchor, text, FontId::proportional(11.0), cx.colours.muted);
    for share in [0, 50, 100] {
        let y = area.bottom() - area.height() * share as f32 / 100.0;
        ui.painter().hline(area.x_range(), y, Stroke::new(1.0, cx.colours.hover));
        label(pos2(area.left() - 14.0, y), Align2::RIGHT_CENTER, format!("{share}% kept"));
    }
    let x = |quests: f32| area.left() + area.width() * (quests + 0.5) / (most + 1) as f32;
    label(pos2(area.left() - 14.0, area.bottom() + 22.0), Align2::RIGHT_CENTER, "fails".to_owned());
    label(pos2(area.left() - 14.0, rect.bottom() - 10.0), Align2::RIGHT_CENTER, "quests".to_owned());
    for count in (0..=most).step_by(most.div_ceil(20)) {
        label(pos2(x(count as f32), rect.bottom() - 10.0), Align2::CENTER_CENTER, count.to_string());
    }
    let mut nearest = None;
    for (at, variant) in table.variants.iter().enumerate() {
        let ([quests, verdict, kept, _], spread) = (values(variant), (at as f32 * 0.618).fract() - 0.5);
        let y = if verdict == 2 {
            area.bottom() - area.height() * kept as f32 / 100.0
        } else {
            area.bottom() + 22.0 + 14.0 * ((at as f32 * 0.414).fract() - 0.5)
        };
        let point = pos2(x(quests as f32 + 0.5 * spread), y);
        ui.painter().circle_filled(
            point,
            3.5,
            [cx.colours.danger, cx.colours.warning, cx.colours.good][verdict].gamma_multiply(0.75),
        );
        nearest = nearest.or(response.hover_pos().filter(|pointer| pointer.distance(point) < 6.0).map(|_| at));
    }
    let response = response.accessible_name("Plot of the variants");
    nearest.filter(|&at| response.on_hover_text_at_pointer(table.variants[at].quests.join(", ")).clicked())
}

fn review_of(table: &Table, at: usize) -> Review {
    let variant = &table.variants[at];
    let remove = table
        .base
        .quests
        .iter()
        .map(|quest| quest.name.clone())
        .filter(|quest| !variant.quests.contains(quest))
        .collect();
    let profile = Profile { add: variant.quests.clone(), remove, ..Profile::default() };
    let asked = Asked::Adapt { storyline: table.storyline.clone(), profile, invents: false, detour: None };
    let proposals =
        variant.result.iter().map(|adapted| Proposal::storyline(&table.base, adapted.clone(), false)).collect();
    let mut review = Review::new(Arc::clone(&table.base), Some(asked), proposals);
    review.failure = variant.result.as_ref().err().map(|failure| (**failure).clone());
    review
}

fn line(ui: &mut Ui, cx: &mut Cx, table: &Table, at: usize) -> bool {
    let (variant, names) = (&table.variants[at], table.variants[at].quests.join(", "));
    let [quests, verdict, kept, steps] = values(variant);
    let (word, colour) =
        [("impossible", cx.colours.danger), ("gave up", cx.colours.warning), ("works", cx.colours.good)][verdict];
    let figure = |text: String| RichText::new(if verdict == 2 { text } else { String::new() });
    let cells = [
        RichText::new(quests.to_string()),
        RichText::new(word).color(colour),
        figure(format!("{kept}%")),
        figure(steps.to_string()),
    ];
    for (cell, (_, width)) in cells.into_iter().zip(COLUMNS) {
        ui.add_sized([width, ROW], Label::new(cell));
    }
    let is_opened = icon_button(ui, Icon::Eye, "Open").accessible_name(format!("Open {names}")).clicked();
    if ui.add_enabled_ui(verdict == 2, |ui| icon_button(ui, Icon::Share, "Export this one")).inner.clicked() {
        cx.intents.extend(
            review_of(table, at)
                .proposal()
                .map(|proposal| Intent::Show(Dialog::Export(Export::new(proposal.subject.clone())))),
        );
    }
    let why = variant.result.as_ref().err().map(|failure| format!("  —  {}", failure.message)).unwrap_or_default();
    ui.add(Label::new(format!("{}{why}", if names.is_empty() { "no quests" } else { &names })).truncate());
    is_opened
}

pub fn show(ui: &mut Ui, cx: &mut Cx, session: &mut Session) {
    let Some(table) = &mut session.table else { return };
    let mut opened = None;
    Frame::new().inner_margin(16).show(ui, |ui| {
        heading(ui, &format!("Variants of “{}”", table.storyline));
        prose(ui, leverage(&table.base, &table.variants));
        opened = plot(ui, cx, table);
        ui.horizontal(|ui| {
            for (column, (name, width)) in COLUMNS.into_iter().enumerate() {
                let arrow = (table.sorting.0 == column).then_some(if table.sorting.1 {
                    Icon::ArrowDown
                } else {
                    Icon::ArrowUp
                });
                let button = arrow.into_iter().fold(Button::new(name), |button, arrow| button.right_text(glyph(arrow)));
                if ui.add_sized([width, ROW], button).accessible_name(format!("Sort by {name}")).clicked() {
                    table.sorting = (column, table.sorting != (column, true));
                }
            }
            ui.add_space(64.0);
            hint(ui, "The set, and why it fails");
        });
        let mut order: Vec<usize> = (0..table.variants.len()).collect();
        order.sort_by_cached_key(|&at| {
            values(&table.variants[at])[table.sorting.0] as isize * if table.sorting.1 { -1 } else { 1 }
        });
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, order.len(), |ui, range| {
            order[range]
                .iter()
                .for_each(|&at| opened = opened.or(ui.horizontal(|ui| line(ui, cx, table, at)).inner.then_some(at)));
        });
    });
    if let Some(review) = opened.map(|at| review_of(table, at)) {
        session.show_review(review);
        ui.request_repaint();
    }
}
