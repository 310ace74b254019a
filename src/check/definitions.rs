//! Wrong names, wrong counts of arguments and wrong types.

use rustc_hash::FxHashSet;

use super::{Fault, Problem};
use crate::world::{
    Action, Condition, GOAL, INITIAL, Index, Item, Kind, MOST_NESTING, MOST_STEPS, Name, Param, Plot, QUEST,
    QUEST_COMPLETE, Rule, Spatial, THING, did_you_mean, is_variable, valid_name,
};

struct Checker<'a> {
    index: &'a Index<'a>,
    item: Item,
    /// The slots in scope. `None` where any variable may stand for something not chosen yet.
    slots: Option<Vec<Param>>,
    step: Option<Name>,
    problems: Vec<Problem>,
}

pub(super) fn check(index: &Index) -> Vec<Problem> {
    let mut checker = Checker::new(index, &Item::new(Kind::Storyline, ""));
    checker.names();
    checker.vocabulary();
    checker.drawings();
    checker.problems.dedup_by(|a, b| a.message == b.message && a.item == b.item);
    checker.problems
}

pub(super) fn check_plot(index: &Index, item: &Item, plot: &Plot) -> Vec<Problem> {
    let mut checker = Checker::new(index, item);
    checker.plot(plot);
    checker.problems
}

impl<'a> Checker<'a> {
    fn new(index: &'a Index<'a>, item: &Item) -> Self {
        Self { index, item: item.clone(), slots: None, step: None, problems: Vec::new() }
    }

    fn enter(&mut self, kind: Kind, name: &Name, slots: Option<Vec<Param>>) {
        (self.item, self.step) = (Item::new(kind, name.clone()), None);
        for (at, slot) in slots.iter().flatten().enumerate() {
            if slots.iter().flatten().take(at).any(|other| other.name == slot.name) {
                self.error(&slot.name, format!("There are two slots called `{}`.", slot.name));
            }
        }
        self.slots = slots;
    }

    fn report(&mut self, fault: Fault, clue: &str, message: String) {
        let mut problem = Problem::new(fault, &self.item, message);
        problem.clues.push(clue.to_owned());
        problem.steps.extend(self.step.clone());
        self.problems.push(problem);
    }

    fn error(&mut self, clue: &str, message: String) {
        self.report(Fault::Definition, clue, message);
    }

    fn names(&mut self) {
        let world = self.index.world;
        let mut known: FxHashSet<(Kind, &str)> =
            [(Kind::Type, THING), (Kind::Type, QUEST), (Kind::Predicate, QUEST_COMPLETE)].into_iter().collect();
        let mut declared = FxHashSet::default();
        for &kind in Kind::ALL {
            for name in world.names(kind) {
                self.enter(kind, name, None);
                let shared = if kind == Kind::Quest { Kind::Object } else { kind };
                known.extend([(kind, name.as_str()), (shared, name)]);
                if !declared.insert((shared, name)) {
                    self.error(name, format!("The name `{name}` is used twice. Give this {} another.", kind.noun()));
                } else if let Err(error) = valid_name(name) {
                    self.error(name, format!("`{name}` will not do as a name: {}.", error.cause));
                }
            }
        }
        let mut reported = FxHashSet::default();
        world.for_each_use(|owner, kind, name| {
            if !known.contains(&(kind, name.as_str())) && reported.insert((owner.clone(), name.clone())) {
                let hint = if reported.len() < 100 { did_you_mean(name, world.names(kind)) } else { String::new() };
                self.item = owner.clone();
                self.error(name, format!("There is no {} called `{name}`.{hint}", kind.noun()));
            }
        });
        if let Some(second) = world.objects.iter().filter(|object| object.player).nth(1) {
            self.enter(Kind::Object, &second.name, None);
            self.error("player", format!("Only one object can be the player, and `{}` is a second.", second.name));
        }
    }

    fn vocabulary(&mut self) {
        let world = self.index.world;
        for record in &world.types {
            if record.parents.iter().any(|parent| self.index.lineage(parent).contains(&record.name.as_str())) {
                self.enter(Kind::Type, &record.name, None);
                self.error("parents", format!("The type `{}` is a kind of itself.", record.name));
            }
        }
        for record in &world.predicates {
            self.enter(Kind::Predicate, &record.name, Some(record.params.clone()));
            self.signature(&record.signature);
        }
        for record in &world.actions {
            self.enter(Kind::Action, &record.name, Some(record.params.clone()));
            self.action(record);
        }
        self.enter(Kind::Storyline, &Name::default(), Some(Vec::new()));
        self.conditions(&world.facts);
        for record in &world.requests {
            self.enter(Kind::Request, &record.name, Some(Vec::new()));
            self.conditions(record.goals.iter().chain(&record.given));
            self.consistent(&record.goals, "wishes");
            self.consistent(&record.given, "gives");
        }
        for record in &world.profiles {
            self.enter(Kind::Profile, &record.name, Some(Vec::new()));
            self.conditions(record.goals.iter().chain(&record.drop_goals));
        }
    }

