//! The menus, and the buttons for the main jobs.

use std::sync::atomic::Ordering::Relaxed;

use eframe::egui::{Align, Button, Layout, MenuBar, ProgressBar, Ui};

use crate::editor::Editor;
use crate::editor::commands::Command;
use crate::editor::intent::{Cx, Destination, Intent};
use crate::editor::kit::widgets::{Icon, flat, icon_button, primary};
use crate::editor::session::Stage;
use crate::world::Kind;

pub fn menu_item(ui: &mut Ui, cx: &mut Cx, command: Command, is_enabled: bool) {
    let keys = command.shortcut().map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
    if ui
        .add_enabled(is_enabled, Button::new(command.label()).shortcut_text(keys))
        .accessible_name(command.label())
        .clicked()
    {
        cx.ask(Intent::Run(command));
    }
}

fn menus(ui: &mut Ui, cx: &mut Cx, editor: &Editor) {
    for (name, commands) in Command::MENUS {
        ui.menu_button(*name, |ui| {
            ui.set_min_width(240.0);
            for &command in *commands {
                if command.starts_group() {
                    ui.separator();
                }
                menu_item(ui, cx, command, editor.can(command));
                if command == Command::Open && !editor.preferences.recent.is_empty() {
                    ui.menu_button("Open recent", |ui| {
                        for path in editor
                            .preferences
                            .recent
                            .iter()
                            .filter(|path| ui.button(path.display().to_string()).clicked())
                        {
                            cx.ask(Intent::GoTo(Destination::File(path.clone())));
                        }
                    });
                }
            }
        });
    }
}

pub fn show(ui: &mut Ui, cx: &mut Cx, editor: &mut Editor) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        menus(ui, cx, editor);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.set_style(ui.ctx().global_style());
            let theme = if editor.preferences.is_dark { Icon::Sun } else { Icon::Moon };
            for (command, icon) in [(Command::Theme, theme), (Command::Search, Icon::Search)] {
                cx.intents.extend(icon_button(ui, icon, command.label()).clicked().then_some(Intent::Run(command)));
            }
            jobs(ui, cx, editor);
        });
    });
}

fn jobs(ui: &mut Ui, cx: &mut Cx, editor: &mut Editor) {
    let Some(session) = &editor.session else { return };
    let is_wishing =
        session.inspected.as_ref().is_some_and(|item| item.kind == Kind::Request) || session.storyline().is_none();
    let main = (session.stage == Stage::Drawing).then_some(if is_wishing { Command::Generate } else { Command::Adapt });
    ui.separator();
    for (command, icon) in [
        (Command::Export, Icon::Share),
        (Command::Play, Icon::Play),
        (Command::Adapt, Icon::GitBranch),
        (Command::Generate, Icon::Sparkles),
    ] {
        let button = if Some(command) == main { primary } else { flat };
        let response =
            ui.add_enabled_ui(editor.can(command), |ui| button(ui, icon, command.label().trim_end_matches('…'))).inner;
        cx.intents.extend(response.clicked().then_some(Intent::Run(command)));
    }
    let Some(session) = &mut editor.session else { return };
    session.running.take_if(|running| {
        ui.separator();
        let is_cancelled = flat(ui, Icon::X, "Cancel").clicked();
        match running.progress.total.load(Relaxed) {
            0 => ui.spinner(),
            total => ui.add(
                ProgressBar::new(running.progress.done.load(Relaxed) as f32 / total as f32)
                    .desired_width(90.0)
                    .desired_height(6.0),
            ),
        };
        ui.request_repaint_after_secs(0.1);
        ui.weak(format!("{}…", running.label));
        is_cancelled
    });
}
