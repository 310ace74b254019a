//! Finds every step that could ever happen, by joining needs with the facts reached so far.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use super::fact_index::FactIndex;
use super::{Deed, GroundRecipe, Meter, Spent};
use crate::plan::{Args, Domain, Literal, Schema, Term, Terms, TypeId};

pub(super) const MOST_DEEDS: usize = 1_000_000;
/// Joins for one new fact may look at this many rows.
const MOST_ROWS: usize = 20_000_000;

/// Why a search stopped without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    OutOfBudget,
    /// This schema can be cast in too many ways.
    TooLarge(usize),
}

impl From<Spent> for Halt {
    fn from(_: Spent) -> Self {
        Self::OutOfBudget
    }
}

/// An object for each slot, where one is known.
pub type Partial = SmallVec<[Option<u32>; 8]>;

pub(super) fn value(term: Term, slots: &[Option<u32>]) -> Option<u32> {
    term.as_object().or_else(|| slots[term.as_variable()?])
}

/// Matches terms with objects, and fills slots of the right type.
pub fn bind(domain: &Domain, kinds: &[TypeId], slots: &mut [Option<u32>], terms: &[Term], objects: &[u32]) -> bool {
    terms.iter().zip(objects).all(|(&term, &object)| match (value(term, slots), term.as_variable()) {
        (None, Some(slot)) if domain.fits(object, kinds[slot]) => slots[slot].insert(object) == &object,
        (known, _) => known == Some(object),
    })
}

/// The objects that terms stand for, given a deed's arguments.
pub fn objects_of(terms: &[Term], args: &[u32]) -> Args {
    let mut objects = Args::with_capacity(terms.len());
    for term in terms {
        objects.push(term.as_object().unwrap_or_else(|| args[term.as_variable().unwrap_or(0)]));
    }
    objects
}

/// The objects that terms stand for, if all their slots are filled.
pub fn known_objects(terms: &[Term], slots: &[Option<u32>]) -> Option<Args> {
    terms.iter().map(|&term| value(term, slots)).collect()
}

/// A recipe's slots, with only its parent's arguments filled in.
pub(super) fn opening_slots(count: usize, args: &[u32]) -> Partial {
    (0..count).map(|slot| args.get(slot).copied()).collect()
}

/// Whether objects fit a schema's types and rules.
pub(super) fn suits(domain: &Domain, schema: &Schema, args: &[u32]) -> bool {
    args.iter().zip(&schema.params).all(|(&object, &kind)| domain.fits(object, kind))
        && obeys(&schema.rules, &opening_slots(args.len(), args))
}

pub(super) fn obeys(rules: &[(Term, Term, bool)], slots: &[Option<u32>]) -> bool {
    rules.iter().all(|&(a, b, same)| value(a, slots).zip(value(b, slots)).is_none_or(|(a, b)| (a == b) == same))
}

/// All that can be reached if nothing is ever undone.
#[derive(Clone, Debug, Default)]
pub struct Grounding {
    /// A predicate and its objects. Those of the start come first.
    pub facts: IndexSet<(u32, Args), FxBuildHasher>,
    pub starting: usize,
    pub deeds: IndexSet<Deed, FxBuildHasher>,
    pub by_schema: Vec<Vec<usize>>,
    /// The ways to carry out each abstract deed.
    pub(super) ways: FxHashMap<usize, Arc<[GroundRecipe]>>,
}

struct Joiner<'a> {
    domain: &'a Domain,
    found: Grounding,
    /// The facts taken in so far.
    index: FactIndex,
    rows: usize,
}

impl Grounding {
    /// `uses` says which schemas to ground, and `steps` are the schemas and arguments that a story has already.
    pub async fn new(
        domain: &Domain,
        initial: &[Literal],
        uses: &[bool],
        steps: &[(usize, Terms)],
        meter: &Meter,
    ) -> Result<Self, Halt> {
        let facts: IndexSet<_, _> = initial.iter().map(|fact| (fact.predicate, objects_of(&fact.args, &[]))).collect();
        let by_schema = vec![Vec::new(); domain.schemas.len()];
        let found = Self { starting: facts.len(), facts, by_schema, ..Self::default() };
        let mut joiner = Joiner { domain, found, index: FactIndex::new(domain), rows: 0 };
        (0..joiner.found.starting).for_each(|fact| joiner.take_in(fact));
        let mut woken = vec![Vec::new(); domain.predicates.len()];
        // A box that changes nothing itself is only cast as the story and the recipes above it ask.
        let mut is_on_demand: Vec<bool> = domain
            .schemas
            .iter()
            .map(|schema| schema.is_abstract && !schema.is_free && schema.own_effects().next().is_none())
            .collect();
        steps
            .iter()
            .for_each(|(schema, args)| is_on_demand[*schema] &= args.iter().all(|arg| arg.as_object().is_some()));
        for schema in Vec::from_iter((0..uses.len()).filter(|&schema| uses[schema] && !is_on_demand[schema])) {
            let needs = domain.schemas[schema].needs.iter().filter(|need| need.holds);
            needs.for_each(|need| woken[need.predicate as usize].push((schema, need)));
            joiner.cast(schema, None, meter).await?;
        }
        let mut next = joiner.found.starting;
        while let Some((predicate, objects)) = joiner.found.facts.get_index(next).cloned() {
            joiner.take_in(next);
            for &(schema, need) in &woken[predicate as usize] {
                joiner.cast(schema, Some((need, &objects)), meter).await?;
            }
            next += 1;
        }
        let mut found = joiner.found;
        for (schema, args) in steps {
            if uses[*schema] && is_on_demand[*schema] {
                found.demand(domain, *schema, objects_of(args, &[]));
            }
        }
        is_on_demand.iter_mut().zip(uses).for_each(|(is_on_demand, is_used)| *is_on_demand &= is_used);
        found.cast_recipes(domain, &is_on_demand, meter).await?;
        Ok(found)
    }

