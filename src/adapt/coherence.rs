//! The search's own view of dead ends and superfluous efforts. `check` has another, so that it can judge this one.

use rustc_hash::FxHashSet;

use super::story::{Draft, Story};
use crate::plan::{Domain, GOAL, Link, PartialPlan, StepId};

const LARGEST_EFFORT: usize = 24;

/// The links into and out of each step, and the steps inside it.
pub struct Wiring {
    pub entering: Vec<Vec<Link>>,
    pub leaving: Vec<Vec<Link>>,
    pub children: Vec<Vec<StepId>>,
}

impl Wiring {
    pub fn of(plan: &PartialPlan) -> Self {
        let none = vec![Vec::new(); plan.steps.len()];
        let mut wiring = Self { entering: none.clone(), leaving: none, children: vec![Vec::new(); plan.steps.len()] };
        for link in &plan.links {
            wiring.entering[link.to].push(*link);
            wiring.leaving[link.from].push(*link);
        }
        for id in plan.alive() {
            plan.steps[id].parents.iter().for_each(|&parent| wiring.children[parent].push(id));
        }
        wiring
    }

    /// The steps with a causal path to one of `roots`. `follows` says which children live as long as their parent.
    fn upstream(
        &self,
        roots: impl Iterator<Item = StepId>,
        counts: impl Fn(StepId) -> bool,
        follows: impl Fn(StepId, StepId) -> bool,
    ) -> Vec<bool> {
        let mut live = vec![false; self.entering.len()];
        let mut todo: Vec<StepId> = roots.chain([GOAL]).collect();
        while let Some(id) = todo.pop() {
            if counts(id) && !std::mem::replace(&mut live[id], true) {
                todo.extend(self.entering[id].iter().map(|link| link.from));
                todo.extend(self.children[id].iter().filter(|&&child| follows(child, id)));
            }
        }
        live
    }
}

impl Draft {
    /// For each step, whether it has a causal path to the core set, or to a step that stays regardless.
    pub fn live(&self) -> Vec<bool> {
        let plan = &self.plan;
        let roots = plan.alive().filter(|&id| plan.steps[id].is_core || plan.steps[id].is_pinned);
        let roots = roots.chain(self.ignored_ends.iter().copied().filter(|&id| plan.steps[id].is_alive));
        Wiring::of(plan).upstream(roots, |_| true, |child, _| plan.steps[child].is_abstract)
    }

    /// The dead ends that feed no other dead end.
    pub fn dead_ends(&self) -> Vec<StepId> {
        let (plan, live) = (&self.plan, self.live());
        let is_outermost = |id: &StepId| !live[*id] && plan.steps[*id].parents.iter().all(|&parent| live[parent]);
        let mut dead: Vec<StepId> = plan.alive().filter(is_outermost).collect();
        let givers: FxHashSet<StepId> = plan.links.iter().map(|link| link.from).collect();
        if dead.iter().any(|id| !givers.contains(id)) {
            dead.retain(|id| !givers.contains(id));
        }
        dead
    }

    pub fn efforts(&self, domain: &Domain) -> Vec<Vec<StepId>> {
        let wiring = Wiring::of(&self.plan);
        let firsts = self.plan.alive().filter(|id| !self.ignored_efforts.contains(id));
        firsts.filter_map(|first| effort_from(domain, &self.plan, &wiring, first)).collect()
    }
}

/// Grows a set from a step that undoes something it needs, until the set hands on only what it was handed.
fn effort_from(domain: &Domain, plan: &PartialPlan, wiring: &Wiring, first: StepId) -> Option<Vec<StepId>> {
    let actor = |id: StepId| {
        let body = &plan.steps[id].body;
        Some(plan.bindings.resolve(domain.schemas[body.schema?].actor?.filled(&body.args)))
    };
    let condition = |link: &Link| plan.bindings.resolved(plan.condition(link));
    let (hero, body) = (actor(first)?, &plan.steps[first].body);
    body.needs.iter().find(|need| body.gives.contains(&need.negated()))?;
    let (mut set, mut joining) = (Vec::<StepId>::new(), Some(first));
    while let Some(id) = joining {
        let step = &plan.steps[id];
        if step.is_core || step.is_pinned || step.is_abstract || actor(id) != Some(hero) || set.len() == LARGEST_EFFORT
        {
            return None;
        }
        set.push(id);
        let entering = set.iter().flat_map(|&id| &wiring.entering[id]).filter(|link| !set.contains(&link.from));
        let entering: Vec<_> = entering.map(condition).collect();
        let leaving = set.iter().flat_map(|&id| &wiring.leaving[id]).filter(|link| !set.contains(&link.to));
        let news = leaving.filter(|link| !entering.contains(&condition(link))).map(|link| link.to);
        joining = news.reduce(|earliest, to| if plan.is_before(to, earliest) { to } else { earliest });
    }
    let mut outside: Vec<StepId> =
        set.iter().flat_map(|&id| &wiring.leaving[id]).map(|link| link.to).filter(|to| !set.contains(to)).collect();
    outside.first()?;
    let mut seen = FxHashSet::default();
    while let Some(id) = outside.pop() {
        if set.contains(&id) {
            return None;
        } else if set.iter().any(|&member| plan.is_before(id, member)) && seen.insert(id) {
            outside.extend(wiring.leaving[id].iter().map(|link| link.to));
        }
    }
    Some(set)
}

impl Story<'_> {
    /// The steps that still have a reason to be there once the unwanted ones are gone.
    /// The children of a `loosened` step have to earn their place.
    pub fn held(&self, draft: &Draft, loosened: &FxHashSet<StepId>) -> Vec<bool> {
        let plan = &draft.plan;
        let matters = |id: StepId| plan.steps[id].is_core || draft.ignored_ends.contains(&id);
        let stays = |id: &StepId| {
            let step = &plan.steps[*id];
            step.is_pinned || step.is_sticky || step.parents.is_empty() && matters(*id)
        };
        let follows =
            |child: StepId, parent| !loosened.contains(&parent) || plan.steps[child].is_abstract || matters(child);
        Wiring::of(plan).upstream(plan.alive().filter(stays), |id| !self.is_unwanted_step(plan, id), follows)
    }
}
