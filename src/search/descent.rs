//! Fills empty boxes from the top down, depth first and one step after another.
//!
//! It grounds nothing beforehand and follows any recursion, so it manages hierarchies that the scout cannot. It never
//! weaves two recipes together, so finding nothing proves nothing.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use super::fact_index::FactIndex;
use super::ground::{Partial, known_objects, obeys, opening_slots, suits};
use super::scripts::{Line, Script, scripts};
use super::{Agenda, Deed, Meter, Stop, bind, objects_of};
use crate::plan::{Args, Domain, Literal, Term};
use crate::world::MOST_STEPS;

/// Choices, callers, boxes tried and facts met, together. It keeps the search to a few hundred megabytes.
const MOST_KEPT: usize = 1_000_000;

/// The facts that hold, changed in place and changed back.
struct State {
    facts: IndexSet<(u32, Args), FxBuildHasher>,
    index: FactIndex,
    holds: Vec<bool>,
    flipped: Vec<usize>,
    fingerprint: u64,
}

/// A place in a script, and with its callers all that is left to do.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Cursor {
    script: usize,
    line: usize,
    /// The line has begun, and only its effects are left.
    is_ending: bool,
    slots: Partial,
    caller: Option<usize>,
}

/// A cursor not yet tried, and how long the state's flips and the route were when it was found.
struct Choice {
    cursor: Cursor,
    flips: usize,
    taken: usize,
}

struct Descent<'a> {
    domain: &'a Domain,
    agenda: &'a Agenda,
    scripts: &'a [Script],
    state: State,
    choices: Vec<Choice>,
    /// Each step and its recipe. A box is followed by the steps inside it.
    route: Vec<(Deed, Option<usize>)>,
    /// Where to go on after a box, with the box and the state that it began in.
    callers: IndexMap<Cursor, (Deed, u64), FxBuildHasher>,
    tried: FxHashSet<(Deed, u64, Option<usize>)>,
    work: usize,
}

/// A route that carries out the agenda's roots with no step outside their recipes.
pub async fn descend(domain: &Domain, initial: &[Literal], agenda: &Agenda, meter: &Meter) -> Option<Vec<Stop>> {
    let scripts = scripts(domain, agenda, meter).await?;
    let (facts, holds, flipped, choices, route, callers, tried) = Default::default();
    let mut state = State { facts, index: FactIndex::new(domain), holds, flipped, fingerprint: 0 };
    initial.iter().for_each(|fact| state.set(fact, &[]));
    let mut descent = Descent { domain, agenda, scripts: &scripts, state, choices, route, callers, tried, work: 0 };
    descent.offer(descent.opening(scripts.len() - 1, &[], None));
    while let Some(Choice { cursor, flips, taken }) = descent.choices.pop() {
        descent.state.undo_to(flips);
        descent.route.truncate(taken);
        if descent.advance(cursor) {
            return Some(descent.stops());
        }
        let Descent { choices, callers, tried, state, .. } = &descent;
        (choices.len() + callers.len() + tried.len() + state.facts.len() < MOST_KEPT).then_some(())?;
        meter.spend(descent.work / 64).await.ok()?;
        descent.work %= 64;
    }
    None
}

impl State {
    fn flip(&mut self, fact: usize) {
        self.holds[fact] ^= true;
        self.fingerprint ^= fastrand::Rng::with_seed(fact as u64).u64(..);
    }

    fn set(&mut self, effect: &Literal, args: &[u32]) {
        let (fact, is_new) = self.facts.insert_full((effect.predicate, objects_of(&effect.args, args)));
        if is_new {
            self.index.add(fact, effect.predicate, &self.facts[fact].1);
            self.holds.push(false);
        }
        if self.holds[fact] != effect.holds {
            self.flip(fact);
            self.flipped.push(fact);
        }
    }

    fn undo_to(&mut self, flips: usize) {
        while self.flipped.len() > flips {
            self.flipped.pop().into_iter().for_each(|fact| self.flip(fact));
        }
    }

    fn has(&self, need: &Literal, objects: Args) -> bool {
        self.facts.get_index_of(&(need.predicate, objects)).is_some_and(|fact| self.holds[fact]) == need.holds
    }
}

