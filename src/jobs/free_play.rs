//! Free play of a storyline's world.

use crate::plan::{Domain, Literal, Term};
use crate::search::{Deed, FreePlay, Grounding, Halt, Meter, Rules, Search, Situation};
use crate::world::{Condition, Index, Plot, Step, World, is_variable};

/// The player may take any action of theirs that the world allows, and quests complete by whichever recipe is followed.
pub struct Game {
    domain: Domain,
    pub(super) play: FreePlay,
}

/// Where a game stands, and what led to it: the player's step, then what followed by itself.
#[derive(Clone, Debug)]
pub struct Turn {
    situation: Situation,
    pub happened: Vec<Step>,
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
        Search::new(move |meter| async move {
            Self::new(&Index::new(world), plot, &endings_of(world, plot), false, &meter).await
        })
    }

    pub(super) async fn new(
        index: &Index<'_>,
        plot: &Plot,
        endings: &[Vec<Condition>],
        only_what_matters: bool,
        meter: &Meter,
    ) -> Result<Self, String> {
        let domain = Domain::new(index);
        if let Some(open) = endings.iter().flatten().find(|goal| !goal.is_ground()) {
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
        let rules = Rules {
            endings: endings.iter().map(|ending| literals(ending)).collect(),
            player,
            story,
            only_what_matters,
        };
        let play = FreePlay::new(&domain, &grounding, &rules, meter).await.map_err(|halt| gave_up(&domain, halt))?;
        Ok(Self { domain, play })
    }

    pub(super) fn steps(&self, deeds: &[Deed]) -> Vec<Step> {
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

    pub(super) fn condition(&self, literal: &Literal) -> Condition {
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

/// The plot's goal, and those that its storyline says would do as well.
pub(super) fn endings_of(world: &World, plot: &Plot) -> Vec<Vec<Condition>> {
    let own = world.storylines.iter().find(|storyline| storyline.plot.goal == plot.goal);
    [plot.goal.clone()].into_iter().chain(own.into_iter().flat_map(|storyline| storyline.other_goals.clone())).collect()
}
