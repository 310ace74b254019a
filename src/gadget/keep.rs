//! Makes a finished draft part of a world: its type, its objects, its frame and its `use-…` action.

use std::sync::Arc;

use super::draft::Decision;
use super::matching::Workshop;
use super::telling::Telling;
use super::{Candidate, Route};
use crate::plan::Words;
use crate::world::{
    Action, Condition, Frame, Gadget, Item, Kind, Method, Name, Object, Outcome, Param, Predicate, THING, Type, World,
};

impl Workshop<'_> {
    pub fn candidate(&mut self, path: &[Decision], knowledge: &World, route: Route) -> Candidate {
        let mut outcome = self.outcome(path);
        let telling = Telling::new(self, &path[path.len() - 1].draft);
        outcome.description = telling.description(&outcome);
        let (frame, first_use) = telling.frame(&outcome);
        let name = outcome.name.clone();
        let mut world = knowledge.clone();
        let parents = telling
            .draft
            .castings
            .iter()
            .filter_map(|casting| self.prototypes[casting.prototype].frame.device_type().cloned());
        world.types.push(Type { name: name.clone(), parents: parents.collect(), ..Type::default() });
        let objects_before = world.objects.len();
        let assumes: Vec<Condition> = outcome
            .plot
            .initial
            .iter()
            .filter(|fact| !self.request.given.contains(fact) && !self.request.goals.contains(&fact.negated()))
            .cloned()
            .collect();
        let facts = telling.furnish(&mut world, &frame, &first_use);
        let action = world.fresh_name(Kind::Action, &format!("use-{name}"));
        let mut new_items = vec![
            Item::new(Kind::Gadget, name.clone()),
            Item::new(Kind::Type, name.clone()),
            Item::new(Kind::Action, action.clone()),
        ];
        new_items
            .extend(world.objects[objects_before..].iter().map(|object| Item::new(Kind::Object, object.name.clone())));
        world.frames.push(frame);
        world.gadgets.push(Gadget {
            name: name.clone(),
            action,
            prototypes: outcome.prototypes.clone(),
            first_use,
            analogies: outcome.analogies().cloned().collect(),
            note: outcome.description.clone(),
            trace: outcome.trace.clone(),
            ..Gadget::default()
        });
        world.summarise_gadget(&name);
        Candidate { outcome, assumes, world: Arc::new(world), new_items, facts, route }
    }
}

impl Telling<'_> {
    /// The result with slots in place of its first cast, and that cast.
    fn frame(&self, outcome: &Outcome) -> (Frame, Vec<(Name, Name)>) {
        let (domain, draft) = (self.domain(), self.draft);
        let mut plot = outcome.plot.clone();
        let mut mentioned: Vec<Name> = plot.steps.iter().flat_map(|step| step.call.args.clone()).collect();
        plot.for_each_condition(|condition| mentioned.extend(condition.args.clone()));
        let cast: Vec<_> = self.cast.iter().filter(|(.., filler)| mentioned.contains(filler)).collect();
        plot.substitute(|arg| cast.iter().find(|(.., filler)| filler == arg).map(|(_, slot, _)| slot.clone()));
        let mut frame = Frame { name: self.name.clone(), plot, ..Frame::default() };
        for (term, slot, filler) in &cast {
            let slots =
                draft.castings.iter().flat_map(|c| c.slots.iter().zip(&self.workshop.prototypes[c.prototype].slots));
            let declared = slots
                .filter(|(own, _)| draft.plan.bindings.are_same(&[**own], &[*term]) && draft.retyping(**own).is_none())
                .map(|(_, &kind)| kind)
                .next();
            let actual = draft.plan.bindings.type_of(domain, *term);
            let steps_allow = |kind: &usize| {
                draft.plan.alive().map(|id| &draft.plan.steps[id].body).all(|body| {
                    let params = body.schema.iter().flat_map(|&schema| &domain.schemas[schema].params);
                    body.args.iter().zip(params).all(|(&arg, &param)| {
                        !draft.plan.bindings.are_same(&[arg], &[*term]) || domain.is_a(*kind, param)
                    })
                })
            };
            let mut kind = domain.types[declared.filter(steps_allow).unwrap_or(actual)].clone();
            if *filler == self.name {
                (kind, frame.device) = (self.name.clone(), Some(slot.clone()));
            } else if term.as_object().is_none() && draft.plan.bindings.as_free(*term).is_none() {
                frame.parts.push(slot.clone());
            }
            frame.cast.push(Param::new(slot.clone(), kind));
        }
        (frame, cast.into_iter().map(|(_, slot, filler)| (slot.clone(), filler.clone())).collect())
    }

    /// Adds the objects that the gadget needs, and returns the facts that put it at hand for its first user.
    fn furnish(&self, world: &mut World, frame: &Frame, first_use: &[(Name, Name)]) -> Vec<Condition> {
        let index = self.index();
        let known =
            world.storylines.first().map_or(world.facts.clone(), |storyline| world.starting_facts(&storyline.plot));
        let assumed: Vec<(Condition, Method)> =
            self.draft.assumed.iter().map(|(fact, method)| (self.condition(fact), *method)).collect();
        let mut chosen: Vec<(Name, Name)> = Vec::new();
        let mut new_objects: Vec<&Name> = Vec::new();
        let mut open: Vec<_> =
            frame.cast.iter().zip(first_use).filter(|(_, (_, filler))| index.object(filler).is_none()).collect();
        open.sort_by_key(|(slot, _)| !index.is_person(&slot.kind));
        for (slot, (_, filler)) in open {
            let with = |object: &Name, fact: &Condition| {
                fact.map_args(|arg| {
                    if arg == filler { object } else { chosen.iter().find(|(f, _)| f == arg).map_or(arg, |(_, o)| o) }
                        .clone()
                })
            };
            let is_free = |name: &Name| first_use.iter().chain(&chosen).all(|(_, other)| other != name);
            let fitting = index
                .world
                .objects
                .iter()
                .rev()
                .filter(|object| index.is_a(&object.kind, &slot.kind) && is_free(&object.name));
            let best = fitting.max_by_key(|object| {
                (object.player, assumed.iter().filter(|(fact, _)| known.contains(&with(&object.name, fact))).count())
            });
            match best.filter(|_| !frame.is_hardware(&slot.name)) {
                Some(object) => chosen.push((filler.clone(), object.name.clone())),
                None => {
                    world.objects.push(Object { name: filler.clone(), kind: slot.kind.clone(), ..Object::default() });
                    new_objects.push(filler);
                }
            }
        }
        let comes_with_it = assumed.iter().filter(|(fact, method)| {
            *method != Method::I3 && fact.holds && fact.args.iter().any(|arg| new_objects.contains(&arg))
        });
        comes_with_it
            .map(|(fact, _)| {
                fact.map_args(|arg| {
                    chosen.iter().find(|(filler, _)| filler == arg).map_or(arg, |(_, object)| object).clone()
                })
            })
            .collect()
    }
}

