//! Writes results where and how they were asked for.

use std::io::{ErrorKind, Write};
use std::path::Path;

use super::arguments::Output;
use super::{Stop, bad_input};
use crate::formats::export::{self, Format};
use crate::store;
use crate::world::{Index, Outcome};

impl Output {
    /// Settled before any work is done. `inputs` are the files that must not be written over.
    pub(super) fn format(&self, inputs: &[&Path]) -> Result<Format, Stop> {
        let Some(path) = &self.output else { return Ok(self.format.unwrap_or(Format::Text)) };
        if path
            .canonicalize()
            .is_ok_and(|path| inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == path)))
        {
            return Err(bad_input(format!(
                "{} is an input of this command, so the result is not written over it.",
                path.display()
            )));
        }
        let by_extension =
            path.extension().map_or(Some(Format::Text), |extension| Format::from_extension(extension.to_str()?));
        self.format.or(by_extension).ok_or_else(|| {
            bad_input(format!("No format has the extension of {}. Name one with --format.", path.display()))
        })
    }

    pub(super) fn write(&self, bytes: &[u8]) -> Result<(), Stop> {
        match &self.output {
            Some(path) => Ok(store::write_export(path, bytes)?),
            None => match std::io::stdout().write_all(bytes) {
                Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                    Err(bad_input(format!("Cannot write the result: {error}.")))
                }
                _ => Ok(()),
            },
        }
    }

    /// `is_list` asks for all the plans, in the formats that can hold several.
    pub(super) fn write_plans(
        &self,
        format: Format,
        plans: &[(&Index, &Outcome)],
        is_list: bool,
        with_trace: bool,
    ) -> Result<(), Stop> {
        let each = |write: &dyn Fn(&Index, &Outcome) -> Vec<u8>| {
            plans.iter().map(|(index, plan)| write(index, plan)).collect::<Vec<_>>().join(&b'\n')
        };
        let bytes = match format {
            Format::Text => each(&|index, plan| export::text(index, plan, with_trace).into_bytes()),
            Format::Markdown => each(&|index, plan| export::export(index, plan, format)),
            Format::Json if is_list => export::json_list(plans).into_bytes(),
            _ => {
                if plans.len() > 1 {
                    eprintln!(
                        "warning: {} holds one plan, so only the best of {} is written.",
                        format.name(),
                        plans.len()
                    );
                }
                export::export(plans[0].0, plans[0].1, format)
            }
        };
        self.write(&bytes)
    }
}
