//! A list that is narrowed by typing.

use eframe::egui::{Button, Id, Key, Modifiers, Popup, PopupCloseBehavior, ScrollArea, Stroke, TextEdit, Ui, vec2};

use super::theme;
use super::widgets::{Icon, glyph, hint, row, text_field};

const MOST_SHOWN: usize = 60;

pub struct Choice {
    pub label: String,
    pub detail: String,
    /// More words to find it by.
    pub keywords: String,
}

impl Choice {
    pub fn new(label: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { label: label.into(), detail: detail.into(), keywords: String::new() }
    }
}

pub enum Picked {
    Existing(usize),
    /// What was typed.
    New(String),
}

#[derive(Clone, Default)]
pub struct Picker {
    query: String,
    cursor: usize,
    /// The query that `found` is for.
    searched: Option<String>,
    found: Vec<usize>,
}

impl Picker {
    fn search(&mut self, choices: &[Choice]) {
        // Matching is not fuzzy, since text that matches nothing is taken as the name of something new.
        let query = self.query.trim().to_lowercase();
        let place = |text: &str| query.split_whitespace().map(|word| text.find(word)).sum::<Option<usize>>();
        let rank = |choice: &Choice| {
            let label = choice.label.to_lowercase();
            let by_label = place(&label).map(|place| (usize::from(label != query), place));
            by_label.or_else(|| Some((2, place(&choice.keywords.to_lowercase())?)))
        };
        let mut scored: Vec<_> =
            choices.iter().enumerate().filter_map(|(at, choice)| Some((rank(choice)?, at))).collect();
        scored.sort_unstable();
        (self.found, self.cursor, self.searched) =
            (scored.into_iter().take(MOST_SHOWN).map(|(_, at)| at).collect(), 0, Some(self.query.clone()));
    }

    /// `creation` names what the typed text could become, such as "New action".
    pub fn show(&mut self, ui: &mut Ui, prompt: &str, choices: &[Choice], creation: Option<&str>) -> Option<Picked> {
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let field = ui
            .add(text_field(ui, TextEdit::singleline(&mut self.query).hint_text(prompt.to_owned())))
            .accessible_name(prompt);
        if !field.has_focus() {
            field.request_focus();
        }
        if self.searched.as_ref() != Some(&self.query) {
            self.search(choices);
        }
        let typed = self.query.trim();
        let creation = creation.filter(|_| !typed.is_empty());
        let count = self.found.len() + usize::from(creation.is_some());
        self.cursor = (self.cursor + usize::from(down)).saturating_sub(usize::from(up)).min(count.saturating_sub(1));
        let mut chosen = (enter && count > 0).then_some(self.cursor);
        ScrollArea::vertical().max_height(320.0).min_scrolled_height(160.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for at in 0..count {
                let response = match self.found.get(at).and_then(|&found| choices.get(found)) {
                    Some(choice) => row(ui, at == self.cursor, None, &choice.label, &choice.detail),
                    None => row(
                        ui,
                        at == self.cursor,
                        Some(glyph(Icon::Plus)),
                        &format!("{} “{typed}”", creation.unwrap_or_default()),
                        "",
                    ),
                };
                if at == self.cursor && (up || down) {
                    response.scroll_to_me(None);
                }
                chosen = chosen.or(response.clicked().then_some(at));
            }
            if count == 0 {
                hint(ui, if typed.is_empty() { "Type a name." } else { "Nothing matches." });
            }
        });
        chosen.map(|at| {
            self.found.get(at).map_or_else(|| Picked::New(typed.to_owned()), |&found| Picked::Existing(found))
        })
    }
}

/// A button that shows `current`, and opens a picker.
pub fn dropdown(
    ui: &mut Ui,
    name: &str,
    current: &str,
    choices: impl FnOnce() -> Vec<Choice>,
    creation: Option<&str>,
) -> Option<Picked> {
    let colours = theme::of(ui);
    let button = Button::new(current)
        .right_text(glyph(Icon::ChevronDown).weak())
        .stroke(Stroke::new(1.0, colours.border))
        .truncate();
    let response = ui.add(button.min_size(vec2(ui.available_width(), theme::ROW))).accessible_name(name);
    let id: Id = response.id.with("picker");
    let mut picker: Picker = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_default();
    let popup = Popup::from_toggle_button_response(&response).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let shown = popup.width(response.rect.width().max(240.0)).show(|ui| {
        let picked = picker.show(
            ui,
            if creation.is_none() { "Search" } else { "Search, or type a new name" },
            &choices(),
            creation,
        );
        if picked.is_some() {
            ui.close();
        } else {
            ui.data_mut(|data| data.insert_temp(id, picker));
        }
        picked
    });
    shown.and_then(|shown| shown.inner)
}
