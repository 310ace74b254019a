//! The ways in which a ground abstract step can be carried out.

use std::sync::Arc;

use super::ground::{MOST_DEEDS, Partial, known_objects, obeys, opening_slots, suits, value};
use super::{Grounding, Halt, Meter, bind};
use crate::plan::{Args, Domain, Literal, Recipe, Term};

const MOST_CASTS: usize = 5_000;

/// A recipe with every slot filled that its steps share.
#[derive(Clone, Debug)]
pub struct GroundRecipe {
    pub recipe: usize,
    /// For each step of the recipe, the deeds that could play it.
    pub steps: Vec<Vec<usize>>,
}

impl Grounding {
    pub(super) fn recipes_of(&self, deed: usize) -> Arc<[GroundRecipe]> {
        self.ways.get(&deed).cloned().unwrap_or_default()
    }

    /// Adds an abstract deed, if its cast suits it and its needs could ever hold.
    pub(super) fn demand(&mut self, domain: &Domain, at: usize, args: Args) -> Option<usize> {
        let schema = &domain.schemas[at];
        let can_hold = |need: &Literal| {
            !need.holds && domain.is_fluent[need.predicate as usize] || self.fact(need, &args).is_some() == need.holds
        };
        (suits(domain, schema, &args) && schema.needs.iter().all(can_hold)).then_some(())?;
        let (deed, is_new) = self.deeds.insert_full((at, args));
        self.by_schema[at].extend(is_new.then_some(deed));
        Some(deed)
    }

    pub(super) async fn cast_recipes(
        &mut self,
        domain: &Domain,
        is_on_demand: &[bool],
        meter: &Meter,
    ) -> Result<(), Halt> {
        let mut deed = 0;
        while let Some(&(schema, _)) = self.deeds.get_index(deed) {
            if self.deeds.len() > MOST_DEEDS {
                return Err(Halt::TooLarge(schema));
            } else if domain.schemas[schema].is_abstract {
                let ways = self.cast_ways(domain, is_on_demand, deed)?;
                meter.spend(2 + 2 * ways.len()).await?;
                self.ways.insert(deed, ways.into());
            }
            deed += 1;
        }
        Ok(())
    }

    fn cast_ways(&mut self, domain: &Domain, is_on_demand: &[bool], deed: usize) -> Result<Vec<GroundRecipe>, Halt> {
        let (schema, args) = &self.deeds[deed].clone();
        let mut found = Vec::new();
        for &at in &domain.schemas[*schema].recipes {
            let recipe = &domain.recipes[at];
            let slots = opening_slots(recipe.slots.len(), args);
            let mut partial = vec![(slots, vec![Vec::new(); recipe.children.len()])];
            // Steps that are cast on demand go last, when the others have filled what they can.
            let mut order: Vec<usize> = (0..recipe.children.len()).collect();
            order.sort_by_key(|&child| is_on_demand[recipe.children[child].schema]);
            for (turn, &child) in order.iter().enumerate() {
                let mut longer = Vec::new();
                for (slots, steps) in partial {
                    if is_on_demand[recipe.children[child].schema] {
                        self.demand_each(domain, recipe, child, &slots)?;
                    }
                    for (slots, players) in self.players(domain, recipe, &order[turn..], &slots) {
                        longer.push_mut((slots, steps.clone())).1[child] = players;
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

    fn demand_each(&mut self, domain: &Domain, recipe: &Recipe, at: usize, slots: &Partial) -> Result<(), Halt> {
        let (child, mut todo) = (&recipe.children[at], vec![slots.clone()]);
        for _ in 0..MOST_DEEDS {
            let Some(mut slots) = todo.pop() else { return Ok(()) };
            match child.args.iter().filter_map(|term| term.as_variable()).find(|&slot| slots[slot].is_none()) {
                _ if !obeys(&recipe.rules, &slots) => {}
                Some(open) => todo.extend(domain.members[recipe.slots[open]].iter().rev().map(|&object| {
                    slots[open] = Some(object);
                    slots.clone()
                })),
                None => {
                    _ = self.demand(
                        domain,
                        child.schema,
                        child.args.iter().filter_map(|&term| value(term, &slots)).collect(),
                    )
                }
            }
        }
        Err(Halt::TooLarge(child.schema))
    }

    /// The deeds that could play the first of the steps left, grouped by what they put in the slots that matter elsewhere.
    fn players(&self, domain: &Domain, recipe: &Recipe, left: &[usize], slots: &Partial) -> Vec<(Partial, Vec<usize>)> {
        let child = &recipe.children[left[0]];
        if let Some(args) = known_objects(&child.args, slots) {
            return self
                .deeds
                .get_index_of(&(child.schema, args))
                .map(|deed| (slots.clone(), vec![deed]))
                .into_iter()
                .collect();
        }
        let matters = |term: Term| {
            left[1..].iter().any(|&later| recipe.children[later].args.contains(&term))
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
