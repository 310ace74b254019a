//! The storyline being adapted, as a partial plan, with all that stays fixed during the search.

use rustc_hash::{FxHashMap, FxHashSet};

use super::requirements::goal_edits;
use super::{Failure, Verdict};
use crate::check::{self, Fault};
use crate::plan::{Body, Domain, GOAL, INITIAL, Link, Literal, OrderReason, Ordering, PartialPlan, StepId, Terms};
use crate::search::Cost;
use crate::world::{Index, Item, Kind, Name, Outcome, Param, Plot, Profile, Refinement, Storyline, THING, is_variable};

/// The id that a plot's first step has in a plan.
pub const FIRST: StepId = GOAL + 1;

/// A partial plan, and what the search has settled about it.
#[derive(Clone, Debug)]
pub struct Draft {
    pub plan: PartialPlan,
    /// Dead ends, and the first steps of superfluous efforts, that are left as they are.
    pub ignored_ends: Vec<StepId>,
    pub ignored_efforts: Vec<StepId>,
    /// Steps that a bypass has just cut off.
    pub bypassed: Vec<StepId>,
    /// Effects of the author's decompositions that never had a link from inside.
    pub unlinked_effects: Vec<(StepId, usize)>,
    /// For each step that a recipe brought in: the recipe, which of its steps, and its cast.
    pub models: Vec<(StepId, usize, usize, Terms)>,
}

pub struct Story<'a> {
    pub index: &'a Index<'a>,
    pub domain: &'a Domain,
    pub profile: &'a Profile,
    pub canvas: Item,
    pub ending: usize,
    /// The author's plot, with the world's facts.
    pub plot: Plot,
    /// Links and decompositions that no longer fit the world, and the reason for each.
    pub mended: Vec<(String, Vec<Refinement>)>,
    pub goal_edits: Vec<Refinement>,
    /// The slots that the author left open, which are the plan's first variables.
    pub slots: Vec<Param>,
    pub start: Draft,
    /// Steps below this id are the author's.
    pub originals: StepId,
    pub starting: FxHashSet<Literal>,
    pub is_unwanted: Vec<bool>,
    /// From 0 to 100: how much each original has to do with the quests that stay.
    relevance: Vec<Cost>,
    /// Whether each original served only what is gone.
    is_idle: Vec<bool>,
    /// Whether each original had a link to one that lost its purpose.
    pub served_dropped_goal: Vec<bool>,
}

impl<'a> Story<'a> {
    pub fn new(
        index: &'a Index<'a>,
        domain: &'a Domain,
        storyline: &Storyline,
        ending: usize,
        profile: &'a Profile,
    ) -> Result<Self, Box<Failure>> {
        let canvas = Item::new(Kind::Storyline, storyline.name.clone());
        let mut plot = Plot { initial: index.world.starting_facts(&storyline.plot), ..storyline.plot.clone() };
        plot.steps.iter_mut().for_each(|step| step.method = None);
        let (mut edited, mended) = mend(index, &plot, &canvas)?;
        let goals = ending.checked_sub(1).map_or(&plot.goal, |other| &storyline.other_goals[other]);
        let goal_edits = goal_edits(index, &edited, goals, profile)?;
        let args = plot.steps.iter().flat_map(|step| &step.call.args).chain(goals.iter().flat_map(|goal| &goal.args));
        let slots: indexmap::IndexSet<&Name> = args.filter(|arg| is_variable(arg)).collect();
        let slots: Vec<Param> = slots.into_iter().map(|name| Param::new(name.clone(), THING)).collect();
        let before = load(domain, &edited, &slots, profile, &canvas)?;
        goal_edits.iter().for_each(|edit| edited.apply(edit));
        let plan = load(domain, &edited, &slots, profile, &canvas)?;
        let is_unwanted = domain.schemas.iter().map(|schema| {
            profile.forbid.contains(&schema.action)
                || schema.quest.as_ref().is_some_and(|quest| profile.remove.contains(quest))
        });
        let mut story = Self {
            index,
            domain,
            profile,
            canvas,
            ending,
            mended,
            goal_edits,
            slots,
            originals: plan.steps.len(),
            starting: plan.steps[INITIAL].body.gives.iter().cloned().collect(),
            is_unwanted: is_unwanted.collect(),
            relevance: Vec::new(),
            is_idle: Vec::new(),
            served_dropped_goal: vec![false; plan.steps.len()],
            start: Draft::of(plan),
            plot,
        };
        story.take_stock(&Draft::of(before));
        story.pins_in_the_way()?;
        Ok(story)
    }

