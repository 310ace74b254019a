//! Whether a plot can be played in every order that it allows: circles, bad links, open needs and threats.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Fault, Judge};
use crate::world::{Condition, Link, Ordering, OutcomeKind, Precedence, Refinement, is_variable, listed};

/// Who makes each condition true.
type Makers<'g> = FxHashMap<&'g Condition, Vec<usize>>;

impl<'a> Judge<'a> {
    pub(super) fn circle(&mut self) {
        let graph = self.graph;
        let names = listed(graph.circle.iter().take(6).map(|&node| self.name(node)));
        let inside = |id: &str| graph.node(id).is_some_and(|node| graph.circle.contains(&node));
        let orderings = graph.plot.orderings.iter().filter(|order| inside(&order.before) && inside(&order.after));
        let mut fixes: Vec<_> = orderings
            .map(|order| (&order.before, &order.after, Refinement::Unorder(order.before.clone(), order.after.clone())))
            .collect();
        let links = graph.plot.links.iter().filter(|link| inside(&link.from) && inside(&link.to));
        fixes.extend(links.map(|link| (&link.from, &link.to, Refinement::Unlink(link.clone()))));
        let name = |id: &str| graph.node(id).map(|node| self.name(node)).unwrap_or_default();
        let fixes: Vec<_> = fixes
            .into_iter()
            .take(3)
            .map(|(from, to, fix)| (format!("Cut the link from {} to {}", name(from), name(to)), fix))
            .collect();
        let problem = self.report(
            Fault::Circle,
            &graph.circle,
            format!("{names} wait for one another in a circle, so none can go first."),
        );
        for (label, fix) in fixes {
            problem.fix(label, [fix]);
        }
    }

    pub(super) fn soundness(&mut self, precedence: &Precedence) {
        let graph = self.graph;
        let mut makers = Makers::default();
        for node in 0..graph.initial() {
            graph.own_effects(node).into_iter().for_each(|effect| makers.entry(effect).or_default().push(node));
        }
        let starting: FxHashSet<&Condition> = graph.plot.initial.iter().collect();
        let is_closed = self.kind == OutcomeKind::Storyline;
        let starts_true =
            |c: &Condition| starting.contains(c) || is_closed && !c.holds && !starting.contains(&c.negated());
        let mut met = FxHashSet::default();
        for &(from, to, link) in &graph.links {
            let is_need = !graph.is_inside(from, to);
            let supplied =
                if from == graph.initial() { starts_true(&link.condition) } else { self.supplies(from, to, link) };
            let flaw = self.link_flaw(from, to, link, supplied).or_else(|| {
                let is_second = is_need && !met.insert((to, &link.condition));
                is_second
                    .then(|| format!("{} has two links for “{}”.", self.name(to), self.index.clause(&link.condition)))
            });
            match flaw {
                Some(message) => {
                    let problem = self.report(Fault::BadLink, &[to, from], message).about(&link.condition);
                    problem
                        .fix("Cut the link", [Refinement::Unlink(link.clone())])
                        .clues
                        .insert(0, link.condition.to_string());
                }
                None => self.threats(from, to, link, &makers, precedence),
            }
        }
        for node in (0..graph.initial()).chain([graph.goal()]) {
            let waived =
                graph.step(node).filter(|_| self.kind == OutcomeKind::Gadget).map_or(&[][..], |step| &step.waived);
            for need in graph.needs[node].iter().filter(|need| !met.contains(&(node, *need)) && !waived.contains(need))
            {
                self.open_need(node, need, starts_true(need), &makers, precedence);
            }
        }
        for (node, step) in graph.plot.steps.iter().enumerate().filter(|_| is_closed) {
            if let Some(slot) = step.call.args.iter().find(|arg| is_variable(arg)) {
                self.report(
                    Fault::Unfinished,
                    &[node],
                    format!("{} does not say who or what `{slot}` is yet.", self.name(node)),
                );
            }
        }
    }

    fn supplies(&self, from: usize, to: usize, link: &Link) -> bool {
        let passed_down = self.graph.is_inside(to, from);
        (if passed_down { &self.graph.needs[from] } else { &self.graph.gives[from] }).contains(&link.condition)
    }

