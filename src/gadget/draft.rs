//! A gadget's frame while it is being built, and the record of each decision.

use std::sync::Arc;

use super::prototype::Counterpart;
use crate::plan::{Literal, PartialPlan, Protection, StepId, Term, Threat, TypeId};
use crate::world::Method;

/// A prototype in use, with the plan's variable for each of its slots.
#[derive(Clone, Debug)]
pub struct Casting {
    pub prototype: usize,
    pub slots: Arc<[Term]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Retyping {
    pub prototype: usize,
    pub term: Term,
    pub from: TypeId,
    pub to: TypeId,
    pub score: f32,
}

/// How a step came in.
#[derive(Clone, Copy, Debug)]
pub struct Provenance {
    pub step: StepId,
    pub method: Method,
    /// The prototype and its step, unless this came from the library alone.
    pub source: Option<(usize, usize)>,
    pub closes: Option<StepId>,
    pub is_reversed: bool,
}

#[derive(Clone, Debug)]
pub struct Draft {
    pub plan: PartialPlan,
    pub castings: Vec<Casting>,
    pub retyped: Vec<Retyping>,
    /// Facts of a prototype that the device's steps now mean otherwise, and what they mean.
    pub rewordings: Vec<(Literal, Literal)>,
    pub provenance: Vec<Provenance>,
    /// The need that the latest prototype was retrieved for, and what matched it.
    pub target: Option<((StepId, usize), Counterpart, bool)>,
    pub assumed: Vec<(Literal, Method)>,
    /// Whether anything sets it apart from the everyday object, retypings aside.
    pub is_novel: bool,
    pub decisions: usize,
}

impl Draft {
    pub fn slots(&self, prototype: usize) -> Arc<[Term]> {
        self.castings
            .iter()
            .find(|casting| casting.prototype == prototype)
            .map(|casting| casting.slots.clone())
            .unwrap_or_default()
    }

    pub fn provenance(&self, step: StepId) -> Option<&Provenance> {
        self.provenance.iter().find(|provenance| provenance.step == step)
    }

    /// The step that a prototype's step has become.
    pub fn projection(&self, prototype: usize, model: usize) -> Option<StepId> {
        self.provenance
            .iter()
            .find(|provenance| provenance.source == Some((prototype, model)))
            .map(|provenance| provenance.step)
    }

    pub fn retyping(&self, term: Term) -> Option<&Retyping> {
        self.retyped.iter().find(|retyping| retyping.term == term)
    }

    pub fn are_same(&self, a: &Literal, b: &Literal) -> bool {
        a.is_like(b) && self.plan.bindings.are_same(&a.args, &b.args)
    }

    /// A prototype's fact as the device now means it.
    pub fn reworded(&self, literal: Literal) -> Literal {
        let mut meanings =
            self.rewordings.iter().filter(|(old, _)| old.predicate == literal.predicate && old.args == literal.args);
        meanings
            .next()
            .map_or(literal.clone(), |(old, new)| if old.holds == literal.holds { new.clone() } else { new.negated() })
    }

    /// The steps from which a causal path leads to these.
    pub fn causes_of(&self, steps: &[StepId]) -> Vec<StepId> {
        self.spread(steps, |link| (link.to, link.from))
    }

    /// The steps to which a causal path leads from these.
    pub fn effects_of(&self, steps: &[StepId]) -> Vec<StepId> {
        self.spread(steps, |link| (link.from, link.to))
    }

    fn spread(&self, steps: &[StepId], ends: fn(&crate::plan::Link) -> (StepId, StepId)) -> Vec<StepId> {
        let mut found = steps.to_vec();
        while let Some((_, next)) =
            self.plan.links.iter().map(ends).find(|(from, to)| found.contains(from) && !found.contains(to))
        {
            found.push(next);
        }
        found
    }
}

/// What a decision was about, for the trace.
#[derive(Clone, Debug)]
pub enum Note {
    Met { needer: StepId, need: usize, giver: Option<StepId>, counterpart: Option<Counterpart> },
    Protected(Threat, Protection),
    Retrieved { counterpart: Counterpart, wish: Literal, score: f32, is_reversed: bool },
    Closed(StepId),
    LeftOut { prototype: usize, model: usize, undoes_goal: bool },
}

/// A decision, and the draft that it leads to.
#[derive(Clone, Debug)]
pub struct Decision {
    pub method: Method,
    pub note: Note,
    pub draft: Arc<Draft>,
    /// Its place among the options.
    pub option: usize,
}
