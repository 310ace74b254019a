//! The fonts, and how wide text is in them.

use std::sync::LazyLock;

use ttf_parser::Face;

pub const REGULAR: &[u8] = include_bytes!("../../assets/fonts/Inter-Regular.otf");
pub const SEMIBOLD: &[u8] = include_bytes!("../../assets/fonts/Inter-SemiBold.otf");

struct Metrics {
    face: Face<'static>,
    ascii: Vec<f32>,
}

static METRICS: LazyLock<[Metrics; 2]> = LazyLock::new(|| {
    [REGULAR, SEMIBOLD].map(|font| {
        let face = Face::parse(font, 0).expect("the embedded fonts are valid");
        Metrics { ascii: (0..128u8).map(|letter| advance(&face, letter.into())).collect(), face }
    })
});

/// In ems. A letter from another font is taken to be square.
fn advance(face: &Face, letter: char) -> f32 {
    let units = face.glyph_index(letter).and_then(|glyph| face.glyph_hor_advance(glyph));
    units.map_or(1.0, |units| f32::from(units) / f32::from(face.units_per_em()))
}

/// Whether the embedded fonts have every letter.
pub fn can_draw(text: &str) -> bool {
    text.chars().all(|letter| letter.is_ascii() || METRICS[0].face.glyph_index(letter).is_some())
}

fn letter_width(letter: char, size: f32, is_bold: bool) -> f32 {
    let metrics = &METRICS[usize::from(is_bold)];
    size * metrics.ascii.get(letter as usize).copied().unwrap_or_else(|| advance(&metrics.face, letter))
}

pub fn width(text: &str, size: f32, is_bold: bool) -> f32 {
    text.chars().map(|letter| letter_width(letter, size, is_bold)).sum()
}

/// How many bytes fit, and never none.
fn fitting(text: &str, size: f32, is_bold: bool, room: f32) -> usize {
    let mut used = 0.0;
    let mut letters = text.char_indices();
    let over = letters.find(|&(at, letter)| {
        used += letter_width(letter, size, is_bold);
        used > room && at > 0
    });
    over.map_or(text.len(), |(at, _)| at)
}

pub fn clipped(text: &str, size: f32, is_bold: bool, room: f32) -> String {
    let text = text.replace(char::is_control, " ");
    if fitting(&text, size, is_bold, room) == text.len() {
        return text;
    }
    format!("{}…", text[..fitting(&text, size, is_bold, room - size)].trim_end())
}

pub fn wrapped(text: &str, size: f32, is_bold: bool, room: f32, most_lines: usize) -> Vec<String> {
    let (mut lines, mut rest) = (Vec::new(), text.trim());
    while lines.len() + 1 < most_lines {
        let fits = fitting(rest, size, is_bold, room);
        let at_space = || rest[..fits].rfind(' ').filter(|_| !rest[fits..].starts_with(' ')).unwrap_or(fits);
        let Some(end) = rest[..fits].find('\n').or((fits < rest.len()).then(at_space)) else { break };
        lines.push(rest[..end].replace(char::is_control, " "));
        rest = rest[end..].trim_start();
    }
    lines.push(clipped(rest, size, is_bold, room));
    lines
}
