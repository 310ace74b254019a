//! Creates what a typed condition mentions.

use crate::world::{
    Action, Condition, Index, Kind, Name, Object, Param, Predicate, QUEST, QUEST_COMPLETE, THING, Type, World,
    is_variable, loose,
};

/// The kinds of object that every story has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Character,
    Item,
    Place,
}

impl Sort {
    pub const ALL: [(Self, &'static str); 3] =
        [(Self::Character, "character"), (Self::Item, "item"), (Self::Place, "place")];
}

impl Index<'_> {
    /// A typed condition in the world's own spelling. A slot's name means the slot, with or without its `?`.
    pub fn respelled(&self, typed: &Condition, slots: &[Param]) -> Condition {
        let spelled = |name: &Name, known: &[&Name]| {
            let near =
                known.iter().find(|known| **known == name).or(known.iter().find(|known| loose(known) == loose(name)));
            near.map_or(name.clone(), |&known| known.clone())
        };
        let (world, built_in) = (self.world, Name::new_static(QUEST_COMPLETE));
        let fillers =
            [world.names(Kind::Object), world.names(Kind::Quest), slots.iter().map(|slot| &slot.name).collect()]
                .concat();
        let predicate = spelled(&typed.predicate, &[world.names(Kind::Predicate), vec![&built_in]].concat());
        let namesake =
            |arg: &Name| slots.iter().find(|slot| loose(&slot.name[1..]) == loose(arg)).map(|slot| slot.name.clone());
        Condition { predicate, ..typed.map_args(|arg| namesake(arg).unwrap_or_else(|| spelled(arg, &fillers))) }
    }

    /// The type that a condition asks for at each place.
    pub fn wanted_types(&self, condition: &Condition) -> Option<Vec<Name>> {
        let declared = self
            .predicate(&condition.predicate)
            .map(|predicate| predicate.params.iter().map(|param| param.kind.clone()).collect());
        declared.or((condition.predicate == QUEST_COMPLETE).then(|| vec![QUEST.into()]))
    }
}

impl Action {
    /// Takes as its own each of these slots that its conditions, its sentence or its actor mention.
    pub fn adopt_slots(&mut self, slots: &[Param]) {
        for slot in slots {
            let is_mentioned =
                self.needs.iter().chain(&self.gives).any(|condition| condition.args.contains(&slot.name))
                    || self.actor.as_ref() == Some(&slot.name)
                    || self.text.contains(&format!("{{{}}}", &slot.name[1..]));
            if is_mentioned && self.params.iter().all(|param| param.name != slot.name) {
                self.params.push(slot.clone());
            }
        }
    }
}

impl World {
    pub fn type_for(&mut self, sort: Sort) -> Name {
        let name = ["person", "item", "place"][sort as usize];
        let is_it = |kind: &&Type| if sort == Sort::Character { kind.person } else { kind.name == name };
        if let Some(kind) = self.types.iter().find(is_it) {
            return kind.name.clone();
        }
        let kind = Type { name: self.fresh_name(Kind::Type, name), person: sort == Sort::Character, ..Type::default() };
        self.types.push_mut(kind).name.clone()
    }

    /// The first character that is made is the player. An object that exists with a wider type takes this one.
    pub fn add_object(&mut self, name: &Name, kind: Name) {
        if self.object(name).is_some_and(|object| Index::new(self).is_a(&kind, &object.kind)) {
            self.object_mut(name).into_iter().for_each(|object| object.kind.clone_from(&kind));
        } else if !self.is_taken(Kind::Object, name) {
            let index = Index::new(self);
            let player = index.is_person(&kind) && self.objects.iter().all(|other| !index.is_person(&other.kind));
            self.objects.push(Object { name: name.clone(), kind, player, ..Object::default() });
        }
    }

    /// Creates the fact and the objects that a condition mentions, and returns the slots that it adds to `slots`.
    /// A fact that the library knows comes with the library's wording.
    pub fn declare(&mut self, condition: &Condition, slots: &[Param], library: &World) -> Vec<Param> {
        if Index::new(self).wanted_types(condition).is_none() {
            let predicate = self.new_predicate(condition, slots, library);
            self.predicates.push(predicate);
        }
        let mut added: Vec<Param> = Vec::new();
        for (arg, kind) in condition.args.iter().zip(Index::new(self).wanted_types(condition).unwrap_or_default()) {
            if !is_variable(arg) && kind != QUEST {
                self.add_object(arg, kind);
            } else if is_variable(arg) && slots.iter().chain(&added).all(|slot| slot.name != *arg) {
                added.push(Param::new(arg.clone(), kind));
            }
        }
        added
    }

    fn new_predicate(&mut self, condition: &Condition, slots: &[Param], library: &World) -> Predicate {
        let model = library.predicate(&condition.predicate).filter(|model| model.params.len() == condition.args.len());
        let mut predicate =
            model.cloned().unwrap_or(Predicate { name: condition.predicate.clone(), ..Predicate::default() });
        let theirs = Index::new(library);
        for (at, arg) in condition.args.iter().enumerate() {
            let index = Index::new(self);
            let known = index.type_of(arg, slots).map(|kind| index.is_person(kind));
            if model.is_none() {
                predicate.params.push(Param::new(
                    super::fresh_slot(
                        if is_variable(arg) { arg } else { ["who", "what", "where"][at.min(2)] },
                        &predicate.params,
                    ),
                    THING,
                ));
            }
            let is_for_people = theirs.is_person(&predicate.params[at].kind) && known != Some(false);
            predicate.params[at].kind = if is_for_people { self.type_for(Sort::Character) } else { THING.into() };
        }
        predicate
    }
}
