//! The form for what is selected on a canvas.

use eframe::egui::Ui;

use super::fields::{extras, labelled, more, pick_filler, pick_optional, switch, text, titled_text, writing};
use super::quests::recipes_of;
use super::{drawings, edit_record, editing, vocabulary};
use crate::editor::commands::Command;
use crate::editor::intent::{Cx, Intent};
use crate::editor::kit::picker::{Choice, Picked, dropdown};
use crate::editor::kit::widgets::{Icon, flat, heading, hint, outlined, prose, section};
use crate::editor::panels::drawing::in_place;
use crate::editor::session::Sheet;
use crate::layout::{Card, CardKind, PinState, WireKind};
use crate::world::drawing::End;
use crate::world::{Graph, INITIAL, Item, Kind, Name, Step, capitalised, words};

fn commands(ui: &mut Ui, cx: &mut Cx, commands: &[Command]) {
    ui.add_space(8.0);
    cx.intents.extend(
        commands.iter().filter(|command| outlined(ui, command.label()).clicked()).map(|&command| Intent::Run(command)),
    );
}

pub fn selection(ui: &mut Ui, cx: &mut Cx, sheet: &mut Sheet) {
    let (scene, canvas) = (&sheet.canvas.scene, sheet.item.clone());
    let card = |id: &Name| scene.card_of(id).map(|at| &scene.cards[at]);
    let name = |id: &Name| card(id).map(|card| format!("“{}”", card.text)).unwrap_or_default();
    if let Some(wire) = &sheet.canvas.selected_wire {
        let (title, meaning) = match wire {
            WireKind::Causal(link) => (
                "Causal link",
                format!(
                    "{} gives that {}, which {} needs.",
                    name(&link.from),
                    cx.index.clause(&link.condition),
                    name(&link.to)
                ),
            ),
            WireKind::Temporal(before, after) => {
                ("Order", format!("{} ends before {} starts.", name(before), name(after)))
            }
            WireKind::Closure(id) => ("Closure", format!("{} tidies up after use.", name(id))),
            WireKind::Projection => return,
        };
        heading(ui, title);
        prose(ui, meaning);
        return commands(ui, cx, &[Command::Delete]);
    } else if sheet.canvas.selection.len() > 1 {
        heading(ui, &format!("{} cards", sheet.canvas.selection.len()));
        return commands(
            ui,
            cx,
            &[Command::MakeRecipe, Command::AlignLeft, Command::AlignTop, Command::Duplicate, Command::Delete],
        );
    }
    let Some(card) = sheet.canvas.selection.first().and_then(card).cloned() else { return };
    let id = card.id.clone();
    match card.kind {
        CardKind::Note => {
            let is_it = move |sticky: &crate::world::Sticky| sticky.on == canvas && sticky.id == id;
            let sticky = cx.world().stickies.iter().find(|sticky| is_it(sticky));
            editing(
                cx,
                sticky,
                move |world| world.stickies.iter_mut().find(|sticky| is_it(sticky)),
                |cx, sticky| titled_text(ui, cx, "Comment note", "", &mut sticky.text),
            );
        }
        CardKind::Start | CardKind::Ending => {
            heading(ui, &card.text);
            drawings::end_of(ui, cx, &canvas, card.kind == CardKind::Start);
            open_needs(ui, cx, sheet, &card);
        }
        _ => {
            heading(ui, &card.text);
            let stored = cx.world().plot(&canvas).and_then(|plot| plot.step(&id));
            editing(
                cx,
                stored,
                move |world| world.plot_mut(&canvas)?.step_mut(&id),
                |cx, stored| step(ui, cx, sheet, &card, stored),
            );
        }
    }
}

/// Links without a mouse.
fn open_needs(ui: &mut Ui, cx: &mut Cx, sheet: &Sheet, card: &Card) {
    let (index, Some(subject)) = (cx.index, &sheet.subject) else { return };
    for (at, pin) in card.needs.iter().filter(|pin| pin.state == PinState::Open).enumerate() {
        if at == 0 {
            section(ui, "Open needs");
        }
        let givers = || {
            let graph = Graph::new(index, &subject.outcome.plot);
            let mut givers = graph
                .node(&card.id)
                .map(|node| index.givers(&sheet.item, &graph, &graph.precedence(), node, &pin.condition))
                .unwrap_or_default();
            givers.extend(
                givers
                    .iter()
                    .all(|giver| giver.card != INITIAL)
                    .then_some(End { card: INITIAL.into(), condition: None }),
            );
            givers
        };
        let choice = |giver: End| match (subject.outcome.plot.step(&giver.card), giver.condition) {
            (Some(step), _) => Choice::new(index.title(step), ""),
            (None, Some(fact)) => Choice::new(format!("At the start, {}", index.clause(&fact)), ""),
            (None, None) => Choice::new("Make it so at the start", ""),
        };
        if let Some(Picked::Existing(at)) = dropdown(
            ui,
            &format!("Link the need that {}", pin.clause),
            &capitalised(&pin.clause),
            || givers().into_iter().map(choice).collect(),
            None,
        ) {
            let (from, to) = (givers().swap_remove(at), End::pin(&card.id, &pin.condition));
            cx.ask(in_place(sheet, move |world, canvas| world.connect(canvas, &from, &to).map(|()| None)));
        }
    }
}

