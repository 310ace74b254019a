//! Forms for the world itself, and for storylines, recipes and usage frames.

use eframe::egui::Ui;

use super::conditions::Conditions;
use super::fields::{extras, labelled, more, phrases, pick_optional, slots, titled_text};
use super::quests::recipes_of;
use super::{edit_record, requirements};
use crate::editor::intent::{Cx, Intent};
use crate::editor::kit::widgets::{Icon, flat, glyph, heading, hint, row, section};
use crate::editor::session::Session;
use crate::world::{Condition, INITIAL, Item, Kind, Refinement};

pub fn world(ui: &mut Ui, cx: &mut Cx) {
    let world = cx.world();
    let (mut title, mut note) = (world.title.clone(), world.note.clone());
    heading(ui, "The world");
    titled_text(ui, cx, "Title", "", &mut title);
    titled_text(ui, cx, "Note", "What it is about", &mut note);
    if (&title, &note) != (&world.title, &world.note) {
        cx.edit(move |world| (world.title, world.note) = (title, note));
    }
    facts(ui, cx);
}

fn facts(ui: &mut Ui, cx: &mut Cx) {
    let mut facts = cx.world().facts.clone();
    Conditions::new("True at the start", "at(hero, village)").show(ui, cx, &mut facts);
    hint(ui, "In every storyline. Whatever is not listed is false.");
    if facts != cx.world().facts {
        cx.edit(move |world| world.facts = facts);
    }
}

/// What holds at a drawing's start, or what must hold at its ending.
pub fn end_of(ui: &mut Ui, cx: &mut Cx, canvas: &Item, is_start: bool) {
    let (world, cast) = (cx.world(), cx.index.slots(canvas));
    let Some(plot) = world.plot(canvas) else { return };
    let old = if is_start { &plot.initial } else { &plot.goal };
    let list = match (canvas.kind, is_start) {
        (Kind::Recipe, _) => {
            let Some(recipe) = world.recipe(&canvas.name) else { return };
            hint(ui, &format!("These belong to “{}”, and hold for each of its recipes.", recipe.action));
            return edit_record!(cx, recipe.action, action, action_mut, |cx, action| {
                super::vocabulary::essentials(ui, cx, action, &[])
            });
        }
        (Kind::Frame, true) => Conditions::new("It assumes", "has(?user, ?ticket)").with_slots(&cast),
        (Kind::Frame, false) => Conditions::new("Purposes", "clean(?floor)").with_slots(&cast),
        (_, true) => {
            facts(ui, cx);
            Conditions::new("In this storyline only", "not locked(gate)")
        }
        (_, false) => Conditions::new("The ending needs", "has(hero, treasure)"),
    };
    let mut new: Vec<Condition> = old.clone();
    let (added, canvas, old) = (list.show(ui, cx, &mut new), canvas.clone(), old);
    if new != *old {
        let gone: Vec<Condition> = old.iter().filter(|condition| !new.contains(condition)).cloned().collect();
        cx.edit(move |world| {
            world.cast_mut(&canvas).into_iter().for_each(|cast| cast.extend(added.iter().cloned()));
            let Some(plot) = world.plot_mut(&canvas) else { return };
            if is_start {
                plot.links.retain(|link| link.from != INITIAL || !gone.contains(&link.condition));
                plot.initial = new;
            } else {
                gone.into_iter().for_each(|goal| plot.apply(&Refinement::Unwant(goal)));
                plot.goal = new;
            }
        });
    }
}

pub fn storyline(ui: &mut Ui, cx: &mut Cx, session: &mut Session, item: &Item) {
    let Some(storyline) = cx.world().storyline(&item.name) else { return };
    requirements::ticking(ui, cx, session, storyline);
    more(ui, "Start and ending", "", |ui| {
        [false, true].into_iter().for_each(|is_start| end_of(ui, cx, item, is_start))
    });
    // A storyline is too large to copy every frame.
    let (mut note, mut fields, name) = (storyline.note.clone(), storyline.fields.clone(), item.name.clone());
    more(ui, "Note and fields", "", |ui| extras(ui, cx, &mut note, &mut fields));
    if (&note, &fields) != (&storyline.note, &storyline.fields) {
        cx.edit(move |world| {
            world
                .storyline_mut(&name)
                .into_iter()
                .for_each(|stored| (stored.note, stored.fields) = (note.clone(), fields.clone()))
        });
    }
}

pub fn recipe(ui: &mut Ui, cx: &mut Cx, item: &Item) {
    edit_record!(cx, item.name, recipe, recipe_mut, |cx, recipe| {
        let given = cx.index.action(&recipe.action).map_or(&[][..], |action| &action.params);
        if flat(ui, Icon::Zap, &format!("One way to do “{}”", recipe.action)).clicked() {
            cx.ask(Intent::Open(Item::new(Kind::Action, recipe.action.clone())));
        }
        if !given.is_empty() {
            hint(
                ui,
                &format!("Whoever uses it fills {}.", crate::world::listed(given.iter().map(|param| &param.name))),
            );
        }
        section(ui, "Editing it changes");
        let mut is_used = false;
        for storyline in &cx.world().storylines {
            let uses: Vec<_> =
                storyline.plot.steps.iter().filter(|step| step.recipe.as_ref() == Some(&recipe.name)).collect();
            let Some(first) = uses.first() else { continue };
            let detail = crate::world::counted(uses.len(), "use");
            let response = row(ui, false, Some(glyph(Icon::Route).weak()), &storyline.name, &detail)
                .accessible_name(format!("{detail} in {}", storyline.name));
            cx.intents.extend(
                response.clicked().then(|| {
                    Intent::Reveal(Some(Item::new(Kind::Storyline, storyline.name.clone())), first.id.clone())
                }),
            );
            is_used = true;
        }
        if !is_used {
            hint(ui, "No storyline yet.");
        }
        slots(ui, cx, "Its own cast", item, &mut recipe.cast, given);
        phrases(ui, cx, "Rules", "?giver != ?taker", &mut recipe.rules);
        recipes_of(ui, cx, &recipe.action);
        extras(ui, cx, &mut recipe.note, &mut recipe.fields);
    });
}

pub fn frame(ui: &mut Ui, cx: &mut Cx, item: &Item) {
    edit_record!(cx, item.name, frame, frame_mut, |cx, frame| {
        slots(ui, cx, "Cast", item, &mut frame.cast, &[]);
        let cast: Vec<_> = frame.cast.iter().map(|slot| slot.name.clone()).collect();
        section(ui, "The object itself");
        labelled(ui, "Device", |ui| pick_optional(ui, "Device", "Not chosen", &mut frame.device, || cast.clone()));
        for slot in cast.iter().filter(|slot| Some(*slot) != frame.device.as_ref()) {
            let mut is_part = frame.parts.contains(slot);
            if ui.checkbox(&mut is_part, format!("{slot} is part of it")).changed() {
                frame.parts.retain(|part| part != slot);
                frame.parts.extend(is_part.then(|| slot.clone()));
            }
        }
        frame.parts.retain(|part| {
            cast.contains(part) || cx.world().frame(&item.name).is_some_and(|old| old.cast == frame.cast)
        });
        [false, true].into_iter().for_each(|is_start| end_of(ui, cx, item, is_start));
        extras(ui, cx, &mut frame.note, &mut frame.fields);
    });
}
