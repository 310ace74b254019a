//! How alike two types are. Activation spreads from both, and wakes a bridge where equally labelled paths meet.

use rustc_hash::FxHashMap;

use crate::world::{Index, Name, THING, listed, words};

/// How many arcs activation crosses.
const REACH: u8 = 3;
/// What is left of it after each arc.
const FADE: f32 = 0.7;
/// Keeps two barely described types from counting as twins.
const DOUBT: f32 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Label<'w> {
    Attribute,
    KindOf,
    Out(&'w str),
    In(&'w str),
}

#[derive(Clone, Copy, Debug)]
struct Arc<'w> {
    label: Label<'w>,
    to: &'w str,
    weight: f32,
}

/// One reason for an analogy.
#[derive(Clone, Debug, PartialEq)]
pub struct Bridge {
    /// The label that both paths share.
    pub label: String,
    pub from: Name,
    pub to: Name,
    pub strength: f32,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Similarity {
    pub score: f32,
    /// Strongest first.
    pub bridges: Vec<Bridge>,
    pub evidence: String,
}

pub struct Network<'w> {
    numbers: FxHashMap<&'w str, usize>,
    arcs: Vec<Vec<Arc<'w>>>,
    known: FxHashMap<(usize, usize, u8), f32>,
}

impl<'w> Network<'w> {
    pub fn new(index: &Index<'w>) -> Self {
        let types = &index.world.types;
        let numbers: FxHashMap<&str, usize> =
            types.iter().enumerate().map(|(at, kind)| (kind.name.as_str(), at)).collect();
        let mut arcs: Vec<Vec<Arc>> = vec![Vec::new(); types.len()];
        let mut add = |at: usize, label, to: &'w str, weight| {
            if !arcs[at].iter().any(|arc| (arc.label, arc.to) == (label, to)) {
                arcs[at].push(Arc { label, to, weight });
            }
        };
        for (at, kind) in types.iter().enumerate() {
            for above in index.lineage(&kind.name).into_iter().filter_map(|name| index.type_named(name)) {
                above.attributes.iter().for_each(|attribute| add(at, Label::Attribute, attribute, 1.0));
                above.relations.iter().for_each(|(label, to)| add(at, Label::Out(label), to, 1.0));
                above
                    .parents
                    .iter()
                    .filter(|parent| *parent != THING)
                    .for_each(|parent| add(at, Label::KindOf, parent, 0.4));
            }
            for (label, to) in &kind.relations {
                numbers.get(to.as_str()).into_iter().for_each(|&target| add(target, Label::In(label), &kind.name, 0.3));
            }
        }
        // What nearly everything has counts for little.
        let mut holders = FxHashMap::<(Label, &str), f32>::default();
        arcs.iter().flatten().for_each(|arc| *holders.entry((arc.label, arc.to)).or_default() += 1.0);
        let all = types.len() as f32 + 1.0;
        for arc in arcs.iter_mut().flatten() {
            arc.weight *= (all / holders[&(arc.label, arc.to)].max(2.0)).ln().max(0.05) / (all / 2.0).ln().max(0.05);
        }
        Self { numbers, arcs, known: FxHashMap::default() }
    }

    /// From 0 to 1.
    pub fn score(&mut self, a: &str, b: &str) -> f32 {
        // Types described by a handful of traits seldom share half of them, so the raw overlap is stretched.
        self.score_within(a, b, REACH).powf(0.6)
    }

    fn score_within(&mut self, a: &str, b: &str, reach: u8) -> f32 {
        if a == b {
            return 1.0;
        }
        let (Some(&a), Some(&b), 1..) = (self.numbers.get(a), self.numbers.get(b), reach) else { return 0.0 };
        let key = (a.min(b), a.max(b), reach);
        if let Some(&score) = self.known.get(&key) {
            return score;
        }
        let mass = |arcs: &[Arc]| arcs.iter().map(|arc| arc.weight).sum::<f32>() + DOUBT;
        let shared: f32 = self.meetings(key.0, key.1, reach).iter().map(|(.., strength)| strength).sum();
        let score = (shared / (mass(&self.arcs[a]) * mass(&self.arcs[b])).sqrt()).min(0.99);
        self.known.insert(key, score);
        score
    }

    /// Pairs arcs one to one: at one node (triangulation), or at two that are themselves bridged (squaring).
    fn meetings(&mut self, a: usize, b: usize, reach: u8) -> Vec<(Arc<'w>, Arc<'w>, f32)> {
        let mut candidates = Vec::new();
        for i in 0..self.arcs[a].len() {
            for j in 0..self.arcs[b].len() {
                let (x, y) = (self.arcs[a][i], self.arcs[b][j]);
                let activation = match x.label {
                    _ if x.label != y.label => continue,
                    _ if x.to == y.to => 1.0,
                    Label::Out(_) | Label::In(_) => FADE * self.score_within(x.to, y.to, reach - 1),
                    _ => continue,
                };
                candidates.push((x, y, activation * (x.weight * y.weight).sqrt()));
            }
        }
        candidates.sort_by(|p, q| q.2.total_cmp(&p.2));
        let mut chosen: Vec<(Arc, Arc, f32)> = Vec::new();
        for (x, y, strength) in candidates.into_iter().filter(|(.., strength)| *strength > 0.0) {
            if !chosen.iter().any(|(p, q, _)| p.label == x.label && (p.to == x.to || q.to == y.to)) {
                chosen.push((x, y, strength));
            }
        }
        chosen
    }

    pub fn explain(&mut self, a: &str, b: &str) -> Similarity {
        let score = self.score(a, b);
        let (Some(&from), Some(&to)) = (self.numbers.get(a), self.numbers.get(b)) else { return Similarity::default() };
        let meetings = self.meetings(from, to, REACH);
        let bridge = |(x, y, strength): &(Arc, Arc, f32)| {
            let (one, other) = (words(x.to), words(y.to));
            let (label, text) = match x.label {
                Label::Attribute => ("is".to_owned(), format!("both are {one}")),
                Label::KindOf => ("is a kind of".to_owned(), format!("both are kinds of {one}")),
                Label::Out(label) if one == other => (words(label), format!("each {} {one}", words(label))),
                Label::Out(label) => (words(label), format!("one {0} {one} as the other {0} {other}", words(label))),
                Label::In(label) if one == other => {
                    (format!("← {}", words(label)), format!("{one} {} both", words(label)))
                }
                Label::In(label) => {
                    (format!("← {}", words(label)), format!("{one} {0} one as {other} {0} the other", words(label)))
                }
            };
            Bridge { label, from: x.to.into(), to: y.to.into(), strength: *strength, text }
        };
        let bridges: Vec<Bridge> = meetings.iter().map(bridge).collect();
        let (shared, rest): (Vec<_>, Vec<_>) =
            meetings.iter().zip(&bridges).partition(|((arc, ..), _)| arc.label == Label::Attribute);
        let attributes = (!shared.is_empty())
            .then(|| format!("both are {}", listed(shared.iter().take(4).map(|(_, b)| words(&b.from)))));
        let parts: Vec<String> =
            attributes.into_iter().chain(rest.iter().take(2).map(|(_, b)| b.text.clone())).collect();
        let evidence = if parts.is_empty() { "they have nothing in common".to_owned() } else { parts.join("; ") };
        Similarity { score, bridges, evidence }
    }

    /// What else corresponds if `a` is seen as `b`: a one-to-one mapping, grown outwards along the woken bridges.
    pub fn mapping(&mut self, a: &str, b: &str) -> Vec<(Name, Name)> {
        let mut mapping: Vec<(Name, Name)> = vec![(a.into(), b.into())];
        let mut next = 0;
        while let Some((from, to)) = mapping.get(next).cloned() {
            for bridge in self.explain(&from, &to).bridges {
                let is_mapped = |name: &Name| mapping.iter().any(|(x, y)| x == name || y == name);
                if bridge.from != bridge.to && !is_mapped(&bridge.from) && !is_mapped(&bridge.to) {
                    mapping.push((bridge.from, bridge.to));
                }
            }
            next += 1;
        }
        mapping
    }

    /// The most telling attributes that `model` has and `kind` lacks.
    pub fn lacking(&self, kind: &str, model: &str) -> Vec<Name> {
        let arcs = |name: &str| self.numbers.get(name).map_or(&[][..], |&at| &self.arcs[at]);
        let is_lacking =
            |arc: &&Arc| arc.label == Label::Attribute && !arcs(kind).iter().any(|other| other.to == arc.to);
        let mut lacking: Vec<&Arc> = arcs(model).iter().filter(is_lacking).collect();
        lacking.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        lacking.into_iter().take(4).map(|arc| arc.to.into()).collect()
    }
}
