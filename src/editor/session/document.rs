//! The open world, with its history and its file.

use std::sync::Arc;

use eframe::egui::Id;

use super::autosaver::Autosaver;
use crate::store::{Error, WorldFile};
use crate::world::World;

/// Each undo step is a whole world, so a huge world keeps fewer.
const STEPS_REMEMBERED: usize = 600_000;
const FEWEST_UNDOS: usize = 100;

pub struct Document {
    pub world: Arc<World>,
    pub file: Option<WorldFile>,
    /// The world as it was opened or last saved. `None` for work that was never safe.
    saved: Option<Arc<World>>,
    undo: Vec<Arc<World>>,
    redo: Vec<Arc<World>>,
    /// The field whose typing made the last undo step.
    typing: Option<Id>,
    pub autosaver: Autosaver,
}

impl Document {
    pub fn new(world: World, file: Option<WorldFile>, is_safe: bool, autosaver: Autosaver) -> Self {
        let world = Arc::new(world);
        let document = Self {
            saved: is_safe.then(|| world.clone()),
            world,
            file,
            undo: Vec::new(),
            redo: Vec::new(),
            typing: None,
            autosaver,
        };
        document.keep_safe();
        document
    }

    pub fn name(&self) -> String {
        let file = self.file.as_ref().and_then(|file| file.path.file_name());
        file.map_or(self.world.title.clone(), |name| name.to_string_lossy().into_owned())
    }

    pub fn is_dirty(&self) -> bool {
        !self.saved.as_ref().is_some_and(|saved| Arc::ptr_eq(saved, &self.world))
    }

    fn keep_safe(&self) {
        self.autosaver.keep(self.is_dirty().then(|| (self.world.clone(), self.file.clone())));
    }

    pub fn commit(&mut self, world: World, typing: Option<Id>) {
        if world == *self.world {
            return;
        }
        let continues = typing.is_some() && typing == self.typing && self.is_dirty();
        let old = std::mem::replace(&mut self.world, Arc::new(world));
        self.undo.extend((!continues).then_some(old));
        let size = 100
            + self.world.actions.len()
            + self.world.storylines.iter().map(|storyline| storyline.plot.steps.len()).sum::<usize>();
        self.undo.drain(..self.undo.len().saturating_sub((STEPS_REMEMBERED / size).max(FEWEST_UNDOS)));
        (self.redo, self.typing) = (Vec::new(), typing);
        self.keep_safe();
    }

    pub fn can_travel(&self, is_back: bool) -> bool {
        !(if is_back { &self.undo } else { &self.redo }).is_empty()
    }

    /// Undoes, or redoes.
    pub fn travel(&mut self, is_back: bool) {
        let (from, to) = if is_back { (&mut self.undo, &mut self.redo) } else { (&mut self.redo, &mut self.undo) };
        to.extend(from.pop().map(|world| std::mem::replace(&mut self.world, world)));
        self.typing = None;
        self.keep_safe();
    }

    pub fn save(&mut self, mut file: WorldFile) -> Result<(), Error> {
        file.save(&self.world)?;
        (self.file, self.saved) = (Some(file), Some(self.world.clone()));
        self.keep_safe();
        Ok(())
    }

    /// Takes the file's contents as they now are. What was in the editor stays one undo away.
    pub fn reload(&mut self) -> Result<(), Error> {
        let Some(opened) = self.file.as_ref().map(|file| WorldFile::open(&file.path)).transpose()? else {
            return Ok(());
        };
        self.commit(opened.world, None);
        (self.file, self.saved) = (Some(opened.file), Some(self.world.clone()));
        self.keep_safe();
        Ok(())
    }
}
