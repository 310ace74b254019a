//! The fields that several forms share.

use std::fmt::Display;
use std::str::FromStr;

use eframe::egui::{Align, Key, KeyboardShortcut, Label, Layout, Modifiers, RichText, TextEdit, Ui, vec2};

use super::entry::Entry;
use crate::editor::intent::{Cx, Intent};
use crate::editor::kit::picker::{Choice, Picked, dropdown};
use crate::editor::kit::theme::ROW;
use crate::editor::kit::widgets::{Icon, flat, from_right, hint, icon_button, rest, section, text_field};
use crate::world::drawing::Sort;
use crate::world::{
    Fields, Item, Kind, Line, Name, Param, QUEST, SyntaxError, THING, Type, Writing, capitalised, valid_name,
};

pub fn labelled<R>(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let line = ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(vec2(84.0, ROW), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(84.0);
            ui.add(Label::new(RichText::new(label).weak()).truncate());
        });
        rest(ui, contents)
    });
    line.inner
}

/// A line with a button that removes it. Returns whether that was pressed.
pub fn removable<R>(ui: &mut Ui, what: &str, contents: impl FnOnce(&mut Ui) -> R) -> (R, bool) {
    from_right(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let is_removed = icon_button(ui, Icon::X, &format!("Remove {what}")).clicked();
        (rest(ui, contents), is_removed)
    })
}

/// A removable line for each element.
pub fn rows<T>(
    ui: &mut Ui,
    salt: &str,
    list: &mut Vec<T>,
    what: impl Fn(&T) -> String,
    mut line: impl FnMut(&mut Ui, &mut T),
) {
    let mut at = 0;
    list.retain_mut(|element| {
        at += 1;
        !ui.push_id((salt, at), |ui| removable(ui, &what(element), |ui| line(ui, element)).1).inner
    });
}

/// Text that takes effect as it is typed.
pub fn text(ui: &mut Ui, cx: &mut Cx, name: &str, placeholder: &str, text: &mut String) {
    let field = TextEdit::multiline(text)
        .id_salt(name)
        .desired_rows(1)
        .return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter))
        .hint_text(placeholder.to_owned());
    let response = ui.add(text_field(ui, field)).accessible_name(name);
    cx.typing = response.changed().then_some(response.id).or(cx.typing);
}

pub fn titled_text(ui: &mut Ui, cx: &mut Cx, name: &str, placeholder: &str, value: &mut String) {
    section(ui, name);
    text(ui, cx, name, placeholder, value);
}

/// One of some names. `None` if nothing was picked this frame.
pub fn pick(ui: &mut Ui, name: &str, current: &str, options: impl Fn() -> Vec<Name>) -> Option<Name> {
    let choices = || options().into_iter().map(|option| Choice::new(option, "")).collect();
    if let Picked::Existing(at) = dropdown(ui, name, current, choices, None)? {
        options().get(at).cloned()
    } else {
        None
    }
}

pub fn pick_optional(ui: &mut Ui, name: &str, none: &str, value: &mut Option<Name>, options: impl Fn() -> Vec<Name>) {
    if let Some(picked) = pick(ui, name, value.as_deref().unwrap_or(none), || [vec![none.into()], options()].concat()) {
        *value = Some(picked).filter(|picked| picked != none);
    }
}

pub fn names(cx: &Cx, kind: Kind) -> Vec<Name> {
    cx.world().names(kind).into_iter().cloned().collect()
}

/// A type, which can be made on the spot.
pub fn pick_type(ui: &mut Ui, cx: &mut Cx, name: &str, current: &str) -> Option<Name> {
    let (world, basic) = (cx.world(), ["person", "item", "place"]);
    let unmade =
        Sort::ALL.into_iter().map(|(sort, _)| sort).filter(|&sort| world.type_named(basic[sort as usize]).is_none());
    let options: Vec<Name> = names(cx, Kind::Type)
        .into_iter()
        .chain(unmade.map(|sort| basic[sort as usize].into()))
        .chain([THING.into(), QUEST.into()])
        .collect();
    let picked = match dropdown(
        ui,
        name,
        current,
        || options.iter().map(|option| Choice::new(option.clone(), "")).collect(),
        Some("New type"),
    )? {
        Picked::Existing(at) => options[at].clone(),
        Picked::New(typed) => valid_name(&typed).ok()?,
    };
    ensure_type(cx, &picked);
    Some(picked)
}

fn ensure_type(cx: &mut Cx, name: &Name) {
    if cx.index.type_named(name).is_none() && name != THING && name != QUEST {
        let kind = Type { name: name.clone(), person: name == "person", ..Type::default() };
        cx.edit(move |world| world.types.push(kind));
    }
}

