//! Asks for the name of something new, and makes it.

use eframe::egui::{Key, TextEdit, Ui};

use super::confirm;
use crate::editor::forms::{kind_look, pick};
use crate::editor::intent::{Cx, Intent};
use crate::editor::kit::widgets::{heading, hint, text_field};
use crate::editor::panels::drawing::in_place;
use crate::editor::session::Sheet;
use crate::world::drawing::Sort;
use crate::world::{Item, Kind, Name, capitalised};

const NEW_TASK: &str = "A new task of its own";

pub struct Naming {
    pub kind: Kind,
    pub typed: String,
    /// For a recipe or a quest: the abstract action, if it is one that exists.
    pub task: Option<Name>,
    pub sort: Sort,
    /// For a recipe made of steps: their cards, and whether it is to be a quest too.
    pub selection: Option<(Vec<Name>, bool)>,
    pub has_focused: bool,
}

impl Naming {
    pub fn new(kind: Kind) -> Self {
        Self { kind, typed: String::new(), task: None, sort: Sort::Character, selection: None, has_focused: false }
    }

    pub fn of_selection(cards: Vec<Name>) -> Self {
        Self { selection: Some((cards, true)), ..Self::new(Kind::Recipe) }
    }

    fn options(&mut self, ui: &mut Ui, cx: &Cx, sheet: Option<&Sheet>) {
        match (self.kind, &mut self.selection) {
            (_, Some((_, is_quest))) => {
                hint(ui, "Its characters and things become slots, so that it can be used again with others.");
                if sheet.is_some_and(|sheet| sheet.item.kind == Kind::Storyline) {
                    ui.checkbox(is_quest, "Make it a quest too");
                }
            }
            (Kind::Object, _) => drop(ui.horizontal(|ui| {
                Sort::ALL.map(|(sort, word)| ui.radio_value(&mut self.sort, sort, capitalised(word)))
            })),
            (Kind::Recipe | Kind::Quest, _) => {
                hint(
                    ui,
                    if self.kind == Kind::Quest {
                        "A quest is a named use of a task, with its own cast."
                    } else {
                        "A recipe is one way to do a task."
                    },
                );
                let tasks =
                    cx.world().actions.iter().filter(|action| action.is_abstract).map(|action| action.name.clone());
                let picked = pick(ui, "Which task", self.task.as_deref().unwrap_or(NEW_TASK), || {
                    [NEW_TASK.into()].into_iter().chain(tasks.clone()).collect()
                });
                picked.into_iter().for_each(|picked| self.task = Some(picked).filter(|picked| picked != NEW_TASK));
            }
            _ => {}
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, sheet: Option<&Sheet>) {
        heading(ui, &format!("New {}", kind_look(self.kind).1));
        let field =
            ui.add(text_field(ui, TextEdit::singleline(&mut self.typed).hint_text("Name"))).accessible_name("Its name");
        if !self.has_focused {
            field.request_focus();
            self.has_focused = !ui.is_sizing_pass();
        }
        let name = cx.world().free_name(self.kind, &self.typed);
        name.as_ref().err().filter(|_| !self.typed.is_empty()).inspect(|error| hint(ui, error));
        self.options(ui, cx, sheet);
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let (true, Ok(name)) = (confirm(ui, "Create", name.is_ok()) || is_entered, name) else { return };
        let (item, sort, task) = (Item::new(self.kind, name), self.sort, self.task.clone());
        match self.selection.take().zip(sheet) {
            Some(((cards, is_quest), sheet)) => {
                cx.ask(in_place(sheet, move |world, canvas| {
                    Ok(Some(Intent::Select(vec![world.make_recipe(canvas, &cards, &item.name, is_quest)?])))
                }));
            }
            None => cx.try_edit(move |world| {
                let enters = item.kind == Kind::Recipe && task.is_some();
                world.create(&item, sort, task);
                Ok(Some(if enters { Intent::Enter(item) } else { Intent::Open(item) }))
            }),
        }
    }
}
