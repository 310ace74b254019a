//! Names the parts of a draft, and writes each decision up as a trace entry.

use super::draft::{Decision, Draft, Note};
use super::matching::Workshop;
use super::prototype::{Counterpart, Performer};
use crate::plan::{Body, Domain, GOAL, INITIAL, Literal, PartialPlan, Scribe, StepId, Term, Words};
use crate::world::{
    self, Analogy, Bent, Call, Index, Kind, Method, Name, Outcome, OutcomeKind, Plot, Step, TraceEntry, capitalised,
    fresh_name, loose, words,
};

pub struct Telling<'a> {
    pub workshop: &'a Workshop<'a>,
    pub draft: &'a Draft,
    pub name: Name,
    /// Each variable or object that the frame has a slot for: the slot's name, and what fills it.
    pub cast: Vec<(Term, Name, Name)>,
}

impl<'a> Telling<'a> {
    pub fn new(workshop: &'a Workshop<'a>, draft: &'a Draft) -> Self {
        let (domain, world, bindings) = (&workshop.domain, workshop.index.world, &draft.plan.bindings);
        let name = gadget_name(workshop, draft);
        let mut slots: Vec<(Term, Name)> = Vec::new();
        for casting in &draft.castings {
            slots.extend(
                casting
                    .slots
                    .iter()
                    .copied()
                    .zip(workshop.prototypes[casting.prototype].frame.cast.iter().map(|slot| slot.name.clone())),
            );
        }
        let bodies = draft.plan.alive().map(|step| &draft.plan.steps[step].body);
        let loose_ends = bodies
            .flat_map(|body| &body.args)
            .map(|&arg| (arg, format!("?{}", domain.types[bindings.type_of(domain, arg)]).into()));
        let device = draft.castings.first().map(|casting| casting.slots[workshop.prototypes[casting.prototype].device]);
        let mut cast: Vec<(Term, Name, Name)> = Vec::new();
        for (term, slot) in slots.into_iter().chain(loose_ends) {
            let resolved = bindings.resolve(term);
            if cast.iter().all(|(other, ..)| *other != resolved) && term.as_object().is_none() {
                let slot =
                    draft.retyping(term).map_or(slot, |retyping| format!("?{}", domain.types[retyping.to]).into());
                let slot = fresh_name(&slot, |name| cast.iter().any(|(_, other, _)| other == name));
                let is_taken = |filler: &str| {
                    world.is_taken(Kind::Object, filler)
                        || filler == name
                        || cast.iter().any(|(.., other)| other == filler)
                };
                let filler = match resolved.as_object() {
                    Some(_) => domain.name(resolved),
                    None if Some(term) == device => name.clone(),
                    None => fresh_name(&slot[1..], is_taken),
                };
                cast.push((resolved, slot, filler));
            }
        }
        Self { workshop, draft, name, cast }
    }

    pub fn prototype_name(&self, prototype: usize) -> String {
        words(&self.workshop.prototypes[prototype].frame.name)
    }

    fn model_title(&self, prototype: usize, model: usize) -> String {
        format!("“{}”", self.index().title(self.workshop.prototypes[prototype].steps[model].drawn))
    }

    fn model_clause(&self, counterpart: &Counterpart) -> String {
        let cast = &self.workshop.prototypes[counterpart.prototype].frame.cast;
        let name =
            |term: Term| term.as_variable().map_or_else(|| self.domain().name(term), |slot| cast[slot].name.clone());
        self.index().clause(&self.domain().condition(&counterpart.literal, name))
    }

    /// What a decision does, in a sentence that can also stand as one of the other options.
    fn deed(&self, decision: &Decision) -> String {
        match &decision.note {
            Note::Met { needer, need, giver, .. } => {
                let (clause, giver) = (
                    self.clause(self.plan().need(*needer, *need)),
                    giver.map(|giver| self.quoted(giver)).unwrap_or_default(),
                );
                match decision.method {
                    Method::A1 => format!("Copy {giver}."),
                    Method::A2 => format!("Bend it into {giver}."),
                    Method::Reverse => format!("Run it backwards: {giver}."),
                    Method::A3 | Method::A4 => format!("Add {giver}."),
                    Method::R1 => format!("Use the fact that {clause}."),
                    Method::R2 => format!("{giver} gives that already."),
                    Method::R3 => format!("Bend {giver}, which is already there."),
                    Method::Power | Method::Relax => "Do without it.".to_owned(),
                    _ => format!("Assume that {clause}."),
                }
            }
            Note::Protected(threat, protection) => {
                protection.describe(&self.quoted(threat.link.from), &self.quoted(threat.link.to))
            }
            _ => String::new(),
        }
    }

