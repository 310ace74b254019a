//! A message about a place in a file.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Diagnostic {
    pub message: String,
    /// Bytes of the text, counted after any byte-order mark.
    pub span: Range<usize>,
    pub is_error: bool,
}

pub fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// The text to parse, unless it is plainly no use to any reader.
pub fn source_text(text: &str) -> Result<&str, Diagnostic> {
    let text = without_bom(text);
    if text.trim().is_empty() {
        return Err(Diagnostic::error("The file is empty.", 0..0));
    }
    match text.match_indices("<<<<<<<").find(|(at, _)| *at == 0 || text[..*at].ends_with('\n')) {
        Some((at, marker)) => {
            Err(Diagnostic::error("The file has git conflict markers. Finish the merge first.", at..at + marker.len()))
        }
        None => Ok(text),
    }
}

impl Diagnostic {
    pub fn error(message: impl Into<String>, span: Range<usize>) -> Self {
        Self { message: message.into(), span, is_error: true }
    }

    pub fn warning(message: impl Into<String>, span: Range<usize>) -> Self {
        Self { message: message.into(), span, is_error: false }
    }

    pub fn line(&self, text: &str) -> usize {
        1 + without_bom(text).bytes().take(self.span.start).filter(|byte| *byte == b'\n').count()
    }

    /// The message with the file's name, the line number and the line itself.
    pub fn render(&self, path: &str, text: &str) -> String {
        let text = without_bom(text);
        let level = if self.is_error { Level::ERROR } else { Level::WARNING };
        let start = text.floor_char_boundary(self.span.start);
        let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |at| start + at);
        let span = start..text.floor_char_boundary(self.span.end.clamp(start, line_end));
        let snippet = Snippet::source(text).path(path).annotation(AnnotationKind::Primary.span(span));
        Renderer::plain().render(&[level.primary_title(&self.message).element(snippet)])
    }
}
