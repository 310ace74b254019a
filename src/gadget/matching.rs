//! Sees a condition of a prototype as a condition of the gadget, binding what fits and retyping what is merely alike.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::draft::{Casting, Draft, Retyping};
use super::prototype::{Counterpart, Performer, Prototype};
use crate::analogy::{Alignment, Network, align};
use crate::plan::{Domain, GOAL, Literal, PartialPlan, Term, TypeId};
use crate::world::{Index, Name, Request};

/// The least score at which one type may stand in for another.
pub const FLOOR: f32 = 0.2;

/// All that the search for one request knows.
pub struct Workshop<'w> {
    pub index: &'w Index<'w>,
    pub request: &'w Request,
    pub domain: Domain,
    pub network: Network<'w>,
    pub prototypes: Vec<Prototype<'w>>,
    pub given: Vec<Literal>,
    /// The types of the frames' devices and parts, which no step may conjure up.
    pub hardware: Vec<TypeId>,
    /// The library actions that give each predicate and polarity, and by which effect.
    pub givers: FxHashMap<(u32, bool), Vec<(usize, usize)>>,
    predicate_alignments: FxHashMap<(u32, u32), Arc<[Alignment]>>,
    action_alignments: FxHashMap<(usize, usize), Arc<[Alignment]>>,
    /// The options to take at the first decisions.
    pub forced: Vec<usize>,
    /// The draft that got furthest before meeting a need with no repair.
    pub stuck: Option<(Draft, Literal)>,
}

impl<'w> Workshop<'w> {
    pub fn new(index: &'w Index<'w>, request: &'w Request) -> Self {
        let domain = Domain::new(index);
        let mut prototypes: Vec<Prototype> = Vec::new();
        for frame in &index.world.frames {
            prototypes.extend(Prototype::new(index, &domain, frame, prototypes.len()));
        }
        let hardware = prototypes
            .iter()
            .flat_map(|p| (0..p.slots.len()).filter(|&slot| p.is_hardware(slot)).map(|slot| p.slots[slot]));
        let mut givers = FxHashMap::<_, Vec<_>>::default();
        for (at, schema) in
            domain.schemas.iter().enumerate().filter(|(_, schema)| schema.is_free && !schema.is_abstract)
        {
            if index
                .world
                .gadgets
                .iter()
                .all(|gadget| gadget.action != schema.action && gadget.wears_off.as_ref() != Some(&schema.action))
            {
                schema.own_effects().for_each(|(effect, given)| {
                    givers.entry((given.predicate, given.holds)).or_default().push((at, effect))
                });
            }
        }
        Self {
            index,
            request,
            network: Network::new(index),
            given: request.given.iter().map(|fact| domain.literal(fact, &[])).collect(),
            hardware: hardware.filter(|&kind| kind != 0).collect(),
            givers,
            domain,
            prototypes,
            predicate_alignments: FxHashMap::default(),
            action_alignments: FxHashMap::default(),
            forced: Vec::new(),
            stuck: None,
        }
    }

    pub fn blank_draft(&self) -> Draft {
        let goals = self.request.goals.iter().map(|goal| self.domain.literal(goal, &[])).collect();
        Draft {
            plan: PartialPlan::new(self.given.clone(), goals),
            castings: Vec::new(),
            retyped: Vec::new(),
            rewordings: Vec::new(),
            provenance: Vec::new(),
            target: None,
            assumed: Vec::new(),
            is_novel: false,
            decisions: 0,
        }
    }

    /// Gives a prototype's slots their variables. A second prototype shares the first one's device and user.
    pub fn cast(&self, draft: &mut Draft, number: usize) {
        let prototype = &self.prototypes[number];
        let first = draft.castings.first().map(|casting| (&self.prototypes[casting.prototype], casting.slots.clone()));
        let user = |of: &Prototype| (0..of.slots.len()).find(|&slot| of.acts(&self.domain, slot));
        let bindings = &mut draft.plan.bindings;
        let term = |(slot, &kind): (usize, &TypeId)| match &first {
            Some((first, slots)) if slot == prototype.device => slots[first.device],
            Some((first, slots)) if Some(slot) == user(prototype) && user(first).is_some() => {
                slots[user(first).unwrap_or(0)]
            }
            _ if prototype.is_hardware(slot) => bindings.new_object(kind),
            _ => bindings.fresh(kind),
        };
        let slots: Arc<[Term]> = prototype.slots.iter().enumerate().map(term).collect();
        let handler = prototype.handler(&self.domain);
        for (at, &slot) in slots.iter().enumerate().filter(|(at, _)| Some(*at) != handler) {
            let are_apart = (0..at).all(|other| Some(other) == handler || bindings.separate(slot, slots[other]));
            debug_assert!(are_apart, "fresh variables differ");
        }
        draft.castings.push(Casting { prototype: number, slots });
    }

    pub fn predicate_alignments(&mut self, from: u32, to: u32) -> Arc<[Alignment]> {
        let relation = |predicate: u32| self.index.predicate(&self.domain.predicates[predicate as usize]);
        let compute =
            || relation(from).zip(relation(to)).map(|(a, b)| align(a.into(), b.into())).unwrap_or_default().into();
        self.predicate_alignments.entry((from, to)).or_insert_with(compute).clone()
    }

