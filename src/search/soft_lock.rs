//! Looks through all that free play can reach for a state from which the ending cannot be.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::relaxed::Relaxed;
use super::route::Move;
use super::{Deed, FreePlay, Meter};
use crate::plan::Literal;

const MOST_BYTES: usize = 1 << 30;
/// Once a trap is known, a shorter one of a subtler kind is only looked for in a game this small.
const SMALL_GAME: usize = 30_000;

#[derive(Clone, Debug, PartialEq)]
pub enum SoftLock {
    /// The shortest route found to a hopeless state, and the goals that are lost there, where that is plain.
    Found {
        route: Vec<Deed>,
        lost: Vec<Literal>,
    },
    Never {
        states: usize,
    },
    /// None within this many steps, as far as could be told.
    NotSoFar {
        states: usize,
        depth: usize,
    },
}

/// Each state, with the state and the deed that first led to it.
type States = IndexMap<FixedBitSet, (usize, usize), FxBuildHasher>;

impl FreePlay {
    pub async fn soft_lock(&self, meter: &Meter) -> SoftLock {
        let (task, mut relaxed) = (&self.task, Relaxed::new(&self.task));
        let mut states = States::from_iter([(self.start().0.0, (0, 0))]);
        let (mut edges, mut endings, mut trap) = (Vec::<(u32, u32)>::new(), Vec::new(), None);
        let mut next = 0;
        while let Some((state, _)) = states.get_index(next).map(|(state, from)| (state.clone(), from)) {
            if task.is_ending(&state) {
                endings.push(next as u32);
            } else if relaxed.estimate(&state, 0).is_none() {
                trap.get_or_insert(next);
            } else {
                for (at, deed) in self.operators(&state) {
                    let mut after = state.clone();
                    task.play(&mut after, 0, Move::Insert(at), |_, _| ());
                    let entry = states.entry(after);
                    edges.push((entry.index() as u32, next as u32));
                    entry.or_insert((next, deed));
                    relaxed.work += 80;
                }
            }
            next += 1;
            let is_too_large = states.len() * (task.flags / 8 + 80) + edges.len() * 16 > MOST_BYTES;
            let is_spent = meter.spend(1 + std::mem::take(&mut relaxed.work) / 300).await.is_err();
            if next < states.len() && (is_spent || is_too_large || trap.is_some() && next > SMALL_GAME) {
                let depth = self.route_to(&states, next).len().saturating_sub(1);
                return trap.map_or(SoftLock::NotSoFar { states: next, depth }, |trap| self.found(&states, trap));
            }
        }
        edges.sort_unstable();
        let mut is_safe = vec![false; states.len()];
        while let Some(state) = endings.pop() {
            if !std::mem::replace(&mut is_safe[state as usize], true) {
                let into =
                    edges[edges.partition_point(|edge| edge.0 < state)..].iter().take_while(|edge| edge.0 == state);
                endings.extend(into.map(|edge| edge.1));
            }
        }
        is_safe
            .iter()
            .position(|is_safe| !is_safe)
            .map_or(SoftLock::Never { states: states.len() }, |trap| self.found(&states, trap))
    }

    fn route_to(&self, states: &States, state: usize) -> Vec<Deed> {
        let back = std::iter::successors(Some(state), |&at| Some(states[at].0)).take_while(|&at| at != 0);
        let mut route: Vec<Deed> = back.map(|at| self.task.grounding.deeds[states[at].1].clone()).collect();
        route.reverse();
        route
    }

    fn found(&self, states: &States, trap: usize) -> SoftLock {
        let lost =
            states.get_index(trap).into_iter().flat_map(|(state, _)| Relaxed::new(&self.task).out_of_reach(state));
        SoftLock::Found {
            route: self.route_to(states, trap),
            lost: lost.filter_map(|flag| self.literal(flag)).collect(),
        }
    }
}
