//! Walks a finished plan as a player would, in any order that it allows.

use indexmap::IndexSet;

use crate::world::{Condition, Graph, Index, Name, Plot, Step, listed};

#[derive(Clone, Debug)]
struct Beat {
    step: Step,
    needs: Vec<Condition>,
    gives: Vec<Condition>,
    /// The nearest primitive steps that must be done first.
    waits_for: Vec<usize>,
    is_choice: bool,
    is_box: bool,
}

/// A plan being played. Steps are known by their place in the plot.
#[derive(Clone, Debug)]
pub struct Playtest {
    beats: Vec<Beat>,
    order: Vec<usize>,
    initial: Vec<Condition>,
    is_done: Vec<bool>,
    history: Vec<usize>,
}

impl Playtest {
    /// The plot's `initial` must hold all that is true at the start.
    pub fn new(index: &Index, plot: &Plot) -> Self {
        let (graph, player) = (Graph::new(index, plot), index.world.player());
        let takes_part = graph.played().any(|step| index.actor(step).as_ref() == player);
        let beat = |((node, step), waits_for): ((usize, &Step), Vec<usize>)| Beat {
            step: step.clone(),
            needs: graph.needs[node].clone(),
            gives: graph.own_effects(node).into_iter().cloned().collect(),
            waits_for,
            is_choice: !graph.is_abstract(node)
                && (player.is_none() || !takes_part || index.actor(step).as_ref() == player),
            is_box: graph.is_abstract(node),
        };
        let mut playtest = Self {
            beats: plot.steps.iter().enumerate().zip(graph.prerequisites()).map(beat).collect(),
            order: graph.order.iter().copied().filter(|&moment| moment < graph.initial()).collect(),
            initial: plot.initial.iter().filter(|fact| fact.holds).cloned().collect(),
            is_done: vec![false; plot.steps.len()],
            history: Vec::new(),
        };
        playtest.let_others_act();
        playtest
    }

    fn is_ready(&self, at: usize) -> bool {
        !self.is_done[at] && self.beats[at].waits_for.iter().all(|&earlier| self.is_done[earlier])
    }

    fn finish(&mut self, at: usize) {
        self.is_done[at] = true;
        self.history.push(at);
    }

    fn let_others_act(&mut self) {
        for at in self.order.clone() {
            if !self.beats[at].is_choice && self.is_ready(at) {
                self.finish(at);
            }
        }
    }

    pub fn step(&self, at: usize) -> &Step {
        &self.beats[at].step
    }

    /// The player's steps that can be taken now.
    pub fn open(&self) -> Vec<usize> {
        self.order.iter().copied().filter(|&at| self.is_ready(at)).collect()
    }

    pub fn locked(&self) -> Vec<usize> {
        self.order
            .iter()
            .copied()
            .filter(|&at| !self.beats[at].is_box && !self.is_done[at] && !self.is_ready(at))
            .collect()
    }

    pub fn why_locked(&self, index: &Index, at: usize, facts: &IndexSet<Condition>) -> String {
        let is_met = |need: &&Condition| facts.contains(&Condition { holds: true, ..(*need).clone() }) == need.holds;
        let unmet: Vec<String> =
            self.beats[at].needs.iter().filter(|need| !is_met(need)).map(|need| index.clause(need)).collect();
        let waiting = self.beats[at].waits_for.iter().filter(|&&earlier| !self.is_done[earlier]);
        let waiting = listed(waiting.map(|&earlier| format!("“{}”", index.title(self.step(earlier)))));
        if unmet.is_empty() {
            format!("It waits for {waiting}.")
        } else {
            format!("It needs that {}. It waits for {waiting}.", listed(unmet))
        }
    }

    /// Takes an open step. Other characters then do whatever is ready. Returns whether the step was open.
    pub fn take(&mut self, at: usize) -> bool {
        let is_open = at < self.beats.len() && self.is_ready(at);
        if is_open {
            self.finish(at);
            self.let_others_act();
        }
        is_open
    }

    /// Takes back the player's last step, and all that followed it.
    pub fn go_back(&mut self) {
        if let Some(last) = self.history.iter().rposition(|&at| self.beats[at].is_choice) {
            self.history.drain(last..).for_each(|at| self.is_done[at] = false);
        }
    }

    /// Starts again, and plays just what must come before a step.
    pub fn start_from(&mut self, id: &Name) {
        self.history.drain(..).for_each(|at| self.is_done[at] = false);
        let mut todo =
            self.beats.iter().find(|beat| beat.step.id == *id).map(|beat| beat.waits_for.clone()).unwrap_or_default();
        let mut is_needed = vec![false; self.beats.len()];
        while let Some(at) = todo.pop() {
            todo.extend(self.beats[at].waits_for.iter().filter(|_| !is_needed[at]));
            is_needed[at] = true;
        }
        for at in self.order.clone() {
            if is_needed[at] || !self.beats[at].is_choice && self.is_ready(at) {
                self.finish(at);
            }
        }
    }

    /// The steps done so far, a finished quest among them, each with what it changed.
    pub fn history(&self) -> impl DoubleEndedIterator<Item = (&Step, &[Condition])> {
        self.history.iter().map(|&at| (self.step(at), self.beats[at].gives.as_slice()))
    }

    pub fn can_go_back(&self) -> bool {
        self.history.iter().any(|&at| self.beats[at].is_choice)
    }

    pub fn facts(&self) -> IndexSet<Condition> {
        let mut facts: IndexSet<Condition> = self.initial.iter().cloned().collect();
        for effect in self.history().flat_map(|(_, gives)| gives) {
            if effect.holds {
                facts.insert(effect.clone())
            } else {
                facts.swap_remove(&effect.negated())
            };
        }
        facts
    }

    pub fn is_over(&self) -> bool {
        self.history.len() == self.beats.len()
    }
}
