//! A scouted route, cleared of what serves nothing, and matched with the steps of the plan.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::agenda::{deed_of, in_order};
use super::story::{Draft, FIRST, Story};
use crate::plan::{Body, GOAL, Literal, OrderReason, StepId, Term};
use crate::search::{Deed, Stop};
use crate::world::{MOST_NESTING, MOST_STEPS};

/// A need, the stops that could meet it, and the one chosen. `None` is the start.
#[derive(Clone, Debug)]
struct Supply {
    condition: usize,
    givers: Vec<Option<usize>>,
    chosen: Option<usize>,
}

#[derive(Clone, Debug, Default)]
struct Facts {
    needs: Vec<usize>,
    gives: Vec<usize>,
    /// The effects that a step inside must hand up.
    owed: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Guide {
    /// The route, then the ending.
    pub stops: Vec<Stop>,
    pub is_dropped: Vec<bool>,
    pub parents: Vec<Vec<usize>>,
    stop_of: FxHashMap<StepId, usize>,
    /// Positive literals. A condition is twice the place of its literal here, plus one for a denial.
    literals: IndexSet<Literal, FxBuildHasher>,
    starts_true: Vec<bool>,
    facts: Vec<Facts>,
    supplies: Vec<Vec<Supply>>,
    /// Each stop at its start and at its end, in time order.
    moments: Vec<(usize, bool)>,
    /// Steps of recipes that serve nothing.
    pub dead: Vec<usize>,
    /// Pairs that the author ordered, and that the route has the other way round.
    pub reversed: Vec<(StepId, StepId)>,
}

impl Guide {
    pub fn new(story: &Story, draft: &Draft, mut stops: Vec<Stop>) -> Self {
        let plan = &draft.plan;
        stops.push(Stop { deed: Deed::default(), step: Some(GOAL), start: usize::MAX, end: usize::MAX, recipe: None });
        let mut moments: Vec<_> = (0..stops.len()).flat_map(|stop| [(stop, false), (stop, true)]).collect();
        moments.sort_by_key(|&(stop, is_end)| if is_end { stops[stop].end } else { stops[stop].start });
        let mut guide = Self {
            is_dropped: vec![false; stops.len()],
            parents: vec![Vec::new(); stops.len()],
            stop_of: stops.iter().enumerate().filter_map(|(at, stop)| Some((stop.step?, at))).collect(),
            literals: IndexSet::default(),
            starts_true: Vec::new(),
            facts: Vec::new(),
            supplies: Vec::new(),
            dead: Vec::new(),
            reversed: Vec::new(),
            moments,
            stops,
        };
        guide.read_stops(story, draft);
        guide.drop_needless(story, draft);
        guide.match_originals(story, draft);
        guide.choose_givers(draft);
        guide.drop_dead_ends(story, draft);
        let is_authored = |order: &&crate::plan::Ordering| {
            order.reason == OrderReason::Authored
                && plan.steps[order.before].parents.iter().all(|p| !plan.steps[order.after].parents.contains(p))
        };
        let pairs = plan.orderings.iter().filter(is_authored).map(|order| (order.before, order.after));
        guide.reversed = pairs.filter(|&(before, after)| guide.has_in_order(before, after) == Some(false)).collect();
        guide
    }

