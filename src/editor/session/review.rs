//! A planner's results, and the place that the stepper has reached in one of them.

use std::sync::Arc;

use eframe::egui::Context;
use rustc_hash::FxHashSet;

use super::{Asked, Subject};
use crate::adapt::{Adapted, Failure};
use crate::editor::canvas::{Canvas, Mark};
use crate::gadget::Candidate;
use crate::layout::{Scene, View, WireKind};
use crate::world::{ChangeKind, Condition, Index, Item, Kind, Method, Name, OutcomeKind, Refinement, World, words};

const SECONDS_A_STEP: f64 = 1.6;

pub enum Source {
    Gadget(Box<Candidate>),
    /// A prototype that led nowhere, and the need that stopped it.
    Attempt(Option<Condition>),
    /// A storyline, and whether its world has gained gadgets.
    Storyline(Box<Adapted>, bool),
    /// Only for looking at: a stored trace, or a search that gave up.
    Record,
}

pub struct Proposal {
    pub subject: Subject,
    pub source: Source,
}

pub struct Review {
    /// The world that was planned in. The results are stale once that is no longer the open one.
    pub base: Arc<World>,
    pub asked: Option<Asked>,
    pub proposals: Vec<Proposal>,
    pub failure: Option<Failure>,
    /// Why there is no gadget.
    pub explanation: String,
    pub canvas: Canvas,
    pub chosen: usize,
    /// How many decisions have been made.
    pub position: usize,
    /// While it plays, when the last step was taken.
    pub playing: Option<f64>,
    pub skips_routine: bool,
    pub name: String,
    shown: Option<(usize, usize)>,
    marks: Vec<Mark>,
}

impl Review {
    pub fn new(base: Arc<World>, asked: Option<Asked>, proposals: Vec<Proposal>) -> Self {
        let (failure, explanation, canvas, name, marks) = Default::default();
        let mut review = Self {
            base,
            asked,
            proposals,
            failure,
            explanation,
            canvas,
            chosen: 0,
            position: 0,
            playing: None,
            skips_routine: true,
            name,
            shown: None,
            marks,
        };
        review.choose(0);
        // A planner's thread makes the review, so the first picture is drawn there.
        review.redraw();
        review
    }

    pub fn proposal(&self) -> Option<&Proposal> {
        self.proposals.get(self.chosen)
    }

    pub fn length(&self) -> usize {
        self.proposal().map_or(0, |proposal| proposal.subject.outcome.trace.len())
    }

    pub fn choose(&mut self, at: usize) {
        (self.chosen, self.playing) = (at, None);
        self.position = self.length();
        self.name = match self.proposal() {
            Some(Proposal { subject, source: Source::Storyline(..) }) => {
                self.base.fresh_name(Kind::Storyline, &subject.outcome.name).to_string()
            }
            _ => String::new(),
        };
    }

    /// Takes one step, past any that only link a need to what plainly meets it.
    pub fn step(&mut self, is_forward: bool) {
        let Some(trace) = self.proposal().map(|proposal| &proposal.subject.outcome.trace) else { return };
        let is_stop = |at: &usize| *at == 0 || !self.skips_routine || trace[at - 1].method != Method::Reuse;
        self.position = if is_forward {
            (self.position + 1..trace.len()).find(is_stop).unwrap_or(trace.len())
        } else {
            (0..self.position).rfind(is_stop).unwrap_or(0)
        };
    }

    pub fn toggle_playing(&mut self, now: f64) {
        self.playing = self.playing.is_none().then_some(now);
        if self.playing.is_some() && self.position == self.length() {
            self.position = 0;
        }
    }

    pub fn refresh(&mut self, context: &Context) {
        let now = context.input(|input| input.time);
        if self.playing.is_some_and(|since| now - since >= SECONDS_A_STEP) {
            self.step(true);
            self.playing = (self.position < self.length()).then_some(now);
        }
        self.playing
            .into_iter()
            .for_each(|since| context.request_repaint_after_secs((since + SECONDS_A_STEP - now) as f32));
        self.redraw();
        self.canvas.marks.clone_from(&self.marks);
    }

