//! The palette of steps that opens at the pointer.

use eframe::egui::{Pos2, Ui};

use crate::editor::intent::{Cx, Intent};
use crate::editor::kit::picker::{Choice, Picked, Picker};
use crate::editor::kit::widgets::hint;
use crate::editor::panels::drawing::in_place;
use crate::editor::session::Sheet;
use crate::layout::Point;
use crate::world::drawing::{End, Newcomer};
use crate::world::{Call, Condition, Index, Item, Kind, Step};

pub struct AddStep {
    pub on_screen: Pos2,
    corner: Point,
    /// The wire that was dropped, and whether the new step is to give.
    held: Option<(End, bool)>,
    newcomers: Vec<Newcomer>,
    choices: Vec<Choice>,
    picker: Picker,
}

impl AddStep {
    pub fn new(index: &Index, canvas: &Item, corner: Point, on_screen: Pos2, held: Option<(End, bool)>) -> Self {
        let (world, slots) = (index.world, index.open_slots(canvas));
        let wanted = held.as_ref().and_then(|(end, is_giver)| Some((end.condition.as_ref()?, *is_giver)));
        let (mut newcomers, mut choices) = (Vec::new(), Vec::new());
        for quest in world.quests.iter().filter(|_| canvas.kind != Kind::Frame) {
            let step = Step { call: quest.call.clone(), quest: Some(quest.name.clone()), ..Step::default() };
            let fits = |(condition, is_giver): (&Condition, bool)| {
                (if is_giver { index.gives(&step) } else { index.needs(&step) }).iter().any(|own| own.covers(condition))
            };
            if wanted.is_none_or(fits)
                && !world.plot(canvas).is_some_and(|plot| plot.steps.iter().any(|other| other.quest == step.quest))
            {
                newcomers.push(Newcomer::Quest(quest.name.clone()));
                choices.push(Choice {
                    keywords: quest.name.to_string(),
                    ..Choice::new(index.quest_title(&quest.name), "quest")
                });
            }
        }
        for action in world.actions.iter().filter(|action| !action.is_abstract || canvas.kind != Kind::Frame) {
            if wanted
                .is_none_or(|(condition, is_giver)| index.cast_to_fit(action, condition, is_giver, &slots).is_some())
            {
                let call = Call {
                    name: action.name.clone(),
                    args: action.params.iter().map(|param| param.name.clone()).collect(),
                };
                let title = index.title(&Step { call, ..Step::default() });
                newcomers.push(Newcomer::Action(action.name.clone()));
                choices.push(Choice {
                    keywords: action.name.to_string(),
                    ..Choice::new(title, if action.is_abstract { "task" } else { "" })
                });
            }
        }
        Self { on_screen, corner, held, newcomers, choices, picker: Picker::default() }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, sheet: Option<&Sheet>) {
        if let Some((End { condition: Some(condition), .. }, is_giver)) = &self.held {
            hint(
                ui,
                &format!(
                    "A step that {} that {}",
                    if *is_giver { "gives" } else { "needs" },
                    cx.index.clause(condition)
                ),
            );
        }
        let Some((picked, sheet)) =
            self.picker.show(ui, "Search, or type what happens", &self.choices, Some("New action")).zip(sheet)
        else {
            return;
        };
        let newcomer = match picked {
            Picked::Existing(at) => self.newcomers[at].clone(),
            Picked::New(text) => Newcomer::NewAction(text),
        };
        let (held, corner) = (self.held.take(), self.corner);
        cx.ask(in_place(sheet, move |world, canvas| {
            let id = match held {
                Some((end, is_giver)) => world.add_linked_step(canvas, &newcomer, &end, is_giver)?,
                None => world.add_step(canvas, &newcomer)?,
            };
            crate::layout::make_room(world, canvas, &id, corner);
            Ok(Some(Intent::Reveal(None, id)))
        }));
    }
}
