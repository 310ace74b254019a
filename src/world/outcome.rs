//! A finished plan with the story of how it was made.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::condition::syntax;
use super::{Condition, Index, Item, Kind, Name, Plot, Refinement, SyntaxError, Writing, record, stored_as_text};

macro_rules! methods {
    ($($variant:ident $code:literal $meaning:literal,)*) => {
        /// A way in which a planner changes a plan. Its code is the badge that the stepper shows.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Method {
            #[default]
            $($variant,)*
        }

        impl Method {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn code(self) -> &'static str {
                match self { $(Self::$variant => $code,)* }
            }

            pub fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning,)* }
            }
        }
    };
}

methods! {
    Original "original" "The author drew this step.",
    Retrieve "retrieve" "Picks an everyday object to model the gadget on.",
    A1 "A1" "Copies a step of the everyday object as it is.",
    A2 "A2" "Bends a step that the object performs, so that it works on something similar.",
    A3 "A3" "Swaps a step of the object for a similar known action.",
    A4 "A4" "Adds a known action that has no counterpart in the object.",
    I1 "I1" "Assumes at the start what the everyday object assumes.",
    I2 "I2" "Assumes something similar to what the everyday object assumes.",
    I3 "I3" "Assumes something new, as a last resort.",
    R1 "R1" "Uses a fact that already holds at the start.",
    R2 "R2" "Uses what a step already there gives.",
    R3 "R3" "Bends a step already there so that it gives this too.",
    Power "POWER" "Does without a need, as the gadget's special power.",
    Reverse "REVERSE" "Runs a step of the object backwards. Ours, not the paper's.",
    Relax "RELAX" "Drops a need that you chose to do without. Ours, not the paper's.",
    Merge "merge" "Builds a second everyday object into the gadget.",
    Closure "closure" "Tidies up after use, such as putting the object down.",
    Promote "promote" "Moves a step later, so that it cannot spoil what another needs.",
    Demote "demote" "Moves a step earlier, so that it cannot spoil what another needs.",
    Separate "separate" "Keeps two slots apart, so that one step cannot spoil another.",
    Require "require" "Changes the ending to what you asked for.",
    Reuse "reuse" "Meets a need with something already in the story.",
    Add "add" "Adds a step to meet a need.",
    Delete "delete" "Removes a step.",
    Reopen "reopen" "Cuts a link, so that something can happen in between.",
    Decompose "decompose" "Fills in a quest or task by one of its recipes.",
    Feed "feed" "Gives a step that led nowhere a need to meet.",
    TakeOver "take-over" "Lets a step that led nowhere meet a need in place of another.",
    Bypass "bypass" "Skips a round of steps that only restores what was already so.",
    Ignore "ignore" "Leaves a blemish in, since mending it would cost more.",
    Choose "choose" "Picks who or what fills an open slot.",
}

impl FromStr for Method {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let known = Self::ALL.iter().find(|method| method.code().eq_ignore_ascii_case(text));
        known.copied().ok_or_else(|| syntax(text, "no planner has this method"))
    }
}

impl Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.code())
    }
}

stored_as_text!(Method);

record! {
    /// One decision of a planner.
    TraceEntry {
        method: Method;
        /// The step that the decision brought in, or was about.
        step: Option<Name>,
        /// The step whose flaw was being mended.
        flaw_at: Option<Name>,
        condition: Option<Condition>,
        why: String,
        /// The prototype and the step of it that was projected.
        source: Option<(Name, Name)>,
        /// Analogies first drawn by this decision.
        analogies: Vec<Analogy>,
        /// Whether the scout's route ranked the options.
        advised: bool,
        refinements: Vec<Refinement>,
        /// The options that it beat.
        others: Vec<(Method, String)>,
    }
}

record! {
    Analogy {
        from: Name,
        to: Name,
        score: f32;
        evidence: String,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ChangeKind {
    #[default]
    Kept,
    Added,
    Removed,
    /// Kept, but with a need met by another step than before.
    Rewired,
}

impl ChangeKind {
    pub fn word(self) -> &'static str {
        ["kept", "added", "removed", "rewired"][self as usize]
    }
}

record! {
    /// What an adaptation did to one step.
    Change {
        step: Name,
        kind: ChangeKind;
        text: String,
        why: String,
        /// A removed step's lines, which are now obsolete.
        writing: Writing,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum OutcomeKind {
    /// What the start omits is false.
    #[default]
    Storyline,
    /// The start lists all that is assumed, denials too.
    Gadget,
    Recipe,
}

/// A plan ready to show, play or export.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub name: Name,
    pub kind: OutcomeKind,
    /// Its `initial` holds the world's facts too.
    pub plot: Plot,
    /// The plot that the trace starts from.
    pub start: Plot,
    pub trace: Vec<TraceEntry>,
    pub prototypes: Vec<Name>,
    pub description: String,
    pub changes: Vec<Change>,
    /// Flaws that were left in, as sentences.
    pub blemishes: Vec<String>,
    /// The canvas whose card positions it shares.
    pub canvas: Option<Item>,
}

impl Outcome {
    /// The plot as it stood after this many decisions.
    pub fn replay(&self, decisions: usize) -> Plot {
        let mut plot = self.start.clone();
        self.trace.iter().take(decisions).flat_map(|entry| &entry.refinements).for_each(|change| plot.apply(change));
        plot
    }