    pub fn action_alignments(&mut self, from: usize, to: usize) -> Arc<[Alignment]> {
        let relation = |schema: usize| self.index.action(&self.domain.schemas[schema].action);
        let compute =
            || relation(from).zip(relation(to)).map(|(a, b)| align(a.into(), b.into())).unwrap_or_default().into();
        self.action_alignments.entry((from, to)).or_insert_with(compute).clone()
    }

    /// The best way to see a counterpart as `condition`, polarity aside: its score, and the draft that results.
    pub fn see_as(&mut self, draft: &Draft, counterpart: &Counterpart, condition: &Literal) -> Option<(f32, Draft)> {
        let mut best: Option<(f32, Draft)> = None;
        for alignment in self.predicate_alignments(counterpart.literal.predicate, condition.predicate).iter() {
            let mut trial = draft.clone();
            let pair = |&(from, to): &(usize, usize)| {
                self.pair(&mut trial, counterpart.prototype, counterpart.literal.args[from], condition.args[to])
            };
            let Some(mut scores) = alignment.pairs.iter().map(pair).collect::<Option<Vec<f32>>>() else { continue };
            scores.sort_by(f32::total_cmp);
            // The weakest pair decides, and each further leap costs a little.
            let leaps: f32 = scores.iter().skip(1).map(|score| 0.45 + 0.55 * score).product();
            let score = alignment.score * scores.first().unwrap_or(&1.0) * leaps;
            if best.as_ref().is_none_or(|(other, _)| score > *other) {
                best = Some((score, trial));
            }
        }
        best
    }

    /// Makes a term of a prototype stand for a term of the gadget. On failure the draft is unchanged.
    pub fn pair(&mut self, draft: &mut Draft, prototype: usize, model: Term, value: Term) -> Option<f32> {
        let term = model.filled(&draft.slots(prototype));
        let bindings = &draft.plan.bindings;
        if bindings.can_unify(&self.domain, &[term], &[value]) {
            let is_bound = draft.plan.bindings.unify(&self.domain, term, value);
            return is_bound.then(|| draft.retyping(term).map_or(1.0, |retyping| retyping.score));
        }
        let slot = model.as_variable()?;
        bindings.as_free(term).filter(|_| draft.retyping(term).is_none())?;
        let (from, to) = (self.prototypes[prototype].slots[slot], bindings.type_of(&self.domain, value));
        let score = self.retyping_score(from, to).filter(|_| !self.domain.is_a(to, from))?;
        let is_one_to_one =
            draft.retyped.iter().filter(|r| r.prototype == prototype).all(|r| (r.from == from) == (r.to == to));
        let stays_a_person =
            !self.prototypes[prototype].acts(&self.domain, slot) || self.index.is_person(&self.domain.types[to]);
        let mut bindings = bindings.clone();
        let is_bent_by_hand = draft.provenance.iter().any(|made| {
            let body = &draft.plan.steps[made.step].body;
            let may_bend = made.source.is_some_and(|(p, model)| {
                made.method != crate::world::Method::A3
                    && self.prototypes[p].steps[model].performer != Performer::Person
            });
            let params = body.schema.iter().flat_map(|&schema| &self.domain.schemas[schema].params);
            !may_bend
                && body
                    .args
                    .iter()
                    .zip(params)
                    .any(|(&arg, &kind)| bindings.are_same(&[arg], &[term]) && !self.domain.is_a(to, kind))
        });
        bindings.retype(term, to);
        (is_one_to_one && stays_a_person && !is_bent_by_hand && bindings.unify(&self.domain, term, value))
            .then_some(())?;
        draft.plan.bindings = bindings;
        draft.retyped.push(Retyping { prototype, term, from, to, score });
        Some(score)
    }

    fn retyping_score(&mut self, from: TypeId, to: TypeId) -> Option<f32> {
        let (from, to): (&Name, &Name) = (&self.domain.types[from], &self.domain.types[to]);
        let score = self.network.score(from, to);
        match self.request.pin.iter().find(|(a, b)| a == from || b == to) {
            _ if self.request.forbid.iter().any(|(a, b)| (a, b) == (from, to)) => None,
            Some((a, b)) => ((a, b) == (from, to)).then_some(score.max(0.65)),
            None => (score >= FLOOR).then_some(score),
        }
    }

    /// The steps that the device itself performs.
    pub fn device_steps(&self, draft: &Draft) -> Vec<usize> {
        let is_device = |&(prototype, model): &(usize, usize)| {
            self.prototypes[prototype].steps[model].performer == Performer::Device
        };
        let projected = draft
            .provenance
            .iter()
            .filter(|made| made.method != crate::world::Method::A3 && made.source.as_ref().is_some_and(is_device));
        projected.map(|made| made.step).collect()
    }

    pub fn device_serves_a_goal(&self, draft: &Draft) -> bool {
        let causes = draft.causes_of(&[GOAL]);
        self.device_steps(draft).iter().any(|step| causes.contains(step))
    }
}
