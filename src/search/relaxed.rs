//! Guesses what is left to do by planning as if nothing were ever undone: the FF heuristic, aimed at the old story.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::containers::{RadixQueue, Table};
use super::task::{Event, Task};
use super::{Cost, Deed, STEP};
use crate::plan::Args;

const NONE: u32 = u32::MAX;
/// A flag that only a later beat can set is used when nothing else will do.
const LATER: Cost = 1 << 24;

/// An operator's unmet needs in the high bits, and its cost so far in the low ones, so that one sum updates both.
type Tally = u64;
const ONE_NEED: Tally = 1 << 48;

/// What the rest of the old story needs of the present, seen from one beat.
#[derive(Clone, Default)]
struct Outlook {
    /// A flag, and whether there is no going on without it.
    wants: Vec<(u32, bool)>,
    /// The cost of the gaps ahead that cannot be closed from here.
    gaps: Cost,
}

pub(super) struct Relaxed<'t> {
    task: &'t Task,
    outlooks: Vec<Outlook>,
    /// Each flag that a beat sets, and the last beat that does.
    set_later: Vec<(u32, usize)>,
    fresh: Vec<Tally>,
    unconditional: Vec<u32>,
    progress: Vec<Tally>,
    /// For each flag, its cost and the operator that sets it.
    reached: Vec<(Cost, u32)>,
    is_wanted: FixedBitSet,
    queue: RadixQueue,
    needed_by: Table,
    sets: Table,
    /// Its first `ready_count` entries are the operators whose needs have just been met.
    ready: Vec<u32>,
    ready_count: usize,
    todo: Vec<u32>,
    /// The operators of the last relaxed plan.
    pub chosen: FixedBitSet,
    pub work: usize,
}

impl<'t> Relaxed<'t> {
    pub fn new(task: &'t Task) -> Self {
        let mut last = vec![None; task.flags];
        for (at, beat) in task.beats.iter().enumerate() {
            beat.change.sets.iter().for_each(|&flag| last[flag as usize] = Some(at));
        }
        let fresh: Vec<_> =
            task.operators.iter().map(|op| op.change.needs.len() as Tally * ONE_NEED + Tally::from(op.cost)).collect();
        Self {
            task,
            outlooks: outlooks(task),
            set_later: last.into_iter().enumerate().filter_map(|(flag, at)| Some((flag as u32, at?))).collect(),
            unconditional: (0..fresh.len() as u32).filter(|&at| fresh[at as usize] < ONE_NEED).collect(),
            progress: fresh.clone(),
            fresh,
            reached: vec![(Cost::MAX, NONE); task.flags],
            is_wanted: FixedBitSet::with_capacity(task.flags),
            queue: RadixQueue::default(),
            needed_by: Table::new(task.needed_by.iter().map(Vec::as_slice)),
            sets: Table::new(task.operators.iter().map(|operator| operator.change.sets.as_slice())),
            ready: vec![0; task.operators.len() + 1],
            ready_count: 0,
            todo: Vec::new(),
            chosen: FixedBitSet::with_capacity(task.operators.len()),
            work: 0,
        }
    }

    /// Adds the operators that a flag completes to `ready`, with no branch for the processor to guess at.
    #[inline]
    fn spread(&mut self, flag: usize, cost: Cost) {
        let (waiting, met) = (self.needed_by.row(flag), ONE_NEED - Tally::from(cost));
        let (progress, ready, mut count) = (&mut self.progress[..], &mut self.ready[..], self.ready_count);
        self.work += 2 + waiting.len();
        for &at in waiting {
            let tally = &mut progress[at as usize];
            *tally -= met;
            ready[count] = at;
            count += usize::from(*tally < ONE_NEED);
        }
        self.ready_count = count;
    }

    #[inline]
    fn fire_ready(&mut self) {
        let (progress, reached) = (&self.progress[..], &mut self.reached[..]);
        self.work += 4 * self.ready_count;
        for &at in &self.ready[..std::mem::take(&mut self.ready_count)] {
            let cost = progress[at as usize].min(Tally::from(Cost::MAX / 4)) as Cost;
            for &flag in self.sets.row(at as usize) {
                if cost < reached[flag as usize].0 {
                    reached[flag as usize] = (cost, at);
                    self.queue.push(cost, flag);
                }
            }
        }
    }

