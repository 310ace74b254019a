//! A form for each kind of thing. A form edits a copy of its record, and queues the copy if it differs.

mod conditions;
mod drawings;
mod entry;
mod fields;
mod gadgets;
mod quests;
mod requirements;
mod steps;
mod type_graph;
mod vocabulary;

use eframe::egui::Ui;

pub use fields::pick;
pub use gadgets::questions;
pub use steps::selection;
pub use type_graph::spokes;

use super::dialogs::Dialog;
use super::intent::{Cx, Intent};
use super::kit::widgets::{Icon, callout, from_right, glyph, hint, prose, rest};
use super::session::Session;
use crate::world::{Item, Kind, World, capitalised};

/// A kind's icon, and what the editor calls one and several of it.
pub fn kind_look(kind: Kind) -> (Icon, &'static str, &'static str) {
    match kind {
        Kind::Storyline => (Icon::Route, "storyline", "Storylines"),
        Kind::Quest => (Icon::Flag, "quest", "Quests"),
        Kind::Recipe => (Icon::ScrollText, "recipe", "Recipes"),
        Kind::Frame => (Icon::Box, "usage frame", "Usage frames"),
        Kind::Request => (Icon::Lightbulb, "wish", "Wishes"),
        Kind::Gadget => (Icon::Sparkles, "gadget", "Gadgets"),
        Kind::Profile => (Icon::UserCog, "player profile", "Player profiles"),
        Kind::Object => (Icon::User, "character or thing", "Cast and things"),
        Kind::Action => (Icon::Zap, "action", "Actions"),
        Kind::Predicate => (Icon::Tag, "kind of fact", "Kinds of fact"),
        Kind::Type => (Icon::Shapes, "type", "Types"),
    }
}

pub fn item_menu(ui: &mut Ui, cx: &mut Cx, item: &Item) {
    if ui.button("Find uses").clicked() {
        cx.ask(Intent::Show(Dialog::Uses { uses: cx.world().uses_of(item), item: item.clone(), is_deleting: false }));
    }
    if item.kind != Kind::Gadget && ui.button("Make a copy").clicked() {
        let item = item.clone();
        cx.try_edit(move |world| {
            let name = world.fresh_name(item.kind, &item.name);
            world.duplicate(&item, &name);
            world
                .object_mut(&name)
                .filter(|_| item.kind == Kind::Object)
                .into_iter()
                .for_each(|copy| copy.player = false);
            Ok(Some(Intent::Open(Item::new(item.kind, name))))
        });
    }
    if ui.button("Delete…").clicked() {
        cx.ask(Intent::Show(Dialog::Uses { uses: cx.world().uses_of(item), item: item.clone(), is_deleting: true }));
    }
}

/// Shows a form for a copy of a record, and queues the copy if the form changed it.
fn editing<T: Clone + PartialEq + 'static>(
    cx: &mut Cx,
    record: Option<&T>,
    find: impl FnOnce(&mut World) -> Option<&mut T> + 'static,
    form: impl FnOnce(&mut Cx, &mut T),
) {
    let Some((record, mut copy)) = record.zip(record.cloned()) else { return };
    let first = cx.intents.len();
    form(cx, &mut copy);
    if copy != *record {
        // It goes before any edit that the form queued itself, so that it does not overwrite that.
        cx.edit(move |world| find(world).into_iter().for_each(|stored| stored.clone_from(&copy)));
        cx.intents[first..].rotate_right(1);
    }
}

macro_rules! edit_record {
    ($cx:expr, $name:expr, $get:ident, $get_mut:ident, $form:expr) => {{
        let name: crate::world::Name = $name.clone();
        let record = $cx.world().$get(&name);
        crate::editor::forms::editing($cx, record, move |world| world.$get_mut(&name), $form)
    }};
}
use edit_record;

pub fn item(ui: &mut Ui, cx: &mut Cx, session: &mut Session, item: &Item) {
    if item.name.is_empty() {
        return drawings::world(ui, cx);
    }
    let is_gadget = item.kind == Kind::Frame && cx.world().gadget(&item.name).is_some();
    let item = &Item::new(if is_gadget { Kind::Gadget } else { item.kind }, item.name.clone());
    from_right(ui, |ui| {
        ui.menu_button(glyph(Icon::Ellipsis), |ui| item_menu(ui, cx, item))
            .response
            .accessible_name("More to do with it");
        rest(ui, |ui| {
            ui.add_space(4.0);
            hint(ui, &capitalised(kind_look(item.kind).1));
        });
    });
    if let Some(name) = entry::Entry::new("Name", &item.name)
        .titled()
        .show(ui, cx, |typed| session.document.world.free_name(item.kind, typed))
    {
        cx.ask(Intent::Rename(item.clone(), name));
    }
    for problem in session.problems.iter().filter(|problem| problem.item == *item && problem.steps.is_empty()).take(3) {
        callout(ui, if problem.fault.is_error() { cx.colours.danger } else { cx.colours.warning }, |ui| {
            prose(ui, problem.message.as_str())
        });
    }
    let name = &item.name;
    match item.kind {
        Kind::Storyline => drawings::storyline(ui, cx, session, item),
        Kind::Recipe => drawings::recipe(ui, cx, item),
        Kind::Frame => drawings::frame(ui, cx, item),
        Kind::Gadget => gadgets::gadget(ui, cx, name),
        Kind::Quest => edit_record!(cx, name, quest, quest_mut, |cx, quest| quests::quest(ui, cx, quest)),
        Kind::Request => edit_record!(cx, name, request, request_mut, |cx, request| gadgets::request(ui, cx, request)),
        Kind::Profile => {
            edit_record!(cx, name, profile, profile_mut, |cx, profile| requirements::profile(ui, cx, profile))
        }
        Kind::Object => edit_record!(cx, name, object, object_mut, |cx, object| vocabulary::object(ui, cx, object)),
        Kind::Action => edit_record!(cx, name, action, action_mut, |cx, action| vocabulary::action(ui, cx, action)),
        Kind::Predicate => {
            edit_record!(cx, name, predicate, predicate_mut, |cx, predicate| vocabulary::predicate(ui, cx, predicate))
        }
        Kind::Type => edit_record!(cx, name, type_named, type_mut, |cx, kind| vocabulary::kind(ui, cx, kind)),
    }
}
