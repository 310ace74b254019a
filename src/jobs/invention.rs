//! The two papers joined: where a story lacks a way to bring something about, a gadget is invented for it.

use crate::adapt::{self, Adapted, Failure, Verdict};
use crate::gadget;
use crate::search::{Meter, Search};
use crate::world::{Condition, Index, Method, Name, Outcome, Profile, Request, Storyline, World};

const MOST_GADGETS: usize = 3;
const CANDIDATES: usize = 3;
const MOST_MERGES: usize = 2;

/// Storylines, and the world with the gadgets in it that they use.
#[derive(Clone, Debug)]
pub struct Invented {
    pub world: World,
    pub gadgets: Vec<Name>,
    pub results: Vec<Adapted>,
}

/// The conditions that a storyline gets from unpleasant or unreliable steps that the planner added.
pub fn last_resorts(index: &Index, outcome: &Outcome) -> Vec<Condition> {
    let is_last_resort = |id: &Name| {
        let added = outcome.plot.step(id).filter(|step| step.method == Some(Method::Add));
        added
            .and_then(|step| index.action(&step.call.name))
            .is_some_and(|action| action.unpleasant || action.unreliable)
    };
    if index.world.actions.iter().all(|action| !action.unpleasant && !action.unreliable) {
        return Vec::new();
    }
    outcome.plot.links.iter().filter(|link| is_last_resort(&link.from)).map(|link| link.condition.clone()).collect()
}

struct Job<'a> {
    library: gadget::Library,
    storyline: &'a Storyline,
    profile: &'a Profile,
    settings: adapt::Settings,
    meter: Meter,
}

/// A world, and how adapting went in it.
struct Trial {
    world: World,
    gadgets: Vec<Name>,
    adaptation: adapt::Adaptation,
}

pub fn adapt_inventing<'a>(
    world: &'a World,
    library: gadget::Library,
    storyline: &'a Storyline,
    profile: &'a Profile,
    settings: adapt::Settings,
) -> Search<'a, Result<Invented, Box<Failure>>> {
    Search::new(move |meter| async move {
        let job = Job { library, storyline, profile, settings, meter };
        let first = job.trial(world.clone(), Vec::new()).await;
        let mut best = Trial { world: world.clone(), gadgets: Vec::new(), adaptation: first.adaptation.clone() };
        while let Some(better) = job.improve(&best).await.filter(|_| best.gadgets.len() < MOST_GADGETS) {
            best = better;
        }
        match (best.adaptation, first.adaptation) {
            (Ok(results), _) => Ok(Invented { world: best.world, gadgets: best.gadgets, results }),
            (_, Ok(results)) => Ok(Invented { world: first.world, gadgets: Vec::new(), results }),
            (_, Err(failure)) if wishes(&first.world, &Err(failure.clone())).is_empty() => Err(failure),
            (_, Err(failure)) => {
                let message = format!("{} No gadget was found that would help.", failure.message);
                Err(Box::new(Failure { verdict: Verdict::GaveUp, message, ..*failure }))
            }
        }
    })
}

/// What a gadget might be asked for, the deepest cause first.
fn wishes(world: &World, adaptation: &adapt::Adaptation) -> Vec<Condition> {
    let mut wishes = match adaptation {
        Ok(results) => last_resorts(&Index::new(world), &results[0].outcome),
        Err(failure) => failure.missing.iter().rev().cloned().collect(),
    };
    wishes.retain(|wish| wish.is_ground() && wish.predicate != crate::world::QUEST_COMPLETE);
    wishes
}

impl Job<'_> {
    async fn trial(&self, world: World, gadgets: Vec<Name>) -> Trial {
        let adaptation = adapt::rework(&world, self.storyline, self.profile, &self.settings, &self.meter).await;
        Trial { world, gadgets, adaptation }
    }

    /// The best is last.
    async fn candidates(&self, world: &World, request: Request) -> Vec<(Request, gadget::Candidate)> {
        let settings = gadget::Settings { top: if request.prototype.is_some() { 1 } else { CANDIDATES }, detour: None };
        let invention = gadget::invent(world, Some(self.library), &request, &settings, &self.meter).await;
        invention.candidates.into_iter().rev().map(|candidate| (request.clone(), candidate)).collect()
    }

    /// A world with one more gadget, in which a wish has been granted.
    async fn improve(&self, before: &Trial) -> Option<Trial> {
        for wish in wishes(&before.world, &before.adaptation) {
            let facts = before.world.starting_facts(&self.storyline.plot);
            let given = facts
                .into_iter()
                .filter(|fact| fact.predicate == wish.predicate && fact.args.first() == wish.args.first());
            let request = Request { given: given.collect(), goals: vec![wish.clone()], ..Request::default() };
            let mut untried = self.candidates(&before.world, request).await;
            while let Some((request, candidate)) = untried.pop() {
                let mut world = before.world.clone();
                let gadgets = [before.gadgets.as_slice(), &[candidate.keep(&mut world)]].concat();
                let trial = self.trial(world, gadgets).await;
                let is_granted = !wishes(&trial.world, &trial.adaptation).contains(&wish);
                match &trial.adaptation {
                    Ok(_) if is_granted => return Some(trial),
                    Err(failure)
                        if failure.verdict == Verdict::Impossible && is_granted && before.adaptation.is_err() =>
                    {
                        return Some(trial);
                    }
                    Err(failure) if request.unmet.len() < MOST_MERGES => {
                        if let Some(request) = merged(&request, &candidate, failure) {
                            untried.extend(self.candidates(&before.world, request).await);
                        }
                    }
                    _ => {}
                }
            }
        }
        None
    }
}

/// The request again, naming the need of the gadget that the story could not meet.
fn merged(request: &Request, candidate: &gadget::Candidate, failure: &Failure) -> Option<Request> {
    let is_assumed = |missing: &&Condition| {
        !request.goals.contains(missing)
            && candidate.assumes.iter().any(|fact| (&fact.predicate, fact.holds) == (&missing.predicate, missing.holds))
    };
    let is_known = |name: &Name| candidate.world.object(name).is_some() && !candidate.brings(name);
    let unmet = failure
        .missing
        .iter()
        .find(is_assumed)?
        .map_args(|arg| if is_known(arg) { arg.clone() } else { "?anything".into() });
    let prototype = candidate.outcome.prototypes.first().cloned();
    Some(Request { prototype, unmet: [request.unmet.as_slice(), &[unmet]].concat(), ..request.clone() })
}
