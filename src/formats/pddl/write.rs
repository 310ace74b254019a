//! Writes a world's primitive actions as a PDDL domain, and a plot as a problem or a plan.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{Names, ascii};
use super::source_of;
use super::type_tree::TypeTree;
use crate::world::{
    Action, Condition, Graph, Index, Kind, Name, Param, Plot, QUEST, QUEST_COMPLETE, THING, fresh_name,
};

/// One `(action arguments)` a line, in an order that the plot allows.
pub fn write_plan(index: &Index, plot: &Plot) -> String {
    let names = Names::new(index.world);
    let mut text = String::new();
    for step in Graph::new(index, plot).played() {
        let (name, count) = index.action(&step.call.name).map_or((&step.call.name, usize::MAX), source_of);
        if !name.is_empty() {
            let args = step.call.args.iter().take(count).map(|arg| names.of(Kind::Object, arg));
            text += &list(&names.of(Kind::Action, name), args);
            text.push('\n');
        }
    }
    text
}

pub fn write_domain(index: &Index) -> String {
    let (writer, world) = (Writer::new(index), index.world);
    let mut text = String::new();
    if !world.quests.is_empty() || world.actions.iter().any(|action| action.is_abstract) {
        text += "; Quests are plain objects here. Their completion, abstract actions and recipes have no PDDL form.\n";
    }
    text += &format!("(define (domain {})\n", writer.title());
    text += "  (:requirements :strips :typing :negative-preconditions :equality";
    if writer.actions.values().flatten().any(|action| action.source.is_some()) {
        text += " :disjunctive-preconditions :existential-preconditions :conditional-effects";
    }
    text += if writer.has_costs() { " :action-costs)\n" } else { ")\n" };
    let types = world.types.iter().map(|record| record.name.as_str()).filter(|name| ![THING, QUEST].contains(name));
    let types = types.chain(writer.uses_quests().then_some(QUEST));
    text += &section(":types", types.map(|name| writer.typed(&writer.kind(name), writer.tree.parent(name))));
    text += &section(":constants", writer.objects(true));
    text += &section(":predicates", writer.predicates());
    if writer.has_costs() {
        text += "  (:functions (total-cost) - number)\n";
    }
    for (name, variants) in &writer.actions {
        text += &writer.action(name, variants);
    }
    text + ")\n"
}

/// `plot.initial` must hold all the starting facts.
pub fn write_problem(index: &Index, plot: &Plot) -> String {
    let writer = Writer::new(index);
    let is_given_by_abstract_only = |goal: &Condition| {
        let gives =
            |action: &Action| action.gives.iter().any(|e| e.predicate == goal.predicate && e.holds == goal.holds);
        !index.primitive_can_give(goal) && index.world.actions.iter().any(gives)
    };
    let (goals, left_out): (Vec<&Condition>, Vec<&Condition>) =
        plot.goal.iter().partition(|goal| has_form(goal) && !is_given_by_abstract_only(goal));
    let mut text = String::new();
    for goal in left_out {
        text +=
            &format!("; Left out, since only a quest or an abstract action gives it: {}\n", ascii(&goal.to_string()));
    }
    text += &format!("(define (problem {0}-problem)\n  (:domain {0})\n", writer.title());
    text += &section(":objects", writer.objects(false));
    let ground = |condition: &Condition| writer.condition(condition, &Variables::default());
    let mut facts: Vec<String> = plot.initial.iter().filter(|fact| fact.holds && has_form(fact)).map(ground).collect();
    for (kind, marker) in &writer.markers {
        let members = index.world.objects.iter().filter(|object| index.is_a(&object.kind, kind));
        facts.extend(members.map(|object| list(marker, [writer.names.of(Kind::Object, &object.name)])));
    }
    facts.extend(writer.has_costs().then(|| "(= (total-cost) 0)".to_owned()));
    text += &if facts.is_empty() { "  (:init)\n".to_owned() } else { section(":init", facts) };
    text += &format!("  (:goal {})\n", list("and", goals.into_iter().map(ground)));
    if writer.has_costs() {
        text += "  (:metric minimize (total-cost))\n";
    }
    text + ")\n"
}

