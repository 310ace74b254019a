//! Places cards: time runs left to right in columns, boxes keep their children together, and a long story wraps.

use super::geometry::Grid;
use super::{CARD_WIDTH, CardKind, Point, Rect, Scene};
use crate::world::{Graph, Item, World};

const COLUMN_GAP: f32 = 64.0;
const LANE_GAP: f32 = 36.0;
const ROW_GAP: f32 = 96.0;
const ROW_HEIGHT: f32 = 320.0;
const BOX_PADDING: f32 = 18.0;
/// The shape that a wrapped story aims at.
const ASPECT: f32 = 1.9;
const NEVER_WRAP: usize = 8;
/// With more columns than this, rows are all one length, and boxes are cut to fit.
const LONG_STORY: usize = 14;

/// A card's first and last columns, its height with all inside it, and how far below its parent's top it sits.
#[derive(Clone, Copy)]
struct Slot {
    first: usize,
    last: usize,
    height: f32,
    offset: f32,
}

impl Scene {
    fn columns(&self, graph: &Graph) -> Vec<usize> {
        let card = |moment: usize| self.card_of(&graph.id(graph.node_of[moment])).unwrap_or(0);
        let cards: Vec<usize> = (0..graph.next.len()).map(card).collect();
        let mut is_placed = vec![false; self.cards.len()];
        let (mut earliest, mut columns) = (vec![0; cards.len()], vec![0; self.cards.len()]);
        let mut after = earliest.clone();
        for &moment in &graph.order {
            let card = cards[moment];
            if !std::mem::replace(&mut is_placed[card], true) {
                columns[card] = earliest[moment];
            }
            let is_box = self.cards[card].kind == CardKind::Box;
            after[moment] = if is_box { earliest[moment] } else { columns[card] + 1 };
            graph.next[moment].iter().for_each(|&later| earliest[later] = earliest[later].max(after[moment]));
        }
        // A step that waits for nothing stands just before the first that waits for it.
        let is_first = |moment: &usize| self.cards[cards[*moment]].kind == CardKind::Step && earliest[*moment] == 1;
        for moment in (0..graph.initial()).filter(is_first) {
            let later = graph.next[moment].iter().filter(|&&later| later != graph.goal());
            columns[cards[moment]] = later.map(|&later| earliest[later]).min().map_or(1, |next| next.max(2) - 1);
        }
        columns
    }

    /// Stacks cards where their columns overlap. Returns the height of each column.
    fn stack(cards: &mut [usize], slots: &mut [Slot]) -> Vec<f32> {
        let origin = cards.iter().map(|&card| slots[card].first).min().unwrap_or(0);
        let mut skyline = vec![0.0f32; cards.iter().map(|&card| slots[card].last + 1 - origin).max().unwrap_or(0)];
        cards.sort_by_key(|&card| (slots[card].first, std::cmp::Reverse(slots[card].last)));
        for &card in &*cards {
            let slot = &mut slots[card];
            let under = &mut skyline[slot.first - origin..=slot.last - origin];
            slot.offset = under.iter().copied().fold(0.0, f32::max);
            under.fill(slot.offset + slot.height + LANE_GAP);
        }
        skyline
    }

