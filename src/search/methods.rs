//! The ways in which a ground abstract step can be carried out.

use smallvec::smallvec;

use super::ground::{Partial, obeys, value};
use super::{Grounding, Halt, bind};
use crate::plan::{Args, Domain, Recipe, Term};

const MOST_CASTS: usize = 5_000;

/// A recipe with every slot filled that its steps share.
#[derive(Clone, Debug)]
pub struct GroundRecipe {
    pub recipe: usize,
    /// For each step of the recipe, the deeds that could play it.
    pub steps: Vec<Vec<usize>>,
}

impl Grounding {
    pub fn recipes_of(&self, domain: &Domain, deed: usize) -> Result<Vec<GroundRecipe>, Halt> {
        let (schema, args) = &self.deeds[deed];
        let mut found = Vec::new();
        for &at in &domain.schemas[*schema].recipes {
            let recipe = &domain.recipes[at];
            let mut slots: Partial = smallvec![None; recipe.slots.len()];
            slots.iter_mut().zip(args).for_each(|(slot, &object)| *slot = Some(object));
            let mut partial = vec![(slots, Vec::new())];
            for child in 0..recipe.children.len() {
                let mut longer = Vec::new();
                for (slots, steps) in partial {
                    for (slots, players) in self.players(domain, recipe, child, &slots) {
                        longer.push((slots, steps.iter().cloned().chain([players]).collect::<Vec<_>>()));
                    }
                    if longer.len() > MOST_CASTS {
                        return Err(Halt::TooLarge(*schema));
                    }
                }
                partial = longer;
            }
            let lawful = partial.into_iter().filter(|(slots, _)| obeys(&recipe.rules, slots));
            found.extend(lawful.map(|(_, steps)| GroundRecipe { recipe: at, steps }));
        }
        Ok(found)
    }

    /// The deeds that could play one step, grouped by what they put in the slots that matter elsewhere.
    fn players(&self, domain: &Domain, recipe: &Recipe, at: usize, slots: &Partial) -> Vec<(Partial, Vec<usize>)> {
        let child = &recipe.children[at];
        if let Some(args) = child.args.iter().map(|&term| value(term, slots)).collect::<Option<Args>>() {
            return self
                .deeds
                .get_index_of(&(child.schema, args))
                .map(|deed| (slots.clone(), vec![deed]))
                .into_iter()
                .collect();
        }
        let matters = |term: Term| {
            recipe.children[at + 1..].iter().any(|later| later.args.contains(&term))
                || recipe.rules.iter().any(|rule| rule.0 == term || rule.1 == term)
        };
        let mut groups = indexmap::IndexMap::<Partial, Vec<usize>, rustc_hash::FxBuildHasher>::default();
        for &deed in &self.by_schema[child.schema] {
            let mut filled = slots.clone();
            if bind(domain, &recipe.slots, &mut filled, &child.args, &self.deeds[deed].1)
                && obeys(&recipe.rules, &filled)
            {
                (0..slots.len())
                    .filter(|&slot| !matters(Term::variable(slot)))
                    .for_each(|slot| filled[slot] = slots[slot]);
                groups.entry(filled).or_default().push(deed);
            }
        }
        groups.into_iter().collect()
    }
}
