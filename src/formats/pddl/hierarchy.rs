//! HDDL: tasks become abstract actions, and methods recipes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::formula::{Formula, Schema, as_rule};
use super::sections::Definition;
use super::step_id;
use super::syntax::{Node, Properties, Read, typed_list};
use super::vocabulary::Reader;
use crate::world::{Action, Call, Name, Ordering, Param, Plot, Recipe, Rule, Step, fresh_name, is_variable};

/// The keys that list subtasks, and whether each lists them in order.
const SUBTASKS: [(&str, bool); 4] =
    [(":subtasks", false), (":tasks", false), (":ordered-subtasks", true), (":ordered-tasks", true)];
const NETWORK_KEYS: &[&str] = &[
    ":parameters",
    ":subtasks",
    ":tasks",
    ":ordered-subtasks",
    ":ordered-tasks",
    ":ordering",
    ":order",
    ":constraints",
];

#[derive(Default)]
pub(super) struct Hierarchy {
    pub tasks: Vec<Action>,
    pub recipes: Vec<Recipe>,
    /// The parameters of every action and task.
    signatures: FxHashMap<Name, Vec<Param>>,
    recipe_names: FxHashSet<Name>,
    /// The actions and tasks that some step calls.
    called: FxHashSet<Name>,
    /// Those called with an object, or with one variable twice, which may break a rule outright.
    constrained: FxHashSet<Name>,
}

/// Subtasks, in the variables of the method that lists them.
struct Network {
    slots: Vec<Param>,
    rules: Vec<Rule>,
    plot: Plot,
}

fn core_step(number: usize, name: &Name, args: Vec<Name>) -> Step {
    Step { id: step_id(number), call: Call { name: name.clone(), args }, core: true, ..Step::default() }
}

fn names_of(params: &[Param]) -> Vec<Name> {
    params.iter().map(|param| param.name.clone()).collect()
}

impl Hierarchy {
    /// Adds a schema for each method's precondition.
    pub fn read(reader: &mut Reader, domain: &Definition, schemas: &mut Vec<Schema>) -> Read<Self> {
        let mut hierarchy = Self::default();
        for (schema, node) in schemas.iter().zip(domain.all(":action")) {
            hierarchy.declare(node, &schema.name, &schema.params)?;
        }
        for node in domain.all(":task") {
            let name = node.name_at(1)?;
            let params = reader.variables(Properties::read(node, 2, &[":parameters"])?.get(":parameters"), 0)?;
            hierarchy.declare(node, &name, &params)?;
            hierarchy.add_task(name, params);
        }
        for node in domain.all(":method") {
            schemas.extend(hierarchy.method(reader, node)?);
        }
        Ok(hierarchy)
    }

