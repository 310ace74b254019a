//! Steps through a plan as it was built.

use eframe::egui::{RichText, ScrollArea, Slider, Ui};

use crate::editor::commands::Command;
use crate::editor::intent::{Cx, Intent};
use crate::editor::kit::widgets::{Icon, empty, from_right, hint, icon_button, outlined, pill, prose, rest};
use crate::editor::session::{Asked, Proposal, Review, Session, Source, Stage, Subject};
use crate::world::{Method, OutcomeKind};

pub fn badge(ui: &mut Ui, cx: &Cx, method: Method) {
    pill(ui, method.code(), cx.colours.of_method(method)).on_hover_text(method.meaning());
}

pub fn controls(ui: &mut Ui, cx: &mut Cx, session: &mut Session) {
    let Some(review) = session.review.as_mut().filter(|review| session.stage == Stage::Review && review.length() > 0)
    else {
        return;
    };
    let watch = if review.playing.is_some() { Icon::Pause } else { Icon::Play };
    let buttons = [
        (Command::FirstDecision, Icon::SkipBack),
        (Command::Back, Icon::ChevronLeft),
        (Command::Watch, watch),
        (Command::Forward, Icon::ChevronRight),
        (Command::LastDecision, Icon::SkipForward),
    ];
    for (command, icon) in buttons {
        cx.intents.extend(icon_button(ui, icon, command.label()).clicked().then_some(Intent::Run(command)));
    }
    ui.add_space(8.0);
    let (length, is_storyline) = (
        review.length(),
        review.proposal().is_some_and(|proposal| proposal.subject.outcome.kind == OutcomeKind::Storyline),
    );
    ui.spacing_mut().slider_width =
        (ui.available_width() - if is_storyline { 230.0 } else { 120.0 }).clamp(40.0, 420.0);
    if ui
        .add(Slider::new(&mut review.position, 0..=length).show_value(false))
        .accessible_name("Place in the plan")
        .changed()
    {
        ui.request_repaint();
    }
    ui.add_space(8.0);
    ui.weak(format!("{} of {length}", review.position));
    from_right(ui, |ui| {
        cx.intents.extend(
            icon_button(ui, Icon::CircleQuestionMark, Command::Legend.label())
                .clicked()
                .then_some(Intent::Run(Command::Legend)),
        );
        if is_storyline {
            ui.checkbox(&mut review.skips_routine, "Skip routine")
                .on_hover_text("Pass over the steps that only link a need to something already there.");
        }
    });
}

/// The same job again, with one decision made otherwise.
fn detour(review: &Review, other: usize) -> Option<Asked> {
    match (review.asked.clone()?, &review.proposal()?.source) {
        (Asked::Gadget(request, _), Source::Gadget(candidate)) => {
            Some(Asked::Gadget(request, Some(candidate.detour(review.position - 1, other)?)))
        }
        (Asked::Adapt { storyline, profile, .. }, Source::Storyline(adapted, false)) => Some(Asked::Adapt {
            storyline,
            profile,
            invents: false,
            detour: Some(adapted.detour(review.position - 1, other)?),
        }),
        _ => None,
    }
}

pub fn show(ui: &mut Ui, cx: &mut Cx, session: &mut Session, subject: &Subject) {
    let Some(review) = session.review.as_ref().filter(|_| session.stage == Stage::Review) else {
        empty(ui, "Generate a gadget or adapt a storyline, and step through the planner's decisions here.");
        if !subject.outcome.trace.is_empty()
            && ui.vertical_centered(|ui| outlined(ui, "Step through how this one was made")).inner.clicked()
        {
            if subject.outcome.can_replay() {
                session.show_review(Review::new(
                    subject.world.clone(),
                    None,
                    vec![Proposal { subject: subject.clone(), source: Source::Record }],
                ));
            } else {
                cx.ask(Intent::Notice("It has been edited since, or the storyline that it came from has, so its decisions no longer replay.".to_owned()));
            }
        }
        return;
    };
    let Some(entry) = review.position.checked_sub(1).and_then(|at| subject.outcome.trace.get(at)) else {
        return empty(
            ui,
            if review.length() == 0 {
                "Nothing had to change."
            } else {
                "This is where the planner starts. Step forward to see each decision, and the reason for it."
            },
        );
    };
    ScrollArea::vertical().id_salt("stepper").auto_shrink(false).show(ui, |ui| {
        ui.horizontal_top(|ui| {
            badge(ui, cx, entry.method);
            ui.vertical(|ui| {
                prose(ui, RichText::new(&entry.why).size(14.0).color(cx.colours.strong));
                hint(
                    ui,
                    &format!(
                        "{}{}",
                        entry.method.meaning(),
                        if entry.advised && !entry.others.is_empty() {
                            " A look ahead to the ending favoured this option."
                        } else {
                            ""
                        }
                    ),
                );
            });
        });
        if review.position == review.length() {
            ui.add_space(4.0);
            prose(
                ui,
                RichText::new(
                    "That was the last decision. Press play, or go to the first step, to watch the plan being built.",
                )
                .color(cx.colours.accent),
            );
        }
        if entry.others.is_empty() {
            return;
        }
        ui.collapsing(format!("Other options ({})", entry.others.len()), |ui| {
            for (at, (method, text)) in entry.others.iter().enumerate() {
                from_right(ui, |ui| {
                    ui.add_space(8.0);
                    if detour(review, at).is_some()
                        && outlined(ui, "Take this").accessible_name(format!("Take option {}", at + 1)).clicked()
                    {
                        cx.intents.extend(detour(review, at).map(Intent::Plan));
                    }
                    rest(ui, |ui| {
                        ui.horizontal_top(|ui| {
                            badge(ui, cx, *method);
                            prose(ui, text.as_str());
                        })
                    });
                });
            }
        });
    });
}
