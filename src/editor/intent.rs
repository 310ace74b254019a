//! What views can ask for.

use std::path::PathBuf;

use eframe::egui::Id;

use super::commands::Command;
use super::dialogs::Dialog;
use super::kit::theme::Colours;
use super::session::Asked;
use crate::world::drawing::Refusal;
use crate::world::{Index, Item, Name, World};

/// An edit, which may say what to do next.
pub type Change = Box<dyn FnOnce(&mut World) -> Result<Option<Intent>, Refusal>>;

/// What replaces the open world.
#[derive(Clone)]
pub enum Destination {
    Start,
    Empty,
    Starter,
    Sample(usize),
    Tour(usize),
    File(PathBuf),
    Imported(Box<World>, Vec<String>),
    Rescued(usize),
    Exit,
}

/// What a path is being asked for.
#[derive(Clone)]
pub enum Purpose {
    Open,
    /// Where to go once the world is saved.
    SaveAs(Option<Destination>),
    Export {
        bytes: std::sync::Arc<Vec<u8>>,
        file_name: String,
    },
}

pub enum Intent {
    Run(Command),
    /// Edits with the same id, one after another, are one undo step.
    Edit(Option<Id>, Change),
    Rename(Item, Name),
    Open(Item),
    /// Opens a canvas as part of the one that is open, which stays in the breadcrumbs.
    Enter(Item),
    Select(Vec<Name>),
    /// Shows a card, on this canvas or on the one in view.
    Reveal(Option<Item>, Name),
    Plan(Asked),
    Accept {
        name: Name,
    },
    PlayFrom(Name),
    Show(Dialog),
    Notice(String),
    /// Asks about unsaved work first.
    GoTo(Destination),
    /// Does not ask.
    Leave(Destination),
    SaveThen(Option<Destination>),
    AskForPath(Purpose),
    UsePath(Purpose, PathBuf),
}

/// What every view is given.
pub struct Cx<'a> {
    pub index: &'a Index<'a>,
    pub colours: Colours,
    pub intents: Vec<Intent>,
    /// Set while a text field is being typed in, so that its edits make one undo step.
    pub typing: Option<Id>,
}

impl<'a> Cx<'a> {
    pub fn world(&self) -> &'a World {
        self.index.world
    }

    pub fn ask(&mut self, intent: Intent) {
        self.intents.push(intent);
    }

    pub fn try_edit(&mut self, change: impl FnOnce(&mut World) -> Result<Option<Intent>, Refusal> + 'static) {
        self.intents.push(Intent::Edit(self.typing, Box::new(change)));
    }

    pub fn edit(&mut self, change: impl FnOnce(&mut World) + 'static) {
        self.try_edit(|world| {
            change(world);
            Ok(None)
        });
    }
}
