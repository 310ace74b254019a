//! Plays the scout's moves, and writes down the steps that they amount to.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::task::{Change, Event, Place, Task};
use super::{Agenda, Beat, Deed};
use crate::plan::StepId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Move {
    /// Plays the next beat of the old story.
    Take,
    Skip,
    Insert(u32),
}

/// One step of a route.
#[derive(Clone, Debug)]
pub struct Stop {
    pub deed: Deed,
    /// The step of the plan that it is.
    pub step: Option<StepId>,
    pub start: usize,
    pub end: usize,
    /// The recipe that the scout chose, and the stop that plays each of its steps.
    pub recipe: Option<(usize, Vec<usize>)>,
}

pub(super) type Changes<'t> = smallvec::SmallVec<[&'t Change; 2]>;

pub(super) fn allows(state: &FixedBitSet, change: &Change) -> bool {
    change.needs.iter().all(|&flag| state[flag as usize])
}

impl Task {
    pub(super) fn first_state(&self) -> FixedBitSet {
        let mut state = FixedBitSet::with_capacity(self.flags);
        state.extend(self.start.iter().map(|&flag| flag as usize));
        state
    }

    pub(super) fn is_ending(&self, state: &FixedBitSet) -> bool {
        self.goal.iter().all(|&flag| state[flag as usize])
    }

    /// The operators that could be applied.
    pub(super) fn open_to<'s>(&'s self, state: &'s FixedBitSet) -> impl Iterator<Item = u32> + 's {
        let watchers = state.ones().chain([self.flags]).flat_map(|flag| &self.watchers[flag]);
        watchers.copied().filter(|&at| allows(state, &self.operators[at as usize].change))
    }

    /// Applies changes, and every automatic operator that they let happen.
    pub(super) fn settle<'s>(
        &'s self,
        state: &mut FixedBitSet,
        mut changes: Changes<'s>,
        mut woken: Vec<u32>,
        mut log: impl FnMut(Event),
    ) {
        loop {
            for change in changes.drain(..) {
                change.clears.iter().for_each(|&flag| state.remove(flag as usize));
                change.sets.iter().for_each(|&flag| state.insert(flag as usize));
                let waiting = change.sets.iter().flat_map(|&flag| &self.needed_by[flag as usize]);
                woken.extend(waiting.take_while(|&&at| self.operators[at as usize].is_automatic));
            }
            let Some(operator) = woken.pop().map(|at| &self.operators[at as usize]) else { return };
            if allows(state, &operator.change) {
                log(operator.event);
                changes.push(&operator.change);
            }
        }
    }

    /// Tells `log` of each event, with the places that it filled.
    pub(super) fn play(&self, state: &mut FixedBitSet, beat: usize, step: Move, mut log: impl FnMut(Event, &[Place])) {
        let (change, event, place, deed) = match step {
            Move::Skip => return,
            Move::Take => (&self.beats[beat].change, Event::Note, None, self.beats[beat].deed),
            Move::Insert(at) => {
                let operator = &self.operators[at as usize];
                let deed =
                    if let Event::Play(deed) | Event::Start(deed, _) = operator.event { Some(deed) } else { None };
                (&operator.change, operator.event, operator.place, deed)
            }
        };
        // One step can be part of several recipes at once, but only once of each.
        let mut filled: Vec<Place> = place.into_iter().collect();
        let mut changes = Changes::from_slice(&[change]);
        for (place, filling) in deed.and_then(|deed| self.places.get(&deed)).into_iter().flatten() {
            let is_old_as_root = step == Move::Take && place.parent.is_none();
            if !is_old_as_root && allows(state, filling) && filled.iter().all(|other| other.parent != place.parent) {
                filled.push(*place);
                changes.push(filling);
            }
        }
        log(event, &filled);
        self.settle(state, changes, Vec::new(), |event| log(event, &[]));
    }

    pub(super) fn route(&self, agenda: &Agenda, moves: &[Move]) -> Vec<Stop> {
        let (mut state, mut beat, mut time) = (self.first_state(), 0, 0);
        let mut stops: Vec<Stop> = Vec::new();
        let mut running = FxHashMap::<usize, Vec<usize>>::default();
        let mut old_running = FxHashMap::<StepId, usize>::default();
        for &step in moves {
            let mut old = agenda.beats.get(beat).filter(|_| step == Move::Take);
            self.play(&mut state, beat, step, |event, filled| {
                time += 1;
                let deed = |deed: usize| self.grounding.deeds[deed].clone();
                let (deed, mut step, recipe) = match (old.take(), event) {
                    (Some(Beat::Play(step, deed, _)), _) => (deed.clone(), Some(*step), None),
                    (Some(Beat::Start(step, deed)), _) => {
                        old_running.insert(*step, stops.len());
                        (deed.clone(), Some(*step), None)
                    }
                    (Some(Beat::End(step, ..)), _) => return stops[old_running[step]].end = time,
                    (_, Event::End(deed)) => {
                        // A deed that started over ends from the inside out.
                        for (later, stop) in
                            running.remove(&self.leaders[&deed]).into_iter().flatten().rev().enumerate()
                        {
                            time += usize::from(later > 0);
                            stops[stop].end = time;
                        }
                        return;
                    }
                    (_, Event::Note) => return,
                    (_, Event::Play(at)) => (deed(at), None, None),
                    (_, Event::Start(at, recipe)) => (deed(at), None, Some((recipe, Vec::new()))),
                };
                let this = stops.len();
                for place in filled {
                    match place
                        .parent
                        .and_then(|parent| stops[*running.get(&self.leaders[&parent])?.last()?].recipe.as_mut())
                    {
                        Some((_, players)) => {
                            players.resize(players.len().max(place.number + 1), this);
                            players[place.number] = this;
                        }
                        None => step = agenda.roots[place.number].step,
                    }
                }
                if let Event::Start(deed, _) = event {
                    running.entry(self.leaders[&deed]).or_default().push(this);
                }
                stops.push(Stop { deed, step, start: time, end: time, recipe });
            });
            beat += usize::from(!matches!(step, Move::Insert(_)));
        }
        stops
    }
}
