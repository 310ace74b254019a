//! Brackets and words, and the small shapes that PDDL builds from them.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use crate::formats::{Diagnostic, source_text};
use crate::world::{Name, is_variable};

const MAX_BYTES: usize = 16 << 20;
/// Every later pass recurses over the tree, so this is what keeps the stack safe.
const MAX_DEPTH: usize = 100;

pub(super) type Read<T> = Result<T, Diagnostic>;

/// A word, or a list if `word` is empty.
pub(super) struct Node<'t> {
    pub word: &'t str,
    pub items: Vec<Node<'t>>,
    pub span: Range<usize>,
}

/// The text to parse. Only ASCII changes case here, so that spans still fit the original.
pub(super) fn prepared(text: &str) -> Read<String> {
    if text.len() > MAX_BYTES {
        return Err(Diagnostic::error(format!("The file is past the limit of {} MB.", MAX_BYTES >> 20), 0..0));
    }
    if text.contains('\0') {
        return Err(Diagnostic::error("The file is not UTF-8 text. Save it as UTF-8.", 0..0));
    }
    Ok(source_text(text)?.to_ascii_lowercase())
}

pub(super) fn parse(text: &str) -> Read<Vec<Node<'_>>> {
    let mut nodes = Vec::new();
    // For each open bracket: its place in the text, and that of its first item in `nodes`.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let start = at;
        at += first.len_utf8();
        match first {
            ';' => at = text[at..].find(['\n', '\r']).map_or(text.len(), |length| at + length),
            '(' if open.len() == MAX_DEPTH => {
                return Err(Diagnostic::error(format!("Brackets nest past the limit of {MAX_DEPTH}."), start..at));
            }
            '(' => open.push((start, nodes.len())),
            ')' => {
                let (opened, first_item) =
                    open.pop().ok_or_else(|| Diagnostic::error("This bracket closes nothing.", start..at))?;
                let items = nodes.split_off(first_item);
                nodes.push(Node { word: "", items, span: opened..at });
            }
            _ if is_blank(first) => {}
            _ => {
                let ends_word = |c: char| matches!(c, '(' | ')' | ';' | '?') || is_blank(c);
                at = text[at..].find(ends_word).map_or(text.len(), |length| at + length);
                nodes.push(Node { word: &text[start..at], items: Vec::new(), span: start..at });
            }
        }
    }
    match open.pop() {
        Some((at, _)) => Err(Diagnostic::error("This bracket is never closed. Is the file cut short?", at..at + 1)),
        None => Ok(nodes),
    }
}

fn is_blank(c: char) -> bool {
    c <= ' ' || c.is_whitespace()
}

impl<'t> Node<'t> {
    pub fn is_list(&self) -> bool {
        self.word.is_empty()
    }

    pub fn head(&self) -> &'t str {
        self.items.first().map_or("", |first| first.word)
    }

    pub fn rest(&self) -> &[Self] {
        self.items.get(1..).unwrap_or_default()
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message, self.span.clone())
    }

    pub fn list(&self) -> Read<&[Self]> {
        if !self.is_list() {
            return Err(self.error(format!("Expected something in brackets, not `{}`.", self.word)));
        }
        Ok(&self.items)
    }

    pub fn operands<const COUNT: usize>(&self) -> Read<&[Self; COUNT]> {
        let given = self.rest().len();
        self.rest().try_into().map_err(|_| self.error(format!("`{}` takes {COUNT}, but has {given}.", self.head())))
    }

    /// The parts of `(and …)`, of `()`, or of one thing that stands alone.
    pub fn conjuncts(&self) -> Read<&[Self]> {
        Ok(if self.list()?.is_empty() || self.head() == "and" { self.rest() } else { std::slice::from_ref(self) })
    }

    /// A name or a variable.
    pub fn term(&self) -> Read<Name> {
        if self.is_list() || self.word == "?" {
            return Err(self.error("Expected a name here."));
        }
        if let Some(bad) = self.word.chars().find(|c| matches!(c, ',' | '{' | '}' | '=' | ':')) {
            return Err(self.error(format!("`{}` will not do as a name, since it contains `{bad}`.", self.word)));
        }
        Ok(if self.word.is_ascii() { self.word.into() } else { self.word.to_lowercase().nfc().collect() })
    }

    pub fn name(&self) -> Read<Name> {
        if is_variable(self.word) {
            return Err(self.error(format!("Expected a name here, not the variable `{}`.", self.word)));
        }
        self.term()
    }

    /// The name at this place in a list.
    pub fn name_at(&self, place: usize) -> Read<Name> {
        self.list()?.get(place).ok_or_else(|| self.error("A name is missing here."))?.name()
    }

    /// Why the construct that starts with `word` cannot be read.
    pub fn refusal(&self, word: &str) -> Diagnostic {
        self.error(match unsupported(word) {
            Some(feature) => format!("`{word}` is not supported: Questwright has no {feature}."),
            None if word.is_empty() => "This is not expected here.".to_owned(),
            None => format!("`{word}` is not expected here."),
        })
    }
}

