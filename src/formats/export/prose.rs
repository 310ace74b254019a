//! The plan told in words, for the terminal and for Markdown.

use super::changes::{Group, grouped};
use super::document::{Document, Item};
use super::lines::KeyedLine;
use super::story::Story;
use crate::world::{Condition, OutcomeKind, TraceEntry, capitalised, listed, words};

pub fn in_brief(story: &Story, with_trace: bool) -> Document {
    let mut document = told(story, false);
    if with_trace {
        add_decisions(&mut document, story);
    }
    document
}

pub fn in_full(story: &Story) -> Document {
    let mut document = told(story, true);
    document.section("At the end", clauses(story, &story.outcome.plot.goal).into_iter().map(Item::bullet));
    let analogies = story.outcome.analogies();
    document.section(
        "Analogies",
        analogies.map(|pair| Item::new(0, format!("{} → {}", words(&pair.from), words(&pair.to)), &pair.evidence)),
    );
    add_decisions(&mut document, story);
    document
}

fn told(story: &Story, with_writing: bool) -> Document {
    let outcome = story.outcome;
    let mut document = Document::titled(story.title());
    document.paragraph(&outcome.description);
    document.paragraph(&modelled_on(story));
    document.section("It assumes", assumptions(story).into_iter().map(Item::bullet));
    document.section("Story", story_items(story, with_writing));
    document.section("Changes", grouped(story).iter().flat_map(change_items));
    add_blemishes(&mut document, story);
    document
}

fn story_items(story: &Story, with_writing: bool) -> Vec<Item> {
    let mut items = Vec::new();
    for row in story.rows() {
        items.push(match row.number {
            Some(number) => Item::new(row.depth, format!("{number}."), story.row_text(&row)),
            None => Item::new(row.depth, story.row_text(&row), ""),
        });
        if with_writing && !row.resumed {
            items.extend(story.writing(row.node).iter().map(|line| line_item(row.depth + 1, line)));
        }
    }
    items
}

fn line_item(depth: usize, line: &KeyedLine) -> Item {
    let lead = line.lead();
    Item::new(depth, if lead.is_empty() { lead } else { lead + ":" }, &line.text)
}

fn change_items(group: &Group) -> Vec<Item> {
    let changes = group.changes.iter();
    let items = changes.map(|change| Item::new(0, format!("{}:", capitalised(change.kind.word())), &change.text));
    items.chain((!group.why.is_empty()).then(|| Item::new(1, "Why:", &group.why))).collect()
}

fn add_decisions(document: &mut Document, story: &Story) {
    let decisions = story.outcome.trace.iter();
    document.section("Decisions", decisions.map(|entry| Item::new(0, format!("[{}]", entry.method), reason(entry))));
}

pub fn add_blemishes(document: &mut Document, story: &Story) {
    document.section("Blemishes", story.outcome.blemishes.iter().map(Item::bullet));
}

pub fn reason(entry: &TraceEntry) -> &str {
    if entry.why.is_empty() { entry.method.meaning() } else { &entry.why }
}

pub fn modelled_on(story: &Story) -> String {
    let prototypes = listed(story.outcome.prototypes.iter().map(|name| format!("the {}", words(name))));
    match story.outcome.kind {
        _ if prototypes.is_empty() => prototypes,
        OutcomeKind::Storyline => format!("Its gadgets are modelled on {prototypes}."),
        _ => format!("Modelled on {prototypes}."),
    }
}

/// A storyline starts from all of the world's facts, which are too many to tell.
pub fn assumptions(story: &Story) -> Vec<String> {
    if story.outcome.kind == OutcomeKind::Storyline { Vec::new() } else { clauses(story, &story.outcome.plot.initial) }
}

fn clauses(story: &Story, conditions: &[Condition]) -> Vec<String> {
    conditions.iter().map(|condition| capitalised(&story.index.clause(condition))).collect()
}
