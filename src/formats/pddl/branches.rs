//! Turns a formula into its branches: the lists of plain conditions of which one must hold.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::formula::{EQUALS, Effect, Formula, Schema};
use super::vocabulary::Reader;
use crate::world::{Condition, Name, Param, fresh_name, is_variable};

pub(super) const MAX_BRANCHES: usize = 1000;
const MAX_SLOTS: usize = 128;
/// Conditions handled in one import, which bounds both time and memory.
const MAX_WORK: usize = 3_000_000;

pub(super) type Conditions = IndexSet<Condition, FxBuildHasher>;

/// A limit was passed.
pub(super) struct TooBig;

pub(super) type Expanded<T> = Result<T, TooBig>;

pub(super) fn always() -> Vec<Conditions> {
    vec![Conditions::default()]
}

pub(super) fn within_limit<T>(branches: Vec<T>) -> Expanded<Vec<T>> {
    if branches.len() > MAX_BRANCHES { Err(TooBig) } else { Ok(branches) }
}

pub(super) fn either(mut left: Vec<Conditions>, right: Vec<Conditions>) -> Expanded<Vec<Conditions>> {
    if left.first().into_iter().chain(right.first()).any(Conditions::is_empty) {
        return Ok(always());
    }
    left.extend(right);
    within_limit(left)
}

/// What the start says about the facts that no action changes.
struct Statics<'a> {
    facts: FxHashSet<&'a Condition>,
    /// Each predicate that some action gives (`true`) or takes away (`false`).
    changed: FxHashSet<(&'a str, bool)>,
    started: FxHashSet<&'a str>,
    /// The objects that stand at each place of each predicate at the start.
    places: FxHashSet<(&'a str, usize, &'a str)>,
}

impl<'a> Statics<'a> {
    fn new(facts: &'a [Condition], changed: FxHashSet<(&'a str, bool)>) -> Self {
        let mut places = FxHashSet::default();
        for fact in facts {
            places.extend(fact.args.iter().enumerate().map(|(at, arg)| (fact.predicate.as_str(), at, arg.as_str())));
        }
        let started = facts.iter().map(|fact| fact.predicate.as_str()).collect();
        Self { facts: facts.iter().collect(), changed, started, places }
    }

    /// Whether a condition always holds or never does, whatever its variables stand for.
    fn truth(&self, condition: &Condition) -> Option<bool> {
        let predicate = condition.predicate.as_str();
        let is_ground = condition.is_ground();
        let may_start_true = if is_ground {
            self.facts.contains(&Condition { holds: true, ..condition.clone() })
        } else {
            let fits =
                |(at, arg): (usize, &Name)| is_variable(arg) || self.places.contains(&(predicate, at, arg.as_str()));
            self.started.contains(predicate) && condition.args.iter().enumerate().all(fits)
        };
        let is_settled = (is_ground || !may_start_true) && !self.changed.contains(&(predicate, !may_start_true));
        is_settled.then_some(may_start_true == condition.holds)
    }
}

pub(super) struct Expander<'a> {
    reader: &'a Reader,
    facts: &'a [Condition],
    changed: FxHashSet<(&'a str, bool)>,
    /// Made on first use, since most domains never ask.
    statics: Option<Statics<'a>>,
    members: FxHashMap<Name, Rc<[Name]>>,
    /// What each variable stands for, innermost last.
    pub bound: Vec<(Name, Name)>,
    /// The action's parameters, then one for each `exists`. `None` in a goal, which can have no slots.
    pub slots: Option<Vec<Param>>,
    /// Whether `exists` gets a branch for each object, and no slot.
    pub spells_out_exists: bool,
    work: usize,
}

impl<'a> Expander<'a> {
    pub fn new(reader: &'a Reader, facts: &'a [Condition], schemas: &'a [Schema]) -> Self {
        let mut changed = FxHashSet::default();
        for effect in schemas.iter().flat_map(Schema::all_effects) {
            if let Effect::Fact(fact) = effect {
                changed.insert((fact.predicate.as_str(), fact.holds));
            }
        }
        let members = FxHashMap::default();
        Self {
            reader,
            facts,
            changed,
            statics: None,
            members,
            bound: Vec::new(),
            slots: None,
            spells_out_exists: false,
            work: 0,
        }
    }

    pub fn spend(&mut self, work: usize) -> Expanded<()> {
        self.work = self.work.saturating_add(work);
        if self.work > MAX_WORK { Err(TooBig) } else { Ok(()) }
    }

