//! What to ask of an adaptation: ticked beside a storyline, or stored as a player profile.

use eframe::egui::{RichText, Ui};

use super::conditions::Conditions;
use super::fields::{labelled, more, name_list, names, pair_list, pick, switch, titled_text};
use crate::editor::commands::Command;
use crate::editor::intent::{Cx, Intent};
use crate::editor::kit::widgets::{Icon, callout, flat, from_right, hint, icon_button, prose, rest, section};
use crate::editor::panels::results::{change_line, tally};
use crate::editor::session::Session;
use crate::world::{ChangeKind, Item, Kind, Profile, Storyline, capitalised};

const MOST_PREVIEWED: usize = 10;

fn constraints(ui: &mut Ui, cx: &mut Cx, profile: &mut Profile) {
    name_list(ui, "Pinned quests", &mut profile.pin, || names(cx, Kind::Quest));
    name_list(ui, "Forbidden actions", &mut profile.forbid, || names(cx, Kind::Action));
    pair_list(ui, "One quest before another", &mut profile.order, || names(cx, Kind::Quest));
    ui.add_space(4.0);
    switch(ui, &mut profile.tidy, "Tidy up my own dead ends too", "Otherwise they are reported and left alone.");
    switch(ui, &mut profile.recipes_only, "Recipes only", "Add no step outside a recipe.");
}

pub fn profile(ui: &mut Ui, cx: &mut Cx, profile: &mut Profile) {
    name_list(ui, "Quests to add", &mut profile.add, || names(cx, Kind::Quest));
    name_list(ui, "Quests to remove", &mut profile.remove, || names(cx, Kind::Quest));
    Conditions::new("Goals to add", "has(hero, crown)").show(ui, cx, &mut profile.goals);
    Conditions::new("Goals to drop", "").show(ui, cx, &mut profile.drop_goals);
    constraints(ui, cx, profile);
    titled_text(ui, cx, "Note", "Who this player is", &mut profile.note);
}

fn toggle<T: Clone + PartialEq>(list: &mut Vec<T>, element: &T, is_in: bool) {
    list.retain(|other| other != element);
    list.extend(is_in.then(|| element.clone()));
}

fn preview(ui: &mut Ui, cx: &Cx, session: &Session) {
    match &session.preview.changes {
        Some(Ok(changes)) => callout(ui, cx.colours.accent, |ui| {
            prose(ui, RichText::new(format!("It would be: {}.", tally(changes))).color(cx.colours.strong));
            let changed =
                changes.iter().filter(|change| matches!(change.kind, ChangeKind::Added | ChangeKind::Removed));
            changed.take(MOST_PREVIEWED).for_each(|change| drop(prose(ui, change_line(cx, change).small())));
        }),
        Some(Err(why)) => drop(callout(ui, cx.colours.warning, |ui| prose(ui, why.as_str()))),
        None if session.preview.is_busy() => hint(ui, "Working out what would change…"),
        None => {}
    }
}

pub fn ticking(ui: &mut Ui, cx: &mut Cx, session: &mut Session, storyline: &Storyline) {
    let (world, asked, own) = (cx.world(), &mut session.requirements, storyline.plot.quests());
    if !world.profiles.is_empty() {
        ui.add_space(4.0);
        let current = if world.profile(&asked.name) == Some(asked) { asked.name.as_str() } else { "None" };
        let picked = labelled(ui, "Profile", |ui| {
            pick(ui, "Profile", current, || [vec!["None".into()], names(cx, Kind::Profile)].concat())
        });
        picked.iter().for_each(|name| *asked = world.profile(name).cloned().unwrap_or_default());
    }
    section(ui, "Quests");
    hint(
        ui,
        if world.quests.is_empty() {
            "None yet. Press + beside Quests to cast a task, or select some steps and make a recipe from them."
        } else {
            "Tick the ones that this player gets, then press Adapt storyline."
        },
    );
    for quest in &world.quests {
        let was_in = own.contains(&quest.name);
        let mut is_in = asked.add.contains(&quest.name) || was_in && !asked.remove.contains(&quest.name);
        let colour = [[cx.colours.text, cx.colours.good], [cx.colours.danger, cx.colours.text]][usize::from(was_in)]
            [usize::from(is_in)];
        from_right(ui, |ui| {
            cx.intents.extend(
                icon_button(ui, Icon::Pencil, &format!("Edit {}", quest.name))
                    .clicked()
                    .then(|| Intent::Open(Item::new(Kind::Quest, quest.name.clone()))),
            );
            if rest(ui, |ui| ui.checkbox(&mut is_in, RichText::new(quest.name.as_str()).color(colour)))
                .on_hover_text(cx.index.quest_title(&quest.name))
                .changed()
            {
                toggle(&mut asked.add, &quest.name, is_in && !was_in);
                toggle(&mut asked.remove, &quest.name, was_in && !is_in);
            }
        });
    }
    session.preview.follow(ui.ctx(), &session.document.world, &storyline.name, &session.requirements);
    preview(ui, cx, session);
    let asked = &mut session.requirements;
    Conditions::new("Further goals", "has(hero, crown)").show(ui, cx, &mut asked.goals);
    let is_owned = |goal| world.quests.iter().any(|quest| own.contains(&quest.name) && quest.goals.contains(goal));
    for goal in storyline.plot.goal.iter().filter(|goal| goal.completed_quest().is_none() && !is_owned(goal)) {
        let mut is_kept = !asked.drop_goals.contains(goal);
        if ui.checkbox(&mut is_kept, capitalised(&cx.index.clause(goal))).changed() {
            toggle(&mut asked.drop_goals, goal, !is_kept);
        }
    }
    more(ui, "Pin, forbid and order", "A single step is pinned in its own form.", |ui| constraints(ui, cx, asked));
    if *asked != Profile::default()
        && world.profile(&asked.name) != Some(asked)
        && flat(ui, Icon::UserCog, "Save these as a player profile").clicked()
    {
        asked.name = world.fresh_name(Kind::Profile, "player");
        let profile = asked.clone();
        cx.edit(move |world| world.profiles.push(profile));
    }
    cx.intents
        .extend(flat(ui, Icon::Table, Command::Variants.label()).clicked().then_some(Intent::Run(Command::Variants)));
}
