//! One open canvas: a storyline, a recipe or a usage frame.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Subject;
use crate::check::{self, Fault, Problem};
use crate::editor::canvas::{Canvas, Mark};
use crate::layout::{CardKind, Scene, View, WireKind};
use crate::world::{Graph, Index, Item, Kind, Link, Name, Outcome, World};

/// Each step on the way, and the link that leads to it, or none for a step up to a box.
type Path = Vec<(Name, Option<Link>)>;

pub struct Sheet {
    pub item: Item,
    /// The canvases that this one was entered from, outermost first.
    pub trail: Vec<Item>,
    pub canvas: Canvas,
    pub subject: Option<Subject>,
    /// For a kept gadget's frame: the gadget with its first cast, which is what is read, played and exported.
    pub gadget: Option<Subject>,
    folded: FxHashSet<Name>,
    /// A card to show once the scene has it.
    pub sought: Option<Name>,
    /// The selected step, and its causal path to the ending if it has one.
    pub why: Option<(Name, Option<Path>)>,
    pub is_path_lit: bool,
}

impl Sheet {
    pub fn new(item: Item) -> Self {
        let (trail, canvas, folded) = Default::default();
        Self { item, trail, canvas, subject: None, gadget: None, folded, sought: None, why: None, is_path_lit: false }
    }

    pub fn toggle_folds(&mut self, boxes: &[Name]) {
        let are_folded = boxes.iter().all(|id| self.folded.contains(id));
        self.folded.retain(|id| !boxes.contains(id));
        self.folded.extend(boxes.iter().filter(|_| !are_folded).cloned());
        self.subject = None;
    }

    /// Where the cards stand, for an edit that would otherwise lay the picture out afresh. The two ends keep floating.
    pub fn corners(&self) -> Vec<(Name, i32, i32)> {
        let cards = self
            .canvas
            .scene
            .cards
            .iter()
            .filter(|card| !matches!(card.kind, CardKind::Box | CardKind::Start | CardKind::Ending));
        cards.map(|card| (card.id.clone(), card.rect.min.x.round() as i32, card.rect.min.y.round() as i32)).collect()
    }

    pub fn refresh(&mut self, world: &Arc<World>, index: &Index, problems: &[Problem]) {
        if !self.subject.as_ref().is_some_and(|subject| Arc::ptr_eq(&subject.world, world)) {
            let Some(outcome) = Outcome::stored(index, &self.item) else { return };
            let ending = match self.item.kind {
                Kind::Frame => "Purpose",
                Kind::Recipe => "It must bring about",
                _ => "Ending",
            };
            let view = View { canvas: Some(&self.item), folded: Some(&self.folded), ending: Some(ending) };
            self.canvas.set_scene(Scene::new(index, &outcome.plot, view));
            let gadget = Outcome::stored(index, &Item::new(Kind::Gadget, self.item.name.clone()))
                .filter(|_| self.item.kind == Kind::Frame);
            self.gadget = gadget.map(|outcome| Subject { world: world.clone(), outcome: Arc::new(outcome) });
            (self.subject, self.why) = (Some(Subject { world: world.clone(), outcome: Arc::new(outcome) }), None);
        }
        self.sought.take().iter().for_each(|id| self.canvas.reveal(id));
        self.canvas.marks.fill(Mark::Plain);
        for problem in problems.iter().rev().filter(|problem| problem.item == self.item) {
            let mark = match problem.fault {
                Fault::DeadEnd | Fault::Superfluous => Mark::DeadEnd,
                fault if fault.is_error() => Mark::Error,
                _ => Mark::Warning,
            };
            problem
                .steps
                .first()
                .and_then(|id| self.canvas.scene.card_of(id))
                .into_iter()
                .for_each(|card| self.canvas.marks[card] = mark);
        }
        self.trace_selection(index);
    }

    fn trace_selection(&mut self, index: &Index) {
        let selected = self.canvas.selection.first().filter(|_| self.canvas.selection.len() == 1);
        if self.why.as_ref().map(|(id, _)| id) != selected {
            self.why = selected.zip(self.subject.as_ref()).map(|(id, subject)| {
                let graph = Graph::new(index, &subject.outcome.plot);
                let path = graph.node(id).and_then(|node| check::path_to_ending(&graph, node));
                (
                    id.clone(),
                    path.map(|path| path.into_iter().map(|(node, link)| (graph.id(node), link.cloned())).collect()),
                )
            });
        }
        let path = self.why.iter().filter(|_| self.is_path_lit).flat_map(|(_, path)| path.iter().flatten());
        self.canvas.lit_cards = path.clone().filter_map(|(id, _)| self.canvas.scene.card_of(id)).collect();
        self.canvas.lit_wires = path.filter_map(|(_, link)| link.clone().map(WireKind::Causal)).collect();
    }
}
