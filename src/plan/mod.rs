//! The partial plan that both planners refine: lifted steps, typed bindings, causal links and orderings.

mod bindings;
mod domain;
mod order;
mod partial;
mod scribe;
mod threats;

pub use bindings::Bindings;
pub use domain::{Args, Child, Domain, Literal, Recipe, Schema, Term, Terms, TypeId};
pub use partial::{Body, Edit, GOAL, INITIAL, Link, OrderReason, Ordering, PartialPlan, PlanStep, StepId};
pub use scribe::{Scribe, Words};
pub use threats::{Protection, Threat};
