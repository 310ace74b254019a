//! Each recipe as a straight list of steps, with what can be told at each of them about the steps to come.

use super::{Agenda, Meter};
use crate::plan::{Domain, Literal, Term, Terms, TypeId};

/// How many steps ahead needs are looked for.
const FORESIGHT: usize = 12;

pub(super) struct Line {
    /// Which of the recipe's steps, or of the agenda's roots, it is.
    pub number: usize,
    pub schema: usize,
    pub args: Terms,
    /// What must hold when it starts: its own needs, and later ones that nothing in between could meet.
    pub needs: Vec<Literal>,
}

#[derive(Default)]
pub(super) struct Script {
    pub slots: Vec<TypeId>,
    pub rules: Vec<(Term, Term, bool)>,
    pub lines: Vec<Line>,
}

/// A script for each recipe, then one for the roots. `None` if some steps wait for each other.
pub(super) async fn scripts(domain: &Domain, agenda: &Agenda, meter: &Meter) -> Option<Vec<Script>> {
    let mut scripts = Vec::new();
    for recipe in &domain.recipes {
        let earlier = |step: usize| recipe.orderings.iter().filter(move |pair| pair.1 == step).map(|pair| pair.0);
        let line = |number: usize| Line::new(number, recipe.children[number].schema, &recipe.children[number].args);
        let lines = in_order(recipe.children.len(), earlier)?.into_iter().map(line).collect();
        scripts.push(Script { slots: recipe.slots.clone(), rules: recipe.rules.clone(), lines });
    }
    scripts.push(of_roots(domain, agenda)?);
    foresee(domain, &mut scripts, meter).await?;
    Some(scripts)
}

impl Line {
    fn new(number: usize, schema: usize, args: &[Term]) -> Self {
        Self { number, schema, args: args.into(), needs: Vec::new() }
    }
}

fn in_order<I: Iterator<Item = usize>>(count: usize, earlier: impl Fn(usize) -> I) -> Option<Vec<usize>> {
    let (mut order, mut is_placed, mut first_left) = (Vec::new(), vec![false; count], 0);
    while order.len() < count {
        first_left += is_placed[first_left..].iter().take_while(|&&is_placed| is_placed).count();
        let next = (first_left..count).find(|&step| !is_placed[step] && earlier(step).all(|other| is_placed[other]))?;
        is_placed[*order.push_mut(next)] = true;
    }
    Some(order)
}

fn of_roots(domain: &Domain, agenda: &Agenda) -> Option<Script> {
    let (mut script, mut variables) = (Script::default(), Vec::new());
    for number in in_order(agenda.roots.len(), |root| agenda.roots[root].after.iter().copied())? {
        let root = &agenda.roots[number];
        let mut line = Line::new(number, root.schema, &root.args);
        for (arg, &kind) in line.args.iter_mut().zip(&domain.schemas[root.schema].params) {
            if arg.as_variable().is_some() {
                if !variables.contains(arg) {
                    variables.push(*arg);
                    script.slots.push(kind);
                }
                *arg = Term::variable(variables.iter().position(|variable| variable == arg)?);
            }
        }
        script.lines.push(line);
    }
    Some(script)
}

/// Fills in the lines' needs. What every recipe of a box needs at its start, the box needs too.
async fn foresee(domain: &Domain, scripts: &mut [Script], meter: &Meter) -> Option<()> {
    let mut known: Vec<Vec<Literal>> = domain.schemas.iter().map(|schema| schema.needs.clone()).collect();
    let inside: Vec<Vec<usize>> =
        (0..domain.schemas.len()).map(|at| domain.within(at).into_iter().chain([at]).collect()).collect();
    let mut has_learnt = true;
    while std::mem::take(&mut has_learnt) {
        for Script { slots, lines, .. } in scripts.iter_mut() {
            let mut ahead: Vec<(usize, Literal)> = Vec::new();
            for (at, line) in lines.iter_mut().enumerate().rev() {
                let could_meet =
                    |need: &Literal| inside[line.schema].iter().any(|&inner| could_give(domain, inner, need, slots));
                meter.spend(1 + ahead.len() * inside[line.schema].len() / 32).await.ok()?;
                let own: Vec<Literal> = known[line.schema].iter().map(|need| need.filled(&line.args)).collect();
                ahead.retain(|(from, need)| *from <= at + FORESIGHT && !own.contains(need) && !could_meet(need));
                ahead.splice(0..0, own.into_iter().map(|need| (at, need)));
                line.needs = ahead.iter().map(|(_, need)| need.clone()).collect();
            }
        }
        for (schema, known) in domain.schemas.iter().zip(&mut known) {
            let at_start = |recipe: &usize| scripts[*recipe].lines.first().map_or(&[][..], |line| &line.needs);
            let is_param = |arg: &Term| arg.as_variable().is_none_or(|slot| slot < schema.params.len());
            for need in schema.recipes.first().into_iter().flat_map(at_start) {
                let is_shared = || schema.recipes.iter().all(|recipe| at_start(recipe).contains(need));
                if need.args.iter().all(is_param) && !known.contains(need) && is_shared() {
                    known.push(need.clone());
                    has_learnt = true;
                }
            }
        }
    }
    Some(())
}

fn could_give(domain: &Domain, schema: usize, need: &Literal, slots: &[TypeId]) -> bool {
    let schema = &domain.schemas[schema];
    let overlap = |(given, needed): (&Term, &Term)| match given.as_variable().zip(needed.as_variable()) {
        Some((param, slot)) => domain.members[slots[slot]].iter().any(|&one| domain.fits(one, schema.params[param])),
        None => given.as_object().zip(needed.as_object()).is_none_or(|(given, needed)| given == needed),
    };
    schema.gives.iter().any(|effect| effect.is_like(need) && effect.args.iter().zip(&need.args).all(overlap))
}
