//! Compiles an action with `or`, `exists`, `forall` or `when` into plain actions that together mean the same.

use std::mem::take;
use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::branches::{Conditions, Expanded, Expander, MAX_BRANCHES, TooBig, always, either, within_limit};
use super::formula::{EQUALS, Effect, Formula, Schema, as_rule};
use super::syntax::Read;
use crate::formats::Diagnostic;
use crate::world::{Action, Condition, Name, Param, Rule, is_variable};

/// Up to this many variants, no second way of compiling is tried.
const FEW: usize = 16;
/// The predicate of a need or goal that no state can meet.
pub(super) const NEVER: &str = "never true";

/// The branches in which some effects happen, and those in which they do not.
#[derive(Clone)]
struct Case {
    yes: Vec<Conditions>,
    no: Vec<Conditions>,
}

impl Case {
    fn certain() -> Self {
        Self { yes: always(), no: Vec::new() }
    }
}

/// Keyed by effects, so that `when`s with the same outcome split an action only once.
type Cases = IndexMap<Vec<Condition>, Case, FxBuildHasher>;

fn never() -> Vec<Condition> {
    vec![Condition { predicate: NEVER.into(), args: Vec::new(), holds: true }]
}

pub(super) fn too_big(what: &str, span: Range<usize>) -> Diagnostic {
    let message = format!("{what} is too large once `or`, `when` and quantifiers are spelt out");
    Diagnostic::error(format!("{message}. The limit is {MAX_BRANCHES} variants."), span)
}

