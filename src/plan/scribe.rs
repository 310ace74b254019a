//! Turns a plan's log into refinements in the world's own words, and applies them to a plot.

use rustc_hash::FxHashSet;

use super::{Domain, Edit, Link, Literal, OrderReason, PartialPlan, StepId, Term};
use crate::world::{self, Condition, Index, Name, Plot, Refinement, Step};

/// What a planner calls the parts of its finished plan.
pub trait Words {
    fn index(&self) -> &Index<'_>;
    fn domain(&self) -> &Domain;
    /// The finished plan. Its bindings name every earlier state too, so the stepper shows final names throughout.
    fn plan(&self) -> &PartialPlan;
    fn term(&self, term: Term) -> Name;
    fn id(&self, step: StepId) -> Name;
    /// The step as it enters the plot, with no parents and no recipe.
    fn step(&self, step: StepId) -> Step;

    fn condition(&self, literal: &Literal) -> Condition {
        self.domain().condition(literal, |term| self.term(term))
    }

    fn clause(&self, literal: &Literal) -> String {
        self.index().clause(&self.condition(literal))
    }

    /// A step's title in quotes, or the name of one of the two ends.
    fn quoted(&self, step: StepId) -> String {
        match step {
            super::INITIAL => "the start".to_owned(),
            super::GOAL => "the ending".to_owned(),
            _ => format!("“{}”", self.index().title(&self.step(step))),
        }
    }
}

pub struct Scribe {
    pub plot: Plot,
    /// The needs that have a link. Two needs that bindings made one get one link, and an ordering.
    met: FxHashSet<(Name, Condition, bool)>,
}

impl Scribe {
    pub fn new(plot: Plot) -> Self {
        Self { plot, met: FxHashSet::default() }
    }

    pub fn write(&mut self, words: &impl Words, log: &[Edit]) -> Vec<Refinement> {
        let link = |link: &Link| world::Link {
            from: words.id(link.from),
            to: words.id(link.to),
            condition: words.condition(words.plan().condition(link)),
        };
        let mut refinements = Vec::with_capacity(log.len());
        for edit in log {
            let refinement = match edit {
                Edit::Add(id) => Refinement::Add(Box::new(words.step(*id))),
                Edit::Remove(id) => Refinement::Remove(words.id(*id)),
                Edit::Link(made) => {
                    let written = link(made);
                    let is_there = |other: &world::Link| other.to == written.to && other.condition == written.condition;
                    if self.met.insert((written.to.clone(), written.condition.clone(), made.is_handed_up))
                        || !self.plot.links.iter().any(is_there)
                    {
                        Refinement::Link(written)
                    } else if made.from == super::INITIAL || made.is_handed_up || self.plot.links.contains(&written) {
                        continue;
                    } else {
                        Refinement::Order(world::Ordering {
                            protects: Some(written.condition),
                            ..world::Ordering::new(&written.from, &written.to)
                        })
                    }
                }
                Edit::Unlink(cut) => Refinement::Unlink(link(cut)),
                Edit::Order(order) => Refinement::Order(world::Ordering {
                    protects: if let OrderReason::Protects(literal) = &order.reason {
                        Some(words.condition(literal))
                    } else {
                        None
                    },
                    carried: order.reason == OrderReason::Carried,
                    ..world::Ordering::new(&words.id(order.before), &words.id(order.after))
                }),
                Edit::Unorder(before, after) => Refinement::Unorder(words.id(*before), words.id(*after)),
                Edit::Adopt(child, parent) => Refinement::Adopt(words.id(*child), words.id(*parent)),
                Edit::Disown(child, parent) => Refinement::Disown(words.id(*child), words.id(*parent)),
                Edit::Recipe(id, recipe) => {
                    Refinement::Recipe(words.id(*id), recipe.map(|at| words.domain().recipes[at].name.clone()))
                }
                Edit::Assume(fact) => Refinement::Assume(words.condition(fact)),
                Edit::Unassume(fact) => Refinement::Unassume(words.condition(fact)),
                Edit::Core(id) => Refinement::Core(words.id(*id)),
                Edit::Want(goal) => Refinement::Want(words.condition(goal)),
                Edit::Waive(id, need) => {
                    Refinement::Waive(words.id(*id), words.condition(words.plan().need(*id, *need)))
                }
            };
            self.plot.apply(&refinement);
            refinements.push(refinement);
        }
        refinements
    }
}