/// The feature that a keyword belongs to, if a world has no way to mean it.
pub(super) fn unsupported(word: &str) -> Option<&'static str> {
    Some(match word {
        "increase" | "decrease" | "assign" | "scale-up" | "scale-down" | "=" | "<" | ">" | "<=" | ">=" => "numbers",
        ":durative-action" | ":duration" | ":process" | ":event" => "durations",
        "intends" | ":agents" | ":consent" => "intentions",
        ":axiom" | ":derived" => "axioms",
        "preference" | ":constraints" => "preferences or constraints on a whole plan",
        "oneof" | "probabilistic" => "chance",
        _ => return None,
    })
}

/// A name and its types: none, one, or the members of an `either`.
pub(super) type Typed<'n> = (&'n Node<'n>, &'n [Node<'n>]);

/// Reads `a b - kind c - (either x y) d`.
pub(super) fn typed_list<'n>(items: &'n [Node<'n>]) -> Read<Vec<Typed<'n>>> {
    let mut found: Vec<Typed<'n>> = Vec::new();
    let mut untyped = 0;
    let mut items = items.iter();
    while let Some(item) = items.next() {
        if item.word.starts_with(['–', '—', '−']) {
            return Err(item.error("This is a long dash, as word processors write. A type comes after a plain `-`."));
        }
        if !item.word.starts_with('-') {
            found.push((item, &[]));
            continue;
        }
        // People also write `-kind`, with no space.
        let kind = if item.word == "-" { items.next() } else { Some(item) };
        let kind = kind.ok_or_else(|| item.error("A type is missing after `-`."))?;
        let kinds = if kind.head() == "either" { kind.rest() } else { std::slice::from_ref(kind) };
        found[untyped..].iter_mut().for_each(|entry| entry.1 = kinds);
        untyped = found.len();
    }
    Ok(found)
}

/// The `:key value` pairs of an action, a task or a method.
pub(super) struct Properties<'n>(Vec<(&'n str, &'n Node<'n>)>);

impl<'n> Properties<'n> {
    /// Skips the first `skipped` items of `node`. An unknown key might change the meaning, so it is refused.
    pub fn read(node: &'n Node<'n>, skipped: usize, known: &[&str]) -> Read<Self> {
        let mut found = Self(Vec::new());
        for pair in node.items.get(skipped..).unwrap_or_default().chunks(2) {
            let key = &pair[0];
            if !known.contains(&key.word) {
                return Err(key.refusal(key.word));
            }
            if found.get(key.word).is_some() {
                return Err(key.error(format!("`{}` is given twice.", key.word)));
            }
            let value = pair.get(1).ok_or_else(|| key.error(format!("`{}` has nothing after it.", key.word)))?;
            found.0.push((key.word, value));
        }
        Ok(found)
    }

    pub fn get(&self, key: &str) -> Option<&'n Node<'n>> {
        self.0.iter().find(|(word, _)| *word == key).map(|(_, value)| *value)
    }

    pub fn conjuncts(&self, key: &str) -> Read<&'n [Node<'n>]> {
        Ok(self.get(key).map(Node::conjuncts).transpose()?.unwrap_or_default())
    }
}