    fn redraw(&mut self) {
        let Some(subject) = self.proposal().map(|proposal| proposal.subject.clone()) else { return };
        if self.shown.is_none_or(|(chosen, _)| chosen != self.chosen) {
            self.canvas.set_scene(scene_of(&subject));
            self.canvas.camera.is_fitting = true;
        }
        if self.shown.replace((self.chosen, self.position)) != self.shown {
            self.replay(&subject);
        }
    }

    fn replay(&mut self, Subject { outcome, .. }: &Subject) {
        let (canvas, done) = (&mut self.canvas, &outcome.trace[..self.position]);
        canvas.scene.show(&if done.len() == outcome.trace.len() {
            outcome.plot.clone()
        } else {
            outcome.replay(done.len())
        });
        let originals: FxHashSet<&Name> = outcome.start.steps.iter().map(|step| &step.id).collect();
        let relinked: FxHashSet<&Name> = done
            .iter()
            .flat_map(|entry| &entry.refinements)
            .filter_map(|edit| if let Refinement::Link(link) = edit { Some(&link.to) } else { None })
            .collect();
        let changed = |kind| {
            outcome
                .changes
                .iter()
                .filter(|change| change.kind == kind)
                .map(|change| &change.step)
                .collect::<FxHashSet<_>>()
        };
        let (added, rewired) = (changed(ChangeKind::Added), changed(ChangeKind::Rewired));
        let mark = |card: &crate::layout::Card| match () {
            () if !card.is_present && originals.contains(&card.id) => Mark::Removed,
            () if !card.is_present => Mark::Hidden,
            () if added.contains(&card.id) => Mark::Added,
            () if rewired.contains(&card.id) && relinked.contains(&card.id) => Mark::Rewired,
            () => Mark::Plain,
        };
        self.marks = canvas.scene.cards.iter().map(mark).collect();
        let entry = done.last().filter(|_| done.len() < outcome.trace.len() || outcome.kind == OutcomeKind::Gadget);
        canvas.lit_cards = entry
            .into_iter()
            .flat_map(|entry| entry.step.iter().chain(&entry.flaw_at))
            .filter_map(|id| canvas.scene.card_of(id))
            .collect();
        let wire = |edit: &Refinement| match edit {
            Refinement::Link(link) => Some(WireKind::Causal(link.clone())),
            Refinement::Order(order) => Some(WireKind::Temporal(order.before.clone(), order.after.clone())),
            _ => None,
        };
        canvas.lit_wires = entry.into_iter().flat_map(|entry| &entry.refinements).filter_map(wire).collect();
        if let Some(&card) = canvas.lit_cards.first().filter(|_| done.len() < outcome.trace.len()) {
            canvas.camera.bring_into_view(canvas.scene.cards[card].rect, canvas.camera.zoom < 0.25);
        }
    }
}

fn scene_of(Subject { world, outcome }: &Subject) -> Scene {
    let index = Index::new(world);
    let is_gadget = outcome.kind == OutcomeKind::Gadget;
    let view = View {
        canvas: outcome.canvas.as_ref().filter(|_| !is_gadget),
        ending: is_gadget.then_some("The wish"),
        folded: None,
    };
    let mut scene = Scene::of_trace(&index, outcome, view);
    for name in outcome.prototypes.iter().filter(|_| is_gadget) {
        let Some((_, plot)) = index.whole_plot(&Item::new(Kind::Frame, name.clone())) else { continue };
        let sourced = outcome.trace.iter().filter_map(|entry| entry.source.clone().zip(entry.step.clone()));
        let projections: indexmap::IndexSet<(Name, Name)> =
            sourced.filter(|((frame, _), _)| frame == name).map(|((_, source), step)| (source, step)).collect();
        let model = Scene::new(&index, &plot, View { ending: Some("Its purpose"), ..View::default() });
        scene.put_model_above(model, &format!("The {}", words(name)), &Vec::from_iter(projections));
    }
    scene
}
