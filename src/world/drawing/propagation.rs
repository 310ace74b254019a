//! After an edit, brings into line whatever was built from the thing edited.

use super::recipes::Staging;
use crate::world::{Action, Graph, Index, Item, Kind, Name, Ordering, Quest, Recipe, Step, World, is_variable};

impl World {
    /// `before` is the world as it was. Renaming needs none of this, and must not be followed by it.
    pub fn propagate(&mut self, before: &World) {
        let old = Index::new(before);
        let reshaped = self.actions.iter().filter_map(|new| {
            Some((old.action(&new.name).filter(|old| old.params.len() != new.params.len())?, new.clone()))
        });
        reshaped.collect::<Vec<_>>().into_iter().for_each(|(old, new)| self.refit_calls(old, &new));
        let recast = self
            .quests
            .iter()
            .filter_map(|new| Some((old.quest(&new.name).filter(|old| old.call != new.call)?, new.clone())));
        recast.collect::<Vec<_>>().into_iter().for_each(|(old, new)| self.recast_quest(old, &new));
        let redrawn = self
            .recipes
            .iter()
            .filter_map(|new| Some((old.recipe(&new.name).filter(|old| old.plot != new.plot)?, new.clone())));
        for (was, recipe) in redrawn.collect::<Vec<_>>() {
            for storyline in &before.storylines {
                let (canvas, graph) =
                    (Item::new(Kind::Storyline, storyline.name.clone()), Graph::new(&old, &storyline.plot));
                for node in (0..graph.initial())
                    .filter(|&node| storyline.plot.steps[node].recipe.as_ref() == Some(&recipe.name))
                {
                    self.follow_recipe(&canvas, &old, &graph, node, was, &recipe);
                }
            }
        }
        let redrawn = self
            .gadgets
            .iter()
            .filter(|gadget| before.frame(&gadget.name).is_some_and(|old| Some(old) != self.frame(&gadget.name)));
        for name in redrawn.map(|gadget| gadget.name.clone()).collect::<Vec<_>>() {
            let unsummarised = self.gadget(&name).and_then(|gadget| self.action(&gadget.action)).cloned();
            self.summarise_gadget(&name);
            if let Some((old, new)) = unsummarised
                .and_then(|old| Some((self.action(&old.name).filter(|new| new.params != old.params)?.clone(), old)))
                .map(|(new, old)| (old, new))
            {
                self.refit_calls(&old, &new);
            }
        }
    }

    /// Gives each use of an action the arguments that its new slots call for.
    fn refit_calls(&mut self, old: &Action, new: &Action) {
        let kept =
            |args: &[Name], name: &Name| args.get(old.params.iter().position(|param| param.name == *name)?).cloned();
        for quest in self
            .quests
            .iter_mut()
            .filter(|quest| quest.call.name == new.name && quest.call.args.len() == old.params.len())
        {
            quest.call.args = new
                .params
                .iter()
                .map(|param| kept(&quest.call.args, &param.name).unwrap_or(param.name.clone()))
                .collect();
        }
        let is_use = |step: &Step| step.call.name == new.name && step.call.args.len() == old.params.len();
        for canvas in self.canvases() {
            let Some(plot) = self.plot(&canvas).filter(|plot| plot.steps.iter().any(is_use)) else { continue };
            let index = Index::new(self);
            let mut slots = index.open_slots(&canvas);
            let (known, mut steps) = (slots.len(), plot.steps.clone());
            for step in steps.iter_mut().filter(|step| is_use(step)) {
                let mut args = Vec::new();
                for param in &new.params {
                    args.push(
                        kept(&step.call.args, &param.name)
                            .unwrap_or_else(|| index.first_filler(&canvas, new, param, &mut slots, &args)),
                    );
                }
                step.call.args = args;
            }
            self.cast_mut(&canvas).into_iter().for_each(|cast| cast.extend(slots.split_off(known)));
            self.plot_mut(&canvas).into_iter().for_each(|plot| plot.steps = std::mem::take(&mut steps));
        }
    }

    fn recast_quest(&mut self, old: &Quest, new: &Quest) {
        for canvas in self.canvases() {
            let steps = self
                .plot(&canvas)
                .into_iter()
                .flat_map(|plot| &plot.steps)
                .filter(|step| step.quest.as_ref() == Some(&new.name));
            for id in steps.map(|step| step.id.clone()).collect::<Vec<_>>() {
                if old.call.name != new.call.name && self.decompose(&canvas, &id, None).is_ok() {
                    self.plot_mut(&canvas)
                        .and_then(|plot| plot.step_mut(&id))
                        .into_iter()
                        .for_each(|step| step.call = new.call.clone());
                    self.cut_stale_links(&canvas, std::slice::from_ref(&id));
                }
                for (at, filler) in new.call.args.iter().enumerate().filter(|(_, arg)| !is_variable(arg)) {
                    self.set_argument(&canvas, &id, at, filler).ok();
                }
            }
        }
    }

    /// Does to one use of a recipe what was done to the recipe. What the author changed in that use stays.
    fn follow_recipe(
        &mut self,
        canvas: &Item,
        index: &Index,
        graph: &Graph,
        node: usize,
        old: &Recipe,
        new: &Recipe,
    ) -> Option<()> {
        let children: Vec<&Step> = graph
            .order
            .iter()
            .filter(|moment| graph.children[node].contains(moment))
            .filter_map(|&child| graph.step(child))
            .collect();
        let matched = index.match_recipe(old, graph.step(node)?, &children);
        let mut staging = Staging { cast: matched.cast, ..Staging::default() };
        self.cast_recipe(canvas, &graph.id(node), new, &mut staging)?;
        let (mut gone, mut touched) = (Vec::new(), Vec::new());
        for (was, child) in
            old.plot.steps.iter().zip(matched.played_by).filter_map(|(model, child)| Some((model, children[child?])))
        {
            let filler = |slot: &Name| staging.cast.get(slot).cloned();
            let Some(model) = new
                .plot
                .step(&was.id)
                .filter(|model| model.call.args.iter().all(|arg| !is_variable(arg) || filler(arg).is_some()))
            else {
                gone.push(child.id.clone());
                continue;
            };
            let (was, now) = (index.cast_step(was, filler), index.cast_step(model, filler));
            let step = self.plot_mut(canvas)?.step_mut(&child.id)?;
            macro_rules! follow {
                ($($field:ident),*) => {$(if step.$field == was.$field { step.$field = now.$field; })*};
            }
            step.call = now.call;
            follow!(text, writing, core, note, fields);
            staging.players.insert(model.id.clone(), touched.push_mut(child.id.clone()).clone());
        }
        let is_dropped = |order: &Ordering| {
            let has = |recipe: &Recipe| {
                let pairs = recipe
                    .plot
                    .orderings
                    .iter()
                    .map(|o| (&o.before, &o.after))
                    .chain(recipe.plot.links.iter().map(|link| (&link.from, &link.to)));
                pairs.into_iter().any(|(a, b)| {
                    (staging.players.get(a), staging.players.get(b)) == (Some(&order.before), Some(&order.after))
                })
            };
            has(old) && !has(new)
        };
        self.plot_mut(canvas)?.orderings.retain(|order| !is_dropped(order));
        self.delete_cards(canvas, &gone).ok()?;
        self.cut_stale_links(canvas, &touched);
        self.stage(canvas, &graph.id(node), new, staging, 0)?;
        self.auto_link(canvas, &|card| touched.contains(card));
        Some(())
    }
}
