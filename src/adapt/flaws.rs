//! What can be wrong with a storyline, most urgent first.

use super::story::{Draft, Story};
use crate::plan::{Link, Ordering, PartialPlan, StepId, Term, Threat};
use crate::search::Deed;

#[derive(Clone, Debug)]
pub enum Flaw {
    /// A removed quest, or a forbidden action.
    Unwanted(StepId),
    Undecomposed(StepId),
    /// A step, and which of its needs.
    Open(StepId, usize),
    /// An abstract step, and which of its effects no step inside it hands up.
    NotHandedUp(StepId, usize),
    /// A step, and a slot of it that nothing fills.
    Unbound(StepId, Term),
    /// Two quests that the author asked to have in this order.
    Unordered(StepId, StepId),
    Threat(Threat),
    DeadEnd(StepId),
    Superfluous(Vec<StepId>),
    // Only advice can show the rest.
    /// A step that the way to the new ending does without.
    OffRoute(StepId),
    /// An abstract step that has to be carried out in another way.
    Miscast(StepId),
    /// A link or an ordering between two steps that must change places.
    Reversed(Link),
    Misordered(Ordering),
    /// A quest or task that the way to the new ending goes through, and the deleted step that it once was.
    Missing(Deed, Option<StepId>),
}

impl Flaw {
    pub fn step(&self) -> Option<StepId> {
        Some(match self {
            Self::Unwanted(id)
            | Self::Undecomposed(id)
            | Self::DeadEnd(id)
            | Self::OffRoute(id)
            | Self::Miscast(id) => *id,
            Self::Open(id, _) | Self::NotHandedUp(id, _) | Self::Unbound(id, _) | Self::Unordered(_, id) => *id,
            Self::Threat(threat) => threat.rival,
            Self::Superfluous(effort) => effort[0],
            Self::Reversed(link) => link.to,
            Self::Misordered(order) => order.after,
            Self::Missing(..) => return None,
        })
    }
}

type Finder<'f> = &'f dyn Fn(&mut Draft) -> Vec<Flaw>;

pub fn unbound(plan: &PartialPlan) -> impl Iterator<Item = Flaw> {
    let terms = [crate::plan::GOAL].into_iter().chain(plan.alive()).flat_map(|id| {
        let body = &plan.steps[id].body;
        let goals = body.needs.iter().filter(move |_| body.schema.is_none()).flat_map(|goal| &goal.args);
        body.args.iter().chain(goals).map(move |&term| (id, term))
    });
    terms.filter(|(_, term)| plan.bindings.as_free(*term).is_some()).map(|(id, term)| Flaw::Unbound(id, term))
}

