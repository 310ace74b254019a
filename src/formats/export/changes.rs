//! An adaptation's changes, gathered under the reasons that they share.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::story::Story;
use crate::world::{Change, ChangeKind, capitalised};

pub struct Group<'a> {
    pub changes: Vec<&'a Change>,
    pub why: String,
}

/// All that was not left as it was. Changes with no reason come last, where no other's reason can seem to cover them.
pub fn grouped<'a>(story: &Story<'a>) -> Vec<Group<'a>> {
    let outcome = story.outcome;
    let steps = outcome.start.steps.iter().chain(&outcome.plot.steps);
    let quests: FxHashSet<&str> = steps.filter(|step| step.quest.is_some()).map(|step| step.id.as_str()).collect();
    let mut by_reason: IndexMap<&'a str, Vec<&'a Change>> = IndexMap::new();
    for change in outcome.changes.iter().filter(|change| change.kind != ChangeKind::Kept) {
        by_reason.entry(change.why.as_str()).or_default().push(change);
    }
    // Reasons that differ only in naming their own steps are one reason.
    let mut by_wording: IndexMap<Vec<&'a str>, Vec<&'a Change>> = IndexMap::new();
    for (why, changes) in by_reason {
        let sentence = changes[0].text.as_str();
        let is_about_one = changes.iter().all(|change| change.text == sentence);
        let pieces = if is_about_one { round_mentions(why, sentence) } else { vec![why] };
        by_wording.entry(pieces).or_default().extend(changes);
    }
    let mut groups = Vec::new();
    for (pieces, changes) in by_wording {
        let subject = match changes.as_slice() {
            [only] if quests.contains(only.step.as_str()) => "this quest",
            [_] => "this step",
            _ => "each of these",
        };
        groups.push(Group { changes, why: joined(&pieces, subject) });
    }
    groups.sort_by_key(|group| group.why.is_empty());
    groups
}

/// The pieces of a reason between the places where it quotes a step.
fn round_mentions<'a>(why: &'a str, sentence: &str) -> Vec<&'a str> {
    let whole = format!("“{sentence}”");
    let title = sentence.strip_suffix('.').unwrap_or(sentence);
    let quoted = if why.contains(whole.as_str()) { whole } else { format!("“{title}”") };
    why.split(quoted.as_str()).collect()
}

fn joined(pieces: &[&str], subject: &str) -> String {
    let mut text = String::new();
    for (at, piece) in pieces.iter().enumerate() {
        if at > 0 && (text.is_empty() || text.ends_with(". ")) {
            text.push_str(&capitalised(subject));
        } else if at > 0 {
            text.push_str(subject);
        }
        text.push_str(piece);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reason_does_not_repeat_its_own_step() {
        let reworded = |why: &str, sentence: &str| joined(&round_mentions(why, sentence), "this step");
        assert_eq!(reworded("“Bo waves” is a dead end.", "Bo waves."), "This step is a dead end.");
        assert_eq!(
            reworded("“Al nods” needs “Run!”. “Run!” stays.", "Run!"),
            "“Al nods” needs this step. This step stays."
        );
    }
}
