//! One box that finds commands, anything in the world, and steps.

use eframe::egui::Ui;

use crate::editor::Editor;
use crate::editor::commands::Command;
use crate::editor::forms::kind_look;
use crate::editor::intent::{Cx, Intent};
use crate::editor::kit::picker::{Choice, Picked, Picker};
use crate::world::{Index, Item, Kind, Name};

enum Target {
    Command(Command),
    Item(Item),
    Step(Item, Name),
}

pub struct Search {
    targets: Vec<Target>,
    choices: Vec<Choice>,
    picker: Picker,
}

impl Search {
    pub fn new(editor: &Editor, index: &Index) -> Self {
        let commands = Command::all().filter(|&command| editor.can(command) && command != Command::Search);
        let mut found: Vec<_> =
            commands.map(|command| (Target::Command(command), Choice::new(command.label(), "command"))).collect();
        for &kind in Kind::ALL {
            found.extend(index.world.names(kind).into_iter().map(|name| {
                (Target::Item(Item::new(kind, name.clone())), Choice::new(name.as_str(), kind_look(kind).1))
            }));
        }
        for canvas in index.world.canvases() {
            for step in index.world.plot(&canvas).into_iter().flat_map(|plot| &plot.steps) {
                let texts = [&step.note, &step.writing.objective, &step.writing.journal]
                    .into_iter()
                    .chain(step.writing.dialogue.iter().map(|line| &line.text));
                let keywords = texts.map(String::as_str).collect::<Vec<_>>().join(" ");
                found.push((
                    Target::Step(canvas.clone(), step.id.clone()),
                    Choice { keywords, ..Choice::new(index.title(step), format!("in {}", canvas.name)) },
                ));
            }
        }
        let (targets, choices) = found.into_iter().unzip();
        Self { targets, choices, picker: Picker::default() }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if let Some(Picked::Existing(at)) =
            self.picker.show(ui, "Find a command, a name, a step or a line", &self.choices, None)
        {
            cx.ask(match &self.targets[at] {
                Target::Command(command) => Intent::Run(*command),
                Target::Item(item) => Intent::Open(item.clone()),
                Target::Step(canvas, id) => Intent::Reveal(Some(canvas.clone()), id.clone()),
            });
        }
    }
}
