//! Lists of conditions, typed with completion. What a condition mentions is created on the spot.

use eframe::egui::Ui;

use super::entry::{Entry, Suggestion};
use super::fields::removable;
use crate::editor::intent::Cx;
use crate::editor::kit::widgets::section;
use crate::samples;
use crate::world::drawing::Sort;
use crate::world::{
    Condition, Index, Kind, Name, Param, QUEST, QUEST_COMPLETE, THING, World, capitalised, is_variable, listed, loose,
};

const MOST_SUGGESTIONS: usize = 8;
/// A longer list shows its last lines, and the rest on request.
const LONG_LIST: usize = 14;

fn is_unknown(index: &Index, arg: &Name) -> bool {
    !is_variable(arg) && index.type_of(arg, &[]).is_none()
}

fn suggestions(index: &Index, slots: &[Param], text: &str) -> Vec<Suggestion> {
    let (world, cut) = (index.world, text.rfind(['(', ',']).map(|at| at + 1));
    let fits = |name: &str, typed: &str| loose(name).contains(&loose(typed));
    if let Some(condition) =
        text.parse().ok().filter(|_| text.trim_end().ends_with(')')).map(|typed| index.respelled(&typed, slots))
    {
        let mut new: Vec<String> =
            condition.args.iter().filter(|arg| is_unknown(index, arg)).map(|arg| format!("“{arg}”")).collect();
        new.extend(index.wanted_types(&condition).is_none().then(|| format!("the fact “{}”", condition.predicate)));
        let remark = if new.is_empty() {
            format!("{}. Press Enter.", capitalised(&index.clause(&condition)))
        } else {
            format!("Enter creates {}.", listed(new))
        };
        let creations = condition
            .args
            .iter()
            .filter(|arg| is_unknown(index, arg))
            .flat_map(|arg| Sort::ALL.map(|(sort, _)| Suggestion::Creation(arg.clone(), sort)));
        return [Suggestion::Remark(remark)].into_iter().chain(creations).collect();
    }
    let Some((before, typed)) = cut.map(|cut| text.split_at(cut)) else {
        let (not, typed) = text.trim_start().strip_prefix("not ").map_or(("", text), |rest| ("not ", rest));
        let known = world.predicates.iter().chain(
            samples::library()
                .predicates
                .iter()
                .filter(|model| typed.len() > 1 && world.predicate(&model.name).is_none()),
        );
        let mut names: Vec<&str> = known
            .map(|predicate| predicate.name.as_str())
            .chain([QUEST_COMPLETE])
            .filter(|name| fits(name, typed))
            .collect();
        names.sort_by_key(|name| !loose(name).starts_with(&loose(typed)));
        return names
            .into_iter()
            .take(MOST_SUGGESTIONS)
            .map(|name| Suggestion::Completion(name.to_owned(), format!("{not}{name}(")))
            .collect();
    };
    let Ok(so_far) = format!("{before}_)").parse::<Condition>().map(|typed| index.respelled(&typed, slots)) else {
        return Vec::new();
    };
    let wanted = index.wanted_types(&so_far).unwrap_or_default();
    let (kind, close) = (
        wanted.get(so_far.args.len() - 1).map_or(THING, Name::as_str),
        if so_far.args.len() == wanted.len() { ")" } else { ", " },
    );
    let fillers =
        slots.iter().map(|slot| &slot.name).chain(world.names(if kind == QUEST { Kind::Quest } else { Kind::Object }));
    let fillers =
        fillers.filter(|name| fits(name, typed) && index.type_of(name, slots).is_some_and(|own| index.is_a(own, kind)));
    let space = if before.ends_with(',') { " " } else { "" };
    fillers
        .take(MOST_SUGGESTIONS)
        .map(|name| Suggestion::Completion(name.to_string(), format!("{before}{space}{name}{close}")))
        .collect()
}

