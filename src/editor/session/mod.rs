//! All that the editor knows about the open world: its history, what is in view, and the work under way.

mod autosaver;
mod changes;
mod document;
mod planning;
mod play;
mod review;
mod sheet;

use std::sync::Arc;

use eframe::egui::Context;

pub use autosaver::Autosaver;
pub use document::Document;
pub use planning::{Asked, Running, Table};
pub use play::{Mode, Play};
pub use review::{Proposal, Review, Source};
pub use sheet::Sheet;

use super::canvas::Canvas;
use super::kit::task::{Task, finished};
use crate::check::{self, Problem};
use crate::world::{Index, Item, Kind, Outcome, Profile, World};

/// What the middle of the window shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Drawing,
    Review,
    Variants,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Steps,
    Story,
    Problems,
    Play,
}

/// A plan to read, play or export, and the world that it is in.
#[derive(Clone)]
pub struct Subject {
    pub world: Arc<World>,
    pub outcome: Arc<Outcome>,
}

pub struct Session {
    pub document: Document,
    /// The open canvases, and which is in front.
    pub sheets: Vec<Sheet>,
    pub front: usize,
    /// The item whose form shows while no card is selected, if not the canvas's own. A nameless one is the world.
    pub inspected: Option<Item>,
    pub stage: Stage,
    pub tab: Tab,
    pub review: Option<Review>,
    pub table: Option<Table>,
    pub running: Option<Running>,
    pub play: Option<Play>,
    /// What the author has ticked for the storyline in front.
    pub requirements: Profile,
    pub preview: planning::Preview,
    pub problems: Vec<Problem>,
    checked: Option<Arc<World>>,
    checking: Option<Task<Vec<Problem>>>,
    pub library_filter: String,
    pub has_changed_on_disk: bool,
}

impl Session {
    pub fn new(document: Document) -> Self {
        let world = document.world.clone();
        let mut session = Self {
            document,
            sheets: Vec::new(),
            front: 0,
            inspected: None,
            stage: Stage::Drawing,
            tab: Tab::Story,
            review: None,
            table: None,
            running: None,
            play: None,
            requirements: Profile::default(),
            preview: planning::Preview::default(),
            problems: Vec::new(),
            checked: None,
            checking: None,
            library_filter: String::new(),
            has_changed_on_disk: false,
        };
        let frame = world
            .frames
            .iter()
            .max_by_key(|frame| frame.plot.steps.len())
            .map(|frame| Item::new(Kind::Frame, frame.name.clone()));
        let first = |kind| world.names(kind).first().map(|&name| Item::new(kind, name.clone()));
        let opening = if world.storylines.is_empty() {
            [frame.or(first(Kind::Recipe)), first(Kind::Request)]
        } else {
            [first(Kind::Storyline), None]
        };
        opening.iter().flatten().for_each(|item| session.open(item));
        session
    }

    pub fn sheet(&self) -> Option<&Sheet> {
        self.sheets.get(self.front)
    }

    /// The canvas that can be drawn on right now.
    pub fn drawing(&mut self) -> Option<&mut Sheet> {
        self.sheets.get_mut(self.front).filter(|_| self.stage == Stage::Drawing)
    }

    pub fn canvas(&mut self) -> Option<&mut Canvas> {
        match self.stage {
            Stage::Drawing => self.sheets.get_mut(self.front).map(|sheet| &mut sheet.canvas),
            Stage::Review => self.review.as_mut().map(|review| &mut review.canvas),
            Stage::Variants => None,
        }
    }

    pub fn subject(&self) -> Option<Subject> {
        match self.stage {
            Stage::Drawing => self.sheet().and_then(|sheet| sheet.gadget.clone().or(sheet.subject.clone())),
            Stage::Review => self.review.as_ref()?.proposal().map(|proposal| proposal.subject.clone()),
            Stage::Variants => None,
        }
    }

    /// The storyline that the planning commands are about.
    pub fn storyline(&self) -> Option<Item> {
        let in_front = self.sheet().map(|sheet| &sheet.item).filter(|item| item.kind == Kind::Storyline).cloned();
        in_front.or_else(|| {
            self.document.world.storylines.first().map(|storyline| Item::new(Kind::Storyline, storyline.name.clone()))
        })
    }

    pub fn open(&mut self, item: &Item) {
        let canvas = Item::new(if item.kind == Kind::Gadget { Kind::Frame } else { item.kind }, item.name.clone());
        self.stage = Stage::Drawing;
        self.inspected = Some(item.clone());
        if self.document.world.plot(&canvas).is_some() {
            self.inspected = None;
            let before = self.storyline();
            self.front = self.sheets.iter().position(|sheet| sheet.item == canvas).unwrap_or(self.sheets.len());
            self.sheets.extend((self.front == self.sheets.len()).then(|| Sheet::new(canvas)));
            if item.kind == Kind::Storyline && before != self.storyline() {
                self.requirements = Profile::default();
            }
        }
        self.drawing().into_iter().for_each(|sheet| sheet.canvas.select([]));
    }

    pub fn start_play(&mut self) -> Option<&mut Play> {
        let subject = self.subject()?;
        self.tab = Tab::Play;
        self.play.take_if(|play| !play.is_of(&subject));
        Some(self.play.get_or_insert_with(|| Play::new(subject)))
    }

    pub fn close_sheet(&mut self, at: usize) {
        // Keys pressed within one frame can ask for more tabs than there are.
        if at < self.sheets.len() {
            self.sheets.remove(at);
            self.front = self.front.saturating_sub(usize::from(at <= self.front));
        }
    }

    pub fn is_busy(&self) -> bool {
        let is_checked = self.checked.as_ref().is_some_and(|checked| Arc::ptr_eq(checked, &self.document.world));
        !is_checked
            || self.checking.is_some()
            || self.stage == Stage::Drawing && self.sheet().is_some_and(Sheet::is_busy)
            || self.running.is_some()
            || self.preview.is_busy()
            || self.play.as_ref().is_some_and(Play::is_busy)
    }

    /// Brings everything that is derived from the world up to date. Returns an error from background work, if any.
    pub fn refresh(&mut self, context: &Context, index: &Index) -> Option<String> {
        let world = self.document.world.clone();
        let mut error = self.document.autosaver.take_trouble();
        if !self.checked.as_ref().is_some_and(|checked| Arc::ptr_eq(checked, &world)) && self.checking.is_none() {
            let world = self.checked.insert(world.clone()).clone();
            self.checking = Some(Task::spawn(context, move |_| Some(check::world(&world))));
        }
        while let Some(at) = self.sheets.iter().position(|sheet| world.plot(&sheet.item).is_none()) {
            self.close_sheet(at);
        }
        self.inspected.take_if(|item| !item.name.is_empty() && !world.contains(item));
        match finished(&mut self.checking) {
            Some(Ok(problems)) => {
                self.problems = problems;
                context.request_repaint();
            }
            Some(Err(message)) => error = Some(message),
            None => {}
        }
        error = self.collect_plans().or(error);
        if let Some(sheet) = self.sheets.get_mut(self.front).filter(|_| self.stage == Stage::Drawing) {
            error = sheet.refresh(context, &world, index, &self.problems).err().or(error);
        }
        self.review.iter_mut().filter(|_| self.stage == Stage::Review).for_each(|review| review.refresh(context));
        if self.tab == Tab::Play
            && self.start_play().is_some()
            && let Some(mut play) = self.play.take()
        {
            error = play.refresh(context).or(error);
            self.canvas().into_iter().for_each(|canvas| play.mark(canvas));
            self.play = Some(play);
        }
        error
    }
}