    fn read_stops(&mut self, story: &Story, draft: &Draft) {
        let plan = &draft.plan;
        for (at, stop) in self.stops.iter().enumerate() {
            let mut number = |literal: &Literal| {
                2 * self.literals.insert_full(Literal { holds: true, ..plan.bindings.resolved(literal) }).0
                    + usize::from(!literal.holds)
            };
            let mut facts = Facts::default();
            if stop.step == Some(GOAL) {
                facts.needs = plan.steps[GOAL].body.needs.iter().map(&mut number).collect();
            } else {
                let body = Body::of(
                    story.domain,
                    stop.deed.0,
                    stop.deed.1.iter().map(|&object| Term::object(object)).collect(),
                );
                let effects: Vec<usize> = body.gives.iter().map(&mut number).collect();
                facts.needs = body.needs.iter().map(&mut number).collect();
                for (&effect, &is_own) in effects.iter().zip(&story.domain.schemas[stop.deed.0].is_own) {
                    let list = if is_own { &mut facts.gives } else { &mut facts.owed };
                    list.extend((effect % 2 == 0 || !effects.contains(&(effect ^ 1))).then_some(effect));
                }
            }
            self.facts.push(facts);
            stop.recipe.iter().flat_map(|(_, players)| players).for_each(|&child| self.parents[child].push(at));
            let old_parents = stop
                .step
                .into_iter()
                .flat_map(|id| &plan.steps[id].parents)
                .filter_map(|parent| self.stop_of.get(parent));
            self.parents[at].extend(old_parents.filter(|&&parent| self.stops[parent].recipe.is_none()));
        }
        self.starts_true = self.literals.iter().map(|literal| story.starts_true(literal)).collect();
    }

    /// Whether a stop is a primitive step that only has to be there if something needs it.
    fn can_drop(&self, story: &Story, draft: &Draft, stop: usize) -> bool {
        let is_kept_anyway = |id: StepId| {
            let step = &draft.plan.steps[id];
            id == GOAL || step.is_core || step.is_pinned || step.is_sticky || draft.ignored_ends.contains(&id)
        };
        !self.stops[stop].step.is_some_and(is_kept_anyway)
            && self.parents[stop].is_empty()
            && !story.domain.schemas[self.stops[stop].deed.0].is_abstract
    }

    /// Tries the route without each step in turn, and without whatever then cannot happen.
    fn drop_needless(&mut self, story: &Story, draft: &Draft) {
        let can_drop: Vec<bool> = (0..self.stops.len()).map(|stop| self.can_drop(story, draft, stop)).collect();
        let is_new = |stop: &usize| self.stops[*stop].step.is_none();
        let Some(last_new) = (0..self.stops.len()).rfind(|stop| is_new(stop) && can_drop[*stop]) else { return };
        let play = |state: &mut [bool], facts: &Facts| {
            facts.gives.iter().for_each(|effect| state[effect / 2] = effect % 2 == 0)
        };
        let mut state = self.starts_true.clone();
        for (at, &(first, is_end)) in self.moments.iter().enumerate().take_while(|(_, (stop, _))| *stop <= last_new) {
            if is_end && !self.is_dropped[first] {
                play(&mut state, &self.facts[first]);
            }
            if is_end || self.is_dropped[first] || !can_drop[first] {
                continue;
            }
            let (mut trial, mut dropped) = (state.clone(), vec![first]);
            let works =
                self.moments[at + 2..].iter().filter(|(stop, _)| !self.is_dropped[*stop]).all(|&(stop, is_end)| {
                    if is_end && dropped.last() != Some(&stop) {
                        play(&mut trial, &self.facts[stop]);
                    } else if !is_end && self.facts[stop].needs.iter().any(|need| trial[need / 2] != (need % 2 == 0)) {
                        dropped.push(stop);
                        return can_drop[stop];
                    }
                    true
                });
            // The author's steps only go where as many new ones go with them.
            if works && 2 * dropped.iter().filter(|stop| is_new(stop)).count() >= dropped.len() {
                dropped.into_iter().for_each(|stop| self.is_dropped[stop] = true);
            }
        }
    }

