//! The commands that report on a world: `check`, `variants` and `stuck`.

use std::time::Instant;

use indicatif::ProgressBar;
use serde_json::{Value, json};

use super::arguments::{Check, Output, Survey};
use super::{Ended, Status, Stop, bad_input, input, progress};
use crate::adapt::Verdict;
use crate::formats::export::Format;
use crate::jobs::{self, Variant};
use crate::store::WorldFile;
use crate::world::{Index, Kind, Plot, Storyline, World, counted};

/// Finding a problem's line reads through the file.
const MOST_LOCATED: usize = 200;

impl Output {
    /// Whether JSON was asked for. A report is that or text.
    fn is_json(&self, world: &std::path::Path) -> Result<bool, Stop> {
        match self.format(&[world])? {
            format @ (Format::Text | Format::Json) => Ok(format == Format::Json),
            other => Err(bad_input(format!("This report comes as text or json, not as {}.", other.name()))),
        }
    }

    fn write_report(&self, is_json: bool, text: &str, json: &Value) -> Result<(), Stop> {
        self.write(if is_json { format!("{json:#}\n") } else { text.to_owned() }.as_bytes())
    }
}

pub fn check(arguments: &Check) -> Ended {
    let is_json = arguments.output.is_json(&arguments.world)?;
    let opened = WorldFile::open(&arguments.world)?;
    let found = crate::check::world(&opened.world);
    let diagnostics = input::located(&opened, &found[..found.len().min(MOST_LOCATED)]);
    let errors = found.iter().filter(|problem| problem.fault.is_error()).count();
    let cut = if found.len() > MOST_LOCATED { format!(" The first {MOST_LOCATED} are shown.") } else { String::new() };
    let summary = match found.len() {
        0 => "No problems.\n".to_owned(),
        all => format!("{}, {}.{cut}\n", counted(errors, "error"), counted(all - errors, "warning")),
    };
    let problems = found.iter().enumerate().map(|(at, problem)| {
        let severity = if problem.fault.is_error() { "error" } else { "warning" };
        let line = diagnostics.get(at).map(|diagnostic| diagnostic.line(&opened.text));
        json!({ "severity": severity, "message": problem.message, "line": line })
    });
    let contents = Kind::ALL.iter().map(|&kind| (kind.section(), json!(opened.world.names(kind))));
    let json = json!({ "problems": Value::from_iter(problems), "contents": Value::from_iter(contents) });
    let text = if is_json { String::new() } else { input::rendered(&opened, &diagnostics) + &summary };
    arguments.output.write_report(is_json, &text, &json)?;
    Ok(if errors == 0 { Status::Done } else { Status::Found })
}

fn storyline_of<'w>(world: &'w World, survey: &Survey) -> Result<&'w Storyline, Stop> {
    let item = input::named(world, Kind::Storyline, survey.storyline.as_ref())?;
    world.storyline(&item.name).ok_or_else(|| bad_input("The storyline is missing."))
}

pub fn variants(survey: &Survey) -> Ended {
    let is_json = survey.output.is_json(&survey.world)?;
    let world = input::open(&survey.world)?.world;
    let (started, bar) = (Instant::now(), ProgressBar::no_length());
    let has_time = || survey.timeout.is_none_or(|timeout| started.elapsed().as_secs_f64() < timeout);
    let variants = jobs::variants(&world, storyline_of(&world, survey)?, jobs::MOST_VARIANTS, |done, all| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
        has_time()
    });
    bar.finish_and_clear();
    if let Some(failure) = variants
        .iter()
        .find_map(|variant| variant.result.as_ref().err().filter(|failure| failure.verdict == Verdict::BadInput))
    {
        return Err(bad_input(failure.message.clone()));
    }
    let (mut text, mut rows) = (String::new(), Vec::new());
    for Variant { quests, result } in &variants {
        let (verdict, kept, steps, why) = match result {
            Ok(adapted) => ("works", adapted.outcome.share_kept(), adapted.outcome.plot.steps.len(), ""),
            Err(failure) => (
                if failure.verdict == Verdict::GaveUp { "gave-up" } else { "impossible" },
                0.0,
                0,
                failure.message.as_str(),
            ),
        };
        let names = if quests.is_empty() { "no quests".to_owned() } else { quests.join(", ") };
        text += &match result {
            Ok(_) => format!("{verdict:<10} {:>3.0}% kept {steps:>4} steps  {names}\n", kept * 100.0),
            Err(_) => format!("{verdict:<31} {names}\n{:<31} {why}\n", ""),
        };
        rows.push(json!({ "quests": quests, "result": verdict, "kept": kept, "steps": steps, "why": why }));
    }
    text += &format!("\n{}\n", jobs::leverage(&world, &variants));
    survey.output.write_report(is_json, &text, &json!({ "variants": rows }))?;
    if has_time() {
        Ok(Status::Done)
    } else {
        Err(Stop { status: Status::GaveUp, message: "The time ran out before every set was tried.".to_owned() })
    }
}

pub fn stuck(survey: &Survey) -> Ended {
    let is_json = survey.output.is_json(&survey.world)?;
    let world = input::open(&survey.world)?.world;
    let (plot, index) = (&storyline_of(&world, survey)?.plot, Index::new(&world));
    let plot = Plot { initial: world.starting_facts(plot), ..plot.clone() };
    let stuck = progress::run(
        jobs::stuck(&world, &plot, survey.timeout.map_or(jobs::STUCK_EFFORT, |seconds| (seconds * 1e6) as u64)),
        survey.timeout,
    );
    let route = stuck.route.iter().zip(1..).map(|(step, number)| format!("{number:>3}. {}\n", index.sentence(step)));
    let text = format!("Can the player get stuck? {}\n{}", stuck.message, route.collect::<String>());
    let steps = stuck
        .route
        .iter()
        .map(|step| json!({ "action": step.call.name, "args": step.call.args, "text": index.sentence(step) }));
    let (answer, status) = match stuck.can_get_stuck {
        Some(true) => ("yes", Status::Found),
        Some(false) => ("no", Status::Done),
        None => ("unknown", Status::GaveUp),
    };
    survey.output.write_report(
        is_json,
        &text,
        &json!({ "stuck": answer, "message": stuck.message, "route": Value::from_iter(steps) }),
    )?;
    Ok(status)
}