    /// Notes what the author's storyline was like before its ending changed.
    fn take_stock(&mut self, before: &Draft) {
        let (domain, plan) = (self.domain, &before.plan);
        if !self.profile.tidy {
            let live = before.live();
            self.start.ignored_ends = plan.alive().filter(|&id| !live[id]).collect();
            self.start.ignored_efforts = before.efforts(domain).iter().flatten().copied().collect();
        }
        let handed_up: FxHashSet<_> =
            plan.links.iter().filter(|link| link.is_handed_up).map(|link| (link.to, link.slot)).collect();
        for id in plan.alive().filter(|&id| plan.steps[id].recipe.is_some()) {
            let effects = (0..plan.steps[id].body.gives.len()).map(|slot| (id, slot));
            self.start.unlinked_effects.extend(effects.filter(|effect| !handed_up.contains(effect)));
        }
        let held = self.held(&self.start, &FxHashSet::default());
        for link in &plan.links {
            let is_dropped_goal =
                link.to == GOAL && !self.start.plan.steps[GOAL].body.needs.contains(plan.condition(link));
            self.served_dropped_goal[link.from] |= is_dropped_goal || !held[link.to];
        }
        let hero = self.index.world.player().map(|hero| domain.term(hero, &[]));
        let cast = |id: StepId| plan.steps[id].body.args.iter().copied().filter(|&arg| Some(arg) != hero);
        let of_quests = |stays: bool| -> FxHashSet<_> {
            let is_in_quest = |id: &StepId| plan.steps[*id].is_abstract || !plan.steps[*id].parents.is_empty();
            plan.alive().filter(is_in_quest).filter(|&id| held[id] == stays).flat_map(cast).collect()
        };
        let (staying, going) = (of_quests(true), of_quests(false));
        let relevance = |id: StepId| {
            let share = |among: &FxHashSet<_>| {
                25 * cast(id).filter(|arg| among.contains(arg)).count() / cast(id).count().max(1)
            };
            (25 + 50 * usize::from(held[id]) + share(&staying) - share(&going)) as Cost
        };
        self.is_idle =
            self.held(&self.start, &plan.alive().collect()).into_iter().map(|is_needed| !is_needed).collect();
        self.relevance = (0..self.originals).map(relevance).collect();
    }

    fn pins_in_the_way(&self) -> Result<(), Box<Failure>> {
        let plan = &self.start.plan;
        let Some(id) = plan.alive().find(|&id| plan.steps[id].is_pinned && self.is_unwanted_step(plan, id)) else {
            return Ok(());
        };
        let step = &self.plot.steps[id - FIRST];
        let how = if step.quest.is_some() { "removed" } else { "forbade" };
        let message = format!("“{}” is pinned, but you {how} it. Unpin it, or keep it.", self.index.title(step));
        Err(Failure::new(Verdict::Impossible, message, Some(self.canvas.clone())))
    }

    pub fn is_unwanted_step(&self, plan: &PartialPlan, id: StepId) -> bool {
        plan.steps[id].body.schema.is_some_and(|schema| self.is_unwanted[schema])
    }

    /// Whether a planner may add it outside a recipe.
    pub fn is_free(&self, schema: usize) -> bool {
        let action = &self.domain.schemas[schema];
        action.is_free && !self.is_unwanted[schema] && (action.quest.is_some() || !self.profile.recipes_only)
    }

    pub fn relevance(&self, id: StepId) -> Cost {
        self.relevance.get(id).copied().unwrap_or(100)
    }

    pub fn is_idle(&self, id: StepId) -> bool {
        self.is_idle.get(id) == Some(&true)
    }

    pub fn starts_true(&self, literal: &Literal) -> bool {
        self.starting.contains(&Literal { holds: true, ..literal.clone() }) == literal.holds
    }
}

impl Draft {
    fn of(plan: PartialPlan) -> Self {
        let (ignored_ends, ignored_efforts, bypassed) = Default::default();
        Self { plan, ignored_ends, ignored_efforts, bypassed, unlinked_effects: Vec::new(), models: Vec::new() }
    }
}

type Mends = Vec<(String, Vec<Refinement>)>;

