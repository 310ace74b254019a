//! Beside a result: the candidates to choose from, what each assumes or changes, and the button that keeps one.

use std::sync::Arc;

use eframe::egui::{Frame, Label, RichText, Sense, Stroke, TextEdit, Ui};

use crate::adapt::{Failure, Verdict};
use crate::editor::dialogs::{Dialog, Explorer};
use crate::editor::intent::{Cx, Intent};
use crate::editor::kit::widgets::{
    Icon, callout, flat, from_right, heading, hint, icon_button, outlined, primary, prose, rest, row, section, strong,
    text_field,
};
use crate::editor::session::{Asked, Proposal, Review, Session, Source};
use crate::world::{Change, ChangeKind, Condition, Index, Kind, Name, Request, capitalised, listed, words};

const MOST_CHANGES: usize = 80;

pub fn tally(changes: &[Change]) -> String {
    let count = |kind: ChangeKind| {
        Some((changes.iter().filter(|change| change.kind == kind).count(), kind.word())).filter(|(count, _)| *count > 0)
    };
    let counts =
        [ChangeKind::Kept, ChangeKind::Rewired, ChangeKind::Added, ChangeKind::Removed].into_iter().filter_map(count);
    let counts: Vec<String> = counts.map(|(count, word)| format!("{count} {word}")).collect();
    if counts.is_empty() { "No steps".to_owned() } else { counts.join(", ") }
}

pub fn change_line(cx: &Cx, change: &Change) -> RichText {
    let (sign, colour) =
        [("=", cx.colours.text), ("+", cx.colours.good), ("−", cx.colours.danger), ("~", cx.colours.accent)]
            [change.kind as usize];
    RichText::new(format!("{sign} {}", change.text)).color(colour)
}

/// Changes the wish, in the world too, and asks again.
fn rewish(cx: &mut Cx, request: &Request, change: impl FnOnce(&mut Request)) {
    let mut request = request.clone();
    change(&mut request);
    cx.try_edit(move |world| {
        world.request_mut(&request.name).into_iter().for_each(|stored| stored.clone_from(&request));
        Ok(Some(Intent::Plan(Asked::Gadget(request, None))))
    });
}

/// A condition with a variable for whatever the author's world does not have.
fn generalised(cx: &Cx, condition: &Condition) -> Condition {
    condition.map_args(|arg| cx.index.object(arg).map_or("?anything".into(), |object| object.name.clone()))
}

fn gadget(ui: &mut Ui, cx: &mut Cx, review: &Review, proposal: &Proposal) {
    let (outcome, index) = (&proposal.subject.outcome, Index::new(&proposal.subject.world));
    let request = if let Some(Asked::Gadget(request, _)) = &review.asked { Some(request) } else { None };
    prose(ui, outcome.description.as_str());
    if let (Source::Gadget(candidate), Some(request)) = (&proposal.source, request) {
        if !candidate.assumes.is_empty() {
            section(ui, "It assumes");
        }
        for fact in &candidate.assumes {
            from_right(ui, |ui| {
                if icon_button(ui, Icon::Ban, "Never assume this").clicked() {
                    let fact = generalised(cx, fact);
                    rewish(cx, request, |request| request.never_assume.push(fact));
                }
                rest(ui, |ui| prose(ui, capitalised(&index.clause(fact))));
            });
        }
    }
    let analogies: Vec<_> = outcome.trace.iter().take(review.position).flat_map(|entry| &entry.analogies).collect();
    if !analogies.is_empty() {
        section(ui, "Analogies so far");
    }
    for analogy in analogies {
        let pair = (analogy.from.clone(), analogy.to.clone());
        from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            if [&pair.0, &pair.1].iter().all(|name| index.type_named(name).is_some()) {
                if icon_button(ui, Icon::Network, "Explore this analogy").clicked() {
                    cx.ask(Intent::Show(Dialog::Explorer(Explorer::new(index.world, Some(pair.clone())))));
                }
                request
                    .filter(|_| icon_button(ui, Icon::Ban, "Forbid this analogy").clicked())
                    .inspect(|request| rewish(cx, request, |request| request.forbid.push(pair.clone())));
                request
                    .filter(|_| icon_button(ui, Icon::Pin, "Pin this analogy").clicked())
                    .inspect(|request| rewish(cx, request, |request| request.pin.push(pair.clone())));
            }
            rest(ui, |ui| {
                prose(ui, strong(format!("{} → {}", words(&pair.0), words(&pair.1)), ui).color(cx.colours.analogy))
            });
        });
        hint(ui, &format!("{:.0}% alike: {}.", analogy.score * 100.0, analogy.evidence));
    }
    let Some((request, model)) = request.zip(outcome.prototypes.first()) else { return };
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| {
        if let Source::Attempt(Some(need)) = &proposal.source
            && outlined(ui, "Do without that need").on_hover_text(capitalised(&index.clause(need))).clicked()
        {
            let need = generalised(cx, need);
            rewish(cx, request, |request| request.relax.push(need));
        }
        if outlined(ui, "Exclude this object").clicked() {
            rewish(cx, request, |request| {
                request.exclude.push(model.clone());
                request.prototype = None;
            });
        }
    });
}

