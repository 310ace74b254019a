//! The moves that the scout has yet to try. Each ranking has two queues: every move, and the helpful ones again.
//! The rankings take turns, and so do their queues.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Cost;
use super::route::Move;

/// A move not yet made. The least goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pending {
    pub rank: Cost,
    pub turn: u32,
    pub from: u32,
    /// `None` stands for all the unhelpful steps, which are only listed if their turn comes.
    pub step: Option<Move>,
}

#[derive(Clone, Default)]
struct Ranking {
    all: BinaryHeap<Reverse<Pending>>,
    helpful: BinaryHeap<Reverse<Pending>>,
    /// How many turns the helpful queue is owed.
    credit: i64,
    least_left: Option<Cost>,
}

pub(super) struct Frontier {
    rankings: Vec<Ranking>,
    /// The ranking that gave the last move.
    current: usize,
    offered: u32,
    is_greedy: bool,
}

impl Frontier {
    pub fn new(rankings: usize, is_greedy: bool) -> Self {
        Self { rankings: vec![Ranking::default(); rankings], current: 0, offered: 0, is_greedy }
    }

    /// Among equals, a greedy search takes the oldest move first, and any other the newest.
    pub fn offer(&mut self, ranks: [Cost; 2], from: u32, step: Option<Move>, is_helpful: bool) {
        self.offered += 1;
        let turn = if self.is_greedy { self.offered } else { u32::MAX - self.offered };
        for (ranking, rank) in self.rankings.iter_mut().zip(ranks) {
            let pending = Reverse(Pending { rank, turn, from, step });
            ranking.all.push(pending);
            ranking.helpful.extend(is_helpful.then_some(pending));
        }
    }

    /// Adds to the ranking that gave the last move.
    pub fn put(&mut self, pending: Pending) {
        self.rankings[self.current].all.push(Reverse(pending));
    }

    /// Notes what a state has left by each ranking. Where that is less than ever, helpful moves get more turns.
    pub fn is_nearer(&mut self, left: [Cost; 2]) -> bool {
        let mut is_nearer = false;
        for (ranking, left) in self.rankings.iter_mut().zip(left) {
            if ranking.least_left.is_none_or(|least| left < least) {
                (ranking.least_left, is_nearer) = (Some(left), true);
                ranking.credit += if self.is_greedy { 50 } else { 20 };
            }
        }
        is_nearer
    }

    /// Every ranking is offered every move, so once one of them is empty, all moves have been made.
    pub fn pop(&mut self) -> Option<Pending> {
        self.current = (self.current + 1) % self.rankings.len();
        let Ranking { all, helpful, credit, .. } = &mut self.rankings[self.current];
        let is_helpfuls_turn = *credit >= 0 && !helpful.is_empty();
        let Reverse(pending) = if is_helpfuls_turn { helpful.pop() } else { all.pop() }?;
        *credit += if is_helpfuls_turn { -1 } else { i64::from(pending.step.is_some()) };
        Some(pending)
    }

    pub fn bytes(&self) -> usize {
        let room = self.rankings.iter().map(|ranking| ranking.all.capacity() + ranking.helpful.capacity());
        room.sum::<usize>() * size_of::<Pending>()
    }
}
