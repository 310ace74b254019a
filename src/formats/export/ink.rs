//! The hub as an ink script. A knot's read count is its flag.

use super::escape::{Letter, escaped, filled_lines, one_line};
use super::hub::{Hub, Scene, THE_END};
use super::story::Story;

/// A line that starts with one of these would be read as a declaration or a note.
const KEYWORDS: [&str; 6] = ["VAR", "CONST", "LIST", "INCLUDE", "EXTERNAL", "TODO"];

pub fn write(story: &Story) -> String {
    let hub = Hub::new(story);
    let mut script = format!("{}\n-> hub\n\n=== hub ===\n", ink(&one_line(&story.full_title())));
    // A space before a divert would be shown, as a blank line.
    for event in hub.events() {
        script += &format!("{{{}:-> {}}}\n", event.gate(""), event.scene.symbol);
    }
    for choice in hub.choices() {
        script += &format!("+ {{{}}} [{}]-> {}\n", choice.gate(""), ink(&choice.label), choice.scene.symbol);
    }
    // A choice with no text is taken when no other is left.
    script += "+ -> ending\n";
    for step in &hub.moves {
        let openings: Vec<String> = step.openings.iter().map(|at| format!("{{not {at}:-> {at} ->}}\n")).collect();
        script += &knot(&step.scene, &openings.concat(), "-> hub");
    }
    for opening in &hub.openings {
        script += &knot(opening, "", "->->");
    }
    script + &format!("\n=== ending ===\n{THE_END}\n-> END\n")
}

fn knot(scene: &Scene, before: &str, after: &str) -> String {
    let mut knot = format!("\n=== {} ===\n{before}", scene.symbol);
    for line in scene.lines {
        for part in filled_lines(&line.with_lead()) {
            knot += &format!("{} # line:{}\n", ink(&part), line.key);
        }
    }
    knot + after + "\n"
}

fn ink(line: &str) -> String {
    let starts_with_keyword = KEYWORDS.iter().any(|keyword| line.starts_with(keyword));
    escaped(line, " ", |letter: Letter| {
        let is_syntax = match letter.before {
            None => starts_with_keyword || letter.this.is_ascii_punctuation(),
            // Comments are stripped before escapes are read, so the backslash must part the two marks.
            Some('/') => letter.is_in("/*"),
            Some(_) => false,
        };
        let starts_divert = letter.this == '-' && letter.after == Some('>');
        (is_syntax || starts_divert || letter.is_in("\\{}[]|#<>~")).then(|| letter.backslashed())
    })
}
