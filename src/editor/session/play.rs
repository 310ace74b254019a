//! The playtest of whatever is in view.

use std::sync::Arc;

use eframe::egui::Context;

use super::Subject;
use super::planning::refusal;
use crate::editor::canvas::{Canvas, Mark};
use crate::editor::kit::task::{Task, finished};
use crate::jobs::{self, Game, Playtest, Stuck, Turn};
use crate::world::{Index, Step};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    AsPlanned,
    Free,
}

pub struct Play {
    pub subject: Subject,
    pub mode: Mode,
    pub planned: Playtest,
    pub game: Option<Result<Game, String>>,
    /// The turns of free play so far.
    pub turns: Vec<Turn>,
    /// Steps to play as soon as the game is ready.
    route: Vec<Step>,
    pub verdict: Option<Stuck>,
    loading: Option<Task<Result<Game, String>>>,
    pub searching: Option<Task<Stuck>>,
}

impl Play {
    pub fn new(subject: Subject) -> Self {
        let planned = Playtest::new(&Index::new(&subject.world), &subject.outcome.plot);
        let (game, turns, route, verdict, loading, searching) = Default::default();
        Self { subject, mode: Mode::AsPlanned, planned, game, turns, route, verdict, loading, searching }
    }

    /// Moving a card does not restart the game.
    pub fn is_of(&self, subject: &Subject) -> bool {
        let (old, new) = (&self.subject, subject);
        macro_rules! same {
            ($($field:ident),*) => { $(old.world.$field == new.world.$field)&&* };
        }
        Arc::ptr_eq(&old.outcome, &new.outcome)
            || old.outcome.plot == new.outcome.plot
                && same!(types, objects, predicates, actions, recipes, quests, storylines)
    }

    pub fn is_busy(&self) -> bool {
        self.loading.is_some() || self.searching.is_some()
    }

    pub fn look_for_traps(&mut self, context: &Context) {
        let Subject { world, outcome } = self.subject.clone();
        self.verdict = None;
        self.searching = Some(Task::spawn(context, move |progress| match refusal(&world) {
            Some(message) => Some(Stuck { can_get_stuck: None, route: Vec::new(), message }),
            None => progress.drive(jobs::stuck(&world, &outcome.plot, jobs::STUCK_EFFORT)),
        }));
    }

    pub fn restart(&mut self) {
        self.verdict = None;
        self.planned.start_from(&Default::default());
        self.turns.truncate(1);
    }

    pub fn start_from(&mut self, step: &crate::world::Name) {
        self.mode = Mode::AsPlanned;
        self.planned.start_from(step);
    }

    pub fn go_back(&mut self) {
        match self.mode {
            Mode::AsPlanned => self.planned.go_back(),
            Mode::Free => self.turns.truncate(self.turns.len().max(2) - 1),
        }
    }

    pub fn take(&mut self, step: &Step) {
        if let Some((Ok(game), turn)) = self.game.as_ref().zip(self.turns.last()) {
            self.turns.extend(game.take(turn, step));
        }
    }

    pub fn refresh(&mut self, context: &Context) -> Option<String> {
        if let Some(verdict) = finished(&mut self.searching) {
            let verdict = match verdict {
                Ok(verdict) => self.verdict.insert(verdict),
                Err(message) => return Some(message),
            };
            if verdict.can_get_stuck == Some(true) {
                (self.mode, self.route) = (Mode::Free, verdict.route.clone());
                self.turns.truncate(1);
            }
        }
        if self.mode == Mode::Free && self.game.is_none() && self.loading.is_none() {
            let Subject { world, outcome } = self.subject.clone();
            self.loading = Some(Task::spawn(context, move |progress| {
                refusal(&world).map(Err).or_else(|| progress.drive(Game::start(&world, &outcome.plot)))
            }));
        }
        if let Some(game) = finished(&mut self.loading) {
            self.turns = self.game.insert(game.flatten()).iter().map(Game::first_turn).collect();
        }
        if self.game.is_some() {
            std::mem::take(&mut self.route).iter().for_each(|step| self.take(step));
        }
        None
    }

    pub fn mark(&self, canvas: &mut Canvas) {
        let steps = &self.subject.outcome.plot.steps;
        let marked: Vec<(&Step, Mark)> = match self.mode {
            Mode::AsPlanned => {
                let open = self.planned.open().into_iter().map(|at| (&steps[at], Mark::Open));
                self.planned.history().map(|(step, _)| (step, Mark::Done)).chain(open).collect()
            }
            Mode::Free => {
                let happened = self.turns.iter().flat_map(|turn| &turn.happened);
                happened
                    .filter_map(|done| steps.iter().find(|step| step.call == done.call))
                    .map(|step| (step, Mark::Done))
                    .collect()
            }
        };
        canvas
            .marks
            .iter_mut()
            .filter(|mark| !matches!(mark, Mark::Hidden | Mark::Removed))
            .for_each(|mark| *mark = Mark::Plain);
        for (card, mark) in marked.into_iter().filter_map(|(step, mark)| Some((canvas.scene.card_of(&step.id)?, mark)))
        {
            canvas.marks[card] = mark;
        }
    }
}
