//! Pairs the steps inside an abstract step with the steps of its recipe, and copies a recipe's step out.

use rustc_hash::FxHashMap;

use super::{Index, Name, Recipe, Step, is_variable};

#[derive(Clone, Debug, Default)]
pub struct RecipeMatch {
    /// For each step of the recipe, which of the children plays it.
    pub played_by: Vec<Option<usize>>,
    pub cast: FxHashMap<Name, Name>,
}

/// Recipes are small, so a pairing that takes more tries than this is as good as it will get.
const MOST_TRIES: usize = 2000;

impl RecipeMatch {
    pub fn is_whole(&self, children: usize) -> bool {
        self.played_by.iter().flatten().count() == children && children == self.played_by.len()
    }

    fn paired(&self) -> usize {
        self.played_by.iter().flatten().count()
    }

    fn with(&self, model: &Step, child: &Step, at: usize) -> Option<Self> {
        if (&model.call.name, model.call.args.len(), &model.quest)
            != (&child.call.name, child.call.args.len(), &child.quest)
        {
            return None;
        }
        let mut next = self.clone();
        for (slot, arg) in model.call.args.iter().zip(&child.call.args) {
            let filler = if is_variable(slot) { next.cast.entry(slot.clone()).or_insert(arg.clone()) } else { slot };
            if filler != arg {
                return None;
            }
        }
        next.played_by.push(Some(at));
        Some(next)
    }
}

impl Index<'_> {
    /// The pairing that covers most of the recipe. Children should come in the order in which they happen.
    pub fn match_recipe(&self, recipe: &Recipe, parent: &Step, children: &[&Step]) -> RecipeMatch {
        let params = self.action(&recipe.action).map_or(&[][..], |action| &action.params);
        let cast = params.iter().map(|param| param.name.clone()).zip(parent.call.args.iter().cloned()).collect();
        let graph = super::Graph::new(self, &recipe.plot);
        let models: Vec<usize> = graph.order.iter().copied().filter(|&moment| moment < graph.initial()).collect();
        let mut todo = vec![RecipeMatch { played_by: Vec::new(), cast }];
        let mut best: Option<RecipeMatch> = None;
        for _ in 0..MOST_TRIES + models.len() {
            let Some(mut partial) = todo.pop() else { break };
            let Some(&model) = models.get(partial.played_by.len()) else {
                let is_done = partial.paired() == models.len().min(children.len());
                best = best.filter(|best| best.paired() >= partial.paired()).or(Some(partial));
                if is_done {
                    break;
                }
                continue;
            };
            let free = (0..children.len()).rev().filter(|at| !partial.played_by.contains(&Some(*at)));
            let paired: Vec<_> =
                free.filter_map(|at| partial.with(&recipe.plot.steps[model], children[at], at)).collect();
            partial.played_by.push(None);
            todo.push(partial);
            todo.extend(paired);
        }
        let mut best = best.unwrap_or_default();
        let in_time_order = std::mem::replace(&mut best.played_by, vec![None; models.len()]);
        models.iter().zip(in_time_order).for_each(|(&model, child)| best.played_by[model] = child);
        best
    }

    /// A recipe's step as it stands in a storyline, with the cast filled into its call and its writing.
    pub fn cast_step(&self, model: &Step, filler: impl Fn(&Name) -> Option<Name>) -> Step {
        let mut step = model.clone();
        let fill = |arg: &mut Name| *arg = filler(arg).unwrap_or(arg.clone());
        step.call.args.iter_mut().for_each(fill);
        step.writing.dialogue.iter_mut().filter_map(|line| line.speaker.as_mut()).for_each(fill);
        let own = self.action(&model.call.name).map_or(&[][..], |action| &action.params);
        let texts = [&mut step.text, &mut step.writing.objective, &mut step.writing.journal];
        for text in texts.into_iter().chain(step.writing.dialogue.iter_mut().map(|line| &mut line.text)) {
            let keys: Vec<String> =
                text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0.to_owned())).collect();
            for key in keys {
                let slot = Name::from(format!("?{}", key.trim_start_matches('?')));
                if let Some(object) = filler(&slot).filter(|_| own.iter().all(|param| param.name != slot)) {
                    *text = text.replace(&format!("{{{key}}}"), &format!("{{{object}}}"));
                }
            }
        }
        step
    }
}
