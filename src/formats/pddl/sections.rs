//! Reads the sections of a domain and a problem, in the order in which they depend on each other.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::branches::Expander;
use super::formula::{EQUALS, Formula, Schema, TOTAL_COST};
use super::hierarchy::Hierarchy;
use super::syntax::{Node, Read, parse, prepared};
use super::variants::{NEVER, too_big};
use super::vocabulary::Reader;
use super::{GUARD, Part};
use crate::formats::{Diagnostic, FORMAT_VERSION};
use crate::world::{Action, Condition, Name, Predicate, Storyline, World, fresh_name};

const DOMAIN_SECTIONS: &[&str] =
    &[":requirements", ":types", ":constants", ":predicates", ":functions", ":action", ":task", ":method"];
const PROBLEM_SECTIONS: &[&str] =
    &[":domain", ":requirements", ":objects", ":init", ":goal", ":metric", ":length", ":htn"];

/// A `(define (domain name) …)` or a `(define (problem name) …)`.
pub(super) struct Definition<'n> {
    header: &'n Node<'n>,
    sections: &'n [Node<'n>],
}

impl<'n> Definition<'n> {
    fn find(nodes: &'n [Node<'n>], kind: &str, known: &[&str]) -> Read<Self> {
        let defined = nodes.iter().filter(|node| node.head() == "define").filter_map(|node| node.rest().split_first());
        let Some((header, sections)) = defined.clone().find(|(header, _)| header.head() == kind) else {
            return Err(match defined.clone().find(|(header, _)| matches!(header.head(), "domain" | "problem")) {
                Some((other, _)) => other.error(format!("Expected a {kind}, but this is a {}.", other.head())),
                None => Diagnostic::error(format!("This is not PDDL: it has no `(define ({kind} …) …)`."), 0..0),
            });
        };
        if let Some(stray) = nodes.iter().find(|node| !matches!(node.head(), "define" | "in-package")) {
            return Err(stray.error("This stands outside `(define …)`. Is there a `)` too many before it?"));
        }
        match sections.iter().find(|section| !known.contains(&section.head())) {
            Some(section) => Err(section.refusal(if section.is_list() { section.head() } else { section.word })),
            None => Ok(Self { header, sections }),
        }
    }

    pub fn all(&self, key: &str) -> Vec<&'n Node<'n>> {
        self.sections.iter().filter(|section| section.head() == key).collect()
    }

    fn name(&self) -> &'n str {
        self.header.rest().first().map_or("", |name| name.word)
    }
}

impl Reader {
    pub fn world(&mut self, domain: &str, problem: &str) -> Read<World> {
        let domain = prepared(domain)?;
        let domain = parse(&domain)?;
        let domain = Definition::find(&domain, "domain", DOMAIN_SECTIONS)?;
        self.declarations(&domain)?;

        // Actions come after the problem's objects, since many name one without declaring it as a constant.
        self.part = Part::Problem;
        let problem = prepared(problem)?;
        let problem = parse(&problem)?;
        let problem = Definition::find(&problem, "problem", PROBLEM_SECTIONS)?;
        self.header(&problem, domain.name());
        for section in problem.all(":objects") {
            self.declare_objects(section.rest())?;
        }

        self.part = Part::Domain;
        let mut schemas = domain.all(":action").into_iter().map(|node| self.action(node)).collect::<Read<Vec<_>>>()?;
        let mut hierarchy = Hierarchy::read(self, &domain, &mut schemas)?;

        self.part = Part::Problem;
        let facts = self.initial_state(&problem)?;
        let mut goals = Vec::new();
        for section in problem.all(":goal") {
            goals.extend(self.formulas(section.rest(), &[])?);
        }
        let mut plot = hierarchy.initial_network(self, &problem)?;

        // Only now is every object known, so only now can quantifiers be spelt out.
        let mut expander = Expander::new(self, &facts, &schemas);
        let span = problem.all(":goal").first().map_or(0..0, |goal| goal.span.clone());
        let mut endings = expander.endings(&Formula::All(goals)).map_err(|_| too_big("The goal", span))?.into_iter();
        let variants = schemas.iter().map(|schema| expander.variants(schema)).collect::<Read<Vec<_>>>();
        drop(expander);
        self.part = Part::Domain;
        let mut actions = self.named(&schemas, variants?, &mut hierarchy);
        actions.append(&mut hierarchy.tasks);

        plot.goal = endings.next().unwrap_or_default();
        let mut world = self.take_vocabulary();
        if actions.iter().flat_map(|action| &action.needs).chain(&plot.goal).any(|need| need.predicate == NEVER) {
            world.predicates.push(Predicate { name: NEVER.into(), ..Predicate::default() });
        }
        let main = Storyline { name: "main".into(), plot, other_goals: endings.collect(), ..Storyline::default() };
        let (title, recipes) = (domain.name().to_lowercase(), hierarchy.recipes);
        Ok(World { version: FORMAT_VERSION, title, actions, facts, recipes, storylines: vec![main], ..world })
    }

