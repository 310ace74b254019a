//! Opens the world that a command is about, and finds what the user named in it.

use std::path::Path;

use super::{Stop, bad_input};
use crate::check::{self, Fault, Problem};
use crate::formats::{Diagnostic, Outline};
use crate::store::{Opened, WorldFile};
use crate::world::{Item, Kind, Name, World, did_you_mean, listed, loose};

/// Each problem, with the place in the file that it is about.
pub fn located(opened: &Opened, problems: &[Problem]) -> Vec<Diagnostic> {
    let text = crate::formats::source_text(&opened.text).unwrap_or_default();
    let outline = if problems.is_empty() { Outline::of("") } else { Outline::of(text) };
    let diagnostic = |problem: &Problem| {
        let clues: Vec<&str> = problem.clues.iter().map(String::as_str).collect();
        Diagnostic {
            message: problem.message.clone(),
            span: outline.locate(text, &problem.item, &clues),
            is_error: problem.fault.is_error(),
        }
    };
    problems.iter().map(diagnostic).collect()
}

pub fn rendered(opened: &Opened, diagnostics: &[Diagnostic]) -> String {
    let path = opened.file.path.display().to_string();
    diagnostics.iter().map(|diagnostic| diagnostic.render(&path, &opened.text) + "\n").collect()
}

fn errors(world: &World) -> Vec<Problem> {
    check::definitions(world).into_iter().filter(|problem| problem.fault == Fault::Definition).collect()
}

/// A world that the planners can work on.
pub fn open(path: &Path) -> Result<Opened, Stop> {
    let opened = WorldFile::open(path)?;
    match &errors(&opened.world)[..] {
        [] => Ok(opened),
        errors => Err(bad_input(rendered(&opened, &located(&opened, &errors[..errors.len().min(10)])).trim_end())),
    }
}

/// The item that was meant, whatever the letter case. No name will do where there is only one.
pub fn named(world: &World, kind: Kind, typed: Option<&Name>) -> Result<Item, Stop> {
    let (names, noun) = (world.names(kind), kind.noun());
    let found = match (typed, &names[..]) {
        (Some(typed), _) => {
            names.iter().find(|name| **name == typed).or(names.iter().find(|name| loose(name) == loose(typed)))
        }
        (None, [only]) => Some(only),
        (None, _) => None,
    };
    let known = || listed(names.iter().take(12).map(|name| format!("`{name}`")));
    found.map(|&name| Item::new(kind, name.clone())).ok_or_else(|| {
        bad_input(match typed.map(|typed| (typed, did_you_mean(typed, names.iter().copied()))) {
            _ if names.is_empty() => format!("This world has no {noun}."),
            Some((typed, hint)) if hint.is_empty() => {
                format!("There is no {noun} called `{typed}`. This world has {}.", known())
            }
            Some((typed, hint)) => format!("There is no {noun} called `{typed}`.{hint}"),
            None => format!("This world has several of them, so choose one with --{noun}: {}.", known()),
        })
    })
}

/// Reads a typed request or profile in the world's own spelling. `list` says where in a world it belongs.
pub fn in_own_words<T>(world: &World, typed: T, list: fn(&mut World) -> &mut Vec<T>) -> Result<T, Stop> {
    let mut trial = World {
        storylines: Vec::new(),
        recipes: Vec::new(),
        profiles: Vec::new(),
        requests: Vec::new(),
        ..world.clone()
    };
    list(&mut trial).push(typed);
    trial.respell();
    match errors(&trial).into_iter().find(|problem| matches!(problem.item.kind, Kind::Profile | Kind::Request)) {
        Some(problem) => Err(bad_input(problem.message)),
        None => Ok(list(&mut trial).remove(0)),
    }
}