    /// The name of every action and task.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.signatures.keys()
    }

    fn declare(&mut self, node: &Node, name: &Name, params: &[Param]) -> Read<()> {
        match self.signatures.insert(name.clone(), params.to_vec()) {
            Some(_) => Err(node.error(format!("There are two actions or tasks called `{name}`."))),
            None => Ok(()),
        }
    }

    fn declare_fresh(&mut self, base: &str, params: &[Param]) -> Name {
        let name = fresh_name(base, |name| self.signatures.contains_key(name));
        self.signatures.insert(name.clone(), params.to_vec());
        name
    }

    fn add_task(&mut self, name: Name, params: Vec<Param>) {
        self.tasks.push(Action { name, params, is_abstract: true, ..Action::default() });
    }

    fn add_recipe(&mut self, base: &str, action: &Name, network: Network) {
        let name = fresh_name(base, |name| self.recipe_names.contains(name));
        self.recipe_names.insert(name.clone());
        let Network { slots: cast, rules, plot } = network;
        self.recipes.push(Recipe { name, action: action.clone(), cast, rules, plot, ..Recipe::default() });
    }

    /// Whether the steps that call a schema can call this variant of it directly.
    pub fn can_call(&self, schema: &Schema, variant: &Action) -> bool {
        variant.rules.is_empty() || !self.constrained.contains(&schema.name)
    }

    /// A step can name only one action, so an action with variants becomes a task with a recipe for each.
    pub fn choose_among(&mut self, schema: &Schema, variants: &[Action]) {
        if !self.called.contains(&schema.name) {
            return;
        }
        self.add_task(schema.name.clone(), schema.params.clone());
        for variant in variants {
            let plot = Plot { steps: vec![core_step(1, &variant.name, names_of(&variant.params))], ..Plot::default() };
            let slots = variant.params.iter().skip(schema.params.len()).cloned().collect();
            self.add_recipe(&variant.name, &schema.name, Network { slots, rules: Vec::new(), plot });
        }
    }

    pub fn initial_network(&mut self, reader: &mut Reader, problem: &Definition) -> Read<Plot> {
        let sections = problem.all(":htn");
        if let Some(second) = sections.get(1) {
            return Err(second.error("`:htn` is given twice."));
        }
        let Some(node) = sections.first() else { return Ok(Plot::default()) };
        let network = self.network(reader, &Properties::read(node, 1, NETWORK_KEYS)?)?;
        if network.slots.is_empty() && network.rules.is_empty() {
            return Ok(network.plot);
        }
        // Only a recipe can hold typed slots and rules.
        let name = self.declare_fresh("initial-tasks", &[]);
        self.add_task(name.clone(), Vec::new());
        self.add_recipe(&name, &name, network);
        Ok(Plot { steps: vec![core_step(1, &name, Vec::new())], ..Plot::default() })
    }

    fn method(&mut self, reader: &mut Reader, node: &Node) -> Read<Option<Schema>> {
        let name = node.name_at(1)?;
        let properties = Properties::read(node, 2, &[NETWORK_KEYS, &[":task", ":precondition"][..]].concat())?;
        let mut network = self.network(reader, &properties)?;
        let head = properties.get(":task").ok_or_else(|| node.error(format!("The method `{name}` has no `:task`.")))?;
        let call = self.call(reader, head, &network.slots)?;
        let task = self.tasks.iter().find(|task| task.name == call.name);
        let task =
            task.ok_or_else(|| head.error(format!("`{}` is an action, so it can have no method.", call.name)))?;
        let task_params = task.params.clone();

        let needs = reader.formulas(properties.conjuncts(":precondition")?, &network.slots)?;
        let guard = (!needs.is_empty()).then(|| self.guard(&name, node, Formula::All(needs), &mut network));
        network.adopt(&task_params, &call.args);
        self.add_recipe(&name, &call.name, network);
        Ok(guard)
    }

    /// Puts a step that has the method's precondition, and does nothing, before the subtasks.
    fn guard(&mut self, method: &Name, node: &Node, needs: Formula, network: &mut Network) -> Schema {
        let facts = needs.facts();
        let is_tested = |slot: &&Param| facts.iter().any(|fact| fact.args.contains(&slot.name));
        let params: Vec<Param> = network.slots.iter().filter(is_tested).cloned().collect();
        let name = self.declare_fresh(&format!("{method}-applies"), &params);
        self.called.insert(name.clone());
        let (step, plot) = (core_step(0, &name, names_of(&params)), &mut network.plot);
        let later: FxHashSet<Name> = plot.orderings.iter().map(|order| order.after.clone()).collect();
        let firsts = plot.steps.iter().filter(|first| !later.contains(&first.id));
        plot.orderings.extend(firsts.map(|first| Ordering::new(&step.id, &first.id)));
        plot.steps.insert(0, step);
        Schema { name, span: node.span.clone(), params, needs, effects: Vec::new(), is_guard: true }
    }

    fn network(&mut self, reader: &mut Reader, properties: &Properties) -> Read<Network> {
        let slots = reader.variables(properties.get(":parameters"), 0)?;
        let mut network = Network { slots, rules: Vec::new(), plot: Plot::default() };
        for node in properties.conjuncts(":constraints")? {
            network.constrain(reader, node)?;
        }
        let mut labels: FxHashMap<&str, Name> = FxHashMap::default();
        for (key, is_ordered) in SUBTASKS {
            for node in properties.conjuncts(key)? {
                let labelled = node.rest().first().filter(|inner| inner.is_list() && node.rest().len() == 1);
                let call = self.call(reader, labelled.unwrap_or(node), &network.slots)?;
                if call.args.iter().enumerate().any(|(at, arg)| !is_variable(arg) || call.args[..at].contains(arg)) {
                    self.constrained.insert(call.name.clone());
                }
                let step = core_step(network.plot.steps.len() + 1, &call.name, call.args);
                if labelled.is_some() && labels.insert(node.head(), step.id.clone()).is_some() {
                    return Err(node.error(format!("There are two subtasks called `{}`.", node.head())));
                }
                let previous = network.plot.steps.last().filter(|_| is_ordered);
                network.plot.orderings.extend(previous.map(|previous| Ordering::new(&previous.id, &step.id)));
                network.plot.steps.push(step);
                self.called.insert(call.name);
            }
        }
        for node in properties.conjuncts(":ordering")?.iter().chain(properties.conjuncts(":order")?) {
            let (before, after) = match node.list()? {
                [sign, before, after] if sign.word == "<" => (before, after),
                [before, sign, after] if sign.word == "<" => (before, after),
                _ => return Err(node.error("An ordering is written `(< first second)`.")),
            };
            let id = |label: &Node| {
                let found = labels.get(label.word).cloned();
                found.ok_or_else(|| label.error(format!("There is no subtask called `{}`.", label.word)))
            };
            network.plot.orderings.push(Ordering::new(&id(before)?, &id(after)?));
        }
        Ok(network)
    }

    fn call(&self, reader: &mut Reader, node: &Node, scope: &[Param]) -> Read<Call> {
        let name = node.name_at(0)?;
        let params = self.signatures.get(&name);
        let params = params.ok_or_else(|| node.error(format!("There is no task or action called `{name}`.")))?;
        if params.len() != node.rest().len() {
            return Err(node.error(format!("`{name}` takes {}, but has {}.", params.len(), node.rest().len())));
        }
        let mut args = Vec::new();
        for (param, item) in params.iter().zip(node.rest()) {
            let (arg, kind) = reader.argument(item, scope)?;
            let fits = reader.is_a(&kind, &param.kind) || is_variable(&arg) && reader.is_a(&param.kind, &kind);
            if !fits {
                return Err(item.error(format!("`{arg}` is not of type `{}`, as `{name}` needs.", param.kind)));
            }
            args.push(arg);
        }
        Ok(Call { name, args })
    }
}

