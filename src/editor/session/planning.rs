//! Runs the planners in the background, and takes their results in.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use eframe::egui::Context;

use super::{Proposal, Review, Session, Source, Stage, Subject, Tab};
use crate::adapt::{self, Adapted, Failure};
use crate::check::{self, Fault};
use crate::editor::kit::task::{Progress, Task, finished};
use crate::jobs::{self, Variant};
use crate::world::{Change, Name, Outcome, Profile, Request, World};
use crate::{gadget, samples};

const MOST_RESULTS: usize = 5;

#[derive(Clone)]
pub enum Asked {
    Gadget(Request, Option<gadget::Detour>),
    Adapt { storyline: Name, profile: Profile, invents: bool, detour: Option<adapt::Detour> },
    Variants(Name),
}

impl Asked {
    /// The same job, as it would be asked of the world now.
    pub fn afresh(self, world: &World) -> Self {
        match self {
            Self::Gadget(request, _) => Self::Gadget(world.request(&request.name).cloned().unwrap_or(request), None),
            Self::Adapt { storyline, profile, invents, .. } => {
                Self::Adapt { storyline, profile, invents, detour: None }
            }
            Self::Variants(storyline) => Self::Variants(storyline),
        }
    }
}

/// The table of variants.
pub struct Table {
    pub base: Arc<World>,
    pub storyline: Name,
    pub variants: Vec<Variant>,
    /// The column that it is sorted by, and whether downwards.
    pub sorting: (usize, bool),
}

enum Planned {
    Review(Box<Review>),
    Table(Table),
    Refused(String),
}

pub struct Running {
    task: Option<Task<Planned>>,
    pub label: &'static str,
    pub progress: Arc<Progress>,
    /// Where the stepper was, if this goes on from another option there.
    resumes_at: Option<usize>,
}

/// What adapting would change, worked out whenever a box is ticked.
#[derive(Default)]
pub struct Preview {
    asked: Option<(Arc<World>, Name, Profile)>,
    task: Option<Task<Result<Vec<Change>, String>>>,
    pub changes: Option<Result<Vec<Change>, String>>,
}

impl Preview {
    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    pub fn follow(&mut self, context: &Context, world: &Arc<World>, storyline: &Name, profile: &Profile) {
        if self
            .asked
            .as_ref()
            .is_some_and(|asked| Arc::ptr_eq(&asked.0, world) && (&asked.1, &asked.2) == (storyline, profile))
        {
            return;
        }
        let (world, storyline, profile) =
            self.asked.insert((world.clone(), storyline.clone(), profile.clone())).clone();
        self.changes = None;
        self.task = (profile != Profile::default()).then(|| {
            Task::spawn(context, move |progress| {
                let Some(storyline) = world.storyline(&storyline).filter(|_| refusal(&world).is_none()) else {
                    return Some(Err(refusal(&world).unwrap_or_default()));
                };
                let results = progress.drive(adapt::adapt(&world, storyline, &profile, adapt::Settings::default()))?;
                Some(results.map(|mut results| results.remove(0).outcome.changes).map_err(|failure| failure.message))
            })
        });
    }
}

pub fn refusal(world: &World) -> Option<String> {
    let error = check::definitions(world).into_iter().find(|problem| problem.fault == Fault::Definition)?;
    Some(format!("Mend this first, in the {}: {}", error.item, error.message))
}

fn subject(world: &Arc<World>, outcome: &Outcome) -> Subject {
    Subject { world: world.clone(), outcome: Arc::new(outcome.clone()) }
}

impl Proposal {
    pub fn storyline(world: &Arc<World>, adapted: Adapted, has_gadgets: bool) -> Self {
        Self { subject: subject(world, &adapted.outcome), source: Source::Storyline(Box::new(adapted), has_gadgets) }
    }
}

fn failed(world: Arc<World>, asked: Asked, failure: Failure) -> Review {
    let partial = failure
        .partial
        .iter()
        .map(|partial| Proposal { subject: subject(&world, partial), source: Source::Record })
        .collect();
    let mut review = Review::new(world, Some(asked), partial);
    review.failure = Some(failure);
    review
}