    /// A stop that does just what an unplaced original does is that original.
    fn match_originals(&mut self, story: &Story, draft: &Draft) {
        let plan = &draft.plan;
        let mut unplaced = FxHashMap::<Deed, Vec<StepId>>::default();
        let deleted = (FIRST..story.originals).filter(|&id| !plan.steps[id].is_alive);
        let alive = in_order(plan, |id, _| id).into_iter().filter(|(_, is_end)| !is_end).map(|(id, _)| id);
        for id in alive.chain(deleted).filter(|&id| self.stop(id).is_none()) {
            deed_of(plan, id).into_iter().for_each(|deed| unplaced.entry(deed).or_default().insert(0, id));
        }
        self.stop_of.retain(|_, stop| !self.is_dropped[*stop]);
        for stop in 0..self.stops.len() {
            if self.stops[stop].step.is_none() && !self.is_dropped[stop] {
                unplaced
                    .get_mut(&self.stops[stop].deed)
                    .and_then(Vec::pop)
                    .into_iter()
                    .for_each(|id| self.identify(stop, id));
            }
        }
    }

    /// Each need keeps its old giver if it can, and otherwise takes the earliest.
    fn choose_givers(&mut self, draft: &Draft) {
        let plan = &draft.plan;
        let old: FxHashMap<_, _> = plan
            .links
            .iter()
            .filter(|link| !link.is_handed_up)
            .filter_map(|link| {
                Some((
                    (self.stop(link.to)?, self.condition(&plan.bindings.resolved(plan.condition(link)))?),
                    self.stop(link.from),
                ))
            })
            .collect();
        let mut givers: Vec<Vec<Option<usize>>> = (0..2 * self.literals.len())
            .map(|at| Vec::from_iter((self.starts_true[at / 2] == (at % 2 == 0)).then_some(None)))
            .collect();
        self.supplies = vec![Vec::new(); self.stops.len()];
        for &(stop, is_end) in self.moments.iter().filter(|(stop, _)| !self.is_dropped[*stop]) {
            let facts = &self.facts[stop];
            for &condition in if is_end { &facts.owed } else { &facts.needs } {
                let mut givers = givers[condition].clone();
                if is_end {
                    givers = Vec::from_iter(
                        givers.into_iter().rfind(|giver| giver.is_some_and(|giver| self.is_inside(giver, stop))),
                    );
                }
                let chosen = old
                    .get(&(stop, condition))
                    .filter(|old| givers.contains(old))
                    .or(givers.first())
                    .copied()
                    .flatten();
                self.supplies[stop].push(Supply { condition, givers, chosen });
            }
            for &effect in facts.gives.iter().filter(|_| is_end) {
                givers[effect].push(Some(stop));
                givers[effect ^ 1].clear();
            }
        }
    }

    fn live(&self, story: &Story, draft: &Draft, with_ignored: bool) -> Vec<bool> {
        let mut todo = Vec::new();
        for (at, stop) in self.stops.iter().enumerate().filter(|(at, _)| !self.is_dropped[*at]) {
            let step = stop.step.map(|id| (id, &draft.plan.steps[id]));
            let is_ignored = |id| with_ignored && draft.ignored_ends.contains(&id);
            let stays = step.is_some_and(|(id, step)| id == GOAL || step.is_core || step.is_pinned || is_ignored(id));
            todo.extend((stays || story.domain.schemas[stop.deed.0].is_abstract).then_some(at));
            if let Some((recipe, players)) = &stop.recipe {
                todo.extend(
                    story.domain.recipes[*recipe]
                        .children
                        .iter()
                        .zip(players)
                        .filter(|(child, _)| child.core)
                        .map(|(_, at)| at),
                );
            }
        }
        let mut live = vec![false; self.stops.len()];
        while let Some(stop) = todo.pop() {
            if !std::mem::replace(&mut live[stop], true) {
                todo.extend(self.supplies[stop].iter().filter_map(|supply| supply.chosen));
            }
        }
        live
    }

