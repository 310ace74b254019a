//! The ways to meet an open condition of a gadget's frame, with their costs.

use std::sync::Arc;

use super::draft::{Decision, Draft, Note, Provenance};
use super::matching::{FLOOR, Workshop};
use super::prototype::{Counterpart, Performer};
use crate::plan::{Body, GOAL, INITIAL, Literal, OrderReason, StepId, Term};
use crate::search::{Cost, Refiner};
use crate::world::{Condition, Method};

/// The least score at which a library action may stand in for a prototype's.
const ACTION_FLOOR: f32 = 0.3;

/// The open condition being repaired, and the options found so far.
struct Options<'d> {
    draft: &'d Draft,
    needer: StepId,
    need: usize,
    condition: Literal,
    found: Vec<(Cost, Decision)>,
}

impl Options<'_> {
    /// Offers a draft in which `giver` meets the need, or in which it is waived.
    fn offer(
        &mut self,
        method: Method,
        cost: f32,
        mut draft: Draft,
        giver: Option<StepId>,
        counterpart: Option<&Counterpart>,
    ) {
        match giver {
            Some(giver) if draft.plan.link(giver, self.needer, self.need).is_none() => return,
            Some(_) => {}
            None => draft.plan.waive(self.needer, self.need),
        }
        let note = Note::Met { needer: self.needer, need: self.need, giver, counterpart: counterpart.cloned() };
        self.found.push(((cost * 100.0).round() as Cost, Decision { method, note, draft: Arc::new(draft), option: 0 }));
    }
}

fn leap(base: f32, score: f32) -> f32 {
    base + 2.0 * (1.0 - score)
}

impl Refiner for Workshop<'_> {
    type Plan = Draft;
    type Repair = Decision;

    fn repairs(&mut self, draft: &mut Draft) -> Option<Vec<(Cost, Decision)>> {
        let mut options = self.options(draft)?;
        if let Some(&forced) = self.forced.get(draft.decisions) {
            options.retain(|(_, decision)| decision.option == forced);
        }
        Some(options)
    }

    fn apply(&mut self, draft: &mut Draft, decision: &Decision) -> Option<()> {
        draft.clone_from(&decision.draft);
        Some(())
    }

    fn estimate(&self, draft: &Draft) -> Cost {
        100 * draft.plan.open.len() as Cost
    }

    fn size(&self, draft: &Draft) -> usize {
        10 + 2 * draft.plan.steps.len()
    }

    fn accepts(&mut self, draft: &Draft) -> bool {
        let start = &draft.plan.steps[INITIAL].body.gives;
        let goals = &draft.plan.steps[GOAL].body.needs;
        let is_contradicted = |fact: &Literal| start.iter().any(|other| draft.are_same(other, &fact.negated()));
        let begs = |(fact, _): &(Literal, Method)| {
            goals.iter().any(|goal| draft.are_same(goal, fact))
                || self.is_among(draft, fact, &self.request.never_assume)
        };
        self.device_serves_a_goal(draft) && !start.iter().any(is_contradicted) && !draft.assumed.iter().any(begs)
    }
}

