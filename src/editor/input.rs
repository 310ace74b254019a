//! Turns keys, the clipboard and dropped files into commands and intents.

use eframe::egui::{self, Context, Event, Key, ViewportCommand};

use super::Editor;
use super::canvas::Canvas;
use super::commands::Command;
use super::intent::{Cx, Destination, Intent};

impl Editor {
    pub(super) fn listen(&mut self, context: &Context, cx: &mut Cx) {
        if context.input(|input| input.viewport().close_requested()) && !self.may_close {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            cx.ask(Intent::GoTo(Destination::Exit));
        }
        if let Some(path) = context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()))
            && !self.dialog.as_mut().is_some_and(|dialog| dialog.takes_file(&path))
        {
            cx.ask(Intent::GoTo(Destination::File(path)));
        }
        let events = context.input(|input| input.events.clone());
        if let Some(session) = self.session.as_mut().filter(|_| events.contains(&Event::WindowFocused(true))) {
            session.has_changed_on_disk = session.document.file.as_ref().is_some_and(|file| file.has_changed());
        }
        if self.dialog.is_some() || egui::Popup::is_any_open(context) {
            return;
        }
        let is_typing = context.text_edit_focused();
        for event in events {
            let command = match event {
                Event::Copy => Some(Command::Copy),
                Event::Cut => Some(Command::Cut),
                Event::Paste(text) if !is_typing && self.can(Command::Paste) => {
                    self.paste(cx, &text);
                    None
                }
                Event::Key { key, pressed: true, modifiers, .. } => self.command_for(context, cx, key, modifiers),
                _ => None,
            };
            let command = command.filter(|command| self.can(*command) && (!is_typing || command.works_while_typing()));
            cx.intents.extend(command.map(Intent::Run));
        }
    }

    fn command_for(&mut self, context: &Context, cx: &mut Cx, key: Key, modifiers: egui::Modifiers) -> Option<Command> {
        let is_reviewing = self.can(Command::Forward);
        let nudge = [
            (Key::ArrowLeft, -1.0, 0.0),
            (Key::ArrowRight, 1.0, 0.0),
            (Key::ArrowUp, 0.0, -1.0),
            (Key::ArrowDown, 0.0, 1.0),
        ];
        match (key, nudge.into_iter().find(|(arrow, ..)| *arrow == key && Canvas::has_keys(context))) {
            (Key::ArrowLeft, Some(_)) if is_reviewing => Some(Command::Back),
            (Key::ArrowRight, Some(_)) if is_reviewing => Some(Command::Forward),
            (_, Some((_, x, y))) => {
                context.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
                self.nudge(cx, x, y);
                None
            }
            (Key::Backspace, _) => Some(Command::Delete),
            (Key::Y, _) if modifiers.command => Some(Command::Redo),
            (Key::F, _) if modifiers.command => Some(Command::Search),
            (Key::Plus, _) => Some(if modifiers.command { Command::Larger } else { Command::ZoomIn }),
            // The system sends these as events of their own.
            (Key::X | Key::C | Key::V, _) if modifiers.command => None,
            _ => Command::all().find(|command| {
                command
                    .shortcut()
                    .is_some_and(|keys| keys.logical_key == key && modifiers.matches_exact(keys.modifiers))
            }),
        }
    }
}