/// Cuts the links, and undoes the decompositions, that an edit of the world has made wrong.
fn mend(index: &Index, plot: &Plot, canvas: &Item) -> Result<(Plot, Mends), Box<Failure>> {
    let mut outcome = Outcome { plot: plot.clone(), ..Outcome::default() };
    let mut mends = Mends::new();
    let numbering = plot.numbering();
    let has_no_recipe =
        |parent: &&Name| numbering.get(parent.as_str()).is_some_and(|&at| plot.steps[at].recipe.is_none());
    let loose =
        plot.steps.iter().flat_map(|step| step.parents.iter().filter(has_no_recipe).map(move |parent| (step, parent)));
    let loose: Vec<_> = loose.map(|(step, parent)| Refinement::Disown(step.id.clone(), parent.clone())).collect();
    let mut fresh: Mends =
        Vec::from_iter((!loose.is_empty()).then(|| ("Steps wait in a box that has no recipe yet.".to_owned(), loose)));
    loop {
        fresh.iter().flat_map(|(_, edits)| edits).for_each(|edit| outcome.plot.apply(edit));
        mends.append(&mut fresh);
        for mut problem in check::outcome(index, &outcome) {
            match problem.fault {
                Fault::Definition | Fault::Circle => {
                    return Err(Failure::new(Verdict::BadInput, problem.message, Some(canvas.clone())));
                }
                Fault::BadLink | Fault::Recipe => fresh.push((problem.message, problem.fixes.remove(0).refinements)),
                _ => {}
            }
        }
        if fresh.is_empty() {
            return Ok((outcome.plot, mends));
        }
    }
}

fn load(
    domain: &Domain,
    plot: &Plot,
    slots: &[Param],
    profile: &Profile,
    canvas: &Item,
) -> Result<PartialPlan, Box<Failure>> {
    let broken = |message: String| Failure::new(Verdict::BadInput, message, Some(canvas.clone()));
    let literal = |condition| domain.literal(condition, slots);
    let goal: indexmap::IndexSet<Literal> = plot.goal.iter().map(literal).collect();
    let mut plan = PartialPlan::new(plot.initial.iter().map(literal).collect(), goal.into_iter().collect());
    for _ in slots {
        plan.bindings.fresh(0);
    }
    let mut ids: FxHashMap<&str, StepId> = plot.numbering().into_iter().map(|(id, at)| (id, at + FIRST)).collect();
    ids.extend([(crate::world::INITIAL, INITIAL), (crate::world::GOAL, GOAL)]);
    let id = |name: &Name| ids.get(name.as_str()).copied();
    for step in &plot.steps {
        let (schema, args) =
            (domain.schema_of(step), step.call.args.iter().map(|arg| domain.term(arg, slots)).collect::<Terms>());
        plan.constrain(domain, schema, &args)
            .ok_or_else(|| broken(format!("`{}` breaks its action's rules.", step.call)))?;
        let at = plan.place(Body::of(domain, schema, args), domain.schemas[schema].is_abstract);
        let placed = &mut plan.steps[at];
        placed.is_core = step.core;
        placed.is_pinned =
            step.pinned || profile.pin.iter().any(|pin| *pin == step.id || Some(pin) == step.quest.as_ref());
        placed.parents = step.parents.iter().filter_map(id).collect();
        let recipes = &domain.schemas[schema].recipes;
        placed.recipe = recipes.iter().copied().find(|&at| Some(&domain.recipes[at].name) == step.recipe.as_ref());
    }
    for link in &plot.links {
        let Some((from, to)) = id(&link.from).zip(id(&link.to)) else { continue };
        let (is_handed_up, body, condition) =
            (plan.is_inside(from, to), &plan.steps[to].body, literal(&link.condition));
        let slot = (if is_handed_up { &body.gives } else { &body.needs }).iter().position(|other| *other == condition);
        plan.links.extend(slot.map(|slot| Link { from, to, slot, is_handed_up, is_sticky: false }));
    }
    let met: FxHashSet<_> =
        plan.links.iter().filter(|link| !link.is_handed_up).map(|link| (link.to, link.slot)).collect();
    plan.open.retain(|need| !met.contains(need));
    for order in &plot.orderings {
        let unless_protecting = if order.carried { OrderReason::Carried } else { OrderReason::Authored };
        let reason = order.protects.as_ref().map(literal).map_or(unless_protecting, OrderReason::Protects);
        plan.orderings.extend(id(&order.before).zip(id(&order.after)).map(|(before, after)| Ordering {
            before,
            after,
            reason,
        }));
    }
    plan.reorder().ok_or_else(|| broken("The storyline's steps wait for one another in a circle.".to_owned()))?;
    Ok(plan)
}
