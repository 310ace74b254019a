//! The tabs under the canvas.

use eframe::egui::{Button, RichText, Ui};

use super::{playtest, problems, stepper, story};
use crate::editor::intent::Cx;
use crate::editor::kit::widgets::empty;
use crate::editor::session::{Session, Stage, Tab};

pub fn show(ui: &mut Ui, cx: &mut Cx, session: &mut Session) {
    ui.set_min_height(ui.available_height());
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (tab, label) in
            [(Tab::Steps, "Steps"), (Tab::Story, "Story"), (Tab::Problems, "Problems"), (Tab::Play, "Playtest")]
        {
            let mut button = Button::selectable(session.tab == tab, label);
            if let Some(worst) = session.problems.first().filter(|_| tab == Tab::Problems) {
                let colour = if worst.fault.is_error() { cx.colours.danger } else { cx.colours.warning };
                button = button.right_text(RichText::new(session.problems.len().to_string()).color(colour));
            }
            if ui.add(button).accessible_name(label).clicked() {
                session.tab = tab;
                ui.request_repaint();
            }
        }
        ui.add_space(12.0);
        match session.tab {
            Tab::Steps => stepper::controls(ui, cx, session),
            Tab::Play => session.play.iter_mut().for_each(|play| playtest::controls(ui, cx, play)),
            Tab::Story | Tab::Problems => {}
        }
    });
    ui.add_space(4.0);
    match (session.tab, session.subject()) {
        (Tab::Problems, _) => problems::show(ui, cx, &session.problems),
        (_, None) => empty(ui, "Open a storyline, a recipe or a usage frame to see it here."),
        (Tab::Steps, Some(subject)) => stepper::show(ui, cx, session, &subject),
        (Tab::Story, Some(subject)) => story::show(ui, cx, &subject, session.stage == Stage::Review),
        (Tab::Play, _) => session.play.iter_mut().for_each(|play| playtest::show(ui, cx, play)),
    }
}