    fn declarations(&mut self, domain: &Definition) -> Read<()> {
        for section in domain.all(":types") {
            self.declare_types(section.rest())?;
        }
        for section in domain.all(":constants") {
            self.declare_objects(section.rest())?;
        }
        for section in domain.all(":predicates") {
            section.rest().iter().try_for_each(|node| self.declare_predicate(node))?;
        }
        Ok(())
    }

    fn header(&mut self, problem: &Definition, domain: &str) {
        match problem.all(":domain").first().and_then(|section| section.rest().first()) {
            None => self.warn(problem.header, "The problem does not name its domain.".to_owned()),
            Some(named) if named.word != domain => {
                self.warn(named, format!("The problem is for the domain `{}`, not `{domain}`.", named.word));
            }
            Some(_) => {}
        }
        for metric in problem.all(":metric") {
            if !matches!(metric.rest(), [aim, total] if aim.word == "minimize" && total.head() == TOTAL_COST) {
                self.warn(metric, "This metric is ignored. Plans are ranked by the costs of actions.".to_owned());
            }
        }
        if problem.all(":goal").is_empty() && problem.all(":htn").is_empty() {
            self.warn(problem.header, "The problem has no goal.".to_owned());
        }
    }

    fn initial_state(&mut self, problem: &Definition) -> Read<Vec<Condition>> {
        let mut facts = IndexSet::<Condition, FxBuildHasher>::default();
        let mut denials = Vec::new();
        for item in problem.all(":init").into_iter().flat_map(Node::rest) {
            for node in item.conjuncts()? {
                // Any use of a number that could change a plan is refused where it stands.
                if let (EQUALS, [function, _]) = (node.head(), node.rest()) {
                    let name = if function.is_list() { function.head() } else { function.word };
                    if name != TOTAL_COST {
                        self.warn(node, format!("The values of `{name}` are ignored: Questwright has no numbers."));
                    }
                    continue;
                }
                let fact = self.literal(node, &[])?;
                if fact.holds {
                    facts.insert(fact);
                } else {
                    denials.push((node, fact.negated()));
                }
            }
        }
        match denials.iter().find(|(_, fact)| facts.contains(fact)) {
            Some((node, fact)) => Err(node.error(format!("The start both states and denies `{fact}`."))),
            None => Ok(facts.into_iter().collect()),
        }
    }

    /// Gives each action's variants their names, costs and source.
    fn named(&self, schemas: &[Schema], variants: Vec<Vec<Action>>, hierarchy: &mut Hierarchy) -> Vec<Action> {
        let has_costs = schemas.iter().any(|schema| schema.cost().is_some());
        let mut taken: FxHashSet<Name> = hierarchy.names().cloned().collect();
        let mut actions = Vec::new();
        for (schema, mut variants) in schemas.iter().zip(variants) {
            let is_whole = matches!(&variants[..], [only]
                if only.params.len() == schema.params.len() && hierarchy.can_call(schema, only));
            for (at, variant) in variants.iter_mut().enumerate() {
                variant.name = if is_whole {
                    schema.name.clone()
                } else {
                    fresh_name(&format!("{}-{}", schema.name, at + 1), |name| taken.contains(name))
                };
                taken.insert(variant.name.clone());
                variant.cost = has_costs.then(|| schema.cost().unwrap_or(0)).filter(|cost| *cost != 1);
                variant.scripted = schema.is_guard;
                // The writer keeps actions' names apart from objects', but never changes a source.
                let has_source = !is_whole || self.is_object(&schema.name);
                variant.source = if schema.is_guard {
                    Some(GUARD)
                } else {
                    has_source.then(|| (schema.name.clone(), schema.params.len()))
                };
            }
            if !is_whole {
                hierarchy.choose_among(schema, &variants);
            }
            actions.append(&mut variants);
        }
        actions
    }
}
