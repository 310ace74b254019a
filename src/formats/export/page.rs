//! One web page with the picture, the story and the stepper, which fetches nothing.

use std::collections::BTreeMap;

use serde::Serialize;

use super::changes::{Group, grouped};
use super::escape::{Letter, escaped, one_line};
use super::lines::KeyedLine;
use super::prose::{assumptions, modelled_on, reason};
use super::story::Story;
use crate::world::{Name, Refinement, TraceEntry, capitalised, words};

const TEMPLATE: &str = include_str!("../../../assets/page/page.html");
const STYLE: &str = include_str!("../../../assets/page/page.css");
const SCRIPT: &str = include_str!("../../../assets/page/page.js");

/// What the page's script steps through. Position 0 is before the first frame, and position n is after the nth.
#[derive(Default, Serialize)]
struct Stepper<'a> {
    is_trace: bool,
    frames: Vec<Frame<'a>>,
    /// The position at which a step comes in. Others are there from the start.
    arrivals: BTreeMap<&'a str, usize>,
    departures: BTreeMap<&'a str, usize>,
    /// The same for wires, by their first end and then their second.
    wires: BTreeMap<&'a str, BTreeMap<&'a str, usize>>,
}

#[derive(Serialize)]
struct Frame<'a> {
    step: &'a str,
    badge: &'a str,
    meaning: &'a str,
    text: &'a str,
    details: Vec<String>,
}

pub fn html(story: &Story, svg: &str) -> String {
    let stepper = if story.outcome.trace.is_empty() { through_story(story) } else { through_trace(story) };
    // Nothing in the data may look like the end of its script element.
    let data = serde_json::to_string(&stepper).unwrap_or_default().replace('<', "\\u003c");
    let parts = [
        ("title", text(&one_line(&story.full_title()))),
        ("size", size(story)),
        ("style", STYLE.to_owned()),
        ("picture", svg[svg.find("<svg").unwrap_or(0)..].to_owned()),
        ("story", side_panel(story)),
        ("data", data),
        ("script", SCRIPT.to_owned()),
    ];
    // One pass over the template, so that an author's text is never taken for a placeholder.
    let part = |piece: &'static str| parts.iter().find(|(name, _)| *name == piece).map_or(piece, |(_, it)| it.as_str());
    TEMPLATE.split("@@").map(part).collect()
}

/// Such as "2 quests, 10 steps".
fn size(story: &Story) -> String {
    let quests = story.outcome.plot.steps.iter().filter(|step| step.quest.is_some()).count();
    let counts = [(quests, "quest"), (story.graph.sequence().len(), "step")];
    let counted = |(count, noun): (usize, &str)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    counts.into_iter().filter(|(count, _)| *count > 0).map(counted).collect::<Vec<_>>().join(", ")
}

fn through_story<'a>(story: &'a Story) -> Stepper<'a> {
    let mut stepper = Stepper::default();
    for node in story.graph.sequence() {
        let step = story.step(node).id.as_str();
        let details = story.writing(node).iter().map(KeyedLine::with_lead).collect();
        stepper.frames.push(Frame { step, badge: "", meaning: "", text: story.sentence(node), details });
        for &begun in story.graph.ancestors[node].iter().chain([&node]) {
            stepper.arrivals.entry(story.step(begun).id.as_str()).or_insert(stepper.frames.len());
        }
    }
    stepper
}

fn through_trace<'a>(story: &'a Story) -> Stepper<'a> {
    let outcome = story.outcome;
    let mut stepper = Stepper { is_trace: true, ..Stepper::default() };
    let linked = outcome.start.links.iter().map(|link| (&link.from, &link.to));
    for (from, to) in linked.chain(outcome.start.orderings.iter().map(|order| (&order.before, &order.after))) {
        stepper.wire(from, to);
    }
    for entry in &outcome.trace {
        stepper.frames.push(decision(entry));
        let position = stepper.frames.len();
        for refinement in &entry.refinements {
            match refinement {
                Refinement::Add(step) => {
                    stepper.arrivals.entry(step.id.as_str()).or_insert(position);
                }
                Refinement::Remove(id) if story.graph.node(id).is_none() => {
                    stepper.departures.insert(id.as_str(), position);
                }
                Refinement::Link(link) => stepper.wire(&link.from, &link.to),
                Refinement::Order(order) => stepper.wire(&order.before, &order.after),
                _ => {}
            }
        }
    }
    stepper
}

impl<'a> Stepper<'a> {
    fn wire(&mut self, from: &'a Name, to: &'a Name) {
        self.wires.entry(from.as_str()).or_default().entry(to.as_str()).or_insert(self.frames.len());
    }
}

fn decision(entry: &TraceEntry) -> Frame<'_> {
    let analogies = entry.analogies.iter();
    Frame {
        step: entry.step.as_deref().or(entry.flaw_at.as_deref()).unwrap_or_default(),
        badge: entry.method.code(),
        meaning: entry.method.meaning(),
        text: reason(entry),
        details: analogies.map(|it| format!("{} → {}  {}", words(&it.from), words(&it.to), it.evidence)).collect(),
    }
}

fn side_panel(story: &Story) -> String {
    let item = |it: &String| format!("<li>{}</li>\n", text(it));
    let about = [story.outcome.description.clone(), modelled_on(story)];
    let about = about.iter().filter(|it| !it.is_empty()).map(|it| format!("<p class=\"about\">{}</p>\n", text(it)));
    [
        about.collect::<String>(),
        section("It assumes", assumptions(story).iter().map(item).collect()),
        section("Story", story_items(story)),
        section("Changes", grouped(story).iter().map(change_item).collect()),
        section("Blemishes", story.outcome.blemishes.iter().map(item).collect()),
    ]
    .concat()
}

fn change_item(group: &Group) -> String {
    let mut item = "<li class=\"change\">".to_owned();
    for change in &group.changes {
        let word = change.kind.word();
        item += &format!("<p><b class=\"{word}\">{}</b> {}</p>", capitalised(word), text(&change.text));
    }
    format!("{item}<p class=\"why\">{}</p></li>\n", text(&group.why))
}

fn section(heading: &str, items: String) -> String {
    if items.is_empty() { items } else { format!("<h2>{heading}</h2>\n<ul>\n{items}</ul>\n") }
}

fn story_items(story: &Story) -> String {
    let mut items = String::new();
    for row in story.rows() {
        let class = match (row.number, row.resumed) {
            (Some(_), _) => "row",
            (None, false) => "row quest",
            (None, true) => "row quest resumed",
        };
        let number = row.number.map(|number| number.to_string()).unwrap_or_default();
        let (id, sentence) = (text(&story.step(row.node).id), text(&story.row_text(&row)));
        items += &format!("<li class=\"{class}\" data-row=\"{id}\" style=\"--depth:{}\">", row.depth);
        items += &format!("<button><i>{number}</i><span>{sentence}</span></button>");
        for line in story.writing(row.node).iter().filter(|_| !row.resumed) {
            items +=
                &format!("<p class=\"{}\"><b>{}</b> {}</p>", line.kind.word(), text(&line.lead()), text(&line.text));
        }
        items += "</li>\n";
    }
    items
}

fn text(text: &str) -> String {
    escaped(text, "<br>", |letter: Letter| letter.is_in("<>&\"").then(|| letter.html_reference()))
}