fn plan(world: Arc<World>, asked: Asked, progress: &Progress) -> Option<Planned> {
    if let Some(refusal) = refusal(&world) {
        return Some(Planned::Refused(refusal));
    }
    let review = match &asked {
        Asked::Gadget(request, detour) => {
            let settings =
                gadget::Settings { top: if detour.is_some() { 1 } else { MOST_RESULTS }, detour: detour.clone() };
            let invention = progress.drive(gadget::generate(&world, Some(samples::library), request, settings))?;
            let explanation = if invention.candidates.is_empty() { invention.explanation() } else { String::new() };
            let candidates = invention.candidates.into_iter().map(|found| Proposal {
                subject: subject(&found.world, &found.outcome),
                source: Source::Gadget(Box::new(found)),
            });
            let attempts = invention.attempts.into_iter().take(MOST_RESULTS).map(|lost| Proposal {
                subject: subject(&lost.world, &lost.outcome),
                source: Source::Attempt(lost.stuck_on),
            });
            let mut review = Review::new(world, Some(asked), candidates.chain(attempts).collect());
            review.explanation = explanation;
            review
        }
        Asked::Adapt { storyline, profile, invents, detour } => {
            let Some(storyline) = world.storyline(storyline) else {
                return Some(Planned::Refused("That storyline no longer exists.".to_owned()));
            };
            let settings = adapt::Settings {
                top: if detour.is_some() { 1 } else { MOST_RESULTS },
                detour: detour.clone(),
                ..adapt::Settings::default()
            };
            let found = if *invents {
                let invented =
                    progress.drive(jobs::adapt_inventing(&world, samples::library, storyline, profile, settings))?;
                invented.map(|invented| (Arc::new(invented.world), !invented.gadgets.is_empty(), invented.results))
            } else {
                progress
                    .drive(adapt::adapt(&world, storyline, profile, settings))?
                    .map(|results| (world.clone(), false, results))
            };
            match found {
                Ok((after, has_gadgets, results)) => Review::new(
                    world,
                    Some(asked),
                    results.into_iter().map(|adapted| Proposal::storyline(&after, adapted, has_gadgets)).collect(),
                ),
                Err(failure) => failed(world, asked, *failure),
            }
        }
        Asked::Variants(storyline) => {
            let variants = jobs::variants(&world, world.storyline(storyline)?, jobs::MOST_VARIANTS, |done, total| {
                progress.done.store(done as u64, Relaxed);
                progress.total.store(total as u64, Relaxed);
                progress.goes_on()
            });
            return Some(Planned::Table(Table {
                base: world,
                storyline: storyline.clone(),
                variants,
                sorting: (2, true),
            }));
        }
    };
    Some(Planned::Review(Box::new(review)))
}

impl Session {
    pub fn start_planning(&mut self, context: &Context, asked: Asked) {
        let (label, is_detour) = match &asked {
            Asked::Gadget(_, detour) => ("Inventing", detour.is_some()),
            Asked::Adapt { detour, .. } => ("Adapting", detour.is_some()),
            Asked::Variants(_) => ("Trying each set", false),
        };
        // A detour only makes sense in the world that its decisions were made in.
        let resumed = self.review.as_ref().filter(|_| is_detour);
        let world = resumed.map_or(&self.document.world, |review| &review.base).clone();
        let task = Task::spawn(context, move |progress| plan(world, asked, progress));
        self.running = Some(Running {
            progress: task.progress.clone(),
            task: Some(task),
            label,
            resumes_at: resumed.map(|review| review.position),
        });
    }

    pub fn show_review(&mut self, review: Review) {
        (self.review, self.stage, self.tab) = (Some(review), Stage::Review, Tab::Steps);
    }

    pub(super) fn collect_plans(&mut self) -> Option<String> {
        if let Some(result) = finished(&mut self.preview.task) {
            self.preview.changes = Some(result.flatten());
        }
        let planned = finished(&mut self.running.as_mut()?.task)?;
        let resumes_at = self.running.take()?.resumes_at;
        match (planned, resumes_at.zip(self.review.as_mut())) {
            (Err(message) | Ok(Planned::Refused(message)), _) => return Some(message),
            (Ok(Planned::Table(table)), _) => (self.table, self.stage) = (Some(table), Stage::Variants),
            (Ok(Planned::Review(review)), None) => self.show_review(*review),
            (Ok(Planned::Review(mut turn)), Some((position, review))) => {
                if turn.proposals.is_empty() {
                    return Some(
                        turn.failure.map_or("That option leads nowhere.".to_owned(), |failure| failure.message),
                    );
                }
                review.proposals.push(turn.proposals.remove(0));
                review.choose(review.proposals.len() - 1);
                review.position = position.min(review.length());
            }
        }
        None
    }
}
