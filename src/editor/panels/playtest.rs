//! Plays the plan in view, as planned or freely.

use eframe::egui::{Button, Label, RichText, ScrollArea, Sense, Ui};

use crate::editor::commands::Command;
use crate::editor::intent::{Cx, Intent};
use crate::editor::kit::widgets::{Icon, callout, empty, flat, glyph, hint, icon_button, prose, row};
use crate::editor::session::{Mode, Play};
use crate::world::{Condition, Index, Step, capitalised, listed};

const MOST_SHOWN: usize = 40;

pub fn controls(ui: &mut Ui, cx: &mut Cx, play: &mut Play) {
    let modes = [
        (Mode::AsPlanned, "As planned", "Only the steps of this plan, in any order that it allows."),
        (
            Mode::Free,
            "Free play",
            "Any action that the world allows. A quest completes by whichever recipe you follow.",
        ),
    ];
    for (mode, label, meaning) in modes {
        if ui.add(Button::selectable(play.mode == mode, label)).on_hover_text(meaning).clicked() {
            play.mode = mode;
        }
    }
    if icon_button(ui, Icon::Undo2, "Go back one step").clicked() {
        play.go_back();
    }
    if icon_button(ui, Icon::RotateCcw, "Start again").clicked() {
        play.restart();
    }
    ui.add_space(8.0);
    if play.searching.is_none() {
        cx.intents
            .extend(flat(ui, Icon::Lock, Command::Stuck.label()).clicked().then_some(Intent::Run(Command::Stuck)));
    } else {
        ui.spinner();
        play.searching.take_if(|_| flat(ui, Icon::X, "Stop looking").clicked());
    }
}

fn list(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    hint(ui, title);
    ScrollArea::vertical().id_salt(title).auto_shrink(false).show(ui, |ui| ui.vertical(contents));
}

fn happened(ui: &mut Ui, cx: &mut Cx, index: &Index, step: &Step, changes: &[Condition]) {
    let text = if index.is_abstract(step) {
        RichText::new(format!("Complete: {}", index.title(step))).color(cx.colours.hierarchy)
    } else {
        index.sentence(step).into()
    };
    cx.intents.extend(
        ui.add(Label::new(text).wrap().sense(Sense::click())).clicked().then(|| Intent::Reveal(None, step.id.clone())),
    );
    for line in &step.writing.dialogue {
        let speaker =
            line.speaker.as_ref().map(|speaker| capitalised(&index.label(speaker)) + ": ").unwrap_or_default();
        prose(ui, RichText::new(format!("{speaker}“{}”", index.fill_for(step, &line.text))).color(cx.colours.analogy));
    }
    if !changes.is_empty() && !index.is_abstract(step) {
        hint(ui, &format!("Now {}.", listed(changes.iter().map(|change| index.clause(change)))));
    }
}

fn facts<'f>(ui: &mut Ui, index: &Index, facts: impl Iterator<Item = &'f Condition>) {
    let can_change = |fact: &&Condition| {
        fact.completed_quest().is_some() || index.primitive_can_give(fact) || index.primitive_can_give(&fact.negated())
    };
    let facts: Vec<&Condition> = facts.filter(can_change).collect();
    hint(ui, "What is so, of all that can change");
    ScrollArea::vertical().id_salt("facts").auto_shrink(false).show_rows(ui, 16.0, facts.len(), |ui, range| {
        facts[range].iter().for_each(|fact| drop(ui.add(Label::new(capitalised(&index.clause(fact))).truncate())));
    });
}

/// Returns which was chosen.
fn choices<'s>(
    ui: &mut Ui,
    cx: &Cx,
    index: &Index,
    is_over: bool,
    steps: impl Iterator<Item = &'s Step>,
) -> Option<usize> {
    if is_over {
        prose(ui, RichText::new("The ending is reached.").color(cx.colours.good));
    }
    let rows = steps.take(20 * MOST_SHOWN).map(|step| {
        let title = index.title(step);
        row(ui, false, Some(glyph(Icon::Play).color(cx.colours.accent)), &title, "")
            .accessible_name(format!("Play: {title}"))
            .clicked()
    });
    rows.collect::<Vec<_>>().into_iter().position(|is_clicked| is_clicked)
}

fn as_planned(uis: &mut [Ui], cx: &mut Cx, index: &Index, play: &mut Play) {
    let planned = &mut play.planned;
    let holding = planned.facts();
    list(&mut uis[0], "What you can do", |ui| {
        let open = planned.open();
        if let Some(chosen) = choices(ui, cx, index, planned.is_over(), open.iter().map(|&at| planned.step(at))) {
            planned.take(open[chosen]);
            ui.request_repaint();
        }
        for at in planned.locked().into_iter().take(MOST_SHOWN / 4) {
            prose(ui, RichText::new(format!("Locked: {}", index.title(planned.step(at)))).weak());
            hint(ui, &planned.why_locked(index, at, &holding));
        }
    });
    list(&mut uis[1], "What happened, latest first", |ui| {
        planned.history().rev().take(MOST_SHOWN).for_each(|(step, changes)| happened(ui, cx, index, step, changes))
    });
    facts(&mut uis[2], index, holding.iter().rev());
}

fn freely(uis: &mut [Ui], cx: &mut Cx, index: &Index, play: &mut Play) {
    let Some((Ok(game), turn)) = play.game.as_ref().zip(play.turns.last()) else { return };
    let (options, mut chosen) = (game.choices(turn), None);
    list(&mut uis[0], "What you can do", |ui| chosen = choices(ui, cx, index, game.is_ending(turn), options.iter()));
    list(&mut uis[1], "What happened, latest first", |ui| {
        play.turns
            .iter()
            .flat_map(|turn| &turn.happened)
            .rev()
            .take(MOST_SHOWN)
            .for_each(|step| happened(ui, cx, index, step, &index.gives(step)));
    });
    let mut holding = game.facts(turn);
    holding.sort_by_cached_key(|fact| play.subject.outcome.plot.initial.contains(fact));
    facts(&mut uis[2], index, holding.iter());
    if let Some(chosen) = chosen {
        play.take(&options[chosen]);
        uis[0].request_repaint();
    }
}

pub fn show(ui: &mut Ui, cx: &mut Cx, play: &mut Play) {
    if let Some(verdict) =
        play.verdict.as_ref().filter(|verdict| play.mode == Mode::Free || verdict.can_get_stuck != Some(true))
    {
        let colour = verdict
            .can_get_stuck
            .map_or(cx.colours.warning, |can| if can { cx.colours.danger } else { cx.colours.good });
        callout(ui, colour, |ui| prose(ui, verdict.message.as_str())).on_hover_text("Stuck means that the player can no longer reach the ending. A dead end is something else: a step that serves nothing.");
    }
    let world = play.subject.world.clone();
    let index = Index::new(&world);
    match (play.mode, &play.game) {
        (Mode::AsPlanned, _) => ui.columns(3, |uis| as_planned(uis, cx, &index, play)),
        (Mode::Free, Some(Ok(_))) => ui.columns(3, |uis| freely(uis, cx, &index, play)),
        (Mode::Free, Some(Err(why))) => empty(ui, why),
        (Mode::Free, None) => {
            empty(ui, "Setting the game up…");
            ui.request_repaint_after_secs(0.05);
        }
    }
}
