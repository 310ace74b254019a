//! The moves that the scout has yet to try, in two queues that take turns: every move, and the helpful ones again.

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

#[derive(Default)]
pub(super) struct Frontier {
    all: BinaryHeap<Reverse<Pending>>,
    helpful: BinaryHeap<Reverse<Pending>>,
    /// How many turns the helpful queue is owed.
    credit: i64,
    offered: u32,
    is_newest_first: bool,
}

impl Frontier {
    pub fn new(is_newest_first: bool) -> Self {
        Self { is_newest_first, ..Self::default() }
    }

    pub fn offer(&mut self, rank: Cost, from: u32, step: Option<Move>, is_helpful: bool) {
        self.offered += 1;
        let turn = if self.is_newest_first { u32::MAX - self.offered } else { self.offered };
        let pending = Pending { rank, turn, from, step };
        self.put(pending);
        self.helpful.extend(is_helpful.then_some(Reverse(pending)));
    }

    pub fn put(&mut self, pending: Pending) {
        self.all.push(Reverse(pending));
    }

    pub fn favour_helpful(&mut self, turns: i64) {
        self.credit += turns;
    }

    pub fn pop(&mut self) -> Option<Pending> {
        let is_helpfuls_turn = self.credit >= 0 && !self.helpful.is_empty();
        let Reverse(pending) = if is_helpfuls_turn { self.helpful.pop() } else { self.all.pop() }?;
        self.credit += if is_helpfuls_turn { -1 } else { i64::from(pending.step.is_some()) };
        Some(pending)
    }

    pub fn bytes(&self) -> usize {
        (self.all.capacity() + self.helpful.capacity()) * size_of::<Pending>()
    }
}
