//! What goes when a step is deleted, and what is spared.

use super::coherence::Wiring;
use super::story::{Draft, Story};
use crate::plan::{OrderReason, PartialPlan, StepId};

fn with_descendants(wiring: &Wiring, mut steps: Vec<StepId>) -> Vec<StepId> {
    let mut next = 0;
    while let Some(&id) = steps.get(next) {
        let fresh: Vec<StepId> = wiring.children[id].iter().copied().filter(|child| !steps.contains(child)).collect();
        steps.extend(fresh);
        next += 1;
    }
    steps
}

/// A step and all that is inside it, outermost first.
pub fn family(plan: &PartialPlan, id: StepId) -> Vec<StepId> {
    if plan.steps[id].is_abstract { with_descendants(&Wiring::of(plan), vec![id]) } else { vec![id] }
}

impl Story<'_> {
    /// A step, its siblings and their descendants, less those that are spared. `None` if the step may not go.
    /// Advice, where there is some, says which are of further use.
    pub fn cascade(&self, draft: &Draft, id: StepId, advice: Option<&dyn Fn(StepId) -> bool>) -> Option<Vec<StepId>> {
        let plan = &draft.plan;
        let is_fixed = |id: StepId| plan.steps[id].is_pinned || plan.steps[id].is_sticky;
        let is_a_goal = plan.steps[id].is_core && plan.steps[id].parents.is_empty() && !self.is_unwanted_step(plan, id);
        if plan.steps[id].body.schema.is_none() || is_fixed(id) || is_a_goal {
            return None;
        } else if !plan.steps[id].is_abstract && plan.steps[id].parents.is_empty() {
            return Some(vec![id]);
        }
        let (wiring, parents) = (Wiring::of(plan), &plan.steps[id].parents);
        let siblings =
            parents.iter().flat_map(|&parent| &wiring.children[parent]).copied().filter(|&other| other != id);
        let mut gone = with_descendants(
            &wiring,
            indexmap::IndexSet::<StepId>::from_iter([id].into_iter().chain(siblings)).into_iter().collect(),
        );
        let live = draft.live();
        loop {
            let is_of_use = |other: StepId| match advice {
                Some(is_of_use) => is_of_use(other),
                None => wiring.leaving[other]
                    .iter()
                    .any(|link| !link.is_handed_up && live[link.to] && !gone.contains(&link.to)),
            };
            let is_shared =
                |other: StepId| plan.steps[other].parents.iter().any(|p| !gone.contains(p) && !parents.contains(p));
            let is_spared = |&other: &StepId| {
                other != id
                    && (is_fixed(other) || is_shared(other) || is_of_use(other) && !self.is_unwanted_step(plan, other))
            };
            match gone.iter().position(is_spared) {
                Some(at) => gone.remove(at),
                None => return Some(gone),
            };
        }
    }
}

impl Draft {
    /// Takes the children out of an abstract step, with the order that its recipe put them in.
    pub fn release(&mut self, parent: StepId) {
        let children: Vec<StepId> = self.plan.children(parent).collect();
        let is_inside = |id| children.contains(&id);
        self.plan.unorder(|order| {
            order.reason == OrderReason::Authored && is_inside(order.before) && is_inside(order.after)
        });
        children.iter().for_each(|&child| self.plan.disown(child, parent));
        self.plan.set_recipe(parent, None);
        self.unlinked_effects.retain(|(id, _)| *id != parent);
    }

    pub fn delete(&mut self, gone: &[StepId]) {
        let mut parents: Vec<StepId> = gone.iter().flat_map(|&id| self.plan.steps[id].parents.clone()).collect();
        parents.extend(gone);
        parents.sort_unstable();
        parents.dedup();
        for parent in parents {
            if !gone.contains(&parent) || self.plan.children(parent).any(|child| !gone.contains(&child)) {
                self.release(parent);
            }
        }
        self.plan.remove(gone);
    }
}
