//! Dialogs in which files are named by typing or dropping.

use std::path::{Path, PathBuf};

use eframe::egui::{Key, Label, RichText, ScrollArea, TextEdit, Ui};

use super::confirm;
use crate::editor::intent::{Cx, Destination, Intent, Purpose};
use crate::editor::kit::task::{Task, finished};
use crate::editor::kit::widgets::{Icon, from_right, heading, hint, icon_button, prose, section, text_field};
use crate::store;
use crate::world::World;

/// A path as people paste it, in quotes or not.
fn path_of(typed: &str) -> PathBuf {
    PathBuf::from(typed.trim().trim_matches('"'))
}

pub fn typed_path(ui: &mut Ui, cx: &mut Cx, purpose: &Purpose, typed: &mut String) {
    let (title, verb) = match purpose {
        Purpose::Open => ("Open a world", "Open"),
        Purpose::SaveAs(_) => ("Save the world as", "Save"),
        Purpose::Export { .. } => ("Export to", "Save"),
    };
    heading(ui, title);
    hint(ui, "Type the file's path, or drop the file here.");
    let is_entered = ui.input_mut(|input| input.consume_key(Default::default(), Key::Enter));
    ui.add(text_field(ui, TextEdit::singleline(typed))).accessible_name("Path").request_focus();
    let path = path_of(typed);
    let replaces = !matches!(purpose, Purpose::Open) && path.is_file();
    if replaces {
        prose(ui, RichText::new("That file exists.").color(cx.colours.warning));
    }
    if confirm(ui, if replaces { "Replace it" } else { verb }, !typed.trim().is_empty()) || is_entered && !replaces {
        cx.ask(Intent::UsePath(purpose.clone(), path));
    }
}

type Imported = Result<(World, Vec<String>), String>;

#[derive(Default)]
pub struct Import {
    typed: [String; 3],
    task: Option<Task<Imported>>,
    error: Option<String>,
}

impl Import {
    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    pub fn take(&mut self, path: &Path) {
        self.typed
            .iter_mut()
            .find(|typed| typed.is_empty())
            .into_iter()
            .for_each(|typed| *typed = path.display().to_string());
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, can_browse: bool) {
        heading(ui, "Import PDDL or HDDL");
        hint(ui, "Choose each file, type its path, or drop the files here in this order.");
        for (typed, name) in self.typed.iter_mut().zip(["Domain", "Problem", "Plan, if you have one"]) {
            section(ui, name);
            from_right(ui, |ui| {
                if can_browse && icon_button(ui, Icon::FolderOpen, &format!("Choose the file: {name}")).clicked() {
                    rfd::FileDialog::new().pick_file().into_iter().for_each(|path| *typed = path.display().to_string());
                }
                ui.add(text_field(ui, TextEdit::singleline(typed))).accessible_name(name);
            });
        }
        match finished(&mut self.task).map(Result::flatten) {
            Some(Ok((world, warnings))) => cx.ask(Intent::GoTo(Destination::Imported(Box::new(world), warnings))),
            Some(Err(error)) => self.error = Some(error),
            None => {}
        }
        if let Some(error) = &self.error {
            ScrollArea::vertical()
                .max_height(200.0)
                .show(ui, |ui| ui.add(Label::new(RichText::new(error).monospace().color(cx.colours.danger)).wrap()));
        }
        if confirm(ui, "Import", self.task.is_none() && self.typed[..2].iter().all(|typed| !typed.is_empty())) {
            let [domain, problem, plan] = self.typed.each_ref().map(|typed| path_of(typed));
            let import = move || {
                store::import(&domain, &problem, Some(plan.as_path()).filter(|plan| !plan.as_os_str().is_empty()))
            };
            self.task = Some(Task::spawn(ui.ctx(), move |_| Some(import().map_err(|error| error.to_string()))));
        }
    }
}
