//! Preconditions, goals and effects as the file has them, with their names resolved.

use std::ops::Range;

use super::syntax::{Node, Properties, Read};
use super::vocabulary::Reader;
use crate::world::{Condition, Name, Param, Rule};

/// Equality is a predicate until the variants are made, and then a rule.
pub(super) const EQUALS: &str = "=";
pub(super) const TOTAL_COST: &str = "total-cost";

/// Denials stand only on facts.
#[derive(Clone)]
pub(super) enum Formula {
    Fact(Condition),
    All(Vec<Formula>),
    Any(Vec<Formula>),
    Forall(Param, Box<Formula>),
    Exists(Param, Box<Formula>),
}

pub(super) enum Effect {
    Fact(Condition),
    Cost(u32),
    Forall(Param, Vec<Effect>),
    When(Formula, Vec<Effect>),
}

/// An action before it is compiled into variants.
pub(super) struct Schema {
    pub name: Name,
    pub span: Range<usize>,
    pub params: Vec<Param>,
    pub needs: Formula,
    pub effects: Vec<Effect>,
    /// It only checks a method's precondition.
    pub is_guard: bool,
}

pub(super) fn as_rule(condition: &Condition) -> Option<Rule> {
    match &condition.args[..] {
        [left, right] if condition.predicate == EQUALS => {
            Some(Rule { left: left.clone(), right: right.clone(), same: condition.holds })
        }
        _ => None,
    }
}

impl Formula {
    pub fn negated(&self) -> Self {
        match self {
            Self::Fact(fact) => Self::Fact(fact.negated()),
            Self::All(parts) => Self::Any(parts.iter().map(Self::negated).collect()),
            Self::Any(parts) => Self::All(parts.iter().map(Self::negated).collect()),
            Self::Forall(slot, body) => Self::Exists(slot.clone(), Box::new(body.negated())),
            Self::Exists(slot, body) => Self::Forall(slot.clone(), Box::new(body.negated())),
        }
    }

    pub fn facts(&self) -> Vec<&Condition> {
        match self {
            Self::Fact(fact) => vec![fact],
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::facts).collect(),
            Self::Forall(_, body) | Self::Exists(_, body) => body.facts(),
        }
    }
}

impl Schema {
    /// Every effect, however deeply it is nested.
    pub fn all_effects(&self) -> Vec<&Effect> {
        let (mut found, mut waiting) = (Vec::new(), vec![&self.effects]);
        while let Some(effects) = waiting.pop() {
            for effect in effects {
                found.push(effect);
                if let Effect::Forall(_, inner) | Effect::When(_, inner) = effect {
                    waiting.push(inner);
                }
            }
        }
        found
    }

    pub fn cost(&self) -> Option<u32> {
        let amount = |effect: &Effect| if let Effect::Cost(amount) = effect { Some(*amount) } else { None };
        self.effects.iter().filter_map(amount).reduce(u32::saturating_add)
    }
}

impl Reader {
    pub fn action(&mut self, node: &Node) -> Read<Schema> {
        let name = node.name_at(1)?;
        let properties = Properties::read(node, 2, &[":parameters", ":precondition", ":effect"])?;
        let params = self.variables(properties.get(":parameters"), 0)?;
        let needs = Formula::All(self.formulas(properties.conjuncts(":precondition")?, &params)?);
        let effects = self.effects(properties.conjuncts(":effect")?, &params, false)?;
        Ok(Schema { name, span: node.span.clone(), params, needs, effects, is_guard: false })
    }

    pub fn formulas(&mut self, nodes: &[Node], scope: &[Param]) -> Read<Vec<Formula>> {
        nodes.iter().map(|node| self.formula(node, scope)).collect()
    }

    pub fn formula(&mut self, node: &Node, scope: &[Param]) -> Read<Formula> {
        if node.list()?.is_empty() {
            return Ok(Formula::All(Vec::new()));
        }
        Ok(match node.head() {
            "and" => Formula::All(self.formulas(node.rest(), scope)?),
            "or" => Formula::Any(self.formulas(node.rest(), scope)?),
            "not" => self.formula(&node.operands::<1>()?[0], scope)?.negated(),
            "imply" => {
                let [premise, conclusion] = node.operands::<2>()?;
                Formula::Any(vec![self.formula(premise, scope)?.negated(), self.formula(conclusion, scope)?])
            }
            word @ ("forall" | "exists") => {
                let [variables, body] = node.operands::<2>()?;
                let slots = self.variables(Some(variables), scope.len())?;
                let body = self.formula(body, &[scope, &slots[..]].concat())?;
                let quantify = if word == "forall" { Formula::Forall } else { Formula::Exists };
                slots.into_iter().rfold(body, |body, slot| quantify(slot, Box::new(body)))
            }
            EQUALS if !node.rest().iter().any(Node::is_list) => {
                let [left, right] = node.operands::<2>()?;
                let args = vec![self.argument(left, scope)?.0, self.argument(right, scope)?.0];
                Formula::Fact(Condition { predicate: EQUALS.into(), args, holds: true })
            }
            _ => Formula::Fact(self.fact(node, scope)?),
        })
    }

    /// A fact or its denial.
    pub fn literal(&mut self, node: &Node, scope: &[Param]) -> Read<Condition> {
        if node.head() == "not" {
            return Ok(self.fact(&node.operands::<1>()?[0], scope)?.negated());
        }
        self.fact(node, scope)
    }

    fn effects(&mut self, nodes: &[Node], scope: &[Param], is_nested: bool) -> Read<Vec<Effect>> {
        let mut effects = Vec::new();
        for node in nodes {
            match (node.head(), node.rest()) {
                ("and", inner) => effects.extend(self.effects(inner, scope, is_nested)?),
                ("when", _) => {
                    let [condition, body] = node.operands::<2>()?;
                    let condition = self.formula(condition, scope)?;
                    effects.push(Effect::When(condition, self.effects(body.conjuncts()?, scope, true)?));
                }
                ("forall", _) => {
                    let [variables, body] = node.operands::<2>()?;
                    let slots = self.variables(Some(variables), scope.len())?;
                    let body = self.effects(body.conjuncts()?, &[scope, &slots[..]].concat(), true)?;
                    effects.extend(slots.into_iter().rfold(body, |body, slot| vec![Effect::Forall(slot, body)]));
                }
                ("increase", [total, amount]) if total.head() == TOTAL_COST || total.word == TOTAL_COST => {
                    if is_nested {
                        self.warn(node, "A cost inside `when` or `forall` is left out.".to_owned());
                    } else {
                        effects.push(Effect::Cost(self.cost(amount)?));
                    }
                }
                _ if node.list()?.is_empty() => {}
                _ => effects.push(Effect::Fact(self.literal(node, scope)?)),
            }
        }
        Ok(effects)
    }

    /// Costs only rank plans, so one that cannot be kept exactly earns a warning and no more.
    fn cost(&mut self, amount: &Node) -> Read<u32> {
        if amount.is_list() {
            self.warn(amount, format!("A cost must be a fixed number, so `{}` counts as 1.", amount.head()));
            return Ok(1);
        }
        let exact = amount.word.parse::<f64>().ok().filter(|exact| (0.0..=1e6).contains(exact));
        let exact = exact.ok_or_else(|| amount.error("A cost must be a number from 0 to 1,000,000."))?;
        if exact.fract() > 0.0 {
            self.warn(amount, format!("The cost {exact} is rounded up."));
        }
        Ok(exact.ceil() as u32)
    }
}