    fn action(&mut self, action: &Action) {
        self.conditions(action.needs.iter().chain(&action.gives));
        self.signature(&action.signature);
        self.rules(&action.rules);
        action.actor.iter().for_each(|actor| self.in_scope(actor));
        if action.is_abstract && !self.index.world.recipes.iter().any(|recipe| recipe.action == action.name) {
            self.report(
                Fault::Incomplete,
                "abstract",
                format!("`{}` has no recipe yet, so it cannot happen.", action.name),
            );
        }
    }

    fn drawings(&mut self) {
        let world = self.index.world;
        for record in &world.quests {
            self.enter(Kind::Quest, &record.name, None);
            self.call(&record.call.name, &record.call.args, true);
            self.must_be_abstract(&record.call.name);
            self.slots = Some(Vec::new());
            self.conditions(record.needs.iter().chain(&record.goals));
        }
        for record in &world.recipes {
            self.enter(
                Kind::Recipe,
                &record.name,
                Some(self.index.slots(&Item::new(Kind::Recipe, record.name.clone()))),
            );
            self.must_be_abstract(&record.action);
            self.rules(&record.rules);
            self.plot(&record.plot);
        }
        for record in &world.frames {
            self.enter(Kind::Frame, &record.name, Some(record.cast.clone()));
            record.device.iter().chain(&record.parts).for_each(|slot| self.in_scope(slot));
            if record.device.is_none() || record.plot.goal.is_empty() {
                let lack = if record.device.is_none() { "which slot is the device" } else { "what it is used for" };
                self.report(
                    Fault::Incomplete,
                    "",
                    format!("The frame `{}` does not say {lack}, so no gadget can be modelled on it.", record.name),
                );
            }
            self.plot(&record.plot);
        }
        for record in &world.storylines {
            self.enter(Kind::Storyline, &record.name, Some(Vec::new()));
            self.conditions(
                record.plot.initial.iter().chain(&record.plot.goal).chain(record.other_goals.iter().flatten()),
            );
            self.consistent(&record.plot.initial, "starts with");
            self.slots = None;
            self.size(&record.plot);
            self.plot(&record.plot);
        }
    }

    fn size(&mut self, plot: &Plot) {
        let count = plot.steps.len();
        if count > MOST_STEPS {
            return self.error("steps", format!("This storyline has {count} steps, and the limit is {MOST_STEPS}."));
        }
        let numbering = plot.numbering();
        let parents: Vec<Option<usize>> =
            plot.steps.iter().map(|step| numbering.get(step.parents.first()?.as_str()).copied()).collect();
        let is_too_deep = |at: usize| std::iter::successors(parents[at], |&at| parents[at]).nth(MOST_NESTING).is_some();
        if count > MOST_NESTING && (0..count).any(is_too_deep) {
            self.error("steps", format!("Boxes lie inside each other more deeply than the limit of {MOST_NESTING}."));
        }
    }

    fn must_be_abstract(&mut self, action: &Name) {
        if self.index.action(action).is_some_and(|action| !action.is_abstract) {
            self.error(action, format!("`{action}` is a single step. Quests and recipes need an abstract action."));
        }
    }

    fn consistent(&mut self, facts: &[Condition], verb: &str) {
        for denial in facts.iter().filter(|fact| !fact.holds && facts.contains(&fact.negated())) {
            self.error(&denial.to_string(), format!("It {verb} both `{}` and `{denial}`.", denial.negated()));
        }
    }

