//! Headings, paragraphs and lists, written as plain text or as Markdown.

use super::escape::{Letter, escaped, one_line, text_lines};

enum Block {
    Heading(usize, String),
    Paragraph(String),
    Item(Item),
}

pub struct Item {
    pub depth: usize,
    /// A number, a badge or a name that stands out before the text.
    pub lead: String,
    pub text: String,
}

impl Item {
    pub fn new(depth: usize, lead: impl Into<String>, text: impl Into<String>) -> Self {
        Self { depth, lead: lead.into(), text: text.into() }
    }

    pub fn bullet(text: impl Into<String>) -> Self {
        Self::new(0, "", text)
    }

    fn plain(&self) -> String {
        let indent = "  ".repeat(self.depth + 1);
        let lead = if self.lead.is_empty() { "-".to_owned() } else { one_line(&self.lead) };
        format!("{indent}{lead} {}", text_lines(&self.text).join(&format!("\n{indent}    ")))
    }

    fn markdown(&self) -> String {
        let lead = markdown(&one_line(&self.lead));
        let lead = if lead.is_empty() { lead } else { format!("**{lead}** ") };
        format!("{}- {lead}{}", "  ".repeat(self.depth), markdown(&self.text))
    }
}

pub struct Document(Vec<Block>);

impl Document {
    pub fn titled(title: String) -> Self {
        Self(vec![Block::Heading(1, title)])
    }

    pub fn paragraph(&mut self, text: &str) {
        self.0.extend((!text.trim().is_empty()).then(|| Block::Paragraph(text.to_owned())));
    }

    /// A section with no items is left out.
    pub fn section(&mut self, heading: &str, items: impl IntoIterator<Item = Item>) {
        let mut items = items.into_iter().map(Block::Item).peekable();
        if items.peek().is_some() {
            self.0.push(Block::Heading(2, heading.to_owned()));
            self.0.extend(items);
        }
    }

    pub fn plain(&self) -> String {
        self.joined(|block| match block {
            Block::Heading(_, text) => format!("\n{}", one_line(text)),
            Block::Paragraph(text) => format!("\n{}", text_lines(text).join("\n")),
            Block::Item(item) => item.plain(),
        })
    }

    pub fn markdown(&self) -> String {
        self.joined(|block| match block {
            Block::Heading(1, text) => format!("# {}", markdown(text)),
            Block::Heading(level, text) => format!("\n{} {}\n", "#".repeat(*level), markdown(text)),
            Block::Paragraph(text) => format!("\n{}", markdown(text)),
            Block::Item(item) => item.markdown(),
        })
    }

    fn joined(&self, write: impl Fn(&Block) -> String) -> String {
        let blocks: Vec<String> = self.0.iter().map(|block| write(block).trim_end_matches(' ').to_owned()).collect();
        format!("{}\n", blocks.join("\n").trim_start())
    }
}

fn markdown(text: &str) -> String {
    escaped(text.trim(), "<br>", |letter: Letter| {
        let starts_list = match letter.before {
            None => letter.is_in("-+="),
            Some(before) => before.is_ascii_digit() && letter.is_in(".)") && letter.after.is_none_or(|c| c == ' '),
        };
        (starts_list || letter.is_in("\\`*_[]<>#|~&$")).then(|| letter.backslashed())
    })
}
