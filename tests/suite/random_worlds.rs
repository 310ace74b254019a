//! Seeded random small worlds, on which the planners must agree with an exhaustive search that shares no code with them.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use questwright::adapt::{Adapted, Settings, Verdict};
use questwright::check;
use questwright::formats::pddl;
use questwright::jobs::{self, Game};
use questwright::world::{Call, Index, Name, Profile, World};

use crate::support::{adapt_with, condition, sorted, texts, whole_plot, world};

const WORLDS: u64 = 300;
const PREDICATES: u32 = 3;
const ACTIONS: u32 = 5;
/// Two objects, then an action's one slot.
const ARGUMENTS: [&str; 3] = ["a", "b", "?x"];

#[derive(Clone, Copy)]
struct Fact {
    predicate: u32,
    argument: u32,
    holds: bool,
}

/// An action, and the object in its slot.
type Deed = (u32, u32);

/// The facts that hold, and how many steps of each recipe have been played.
type State = (u32, [usize; 4]);

struct Model {
    /// Each action's needs and effects.
    actions: Vec<[Vec<Fact>; 2]>,
    start: u32,
    /// Two for each quest.
    recipes: Vec<[Deed; 2]>,
    /// The first ending, and the one that the storyline is then adapted to.
    endings: [Ending; 2],
}

struct Ending {
    goals: Vec<Fact>,
    quests: Vec<usize>,
}

impl Fact {
    fn bit(self, filler: u32) -> u32 {
        1 << (2 * self.predicate + if self.argument == 2 { filler } else { self.argument })
    }

    fn is_met(self, facts: u32, filler: u32) -> bool {
        (facts & self.bit(filler) != 0) == self.holds
    }

    fn text(self) -> String {
        format!("{}p{}({})", if self.holds { "" } else { "not " }, self.predicate, ARGUMENTS[self.argument as usize])
    }
}

/// Up to `most` facts, no two of them about the same thing.
fn facts(rng: &mut Rng, most: u32, arguments: u32) -> Vec<Fact> {
    let mut facts: Vec<Fact> = Vec::new();
    for _ in 0..most {
        let fact = Fact { predicate: rng.u32(..PREDICATES), argument: rng.u32(..arguments), holds: rng.u32(..3) > 0 };
        if facts.iter().all(|other| (other.predicate, other.argument) != (fact.predicate, fact.argument)) {
            facts.push(fact);
        }
    }
    facts
}

fn written(facts: &[Fact]) -> Vec<String> {
    facts.iter().map(|fact| fact.text()).collect()
}

fn call((action, object): Deed) -> String {
    format!("act{action}({})", ARGUMENTS[object as usize])
}

impl Model {
    /// Even seeds give flat worlds, and odd ones give two quests of two recipes each.
    fn new(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let has_quests = seed & 1 == 1;
        let actions = (0..ACTIONS).map(|at| [facts(rng, at % 3, 3), facts(rng, 2, 3)]).collect();
        let start = rng.u32(..64);
        let count = if has_quests { 4 } else { 0 };
        let recipes = (0..count).map(|_| [(); 2].map(|()| (rng.u32(..ACTIONS), rng.u32(..2)))).collect();
        let later = if rng.u32(..2) == 0 { vec![1] } else { vec![0, 1] };
        let endings = [vec![0], later]
            .map(|quests| Ending { goals: facts(rng, 2, 2), quests: if has_quests { quests } else { Vec::new() } });
        Self { actions, start, recipes, endings }
    }

