//! Dead ends and superfluous efforts: steps that are sound but make a poor story.

use rustc_hash::FxHashSet;

use super::{Fault, Judge};
use crate::world::{Condition, Graph, Link, Method, OutcomeKind, Refinement, listed};

/// A round of wasted steps is looked for up to this size.
const LARGEST_EFFORT: usize = 24;

fn matters(graph: &Graph, node: usize) -> bool {
    graph.step(node).is_none_or(|step| step.core || step.closes.is_some() || step.method == Some(Method::Closure))
}

/// The shortest causal path from a step to something that matters: each link taken, or `None` for a step up to a parent.
pub fn path_to_ending<'p>(graph: &Graph<'p>, node: usize) -> Option<Vec<(usize, Option<&'p Link>)>> {
    let mut onward = vec![Vec::new(); graph.goal() + 1];
    graph.links.iter().for_each(|&(from, to, link)| onward[from].push((to, Some(link))));
    let mut came = vec![None; graph.goal() + 1];
    let mut queue = std::collections::VecDeque::from([node]);
    while let Some(mut at) = queue.pop_front() {
        if matters(graph, at) {
            let mut path = Vec::new();
            while let Some((earlier, link)) = came[at].filter(|_| at != node) {
                path.insert(0, (at, link));
                at = earlier;
            }
            return Some(path);
        }
        let upward = graph.parents[at].iter().filter(|_| graph.is_abstract(at)).map(|&parent| (parent, None));
        for (to, link) in onward[at].iter().copied().chain(upward) {
            if came[to].is_none() {
                came[to] = Some((at, link));
                queue.push_back(to);
            }
        }
    }
    None
}

/// The links into and out of each node.
struct Wiring<'p> {
    entering: Vec<Vec<(usize, &'p Link)>>,
    leaving: Vec<Vec<(usize, &'p Link)>>,
    time: Vec<usize>,
}

impl Judge<'_> {
    pub(super) fn coherence(&mut self) {
        let graph = self.graph;
        // A recipe's steps may serve needs outside it, which only a storyline shows.
        if self.kind == OutcomeKind::Recipe {
            return;
        }
        let empty = vec![Vec::new(); graph.goal() + 1];
        let mut wiring = Wiring { entering: empty.clone(), leaving: empty, time: vec![0; graph.order.len()] };
        graph.order.iter().enumerate().for_each(|(at, &moment)| wiring.time[moment] = at);
        for &(from, to, link) in &graph.links {
            wiring.entering[to].push((from, link));
            wiring.leaving[from].push((to, link));
        }
        let live = self.dead_ends(&wiring);
        let mut reported = FxHashSet::default();
        for first in graph.sequence().into_iter().filter(|&node| live[node]) {
            if let Some(effort) = self.effort_from(first, &wiring).filter(|_| !reported.contains(&first)) {
                self.superfluous(&effort, &wiring);
                reported.extend(effort);
            }
        }
    }

    fn dead_ends(&mut self, wiring: &Wiring) -> Vec<bool> {
        let graph = self.graph;
        let mut live = vec![false; graph.goal() + 1];
        let mut todo: Vec<usize> = (0..live.len()).filter(|&node| matters(graph, node)).collect();
        while let Some(node) = todo.pop() {
            if !std::mem::replace(&mut live[node], true) {
                todo.extend(wiring.entering[node].iter().map(|(from, _)| from));
                todo.extend(graph.children[node].iter().filter(|&&child| graph.is_abstract(child)));
            }
        }
        for node in
            (0..graph.initial()).filter(|&node| !live[node] && graph.ancestors[node].iter().all(|&above| live[above]))
        {
            let (id, step) = (graph.id(node), &graph.plot.steps[node]);
            let message = format!("{} is a dead end: nothing that matters depends on it.", self.name(node));
            let problem = self.report(Fault::DeadEnd, &[node], message);
            if let Some(goal) = step.quest.as_ref().map(Condition::quest_complete) {
                let link = Link { from: id.clone(), to: graph.id(graph.goal()), condition: goal.clone() };
                problem.fix("Make the ending need this quest", [Refinement::Want(goal), Refinement::Link(link)]);
            }
            problem.fix("It matters in itself", [Refinement::Core(id)]);
            if step.parents.is_empty() {
                problem.fix(
                    "Delete it",
                    graph.descendants(node).into_iter().chain([node]).map(|gone| Refinement::Remove(graph.id(gone))),
                );
            }
        }
        live
    }

    /// Grows a set from a step that undoes something it needs, until the set hands on only what it was handed.
    fn effort_from(&self, first: usize, wiring: &Wiring) -> Option<Vec<usize>> {
        let graph = self.graph;
        let actor = self.index.actor(graph.step(first)?)?;
        graph.needs[first].iter().find(|need| graph.gives[first].iter().any(|effect| effect.is_opposite_of(need)))?;
        let mut set: Vec<usize> = Vec::new();
        let mut joining = Some(first);
        while let Some(node) = joining {
            let step =
                graph.step(node).filter(|step| !matters(graph, node) && !step.pinned && !graph.is_abstract(node))?;
            if set.len() == LARGEST_EFFORT || self.index.actor(step).as_ref() != Some(&actor) {
                return None;
            }
            set.push(node);
            let entering: Vec<_> = crossing(&set, &wiring.entering).map(|(_, link)| &link.condition).collect();
            let news = crossing(&set, &wiring.leaving).filter(|(_, link)| !entering.contains(&&link.condition));
            joining = news.map(|(to, _)| to).min_by_key(|&to| wiring.time[to]);
        }
        let last = set.iter().map(|&node| wiring.time[node]).max()?;
        let mut outside: Vec<usize> = crossing(&set, &wiring.leaving).map(|(to, _)| to).collect();
        outside.first()?;
        let mut seen = FxHashSet::default();
        while let Some(node) = outside.pop() {
            if set.contains(&node) {
                return None;
            }
            if wiring.time[node] < last && seen.insert(node) {
                outside.extend(wiring.leaving[node].iter().map(|(to, _)| to));
            }
        }
        Some(set)
    }

    fn superfluous(&mut self, effort: &[usize], wiring: &Wiring) {
        let graph = self.graph;
        let mut bypass: Vec<Refinement> = effort.iter().map(|&node| Refinement::Remove(graph.id(node))).collect();
        let mut restored = Vec::new();
        for (_, link) in crossing(effort, &wiring.leaving) {
            let source = crossing(effort, &wiring.entering).find(|(_, earlier)| earlier.condition == link.condition);
            bypass.extend(
                source.map(|(_, earlier)| Refinement::Link(Link { from: earlier.from.clone(), ..link.clone() })),
            );
            restored.push(self.index.clause(&link.condition));
        }
        restored.dedup();
        let names = listed(effort.iter().map(|&node| self.name(node)));
        let problem = self.report(
            Fault::Superfluous,
            effort,
            format!("{names} only restore what was so already: {}.", listed(restored)),
        );
        if effort.iter().all(|&node| graph.parents[node].is_empty()) {
            problem.fix("Skip these steps", bypass);
        }
        problem.fix("It matters in itself", [Refinement::Core(graph.id(effort[0]))]);
    }
}

/// The links on one side of a set whose other end lies outside it.
fn crossing<'a, 'p>(
    set: &'a [usize],
    side: &'a [Vec<(usize, &'p Link)>],
) -> impl Iterator<Item = (usize, &'p Link)> + 'a {
    set.iter().flat_map(|&node| side[node].iter().copied()).filter(|(other, _)| !set.contains(other))
}
