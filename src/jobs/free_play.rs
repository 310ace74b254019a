//! Free play of a storyline's world, and the question whether the player can get stuck in it.

use crate::plan::{Domain, Literal, Term};
use crate::search::{Deed, FreePlay, Grounding, Halt, Meter, Rules, Search, Situation, SoftLock};
use crate::world::{Condition, Index, Plot, Step, World, is_variable, listed};

/// The work that the stuck check may do unless told otherwise, which is some seconds.
pub const STUCK_EFFORT: u64 = 6_000_000;

/// The player may take any action of theirs that the world allows, and quests complete by whichever recipe is followed.
pub struct Game {
    domain: Domain,
    play: FreePlay,
}

/// Where a game stands, and what led to it: the player's step, then what followed by itself.
#[derive(Clone, Debug)]
pub struct Turn {
    situation: Situation,
    pub happened: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stuck {
    /// `None` where the search could not tell.
    pub can_get_stuck: Option<bool>,
    pub route: Vec<Step>,
    pub message: String,
}

fn gave_up(domain: &Domain, halt: Halt) -> String {
    match halt {
        Halt::OutOfBudget => "The time ran out before the game was set up.".to_owned(),
        Halt::TooLarge(schema) => format!("`{}` can be cast in too many ways to play.", domain.schemas[schema].action),
    }
}

impl Game {
    /// The plot's `initial` must hold all that is true at the start.
    pub fn start<'a>(world: &'a World, plot: &'a Plot) -> Search<'a, Result<Self, String>> {
        Search::new(move |meter| async move { Self::new(&Index::new(world), plot, false, &meter).await })
    }

    async fn new(index: &Index<'_>, plot: &Plot, only_what_matters: bool, meter: &Meter) -> Result<Self, String> {
        let domain = Domain::new(index);
        if let Some(open) = plot.goal.iter().find(|goal| !goal.is_ground()) {
            return Err(format!("The goal `{open}` must say who or what it is about."));
        }
        let (quests, uses) = in_play(index, &domain, plot);
        let literals = |conditions: &[Condition]| {
            conditions.iter().map(|condition| domain.literal(condition, &[])).collect::<Vec<Literal>>()
        };
        let initial: Vec<Literal> = literals(&plot.initial).into_iter().filter(|fact| fact.holds).collect();
        let steps = Vec::from_iter(
            plot.steps
                .iter()
                .filter_map(|step| deed(&domain, step))
                .map(|(schema, args)| (schema, args.into_iter().map(Term::object).collect())),
        );
        let grounding =
            Grounding::new(&domain, &initial, &uses, &steps, meter).await.map_err(|halt| gave_up(&domain, halt))?;
        let mut story: Vec<Deed> =
            plot.steps.iter().filter(|step| step.parents.is_empty()).filter_map(|step| deed(&domain, step)).collect();
        story.extend(
            quests.into_iter().flat_map(|quest| &grounding.by_schema[quest]).map(|&at| grounding.deeds[at].clone()),
        );
        let has_actors = domain.schemas.iter().any(|schema| schema.actor.is_some());
        let player =
            index.world.player().filter(|_| has_actors).and_then(|player| domain.term(player, &[]).as_object());
        let rules = Rules { goal: literals(&plot.goal), player, story, only_what_matters };
        let play = FreePlay::new(&domain, &grounding, &rules, meter).await.map_err(|halt| gave_up(&domain, halt))?;
        Ok(Self { domain, play })
    }

    fn steps(&self, deeds: &[Deed]) -> Vec<Step> {
        deeds.iter().map(|(schema, args)| self.domain.step(*schema, args)).collect()
    }

    fn turn(&self, (situation, happened): (Situation, Vec<Deed>)) -> Turn {
        Turn { situation, happened: self.steps(&happened) }
    }

    pub fn first_turn(&self) -> Turn {
        self.turn(self.play.start())
    }

    pub fn choices(&self, turn: &Turn) -> Vec<Step> {
        self.steps(&self.play.choices(&turn.situation))
    }

    /// `None` if the step cannot be taken now.
    pub fn take(&self, turn: &Turn, step: &Step) -> Option<Turn> {
        Some(self.turn(self.play.play(&turn.situation, &deed(&self.domain, step)?)?))
    }

    pub fn is_ending(&self, turn: &Turn) -> bool {
        self.play.is_ending(&turn.situation)
    }

    fn condition(&self, literal: &Literal) -> Condition {
        self.domain.condition(literal, |term| self.domain.name(term))
    }

    pub fn facts(&self, turn: &Turn) -> Vec<Condition> {
        self.play.facts(&turn.situation).iter().map(|fact| self.condition(fact)).collect()
    }
}

fn deed(domain: &Domain, step: &Step) -> Option<Deed> {
    let objects = step
        .call
        .args
        .iter()
        .map(|arg| Some(domain.term(arg, &[])).filter(|_| !is_variable(arg)).and_then(Term::as_object));
    Some((domain.schema_of(step), objects.collect::<Option<_>>()?))
}

/// The quests that the ending asks for or relies on, and every schema that could be played.
fn in_play(index: &Index, domain: &Domain, plot: &Plot) -> (Vec<usize>, Vec<bool>) {
    let mut quests: indexmap::IndexSet<_> = plot.quests().into_iter().collect();
    let mut next = 0;
    while let Some(quest) = quests.get_index(next).map(|name| index.quest(name)) {
        quests.extend(quest.into_iter().flat_map(|quest| &quest.needs).filter_map(Condition::completed_quest).cloned());
        next += 1;
    }
    let quests: Vec<usize> = quests.iter().filter_map(|quest| domain.quest_schema(quest)).collect();
    let mut uses: Vec<bool> = domain.schemas.iter().map(|schema| schema.is_free && !schema.is_abstract).collect();
    let mut todo: Vec<usize> =
        plot.steps.iter().map(|step| domain.schema_of(step)).chain(quests.iter().copied()).collect();
    while let Some(schema) = todo.pop() {
        todo.extend(domain.children_of(schema).filter(|_| !uses[schema]));
        uses[schema] = true;
    }
    (quests, uses)
}

/// Whether free play can reach a state from which the ending cannot be reached. `effort` is in [`Meter`] units.
pub fn stuck<'a>(world: &'a World, plot: &'a Plot, effort: u64) -> Search<'a, Stuck> {
    Search::new(move |meter| async move {
        let index = Index::new(world);
        let verdict = |can_get_stuck, message| Stuck { can_get_stuck, route: Vec::new(), message };
        let game = match Game::new(&index, plot, true, &meter).await {
            Ok(game) => game,
            Err(message) => return verdict(None, message),
        };
        match game.play.soft_lock(&meter.allowing(effort)).await {
            SoftLock::Never { states } => verdict(
                Some(false),
                format!("No. The ending can be reached from each of the {states} situations that matter."),
            ),
            SoftLock::NotSoFar { states, depth } => verdict(
                None,
                format!(
                    "Not proved either way. {states} situations were searched, every route of up to {depth} steps among them, and none is plainly hopeless."
                ),
            ),
            SoftLock::Found { route, lost } => {
                let (route, lost) =
                    (game.steps(&route), listed(lost.iter().take(3).map(|goal| index.clause(&game.condition(goal)))));
                let loss = if lost.is_empty() {
                    "the ending can never be reached".to_owned()
                } else {
                    format!("it can never be that {lost}")
                };
                let message = match route.last() {
                    Some(last) => format!("Yes. After “{}”, {loss}.", index.title(last)),
                    None => format!("Yes. From the very start, {loss}."),
                };
                Stuck { can_get_stuck: Some(true), route, message }
            }
        }
    })
}
