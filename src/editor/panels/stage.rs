//! The middle of the window: the open canvases as tabs, and the one in front.

use eframe::egui::{Align2, Button, FontId, Frame, Margin, Panel, ScrollArea, Ui};

use super::{banners, drawing, variants};
use crate::editor::canvas::Rules;
use crate::editor::commands::Command;
use crate::editor::forms::kind_look;
use crate::editor::intent::{Cx, Intent};
use crate::editor::kit::widgets::{Icon, empty, flat, from_right, glyph, icon_button, rest};
use crate::editor::session::{Session, Stage};

/// Returns whether it was chosen, and whether it was closed.
fn tab(ui: &mut Ui, is_front: bool, icon: Icon, label: &str) -> (bool, bool) {
    let response = ui.add(Button::selectable(is_front, (glyph(icon), label))).accessible_name(format!("Tab: {label}"));
    let last = ui.scope_id().with("front tab");
    if is_front
        && ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default::<String>(last), label.to_owned()))
            != label
    {
        response.scroll_to_me(Some(eframe::egui::Align::Center));
    }
    (
        response.clicked(),
        response.middle_clicked() || is_front && icon_button(ui, Icon::X, &format!("Close {label}")).clicked(),
    )
}

fn tabs(ui: &mut Ui, cx: &mut Cx, session: &mut Session) {
    let mut closed = None;
    for (at, sheet) in session.sheets.iter().enumerate() {
        let (is_chosen, is_closed) = tab(
            ui,
            session.stage == Stage::Drawing && at == session.front,
            kind_look(sheet.item.kind).0,
            &sheet.item.name,
        );
        cx.intents.extend(is_chosen.then(|| Intent::Open(sheet.item.clone())));
        closed = closed.or(is_closed.then_some(at));
    }
    closed.into_iter().for_each(|at| session.close_sheet(at));
    let stage = session.stage;
    let mut other = |own: Stage, icon: Icon, label: &str| {
        let (is_chosen, is_closed) = tab(ui, stage == own, icon, label);
        if is_chosen || is_closed && stage == own {
            session.stage = if is_closed { Stage::Drawing } else { own };
            ui.request_repaint();
        }
        is_closed
    };
    session.table.take_if(|_| other(Stage::Variants, Icon::Table, "Variants"));
    session.review.take_if(|_| other(Stage::Review, Icon::Sparkles, "Result"));
}

fn tools(ui: &mut Ui, cx: &mut Cx, session: &mut Session) {
    let Some(zoom) = session.canvas().map(|canvas| canvas.camera.zoom) else { return };
    let mut tools = vec![(Command::Fit, Icon::Maximize)];
    if session.stage == Stage::Drawing {
        tools.extend([(Command::Tidy, Icon::LayoutGrid), (Command::AutoLink, Icon::Link)]);
    }
    cx.intents.extend(
        ui.button(format!("{:.0}%", zoom * 100.0))
            .accessible_name(Command::ActualSize.label())
            .clicked()
            .then_some(Intent::Run(Command::ActualSize)),
    );
    for (command, icon) in tools {
        cx.intents.extend(icon_button(ui, icon, command.label()).clicked().then_some(Intent::Run(command)));
    }
    if let Some(sheet) = session.drawing() {
        if sheet.item.kind == crate::world::Kind::Storyline
            && icon_button(ui, Icon::WandSparkles, Command::Complete.label()).clicked()
        {
            cx.ask(Intent::Run(Command::Complete));
        }
        if flat(ui, Icon::Plus, "Add step").clicked() {
            sheet.canvas.pointer = None;
            cx.ask(Intent::Run(Command::AddStep));
        }
    }
}

pub fn show(ui: &mut Ui, cx: &mut Cx, session: &mut Session, snaps: bool) {
    let bar = Frame::new().fill(cx.colours.panel).inner_margin(Margin::symmetric(8, 4));
    Panel::top("sheets").frame(bar).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        from_right(ui, |ui| {
            tools(ui, cx, session);
            rest(ui, |ui| ScrollArea::horizontal().show(ui, |ui| ui.horizontal(|ui| tabs(ui, cx, session))));
        });
        if let Some(sheet) = session.sheet().filter(|sheet| !sheet.trail.is_empty() && session.stage == Stage::Drawing)
        {
            ui.horizontal(|ui| {
                for outer in &sheet.trail {
                    cx.intents.extend(
                        ui.button(outer.name.as_str())
                            .accessible_name(format!("Back to {}", outer.name))
                            .clicked()
                            .then(|| Intent::Open(outer.clone())),
                    );
                    ui.label(glyph(Icon::ChevronRight).weak());
                }
                ui.strong(sheet.item.name.as_str());
            });
        }
    });
    ui.painter().rect_filled(ui.available_rect_before_wrap(), 0, cx.colours.canvas);
    let is_stale = |base| !std::sync::Arc::ptr_eq(base, &session.document.world);
    let stale = match (session.stage, &session.review, &session.table) {
        (Stage::Review, Some(review), _) => review.asked.clone().filter(|_| is_stale(&review.base)),
        (Stage::Variants, _, Some(table)) => {
            is_stale(&table.base).then(|| crate::editor::session::Asked::Variants(table.storyline.clone()))
        }
        _ => None,
    };
    if let Some(asked) = stale.filter(|_| {
        banners::banner(
            ui,
            "stale",
            cx.colours.warning,
            "This result is stale: the world has changed since.",
            &["Run it again"],
        )
        .is_some()
    }) {
        cx.ask(Intent::Plan(asked.afresh(cx.world())));
    }
    match (session.stage, session.sheets.get_mut(session.front), &mut session.review) {
        (Stage::Variants, ..) => variants::show(ui, cx, session),
        (Stage::Review, _, Some(review)) if review.proposal().is_some() => {
            drop(review.canvas.show(ui, Rules { is_editable: false, snaps, fits: &|_, _, _| false }))
        }
        (Stage::Review, ..) => empty(ui, "There is nothing to show. The reason is on the right."),
        (Stage::Drawing, Some(sheet), _) => {
            drawing::show(ui, cx, sheet, snaps);
            if cx.world().plot(&sheet.item).is_some_and(|plot| plot.steps.is_empty()) {
                let (at, advice) = (
                    sheet.canvas.camera.viewport.center_top() + [0.0, 40.0].into(),
                    "Double-click the canvas, or press A, to add the first step.",
                );
                ui.painter().text(at, Align2::CENTER_CENTER, advice, FontId::proportional(14.0), cx.colours.muted);
            }
        }
        (Stage::Drawing, None, _) => {
            empty(ui, "Open a storyline, a recipe or a usage frame on the left, or add one with its + button.")
        }
    }
}
