//! The commands that run a planner.

use super::arguments::{Adapt, Gadget, Import, Planning, Solve};
use super::progress::run;
use super::{Ended, Status, Stop, bad_input, input};
use crate::adapt::{self, Adapted, Failure, Verdict};
use crate::formats::export::{self, Format};
use crate::store::{self, Opened, WorldFile};
use crate::world::{Index, Kind, Profile, Request, World};
use crate::{gadget, jobs, samples};

impl Planning {
    fn top(&self) -> usize {
        self.top.map_or(1, usize::from)
    }

    /// With a timeout, it is the clock that ends a hard search.
    fn settings(&self) -> adapt::Settings {
        let usual = adapt::Settings::default();
        let effort = self.timeout.map_or(usual.effort, |seconds| usual.effort.max((seconds * 1e6) as u64));
        adapt::Settings { top: self.top(), effort, ..usual }
    }

    fn write_storylines(&self, format: Format, world: &World, results: &[Adapted]) -> Ended {
        let index = Index::new(world);
        results[0]
            .outcome
            .blemishes
            .iter()
            .filter(|_| format != Format::Text)
            .for_each(|blemish| eprintln!("warning: {blemish}"));
        let plans: Vec<_> = results.iter().map(|adapted| (&index, &adapted.outcome)).collect();
        self.output.write_plans(format, &plans, self.top.is_some(), self.trace)?;
        Ok(Status::Done)
    }

    fn failed(&self, world: &World, failure: &Failure) -> Stop {
        let status = match failure.verdict {
            Verdict::Impossible => Status::Impossible,
            Verdict::GaveUp => Status::GaveUp,
            Verdict::BadInput => Status::BadInput,
        };
        let place = failure.place.iter().map(|place| format!("\nSee the {place}."));
        let partial = failure
            .partial
            .iter()
            .map(|plan| format!("\n\nIt got this far:\n\n{}", export::text(&Index::new(world), plan, self.trace)));
        Stop { status, message: [failure.message.clone()].into_iter().chain(place).chain(partial).collect() }
    }
}

pub fn gadget(arguments: Gadget) -> Ended {
    let Gadget { world: path, request, goal, given, prototype, planning } = arguments;
    let format = planning.output.format(&[&path])?;
    let Opened { mut world, mut file, .. } = input::open(&path)?;
    let stored = request.map(|name| input::named(&world, Kind::Request, Some(&name))).transpose()?;
    let mut request = stored.and_then(|item| world.request(&item.name).cloned()).unwrap_or(Request {
        name: "wish".into(),
        goals: goal,
        ..Request::default()
    });
    request.given.extend(given);
    let mut request = input::in_own_words(&world, request, |world| &mut world.requests)?;
    if let Some(typed) = prototype {
        let own = input::named(&world, Kind::Frame, Some(&typed));
        request.prototype = Some(
            own.or_else(|_| input::named(&gadget::borrow(&world, samples::library()), Kind::Frame, Some(&typed)))?.name,
        );
    }
    if let Some(name) = &planning.save_as {
        for kind in [Kind::Gadget, Kind::Object, Kind::Type] {
            world.free_name(kind, name).map_err(bad_input)?;
        }
    }
    let settings = gadget::Settings { top: planning.top(), detour: None };
    let invention = run(gadget::generate(&world, Some(samples::library), &request, settings), planning.timeout);
    let Some(best) = invention.candidates.first() else {
        return Err(Stop { status: Status::GaveUp, message: invention.explanation() });
    };
    let indexes: Vec<Index> = invention.candidates.iter().map(|candidate| Index::new(&candidate.world)).collect();
    let plans: Vec<_> = indexes.iter().zip(invention.candidates.iter().map(|candidate| &candidate.outcome)).collect();
    planning.output.write_plans(format, &plans, planning.top.is_some(), planning.trace)?;
    if let Some(name) = &planning.save_as {
        let kept = best.keep(&mut world);
        world.rename_gadget(&kept, name);
        file.save(&world)?;
    }
    Ok(Status::Done)
}

pub fn adapt(arguments: Adapt) -> Ended {
    let Adapt {
        world: path,
        storyline,
        add,
        remove,
        goal: goals,
        drop_goal: drop_goals,
        profile,
        invent,
        tidy,
        recipes_only,
        planning,
    } = arguments;
    let format = planning.output.format(&[&path])?;
    let Opened { world, mut file, .. } = input::open(&path)?;
    let storyline = input::named(&world, Kind::Storyline, storyline.as_ref())?;
    let storyline = world.storyline(&storyline.name).ok_or_else(|| bad_input("The storyline is missing."))?;
    let typed =
        Profile { name: "typed".into(), add, remove, goals, drop_goals, tidy, recipes_only, ..Profile::default() };
    let typed = input::in_own_words(&world, typed, |world| &mut world.profiles)?;
    let stored = profile.map(|name| input::named(&world, Kind::Profile, Some(&name))).transpose()?;
    let profile = stored.and_then(|item| world.profile(&item.name).cloned()).unwrap_or_default().and(typed);
    let (invented, results) = if invent {
        let search = jobs::adapt_inventing(&world, samples::library, storyline, &profile, planning.settings());
        let invented = run(search, planning.timeout).map_err(|failure| planning.failed(&world, &failure))?;
        (Some(invented.world), invented.results)
    } else {
        let search = adapt::adapt(&world, storyline, &profile, planning.settings());
        (None, run(search, planning.timeout).map_err(|failure| planning.failed(&world, &failure))?)
    };
    let mut world = invented.unwrap_or(world);
    planning.write_storylines(format, &world, &results)?;
    if let Some(name) = &planning.save_as {
        results[0].keep(&mut world, name);
        file.save(&world)?;
    }
    Ok(Status::Done)
}

fn imported(
    domain: &std::path::Path,
    problem: &std::path::Path,
    plan: Option<&std::path::Path>,
) -> Result<World, Stop> {
    let (world, warnings) = store::import(domain, problem, plan)?;
    warnings.iter().for_each(|warning| eprintln!("{warning}"));
    Ok(world)
}

pub fn import(arguments: &Import) -> Ended {
    let output = super::arguments::Output { format: Some(Format::Ron), output: Some(arguments.output.clone()) };
    output.format(&[&arguments.domain, &arguments.problem, arguments.plan.as_ref().unwrap_or(&arguments.domain)])?;
    let world = imported(&arguments.domain, &arguments.problem, arguments.plan.as_deref())?;
    WorldFile::replacing(&arguments.output).save(&world)?;
    Ok(Status::Done)
}

pub fn solve(arguments: &Solve) -> Ended {
    let planning = &arguments.planning;
    let format = planning.output.format(&[
        &arguments.domain,
        &arguments.problem,
        arguments.from.as_ref().unwrap_or(&arguments.domain),
    ])?;
    if planning.save_as.is_some() {
        return Err(bad_input("`solve` has no world file to save in. Use `import`, then `adapt --save-as`."));
    }
    let world = imported(&arguments.domain, &arguments.problem, arguments.from.as_deref())?;
    let profile = Profile { tidy: true, recipes_only: arguments.recipes_only, ..Profile::default() };
    let search = adapt::adapt(&world, &world.storylines[0], &profile, planning.settings());
    let results = run(search, planning.timeout)
        .map_err(|failure| planning.failed(&world, &Failure { place: None, ..*failure }))?;
    let ended = planning.write_storylines(format, &world, &results);
    // The process is about to end, and freeing a trace piece by piece would only delay that.
    std::mem::forget((results, world));
    ended
}
