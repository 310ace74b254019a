//! The game that a world makes when the player may do anything: every recipe is followed at once, as a watcher.

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::encoder::Encoder;
use super::route::Move;
use super::task::{Change, Concern, Event, Flags, Operator, Place};
use super::{Agenda, Deed, Grounding, Halt, Meter, Task};
use crate::plan::{Domain, Literal, Term};

pub struct Rules {
    /// Any one of these will do.
    pub endings: Vec<Vec<Literal>>,
    /// `None` where every step is the player's.
    pub player: Option<u32>,
    /// The storyline's own steps outside any box: quests, scripted events, and what other characters do.
    pub story: Vec<Deed>,
    /// Leave out what can neither help nor harm the goal.
    pub only_what_matters: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Situation(pub(super) FixedBitSet);

/// A step that was played, or an abstract one that was completed.
pub type Happening = Deed;

pub struct FreePlay {
    pub(super) task: Task,
}

struct Builder<'a> {
    base: Encoder<'a>,
    player: Option<u32>,
    /// For each abstract deed: it has not begun, it is under way, it is over.
    stages: FxHashMap<usize, [u32; 3]>,
    todo: Vec<usize>,
    ways: usize,
}

impl FreePlay {
    pub async fn new(domain: &Domain, grounding: &Grounding, rules: &Rules, meter: &Meter) -> Result<Self, Halt> {
        let agenda = Agenda { goal: rules.endings.concat(), ..Agenda::default() };
        let base = Encoder::new(domain, grounding, &agenda);
        let mut builder =
            Builder { base, player: rules.player, stages: FxHashMap::default(), todo: Vec::new(), ways: 0 };
        let mut story = FxHashMap::<&Deed, usize>::default();
        rules.story.iter().for_each(|deed| *story.entry(deed).or_default() += 1);
        for deed in 0..grounding.deeds.len() {
            builder.outside_recipes(deed, story.get(&grounding.deeds[deed]).copied().unwrap_or(0));
            meter.spend(1).await?;
        }
        while let Some(deed) = builder.todo.pop() {
            builder.watch(deed);
            meter.spend(20).await?;
        }
        if rules.endings.len() > 1 {
            builder.end_with_any(&rules.endings);
        }
        let mut task = builder.base.task;
        task.prune(if rules.only_what_matters { Concern::HelpAndHarm } else { Concern::All }, &[], meter).await?;
        Ok(Self { task })
    }

    fn note(&self, event: Event, happenings: &mut Vec<Happening>) {
        if let Event::Play(deed) | Event::End(deed) = event {
            let deed = &self.task.grounding.deeds[deed];
            happenings.extend((!happenings.contains(deed)).then(|| deed.clone()));
        }
    }

    /// The first situation, and what happened by itself.
    pub fn start(&self) -> (Situation, Vec<Happening>) {
        let (task, mut happenings) = (&self.task, Vec::new());
        let mut state = task.first_state();
        let automatic = (0..task.operators.len() as u32).rev().filter(|&at| task.operators[at as usize].is_automatic);
        task.settle(&mut state, Default::default(), automatic.collect(), |event| self.note(event, &mut happenings));
        (Situation(state), happenings)
    }

    /// One operator for each step that could be taken.
    pub(super) fn operators<'s>(&'s self, state: &'s FixedBitSet) -> impl Iterator<Item = (u32, usize)> + 's {
        let mut seen = FxHashSet::default();
        let deed = |at: u32| match self.task.operators[at as usize].event {
            Event::Play(deed) | Event::End(deed) => Some((at, deed)),
            _ => None,
        };
        self.task.open_to(state).filter_map(deed).filter(move |(_, deed)| seen.insert(*deed))
    }

    pub fn choices(&self, situation: &Situation) -> Vec<Deed> {
        let mut deeds: Vec<Deed> =
            self.operators(&situation.0).map(|(_, deed)| self.task.grounding.deeds[deed].clone()).collect();
        deeds.sort();
        deeds
    }

    /// `None` if the step cannot be taken now.
    pub fn play(&self, situation: &Situation, choice: &Deed) -> Option<(Situation, Vec<Happening>)> {
        let (at, _) = self.operators(&situation.0).find(|(_, deed)| self.task.grounding.deeds[*deed] == *choice)?;
        let (mut state, mut happenings) = (situation.0.clone(), Vec::new());
        self.task.play(&mut state, 0, Move::Insert(at), |event, _| self.note(event, &mut happenings));
        Some((Situation(state), happenings))
    }

    pub fn is_ending(&self, situation: &Situation) -> bool {
        self.task.is_ending(&situation.0)
    }

    pub(super) fn literal(&self, flag: usize) -> Option<Literal> {
        let fact = self.task.meaning[flag]?;
        let (predicate, objects) = &self.task.grounding.facts[fact / 2];
        Some(Literal {
            predicate: *predicate,
            holds: fact % 2 == 0,
            args: objects.iter().map(|&object| Term::object(object)).collect(),
        })
    }

