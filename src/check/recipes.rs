//! Whether each abstract step of a storyline is filled in as its recipe says.

use super::{Fault, Judge};
use crate::world::{Name, OutcomeKind, Precedence, Recipe, Refinement, Step, is_variable};

impl Judge<'_> {
    pub(super) fn decompositions(&mut self, precedence: &Precedence) {
        let graph = self.graph;
        if self.kind != OutcomeKind::Storyline {
            return;
        }
        let mut time = vec![0; graph.order.len()];
        graph.order.iter().enumerate().for_each(|(at, &moment)| time[moment] = at);
        for (node, step) in graph.plot.steps.iter().enumerate().filter(|(node, _)| graph.is_abstract(*node)) {
            let Some(recipe) = step.recipe.as_ref().and_then(|name| self.index.recipe(name)) else {
                self.report(Fault::Unfinished, &[node], format!("{} has no recipe chosen yet.", self.name(node)));
                continue;
            };
            let mut children = graph.children[node].clone();
            children.sort_by_key(|&child| time[child]);
            if let Some(cause) = self.strays(node, recipe, &children, precedence) {
                let message = format!("{} does not follow its recipe `{}`: {cause}.", self.name(node), recipe.name);
                let disown = children.iter().map(|&child| Refinement::Disown(graph.id(child), step.id.clone()));
                let clear = disown.chain([Refinement::Recipe(step.id.clone(), None)]);
                self.report(Fault::Recipe, &[node], message)
                    .fix("Take its steps out, so that Complete can fill it afresh", clear);
            }
        }
    }

    fn strays(&self, node: usize, recipe: &Recipe, children: &[usize], precedence: &Precedence) -> Option<String> {
        let graph = self.graph;
        let steps: Vec<&Step> = children.iter().map(|&child| &graph.plot.steps[child]).collect();
        let matched = self.index.match_recipe(recipe, &graph.plot.steps[node], &steps);
        if let Some(missing) = matched.played_by.iter().position(Option::is_none) {
            let model = self.index.cast_step(&recipe.plot.steps[missing], |slot| matched.cast.get(slot).cloned());
            return Some(format!("“{}” is missing", self.index.title(&model)));
        }
        if let Some(extra) = (0..children.len()).find(|at| !matched.played_by.contains(&Some(*at))) {
            return Some(format!("{} is not part of it", self.name(children[extra])));
        }
        for rule in &recipe.rules {
            let filler = |name: &Name| matched.cast.get(name).or(Some(name).filter(|name| !is_variable(name))).cloned();
            if filler(&rule.left).zip(filler(&rule.right)).is_some_and(|(left, right)| (left == right) != rule.same) {
                return Some(format!("it breaks the rule `{rule}`"));
            }
        }
        let numbering = recipe.plot.numbering();
        let player = |id: &str| Some(children[matched.played_by[*numbering.get(id)?]?]);
        let ordered = recipe.plot.orderings.iter().map(|order| (&order.before, &order.after, true));
        for (first, second, whole) in ordered.chain(recipe.plot.links.iter().map(|link| (&link.from, &link.to, false)))
        {
            let Some((first, second)) = player(first).zip(player(second)) else { continue };
            if !precedence.is_before(if whole { first } else { graph.start[first] }, graph.start[second]) {
                return Some(format!("{} must come before {}", self.name(first), self.name(second)));
            }
        }
        let promised = graph.own_effects(node).into_iter().find(|effect| self.index.primitive_can_give(effect))?;
        Some(format!("no step inside it brings about that {}", self.index.clause(promised)))
    }
}
