//! Where only recipes may fill a story of empty boxes, the scout and the descent take turns until one has a route.

use super::agenda::Stance;
use super::apply::Decision;
use super::guide::Guide;
use super::story::{Draft, Story};
use super::{Adaptation, Settings, Verdict};
use crate::plan::{GOAL, INITIAL};
use crate::search::{Agenda, Meter, Search, descend};

/// The scout finds shorter stories, and others besides the first, so it has the small worlds to itself.
const HEAD_START: u64 = 10_000;
const TURN: u64 = 1_000;

impl Story<'_> {
    pub fn only_empty_boxes(&self, draft: &Draft) -> Option<Agenda> {
        let plan = &draft.plan;
        (self.profile.recipes_only && plan.alive().all(|id| plan.steps[id].recipe.is_none())).then_some(())?;
        let agenda =
            self.agenda(draft, &Stance { starts_afresh: true, ..Stance::default() }, &plan.steps[GOAL].body.needs)?;
        let kept = agenda.roots.iter().filter(|root| root.step.is_some()).count();
        (kept == plan.alive().count() && agenda.waits.is_empty()).then_some(agenda)
    }

    pub async fn race(
        &self,
        agenda: &Agenda,
        draft: Draft,
        decisions: Vec<Decision>,
        settings: &Settings,
        meter: &Meter,
    ) -> Adaptation {
        let (draft, decisions) = (&draft, &decisions);
        let mut scouting =
            Search::new(|meter| async move { self.scouted(draft.clone(), decisions.clone(), settings, &meter).await });
        let mut descent = Some(Search::new(|meter| async move {
            let initial = &draft.plan.steps[INITIAL].body.gives;
            descend(self.domain, initial, agenda, &meter.allowing(settings.effort / 2)).await
        }));
        let (mut failure, mut stumble) = (None, None);
        loop {
            if failure.is_none() {
                match scouting.advance_within(2 * TURN, meter).await {
                    Some(Err(lost)) if lost.verdict == Verdict::GaveUp => failure = Some(lost),
                    Some(settled) => return settled,
                    None if scouting.work_done() < HEAD_START => continue,
                    None => {}
                }
            }
            if let Some(search) = &mut descent {
                let Some(route) = search.advance_within(TURN, meter).await else { continue };
                descent = None;
                let Some(guide) = route.map(|stops| Guide::new(self, draft, stops)) else { continue };
                match self.finish_as_advised(draft.clone(), decisions.clone(), guide, meter).await {
                    Ok(adapted) => return Ok(vec![adapted]),
                    Err(why) => stumble = Some(why),
                }
            } else if let Some(failure) = failure {
                return Err(stumble.unwrap_or(failure));
            }
        }
    }
}
