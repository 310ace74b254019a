//! Renames a slot wherever it is used.

use crate::world::{Item, Kind, Name, Param, Rule, Spatial, World};

impl World {
    /// Renames a slot of an action, a fact, a recipe or a frame, wherever that item uses it.
    pub fn rename_slot(&mut self, item: &Item, old: &Name, new: &Name) {
        let swap = |name: &mut Name| *name = if name == old { new.clone() } else { name.clone() };
        let in_text =
            |text: &mut String| *text = text.replace(&format!("{{{}}}", &old[1..]), &format!("{{{}}}", &new[1..]));
        let in_rules =
            |rules: &mut Vec<Rule>| rules.iter_mut().flat_map(|rule| [&mut rule.left, &mut rule.right]).for_each(swap);
        let in_signature = |parts: &mut Vec<Spatial>| {
            parts.iter_mut().flat_map(|part| part.args.iter_mut().chain(&mut part.by)).for_each(swap)
        };
        let in_params = |params: &mut Vec<Param>| params.iter_mut().for_each(|param| swap(&mut param.name));
        let is_it = |kind: Kind, name: &Name| (kind, name) == (item.kind, &item.name);
        for action in self.actions.iter_mut().filter(|action| is_it(Kind::Action, &action.name)) {
            action
                .needs
                .iter_mut()
                .chain(&mut action.gives)
                .flat_map(|condition| &mut condition.args)
                .chain(&mut action.actor)
                .for_each(swap);
            in_params(&mut action.params);
            in_rules(&mut action.rules);
            in_signature(&mut action.signature);
            in_text(&mut action.text);
        }
        for predicate in self.predicates.iter_mut().filter(|predicate| is_it(Kind::Predicate, &predicate.name)) {
            in_params(&mut predicate.params);
            in_signature(&mut predicate.signature);
            [&mut predicate.text, &mut predicate.text_not].into_iter().for_each(in_text);
        }
        for recipe in self
            .recipes
            .iter_mut()
            .filter(|recipe| is_it(Kind::Recipe, &recipe.name) || is_it(Kind::Action, &recipe.action))
        {
            in_params(&mut recipe.cast);
            in_rules(&mut recipe.rules);
            recipe.plot.substitute(|arg| (arg == old).then(|| new.clone()));
            for step in &mut recipe.plot.steps {
                let lines = step.writing.dialogue.iter_mut().map(|line| &mut line.text);
                lines.chain([&mut step.text, &mut step.writing.objective, &mut step.writing.journal]).for_each(in_text);
            }
        }
        for frame in self.frames.iter_mut().filter(|frame| is_it(Kind::Frame, &frame.name)) {
            in_params(&mut frame.cast);
            frame.device.iter_mut().chain(&mut frame.parts).for_each(swap);
            frame.plot.substitute(|arg| (arg == old).then(|| new.clone()));
        }
        let gadgets = self.gadgets.iter_mut().filter(|gadget| is_it(Kind::Frame, &gadget.name));
        gadgets.flat_map(|gadget| &mut gadget.first_use).for_each(|(slot, _)| swap(slot));
    }
}
