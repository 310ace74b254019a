//! PDDL and HDDL: domains, problems and plans in, and plain PDDL out. See `docs/pddl.md`.

mod branches;
mod causal;
mod formula;
mod hierarchy;
mod names;
mod plan;
mod sections;
mod syntax;
mod type_tree;
mod variants;
mod vocabulary;
mod write;

pub use write::{write_domain, write_plan, write_problem};

use super::Diagnostic;
use crate::world::{Action, Name, World};

/// The file that a message is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Domain,
    Problem,
    Plan,
}

#[derive(Debug)]
pub struct Imported {
    pub world: World,
    pub warnings: Vec<(Part, Diagnostic)>,
}

/// A world with one storyline, `main`, which holds the goal and the plan's steps.
pub fn import(domain: &str, problem: &str, plan: Option<&str>) -> Result<Imported, (Part, Diagnostic)> {
    let mut reader = vocabulary::Reader::new();
    let mut world = reader.world(domain, problem).map_err(|error| (reader.part, error))?;
    if let Some(plan) = plan {
        reader.part = Part::Plan;
        reader.plan(plan, &mut world).map_err(|error| (Part::Plan, error))?;
    }
    Ok(Imported { world, warnings: reader.warnings })
}

/// The `source` of an action that only checks a method's precondition.
const GUARD: (Name, usize) = (Name::new_static(""), 0);

fn step_id(number: usize) -> Name {
    format!("s{number}").into()
}

/// An action's name in PDDL, and how many arguments it has there.
fn source_of(action: &Action) -> (&Name, usize) {
    action.source.as_ref().map_or((&action.name, action.params.len()), |(name, count)| (name, *count))
}
