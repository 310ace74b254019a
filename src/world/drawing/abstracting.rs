//! Makes a recipe of steps that are already drawn.

use super::links::Filling;
use super::{Refusal, fresh_slot};
use crate::world::{
    Action, Call, Condition, GOAL, Graph, Index, Item, Kind, Link, Name, Ordering, Param, Plot, Quest, Recipe, Step,
    THING, World, capitalised, words,
};

impl World {
    /// Makes an abstract action with one recipe of some steps, whose objects become its slots. Returns the new box.
    pub fn make_recipe(&mut self, canvas: &Item, cards: &[Name], title: &str, is_quest: bool) -> Result<Name, Refusal> {
        let name = crate::world::valid_name(&crate::world::loose(title)).map_err(|error| error.to_string())?;
        self.abstraction(canvas, cards)?;
        cards.iter().for_each(|id| _ = self.generalise(canvas, id));
        let (mut action, inner, cast) = self.abstraction(canvas, cards)?;
        action.name = self.fresh_name(Kind::Action, &name);
        action.text = capitalised(&words(title.trim()));
        let (id, recipe) = (self.fresh_step_id(canvas), self.fresh_name(Kind::Recipe, &name));
        let call = Call { name: action.name.clone(), args: cast.iter().map(|(object, _)| object.clone()).collect() };
        let quest = (is_quest && canvas.kind == Kind::Storyline).then(|| self.fresh_name(Kind::Quest, &name));
        self.quests.extend(quest.clone().map(|name| Quest {
            name,
            call: call.clone(),
            text: action.text.clone(),
            ..Quest::default()
        }));
        let members: Vec<Name> = inner.steps.iter().map(|step| step.id.clone()).collect();
        let mut plot = inner;
        plot.substitute(|arg| cast.iter().find(|(object, _)| object == arg).map(|(_, slot)| slot.clone()));
        self.recipes.push(Recipe { name: recipe.clone(), action: action.name.clone(), plot, ..Recipe::default() });
        self.actions.push(action);
        let plot = self.drawing(canvas)?;
        let is_nested = canvas.kind == Kind::Storyline;
        plot.steps.push(Step { id: id.clone(), call, quest, recipe: is_nested.then_some(recipe), ..Step::default() });
        if is_nested {
            plot.steps
                .iter_mut()
                .filter(|step| members.contains(&step.id))
                .for_each(|step| step.parents.push(id.clone()));
        } else {
            let crossing = |link: &Link| members.contains(&link.from) != members.contains(&link.to);
            let entering = plot
                .links
                .iter()
                .filter(|link| crossing(link) && members.contains(&link.to) && plot.step(&link.from).is_some());
            plot.orderings.extend(entering.map(|link| Ordering::new(&link.from, &id)).collect::<Vec<_>>());
            plot.links
                .iter_mut()
                .filter(|link| crossing(link) && members.contains(&link.from))
                .for_each(|link| link.from.clone_from(&id));
            for order in plot
                .orderings
                .iter_mut()
                .filter(|order| members.contains(&order.before) != members.contains(&order.after))
            {
                (if members.contains(&order.before) { &mut order.before } else { &mut order.after }).clone_from(&id);
            }
            self.delete_cards(canvas, &members)?;
        }
        self.want_quest(canvas, &id);
        self.auto_link(canvas, &|card| *card == id);
        Ok(id)
    }

    /// The action that some steps amount to, their plot, and the slot that each of their objects becomes.
    fn abstraction(&self, canvas: &Item, cards: &[Name]) -> Result<(Action, Plot, Filling), Refusal> {
        let (index, plot) = (
            Index::new(self),
            self.plot(canvas).filter(|_| canvas.kind != Kind::Frame).ok_or("A usage frame has no recipes.")?,
        );
        let graph = Graph::new(&index, plot);
        let chosen: Vec<usize> = graph
            .order
            .iter()
            .copied()
            .filter(|&node| graph.step(node).is_some_and(|step| cards.contains(&step.id)))
            .collect();
        let members: Vec<usize> =
            chosen.iter().copied().filter(|&node| !chosen.iter().any(|&other| graph.is_inside(node, other))).collect();
        let last = *members.last().ok_or("Select the steps that the recipe is to hold first.")?;
        if members.iter().any(|&node| !graph.parents[node].is_empty()) {
            return Err(
                "These steps belong to a recipe already. Open that recipe, and make the new one there.".to_owned()
            );
        }
        let member_of =
            |node: usize| members.iter().copied().find(|&member| member == node || graph.is_inside(node, member));
        let mut inner = Plot {
            steps: members
                .iter()
                .map(|&node| Step { recipe: None, pinned: false, ..plot.steps[node].clone() })
                .collect(),
            ..Plot::default()
        };
        let mut gives: Vec<(usize, &Condition)> = Vec::new();
        for &(from, to, link) in &graph.links {
            match (member_of(from), member_of(to)) {
                (Some(first), Some(second)) if (first, second) == (from, to) => inner.links.push(link.clone()),
                (Some(giver), None)
                    if graph.gives[giver].contains(&link.condition)
                        && gives.iter().all(|(_, other)| **other != link.condition) =>
                {
                    gives.push((giver, &link.condition));
                }
                _ => {}
            }
        }
        let is_undone = |giver: usize, effect: &Condition| {
            members.iter().skip_while(|&&node| node != giver).any(|&node| graph.gives[node].contains(&effect.negated()))
        };
        gives.retain(|&(giver, effect)| !is_undone(giver, effect));
        if gives.is_empty() {
            gives.extend(graph.gives[last].iter().filter(|effect| effect.holds).map(|effect| (last, effect)));
        }
        gives.retain(|(_, effect)| effect.completed_quest().is_none());
        inner.links.extend(gives.iter().map(|&(giver, effect)| Link {
            from: graph.id(giver),
            to: GOAL.into(),
            condition: effect.clone(),
        }));
        let is_inner = |order: &&Ordering| inner.step(&order.before).is_some() && inner.step(&order.after).is_some();
        inner.orderings =
            plot.orderings.iter().filter(is_inner).map(|order| Ordering::new(&order.before, &order.after)).collect();
        let (slots, mut params, mut cast) = (index.open_slots(canvas), Vec::new(), Vec::<(Name, Name)>::new());
        for object in inner.steps.iter().filter(|step| step.quest.is_none()).flat_map(|step| &step.call.args) {
            if cast.iter().all(|(other, _)| other != object) {
                let slot = Param::new(fresh_slot(object, &params), index.type_of(object, &slots).unwrap_or(THING));
                cast.push((object.clone(), params.push_mut(slot).name.clone()));
            }
        }
        let slot_of = |arg: &Name| cast.iter().find(|(object, _)| object == arg).map_or(arg, |(_, slot)| slot).clone();
        let gives = gives.iter().map(|(_, effect)| effect.map_args(slot_of)).collect();
        let actor = inner.steps.iter().find_map(|step| index.actor(step)).map(|actor| slot_of(&actor));
        Ok((Action { params, actor, gives, is_abstract: true, ..Action::default() }, inner, cast))
    }
}
