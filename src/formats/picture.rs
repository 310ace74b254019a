//! A result as the canvas draws it, in SVG and PNG.

use resvg::{tiny_skia, usvg};

use crate::layout::{
    self, BADGE_SIZE, Card, CardKind, Colour, PADDING, PIN_SIZE, Palette, Pin, PinState, Point, Scene, TITLE_LINE,
    TITLE_SIZE, View, Wire, WireKind,
};
use crate::world::{Index, Outcome};

const MARGIN: f32 = 48.0;
/// A PNG is drawn at twice the size, unless that would pass these.
const MOST_PIXELS: f32 = 36e6;
const LONGEST_SIDE: f32 = 16_000.0;

fn escaped(text: &str) -> String {
    let text = text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

struct Drawing {
    svg: String,
    colours: Palette<String>,
}

impl Drawing {
    fn text(&mut self, at: Point, anchor: &str, size: f32, style: &str, text: &str) {
        self.svg += &format!(
            r#"<text x="{:.1}" y="{:.1}" font-size="{size}" text-anchor="{anchor}" {style}>{}</text>"#,
            at.x,
            at.y + size * 0.36,
            escaped(text)
        );
    }

    fn pin(&mut self, pin: &Pin, at: Point, is_need: bool) {
        let colours = &self.colours;
        let (fill, stroke, ink) = match pin.state {
            PinState::Open => (&colours.card, &colours.warning, &colours.warning),
            PinState::Linked => (&colours.wire, &colours.wire, &colours.text),
            PinState::FromStart => (&colours.accent, &colours.accent, &colours.muted),
            PinState::Waived => (&colours.card, &colours.analogy, &colours.analogy),
            PinState::Unused | PinState::Absent => (&colours.card, &colours.wire, &colours.muted),
        };
        let (radius, ink) = (if pin.state == PinState::FromStart { 1 } else { 4 }, format!(r#"fill="{ink}""#));
        self.svg += &format!(
            r#"<rect x="{:.1}" y="{:.1}" width="8" height="8" rx="{radius}" fill="{fill}" stroke="{stroke}"/>"#,
            at.x - 4.0,
            at.y - 4.0
        );
        let (shift, anchor) = if is_need { (PADDING, "start") } else { (-PADDING, "end") };
        self.text(Point::new(at.x + shift, at.y), anchor, PIN_SIZE, &ink, &pin.label);
    }

    fn card(&mut self, card: &Card) {
        let (colours, rect) = (self.colours.clone(), card.rect);
        let (fill, opacity, stroke) = match card.kind {
            CardKind::Box => (&colours.hierarchy, 0.06, &colours.hierarchy),
            CardKind::ClosedBox => (&colours.card, 1.0, &colours.hierarchy),
            CardKind::Start | CardKind::Ending => (&colours.card, 1.0, &colours.accent),
            CardKind::Note => (&colours.warning, 0.12, &colours.warning),
            CardKind::Step => (&colours.card, 1.0, &colours.border),
        };
        let shape = |rect: layout::Rect| {
            format!(
                r#"x="{:.1}" y="{:.1}" width="{:.1}" height="{:.1}" rx="8""#,
                rect.min.x,
                rect.min.y,
                rect.width(),
                rect.height()
            )
        };
        self.svg +=
            &format!(r#"<g class="step" data-step="{}"><title>{}</title>"#, escaped(&card.id), escaped(&card.text));
        self.svg += &format!(r#"<rect {} fill="{fill}" fill-opacity="{opacity}" stroke="{stroke}"/>"#, shape(rect));
        let weight = if card.kind == CardKind::Note { 400 } else { 600 };
        let style = format!(
            r#"font-weight="{weight}" fill="{}""#,
            if card.is_box() { &colours.hierarchy } else { &colours.strong }
        );
        let line =
            |number: usize| Point::new(rect.min.x + PADDING, rect.min.y + 9.0 + TITLE_LINE * (number as f32 + 0.5));
        card.title
            .iter()
            .enumerate()
            .for_each(|(number, text)| self.text(line(number), "start", TITLE_SIZE, &style, text));
        if !card.caption.is_empty() {
            self.text(
                line(card.title.len()),
                "start",
                PIN_SIZE,
                &format!(r#"fill="{}""#, colours.muted),
                &card.caption,
            );
        }
        card.needs.iter().enumerate().for_each(|(at, pin)| self.pin(pin, card.inlet(Some(at)), true));
        card.gives.iter().enumerate().for_each(|(at, pin)| self.pin(pin, card.outlet(Some(at)), false));
        if let Some((method, badge)) = card.badge.zip(card.badge_rect()) {
            self.svg += &format!(r#"<rect {} fill="{}"/>"#, shape(badge), hex(layout::LIGHT.of_method(method)));
            let style = format!(r#"font-weight="600" fill="{}""#, colours.card);
            self.text(badge.min.towards(badge.max, 0.5), "middle", BADGE_SIZE, &style, method.code());
        }
        self.svg += "</g>\n";
    }

    fn wire(&mut self, wire: &Wire, cards: &[Card]) {
        let lines = if wire.is_far { wire.stubs(cards).map(Vec::from).to_vec() } else { vec![wire.path(cards, 16)] };
        let dashes = match wire.kind {
            WireKind::Temporal(..) => "6 5",
            WireKind::Closure(_) => "1 5",
            _ => "none",
        };
        self.svg += &format!(
            r#"<g class="wire" data-from="{}" data-to="{}">"#,
            escaped(&cards[wire.from].id),
            escaped(&cards[wire.to].id)
        );
        for line in lines {
            let points: Vec<String> = line.iter().map(|point| format!("{:.1},{:.1}", point.x, point.y)).collect();
            self.svg += &format!(
                r#"<polyline points="{}" fill="none" stroke="{}" stroke-width="1.4" stroke-linecap="round" stroke-dasharray="{dashes}"/>"#,
                points.join(" "),
                self.colours.wire
            );
        }
        self.svg += "</g>\n";
    }
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub fn svg(index: &Index, outcome: &Outcome) -> String {
    let scene = Scene::new(index, &outcome.plot, View { canvas: outcome.canvas.as_ref(), ..View::default() });
    let (frame, colours) = (scene.bounds.grown(MARGIN), layout::LIGHT.map(hex));
    let (x, y, width, height) = (frame.min.x.floor(), frame.min.y.floor(), frame.width().ceil(), frame.height().ceil());
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="{x} {y} {width} {height}" width="{width}" height="{height}" font-family="Inter, 'Segoe UI', Helvetica, Arial, sans-serif">
<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{}"/>
"#,
        colours.canvas
    );
    let mut drawing = Drawing { svg, colours };
    scene.cards.iter().filter(|card| card.kind == CardKind::Box).for_each(|card| drawing.card(card));
    scene
        .wires
        .iter()
        .filter(|wire| !wire.is_from_start(&scene.cards))
        .for_each(|wire| drawing.wire(wire, &scene.cards));
    scene.cards.iter().filter(|card| card.kind != CardKind::Box).for_each(|card| drawing.card(card));
    drawing.svg + "</svg>\n"
}

pub fn png(index: &Index, outcome: &Outcome) -> Vec<u8> {
    let (svg, mut fonts) = (svg(index, outcome), usvg::fontdb::Database::new());
    [layout::REGULAR, layout::SEMIBOLD].into_iter().for_each(|font| fonts.load_font_data(font.to_vec()));
    if !layout::can_draw(&svg) {
        fonts.load_system_fonts();
    }
    let resolvers = usvg::Resolvers { font: &usvg::FontdbResolver::new(move || fonts), ..usvg::Resolvers::default() };
    let tree = usvg::Tree::from_str(&svg, &usvg::Options::default(), &resolvers).expect("the picture is valid SVG");
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = (MOST_PIXELS / (width * height)).sqrt().min(LONGEST_SIDE / width.max(height)).min(2.0);
    let side = |length: f32| (length * scale).max(1.0) as u32;
    let mut pixels = tiny_skia::Pixmap::new(side(width), side(height)).expect("the size is within limits");
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixels.as_mut());
    pixels.encode_png().expect("writing to memory cannot fail")
}

/// The program's icon, as RGBA pixels of this width and height.
pub fn icon(side: u32) -> Option<Vec<u8>> {
    let tree = usvg::Tree::from_str(
        include_str!("../../assets/questwright.svg"),
        &usvg::Options::default(),
        &usvg::Resolvers::default(),
    )
    .ok()?;
    let (mut pixels, scale) = (tiny_skia::Pixmap::new(side, side)?, side as f32 / tree.size().width());
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixels.as_mut());
    Some(pixels.take_demultiplied())
}
