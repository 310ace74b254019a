//! A game's use of Questwright: load a world, adapt its storyline to a player without holding up a frame, and walk
//! the result as the player acts. None of it needs the editor.
//!
//! ```text
//! cargo run --no-default-features --example game [WORLD]
//! ```

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use questwright::check::{self, Fault};
use questwright::jobs::Playtest;
use questwright::store::WorldFile;
use questwright::world::{Index, Outcome, Step, World, capitalised};
use questwright::{adapt, samples};

/// The planner's share of a frame. A unit of work is about a microsecond.
const WORK_FOR_EACH_FRAME: u64 = 2_000;

fn main() -> ExitCode {
    match run(std::env::args_os().nth(1).map(PathBuf::from)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(path: Option<PathBuf>) -> Result<(), Box<dyn Error>> {
    let world = load(path)?;
    let story = adapt_to_player(&world)?;
    walk(&Index::new(&world), &story);
    Ok(())
}

/// A world that the planners can work on. A game with its own asset system calls `formats::read_world` on the text.
fn load(path: Option<PathBuf>) -> Result<World, Box<dyn Error>> {
    let world = match path {
        Some(path) => WorldFile::open(&path)?.world,
        None => samples::find("witch_hunt.ron").ok_or("The sample is missing.")?.world(),
    };
    match check::world(&world).into_iter().find(|problem| problem.fault == Fault::Definition) {
        Some(problem) => Err(problem.message.into()),
        None => Ok(world),
    }
}

/// Adapts the first storyline to the first profile. A game could also build a `Profile` from how its player behaves.
fn adapt_to_player(world: &World) -> Result<Outcome, Box<dyn Error>> {
    let storyline = world.storylines.first().ok_or("This world has no storyline.")?;
    let profile = world.profiles.first().cloned().unwrap_or_default();
    let mut search = adapt::adapt(world, storyline, &profile, adapt::Settings::default());
    let mut frames = 1;
    let adaptation = loop {
        if let Some(adaptation) = search.advance(WORK_FOR_EACH_FRAME) {
            break adaptation;
        }
        // The game draws its frame here. To cancel the search, it would drop it.
        frames += 1;
    };
    // The results come best first, and there is always at least one.
    let mut results = adaptation.map_err(|failure| failure.to_string())?;
    println!("The storyline was ready on frame {frames}.\n");
    Ok(results.remove(0).outcome)
}

/// Plays to the ending. Other characters act by themselves, so one choice may add several steps to the history.
fn walk(index: &Index, story: &Outcome) {
    let mut play = Playtest::new(index, &story.plot);
    let mut shown = 0;
    loop {
        for (step, _effects) in play.history().skip(shown) {
            show(index, step);
        }
        shown = play.history().count();
        // A game offers all the open steps, and waits. This player always takes the first.
        let Some(choice) = play.open().first().copied() else { break };
        play.take(choice);
    }
    if play.is_over() {
        println!("\nThe end.");
    }
}

fn show(index: &Index, step: &Step) {
    if index.is_abstract(step) {
        println!("[Complete: {}]", index.title(step));
        return;
    }
    println!("{}", index.sentence(step));
    for line in &step.writing.dialogue {
        let speaker = line.speaker.as_ref().map(|speaker| capitalised(&index.label(speaker)) + ": ");
        println!("    {}“{}”", speaker.unwrap_or_default(), index.fill_for(step, &line.text));
    }
}
