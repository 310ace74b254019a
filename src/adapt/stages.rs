//! Several new quests are scouted one at a time, each into the route so far. Together they would crowd its end.

use rustc_hash::FxHashMap;

use super::agenda::Stance;
use super::scouting::Expedition;
use crate::plan::{GOAL, Literal, StepId, Term};
use crate::search::{Agenda, Beat, Cost, Meter, STEP, Stop};
use crate::world::{Condition, Quest};

/// Leaving out a step that an earlier stage added is no loss.
const UNDO: Cost = STEP / 10;

impl Expedition<'_> {
    /// The wanted quests that are not in the plan, each after those that it needs.
    fn newcomers(&self) -> Vec<&Quest> {
        let (story, plan) = (self.story, &self.draft.plan);
        let is_new = |quest: &&Quest| {
            let goal = story.domain.literal(&Condition::quest_complete(&quest.name), &[]);
            plan.steps[GOAL].body.needs.contains(&goal) && story.quest_step(plan, &quest.name).is_none()
        };
        let (mut left, mut ordered): (Vec<&Quest>, _) =
            (story.index.world.quests.iter().filter(is_new).collect(), Vec::new());
        while !left.is_empty() {
            let waits =
                |quest: &&Quest| left.iter().any(|other| quest.needs.contains(&Condition::quest_complete(&other.name)));
            ordered.push(left.remove(left.iter().position(|quest| !waits(quest)).unwrap_or(0)));
        }
        ordered
    }

    fn goal_without(&self, quests: &[&Quest]) -> Vec<Literal> {
        let owned =
            quests.iter().flat_map(|quest| quest.goals.iter().cloned().chain([Condition::quest_complete(&quest.name)]));
        let later: Vec<Literal> = owned.map(|goal| self.story.domain.literal(&goal, &[])).collect();
        self.draft.plan.steps[GOAL].body.needs.iter().filter(|goal| !later.contains(goal)).cloned().collect()
    }

    /// `None` if there is only one stage, or if one fails.
    pub async fn route_in_stages(&self, stance: &Stance, meter: &Meter) -> Option<Vec<Stop>> {
        let newcomers = self.newcomers();
        (newcomers.len() > 1 && !stance.starts_afresh).then_some(())?;
        let mut route = self.route(stance, &self.goal_without(&newcomers[1..]), meter).await.ok()?;
        for stage in 1..newcomers.len() {
            let mut agenda = self.story.agenda(&self.draft, stance, &self.goal_without(&newcomers[stage + 1..]))?;
            self.continue_from(&mut agenda, &route);
            route = restored(self.scout(&agenda, false, meter).await.ok()?, &route);
        }
        Some(route)
    }

    /// Makes a route the old story of an agenda. Each beat is known by its stop's number.
    fn continue_from(&self, agenda: &mut Agenda, route: &[Stop]) {
        let (mut skips, mut lasting) = (FxHashMap::<StepId, Option<Cost>>::default(), FxHashMap::default());
        for beat in std::mem::take(&mut agenda.beats) {
            match beat {
                Beat::Play(id, _, skip) => skips.extend([(id, skip)]),
                Beat::End(id, _, effects) => drop(lasting.insert(id, effects)),
                _ => {}
            }
        }
        let mut timed = Vec::new();
        for (at, stop) in route.iter().enumerate() {
            let schema = &self.story.domain.schemas[stop.deed.0];
            if schema.is_abstract {
                let args: Vec<Term> = stop.deed.1.iter().map(|&object| Term::object(object)).collect();
                let owed = schema.owed_effects().map(|effect| effect.filled(&args));
                let effects = stop.step.and_then(|id| lasting.remove(&id)).unwrap_or_else(|| owed.collect());
                timed.extend([
                    (stop.start, Beat::Start(at, stop.deed.clone())),
                    (stop.end, Beat::End(at, stop.deed.clone(), effects)),
                ]);
            } else {
                let is_in_recipe =
                    route.iter().flat_map(|other| &other.recipe).any(|(_, players)| players.contains(&at));
                let skip = stop.step.map_or(Some(UNDO), |id| skips.get(&id).copied().flatten());
                timed.push((stop.start, Beat::Play(at, stop.deed.clone(), skip.filter(|_| !is_in_recipe))));
            }
        }
        timed.sort_by_key(|(time, _)| *time);
        agenda.beats = timed.into_iter().map(|(_, beat)| beat).collect();
        agenda.roots.retain(|root| root.step.is_none() && route.iter().all(|stop| stop.deed.0 != root.schema));
        for stop in route.iter().filter(|stop| self.story.domain.schemas[stop.deed.0].quest.is_some()) {
            agenda.prices.is_free[stop.deed.0] = false;
        }
    }
}

/// Gives the stops that came from an earlier route their steps and recipes back.
fn restored(mut route: Vec<Stop>, earlier: &[Stop]) -> Vec<Stop> {
    let mut moved_to = vec![0; earlier.len()];
    route.iter().enumerate().for_each(|(at, stop)| stop.step.into_iter().for_each(|old| moved_to[old] = at));
    for stop in &mut route {
        if let Some(old) = stop.step.map(|old| &earlier[old]) {
            stop.step = old.step;
            stop.recipe = old
                .recipe
                .as_ref()
                .map(|(recipe, players)| (*recipe, players.iter().map(|&player| moved_to[player]).collect()));
        }
    }
    route
}