    pub fn fact(&self, literal: &Literal, args: &[u32]) -> Option<usize> {
        self.facts.get_index_of(&(literal.predicate, objects_of(&literal.args, args)))
    }
}

impl Joiner<'_> {
    fn take_in(&mut self, fact: usize) {
        let (predicate, objects) = &self.found.facts[fact];
        self.index.add(fact, *predicate, objects);
    }

    /// Finds the deeds of a schema, or those that a new fact allows.
    async fn cast(&mut self, schema: usize, news: Option<(&Literal, &[u32])>, meter: &Meter) -> Result<(), Halt> {
        let (domain, action) = (self.domain, &self.domain.schemas[schema]);
        let mut slots: Partial = smallvec![None; action.params.len()];
        let mut fixed = action.rules.iter().filter(|rule| rule.2).filter_map(|&(a, b, _)| Some((a, b.as_object()?)));
        if !fixed.all(|(term, object)| bind(domain, &action.params, &mut slots, &[term], &[object]))
            || news.is_some_and(|(need, objects)| !bind(domain, &action.params, &mut slots, &need.args, objects))
        {
            return Ok(());
        }
        let mut needs: SmallVec<[&Literal; 12]> = action.needs.iter().filter(|need| need.holds).collect();
        needs.retain(|need| news.is_none_or(|(met, _)| !std::ptr::eq(met, *need)));
        let (mut casts, mut rows) = (Vec::new(), 0);
        self.join(schema, &mut needs, &slots, &mut casts, &mut rows);
        if rows > MOST_ROWS || casts.len() + self.found.deeds.len() > MOST_DEEDS {
            return Err(Halt::TooLarge(schema));
        }
        self.rows += rows;
        for args in casts {
            self.charge(meter).await?;
            self.rows += 4;
            if let (deed, true) = self.found.deeds.insert_full((schema, args.clone())) {
                self.found.by_schema[schema].push(deed);
                let made = action.own_effects().map(|(_, effect)| effect).filter(|effect| effect.holds);
                self.found.facts.extend(made.map(|effect| (effect.predicate, objects_of(&effect.args, &args))));
            }
        }
        Ok(self.charge(meter).await?)
    }

    async fn charge(&mut self, meter: &Meter) -> Result<(), Spent> {
        if self.rows < 256 { Ok(()) } else { meter.spend(std::mem::take(&mut self.rows) / 16).await }
    }

    fn join(&self, schema: usize, needs: &mut [&Literal], slots: &Partial, casts: &mut Vec<Args>, rows: &mut usize) {
        let action = &self.domain.schemas[schema];
        *rows += 1 + needs.len();
        if *rows > MOST_ROWS || casts.len() > MOST_DEEDS || !obeys(&action.rules, slots) {
            return;
        }
        if let Some((at, facts)) = self.index.narrowest(needs, slots) {
            needs.swap(0, at);
            if facts.len() > 2
                && let Some(objects) = known_objects(&needs[0].args, slots)
            {
                if self.found.facts.contains(&(needs[0].predicate, objects)) {
                    self.join(schema, &mut needs[1..], slots, casts, rows);
                }
                return;
            }
            let mut filled = Partial::from_slice(slots);
            *rows += facts.len() / 4;
            for &fact in facts {
                if bind(self.domain, &action.params, &mut filled, &needs[0].args, &self.found.facts[fact].1) {
                    self.join(schema, &mut needs[1..], &filled, casts, rows);
                }
                filled.copy_from_slice(slots);
            }
        } else if let Some(open) = slots.iter().position(Option::is_none) {
            let mut slots = slots.clone();
            for &object in &self.domain.members[action.params[open]] {
                slots[open] = Some(object);
                self.join(schema, &mut [], &slots, casts, rows);
            }
        } else {
            let args: Args = slots.iter().flatten().copied().collect();
            let never = |need: &Literal| {
                !need.holds && !self.domain.is_fluent[need.predicate as usize] && self.found.fact(need, &args).is_some()
            };
            casts.extend((!action.needs.iter().any(never)).then_some(args));
        }
    }
}
