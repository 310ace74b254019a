//! Finds the facts that could meet a need whose slots are partly filled.

use rustc_hash::FxHashMap;

use super::ground::value;
use crate::plan::{Domain, Literal};

/// Facts' numbers by predicate, and by predicate, position and object.
pub(super) struct FactIndex {
    by_predicate: Vec<Vec<usize>>,
    by_argument: FxHashMap<(u32, u32, u32), Vec<usize>>,
}

impl FactIndex {
    pub fn new(domain: &Domain) -> Self {
        Self { by_predicate: vec![Vec::new(); domain.predicates.len()], by_argument: FxHashMap::default() }
    }

    pub fn add(&mut self, fact: usize, predicate: u32, objects: &[u32]) {
        self.by_predicate[predicate as usize].push(fact);
        for (at, &object) in (0..).zip(objects) {
            self.by_argument.entry((predicate, at, object)).or_default().push(fact);
        }
    }

    fn candidates(&self, need: &Literal, slots: &[Option<u32>]) -> &[usize] {
        let mut shortest = &self.by_predicate[need.predicate as usize][..];
        for (at, &term) in (0..).zip(&need.args) {
            if let Some(object) = value(term, slots) {
                let list = self.by_argument.get(&(need.predicate, at, object)).map_or(&[][..], Vec::as_slice);
                shortest = if list.len() < shortest.len() { list } else { shortest };
            }
        }
        shortest
    }

    /// Which need to match first, and the facts that it could be.
    pub fn narrowest(&self, needs: &[&Literal], slots: &[Option<u32>]) -> Option<(usize, &[usize])> {
        let mut best: Option<(usize, &[usize])> = None;
        for (at, need) in needs.iter().enumerate() {
            let facts = self.candidates(need, slots);
            if facts.len() <= 1 {
                return Some((at, facts));
            }
            best = best.filter(|(_, fewer)| fewer.len() <= facts.len()).or(Some((at, facts)));
        }
        best
    }
}
