//! Sums a gadget's frame up as the one action that storylines use.

use super::{Action, Condition, Frame, GOAL, Gadget, Graph, Index, Item, Kind, Name, Plot, Rule, World, words};

impl Index<'_> {
    /// What playing a frame from end to end changes.
    pub fn net_effects(&self, plot: &Plot) -> Vec<Condition> {
        let mut net: Vec<Condition> = Vec::new();
        for effect in Graph::new(self, plot).played().flat_map(|step| self.gives(step)) {
            net.retain(|earlier| *earlier != effect && !earlier.is_opposite_of(&effect));
            net.push(effect);
        }
        net.retain(|effect| !plot.initial.contains(effect));
        net
    }

    /// The slot of the person who works the device.
    pub fn user_of(&self, frame: &Frame) -> Option<Name> {
        let is_person = |name: &Name| self.type_of(name, &frame.cast).is_some_and(|kind| self.is_person(kind));
        let actors = Graph::new(self, &frame.plot).played().filter_map(|step| self.actor(step));
        actors.chain(frame.cast.iter().map(|slot| slot.name.clone())).find(is_person)
    }

    fn summary(&self, gadget: &Gadget, frame: &Frame) -> Action {
        let plot = &frame.plot;
        let used =
            |fact: &&Condition| plot.links.iter().any(|link| link.from == super::INITIAL && link.condition == **fact);
        let mut rules = Vec::new();
        for (at, first) in frame.cast.iter().enumerate() {
            let may_coincide =
                |second: &&super::Param| self.is_a(&first.kind, &second.kind) || self.is_a(&second.kind, &first.kind);
            let rule =
                |second: &super::Param| Rule { left: first.name.clone(), right: second.name.clone(), same: false };
            rules.extend(frame.cast[at + 1..].iter().filter(may_coincide).map(rule));
        }
        for (slot, object) in gadget.first_use.iter().filter(|(slot, _)| frame.is_hardware(slot)) {
            rules.push(Rule { left: slot.clone(), right: object.clone(), same: true });
        }
        let actor = self.user_of(frame);
        let thing =
            frame.device.as_ref().map_or(format!("the {}", words(&gadget.name)), |slot| format!("{{{}}}", &slot[1..]));
        let text = match &actor {
            Some(actor) => format!("{{{}}} uses {thing}", actor.trim_start_matches('?')),
            None => format!("{thing} does its work"),
        };
        let mut gives = self.net_effects(plot);
        let promised =
            plot.links.iter().filter(|link| link.to == GOAL && link.from != super::INITIAL).map(|link| &link.condition);
        gives.extend(promised.filter(|goal| plot.initial.contains(goal)).cloned());
        gives.extend(gadget.charge.iter().map(Condition::negated));
        let needs = plot.initial.iter().filter(used).chain(&gadget.charge).cloned().collect();
        Action {
            name: gadget.action.clone(),
            params: frame.cast.clone(),
            actor,
            needs,
            gives,
            rules,
            text,
            ..Action::default()
        }
    }
}

impl World {
    /// Brings a kept gadget's `use-…` action into line with its frame. The author's sentence, note and fields stay.
    pub fn summarise_gadget(&mut self, name: &str) {
        let index = Index::new(self);
        let Some(summary) = self.gadget(name).zip(self.frame(name)).map(|(gadget, frame)| index.summary(gadget, frame))
        else {
            return;
        };
        match self.action_mut(&summary.name) {
            Some(action) => {
                let Action { params, actor, needs, gives, rules, .. } = summary;
                *action = Action { params, actor, needs, gives, rules, ..action.clone() };
            }
            None => self.actions.push(summary),
        }
    }

    /// Renames a gadget, and with it the object, the type and the action that are named after it.
    pub fn rename_gadget(&mut self, old: &Name, new: &Name) {
        let namesakes = [(Kind::Gadget, ""), (Kind::Object, ""), (Kind::Type, ""), (Kind::Action, "use-")];
        for (kind, prefix) in namesakes {
            let (item, name) = (Item::new(kind, format!("{prefix}{old}")), Name::from(format!("{prefix}{new}")));
            if self.contains(&item) && !self.is_taken(kind, &name) {
                self.rename(&item, &name);
            }
        }
    }
}