    fn link_flaw(&self, from: usize, to: usize, link: &Link, supplied: bool) -> Option<String> {
        let (graph, condition) = (self.graph, &link.condition);
        let clause = || self.index.clause(condition);
        let wanted = if graph.is_inside(from, to) { &graph.gives[to] } else { &graph.needs[to] };
        if !supplied {
            return Some(format!("A link says that {} gives “{}”, but it does not.", self.name(from), clause()));
        }
        if !wanted.contains(condition) {
            return Some(format!("A link brings “{}” to {}, which has no use for it.", clause(), self.name(to)));
        }
        let touches = |inner: &usize| graph.gives[*inner].iter().any(|e| e == condition || e.is_opposite_of(condition));
        let inner = graph.descendants(from).into_iter().find(touches).filter(|_| !graph.is_inside(to, from))?;
        Some(format!("The link for “{}” should come from {}, not from the box round it.", clause(), self.name(inner)))
    }

    fn threats(&mut self, from: usize, to: usize, link: &Link, makers: &Makers, precedence: &Precedence) {
        let graph = self.graph;
        let (first, last) = graph.span(from, to);
        for &rival in makers.get(&link.condition.negated()).into_iter().flatten() {
            if rival == first
                || rival == last
                || precedence.is_before(rival, first)
                || precedence.is_before(last, rival)
            {
                continue;
            }
            let is_certain = precedence.is_before(first, rival) && precedence.is_before(rival, last);
            let (rival_name, needer, giver) = (self.name(rival), self.name(to), self.name(from));
            let (undone, verb) =
                (self.index.clause(&link.condition), if is_certain { "happens" } else { "can happen" });
            let message = format!("{rival_name} {verb} before {needer}, and undoes what that needs: {undone}.");
            let order = |before: usize, after: usize| {
                let protects = Some(link.condition.clone());
                Refinement::Order(Ordering { protects, ..Ordering::new(&graph.id(before), &graph.id(after)) })
            };
            let blocking = graph.plot.orderings.iter().find(|o| o.before == graph.id(rival) && o.after == link.to);
            let problem = self.report(Fault::Threat, &[rival, to, from], message).about(&link.condition);
            if !precedence.is_before(graph.start[rival], to) && !graph.is_inside(to, rival) {
                problem.fix(format!("Move it after {needer}"), [order(to, rival)]);
            } else if let Some(drawn) = blocking {
                let unorder = Refinement::Unorder(drawn.before.clone(), drawn.after.clone());
                problem.fix(format!("Move it after {needer}"), [unorder, order(to, rival)]);
            }
            if !precedence.is_before(graph.start[from], rival) && !graph.is_inside(from, rival) {
                problem.fix(format!("Move it before {giver}"), [order(rival, from)]);
            }
            problem.fix(format!("Delete {rival_name}"), [Refinement::Remove(graph.id(rival))]);
        }
    }

    fn open_need(
        &mut self,
        node: usize,
        need: &Condition,
        starts_true: bool,
        makers: &Makers,
        precedence: &Precedence,
    ) {
        let (graph, kind) = (self.graph, self.kind);
        let clause = self.index.clause(need);
        let can_give = |maker: &&usize| **maker != node && !precedence.is_before(graph.start[node], **maker);
        let givers = makers.get(need).into_iter().flatten().filter(can_give).copied();
        let givers: Vec<_> = givers
            .chain(starts_true.then_some(graph.initial()))
            .take(3)
            .map(|giver| (giver, self.name(giver)))
            .collect();
        let problem = match kind {
            // A recipe may leave needs open, and hands up its last maker's effect whether or not a link is drawn.
            OutcomeKind::Recipe if node != graph.goal() || makers.contains_key(need) => return,
            OutcomeKind::Recipe => self.report(
                Fault::Recipe,
                &[node],
                format!("This recipe must bring about that {clause}, but none of its steps does."),
            ),
            _ if givers.is_empty() => self.report(
                Fault::OpenNeed,
                &[node],
                format!("{} needs that {clause}, but nothing gives that yet.", self.name(node)),
            ),
            _ => self.report(
                Fault::OpenNeed,
                &[node],
                format!("{} needs that {clause}, but is not linked to what gives it.", self.name(node)),
            ),
        };
        problem.about(need);
        let link =
            |from: usize| Refinement::Link(Link { from: graph.id(from), to: graph.id(node), condition: need.clone() });
        for (giver, name) in givers {
            problem.fix(format!("Link it to {name}"), [link(giver)]);
        }
        let is_open_to_assume =
            kind == OutcomeKind::Gadget || kind == OutcomeKind::Storyline && need.holds && need.is_ground();
        if is_open_to_assume && !starts_true && node != graph.goal() && !graph.plot.initial.contains(&need.negated()) {
            problem.fix("Make it true at the start", [Refinement::Assume(need.clone()), link(graph.initial())]);
        }
    }
}
