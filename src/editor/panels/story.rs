//! The plan as text, or an adaptation as before and after.

use std::sync::Arc;

use eframe::egui::{Id, Label, RichText, ScrollArea, Sense, Ui};

use crate::editor::intent::{Cx, Intent};
use crate::editor::kit::theme;
use crate::editor::kit::widgets::{empty, hint};
use crate::editor::session::Subject;
use crate::formats::export::Story;
use crate::world::{ChangeKind, Index, Name, Outcome, OutcomeKind};

struct Line {
    id: Name,
    text: String,
    depth: usize,
    is_heading: bool,
    change: ChangeKind,
    why: String,
}

/// The outcome that was told, and its columns.
type Told = (Arc<Outcome>, Arc<Vec<Vec<Line>>>);

fn lines(index: &Index, outcome: &Outcome, changes: &Outcome) -> Vec<Line> {
    let changes: rustc_hash::FxHashMap<_, _> = changes.changes.iter().map(|change| (&change.step, change)).collect();
    let story = Story::new(index, outcome);
    let line = |row: crate::formats::export::Row| {
        let (step, text) = (story.step(row.node), story.sentence(row.node));
        let (change, why) = changes.get(&step.id).map(|change| (change.kind, change.why.clone())).unwrap_or_default();
        let text = row.number.map_or(format!("{text}{}", if row.resumed { " (continued)" } else { "" }), |number| {
            format!("{number}.  {text}")
        });
        Line { id: step.id.clone(), text, depth: row.depth, is_heading: row.number.is_none(), change, why }
    };
    story.rows().into_iter().map(line).collect()
}

fn column(ui: &mut Ui, cx: &mut Cx, salt: usize, lines: &[Line]) {
    ui.spacing_mut().interact_size.y = 18.0;
    ui.spacing_mut().item_spacing.y = 1.0;
    ScrollArea::vertical().id_salt(("story", salt)).auto_shrink(false).show_rows(ui, 18.0, lines.len(), |ui, range| {
        for line in &lines[range] {
            let text = RichText::new(&line.text);
            let text = if line.is_heading { text.font(theme::bold(13.0)).color(cx.colours.hierarchy) } else { text };
            let text = match line.change {
                ChangeKind::Kept => text,
                ChangeKind::Added => text.color(cx.colours.good),
                ChangeKind::Removed => text.color(cx.colours.danger).strikethrough(),
                ChangeKind::Rewired => text.color(cx.colours.accent),
            };
            ui.horizontal(|ui| {
                ui.add_space(16.0 * line.depth as f32);
                let response = ui.add(Label::new(text).truncate().sense(Sense::click()));
                let response = if line.why.is_empty() {
                    response
                } else {
                    response.on_hover_text(format!("{}: {}", crate::world::capitalised(line.change.word()), line.why))
                };
                cx.intents.extend(response.clicked().then(|| Intent::Reveal(None, line.id.clone())));
            });
        }
    });
}

pub fn show(ui: &mut Ui, cx: &mut Cx, Subject { world, outcome }: &Subject, shows_changes: bool) {
    let known = ui.data(|data| data.get_temp::<Told>(Id::NULL)).filter(|(told, _)| Arc::ptr_eq(told, outcome));
    let (_, columns) = known.unwrap_or_else(|| {
        let (index, unchanged) = (Index::new(world), Outcome::default());
        let has_before = shows_changes
            && outcome.kind == OutcomeKind::Storyline
            && !outcome.start.steps.is_empty()
            && !outcome.trace.is_empty();
        let before =
            has_before.then(|| lines(&index, &Outcome { plot: outcome.start.clone(), ..Outcome::default() }, outcome));
        let told: Told = (
            outcome.clone(),
            Arc::new(
                before
                    .into_iter()
                    .chain([lines(&index, outcome, if shows_changes { outcome } else { &unchanged })])
                    .collect(),
            ),
        );
        ui.data_mut(|data| data.insert_temp(Id::NULL, told.clone()));
        told
    });
    match &columns[..] {
        [only] if only.is_empty() => empty(ui, "Add steps to the canvas, and their story is told here."),
        [only] => column(ui, cx, 0, only),
        both => ui.columns(2, |uis| {
            for (at, (ui, title)) in uis.iter_mut().zip(["Before", "After"]).enumerate() {
                hint(ui, title);
                column(ui, cx, at, &both[at]);
            }
        }),
    }
}