fn accepting(ui: &mut Ui, cx: &mut Cx, review: &mut Review, old: &Name) {
    ui.add(text_field(ui, TextEdit::singleline(&mut review.name))).accessible_name("Name of the new storyline");
    let name = cx.world().free_name(Kind::Storyline, &review.name);
    ui.horizontal(|ui| {
        if ui
            .add_enabled_ui(name.is_ok(), |ui| primary(ui, Icon::Check, "Accept"))
            .inner
            .on_hover_text("Keep it as a new storyline of this name.")
            .clicked()
        {
            cx.intents.extend(name.clone().map(|name| Intent::Accept { name }));
        }
        cx.intents
            .extend(outlined(ui, &format!("Replace “{old}”")).clicked().then(|| Intent::Accept { name: old.clone() }));
    });
    name.err().iter().for_each(|error| hint(ui, error));
}

fn invention_offer(ui: &mut Ui, cx: &mut Cx, review: &Review) {
    if let Some(Asked::Adapt { storyline, profile, invents: false, .. }) = review.asked.clone()
        && flat(ui, Icon::Sparkles, "Invent a gadget for this").clicked()
    {
        cx.ask(Intent::Plan(Asked::Adapt { storyline, profile, invents: true, detour: None }));
    }
}

fn storyline(ui: &mut Ui, cx: &mut Cx, review: &Review, proposal: &Proposal) {
    let (outcome, index) = (&proposal.subject.outcome, Index::new(&proposal.subject.world));
    if let Some(condition) = crate::jobs::last_resorts(&index, outcome).first() {
        callout(ui, cx.colours.analogy, |ui| {
            prose(ui, format!("Only an unpleasant or unreliable step brings about that {}.", index.clause(condition)));
            invention_offer(ui, cx, review);
        });
    }
    for gadget in index.world.gadgets.iter().filter(|gadget| review.base.gadget(&gadget.name).is_none()) {
        section(ui, &format!("Invented: {}", words(&gadget.name)));
        prose(ui, gadget.note.as_str());
    }
    if !outcome.blemishes.is_empty() {
        section(ui, "Left as it is");
    }
    outcome
        .blemishes
        .iter()
        .take(8)
        .for_each(|blemish| drop(prose(ui, RichText::new(blemish).color(cx.colours.warning))));
    let changes: Vec<&Change> =
        outcome.changes.iter().filter(|change| change.kind != ChangeKind::Kept || !change.why.is_empty()).collect();
    section(ui, if changes.is_empty() { "No step changes" } else { "Changes" });
    for (at, change) in changes.iter().enumerate().take(MOST_CHANGES) {
        let line = Label::new(change_line(cx, change)).wrap().sense(Sense::click());
        cx.intents.extend(ui.add(line).clicked().then(|| Intent::Reveal(None, change.step.clone())));
        if changes.get(at + 1).is_none_or(|next| next.why != change.why) {
            hint(ui, &change.why);
        }
    }
}

fn failure(ui: &mut Ui, cx: &mut Cx, review: &Review, failure: &Failure) {
    let (title, colour) = match failure.verdict {
        Verdict::Impossible => ("Impossible", cx.colours.danger),
        Verdict::GaveUp => ("The search gave up", cx.colours.warning),
        Verdict::BadInput => ("This cannot be adapted yet", cx.colours.warning),
    };
    heading(ui, title);
    callout(ui, colour, |ui| prose(ui, failure.message.as_str()));
    if failure.missing.iter().any(|missing| missing.is_ground() && missing.completed_quest().is_none()) {
        invention_offer(ui, cx, review);
    }
    if !failure.missing.is_empty() && flat(ui, Icon::Globe, "Edit what is true at the start").clicked() {
        cx.ask(Intent::Open(crate::world::Item::new(Kind::Storyline, "")));
    }
    if let Some(place) =
        failure.place.as_ref().filter(|place| flat(ui, Icon::ArrowRight, &format!("Go to the {place}")).clicked())
    {
        cx.ask(Intent::Open(place.clone()));
    }
}

