//! Making and deleting named things.

use super::Sort;
use crate::world::{
    Action, Call, Frame, Item, Kind, Name, Param, Predicate, Profile, Quest, Recipe, Request, Storyline, Type, World,
    capitalised, loose, words,
};

impl World {
    /// Makes an empty item whose name is free. `sort` is for an object. A recipe or a quest with no `task` gets its own.
    pub fn create(&mut self, item: &Item, sort: Sort, task: Option<Name>) {
        let name = item.name.clone();
        match item.kind {
            Kind::Storyline => self.storylines.push(Storyline { name, ..Storyline::default() }),
            Kind::Request => self.requests.push(Request { name, ..Request::default() }),
            Kind::Profile => self.profiles.push(Profile { name, ..Profile::default() }),
            Kind::Action => self.actions.push(Action { name, ..Action::default() }),
            Kind::Predicate => self.predicates.push(Predicate { name, ..Predicate::default() }),
            Kind::Type => self.types.push(Type { name, ..Type::default() }),
            Kind::Object => {
                let kind = self.type_for(sort);
                self.add_object(&name, kind);
            }
            Kind::Recipe => {
                let action = task.unwrap_or_else(|| self.new_task(&name));
                self.recipes.push(Recipe { name, action, ..Recipe::default() });
            }
            Kind::Quest => {
                let action = task.unwrap_or_else(|| self.new_task(&name));
                let actor = self.action(&action).and_then(|action| action.actor.as_ref());
                let filler =
                    |param: &Param| self.player().filter(|_| actor == Some(&param.name)).unwrap_or(&param.name).clone();
                let args = self.action(&action).into_iter().flat_map(|action| &action.params).map(filler).collect();
                self.quests.push(Quest { name, call: Call { name: action, args }, ..Quest::default() });
            }
            Kind::Frame | Kind::Gadget => {
                let user = Param::new("?user", self.type_for(Sort::Character));
                let device = Param::new(super::fresh_slot(&loose(&name), std::slice::from_ref(&user)), name.clone());
                self.types
                    .extend(self.type_named(&name).is_none().then(|| Type { name: name.clone(), ..Type::default() }));
                self.frames.push(Frame {
                    name,
                    device: Some(device.name.clone()),
                    cast: vec![user, device],
                    ..Frame::default()
                });
            }
        }
    }

    fn new_task(&mut self, name: &str) -> Name {
        let task = Action {
            name: self.fresh_name(Kind::Action, name),
            is_abstract: true,
            text: capitalised(&words(name)),
            ..Action::default()
        };
        self.actions.push_mut(task).name.clone()
    }

    /// What mentions the item stays, so that no work is lost. A gadget takes its frame and its action along.
    pub fn delete(&mut self, item: &Item) {
        let mut gone = vec![item.clone()];
        if let Some(gadget) = self.gadget(&item.name).filter(|_| matches!(item.kind, Kind::Gadget | Kind::Frame)) {
            gone.extend([Kind::Gadget, Kind::Frame].map(|kind| Item::new(kind, gadget.name.clone())));
            gone.push(Item::new(Kind::Action, gadget.action.clone()));
        }
        self.retain(|kind, name| !gone.iter().any(|item| (item.kind, &item.name) == (kind, name)));
    }
}
