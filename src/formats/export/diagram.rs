//! The graph as source for Graphviz and Mermaid, which lay it out themselves.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::escape::{Letter, escaped};
use super::story::Story;

/// The boxes and cards, flattened.
enum Shape {
    Open(usize),
    Card(usize),
    Close,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stroke {
    Causal,
    Temporal,
    Closure,
}

/// The clauses that each wire carries. Links between the same two steps share a wire.
type Wires = IndexMap<(usize, usize, Stroke), Vec<String>, FxBuildHasher>;

fn shapes(story: &Story) -> Vec<Shape> {
    let top = story.lines.len();
    let mut inside = vec![Vec::new(); top + 1];
    story.begun.iter().for_each(|&node| inside[story.home(node).unwrap_or(top)].push(node));
    let shape = |&node: &usize| if inside[node].is_empty() { Shape::Card(node) } else { Shape::Open(node) };
    let mut todo: Vec<Shape> = inside[top].iter().rev().map(shape).collect();
    let mut shapes = Vec::new();
    while let Some(next) = todo.pop() {
        if let Shape::Open(node) = next {
            todo.push(Shape::Close);
            todo.extend(inside[node].iter().rev().map(shape));
        }
        shapes.push(next);
    }
    shapes
}

/// As on the canvas, links from the start are left out. So are those between a box and what it holds.
fn wires(story: &Story) -> Wires {
    let graph = &story.graph;
    let mut wires = Wires::default();
    for &(from, to, link) in &graph.links {
        wires.entry((from, to, Stroke::Causal)).or_default().push(story.index.clause(&link.condition));
    }
    let temporal = graph.plot.orderings.iter().map(|order| (&order.before, &order.after, Stroke::Temporal));
    let closing = graph.plot.steps.iter().filter_map(|step| Some((step.closes.as_ref()?, &step.id, Stroke::Closure)));
    for (before, after, stroke) in temporal.chain(closing) {
        if let (Some(from), Some(to)) = (graph.node(before), graph.node(after)) {
            wires.entry((from, to, stroke)).or_default();
        }
    }
    let is_nested = |from: usize, to: usize| graph.is_inside(from, to) || graph.is_inside(to, from);
    wires.retain(|&(from, to, _), _| from != graph.initial() && to != graph.initial() && !is_nested(from, to));
    wires
}

const DOT_STYLE: &str = r##"  graph [rankdir=LR, fontname="Helvetica", fontcolor="#0A6B78", color="#0A6B78", style=rounded, labeljust=l];
  node [shape=box, style="rounded,filled", fillcolor="#FFFFFF", color="#788190", fontname="Helvetica", fontsize=12];
  edge [color="#788190", fontcolor="#59626F", fontname="Helvetica", fontsize=10];
  "ending" [label="Ending", shape=oval];
"##;

pub fn dot(story: &Story) -> String {
    let title = |node: usize| dot_text(&story.index.title(story.step(node)));
    let mut source = format!("digraph {} {{\n{DOT_STYLE}", dot_text(&story.title()));
    for shape in shapes(story) {
        source += &match shape {
            // An edge cannot end on a cluster, so the box's title is a node inside it.
            Shape::Open(node) => format!(
                "  subgraph \"cluster_{0}\" {{\n  \"{0}\" [label={1}, color=\"#0A6B78\", fontcolor=\"#0A6B78\"];\n",
                story.symbol(node),
                title(node)
            ),
            Shape::Card(node) => format!("  \"{}\" [label={}];\n", story.symbol(node), title(node)),
            Shape::Close => "  }\n".to_owned(),
        };
    }
    for ((from, to, stroke), clauses) in wires(story) {
        let look = match stroke {
            Stroke::Causal => format!("label={}", dot_text(&clauses.join("\n"))),
            Stroke::Temporal => "style=dashed".to_owned(),
            Stroke::Closure => "style=dotted".to_owned(),
        };
        source += &format!("  \"{}\" -> \"{}\" [{look}];\n", story.symbol(from), story.symbol(to));
    }
    source + "}\n"
}

fn dot_text(text: &str) -> String {
    let safe = escaped(text, "\\n", |letter: Letter| match letter.this {
        '"' | '\\' => Some(letter.backslashed()),
        '&' => Some("&amp;".to_owned()),
        _ => None,
    });
    format!("\"{safe}\"")
}

pub fn mermaid(story: &Story) -> String {
    let card = |node: usize| format!("{}[{}]", story.symbol(node), mermaid_text(&story.index.title(story.step(node))));
    let mut source = "flowchart LR\n  ending([\"Ending\"])\n".to_owned();
    for shape in shapes(story) {
        source += &match shape {
            Shape::Open(node) => format!("  subgraph {}\n", card(node)),
            Shape::Card(node) => format!("  {}\n", card(node)),
            Shape::Close => "  end\n".to_owned(),
        };
    }
    for ((from, to, stroke), clauses) in wires(story) {
        let arrow = match stroke {
            Stroke::Causal => format!("-->|{}|", mermaid_text(&clauses.join("\n"))),
            Stroke::Temporal => "-.->".to_owned(),
            Stroke::Closure => "-.-o".to_owned(),
        };
        source += &format!("  {} {arrow} {}\n", story.symbol(from), story.symbol(to));
    }
    source
}

/// A label is read as Markdown and then as HTML, so nearly all punctuation goes by its number.
fn mermaid_text(text: &str) -> String {
    let safe = escaped(text, "<br>", |letter: Letter| {
        (letter.this.is_ascii_punctuation() && !letter.is_in(",'?")).then(|| format!("#{};", u32::from(letter.this)))
    });
    format!("\"{}\"", if safe.is_empty() { " " } else { &safe })
}
