//! Everything in the world, by kind.

use eframe::egui::{Id, RichText, ScrollArea, TextEdit, Ui};

use crate::editor::dialogs::{Dialog, Naming};
use crate::editor::forms::{item_menu, kind_look};
use crate::editor::intent::{Cx, Intent};
use crate::editor::kit::theme::ROW;
use crate::editor::kit::widgets::{Icon, from_right, glyph, icon_button, row, text_field};
use crate::editor::session::Session;
use crate::world::{Item, Kind, Name, loose};

/// A longer list starts folded.
const SHORT_LIST: usize = 8;

enum Line<'w> {
    Heading(Kind, usize, bool),
    Item(Kind, &'w Name),
}

pub fn show(ui: &mut Ui, cx: &mut Cx, session: &mut Session) {
    let (world, itself) = (cx.world(), Item::new(Kind::Storyline, ""));
    if row(ui, session.inspected.as_ref() == Some(&itself), Some(glyph(Icon::Globe)), "World and its start", "")
        .clicked()
    {
        cx.ask(Intent::Open(itself));
    }
    ui.add(text_field(ui, TextEdit::singleline(&mut session.library_filter).hint_text("Filter")))
        .accessible_name("Filter the library");
    let (filter, mut lines) = (loose(&session.library_filter), Vec::new());
    let fold = |kind: Kind| Id::unique(("library", kind, &world.title));
    for &kind in Kind::ALL {
        let mut names = world.names(kind);
        names.retain(|name| {
            (filter.is_empty() || loose(name).contains(&filter))
                && (kind != Kind::Frame || world.gadget(name).is_none())
        });
        let is_open = !filter.is_empty()
            || ui.data_mut(|data| *data.get_temp_mut_or(fold(kind), names.len() <= SHORT_LIST || kind <= Kind::Quest));
        lines.extend((filter.is_empty() && kind != Kind::Gadget || !names.is_empty()).then_some(Line::Heading(
            kind,
            names.len(),
            is_open,
        )));
        lines.extend(names.into_iter().filter(|_| is_open).map(|name| Line::Item(kind, name)));
    }
    let has_selection = session.sheet().is_some_and(|sheet| !sheet.canvas.selection.is_empty());
    let current = session.inspected.as_ref().filter(|_| !has_selection).or(session.sheet().map(|sheet| &sheet.item));
    let faulty: rustc_hash::FxHashSet<&Item> =
        session.problems.iter().filter(|problem| problem.fault.is_error()).map(|problem| &problem.item).collect();
    ui.spacing_mut().item_spacing = [0.0, 0.0].into();
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, lines.len(), |ui, range| {
        for line in &lines[range] {
            match *line {
                Line::Heading(kind, count, is_open) => from_right(ui, |ui| {
                    let (_, singular, plural) = kind_look(kind);
                    if kind != Kind::Gadget && icon_button(ui, Icon::Plus, &format!("New {singular}")).clicked() {
                        cx.ask(Intent::Show(Dialog::Name(Naming::new(kind))));
                    }
                    let (arrow, count) = (
                        if is_open { Icon::ChevronDown } else { Icon::ChevronRight },
                        if is_open { String::new() } else { count.to_string() },
                    );
                    ui.visuals_mut().override_text_color = Some(cx.colours.muted);
                    if crate::editor::kit::widgets::rest(ui, |ui| row(ui, false, Some(glyph(arrow)), plural, &count))
                        .clicked()
                    {
                        ui.data_mut(|data| data.insert_temp(fold(kind), !is_open));
                    }
                }),
                Line::Item(kind, name) => {
                    let item = Item::new(kind, name.clone());
                    let is_thing = kind == Kind::Object
                        && cx.index.object(name).is_some_and(|object| !cx.index.is_person(&object.kind));
                    let icon: RichText = if faulty.contains(&item) {
                        glyph(Icon::CircleX).color(cx.colours.danger)
                    } else {
                        glyph(if is_thing { Icon::Package } else { kind_look(kind).0 }).weak()
                    };
                    let response = row(ui, current == Some(&item), Some(icon), name, "")
                        .accessible_name(format!("{}: {name}", kind_look(kind).1));
                    response.context_menu(|ui| item_menu(ui, cx, &item));
                    cx.intents.extend(response.clicked().then_some(Intent::Open(item)));
                }
            }
        }
    });
}
