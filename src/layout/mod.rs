//! A plot as a picture that needs no window. The canvas and the picture exports both draw it.

mod arrange;
mod cards;
mod geometry;
mod palette;
mod pieces;
mod placing;
mod text;
mod wires;

use rustc_hash::{FxHashMap, FxHashSet};

pub use cards::{BADGE_SIZE, CARD_WIDTH, Card, CardKind, PADDING, PIN_SIZE, Pin, PinState, TITLE_LINE, TITLE_SIZE};
pub use geometry::{Point, Rect};
pub use palette::{Colour, DARK, LIGHT, Palette};
pub use placing::make_room;
pub use text::{REGULAR, SEMIBOLD, can_draw};
pub use wires::{Wire, WireKind};

use crate::world::{Graph, INITIAL, Index, Item, Link, Name, Outcome, Plot, Refinement, Step};

/// Boxes come before the cards inside them, so drawing in order puts each on top of its box.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub cards: Vec<Card>,
    pub wires: Vec<Wire>,
    pub bounds: Rect,
    /// The card that shows each step, which for a folded step is its box.
    shown_by: FxHashMap<Name, usize>,
}

#[derive(Clone, Copy, Default)]
pub struct View<'a> {
    /// The canvas whose stored positions and comment notes apply.
    pub canvas: Option<&'a Item>,
    pub folded: Option<&'a FxHashSet<Name>>,
    /// What to call the last card, if not "Ending".
    pub ending: Option<&'a str>,
}

impl Scene {
    pub fn new(index: &Index, plot: &Plot, view: View) -> Self {
        Self::with_links(index, plot, &[], view)
    }

    /// `passing` links get a wire, but no say in the layout.
    fn with_links(index: &Index, plot: &Plot, passing: &[Link], view: View) -> Self {
        let graph = Graph::new(index, plot);
        let mut scene = Self::default();
        scene.make_cards(index, &graph, view);
        scene.arrange(&graph);
        scene.honour_positions(index.world, view.canvas);
        scene.make_wires(plot, passing);
        scene.show(plot);
        scene
    }

    /// Everything that a result's trace ever shows, so that no card moves while stepping through it.
    pub fn of_trace(index: &Index, outcome: &Outcome, view: View) -> Self {
        let mut all = outcome.plot.clone();
        let (mut steps, mut links) = (outcome.start.steps.clone(), outcome.start.links.clone());
        for refinement in outcome.trace.iter().flat_map(|entry| &entry.refinements) {
            match refinement {
                Refinement::Add(step) => steps.push(Step::clone(step)),
                Refinement::Link(link) => links.push(link.clone()),
                _ => {}
            }
        }
        let mut ids: FxHashSet<Name> = all.steps.iter().map(|step| step.id.clone()).collect();
        steps.retain(|step| ids.insert(step.id.clone()));
        let ghosts: FxHashSet<Name> = steps.iter().map(|step| step.id.clone()).collect();
        let mut known: FxHashSet<Link> = all.links.iter().cloned().collect();
        links.retain(|link| known.insert(link.clone()));
        let (of_ghosts, passing): (Vec<_>, Vec<_>) =
            links.into_iter().partition(|link| ghosts.contains(&link.from) || ghosts.contains(&link.to));
        all.steps.extend(steps);
        all.links.extend(of_ghosts);
        all.goal.extend(outcome.start.goal.iter().filter(|goal| !outcome.plot.goal.contains(goal)).cloned());
        let mut scene = Self::with_links(index, &all, &passing, view);
        scene.show(&outcome.plot);
        scene
    }

    pub fn card_of(&self, id: &str) -> Option<usize> {
        self.shown_by.get(id).copied()
    }

    /// Marks the cards, pins and wires that a plot has, and the needs that it leaves open.
    pub fn show(&mut self, plot: &Plot) {
        let steps: FxHashMap<&Name, &Step> = plot.steps.iter().map(|step| (&step.id, step)).collect();
        let givers: FxHashMap<_, _> = plot.links.iter().map(|link| ((&link.to, &link.condition), &link.from)).collect();
        let used: FxHashSet<_> = plot.links.iter().map(|link| (&link.from, &link.condition)).collect();
        for card in self.cards.iter_mut().filter(|card| !card.is_model) {
            let step = steps.get(&card.id);
            card.is_present =
                step.is_some() || matches!(card.kind, CardKind::Start | CardKind::Ending | CardKind::Note);
            for pin in &mut card.needs {
                pin.state = match givers.get(&(&card.id, &pin.condition)) {
                    Some(from) if *from == INITIAL => PinState::FromStart,
                    Some(_) => PinState::Linked,
                    None if step.is_some_and(|step| step.waived.contains(&pin.condition)) => PinState::Waived,
                    None if !card.is_present
                        || card.kind == CardKind::Ending && !plot.goal.contains(&pin.condition) =>
                    {
                        PinState::Absent
                    }
                    None => PinState::Open,
                };
            }
            for pin in &mut card.gives {
                let key = (&card.id, &pin.condition);
                let is_absent = card.kind == CardKind::Start && !plot.initial.contains(&pin.condition);
                let is_linked = used.contains(&key) || card.kind == CardKind::Box && givers.contains_key(&key);
                pin.state = if is_absent {
                    PinState::Absent
                } else if is_linked {
                    PinState::Linked
                } else {
                    PinState::Unused
                };
            }
        }
        let links: FxHashSet<&Link> = plot.links.iter().collect();
        let orderings: FxHashSet<_> = plot.orderings.iter().map(|order| (&order.before, &order.after)).collect();
        for wire in self.wires.iter_mut().filter(|wire| !self.cards[wire.to].is_model) {
            wire.is_present = match &wire.kind {
                WireKind::Causal(link) => links.contains(link),
                WireKind::Temporal(before, after) => orderings.contains(&(before, after)),
                WireKind::Closure(_) | WireKind::Projection => self.cards[wire.to].is_present,
            };
        }
    }

    /// Sets a prototype's scene above this one, with a line from each of its steps to the step that it became.
    pub fn put_model_above(&mut self, mut model: Self, heading: &str, projections: &[(Name, Name)]) {
        let (first, shift) = (
            self.cards.len(),
            Point::new(self.bounds.min.x - model.bounds.min.x, self.bounds.min.y - model.bounds.max.y - 48.0),
        );
        for (source, step) in projections {
            let ends = model.card_of(source).zip(self.card_of(step));
            self.wires.extend(ends.map(|(from, to)| Wire::projection(first + from, to)));
        }
        for card in &mut model.cards {
            (card.rect, card.is_model, card.parent) =
                (card.rect.moved(shift), true, card.parent.map(|parent| first + parent));
            card.id = format!("{heading}/{}", card.id).into();
            if card.kind == CardKind::Start {
                card.text = heading.to_owned();
                card.title = vec![text::clipped(heading, TITLE_SIZE, true, CARD_WIDTH - 2.0 * PADDING)];
            }
        }
        self.wires.extend(model.wires.into_iter().map(|wire| Wire {
            from: first + wire.from,
            to: first + wire.to,
            lane: wire.lane.map(|y| y + shift.y),
            ..wire
        }));
        self.cards.append(&mut model.cards);
        self.bounds = self.bounds.union(model.bounds.moved(shift));
    }
}
