//! What an author writes, and the finished plans that planners hand back. Plain data and the edits on it.

mod condition;
mod definitions;
pub mod drawing;
mod graph;
mod index;
mod items;
mod naming;
mod outcome;
mod plot;
mod recipe_match;
mod references;
mod requests;
mod sentences;
mod summary;

pub use condition::{
    Call, Condition, Name, Param, Rule, Spatial, SpatialKind, SyntaxError, is_variable, loose, valid_name,
};
pub use definitions::{Action, Fields, Frame, Line, Object, Predicate, Quest, Recipe, Storyline, Type, Writing};
pub use graph::{Graph, Precedence};
pub use index::Index;
pub use items::{Item, Kind, fresh_name};
pub use naming::item_name;
pub use outcome::{Analogy, Change, ChangeKind, Method, Outcome, OutcomeKind, TraceEntry};
pub use plot::{Bent, GOAL, INITIAL, Link, MOST_NESTING, MOST_STEPS, Ordering, Plot, Refinement, Step};
pub use recipe_match::RecipeMatch;
pub use references::did_you_mean;
pub use requests::{Gadget, Origin, Profile, Request};
pub use sentences::{capitalised, counted, listed, words};

use serde::{Deserialize, Serialize};

/// The type that every other type is a kind of.
pub const THING: &str = "thing";
/// The type of a quest's name, when a condition mentions one.
pub const QUEST: &str = "quest";
/// The predicate that a finished quest makes true.
pub const QUEST_COMPLETE: &str = "quest-complete";

/// Everything in one world file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct World {
    pub version: u32,
    pub title: String,
    pub note: String,
    /// Made once and kept, since Twine identifies a story by it.
    pub id: String,
    pub types: Vec<Type>,
    pub objects: Vec<Object>,
    pub predicates: Vec<Predicate>,
    pub actions: Vec<Action>,
    /// True at the start of every storyline.
    pub facts: Vec<Condition>,
    pub recipes: Vec<Recipe>,
    pub quests: Vec<Quest>,
    pub frames: Vec<Frame>,
    pub storylines: Vec<Storyline>,
    pub profiles: Vec<Profile>,
    pub requests: Vec<Request>,
    pub gadgets: Vec<Gadget>,
    pub stickies: Vec<Sticky>,
    pub positions: Vec<Position>,
    /// Comments from a hand-edited file, which are written back on saving.
    #[serde(skip)]
    pub comments: Vec<Comment>,
}

/// Where the author put a card: the canvas, the card's id, x and y.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Position(pub Item, pub Name, pub i32, pub i32);

/// A comment note on a canvas.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sticky {
    pub on: Item,
    pub id: Name,
    pub text: String,
}

/// A comment in the file, and the record that it stands in or before.
#[derive(Clone, Debug, PartialEq)]
pub struct Comment {
    pub section: String,
    pub record: Option<Name>,
    pub text: String,
}

impl World {
    /// The facts that hold when a storyline starts: the world's, overridden by the storyline's own.
    pub fn starting_facts(&self, plot: &Plot) -> Vec<Condition> {
        let denied: Vec<Condition> = plot.initial.iter().filter(|fact| !fact.holds).map(Condition::negated).collect();
        let unique: indexmap::IndexSet<&Condition, rustc_hash::FxBuildHasher> =
            self.facts.iter().chain(&plot.initial).filter(|fact| fact.holds && !denied.contains(fact)).collect();
        unique.into_iter().cloned().collect()
    }

    pub fn player(&self) -> Option<&Name> {
        self.objects.iter().find(|object| object.player).map(|object| &object.name)
    }

    /// Puts a card at a place, keeping the list sorted so that files merge well.
    pub fn place(&mut self, canvas: &Item, card: &Name, x: i32, y: i32) {
        let position = Position(canvas.clone(), card.clone(), x, y);
        let found = self.positions.binary_search_by(|other| (&other.0, &other.1).cmp(&(canvas, card)));
        match found {
            Ok(at) => self.positions[at] = position,
            Err(at) => self.positions.insert(at, position),
        }
    }

    pub fn sort_positions(&mut self) {
        self.positions.sort_by(|a, b| (&a.0, &a.1).cmp(&(&b.0, &b.1)));
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares a record of the world file. Fields after the `;` may be left out, and are not written when empty.
macro_rules! record {
    ($(#[$meta:meta])* $name:ident {
        $($(#[$required_meta:meta])* $required:ident: $required_type:ty),*;
        $($(#[$optional_meta:meta])* $optional:ident: $optional_type:ty,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($(#[$required_meta])* pub $required: $required_type,)*
            $($(#[$optional_meta])*
            #[serde(default, skip_serializing_if = "crate::world::is_default")]
            pub $optional: $optional_type,)*
        }
    };
}
pub(crate) use record;

/// Stores a type in files as the text that `Display` writes and `FromStr` reads.
macro_rules! stored_as_text {
    ($($name:ty),*) => {$(
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}
pub(crate) use stored_as_text;