fn list(head: &str, items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    items.into_iter().fold(format!("({head}"), |text, item| text + " " + item.as_ref()) + ")"
}

/// One item a line. Strict readers refuse an empty section, so there is none.
fn section(key: &str, items: impl IntoIterator<Item = String>) -> String {
    let lines = items.into_iter().fold(String::new(), |text, item| text + "\n    " + item.as_str());
    if lines.is_empty() { lines } else { format!("  ({key}{lines})\n") }
}

fn has_form(condition: &Condition) -> bool {
    condition.predicate != QUEST_COMPLETE
}

fn denied_unless(holds: bool, text: String) -> String {
    if holds { text } else { list("not", [text]) }
}

/// The written name of each slot.
type Variables<'a> = FxHashMap<&'a str, Name>;

/// Names `slots` in order. The first of them take the names in `shared`.
fn variables<'a>(slots: &'a [Param], shared: &[Name]) -> (Vec<Name>, Variables<'a>) {
    let mut written = shared.to_vec();
    for slot in slots.iter().skip(shared.len()) {
        let name = fresh_name(&format!("?{}", ascii(&slot.name)), |name| written.iter().any(|other| other == name));
        written.push(name);
    }
    let by_slot = slots.iter().map(|slot| slot.name.as_str()).zip(written.iter().cloned()).collect();
    (written, by_slot)
}

struct Writer<'a> {
    index: &'a Index<'a>,
    names: Names<'a>,
    tree: TypeTree<'a>,
    /// The predicate that stands in for each type that the tree cannot show.
    markers: IndexMap<&'a str, Name>,
    /// The variants of one imported action go back together, so that plans fit both domains.
    actions: IndexMap<&'a str, Vec<&'a Action>>,
}

impl<'a> Writer<'a> {
    fn new(index: &'a Index<'a>) -> Self {
        let (mut names, tree) = (Names::new(index.world), TypeTree::new(index));
        let markers = tree.incomplete.iter().map(|&kind| (kind, names.fresh(&format!("is-{kind}")))).collect();
        let mut actions: IndexMap<&str, Vec<&Action>> = IndexMap::new();
        for action in index.world.actions.iter().filter(|action| !action.is_abstract) {
            let name = source_of(action).0;
            if !name.is_empty() {
                actions.entry(name.as_str()).or_default().push(action);
            }
        }
        Self { index, names, tree, markers, actions }
    }

    fn title(&self) -> String {
        let title = &self.index.world.title;
        if title.is_empty() { "world".to_owned() } else { ascii(title) }
    }

    fn has_costs(&self) -> bool {
        self.actions.values().flatten().any(|action| action.cost.is_some_and(|cost| cost != 1))
    }

    fn uses_quests(&self) -> bool {
        let world = self.index.world;
        let places = world.predicates.iter().flat_map(|predicate| &predicate.params);
        let mut slots = places.chain(world.actions.iter().flat_map(|action| &action.params));
        !world.quests.is_empty() || slots.any(|slot| slot.kind == QUEST)
    }

    fn kind(&self, kind: &str) -> Name {
        if kind == THING || (kind != QUEST && self.index.type_named(kind).is_none()) {
            return "object".into();
        }
        self.names.of(Kind::Type, kind)
    }

    fn typed(&self, name: &str, kind: &str) -> String {
        format!("{name} - {}", self.kind(kind))
    }

    /// The objects and quests that the domain must declare, or else the rest.
    fn objects(&self, constants: bool) -> Vec<String> {
        let (mut named, mut has_untyped_slot) = (FxHashSet::<&Name>::default(), false);
        for action in self.actions.values().flatten() {
            named.extend(action.needs.iter().chain(&action.gives).flat_map(|condition| &condition.args));
            named.extend(action.rules.iter().flat_map(|rule| [&rule.left, &rule.right]));
            has_untyped_slot |= action.params.iter().any(|param| param.kind == THING);
        }
        // Some readers know the type `object` only if the domain uses it.
        let is_constant = |name: &Name, kind: &str| named.contains(name) || kind == THING && !has_untyped_slot;
        let world = self.index.world;
        let quests = world.quests.iter().filter(|quest| self.index.object(&quest.name).is_none());
        let objects = world.objects.iter().map(|object| (&object.name, object.kind.as_str()));
        let all = objects.chain(quests.map(|quest| (&quest.name, QUEST)));
        let chosen = all.filter(|&(name, kind)| is_constant(name, kind) == constants);
        chosen.map(|(name, kind)| self.typed(&self.names.of(Kind::Object, name), kind)).collect()
    }