    fn why(&self, decision: &Decision, likeness: &str) -> String {
        match &decision.note {
            Note::Met { needer, need, giver, counterpart } => {
                let clause = self.clause(self.plan().need(*needer, *need));
                let want = if *needer == GOAL {
                    format!("The wish is that {clause}.")
                } else {
                    format!("{} needs that {clause}.", self.quoted(*needer))
                };
                format!("{want} {}", self.because(decision, *giver, counterpart.as_ref(), likeness))
            }
            Note::Protected(threat, _) => {
                let (rival, clause) = (self.quoted(threat.rival), self.clause(self.plan().condition(&threat.link)));
                format!(
                    "{rival} could undo what {} needs: {clause}. {}",
                    self.quoted(threat.link.to),
                    self.deed(decision)
                )
            }
            Note::Retrieved { counterpart, wish, score, is_reversed } => {
                let (object, purpose, wish) =
                    (self.prototype_name(counterpart.prototype), self.model_clause(counterpart), self.clause(wish));
                let relation = if *is_reversed { "the reverse of" } else { "like" };
                match decision.method {
                    Method::Merge => format!(
                        "The story cannot see to it that {wish}. The {object} is used so that {purpose}, so it is built in."
                    ),
                    _ => format!(
                        "The {object} is used so that {purpose}. That is {relation} the wish that {wish} ({:.0}% alike).",
                        score * 100.0
                    ),
                }
            }
            Note::Closed(step) => {
                let closed =
                    self.draft.provenance(*step).and_then(|made| made.closes).map(|closed| self.quoted(closed));
                format!(
                    "{} tidies up after {}, as with the everyday object.",
                    self.quoted(*step),
                    closed.unwrap_or_default()
                )
            }
            Note::LeftOut { prototype, model, undoes_goal } => {
                let cause = if *undoes_goal {
                    "it would undo the wish. Once kept, the gadget's effect can be set to wear off"
                } else {
                    "it does not fit the gadget"
                };
                format!("{} is left out, since {cause}.", self.model_title(*prototype, *model))
            }
        }
    }

    fn because(
        &self,
        decision: &Decision,
        giver: Option<StepId>,
        counterpart: Option<&Counterpart>,
        likeness: &str,
    ) -> String {
        let giver = giver.map(|giver| self.quoted(giver)).unwrap_or_default();
        let object = counterpart.map(|counterpart| self.prototype_name(counterpart.prototype)).unwrap_or_default();
        let source = counterpart.and_then(|counterpart| Some((counterpart.prototype, counterpart.giver?)));
        let model = source.map(|(prototype, model)| self.model_title(prototype, model)).unwrap_or_default();
        let by_person = source.is_some_and(|(prototype, model)| {
            self.workshop.prototypes[prototype].steps[model].performer == Performer::Person
        });
        match decision.method {
            Method::A1 => format!("The {object} has {model} for that, so it is copied as it is."),
            Method::A2 => format!("The {object} has {model}. No person does that, so it can be bent: {giver}."),
            Method::Reverse => {
                format!("The {object} has {model}, which does the opposite, so the gadget runs it backwards.")
            }
            Method::A3 if by_person => format!(
                "The {object} has {model}, but a person does that, so it cannot be bent. {giver} is like it{likeness}."
            ),
            Method::A3 => format!("The {object} has {model}. {giver} is like it{likeness}."),
            Method::A4 => format!("The everyday object has nothing for that, so a known action is added: {giver}."),
            Method::I1 => format!("The {object} takes that for granted, and so does the gadget."),
            Method::I2 => format!(
                "The {object} takes for granted that {}, so the gadget assumes the like.",
                counterpart.map(|c| self.model_clause(c)).unwrap_or_default()
            ),
            Method::I3 => "Nothing fitting gives that, so it is assumed from the start.".to_owned(),
            Method::R1 => "That holds from the start.".to_owned(),
            Method::R3 => format!("{giver} is already there, and can be bent to give it."),
            Method::Power => "That is not so, and doing without it is the gadget's special power.".to_owned(),
            Method::Relax => "You chose to let the gadget do without it.".to_owned(),
            _ => self.deed(decision),
        }
    }
}

