//! What the scout is asked: the story so far, what must still happen, and what each change costs.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Cost;
use crate::plan::{Args, Literal, StepId, Terms};

/// What one new step costs.
pub const STEP: Cost = 100;

/// A schema with an object in each slot.
pub type Deed = (usize, Args);

/// One moment of the old story. The scout walks them in order, and may insert steps between them.
#[derive(Clone, Debug)]
pub enum Beat {
    /// A primitive step, and the price of leaving it out, if it may be left out.
    Play(StepId, Deed, Option<Cost>),
    /// The start of an abstract step that stays as it is.
    Start(StepId, Deed),
    /// Its end, and the effects that must have lasted until then.
    End(StepId, Deed, Vec<Literal>),
    /// From here on, this root may start.
    Open(usize),
    /// By here, this root must be over.
    Close(usize),
}

/// A step that must happen, but whose recipe, cast or time the scout chooses.
#[derive(Clone, Debug)]
pub struct Root {
    /// The step of the plan that it is, if it is there already.
    pub step: Option<StepId>,
    pub schema: usize,
    pub args: Terms,
    /// The roots that must be over first.
    pub after: Vec<usize>,
}

/// A recipe that a schema may not use: at all, or with one step as given.
#[derive(Clone, Debug, PartialEq)]
pub struct Ban {
    pub schema: usize,
    pub recipe: usize,
    pub child: Option<Deed>,
}

#[derive(Clone, Debug, Default)]
pub struct Prices {
    /// For each schema, whether it may appear at all.
    pub is_allowed: Vec<bool>,
    /// For each schema, whether it may be added outside a recipe.
    pub is_free: Vec<bool>,
    /// Old steps that are not among the beats, and are cheaper than new ones.
    pub spare: FxHashMap<Deed, Cost>,
    pub old_recipes: FxHashSet<(Deed, usize)>,
    pub bans: Vec<Ban>,
}

#[derive(Clone, Debug, Default)]
pub struct Agenda {
    pub goal: Vec<Literal>,
    pub beats: Vec<Beat>,
    pub roots: Vec<Root>,
    pub prices: Prices,
    /// What a schema waits for, beyond its own needs.
    pub waits: Vec<(usize, Literal)>,
}