fn understood(index: &Index, slots: Option<&[Param]>, text: &str) -> Result<Condition, String> {
    let typed = text.parse::<Condition>().map_err(|error| capitalised(&error.cause) + ".")?;
    let condition = index.respelled(&typed, slots.unwrap_or_default());
    if let Some(slot) = condition.args.iter().find(|arg| is_variable(arg) && slots.is_none()) {
        return Err(format!("Say who or what `{slot}` is. Slots belong in actions, recipes and frames."));
    }
    let Some(wanted) = index.wanted_types(&condition) else { return Ok(condition) };
    if wanted.len() != condition.args.len() {
        return Err(format!("`{}` takes {}, not {}.", condition.predicate, wanted.len(), condition.args.len()));
    }
    for (arg, kind) in condition.args.iter().zip(&wanted) {
        match index.type_of(arg, slots.unwrap_or_default()) {
            Some(own) if !index.is_a(own, kind) && (is_variable(arg) || !index.is_a(kind, own)) => {
                return Err(format!(
                    "`{arg}` is of type {own}, but {kind} is wanted there. Change its type, or make {own} a kind of {kind}."
                ));
            }
            None if kind == QUEST && !is_variable(arg) => return Err(format!("There is no quest called `{arg}`.")),
            _ => {}
        }
    }
    Ok(condition)
}

pub struct Conditions<'c> {
    title: &'c str,
    placeholder: &'c str,
    /// The slots in scope. Without any, the conditions must be about particular objects.
    slots: Option<&'c [Param]>,
}

impl<'c> Conditions<'c> {
    pub fn new(title: &'c str, placeholder: &'c str) -> Self {
        Self { title, placeholder, slots: None }
    }

    pub fn with_slots(self, slots: &'c [Param]) -> Self {
        Self { slots: Some(slots), ..self }
    }

    /// Returns the slots that a new condition brings.
    pub fn show(self, ui: &mut Ui, cx: &mut Cx, conditions: &mut Vec<Condition>) -> Vec<Param> {
        let (index, slots) = (cx.index, self.slots.unwrap_or_default());
        section(ui, self.title);
        let suggest = |text: &str| suggestions(index, slots, text);
        let all = ui.scope_id().with((self.title, "all"));
        let mut first = if ui.data(|data| data.get_temp(all)).unwrap_or(false) {
            0
        } else {
            conditions.len().saturating_sub(LONG_LIST)
        };
        if first > 0 && ui.button(format!("Show {first} more")).clicked() {
            ui.data_mut(|data| data.insert_temp(all, true));
            first = 0;
        }
        let (mut entered, mut removed) = (None, None);
        for (at, condition) in conditions.iter().enumerate().skip(first) {
            let text = condition.to_string();
            let (new, is_removed) = ui
                .push_id((self.title, at), |ui| {
                    removable(ui, &text, |ui| {
                        Entry::new(&format!("{}: {text}", self.title), &text).completing(&suggest).show(
                            ui,
                            cx,
                            |text| understood(index, self.slots, text),
                        )
                    })
                })
                .inner;
            (entered, removed) = (entered.or(new.map(|new| (at, new))), removed.or(is_removed.then_some(at)));
        }
        let name = format!("Add to {}", self.title);
        let new = Entry::new(&name, "")
            .placeholder(self.placeholder)
            .completing(&suggest)
            .show(ui, cx, |text| understood(index, self.slots, text));
        let Some((at, condition)) = entered.or(new.map(|new| (conditions.len(), new))) else {
            removed.map(|at| conditions.remove(at));
            return Vec::new();
        };
        let is_new = !conditions.contains(&condition);
        conditions.splice(at..(at + 1).min(conditions.len()), is_new.then(|| condition.clone()));
        let mut vocabulary = World {
            types: index.world.types.clone(),
            objects: index.world.objects.clone(),
            predicates: index.world.predicates.clone(),
            ..World::default()
        };
        let (added, slots) = (vocabulary.declare(&condition, slots, samples::library()), slots.to_vec());
        cx.edit(move |world| drop(world.declare(&condition, &slots, samples::library())));
        added
    }
}
