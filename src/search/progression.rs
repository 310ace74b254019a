//! Builds the scout's task. Starting an abstract step picks its recipe, whose steps then have to be played.

use rustc_hash::FxHashMap;

use super::encoder::Encoder;
use super::task::{Change, Concern, Event, Flags, Operator, Place, TaskBeat};
use super::{Agenda, Beat, Cost, Deed, Grounding, Halt, Meter, STEP, Task};
use crate::plan::{Domain, Literal};

const MOST_OPERATORS: usize = 2_000_000;
/// Bringing in a quest that nobody asked for is a large change.
const UNASKED: Cost = 4 * STEP;
const LAST_RESORT: Cost = 8 * STEP;

/// The flags of one abstract deed.
#[derive(Clone)]
struct Abstract {
    idle: u32,
    over: u32,
    /// For each way to carry it out: the recipe, and the change that starts it. `None` while being built.
    ways: Option<Vec<(usize, Change)>>,
}

/// A way into an abstract deed, which waits for the deed's own ways to be known.
struct Waiting {
    deed: usize,
    place: Option<Place>,
    filling: Change,
    takes_over: bool,
}

struct Builder<'a> {
    base: Encoder<'a>,
    abstracts: FxHashMap<usize, Abstract>,
    waiting: Vec<Waiting>,
    todo: Vec<usize>,
    /// Deeds that lead to each other with one cast share the flags of the first of them.
    loops: FxHashMap<Deed, usize>,
}

impl Task {
    pub async fn new(domain: &Domain, grounding: &Grounding, agenda: &Agenda, meter: &Meter) -> Result<Self, Halt> {
        meter.spend(grounding.deeds.len() / 16).await?;
        let base = Encoder::new(domain, grounding, agenda);
        let mut builder = Builder {
            base,
            abstracts: FxHashMap::default(),
            waiting: Vec::new(),
            todo: Vec::new(),
            loops: FxHashMap::default(),
        };
        let roots = builder.roots();
        let closing = builder.free_deeds(meter).await?;
        builder.recipes(meter).await?;
        builder.beats(&roots);
        let mut task = builder.base.task;
        task.goal.extend(roots.iter().map(|&(_, done)| done));
        task.prune(Concern::Help, &closing, meter).await?;
        Ok(task)
    }
}

