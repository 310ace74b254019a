//! Picks the everyday objects to model a gadget on, and says what would help when none is near enough.

use super::draft::Draft;
use super::matching::{FLOOR, Workshop};
use super::prototype::{Counterpart, Performer};
use crate::plan::Literal;
use crate::search::Meter;
use crate::world::{listed, words};

/// A prototype worth trying, and the wish that it was retrieved for.
#[derive(Clone, Debug)]
pub struct Lead {
    pub goal: usize,
    pub counterpart: Counterpart,
    pub is_reversed: bool,
    pub score: f32,
    /// Lower goes first.
    rank: f32,
}

const SIDE_EFFECT: f32 = 0.2;
const REVERSAL: f32 = 0.5;
const REWORDING: f32 = 0.2;
const EACH_UNMATCHED_GOAL: f32 = 0.15;
const SECOND_USE: f32 = 0.3;

impl Workshop<'_> {
    pub async fn leads(&mut self, meter: &Meter) -> Vec<Lead> {
        let request = self.request;
        let blank = self.blank_draft();
        let goals = blank.plan.steps[crate::plan::GOAL].body.needs.clone();
        let wished: Vec<usize> = (0..goals.len()).filter(|&goal| !self.given.contains(&goals[goal])).collect();
        let peak = 0.95 - 0.6 * request.surprise.unwrap_or(0.5).clamp(0.0, 1.0);
        let mut leads = Vec::new();
        for number in 0..self.prototypes.len() {
            let name = &self.prototypes[number].frame.name;
            if request.exclude.contains(name) || request.prototype.as_ref().is_some_and(|only| only != name) {
                continue;
            }
            let mut draft = blank.clone();
            self.cast(&mut draft, number);
            let mut own: Vec<Lead> =
                wished.iter().flat_map(|&goal| self.leads_for(&draft, number, goal, &goals[goal], peak)).collect();
            let unmatched =
                wished.iter().filter(|&&goal| !own.iter().any(|lead| lead.goal == goal && !lead.is_reversed)).count();
            own.sort_by(|a, b| a.rank.total_cmp(&b.rank));
            for (at, lead) in own.into_iter().take(2).enumerate() {
                let rank =
                    lead.rank + EACH_UNMATCHED_GOAL * unmatched.min(wished.len() - 1) as f32 + SECOND_USE * at as f32;
                leads.push(Lead { rank, ..lead });
            }
            meter.pause(20).await;
        }
        leads.sort_by(|a, b| a.rank.total_cmp(&b.rank));
        leads
    }

    fn leads_for(&mut self, draft: &Draft, number: usize, goal: usize, wish: &Literal, peak: f32) -> Vec<Lead> {
        let mut leads = Vec::new();
        for (counterpart, is_purpose) in self.prototypes[number].uses(number) {
            let is_reversed = counterpart.literal.holds != wish.holds;
            let by_person = counterpart
                .giver
                .is_none_or(|giver| self.prototypes[number].steps[giver].performer == Performer::Person);
            let Some((score, seen)) = self
                .see_as(draft, &counterpart, wish)
                .filter(|(score, _)| *score >= FLOOR && !(is_reversed && by_person))
            else {
                continue;
            };
            // An inverted U. Being too like the wish is the lesser fault.
            let mut rank = if score > peak { (score - peak) * 0.4 } else { peak - score };
            rank += SIDE_EFFECT * f32::from(!is_purpose) + REVERSAL * f32::from(is_reversed);
            rank += REWORDING * f32::from(counterpart.literal.predicate != wish.predicate);
            if score == 1.0 && !is_reversed && self.calls_for_power(&seen, number) {
                rank = -1.0;
            }
            leads.push(Lead { goal, counterpart, is_reversed, score, rank });
        }
        leads
    }

    /// Whether the givens deny a need of the prototype that the author lets a gadget do without.
    fn calls_for_power(&self, draft: &Draft, number: usize) -> bool {
        let slots = draft.slots(number);
        let mut needs =
            self.prototypes[number].steps.iter().flat_map(|step| &step.needs).map(|need| need.literal.filled(&slots));
        needs.any(|need| {
            (self.is_waivable(&need) || self.is_relaxed(draft, &need)) && self.denial(draft, &need).is_some()
        })
    }

    /// Second prototypes that could meet a need, those most like the first one first.
    pub fn partners(&mut self, draft: &Draft, need: &Literal) -> Vec<(f32, Counterpart)> {
        let device_type = |workshop: &Self, number: usize| {
            workshop.prototypes[number].frame.device_type().cloned().unwrap_or_default()
        };
        let first = device_type(self, draft.castings[0].prototype);
        let mut partners = Vec::new();
        for number in (0..self.prototypes.len())
            .filter(|&number| draft.castings.iter().all(|casting| casting.prototype != number))
        {
            if self.request.exclude.contains(&self.prototypes[number].frame.name) {
                continue;
            }
            let mut trial = draft.clone();
            self.cast(&mut trial, number);
            let kinship = self.network.score(&first, &device_type(self, number));
            for (counterpart, is_purpose) in
                self.prototypes[number].uses(number).into_iter().filter(|(use_, _)| use_.literal.holds == need.holds)
            {
                if let Some((score, _)) = self.see_as(&trial, &counterpart, need).filter(|(score, _)| *score >= FLOOR) {
                    partners.push((score + 0.5 * kinship - SIDE_EFFECT * f32::from(!is_purpose), score, counterpart));
                }
            }
        }
        partners.sort_by(|a, b| b.0.total_cmp(&a.0));
        partners.into_iter().map(|(_, score, counterpart)| (score, counterpart)).collect()
    }

    /// For each wish, the nearest prototypes and what keeps them from fitting.
    pub fn hints(&mut self) -> Vec<String> {
        let mut hints = indexmap::IndexSet::new();
        for goal in &self.request.goals {
            let wish = self.domain.literal(goal, &[]);
            let mut near: Vec<(f32, String)> = Vec::new();
            let mut is_related = false;
            for number in 0..self.prototypes.len() {
                for purpose in self.prototypes[number].purposes.clone() {
                    let Some(alignment) =
                        self.predicate_alignments(purpose.literal.predicate, wish.predicate).first().cloned()
                    else {
                        continue;
                    };
                    is_related = true;
                    near.extend(alignment.pairs.iter().find_map(|&(from, to)| {
                        let model = &self.domain.types
                            [self.prototypes[number].slots[purpose.literal.args[from].as_variable()?]];
                        let kind =
                            self.index.type_of(&goal.args[to], &[]).filter(|kind| !self.index.is_a(kind, model))?;
                        let (score, lacking) = (self.network.score(model, kind), self.network.lacking(kind, model));
                        let (frame, traits) = (
                            words(&self.prototypes[number].frame.name),
                            listed(lacking.iter().map(|name| words(name))),
                        );
                        let hint =
                            format!("The {frame} works on {}. It might serve if `{kind}` were {traits}.", words(model));
                        (score * alignment.score < FLOOR && !lacking.is_empty())
                            .then_some((alignment.score + score, hint))
                    }));
                }
            }
            near.sort_by(|a, b| b.0.total_cmp(&a.0));
            near.dedup_by(|a, b| a.1 == b.1);
            hints.extend(near.into_iter().take(3).map(|(_, hint)| hint));
            if !is_related {
                hints.insert(format!(
                    "Nothing is used for anything like `{}`. Say that it is like a fact that some object is used for, or give it a signature.",
                    goal.predicate
                ));
            }
        }
        hints.into_iter().collect()
    }
}
