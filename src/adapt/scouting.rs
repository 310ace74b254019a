//! The order of attack: keep close to the old story, then ever less so, then explain why nothing works.

use super::agenda::Stance;
use super::apply::{Decision, Unguided};
use super::guide::Guide;
use super::repairs::Repair;
use super::story::{Draft, Story};
use super::{Adaptation, Adapted, Failure, Settings, Verdict};
use crate::plan::{GOAL, INITIAL, Literal, StepId};
use crate::search::{Agenda, Ban, Cost, Ending, Grounding, Halt, Meter, Scouted, Stop, Task, best_first, scout};
use crate::world::{ChangeKind, Item, Kind, MOST_NESTING, MOST_STEPS};

/// The work allowed for a route that keeps to the old story, and more for each of its steps.
const NEAR_ROUTE: u64 = 500_000;
const FOR_EACH_STEP: u64 = 2_000;
/// The work allowed for trying to improve on, or differ from, a route already found.
const OTHER_ROUTE: u64 = 200_000;
const MOST_RECASTS: usize = 6;
const UNGUIDED: u64 = 500_000;

/// A draft, with the decisions that led to it and all that could happen from it.
pub struct Expedition<'s> {
    pub story: &'s Story<'s>,
    pub draft: Draft,
    decisions: Vec<Decision>,
    pub grounding: Grounding,
}

pub enum Lost {
    /// No route, and that is a proof.
    Proved,
    NoRoute,
    Halted(Halt),
}

impl Story<'_> {
    pub async fn solve(&self, settings: &Settings, meter: &Meter) -> Adaptation {
        let mut decisions = settings.detour.as_ref().map(|detour| detour.decisions.clone()).unwrap_or_default();
        let contradiction = || Failure::new(Verdict::GaveUp, "That option contradicts the decisions before it.", None);
        let mut draft = self.replay(&mut decisions).ok_or_else(contradiction)?;
        let goal = draft.plan.steps[GOAL].body.needs.clone();
        let is_ground = goal.iter().flat_map(|goal| &goal.args).all(|arg| arg.as_object().is_some());
        if !settings.uses_scout || !is_ground || self.flaws(&mut draft, true).is_empty() {
            return Ok(vec![self.finish(draft, decisions, &meter.allowing(settings.effort), meter).await?]);
        }
        match self.only_empty_boxes(&draft) {
            Some(agenda) => self.race(&agenda, draft, decisions, settings, meter).await,
            None => self.scouted(draft, decisions, settings, meter).await,
        }
    }

    pub async fn scouted(
        &self,
        draft: Draft,
        decisions: Vec<Decision>,
        settings: &Settings,
        meter: &Meter,
    ) -> Adaptation {
        let (initial, uses) = (&draft.plan.steps[INITIAL].body.gives, self.schemas_in_play(&draft.plan));
        let steps = Vec::from_iter(
            draft.plan.steps.iter().filter_map(|step| Some((step.body.schema?, step.body.args.clone()))),
        );
        let grounding =
            Grounding::new(self.domain, initial, &uses, &steps, meter).await.map_err(|halt| self.halted(halt))?;
        Expedition { story: self, draft, decisions, grounding }.explore(settings, meter).await
    }

    pub async fn finish_as_advised(
        &self,
        mut draft: Draft,
        mut decisions: Vec<Decision>,
        guide: Guide,
        meter: &Meter,
    ) -> Result<Adapted, Box<Failure>> {
        if !guide.fits_a_storyline() {
            let message =
                format!("The storyline found is past the limits of {MOST_STEPS} steps, and boxes {MOST_NESTING} deep.");
            return Err(Failure::new(Verdict::GaveUp, message, None));
        }
        self.follow(&mut draft, guide, &mut decisions, meter).await.map_err(|spent| self.halted(spent.into()))?;
        self.finish(draft, decisions, &meter.allowing(UNGUIDED / 5), meter).await
    }

    /// Mends whatever flaws are left by the paper's search.
    async fn finish(
        &self,
        draft: Draft,
        mut decisions: Vec<Decision>,
        budget: &Meter,
        meter: &Meter,
    ) -> Result<Adapted, Box<Failure>> {
        let mut reached = best_first(&mut Unguided(self), draft.clone(), Cost::MAX / 2, budget).await;
        let mut draft = draft;
        for decision in std::mem::take(&mut reached.path) {
            decisions.extend(self.decide(&mut draft, decision));
        }
        meter.pause(4 * (decisions.len() + draft.plan.steps.len())).await;
        let (outcome, is_sound) = self.outcome(&draft, &decisions);
        if reached.ending == Ending::Solved && is_sound {
            return Ok(Adapted { outcome, decisions: decisions.into(), ending: self.ending });
        }
        Err(Box::new(Failure { partial: Some(outcome), ..*self.halted(Halt::OutOfBudget) }))
    }

    fn halted(&self, halt: Halt) -> Box<Failure> {
        match halt {
            Halt::OutOfBudget => Failure::new(
                Verdict::GaveUp,
                "The search gave up before it found a storyline. There may still be one.",
                None,
            ),
            Halt::TooLarge(schema) => {
                let action = &self.domain.schemas[schema].action;
                let message = format!(
                    "`{action}` can be cast in too many ways to search. Give its slots narrower types, or more needs."
                );
                Failure::new(Verdict::GaveUp, message, Some(Item::new(Kind::Action, action.clone())))
            }
        }
    }
}