    pub(super) fn arrange(&mut self, graph: &Graph) {
        let mut columns = self.columns(graph);
        let count = columns.iter().max().map_or(0, |last| last + 1);
        let fixed_rows = (count > LONG_STORY).then(|| (count as f32 * ASPECT * 1.6).sqrt().ceil() as usize);
        if let Some(across) = fixed_rows {
            columns = self.cut_boxes(&columns, across);
        }
        let slot = |(card, &column): (&super::Card, &usize)| Slot {
            first: column,
            last: column,
            height: card.own_height(),
            offset: 0.0,
        };
        let mut slots: Vec<Slot> = self.cards.iter().zip(&columns).map(slot).collect();
        let (mut children, mut outermost) = (vec![Vec::new(); slots.len()], Vec::new());
        for at in (0..slots.len()).rev() {
            children[at].reverse();
            match children[at]
                .iter()
                .map(|&child: &usize| (slots[child].first, slots[child].last))
                .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            {
                Some(span) => {
                    (slots[at].first, slots[at].last) = span;
                    slots[at].height += Self::stack(&mut children[at], &mut slots).into_iter().fold(0.0, f32::max)
                        - LANE_GAP
                        + 2.0 * BOX_PADDING;
                }
                None if self.cards[at].kind == CardKind::Box => self.cards[at].kind = CardKind::ClosedBox,
                None => {}
            }
            self.cards[at].parent.map_or(&mut outermost, |parent| &mut children[parent]).push(at);
        }
        outermost.reverse();
        let skyline = Self::stack(&mut outermost, &mut slots);
        let corners = self.column_corners(&slots, &skyline, fixed_rows);
        for at in 0..slots.len() {
            let corner = corners[slots[at].first];
            let top = self.cards[at].parent.map_or(corner.y, |parent| {
                self.cards[parent].rect.min.y + self.cards[parent].own_height() + BOX_PADDING
            });
            self.cards[at].rect = self.cards[at].rect.placed(Point::new(corner.x, top + slots[at].offset));
        }
    }

    /// The top left of each column, with rows broken only between boxes.
    fn column_corners(&self, slots: &[Slot], skyline: &[f32], fixed_rows: Option<usize>) -> Vec<Point> {
        let mut depths = vec![0.0f32; slots.len()];
        let (mut margins, mut can_break) = (vec![[0.0f32; 2]; skyline.len()], vec![true; skyline.len()]);
        for (at, card) in self.cards.iter().enumerate() {
            depths[at] = card.parent.map_or(0.0, |parent| depths[parent] + BOX_PADDING);
            if card.kind == CardKind::Box {
                let Slot { first, last, .. } = slots[at];
                margins[first][0] = margins[first][0].max(depths[at] + BOX_PADDING);
                margins[last][1] = margins[last][1].max(depths[at] + BOX_PADDING);
                can_break[first + 1..=last].fill(false);
            }
        }
        let typical = skyline.iter().sum::<f32>() / skyline.len() as f32 + ROW_GAP;
        let ideal = (skyline.len() as f32 * typical * ASPECT / (CARD_WIDTH + COLUMN_GAP)).sqrt();
        let rows = if skyline.len() <= NEVER_WRAP { 1.0 } else { (skyline.len() as f32 / ideal).round().max(1.0) };
        let across = (skyline.len() as f32 / rows).ceil() as usize;
        let (mut corners, mut at, mut row_start, mut row_height) = (Vec::new(), Point::default(), 0, 0.0f32);
        for column in 0..skyline.len() {
            let piece = 1 + can_break[column + 1..].iter().take_while(|can| !**can).count();
            let is_full =
                fixed_rows.map_or(column - row_start + piece.div_ceil(2) > across, |across| column % across == 0);
            if can_break[column] && is_full && column > row_start + 1 && column + 1 < skyline.len() {
                (at, row_start, row_height) = (Point::new(0.0, at.y + row_height - LANE_GAP + ROW_GAP), column, 0.0);
            }
            at.x += margins[column][0];
            corners.push(at);
            at.x += CARD_WIDTH + COLUMN_GAP + margins[column][1];
            row_height = row_height.max(skyline[column]);
        }
        corners
    }

