//! Forms for a wish, and for a gadget that was kept.

use eframe::egui::{Slider, Ui};

use super::conditions::Conditions;
use super::fields::{labelled, more, name_list, names, pair_list, pick_optional, rows, titled_text};
use super::{drawings, edit_record};
use crate::editor::intent::{Cx, Intent};
use crate::editor::kit::picker::{Choice, Picked, dropdown};
use crate::editor::kit::widgets::{Icon, flat, hint, prose, section, strong};
use crate::world::{Condition, Index, Item, Kind, Name, Request, words};
use crate::{gadget, samples};

/// The world's own names, then the library's.
fn with_library(cx: &Cx, kind: Kind) -> Vec<Name> {
    let all: indexmap::IndexSet<Name> =
        names(cx, kind).into_iter().chain(samples::library().names(kind).into_iter().cloned()).collect();
    all.into_iter().collect()
}

/// Asks what the author's words are like, where the library does not know them.
pub fn questions(ui: &mut Ui, cx: &mut Cx, request: &Request) {
    let (world, library) = (cx.world(), samples::library());
    for question in gadget::questions(world, library, request) {
        let item = question.item;
        let answer = if item.kind == Kind::Type {
            world.type_named(&item.name).and_then(|kind| kind.like.clone())
        } else {
            world.predicate(&item.name).and_then(|fact| fact.like.clone())
        };
        let asked = if item.kind == Kind::Type {
            format!("What is a “{}” like?", words(&item.name))
        } else {
            format!("What is your “{}” like?", words(&item.name))
        };
        let describe = |option: &Name| match library.predicate(option).filter(|_| item.kind == Kind::Predicate) {
            Some(fact) => Index::new(&crate::world::World::default()).fill(
                &fact.text,
                &fact.params,
                &fact.params.iter().map(|slot| slot.name.clone()).collect::<Vec<_>>(),
            ),
            None => library
                .type_named(option)
                .map(|kind| kind.attributes[..kind.attributes.len().min(2)].join(", "))
                .unwrap_or_default(),
        };
        prose(ui, asked.as_str());
        let choices = || question.options.iter().map(|option| Choice::new(option.as_str(), describe(option))).collect();
        if let Some(Picked::Existing(at)) =
            dropdown(ui, &format!("Answer: {asked}"), answer.as_deref().unwrap_or("Choose…"), choices, None)
        {
            let like = Some(question.options[at].clone());
            cx.edit(move |world| match item.kind {
                Kind::Type => world.type_mut(&item.name).into_iter().for_each(|kind| kind.like.clone_from(&like)),
                _ => world.predicate_mut(&item.name).into_iter().for_each(|fact| fact.like.clone_from(&like)),
            });
        }
    }
}

/// Conditions in which a variable matches anything. They may speak of the library, so nothing is created for them.
fn patterns(ui: &mut Ui, cx: &mut Cx, title: &str, list: &mut Vec<Condition>) {
    super::fields::phrases(ui, cx, title, "at(?anything, sky)", list);
}

pub fn request(ui: &mut Ui, cx: &mut Cx, request: &mut Request) {
    Conditions::new("The gadget must bring about", "not sees(guard, hero)").show(ui, cx, &mut request.goals);
    Conditions::new("What is so beforehand", "sees(guard, hero)").show(ui, cx, &mut request.given);
    hint(ui, "Then press Generate gadget.");
    section(ui, "Familiar or surprising");
    let mut surprise = request.surprise.unwrap_or(0.5);
    ui.spacing_mut().slider_width = ui.available_width();
    let response = ui
        .add(Slider::new(&mut surprise, 0.0..=1.0).step_by(0.05).show_value(false))
        .accessible_name("Familiar or surprising");
    if response.changed() && (response.dragged() || response.has_focus() || response.is_pointer_button_down_on()) {
        (request.surprise, cx.typing) = (Some(surprise), Some(response.id));
    }
    labelled(ui, "Model it on", |ui| {
        pick_optional(ui, "Model it on", "Whatever fits best", &mut request.prototype, || with_library(cx, Kind::Frame))
    });
    more(
        ui,
        "Your words and the library's",
        "The library of everyday objects needs to know what your own words are like.",
        |ui| questions(ui, cx, request),
    );
    more(ui, "Exclude, pin and forbid", "", |ui| {
        name_list(ui, "Excluded objects", &mut request.exclude, || with_library(cx, Kind::Frame));
        pair_list(ui, "Pinned analogies", &mut request.pin, || with_library(cx, Kind::Type));
        pair_list(ui, "Forbidden analogies", &mut request.forbid, || with_library(cx, Kind::Type));
        patterns(ui, cx, "Never assume", &mut request.never_assume);
        patterns(ui, cx, "It may do without", &mut request.relax);
        patterns(ui, cx, "The story cannot meet", &mut request.unmet);
    });
    titled_text(ui, cx, "Note", "What it is for", &mut request.note);
}

pub fn gadget(ui: &mut Ui, cx: &mut Cx, name: &Name) {
    edit_record!(cx, name, gadget, gadget_mut, |cx, gadget| {
        titled_text(ui, cx, "How it looks", "A brass trumpet that hums", &mut gadget.look);
        titled_text(ui, cx, "How it is used", "", &mut gadget.note);
        ui.add_space(4.0);
        let switches = [
            ("Single use", gadget.charge.is_some(), gadget::set_single_use as fn(&mut _, &str, bool)),
            ("Its effect wears off", gadget.wears_off.is_some(), gadget::set_wears_off),
        ];
        for (label, mut is_on, set) in switches {
            if ui.checkbox(&mut is_on, label).changed() {
                let name = name.clone();
                cx.edit(move |world| set(world, &name, is_on));
            }
        }
        if flat(ui, Icon::Zap, &format!("Storylines use it as “{}”", gadget.action)).clicked() {
            cx.ask(Intent::Open(Item::new(Kind::Action, gadget.action.clone())));
        }
        section(ui, "Analogies");
        rows(
            ui,
            "analogies",
            &mut gadget.analogies,
            |analogy| format!("the analogy {}", analogy.from),
            |ui, analogy| {
                ui.label(
                    strong(format!("{} → {}", words(&analogy.from), words(&analogy.to)), ui).color(cx.colours.analogy),
                );
                hint(ui, &analogy.evidence);
            },
        );
    });
    more(ui, "Its frame", "", |ui| drawings::frame(ui, cx, &Item::new(Kind::Frame, name.clone())));
}
