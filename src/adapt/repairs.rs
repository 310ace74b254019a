//! The ways to mend each flaw, and what each costs. Guided and unguided search both choose from these.

use std::cell::OnceCell;

use super::deletion::family;
use super::flaws::Flaw;
use super::story::{Draft, FIRST, Story};
use crate::plan::{Args, Link, Literal, Ordering, Protection, StepId, Term, Threat};
use crate::search::{Cost, STEP};
use crate::world::Method;

const LINK: Cost = 10;
const REOPEN: Cost = 60;
const DELETE: Cost = 2 * STEP;
/// Keeping a move that only served what is gone sends the hero round by the empty lair.
const DETOUR: Cost = 3 * STEP;
const IGNORE: Cost = 15 * STEP;
/// How many ways of sharing a recipe's steps with the plan are offered.
const MOST_CASTINGS: usize = 16;

/// Where a step comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Existing(StepId),
    /// A deleted original, which comes back as itself.
    Revived(StepId),
    /// A schema, and its arguments if advice has chosen them.
    New(usize, Option<Args>),
}

#[derive(Clone, Debug)]
pub enum Repair {
    /// Meets the flaw's need with a fact of the start.
    FromStart(Literal),
    /// Meets it, or hands an effect up, with one of a step's effects.
    Supply {
        source: Source,
        effect: usize,
        is_dead_end: bool,
    },
    Bring(Source),
    Decompose(usize, Vec<Source>),
    Choose(u32),
    Order {
        before: StepId,
        after: StepId,
        method: Method,
    },
    Separate(usize),
    Reopen(Link),
    Unorder(Ordering),
    Release,
    /// The step that is deleted, then those that go with it.
    Delete(Vec<StepId>),
    /// The dead end takes over a link with one of its effects.
    TakeOver(Link, usize),
    Bypass,
    Ignore,
}

pub type Options = Vec<(Cost, Repair)>;

impl Repair {
    pub fn method(&self) -> Method {
        match self {
            Self::Supply { is_dead_end: true, .. } => Method::Feed,
            Self::FromStart(_) | Self::Supply { source: Source::Existing(_), .. } => Method::Reuse,
            Self::Supply { .. } | Self::Bring(_) => Method::Add,
            Self::Decompose(..) => Method::Decompose,
            Self::Choose(_) => Method::Choose,
            Self::Order { method, .. } => *method,
            Self::Separate(_) => Method::Separate,
            Self::Reopen(_) | Self::Unorder(_) | Self::Release => Method::Reopen,
            Self::Delete(_) => Method::Delete,
            Self::TakeOver(..) => Method::TakeOver,
            Self::Bypass => Method::Bypass,
            Self::Ignore => Method::Ignore,
        }
    }
}