impl Words for Telling<'_> {
    fn index(&self) -> &Index<'_> {
        self.workshop.index
    }

    fn domain(&self) -> &Domain {
        &self.workshop.domain
    }

    fn plan(&self) -> &PartialPlan {
        &self.draft.plan
    }

    fn term(&self, term: Term) -> Name {
        let term = self.plan().bindings.resolve(term);
        self.cast
            .iter()
            .find(|(other, ..)| *other == term)
            .map_or_else(|| self.domain().name(term), |(.., filler)| filler.clone())
    }

    fn id(&self, step: StepId) -> Name {
        match step {
            INITIAL => world::INITIAL.into(),
            GOAL => world::GOAL.into(),
            _ => format!("s{}", step - GOAL).into(),
        }
    }

    fn step(&self, id: StepId) -> Step {
        let (domain, body, made) = (self.domain(), &self.plan().steps[id].body, self.draft.provenance(id));
        let schema = body.schema.unwrap_or(0);
        let all = |literals: &[Literal]| literals.iter().map(|literal| self.condition(literal)).collect::<Vec<_>>();
        let unbent = Body::of(domain, schema, body.args.clone());
        let changed = body.gives.iter().find(|effect| !unbent.gives.contains(effect));
        let is_retyped = made.is_some_and(|made| made.method != Method::A3 && made.method != Method::A4)
            && body
                .args
                .iter()
                .zip(&domain.schemas[schema].params)
                .any(|(&arg, &kind)| self.draft.retyping(arg).is_some_and(|r| !domain.is_a(r.to, kind)));
        let is_bent = is_retyped || changed.is_some() || body.needs.iter().any(|need| !unbent.needs.contains(need));
        let closes = made.and_then(|made| made.closes).map(|closed| self.id(closed));
        let mut step = Step {
            id: self.id(id),
            call: Call {
                name: domain.schemas[schema].action.clone(),
                args: body.args.iter().map(|&arg| self.term(arg)).collect(),
            },
            method: made.map(|made| if closes.is_some() { Method::Closure } else { made.method }),
            bent: is_bent.then(|| Bent { needs: all(&body.needs), gives: all(&body.gives) }),
            closes,
            ..Step::default()
        };
        if let Some(effect) = changed {
            step.text = self.bent_sentence(&step, effect, made.is_some_and(|made| made.is_reversed));
        }
        step
    }
}

impl Telling<'_> {
    /// A template for a step whose action's own sentence no longer says what it does.
    fn bent_sentence(&self, step: &Step, effect: &Literal, is_reversed: bool) -> String {
        let Some(action) = self.index().action(&step.call.name) else { return String::new() };
        let mut clause = self.clause(effect);
        for (param, arg) in action.params.iter().zip(&step.call.args) {
            clause = clause.replace(&self.index().label(arg), &format!("{{{}}}", &param.name[1..]));
        }
        let actor =
            action.actor.as_ref().map_or("it".to_owned(), |actor| format!("{{{}}}", actor.trim_start_matches('?')));
        match action.text.as_str() {
            _ if is_reversed => format!("{actor} works in reverse, so that {clause}"),
            "" => format!("{actor} sees to it that {clause}"),
            text => format!("{}, so that {clause}", text.trim_end_matches('.')),
        }
    }
}

/// What it works on, or else what sets it apart, then the device: `virus-toy-phone`.
fn gadget_name(workshop: &Workshop, draft: &Draft) -> Name {
    let (domain, world) = (&workshop.domain, workshop.index.world);
    let devices = draft.castings.iter().rev().map(|casting| workshop.prototypes[casting.prototype].frame.name.as_str());
    let operand = draft
        .retyped
        .iter()
        .find(|retyping| !workshop.index.is_person(&domain.types[retyping.to]))
        .or(draft.retyped.first());
    let prefix = match operand {
        _ if draft.provenance.iter().any(|made| made.is_reversed) => "reverse",
        Some(retyping) if workshop.index.is_person(&domain.types[retyping.to]) => "enchanted",
        Some(retyping) => &domain.types[retyping.to],
        None => "wonder",
    };
    let base = loose(&[prefix].into_iter().chain(devices).collect::<Vec<_>>().join("-"));
    fresh_name(&base, |name| [Kind::Object, Kind::Type, Kind::Frame].iter().any(|&kind| world.is_taken(kind, name)))
}

