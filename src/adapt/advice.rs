//! Follows a route: mends one flaw after another, each by the option that agrees with it.

use super::apply::Decision;
use super::flaws::{Flaw, unbound};
use super::guide::Guide;
use super::repairs::{Repair, Source};
use super::story::{Draft, Story};
use crate::plan::{Edit, Link, Literal, PartialPlan, StepId, Term};
use crate::search::{Meter, Spent, objects_of};

/// A route found just as time runs out is still followed, if that takes no more work than this.
const GRACE: usize = 100_000;

impl Story<'_> {
    /// Takes the draft as far as the advice holds.
    pub async fn follow(
        &self,
        draft: &mut Draft,
        mut guide: Guide,
        decisions: &mut Vec<Decision>,
        meter: &Meter,
    ) -> Result<(), Spent> {
        let mut grace = GRACE;
        // Advice that goes round in circles is given up.
        for _ in 0..100 + 4 * (guide.stops.len() + self.originals) {
            let mut flaws = self.strays(draft, &guide);
            if flaws.is_empty() {
                flaws = self.flaws(draft, true);
                if !draft.plan.open.is_empty() && flaws.iter().any(|flaw| self.can_wait(&guide, flaw)) {
                    flaws.retain(|flaw| !self.can_wait(&guide, flaw));
                    flaws.extend(Some(self.open_needs(&draft.plan)).filter(|_| flaws.is_empty()).into_iter().flatten());
                }
            }
            if flaws.is_empty() {
                break;
            }
            for flaw in flaws {
                if !self.is_current(draft, &flaw) {
                    continue;
                }
                let Some(decision) = self.mend_as_advised(draft, &mut guide, flaw) else {
                    *draft = self.replay(decisions).unwrap_or(self.start.clone());
                    return Ok(());
                };
                let work = 2 + draft.plan.steps.len() * (1 + decision.log.len() / 4) / 16;
                decisions.push(decision);
                if meter.spend(work).await.is_err() {
                    grace = grace.checked_sub(work).ok_or(Spent)?;
                }
            }
        }
        Ok(())
    }

    /// An old box is refilled last if its new steps may come in for a need first, so that it can reuse them.
    fn can_wait(&self, guide: &Guide, flaw: &Flaw) -> bool {
        let Flaw::Undecomposed(id) = *flaw else { return false };
        let chosen = guide.stop(id).and_then(|stop| guide.stops[stop].recipe.as_ref()).filter(|_| id < self.originals);
        chosen.is_some_and(|&(recipe, _)| {
            let is_plain = |step: &crate::world::Step| {
                step.text.is_empty() && step.writing.is_empty() && step.note.is_empty() && step.fields.is_empty()
            };
            let is_free = |schema: usize| self.is_free(schema) && !self.domain.schemas[schema].is_abstract;
            self.index.world.recipes[recipe].plot.steps.iter().all(is_plain)
                && self.domain.recipes[recipe].children.iter().all(|child| is_free(child.schema))
        })
    }

    fn mend_as_advised(&self, draft: &mut Draft, guide: &mut Guide, flaw: Flaw) -> Option<Decision> {
        let flaw = match flaw {
            Flaw::OffRoute(id) if !draft.live()[id] => Flaw::DeadEnd(id),
            flaw => flaw,
        };
        let options = self.options(draft, &flaw);
        let (taken, (repair, stops)) =
            (0..options.len()).find_map(|at| Some((at, self.as_advised(draft, guide, &flaw, &options[at].1)?)))?;
        let decision = self.decide(draft, Decision::new(&flaw, &options, taken, repair, true))?;
        let added = decision.log.iter().filter_map(|edit| if let Edit::Add(id) = edit { Some(*id) } else { None });
        added.zip(stops).for_each(|(id, stop)| guide.identify(stop, id));
        Some(decision)
    }

    pub fn replay(&self, decisions: &mut [Decision]) -> Option<Draft> {
        let mut draft = self.start.clone();
        for decision in decisions {
            *decision = self.decide(&mut draft, decision.clone())?;
        }
        Some(draft)
    }

    /// Where the plan departs from the route, which is put right before anything is added.
    fn strays(&self, draft: &Draft, guide: &Guide) -> Vec<Flaw> {
        let plan = &draft.plan;
        let is_reversed = |link: &&Link| {
            !link.is_handed_up
                && !plan.is_inside(link.to, link.from)
                && guide.has_in_order(link.from, link.to) == Some(false)
        };
        let is_miscast = |id: &StepId| {
            let chosen = guide.stop(*id).and_then(|stop| guide.stops[stop].recipe.as_ref());
            plan.steps[*id].recipe.zip(chosen).is_some_and(|(old, (new, players))| {
                let is_child =
                    |stop: &usize| guide.stops[*stop].step.is_some_and(|child| plan.steps[child].parents.contains(id));
                let in_order = |&(first, second): &(usize, usize)| {
                    guide.stops[players[first]]
                        .step
                        .zip(guide.stops[players[second]].step)
                        .is_some_and(|(a, b)| plan.is_before(a, b))
                };
                old != *new || !players.iter().all(is_child) || !self.domain.recipes[old].orderings.iter().all(in_order)
            })
        };
        let kinds: [&dyn Fn() -> Vec<Flaw>; 7] = [
            &|| self.unwanted(plan),
            &|| {
                let mut off: Vec<StepId> = plan.alive().filter(|&id| guide.stop(id).is_none()).collect();
                // Boxes first, then from the end of the story backwards, so that each is a dead end when it goes.
                let later = |id: StepId| off.iter().filter(|&&other| plan.is_before(id, other)).count();
                let keys: Vec<_> = off
                    .iter()
                    .map(|&id| (plan.steps[id].parents.len(), !plan.steps[id].is_abstract, later(id), id))
                    .collect();
                off = keys.iter().collect::<std::collections::BTreeSet<_>>().into_iter().map(|key| key.3).collect();
                off.into_iter().map(Flaw::OffRoute).collect()
            },
            &|| plan.alive().filter(is_miscast).map(Flaw::Miscast).collect(),
            &|| plan.links.iter().filter(is_reversed).copied().map(Flaw::Reversed).collect(),
            &|| {
                let reversed =
                    plan.orderings.iter().filter(|order| guide.has_in_order(order.before, order.after) == Some(false));
                reversed.cloned().map(Flaw::Misordered).collect()
            },
            &|| unbound(plan).collect(),
            &|| {
                let outermost = guide
                    .stops
                    .iter()
                    .zip(&guide.parents)
                    .filter(|(stop, parents)| stop.recipe.is_some() && parents.is_empty());
                let missing = outermost.filter(|(stop, _)| stop.step.is_none_or(|id| !plan.steps[id].is_alive));
                missing.map(|(stop, _)| Flaw::Missing(stop.deed.clone(), stop.step)).collect()
            },
        ];
        kinds.iter().map(|find| find()).find(|flaws| !flaws.is_empty()).unwrap_or_default()
    }

    /// The option with the route's cast filled in, and the stops that it adds, if it agrees with the route.
    fn as_advised(&self, draft: &Draft, guide: &Guide, flaw: &Flaw, option: &Repair) -> Option<(Repair, Vec<usize>)> {
        let plan = &draft.plan;
        let giver = |id: StepId, condition: &Literal, is_handed_up| {
            guide.giver(id, &plan.bindings.resolved(condition), is_handed_up)
        };
        let agrees = match (option, flaw) {
            (Repair::Delete(gone), _) => {
                let is_cut_off = matches!(flaw, Flaw::DeadEnd(id) if plan.steps[*id].parents.is_empty());
                (guide.stop(gone[0]).is_none() || is_cut_off).then_some(())?;
                return Some((
                    Repair::Delete(self.cascade(draft, gone[0], Some(&|id| guide.stop(id).is_some()))?),
                    Vec::new(),
                ));
            }
            (Repair::FromStart(_), &Flaw::Open(id, need)) => giver(id, plan.need(id, need), false)?.is_none(),
            (Repair::Supply { source, effect, is_dead_end }, &(Flaw::Open(id, at) | Flaw::NotHandedUp(id, at))) => {
                let (body, is_handed_up) = (&plan.steps[id].body, matches!(flaw, Flaw::NotHandedUp(..)));
                let condition = plan.bindings.resolved(if is_handed_up { &body.gives[at] } else { &body.needs[at] });
                let stop = giver(id, &condition, is_handed_up)??;
                let (advised, (schema, args)) = (source_of(plan, guide, stop), &guide.stops[stop].deed);
                (advised == *source || matches!((&advised, source), (Source::New(a, _), Source::New(b, _)) if a == b))
                    .then_some(())?;
                let given = objects_of(&self.domain.schemas[*schema].gives[*effect].args, args);
                given.into_iter().map(Term::object).eq(condition.args).then_some(())?;
                return Some((
                    Repair::Supply { source: advised, effect: *effect, is_dead_end: *is_dead_end },
                    vec![stop],
                ));
            }
            (Repair::Bring(_), Flaw::Missing(deed, old)) => {
                let is_it = |stop: &usize| {
                    guide.stops[*stop].deed == *deed
                        && guide.stops[*stop].step == *old
                        && guide.parents[*stop].is_empty()
                };
                return Some((option.clone(), vec![(0..guide.stops.len()).find(is_it)?]));
            }
            (Repair::Decompose(recipe, _), Flaw::Undecomposed(id)) => {
                let (_, players) =
                    guide.stops[guide.stop(*id)?].recipe.as_ref().filter(|(chosen, _)| chosen == recipe)?;
                let sources: Vec<Source> = players.iter().map(|&stop| source_of(plan, guide, stop)).collect();
                let added = players.iter().zip(&sources).filter(|(_, source)| !matches!(source, Source::Existing(_)));
                let added = added.map(|(&stop, _)| stop).collect();
                return Some((Repair::Decompose(*recipe, sources), added));
            }
            (Repair::Choose(object), Flaw::Unbound(id, term)) => {
                let at = plan.steps[*id].body.args.iter().position(|&arg| plan.bindings.are_same(&[arg], &[*term]))?;
                guide.stops[guide.stop(*id)?].deed.1[at] == *object
            }
            (Repair::Order { before, after, .. }, _) => guide.has_in_order(*before, *after)?,
            (Repair::TakeOver(link, _), Flaw::DeadEnd(id)) => {
                giver(link.to, plan.condition(link), false)? == Some(guide.stop(*id)?)
            }
            (Repair::Bypass, Flaw::Superfluous(effort)) => effort.iter().all(|&id| plan.steps[id].parents.is_empty()),
            // These come after the options above, so the route is known to leave no other way.
            (Repair::Reopen(_) | Repair::Unorder(_) | Repair::Release | Repair::Ignore, _) => true,
            _ => false,
        };
        agrees.then(|| (option.clone(), Vec::new()))
    }
}

fn source_of(plan: &PartialPlan, guide: &Guide, stop: usize) -> Source {
    let stop = &guide.stops[stop];
    match stop.step {
        Some(id) if plan.steps[id].is_alive => Source::Existing(id),
        Some(id) => Source::Revived(id),
        None => Source::New(stop.deed.0, Some(stop.deed.1.clone())),
    }
}
