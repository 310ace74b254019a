//! Everything that a player reads or hears, each line under a key that outlasts edits and replanning.

use rustc_hash::FxHashMap;

use super::escape::{identifier, one_line};
use crate::world::{Index, Name, Step, Writing, capitalised};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineKind {
    /// A step's sentence, or a quest's title.
    Text,
    Objective,
    Dialogue,
    Journal,
}

impl LineKind {
    pub fn word(self) -> &'static str {
        ["text", "objective", "dialogue", "journal"][self as usize]
    }
}

pub struct KeyedLine {
    pub key: String,
    pub kind: LineKind,
    pub speaker: Name,
    pub speaker_name: String,
    pub text: String,
}

impl KeyedLine {
    /// What stands before the colon when the line is shown. Empty for narration.
    pub fn lead(&self) -> String {
        match self.kind {
            LineKind::Objective | LineKind::Journal => capitalised(self.kind.word()),
            LineKind::Text | LineKind::Dialogue => one_line(&self.speaker_name),
        }
    }

    pub fn with_lead(&self) -> String {
        let lead = self.lead();
        if lead.is_empty() { self.text.clone() } else { format!("{lead}: {}", self.text) }
    }
}

/// Hands out each key once, even where a hand-edited world repeats an id.
pub struct LineKeeper<'a> {
    index: &'a Index<'a>,
    uses: FxHashMap<String, usize>,
}

impl<'a> LineKeeper<'a> {
    pub fn new(index: &'a Index<'a>) -> Self {
        Self { index, uses: FxHashMap::default() }
    }

    /// A step's sentence or title, then its quest's writing, then its own.
    pub fn lines_of(&mut self, step: &Step) -> Vec<KeyedLine> {
        let index = self.index;
        let own = format!("step.{}", identifier(&step.id));
        let quest = step.quest.as_ref().and_then(|name| index.quest(name));
        let quest = quest.map(|quest| (format!("quest.{}", identifier(&quest.name)), &quest.writing));
        let titled = quest.as_ref().filter(|_| step.text.is_empty()).map_or(&own, |(owner, _)| owner);
        let text = if index.is_abstract(step) { index.title(step) } else { index.sentence(step) };
        let mut lines = vec![self.line(format!("{titled}.text"), LineKind::Text, text)];
        for (owner, writing) in quest.into_iter().chain([(own, &step.writing)]) {
            lines.extend(self.written(&owner, step, writing));
        }
        lines
    }

    fn written(&mut self, owner: &str, step: &Step, writing: &Writing) -> Vec<KeyedLine> {
        let index = self.index;
        let mut writing = writing.clone();
        writing.number_lines();
        let fill = |text: &str| index.fill_for(step, text);
        let mut lines = vec![self.line(format!("{owner}.objective"), LineKind::Objective, fill(&writing.objective))];
        for spoken in &writing.dialogue {
            let key = format!("{owner}.line.{}", identifier(&spoken.id));
            let mut line = self.line(key, LineKind::Dialogue, fill(&spoken.text));
            if let Some(speaker) = &spoken.speaker {
                line.speaker = cast_as(index, step, speaker).clone();
                line.speaker_name = capitalised(&index.label(&line.speaker));
            }
            lines.push(line);
        }
        lines.push(self.line(format!("{owner}.journal"), LineKind::Journal, fill(&writing.journal)));
        lines.retain(|line| !line.text.trim().is_empty());
        lines
    }

    fn line(&mut self, key: String, kind: LineKind, text: String) -> KeyedLine {
        let uses = self.uses.entry(key.clone()).or_default();
        *uses += 1;
        let key = if *uses == 1 { key } else { format!("{key}.{uses}") };
        KeyedLine { key, kind, speaker: Name::default(), speaker_name: String::new(), text }
    }
}

/// Who speaks, where the author named one of the action's slots.
fn cast_as<'s>(index: &Index, step: &'s Step, speaker: &'s Name) -> &'s Name {
    let action = index.action(&step.call.name);
    let slot = action.and_then(|action| action.params.iter().position(|param| param.name == *speaker));
    slot.and_then(|at| step.call.args.get(at)).unwrap_or(speaker)
}