impl Candidate {
    /// Copies the gadget, and all that it needs from the library, into a world. Returns the name that it got there.
    pub fn keep(&self, world: &mut World) -> Name {
        let name = &self.outcome.name;
        let mentioned = self.facts.iter().map(|fact| Item::new(Kind::Predicate, fact.predicate.clone()));
        let mut part = self
            .world
            .extract(self.new_items.iter().cloned().chain([Item::new(Kind::Frame, name.clone())]).chain(mentioned));
        part.facts.clone_from(&self.facts);
        for item in self.new_items.iter().filter(|item| world.is_taken(item.kind, &item.name)) {
            part.rename(item, &world.fresh_name(item.kind, &item.name));
        }
        // The library's actions serve the gadget's frame. A storyline should not start using them unasked.
        let summaries: Vec<Name> = part.gadgets.iter().map(|gadget| gadget.action.clone()).collect();
        part.actions
            .iter_mut()
            .filter(|action| !summaries.contains(&action.name))
            .for_each(|action| action.scripted = true);
        for widened in &part.types {
            world.type_mut(&widened.name).into_iter().for_each(|own| own.parents.clone_from(&widened.parents));
        }
        for widened in &part.predicates {
            let params = world.predicate_mut(&widened.name).into_iter().flat_map(|own| &mut own.params);
            params.zip(&widened.params).for_each(|(own, wide)| own.kind.clone_from(&wide.kind));
        }
        let kept = part.gadgets.last().map_or(name.clone(), |gadget| gadget.name.clone());
        world.facts.append(&mut part.facts);
        world.absorb(part);
        kept
    }
}

/// Lets a kept gadget be used once, or again and again.
pub fn set_single_use(world: &mut World, name: &str, is_single_use: bool) {
    let device = world.frame(name).and_then(|frame| frame.device.clone());
    let Some(gadget) = world.gadget(name).filter(|gadget| gadget.charge.is_some() != is_single_use).cloned() else {
        return;
    };
    world.facts.retain(|fact| Some(fact) != gadget.charge.as_ref());
    let object = gadget.first_use.into_iter().find(|(slot, _)| Some(slot) == device.as_ref()).filter(|_| is_single_use);
    let charge = object.map(|(_, object)| {
        let model = Predicate {
            params: vec![Param::new("?gadget", THING)],
            text: "{gadget} is unused".to_owned(),
            ..Predicate::default()
        };
        let existing = world
            .predicates
            .iter()
            .find(|known| known.params == model.params && known.text == model.text)
            .map(|known| known.name.clone());
        let predicate = existing.unwrap_or_else(|| {
            let name = world.fresh_name(Kind::Predicate, "unused");
            world.predicates.push_mut(Predicate { name, ..model }).name.clone()
        });
        Condition { predicate, args: vec![object], holds: true }
    });
    world.facts.extend(charge.clone());
    world.gadget_mut(name).into_iter().for_each(|gadget| gadget.charge.clone_from(&charge));
    world.summarise_gadget(name);
}

/// Adds, or takes away, an action by which a kept gadget's effect wears off.
pub fn set_wears_off(world: &mut World, name: &str, wears_off: bool) {
    let Some((gadget, frame)) =
        world.gadget(name).zip(world.frame(name)).filter(|(gadget, _)| gadget.wears_off.is_some() != wears_off)
    else {
        return;
    };
    let goals = &frame.plot.goal;
    let action = wears_off.then(|| Action {
        name: world.fresh_name(Kind::Action, &format!("{name}-wears-off")),
        params: frame
            .cast
            .iter()
            .filter(|slot| goals.iter().any(|goal| goal.args.contains(&slot.name)))
            .cloned()
            .collect(),
        needs: goals.clone(),
        gives: goals.iter().map(Condition::negated).collect(),
        text: format!("The effect of the {} wears off", crate::world::words(name)),
        scripted: true,
        ..Action::default()
    });
    let old = gadget.wears_off.clone().filter(|old| world.uses_of(&Item::new(Kind::Action, old.clone())).len() <= 1);
    world.actions.retain(|action| Some(&action.name) != old.as_ref());
    world
        .gadget_mut(name)
        .into_iter()
        .for_each(|gadget| gadget.wears_off = action.as_ref().map(|action| action.name.clone()));
    world.actions.extend(action);
}
