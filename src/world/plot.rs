//! A graph of steps, which serves frames, recipes, storylines and results alike, and the refinements that change it.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Call, Condition, Fields, Method, Name, Writing, record};

/// The id of a plot's beginning. In a recipe it stands for the parent's needs.
pub const INITIAL: &str = "initial";
/// The id of a plot's ending. In a recipe it stands for the parent's effects.
pub const GOAL: &str = "goal";

/// The planners keep a table of which step comes before which, and it grows with the square.
pub const MOST_STEPS: usize = 20_000;
pub const MOST_NESTING: usize = 1_000;

record! {
    Plot {
        ;
        initial: Vec<Condition>,
        goal: Vec<Condition>,
        steps: Vec<Step>,
        links: Vec<Link>,
        orderings: Vec<Ordering>,
    }
}

record! {
    Step {
        id: Name,
        #[serde(rename = "do")]
        call: Call;
        quest: Option<Name>,
        recipe: Option<Name>,
        parents: Vec<Name>,
        /// It matters in itself, so it is never a dead end.
        core: bool,
        pinned: bool,
        /// In a frame: the step whose effect this one tidies away.
        closes: Option<Name>,
        method: Option<Method>,
        bent: Option<Bent>,
        waived: Vec<Condition>,
        /// Replaces the action's sentence.
        text: String,
        writing: Writing,
        note: String,
        fields: Fields,
    }
}

record! {
    /// The needs and effects of a gadget's step that analogy has changed from its action's.
    Bent {
        ;
        needs: Vec<Condition>,
        gives: Vec<Condition>,
    }
}

/// A causal link: the first step gives the condition that the second needs.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "(Name, Name, Condition)", into = "(Name, Name, Condition)")]
pub struct Link {
    pub from: Name,
    pub to: Name,
    pub condition: Condition,
}

impl From<(Name, Name, Condition)> for Link {
    fn from((from, to, condition): (Name, Name, Condition)) -> Self {
        Self { from, to, condition }
    }
}

impl From<Link> for (Name, Name, Condition) {
    fn from(link: Link) -> Self {
        (link.from, link.to, link.condition)
    }
}

record! {
    /// A temporal link.
    Ordering {
        before: Name,
        after: Name;
        /// Set when it only keeps a link with this condition safe, and may go when that link goes.
        protects: Option<Condition>,
        /// Set when it only keeps the order that ran through a step since deleted.
        carried: bool,
    }
}

impl Ordering {
    pub fn new(before: &Name, after: &Name) -> Self {
        Self { before: before.clone(), after: after.clone(), ..Self::default() }
    }
}

/// One change to a plot. Traces and offered fixes are lists of these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Refinement {
    Add(Box<Step>),
    /// Takes the step's links and orderings too.
    Remove(Name),
    Link(Link),
    Unlink(Link),
    Order(Ordering),
    Unorder(Name, Name),
    /// A child and its new parent.
    Adopt(Name, Name),
    Disown(Name, Name),
    Recipe(Name, Option<Name>),
    /// Fills a variable throughout.
    Bind(Name, Name),
    Assume(Condition),
    Unassume(Condition),
    Want(Condition),
    Unwant(Condition),
    Waive(Name, Condition),
    Core(Name),
}

impl Plot {
    pub fn step(&self, id: &str) -> Option<&Step> {
        self.steps.iter().find(|step| step.id == id)
    }

    pub fn step_mut(&mut self, id: &str) -> Option<&mut Step> {
        self.steps.iter_mut().find(|step| step.id == id)
    }

    /// Each step's place in `steps`.
    pub fn numbering(&self) -> FxHashMap<&str, usize> {
        self.steps.iter().enumerate().map(|(at, step)| (step.id.as_str(), at)).collect()
    }

    /// The highest number in an id such as `s12`.
    pub fn last_number(&self) -> u64 {
        self.steps.iter().filter_map(|step| step.id.strip_prefix('s')?.parse::<u32>().ok()).max().unwrap_or(0).into()
    }

