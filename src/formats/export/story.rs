//! A plan with its order, its nesting and its lines worked out once for whichever format wants them.

use super::escape::identifier;
use super::lines::{KeyedLine, LineKeeper};
use crate::world::{Graph, Index, Outcome, Step, capitalised, words};

pub struct Story<'a> {
    pub index: &'a Index<'a>,
    pub outcome: &'a Outcome,
    pub graph: Graph<'a>,
    /// Every step's node, in the order in which the steps begin.
    pub begun: Vec<usize>,
    /// Each step's lines. The first is always its sentence or title.
    pub lines: Vec<Vec<KeyedLine>>,
}

/// One entry of the story as it is told.
pub struct Row {
    pub node: usize,
    pub depth: usize,
    /// A primitive step's place in the playing order, from 1.
    pub number: Option<usize>,
    /// A heading that comes again, because steps from outside it came between.
    pub resumed: bool,
}

impl<'a> Story<'a> {
    pub fn new(index: &'a Index<'a>, outcome: &'a Outcome) -> Self {
        let graph = Graph::new(index, &outcome.plot);
        let begun = graph.order.iter().filter_map(|&moment| {
            let node = graph.node_of[moment];
            (node < graph.initial() && graph.start[node] == moment).then_some(node)
        });
        let begun = begun.collect();
        let mut keeper = LineKeeper::new(index);
        let lines = outcome.plot.steps.iter().map(|step| keeper.lines_of(step)).collect();
        Self { index, outcome, graph, begun, lines }
    }

    pub fn title(&self) -> String {
        capitalised(&words(&self.outcome.name))
    }

    /// The title with its world's, for a file that travels alone.
    pub fn full_title(&self) -> String {
        let (world, title) = (self.index.world.title.trim(), self.title());
        if world.is_empty() || world.eq_ignore_ascii_case(&title) { title } else { format!("{world}: {title}") }
    }

    pub fn step(&self, node: usize) -> &'a Step {
        &self.outcome.plot.steps[node]
    }

    /// What scripts and diagrams call a step.
    pub fn symbol(&self, node: usize) -> String {
        self.graph.step(node).map_or_else(|| "ending".to_owned(), |step| format!("step_{}", identifier(&step.id)))
    }

    pub fn sentence(&self, node: usize) -> &str {
        self.lines[node].first().map_or("", |line| line.text.as_str())
    }

    /// A step's objectives, dialogue and journal entries.
    pub fn writing(&self, node: usize) -> &[KeyedLine] {
        self.lines[node].get(1..).unwrap_or_default()
    }

    /// Every line in playing order, with its step's node.
    pub fn all_lines(&self) -> impl Iterator<Item = (usize, &KeyedLine)> {
        self.begun.iter().flat_map(move |&node| self.lines[node].iter().map(move |line| (node, line)))
    }

    /// The one parent that a step is shown under. Parents that form a circle are passed over.
    pub fn home(&self, node: usize) -> Option<usize> {
        let graph = &self.graph;
        graph.parents[node].iter().copied().find(|&parent| graph.is_abstract(parent) && !graph.is_inside(parent, node))
    }

    /// The nearest quest that a step is, or is part of. Empty if there is none.
    pub fn quest_round(&self, node: usize) -> &'a str {
        let mut outward = std::iter::once(node).chain(self.graph.ancestors[node].iter().copied());
        outward.find_map(|at| self.step(at).quest.as_deref()).unwrap_or_default()
    }

    /// When the world has no player, every step is the player's.
    pub fn players_steps(&self) -> Vec<bool> {
        let player = self.index.world.player();
        let is_players = |step: &Step| player.is_none() || self.index.actor(step).as_ref() == player;
        self.outcome.plot.steps.iter().map(is_players).collect()
    }

    /// The steps in playing order, each under the headings of the quests and tasks round it.
    pub fn rows(&self) -> Vec<Row> {
        let mut is_home = vec![false; self.lines.len()];
        self.begun.iter().filter_map(|&node| self.home(node)).for_each(|home| is_home[home] = true);
        let mut shown = vec![false; self.lines.len()];
        let (mut rows, mut open, mut played) = (Vec::new(), Vec::<usize>::new(), 0);
        for &leaf in self.begun.iter().filter(|&&node| !is_home[node]) {
            let mut path: Vec<usize> = std::iter::successors(Some(leaf), |&node| self.home(node)).collect();
            path.reverse();
            let shared = path.iter().zip(&open).take_while(|(new, old)| new == old).count();
            for (depth, &node) in path.iter().enumerate().skip(shared) {
                let is_played = !self.graph.is_abstract(node);
                played += usize::from(is_played);
                let resumed = std::mem::replace(&mut shown[node], true);
                rows.push(Row { node, depth, number: is_played.then_some(played), resumed });
            }
            open = path;
        }
        rows
    }

    pub fn row_text(&self, row: &Row) -> String {
        format!("{}{}", self.sentence(row.node), if row.resumed { " (continued)" } else { "" })
    }
}