fn why(ui: &mut Ui, cx: &mut Cx, sheet: &mut Sheet) {
    ui.add_space(8.0);
    if flat(ui, if sheet.is_path_lit { Icon::LightbulbOff } else { Icon::Lightbulb }, "Why is this here?").clicked() {
        sheet.is_path_lit ^= true;
        ui.request_repaint();
    }
    let (Some((_, path)), true) = (&sheet.why, sheet.is_path_lit) else { return };
    let name = |id: &Name| {
        sheet.canvas.scene.card_of(id).map(|at| sheet.canvas.scene.cards[at].text.as_str()).unwrap_or_default()
    };
    let hop = |(id, link): &(Name, Option<crate::world::Link>)| match link {
        Some(link) => format!("That {} is needed by “{}”.", cx.index.clause(&link.condition), name(id)),
        None => format!("It is part of “{}”.", name(id)),
    };
    match path.as_deref() {
        None => hint(ui, "Nothing that matters depends on it: it is a dead end."),
        Some([]) => hint(ui, "It matters in itself."),
        Some(path) => path.iter().take(12).for_each(|step| drop(prose(ui, hop(step)))),
    }
}

fn cast(ui: &mut Ui, cx: &mut Cx, sheet: &Sheet, step: &Step) {
    let slots = cx.index.open_slots(&sheet.item);
    let params = cx.index.action(&step.call.name).into_iter().flat_map(|action| &action.params);
    for (at, (param, arg)) in params.zip(&step.call.args).enumerate() {
        let label = capitalised(&words(&param.name));
        if let Some(filler) = labelled(ui, &label, |ui| pick_filler(ui, cx, &label, arg, &param.kind, &slots)) {
            let id = step.id.clone();
            cx.ask(in_place(sheet, move |world, canvas| world.set_argument(canvas, &id, at, &filler).map(|()| None)));
        }
    }
}

fn recipe_choice(ui: &mut Ui, cx: &mut Cx, canvas: &Item, step: &Step) {
    let recipes = || {
        cx.world()
            .recipes
            .iter()
            .filter(|recipe| recipe.action == step.call.name)
            .map(|recipe| recipe.name.clone())
            .collect()
    };
    let mut recipe = step.recipe.clone();
    labelled(ui, "Recipe", |ui| pick_optional(ui, "Recipe", "The planner's choice", &mut recipe, recipes));
    if recipe != step.recipe {
        let (canvas, id) = (canvas.clone(), step.id.clone());
        cx.try_edit(move |world| world.decompose(&canvas, &id, recipe.as_ref()).map(|()| None));
    }
}

fn neighbours(ui: &mut Ui, cx: &mut Cx, sheet: &Sheet, step: &Step) {
    let (index, Some(plot)) = (cx.index, cx.world().plot(&sheet.item)) else { return };
    let closed = step.closes.as_ref().and_then(|id| plot.step(id)).map(|closed| index.title(closed));
    for (label, is_closure) in [("Comes after", false), ("Tidies after", true)]
        .into_iter()
        .filter(|(_, is_closure)| !is_closure || sheet.item.kind == Kind::Frame)
    {
        let choices = || plot.steps.iter().map(|other| Choice::new(index.title(other), "")).collect();
        if let Some(Picked::Existing(at)) = labelled(ui, label, |ui| {
            dropdown(ui, label, closed.as_deref().filter(|_| is_closure).unwrap_or("Choose a step…"), choices, None)
        }) {
            let (before, after) = (plot.steps[at].id.clone(), step.id.clone());
            cx.ask(in_place(sheet, move |world, canvas| {
                world.order(canvas, &before, &after, is_closure).map(|()| None)
            }));
        }
    }
}

fn step(ui: &mut Ui, cx: &mut Cx, sheet: &mut Sheet, card: &Card, step: &mut Step) {
    match step.quest.as_ref().map(|quest| Item::new(Kind::Quest, quest.clone())) {
        Some(quest) => cx
            .intents
            .extend(flat(ui, Icon::Flag, "Edit the quest and its cast").clicked().then_some(Intent::Open(quest))),
        None => cast(ui, cx, sheet, step),
    }
    if card.is_box() {
        if sheet.item.kind == Kind::Storyline {
            recipe_choice(ui, cx, &sheet.item, step);
        }
        recipes_of(ui, cx, &step.call.name);
    } else if step.bent.is_none() {
        edit_record!(cx, step.call.name, action, action_mut, |cx, action| {
            vocabulary::essentials(ui, cx, action, &cx.index.slots(&sheet.item));
        });
        let response = flat(ui, Icon::Zap, "Edit the action")
            .on_hover_text("Needs and effects belong to the action, so all of its steps share them.");
        cx.intents.extend(response.clicked().then(|| Intent::Open(Item::new(Kind::Action, step.call.name.clone()))));
    }
    open_needs(ui, cx, sheet, card);
    section(ui, "This step");
    neighbours(ui, cx, sheet, step);
    switch(
        ui,
        &mut step.core,
        "It matters in itself",
        "A reward or a flavour scene: never a dead end, though nothing depends on it.",
    );
    if sheet.item.kind == Kind::Storyline {
        switch(ui, &mut step.pinned, "Pinned", "No adaptation deletes it.");
    }
    why(ui, cx, sheet);
    cx.intents.extend(flat(ui, Icon::Play, "Play from here").clicked().then(|| Intent::PlayFrom(step.id.clone())));
    more(ui, if step.writing.is_empty() { "Writing" } else { "Writing (has some)" }, "", |ui| {
        section(ui, "Its own sentence");
        text(ui, cx, "Its own sentence", &card.text, &mut step.text);
        writing(ui, cx, &mut step.writing, &cx.index.slots(&sheet.item));
    });
    more(ui, "Note and fields", "", |ui| extras(ui, cx, &mut step.note, &mut step.fields));
}
