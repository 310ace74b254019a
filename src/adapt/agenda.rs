//! Tells the scout what of the old story stands, what may give way, and what it must work out afresh.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::coherence::Wiring;
use super::story::{Draft, FIRST, Story};
use crate::plan::{Args, GOAL, Literal, OrderReason, PartialPlan, StepId};
use crate::search::{Agenda, Ban, Beat, Cost, Deed, Prices, Root, STEP};
use crate::world::Condition;

/// How freely the scout may treat the old story.
#[derive(Clone, Debug, Default)]
pub struct Stance {
    /// Set the old order aside, and keep only what the requirements demand.
    pub starts_afresh: bool,
    pub may_bring_quests: bool,
    /// Finish each empty box before starting the next, which is far less to search.
    pub is_serial: bool,
    /// Abstract steps whose recipe and time are open again.
    pub loosened: FxHashSet<StepId>,
    /// Steps that must stay in their place.
    pub fixed: FxHashSet<StepId>,
    pub bans: Vec<Ban>,
    /// Schemas not to add outside a recipe.
    pub shunned: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Standing {
    /// Gone, or kept only if the scout asks for it again.
    Spare,
    /// It stays unless it is in the way.
    Loose,
    Firm,
    Root,
}

pub fn deed_of(plan: &PartialPlan, id: StepId) -> Option<Deed> {
    let body = &plan.steps[id].body;
    Some((body.schema?, body.args.iter().map(|&arg| plan.bindings.resolve(arg).as_object()).collect::<Option<Args>>()?))
}

/// The moments of a plan in one allowed order. Where the order leaves a choice, the least key goes first.
pub fn in_order<K: Ord>(plan: &PartialPlan, key: impl Fn(StepId, bool) -> K) -> Vec<(StepId, bool)> {
    let mut owners = vec![(0, false); plan.moments()];
    for (id, step) in plan.steps.iter().enumerate() {
        owners[step.end as usize] = (id, true);
        owners[step.start as usize] = (id, false);
    }
    let (mut waiting, mut edges) = (vec![0u32; plan.moments()], plan.edges());
    edges.sort_unstable();
    edges.iter().for_each(|&(_, later)| waiting[later as usize] += 1);
    let entry = |moment: u32| Reverse((key(owners[moment as usize].0, owners[moment as usize].1), moment));
    let (mut ready, mut order) = (BinaryHeap::from([entry(0)]), Vec::new());
    while let Some(Reverse((_, moment))) = ready.pop() {
        order.extend(Some(owners[moment as usize]).filter(|(id, _)| *id >= FIRST));
        for &(_, later) in
            edges[edges.partition_point(|edge| edge.0 < moment)..].iter().take_while(|edge| edge.0 == moment)
        {
            waiting[later as usize] -= 1;
            ready.extend((waiting[later as usize] == 0).then(|| entry(later)));
        }
    }
    order
}

impl Story<'_> {
    /// The schemas that could bear on the ending or on a step of the plan.
    pub fn schemas_in_play(&self, plan: &PartialPlan) -> Vec<bool> {
        let schemas = &self.domain.schemas;
        let kind = |literal: &Literal| (literal.predicate, literal.holds);
        let mut needed: FxHashSet<_> = plan.steps[GOAL].body.needs.iter().map(kind).collect();
        let mut todo: Vec<usize> = plan.steps.iter().filter_map(|step| step.body.schema).collect();
        let mut uses = vec![false; schemas.len()];
        loop {
            let is_of_use = |at: &usize| {
                !uses[*at] && self.is_free(*at) && schemas[*at].gives.iter().any(|e| needed.contains(&kind(e)))
            };
            todo.extend((0..schemas.len()).filter(is_of_use));
            if todo.is_empty() {
                return uses;
            }
            while let Some(at) = todo.pop() {
                if !self.is_unwanted[at] && !std::mem::replace(&mut uses[at], true) {
                    needed.extend(schemas[at].needs.iter().map(kind));
                    todo.extend(self.domain.children_of(at));
                }
            }
        }
    }

