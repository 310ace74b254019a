//! Finds the causal links of a sequence of steps, and the orderings that keep them safe.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::step_id;
use crate::world::{Condition, GOAL, INITIAL, Link, Name, Ordering};

/// A condition that held when it was needed, and the step that made it so, unless the start did.
type Support = (Option<usize>, Condition);

/// The steps played so far, numbered from 0.
pub(super) struct History {
    /// The facts that hold now.
    state: FxHashSet<Condition>,
    /// The last step to turn each condition from false to true.
    makers: FxHashMap<Condition, usize>,
    supports: Vec<Vec<Support>>,
    gives: Vec<Vec<Condition>>,
}

fn id(step: usize) -> Name {
    step_id(step + 1)
}

impl History {
    pub fn new(facts: &[Condition]) -> Self {
        let state = facts.iter().cloned().collect();
        Self { state, makers: FxHashMap::default(), supports: Vec::new(), gives: Vec::new() }
    }

    pub fn holds(&self, condition: &Condition) -> bool {
        if condition.holds { self.state.contains(condition) } else { !self.state.contains(&condition.negated()) }
    }

    fn supported(&self, needs: Vec<Condition>) -> Vec<Support> {
        let met = needs.into_iter().filter(|need| self.holds(need));
        met.map(|need| (self.makers.get(&need).copied(), need)).collect()
    }

    /// A step has its effects even if a need is open.
    pub fn play(&mut self, needs: Vec<Condition>, gives: Vec<Condition>) {
        let supports = self.supported(needs);
        self.supports.push(supports);
        for effect in &gives {
            let is_change =
                if effect.holds { self.state.insert(effect.clone()) } else { self.state.remove(&effect.negated()) };
            if is_change {
                self.makers.insert(effect.clone(), self.gives.len());
            }
        }
        self.gives.push(gives);
    }

    pub fn finish(mut self, goal: &[Condition]) -> (Vec<Link>, Vec<Ordering>) {
        let ending = self.supported(goal.to_vec());
        self.supports.push(ending);
        let orderings = self.orderings();
        let mut links = Vec::new();
        for (step, supports) in self.supports.into_iter().enumerate() {
            let to = if step == self.gives.len() { GOAL.into() } else { id(step) };
            for (maker, condition) in supports {
                links.push(Link { from: maker.map_or_else(|| INITIAL.into(), id), to: to.clone(), condition });
            }
        }
        (links, orderings)
    }

    /// Keeps each step that undoes a link's condition on the side of the link where the plan had it.
    fn orderings(&self) -> Vec<Ordering> {
        let sources: FxHashSet<(usize, &Condition)> =
            self.supports.iter().flatten().filter_map(|(maker, condition)| Some(((*maker)?, condition))).collect();
        let mut users: FxHashMap<&Condition, Vec<usize>> = FxHashMap::default();
        let mut givers: FxHashMap<&Condition, Vec<usize>> = FxHashMap::default();
        let mut earlier: Vec<FixedBitSet> = Vec::new();
        let mut orderings = Vec::new();
        for (step, (supports, gives)) in self.supports.iter().zip(&self.gives).enumerate() {
            let mut before = FixedBitSet::with_capacity(step);
            for maker in supports.iter().filter_map(|(maker, _)| *maker) {
                before.insert(maker);
                before.union_with(&earlier[maker]);
            }
            let opposites: Vec<Condition> = gives.iter().map(Condition::negated).collect();
            let mut wanted: Vec<(usize, &Condition)> = Vec::new();
            for (effect, opposite) in gives.iter().zip(&opposites) {
                let robbed = users.get(opposite).into_iter().flatten().map(|&user| (user, opposite));
                let rivals = givers.get(opposite).filter(|_| sources.contains(&(step, effect)));
                let rivals = rivals.into_iter().flatten().map(|&rival| (rival, effect));
                wanted.extend(robbed.chain(rivals).filter(|(other, _)| !before.contains(*other)));
            }
            // Latest first, since an ordering from a late step often implies those from earlier ones.
            wanted.sort_by_key(|(other, _)| Reverse(*other));
            for (other, condition) in wanted {
                if !before.put(other) {
                    before.union_with(&earlier[other]);
                    let protects = Some(condition.clone());
                    orderings.push(Ordering { protects, ..Ordering::new(&id(other), &id(step)) });
                }
            }
            earlier.push(before);
            supports.iter().for_each(|(_, need)| users.entry(need).or_default().push(step));
            gives.iter().for_each(|effect| givers.entry(effect).or_default().push(step));
        }
        orderings
    }
}
