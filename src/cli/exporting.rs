//! The `export` command.

use super::arguments::Export;
use super::{Ended, Status, bad_input, input};
use crate::world::{Index, Kind, Outcome};

pub fn export(arguments: &Export) -> Ended {
    let format = arguments.output.format(&[&arguments.world])?;
    let world = input::open(&arguments.world)?.world;
    let named = [(Kind::Gadget, &arguments.gadget), (Kind::Frame, &arguments.frame), (Kind::Recipe, &arguments.recipe)];
    let (kind, name) =
        named.into_iter().find(|(_, name)| name.is_some()).unwrap_or((Kind::Storyline, &arguments.storyline));
    let (item, index) = (input::named(&world, kind, name.as_ref())?, Index::new(&world));
    let outcome =
        Outcome::stored(&index, &item).ok_or_else(|| bad_input(format!("The {item} has no steps to export.")))?;
    for problem in crate::check::outcome(&index, &outcome).iter().filter(|problem| problem.fault.breaks_plan()).take(5)
    {
        eprintln!("warning: {}", problem.message);
    }
    arguments.output.write_plans(format, &[(&index, &outcome)], false, arguments.trace)?;
    Ok(Status::Done)
}
