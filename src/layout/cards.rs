//! What each card says, and how large that makes it.

use super::text::{clipped, width, wrapped};
use super::{Point, Rect, Scene, View};
use crate::world::{Condition, Graph, Index, Method, Name, words};

pub const CARD_WIDTH: f32 = 232.0;
pub const PADDING: f32 = 12.0;
pub const TITLE_SIZE: f32 = 13.0;
pub const TITLE_LINE: f32 = 17.0;
pub const PIN_SIZE: f32 = 11.5;
pub const BADGE_SIZE: f32 = 10.5;
const PIN_ROW: f32 = 19.0;
/// The start lists its facts only if they are this few.
const MOST_FACTS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CardKind {
    Step,
    /// An abstract step, drawn round its children.
    Box,
    /// An abstract step that is folded, or has no children yet.
    ClosedBox,
    Start,
    Ending,
    Note,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PinState {
    Open,
    Linked,
    FromStart,
    Waived,
    Unused,
    /// Not part of the plot as it stands now.
    Absent,
}

#[derive(Clone, Debug)]
pub struct Pin {
    pub condition: Condition,
    pub clause: String,
    /// The clause, cut to fit.
    pub label: String,
    pub state: PinState,
}

#[derive(Clone, Debug)]
pub struct Card {
    pub id: Name,
    pub kind: CardKind,
    pub rect: Rect,
    pub text: String,
    /// The text, wrapped to fit.
    pub title: Vec<String>,
    /// A quiet line under the title.
    pub caption: String,
    pub badge: Option<Method>,
    pub needs: Vec<Pin>,
    pub gives: Vec<Pin>,
    pub parent: Option<usize>,
    pub is_present: bool,
    /// Part of a prototype that is shown for comparison.
    pub is_model: bool,
}

impl Card {
    fn new(id: Name, kind: CardKind, text: String) -> Self {
        let (lines, is_bold) = if kind == CardKind::Note { (16, false) } else { (3, true) };
        // A box keeps room for the button that folds it.
        let room =
            CARD_WIDTH - 2.0 * PADDING - if matches!(kind, CardKind::Box | CardKind::ClosedBox) { 16.0 } else { 0.0 };
        Self {
            id,
            kind,
            rect: Rect::default(),
            title: wrapped(&text, TITLE_SIZE, is_bold, room, lines),
            text,
            caption: String::new(),
            badge: None,
            needs: Vec::new(),
            gives: Vec::new(),
            parent: None,
            is_present: true,
            is_model: false,
        }
    }

    /// The height of the title and caption, with the space round them.
    pub fn heading_height(&self) -> f32 {
        18.0 + TITLE_LINE * self.title.len() as f32 + if self.caption.is_empty() { 0.0 } else { 15.0 }
    }

    /// The height of all that it says itself. A box's children come below.
    pub fn own_height(&self) -> f32 {
        let rows = self.needs.len() + self.gives.len();
        self.heading_height() + if rows == 0 { 0.0 } else { PIN_ROW * rows as f32 + 10.0 }
    }

    fn row(&self, row: usize) -> f32 {
        self.rect.min.y + self.heading_height() + 5.0 + PIN_ROW * (row as f32 + 0.5)
    }

    /// Where a wire arrives: at a need, or else beside the title.
    pub fn inlet(&self, need: Option<usize>) -> Point {
        Point::new(self.rect.min.x, need.map_or(self.rect.min.y + 17.0, |need| self.row(need)))
    }

    pub fn outlet(&self, effect: Option<usize>) -> Point {
        Point::new(self.rect.max.x, effect.map_or(self.rect.min.y + 17.0, |effect| self.row(self.needs.len() + effect)))
    }

    /// The badge sits on the top edge.
    pub fn badge_rect(&self) -> Option<Rect> {
        let wide = width(self.badge?.code(), BADGE_SIZE, true) + 12.0;
        Some(Rect::at(Point::new(self.rect.max.x - wide - 10.0, self.rect.min.y - 9.0), wide, 16.0))
    }

    pub fn is_box(&self) -> bool {
        matches!(self.kind, CardKind::Box | CardKind::ClosedBox)
    }
}

fn pins(index: &Index, conditions: &[Condition]) -> Vec<Pin> {
    let pin = |condition: &Condition| {
        let clause = index.clause(condition);
        // Articles are the first thing to go where room is short.
        let room = CARD_WIDTH - 2.0 * PADDING;
        let short = if width(&clause, PIN_SIZE, false) > room {
            format!(" {clause}").replace(" the ", " ")
        } else {
            clause.clone()
        };
        Pin {
            condition: condition.clone(),
            label: clipped(short.trim(), PIN_SIZE, false, room),
            clause,
            state: PinState::Unused,
        }
    };
    conditions.iter().map(pin).collect()
}

impl Scene {
    pub(super) fn make_cards(&mut self, index: &Index, graph: &Graph, view: View) {
        let facts = &graph.plot.initial;
        let mut start = Card::new(graph.id(graph.initial()), CardKind::Start, "Start".to_owned());
        match facts.len() {
            ..=MOST_FACTS => start.gives = pins(index, facts),
            count => start.caption = format!("{count} facts hold"),
        }
        self.add(start);
        for node in graph.order.iter().map(|&moment| graph.node_of[moment]) {
            let Some(step) = graph.step(node).filter(|step| !self.shown_by.contains_key(&step.id)) else { continue };
            let parent = graph.parents[node].iter().find_map(|&parent| self.card_of(&graph.id(parent)));
            if let Some(folded) = parent.filter(|&parent| self.cards[parent].kind != CardKind::Box) {
                self.shown_by.insert(step.id.clone(), folded);
                continue;
            }
            let holds_a_card = graph.children[node].iter().any(|&child| graph.parents[child][0] == node);
            let kind = match graph.is_abstract(node) {
                true if holds_a_card && !view.folded.is_some_and(|folded| folded.contains(&step.id)) => CardKind::Box,
                true => CardKind::ClosedBox,
                false => CardKind::Step,
            };
            let is_gadget = index.world.gadgets.iter().any(|gadget| gadget.action == step.call.name);
            let marks = [
                step.recipe.as_ref().map(|recipe| format!("by “{}”", words(recipe))),
                is_gadget.then(|| "gadget".to_owned()),
                (graph.parents[node].len() > 1).then(|| "shared".to_owned()),
                step.core.then(|| "matters in itself".to_owned()),
                step.pinned.then(|| "pinned".to_owned()),
            ];
            let caption = marks.into_iter().flatten().collect::<Vec<_>>().join(" · ");
            self.add(Card {
                caption: clipped(&caption, PIN_SIZE, false, CARD_WIDTH - 2.0 * PADDING),
                badge: step.method.filter(|method| *method != Method::Original),
                needs: pins(index, &graph.needs[node]),
                gives: pins(index, &graph.gives[node]),
                parent,
                ..Card::new(step.id.clone(), kind, index.title(step))
            });
        }
        let ending = Card::new(graph.id(graph.goal()), CardKind::Ending, view.ending.unwrap_or("Ending").to_owned());
        self.add(Card { needs: pins(index, &graph.plot.goal), ..ending });
        for sticky in index.world.stickies.iter().filter(|sticky| Some(&sticky.on) == view.canvas) {
            self.add(Card::new(sticky.id.clone(), CardKind::Note, sticky.text.clone()));
        }
    }

    fn add(&mut self, mut card: Card) {
        card.rect = Rect::at(Point::default(), CARD_WIDTH, card.own_height());
        self.shown_by.insert(card.id.clone(), self.cards.len());
        self.cards.push(card);
    }
}