impl Builder<'_> {
    fn price(&self, deed: &Deed) -> Cost {
        let schema = &self.base.domain.schemas[deed.0];
        let new = (STEP * schema.cost.min(20)).max(STEP / 4) + if schema.is_last_resort { LAST_RESORT } else { 0 };
        self.base.agenda.prices.spare.get(deed).map_or(new, |&spare| spare.min(new))
    }

    fn push(&mut self, change: Change, cost: Cost, event: Event, place: Option<Place>) {
        let is_automatic = matches!(event, Event::End(_) | Event::Note);
        self.base.task.operators.push(Operator { change, cost, event, place, is_automatic });
    }

    fn abstract_flags(&mut self, deed: usize) -> (u32, u32) {
        if !self.abstracts.contains_key(&deed) {
            let (schema, args) = self.base.deed(deed);
            let first = *self.loops.entry((self.base.domain.loop_of(schema), args)).or_insert(deed);
            let shared = self.abstracts.get(&first).map(|flags| (flags.idle, flags.over));
            let (idle, over) = shared.unwrap_or_else(|| (self.base.flag(), self.base.flag()));
            let flags = Abstract { idle, over, ways: None };
            self.base.task.start.push(idle);
            self.base.task.leaders.insert(deed, first);
            self.abstracts.insert(deed, flags);
            self.todo.push(deed);
        }
        (self.abstracts[&deed].idle, self.abstracts[&deed].over)
    }

    /// Lets a deed fill a place once `needs` hold. The first of them is the place's own flag, which it uses up.
    fn offer(&mut self, deed: usize, place: Place, needs: &Flags, done: u32) {
        let what = self.base.deed(deed);
        let mut filling =
            Change { needs: needs.clone(), sets: [done].into_iter().collect(), clears: needs[..1].into() };
        if self.base.domain.schemas[what.0].is_abstract {
            let (running, (idle, over)) = (self.base.flag(), self.abstract_flags(deed));
            let ending =
                Change { needs: [running, over, idle][..].into(), sets: filling.sets, clears: [running][..].into() };
            self.push(ending, 0, Event::Note, None);
            filling.sets = [running][..].into();
            self.waiting.push(Waiting { deed, place: Some(place), filling: filling.clone(), takes_over: false });
        } else {
            let change = self.base.needs(&what).and(&self.base.effects(&what)).and(&filling);
            self.push(change, self.price(&what), Event::Play(deed), Some(place));
        }
        self.base.task.places.entry(deed).or_default().push((place, filling));
    }

    /// Returns each root's two flags: it may start, and it is over.
    fn roots(&mut self) -> Vec<(u32, u32)> {
        let agenda = self.base.agenda;
        let flags: Vec<(u32, u32)> = agenda.roots.iter().map(|_| (self.base.flag(), self.base.flag())).collect();
        for (number, root) in agenda.roots.iter().enumerate() {
            let (open, done) = flags[number];
            if !agenda.beats.iter().any(|beat| matches!(beat, Beat::Open(opened) if *opened == number)) {
                self.base.task.start.push(open);
            }
            let needs: Flags = [open].into_iter().chain(root.after.iter().map(|&earlier| flags[earlier].1)).collect();
            let fits = |deed: &usize| {
                let objects = &self.base.task.grounding.deeds[*deed].1;
                let pairs = || root.args.iter().zip(objects);
                pairs().all(|(term, object)| {
                    term.as_object().is_none_or(|own| own == *object) && pairs().all(|(t, o)| t != term || o == object)
                })
            };
            let deeds: Vec<usize> =
                self.base.task.grounding.by_schema[root.schema].iter().copied().filter(fits).collect();
            deeds.into_iter().for_each(|deed| self.offer(deed, Place { parent: None, number }, &needs, done));
        }
        flags
    }

    /// Returns the flags that say that no abstract step was begun and left unfinished.
    async fn free_deeds(&mut self, meter: &Meter) -> Result<Vec<u32>, Halt> {
        let mut closing = Vec::new();
        for deed in 0..self.base.task.grounding.deeds.len() {
            let what = self.base.deed(deed);
            let schema = &self.base.domain.schemas[what.0];
            if !self.base.agenda.prices.is_free[what.0] {
                continue;
            } else if schema.is_abstract {
                closing.push(self.abstract_flags(deed).0);
                let complete = schema.gives.last().filter(|_| schema.quest.is_some());
                let once = complete.and_then(|complete| self.base.need(&complete.negated(), &[]));
                let filling = Change { needs: once.into_iter().collect(), ..Change::default() };
                self.waiting.push(Waiting { deed, place: None, filling, takes_over: false });
            } else {
                self.push(
                    self.base.needs(&what).and(&self.base.effects(&what)),
                    self.price(&what),
                    Event::Play(deed),
                    None,
                );
            }
            meter.spend(usize::from(deed % 2 == 0)).await?;
        }
        Ok(closing)
    }

    async fn recipes(&mut self, meter: &Meter) -> Result<(), Halt> {
        while let Some(deed) = self.todo.pop() {
            let before = self.base.task.operators.len();
            let ways = self.ways(deed);
            self.abstracts.entry(deed).and_modify(|flags| flags.ways = Some(ways));
            if self.base.task.operators.len() > MOST_OPERATORS {
                return Err(Halt::TooLarge(self.base.task.grounding.deeds[deed].0));
            }
            meter.spend(1 + self.base.task.operators.len() - before).await?;
        }
        for Waiting { deed, place, filling, takes_over } in std::mem::take(&mut self.waiting) {
            let what = self.base.deed(deed);
            let idle = self.abstracts[&deed].idle;
            for (recipe, mut start) in self.abstracts[&deed].ways.clone().into_iter().flatten() {
                start.needs.retain(|flag| *flag != idle || !takes_over);
                let is_old = self.base.agenda.prices.old_recipes.contains(&(what.clone(), recipe));
                let cost = place.map_or(UNASKED, |_| 0) + if is_old { 1 } else { STEP / 4 };
                self.push(start.and(&filling), cost, Event::Start(deed, recipe), place);
            }
            if self.base.task.operators.len() > MOST_OPERATORS {
                return Err(Halt::TooLarge(what.0));
            }
            meter.spend(1).await?;
        }
        Ok(())
    }

    fn ways(&mut self, deed: usize) -> Vec<(usize, Change)> {
        let (domain, prices, what) = (self.base.domain, &self.base.agenda.prices, self.base.deed(deed));
        let schema = &domain.schemas[what.0];
        let (idle, over) = self.abstract_flags(deed);
        // A step can be inside itself in more ways than are followed here.
        self.base.task.is_exact &= !domain.recurs(what.0);
        let Some(lasting) = self.base.lasting(&what) else { return Vec::new() };
        // No ordering can say "after a box starts", so what it needs must last until its first step.
        let can_be_undone = |need: &&Literal| {
            let mut effects = domain.schemas.iter().flat_map(|other| &other.gives);
            !need.is_about_a_quest() && effects.any(|effect| effect.is_like(&need.negated()))
        };
        let fleeting: Flags =
            schema.needs.iter().filter(can_be_undone).filter_map(|need| self.base.need(need, &what.1)).collect();
        let mut ways = Vec::new();
        for mut way in self.base.task.grounding.recipes_of(deed).iter().cloned() {
            let bans = prices.bans.iter().filter(|ban| (ban.schema, ban.recipe) == (what.0, way.recipe));
            let is_allowed = |player: &usize| {
                let player = &self.base.task.grounding.deeds[*player];
                prices.is_allowed[player.0] && bans.clone().all(|ban| ban.child.as_ref() != Some(player))
            };
            way.steps.iter_mut().for_each(|players| players.retain(is_allowed));
            if way.steps.iter().any(Vec::is_empty) || bans.clone().any(|ban| ban.child.is_none()) {
                continue;
            }
            let (active, mut openers) = (self.base.flag(), 0);
            let flags: Vec<(u32, u32)> = way.steps.iter().map(|_| (self.base.flag(), self.base.flag())).collect();
            for (number, players) in way.steps.iter().enumerate() {
                let earlier = domain.recipes[way.recipe].orderings.iter().filter(|(_, later)| *later == number);
                let mut needs: Flags =
                    [flags[number].0].into_iter().chain(earlier.map(|(first, _)| flags[*first].1)).collect();
                if needs.len() == 1 {
                    needs.extend_from_slice(&fleeting);
                    openers += 1;
                }
                for &player in players {
                    let place = Place { parent: Some(deed), number };
                    let is_abstract = domain.schemas[self.base.task.grounding.deeds[player].0].is_abstract;
                    if is_abstract
                        && self.abstract_flags(player).0 == idle
                        && domain.recipes[way.recipe].is_last(number)
                    {
                        // A last step that leads back round takes its parent's place, so the loop needs no more flags.
                        let clears = flags.iter().map(|&(_, done)| done).chain([active, flags[number].0]).collect();
                        let filling = Change { needs: needs.clone(), sets: Flags::new(), clears };
                        self.waiting.push(Waiting { deed: player, place: Some(place), filling, takes_over: true });
                    } else {
                        // One that leads back round earlier never finds itself idle, but it must count as within reach.
                        self.offer(player, place, &needs, flags[number].1);
                    }
                }
            }
            self.base.task.is_exact &= openers < 2 || fleeting.is_empty();
            let done: Flags = flags.iter().map(|&(_, done)| done).chain([active]).collect();
            let needs = done.iter().chain(&lasting).copied().collect();
            let ending = Change { needs, sets: [idle, over][..].into(), clears: done };
            self.push(ending.and(&self.base.effects(&what)), 0, Event::End(deed), None);
            let sets = flags.iter().map(|&(open, _)| open).chain([active]).collect();
            let start = Change { needs: [idle][..].into(), sets, clears: [idle, over][..].into() };
            ways.push((way.recipe, start.and(&self.base.needs(&what))));
        }
        ways
    }

    fn beats(&mut self, roots: &[(u32, u32)]) {
        let is_only_roots = self.base.agenda.beats.iter().all(|beat| matches!(beat, Beat::Open(_) | Beat::Close(_)));
        for beat in &self.base.agenda.beats {
            let number = |deed: &Deed| self.base.task.grounding.deeds.get_index_of(deed);
            let over = |deed: &Deed| -> Flags {
                number(deed).and_then(|deed| self.abstracts.get(&deed)).map(|flags| flags.over).into_iter().collect()
            };
            let none = Change::default();
            let (change, skip, deed) = match beat {
                Beat::Play(_, deed, skip) => (self.base.needs(deed).and(&self.base.effects(deed)), *skip, number(deed)),
                Beat::Start(_, deed) => (Change { clears: over(deed), ..self.base.needs(deed) }, None, number(deed)),
                Beat::End(_, deed, lasting) => {
                    let needs = lasting.iter().filter_map(|effect| self.base.need(effect, &[])).collect();
                    (Change { needs, sets: over(deed), ..none }.and(&self.base.effects(deed)), None, None)
                }
                Beat::Open(root) => {
                    // Clearing a flag that cannot be set yet keeps the estimate from looking past this beat for it.
                    let clears = is_only_roots.then_some(roots[*root].1).into_iter().collect();
                    (Change { sets: [roots[*root].0][..].into(), clears, ..none }, None, None)
                }
                Beat::Close(root) => (Change { needs: [roots[*root].1][..].into(), ..none }, None, None),
            };
            self.base.task.beats.push(TaskBeat { change, skip, deed });
        }
    }
}