    pub fn facts(&self, situation: &Situation) -> Vec<Literal> {
        situation.0.ones().rev().filter_map(|flag| self.literal(flag)).filter(|fact| fact.holds).collect()
    }
}

fn flags(flags: &[u32]) -> Flags {
    flags.into()
}

impl Builder<'_> {
    fn is_players(&self, (schema, args): &Deed) -> bool {
        let actor = self.base.domain.schemas[*schema].actor.map(|actor| super::objects_of(&[actor], args)[0]);
        self.player.is_none() || actor == self.player
    }

    /// A flag that is set at the start.
    fn token(&mut self) -> u32 {
        let flag = self.base.flag();
        self.base.task.start.push(flag);
        flag
    }

    fn push(&mut self, change: Change, event: Event, place: Option<Place>, is_automatic: bool) {
        self.base.task.operators.push(Operator { change, cost: 1, event, place, is_automatic });
    }

    fn end_with_any(&mut self, endings: &[Vec<Literal>]) {
        let (playing, over) = (self.token(), self.base.flag());
        for ending in endings {
            let needs = ending.iter().filter_map(|goal| self.base.need(goal, &[])).chain([playing]).collect();
            self.push(Change { needs, sets: flags(&[over]), clears: flags(&[playing]) }, Event::Note, None, true);
        }
        self.base.task.goal = flags(&[over]);
    }

    fn playing(&self, deed: &Deed) -> Change {
        self.base.needs(deed).and(&self.base.effects(deed))
    }

    /// Lets an abstract deed begin once `needs` and its own needs hold. Returns the flag that says it is over.
    fn begin(&mut self, deed: usize, needs: &[u32]) -> u32 {
        if !self.stages.contains_key(&deed) {
            let stages = [self.token(), self.base.flag(), self.base.flag()];
            self.stages.insert(deed, stages);
            self.todo.push(deed);
        }
        let [fresh, active, over] = self.stages[&deed];
        let change =
            Change { needs: flags(&[needs, &[fresh]].concat()), sets: flags(&[active]), clears: flags(&[fresh]) };
        self.push(change.and(&self.base.needs(&self.base.deed(deed))), Event::Note, None, true);
        over
    }

    /// `times` is how often the storyline itself has this step.
    fn outside_recipes(&mut self, deed: usize, times: usize) {
        let what = self.base.deed(deed);
        let schema = &self.base.domain.schemas[what.0];
        if schema.is_abstract {
            if times > 0 {
                self.begin(deed, &[]);
            }
        } else if self.is_players(&what) && (schema.is_free || times > 0) {
            self.push(self.playing(&what), Event::Play(deed), None, false);
        } else {
            for _ in 0..times {
                let once = flags(&[self.token()]);
                let change = Change { needs: once.clone(), sets: Flags::new(), clears: once };
                self.push(self.playing(&what).and(&change), Event::Play(deed), None, true);
            }
        }
    }

    fn watch(&mut self, deed: usize) {
        let (domain, what, [_, active, over]) = (self.base.domain, self.base.deed(deed), self.stages[&deed]);
        let Some(lasting) = self.base.lasting(&what) else { return };
        let (mut progress, mut endings) = (flags(&[active]), Vec::new());
        for way in self.base.task.grounding.recipes_of(deed).iter() {
            self.ways += 1;
            let slots: Vec<(u32, u32)> = way.steps.iter().map(|_| (self.token(), self.base.flag())).collect();
            for (number, players) in way.steps.iter().enumerate() {
                let ((open, done), place) = (slots[number], Place { parent: Some(self.ways), number });
                let earlier = domain.recipes[way.recipe].orderings.iter().filter(|(_, later)| *later == number);
                let needs: Flags =
                    [open, active].into_iter().chain(earlier.map(|(first, _)| slots[*first].1)).collect();
                for &player in players {
                    let mut filling = Change { needs: needs.clone(), sets: flags(&[done]), clears: flags(&[open]) };
                    let step = self.base.deed(player);
                    if domain.schemas[step.0].is_abstract {
                        filling.needs.push(self.begin(player, &needs));
                        self.push(filling, Event::Note, None, true);
                    } else {
                        self.push(
                            self.playing(&step).and(&filling),
                            Event::Play(player),
                            Some(place),
                            !self.is_players(&step),
                        );
                        self.base.task.places.entry(player).or_default().push((place, filling));
                    }
                }
                progress.extend([open, done]);
            }
            endings.push(slots.iter().map(|&(_, done)| done).chain([active]).chain(lasting.clone()).collect());
        }
        for needs in endings {
            // Forgetting how it was done keeps the number of states down.
            let ending = Change { needs, sets: flags(&[over]), clears: progress.clone() };
            self.push(ending.and(&self.base.effects(&what)), Event::End(deed), None, true);
        }
    }
}
