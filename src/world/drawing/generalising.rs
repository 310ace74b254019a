//! Turns the particular characters and things of an action into slots, so that a recipe can be cast anew.

use super::fresh_slot;
use crate::world::references::replace_word;
use crate::world::{Index, Item, Kind, Name, Param, World, capitalised};

impl World {
    /// Leaves alone an action that anything but this step uses. With any cast at all, it is no longer the planner's to add.
    pub(super) fn generalise(&mut self, canvas: &Item, id: &Name) -> Option<()> {
        let (index, mut call) = (Index::new(self), self.plot(canvas)?.step(id)?.call.clone());
        let mut action = index
            .action(&call.name)
            .filter(|action| !action.is_abstract && self.count_uses(Kind::Action, &action.name) == 1)?
            .clone();
        let mentioned =
            action.actor.iter().chain(action.needs.iter().chain(&action.gives).flat_map(|condition| &condition.args));
        let objects: indexmap::IndexSet<Name> =
            mentioned.filter(|name| index.object(name).is_some()).cloned().collect();
        for object in objects.iter().filter_map(|name| index.object(name)) {
            let slot = fresh_slot(&object.name, &action.params);
            let args = action.needs.iter_mut().chain(&mut action.gives).flat_map(|condition| &mut condition.args);
            args.chain(&mut action.actor).filter(|arg| **arg == object.name).for_each(|arg| arg.clone_from(&slot));
            let (label, template) = (index.label(&object.name), format!("{{{}}}", &slot[1..]));
            [capitalised(&label), label].iter().for_each(|label| replace_word(&mut action.text, label, &template));
            action.params.push(Param::new(slot, object.kind.clone()));
            action.scripted = true;
            call.args.push(object.name.clone());
        }
        *self.action_mut(&call.name)? = action;
        self.plot_mut(canvas)?.step_mut(id)?.call = call;
        Some(())
    }
}
