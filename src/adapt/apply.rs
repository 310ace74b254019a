//! Carries a repair out, and keeps a record of the decision.

use super::flaws::Flaw;
use super::repairs::{Options, Repair, Source};
use super::story::{Draft, Story};
use crate::plan::{Edit, GOAL, INITIAL, Link, OrderReason, Protection, StepId, Term, Terms};
use crate::search::{Cost, Refiner, STEP};

/// How many of the options that lost are kept for the author to take.
const MOST_OTHERS: usize = 6;

#[derive(Clone, Debug)]
pub struct Decision {
    pub flaw: Flaw,
    pub repair: Repair,
    pub others: Vec<Repair>,
    pub is_advised: bool,
    pub log: Vec<Edit>,
}

impl Decision {
    /// The decision to take option `taken`, made in the form `repair`.
    pub fn new(flaw: &Flaw, options: &Options, taken: usize, repair: Repair, is_advised: bool) -> Self {
        let is_alike = |a: &Repair, b: &Repair| match (a, b) {
            (Repair::Decompose(one, _), Repair::Decompose(other, _)) => one == other,
            (Repair::Order { method: one, .. }, Repair::Order { method: other, .. }) => one == other,
            _ => false,
        };
        let mut others: Vec<Repair> = Vec::new();
        for (_, (_, other)) in options.iter().enumerate().filter(|(at, _)| *at != taken) {
            if others.len() < MOST_OTHERS && !others.iter().chain([&repair]).any(|kept| is_alike(kept, other)) {
                others.push(other.clone());
            }
        }
        Self { flaw: flaw.clone(), repair, others, is_advised, log: Vec::new() }
    }

    pub fn otherwise(&self, other: usize) -> Option<Self> {
        let mut turn = Self { is_advised: false, ..self.clone() };
        std::mem::swap(&mut turn.repair, turn.others.get_mut(other)?);
        Some(turn)
    }
}

impl Story<'_> {
    /// `None` if the repair contradicts the plan, which is then left half changed.
    pub fn decide(&self, draft: &mut Draft, mut decision: Decision) -> Option<Decision> {
        self.apply(draft, &decision.flaw, &decision.repair)?;
        decision.log = std::mem::take(&mut draft.plan.log);
        Some(decision)
    }

    fn apply(&self, draft: &mut Draft, flaw: &Flaw, repair: &Repair) -> Option<()> {
        let (domain, plan) = (self.domain, &mut draft.plan);
        match (repair, flaw) {
            (Repair::FromStart(fact), &Flaw::Open(id, need)) => {
                let args = plan.need(id, need).args.clone();
                plan.bindings.unify_all(domain, &fact.args, &args).then_some(())?;
                plan.link(INITIAL, id, need)
            }
            (Repair::Supply { source, effect, .. }, &Flaw::Open(id, need)) => {
                let giver = self.bring(draft, source, None)?;
                self.connect(
                    draft,
                    giver,
                    *effect,
                    Link { from: giver, to: id, slot: need, is_handed_up: false, is_sticky: true },
                )
            }
            (Repair::Supply { source: Source::Existing(giver), effect, .. }, &Flaw::NotHandedUp(to, slot)) => self
                .connect(draft, *giver, *effect, Link { from: *giver, to, slot, is_handed_up: true, is_sticky: true }),
            (Repair::Bring(source), _) => self.bring_for_itself(draft, source),
            (Repair::Decompose(recipe, sources), &Flaw::Undecomposed(parent)) => {
                self.decompose(draft, parent, *recipe, sources)
            }
            (Repair::Choose(object), Flaw::Unbound(_, term)) => {
                plan.bindings.unify(domain, *term, Term::object(*object)).then_some(())
            }
            (Repair::Order { before, after, .. }, Flaw::Threat(threat)) => {
                plan.order(*before, *after, OrderReason::Protects(plan.condition(&threat.link).clone()))
            }
            (Repair::Order { before, after, .. }, _) => plan.order(*before, *after, OrderReason::Authored),
            (Repair::Separate(at), Flaw::Threat(threat)) => plan.protect(threat, Protection::Separate(*at)),
            (Repair::Reopen(link), _) => draft.reopen(link),
            (Repair::Unorder(order), _) => {
                plan.unorder(|other| other == order);
                plan.reorder()
            }
            (Repair::Release, Flaw::Miscast(id)) => {
                draft.release(*id);
                draft.plan.reorder()
            }
            (Repair::Delete(gone), _) => {
                draft.delete(gone);
                Some(())
            }
            (Repair::TakeOver(link, effect), &Flaw::DeadEnd(from)) => {
                draft.reopen(link)?;
                self.connect(draft, from, *effect, Link { from, is_sticky: true, ..*link })
            }
            (Repair::Bypass, Flaw::Superfluous(effort)) => draft.bypass(effort),
            (Repair::Ignore, Flaw::DeadEnd(id)) => {
                draft.ignored_ends.push(*id);
                Some(())
            }
            (Repair::Ignore, Flaw::Superfluous(effort)) => {
                draft.ignored_efforts.extend(effort);
                Some(())
            }
            _ => None,
        }
    }

    fn connect(&self, draft: &mut Draft, giver: StepId, effect: usize, link: Link) -> Option<()> {
        let plan = &mut draft.plan;
        let (given, needed) = (plan.steps[giver].body.gives[effect].args.clone(), plan.condition(&link).args.clone());
        plan.bindings.unify_all(self.domain, &given, &needed).then_some(())?;
        if link.is_handed_up { plan.push_link(link) } else { plan.link(giver, link.to, link.slot) }
    }

    /// Gets a step into the plan, with the arguments that a recipe gives it, if one does.
    fn bring(&self, draft: &mut Draft, source: &Source, cast: Option<Terms>) -> Option<StepId> {
        let (domain, plan) = (self.domain, &mut draft.plan);
        let id = match source {
            Source::Existing(id) => *id,
            Source::Revived(id) => {
                plan.revive(*id);
                *id
            }
            Source::New(schema, objects) => {
                let advised =
                    objects.as_ref().map(|objects| objects.iter().map(|&object| Term::object(object)).collect());
                let args = advised.or(cast.clone()).unwrap_or_else(|| plan.fresh_args(domain, *schema));
                plan.constrain(domain, *schema, &args)?;
                plan.add_action(domain, *schema, args.iter().map(|&arg| plan.bindings.resolve(arg)).collect())?
            }
        };
        let args = plan.steps[id].body.args.clone();
        cast.is_none_or(|cast| plan.bindings.unify_all(domain, &cast, &args)).then_some(id)
    }

    /// A quest becomes part of the ending. Any other box is there for its steps, so it matters in itself.
    fn bring_for_itself(&self, draft: &mut Draft, source: &Source) -> Option<()> {
        let id = self.bring(draft, source, None)?;
        let plan = &mut draft.plan;
        let schema = &self.domain.schemas[plan.steps[id].body.schema?];
        let Some(complete) = schema.gives.last().filter(|_| schema.quest.is_some()) else {
            plan.make_core(id);
            return Some(());
        };
        let goal = plan.steps[GOAL].body.needs.iter().position(|goal| goal == complete);
        let goal = goal.unwrap_or_else(|| plan.want(complete.clone()));
        if plan.open.contains(&(GOAL, goal)) { plan.link(id, GOAL, goal) } else { Some(()) }
    }

    fn decompose(&self, draft: &mut Draft, parent: StepId, at: usize, sources: &[Source]) -> Option<()> {
        let (domain, recipe) = (self.domain, &self.domain.recipes[at]);
        (sources.len() == recipe.children.len()).then_some(())?;
        let mut slots = draft.plan.steps[parent].body.args.clone();
        slots.extend(recipe.slots[slots.len()..].iter().map(|&kind| draft.plan.bindings.fresh(kind)));
        draft.plan.bindings.obey(domain, &recipe.rules, &slots).then_some(())?;
        draft.plan.set_recipe(parent, Some(at));
        let mut players = Vec::new();
        for (number, (child, source)) in recipe.children.iter().zip(sources).enumerate() {
            let id = self.bring(draft, source, Some(child.args.iter().map(|arg| arg.filled(&slots)).collect()))?;
            if matches!(source, Source::New(..)) {
                draft.models.push((id, at, number, slots.clone()));
            }
            if child.core {
                draft.plan.make_core(id);
            }
            draft.plan.adopt(id, parent)?;
            players.push(id);
        }
        recipe
            .orderings
            .iter()
            .try_for_each(|&(first, second)| draft.plan.order(players[first], players[second], OrderReason::Authored))
    }
}

