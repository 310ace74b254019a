//! One round of the scout: a lazy best-first search over states.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::FxBuildHasher;

use super::frontier::{Frontier, Pending};
use super::goal_order::GoalOrder;
use super::landmarks::Landmarks;
use super::novelty::Novelty;
use super::relaxed::Relaxed;
use super::route::{Move, allows};
use super::{Cost, Meter, STEP, Task};

/// What the states and queues of one search may take up.
const MOST_BYTES: usize = 600 << 20;
/// How far over the bound an estimate may be while the old story still has steps to give for free.
const PATIENCE: Cost = 6 * STEP;

/// What it costs to undo a goal that was met too early, and to meet it again.
const REDO: Cost = 4 * STEP;

/// Outweighs any difference in estimates, but not a beat of the old story.
const STALE: Cost = 1 << 19;

/// How a state was reached, and in which round.
#[derive(Clone, Copy)]
struct Visit {
    round: u32,
    parent: u32,
    step: Move,
    cost: Cost,
}

struct Node {
    visit: Visit,
    /// `None` if the ending is out of reach.
    estimate: Option<Cost>,
    /// Its part of [`Scout::helpful`].
    helpful: Range<usize>,
}

/// One search of several, which share their estimates.
#[derive(Clone, Copy)]
pub(super) struct Round {
    /// In tenths. Without one, the search is greedy: only the estimate counts.
    pub weight: Option<Cost>,
    /// Only routes cheaper than this are looked for.
    pub bound: Cost,
    /// Try only the steps that the estimate counts on.
    pub is_narrow: bool,
    /// Pass only through states that an earlier round has seen, which takes no new estimates.
    pub is_confined: bool,
    /// The work that it may do without coming nearer the goal, beyond what it took to get there.
    pub stamina: u64,
    /// The most that is added to a rank by chance.
    pub jitter: Cost,
}

pub(super) struct Scout<'t> {
    pub task: &'t Task,
    relaxed: Relaxed<'t>,
    pub order: GoalOrder,
    pub landmarks: Landmarks,
    /// Each state, with the beat of the old story that comes next.
    nodes: IndexMap<(FixedBitSet, usize), Node, FxBuildHasher>,
    /// The open steps that each estimate counts on, and how much of the rest they spoil, least first.
    helpful: Vec<(u32, u32)>,
    rounds: u32,
}

pub(super) enum Ended {
    Found(Vec<Move>, Cost),
    Exhausted,
    OutOfBudget,
    Stalled,
}

impl Round {
    pub const GREEDY: Self =
        Self { weight: None, bound: Cost::MAX, is_narrow: false, is_confined: false, stamina: u64::MAX, jitter: 0 };

    fn rank(&self, cost: Cost, estimate: Cost) -> Option<Cost> {
        self.weight.map(|weight| cost.saturating_add(estimate.saturating_mul(weight) / 10))
    }
}

impl<'t> Scout<'t> {
    pub fn new(task: &'t Task) -> Self {
        let (order, landmarks, nodes, helpful) = Default::default();
        Self { task, relaxed: Relaxed::new(task), order, landmarks, nodes, helpful, rounds: 0 }
    }

    fn price(&self, step: Move, beat: usize) -> Cost {
        match step {
            Move::Take => 0,
            Move::Skip => self.task.beats[beat].skip.unwrap_or(0),
            Move::Insert(at) => self.task.operators[at as usize].cost,
        }
    }

    fn node(&self, at: u32) -> (&FixedBitSet, usize, &Node) {
        let ((state, beat), node) = self.nodes.get_index(at as usize).expect("nodes are never removed");
        (state, *beat, node)
    }

    /// Returns the state's number, unless this round has reached it as well before.
    fn arrive(&mut self, state: FixedBitSet, beat: usize, visit: Visit, round: Round) -> Option<u32> {
        let (task, relaxed) = (self.task, &mut self.relaxed);
        relaxed.work += 100 + task.flags / 16;
        match self.nodes.entry((state, beat)) {
            Entry::Occupied(mut seen) => {
                let old = &mut seen.get_mut().visit;
                (old.round != visit.round || round.weight.is_some() && visit.cost < old.cost).then_some(())?;
                *old = visit;
                Some(seen.index() as u32)
            }
            Entry::Vacant(_) if round.is_confined => None,
            Entry::Vacant(new) => {
                let (state, first) = (&new.key().0, self.helpful.len());
                let estimate = relaxed.estimate(state, beat);
                let open = relaxed.chosen.ones().filter(|&at| allows(state, &task.operators[at].change));
                self.helpful.extend(open.map(|at| (relaxed.harm_of(at), at as u32)));
                self.helpful[first..].sort_unstable();
                relaxed.work += 100 + 24 * (self.helpful.len() - first);
                Some(new.insert_entry(Node { visit, estimate, helpful: first..self.helpful.len() }).index() as u32)
            }
        }
    }

    fn make(&mut self, parent: u32, step: Move, round: Round) -> Option<u32> {
        let (state, beat, from) = self.node(parent);
        let (mut state, cost) = (state.clone(), from.visit.cost + self.price(step, beat));
        self.task.play(&mut state, beat, step, |_, _| ());
        let visit = Visit { round: self.rounds, parent, step, cost };
        self.arrive(state, beat + usize::from(!matches!(step, Move::Insert(_))), visit, round)
    }

