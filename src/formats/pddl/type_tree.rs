//! A world's types as a tree, since many readers allow a type only one parent.

use rustc_hash::FxHashSet;

use crate::world::{Index, Param, THING};

/// Each type hangs under its first parent.
pub(super) struct TypeTree<'a> {
    index: &'a Index<'a>,
    /// The types with members that the tree does not show. A predicate has to stand in for each.
    pub incomplete: Vec<&'a str>,
}

impl<'a> TypeTree<'a> {
    pub fn new(index: &'a Index<'a>) -> Self {
        let mut tree = Self { index, incomplete: Vec::new() };
        let mut missed: FxHashSet<&str> = FxHashSet::default();
        for record in index.world.types.iter().filter(|record| record.parents.len() > 1) {
            missed.extend(index.lineage(&record.name).into_iter().filter(|kind| !tree.is_under(&record.name, kind)));
        }
        let names = index.world.types.iter().map(|record| record.name.as_str());
        tree.incomplete = names.filter(|name| missed.contains(name)).collect();
        tree
    }

    pub fn parent(&self, kind: &str) -> &'a str {
        self.index.type_named(kind).and_then(|record| record.parents.first()).map_or(THING, |parent| parent.as_str())
    }

    fn is_under(&self, kind: &str, ancestor: &str) -> bool {
        let above = std::iter::successors(Some(self.parent(kind)), |kind| Some(self.parent(kind)));
        let mut above = above.take_while(|kind| *kind != THING).take(self.index.world.types.len());
        kind == ancestor || ancestor == THING || above.any(|kind| kind == ancestor)
    }

    /// The type to write for a slot.
    pub fn slot_type<'s>(&self, slot: &'s Param) -> &'s str {
        if self.incomplete.contains(&slot.kind.as_str()) { THING } else { slot.kind.as_str() }
    }

    /// The type to write at a place of a predicate. Strict readers refuse a variable of a wider type there.
    pub fn place_type<'s>(&self, predicate: &str, place: usize, param: &'s Param) -> &'s str {
        let kind = self.slot_type(param);
        let all_fit = self.index.world.actions.iter().all(|action| {
            let uses = action.needs.iter().chain(&action.gives).filter(|used| used.predicate == predicate);
            let args = uses.filter_map(|used| used.args.get(place));
            let mut slots = args.filter_map(|arg| action.params.iter().find(|slot| slot.name == *arg));
            slots.all(|slot| self.is_under(self.slot_type(slot), kind))
        });
        if all_fit { kind } else { THING }
    }
}
