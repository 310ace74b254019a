//! The hub as a Yarn Spinner 2 script.
//!
//! The Rust runtime copies a whole node for each instruction that it runs. So the one long node, `Choices`, reads a
//! single flag for each option, and the steps keep those flags up to date.

use super::escape::{Letter, escaped, filled_lines, one_line};
use super::hub::{Hub, Move, Scene, THE_END};
use super::story::Story;

pub fn write(story: &Story) -> String {
    let hub = Hub::new(story);
    let mut start = "<<declare $resume = \"Hub\">>\n".to_owned();
    for scene in hub.moves.iter().map(|step| &step.scene).chain(&hub.openings) {
        start += &format!("<<declare ${} = false>>\n", scene.symbol);
    }
    for choice in hub.choices() {
        start += &format!("<<declare {} = {}>>\n", offer_flag(choice), choice.is_open_at_start());
    }
    start += &format!("{} #line:title\n<<jump Hub>>\n", spoken("", &one_line(&story.full_title())));
    let mut nodes = vec![node("Start", &start), node("Hub", &events(&hub))];
    nodes.extend(hub.choices().next().map(|_| node("Choices", &options(&hub))));
    for step in &hub.moves {
        let symbol = &step.scene.symbol;
        // Version 2 cannot call a node and return, so an opening is told where to go next.
        let detour = |opening: &String| {
            when(&format!("not ${opening}"), &format!("<<set $resume to \"{symbol}\">>\n    <<jump {opening}>>"))
        };
        let openings: Vec<String> = step.openings.iter().map(detour).collect();
        let body = [openings.concat(), played(&step.scene), offers_after(&hub, step)].concat();
        nodes.push(node(symbol, &(body + "<<jump Hub>>\n")));
    }
    nodes.extend(hub.openings.iter().map(|opening| node(&opening.symbol, &(played(opening) + "<<jump {$resume}>>\n"))));
    nodes.push(node("Ending", &format!("{THE_END} #line:ending\n")));
    nodes.join("\n")
}

fn node(title: &str, body: &str) -> String {
    format!("title: {title}\n---\n{body}===\n")
}

fn when(gate: &str, commands: &str) -> String {
    format!("<<if {gate}>>\n    {commands}\n<<endif>>\n")
}

fn offer_flag(choice: &Move) -> String {
    format!("$offer_{}", choice.scene.symbol)
}

fn offers_after(hub: &Hub, step: &Move) -> String {
    let mut body = String::new();
    for choice in hub.choices() {
        if choice.scene.symbol == step.scene.symbol {
            body += &format!("<<set {} to false>>\n", offer_flag(choice));
        } else if choice.follows(step) {
            body += &format!("<<set {} to {}>>\n", offer_flag(choice), choice.gate("$"));
        }
    }
    body
}

fn events(hub: &Hub) -> String {
    let mut body = when(&hub.ending_gate("$"), "<<jump Ending>>");
    for event in hub.events() {
        body += &when(&event.gate("$"), &format!("<<jump {}>>", event.scene.symbol));
    }
    if hub.choices().next().is_some() {
        body += "<<jump Choices>>\n";
    }
    body
}

fn options(hub: &Hub) -> String {
    let mut body = String::new();
    for choice in hub.choices() {
        let (label, symbol) = (spoken("", &choice.label), &choice.scene.symbol);
        body += &format!("-> {label} <<if {}>> #line:choice.{symbol}\n    <<jump {symbol}>>\n", offer_flag(choice));
    }
    body
}

fn played(scene: &Scene) -> String {
    let mut body = format!("<<set ${} to true>>\n", scene.symbol);
    for line in scene.lines {
        for (at, part) in filled_lines(&line.text).iter().enumerate() {
            let suffix = if at == 0 { String::new() } else { format!("-{}", at + 1) };
            body += &format!("{} #line:{}{suffix}\n", spoken(&line.lead(), part), line.key);
        }
    }
    body
}

/// Where `Name: text` would be misread, markup names the speaker, or says that there is none.
fn spoken(speaker: &str, text: &str) -> String {
    const MARKS: &str = "\\<>{}#/";
    let backslashed = |text: &str, marks: &str| {
        escaped(text, " ", |letter: Letter| letter.is_in(marks).then(|| letter.backslashed()))
    };
    let starts_plainly = |text: &str| text.starts_with(char::is_alphanumeric);
    let said = backslashed(&backslashed(text, MARKS), "[]");
    if speaker.is_empty() && starts_plainly(text) && !text.contains(':') {
        said
    } else if starts_plainly(speaker) && speaker.chars().all(|c| c.is_alphanumeric() || " '.-".contains(c)) {
        format!("{speaker}: {said}")
    } else {
        format!("[character name=\"{}\"/]{said}", backslashed(&backslashed(speaker, "\\\""), MARKS))
    }
}
