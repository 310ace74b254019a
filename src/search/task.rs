//! An agenda as operators over numbered flags. Recipes become flags too, which say what may happen next.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Cost, Grounding, Meter, Spent};

pub(super) type Flags = SmallVec<[u32; 4]>;

#[derive(Clone, Debug, Default)]
pub(super) struct Change {
    pub needs: Flags,
    pub sets: Flags,
    pub clears: Flags,
}

impl Change {
    pub fn and(mut self, other: &Self) -> Self {
        for (own, more) in
            [(&mut self.needs, &other.needs), (&mut self.sets, &other.sets), (&mut self.clears, &other.clears)]
        {
            more.iter().for_each(|&flag| own.push(flag));
        }
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Event {
    Play(usize),
    /// An abstract deed, and its recipe.
    Start(usize, usize),
    End(usize),
    /// Only moves flags.
    Note,
}

/// The place that a step fills: a root, or a step of an abstract deed's recipe.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Place {
    pub parent: Option<usize>,
    pub number: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Operator {
    pub change: Change,
    pub cost: Cost,
    pub event: Event,
    pub place: Option<Place>,
    /// It can do no harm, so it happens as soon as it can.
    pub is_automatic: bool,
}

pub(super) struct TaskBeat {
    pub change: Change,
    pub skip: Option<Cost>,
    /// The deed that it plays or starts, which may fill a place too.
    pub deed: Option<usize>,
}

#[derive(Default)]
pub struct Task {
    pub(super) flags: usize,
    pub(super) start: Flags,
    pub(super) goal: Flags,
    pub(super) operators: Vec<Operator>,
    pub(super) beats: Vec<TaskBeat>,
    /// For each deed, the places that it can fill and the flags that filling them moves.
    pub(super) places: FxHashMap<usize, Vec<(Place, Change)>>,
    /// For each abstract deed, the first of the loop that it is in, or itself.
    pub(super) leaders: FxHashMap<usize, usize>,
    /// For each flag, twice its fact's number, plus one for a denial. Flags of recipes have none.
    pub(super) meaning: Vec<Option<usize>>,
    pub(super) grounding: Grounding,
    /// For each flag, the operators that need it, the automatic ones first.
    pub(super) needed_by: Vec<Vec<u32>>,
    /// For each flag, the operators whose rarest need it is. The last list has those that need nothing.
    pub(super) watchers: Vec<Vec<u32>>,
    /// Whether every possible story is one of its plans, so that finding none is a proof.
    pub is_exact: bool,
}

/// Which operators are worth keeping.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Concern {
    Help,
    HelpAndHarm,
    All,
}

impl Task {
    /// The work of combining a few sets of flags for each of so many operators.
    pub(super) fn pass_work(&self, operators: usize) -> usize {
        1 + operators * (self.flags / 64 + 8) / 200
    }

    /// Drops the operators and flags that neither the goal nor a beat can depend on.
    /// The `closing` flags join the goal only if they matter anyway.
    pub(super) async fn prune(&mut self, concern: Concern, closing: &[u32], meter: &Meter) -> Result<(), Spent> {
        let (is_kept, number) = self.what_matters(concern);
        meter.spend(self.operators.len() / 8).await?;
        let renumber = |flags: &mut Flags| {
            flags.retain(|flag| number[*flag as usize].map(|new| *flag = new).is_some());
            flags.sort_unstable();
            flags.dedup();
        };
        let mut is_kept = is_kept.into_iter();
        self.operators.retain(|_| is_kept.next() == Some(true));
        for places in self.places.values_mut() {
            places.retain(|(_, change)| {
                change.clears.iter().chain(&change.sets).all(|&flag| number[flag as usize].is_some())
            });
        }
        let changes =
            self.operators.iter_mut().map(|op| &mut op.change).chain(self.beats.iter_mut().map(|b| &mut b.change));
        for change in changes.chain(self.places.values_mut().flatten().map(|(_, change)| change)) {
            [&mut change.needs, &mut change.sets, &mut change.clears].into_iter().for_each(renumber);
        }
        self.goal.extend_from_slice(closing);
        renumber(&mut self.goal);
        renumber(&mut self.start);
        self.flags = self.meaning.len();
        meter.spend(self.operators.len() / 16).await?;
        self.make_indexes();
        meter.spend(self.operators.len() / 16).await
    }

    /// Whether each operator stays, and each flag's new number.
    fn what_matters(&mut self, concern: Concern) -> (Vec<bool>, Vec<Option<u32>>) {
        let world_flags = 2 * self.grounding.facts.len();
        let mut movers = vec![SmallVec::<[u32; 4]>::new(); self.flags];
        for (at, Operator { change, .. }) in self.operators.iter().enumerate() {
            let harmed = change.clears.iter().filter(|_| concern != Concern::Help);
            change.sets.iter().chain(harmed).for_each(|&flag| movers[flag as usize].push(at as u32));
        }
        let mut is_settled = self.first_state();
        let changes = self.operators.iter().map(|op| &op.change).chain(self.beats.iter().map(|beat| &beat.change));
        changes.flat_map(|change| &change.clears).for_each(|&flag| is_settled.remove(flag as usize));
        let (mut number, mut is_kept) = (vec![None; self.flags], vec![concern == Concern::All; self.operators.len()]);
        let mut todo: Vec<u32> =
            self.beats.iter().flat_map(|beat| &beat.change.needs).chain(&self.goal).copied().collect();
        todo.extend((0..self.flags as u32).filter(|_| concern == Concern::All));
        while let Some(flag) = todo.pop().map(|flag| flag as usize) {
            if number[flag].is_none() && (!is_settled[flag] || concern == Concern::All) {
                number[flag] = Some(self.meaning.len() as u32);
                self.meaning.push((flag < world_flags).then_some(flag));
                for &at in &movers[flag] {
                    if !std::mem::replace(&mut is_kept[at as usize], true) {
                        todo.extend_from_slice(&self.operators[at as usize].change.needs);
                    }
                }
            }
        }
        (is_kept, number)
    }

    fn make_indexes(&mut self) {
        let mut uses = vec![0u32; self.flags];
        let changes = self.operators.iter().map(|op| &op.change).chain(self.beats.iter().map(|beat| &beat.change));
        changes.flat_map(|change| &change.needs).chain(&self.goal).for_each(|&flag| uses[flag as usize] += 1);
        for operator in self.operators.iter_mut().filter(|operator| operator.is_automatic) {
            let is_own = |flag: u32| {
                uses[flag as usize] == u32::from(operator.change.needs.contains(&flag)) && !self.goal.contains(&flag)
            };
            operator.is_automatic =
                operator.change.clears.iter().all(|&flag| self.meaning[flag as usize].is_none() || is_own(flag));
        }
        (self.needed_by, self.watchers) = (vec![Vec::new(); self.flags], vec![Vec::new(); self.flags + 1]);
        for is_automatic in [true, false] {
            for (at, operator) in
                self.operators.iter().enumerate().filter(|(_, operator)| operator.is_automatic == is_automatic)
            {
                let needs = operator.change.needs.iter().map(|&flag| flag as usize);
                needs.clone().for_each(|flag| self.needed_by[flag].push(at as u32));
                self.watchers[needs.min_by_key(|&flag| uses[flag]).unwrap_or(self.flags)].push(at as u32);
            }
        }
    }
}