impl Descent<'_> {
    fn opening(&self, script: usize, args: &[u32], caller: Option<usize>) -> Cursor {
        let slots = opening_slots(self.scripts[script].slots.len(), args);
        Cursor { script, line: 0, is_ending: false, slots, caller }
    }

    /// What is offered last is tried first.
    fn offer(&mut self, cursor: Cursor) {
        self.work += 4;
        self.choices.push(Choice { cursor, flips: self.state.flipped.len(), taken: self.route.len() });
    }

    /// Offers what could follow a cursor. True if nothing has to.
    fn advance(&mut self, cursor: Cursor) -> bool {
        let script = &self.scripts[cursor.script];
        self.work += 8;
        if let Some((_, recipe)) = self.route.last_mut().filter(|_| cursor.line == 0 && !cursor.is_ending) {
            *recipe = Some(cursor.script);
        }
        if !obeys(&script.rules, &cursor.slots) {
            return false;
        }
        match (script.lines.get(cursor.line), cursor.caller.and_then(|caller| self.callers.get_index(caller))) {
            (Some(line), _) if cursor.is_ending => self.end(line, cursor),
            (Some(line), _) => self.cast(line, cursor),
            (None, Some((caller, _))) => self.offer(caller.clone()),
            (None, None) => {
                return self.agenda.goal.iter().all(|goal| self.state.has(goal, objects_of(&goal.args, &[])));
            }
        }
        false
    }

    /// Fills the slots that a line needs filled, one choice at a time, and then begins it.
    fn cast(&mut self, line: &Line, cursor: Cursor) {
        let (domain, kinds) = (self.domain, &self.scripts[cursor.script].slots);
        let mut open = SmallVec::<[&Literal; 16]>::new();
        self.work += 3 * line.needs.len();
        for need in &line.needs {
            match known_objects(&need.args, &cursor.slots).map(|objects| self.state.has(need, objects)) {
                Some(true) => {}
                Some(false) => return,
                None => open.extend(need.holds.then_some(need)),
            }
        }
        let empty = line.args.iter().filter_map(|arg| arg.as_variable()).find(|&slot| cursor.slots[slot].is_none());
        let filled = |terms: &[Term], objects: &[u32]| {
            let mut next = cursor.clone();
            bind(domain, kinds, &mut next.slots, terms, objects).then_some(next)
        };
        let casts: Vec<Cursor> = match (self.state.index.narrowest(&open, &cursor.slots), empty) {
            (Some((at, facts)), _) => {
                self.work += facts.len() / 4;
                let holding = facts.iter().filter(|&&fact| self.state.holds[fact]);
                holding.filter_map(|&fact| filled(&open[at].args, &self.state.facts[fact].1)).collect()
            }
            (None, Some(slot)) => {
                domain.members[kinds[slot]].iter().filter_map(|&one| filled(&[Term::variable(slot)], &[one])).collect()
            }
            (None, None) => return self.begin(line, cursor),
        };
        casts.into_iter().rev().for_each(|cast| self.offer(cast));
    }

    fn begin(&mut self, line: &Line, cursor: Cursor) {
        let (domain, schema) = (self.domain, &self.domain.schemas[line.schema]);
        let Some(args) = known_objects(&line.args, &cursor.slots) else { return };
        let (deed, now) = ((line.schema, args), self.state.fingerprint);
        let is_allowed = self.agenda.prices.is_allowed[line.schema] && self.route.len() < MOST_STEPS;
        if !is_allowed || !suits(domain, schema, &deed.1) {
            return;
        }
        self.route.push((deed.clone(), None));
        if !schema.is_abstract {
            return self.end(line, cursor);
        }
        let around = std::iter::successors(cursor.caller, |&caller| self.callers.get_index(caller)?.0.caller);
        let mut around = around.inspect(|_| self.work += 1).map(|caller| &self.callers[caller]);
        if around.any(|(outer, then)| *then == now && *outer == deed) {
            return;
        }
        // A last step that promises nothing takes its parent's place, so that a loop comes back to the same cursor.
        let caller = match cursor.line + 1 == self.scripts[cursor.script].lines.len() && schema.gives.is_empty() {
            true => cursor.caller,
            false => Some(self.callers.insert_full(Cursor { is_ending: true, ..cursor }, (deed.clone(), now)).0),
        };
        self.work += 16;
        if self.tried.insert((deed.clone(), now, caller)) {
            let mut recipes: SmallVec<[usize; 8]> = schema.recipes[..].into();
            recipes.sort_by_key(|&recipe| self.scripts[recipe].lines.len());
            recipes.into_iter().rev().for_each(|recipe| self.offer(self.opening(recipe, &deed.1, caller)));
        }
    }

    fn end(&mut self, line: &Line, cursor: Cursor) {
        let schema = &self.domain.schemas[line.schema];
        let Some(args) = known_objects(&line.args, &cursor.slots) else { return };
        self.work += 4 * schema.gives.len();
        // Where a step both makes and unmakes a fact, the fact holds.
        for holds in [false, true] {
            let effects = schema.own_effects().map(|(_, effect)| effect).filter(|effect| effect.holds == holds);
            effects.for_each(|effect| self.state.set(effect, &args));
        }
        if schema.owed_effects().all(|effect| self.state.has(effect, objects_of(&effect.args, &args))) {
            self.offer(Cursor { line: cursor.line + 1, is_ending: false, ..cursor });
        }
    }

    fn stops(&self) -> Vec<Stop> {
        let (mut stops, mut time) = (Vec::<Stop>::new(), 0);
        // The boxes that are under way, each with the lines that it has left.
        let mut open = vec![(None::<usize>, self.scripts[self.scripts.len() - 1].lines.iter())];
        while let Some((parent, lines)) = open.last_mut() {
            time += 1;
            let Some(line) = lines.next() else {
                parent.iter().for_each(|&parent| stops[parent].end = time);
                open.pop();
                continue;
            };
            let (this, (deed, recipe)) = (stops.len(), self.route[stops.len()].clone());
            let step = match parent.and_then(|parent| stops[parent].recipe.as_mut()) {
                Some((_, players)) => {
                    players[line.number] = this;
                    None
                }
                None => self.agenda.roots[line.number].step,
            };
            open.extend(recipe.map(|recipe| (Some(this), self.scripts[recipe].lines.iter())));
            let recipe = recipe.map(|recipe| (recipe, vec![0; self.scripts[recipe].lines.len()]));
            stops.push(Stop { deed, step, start: time, end: time, recipe });
        }
        stops
    }
}