impl Expander<'_> {
    /// At least one list of conditions, any of which meets the goal.
    pub fn endings(&mut self, goal: &Formula) -> Expanded<Vec<Vec<Condition>>> {
        self.slots = None;
        self.bound.clear();
        let branches = self.branches(goal, false)?;
        if branches.is_empty() {
            return Ok(vec![never()]);
        }
        Ok(branches.into_iter().map(|branch| branch.into_iter().collect()).collect())
    }

    /// At least one action. None has a name yet.
    pub fn variants(&mut self, schema: &Schema) -> Read<Vec<Action>> {
        let general = self.variants_given(schema, Vec::new()).ok();
        let is_few = general.as_ref().is_some_and(|variants| variants.len() <= FEW);
        let particular = if is_few { None } else { self.variants_by_object(schema).ok() };
        let fewest = general.into_iter().chain(particular).min_by_key(Vec::len);
        let mut variants = fewest
            .or_else(|| self.variants_by_witness(schema))
            .ok_or_else(|| too_big(&format!("The action `{}`", schema.name), schema.span.clone()))?;
        if variants.is_empty() {
            variants.push(Action { params: schema.params.clone(), needs: never(), ..Action::default() });
        }
        Ok(variants)
    }

    /// A static fact about the slot of an `exists` can only be looked up once that is an object.
    fn variants_by_witness(&mut self, schema: &Schema) -> Option<Vec<Action>> {
        self.spells_out_exists = true;
        let variants = self.variants_given(schema, Vec::new()).or_else(|_| self.variants_by_object(schema));
        self.spells_out_exists = false;
        variants.ok()
    }

    /// Fixes each parameter that a static fact ties to a quantified variable, so that the fact can be looked up.
    fn variants_by_object(&mut self, schema: &Schema) -> Expanded<Vec<Action>> {
        let mut tested = schema.needs.facts();
        for effect in schema.all_effects() {
            if let Effect::When(condition, _) = effect {
                tested.extend(condition.facts());
            }
        }
        let is_quantified = |arg: &Name| is_variable(arg) && schema.params.iter().all(|param| param.name != *arg);
        tested.retain(|fact| self.is_static(&fact.predicate) && fact.args.iter().any(is_quantified));
        let mut choices: Vec<Vec<(Name, Name)>> = vec![Vec::new()];
        for param in schema.params.iter().filter(|param| tested.iter().any(|fact| fact.args.contains(&param.name))) {
            let objects = self.members(&param.kind);
            if choices.len().saturating_mul(objects.len()) > MAX_BRANCHES {
                return Err(TooBig);
            }
            for choice in take(&mut choices) {
                for object in objects.iter() {
                    choices.push(choice.iter().cloned().chain([(param.name.clone(), object.clone())]).collect());
                }
            }
        }
        let mut variants = Vec::new();
        for choice in choices {
            variants.extend(self.variants_given(schema, choice)?);
            variants = within_limit(variants)?;
        }
        Ok(variants)
    }

    fn variants_given(&mut self, schema: &Schema, fixed: Vec<(Name, Name)>) -> Expanded<Vec<Action>> {
        self.bound.clone_from(&fixed);
        self.slots = Some(schema.params.clone());
        let branches = self.branches(&schema.needs, false)?;
        let mut variants: Vec<_> = branches.into_iter().map(|needs| (needs, Conditions::default())).collect();
        let mut cases = Cases::default();
        self.collect_cases(&schema.effects, &Case::certain(), &mut cases)?;
        for (effects, case) in &cases {
            for (needs, mut gives) in take(&mut variants) {
                self.spend(effects.len())?;
                if case.no.is_empty() || effects.iter().all(|effect| gives.contains(effect)) {
                    gives.extend(effects.iter().cloned());
                    variants.push((needs, gives));
                    continue;
                }
                let with = self.both(vec![needs.clone()], &case.yes)?;
                let size = needs.len() + gives.len() + effects.len();
                let without = self.both(vec![needs], &case.no)?;
                self.spend((with.len() + without.len()) * size)?;
                let more: Conditions = gives.iter().chain(effects).cloned().collect();
                variants.extend(with.into_iter().map(|needs| (needs, more.clone())));
                variants.extend(without.into_iter().map(|needs| (needs, gives.clone())));
                variants = within_limit(variants)?;
            }
        }
        let slots = self.slots.take().unwrap_or_default();
        let fixed: Vec<Rule> = fixed.into_iter().map(|(left, right)| Rule { left, right, same: true }).collect();
        Ok(variants.iter().map(|(needs, gives)| plain_action(schema, &slots, &fixed, needs, gives)).collect())
    }

    fn collect_cases(&mut self, effects: &[Effect], within: &Case, cases: &mut Cases) -> Expanded<()> {
        self.spend(1 + effects.len() + within.yes.iter().chain(&within.no).map(Conditions::len).sum::<usize>())?;
        if within.yes.is_empty() {
            return Ok(());
        }
        let fact = |effect: &Effect| if let Effect::Fact(fact) = effect { Some(self.filled(fact)) } else { None };
        let gives: Vec<Condition> = effects.iter().filter_map(fact).collect();
        // Taking a fact away only if it holds is just taking it away.
        let is_moot = matches!((&gives[..], &within.yes[..]), ([effect], [branch])
            if !effect.holds && branch.len() == 1 && branch.contains(&effect.negated()));
        let case = if is_moot { Case::certain() } else { within.clone() };
        if let Some(earlier) = cases.get_mut(&gives) {
            earlier.yes = either(take(&mut earlier.yes), case.yes)?;
            earlier.no = self.both(take(&mut earlier.no), &case.no)?;
        } else if !gives.is_empty() {
            cases.insert(gives, case);
        }
        for effect in effects {
            match effect {
                Effect::Forall(slot, inner) => {
                    for object in self.members(&slot.kind).iter() {
                        self.bound.push((slot.name.clone(), object.clone()));
                        self.collect_cases(inner, within, cases)?;
                        self.bound.pop();
                    }
                }
                Effect::When(condition, inner) => {
                    let (yes, no) = (self.branches(condition, true)?, self.branches(&condition.negated(), true)?);
                    let case = Case { yes: self.both(yes, &within.yes)?, no: either(no, within.no.clone())? };
                    self.collect_cases(inner, &case, cases)?;
                }
                Effect::Fact(_) | Effect::Cost(_) => {}
            }
        }
        Ok(())
    }
}

fn plain_action(schema: &Schema, slots: &[Param], fixed: &[Rule], needs: &Conditions, gives: &Conditions) -> Action {
    let mentioned: FxHashSet<&Name> = needs.iter().flat_map(|need| &need.args).collect();
    let extras = slots.iter().skip(schema.params.len()).filter(|slot| mentioned.contains(&slot.name));
    Action {
        params: schema.params.iter().chain(extras).cloned().collect(),
        needs: needs.iter().filter(|need| need.predicate != EQUALS).cloned().collect(),
        gives: gives.iter().filter(|effect| effect.holds || !gives.contains(&effect.negated())).cloned().collect(),
        rules: fixed.iter().cloned().chain(needs.iter().filter_map(as_rule)).collect(),
        ..Action::default()
    }
}