    fn list_unhelpful(&mut self, rest: Pending, round: Round, frontier: &mut Frontier) {
        let (state, _, node) = self.node(rest.from);
        let (helpful, mut work) = (&self.helpful[node.helpful.clone()], 0);
        for at in self.task.open_to(state).filter(|at| helpful.iter().all(|(_, other)| other != at)) {
            let cost = node.visit.cost + self.task.operators[at as usize].cost;
            if cost < round.bound {
                let rank = round.rank(cost, node.estimate.unwrap_or(0)).unwrap_or(rest.rank);
                frontier.put(Pending { rank, step: Some(Move::Insert(at)), ..rest });
            }
            work += 24;
        }
        self.relaxed.work += work + self.task.flags / 4;
    }

    fn moves_to(&self, at: u32) -> Vec<Move> {
        let visit = |at: u32| self.nodes[at as usize].visit;
        let path = std::iter::successors(Some(at), |&at| Some(visit(at).parent)).take_while(|&at| at != 0);
        let mut moves: Vec<Move> = path.map(|at| visit(at).step).collect();
        moves.reverse();
        moves
    }

    pub async fn search(&mut self, round: Round, meter: &Meter) -> Ended {
        self.rounds += 1;
        let (mut chance, began) = (fastrand::Rng::with_seed(self.rounds.into()), meter.used());
        let mut last_gain = began;
        let (task, is_greedy) = (self.task, round.weight.is_none());
        let mut frontier = Frontier::new(if is_greedy && self.landmarks.sets() > 0 { 2 } else { 1 }, is_greedy);
        let cheapest = task.operators.iter().map(|operator| operator.cost).min().unwrap_or(0);
        // The old story is followed at once while it leads no further from the goal, since that is free.
        let mut at_once: Option<(u32, Cost)> = None;
        let mut novelty = Novelty::default();
        let start = Visit { round: self.rounds, parent: 0, step: Move::Take, cost: 0 };
        let mut first = self.arrive(task.first_state(), 0, start, round);
        loop {
            let work = self.relaxed.work / 300;
            self.relaxed.work %= 300;
            let states = (self.nodes.len() + novelty.sets() + self.landmarks.sets()) * (task.flags / 8 + 128);
            if meter.spend(work).await.is_err() || states + 8 * self.helpful.capacity() + frontier.bytes() > MOST_BYTES
            {
                return Ended::OutOfBudget;
            } else if meter.used() - last_gain > round.stamina.saturating_add(last_gain - began) {
                return Ended::Stalled;
            }
            let allowance = at_once.map(|(_, allowance)| allowance);
            let arrival = match (first.take(), at_once.take()) {
                (Some(start), _) => Some(start),
                (_, Some((parent, _))) => self.make(parent, Move::Take, round),
                _ => match frontier.pop() {
                    Some(Pending { from, step: Some(step), .. }) => self.make(from, step, round),
                    Some(rest) => {
                        self.list_unhelpful(rest, round, &mut frontier);
                        continue;
                    }
                    None => return Ended::Exhausted,
                },
            };
            let Some(at) = arrival else { continue };
            let Some((&(ref state, beat), node)) = self.nodes.get_index(at as usize) else { continue };
            let (spent, next) = (node.visit.cost, task.beats.get(beat));
            if next.is_none() && task.is_ending(state) && spent < round.bound {
                return Ended::Found(self.moves_to(at), spent);
            }
            let Some(estimate) = node.estimate else { continue };
            // A greedy search puts getting on with the old story before all else.
            let beats_left = if is_greedy { (task.beats.len() - beat).min(2_000) as Cost } else { 0 };
            let estimate = estimate.saturating_add((beats_left << 20) + REDO * self.order.too_early(state) as Cost);
            let can_take = next.is_some_and(|next| allows(state, &next.change));
            let allowance = allowance.unwrap_or(estimate + 3 * STEP);
            if can_take && (spent == 0 || estimate <= allowance || round.bound < Cost::MAX) {
                at_once = Some((at, allowance));
            }
            // The estimate is for doing it all from here, which later in the old story may be cheaper.
            if spent.saturating_add(estimate) >= round.bound.saturating_add(next.map_or(0, |_| PATIENCE)) {
                continue;
            }
            let ahead =
                if is_greedy { self.landmarks.ahead(at as usize, node.visit.parent as usize, state) } else { 0 };
            if frontier.is_nearer([estimate, ahead]) {
                last_gain = meter.used();
            }
            let is_stale = is_greedy && !novelty.is_new(task, state, estimate);
            let blurred = estimate.saturating_add(chance.u32(..=round.jitter));
            let by_estimate = blurred.saturating_add(if is_stale { STALE } else { 0 });
            let by_landmarks = Cost::from(is_stale) << 31 | ahead << 16 | (blurred / 16).min(0xffff);
            let mut offer = |step: Option<Move>, is_helpful: bool| {
                let price = step.map_or(cheapest, |step| self.price(step, beat));
                let left = estimate.saturating_sub(if is_helpful { price } else { 0 });
                if spent + price < round.bound && (step.is_some() || !round.is_narrow) {
                    frontier.offer(
                        [round.rank(spent + price, left).unwrap_or(by_estimate), by_landmarks],
                        at,
                        step,
                        is_helpful,
                    );
                }
            };
            // Among equals, a step goes first if it spoils less of what the estimate counts on.
            let helpful = self.helpful[node.helpful.clone()].iter().map(|&(_, step)| Some(Move::Insert(step)));
            let steps = [None].into_iter().chain(helpful);
            match is_greedy {
                true => steps.for_each(|step| offer(step, step.is_some())),
                false => steps.rev().for_each(|step| offer(step, step.is_some())),
            }
            if next.is_some_and(|next| next.skip.is_some()) {
                offer(Some(Move::Skip), !can_take);
            }
            if can_take && at_once.is_none() {
                offer(Some(Move::Take), true);
            }
            self.relaxed.work += 24 * node.helpful.len();
        }
    }
}
