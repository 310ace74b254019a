//! The partial plan, and the few operations by which it changes. Each one is logged, so that a trace can replay it.

use std::sync::Arc;

use smallvec::SmallVec;

use super::order::Closure;
use super::{Bindings, Domain, Literal, Term, Terms};

pub type StepId = usize;
pub const INITIAL: StepId = 0;
pub const GOAL: StepId = 1;

/// What a step does. Child plans share it with their parent.
#[derive(Clone, Debug, Default)]
pub struct Body {
    /// `None` for the two ends.
    pub schema: Option<usize>,
    pub args: Terms,
    pub needs: Vec<Literal>,
    pub gives: Vec<Literal>,
}

impl Body {
    pub fn of(domain: &Domain, schema: usize, args: Terms) -> Self {
        let mut needs: Vec<Literal> = Vec::new();
        for need in domain.schemas[schema].needs.iter().map(|need| need.filled(&args)) {
            if !needs.contains(&need) {
                needs.push(need);
            }
        }
        let gives = domain.schemas[schema].gives.iter().map(|effect| effect.filled(&args)).collect();
        Self { schema: Some(schema), args, needs, gives }
    }
}

#[derive(Clone, Debug)]
pub struct PlanStep {
    pub body: Arc<Body>,
    pub is_alive: bool,
    pub is_abstract: bool,
    /// Added during the search, so never deleted.
    pub is_sticky: bool,
    pub is_core: bool,
    pub is_pinned: bool,
    pub parents: SmallVec<[StepId; 2]>,
    pub recipe: Option<usize>,
    /// Its first and last moments, which are one unless it is abstract.
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub from: StepId,
    pub to: StepId,
    /// Which of `to`'s needs it meets or, if handed up, which of `to`'s effects it makes good.
    pub slot: usize,
    pub is_handed_up: bool,
    pub is_sticky: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum OrderReason {
    Authored,
    Protects(Literal),
    /// The two were ordered through a step since deleted.
    Carried,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ordering {
    pub before: StepId,
    pub after: StepId,
    pub reason: OrderReason,
}

#[derive(Clone, Debug)]
pub enum Edit {
    Add(StepId),
    Remove(StepId),
    Link(Link),
    Unlink(Link),
    Order(Ordering),
    Unorder(StepId, StepId),
    Adopt(StepId, StepId),
    Disown(StepId, StepId),
    Recipe(StepId, Option<usize>),
    Assume(Literal),
    Unassume(Literal),
    Want(Literal),
    Waive(StepId, usize),
    Core(StepId),
}

#[derive(Clone, Debug)]
pub struct PartialPlan {
    pub steps: Vec<PlanStep>,
    pub links: Vec<Link>,
    pub orderings: Vec<Ordering>,
    pub bindings: Bindings,
    /// Needs with no link yet: a step, and which of its needs. The newest is last.
    pub open: Vec<(StepId, usize)>,
    /// What has been done since the log was last taken.
    pub log: Vec<Edit>,
    closure: Closure,
    /// Links before this one are known to be safe from threats.
    pub(super) safe_links: usize,
}

impl PartialPlan {
    pub fn new(initial: Vec<Literal>, goal: Vec<Literal>) -> Self {
        let mut plan = Self {
            steps: Vec::new(),
            links: Vec::new(),
            orderings: Vec::new(),
            bindings: Bindings::default(),
            open: Vec::new(),
            log: Vec::new(),
            closure: Closure::default(),
            safe_links: 0,
        };
        plan.place(Body { gives: initial, ..Body::default() }, false);
        plan.place(Body { needs: goal, ..Body::default() }, false);
        plan.reorder();
        plan
    }

    /// Adds a step without ordering it. Call `reorder` once all are in.
    pub fn place(&mut self, body: Body, is_abstract: bool) -> StepId {
        let id = self.steps.len();
        let start = self.closure.add_moment();
        let end = if is_abstract { self.closure.add_moment() } else { start };
        self.open.extend((0..body.needs.len()).rev().map(|need| (id, need)));
        let (body, parents) = (Arc::new(body), SmallVec::new());
        self.steps.push(PlanStep {
            body,
            is_alive: true,
            is_abstract,
            is_sticky: false,
            is_core: false,
            is_pinned: false,
            parents,
            recipe: None,
            start,
            end,
        });
        id
    }

    /// Adds a step of an action, requiring its arguments to fit the action's types and rules.
    pub fn add_action(&mut self, domain: &Domain, schema: usize, args: Terms) -> Option<StepId> {
        self.constrain(domain, schema, &args)?;
        Some(self.add(Body::of(domain, schema, args), domain.schemas[schema].is_abstract))
    }

    pub fn constrain(&mut self, domain: &Domain, schema: usize, args: &[Term]) -> Option<()> {
        let schema = &domain.schemas[schema];
        let fits = args.iter().zip(&schema.params).all(|(&arg, &kind)| self.bindings.narrow(domain, arg, kind));
        (fits && args.len() == schema.params.len() && self.bindings.obey(domain, &schema.rules, args)).then_some(())
    }

    pub fn fresh_args(&mut self, domain: &Domain, schema: usize) -> Terms {
        domain.schemas[schema].params.iter().map(|&kind| self.bindings.fresh(kind)).collect()
    }

    pub fn add(&mut self, body: Body, is_abstract: bool) -> StepId {
        let id = self.place(body, is_abstract);
        self.admit(id);
        id
    }

    /// Brings a deleted step back, with no links.
    pub fn revive(&mut self, id: StepId) {
        self.steps[id].is_alive = true;
        self.open.extend((0..self.steps[id].body.needs.len()).rev().map(|need| (id, need)));
        self.admit(id);
    }

    fn admit(&mut self, id: StepId) {
        let (start, end) = (self.steps[id].start, self.steps[id].end);
        let edges = [(end, self.steps[GOAL].start), (start, end), (self.steps[INITIAL].end, start)];
        let is_ordered = edges.into_iter().all(|(first, second)| first == second || self.closure.add(first, second));
        debug_assert!(is_ordered, "a step with no links closes no circle");
        self.steps[id].is_sticky = true;
        self.safe_links = 0;
        self.log.push(Edit::Add(id));
    }

    /// The living steps other than the two ends.
    pub fn alive(&self) -> impl DoubleEndedIterator<Item = StepId> + Clone {
        (GOAL + 1..self.steps.len()).filter(|&id| self.steps[id].is_alive)
    }

    pub fn children(&self, parent: StepId) -> impl Iterator<Item = StepId> {
        self.alive().filter(move |&id| self.steps[id].parents.contains(&parent))
    }

    pub fn is_inside(&self, id: StepId, ancestor: StepId) -> bool {
        self.steps[ancestor].is_abstract
            && self.steps[id].parents.iter().any(|&parent| parent == ancestor || self.is_inside(parent, ancestor))
    }

    pub fn need(&self, id: StepId, need: usize) -> &Literal {
        &self.steps[id].body.needs[need]
    }

    pub fn condition(&self, link: &Link) -> &Literal {
        let body = &self.steps[link.to].body;
        if link.is_handed_up { &body.gives[link.slot] } else { &body.needs[link.slot] }
    }

    /// Whether a step brings an effect about itself. One that it also restores does not count.
    pub fn is_own_effect(&self, domain: &Domain, id: StepId, at: usize) -> bool {
        let (step, effect) = (&self.steps[id], &self.steps[id].body.gives[at]);
        let restores = |other: &Literal| {
            other.holds && other.predicate == effect.predicate && self.bindings.are_same(&other.args, &effect.args)
        };
        (!step.is_abstract || step.body.schema.is_none_or(|schema| domain.schemas[schema].is_own[at]))
            && (effect.holds || !step.body.gives.iter().any(restores))
    }

    pub fn own_effects<'a>(&'a self, domain: &'a Domain, id: StepId) -> impl Iterator<Item = (usize, &'a Literal)> {
        self.steps[id].body.gives.iter().enumerate().filter(move |(at, _)| self.is_own_effect(domain, id, *at))
    }

    /// The two moments between which a link's condition must hold.
    pub fn span(&self, link: &Link) -> (u32, u32) {
        let (from, to) = (&self.steps[link.from], &self.steps[link.to]);
        match link.is_handed_up {
            true => (from.end, to.end),
            false => (if self.is_inside(link.to, link.from) { from.start } else { from.end }, to.start),
        }
    }

    pub fn precedes(&self, first_moment: u32, second_moment: u32) -> bool {
        self.closure.is_before(first_moment, second_moment)
    }

    pub fn moments(&self) -> usize {
        self.closure.moments()
    }

    pub fn is_before(&self, first: StepId, second: StepId) -> bool {
        self.precedes(self.steps[first].end, self.steps[second].start)
    }

    /// Whether `first` could still be made to end before `second` starts.
    pub fn can_precede(&self, first: StepId, second: StepId) -> bool {
        first != second && !self.precedes(self.steps[second].start, self.steps[first].end)
    }

    /// Meets a need. The caller has unified it with an effect of `from`.
    pub fn link(&mut self, from: StepId, to: StepId, need: usize) -> Option<()> {
        self.close(to, need);
        self.push_link(Link { from, to, slot: need, is_handed_up: false, is_sticky: true })
    }

    pub fn push_link(&mut self, link: Link) -> Option<()> {
        let (first, second) = self.span(&link);
        self.links.push(link);
        self.log.push(Edit::Link(link));
        self.closure.add(first, second).then_some(())
    }

    fn close(&mut self, id: StepId, need: usize) {
        if let Some(at) = self.open.iter().rposition(|open| *open == (id, need)) {
            self.open.remove(at);
        }
    }

    pub fn waive(&mut self, id: StepId, need: usize) {
        self.close(id, need);
        self.log.push(Edit::Waive(id, need));
    }

    pub fn assume(&mut self, fact: Literal) {
        Arc::make_mut(&mut self.steps[INITIAL].body).gives.push(fact.clone());
        self.log.push(Edit::Assume(fact));
    }

    /// Takes a fact out of the start, which reopens the needs that it met.
    pub fn unassume(&mut self, fact: &Literal) {
        let is_it = |other: &Literal| other.is_like(fact) && self.bindings.are_same(&other.args, &fact.args);
        let fed: Vec<Link> =
            self.links.iter().filter(|link| link.from == INITIAL && is_it(self.condition(link))).copied().collect();
        let rest = self.steps[INITIAL].body.gives.iter().filter(|other| !is_it(other)).cloned().collect();
        Arc::make_mut(&mut self.steps[INITIAL].body).gives = rest;
        self.unlink(|link| fed.contains(link));
        self.log.push(Edit::Unassume(fact.clone()));
    }

    pub fn want(&mut self, goal: Literal) -> usize {
        let needs = &mut Arc::make_mut(&mut self.steps[GOAL].body).needs;
        needs.push(goal.clone());
        self.open.push((GOAL, needs.len() - 1));
        self.log.push(Edit::Want(goal));
        needs.len() - 1
    }

    pub fn order(&mut self, before: StepId, after: StepId, reason: OrderReason) -> Option<()> {
        let ordering = Ordering { before, after, reason };
        if !self.orderings.contains(&ordering) {
            self.orderings.push(ordering.clone());
            self.log.push(Edit::Order(ordering));
        }
        self.closure.add(self.steps[before].end, self.steps[after].start).then_some(())
    }

    pub fn adopt(&mut self, child: StepId, parent: StepId) -> Option<()> {
        self.steps[child].parents.push(parent);
        self.log.push(Edit::Adopt(child, parent));
        let (inner, outer) = (&self.steps[child], &self.steps[parent]);
        (self.closure.add(outer.start, inner.start) && self.closure.add(inner.end, outer.end)).then_some(())
    }

    pub fn make_core(&mut self, id: StepId) {
        if !std::mem::replace(&mut self.steps[id].is_core, true) {
            self.log.push(Edit::Core(id));
        }
    }

    pub fn set_recipe(&mut self, id: StepId, recipe: Option<usize>) {
        self.steps[id].recipe = recipe;
        self.log.push(Edit::Recipe(id, recipe));
    }

    /// Retracts links, which reopens their needs. Call `reorder` afterwards.
    pub fn unlink(&mut self, gone: impl Fn(&Link) -> bool) {
        for link in self.links.extract_if(.., |link| gone(link)) {
            self.open.extend((!link.is_handed_up).then_some((link.to, link.slot)));
            self.log.push(Edit::Unlink(link));
        }
    }

    /// Retracts orderings. Call `reorder` afterwards.
    pub fn unorder(&mut self, gone: impl Fn(&Ordering) -> bool) {
        let pairs: Vec<_> =
            self.orderings.extract_if(.., |order| gone(order)).map(|order| (order.before, order.after)).collect();
        self.log.extend(pairs.iter().map(|&(before, after)| Edit::Unorder(before, after)));
        // The logged edit clears every ordering of a pair, so any that stay are logged again.
        let stay = self.orderings.iter().filter(|order| pairs.contains(&(order.before, order.after)));
        self.log.extend(stay.cloned().map(Edit::Order));
    }

    /// Takes a step out of its parent, with the links that passed between them. Call `reorder` afterwards.
    pub fn disown(&mut self, child: StepId, parent: StepId) {
        let across = |link: &&Link| self.is_inside(link.from, link.to) || self.is_inside(link.to, link.from);
        let nested: Vec<Link> = self.links.iter().filter(across).copied().collect();
        self.steps[child].parents.retain(|other| *other != parent);
        let is_cut = |link: &Link| !self.is_inside(link.from, link.to) && !self.is_inside(link.to, link.from);
        let cut: Vec<Link> = nested.into_iter().filter(is_cut).collect();
        self.unlink(|link| cut.contains(link));
        self.log.push(Edit::Disown(child, parent));
    }

    /// Deletes steps. The survivors keep the order that they had through them.
    pub fn remove(&mut self, gone: &[StepId]) {
        gone.iter().for_each(|&id| self.steps[id].is_alive = false);
        let is_gone = |id: StepId| gone.contains(&id);
        let pairs = self
            .links
            .iter()
            .map(|link| (link.from, link.to))
            .chain(self.orderings.iter().map(|o| (o.before, o.after)));
        let (mut earlier, mut later) = (Vec::new(), Vec::new());
        for (first, second) in pairs.filter(|&(first, second)| first != INITIAL && second != GOAL) {
            match (is_gone(first), is_gone(second)) {
                (false, true) if !earlier.contains(&first) => earlier.push(first),
                (true, false) if !later.contains(&second) => later.push(second),
                _ => {}
            }
        }
        let mut carried: Vec<_> = earlier
            .iter()
            .flat_map(|&a| later.iter().map(move |&b| (a, b)))
            .filter(|&(a, b)| self.is_before(a, b))
            .collect();
        let all = carried.clone();
        carried.retain(|&(a, b)| {
            !all.iter().any(|&(c, d)| c == a && self.is_before(d, b) || d == b && self.is_before(a, c))
        });
        self.open.retain(|(id, _)| !is_gone(*id));
        for link in self.links.extract_if(.., |link| is_gone(link.from) || is_gone(link.to)) {
            self.open.extend((!link.is_handed_up && !is_gone(link.to)).then_some((link.to, link.slot)));
        }
        self.orderings.retain(|order| !is_gone(order.before) && !is_gone(order.after));
        for (id, step) in self.steps.iter_mut().enumerate() {
            step.parents.retain(|parent| !is_gone(*parent) && !is_gone(id));
            step.recipe.take_if(|_| is_gone(id));
        }
        self.log.extend(gone.iter().map(|&id| Edit::Remove(id)));
        self.reorder();
        for (before, after) in carried {
            if !self.is_before(before, after) {
                self.order(before, after, OrderReason::Carried);
            }
        }
    }

    /// Every direct constraint between two moments.
    pub fn edges(&self) -> Vec<(u32, u32)> {
        let (initial, goal) = (self.steps[INITIAL].end, self.steps[GOAL].start);
        let mut edges = vec![(initial, goal)];
        for step in self.alive().map(|id| &self.steps[id]) {
            edges.extend([(initial, step.start), (step.end, goal)]);
            edges.extend(step.is_abstract.then_some((step.start, step.end)));
            let parents = step.parents.iter().map(|&parent| &self.steps[parent]);
            edges.extend(parents.flat_map(|parent| [(parent.start, step.start), (step.end, parent.end)]));
        }
        edges.extend(self.links.iter().filter(|link| link.from != INITIAL).map(|link| self.span(link)));
        edges.extend(self.orderings.iter().map(|order| (self.steps[order.before].end, self.steps[order.after].start)));
        edges
    }

    /// Works the order out afresh, after something was retracted. `None` if it has a circle.
    pub fn reorder(&mut self) -> Option<()> {
        self.safe_links = 0;
        self.closure = self.closure.rebuilt(self.edges())?;
        Some(())
    }
}