impl Expedition<'_> {
    async fn explore(&self, settings: &Settings, meter: &Meter) -> Adaptation {
        let story = self.story;
        let near = NEAR_ROUTE + FOR_EACH_STEP * story.originals as u64 + OTHER_ROUTE * story.profile.add.len() as u64;
        let mut stance = Stance::default();
        // What the author has just chosen to delete or to turn down does not come straight back.
        if let Some(Decision { repair: Repair::Delete(gone), .. }) = self.decisions.last() {
            stance.shunned.extend(self.draft.plan.steps[gone[0]].body.schema);
        }
        let has_steps = self.draft.plan.alive().next().is_some();
        let has_quests = story.domain.schemas.iter().any(|schema| schema.quest.is_some());
        let is_all_boxes = has_steps && self.draft.plan.alive().all(|id| self.draft.plan.steps[id].is_abstract);
        let attacks = [
            (is_all_boxes, Stance { is_serial: true, ..stance.clone() }, near),
            (has_steps, stance.clone(), near),
            (has_steps && has_quests, Stance { may_bring_quests: true, ..stance.clone() }, near),
            (has_quests, Stance { starts_afresh: true, ..stance.clone() }, settings.effort / 2),
            (true, Stance { starts_afresh: true, may_bring_quests: true, ..stance }, settings.effort),
        ];
        let (mut lost, mut stumble) = (Lost::NoRoute, None);
        for (_, stance, work) in Vec::from_iter(attacks.into_iter().filter(|(applies, ..)| *applies)) {
            let budget = meter.allowing(work);
            match self.best_route(&mut stance.clone(), &budget, meter).await {
                Ok(guide) => match self.follow(guide.clone(), meter).await {
                    Ok(adapted) => {
                        return Ok(self.with_alternatives(adapted, &guide, &stance, settings.top, meter).await);
                    }
                    Err(failure) => stumble = Some(failure),
                },
                Err(why) => lost = why,
            }
        }
        let unaided = self.decisions.is_empty();
        match lost {
            Lost::Halted(halt @ Halt::TooLarge(_)) => return Err(story.halted(halt)),
            Lost::Proved if !unaided => {
                return Err(Failure::new(Verdict::Impossible, "No storyline can follow from that option.", None));
            }
            _ if !unaided || stumble.is_some() => {}
            _ => self.why_impossible(matches!(lost, Lost::Proved), meter).await.map_or(Ok(()), Err)?,
        }
        let last_try = story.finish(self.draft.clone(), self.decisions.clone(), &meter.allowing(UNGUIDED), meter).await;
        Ok(vec![last_try.map_err(|failure| stumble.unwrap_or(failure))?])
    }

    pub async fn route(&self, stance: &Stance, goal: &[Literal], meter: &Meter) -> Result<Vec<Stop>, Lost> {
        let agenda = self.story.agenda(&self.draft, stance, goal).ok_or(Lost::NoRoute)?;
        self.scout(&agenda, stance.starts_afresh && stance.may_bring_quests && stance.shunned.is_empty(), meter).await
    }

    /// `is_whole` says that the agenda rules no storyline out.
    pub async fn scout(&self, agenda: &Agenda, is_whole: bool, meter: &Meter) -> Result<Vec<Stop>, Lost> {
        let (domain, plan) = (self.story.domain, &self.draft.plan);
        let task = Task::new(domain, &self.grounding, agenda, meter).await.map_err(Lost::Halted)?;
        let is_a_story = plan.alive().any(|id| !plan.steps[id].is_abstract)
            || agenda.roots.iter().any(|root| domain.schemas[root.schema].quest.is_some());
        match scout(&task, agenda, is_a_story, meter).await {
            Scouted::Route(stops) => Ok(stops),
            Scouted::Exhausted if is_whole && task.is_exact => Err(Lost::Proved),
            Scouted::Exhausted => Err(Lost::NoRoute),
            Scouted::OutOfBudget => Err(Lost::Halted(Halt::OutOfBudget)),
        }
    }

    async fn guide(&self, stance: &Stance, meter: &Meter) -> Result<Guide, Lost> {
        let stops = match self.route_in_stages(stance, meter).await {
            Some(stops) => stops,
            None => self.route(stance, &self.draft.plan.steps[GOAL].body.needs, meter).await?,
        };
        meter.pause(4 * stops.len()).await;
        Ok(Guide::new(self.story, &self.draft, stops))
    }

    /// Scouts again without each recipe that leaves a dead end, and with the author's order held.
    async fn best_route(&self, stance: &mut Stance, budget: &Meter, meter: &Meter) -> Result<Guide, Lost> {
        let mut best = self.guide(stance, budget).await?;
        let blemishes = |guide: &Guide| guide.dead.len() + guide.reversed.len();
        let (mut current, mut hopeless) = (best.clone(), Vec::new());
        for _ in 0..MOST_RECASTS {
            let mut other = stance.clone();
            other.fixed.extend(current.reversed.iter().flat_map(|&(before, after)| [before, after]));
            if other.fixed.len() == stance.fixed.len() {
                let Some((ban, parent)) = self.bans_for(&current).into_iter().find(|(ban, _)| !hopeless.contains(ban))
                else {
                    break;
                };
                other.loosened.extend(parent);
                other.bans.push(ban.clone());
                hopeless.push(ban);
            }
            stance.fixed.clone_from(&other.fixed);
            if let Some(guide) = self
                .guide(&other, &meter.allowing(OTHER_ROUTE))
                .await
                .ok()
                .filter(|guide| blemishes(guide) <= blemishes(&best))
            {
                if blemishes(&guide) < blemishes(&best) {
                    best = guide.clone();
                }
                (current, *stance) = (guide, other);
            }
        }
        Ok(best)
    }

    /// For each dead end of a route, the ban that would rule it out, and the box that it is in.
    fn bans_for(&self, guide: &Guide) -> Vec<(Ban, Option<StepId>)> {
        let culprits =
            guide.dead.iter().rev().flat_map(|&dead| guide.parents[dead].iter().map(move |&parent| (dead, parent)));
        let ban = |(dead, parent): (usize, usize)| {
            let parent = &guide.stops[parent];
            let recipe = parent
                .recipe
                .as_ref()
                .map(|(recipe, _)| *recipe)
                .or_else(|| self.draft.plan.steps[parent.step?].recipe)?;
            Some((Ban { schema: parent.deed.0, recipe, child: Some(guide.stops[dead].deed.clone()) }, parent.step))
        };
        culprits.filter_map(ban).collect()
    }

    async fn follow(&self, guide: Guide, meter: &Meter) -> Result<Adapted, Box<Failure>> {
        self.story.finish_as_advised(self.draft.clone(), self.decisions.clone(), guide, meter).await
    }

    /// Storylines that differ in plot: each does without a recipe or an action that an earlier one brought in.
    async fn with_alternatives(
        &self,
        best: Adapted,
        guide: &Guide,
        stance: &Stance,
        top: usize,
        meter: &Meter,
    ) -> Vec<Adapted> {
        let plot_of = |adapted: &Adapted| {
            let steps = adapted.outcome.plot.steps.iter();
            let mut kinds: Vec<_> = steps
                .map(|step| (step.call.name.clone(), step.quest.clone(), step.recipe.clone(), step.method))
                .collect();
            kinds.sort();
            kinds.dedup_by(|a, b| a == b && a.2.is_none());
            kinds
        };
        let as_clean = |found: &[Adapted]| {
            found.iter().filter(|other| other.outcome.blemishes.len() <= found[0].outcome.blemishes.len()).count()
        };
        let mut found = vec![best];
        let mut stances = std::collections::VecDeque::from(self.refusals(guide, stance));
        for _ in 0..4 * (top - 1) {
            let Some(mut stance) = stances.pop_front().filter(|_| as_clean(&found) < top) else { break };
            let Ok(guide) = self.best_route(&mut stance, &meter.allowing(OTHER_ROUTE), meter).await else { continue };
            stances.extend(self.refusals(&guide, &stance));
            let adapted = self.follow(guide, meter).await.ok();
            found.extend(adapted.filter(|new| found.iter().all(|old| plot_of(old) != plot_of(new))));
        }
        let changed = |adapted: &Adapted| {
            adapted.outcome.changes.iter().filter(|c| matches!(c.kind, ChangeKind::Added | ChangeKind::Removed)).count()
        };
        found[1..].sort_by_key(|adapted| (adapted.outcome.blemishes.len(), changed(adapted)));
        found.truncate(top);
        found
    }

    fn refusals(&self, guide: &Guide, stance: &Stance) -> Vec<Stance> {
        let mut stances: Vec<Stance> = Vec::new();
        for (at, stop) in guide.stops.iter().enumerate().filter(|(at, _)| !guide.is_dropped[*at]) {
            let (mut other, schema) = (stance.clone(), stop.deed.0);
            match &stop.recipe {
                Some((recipe, _)) if self.story.domain.schemas[schema].recipes.len() > 1 => {
                    other.bans.push(Ban { schema, recipe: *recipe, child: None })
                }
                None if stop.step.is_none() && guide.parents[at].is_empty() => other.shunned.push(schema),
                _ => continue,
            }
            if stances.iter().all(|earlier| (&earlier.bans, &earlier.shunned) != (&other.bans, &other.shunned)) {
                stances.push(other);
            }
        }
        stances.sort_by_key(|other| other.shunned.len());
        stances
    }
}
