//! A plot with its names resolved and its order worked out. The planners have their own, and do not use this.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{Condition, GOAL, INITIAL, Index, Link, Plot, Step};

/// Nodes are the steps in the plot's order, then the beginning, then the ending. A primitive step is one
/// moment, numbered as its node. An abstract step is two: that one is its end, and `start` gives the other.
pub struct Graph<'p> {
    pub plot: &'p Plot,
    ids: FxHashMap<&'p str, usize>,
    pub needs: Vec<Vec<Condition>>,
    pub gives: Vec<Vec<Condition>>,
    pub parents: Vec<Vec<usize>>,
    pub children: Vec<Vec<usize>>,
    pub ancestors: Vec<Vec<usize>>,
    /// The links whose two ends exist.
    pub links: Vec<(usize, usize, &'p Link)>,
    pub start: Vec<usize>,
    /// The node of each moment.
    pub node_of: Vec<usize>,
    /// The moments that directly follow each moment.
    pub next: Vec<Vec<usize>>,
    /// Every moment, in an order that the plot allows unless it has a circle.
    pub order: Vec<usize>,
    /// The nodes of a circle in the order, if there is one.
    pub circle: Vec<usize>,
}

/// For each moment, all that must come after it.
pub struct Precedence(Vec<FixedBitSet>);

impl Precedence {
    pub fn is_before(&self, first: usize, second: usize) -> bool {
        self.0[first].contains(second)
    }
}

impl<'p> Graph<'p> {
    pub fn new(index: &Index, plot: &'p Plot) -> Self {
        let count = plot.steps.len();
        let mut ids = plot.numbering();
        ids.extend([(INITIAL, count), (GOAL, count + 1)]);
        let mut parents = vec![Vec::new(); count + 2];
        let mut children = parents.clone();
        let mut node_of: Vec<usize> = (0..count + 2).collect();
        let mut start = node_of.clone();
        for (node, step) in plot.steps.iter().enumerate() {
            parents[node] =
                step.parents.iter().filter_map(|id| ids.get(id.as_str()).copied().filter(|at| *at < count)).collect();
            parents[node].iter().for_each(|&parent| children[parent].push(node));
            if index.is_abstract(step) {
                start[node] = node_of.len();
                node_of.push(node);
            }
        }
        let resolved = |link: &'p Link| Some((*ids.get(link.from.as_str())?, *ids.get(link.to.as_str())?, link));
        let mut graph = Self {
            plot,
            needs: plot.steps.iter().map(|step| index.needs(step)).chain([Vec::new(), plot.goal.clone()]).collect(),
            gives: plot.steps.iter().map(|step| index.gives(step)).chain([plot.initial.clone(), Vec::new()]).collect(),
            ancestors: (0..count + 2).map(|node| reachable(&parents, node)).collect(),
            links: plot.links.iter().filter_map(resolved).collect(),
            next: vec![Vec::new(); node_of.len()],
            order: Vec::new(),
            circle: Vec::new(),
            ids,
            parents,
            children,
            start,
            node_of,
        };
        graph.connect();
        graph.sort();
        graph
    }

    fn connect(&mut self) {
        let (initial, goal) = (self.initial(), self.goal());
        let mut edges = vec![(initial, goal)];
        for (node, step) in self.plot.steps.iter().enumerate() {
            edges.extend([(initial, self.start[node]), (node, goal)]);
            edges.extend(self.is_abstract(node).then_some((self.start[node], node)));
            edges.extend(
                self.parents[node].iter().flat_map(|&parent| [(self.start[parent], self.start[node]), (node, parent)]),
            );
            edges.extend(step.closes.as_ref().and_then(|closed| Some((self.node(closed)?, self.start[node]))));
        }
        edges.extend(self.links.iter().map(|&(from, to, _)| self.span(from, to)));
        let ordered = self.plot.orderings.iter();
        edges.extend(
            ordered.filter_map(|order| Some((self.node(&order.before)?, self.start[self.node(&order.after)?]))),
        );
        edges.into_iter().for_each(|(first, second)| self.next[first].push(second));
    }

    fn sort(&mut self) {
        let mut waiting = vec![0usize; self.next.len()];
        self.next.iter().flatten().for_each(|&moment| waiting[moment] += 1);
        // Ends close as soon as they can. Otherwise the author's order of steps breaks ties.
        let key = |moment: usize| {
            Reverse((
                !self.is_abstract(self.node_of[moment]) || moment != self.node_of[moment],
                self.node_of[moment],
                moment,
            ))
        };
        let mut ready: BinaryHeap<_> = (0..waiting.len()).filter(|&moment| waiting[moment] == 0).map(key).collect();
        let (mut order, mut circle) = (Vec::with_capacity(waiting.len()), Vec::new());
        while order.len() < waiting.len() {
            let moment = ready.pop().map(|Reverse((.., moment))| moment).unwrap_or_else(|| {
                let found = self.circle_among(&waiting);
                let broken = found[0];
                waiting[broken] = 0;
                if circle.is_empty() {
                    circle = found.into_iter().map(|moment| self.node_of[moment]).collect();
                }
                broken
            });
            order.push(moment);
            for &later in &self.next[moment] {
                if waiting[later] == 1 {
                    ready.push(key(later));
                }
                waiting[later] = waiting[later].saturating_sub(1);
            }
        }
        circle.dedup();
        (self.order, self.circle) = (order, circle);
    }

