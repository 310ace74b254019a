//! Every line as a row of CSV.

use super::story::Story;

/// Godot takes the second column for a language, and skips those that start with `_`.
const HEADER: [&str; 6] = ["key", "en", "_kind", "_speaker", "_step", "_quest"];

pub fn csv(story: &Story) -> Vec<u8> {
    // Rows of one length, written to memory, cannot fail.
    written(story).unwrap_or_default()
}

fn written(story: &Story) -> Option<Vec<u8>> {
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    writer.write_record(HEADER).ok()?;
    for (node, line) in story.all_lines() {
        let (step, quest) = (story.step(node).id.as_str(), story.quest_round(node));
        let cells = [line.key.as_str(), line.text.as_str(), line.kind.word(), line.speaker_name.as_str(), step, quest];
        writer.write_record(cells.map(inert)).ok()?;
    }
    writer.into_inner().ok()
}

/// Puts an apostrophe before what a spreadsheet would run. Looking past the author's own keeps that reversible.
fn inert(cell: &str) -> String {
    let start = cell.trim_start_matches(|letter: char| letter == '\'' || letter.is_whitespace());
    if start.starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell.to_owned() }
}