    /// Finds a use for each dead end that has to stay or is the author's, and drops the others.
    fn drop_dead_ends(&mut self, story: &Story, draft: &Draft) {
        let can_drop: Vec<bool> = (0..self.stops.len()).map(|stop| self.can_drop(story, draft, stop)).collect();
        let mut live = self.live(story, draft, false);
        let linked: rustc_hash::FxHashSet<StepId> = draft.plan.links.iter().map(|link| link.to).collect();
        for stop in (0..self.stops.len()).rev() {
            if live[stop] || self.is_dropped[stop] || can_drop[stop] && self.stops[stop].step.is_none() {
                continue;
            }
            // The author's own dead ends are left alone, unless they can meet a need that has no link yet.
            let is_authors = self.stops[stop].step.is_some_and(|id| draft.ignored_ends.contains(&id));
            let has_links = |needer: usize| self.stops[needer].step.is_some_and(|id| linked.contains(&id));
            let needers = (0..self.stops.len()).filter(|&needer| live[needer] && !(is_authors && has_links(needer)));
            let uses = needers.flat_map(|needer| (0..self.supplies[needer].len()).map(move |at| (needer, at)));
            let uses: Vec<_> =
                uses.filter(|&(needer, at)| self.supplies[needer][at].givers.contains(&Some(stop))).collect();
            for (needer, at) in uses {
                let before = self.supplies[needer][at].chosen.replace(stop);
                let after = self.live(story, draft, false);
                if (0..live.len()).all(|other| {
                    after[other]
                        || !live[other]
                        || can_drop[other] && (!can_drop[stop] || self.stops[other].step.is_none())
                }) {
                    live = after;
                    break;
                }
                self.supplies[needer][at].chosen = before;
            }
        }
        live = self.live(story, draft, true);
        self.dead = (0..live.len()).filter(|&stop| !live[stop] && !can_drop[stop] && !self.is_dropped[stop]).collect();
        let mut todo = self.dead.clone();
        while let Some(stop) = todo.pop() {
            if !std::mem::replace(&mut live[stop], true) {
                todo.extend(self.supplies[stop].iter().filter_map(|supply| supply.chosen));
            }
        }
        self.is_dropped = live.iter().map(|is_live| !is_live).collect();
    }

    /// Whether the route is within the limits of a storyline.
    pub fn fits_a_storyline(&self) -> bool {
        let is_too_deep = |at: usize| {
            std::iter::successors(self.parents[at].first(), |&&at| self.parents[at].first()).nth(MOST_NESTING).is_some()
        };
        let steps = self.is_dropped.iter().filter(|is_dropped| !**is_dropped).count() - 1;
        steps <= MOST_STEPS && !(0..self.stops.len()).any(is_too_deep)
    }

    fn is_inside(&self, stop: usize, ancestor: usize) -> bool {
        self.parents[stop].iter().any(|&parent| parent == ancestor || self.is_inside(parent, ancestor))
    }

    fn condition(&self, literal: &Literal) -> Option<usize> {
        Some(2 * self.literals.get_index_of(&Literal { holds: true, ..literal.clone() })? + usize::from(!literal.holds))
    }

    pub fn identify(&mut self, stop: usize, id: StepId) {
        self.stops[stop].step = Some(id);
        self.stop_of.insert(id, stop);
    }

    pub fn stop(&self, id: StepId) -> Option<usize> {
        self.stop_of.get(&id).copied().filter(|&stop| !self.is_dropped[stop])
    }

    /// When a step starts and ends.
    pub fn times(&self, id: StepId) -> Option<(usize, usize)> {
        if id == crate::plan::INITIAL {
            Some((0, 0))
        } else {
            self.stop(id).map(|at| (self.stops[at].start, self.stops[at].end))
        }
    }

    pub fn has_in_order(&self, before: StepId, after: StepId) -> Option<bool> {
        Some(self.times(before)?.1 < self.times(after)?.0)
    }

    /// The stop that meets a step's need or hands up its effect. The inner `None` is the start.
    pub fn giver(&self, id: StepId, condition: &Literal, is_handed_up: bool) -> Option<Option<usize>> {
        let (stop, condition) = (self.stop(id)?, self.condition(condition)?);
        let (needs, owed) = self.supplies[stop].split_at(self.facts[stop].needs.len());
        (if is_handed_up { owed } else { needs })
            .iter()
            .find(|supply| supply.condition == condition)
            .map(|supply| supply.chosen)
    }
}