    /// Spreads from a state until this many wanted flags are reached, or nothing more is.
    fn explore(&mut self, state: &FixedBitSet, beat: usize, mut wanted: usize) {
        self.progress.copy_from_slice(&self.fresh);
        self.reached.fill((Cost::MAX, NONE));
        self.queue.clear();
        self.work += (self.fresh.len() + self.reached.len()) / 8;
        for flag in state.ones() {
            self.reached[flag].0 = 0;
            self.spread(flag, 0);
        }
        self.ready[self.ready_count..][..self.unconditional.len()].copy_from_slice(&self.unconditional);
        self.ready_count += self.unconditional.len();
        self.fire_ready();
        let mut has_looked_ahead = false;
        while wanted > 0 {
            match self.queue.pop() {
                Some((cost, flag)) if cost == self.reached[flag as usize].0 => {
                    wanted -= usize::from(self.is_wanted[flag as usize]);
                    self.work += 4;
                    self.spread(flag as usize, cost);
                    self.fire_ready();
                }
                Some(_) => {}
                None if std::mem::replace(&mut has_looked_ahead, true) => break,
                None => {
                    for &(flag, _) in self.set_later.iter().filter(|(_, last)| *last >= beat) {
                        if self.reached[flag as usize].0 == Cost::MAX {
                            self.reached[flag as usize].0 = LATER;
                            self.queue.push(LATER, flag);
                        }
                    }
                }
            }
        }
    }

    /// How many operators of the last relaxed plan need what one of them clears.
    pub fn harm_of(&self, operator: usize) -> u32 {
        let cleared = self.task.operators[operator].change.clears.iter();
        cleared
            .flat_map(|&flag| self.needed_by.row(flag as usize))
            .filter(|&&other| self.chosen[other as usize])
            .count() as u32
    }

    /// The flags of the goal that nothing can set any more.
    pub fn out_of_reach(mut self, state: &FixedBitSet) -> Vec<usize> {
        self.explore(state, 0, 1);
        self.task.goal.iter().map(|&flag| flag as usize).filter(|&flag| self.reached[flag].0 == Cost::MAX).collect()
    }

    /// `None` if the ending is out of reach for certain.
    pub fn estimate(&mut self, state: &FixedBitSet, beat: usize) -> Option<Cost> {
        let outlook = &self.outlooks[beat];
        let mut total = outlook.gaps;
        self.work += outlook.wants.len() / 2;
        self.chosen.clear();
        self.is_wanted.clear();
        self.is_wanted.extend(outlook.wants.iter().map(|(flag, _)| *flag as usize));
        self.is_wanted.difference_with(state);
        match self.is_wanted.count_ones(..) {
            0 => return Some(total),
            missing => self.explore(state, beat, missing),
        }
        self.todo.clear();
        for &(flag, is_vital) in &self.outlooks[beat].wants {
            match self.reached[flag as usize].0 {
                Cost::MAX if is_vital => return None,
                Cost::MAX => total += 2 * STEP,
                _ => self.todo.push(flag),
            }
        }
        while let Some(flag) = self.todo.pop() {
            match self.reached[flag as usize] {
                (0, NONE) => {}
                (_, NONE) => total += STEP,
                (_, at) if !self.chosen.put(at as usize) => {
                    let operator = &self.task.operators[at as usize];
                    total += operator.cost;
                    self.todo.extend(operator.change.needs.iter().copied());
                }
                _ => {}
            }
        }
        Some(total)
    }
}