impl Draft {
    /// Retracts a link, with the orderings that only protected it.
    fn reopen(&mut self, link: &Link) -> Option<()> {
        let protecting = OrderReason::Protects(self.plan.condition(link).clone());
        self.plan.unlink(|other| other == link);
        self.plan.unorder(|order| order.reason == protecting && (order.before == link.to || order.after == link.from));
        self.plan.reorder()
    }

    fn bypass(&mut self, effort: &[StepId]) -> Option<()> {
        let crosses = |link: &&Link| effort.contains(&link.from) != effort.contains(&link.to);
        let (leaving, entering): (Vec<Link>, Vec<Link>) =
            self.plan.links.iter().filter(crosses).partition(|link| effort.contains(&link.from));
        for link in leaving {
            let condition = |link: &Link| self.plan.bindings.resolved(self.plan.condition(link));
            let earlier =
                entering.iter().find(|earlier| condition(earlier) == condition(&link) && !link.is_handed_up)?.from;
            self.reopen(&link)?;
            self.plan.link(earlier, link.to, link.slot)?;
        }
        self.bypassed.extend(effort);
        Some(())
    }
}

/// The paper's search: no advice, only costs.
pub struct Unguided<'s>(pub &'s Story<'s>);

impl Refiner for Unguided<'_> {
    type Plan = Draft;
    type Repair = Decision;

    fn repairs(&mut self, draft: &mut Draft) -> Option<Vec<(Cost, Decision)>> {
        let flaws = self.0.flaws(draft, false);
        let mended = flaws.iter().take(8).map(|flaw| (flaw, self.0.options(draft, flaw)));
        let (flaw, options) = mended.min_by_key(|(_, options)| options.len())?;
        let decision = |(at, (cost, repair)): (usize, &(Cost, Repair))| {
            (*cost, Decision::new(flaw, &options, at, repair.clone(), false))
        };
        Some(options.iter().enumerate().map(decision).collect())
    }

    fn apply(&mut self, draft: &mut Draft, decision: &Decision) -> Option<()> {
        draft.plan.log.clear();
        self.0.apply(draft, &decision.flaw, &decision.repair)
    }

    fn estimate(&self, draft: &Draft) -> Cost {
        let plan = &draft.plan;
        let bare = plan.alive().filter(|&id| plan.steps[id].is_abstract && plan.steps[id].recipe.is_none()).count();
        plan.open.len() as Cost * STEP / 2 + bare as Cost * STEP / 2
    }

    fn size(&self, draft: &Draft) -> usize {
        20 + draft.plan.links.len()
    }
}
