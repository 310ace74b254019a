//! The shape that ink, Twee and Yarn share: a hub that offers each step once all that must precede it is done.

use super::escape::one_line;
use super::lines::KeyedLine;
use super::story::Story;

pub const THE_END: &str = "The end.";

/// A step to play, or the opening of a quest or task.
pub struct Scene<'s> {
    /// Names both the scene and the flag that says it has been played.
    pub symbol: String,
    pub lines: &'s [KeyedLine],
}

pub struct Move<'s> {
    pub scene: Scene<'s>,
    pub label: String,
    /// The openings to play first unless they have been played, outermost first.
    pub openings: Vec<String>,
    waits_for: Vec<String>,
    is_choice: bool,
}

pub struct Hub<'s> {
    pub moves: Vec<Move<'s>>,
    pub openings: Vec<Scene<'s>>,
    last_moves: Vec<String>,
}

impl Move<'_> {
    /// When it is on offer. All three languages spell `and` and `not` alike, and differ in what precedes a flag.
    pub fn gate(&self, sigil: &str) -> String {
        let done = self.waits_for.iter().map(|symbol| format!("{sigil}{symbol}"));
        done.chain([format!("not {sigil}{}", self.scene.symbol)]).collect::<Vec<_>>().join(" and ")
    }

    pub fn is_open_at_start(&self) -> bool {
        self.waits_for.is_empty()
    }

    pub fn follows(&self, earlier: &Move) -> bool {
        self.waits_for.contains(&earlier.scene.symbol)
    }
}

impl<'s> Hub<'s> {
    pub fn new(story: &'s Story) -> Self {
        let graph = &story.graph;
        let (prerequisites, players) = (graph.prerequisites(), story.players_steps());
        let symbols = |nodes: &[usize]| nodes.iter().map(|&node| story.symbol(node)).collect::<Vec<_>>();
        let scene = |node: usize| Scene { symbol: story.symbol(node), lines: &story.lines[node] };
        let mut is_opened = vec![false; story.lines.len()];
        let mut moves = Vec::new();
        for node in graph.sequence() {
            let mut round: Vec<usize> = graph.ancestors[node].clone();
            round.retain(|&above| graph.is_abstract(above));
            round.sort_unstable_by_key(|&above| (graph.ancestors[above].len(), above));
            round.dedup();
            round.iter().for_each(|&above| is_opened[above] = true);
            moves.push(Move {
                scene: scene(node),
                label: one_line(&story.index.title(story.step(node))),
                openings: symbols(&round),
                waits_for: symbols(&prerequisites[node]),
                is_choice: players[node],
            });
        }
        let openings = story.begun.iter().copied().filter(|&node| is_opened[node]).map(scene).collect();
        Self { moves, openings, last_moves: symbols(&prerequisites[graph.goal()]) }
    }

    pub fn choices(&self) -> impl Iterator<Item = &Move<'s>> {
        self.moves.iter().filter(|step| step.is_choice)
    }

    /// Other characters' steps, which happen as soon as they can.
    pub fn events(&self) -> impl Iterator<Item = &Move<'s>> {
        self.moves.iter().filter(|step| !step.is_choice)
    }

    /// When the story is over.
    pub fn ending_gate(&self, sigil: &str) -> String {
        let done: Vec<String> = self.last_moves.iter().map(|symbol| format!("{sigil}{symbol}")).collect();
        if done.is_empty() { "true".to_owned() } else { done.join(" and ") }
    }
}