    pub fn is_static(&self, predicate: &str) -> bool {
        !self.changed.contains(&(predicate, true)) && !self.changed.contains(&(predicate, false))
    }

    pub fn members(&mut self, kind: &Name) -> Rc<[Name]> {
        let reader = self.reader;
        self.members.entry(kind.clone()).or_insert_with(|| reader.members(kind).into()).clone()
    }

    pub fn filled(&self, condition: &Condition) -> Condition {
        condition.map_args(|arg| self.bound.iter().rfind(|(name, _)| name == arg).map_or(arg, |(_, to)| to).clone())
    }

    fn truth(&mut self, condition: &Condition, simplify: bool) -> Option<bool> {
        if condition.predicate == EQUALS {
            let is_same = condition.args.first() == condition.args.last();
            return (is_same || condition.is_ground()).then_some(is_same == condition.holds);
        }
        if !simplify {
            return None;
        }
        self.statics.get_or_insert_with(|| Statics::new(self.facts, self.changed.clone())).truth(condition)
    }

    /// Conditions stay as the author wrote them unless `simplify` is set, which it is inside each expansion.
    pub fn branches(&mut self, formula: &Formula, simplify: bool) -> Expanded<Vec<Conditions>> {
        self.spend(1)?;
        let is_conjunction = matches!(formula, Formula::All(_) | Formula::Forall(..));
        let mut found = if is_conjunction { always() } else { Vec::new() };
        match formula {
            Formula::Fact(fact) => {
                let fact = self.filled(fact);
                match self.truth(&fact, simplify) {
                    Some(true) => found = always(),
                    Some(false) => {}
                    None => found.push(Conditions::from_iter([fact])),
                }
            }
            Formula::All(parts) | Formula::Any(parts) => {
                for part in parts {
                    let part = self.branches(part, simplify)?;
                    found = if is_conjunction { self.both(found, &part)? } else { either(found, part)? };
                }
            }
            Formula::Exists(slot, body) if self.slots.is_some() && !self.spells_out_exists => {
                if !self.members(&slot.kind).is_empty() {
                    let witness = self.new_slot(slot)?;
                    found = self.branches_with(slot, witness, body, simplify)?;
                }
            }
            Formula::Forall(slot, body) | Formula::Exists(slot, body) => {
                for object in self.members(&slot.kind).iter() {
                    let part = self.branches_with(slot, object.clone(), body, true)?;
                    found = if is_conjunction { self.both(found, &part)? } else { either(found, part)? };
                }
            }
        }
        Ok(found)
    }

    fn branches_with(
        &mut self,
        slot: &Param,
        value: Name,
        body: &Formula,
        simplify: bool,
    ) -> Expanded<Vec<Conditions>> {
        self.bound.push((slot.name.clone(), value));
        let found = self.branches(body, simplify);
        self.bound.pop();
        found
    }

    fn new_slot(&mut self, like: &Param) -> Expanded<Name> {
        let slots = self.slots.as_mut().filter(|slots| slots.len() < MAX_SLOTS).ok_or(TooBig)?;
        let name = fresh_name(&like.name, |name| slots.iter().any(|slot| slot.name == name));
        slots.push(Param::new(name.clone(), like.kind.clone()));
        let count = slots.len();
        self.spend(count * count)?;
        Ok(name)
    }

    /// The ways in which a branch of each side can hold at once.
    pub fn both(&mut self, left: Vec<Conditions>, right: &[Conditions]) -> Expanded<Vec<Conditions>> {
        let size: usize = right.iter().map(Conditions::len).sum();
        let mut joined = Vec::with_capacity(left.len());
        for mut branch in left {
            self.spend(size + 1)?;
            if right.iter().any(|other| other.is_subset(&branch)) {
                joined.push(branch);
                continue;
            }
            let agrees = |other: &&Conditions| !other.iter().any(|condition| branch.contains(&condition.negated()));
            let agreeing: Vec<&Conditions> = right.iter().filter(agrees).collect();
            let Some((last, others)) = agreeing.split_last() else { continue };
            self.spend(others.len() * branch.len())?;
            for other in others {
                joined.push(branch.iter().chain(other.iter()).cloned().collect());
            }
            // The last takes the branch itself, which keeps a long conjunction linear.
            branch.extend(last.iter().cloned());
            joined.push(branch);
            joined = within_limit(joined)?;
        }
        Ok(joined)
    }
}
