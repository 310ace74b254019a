//! A line of text that only counts once it is entered and understood.

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{Button, EventFilter, FontSelection, Id, Key, Rect, RichText, TextEdit, TextStyle, Ui};

use crate::editor::intent::Cx;
use crate::editor::kit::theme;
use crate::editor::kit::widgets::{hint, prose, text_field};
use crate::world::Name;
use crate::world::drawing::Sort;

pub enum Suggestion {
    /// What to show, and what the text becomes.
    Completion(String, String),
    Creation(Name, Sort),
    Remark(String),
}

type Suggester<'s> = &'s dyn Fn(&str) -> Vec<Suggestion>;

pub struct Entry<'e> {
    name: &'e str,
    current: &'e str,
    placeholder: &'e str,
    font: FontSelection,
    suggest: Option<Suggester<'e>>,
    /// Leaving the field enters its text only if this says that it looks finished.
    is_finished: fn(&str) -> bool,
}

#[derive(Clone, Default)]
struct Typing {
    text: String,
    error: Option<String>,
    offers: Option<Rect>,
}

impl<'e> Entry<'e> {
    pub fn new(name: &'e str, current: &'e str) -> Self {
        Self { name, current, placeholder: "", font: TextStyle::Body.into(), suggest: None, is_finished: |_| true }
    }

    pub fn titled(self) -> Self {
        Self { font: theme::bold(15.0).into(), ..self }
    }

    pub fn placeholder(self, placeholder: &'e str) -> Self {
        Self { placeholder, ..self }
    }

    pub fn code(self) -> Self {
        Self { font: TextStyle::Monospace.into(), ..self }
    }

    pub fn completing(self, suggest: Suggester<'e>) -> Self {
        Self { suggest: Some(suggest), is_finished: |text| text.trim_end().ends_with(')'), ..self.code() }
    }

    pub fn show<T>(self, ui: &mut Ui, cx: &mut Cx, read: impl FnOnce(&str) -> Result<T, String>) -> Option<T> {
        let id = ui.scope_id().with((self.name, self.current));
        let mut typing: Typing = ui
            .data_mut(|data| data.remove_temp(id))
            .unwrap_or(Typing { text: self.current.to_owned(), ..Typing::default() });
        let is_started = typing.text != self.current;
        let completes = is_started && self.suggest.is_some();
        let keys = EventFilter { tab: completes, horizontal_arrows: true, vertical_arrows: true, escape: false };
        let wants_completion = completes
            && ui.memory(|memory| memory.has_focus(id))
            && ui.input_mut(|input| input.consume_key(Default::default(), Key::Tab));
        let example = if self.name.starts_with("Add") && !self.placeholder.is_empty() { "Add, such as " } else { "" };
        let placeholder = RichText::new(format!("{example}{}", self.placeholder))
            .size(12.0)
            .color(cx.colours.muted.gamma_multiply(0.75));
        let field =
            TextEdit::singleline(&mut typing.text).id(id).font(self.font).hint_text(placeholder).event_filter(keys);
        let response = ui.add(text_field(ui, field)).accessible_name(self.name);
        typing.error.take_if(|_| response.changed());
        let [is_entered, is_dropped] =
            [Key::Enter, Key::Escape].map(|key| response.lost_focus() && ui.input(|input| input.key_pressed(key)));
        if typing.text == self.current || is_dropped {
            return None;
        }
        let is_on_an_offer = typing.offers.is_some_and(|offers| ui.rect_contains_pointer(offers));
        if is_entered || response.lost_focus() && !is_on_an_offer && (self.is_finished)(&typing.text) {
            let read = read(&typing.text);
            if is_entered && (read.is_err() || self.current.is_empty()) {
                response.request_focus();
            }
            match read {
                Ok(value) => return Some(value),
                Err(error) => typing.error = Some(error),
            }
        }
        typing.error.iter().for_each(|error| drop(prose(ui, RichText::new(error).small().color(cx.colours.danger))));
        if let Some(suggest) = self.suggest.filter(|_| typing.error.is_none()) {
            let suggestions = suggest(&typing.text);
            typing.offers =
                Some(ui.scope(|ui| offer(ui, cx, id, &mut typing.text, suggestions, wants_completion)).response.rect);
        }
        ui.data_mut(|data| data.insert_temp(id, typing));
        None
    }
}

fn offer(ui: &mut Ui, cx: &mut Cx, field: Id, text: &mut String, suggestions: Vec<Suggestion>, mut takes_first: bool) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        ui.spacing_mut().item_spacing.x = 4.0;
        for suggestion in suggestions {
            let mut chip = |label: String| {
                ui.add(Button::new(RichText::new(label).small()).small().fill(cx.colours.hover)).clicked()
            };
            match suggestion {
                Suggestion::Completion(label, completed) if chip(label.clone()) || std::mem::take(&mut takes_first) => {
                    *text = completed
                }
                Suggestion::Creation(name, sort) if chip(format!("New {} “{name}”", Sort::ALL[sort as usize].1)) => {
                    cx.edit(move |world| {
                        let kind = world.type_for(sort);
                        world.add_object(&name, kind);
                    })
                }
                Suggestion::Remark(remark) => {
                    hint(ui, &remark);
                    ui.end_row();
                    continue;
                }
                _ => continue,
            }
            let mut state = TextEdit::load_state(ui.ctx(), field).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(text.chars().count()))));
            state.store(ui.ctx(), field);
            ui.memory_mut(|memory| memory.request_focus(field));
            ui.request_repaint();
        }
    });
}
