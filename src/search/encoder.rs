//! Turns ground steps into changes of flags.

use super::task::{Change, Flags};
use super::{Agenda, Beat, Deed, Grounding, Task, objects_of};
use crate::plan::{Domain, Literal};

/// A task being built.
pub(super) struct Encoder<'a> {
    pub domain: &'a Domain,
    pub agenda: &'a Agenda,
    pub task: Task,
}

impl<'a> Encoder<'a> {
    pub fn new(domain: &'a Domain, grounding: &Grounding, agenda: &'a Agenda) -> Self {
        let mut grounding = grounding.clone();
        let mut mention = |literal: &Literal, args: &[u32]| {
            grounding.facts.insert((literal.predicate, objects_of(&literal.args, args)));
        };
        agenda.goal.iter().chain(agenda.waits.iter().map(|(_, wait)| wait)).for_each(|goal| mention(goal, &[]));
        for beat in &agenda.beats {
            if let Beat::Play(_, (schema, args), _) | Beat::Start(_, (schema, args)) = beat {
                let schema = &domain.schemas[*schema];
                schema.needs.iter().chain(&schema.gives).for_each(|literal| mention(literal, args));
            }
        }
        let facts = grounding.facts.len();
        let task = Task {
            flags: 2 * facts,
            start: (0..facts).map(|fact| 2 * fact as u32 + u32::from(fact >= grounding.starting)).collect(),
            grounding,
            is_exact: agenda.beats.is_empty() && agenda.prices.bans.is_empty(),
            ..Task::default()
        };
        let mut encoder = Self { domain, agenda, task };
        encoder.task.goal = agenda.goal.iter().filter_map(|goal| encoder.need(goal, &[])).collect();
        encoder
    }

    pub fn flag(&mut self) -> u32 {
        self.task.flags += 1;
        self.task.flags as u32 - 1
    }

    /// `None` for a fact that never holds, whose denial is thus always met.
    pub fn need(&self, literal: &Literal, args: &[u32]) -> Option<u32> {
        self.task.grounding.fact(literal, args).map(|fact| 2 * fact as u32 + u32::from(!literal.holds))
    }

    pub fn needs(&self, deed @ (schema, args): &Deed) -> Change {
        // Grounding has seen to the needs that nothing changes.
        let is_grounded = self.task.grounding.deeds.contains(deed);
        let is_in_doubt = |need: &&Literal| !is_grounded || self.domain.is_fluent[need.predicate as usize];
        let waits = self.agenda.waits.iter().filter(|(waiter, _)| waiter == schema).map(|(_, wait)| wait);
        let needs = self.domain.schemas[*schema].needs.iter().filter(is_in_doubt).chain(waits);
        Change { needs: needs.filter_map(|need| self.need(need, args)).collect(), ..Change::default() }
    }

    pub fn effects(&self, (schema, args): &Deed) -> Change {
        let schema = &self.domain.schemas[*schema];
        let sets = net(schema.own_effects().filter_map(|(_, effect)| self.need(effect, args)).collect());
        // A quest that excludes another is not finished beside it either.
        let rivals = schema.needs.iter().filter(|need| schema.is_abstract && !need.holds && need.is_about_a_quest());
        let needs = rivals.filter_map(|need| self.need(need, args)).collect();
        Change { needs, clears: sets.iter().map(|flag| flag ^ 1).collect(), sets }
    }

    pub fn deed(&self, deed: usize) -> Deed {
        self.task.grounding.deeds[deed].clone()
    }

    /// The effects that an abstract deed's steps must leave in place. `None` if one can never hold.
    pub fn lasting(&self, (schema, args): &Deed) -> Option<Flags> {
        let schema = &self.domain.schemas[*schema];
        if schema.owed_effects().any(|effect| effect.holds && self.need(effect, args).is_none()) {
            return None;
        }
        Some(net(schema.owed_effects().filter_map(|effect| self.need(effect, args)).collect()))
    }
}

/// Where a step both makes and unmakes a fact, the fact holds.
fn net(effects: Flags) -> Flags {
    effects.iter().copied().filter(|flag| flag & 1 == 0 || !effects.contains(&(flag ^ 1))).collect()
}