    fn plot(&mut self, plot: &Plot) {
        let is_gadget = plot.steps.iter().any(|step| step.bent.is_some());
        if !is_gadget {
            self.conditions(plot.initial.iter().chain(&plot.goal));
        }
        let mut ids: FxHashSet<&str> = [INITIAL, GOAL].into_iter().collect();
        for step in &plot.steps {
            self.step = Some(step.id.clone());
            if !ids.insert(&step.id) {
                self.error(&step.id, format!("The step id `{}` is taken.", step.id));
            }
            self.call(&step.call.name, &step.call.args, step.bent.is_none());
            let recipe = step.recipe.as_ref().and_then(|name| self.index.recipe(name));
            if let Some(recipe) = recipe.filter(|recipe| recipe.action != step.call.name) {
                self.error(
                    &step.id,
                    format!("The recipe `{}` is for `{}`, not `{}`.", recipe.name, recipe.action, step.call.name),
                );
            }
            let quest = step.quest.as_ref().and_then(|name| self.index.quest(name));
            if let Some(quest) = quest.filter(|quest| !quest.call.covers(&step.call)) {
                self.error(
                    &step.id,
                    format!("The quest `{}` is `{}`, but this step is `{}`.", quest.name, quest.call, step.call),
                );
            }
        }
        self.step = None;
        let linked = plot.links.iter().flat_map(|link| [&link.from, &link.to]);
        let ordered = plot.orderings.iter().flat_map(|order| [&order.before, &order.after]);
        let nested = plot.steps.iter().flat_map(|step| step.parents.iter().chain(&step.closes));
        for id in linked.chain(ordered).chain(nested).filter(|id| !ids.contains(id.as_str())) {
            self.error(
                id,
                format!("There is no step `{id}`.{}", did_you_mean(id, plot.steps.iter().map(|step| &step.id))),
            );
        }
        let numbering = plot.numbering();
        for parent in plot.steps.iter().flat_map(|step| &step.parents).filter_map(|id| numbering.get(id.as_str())) {
            let parent = &plot.steps[*parent];
            if self.index.action(&parent.call.name).is_some_and(|action| !action.is_abstract) {
                self.error(
                    &parent.id,
                    format!("The step `{}` is not abstract, so it can have no steps inside it.", parent.id),
                );
            }
        }
    }

    fn call(&mut self, action: &Name, args: &[Name], typed: bool) {
        let Some(action) = self.index.action(action) else { return };
        let call = || crate::world::Call { name: action.name.clone(), args: args.to_vec() }.to_string();
        self.arguments(&action.name, &action.params, args, typed, &call);
        let filled = |name: &'_ Name| {
            action
                .params
                .iter()
                .zip(args)
                .find(|(param, _)| param.name == *name)
                .map_or(name.clone(), |(_, arg)| arg.clone())
        };
        for rule in action.rules.iter().filter(|_| typed) {
            let (left, right) = (filled(&rule.left), filled(&rule.right));
            let is_settled = left == right || !is_variable(&left) && !is_variable(&right);
            if is_settled && (left == right) != rule.same {
                self.error(&call(), format!("`{}` breaks its action's rule `{rule}`.", call()));
            }
        }
    }

    fn conditions<'c>(&mut self, conditions: impl IntoIterator<Item = &'c Condition>) {
        let quest = [Param::new("?quest", QUEST)];
        for condition in conditions {
            let declared = self.index.predicate(&condition.predicate).map(|predicate| &predicate.params[..]);
            if let Some(params) = declared.or((condition.predicate == QUEST_COMPLETE).then_some(&quest)) {
                self.arguments(&condition.predicate, params, &condition.args, true, &|| condition.to_string());
            }
        }
    }

    fn arguments(&mut self, name: &str, params: &[Param], args: &[Name], typed: bool, text: &dyn Fn() -> String) {
        if params.len() != args.len() {
            let wanted: Vec<&str> = params.iter().map(|param| param.name.as_str()).collect();
            let (count, wanted, given) = (params.len(), wanted.join(", "), args.len());
            return self.error(&text(), format!("`{name}` takes {count} ({wanted}), but `{}` has {given}.", text()));
        }
        for (param, arg) in params.iter().zip(args) {
            self.in_scope(arg);
            let Some(kind) = self.index.type_of(arg, self.slots.as_deref().unwrap_or_default()).filter(|_| typed)
            else {
                continue;
            };
            // A slot of a wider type can still be filled with something that fits.
            let fits = self.index.is_a(kind, &param.kind) || is_variable(arg) && self.index.is_a(&param.kind, kind);
            if !fits && (kind == QUEST || kind == THING || self.index.type_named(kind).is_some()) {
                let message = format!(
                    "In `{}`, `{arg}` is of type `{kind}`, but `{}` must be of type `{}`.",
                    text(),
                    param.name,
                    param.kind
                );
                self.error(&text(), message);
            }
        }
    }

    fn in_scope(&mut self, name: &Name) {
        if let Some(slots) =
            self.slots.as_ref().filter(|slots| is_variable(name) && slots.iter().all(|slot| slot.name != *name))
        {
            let hint = did_you_mean(name, slots.iter().map(|slot| &slot.name));
            self.error(name, format!("There is no slot `{name}` here.{hint}"));
        }
    }

    fn rules(&mut self, rules: &[Rule]) {
        rules.iter().flat_map(|rule| [&rule.left, &rule.right]).for_each(|name| self.in_scope(name));
    }

    fn signature(&mut self, signature: &[Spatial]) {
        for name in signature.iter().flat_map(|part| part.args.iter().chain(&part.by)) {
            if is_variable(name) {
                self.in_scope(name);
            } else {
                self.error(
                    name,
                    format!("A signature is over slots, and `{name}` is not one. Did you mean `?{name}`?"),
                );
            }
        }
    }
}
