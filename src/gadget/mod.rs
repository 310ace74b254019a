//! Gadget generation, after Li and Riedl's *A Phone That Cures Your Flu*.

mod describe;
mod draft;
mod finish;
mod keep;
mod library;
mod matching;
mod prototype;
mod repairs;
mod retrieval;
mod telling;

use std::sync::Arc;

pub use keep::{set_single_use, set_wears_off};
pub use library::{Question, borrow, questions};

use crate::search::{Meter, Search};
use crate::world::{Condition, Index, Item, Name, Outcome, Request, World};
use matching::Workshop;

/// One gadget that would grant the wish.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub outcome: Outcome,
    /// What must hold for it to work, beyond what was given.
    pub assumes: Vec<Condition>,
    /// The author's world, with the library and this gadget in it.
    pub world: Arc<World>,
    /// The items that the gadget itself adds, and the facts that come with it.
    pub(crate) new_items: Vec<Item>,
    pub(crate) facts: Vec<Condition>,
    pub(crate) route: Route,
}

/// A prototype that led nowhere, and how far it got.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub outcome: Outcome,
    pub why: String,
    /// The object does the job as it is.
    pub is_ordinary: bool,
    /// A need that stopped it, which the author may choose to do without.
    pub stuck_on: Option<Condition>,
    pub world: Arc<World>,
}

#[derive(Clone, Debug, Default)]
pub struct Invention {
    pub candidates: Vec<Candidate>,
    pub attempts: Vec<Attempt>,
    /// What would help, when there is no candidate.
    pub hints: Vec<String>,
    pub ran_out_of_time: bool,
}

/// The choices that led to a candidate.
#[derive(Clone, Debug, Default)]
pub(crate) struct Route {
    uses_library: bool,
    /// Whether each wish may have a prototype of its own.
    merges_wishes: bool,
    lead: usize,
    /// For each decision of the main search, the option taken.
    taken: Vec<usize>,
}

/// Asks for a candidate again, with one decision made otherwise.
#[derive(Clone, Debug)]
pub struct Detour(Route);

impl Candidate {
    /// Whether an object comes with the gadget.
    pub fn brings(&self, object: &Name) -> bool {
        self.new_items.contains(&Item::new(crate::world::Kind::Object, object.clone()))
    }

    /// The detour through one of a trace entry's `others`, if that decision can be made otherwise.
    pub fn detour(&self, entry: usize, other: usize) -> Option<Detour> {
        let decision = entry.checked_sub(1)?;
        let taken = *self.route.taken.get(decision)?;
        let taken = [&self.route.taken[..decision], &[other + usize::from(other >= taken)]].concat();
        Some(Detour(Route { taken, ..self.route }))
    }
}

#[derive(Clone, Debug)]
pub struct Settings {
    /// How many candidates to look for.
    pub top: usize,
    pub detour: Option<Detour>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { top: 1, detour: None }
    }
}

/// Gives the library of everyday objects. It is only asked when the world's own frames are not enough.
pub type Library = fn() -> &'static World;

/// How many prototypes may fail before the search gives up.
const MOST_FAILURES: usize = 16;

/// Invents gadgets from the world's own frames, then from the library's. The world must have no definition errors.
pub fn generate<'a>(
    world: &'a World,
    library: Option<Library>,
    request: &'a Request,
    settings: Settings,
) -> Search<'a, Invention> {
    Search::new(move |meter| async move { invent(world, library, request, &settings, &meter).await })
}

pub(crate) async fn invent(
    world: &World,
    library: Option<Library>,
    request: &Request,
    settings: &Settings,
    meter: &Meter,
) -> Invention {
    let mut invention = Invention::default();
    let forced = settings.detour.as_ref().map(|detour| &detour.0);
    for source in [None].into_iter().chain(library.map(Some)) {
        if invention.candidates.len() >= settings.top
            || forced.is_some_and(|route| route.uses_library != source.is_some())
        {
            continue;
        }
        let lent = source.map(|library| library());
        if lent.is_some_and(|library| library.frames == world.frames) {
            break;
        }
        let knowledge = Arc::new(lent.map_or_else(|| world.clone(), |library| borrow(world, library)));
        let index = Index::new(&knowledge);
        let mut workshop = Workshop::new(&index, request);
        let mut leads = workshop.leads(meter).await;
        leads.sort_by_key(|lead| world.frame(&workshop.prototypes[lead.counterpart.prototype].frame.name).is_none());
        for merges_wishes in [false, true] {
            // One object that grants every wish beats two that share them.
            if merges_wishes && (request.goals.len() < 2 || !invention.candidates.is_empty()) {
                break;
            }
            let mut failures = 0;
            for (at, lead) in leads
                .iter()
                .enumerate()
                .filter(|(at, _)| forced.is_none_or(|route| (route.lead, route.merges_wishes) == (*at, merges_wishes)))
            {
                let name = &workshop.prototypes[lead.counterpart.prototype].frame.name;
                let has_won = |candidate: &Candidate| {
                    candidate.outcome.prototypes[0] == *name && candidate.route.uses_library != source.is_some()
                };
                if invention.candidates.len() >= settings.top || failures >= MOST_FAILURES || meter.is_spent() {
                    break;
                } else if invention.candidates.iter().any(has_won) {
                    continue;
                }
                let route = forced.cloned().unwrap_or(Route {
                    uses_library: source.is_some(),
                    merges_wishes,
                    lead: at,
                    taken: Vec::new(),
                });
                match workshop.build(lead, route, &knowledge, meter).await {
                    Ok(candidate) => invention.admit(candidate),
                    Err(attempt) => {
                        failures += 1;
                        invention.attempts.retain(|earlier| earlier.outcome.prototypes != attempt.outcome.prototypes);
                        invention.attempts.push(*attempt);
                    }
                }
            }
        }
        if invention.candidates.is_empty() {
            invention.hints = workshop.hints();
        }
    }
    let winners: Vec<&Name> = invention.candidates.iter().map(|candidate| &candidate.outcome.prototypes[0]).collect();
    invention.attempts.retain(|attempt| !winners.contains(&&attempt.outcome.prototypes[0]));
    invention.ran_out_of_time = meter.is_spent();
    invention
}

impl Invention {
    /// Takes a candidate in, unless one with the same prototypes and mapping is there.
    fn admit(&mut self, candidate: Candidate) {
        let mapping = |c: &Candidate| {
            c.outcome.analogies().map(|analogy| (analogy.from.clone(), analogy.to.clone())).collect::<Vec<_>>()
        };
        let is_same = |other: &Candidate| {
            other.outcome.prototypes == candidate.outcome.prototypes
                && (other.outcome.name == candidate.outcome.name || mapping(other) == mapping(&candidate))
        };
        if !self.candidates.iter().any(is_same) {
            self.hints.clear();
            self.candidates.push(candidate);
        }
    }

    /// Why there is no gadget, and what would help.
    pub fn explanation(&self) -> String {
        let ordinary = self.attempts.iter().find(|attempt| attempt.is_ordinary);
        let opening = match ordinary {
            Some(attempt) => return attempt.why.clone(),
            None if self.ran_out_of_time => "The time ran out before a gadget was found.",
            None => "No everyday object is near enough to this wish to make a believable gadget.",
        };
        let reasons = self.attempts.iter().take(4).map(|attempt| &attempt.why).chain(&self.hints);
        reasons.fold(opening.to_owned(), |text, reason| format!("{text}\n- {reason}"))
    }
}
