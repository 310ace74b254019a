//! How alike two predicates or two actions are, by their spatial signatures, roles and attributes.

use crate::world::{Action, Name, Param, Predicate, Spatial, SpatialKind, listed, words};

/// Beyond this many slots, only those that the signature mentions are aligned.
const MOST_SLOTS: usize = 4;

/// A predicate or an action, as analogy sees it.
#[derive(Clone, Copy)]
pub struct Relation<'w> {
    name: &'w Name,
    params: &'w [Param],
    signature: &'w [Spatial],
    attributes: &'w [Name],
}

impl<'w> From<&'w Predicate> for Relation<'w> {
    fn from(p: &'w Predicate) -> Self {
        Self { name: &p.name, params: &p.params, signature: &p.signature, attributes: &p.attributes }
    }
}

impl<'w> From<&'w Action> for Relation<'w> {
    fn from(a: &'w Action) -> Self {
        Self { name: &a.name, params: &a.params, signature: &a.signature, attributes: &a.attributes }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Alignment {
    pub score: f32,
    /// Which slot of the first corresponds to which of the second.
    pub pairs: Vec<(usize, usize)>,
    pub evidence: String,
}

impl Relation<'_> {
    fn slot(&self, name: &Name) -> Option<usize> {
        self.params.iter().position(|param| param.name == *name)
    }

    fn slots(&self) -> Vec<usize> {
        let is_signed = |at: &usize| {
            self.signature.iter().any(|part| part.args.iter().chain(&part.by).any(|arg| self.slot(arg) == Some(*at)))
        };
        (0..self.params.len())
            .filter(|at| self.params.len() <= MOST_SLOTS || is_signed(at))
            .take(MOST_SLOTS + 1)
            .collect()
    }
}

/// Every way to pair as many slots as the shorter list has.
fn pairings(a: &[usize], b: &[usize]) -> Vec<Vec<(usize, usize)>> {
    let Some((&first, rest)) = a.split_first().filter(|_| !b.is_empty()) else { return vec![Vec::new()] };
    let mut all = Vec::new();
    for &partner in b {
        let others: Vec<usize> = b.iter().copied().filter(|&other| other != partner).collect();
        all.extend(pairings(rest, &others).into_iter().map(|pairs| [vec![(first, partner)], pairs].concat()));
    }
    if a.len() > b.len() {
        all.extend(pairings(rest, b));
    }
    all
}

/// The best ways to see one as the other, best first. Empty if they share no signature and no attribute.
pub fn align(a: Relation, b: Relation) -> Vec<Alignment> {
    if a.name == b.name {
        return vec![Alignment {
            score: 1.0,
            pairs: (0..a.params.len()).map(|at| (at, at)).collect(),
            evidence: String::new(),
        }];
    }
    let common: Vec<&Name> = a.attributes.iter().filter(|attribute| b.attributes.contains(attribute)).collect();
    if common.is_empty() && !a.signature.iter().any(|x| b.signature.iter().any(|y| x.kind == y.kind)) {
        return Vec::new();
    }
    let described = a.attributes.len() * b.attributes.len();
    let attributes = if described == 0 { 0.75 } else { common.len() as f32 / (described as f32).sqrt() };
    let mut found = Vec::new();
    for pairs in pairings(&a.slots(), &b.slots()) {
        let corresponds = |x: &Name, y: &Name| a.slot(x).zip(b.slot(y)).is_some_and(|pair| pairs.contains(&pair));
        let strength = |x: &Spatial, y: &Spatial| {
            let in_order = x.args.iter().zip(&y.args).all(|(p, q)| corresponds(p, q));
            let is_symmetric = matches!(x.kind, SpatialKind::Connect | SpatialKind::Disconnect);
            let crossed = is_symmetric && x.args.iter().zip(y.args.iter().rev()).all(|(p, q)| corresponds(p, q));
            let same_cause =
                x.by.as_ref().zip(y.by.as_ref()).map_or(x.by.is_none() && y.by.is_none(), |(p, q)| corresponds(p, q));
            if x.kind != y.kind || !(in_order || crossed) {
                0.0
            } else if same_cause {
                1.0
            } else {
                0.8f32
            }
        };
        let best = |x: &Spatial| b.signature.iter().map(|y| strength(x, y)).fold(0.0, f32::max);
        let shared: Vec<&Spatial> = a.signature.iter().filter(|x| best(x) > 0.0).collect();
        if shared.is_empty() && common.is_empty() {
            continue;
        }
        let parts = (a.signature.len() + b.signature.len()).max(1) as f32;
        let signature = (2.0 * shared.iter().map(|x| best(x)).sum::<f32>() / parts).min(1.0);
        let role = |&(x, y): &(usize, usize)| {
            a.params[x].role.as_ref().zip(b.params[y].role.as_ref()).map_or(0.5, |(p, q)| f32::from(p == q))
        };
        let roles = pairs.iter().map(role).sum::<f32>() / a.params.len().max(b.params.len()).max(1) as f32;
        let score = 0.95 * (0.35 + 0.65 * signature) * (0.75 + 0.25 * roles) * (0.45 + 0.55 * attributes);
        let moves = (!shared.is_empty()).then(|| format!("both {}", listed(shared.iter().map(|part| gist(part.kind)))));
        let about =
            (!common.is_empty()).then(|| format!("both are about {}", listed(common.iter().map(|name| words(name)))));
        found.push(Alignment { score, pairs, evidence: moves.into_iter().chain(about).collect::<Vec<_>>().join("; ") });
    }
    found.sort_by(|x, y| y.score.total_cmp(&x.score));
    let best = found.first().map_or(0.0, |best| best.score);
    found.into_iter().take(2).filter(|other| other.score > best * 0.7).collect()
}

fn gist(kind: SpatialKind) -> &'static str {
    match kind {
        SpatialKind::Connect => "join two things",
        SpatialKind::Disconnect => "part two things",
        SpatialKind::Contain => "put one thing inside another",
        SpatialKind::Release => "let something out",
        SpatialKind::Up => "raise something",
        SpatialKind::Down => "lower something",
    }
}
