//! Forms for objects, actions, kinds of fact and types.

use eframe::egui::{DragValue, Ui};

use super::conditions::Conditions;
use super::entry::Entry;
use super::fields::{
    extras, labelled, more, name_list, names, phrases, pick_optional, pick_type, roles, rows, slots, switch,
    titled_text, word_list,
};
use super::quests::recipes_of;
use super::type_graph::spokes;
use crate::editor::intent::{Cx, Intent};
use crate::editor::kit::widgets::{hint, section};
use crate::samples;
use crate::world::{Action, Item, Kind, Name, Object, Param, Predicate, Spatial, THING, Type, valid_name, words};

const FOR_GADGETS: &str = "Only gadgets use these, to find what is like what.";

fn in_library(kind: Kind) -> Vec<Name> {
    samples::library().names(kind).into_iter().cloned().collect()
}

fn slot_advice(params: &[Param]) -> String {
    params.iter().map(|param| format!("{{{}}}", &param.name[1..])).collect::<Vec<_>>().join(" … ")
}

pub fn object(ui: &mut Ui, cx: &mut Cx, object: &mut Object) {
    labelled(ui, "Type", |ui| pick_type(ui, cx, "Type", &object.kind)).into_iter().for_each(|kind| object.kind = kind);
    if ui.checkbox(&mut object.player, "This is the player").changed() && object.player {
        let name = object.name.clone();
        cx.edit(move |world| world.objects.iter_mut().for_each(|other| other.player = other.name == name));
    }
    titled_text(ui, cx, "In sentences", &cx.index.label(&object.name), &mut object.label);
    extras(ui, cx, &mut object.note, &mut object.fields);
}

/// An action's slots, then those of the drawing that it is being edited in.
fn in_scope(action: &Action, drawing: &[Param]) -> Vec<Param> {
    let others = drawing.iter().filter(|slot| action.params.iter().all(|param| param.name != slot.name));
    action.params.iter().chain(others).cloned().collect()
}

/// What an action needs and gives, its sentence and its actor. A slot that is used there becomes one of the action's.
pub fn essentials(ui: &mut Ui, cx: &mut Cx, action: &mut Action, drawing: &[Param]) {
    let (before, mut slots) = (action.clone(), in_scope(action, drawing));
    slots.extend(Conditions::new("Needs", "has(hero, key)").with_slots(&slots).show(ui, cx, &mut action.needs));
    slots.extend(Conditions::new("Gives", "not locked(door)").with_slots(&slots).show(ui, cx, &mut action.gives));
    titled_text(ui, cx, "Sentence", &slot_advice(&action.params), &mut action.text);
    let candidates = || slots.iter().map(|slot| slot.name.clone()).chain(names(cx, Kind::Object)).collect();
    labelled(ui, "Done by", |ui| {
        pick_optional(ui, "Done by", "No one: it just happens", &mut action.actor, candidates)
    });
    if *action != before {
        action.adopt_slots(&slots);
    }
}

fn analogy_fields(
    ui: &mut Ui,
    cx: &mut Cx,
    params: &mut [Param],
    signature: &mut Vec<Spatial>,
    attributes: &mut Vec<Name>,
) {
    roles(ui, cx, params);
    phrases(ui, cx, "Spatial signature", "contain(?cup, ?drink) by ?who", signature);
    hint(ui, "One of connect, disconnect, contain, release, up and down.");
    word_list(ui, cx, "Attributes", "gentle, quick", attributes);
}

