//! Seeded random HDDL with any recursion, held to a table of the states that each task can lead to.

use fastrand::Rng;
use questwright::adapt::{self, Settings, Verdict};
use questwright::formats::pddl;
use questwright::world::{Index, Profile, World};

use crate::support::assert_sound;

const FACTS: usize = 4;
const ACTIONS: usize = 5;
const TASKS: usize = 3;

/// A fact, and whether it holds.
type Fact = (usize, bool);

struct Model {
    /// A need and two effects.
    actions: Vec<[Fact; 3]>,
    /// A task and its subtasks. The actions are numbered first, then the tasks.
    methods: Vec<(usize, Vec<usize>)>,
    start: usize,
    goal: Fact,
}

fn is_met((fact, holds): Fact, state: usize) -> bool {
    (state >> fact & 1 == 1) == holds
}

fn text((fact, holds): Fact) -> String {
    if holds { format!("(f{fact})") } else { format!("(not (f{fact}))") }
}

impl Model {
    fn new(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let mut fact = || (rng.usize(..FACTS), rng.bool());
        let (actions, goal) = ((0..ACTIONS).map(|_| [fact(), fact(), fact()]).collect(), fact());
        let mut subtasks = || (0..rng.usize(1..4)).map(|_| rng.usize(..ACTIONS + TASKS)).collect();
        let methods = (0..3 * TASKS).map(|at| (ACTIONS + at % TASKS, subtasks())).collect();
        Self { actions, methods, start: rng.usize(..1 << FACTS), goal }
    }

    fn world(&self) -> World {
        let mut domain = "(define (domain d) (:predicates (f0) (f1) (f2) (f3))".to_owned();
        domain.extend((ACTIONS..ACTIONS + TASKS).map(|at| format!("(:task do{at} :parameters ())")));
        for (at, (task, subtasks)) in self.methods.iter().enumerate() {
            let subtasks: String = subtasks.iter().map(|subtask| format!("(do{subtask})")).collect();
            domain += &format!("(:method m{at} :task (do{task}) :ordered-subtasks (and {subtasks}))");
        }
        for (at, action) in self.actions.iter().enumerate() {
            let [need, first, second] = action.map(text);
            domain += &format!("(:action do{at} :precondition {need} :effect (and {first} {second}))");
        }
        let start: String =
            (0..FACTS).map(|at| (at, true)).filter(|&fact| is_met(fact, self.start)).map(text).collect();
        let goal = text(self.goal);
        let problem = format!("(define (problem p) (:htn :subtasks (do{ACTIONS})) (:init {start}) (:goal {goal}))");
        pddl::import(&(domain + ")"), &problem, None).unwrap().world
    }

    fn after(&self, action: usize, state: usize) -> Option<usize> {
        let [need, effects @ ..] = self.actions[action];
        let bits =
            |holds| effects.iter().filter(|effect| effect.1 == holds).fold(0, |bits, effect| bits | 1 << effect.0);
        is_met(need, state).then_some(state & !bits(false) | bits(true))
    }

    /// For each task and state, the states that it can end in. `step` says the same of each action.
    fn ends(&self, states: usize, step: impl Fn(usize, usize) -> Option<usize>) -> Vec<Vec<Vec<bool>>> {
        let row = |at: usize, from| (0..states).map(|to| at < ACTIONS && step(at, from) == Some(to)).collect();
        let mut ends: Vec<Vec<Vec<bool>>> =
            (0..ACTIONS + TASKS).map(|at| (0..states).map(|from| row(at, from)).collect()).collect();
        loop {
            let before = ends.clone();
            for ((task, subtasks), from) in self.methods.iter().flat_map(|m| (0..states).map(move |from| (m, from))) {
                let next = |now: Vec<usize>, &subtask: &usize| {
                    (0..states).filter(|&to| now.iter().any(|&state| before[subtask][state][to])).collect()
                };
                subtasks.iter().fold(vec![from], next).into_iter().for_each(|to| ends[*task][from][to] = true);
            }
            if ends == before {
                return ends;
            }
        }
    }

    fn is_solvable(&self) -> bool {
        let ends = self.ends(1 << FACTS, |action, state| self.after(action, state));
        (0..1 << FACTS).any(|state| ends[ACTIONS][self.start][state] && is_met(self.goal, state))
    }

    fn is_solved_by(&self, plan: &[usize]) -> bool {
        let last = plan.iter().try_fold(self.start, |state, &action| self.after(action, state));
        let spans = self.ends(plan.len() + 1, |action, at| (plan.get(at) == Some(&action)).then_some(at + 1));
        last.is_some_and(|state| is_met(self.goal, state)) && spans[ACTIONS][0][plan.len()]
    }
}

#[test]
fn recursive_hierarchies_follow_their_methods_and_are_never_wrongly_called_impossible() {
    let profile = Profile { recipes_only: true, ..Profile::default() };
    let (mut solvable, mut solved, mut refuted) = (0, 0, 0);
    for seed in 0..200 {
        let model = Model::new(seed);
        let (world, is_solvable) = (model.world(), model.is_solvable());
        let search = adapt::adapt(&world, &world.storylines[0], &profile, Settings::default());
        match search.run_while(|work| work < 15_000) {
            Ok(results) => {
                assert_sound(&world, &results[0].outcome);
                let plan = pddl::write_plan(&Index::new(&world), &results[0].outcome.plot);
                let actions: Vec<usize> = plan.lines().map(|line| line[3..4].parse().unwrap()).collect();
                assert!(model.is_solved_by(&actions), "seed {seed}: {plan}");
                solved += 1;
            }
            Err(failure) if failure.verdict == Verdict::Impossible => {
                assert!(!is_solvable, "seed {seed}: {failure}");
                refuted += 1;
            }
            Err(_) => {}
        }
        solvable += usize::from(is_solvable);
    }
    println!("{solved} of {solvable}, {refuted}");
    assert!(refuted > 0 && solved > 0 && 20 * solved >= 19 * solvable, "{solved} of {solvable}; {refuted} refuted");
}