impl Network {
    fn constrain(&mut self, reader: &mut Reader, node: &Node) -> Read<()> {
        if node.head() != "sortof" {
            let rule = if let Formula::Fact(fact) = reader.formula(node, &self.slots)? { as_rule(&fact) } else { None };
            self.rules.push(rule.ok_or_else(|| node.error("A constraint must be `=`, its denial, or `sortof`."))?);
            return Ok(());
        }
        for (variable, kinds) in typed_list(node.rest())? {
            let ((name, old), new) = (reader.argument(variable, &self.slots)?, reader.slot_type(kinds)?);
            match self.slots.iter_mut().find(|slot| slot.name == name) {
                Some(slot) if reader.is_a(&new, &old) => slot.kind = new,
                _ if reader.is_a(&old, &new) => {}
                _ => return Err(variable.error(format!("`{name}` is of type `{old}`, which `{new}` is no kind of."))),
            }
        }
        Ok(())
    }

    /// Renames the method's variables to the task's parameters, and leaves in `slots` only the cast.
    fn adopt(&mut self, params: &[Param], args: &[Name]) {
        let mut renamed: FxHashMap<Name, Name> = FxHashMap::default();
        let mut cast: Vec<Param> = Vec::new();
        for slot in &self.slots {
            // A variable of another type than the task's stays in the cast, where its type still binds.
            let same = params.iter().zip(args).find(|(param, arg)| **arg == slot.name && param.kind == slot.kind);
            let name = same.map(|(param, _)| param.name.clone()).unwrap_or_else(|| {
                let name = fresh_name(&slot.name, |name| params.iter().chain(&cast).any(|other| other.name == name));
                cast.push(Param::new(name.clone(), slot.kind.clone()));
                name
            });
            renamed.insert(slot.name.clone(), name);
        }
        let new_name = |name: &Name| renamed.get(name).unwrap_or(name).clone();
        for rule in &mut self.rules {
            (rule.left, rule.right) = (new_name(&rule.left), new_name(&rule.right));
        }
        let ties = params.iter().zip(args);
        let ties = ties.map(|(param, arg)| Rule { left: param.name.clone(), right: new_name(arg), same: true });
        self.rules.extend(ties.filter(|rule| rule.left != rule.right));
        self.plot.substitute(|name| renamed.get(name).cloned());
        self.slots = cast;
    }
}
