//! A plan in each of the formats that engines, writers, people and other planners take.

mod changes;
mod diagram;
mod document;
mod escape;
mod format;
mod hub;
mod ink;
mod lines;
mod page;
mod prose;
mod records;
mod report;
mod story;
mod table;
mod twee;
mod yarn;

pub use format::Format;
pub use story::{Row, Story};

use super::{pddl, picture, to_ron};
use crate::world::{Index, Outcome};
use records::PlanRecord;

/// The same input always gives the same bytes. All formats but PNG are UTF-8 text.
pub fn export(index: &Index, outcome: &Outcome, format: Format) -> Vec<u8> {
    let story = || Story::new(index, outcome);
    let written = match format {
        Format::Png => return picture::png(index, outcome),
        Format::Csv => return table::csv(&story()),
        Format::Text => text(index, outcome, false),
        Format::Json => json(&PlanRecord::new(&story())),
        Format::Ron => to_ron(&PlanRecord::new(&story()), 2) + "\n",
        Format::Markdown => prose::in_full(&story()).markdown(),
        Format::Html => page::html(&story(), &picture::svg(index, outcome)),
        Format::Svg => picture::svg(index, outcome),
        Format::Dot => diagram::dot(&story()),
        Format::Mermaid => diagram::mermaid(&story()),
        Format::Ink => ink::write(&story()),
        Format::Twee => twee::write(&story()),
        Format::Yarn => yarn::write(&story()),
        Format::Report => report::write(&story()).markdown(),
        Format::Plan => pddl::write_plan(index, &outcome.plot),
        Format::PddlDomain => pddl::write_domain(index),
        Format::PddlProblem => pddl::write_problem(index, &outcome.plot),
    };
    written.into_bytes()
}

/// The plan as a terminal shows it.
pub fn text(index: &Index, outcome: &Outcome, with_trace: bool) -> String {
    prose::in_brief(&Story::new(index, outcome), with_trace).plain()
}

/// Several plans as one JSON array.
pub fn json_list(plans: &[(&Index, &Outcome)]) -> String {
    let records: Vec<PlanRecord> =
        plans.iter().map(|&(index, outcome)| PlanRecord::new(&Story::new(index, outcome))).collect();
    json(&records)
}

fn json(value: &impl serde::Serialize) -> String {
    // Only a map with keys that are not text could fail, and no record has one.
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}