    pub fn analogies(&self) -> impl Iterator<Item = &Analogy> {
        self.trace.iter().flat_map(|entry| &entry.analogies)
    }

    /// The share of the original steps that are still there.
    pub fn share_kept(&self) -> f32 {
        let count = |kind| self.changes.iter().filter(|change| change.kind == kind).count();
        let kept = count(ChangeKind::Kept) + count(ChangeKind::Rewired);
        let original = kept + count(ChangeKind::Removed);
        if original == 0 { 1.0 } else { kept as f32 / original as f32 }
    }

    /// A storyline, gadget, frame or recipe as it is stored in the world.
    pub fn stored(index: &Index, item: &Item) -> Option<Self> {
        let world = index.world;
        let canvas = Item::new(if item.kind == Kind::Gadget { Kind::Frame } else { item.kind }, item.name.clone());
        let (kind, plot) = index.whole_plot(&canvas)?;
        let mut outcome = Self { name: item.name.clone(), kind, plot, canvas: Some(canvas), ..Self::default() };
        match item.kind {
            Kind::Storyline => {
                let storyline = world.storyline(&item.name)?;
                outcome.description.clone_from(&storyline.note);
                outcome.prototypes = index.prototypes_behind(&outcome.plot);
                if let Some(origin) = &storyline.origin {
                    outcome.trace.clone_from(&origin.trace);
                    outcome.changes.clone_from(&origin.changes);
                    for refinement in origin.trace.iter().flat_map(|entry| &entry.refinements) {
                        if let Refinement::Add(added) = refinement {
                            outcome.plot.step_mut(&added.id).into_iter().for_each(|step| step.method = added.method);
                        }
                    }
                    let source = world.storyline(&origin.from).filter(|source| source.name != item.name);
                    let start = source.map(|source| source.plot.clone()).unwrap_or_default();
                    outcome.start = Plot { initial: outcome.plot.initial.clone(), ..start };
                }
            }
            Kind::Gadget => {
                let gadget = world.gadget(&item.name)?;
                outcome
                    .plot
                    .substitute(|slot| gadget.first_use.iter().find(|(s, _)| s == slot).map(|(_, o)| o.clone()));
                outcome.trace.clone_from(&gadget.trace);
                outcome.prototypes.clone_from(&gadget.prototypes);
                outcome.description = format!("{} {}", gadget.look, gadget.note).trim().to_owned();
            }
            Kind::Frame => outcome.description.clone_from(&world.frame(&item.name)?.note),
            _ => outcome.description.clone_from(&world.recipe(&item.name)?.note),
        }
        Some(outcome)
    }

    /// Whether the trace still leads to the plot, which an edit since may have changed.
    pub fn can_replay(&self) -> bool {
        let ids = |plot: &Plot| plot.steps.iter().map(|step| step.id.clone()).collect::<Vec<_>>();
        let replayed = self.replay(self.trace.len());
        !self.trace.is_empty() && ids(&replayed) == ids(&self.plot) && replayed.links == self.plot.links
    }
}

impl Index<'_> {
    /// A canvas's plot with both ends filled in: the world's facts for a storyline, the parent's needs and effects for a recipe.
    pub fn whole_plot(&self, canvas: &Item) -> Option<(OutcomeKind, Plot)> {
        let mut plot = self.world.plot(canvas)?.clone();
        let kind = match canvas.kind {
            Kind::Storyline => {
                plot.initial = self.world.starting_facts(&plot);
                OutcomeKind::Storyline
            }
            Kind::Recipe => {
                let action = self.action(&self.recipe(&canvas.name)?.action);
                plot.initial = action.map(|action| action.needs.clone()).unwrap_or_default();
                let effects = action.into_iter().flat_map(|action| &action.gives);
                plot.goal = effects.filter(|effect| self.primitive_can_give(effect)).cloned().collect();
                OutcomeKind::Recipe
            }
            _ => OutcomeKind::Gadget,
        };
        Some((kind, plot))
    }

    /// The slots that a canvas's steps may use.
    pub fn slots(&self, canvas: &Item) -> Vec<super::Param> {
        match (canvas.kind, self.recipe(&canvas.name), self.world.frame(&canvas.name)) {
            (Kind::Recipe, Some(recipe), _) => self
                .action(&recipe.action)
                .into_iter()
                .flat_map(|action| &action.params)
                .chain(&recipe.cast)
                .cloned()
                .collect(),
            (Kind::Frame, _, Some(frame)) => frame.cast.clone(),
            _ => Vec::new(),
        }
    }
}