/// What sets a storyline apart: how much it changes, the recipes that it newly follows, and its blemishes.
fn gist(outcome: &crate::world::Outcome) -> String {
    let chosen = outcome.trace.iter().flat_map(|entry| &entry.refinements).filter_map(|edit| match edit {
        crate::world::Refinement::Recipe(_, recipe) => Some(format!("“{}”", words(recipe.as_ref()?))),
        _ => None,
    });
    let recipes = listed(chosen.collect::<indexmap::IndexSet<_>>().into_iter().take(5));
    let by = if recipes.is_empty() { recipes } else { format!(" By {recipes}.") };
    format!("{}.{by}{}", tally(&outcome.changes), if outcome.blemishes.is_empty() { "" } else { " It has a blemish." })
}

fn title(proposal: &Proposal, at: usize) -> (String, String) {
    let outcome = &proposal.subject.outcome;
    match proposal.source {
        Source::Storyline(..) => {
            (if at == 0 { "Closest to yours".to_owned() } else { format!("Alternative {at}") }, tally(&outcome.changes))
        }
        Source::Attempt(_) => {
            (capitalised(&listed(outcome.prototypes.iter().map(|name| words(name)))), "led nowhere".to_owned())
        }
        _ => (capitalised(&words(&outcome.name)), String::new()),
    }
}

pub fn show(ui: &mut Ui, cx: &mut Cx, session: &mut Session) {
    let Some(review) = &mut session.review else { return };
    let is_fresh = Arc::ptr_eq(&review.base, &session.document.world);
    match &review.failure {
        Some(why) => failure(ui, cx, review, why),
        None if !review.explanation.is_empty() => {
            heading(ui, "No gadget");
            callout(ui, cx.colours.warning, |ui| prose(ui, review.explanation.as_str()));
        }
        None => review.proposal().into_iter().for_each(|proposal| heading(ui, &title(proposal, review.chosen).0)),
    }
    ui.add_enabled_ui(is_fresh, |ui| {
        match review.proposal().map(|proposal| (&proposal.source, proposal.subject.outcome.name.clone())) {
            Some((Source::Storyline(..), old)) => accepting(ui, cx, review, &old),
            Some((Source::Gadget(_), name)) => {
                cx.intents.extend(primary(ui, Icon::Check, "Keep gadget").clicked().then_some(Intent::Accept { name }))
            }
            _ => {}
        }
    });
    let mut chosen = None;
    for (at, proposal) in review.proposals.iter().enumerate() {
        let ((name, detail), is_chosen) = (title(proposal, at), at == review.chosen);
        let frame = Frame::new()
            .fill(cx.colours.card)
            .stroke(Stroke::new(1.0, if is_chosen { cx.colours.accent } else { cx.colours.border }));
        let card = frame.corner_radius(8).inner_margin(6).show(ui, |ui| {
            let is_lost = matches!(proposal.source, Source::Attempt(_));
            chosen = chosen.or(row(ui, false, None, &name, if is_lost { &detail } else { "" })
                .accessible_name(format!("Choose: {name}"))
                .clicked()
                .then_some(at));
            Frame::new().inner_margin(eframe::egui::Margin::symmetric(8, 0)).show(ui, |ui| {
                match proposal.subject.outcome.kind {
                    crate::world::OutcomeKind::Storyline => hint(ui, &gist(&proposal.subject.outcome)),
                    _ if is_chosen => gadget(ui, cx, review, proposal),
                    _ if is_lost => {}
                    _ => {
                        hint(ui, proposal.subject.outcome.description.split_inclusive(". ").next().unwrap_or_default())
                    }
                }
            });
        });
        let is_hit = ui.rect_contains_pointer(card.response.rect) && ui.input(|input| input.pointer.primary_clicked());
        chosen = chosen.or((is_hit && !is_chosen).then_some(at));
    }
    review
        .proposal()
        .filter(|proposal| proposal.subject.outcome.kind == crate::world::OutcomeKind::Storyline)
        .inspect(|proposal| storyline(ui, cx, review, proposal));
    if let Some(at) = chosen {
        review.choose(at);
        ui.request_repaint();
    }
}
