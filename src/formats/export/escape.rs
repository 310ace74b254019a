//! What every format's escaping has in common.

/// A character of an author's text, with its neighbours on the line.
#[derive(Clone, Copy)]
pub struct Letter {
    pub before: Option<char>,
    pub this: char,
    pub after: Option<char>,
}

impl Letter {
    pub fn is_in(self, set: &str) -> bool {
        set.contains(self.this)
    }

    pub fn backslashed(self) -> String {
        format!("\\{}", self.this)
    }

    pub fn html_reference(self) -> String {
        format!("&#{};", u32::from(self.this))
    }
}

/// Splits at every kind of line break. Other control characters become spaces, since few formats can hold them.
pub fn text_lines(text: &str) -> Vec<String> {
    let unified = text.replace("\r\n", "\n");
    let lines = unified.split(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']);
    lines.map(|line| line.replace(char::is_control, " ")).collect()
}

/// The lines that have something on them, for formats in which a line is a unit of play.
pub fn filled_lines(text: &str) -> Vec<String> {
    text_lines(text).iter().map(|line| line.trim().to_owned()).filter(|line| !line.is_empty()).collect()
}

pub fn one_line(text: &str) -> String {
    filled_lines(text).join(" ")
}

/// Rewrites the letters that a format would take for syntax, and joins the lines with that format's break.
pub fn escaped(text: &str, line_break: &str, rewrite: impl Fn(Letter) -> Option<String>) -> String {
    let escaped_line = |line: &String| {
        let (mut written, mut before) = (String::with_capacity(line.len()), None);
        let mut letters = line.chars().peekable();
        while let Some(this) = letters.next() {
            match rewrite(Letter { before, this, after: letters.peek().copied() }) {
                Some(safe) => written.push_str(&safe),
                None => written.push(this),
            }
            before = Some(this);
        }
        written
    };
    text_lines(text).iter().map(escaped_line).collect::<Vec<_>>().join(line_break)
}

/// A name in ASCII letters, digits and `_`. Different names never share one, so it depends on no other name.
pub fn identifier(name: &str) -> String {
    let mut written = String::with_capacity(name.len());
    let mut letters = name.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            _ if letter.is_ascii_alphanumeric() => written.push(letter),
            '-' if letters.peek().is_some_and(char::is_ascii_alphanumeric) => written.push('_'),
            _ => written += &format!("__{:x}_", u32::from(letter)),
        }
    }
    written
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn different_names_have_different_identifiers() {
        let names = ["a-b", "a_b", "a b", "a--b", "a-_b", "a__5f_b", "a-", "é", "鍛"];
        let identifiers: std::collections::BTreeSet<String> = names.into_iter().map(identifier).collect();
        assert_eq!(identifiers.len(), names.len());
        assert!(identifiers.iter().flat_map(|id| id.chars()).all(|c| c.is_ascii_alphanumeric() || c == '_'));
        assert_eq!(identifier("witch-hunt"), "witch_hunt");
    }

    #[test]
    fn every_kind_of_line_break_splits_once() {
        assert_eq!(text_lines("a\r\nb\rc\u{2028}d\u{1b}e"), ["a", "b", "c", "d e"]);
    }
}
