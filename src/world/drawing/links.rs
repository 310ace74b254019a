//! Drawing causal and temporal links.

use super::Refusal;
use crate::world::{
    Condition, GOAL, Graph, INITIAL, Index, Item, Kind, Link, Name, Ordering, Param, Refinement, World, is_variable,
};

/// One end of a wire: a card, and the pin if one was hit.
#[derive(Clone, Debug, PartialEq)]
pub struct End {
    pub card: Name,
    pub condition: Option<Condition>,
}

impl End {
    pub fn pin(card: &Name, condition: &Condition) -> Self {
        Self { card: card.clone(), condition: Some(condition.clone()) }
    }
}

/// Slots, each with what it is to be replaced by.
pub type Filling = Vec<(Name, Name)>;

fn filled(name: &Name, filling: &Filling) -> Name {
    filling.iter().fold(name, |name, (slot, filler)| if name == slot { filler } else { name }).clone()
}

impl Index<'_> {
    /// What has to be filled in for an effect to meet a need. The first `given` slots belong to a recipe's action.
    pub fn fit(&self, effect: &Condition, need: &Condition, slots: &[Param], given: usize) -> Option<Filling> {
        ((&effect.predicate, effect.holds, effect.args.len()) == (&need.predicate, need.holds, need.args.len()))
            .then_some(())?;
        let place = |name: &Name| slots.iter().position(|slot| slot.name == *name);
        let can_become = |slot: &Name, other: &Name| {
            let kinds = self.type_of(slot, slots).zip(self.type_of(other, slots));
            is_variable(slot)
                && place(slot).is_none_or(|at| at >= given)
                && kinds.is_none_or(|(own, kind)| self.is_a(kind, own))
        };
        let mut filling = Filling::new();
        for (first, second) in effect.args.iter().zip(&need.args) {
            let mut pair = [filled(first, &filling), filled(second, &filling)];
            pair.sort_by_key(|name| std::cmp::Reverse(place(name)));
            match pair {
                [first, second] if first == second => {}
                [first, second] if can_become(&first, &second) => filling.push((first, second)),
                [first, second] if can_become(&second, &first) => filling.push((second, first)),
                _ => return None,
            }
        }
        Some(filling)
    }

    pub fn given_slots(&self, canvas: &Item) -> usize {
        let action = self
            .recipe(&canvas.name)
            .filter(|_| canvas.kind == Kind::Recipe)
            .and_then(|recipe| self.action(&recipe.action));
        action.map_or(0, |action| action.params.len())
    }

    /// The cards that could meet a need, each with its effect.
    pub fn givers(
        &self,
        canvas: &Item,
        graph: &Graph,
        precedence: &crate::world::Precedence,
        needer: usize,
        need: &Condition,
    ) -> Vec<End> {
        let (slots, given) = (self.open_slots(canvas), self.given_slots(canvas));
        let can_give = |node: &usize| {
            *node != needer && !precedence.is_before(graph.start[needer], *node) && !graph.is_inside(needer, *node)
        };
        let mut givers = Vec::new();
        for node in (0..=graph.initial()).filter(can_give) {
            let fitting = graph.gives[node].iter().filter(|effect| self.fit(effect, need, &slots, given).is_some());
            givers.extend(
                fitting
                    .filter(|effect| graph.own_effects(node).contains(effect))
                    .map(|effect| End::pin(&graph.id(node), effect)),
            );
        }
        let is_false_at_first = canvas.kind == Kind::Storyline
            && !need.holds
            && need.is_ground()
            && !graph.plot.initial.contains(&need.negated());
        givers.extend(is_false_at_first.then(|| End::pin(&INITIAL.into(), need)));
        givers
    }
}

fn name_of(index: &Index, graph: &Graph, node: usize) -> String {
    graph.step(node).map_or(if node == graph.initial() { "The start" } else { "The ending" }.to_owned(), |step| {
        format!("“{}”", index.title(step))
    })
}

fn in_order(
    index: &Index,
    graph: &Graph,
    from: usize,
    to: usize,
    (first, second): (usize, usize),
) -> Result<(), Refusal> {
    if from == to {
        return Err("A step cannot lead to itself.".to_owned());
    } else if graph.precedence().is_before(second, first) {
        return Err(format!(
            "That would make a circle: {} already comes before {}.",
            name_of(index, graph, to),
            name_of(index, graph, from)
        ));
    }
    Ok(())
}