    fn predicates(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for predicate in &self.index.world.predicates {
            let places = predicate.params.iter().zip(variables(&predicate.params, &[]).0).enumerate();
            let slots =
                places.map(|(at, (param, name))| self.typed(&name, self.tree.place_type(&predicate.name, at, param)));
            lines.push(list(&self.names.of(Kind::Predicate, &predicate.name), slots));
        }
        lines.extend(self.markers.values().map(|marker| list(marker, ["?x - object"])));
        lines
    }

    fn term(&self, name: &str, variables: &Variables) -> Name {
        variables.get(name).cloned().unwrap_or_else(|| self.names.of(Kind::Object, name))
    }

    fn condition(&self, condition: &Condition, variables: &Variables) -> String {
        let args = condition.args.iter().map(|arg| self.term(arg, variables));
        denied_unless(condition.holds, list(&self.names.of(Kind::Predicate, &condition.predicate), args))
    }

    fn slots(&self, params: &[Param], names: &[Name], skipped: usize) -> Vec<String> {
        let slots = params.iter().zip(names).skip(skipped);
        slots.map(|(param, name)| self.typed(name, self.tree.slot_type(param))).collect()
    }

    /// The parts of a variant's precondition, and its effects.
    fn variant(&self, action: &Action, shared: &[Name]) -> (Vec<String>, Vec<String>) {
        let (names, variables) = variables(&action.params, shared);
        let written = |conditions: &[Condition]| -> Vec<String> {
            conditions.iter().filter(|c| has_form(c)).map(|c| self.condition(c, &variables)).collect()
        };
        let mut needs = written(&action.needs);
        for rule in &action.rules {
            let sides = [self.term(&rule.left, &variables), self.term(&rule.right, &variables)];
            needs.push(denied_unless(rule.same, list("=", sides)));
        }
        for (param, name) in action.params.iter().zip(&names) {
            needs.extend(self.markers.get(param.kind.as_str()).map(|marker| list(marker, [name])));
        }
        let extras = self.slots(&action.params, &names, shared.len());
        if !extras.is_empty() {
            needs = vec![format!("(exists ({}) {})", extras.join(" "), list("and", needs))];
        }
        (needs, written(&action.gives))
    }

    fn action(&self, name: &str, variants: &[&Action]) -> String {
        let Some(first) = variants.first() else { return String::new() };
        let params = first.params.get(..source_of(first).1).unwrap_or(&first.params);
        let shared = variables(params, &[]).0;
        let (mut branches, mut outcomes): (Vec<_>, Vec<_>) =
            variants.iter().map(|action| self.variant(action, &shared)).unzip();
        let (mut needs, mut effects) = (take_common(&mut branches), take_common(&mut outcomes));
        for (branch, outcome) in branches.iter().zip(&outcomes).filter(|(_, outcome)| !outcome.is_empty()) {
            effects.push(list("when", [list("and", branch), list("and", outcome)]));
        }
        if branches.iter().all(|branch| !branch.is_empty()) {
            needs.push(list("or", branches.iter().map(|branch| list("and", branch))));
        }
        effects.extend(self.has_costs().then(|| format!("(increase (total-cost) {})", first.cost.unwrap_or(1))));
        format!(
            "  (:action {}\n    :parameters ({})\n    :precondition {}\n    :effect {})\n",
            self.names.of(Kind::Action, name),
            self.slots(params, &shared, 0).join(" "),
            list("and", needs),
            list("and", effects)
        )
    }
}

/// Takes out of the lists what they all have.
fn take_common(lists: &mut [Vec<String>]) -> Vec<String> {
    let mut common = lists.first().cloned().unwrap_or_default();
    common.retain(|item| lists.iter().all(|list| list.contains(item)));
    lists.iter_mut().for_each(|list| list.retain(|item| !common.contains(item)));
    common
}
