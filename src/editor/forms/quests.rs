//! The form for a quest, and the list of an action's recipes.

use eframe::egui::Ui;

use super::conditions::Conditions;
use super::fields::{extras, labelled, pick, pick_filler, titled_text, writing};
use crate::editor::dialogs::{Dialog, Naming};
use crate::editor::intent::{Cx, Intent};
use crate::editor::kit::widgets::{Icon, flat, glyph, hint, row, section};
use crate::world::{Call, Item, Kind, Name, Quest, capitalised, counted, words};

pub fn recipes_of(ui: &mut Ui, cx: &mut Cx, action: &Name) {
    section(ui, "Recipes: the ways to do it");
    for recipe in cx.world().recipes.iter().filter(|recipe| recipe.action == *action) {
        let response = row(
            ui,
            false,
            Some(glyph(Icon::ScrollText).weak()),
            &recipe.name,
            &counted(recipe.plot.steps.len(), "step"),
        );
        cx.intents.extend(
            response
                .accessible_name(format!("Open the recipe {}", recipe.name))
                .clicked()
                .then(|| Intent::Enter(Item::new(Kind::Recipe, recipe.name.clone()))),
        );
    }
    if flat(ui, Icon::Plus, "Add another recipe").clicked() {
        cx.ask(Intent::Show(Dialog::Name(Naming { task: Some(action.clone()), ..Naming::new(Kind::Recipe) })));
    }
}

pub fn tasks(cx: &Cx) -> Vec<Name> {
    cx.world().actions.iter().filter(|action| action.is_abstract).map(|action| action.name.clone()).collect()
}

pub fn quest(ui: &mut Ui, cx: &mut Cx, quest: &mut Quest) {
    titled_text(ui, cx, "Title", &capitalised(&words(&quest.name)), &mut quest.text);
    section(ui, "What is done, and by whom");
    let task = labelled(ui, "Task", |ui| pick(ui, "Task", &quest.call.name, || tasks(cx)));
    if let Some(action) = task.and_then(|name| cx.index.action(&name)).filter(|action| action.name != quest.call.name) {
        quest.call =
            Call { name: action.name.clone(), args: action.params.iter().map(|param| param.name.clone()).collect() };
    }
    for (param, arg) in
        cx.index.action(&quest.call.name).into_iter().flat_map(|action| &action.params).zip(&mut quest.call.args)
    {
        let (label, open) = (capitalised(&words(&param.name)), std::slice::from_ref(param));
        let current = if crate::world::is_variable(arg) { "The planner's choice" } else { arg.as_str() };
        labelled(ui, &label, |ui| pick_filler(ui, cx, &label, current, &param.kind, open))
            .into_iter()
            .for_each(|filler| *arg = filler);
    }
    if flat(ui, Icon::Zap, "Edit the task")
        .on_hover_text("Its slots, and what every recipe must bring about.")
        .clicked()
    {
        cx.ask(Intent::Open(Item::new(Kind::Action, quest.call.name.clone())));
    }
    recipes_of(ui, cx, &quest.call.name);
    Conditions::new("Needs first", "quest-complete(other)").show(ui, cx, &mut quest.needs);
    hint(ui, "To rule a rival out, write not quest-complete(rival).");
    Conditions::new("Goals that come with it", "married(hero, princess)").show(ui, cx, &mut quest.goals);
    writing(ui, cx, &mut quest.writing, &[]);
    extras(ui, cx, &mut quest.note, &mut quest.fields);
}