impl World {
    /// Links an effect to a need, in place of the need's old link. An end with no pin takes the pin that fits.
    pub fn connect(&mut self, canvas: &Item, from: &End, to: &End) -> Result<(), Refusal> {
        let (link, filling, mut edits) = self.plan_link(canvas, from, to)?;
        let (parent, is_promise) = (self.recipe(&canvas.name).map(|recipe| recipe.action.clone()), link.to == GOAL);
        if let Some(action) =
            parent.filter(|_| canvas.kind == Kind::Recipe && !edits.is_empty()).and_then(|name| self.action_mut(&name))
        {
            if let Some(slot) = link
                .condition
                .args
                .iter()
                .find(|arg| is_variable(arg) && action.params.iter().all(|param| param.name != **arg))
            {
                return Err(format!(
                    "`{slot}` is known only inside this recipe, so `{}` cannot speak of it.",
                    action.name
                ));
            }
            (if is_promise { &mut action.gives } else { &mut action.needs }).push(link.condition.clone());
            edits.clear();
        }
        filling.iter().for_each(|(slot, filler)| self.fill_slot(canvas, slot, filler));
        let plot = self.drawing(canvas)?;
        let is_inside = |id: &Name| plot.with_descendants([link.to.clone()]).contains(id);
        let rivals = plot.links.iter().filter(|old| {
            (&old.to, &old.condition) == (&link.to, &link.condition) && is_inside(&old.from) == is_inside(&link.from)
        });
        edits.extend(rivals.cloned().map(Refinement::Unlink).collect::<Vec<_>>());
        edits.iter().chain([&Refinement::Link(link)]).for_each(|edit| plot.apply(edit));
        Ok(())
    }

    fn plan_link(&self, canvas: &Item, from: &End, to: &End) -> Result<(Link, Filling, Vec<Refinement>), Refusal> {
        let index = Index::new(self);
        let (_, plot) = index.whole_plot(canvas).ok_or("The drawing no longer exists.")?;
        let (graph, slots, given) = (Graph::new(&index, &plot), index.open_slots(canvas), index.given_slots(canvas));
        let (mut giver, needer) =
            graph.node(&from.card).zip(graph.node(&to.card)).ok_or("Only steps can be linked.")?;
        let pins =
            |end: &End, all: &[Condition]| end.condition.clone().map_or(all.to_vec(), |condition| vec![condition]);
        let wanted = if graph.is_inside(giver, needer) { &graph.gives[needer] } else { &graph.needs[needer] };
        let (effects, needs) = (pins(from, &graph.gives[giver]), pins(to, wanted));
        let pairs = needs.iter().flat_map(|need| {
            effects.iter().filter_map(|effect| Some((effect.clone(), index.fit(effect, need, &slots, given)?)))
        });
        let mut edits = Vec::new();
        let (effect, filling) = match (pairs.min_by_key(|(_, filling)| filling.len()), &from.condition, &to.condition) {
            (Some(fitting), ..) => fitting,
            (None, None, Some(need)) if giver == graph.initial() => {
                if canvas.kind == Kind::Storyline && !need.is_ground() || plot.initial.contains(&need.negated()) {
                    return Err(format!("It is not known at the start that {}.", index.clause(need)));
                }
                edits.extend((need.holds || canvas.kind != Kind::Storyline).then(|| Refinement::Assume(need.clone())));
                (need.clone(), Filling::new())
            }
            (None, Some(effect), None) if needer == graph.goal() => {
                edits.push(Refinement::Want(effect.clone()));
                (effect.clone(), Filling::new())
            }
            (None, Some(effect), Some(need)) => {
                return Err(format!("“{}” does not meet the need that {}.", index.clause(effect), index.clause(need)));
            }
            (None, Some(effect), None) => {
                return Err(format!("{} has no need that {}.", name_of(&index, &graph, needer), index.clause(effect)));
            }
            (None, None, _) => return Err(format!("{} does not give that.", name_of(&index, &graph, giver))),
        };
        // A box's effect comes from the step inside it that brings it about.
        let inside = graph.descendants(giver);
        giver = graph
            .sequence()
            .into_iter()
            .rfind(|inner| inside.contains(inner) && graph.gives[*inner].contains(&effect))
            .unwrap_or(giver);
        in_order(&index, &graph, giver, needer, graph.span(giver, needer))?;
        let condition = effect.map_args(|arg| filled(arg, &filling));
        Ok((Link { from: graph.id(giver), to: to.card.clone(), condition }, filling, edits))
    }