    /// Walks backwards through moments that still wait, until one comes round again.
    fn circle_among(&self, waiting: &[usize]) -> Vec<usize> {
        let mut earlier = vec![0; waiting.len()];
        let stuck = (0..waiting.len()).filter(|&moment| waiting[moment] > 0);
        stuck.clone().for_each(|moment| self.next[moment].iter().for_each(|&later| earlier[later] = moment));
        let inside = (0..waiting.len()).fold(stuck.min().unwrap_or(0), |moment, _| earlier[moment]);
        let mut circle: Vec<usize> =
            std::iter::successors(Some(inside), |&m| Some(earlier[m]).filter(|&m| m != inside)).collect();
        circle.reverse();
        circle
    }

    pub fn initial(&self) -> usize {
        self.plot.steps.len()
    }

    pub fn goal(&self) -> usize {
        self.plot.steps.len() + 1
    }

    pub fn node(&self, id: &str) -> Option<usize> {
        self.ids.get(id).copied()
    }

    pub fn step(&self, node: usize) -> Option<&'p Step> {
        self.plot.steps.get(node)
    }

    pub fn id(&self, node: usize) -> super::Name {
        let end = if node == self.initial() { INITIAL } else { GOAL };
        self.step(node).map_or(end.into(), |step| step.id.clone())
    }

    pub fn is_abstract(&self, node: usize) -> bool {
        self.start[node] != node
    }

    pub fn is_inside(&self, node: usize, ancestor: usize) -> bool {
        self.ancestors[node].contains(&ancestor)
    }

    pub fn descendants(&self, node: usize) -> Vec<usize> {
        reachable(&self.children, node)
    }

    /// The two moments between which a link's condition must hold.
    pub fn span(&self, from: usize, to: usize) -> (usize, usize) {
        if self.is_inside(from, to) {
            return (from, to);
        }
        (if self.is_inside(to, from) { self.start[from] } else { from }, self.start[to])
    }

    /// The effects that a step brings about itself, rather than through a step inside it.
    pub fn own_effects(&self, node: usize) -> Vec<&Condition> {
        let below = self.descendants(node);
        self.gives[node]
            .iter()
            .filter(|effect| !below.iter().any(|&inner| self.gives[inner].contains(effect)))
            .collect()
    }

    /// The primitive steps, in one order that the plot allows.
    pub fn sequence(&self) -> Vec<usize> {
        self.order.iter().copied().filter(|&moment| moment < self.initial() && !self.is_abstract(moment)).collect()
    }

    pub fn played(&self) -> impl Iterator<Item = &'p Step> + use<'p> {
        let steps = &self.plot.steps;
        self.sequence().into_iter().map(move |node| &steps[node])
    }

    pub fn precedence(&self) -> Precedence {
        let mut after = vec![FixedBitSet::new(); self.next.len()];
        for &moment in self.order.iter().rev() {
            let mut row = FixedBitSet::with_capacity(self.next.len());
            for &later in &self.next[moment] {
                if !row.put(later) {
                    row.union_with(&after[later]);
                }
            }
            after[moment] = row;
        }
        Precedence(after)
    }

    /// For each node, the nearest primitive steps that must come before it.
    pub fn prerequisites(&self) -> Vec<Vec<usize>> {
        let precedence = self.precedence();
        let mut nearest = vec![Vec::<usize>::new(); self.next.len()];
        for &moment in &self.order {
            let mut all = std::mem::take(&mut nearest[moment]);
            all.sort_unstable();
            all.dedup();
            nearest[moment] =
                all.iter().copied().filter(|&a| !all.iter().any(|&b| precedence.is_before(a, b))).collect();
            let is_primitive = moment < self.initial() && !self.is_abstract(moment);
            let passed = if is_primitive { vec![moment] } else { nearest[moment].clone() };
            self.next[moment].iter().for_each(|&later| nearest[later].extend(&passed));
        }
        nearest.truncate(self.goal() + 1);
        nearest
    }
}

fn reachable(edges: &[Vec<usize>], from: usize) -> Vec<usize> {
    let mut found = edges[from].clone();
    let mut seen: rustc_hash::FxHashSet<usize> = found.iter().copied().collect();
    let mut next = 0;
    while let Some(&node) = found.get(next) {
        found.extend(edges[node].iter().copied().filter(|&other| seen.insert(other)));
        next += 1;
    }
    found
}