    /// The quests that the ending asks for.
    pub fn quests(&self) -> Vec<Name> {
        self.goal.iter().filter_map(Condition::completed_quest).cloned().collect()
    }

    /// The given steps and everything nested in them.
    pub fn with_descendants(&self, roots: impl IntoIterator<Item = Name>) -> FxHashSet<Name> {
        let mut found: FxHashSet<Name> = roots.into_iter().collect();
        loop {
            let before = found.len();
            for step in &self.steps {
                if step.parents.iter().any(|parent| found.contains(parent)) {
                    found.insert(step.id.clone());
                }
            }
            if found.len() == before {
                return found;
            }
        }
    }

    pub fn remove_steps(&mut self, gone: impl Fn(&Name) -> bool) {
        self.steps.retain(|step| !gone(&step.id));
        self.links.retain(|link| !gone(&link.from) && !gone(&link.to));
        self.orderings.retain(|order| !gone(&order.before) && !gone(&order.after));
        for step in &mut self.steps {
            step.parents.retain(|parent| !gone(parent));
            step.closes.take_if(|closed| gone(closed));
        }
    }

    pub fn for_each_condition(&mut self, mut visit: impl FnMut(&mut Condition)) {
        self.initial.iter_mut().chain(&mut self.goal).for_each(&mut visit);
        self.links.iter_mut().for_each(|link| visit(&mut link.condition));
        self.orderings.iter_mut().filter_map(|order| order.protects.as_mut()).for_each(&mut visit);
        for step in &mut self.steps {
            let bent = step.bent.iter_mut().flat_map(|bent| bent.needs.iter_mut().chain(&mut bent.gives));
            bent.chain(&mut step.waived).for_each(&mut visit);
        }
    }

    /// Replaces arguments throughout, all at once.
    pub fn substitute(&mut self, replacement: impl Fn(&Name) -> Option<Name>) {
        let replace = |arg: &mut Name| {
            if let Some(new) = replacement(arg) {
                *arg = new;
            }
        };
        self.for_each_condition(|condition| condition.args.iter_mut().for_each(replace));
        for step in &mut self.steps {
            step.call.args.iter_mut().for_each(replace);
            step.writing.dialogue.iter_mut().filter_map(|line| line.speaker.as_mut()).for_each(replace);
        }
    }

    pub fn apply(&mut self, refinement: &Refinement) {
        let mut edit = |id: &Name, change: &dyn Fn(&mut Step)| self.step_mut(id).map(change).unwrap_or_default();
        match refinement {
            Refinement::Adopt(child, parent) => edit(child, &|step| step.parents.push(parent.clone())),
            Refinement::Disown(child, parent) => edit(child, &|step| step.parents.retain(|other| other != parent)),
            Refinement::Recipe(id, recipe) => edit(id, &|step| step.recipe.clone_from(recipe)),
            Refinement::Waive(id, need) => edit(id, &|step| step.waived.push(need.clone())),
            Refinement::Core(id) => edit(id, &|step| step.core = true),
            Refinement::Add(step) => self.steps.push(Step::clone(step)),
            Refinement::Remove(id) => self.remove_steps(|other| other == id),
            Refinement::Link(link) => self.links.push(link.clone()),
            Refinement::Unlink(link) => self.links.retain(|other| other != link),
            Refinement::Order(order) => self.orderings.push(order.clone()),
            Refinement::Unorder(before, after) => self.orderings.retain(|o| (&o.before, &o.after) != (before, after)),
            Refinement::Bind(variable, value) => self.substitute(|arg| (arg == variable).then(|| value.clone())),
            Refinement::Assume(fact) => push_new(&mut self.initial, fact),
            Refinement::Unassume(fact) => self.initial.retain(|other| other != fact),
            Refinement::Want(goal) => push_new(&mut self.goal, goal),
            Refinement::Unwant(goal) => {
                self.goal.retain(|other| other != goal);
                self.links.retain(|link| link.to != GOAL || link.condition != *goal);
            }
        }
    }
}

fn push_new(list: &mut Vec<Condition>, condition: &Condition) {
    if !list.contains(condition) {
        list.push(condition.clone());
    }
}