impl Workshop<'_> {
    /// Every repair of the draft's next flaw, cheapest first.
    pub fn options(&mut self, draft: &Draft) -> Option<Vec<(Cost, Decision)>> {
        let mut base = draft.clone();
        base.plan.log.clear();
        base.decisions += 1;
        // A threat that bindings could still dissolve waits until every need is met.
        let threats = base.plan.threats(&self.domain, usize::MAX);
        let is_certain = |threat: &&crate::plan::Threat| {
            base.plan.bindings.are_same(
                &base.plan.condition(&threat.link).args,
                &base.plan.steps[threat.rival].body.gives[threat.effect].args,
            )
        };
        let open = base.target.as_ref().map(|target| target.0).or(base.plan.open.last().copied());
        let mut found = match (threats.iter().find(is_certain).or(threats.first().filter(|_| open.is_none())), open) {
            (Some(threat), _) => {
                let mut protections = base.plan.protections(threat);
                protections.sort_by_key(|protection| protection.method() != Method::Separate);
                let protect = |protection| {
                    let mut draft = base.clone();
                    draft.plan.protect(threat, protection)?;
                    Some((
                        0,
                        Decision {
                            method: protection.method(),
                            note: Note::Protected(*threat, protection),
                            draft: Arc::new(draft),
                            option: 0,
                        },
                    ))
                };
                protections.into_iter().filter_map(protect).collect()
            }
            (None, Some((needer, need))) => self.meet(base, needer, need),
            (None, None) => return None,
        };
        found.sort_by_key(|(cost, _)| *cost);
        found.iter_mut().enumerate().for_each(|(at, (_, decision))| decision.option = at);
        Some(found)
    }

    fn meet(&mut self, mut draft: Draft, needer: StepId, need: usize) -> Vec<(Cost, Decision)> {
        let target = draft.target.take();
        let mut options = Options {
            draft: &draft,
            needer,
            need,
            condition: draft.plan.need(needer, need).clone(),
            found: Vec::new(),
        };
        if let Some((_, counterpart, is_reversed)) = target {
            let seen = self.see_as(&draft, &counterpart, &options.condition);
            seen.into_iter()
                .for_each(|(score, seen)| self.project(&mut options, &counterpart, score, &seen, is_reversed));
        } else {
            self.reuse(&mut options);
            let counterpart = self.counterpart(&draft, needer, need);
            if let Some((counterpart, score, seen)) = &counterpart {
                self.project(&mut options, counterpart, *score, seen, false);
            }
            self.insert_from_library(&mut options);
            if needer != GOAL {
                self.assume(&mut options, counterpart);
                self.waive(&mut options);
            }
        }
        if options.found.is_empty() && self.stuck.as_ref().is_none_or(|(other, _)| other.decisions < draft.decisions) {
            self.stuck = Some((draft.clone(), options.condition));
        }
        options.found
    }

    /// The condition of a prototype that corresponds to a need, its score, and the draft in which the two are paired.
    fn counterpart(&mut self, draft: &Draft, needer: StepId, need: usize) -> Option<(Counterpart, f32, Draft)> {
        let condition = draft.plan.need(needer, need);
        let made = draft.provenance(needer);
        let candidates: Vec<Counterpart> = match made.and_then(|made| made.source) {
            Some((prototype, model)) if made?.method != Method::A3 => {
                let counterpart = self.prototypes[prototype].steps[model].needs[need].clone();
                let literal = counterpart.literal.filled(&draft.slots(prototype));
                let weakest = literal
                    .args
                    .iter()
                    .filter_map(|&arg| draft.retyping(arg))
                    .map(|retyping| retyping.score)
                    .fold(1.0, f32::min);
                return Some((
                    counterpart,
                    if draft.are_same(&literal, condition) { weakest } else { weakest * 0.8 },
                    draft.clone(),
                ));
            }
            Some((prototype, model)) => self.prototypes[prototype].steps[model].needs.clone(),
            None if needer == GOAL => draft
                .castings
                .iter()
                .flat_map(|c| self.prototypes[c.prototype].uses(c.prototype))
                .map(|(use_, _)| use_)
                .collect(),
            None => draft
                .castings
                .iter()
                .flat_map(|c| &self.prototypes[c.prototype].steps)
                .flat_map(|step| step.needs.clone())
                .collect(),
        };
        let alike = candidates.into_iter().filter(|counterpart| counterpart.literal.holds == condition.holds);
        let seen = alike.filter_map(|counterpart| {
            self.see_as(draft, &counterpart, condition).map(|(score, seen)| (counterpart, score, seen))
        });
        seen.filter(|(_, score, _)| *score >= FLOOR).reduce(|best, other| if other.1 > best.1 { other } else { best })
    }

    /// R1, R2 and R3.
    fn reuse(&mut self, options: &mut Options) {
        let (draft, condition) = (options.draft, options.condition.clone());
        for giver in [INITIAL]
            .into_iter()
            .chain(draft.plan.alive())
            .filter(|&giver| draft.plan.can_precede(giver, options.needer))
            .collect::<Vec<_>>()
        {
            let effects: Vec<Literal> = draft
                .plan
                .own_effects(&self.domain, giver)
                .map(|(_, e)| e.clone())
                .filter(|e| e.is_like(&condition))
                .collect();
            for effect in effects {
                let mut next = draft.clone();
                if draft.plan.bindings.can_unify(&self.domain, &effect.args, &condition.args) {
                    if next.plan.bindings.unify_all(&self.domain, &effect.args, &condition.args) {
                        options.offer(
                            if giver == INITIAL { Method::R1 } else { Method::R2 },
                            0.0,
                            next,
                            Some(giver),
                            None,
                        );
                    }
                } else if let Some(score) = self.bend(&mut next, giver, &effect, &condition) {
                    options.offer(Method::R3, leap(3.0, score), next, Some(giver), None);
                }
            }
        }
    }

    /// Retypes a step already there, so that its effect is the condition. Every link follows its variables.
    fn bend(&mut self, draft: &mut Draft, giver: StepId, effect: &Literal, condition: &Literal) -> Option<f32> {
        let (prototype, model) = draft.provenance(giver).filter(|made| made.method != Method::A3)?.source?;
        if self.prototypes[prototype].steps[model].performer == Performer::Person {
            return None;
        }
        let slots = draft.slots(prototype);
        let as_model = |term: Term| {
            slots.iter().position(|&slot| slot == term).map(Term::variable).or(term.as_object().map(Term::object))
        };
        effect.args.iter().zip(&condition.args).try_fold(1.0f32, |least, (&arg, &value)| {
            Some(least.min(self.pair(draft, prototype, as_model(arg)?, value)?))
        })
    }

    /// A1, A2, A3 and REVERSE.
    fn project(
        &mut self,
        options: &mut Options,
        counterpart: &Counterpart,
        score: f32,
        seen: &Draft,
        is_reversed: bool,
    ) {
        let prototype = counterpart.prototype;
        let Some(model) = counterpart.giver.filter(|&model| seen.projection(prototype, model).is_none()) else {
            return;
        };
        let literal = counterpart.literal.filled(&seen.slots(prototype));
        let is_reworded = !seen.are_same(&literal, &options.condition);
        let by_person = self.prototypes[prototype].steps[model].performer == Performer::Person;
        let is_literal = !is_reworded && (by_person || literal.args.iter().all(|&arg| seen.retyping(arg).is_none()));
        let mut copy = seen.clone();
        let copied = is_literal.then(|| self.copy_step(&mut copy, prototype, model, Method::A1)).flatten();
        if let Some(step) = copied {
            options.offer(Method::A1, 1.0, copy, Some(step), Some(counterpart));
        } else if !by_person {
            let mut next = seen.clone();
            if is_reworded {
                next.rewordings.insert(0, (literal, options.condition.clone()));
                next.is_novel = true;
            }
            if let Some(step) = self.copy_step(&mut next, prototype, model, Method::A2) {
                next.provenance.last_mut().into_iter().for_each(|made| made.is_reversed = is_reversed);
                let (method, base) = if is_reversed { (Method::Reverse, 4.0) } else { (Method::A2, 2.0) };
                options.offer(method, leap(base, score), next, Some(step), Some(counterpart));
            }
        }
        if !is_reversed {
            self.substitute(options, counterpart, model, score, seen, copied.is_some());
        }
    }

    /// Copies a prototype's step into the draft: as it is for A1, or as analogy has bent it for A2.
    pub fn copy_step(&self, draft: &mut Draft, prototype: usize, model: usize, method: Method) -> Option<StepId> {
        let (original, slots) = (&self.prototypes[prototype].steps[model], draft.slots(prototype));
        let schema = &self.domain.schemas[original.schema];
        let args: crate::plan::Terms = original.args.iter().map(|arg| arg.filled(&slots)).collect();
        for ((&arg, &kind), drawn) in args.iter().zip(&schema.params).zip(&original.args) {
            let is_hardware = drawn.as_variable().is_some_and(|slot| self.prototypes[prototype].is_hardware(slot));
            if !is_hardware && !draft.plan.bindings.narrow(&self.domain, arg, kind) && method == Method::A1 {
                return None;
            }
        }
        draft.plan.bindings.obey(&self.domain, &schema.rules, &args).then_some(())?;
        let fill = |literal: &Literal| {
            if method == Method::A1 { literal.filled(&slots) } else { draft.reworded(literal.filled(&slots)) }
        };
        let needs = original.needs.iter().map(|need| fill(&need.literal)).collect();
        let body =
            Body { schema: Some(original.schema), needs, gives: original.gives.iter().map(fill).collect(), args };
        let step = draft.plan.add(body, false);
        self.record(draft, step, method, Some((prototype, model)))
    }

    /// Notes where a step came from, and carries the prototype's temporal links over.
    fn record(
        &self,
        draft: &mut Draft,
        step: StepId,
        method: Method,
        source: Option<(usize, usize)>,
    ) -> Option<StepId> {
        draft.provenance.push(Provenance { step, method, source, closes: None, is_reversed: false });
        let Some((prototype, model)) = source else { return Some(step) };
        for &(before, after) in
            self.prototypes[prototype].orderings.iter().filter(|pair| pair.0 == model || pair.1 == model)
        {
            if let Some((before, after)) = draft.projection(prototype, before).zip(draft.projection(prototype, after)) {
                draft.plan.order(before, after, OrderReason::Authored)?;
            }
        }
        Some(step)
    }

    fn library_givers(&self, condition: &Literal) -> Vec<(usize, usize)> {
        self.givers.get(&(condition.predicate, condition.holds)).cloned().unwrap_or_default()
    }

    /// Adds a library action whose effect is the condition.
    fn add_giver(
        &self,
        draft: &Draft,
        (schema, effect): (usize, usize),
        condition: &Literal,
    ) -> Option<(Draft, StepId)> {
        let definition = &self.domain.schemas[schema];
        let fits = |(arg, &value): (&Term, &Term)| {
            let declared = arg.as_variable().map(|slot| definition.params[slot]);
            draft.plan.bindings.as_free(value).is_some()
                || declared.is_none_or(|kind| self.domain.is_a(draft.plan.bindings.type_of(&self.domain, value), kind))
        };
        definition.gives[effect].args.iter().zip(&condition.args).all(fits).then_some(())?;
        let mut next = draft.clone();
        let args = next.plan.fresh_args(&self.domain, schema);
        let given = definition.gives[effect].filled(&args);
        let step = next.plan.add_action(&self.domain, schema, args)?;
        next.plan.bindings.unify_all(&self.domain, &given.args, &condition.args).then_some((next, step))
    }

    /// Whether a step could only be taken with some other everyday object, which the gadget does not have.
    fn conjures_hardware(&self, draft: &Draft, step: StepId) -> bool {
        let bindings = &draft.plan.bindings;
        let is_slot = |arg: Term| {
            draft.castings.iter().any(|casting| casting.slots.iter().any(|&slot| bindings.are_same(&[slot], &[arg])))
        };
        let is_conjured = |&arg: &Term| {
            bindings.as_free(arg).is_some()
                && self.hardware.contains(&bindings.type_of(&self.domain, arg))
                && !is_slot(arg)
        };
        draft.plan.steps[step].body.args.iter().any(is_conjured)
    }

    /// A3.
    fn substitute(
        &mut self,
        options: &mut Options,
        counterpart: &Counterpart,
        model: usize,
        score: f32,
        seen: &Draft,
        was_copied: bool,
    ) {
        let prototype = counterpart.prototype;
        let original = &self.prototypes[prototype].steps[model];
        let (original_schema, original_args) = (original.schema, original.args.clone());
        let may_repeat = original.performer == Performer::Person && !was_copied;
        for giver in
            self.library_givers(&options.condition).into_iter().filter(|giver| giver.0 != original_schema || may_repeat)
        {
            let Some(alignment) = self
                .action_alignments(original_schema, giver.0)
                .first()
                .filter(|best| best.score >= ACTION_FLOOR)
                .cloned()
            else {
                continue;
            };
            let Some((mut next, step)) = self.add_giver(seen, giver, &options.condition) else { continue };
            let args = next.plan.steps[step].body.args.clone();
            let paired = alignment
                .pairs
                .iter()
                .filter(|&&(from, to)| self.pair(&mut next, prototype, original_args[from], args[to]).is_some())
                .count();
            next.is_novel = true;
            if paired == alignment.pairs.len()
                && !self.conjures_hardware(&next, step)
                && self.record(&mut next, step, Method::A3, Some((prototype, model))).is_some()
            {
                options.offer(Method::A3, leap(3.0, score * alignment.score), next, Some(step), Some(counterpart));
            }
        }
    }

    /// A4.
    fn insert_from_library(&self, options: &mut Options) {
        for giver in self.library_givers(&options.condition) {
            let added = self.add_giver(options.draft, giver, &options.condition);
            if let Some((mut next, step)) = added.filter(|(next, step)| !self.conjures_hardware(next, *step)) {
                self.record(&mut next, step, Method::A4, None);
                options.offer(Method::A4, 6.0, next, Some(step), None);
            }
        }
    }

    /// I1, I2 and I3.
    fn assume(&self, options: &mut Options, counterpart: Option<(Counterpart, f32, Draft)>) {
        let (draft, condition) = (options.draft, options.condition.clone());
        let bears_on = |fact: &Literal| {
            fact.predicate == condition.predicate
                && draft.plan.bindings.can_unify(&self.domain, &fact.args, &condition.args)
        };
        let is_settled = |(fact, _): &(Literal, Method)| {
            draft.are_same(fact, &condition) || draft.are_same(fact, &condition.negated())
        };
        let is_barred = self.is_among(draft, &condition, &self.request.never_assume)
            || draft.castings.len() > 1 && self.is_among(draft, &condition, &self.request.unmet);
        if self.given.iter().any(bears_on) || draft.assumed.iter().any(is_settled) || is_barred {
            return;
        }
        let (method, cost, mut next) = match &counterpart {
            Some((Counterpart { giver: None, .. }, 1.0, seen)) => (Method::I1, 1.0, seen.clone()),
            Some((Counterpart { giver: None, .. }, score, seen)) => (Method::I2, leap(2.0, *score), seen.clone()),
            Some(_) => (Method::I3, 12.0, draft.clone()),
            None => (Method::I3, 4.0, draft.clone()),
        };
        next.plan.assume(condition.clone());
        next.assumed.push((condition, method));
        options.offer(method, cost, next, Some(INITIAL), counterpart.as_ref().map(|(counterpart, ..)| counterpart));
    }

    /// POWER and RELAX.
    fn waive(&self, options: &mut Options) {
        let (draft, condition) = (options.draft, options.condition.clone());
        let mut next = Draft { is_novel: true, ..draft.clone() };
        if self.is_relaxed(draft, &condition) {
            options.offer(Method::Relax, 0.5, next, None, None);
        } else if let Some(denial) = self.denial(draft, &condition).filter(|_| self.is_waivable(&condition))
            && next.plan.bindings.unify_all(&self.domain, &denial.args, &condition.args)
        {
            options.offer(Method::Power, 5.0, next, None, None);
        }
    }

    pub fn denial(&self, draft: &Draft, condition: &Literal) -> Option<&Literal> {
        self.given.iter().find(|fact| {
            fact.is_like(&condition.negated())
                && draft.plan.bindings.can_unify(&self.domain, &fact.args, &condition.args)
        })
    }

    pub fn is_waivable(&self, condition: &Literal) -> bool {
        self.index
            .predicate(&self.domain.predicates[condition.predicate as usize])
            .is_some_and(|predicate| predicate.waivable)
    }

    pub fn is_relaxed(&self, draft: &Draft, condition: &Literal) -> bool {
        self.is_among(draft, condition, &self.request.relax)
    }

    /// Whether a condition matches one of the request's patterns, in which a variable matches anything.
    pub fn is_among(&self, draft: &Draft, condition: &Literal, patterns: &[Condition]) -> bool {
        let written = || self.domain.condition(&draft.plan.bindings.resolved(condition), |term| self.domain.name(term));
        patterns.iter().any(|pattern| pattern.covers(&written()))
    }
}
