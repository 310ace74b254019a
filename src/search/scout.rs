//! The forward scout: a lazy best-first search over states, which walks the old story and inserts steps into it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::relaxed::Relaxed;
use super::route::{Move, allows};
use super::{Agenda, Cost, Meter, STEP, Stop, Task};

/// What the states and queues of one search may take up.
const MOST_BYTES: usize = 600 << 20;
/// After a first route is found, this much work may go into finding a nearer one.
const IMPROVEMENT: u64 = 60_000;

/// How far over the bound an estimate may be while the old story still has steps to give for free.
const PATIENCE: Cost = 6 * STEP;

/// Outweighs any difference in estimates, but not a beat of the old story.
const STALE: Cost = 1 << 19;

pub enum Scouted {
    Route(Vec<Stop>),
    /// Every state was looked at.
    Exhausted,
    OutOfBudget,
}

#[derive(Clone, Copy)]
struct Node {
    parent: usize,
    step: Move,
    cost: Cost,
}

/// A move not yet made: its rank, its turn among equals, the node that it starts from, and the move.
type Pending = Reverse<(u32, u32, u32, Move)>;

struct Scout<'t> {
    task: &'t Task,
    relaxed: Relaxed<'t>,
    /// Try only the steps that the estimate counts on.
    is_narrow: bool,
}

enum Ended {
    Found(Vec<Move>, Cost),
    Exhausted,
    OutOfBudget,
}

/// `cares_for_cost` asks for a route near the old story, and not only for a route.
pub async fn scout(task: &Task, agenda: &Agenda, cares_for_cost: bool, meter: &Meter) -> Scouted {
    let mut scout = Scout { task, relaxed: Relaxed::new(task), is_narrow: false };
    let before = meter.used();
    let first_weight = task.beats.iter().any(|beat| beat.deed.is_some()).then_some(40);
    let (mut moves, mut cost) = match scout.search(first_weight, Cost::MAX, meter).await {
        Ended::Found(moves, cost) => (moves, cost),
        Ended::Exhausted => return Scouted::Exhausted,
        Ended::OutOfBudget => return Scouted::OutOfBudget,
    };
    let first = meter.used() - before;
    let improvement = meter.allowing(if cares_for_cost { IMPROVEMENT } else { first.min(IMPROVEMENT) + 500 });
    let is_worth_it = cares_for_cost || task.beats.is_empty();
    for (weight, is_narrow) in
        [(20, true), (14, true), (10, true), (10, false)].into_iter().take(4 * usize::from(is_worth_it))
    {
        scout.is_narrow = is_narrow;
        let budget = improvement.allowing(if is_narrow { IMPROVEMENT } else { IMPROVEMENT / 20 });
        if let Ended::Found(better, less) = scout.search(Some(weight), cost, &budget).await {
            (moves, cost) = (better, less);
        }
    }
    Scouted::Route(task.route(agenda, &moves))
}

impl<'t> Scout<'t> {
    fn price(&self, step: Move, beat: usize) -> Cost {
        match step {
            Move::Take => 0,
            Move::Skip => self.task.beats[beat].skip.unwrap_or(0),
            Move::Insert(at) => self.task.operators[at as usize].cost,
        }
    }

