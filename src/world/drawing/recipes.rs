//! Fills a box by a recipe.

use rustc_hash::FxHashMap;

use super::Refusal;
use crate::world::{GOAL, Index, Item, Kind, Name, Ordering, Recipe, Step, World};

/// Boxes that have only one recipe are filled at once, down to this depth.
const DEEPEST_AUTOMATIC: usize = 4;

/// Which step of a storyline plays each step of a recipe, and who fills each of its slots.
#[derive(Default)]
pub(super) struct Staging {
    pub players: FxHashMap<Name, Name>,
    pub cast: FxHashMap<Name, Name>,
}

impl World {
    pub(super) fn decompose_if_plain(&mut self, canvas: &Item, id: &Name, depth: usize) {
        let action = self.plot(canvas).and_then(|plot| plot.step(id)).map(|step| &step.call.name);
        let recipes: Vec<Recipe> =
            self.recipes.iter().filter(|recipe| Some(&recipe.action) == action).cloned().collect();
        if let ([only], Kind::Storyline, ..DEEPEST_AUTOMATIC) = (&recipes[..], canvas.kind, depth) {
            self.stage(canvas, id, only, Staging::default(), depth);
        }
    }

    /// Replaces what is in a box with a recipe's steps, or empties it.
    pub fn decompose(&mut self, canvas: &Item, id: &Name, recipe: Option<&Name>) -> Result<(), Refusal> {
        let mut alone = Vec::new();
        for step in self.drawing(canvas)?.steps.iter_mut() {
            step.recipe.take_if(|_| step.id == *id);
            alone.extend((step.parents == [id.clone()]).then(|| step.id.clone()));
            step.parents.retain(|parent| parent != id);
        }
        self.delete_cards(canvas, &alone)?;
        if let Some(recipe) = recipe.and_then(|name| self.recipe(name)).cloned() {
            self.stage(canvas, id, &recipe, Staging::default(), 0);
        }
        Ok(())
    }

    /// Fills every slot of the recipe that a box follows.
    pub(super) fn cast_recipe(&self, canvas: &Item, id: &Name, recipe: &Recipe, staging: &mut Staging) -> Option<()> {
        let index = Index::new(self);
        let (parent, action) = (self.plot(canvas)?.step(id)?, index.action(&recipe.action)?);
        staging.cast.extend(action.params.iter().map(|param| param.name.clone()).zip(parent.call.args.iter().cloned()));
        let mut slots = index.open_slots(canvas);
        for slot in &recipe.cast {
            staging
                .cast
                .entry(slot.name.clone())
                .or_insert_with(|| index.first_filler(canvas, action, slot, &mut slots, &[]));
        }
        Some(())
    }

    /// Adds to a box the steps, links and orderings of its recipe that it lacks.
    pub(super) fn stage(
        &mut self,
        canvas: &Item,
        id: &Name,
        recipe: &Recipe,
        mut staging: Staging,
        depth: usize,
    ) -> Option<()> {
        self.cast_recipe(canvas, id, recipe, &mut staging)?;
        let index = Index::new(self);
        let missing = recipe.plot.steps.iter().filter(|model| !staging.players.contains_key(&model.id));
        let missing: Vec<Step> =
            missing.map(|model| index.cast_step(model, |slot| staging.cast.get(slot).cloned())).collect();
        let mut added = Vec::new();
        for step in missing {
            let new = self.fresh_step_id(canvas);
            staging.players.insert(step.id.clone(), new.clone());
            self.plot_mut(canvas)?.steps.push(Step {
                id: added.push_mut(new).clone(),
                parents: vec![id.clone()],
                recipe: None,
                ..step
            });
        }
        let plot = self.plot_mut(canvas)?;
        plot.step_mut(id)?.recipe = Some(recipe.name.clone());
        let players = |first: &Name, second: &Name| staging.players.get(first).zip(staging.players.get(second));
        let pairs = recipe
            .plot
            .orderings
            .iter()
            .map(|order| (&order.before, &order.after))
            .chain(recipe.plot.links.iter().map(|link| (&link.from, &link.to)));
        for ordering in pairs
            .filter_map(|(first, second)| players(first, second))
            .map(|(first, second)| Ordering::new(first, second))
        {
            if !plot.orderings.contains(&ordering) {
                plot.orderings.push(ordering);
            }
        }
        for child in &added {
            self.decompose_if_plain(canvas, child, depth + 1);
        }
        for link in &recipe.plot.links {
            let condition = link.condition.map_args(|arg| staging.cast.get(arg).unwrap_or(arg).clone());
            let ends = players(&link.from, &link.to)
                .map(|(from, to)| (super::End::pin(from, &condition), super::End::pin(to, &condition)));
            // A link that the storyline contradicts shows up as an open need.
            ends.and_then(|(from, to)| self.connect(canvas, &from, &to).ok());
        }
        self.auto_link(canvas, &|card| card == id || card == GOAL || added.contains(card));
        Some(())
    }
}