    fn standings(&self, draft: &Draft, stance: &Stance, wiring: &Wiring) -> Vec<Standing> {
        let plan = &draft.plan;
        let mut loosened = stance.loosened.clone();
        let is_cast = |id: StepId| deed_of(plan, id).is_some() && !self.is_unwanted_step(plan, id);
        let is_whole = |id: StepId| {
            plan.steps[id].recipe.is_some() && is_cast(id) && wiring.children[id].iter().all(|&child| is_cast(child))
        };
        loosened.extend(plan.alive().filter(|&id| plan.steps[id].is_abstract && !is_whole(id)));
        let ordered =
            self.profile.order.iter().filter_map(|(a, b)| self.quest_step(plan, a).zip(self.quest_step(plan, b)));
        loosened
            .extend(ordered.filter(|&(first, second)| !plan.is_before(first, second)).flat_map(<[StepId; 2]>::from));
        let held = self.held(draft, &loosened);
        let mut standings = vec![Standing::Spare; plan.steps.len()];
        let mut is_reworked = vec![false; plan.steps.len()];
        for (id, _) in in_order(plan, |id, _| id).into_iter().filter(|&(id, is_end)| !is_end && held[id]) {
            let step = &plan.steps[id];
            let must_stay = step.is_pinned || step.is_sticky;
            let is_in_recipe = step.parents.iter().any(|&parent| standings[parent] == Standing::Firm);
            is_reworked[id] = !is_in_recipe
                && step.parents.iter().any(|&parent| is_reworked[parent] || standings[parent] == Standing::Root);
            standings[id] = match () {
                () if stance.starts_afresh && (must_stay || step.is_core && step.parents.is_empty()) => Standing::Root,
                () if stance.starts_afresh || is_reworked[id] && !must_stay => Standing::Spare,
                () if is_reworked[id] || loosened.contains(&id) || !is_cast(id) => Standing::Root,
                () if must_stay || is_in_recipe || step.is_abstract || step.is_core || stance.fixed.contains(&id) => {
                    Standing::Firm
                }
                () => Standing::Loose,
            };
        }
        // A dead end that harms nothing and leans on no other may yet take over a link.
        let is_harmless = |id: &StepId| {
            let step = &plan.steps[*id];
            let stands_alone =
                !step.is_abstract && step.parents.is_empty() && wiring.entering[*id].iter().all(|link| held[link.from]);
            !stance.starts_afresh
                && !held[*id]
                && is_cast(*id)
                && stands_alone
                && step.body.gives.iter().all(|effect| effect.holds)
        };
        let is_of_use = |id: &StepId| {
            plan.links.iter().any(|link| held[link.to] && plan.steps[*id].body.gives.contains(plan.condition(link)))
        };
        plan.alive().filter(is_harmless).filter(is_of_use).for_each(|id| standings[id] = Standing::Loose);
        self.let_detours_go(draft, wiring, &held, &mut standings);
        standings
    }

    /// A chain of moves that went out of its way for something now gone is no longer worth keeping for itself.
    fn let_detours_go(&self, draft: &Draft, wiring: &Wiring, held: &[bool], standings: &mut [Standing]) {
        let plan = &draft.plan;
        let can_go = |id: StepId| {
            standings[id] == Standing::Loose && plan.steps[id].body.schema.is_some_and(|schema| self.is_free(schema))
        };
        let only_leads_to = |id: StepId| {
            let mut links = wiring.leaving[id].iter().filter(|link| held[link.to]);
            let link =
                links.next().filter(|link| links.all(|other| other.to == link.to) && can_go(id) && can_go(link.to))?;
            let next = &plan.steps[link.to].body;
            (next.schema == plan.steps[id].body.schema && next.gives.contains(&plan.condition(link).negated()))
                .then_some(link.to)
        };
        let mut detours = Vec::new();
        for id in (FIRST..self.originals).filter(|&id| self.served_dropped_goal[id] && only_leads_to(id).is_some()) {
            let earlier = |&id: &StepId| {
                wiring.entering[id].iter().map(|link| link.from).find(|&from| only_leads_to(from) == Some(id))
            };
            detours.extend(
                std::iter::successors(Some(id), |&id| only_leads_to(id))
                    .chain(std::iter::successors(Some(id), earlier)),
            );
        }
        detours
            .into_iter()
            .filter(|id| !draft.ignored_efforts.contains(id))
            .for_each(|id| standings[id] = Standing::Spare);
    }

