//! What an adaptation means for the writers: what changed and why, what to cut, and what to write.

use rustc_hash::FxHashSet;

use super::document::{Document, Item};
use super::lines::{LineKeeper, LineKind};
use super::prose::add_blemishes;
use super::story::Story;
use crate::world::{Change, ChangeKind, Step};

pub fn write(story: &Story) -> Document {
    let mut document = Document::titled(format!("Changes to {}", story.title()));
    document.paragraph(&summary(story));
    for (kind, heading) in [
        (ChangeKind::Removed, "Removed"),
        (ChangeKind::Added, "Added"),
        (ChangeKind::Rewired, "Kept, but now set up by other steps"),
    ] {
        let items = of_kind(story, kind).map(|change| Item::new(0, change.step.as_str(), explained(change)));
        document.section(heading, items);
    }
    document.section("Obsolete lines", obsolete_lines(story));
    document.section("Steps that need writing", unwritten_steps(story));
    document.section("Lines to read again", rewired_lines(story));
    add_blemishes(&mut document, story);
    document
}

fn explained(change: &Change) -> String {
    if change.why.is_empty() { change.text.clone() } else { format!("{} — {}", change.text, change.why) }
}

fn of_kind<'a>(story: &Story<'a>, kind: ChangeKind) -> impl Iterator<Item = &'a Change> + use<'a> {
    story.outcome.changes.iter().filter(move |change| change.kind == kind)
}

fn nodes_of_kind(story: &Story, kind: ChangeKind) -> Vec<usize> {
    of_kind(story, kind)
        .filter_map(|change| story.graph.node(&change.step))
        .filter(|&at| at < story.lines.len())
        .collect()
}

fn summary(story: &Story) -> String {
    if story.outcome.changes.is_empty() {
        return "This is not the result of an adaptation, so nothing has changed.".to_owned();
    }
    let kinds = [ChangeKind::Kept, ChangeKind::Rewired, ChangeKind::Added, ChangeKind::Removed];
    let counts = kinds.map(|kind| format!("{} {}", of_kind(story, kind).count(), kind.word())).join(", ");
    format!("Steps: {counts}. {:.0}% of the original is still there.", story.outcome.share_kept() * 100.0)
}

fn obsolete_lines(story: &Story) -> Vec<Item> {
    let start = &story.outcome.start;
    let places = start.numbering();
    let live: FxHashSet<&str> = story.all_lines().map(|(_, line)| line.key.as_str()).collect();
    let mut keeper = LineKeeper::new(story.index);
    let mut items = Vec::new();
    for change in of_kind(story, ChangeKind::Removed) {
        // The step as it was supplies the slots' values and the quest, whose lines go with it.
        let former = places.get(change.step.as_str()).map(|&at| start.steps[at].clone()).unwrap_or_default();
        let step = Step { id: change.step.clone(), writing: change.writing.clone(), ..former };
        for line in keeper.lines_of(&step) {
            if line.kind != LineKind::Text && !live.contains(line.key.as_str()) {
                items.push(Item::new(0, &line.key, line.with_lead()));
            }
        }
    }
    items
}

/// An adaptation's new steps that have no lines, or else all such steps.
fn unwritten_steps(story: &Story) -> Vec<Item> {
    let is_adapted = !story.outcome.changes.is_empty();
    let nodes = if is_adapted { nodes_of_kind(story, ChangeKind::Added) } else { story.begun.clone() };
    let unwritten = nodes.into_iter().filter(|&node| story.writing(node).is_empty());
    unwritten.map(|node| Item::new(0, story.step(node).id.as_str(), story.sentence(node))).collect()
}

/// A rewired step's lines may speak of something that no longer happens.
fn rewired_lines(story: &Story) -> Vec<Item> {
    let lines = nodes_of_kind(story, ChangeKind::Rewired).into_iter().flat_map(|node| story.writing(node));
    lines.map(|line| Item::new(0, &line.key, line.with_lead())).collect()
}