    fn world(&self) -> World {
        let mut text =
            r#"types: [(name: "item")], objects: [(name: "a", is: "item"), (name: "b", is: "item")], predicates: ["#
                .to_owned();
        text.extend((0..PREDICATES).map(|at| format!(r#"(name: "p{at}", params: ["?x: item"]),"#)));
        text += "], actions: [";
        text.extend(self.actions.iter().enumerate().map(|(at, [needs, gives])| {
            let (needs, gives) = (written(needs), written(gives));
            format!(r#"(name: "act{at}", params: ["?x: item"], needs: {needs:?}, gives: {gives:?}),"#)
        }));
        let quests = 0..self.recipes.len() / 2;
        text.extend(quests.clone().map(|at| format!(r#"(name: "task{at}", abstract: true),"#)));
        text += "], quests: [";
        text.extend(quests.map(|at| format!(r#"(name: "q{at}", do: "task{at}"),"#)));
        text += "], recipes: [";
        text.extend(self.recipes.iter().enumerate().map(|(at, steps)| {
            let ([first, second], task) = (steps.map(call), at / 2);
            format!(
                r#"(name: "r{at}", for: "task{task}", plot: (steps: [(id: "s1", do: "{first}", core: true), (id: "s2", do: "{second}", core: true)],
                orderings: [(before: "s1", after: "s2")])),"#
            )
        }));
        let all = (0..2 * PREDICATES).map(|at| Fact { predicate: at / 2, argument: at % 2, holds: true });
        let start = written(&all.filter(|fact| fact.is_met(self.start, 0)).collect::<Vec<_>>());
        let mut goal = written(&self.endings[0].goals);
        goal.extend(self.endings[0].quests.iter().map(|at| format!("quest-complete(q{at})")));
        world(&format!(r#"{text}], facts: {start:?}, storylines: [(name: "main", plot: (goal: {goal:?}))]"#))
    }

    /// The requirements that turn the first ending into the second.
    fn change(&self) -> Profile {
        let [old, new] = [0, 1].map(|at| written(&self.endings[at].goals));
        let quests = &self.endings[1].quests;
        let name = |at: &usize| Name::from(format!("q{at}"));
        Profile {
            goals: new.iter().map(|goal| condition(goal)).collect(),
            drop_goals: old.iter().filter(|goal| !new.contains(goal)).map(|goal| condition(goal)).collect(),
            add: quests.iter().map(name).collect(),
            remove: self.endings[0].quests.iter().filter(|at| !quests.contains(at)).map(name).collect(),
            ..Profile::default()
        }
    }

    fn moves(&self, (facts, progress): State) -> Vec<(Deed, State)> {
        let mut moves = Vec::new();
        for deed @ (action, object) in (0..ACTIONS).flat_map(|action| [(action, 0), (action, 1)]) {
            let [needs, gives] = &self.actions[action as usize];
            let bits = |holds| gives.iter().filter(|e| e.holds == holds).fold(0, |bits: u32, e| bits | e.bit(object));
            let mut progress = progress;
            for (done, recipe) in progress.iter_mut().zip(&self.recipes) {
                *done += usize::from(recipe.get(*done) == Some(&deed));
            }
            if needs.iter().all(|need| need.is_met(facts, object)) {
                moves.push((deed, ((facts & !bits(false)) | bits(true), progress)));
            }
        }
        moves
    }

    /// Each state that play can reach before an ending, with whether an ending can be reached from it.
    fn explore(&self, ending: &Ending) -> BTreeMap<State, bool> {
        let is_ending = |&(facts, progress): &State| {
            ending.goals.iter().all(|goal| goal.is_met(facts, 0))
                && ending.quests.iter().all(|quest| progress[2 * quest..][..2].contains(&2))
        };
        let (mut can_end, mut todo) = (BTreeMap::new(), vec![self.first_state()]);
        let (mut sources, mut hopeful) = (BTreeMap::<State, Vec<State>>::new(), Vec::new());
        while let Some(state) = todo.pop() {
            if can_end.insert(state, false).is_some() {
                continue;
            }
            if is_ending(&state) {
                hopeful.push(state);
                continue;
            }
            for (_, next) in self.moves(state) {
                sources.entry(next).or_default().push(state);
                todo.push(next);
            }
        }
        while let Some(state) = hopeful.pop() {
            can_end.insert(state, true);
            hopeful.extend(sources.remove(&state).unwrap_or_default());
        }
        can_end
    }

    fn first_state(&self) -> State {
        (self.start, [0; 4])
    }

    /// Adapts, and holds the verdict to the exhaustive search's.
    fn judged(&self, world: &World, profile: &Profile, ending: usize) -> Option<Adapted> {
        let is_solvable = self.explore(&self.endings[ending])[&self.first_state()];
        let result = adapt_with(world, profile, Settings::default());
        let expected = if is_solvable { None } else { Some(Verdict::Impossible) };
        assert_eq!(result.as_ref().err().map(|failure| failure.verdict), expected, "ending {ending}");
        result.ok().map(|mut results| results.remove(0))
    }
}

fn models() -> impl Iterator<Item = (Model, World)> {
    (0..WORLDS).map(|seed| {
        println!("seed {seed}");
        let model = Model::new(seed);
        let world = model.world();
        (model, world)
    })
}

#[test]
fn storylines_are_sound_and_impossible_is_said_exactly_when_it_is_so() {
    let mut verdicts = BTreeSet::new();
    for (model, mut world) in models() {
        let Some(first) = model.judged(&world, &Profile::default(), 0) else { continue };
        first.keep(&mut world, &"main".into());
        let again = adapt_with(&world, &Profile::default(), Settings::default()).unwrap().remove(0);
        let mut unchanged = world.clone();
        again.keep(&mut unchanged, &"main".into());
        assert_eq!(unchanged.storylines[0].plot, world.storylines[0].plot, "no change of requirements changed it");
        verdicts.insert((model.recipes.is_empty(), model.judged(&world, &model.change(), 1).is_some()));
    }
    assert_eq!(verdicts.len(), 4, "both verdicts come up, with recipes and without");
}

#[test]
fn the_search_without_the_scout_is_sound_and_never_wrongly_says_impossible() {
    let (mut solvable, mut solved) = (0, 0);
    for (model, world) in models().take(100) {
        let is_solvable = model.explore(&model.endings[0])[&model.first_state()];
        let settings = Settings { uses_scout: false, effort: 10_000, ..Settings::default() };
        let result = adapt_with(&world, &Profile::default(), settings);
        match &result {
            Ok(_) => assert!(is_solvable),
            Err(failure) => assert!(!is_solvable || failure.verdict == Verdict::GaveUp, "{failure}"),
        }
        solvable += usize::from(is_solvable);
        solved += usize::from(result.is_ok());
    }
    assert!(solved > 0 && 2 * solved >= solvable, "{solved} of {solvable}");
}

#[test]
fn stuck_agrees_with_exhaustive_search_and_its_route_leads_to_a_hopeless_state() {
    let mut verdicts = BTreeSet::new();
    for (model, world) in models() {
        let can_end = model.explore(&model.endings[0]);
        let stuck = jobs::stuck(&world, &whole_plot(&world), jobs::STUCK_EFFORT).finish();
        assert_eq!(stuck.can_get_stuck, Some(can_end.values().any(|can_end| !can_end)));
        let mut state = model.first_state();
        for step in texts(stuck.route.iter().map(|step| &step.call)) {
            state = model.moves(state).into_iter().find(|(deed, _)| call(*deed) == step).unwrap().1;
        }
        assert_eq!(stuck.can_get_stuck, Some(!can_end[&state]));
        verdicts.insert((stuck.can_get_stuck, stuck.route.is_empty()));
    }
    assert_eq!(verdicts.len(), 3, "never stuck, stuck from the start, and stuck after some steps");
}

/// Walks at random, holding the steps on offer and the ending to the model's at each turn.
fn assert_same_game(model: &Model, world: &World) {
    let plot = whole_plot(world);
    let game = Game::start(world, &plot).finish().unwrap();
    let (mut turn, mut state, mut rng) = (game.first_turn(), model.first_state(), Rng::with_seed(1));
    for _ in 0..8 {
        let (choices, moves) = (game.choices(&turn), model.moves(state));
        assert_eq!(sorted(choices.iter().map(|step| &step.call)), sorted(moves.iter().map(|(deed, _)| call(*deed))));
        assert_eq!(game.is_ending(&turn), model.endings[0].goals.iter().all(|goal| goal.is_met(state.0, 0)));
        let Some(&(deed, next)) = rng.choice(&moves) else { return };
        let chosen = call(deed).parse::<Call>().unwrap();
        turn = game.take(&turn, choices.iter().find(|step| step.call == chosen).unwrap()).unwrap();
        state = next;
    }
}

#[test]
fn a_world_exported_to_pddl_and_imported_has_the_same_plans() {
    for (model, world) in models().filter(|(model, _)| model.recipes.is_empty()) {
        let index = Index::new(&world);
        let (domain, problem) = (pddl::write_domain(&index), pddl::write_problem(&index, &whole_plot(&world)));
        let imported = pddl::import(&domain, &problem, None).unwrap().world;
        assert_same_game(&model, &world);
        assert_same_game(&model, &imported);
        if let Some(solved) = model.judged(&imported, &Profile::default(), 0) {
            let plan = pddl::write_plan(&Index::new(&imported), &solved.outcome.plot);
            let planned = pddl::import(&domain, &problem, Some(&plan)).unwrap().world;
            assert!(check::world(&planned).iter().all(|problem| !problem.fault.breaks_plan()), "{plan}");
        }
    }
}