    /// `None` if the ending has an open slot, which the scout cannot aim at.
    pub fn agenda(&self, draft: &Draft, stance: &Stance, goal: &[Literal]) -> Option<Agenda> {
        let (domain, plan, wiring) = (self.domain, &draft.plan, Wiring::of(&draft.plan));
        let goal: Vec<Literal> = goal.iter().map(|goal| plan.bindings.resolved(goal)).collect();
        goal.iter().flat_map(|goal| &goal.args).all(|arg| arg.as_object().is_some()).then_some(())?;
        let standings = self.standings(draft, stance, &wiring);
        let mut agenda = Agenda { prices: self.prices(plan, stance, &standings), ..Agenda::default() };
        let placed = plan.alive().filter(|&id| standings[id] != Standing::Spare);
        for id in placed.clone().filter(|&id| standings[id] == Standing::Root) {
            let body = &plan.steps[id].body;
            let args = body.args.iter().map(|&arg| plan.bindings.resolve(arg)).collect();
            agenda.roots.push(Root { step: Some(id), schema: body.schema?, args, after: Vec::new() });
        }
        let mut has_place: FxHashSet<usize> = placed.filter_map(|id| plan.steps[id].body.schema).collect();
        let quest_of =
            |goal: &Literal| domain.quest_schema(domain.condition(goal, |term| domain.name(term)).completed_quest()?);
        for schema in goal.iter().filter_map(quest_of).filter(|&schema| has_place.insert(schema)) {
            let step = plan.alive().find(|&id| plan.steps[id].body.schema == Some(schema));
            let args = (0..domain.schemas[schema].params.len()).map(crate::plan::Term::variable).collect();
            agenda.roots.push(Root { step, schema, args, after: Vec::new() });
        }
        has_place
            .iter()
            .filter(|&&schema| domain.schemas[schema].quest.is_some())
            .for_each(|&schema| agenda.prices.is_free[schema] = false);
        for (first, second) in &self.profile.order {
            if let Some((_, waiter)) =
                domain.quest_schema(first).filter(|schema| has_place.contains(schema)).zip(domain.quest_schema(second))
            {
                agenda.waits.push((waiter, domain.literal(&Condition::quest_complete(first), &[])));
            }
        }
        let root_of = |roots: &[Root], id: StepId| roots.iter().position(|root| root.step == Some(id));
        if stance.starts_afresh {
            for order in plan.orderings.iter().filter(|order| order.reason == OrderReason::Authored) {
                if let Some((first, second)) =
                    root_of(&agenda.roots, order.before).zip(root_of(&agenda.roots, order.after))
                {
                    agenda.roots[second].after.push(first);
                }
            }
        } else {
            agenda.beats = self.beats(plan, &wiring, &standings, stance.is_serial, |id| root_of(&agenda.roots, id));
        }
        Some(Agenda { goal, ..agenda })
    }

    fn beats(
        &self,
        plan: &PartialPlan,
        wiring: &Wiring,
        standings: &[Standing],
        is_serial: bool,
        root_of: impl Fn(StepId) -> Option<usize>,
    ) -> Vec<Beat> {
        let roots: Vec<StepId> =
            plan.alive().filter(|&id| standings[id] == Standing::Root && plan.steps[id].is_abstract).collect();
        // A box that is a root gets all the room that the old order allows, and so do the boxes round it.
        let key = |id: StepId, is_end: bool| {
            let needs_room = !is_serial && roots.iter().any(|&root| root == id || plan.is_inside(root, id));
            (if is_end && needs_room { 2 } else { u8::from(!is_end && !needs_room) }, id)
        };
        let mut beats = Vec::new();
        for (id, is_end) in in_order(plan, key).into_iter().filter(|(id, _)| standings[*id] != Standing::Spare) {
            let is_abstract = plan.steps[id].is_abstract;
            match (root_of(id), deed_of(plan, id)) {
                (Some(root), _) => {
                    beats.extend((!is_end).then_some(Beat::Open(root)));
                    beats.extend((is_end || !is_abstract).then_some(Beat::Close(root)));
                }
                (None, Some(deed)) if is_end => {
                    let handed_up = wiring.entering[id].iter().filter(|link| link.is_handed_up);
                    beats.push(Beat::End(
                        id,
                        deed,
                        handed_up.map(|link| plan.bindings.resolved(plan.condition(link))).collect(),
                    ));
                }
                (None, Some(deed)) if is_abstract => beats.push(Beat::Start(id, deed)),
                (None, Some(deed)) => {
                    beats.push(Beat::Play(
                        id,
                        deed,
                        (standings[id] == Standing::Loose).then(|| STEP + self.relevance(id) / 8),
                    ));
                }
                (None, None) => {}
            }
        }
        beats
    }

    fn prices(&self, plan: &PartialPlan, stance: &Stance, standings: &[Standing]) -> Prices {
        let may_add = |at: usize| {
            self.is_free(at)
                && !stance.shunned.contains(&at)
                && (stance.may_bring_quests || self.domain.schemas[at].quest.is_none())
        };
        let spare = plan.alive().filter(|&id| standings[id] == Standing::Spare);
        // The more that a step has to do with what stays, the more it is worth keeping.
        let price = |id: StepId| -> Cost { 7 * STEP / 10 - self.relevance(id) / 5 };
        Prices {
            is_allowed: self.is_unwanted.iter().map(|is_unwanted| !is_unwanted).collect(),
            is_free: (0..self.is_unwanted.len()).map(may_add).collect(),
            spare: spare.filter_map(|id| Some((deed_of(plan, id)?, price(id)))).collect(),
            old_recipes: plan.alive().filter_map(|id| deed_of(plan, id).zip(plan.steps[id].recipe)).collect(),
            bans: stance.bans.clone(),
        }
    }
}