impl Story<'_> {
    /// Cheapest first.
    pub fn options(&self, draft: &Draft, flaw: &Flaw) -> Options {
        let plan = &draft.plan;
        let mut options = match flaw {
            Flaw::Unwanted(id) | Flaw::OffRoute(id) => self.deletion(draft, *id),
            Flaw::Undecomposed(id) => [self.decompositions(draft, *id), self.deletion(draft, *id)].concat(),
            Flaw::Open(id, need) => {
                [self.supplies(draft, *id, plan.need(*id, *need)), self.deletion(draft, *id)].concat()
            }
            Flaw::NotHandedUp(id, effect) => {
                let inside = family(plan, *id).into_iter().skip(1).rev();
                let givers = inside.flat_map(|inner| self.giving(draft, inner, &plan.steps[*id].body.gives[*effect]));
                givers
                    .map(|(inner, effect)| {
                        (LINK, Repair::Supply { source: Source::Existing(inner), effect, is_dead_end: false })
                    })
                    .collect()
            }
            Flaw::Unbound(_, term) => {
                let fitting = &self.domain.members[plan.bindings.type_of(self.domain, *term)];
                fitting.iter().map(|&object| (LINK, Repair::Choose(object))).collect()
            }
            Flaw::Unordered(before, after) => {
                vec![(LINK, Repair::Order { before: *before, after: *after, method: Method::Require })]
            }
            Flaw::Threat(threat) => [self.protections(draft, threat), self.deletion(draft, threat.rival)].concat(),
            Flaw::DeadEnd(id) => {
                [self.take_overs(draft, *id), self.deletion(draft, *id), vec![(IGNORE, Repair::Ignore)]].concat()
            }
            Flaw::Superfluous(effort) => {
                let can_go = effort.iter().all(|&id| !plan.steps[id].is_sticky);
                can_go.then_some((LINK, Repair::Bypass)).into_iter().chain([(2 * IGNORE, Repair::Ignore)]).collect()
            }
            Flaw::Miscast(_) => vec![(REOPEN, Repair::Release)],
            Flaw::Reversed(link) => Vec::from_iter((!link.is_sticky).then_some((REOPEN, Repair::Reopen(*link)))),
            Flaw::Misordered(order) => vec![(REOPEN, Repair::Unorder(order.clone()))],
            Flaw::Missing((schema, args), old) => {
                vec![(STEP, Repair::Bring(old.map_or(Source::New(*schema, Some(args.clone())), Source::Revived)))]
            }
        };
        options.sort_by_key(|(cost, _)| *cost);
        options
    }

    fn deletion(&self, draft: &Draft, id: StepId) -> Options {
        let gone = self.cascade(draft, id, None);
        let cost = if self.is_idle(id) { STEP / 2 + self.relevance(id) / 10 } else { DELETE + 2 * self.relevance(id) };
        Vec::from_iter(gone.map(|gone| (cost, Repair::Delete(gone))))
    }

    /// The effects of a step that could be this condition.
    fn giving<'d>(
        &'d self,
        draft: &'d Draft,
        id: StepId,
        need: &'d Literal,
    ) -> impl Iterator<Item = (StepId, usize)> + 'd {
        let (plan, domain) = (&draft.plan, self.domain);
        let could_be =
            move |effect: &Literal| effect.is_like(need) && plan.bindings.can_unify(domain, &effect.args, &need.args);
        let effects = plan.steps[id].body.gives.iter().enumerate();
        effects
            .filter(move |&(at, effect)| could_be(effect) && plan.is_own_effect(domain, id, at))
            .map(move |(at, _)| (id, at))
    }

    fn deleted<'d>(&'d self, draft: &'d Draft) -> impl Iterator<Item = StepId> + 'd {
        (FIRST..self.originals).filter(|&id| !draft.plan.steps[id].is_alive && !self.is_unwanted_step(&draft.plan, id))
    }

    fn supplies(&self, draft: &Draft, needer: StepId, need: &Literal) -> Options {
        let (plan, need) = (&draft.plan, &draft.plan.bindings.resolved(need));
        let mut options = Options::new();
        if need.args.iter().all(|arg| arg.as_object().is_some()) {
            options.extend(self.starts_true(need).then(|| (LINK, Repair::FromStart(need.clone()))));
        } else {
            let facts = plan.steps[crate::plan::INITIAL].body.gives.iter();
            let fitting =
                facts.filter(|fact| fact.is_like(need) && plan.bindings.can_unify(self.domain, &fact.args, &need.args));
            options.extend(fitting.map(|fact| (LINK, Repair::FromStart(fact.clone()))));
        }
        if !self.domain.is_fluent[need.predicate as usize] {
            return options;
        }
        let live = OnceCell::new();
        for (id, effect) in
            plan.alive().flat_map(|id| self.giving(draft, id, need)).filter(|(id, _)| plan.can_precede(*id, needer))
        {
            let is_dead_end = !plan.steps[id].is_sticky && !live.get_or_init(|| draft.live())[id];
            let is_detour = self.is_idle(id) && plan.steps[id].body.gives.iter().any(|effect| !effect.holds);
            let cost = if is_detour && is_dead_end { DETOUR } else { LINK / (1 + Cost::from(is_dead_end)) };
            options.push((cost, Repair::Supply { source: Source::Existing(id), effect, is_dead_end }));
        }
        let supply = |source, effect| Repair::Supply { source, effect, is_dead_end: false };
        let may_return = |id: &StepId| {
            self.start.plan.steps[*id].parents.is_empty()
                || plan.steps[*id].body.schema.is_some_and(|schema| self.is_free(schema))
        };
        let revivable: Vec<_> =
            self.deleted(draft).filter(may_return).flat_map(|id| self.giving(draft, id, need)).collect();
        options.extend(revivable.into_iter().map(|(id, effect)| (STEP / 2, supply(Source::Revived(id), effect))));
        for (at, schema) in self.domain.schemas.iter().enumerate().filter(|(at, _)| self.is_free(*at)) {
            let fits = |(term, arg): (&Term, &Term)| match (term.as_variable(), arg.as_object()) {
                (Some(slot), Some(object)) => self.domain.fits(object, schema.params[slot]),
                (None, Some(_)) => term == arg,
                _ => true,
            };
            let effects = schema
                .own_effects()
                .filter(|(_, effect)| effect.is_like(need) && effect.args.iter().zip(&need.args).all(fits));
            let is_there = || schema.quest.as_ref().is_some_and(|quest| self.quest_step(plan, quest).is_some());
            let cost = STEP * (schema.cost.clamp(1, 20) + 8 * Cost::from(schema.is_last_resort));
            options.extend(
                effects.filter(|_| !is_there()).map(|(effect, _)| (cost, supply(Source::New(at, None), effect))),
            );
        }
        options
    }

    fn decompositions(&self, draft: &Draft, parent: StepId) -> Options {
        let plan = &draft.plan;
        let mut options = Options::new();
        for &at in plan.steps[parent].body.schema.iter().flat_map(|&schema| &self.domain.schemas[schema].recipes) {
            let recipe = &self.domain.recipes[at];
            if recipe.children.iter().any(|child| self.is_unwanted[child.schema]) {
                continue;
            }
            let mut bindings = plan.bindings.clone();
            let mut slots = plan.steps[parent].body.args.clone();
            slots.extend(recipe.slots[slots.len()..].iter().map(|&kind| bindings.fresh(kind)));
            let mut castings = vec![(LINK, Vec::new())];
            for child in &recipe.children {
                let args: Vec<Term> = child.args.iter().map(|arg| arg.filled(&slots)).collect();
                let could_play = |id: &StepId| {
                    let body = &plan.steps[*id].body;
                    body.schema == Some(child.schema)
                        && *id != parent
                        && bindings.can_unify(self.domain, &body.args, &args)
                };
                let mut sources = vec![(STEP / 2, Source::New(child.schema, None))];
                sources.extend(plan.alive().filter(could_play).map(|id| (0, Source::Existing(id))));
                sources.extend(self.deleted(draft).filter(could_play).map(|id| (LINK, Source::Revived(id))));
                let longer = castings.iter().flat_map(|(cost, chosen): &(Cost, Vec<Source>)| {
                    let unused = sources
                        .iter()
                        .filter(|(_, source)| matches!(source, Source::New(..)) || !chosen.contains(source));
                    unused.map(move |(extra, source)| {
                        (cost + extra, [chosen.as_slice(), std::slice::from_ref(source)].concat())
                    })
                });
                castings = longer.take(MOST_CASTINGS).collect();
            }
            options.extend(castings.into_iter().map(|(cost, sources)| (cost, Repair::Decompose(at, sources))));
        }
        options
    }

    fn protections(&self, draft: &Draft, threat: &Threat) -> Options {
        let (plan, link) = (&draft.plan, threat.link);
        // A box's start comes before any step inside it, and its end after, so ordering one of those does too.
        let needers = if link.is_handed_up { vec![link.to] } else { family(plan, link.to) };
        let givers = if plan.is_inside(link.to, link.from) { vec![link.from] } else { family(plan, link.from) };
        let rivals = family(plan, threat.rival);
        let promotions =
            needers.iter().flat_map(|&needer| rivals.iter().map(move |&rival| (needer, rival, Method::Promote)));
        let demotions = givers.iter().map(|&giver| (threat.rival, giver, Method::Demote));
        let orders = promotions.chain(demotions).filter(|&(before, after, _)| plan.can_precede(before, after));
        let mut options: Options =
            orders.map(|(before, after, method)| (LINK / 2, Repair::Order { before, after, method })).collect();
        for protection in plan.protections(threat) {
            if let Protection::Separate(at) = protection {
                options.push((LINK, Repair::Separate(at)));
            }
        }
        options.extend((!link.is_sticky).then_some((REOPEN, Repair::Reopen(link))));
        options
    }

    fn take_overs(&self, draft: &Draft, id: StepId) -> Options {
        let (plan, live) = (&draft.plan, draft.live());
        let open_to_it =
            |link: &&Link| !link.is_sticky && !link.is_handed_up && live[link.to] && plan.can_precede(id, link.to);
        let links = plan.links.iter().filter(open_to_it);
        links
            .flat_map(|link| {
                self.giving(draft, id, plan.condition(link))
                    .map(|(_, effect)| (4 * LINK, Repair::TakeOver(*link, effect)))
            })
            .collect()
    }
}
