//! Reads the files of a planning problem, and says which of them a fault is in.

use std::path::Path;

use super::{Error, read_text};
use crate::formats::pddl::{self, Part};
use crate::world::World;

/// A PDDL or HDDL problem as a world, and the warnings about it.
pub fn import(domain: &Path, problem: &Path, plan: Option<&Path>) -> Result<(World, Vec<String>), Error> {
    let (domain_text, problem_text, plan_text) =
        (read_text(domain)?, read_text(problem)?, plan.map(read_text).transpose()?);
    let render = |(part, diagnostic): (Part, crate::formats::Diagnostic)| {
        let (path, text) = match (part, plan.zip(plan_text.as_ref())) {
            (Part::Plan, Some(plan)) => plan,
            (Part::Domain, _) => (domain, &domain_text),
            _ => (problem, &problem_text),
        };
        diagnostic.render(&path.display().to_string(), text)
    };
    let imported = pddl::import(&domain_text, &problem_text, plan_text.as_deref())
        .map_err(|error| Error::Syntax(render(error)))?;
    Ok((imported.world, imported.warnings.into_iter().map(render).collect()))
}