    /// Puts cards where the author did, finds the rest a free spot if they have lost theirs, and draws the boxes round.
    pub(super) fn honour_positions(&mut self, world: &World, canvas: Option<&Item>) {
        let mut is_placed: Vec<bool> = self.cards.iter().map(|card| card.kind == CardKind::Box).collect();
        let (mut taken, mut by_hand) = (Grid::default(), 0);
        for position in world.positions.iter().filter(|position| Some(&position.0) == canvas) {
            if let Some(at) = self.card_of(&position.1).filter(|&at| self.cards[at].id == position.1 && !is_placed[at])
            {
                self.cards[at].rect = self.cards[at].rect.placed(Point::new(position.2 as f32, position.3 as f32));
                taken.insert(self.cards[at].rect);
                (is_placed[at], by_hand) = (true, by_hand + 1);
            }
        }
        let ends = (0..self.cards.len())
            .filter(|&at| !is_placed[at] && matches!(self.cards[at].kind, CardKind::Start | CardKind::Ending));
        let floating: Vec<usize> = ends.collect();
        floating.iter().for_each(|&at| is_placed[at] = true);
        let is_mostly_by_hand = by_hand > 0 && by_hand >= is_placed.iter().filter(|is_placed| !**is_placed).count();
        for at in (0..self.cards.len()).filter(|&at| !is_placed[at] && is_mostly_by_hand) {
            let is_near = |other: &usize| {
                !matches!(self.cards[*other].kind, CardKind::Box | CardKind::Start | CardKind::Ending)
                    && self.cards[*other].parent == self.cards[at].parent
            };
            let neighbour = (0..at).rev().find(is_near).map(|other| self.cards[other].rect);
            let mut rect = self.cards[at].rect;
            rect = neighbour.map_or(rect, |near| rect.placed(Point::new(near.max.x + COLUMN_GAP, near.min.y)));
            let header = self.cards[at]
                .parent
                .filter(|_| neighbour.is_none())
                .map_or(0.0, |parent| self.cards[parent].own_height() + BOX_PADDING);
            let room =
                |rect: Rect| Rect { min: rect.min.moved(Point::new(0.0, -header)), ..rect }.grown(LANE_GAP / 2.0);
            while let Some(other) = taken.overlapping(room(rect)).next() {
                rect = rect.placed(Point::new(rect.min.x, other.max.y + LANE_GAP + header));
            }
            taken.insert(rect);
            self.cards[at].rect = rect;
        }
        self.fit_boxes();
        if is_mostly_by_hand {
            floating.into_iter().for_each(|end| self.float(end));
            self.fit_boxes();
        }
    }

    /// Puts the start before the top row of steps, or the ending after the bottom row.
    fn float(&mut self, end: usize) {
        let steps = self.cards.iter().filter(|card| {
            card.parent.is_none() && !matches!(card.kind, CardKind::Start | CardKind::Ending | CardKind::Note)
        });
        let (rects, is_start) = (steps.map(|card| card.rect), self.cards[end].kind == CardKind::Start);
        let Some(all) = rects.clone().reduce(Rect::union) else { return };
        let is_in_row = |rect: &Rect| {
            if is_start { rect.min.y < all.min.y + ROW_HEIGHT } else { rect.max.y > all.max.y - ROW_HEIGHT }
        };
        let row = rects.filter(is_in_row).reduce(Rect::union).unwrap_or(all);
        let x = if is_start { row.min.x - COLUMN_GAP - CARD_WIDTH } else { row.max.x + COLUMN_GAP };
        self.cards[end].rect = self.cards[end].rect.placed(Point::new(x, row.min.y));
    }

    pub fn fit_boxes(&mut self) {
        let mut inside: Vec<Option<Rect>> = vec![None; self.cards.len()];
        for at in (0..self.cards.len()).rev() {
            let card = &mut self.cards[at];
            if let Some(children) = inside[at] {
                card.rect = children.grown(BOX_PADDING);
                card.rect.min.y -= card.own_height();
            }
            card.parent.into_iter().for_each(|parent| {
                inside[parent] = Some(inside[parent].map_or(card.rect, |rect| rect.union(card.rect)))
            });
        }
        self.bounds = self.cards.iter().map(|card| card.rect).reduce(Rect::union).unwrap_or_default();
    }
}
