//! The hub as a Twee 3 story in the SugarCube 2 format.

use super::escape::{Letter, escaped, one_line};
use super::hub::{Hub, Scene, THE_END};
use super::story::Story;
use crate::world::World;

const BACK_TO_HUB: &str = "<<include \"Hub\">>\n";

pub fn write(story: &Story) -> String {
    let hub = Hub::new(story);
    let title = one_line(&story.full_title());
    let data = serde_json::json!({
        "format": "SugarCube",
        "format-version": "2.37.3",
        "ifid": ifid(story.index.world),
        "start": "Start",
    });
    let header_guard = if title.starts_with("::") { "\\" } else { "" };
    let mut source = format!(":: StoryTitle\n{header_guard}{title}\n\n:: StoryData\n{data:#}\n");
    source += &passage("StoryDisplayTitle", &format!("{}\n", sugarcube(&title)));
    source += &passage("Start", &(paragraph(&story.outcome.description) + BACK_TO_HUB));
    source += &passage("Hub", &offers(&hub));
    for step in &hub.moves {
        let openings: Vec<String> =
            step.openings.iter().map(|at| format!("<<if not ${at}>><<include \"{at}\">><</if>>\n")).collect();
        source += &passage(&step.scene.symbol, &(openings.concat() + &played(&step.scene) + BACK_TO_HUB));
    }
    for opening in &hub.openings {
        source += &passage(&opening.symbol, &played(opening));
    }
    source
}

fn passage(name: &str, body: &str) -> String {
    format!("\n:: {name} [nobr]\n{body}")
}

fn offers(hub: &Hub) -> String {
    // The text of a `[[link]]` cannot hold brackets or bars, but an anchor's can.
    let link = |symbol: &str, label: &str| format!("<p><a data-passage=\"{symbol}\">{}</a></p>", sugarcube(label));
    let mut body = format!("<<if {}>>{}", hub.ending_gate("$"), paragraph(THE_END));
    for event in hub.events() {
        body += &format!("<<elseif {}>>{}\n", event.gate("$"), link(&event.scene.symbol, "Continue"));
    }
    body += "<<else>>\n";
    for choice in hub.choices() {
        body += &format!("<<if {}>>{}<</if>>\n", choice.gate("$"), link(&choice.scene.symbol, &choice.label));
    }
    body + "<</if>>\n"
}

fn played(scene: &Scene) -> String {
    let lines: Vec<String> = scene.lines.iter().map(|line| paragraph(&line.with_lead())).collect();
    format!("<<set ${} to true>>\n{}", scene.symbol, lines.concat())
}

fn paragraph(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("<p>{}</p>\n", sugarcube(text)) }
}

fn sugarcube(text: &str) -> String {
    escaped(text, "<br>", |letter: Letter| {
        let is_markup = match letter.this {
            _ if letter.before.is_none() => true,
            '.' | ',' | ';' | '?' | '!' | '(' | ')' => false,
            '\'' | '"' | '-' => letter.before == Some(letter.this),
            // It would make a link of `mailto:someone`.
            ':' => letter.after != Some(' '),
            _ => true,
        };
        (is_markup && letter.this.is_ascii_punctuation()).then(|| letter.html_reference())
    })
}

/// The world's id in the form of a random UUID, which is what Twine asks for.
fn ifid(world: &World) -> String {
    let seed = if world.id.is_empty() { &world.title } else { &world.id };
    let bits = uuid::Uuid::parse_str(&world.id).map_or_else(|_| fnv1a(seed), |id| id.as_u128());
    uuid::Builder::from_random_bytes(bits.to_be_bytes()).into_uuid().to_string().to_uppercase()
}

/// Unlike the standard library's hash, this one is the same in every release.
fn fnv1a(text: &str) -> u128 {
    const OFFSET: u128 = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
    const PRIME: u128 = (1 << 88) + 0x13b;
    text.bytes().fold(OFFSET, |hash, byte| (hash ^ u128::from(byte)).wrapping_mul(PRIME))
}
