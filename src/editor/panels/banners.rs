//! What stays across the top of the window until it is dealt with: errors, a changed file, and the tour.

use eframe::egui::{Color32, Frame, Margin, Panel, RichText, Ui};

use crate::editor::Editor;
use crate::editor::commands::Command;
use crate::editor::intent::{Cx, Destination, Intent, Purpose};
use crate::editor::kit::theme;
use crate::editor::kit::widgets::{from_right, outlined, prose, rest};
use crate::editor::session::Stage;
use crate::samples;

/// Returns which button was pressed.
pub fn banner(ui: &mut Ui, id: &str, colour: Color32, text: &str, buttons: &[&str]) -> Option<usize> {
    let colours = theme::of(ui);
    let frame = Frame::new().fill(colours.panel.lerp_to_gamma(colour, 0.16)).inner_margin(Margin::symmetric(12, 6));
    let contents = |ui: &mut Ui| {
        let pressed: Vec<bool> = buttons.iter().rev().map(|label| outlined(ui, label).clicked()).collect();
        rest(ui, |ui| {
            ui.add_space(4.0);
            prose(ui, RichText::new(text).color(colours.strong))
        });
        pressed.into_iter().rev().position(|is_pressed| is_pressed)
    };
    Panel::top(id.to_owned()).frame(frame).show(ui, |ui| from_right(ui, contents)).inner
}

pub fn show(ui: &mut Ui, cx: &mut Cx, editor: &mut Editor) {
    editor.alarm.take_if(|alarm| banner(ui, "alarm", cx.colours.danger, alarm, &["Dismiss"]).is_some());
    let Some(session) = &mut editor.session else { return };
    if let Some(file) = session.document.file.as_ref().filter(|_| session.has_changed_on_disk) {
        let text = format!("{} was changed by another program.", file.path.display());
        match banner(
            ui,
            "changed",
            cx.colours.warning,
            &text,
            &["Load that version", "Save mine over it", "Save mine elsewhere…"],
        ) {
            Some(0) => {
                editor.alarm = session.document.reload().err().map(|error| error.to_string());
                session.has_changed_on_disk = editor.alarm.is_some();
                ui.request_repaint();
            }
            Some(1) => cx.ask(Intent::UsePath(Purpose::SaveAs(None), file.path.clone())),
            Some(_) => cx.ask(Intent::Run(Command::SaveAs)),
            None => {}
        }
    }
    let Some((at, remarks)) = editor.tour.and_then(|at| Some((at, samples::ALL[at].tour?))) else { return };
    let stage = if session.stage == Stage::Review { 1 } else { 2 * usize::from(session.document.is_dirty()) };
    let next = (at + 1..samples::ALL.len()).find(|&next| samples::ALL[next].tour.is_some()).filter(|_| stage == 2);
    let buttons: &[&str] = if next.is_some() { &["Next sample", "End the tour"] } else { &["End the tour"] };
    match (banner(ui, "tour", cx.colours.accent, remarks[stage], buttons), next) {
        (Some(0), Some(next)) => cx.ask(Intent::GoTo(Destination::Tour(next))),
        (Some(_), _) => editor.tour = None,
        (None, _) => {}
    }
}
