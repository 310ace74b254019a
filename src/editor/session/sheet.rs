//! One open canvas: a storyline, a recipe or a usage frame.

use std::sync::Arc;

use eframe::egui::Context;
use rustc_hash::FxHashSet;

use super::Subject;
use crate::check::{self, Fault, Problem};
use crate::editor::canvas::{Canvas, Mark};
use crate::editor::kit::task::{Task, finished};
use crate::layout::{CardKind, Scene, View, WireKind};
use crate::world::{Graph, Index, Item, Kind, Link, Name, Outcome, World};

/// Each step on the way, and the link that leads to it, or none for a step up to a box.
type Path = Vec<(Name, Option<Link>)>;

const LARGE: usize = 800;

struct Drawn {
    scene: Scene,
    subject: Option<Subject>,
    gadget: Option<Subject>,
}

pub struct Sheet {
    pub item: Item,
    /// The canvases that this one was entered from, outermost first.
    pub trail: Vec<Item>,
    pub canvas: Canvas,
    pub subject: Option<Subject>,
    /// For a kept gadget's frame: the gadget with its first cast, which is what is read, played and exported.
    pub gadget: Option<Subject>,
    folded: FxHashSet<Name>,
    drawn_from: Option<Arc<World>>,
    drawing: Option<Task<Drawn>>,
    /// A card to show once the scene has it.
    pub sought: Option<Name>,
    /// The selected step, and its causal path to the ending if it has one.
    pub why: Option<(Name, Option<Path>)>,
    pub is_path_lit: bool,
}

impl Sheet {
    pub fn new(item: Item) -> Self {
        let (trail, canvas, folded, drawn_from, drawing) = Default::default();
        Self {
            item,
            trail,
            canvas,
            subject: None,
            gadget: None,
            folded,
            drawn_from,
            drawing,
            sought: None,
            why: None,
            is_path_lit: false,
        }
    }

    pub fn toggle_folds(&mut self, boxes: &[Name]) {
        let are_folded = boxes.iter().all(|id| self.folded.contains(id));
        self.folded.retain(|id| !boxes.contains(id));
        self.folded.extend(boxes.iter().filter(|_| !are_folded).cloned());
        self.drawn_from = None;
    }

    /// Where the cards stand, for an edit that would otherwise lay the picture out afresh. The two ends keep floating.
    pub fn corners(&self) -> Vec<(Name, i32, i32)> {
        let cards = self
            .canvas
            .scene
            .cards
            .iter()
            // An old picture would put back cards that have been moved since.
            .filter(|_| !self.is_busy())
            .filter(|card| !matches!(card.kind, CardKind::Box | CardKind::Start | CardKind::Ending));
        cards.map(|card| (card.id.clone(), card.rect.min.x.round() as i32, card.rect.min.y.round() as i32)).collect()
    }

    pub fn is_busy(&self) -> bool {
        self.drawing.is_some()
    }

    /// A large plot is laid out in the background, while its old picture stays.
    fn redraw(&mut self, context: &Context, world: &Arc<World>) {
        let (world, item, folded) = (world.clone(), self.item.clone(), self.folded.clone());
        if world.plot(&item).is_some_and(|plot| plot.steps.len() > LARGE) {
            (self.subject, self.gadget) = (None, None);
            self.drawing = Some(Task::spawn(context, move |_| Some(draw(world, &item, &folded))));
        } else {
            self.drawing = None;
            self.take(draw(world, &item, &folded));
        }
    }

    fn take(&mut self, drawn: Drawn) {
        self.canvas.set_scene(drawn.scene);
        (self.subject, self.gadget, self.why) = (drawn.subject, drawn.gadget, None);
    }

    pub fn refresh(
        &mut self,
        context: &Context,
        world: &Arc<World>,
        index: &Index,
        problems: &[Problem],
    ) -> Result<(), String> {
        if !self.drawn_from.as_ref().is_some_and(|drawn| Arc::ptr_eq(drawn, world)) {
            self.drawn_from = Some(world.clone());
            self.redraw(context, world);
        }
        finished(&mut self.drawing).transpose()?.into_iter().for_each(|drawn| self.take(drawn));
        self.sought.take_if(|_| self.drawing.is_none()).iter().for_each(|id| self.canvas.reveal(id));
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
        Ok(())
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

fn draw(world: Arc<World>, item: &Item, folded: &FxHashSet<Name>) -> Drawn {
    let index = Index::new(&world);
    let stored =
        |item: &Item| Some(Subject { world: world.clone(), outcome: Arc::new(Outcome::stored(&index, item)?) });
    let ending = match item.kind {
        Kind::Frame => "Purpose",
        Kind::Recipe => "It must bring about",
        _ => "Ending",
    };
    let (subject, view) = (stored(item), View { canvas: Some(item), folded: Some(folded), ending: Some(ending) });
    let mut scene = subject.as_ref().map(|subject| Scene::new(&index, &subject.outcome.plot, view)).unwrap_or_default();
    // Once a storyline is accepted, its steps are all the author's.
    scene.cards.iter_mut().filter(|_| item.kind == Kind::Storyline).for_each(|card| card.badge = None);
    Drawn {
        scene,
        subject,
        gadget: stored(&Item::new(Kind::Gadget, item.name.clone())).filter(|_| item.kind == Kind::Frame),
    }
}