/// Who or what fills a slot of a type: one of `slots`, an object, or a new object.
pub fn pick_filler(ui: &mut Ui, cx: &mut Cx, name: &str, current: &str, kind: &Name, slots: &[Param]) -> Option<Name> {
    let index = cx.index;
    let all = slots.iter().map(|slot| &slot.name).chain(index.world.names(if kind == QUEST {
        Kind::Quest
    } else {
        Kind::Object
    }));
    let fits = |name: &Name| index.type_of(name, slots).is_some_and(|own| index.is_a(own, kind));
    let could_become = |name: &Name| index.object(name).is_some_and(|object| index.is_a(kind, &object.kind));
    let options = std::cell::LazyCell::new(|| Vec::from_iter(all.filter(|name| fits(name) || could_become(name))));
    let detail = |name: &Name| {
        if fits(name) { index.type_of(name, slots).unwrap_or_default().to_owned() } else { format!("becomes {kind}") }
    };
    let choices = || options.iter().map(|name| Choice::new(name.as_str(), detail(name))).collect();
    let creation = format!("New {kind}");
    let picked = match dropdown(ui, name, current, choices, (kind != QUEST).then_some(creation.as_str()))? {
        Picked::Existing(at) => options[at].clone(),
        Picked::New(typed) => match index.world.free_name(Kind::Object, &typed) {
            Ok(name) => name,
            Err(refusal) => {
                cx.ask(Intent::Notice(refusal));
                return None;
            }
        },
    };
    if !fits(&picked) {
        let (name, kind) = (picked.clone(), kind.clone());
        cx.edit(move |world| world.add_object(&name, kind));
    }
    Some(picked)
}

/// A list of names, added to from a picker.
pub fn name_list(ui: &mut Ui, title: &str, list: &mut Vec<Name>, options: impl Fn() -> Vec<Name>) {
    section(ui, title);
    rows(ui, title, list, Name::to_string, |ui, name| drop(ui.label(name.as_str())));
    let picked = pick(ui, &format!("Add to {title}"), "Add…", || {
        options().into_iter().filter(|option| !list.contains(option)).collect()
    });
    list.extend(picked);
}

pub fn pair_list(ui: &mut Ui, title: &str, list: &mut Vec<(Name, Name)>, options: impl Fn() -> Vec<Name>) {
    section(ui, title);
    rows(
        ui,
        title,
        list,
        |(first, second)| format!("{first} and {second}"),
        |ui, (first, second)| {
            ui.columns(2, |uis| {
                for ((ui, value), name) in uis.iter_mut().zip([first, second]).zip(["First", "Second"]) {
                    pick(ui, &format!("{name} of the pair"), value, &options)
                        .into_iter()
                        .for_each(|picked| *value = picked);
                }
            });
        },
    );
    if let Some(first) = pick(ui, &format!("Add to {title}"), "Add…", &options) {
        list.push((first.clone(), options().into_iter().find(|other| *other != first).unwrap_or(first)));
    }
}

/// A list of short phrases, such as rules.
pub fn phrases<T: FromStr<Err = SyntaxError> + Display>(
    ui: &mut Ui,
    cx: &mut Cx,
    title: &str,
    placeholder: &str,
    list: &mut Vec<T>,
) {
    let read = |text: &str| text.parse::<T>().map_err(|error| capitalised(&error.cause) + ".");
    section(ui, title);
    rows(ui, title, list, T::to_string, |ui, phrase| {
        Entry::new(title, &phrase.to_string()).code().show(ui, cx, read).into_iter().for_each(|new| *phrase = new)
    });
    list.extend(Entry::new(&format!("Add to {title}"), "").code().placeholder(placeholder).show(ui, cx, read));
}

/// Words with commas between them.
pub fn word_list(ui: &mut Ui, cx: &mut Cx, title: &str, placeholder: &str, list: &mut Vec<Name>) {
    let read = |text: &str| {
        text.split(',')
            .filter(|word| !word.trim().is_empty())
            .map(valid_name)
            .collect::<Result<_, _>>()
            .map_err(|error| error.to_string())
    };
    section(ui, title);
    Entry::new(title, &list.join(", "))
        .placeholder(placeholder)
        .show(ui, cx, read)
        .into_iter()
        .for_each(|words| *list = words);
}

