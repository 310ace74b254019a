//! A greedy search would comb a plateau, so a state waits unless it has a flag that no state like it had.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{Cost, Task};

#[derive(Default)]
pub(super) struct Novelty {
    seen: FxHashMap<Likeness, FixedBitSet>,
}

#[derive(PartialEq, Eq, Hash)]
enum Likeness {
    Estimate(Cost),
    GoalsMet(usize),
}

impl Novelty {
    pub fn sets(&self) -> usize {
        self.seen.len()
    }

    pub fn is_new(&mut self, task: &Task, state: &FixedBitSet, estimate: Cost) -> bool {
        let met = task.goal.iter().filter(|&&flag| state[flag as usize]).count();
        let mut is_new = false;
        for likeness in [Likeness::Estimate(estimate), Likeness::GoalsMet(met)] {
            let seen = self.seen.entry(likeness).or_default();
            is_new |= !state.is_subset(seen);
            seen.union_with(state);
        }
        is_new
    }
}