    /// Replaces a slot throughout a drawing, and takes it out of the cast.
    pub fn fill_slot(&mut self, canvas: &Item, slot: &Name, filler: &Name) {
        self.cast_mut(canvas).into_iter().for_each(|cast| cast.retain(|other| other.name != *slot));
        if is_variable(filler) {
            self.rename_slot(canvas, slot, filler);
        }
        self.plot_mut(canvas).into_iter().for_each(|plot| plot.apply(&Refinement::Bind(slot.clone(), filler.clone())));
    }

    /// Puts one step before another or, as a closure, makes the second tidy up after the first.
    pub fn order(&mut self, canvas: &Item, before: &Name, after: &Name, is_closure: bool) -> Result<(), Refusal> {
        let index = Index::new(self);
        let graph = Graph::new(&index, self.plot(canvas).ok_or("The drawing no longer exists.")?);
        let step = |id: &Name| graph.node(id).filter(|&node| node < graph.initial());
        let (first, second) = step(before).zip(step(after)).ok_or("Only steps can be put in order.")?;
        if graph.is_inside(first, second) || graph.is_inside(second, first) {
            return Err("A step cannot come before or after the box that it is in.".to_owned());
        }
        in_order(&index, &graph, first, second, (first, graph.start[second]))?;
        let (plot, ordering) = (self.drawing(canvas)?, Ordering::new(before, after));
        if is_closure {
            plot.step_mut(after).into_iter().for_each(|step| step.closes = Some(before.clone()));
        } else if !plot.orderings.contains(&ordering) {
            plot.orderings.push(ordering);
        }
        Ok(())
    }

    /// Links each open need that just one thing could meet, and each effect that a box hands up. Returns how many.
    pub fn auto_link(&mut self, canvas: &Item, is_concerned: &dyn Fn(&Name) -> bool) -> usize {
        let index = Index::new(self);
        let Some((_, plot)) = index.whole_plot(canvas) else { return 0 };
        let graph = Graph::new(&index, &plot);
        let (precedence, sequence) = (graph.precedence(), graph.sequence());
        let linked: rustc_hash::FxHashSet<_> =
            graph.links.iter().map(|&(from, to, link)| (to, &link.condition, graph.is_inside(from, to))).collect();
        let mut wires = Vec::new();
        for node in (0..=graph.goal()).filter(|&node| is_concerned(&graph.id(node))) {
            for need in graph.needs[node].iter().filter(|need| !linked.contains(&(node, *need, false))) {
                if let [only] = &index.givers(canvas, &graph, &precedence, node, need)[..] {
                    wires.push((only.clone(), End::pin(&graph.id(node), need)));
                }
            }
            for effect in graph.gives[node]
                .iter()
                .filter(|effect| graph.is_abstract(node) && !linked.contains(&(node, *effect, true)))
            {
                let inner = sequence
                    .iter()
                    .rfind(|&&inner| graph.is_inside(inner, node) && graph.gives[inner].contains(effect));
                wires.extend(
                    inner.map(|&inner| (End::pin(&graph.id(inner), effect), End::pin(&graph.id(node), effect))),
                );
            }
        }
        // Filling a slot changes the conditions that the other wires were found for.
        let filling = wires.iter().position(|(from, to)| from.condition != to.condition);
        match filling.filter(|&at| self.connect(canvas, &wires[at].0, &wires[at].1).is_ok()) {
            Some(_) => 1 + self.auto_link(canvas, is_concerned),
            None => wires
                .iter()
                .filter(|(from, to)| from.condition == to.condition && self.connect(canvas, from, to).is_ok())
                .count(),
        }
    }

    /// Cuts the links of these steps that their needs and effects no longer bear out.
    pub(super) fn cut_stale_links(&mut self, canvas: &Item, steps: &[Name]) {
        let index = Index::new(self);
        let has = |id: &Name, condition: &Condition| {
            let step = self.plot(canvas).and_then(|plot| plot.step(id));
            step.is_none_or(|step| index.needs(step).contains(condition) || index.gives(step).contains(condition))
        };
        let links = self.plot(canvas).into_iter().flat_map(|plot| &plot.links);
        let is_stale =
            |link: &&Link| [&link.from, &link.to].into_iter().any(|id| steps.contains(id) && !has(id, &link.condition));
        let stale: Vec<Link> = links.filter(is_stale).cloned().collect();
        self.plot_mut(canvas).into_iter().for_each(|plot| plot.links.retain(|link| !stale.contains(link)));
    }
}