pub fn action(ui: &mut Ui, cx: &mut Cx, action: &mut Action) {
    slots(ui, cx, "Slots", &Item::new(Kind::Action, action.name.clone()), &mut action.params, &[]);
    essentials(ui, cx, action, &[]);
    phrases(ui, cx, "Rules", "?from != ?to", &mut action.rules);
    section(ui, "How planners use it");
    switch(ui, &mut action.is_abstract, "It happens by a recipe", "It is a task or a quest, made of other steps.");
    switch(ui, &mut action.scripted, "Only where I or a recipe put it", "A planner never adds it by itself.");
    switch(ui, &mut action.unpleasant, "Unpleasant", "A last resort, which a gadget may be invented to avoid.");
    switch(ui, &mut action.unreliable, "Unreliable", "A last resort, which a gadget may be invented to avoid.");
    let mut cost = action.cost.unwrap_or(1);
    let response = labelled(ui, "Cost", |ui| {
        ui.add(DragValue::new(&mut cost).range(0..=20).clamp_existing_to_range(false)).accessible_name("Cost")
    });
    if response.changed() {
        (action.cost, cx.typing) = (Some(cost).filter(|cost| *cost != 1), Some(response.id));
    }
    if action.is_abstract {
        recipes_of(ui, cx, &action.name);
    }
    more(ui, "Roles and signature", FOR_GADGETS, |ui| {
        analogy_fields(ui, cx, &mut action.params, &mut action.signature, &mut action.attributes)
    });
    extras(ui, cx, &mut action.note, &mut action.fields);
}

pub fn predicate(ui: &mut Ui, cx: &mut Cx, predicate: &mut Predicate) {
    slots(ui, cx, "Slots", &Item::new(Kind::Predicate, predicate.name.clone()), &mut predicate.params, &[]);
    titled_text(ui, cx, "Sentence", &slot_advice(&predicate.params), &mut predicate.text);
    titled_text(ui, cx, "Sentence when it is not so", "", &mut predicate.text_not);
    more(ui, "Roles and signature", FOR_GADGETS, |ui| {
        labelled(ui, "It is like", |ui| {
            pick_optional(ui, "It is like", "Nothing in the library", &mut predicate.like, || {
                in_library(Kind::Predicate)
            })
        });
        switch(
            ui,
            &mut predicate.waivable,
            "A gadget's power may do without it",
            "Such as a line of sight, for a telescope that sees through walls.",
        );
        analogy_fields(ui, cx, &mut predicate.params, &mut predicate.signature, &mut predicate.attributes);
    });
    extras(ui, cx, &mut predicate.note, &mut predicate.fields);
}

pub fn kind(ui: &mut Ui, cx: &mut Cx, kind: &mut Type) {
    let index = cx.index;
    let mut arcs: Vec<(String, Name)> =
        kind.parents.iter().map(|parent| ("is a kind of".to_owned(), parent.clone())).collect();
    arcs.extend(kind.relations.iter().map(|(label, to)| (words(label), to.clone())));
    arcs.extend(
        index
            .world
            .types
            .iter()
            .filter(|other| other.parents.contains(&kind.name))
            .map(|other| ("includes".to_owned(), other.name.clone()))
            .take(4),
    );
    arcs.extend(kind.attributes.iter().map(|attribute| ("is".to_owned(), attribute.clone())));
    let clicked = spokes(ui, &kind.name, &arcs).filter(|name| index.type_named(name).is_some());
    cx.intents.extend(clicked.map(|name| Intent::Open(Item::new(Kind::Type, name))));
    switch(ui, &mut kind.person, "These are characters", "They can act and speak.");
    let could_be_above = || names(cx, Kind::Type).into_iter().filter(|other| !index.is_a(other, &kind.name)).collect();
    name_list(ui, "Is a kind of", &mut kind.parents, could_be_above);
    word_list(ui, cx, "Attributes", "invisible, harmful", &mut kind.attributes);
    section(ui, "Relations");
    let read = |text: &str| valid_name(text).map_err(|error| error.to_string());
    rows(
        ui,
        "relations",
        &mut kind.relations,
        |(label, to)| format!("{label} {to}"),
        |ui, (label, to)| {
            ui.columns(2, |uis| {
                Entry::new("Relation", label).show(&mut uis[0], cx, read).into_iter().for_each(|new| *label = new);
                pick_type(&mut uis[1], cx, &format!("What it {label}"), to).into_iter().for_each(|new| *to = new);
            });
        },
    );
    kind.relations.extend(
        Entry::new("Add to Relations", "")
            .placeholder("travels-through")
            .show(ui, cx, read)
            .map(|label| (label, THING.into())),
    );
    ui.add_space(8.0);
    labelled(ui, "It is like", |ui| {
        pick_optional(ui, "It is like", "Nothing in the library", &mut kind.like, || in_library(Kind::Type))
    });
    extras(ui, cx, &mut kind.note, &mut kind.fields);
}
