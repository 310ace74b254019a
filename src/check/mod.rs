//! Problems in a world or a finished plan, in story terms. It shares no code with the search, so that it can judge it.

mod coherence;
mod definitions;
mod recipes;
mod soundness;

pub use coherence::path_to_ending;

use crate::world::{Condition, Graph, Index, Item, Kind, Name, Outcome, OutcomeKind, Plot, Refinement, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    /// A wrong name, count or type. Planners refuse a world that has one.
    Definition,
    Circle,
    BadLink,
    Threat,
    /// A decomposition that strays from its recipe, or a recipe that cannot deliver.
    Recipe,
    OpenNeed,
    /// An abstract step with no recipe chosen, or a slot that nothing fills.
    Unfinished,
    DeadEnd,
    Superfluous,
    /// A definition that is not wrong, but is not of use yet.
    Incomplete,
}

impl Fault {
    pub fn is_error(self) -> bool {
        self <= Self::Recipe
    }

    /// Whether a plan with this fault cannot be played.
    pub fn breaks_plan(self) -> bool {
        self <= Self::Unfinished
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub label: String,
    pub refinements: Vec<Refinement>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub fault: Fault,
    pub message: String,
    pub item: Item,
    /// The steps concerned, the culprit first.
    pub steps: Vec<Name>,
    pub condition: Option<Condition>,
    /// Text to look for in the file, to find the line.
    pub clues: Vec<String>,
    pub fixes: Vec<Fix>,
}

impl Problem {
    fn new(fault: Fault, item: &Item, message: String) -> Self {
        Self {
            fault,
            message,
            item: item.clone(),
            steps: Vec::new(),
            condition: None,
            clues: Vec::new(),
            fixes: Vec::new(),
        }
    }

    fn about(&mut self, condition: &Condition) -> &mut Self {
        self.condition = Some(condition.clone());
        self
    }

    fn fix(&mut self, label: impl Into<String>, refinements: impl IntoIterator<Item = Refinement>) -> &mut Self {
        self.fixes.push(Fix { label: label.into(), refinements: refinements.into_iter().collect() });
        self
    }
}

/// One plot under judgement.
struct Judge<'a> {
    index: &'a Index<'a>,
    graph: &'a Graph<'a>,
    item: &'a Item,
    kind: OutcomeKind,
    problems: Vec<Problem>,
}

impl Judge<'_> {
    fn report(&mut self, fault: Fault, nodes: &[usize], message: String) -> &mut Problem {
        let mut problem = Problem::new(fault, self.item, crate::world::capitalised(&message));
        problem.steps = nodes.iter().map(|&node| self.graph.id(node)).collect();
        problem.clues = problem.steps.iter().map(Name::to_string).collect();
        self.problems.push_mut(problem)
    }

    fn name(&self, node: usize) -> String {
        let end = if node == self.graph.initial() { "the start" } else { "the ending" };
        self.graph.step(node).map_or(end.to_owned(), |step| format!("“{}”", self.index.title(step)))
    }
}

/// Only the faults that stop the planners: wrong names, counts and types.
pub fn definitions(world: &World) -> Vec<Problem> {
    definitions::check(&Index::new(world))
}

/// Every problem in a world, errors first.
pub fn world(world: &World) -> Vec<Problem> {
    let index = Index::new(world);
    let mut problems = definitions::check(&index);
    for kind in [Kind::Storyline, Kind::Recipe, Kind::Frame] {
        for name in world.names(kind) {
            let item = Item::new(kind, name.clone());
            let is_broken = problems.iter().any(|problem| problem.item == item && problem.fault == Fault::Definition);
            if let Some((kind, plot)) = index.whole_plot(&item).filter(|_| !is_broken) {
                problems.extend(judge(&index, &plot, kind, &item));
            }
        }
    }
    problems.sort_by_key(|problem| problem.fault);
    problems
}

/// Every problem in a finished plan.
pub fn outcome(index: &Index, outcome: &Outcome) -> Vec<Problem> {
    let item = outcome.canvas.clone().unwrap_or(Item::new(Kind::Storyline, outcome.name.clone()));
    let mut problems = judge(index, &outcome.plot, outcome.kind, &item);
    if outcome.kind == OutcomeKind::Storyline {
        problems.extend(definitions::check_plot(index, &item, &outcome.plot));
    }
    problems
}

fn judge(index: &Index, plot: &Plot, kind: OutcomeKind, item: &Item) -> Vec<Problem> {
    let graph = Graph::new(index, plot);
    let mut judge = Judge { index, graph: &graph, item, kind, problems: Vec::new() };
    if graph.circle.is_empty() {
        let precedence = graph.precedence();
        judge.soundness(&precedence);
        judge.decompositions(&precedence);
        judge.coherence();
    } else {
        judge.circle();
    }
    judge.problems
}