/// The typed slots of an item. `others` are in scope too, so their names are taken.
pub fn slots(ui: &mut Ui, cx: &mut Cx, title: &str, owner: &Item, list: &mut Vec<Param>, others: &[Param]) {
    let taken: Vec<Name> = list.iter().chain(others).map(|slot| slot.name.clone()).collect();
    let read = |text: &str| {
        let slot = format!("?{}", text.trim().trim_start_matches('?'))
            .parse::<Param>()
            .map_err(|error| capitalised(&error.cause) + ".")?;
        if taken.contains(&slot.name) {
            Err(format!("There is a slot called {} already.", slot.name))
        } else {
            Ok(slot)
        }
    };
    section(ui, title);
    rows(
        ui,
        title,
        list,
        |slot| slot.name.to_string(),
        |ui, slot| {
            ui.columns(2, |uis| {
                if let Some(new) =
                    Entry::new(&format!("Slot {}", slot.name), &slot.name).code().show(&mut uis[0], cx, read)
                {
                    let (owner, old) = (owner.clone(), slot.name.clone());
                    cx.edit(move |world| world.rename_slot(&owner, &old, &new.name));
                }
                pick_type(&mut uis[1], cx, &format!("Type of {}", slot.name), &slot.kind)
                    .into_iter()
                    .for_each(|kind| slot.kind = kind);
            });
        },
    );
    if let Some(mut slot) =
        Entry::new(&format!("Add to {title}"), "").code().placeholder("?who: person").show(ui, cx, read)
    {
        let namesake = cx.index.type_named(&slot.name[1..]).filter(|_| slot.kind == THING);
        slot.kind = namesake.map_or(slot.kind, |kind| kind.name.clone());
        ensure_type(cx, &slot.kind);
        list.push(slot);
    }
}

pub fn roles(ui: &mut Ui, cx: &mut Cx, slots: &mut [Param]) {
    section(ui, "The part that each slot plays");
    for slot in slots {
        let read = |text: &str| {
            Some(text)
                .filter(|text| !text.trim().is_empty())
                .map(|text| valid_name(&crate::world::loose(text)))
                .transpose()
                .map_err(|error| error.to_string())
        };
        let (name, current) = (format!("Role of {}", slot.name), slot.role.clone().unwrap_or_default());
        labelled(ui, &slot.name, |ui| {
            Entry::new(&name, &current).placeholder("agent, theme, source, goal").show(ui, cx, read)
        })
        .into_iter()
        .for_each(|role| slot.role = role);
    }
}

pub fn writing(ui: &mut Ui, cx: &mut Cx, writing: &mut Writing, slots: &[Param]) {
    titled_text(ui, cx, "Objective", "What the player is told to do", &mut writing.objective);
    titled_text(ui, cx, "Journal", "What the journal says afterwards", &mut writing.journal);
    section(ui, "Dialogue");
    let index = cx.index;
    let people = || {
        let all = slots.iter().map(|slot| &slot.name).chain(index.world.names(Kind::Object));
        all.filter(|name| index.type_of(name, slots).is_some_and(|kind| index.is_person(kind))).cloned().collect()
    };
    rows(
        ui,
        "dialogue",
        &mut writing.dialogue,
        |line| format!("line {}", line.id),
        |ui, line| {
            pick_optional(ui, &format!("Speaker of line {}", line.id), "Narrator", &mut line.speaker, people);
            text(ui, cx, &format!("Line {}", line.id), "What is said", &mut line.text);
        },
    );
    if flat(ui, Icon::Plus, "Add a line").clicked() {
        writing.dialogue.push(Line::default());
        writing.number_lines();
    }
}

/// A note, and the team's own key/value data.
pub fn extras(ui: &mut Ui, cx: &mut Cx, note: &mut String, fields: &mut Fields) {
    titled_text(ui, cx, "Note", "For your team", note);
    section(ui, "Your own fields");
    fields.retain(|key, value| {
        !removable(ui, key, |ui| labelled(ui, key, |ui| text(ui, cx, &format!("Value of {key}"), "value", value))).1
    });
    let key = Entry::new("Add a field", "").placeholder("xp").show(ui, cx, |key| Ok(key.trim().to_owned()));
    key.filter(|key| !key.is_empty()).map(|key| fields.entry(key).or_default());
}

pub fn switch(ui: &mut Ui, value: &mut bool, label: &str, meaning: &str) {
    ui.checkbox(value, label).on_hover_text(meaning);
}

/// What most authors never need starts folded.
pub fn more(ui: &mut Ui, title: &str, advice: &str, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(8.0);
    eframe::egui::CollapsingHeader::new(title).show_unindented(ui, |ui| {
        if !advice.is_empty() {
            hint(ui, advice);
        }
        contents(ui);
    });
}