/// Works backwards from the goal through the beats.
fn outlooks(task: &Task) -> Vec<Outlook> {
    // Whereabouts and the like: there is no use in bringing one about early, since the story moves on from it.
    let predicate = |flag: u32| task.meaning[flag as usize].map(|fact| (task.grounding.facts[fact / 2].0, fact % 2));
    let mut is_fleeting = FixedBitSet::with_capacity(task.flags);
    for change in task.beats.iter().map(|beat| &beat.change) {
        let is_replaced =
            |old: &&u32| change.sets.iter().any(|&new| predicate(new).is_some() && predicate(new) == predicate(**old));
        for &old in
            change.clears.iter().filter(is_replaced).filter(|&&old| !is_fleeting[old as usize]).collect::<Vec<_>>()
        {
            let Some(fact) = task.meaning[old as usize] else { continue };
            let objects = &task.grounding.facts[fact / 2].1;
            let is_sibling = |flag: &usize| {
                let other = task.meaning[*flag].map(|fact| &task.grounding.facts[fact / 2].1);
                predicate(*flag as u32) == predicate(old)
                    && (objects.len() < 2 || other.is_some_and(|o| o[0] == objects[0]))
            };
            is_fleeting.extend((0..task.flags).filter(is_sibling));
        }
    }
    let mut state = task.first_state();
    let mut gaps: Vec<Vec<u32>> = Vec::new();
    let unmet = |needs: &[u32], state: &FixedBitSet| -> Vec<u32> {
        needs.iter().copied().filter(|&flag| is_fleeting[flag as usize] && !state[flag as usize]).collect()
    };
    for change in task.beats.iter().map(|beat| &beat.change) {
        gaps.push(unmet(&change.needs, &state));
        state.extend(change.needs.iter().map(|&flag| flag as usize));
        change.clears.iter().for_each(|&flag| state.remove(flag as usize));
        state.extend(change.sets.iter().map(|&flag| flag as usize));
    }
    gaps.push(unmet(&task.goal, &state));
    let mut outlooks = vec![Outlook { wants: task.goal.iter().map(|&flag| (flag, true)).collect(), gaps: 0 }];
    for (at, beat) in task.beats.iter().enumerate().rev() {
        let mut outlook = outlooks[outlooks.len() - 1].clone();
        let before = outlook.wants.len();
        outlook.wants.retain(|(flag, _)| {
            !gaps[at + 1].contains(flag) && !beat.change.clears.contains(flag) || beat.change.sets.contains(flag)
        });
        outlook.gaps += (before - outlook.wants.len()) as Cost * STEP;
        outlook.wants.retain(|(flag, _)| !beat.change.sets.contains(flag));
        for &flag in &beat.change.needs {
            match outlook.wants.iter_mut().find(|(other, _)| *other == flag) {
                Some((_, is_vital)) => *is_vital |= beat.skip.is_none(),
                None => outlook.wants.push((flag, beat.skip.is_none())),
            }
        }
        outlooks.push(outlook);
    }
    outlooks.reverse();
    outlooks
}

/// What could ever be so, and be done, of all that bears on the goal.
pub struct Reach {
    /// A predicate, its objects, and whether the fact or its denial is meant.
    pub never: FxHashSet<(u32, Args, bool)>,
    pub deeds: FxHashSet<Deed>,
    pub has_ending: bool,
}

impl Task {
    pub fn reach(&self) -> Reach {
        let mut relaxed = Relaxed::new(self);
        relaxed.explore(&self.first_state(), 0, 1);
        let is_reached = |flag: usize| relaxed.reached[flag].0 != Cost::MAX;
        let never =
            (0..self.flags).filter(|&flag| !is_reached(flag)).filter_map(|flag| self.meaning[flag]).map(|fact| {
                let (predicate, objects) = self.grounding.facts[fact / 2].clone();
                (predicate, objects, fact % 2 == 0)
            });
        let fired = self.operators.iter().zip(&relaxed.progress).filter(|(_, tally)| **tally < ONE_NEED);
        let deeds = fired.filter_map(|(operator, _)| match operator.event {
            Event::Play(deed) | Event::End(deed) => Some(self.grounding.deeds[deed].clone()),
            _ => None,
        });
        let has_ending = self.goal.iter().all(|&flag| is_reached(flag as usize));
        Reach { never: never.collect(), deeds: deeds.collect(), has_ending }
    }
}
