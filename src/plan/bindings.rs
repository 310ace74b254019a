//! What each variable of a plan may still stand for.

use super::{Domain, Literal, Term, TypeId};

#[derive(Clone, Copy, Debug)]
struct Variable {
    /// Itself while it is unbound.
    value: Term,
    kind: TypeId,
    /// Stands for a new object, so it never becomes another.
    is_new_object: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Bindings {
    variables: Vec<Variable>,
    apart: Vec<(Term, Term)>,
}

impl Bindings {
    pub fn fresh(&mut self, kind: TypeId) -> Term {
        let value = Term::variable(self.variables.len());
        self.variables.push(Variable { value, kind, is_new_object: false });
        value
    }

    pub fn new_object(&mut self, kind: TypeId) -> Term {
        let value = Term::variable(self.variables.len());
        self.variables.push(Variable { value, kind, is_new_object: true });
        value
    }

    pub fn resolve(&self, mut term: Term) -> Term {
        while let Some(next) = term.as_variable().map(|at| self.variables[at].value).filter(|next| *next != term) {
            term = next;
        }
        term
    }

    pub fn resolved(&self, literal: &Literal) -> Literal {
        Literal {
            predicate: literal.predicate,
            holds: literal.holds,
            args: literal.args.iter().map(|&arg| self.resolve(arg)).collect(),
        }
    }

    /// An unbound variable that could still become something else.
    pub fn as_free(&self, term: Term) -> Option<usize> {
        self.resolve(term).as_variable().filter(|&at| !self.variables[at].is_new_object)
    }

    pub fn type_of(&self, domain: &Domain, term: Term) -> TypeId {
        let term = self.resolve(term);
        term.as_variable()
            .map_or_else(|| domain.object_types[term.as_object().unwrap_or(0) as usize], |at| self.variables[at].kind)
    }

    /// Gives an unbound variable another type outright, as only an analogy may.
    pub fn retype(&mut self, term: Term, kind: TypeId) {
        self.as_free(term).into_iter().for_each(|at| self.variables[at].kind = kind);
    }

    /// Requires a term to be of a type.
    #[must_use]
    pub fn narrow(&mut self, domain: &Domain, term: Term, kind: TypeId) -> bool {
        let current = self.type_of(domain, term);
        if domain.is_a(current, kind) {
            return true;
        }
        let both = (0..domain.types.len()).filter(|&other| domain.is_a(other, kind) && domain.is_a(other, current));
        let widest = both.reduce(|best, other| if domain.is_a(best, other) { other } else { best });
        self.as_free(term).zip(widest).map(|(at, kind)| self.variables[at].kind = kind).is_some()
    }

    /// On failure the bindings are left half changed, so callers work on a copy.
    #[must_use]
    pub fn unify(&mut self, domain: &Domain, a: Term, b: Term) -> bool {
        let (a, b) = (self.resolve(a), self.resolve(b));
        if a == b {
            return true;
        }
        // The younger variable takes the older one's value, which keeps the author's variable names alive.
        let (free, value) = match (self.as_free(a), self.as_free(b)) {
            (Some(first), Some(second)) => (first.max(second), Term::variable(first.min(second))),
            (Some(free), None) => (free, b),
            (None, Some(free)) => (free, a),
            (None, None) => return false,
        };
        if !self.narrow(domain, value, self.variables[free].kind) {
            return false;
        }
        self.variables[free].value = value;
        self.apart.iter().all(|&(x, y)| self.resolve(x) != self.resolve(y))
    }

    #[must_use]
    pub fn unify_all(&mut self, domain: &Domain, a: &[Term], b: &[Term]) -> bool {
        a.len() == b.len() && a.iter().zip(b).all(|(&x, &y)| self.unify(domain, x, y))
    }

    #[must_use]
    pub fn separate(&mut self, a: Term, b: Term) -> bool {
        if self.as_free(a).or(self.as_free(b)).is_some() {
            self.apart.push((a, b));
        }
        self.resolve(a) != self.resolve(b)
    }

    #[must_use]
    pub fn obey(&mut self, domain: &Domain, rules: &[(Term, Term, bool)], slots: &[Term]) -> bool {
        rules.iter().all(|&(a, b, same)| {
            let (a, b) = (a.filled(slots), b.filled(slots));
            if same { self.unify(domain, a, b) } else { self.separate(a, b) }
        })
    }

    pub fn are_same(&self, a: &[Term], b: &[Term]) -> bool {
        a.len() == b.len() && a.iter().zip(b).all(|(&x, &y)| x == y || self.resolve(x) == self.resolve(y))
    }

    pub fn can_unify(&self, domain: &Domain, a: &[Term], b: &[Term]) -> bool {
        let mut is_open = false;
        for (&x, &y) in a.iter().zip(b) {
            if self.resolve(x) != self.resolve(y) {
                if self.as_free(x).or(self.as_free(y)).is_none() {
                    return false;
                }
                is_open = true;
            }
        }
        !is_open || self.clone().unify_all(domain, a, b)
    }
}