impl Story<'_> {
    pub fn unwanted(&self, plan: &PartialPlan) -> Vec<Flaw> {
        plan.alive().filter(|&id| self.is_unwanted_step(plan, id)).map(Flaw::Unwanted).collect()
    }

    /// All the flaws of the most urgent kind. With advice, threats wait until the links are in, which settle most.
    pub fn flaws(&self, draft: &mut Draft, is_advised: bool) -> Vec<Flaw> {
        let threats = |draft: &mut Draft| {
            let found = draft.plan.threats(self.domain, if is_advised { usize::MAX } else { 1 });
            found.into_iter().map(Flaw::Threat).collect::<Vec<_>>()
        };
        let kinds: [Finder; 11] = [
            &|draft| self.unwanted(&draft.plan),
            &|draft| {
                let is_cut_off = |id: &StepId| draft.bypassed.contains(id);
                if draft.bypassed.is_empty() {
                    Vec::new()
                } else {
                    draft.dead_ends().into_iter().filter(is_cut_off).map(Flaw::DeadEnd).collect()
                }
            },
            &|draft| if is_advised { Vec::new() } else { threats(draft) },
            &|Draft { plan, .. }| {
                let is_bare = |id: &StepId| plan.steps[*id].is_abstract && plan.steps[*id].recipe.is_none();
                plan.alive().filter(is_bare).map(Flaw::Undecomposed).collect()
            },
            &|draft| self.open_needs(&draft.plan),
            &|draft| self.not_handed_up(draft),
            &|draft| unbound(&draft.plan).collect(),
            &|draft| self.unordered(&draft.plan),
            &threats,
            &|draft| draft.dead_ends().into_iter().map(Flaw::DeadEnd).collect(),
            &|draft| draft.efforts(self.domain).into_iter().take(1).map(Flaw::Superfluous).collect(),
        ];
        kinds.iter().map(|find| find(draft)).find(|flaws| !flaws.is_empty()).unwrap_or_default()
    }

    pub fn open_needs(&self, plan: &PartialPlan) -> Vec<Flaw> {
        let flaw = |&(id, need): &(StepId, usize)| {
            // The start can only vouch for a denial once it is known what is denied.
            let denied = Some(plan.need(id, need)).filter(|need| !need.holds).into_iter().flat_map(|need| &need.args);
            let open = denied.copied().find(|&term| plan.bindings.as_free(term).is_some());
            open.map_or(Flaw::Open(id, need), |term| Flaw::Unbound(id, term))
        };
        plan.open.iter().rev().map(flaw).collect()
    }

    fn not_handed_up(&self, draft: &Draft) -> Vec<Flaw> {
        let plan = &draft.plan;
        let linked = plan.links.iter().filter(|link| link.is_handed_up).map(|link| (link.to, link.slot));
        let settled: rustc_hash::FxHashSet<_> = linked.chain(draft.unlinked_effects.iter().copied()).collect();
        let mut flaws = Vec::new();
        for id in plan.alive().filter(|&id| plan.steps[id].is_abstract) {
            let body = &plan.steps[id].body;
            let gives: Vec<_> = body.gives.iter().map(|effect| plan.bindings.resolved(effect)).collect();
            let is_net = |at: usize| {
                !gives[..at].contains(&gives[at]) && (gives[at].holds || !gives.contains(&gives[at].negated()))
            };
            let owed = (0..gives.len())
                .filter(|&at| body.schema.is_some_and(|schema| !self.domain.schemas[schema].is_own[at]));
            flaws.extend(
                owed.filter(|&at| is_net(at) && !settled.contains(&(id, at))).map(|at| Flaw::NotHandedUp(id, at)),
            );
        }
        flaws
    }

    pub fn quest_step(&self, plan: &PartialPlan, quest: &str) -> Option<StepId> {
        let schema = self.domain.quest_schema(quest)?;
        plan.alive().find(|&id| plan.steps[id].body.schema == Some(schema))
    }

    fn unordered(&self, plan: &PartialPlan) -> Vec<Flaw> {
        let pairs =
            self.profile.order.iter().filter_map(|(a, b)| self.quest_step(plan, a).zip(self.quest_step(plan, b)));
        pairs
            .filter(|&(first, second)| !plan.is_before(first, second))
            .map(|(first, second)| Flaw::Unordered(first, second))
            .collect()
    }

    /// Whether the repairs made since a flaw was found have left it there.
    pub fn is_current(&self, draft: &Draft, flaw: &Flaw) -> bool {
        let plan = &draft.plan;
        flaw.step().is_none_or(|id| plan.steps[id].is_alive)
            && match flaw {
                Flaw::Open(id, need) => plan.open.iter().rev().any(|open| *open == (*id, *need)),
                Flaw::Unbound(_, term) => plan.bindings.as_free(*term).is_some(),
                Flaw::Threat(threat) => plan.is_threat(self.domain, threat) && plan.links.contains(&threat.link),
                Flaw::DeadEnd(id) => !draft.live()[*id],
                Flaw::Miscast(id) => plan.steps[*id].recipe.is_some(),
                Flaw::Reversed(link) => plan.links.contains(link),
                Flaw::Misordered(order) => plan.orderings.contains(order),
                _ => true,
            }
    }
}
