//! The world's problems, each with a way to its place and its fixes.

use eframe::egui::{Label, ScrollArea, Sense, Ui};

use crate::check::Problem;
use crate::editor::intent::{Cx, Intent};
use crate::editor::kit::widgets::{Icon, empty, glyph, hint, outlined};

const MOST_SHOWN: usize = 60;

pub fn show(ui: &mut Ui, cx: &mut Cx, problems: &[Problem]) {
    if problems.is_empty() {
        return empty(ui, "No problems. Every need is met, and every step serves something.");
    }
    ScrollArea::vertical().id_salt("problems").auto_shrink(false).show(ui, |ui| {
        for problem in problems.iter().take(MOST_SHOWN) {
            let icon = if problem.fault.is_error() {
                glyph(Icon::CircleX).color(cx.colours.danger)
            } else {
                glyph(Icon::TriangleAlert).color(cx.colours.warning)
            };
            ui.horizontal_top(|ui| {
                ui.label(icon);
                ui.vertical(|ui| one(ui, cx, problem));
            });
            ui.add_space(2.0);
        }
        if problems.len() > MOST_SHOWN {
            hint(
                ui,
                &format!("And {} more. Auto-link or Complete may mend many at once.", problems.len() - MOST_SHOWN),
            );
        }
    });
}

fn one(ui: &mut Ui, cx: &mut Cx, problem: &Problem) {
    let text = if problem.steps.is_empty() && !problem.item.name.is_empty() {
        format!("{}: {}", problem.item.name, problem.message)
    } else {
        problem.message.clone()
    };
    let place =
        if problem.item.name.is_empty() { "the world's start".to_owned() } else { format!("the {}", problem.item) };
    if ui.add(Label::new(text).wrap().sense(Sense::click())).on_hover_text(format!("Go to it, in {place}")).clicked() {
        cx.ask(problem.steps.first().map_or(Intent::Open(problem.item.clone()), |step| {
            Intent::Reveal(Some(problem.item.clone()), step.clone())
        }));
    }
    if problem.fixes.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        for fix in problem.fixes.iter().filter(|fix| outlined(ui, &fix.label).clicked()) {
            let (item, refinements) = (problem.item.clone(), fix.refinements.clone());
            cx.edit(move |world| {
                world
                    .plot_mut(&item)
                    .into_iter()
                    .for_each(|plot| refinements.iter().for_each(|refinement| plot.apply(refinement)))
            });
        }
    });
}
