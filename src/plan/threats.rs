//! Steps that might undo a link's condition, and the ways to protect the link.

use rustc_hash::FxHashMap;

use super::{Domain, Link, Literal, OrderReason, PartialPlan, StepId, Term};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threat {
    pub link: Link,
    pub rival: StepId,
    /// Which of the rival's effects does the harm.
    pub effect: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Protection {
    /// The rival goes after the step in need.
    Promote,
    /// The rival goes before the step that gives.
    Demote,
    /// The two conditions differ in this argument.
    Separate(usize),
}

/// Steps' effects by predicate and polarity, and by the last argument where that is known.
type Makers = FxHashMap<(u32, bool, Option<Term>), Vec<(StepId, usize)>>;

impl PartialPlan {
    fn makers(&self, domain: &Domain) -> Makers {
        let mut makers = Makers::default();
        for id in self.alive() {
            for (at, effect) in self.own_effects(domain, id) {
                makers.entry((effect.predicate, effect.holds, self.last_object(effect))).or_default().push((id, at));
            }
        }
        makers
    }

    fn last_object(&self, literal: &Literal) -> Option<Term> {
        literal.args.last().map(|&arg| self.bindings.resolve(arg)).filter(|arg| arg.as_object().is_some())
    }

    /// The threats to the links that are not yet known to be safe: all of them, or just the first.
    pub fn threats(&mut self, domain: &Domain, most: usize) -> Vec<Threat> {
        let mut found = Vec::new();
        if self.safe_links >= self.links.len() {
            return found;
        }
        let makers = self.makers(domain);
        for at in self.safe_links..self.links.len() {
            let link = self.links[at];
            let condition = self.condition(&link);
            let key = |last| (condition.predicate, !condition.holds, last);
            let mut rivals: Vec<(StepId, usize)> = Vec::new();
            match self.last_object(condition) {
                Some(last) => {
                    rivals.extend([Some(last), None].into_iter().filter_map(|last| makers.get(&key(last))).flatten())
                }
                None => {
                    rivals.extend(
                        makers.iter().filter(|(other, _)| key(other.2) == **other).flat_map(|(_, rivals)| rivals),
                    );
                    rivals.sort_unstable();
                }
            }
            let threats = rivals.into_iter().map(|(rival, effect)| Threat { link, rival, effect });
            found.extend(threats.filter(|threat| self.is_threat(domain, threat)));
            if found.is_empty() {
                self.safe_links = at + 1;
            } else if found.len() >= most {
                break;
            }
        }
        found
    }

    pub fn is_threat(&self, domain: &Domain, threat: &Threat) -> bool {
        let (first, last) = self.span(&threat.link);
        let (rival, condition) = (&self.steps[threat.rival], self.condition(&threat.link));
        // A step that both makes and unmakes a fact makes it, so it can spoil its own denial.
        let is_between = if rival.end == first {
            !condition.holds
        } else {
            rival.end != last && !self.precedes(rival.end, first) && !self.precedes(last, rival.end)
        };
        is_between && self.bindings.can_unify(domain, &rival.body.gives[threat.effect].args, &condition.args)
    }

    pub fn protections(&self, threat: &Threat) -> Vec<Protection> {
        let (condition, effect) = (self.condition(&threat.link), &self.steps[threat.rival].body.gives[threat.effect]);
        let differs =
            |at: &usize| self.bindings.resolve(condition.args[*at]) != self.bindings.resolve(effect.args[*at]);
        let promote = self.can_precede(threat.link.to, threat.rival).then_some(Protection::Promote);
        let demote = self.can_precede(threat.rival, threat.link.from).then_some(Protection::Demote);
        promote
            .into_iter()
            .chain(demote)
            .chain((0..condition.args.len()).filter(differs).map(Protection::Separate))
            .collect()
    }

    pub fn protect(&mut self, threat: &Threat, protection: Protection) -> Option<()> {
        let condition = self.condition(&threat.link).clone();
        match protection {
            Protection::Promote => self.order(threat.link.to, threat.rival, OrderReason::Protects(condition)),
            Protection::Demote => self.order(threat.rival, threat.link.from, OrderReason::Protects(condition)),
            Protection::Separate(at) => {
                let harm = self.steps[threat.rival].body.gives[threat.effect].args[at];
                self.bindings.separate(condition.args[at], harm).then_some(())
            }
        }
    }
}

impl Protection {
    pub fn method(self) -> crate::world::Method {
        match self {
            Self::Promote => crate::world::Method::Promote,
            Self::Demote => crate::world::Method::Demote,
            Self::Separate(_) => crate::world::Method::Separate,
        }
    }

    /// What it does, given the names of the step that gives and the step in need.
    pub fn describe(self, giver: &str, needer: &str) -> String {
        match self {
            Self::Promote => format!("It goes after {needer}."),
            Self::Demote => format!("It goes before {giver}."),
            Self::Separate(_) => "It is kept to someone or something else.".to_owned(),
        }
    }
}
