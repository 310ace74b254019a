//! The form of whatever is selected.

use eframe::egui::{Frame, Margin, ScrollArea, Ui};

use super::results;
use crate::editor::forms;
use crate::editor::intent::Cx;
use crate::editor::kit::widgets::empty;
use crate::editor::session::{Session, Stage};

pub fn show(ui: &mut Ui, cx: &mut Cx, session: &mut Session) {
    let sheet = session.sheet().filter(|_| session.stage == Stage::Drawing);
    let selected = sheet
        .map(|sheet| (sheet.canvas.selection.first().cloned(), sheet.canvas.selected_wire.is_some()))
        .unwrap_or_default();
    let item = session.inspected.clone().or(sheet.map(|sheet| sheet.item.clone()));
    ScrollArea::vertical().id_salt((&item, &selected, session.stage == Stage::Review)).auto_shrink(false).show(
        ui,
        |ui| {
            Frame::new().inner_margin(Margin { right: 8, bottom: 24, ..Margin::ZERO }).show(ui, |ui| {
                ui.push_id((&item, &selected), |ui| match (session.stage, selected.0.is_some() || selected.1, &item) {
                    (Stage::Review, ..) => results::show(ui, cx, session),
                    (_, true, _) => session.drawing().into_iter().for_each(|sheet| forms::selection(ui, cx, sheet)),
                    (_, false, Some(item)) => forms::item(ui, cx, session, item),
                    (_, false, None) => empty(ui, "Choose something on the left to edit it here."),
                });
            });
        },
    );
}
