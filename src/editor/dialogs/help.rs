//! The list of shortcuts, and the legend.

use eframe::egui::{ScrollArea, Ui};

use super::close_button;
use crate::editor::canvas::Mark;
use crate::editor::commands::Command;
use crate::editor::intent::Cx;
use crate::editor::kit::widgets::{from_right, glyph, heading, pill, prose, rest, section};
use crate::world::Method;

const MOUSE: [(&str, &str); 10] = [
    ("Add a step", "Double-click the canvas"),
    ("Link a need", "Drag from an effect's pin"),
    ("Put two steps in order", "Drag from beside a title"),
    ("Closure, in a frame", "The same, with Alt"),
    ("Select several", "Drag, or Shift-click"),
    ("Pan", "Right, middle or Space drag"),
    ("Zoom", "Wheel or pinch"),
    ("Nudge, or step", "Arrow keys"),
    ("Complete a condition", "Tab"),
    ("Break a line of text", "Shift+Enter"),
];

fn line(ui: &mut Ui, what: &str, how: &str) {
    ui.spacing_mut().interact_size.y = 16.0;
    ui.horizontal(|ui| {
        ui.label(what);
        ui.with_layout(eframe::egui::Layout::right_to_left(eframe::egui::Align::Center), |ui| {
            ui.weak(format!("{how}   "))
        });
    });
}

fn page(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut [Ui])) {
    heading(ui, title);
    let height = ui.ctx().content_rect().height() - 180.0;
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| ui.columns(2, contents));
    close_button(ui);
}

pub fn shortcuts(ui: &mut Ui) {
    page(ui, "Keyboard and mouse", |uis| {
        section(&mut uis[0], "Mouse and more");
        MOUSE.iter().for_each(|(what, how)| line(&mut uis[0], what, how));
        for (at, (menu, commands)) in Command::MENUS.iter().enumerate() {
            let ui = &mut uis[usize::from(at >= 2)];
            section(ui, menu);
            for (command, keys) in commands.iter().filter_map(|command| Some((command, command.shortcut()?))) {
                line(ui, command.label(), &ui.ctx().format_shortcut(&keys));
            }
        }
    });
}

pub fn legend(ui: &mut Ui, cx: &Cx) {
    page(ui, "What the badges and marks mean", |uis| {
        let (inventing, adapting): (Vec<Method>, Vec<Method>) =
            Method::ALL.iter().skip(1).partition(|method| **method <= Method::Closure);
        for ((ui, title), methods) in
            uis.iter_mut().zip(["Inventing a gadget", "Adapting a storyline"]).zip([inventing, adapting])
        {
            section(ui, title);
            for method in methods {
                ui.horizontal_top(|ui| {
                    pill(ui, method.code(), cx.colours.of_method(method));
                    prose(ui, method.meaning());
                });
            }
        }
        section(&mut uis[0], "Wires and pins");
        prose(
            &mut uis[0],
            "Solid: one step gives what the other needs. Dashed: one comes first. Dotted: one tidies up after the other. A square pin is met from the start, and an amber one is open. A long wire shows only its ends until one of its cards is selected.",
        );
        section(&mut uis[1], "Marks on cards");
        let marks = [
            Mark::Added,
            Mark::Removed,
            Mark::Rewired,
            Mark::Warning,
            Mark::Error,
            Mark::DeadEnd,
            Mark::Open,
            Mark::Done,
        ];
        for (colour, icon, meaning) in marks.into_iter().filter_map(|mark| mark.look(&cx.colours)) {
            from_right(&mut uis[1], |ui| {
                rest(ui, |ui| ui.horizontal(|ui| (ui.label(glyph(icon).color(colour)), ui.label(meaning))))
            });
        }
    });
}
