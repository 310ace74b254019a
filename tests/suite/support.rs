//! What the tests share: small worlds, the planners run to the end, and the promises that every result keeps.

use std::path::Path;
use std::process::Command;

use questwright::adapt::{self, Adaptation};
use questwright::formats::read_world;
use questwright::gadget::{self, Candidate, Invention};
use questwright::world::{
    ChangeKind, Condition, Graph, Index, Method, Name, Outcome, Plot, Predicate, Profile, Refinement, Request, World,
};
use questwright::{check, samples};

/// A world from the fields of its file. Facts without arguments need not be declared.
#[track_caller]
pub fn world(fields: &str) -> World {
    let mut world = read_world(&format!("(version: 1, {fields})")).unwrap();
    let of_actions = world.actions.iter().flat_map(|action| action.needs.iter().chain(&action.gives));
    let bare = of_actions.chain(&world.facts).filter(|fact| fact.args.is_empty());
    let names: Vec<Name> = bare.map(|fact| fact.predicate.clone()).collect();
    for name in names {
        if world.predicate(&name).is_none() {
            world.predicates.push(Predicate { name, ..Predicate::default() });
        }
    }
    assert_no_errors(&world);
    world
}

pub fn sample_text(name: &str) -> &'static str {
    samples::find(&format!("{name}.ron")).unwrap().text
}

pub fn sample(name: &str) -> World {
    read_world(sample_text(name)).unwrap()
}

#[track_caller]
pub fn edited(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "there is no `{old}` to replace");
    text.replace(old, new)
}

pub fn condition(text: &str) -> Condition {
    text.parse().unwrap()
}