    /// `weight` is in tenths. Without one, only the estimate counts. Only routes cheaper than `bound` are looked for.
    async fn search(&mut self, weight: Option<Cost>, bound: Cost, meter: &Meter) -> Ended {
        let task = self.task;
        let mut nodes = IndexMap::<(FixedBitSet, usize), Node, FxBuildHasher>::default();
        // Every move, and the helpful ones again.
        let mut queues: [BinaryHeap<Pending>; 2] = Default::default();
        let (mut turns, mut serial, mut least) = ([0i64; 2], 0, Cost::MAX);
        // The old story is followed at once while it leads no further from the goal, since that is free.
        let mut at_once: Option<(usize, Cost)> = None;
        let mut seen_at: FxHashMap<Cost, FixedBitSet> = FxHashMap::default();
        let mut arrival = Some(((task.first_state(), 0), Node { parent: 0, step: Move::Take, cost: 0 }));
        loop {
            let allowance = at_once.map(|(_, allowance)| allowance);
            let (key, node) = match arrival.take() {
                Some(start) => start,
                None => {
                    let (parent, step) = match at_once.take() {
                        Some((parent, _)) => (parent, Move::Take),
                        None => {
                            let helpful = usize::from(!queues[1].is_empty() && turns[1] <= turns[0]);
                            turns[helpful] += 1;
                            let Some(Reverse((.., parent, step))) = queues[helpful].pop() else {
                                return Ended::Exhausted;
                            };
                            (parent as usize, step)
                        }
                    };
                    let Some(((state, beat), from)) = nodes.get_index(parent) else { continue };
                    let (mut state, cost) = (state.clone(), from.cost + self.price(step, *beat));
                    task.play(&mut state, *beat, step, |_, _| ());
                    ((state, beat + usize::from(!matches!(step, Move::Insert(_)))), Node { parent, step, cost })
                }
            };
            self.relaxed.work += 150 + task.flags / 16;
            let work = self.relaxed.work / 300;
            self.relaxed.work %= 300;
            let bytes = nodes.len() * (task.flags / 8 + 96) + (queues[0].len() + queues[1].len()) * 40;
            if meter.spend(work).await.is_err() || bytes > MOST_BYTES {
                return Ended::OutOfBudget;
            }
            let at = match nodes.entry(key) {
                Entry::Occupied(seen) if weight.is_none() || seen.get().cost <= node.cost => continue,
                entry => entry.insert_entry(node).index(),
            };
            let Some(((state, beat), _)) = nodes.get_index(at) else { continue };
            if *beat == task.beats.len() && task.is_ending(state) && node.cost < bound {
                let path = std::iter::successors(Some(at), |&at| Some(nodes[at].parent)).take_while(|&at| at != 0);
                let mut moves: Vec<Move> = path.map(|at| nodes[at].step).collect();
                moves.reverse();
                return Ended::Found(moves, node.cost);
            }
            let Some(estimate) = self.relaxed.estimate(state, *beat) else { continue };
            let next = task.beats.get(*beat);
            // A greedy search puts getting on with the old story before all else.
            let beats_left = if weight.is_none() { (task.beats.len() - *beat).min(2_000) as Cost } else { 0 };
            let estimate = estimate.saturating_add(beats_left << 20);
            let can_take = next.is_some_and(|next| allows(state, &next.change));
            let allowance = allowance.unwrap_or(estimate + 3 * STEP);
            if can_take && (node.cost == 0 || estimate <= allowance || bound < Cost::MAX) {
                at_once = Some((at, allowance));
            }
            // The estimate is for doing it all from here, which later in the old story may be cheaper.
            if node.cost.saturating_add(estimate) >= bound.saturating_add(if next.is_some() { PATIENCE } else { 0 }) {
                continue;
            }
            if estimate < least {
                (least, turns[1]) = (estimate, turns[1] - if weight.is_none() { 1000 } else { 20 });
            }
            // A greedy search would comb a plateau, so a state waits unless it has a flag that is new at its estimate.
            let is_stale = weight.is_none() && {
                let seen = seen_at.entry(estimate).or_default();
                let is_stale = state.is_subset(seen);
                seen.union_with(state);
                is_stale
            };
            let greedy_rank = estimate.saturating_add(if is_stale { STALE } else { 0 });
            let mut offer = |step: Move, price: Cost, is_helpful: bool| {
                let (cost, left) = (node.cost + price, estimate.saturating_sub(if is_helpful { price } else { 0 }));
                if cost < bound && (is_helpful || !self.is_narrow || step == Move::Skip) {
                    let rank =
                        weight.map_or(greedy_rank, |weight| cost.saturating_add(left.saturating_mul(weight) / 10));
                    serial += 1;
                    let turn = if weight.is_some() { u32::MAX - serial } else { serial };
                    queues
                        .iter_mut()
                        .take(1 + usize::from(is_helpful))
                        .for_each(|q| q.push(Reverse((rank, turn, at as u32, step))));
                }
            };
            // Among equals, a step goes first if it spoils less of what the estimate counts on.
            let mut open: Vec<(usize, u32)> =
                task.open_to(state).map(|number| (self.relaxed.harm_of(number), number)).collect();
            open.sort_by_key(|&(harm, _)| if weight.is_some() { usize::MAX - harm } else { harm });
            self.relaxed.work += 24 * open.len();
            for (_, number) in open {
                offer(Move::Insert(number), task.operators[number as usize].cost, self.relaxed.chosen[number as usize]);
            }
            next.and_then(|next| next.skip).into_iter().for_each(|price| offer(Move::Skip, price, !can_take));
            if can_take && at_once.is_none() {
                offer(Move::Take, 0, true);
            }
        }
    }
}
