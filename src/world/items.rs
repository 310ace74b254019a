//! The named things of a world, handled alike whatever their kind.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::condition::syntax;
use super::{
    Action, Frame, Gadget, Name, Object, Plot, Predicate, Profile, Quest, Recipe, Request, Storyline, SyntaxError,
    Type, World, stored_as_text,
};

macro_rules! kinds {
    ($($kind:ident $list:ident $get:ident $get_mut:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Kind { $($kind,)* }

        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$kind,)*];

            pub fn word(self) -> &'static str {
                match self { $(Self::$kind => stringify!($get),)* }
            }

            /// The name of its list in the world file.
            pub fn section(self) -> &'static str {
                match self { $(Self::$kind => stringify!($list),)* }
            }
        }

        impl World {
            $(
                pub fn $get(&self, name: &str) -> Option<&$kind> {
                    self.$list.iter().find(|record| record.name == name)
                }

                pub fn $get_mut(&mut self, name: &str) -> Option<&mut $kind> {
                    self.$list.iter_mut().find(|record| record.name == name)
                }
            )*

            pub fn names(&self, kind: Kind) -> Vec<&Name> {
                match kind { $(Kind::$kind => self.$list.iter().map(|record| &record.name).collect(),)* }
            }

            pub(super) fn names_mut(&mut self, kind: Kind) -> Vec<&mut Name> {
                match kind { $(Kind::$kind => self.$list.iter_mut().map(|record| &mut record.name).collect(),)* }
            }

            /// Keeps only the items that pass, with their card positions and comment notes.
            pub fn retain(&mut self, keep: impl Fn(Kind, &Name) -> bool) {
                $(self.$list.retain(|record| keep(Kind::$kind, &record.name));)*
                self.positions.retain(|position| keep(position.0.kind, &position.0.name));
                self.stickies.retain(|sticky| keep(sticky.on.kind, &sticky.on.name));
            }

            /// Takes in each item of `other` whose name is not taken here.
            pub fn absorb(&mut self, other: World) {
                $(
                    let taken: rustc_hash::FxHashSet<Name> = self.$list.iter().map(|record| record.name.clone()).collect();
                    self.$list.extend(other.$list.into_iter().filter(|record| !taken.contains(&record.name)));
                )*
            }

            /// Adds a copy of an item under another name.
            pub fn duplicate(&mut self, item: &Item, name: &Name) {
                match item.kind {
                    $(Kind::$kind => {
                        let copy = self.$get(&item.name).map(|record| $kind { name: name.clone(), ..record.clone() });
                        self.$list.extend(copy);
                    })*
                }
                self.copy_canvas(item, &Item::new(item.kind, name.clone()));
            }
        }
    };
}

kinds! {
    Storyline storylines storyline storyline_mut,
    Quest quests quest quest_mut,
    Recipe recipes recipe recipe_mut,
    Frame frames frame frame_mut,
    Request requests request request_mut,
    Gadget gadgets gadget gadget_mut,
    Profile profiles profile profile_mut,
    Object objects object object_mut,
    Action actions action action_mut,
    Predicate predicates predicate predicate_mut,
    Type types type_named type_mut,
}

impl Kind {
    /// What messages call it.
    pub fn noun(self) -> &'static str {
        if self == Self::Type { "type" } else { self.word() }
    }
}

/// Names one record of a world.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Item {
    pub kind: Kind,
    pub name: Name,
}

impl Item {
    pub fn new(kind: Kind, name: impl Into<Name>) -> Self {
        Self { kind, name: name.into() }
    }
}

impl Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind.noun(), self.name)
    }
}

impl FromStr for Item {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let (noun, name) = text.split_once(' ').unwrap_or((text, ""));
        let kind = Kind::ALL.iter().find(|kind| kind.noun() == noun);
        kind.map(|&kind| Self::new(kind, name)).ok_or_else(|| syntax(text, "write a kind and a name: `storyline main`"))
    }
}

stored_as_text!(Item);

/// `base`, or `base-2` and so on if that is taken.
pub fn fresh_name(base: &str, taken: impl Fn(&str) -> bool) -> Name {
    let numbered = (2..).map(|number: u32| format!("{base}-{number}"));
    std::iter::once(base.to_owned()).chain(numbered).find(|name| !taken(name)).unwrap_or_default().into()
}

impl World {
    /// Objects and quests share their names, since a condition may mention either.
    pub fn is_taken(&self, kind: Kind, name: &str) -> bool {
        let has = |kind| self.names(kind).iter().any(|other| *other == name);
        match kind {
            Kind::Object | Kind::Quest => has(Kind::Object) || has(Kind::Quest),
            Kind::Frame | Kind::Gadget => has(Kind::Frame) || has(Kind::Gadget),
            _ => has(kind),
        }
    }

    pub fn contains(&self, item: &Item) -> bool {
        self.names(item.kind).contains(&&item.name)
    }

    pub fn fresh_name(&self, kind: Kind, base: &str) -> Name {
        fresh_name(base, |name| self.is_taken(kind, name))
    }

    pub fn plot(&self, item: &Item) -> Option<&Plot> {
        match item.kind {
            Kind::Storyline => self.storyline(&item.name).map(|record| &record.plot),
            Kind::Recipe => self.recipe(&item.name).map(|record| &record.plot),
            Kind::Frame => self.frame(&item.name).map(|record| &record.plot),
            _ => None,
        }
    }

    pub fn plot_mut(&mut self, item: &Item) -> Option<&mut Plot> {
        match item.kind {
            Kind::Storyline => self.storyline_mut(&item.name).map(|record| &mut record.plot),
            Kind::Recipe => self.recipe_mut(&item.name).map(|record| &mut record.plot),
            Kind::Frame => self.frame_mut(&item.name).map(|record| &mut record.plot),
            _ => None,
        }
    }

    /// Gives one canvas the card positions and comment notes of another.
    pub fn copy_canvas(&mut self, from: &Item, to: &Item) {
        let positions: Vec<_> = self.positions.iter().filter(|position| position.0 == *from).cloned().collect();
        self.positions.extend(positions.into_iter().map(|old| super::Position(to.clone(), old.1, old.2, old.3)));
        self.sort_positions();
        let stickies: Vec<_> = self.stickies.iter().filter(|sticky| sticky.on == *from).cloned().collect();
        self.stickies.extend(stickies.into_iter().map(|old| super::Sticky { on: to.clone(), ..old }));
    }
}