pub fn texts<T: ToString>(items: impl IntoIterator<Item = T>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

pub fn sorted<T: ToString>(items: impl IntoIterator<Item = T>) -> Vec<String> {
    let mut texts = texts(items);
    texts.sort();
    texts
}

/// The first storyline's plot, with the world's facts in it.
pub fn whole_plot(world: &World) -> Plot {
    let plot = &world.storylines[0].plot;
    Plot { initial: world.starting_facts(plot), ..plot.clone() }
}

/// The actions of the primitive steps, in one order that the plan allows.
pub fn played(world: &World, outcome: &Outcome) -> Vec<String> {
    texts(Graph::new(&Index::new(world), &outcome.plot).played().map(|step| &step.call.name))
}

/// Whether the plan puts the first step that does one action before the first that does another.
#[track_caller]
pub fn is_before(world: &World, outcome: &Outcome, first: &str, second: &str) -> bool {
    let node = |action: &str| outcome.plot.steps.iter().position(|step| step.call.name == action).unwrap();
    let graph = Graph::new(&Index::new(world), &outcome.plot);
    graph.precedence().is_before(node(first), graph.start[node(second)])
}

pub fn uses(outcome: &Outcome, method: Method) -> bool {
    outcome.trace.iter().any(|entry| entry.method == method)
}

/// Each step as "action method", sorted.
pub fn methods(outcome: &Outcome) -> Vec<String> {
    sorted(outcome.plot.steps.iter().map(|step| format!("{} {}", step.call.name, step.method.unwrap_or_default())))
}

pub fn changed(outcome: &Outcome, kind: ChangeKind) -> Vec<String> {
    sorted(outcome.changes.iter().filter(|change| change.kind == kind).map(|change| &change.step))
}

#[track_caller]
pub fn assert_no_errors(world: &World) {
    let errors: Vec<_> = check::world(world).into_iter().filter(|problem| problem.fault.is_error()).collect();
    assert!(errors.is_empty(), "{errors:#?}");
}

/// The plan passes `check`, its trace leads to it, and the search deleted no step that it had itself added.
#[track_caller]
pub fn assert_sound(world: &World, outcome: &Outcome) {
    let mut problems = check::outcome(&Index::new(world), outcome);
    problems.retain(|problem| problem.fault.breaks_plan());
    assert!(problems.is_empty(), "{}: {problems:#?}", outcome.name);
    let shape = |plot: &Plot| {
        let steps = plot.steps.iter().map(|step| format!("{} {} {:?}", step.id, step.call, step.recipe));
        let links = plot.links.iter().map(|link| format!("{} {} {}", link.from, link.to, link.condition));
        (sorted(steps), sorted(links), sorted(&plot.goal))
    };
    assert_eq!(shape(&outcome.replay(outcome.trace.len())), shape(&outcome.plot), "{} does not replay", outcome.name);
    for refinement in outcome.trace.iter().flat_map(|entry| &entry.refinements) {
        if let Refinement::Remove(id) = refinement {
            assert!(outcome.start.step(id).is_some(), "{id} was added and then deleted");
        }
    }
}

/// Adapts the first storyline, and checks each result.
#[track_caller]
pub fn adapt_with(world: &World, profile: &Profile, settings: adapt::Settings) -> Adaptation {
    let results = adapt::adapt(world, &world.storylines[0], profile, settings).finish()?;
    for result in &results {
        assert_sound(world, &result.outcome);
    }
    Ok(results)
}

/// Adapts the first storyline to the first profile, if there is one.
#[track_caller]
pub fn adaptation(world: &World, uses_scout: bool) -> Adaptation {
    println!("uses_scout: {uses_scout}");
    let settings = adapt::Settings { uses_scout, ..adapt::Settings::default() };
    adapt_with(world, &world.profiles.first().cloned().unwrap_or_default(), settings)
}

#[track_caller]
pub fn adapted(world: &World, uses_scout: bool) -> Outcome {
    adaptation(world, uses_scout).unwrap().remove(0).outcome
}

/// The search without the scout cannot always tell that there is no storyline, so it gets little time to look.
#[track_caller]
pub fn assert_none_found_unaided(world: &World) {
    let settings = adapt::Settings { uses_scout: false, effort: 5_000, ..adapt::Settings::default() };
    assert!(adapt_with(world, &world.profiles.first().cloned().unwrap_or_default(), settings).is_err());
}

/// The result with the scout, then the result without.
pub fn both_ways(world: &World) -> impl Iterator<Item = Outcome> {
    [true, false].into_iter().map(move |uses_scout| adapted(world, uses_scout))
}

/// Invents from the world's own frames alone, and checks each candidate.
#[track_caller]
pub fn invent(world: &World, request: &Request, top: usize) -> Invention {
    let invention = gadget::generate(world, None, request, gadget::Settings { top, detour: None }).finish();
    for candidate in &invention.candidates {
        assert_sound(&candidate.world, &candidate.outcome);
    }
    invention
}

/// The best gadget for the first request.
#[track_caller]
pub fn best_gadget(world: &World) -> Candidate {
    let mut invention = invent(world, &world.requests[0], 1);
    assert!(!invention.candidates.is_empty(), "{}", invention.explanation());
    invention.candidates.remove(0)
}

/// A temporary folder to run the real program in.
pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Folder {
    pub fn with_samples() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for sample in samples::ALL {
            folder.write(sample.file, sample.text);
        }
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path().join(file), contents).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.path().join(file)).unwrap()
    }

    pub fn run_args(&self, arguments: &[&str]) -> Ran {
        let mut command = Command::new(env!("CARGO_BIN_EXE_questwright"));
        let output = command.args(arguments).current_dir(self.path()).output().unwrap();
        Ran { status: output.status.code(), stdout: output.stdout, stderr: String::from_utf8(output.stderr).unwrap() }
    }

    /// Runs a command whose arguments have no spaces in them.
    pub fn run(&self, line: &str) -> Ran {
        self.run_args(&line.split(' ').collect::<Vec<_>>())
    }
}

impl Ran {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.stdout).into_owned()
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.stdout).expect(&self.stderr)
    }

    /// It ended with this status, and said all these things on one stream or the other.
    #[track_caller]
    pub fn assert_ends(&self, status: i32, phrases: &[&str]) {
        let said = self.text() + self.stderr.as_str();
        assert_eq!(self.status, Some(status), "{said}");
        for phrase in phrases {
            assert!(said.contains(*phrase), "`{phrase}` is not in: {said}");
        }
    }
}