impl Workshop<'_> {
    /// The analogies that a decision drew, and the likeness of its two actions.
    fn analogies(&mut self, before: &Draft, decision: &Decision) -> (Vec<Analogy>, String) {
        let mut analogies = Vec::new();
        for retyping in &decision.draft.retyped[before.retyped.len().min(decision.draft.retyped.len())..] {
            let (from, to) = (self.domain.types[retyping.from].clone(), self.domain.types[retyping.to].clone());
            analogies.push(Analogy {
                evidence: self.network.explain(&from, &to).evidence,
                from,
                to,
                score: retyping.score,
            });
        }
        let Note::Met { needer, need, giver: Some(giver), counterpart: Some(counterpart) } = &decision.note else {
            return (analogies, String::new());
        };
        let (from, to) = (counterpart.literal.predicate, decision.draft.plan.need(*needer, *need).predicate);
        if let Some(best) =
            self.predicate_alignments(from, to).first().filter(|_| from != to && decision.method != Method::I3)
        {
            let name = |predicate: u32| self.domain.predicates[predicate as usize].clone();
            analogies.push(Analogy {
                from: name(from),
                to: name(to),
                score: best.score,
                evidence: best.evidence.clone(),
            });
        }
        let model = counterpart.giver.map(|model| self.prototypes[counterpart.prototype].steps[model].schema);
        let schemas = model.zip(decision.draft.plan.steps[*giver].body.schema).filter(|(from, to)| from != to);
        let Some((from, to, best)) =
            schemas.and_then(|(from, to)| Some((from, to, self.action_alignments(from, to).first()?.clone())))
        else {
            return (analogies, String::new());
        };
        let likeness = format!(": {}", best.evidence);
        let name = |schema: usize| self.domain.schemas[schema].action.clone();
        analogies.push(Analogy { from: name(from), to: name(to), score: best.score, evidence: best.evidence });
        (analogies, likeness)
    }

    pub fn outcome(&mut self, path: &[Decision]) -> Outcome {
        let mut asides = Vec::new();
        for (at, decision) in path.iter().enumerate() {
            let before = &path[at.saturating_sub(1)].draft;
            let is_choice = matches!(decision.note, Note::Met { .. } | Note::Protected(..));
            let options = is_choice.then(|| self.options(before)).flatten().unwrap_or_default();
            let others = options.iter().map(|(_, other)| other).filter(|other| other.option != decision.option);
            let others: Vec<_> =
                others.map(|other| (other.method, Telling::new(self, &other.draft).deed(other))).collect();
            asides.push((self.analogies(before, decision), others));
        }
        let telling = Telling::new(self, &path[path.len() - 1].draft);
        let start = Plot { initial: self.request.given.clone(), goal: self.request.goals.clone(), ..Plot::default() };
        let mut scribe = Scribe::new(start.clone());
        let mut trace: Vec<TraceEntry> = Vec::new();
        for (decision, ((mut analogies, likeness), others)) in path.iter().zip(asides) {
            analogies.retain(|new| {
                !trace.iter().flat_map(|entry| &entry.analogies).any(|old| (&old.from, &old.to) == (&new.from, &new.to))
            });
            let (step, flaw_at, condition) = match &decision.note {
                Note::Met { needer, need, giver, .. } => (
                    giver.filter(|&g| g != INITIAL).or(Some(*needer)),
                    Some(*needer),
                    Some(telling.plan().need(*needer, *need)),
                ),
                Note::Protected(threat, _) => {
                    (Some(threat.rival), Some(threat.link.to), Some(telling.plan().condition(&threat.link)))
                }
                Note::Retrieved { wish, .. } => (None, None, Some(wish)),
                Note::Closed(step) => (Some(*step), None, None),
                Note::LeftOut { .. } => (None, None, None),
            };
            let is_projection =
                matches!(decision.method, Method::A1 | Method::A2 | Method::A3 | Method::Reverse | Method::Closure);
            let source = step.filter(|_| is_projection).and_then(|step| telling.draft.provenance(step)?.source);
            trace.push(TraceEntry {
                method: decision.method,
                step: step.filter(|&step| step != GOAL).map(|step| telling.id(step)),
                flaw_at: flaw_at.map(|step| telling.id(step)),
                condition: condition.map(|literal| telling.condition(literal)),
                why: capitalised(&telling.why(decision, &likeness)),
                source: source.map(|(p, model)| {
                    (self.prototypes[p].frame.name.clone(), self.prototypes[p].steps[model].drawn.id.clone())
                }),
                analogies,
                advised: false,
                refinements: scribe.write(&telling, &decision.draft.plan.log),
                others,
            });
        }
        let prototypes = telling
            .draft
            .castings
            .iter()
            .map(|casting| self.prototypes[casting.prototype].frame.name.clone())
            .collect();
        Outcome {
            name: telling.name,
            kind: OutcomeKind::Gadget,
            plot: scribe.plot,
            start,
            trace,
            prototypes,
            ..Outcome::default()
        }
    }
}
