//! Finds where each record stands in a world file, and its comments, which a RON parser throws away.

use std::ops::Range;

use crate::world::{Comment, Item, Name};

#[derive(Default)]
pub struct Outline {
    /// Each section, with no name, and each named record in it.
    spans: Vec<(String, Option<Name>, Range<usize>)>,
    pub comments: Vec<Comment>,
    pub cut_short: bool,
}

const SECTION_DEPTH: usize = 1;
const RECORD_DEPTH: usize = 3;

/// The length of the string or comment that `rest` starts with, if it does.
fn literal_length(rest: &str) -> Option<usize> {
    let bytes = rest.as_bytes();
    match bytes {
        [b'/', b'/', ..] => Some(rest.find('\n').unwrap_or(rest.len())),
        [b'/', b'*', ..] => {
            let (mut depth, mut at) = (1, 2);
            while depth > 0 && at < bytes.len() {
                let change = i32::from(bytes[at..].starts_with(b"/*")) - i32::from(bytes[at..].starts_with(b"*/"));
                depth += change;
                at += if change == 0 { 1 } else { 2 };
            }
            Some(at)
        }
        [b'"', ..] => {
            let mut at = 1;
            while at < bytes.len() && bytes[at] != b'"' {
                at += if bytes[at] == b'\\' { 2 } else { 1 };
            }
            Some((at + 1).min(rest.len()))
        }
        [b'r', b'#' | b'"', ..] => {
            let hashes = rest[1..].bytes().take_while(|byte| *byte == b'#').count();
            let close = format!("\"{}", "#".repeat(hashes));
            let body = rest[1 + hashes..].strip_prefix('"')?;
            Some(body.find(&close).map_or(rest.len(), |at| hashes + 2 + at + close.len()))
        }
        _ => None,
    }
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let mut outline = Self::default();
        let (mut at, mut depth, mut record_start) = (0, 0usize, 0);
        let (mut section, mut word) = (String::new(), "");
        let mut name: Option<Name> = None;
        // Comments from this one on are waiting to learn what they stand before.
        let mut waiting = 0;
        while let Some(letter) = text[at..].chars().next() {
            let rest = &text[at..];
            let mut length = letter.len_utf8();
            if let Some(found) = literal_length(rest) {
                length = found;
                if letter == '/' {
                    let text = rest[..length].trim_end().replace('\r', "");
                    outline.comments.push(Comment { section: section.clone(), record: None, text });
                } else if depth == RECORD_DEPTH && word == "name" {
                    name = ron::from_str(&rest[..length]).ok();
                }
            } else if letter.is_ascii_alphabetic() {
                length = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
                word = &rest[..length];
                if depth == SECTION_DEPTH {
                    section = if word == "version" { String::new() } else { word.to_owned() };
                    outline.spans.push((section.clone(), None, at..text.len()));
                    outline.comments[waiting..].iter_mut().for_each(|comment| comment.section.clone_from(&section));
                    waiting = outline.comments.len();
                }
            } else if "([{".contains(letter) {
                depth += 1;
                if depth == SECTION_DEPTH {
                    waiting = outline.comments.len();
                } else if depth == RECORD_DEPTH {
                    record_start = at;
                }
            } else if ")]}".contains(letter) {
                if depth == RECORD_DEPTH {
                    outline.comments[waiting..].iter_mut().for_each(|comment| comment.record.clone_from(&name));
                    outline.spans.extend(name.take().map(|name| (section.clone(), Some(name), record_start..at)));
                }
                if depth <= RECORD_DEPTH {
                    waiting = outline.comments.len();
                }
                depth = depth.saturating_sub(1);
            }
            at += length;
        }
        outline.cut_short = depth > 0;
        outline
    }

    /// Where an item stands, narrowed to the first of the `clues` that is written in it as a whole word.
    pub fn locate(&self, text: &str, item: &Item, clues: &[&str]) -> Range<usize> {
        let wanted = if item.name.is_empty() { ("facts", None) } else { (item.kind.section(), Some(&item.name)) };
        let found = self.spans.iter().rfind(|(section, name, _)| (section.as_str(), name.as_ref()) == wanted);
        let Some((_, _, span)) = found else { return 0..0 };
        let record = &text[span.clone()];
        let is_edge = |letter: Option<char>| letter.is_none_or(|letter| !letter.is_alphanumeric() && letter != '-');
        let whole = |(at, clue): &(usize, &str)| {
            is_edge(record[..*at].chars().next_back()) && is_edge(record[at + clue.len()..].chars().next())
        };
        let clues = clues.iter().copied().chain([item.name.as_str()]).filter(|clue| !clue.is_empty());
        let hit = clues.filter_map(|clue| record.match_indices(clue).find(whole)).next();
        hit.map_or(span.start..span.start + 1, |(at, clue)| span.start + at..span.start + at + clue.len())
    }
}
