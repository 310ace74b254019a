//! Carries one lead through: the main search, then merges, then closures.

use std::sync::Arc;

use super::draft::{Decision, Draft, Note};
use super::matching::Workshop;
use super::prototype::{Counterpart, Performer};
use super::retrieval::Lead;
use super::telling::Telling;
use super::{Attempt, Candidate, Route};
use crate::plan::{GOAL, Literal, OrderReason, Words};
use crate::search::{Cost, Ending, Meter, best_first};
use crate::world::{Method, World, words};

const WORK_FOR_EACH_PROTOTYPE: u64 = 25_000;
const DEAREST_GADGET: Cost = 4500;
const DEAREST_CLOSURE: Cost = 600;
const MOST_PARTNERS: usize = 4;
const MOST_MERGED_WISHES: usize = 2;

/// The decisions so far. The last one's draft is the present one.
type Path = Vec<Decision>;

fn present(path: &Path) -> Draft {
    let mut draft = Draft::clone(&path[path.len() - 1].draft);
    draft.plan.log.clear();
    draft
}

fn decided(method: Method, note: Note, draft: Draft) -> Decision {
    Decision { method, note, draft: Arc::new(draft), option: 0 }
}

impl Workshop<'_> {
    pub async fn build(
        &mut self,
        lead: &Lead,
        route: Route,
        knowledge: &Arc<World>,
        meter: &Meter,
    ) -> Result<Candidate, Box<Attempt>> {
        let mut draft = self.blank_draft();
        self.cast(&mut draft, lead.counterpart.prototype);
        draft.target = Some(((GOAL, lead.goal), lead.counterpart.clone(), lead.is_reversed));
        let wish = draft.plan.need(GOAL, lead.goal).clone();
        let note = Note::Retrieved {
            counterpart: lead.counterpart.clone(),
            wish,
            score: lead.score,
            is_reversed: lead.is_reversed,
        };
        // A wish that this object cannot grant is left for a second one.
        let mut left_over: Vec<usize> = Vec::new();
        let (mut path, ending) = loop {
            let mut path = vec![decided(Method::Retrieve, note.clone(), draft.clone())];
            (self.forced, self.stuck) = (route.taken.clone(), None);
            let ending = self.extend(&mut path, DEAREST_GADGET, meter).await;
            let goals = &draft.plan.steps[GOAL].body.needs;
            let beyond_it = self.stuck.as_ref().and_then(|(_, need)| goals.iter().position(|goal| goal == need));
            match beyond_it.filter(|goal| ending != Ending::Solved && *goal != lead.goal && !left_over.contains(goal)) {
                Some(goal) if route.merges_wishes && left_over.len() < MOST_MERGED_WISHES => left_over.push(goal),
                _ => break (path, ending),
            }
            draft.plan.open.retain(|&(id, need)| id != GOAL || !left_over.contains(&need));
        };
        self.forced.clear();
        let taken = path[1..].iter().map(|decision| decision.option).collect();
        let name = words(&self.prototypes[lead.counterpart.prototype].frame.name);
        let draft = present(&path);
        if ending != Ending::Solved {
            let stuck = self.stuck.take().map(|(draft, need)| Telling::new(self, &draft).condition(&need));
            let cause = match &stuck {
                Some(need) => format!("nothing can bring about that {}", self.index.clause(need)),
                None if ending == Ending::Exhausted => "it would play no part in granting the wish".to_owned(),
                None => "every way to finish it is too far-fetched".to_owned(),
            };
            let stuck_on = stuck.filter(|need| !self.request.goals.contains(need));
            return Err(Box::new(Attempt {
                stuck_on,
                ..self.attempt(&path, knowledge, format!("The {name} will not do: {cause}."))
            }));
        }
        for &goal in &left_over {
            let (mut reopened, wish) = (present(&path), draft.plan.need(GOAL, goal).clone());
            reopened.plan.open.push((GOAL, goal));
            if !self.merge(&mut path, reopened, &wish, meter).await {
                let why = format!(
                    "No object can be built into the {name} to bring about that {}.",
                    self.index.clause(&self.request.goals[goal])
                );
                return Err(Box::new(self.attempt(&path, knowledge, why)));
            }
        }
        if left_over.is_empty() && !draft.is_novel && draft.retyped.is_empty() {
            let why = format!("No gadget is needed: an ordinary {name} will do.");
            return Err(Box::new(Attempt { is_ordinary: true, ..self.attempt(&path, knowledge, why) }));
        }
        while let Some(unmet) = self.unmet(&present(&path)) {
            let mut reopened = present(&path);
            reopened.plan.unassume(&unmet);
            reopened.assumed.retain(|(fact, _)| *fact != unmet);
            if !self.merge(&mut path, reopened, &unmet, meter).await {
                let clause = Telling::new(self, &present(&path)).clause(&unmet);
                let why = format!("The {name} needs that {clause}, and no second object brings that about.");
                return Err(Box::new(self.attempt(&path, knowledge, why)));
            }
        }
        self.close(&mut path, meter).await;
        self.hand_to_player(&mut path);
        Ok(self.candidate(&path, knowledge, Route { taken, ..route }))
    }

    /// A gadget that anyone could work is worked by the player.
    fn hand_to_player(&self, path: &mut Path) {
        let Some((player, last)) = self.index.world.player().zip(path.last_mut()) else { return };
        let (mut draft, casting) = (Draft::clone(&last.draft), &last.draft.castings[0]);
        let handler = self.prototypes[casting.prototype].handler(&self.domain).map(|slot| casting.slots[slot]);
        let is_bound =
            handler.is_some_and(|slot| draft.plan.bindings.unify(&self.domain, slot, self.domain.term(player, &[])));
        if is_bound && draft.plan.reorder().is_some() && draft.plan.threats(&self.domain, 1).is_empty() {
            last.draft = Arc::new(draft);
        }
    }

    async fn extend(&mut self, path: &mut Path, most: Cost, meter: &Meter) -> Ending {
        let reached = best_first(self, present(path), most, &meter.allowing(WORK_FOR_EACH_PROTOTYPE)).await;
        path.extend(reached.path);
        reached.ending
    }

    fn unmet(&self, draft: &Draft) -> Option<Literal> {
        draft.assumed.iter().map(|(fact, _)| fact).find(|fact| self.is_among(draft, fact, &self.request.unmet)).cloned()
    }

    /// Projects a second prototype into the same frame, to meet the open need `unmet`.
    async fn merge(&mut self, path: &mut Path, reopened: Draft, unmet: &Literal, meter: &Meter) -> bool {
        let Some(&need) = reopened.plan.open.first() else { return false };
        let partners: Vec<(f32, Counterpart)> = self.partners(&reopened, unmet);
        for (score, counterpart) in partners.into_iter().take(MOST_PARTNERS) {
            let mut draft = reopened.clone();
            self.cast(&mut draft, counterpart.prototype);
            draft.target = Some((need, counterpart.clone(), false));
            let note = Note::Retrieved { counterpart, wish: unmet.clone(), score, is_reversed: false };
            let mut merged = vec![decided(Method::Merge, note, draft)];
            if self.extend(&mut merged, DEAREST_GADGET, meter).await == Ending::Solved {
                path.extend(merged);
                return true;
            }
        }
        false
    }

    /// Projects each closure whose step was projected, the latest prototype first.
    async fn close(&mut self, path: &mut Path, meter: &Meter) {
        let prototypes: Vec<usize> = present(path).castings.iter().rev().map(|casting| casting.prototype).collect();
        for prototype in prototypes {
            for model in 0..self.prototypes[prototype].steps.len() {
                let before = present(path);
                let closure = &self.prototypes[prototype].steps[model];
                let closed = closure.closes.and_then(|closed| before.projection(prototype, closed));
                let Some(closed) = closed.filter(|_| before.projection(prototype, model).is_none()) else { continue };
                let by_hand = closure.performer == Performer::Person
                    || before.provenance(closed).is_some_and(|made| made.method == Method::A1);
                let mut draft = before.clone();
                let step = self.copy_step(&mut draft, prototype, model, if by_hand { Method::A1 } else { Method::A2 });
                let goals = &draft.plan.steps[GOAL].body.needs;
                let undoes = |effect: &Literal| goals.iter().any(|goal| draft.are_same(goal, &effect.negated()));
                let undoes_goal = step.is_some_and(|step| draft.plan.steps[step].body.gives.iter().any(undoes));
                if let Some(step) =
                    step.filter(|&step| !undoes_goal && draft.plan.order(closed, step, OrderReason::Authored).is_some())
                {
                    draft.provenance.last_mut().into_iter().for_each(|made| made.closes = Some(closed));
                    let mut tidied = vec![decided(Method::Closure, Note::Closed(step), draft)];
                    if self.extend(&mut tidied, DEAREST_CLOSURE, meter).await == Ending::Solved
                        && self.unmet(&present(&tidied)).is_none()
                    {
                        path.extend(tidied);
                        continue;
                    }
                }
                path.push(decided(Method::Closure, Note::LeftOut { prototype, model, undoes_goal }, before));
            }
        }
    }

    fn attempt(&mut self, path: &Path, knowledge: &Arc<World>, why: String) -> Attempt {
        let outcome = crate::world::Outcome { description: why.clone(), ..self.outcome(path) };
        Attempt { outcome, why, is_ordinary: false, stuck_on: None, world: knowledge.clone() }
    }
}
