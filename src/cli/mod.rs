//! The command line. It calls the same functions as the editor, and has no planning logic.

mod arguments;
mod exporting;
mod input;
mod output;
mod planning;
mod progress;
mod reports;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

use crate::{samples, store};
use arguments::{Arguments, Command};

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Done = 0,
    Found = 1,
    BadInput = 2,
    Impossible = 3,
    GaveUp = 4,
}

/// A command's end before it had a result.
struct Stop {
    status: Status,
    message: String,
}

type Ended = Result<Status, Stop>;

fn bad_input(message: impl Into<String>) -> Stop {
    Stop { status: Status::BadInput, message: message.into() }
}

impl From<store::Error> for Stop {
    fn from(error: store::Error) -> Self {
        bad_input(error.to_string())
    }
}

/// Runs the command in the program's arguments. With none, it calls `open_editor` with the world to open.
pub fn run(open_editor: impl FnOnce(Option<PathBuf>) -> Result<(), String>) -> ExitCode {
    let arguments = Arguments::parse();
    let ended = match arguments.command {
        None => open_editor(arguments.world).map(|()| Status::Done).map_err(bad_input),
        Some(Command::Check(check)) => reports::check(&check),
        Some(Command::Gadget(gadget)) => planning::gadget(gadget),
        Some(Command::Adapt(adapt)) => planning::adapt(adapt),
        Some(Command::Variants(survey)) => reports::variants(&survey),
        Some(Command::Stuck(survey)) => reports::stuck(&survey),
        Some(Command::Export(export)) => exporting::export(&export),
        Some(Command::Import(import)) => planning::import(&import),
        Some(Command::Solve(solve)) => planning::solve(&solve),
        Some(Command::Samples { folder }) => write_samples(&folder),
    };
    let status = ended.unwrap_or_else(|stop| {
        eprintln!("{}", stop.message);
        stop.status
    });
    ExitCode::from(status as u8)
}

fn write_samples(folder: &Path) -> Ended {
    store::make_folder(folder)?;
    let files = samples::ALL.iter().map(|sample| (folder.join(sample.file), sample.text));
    if let Some((path, _)) =
        files.clone().find(|(path, text)| path.exists() && !store::read_text(path).is_ok_and(|old| old == *text))
    {
        return Err(bad_input(format!(
            "{} is there already, and is not the built-in sample. Nothing was written.",
            path.display()
        )));
    }
    for (path, text) in files {
        store::write(&path, text.as_bytes())?;
        eprintln!("Wrote {}", path.display());
    }
    Ok(Status::Done)
}
