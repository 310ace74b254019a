//! Fast look-up by name, and what a step needs and gives once its arguments are filled in.

use rustc_hash::FxHashMap;

use super::{
    Action, Condition, Name, Object, Param, Plot, Predicate, QUEST, Quest, Recipe, Step, THING, Type, World,
    is_variable,
};

pub struct Index<'w> {
    pub world: &'w World,
    types: FxHashMap<&'w str, &'w Type>,
    objects: FxHashMap<&'w str, &'w Object>,
    predicates: FxHashMap<&'w str, &'w Predicate>,
    actions: FxHashMap<&'w str, &'w Action>,
    quests: FxHashMap<&'w str, &'w Quest>,
    recipes: FxHashMap<&'w str, &'w Recipe>,
}

impl<'w> Index<'w> {
    pub fn new(world: &'w World) -> Self {
        fn by_name<T>(records: &[T], name: fn(&T) -> &str) -> FxHashMap<&str, &T> {
            records.iter().rev().map(|record| (name(record), record)).collect()
        }
        Self {
            world,
            types: by_name(&world.types, |record| &record.name),
            objects: by_name(&world.objects, |record| &record.name),
            predicates: by_name(&world.predicates, |record| &record.name),
            actions: by_name(&world.actions, |record| &record.name),
            quests: by_name(&world.quests, |record| &record.name),
            recipes: by_name(&world.recipes, |record| &record.name),
        }
    }

    pub fn type_named(&self, name: &str) -> Option<&'w Type> {
        self.types.get(name).copied()
    }

    pub fn object(&self, name: &str) -> Option<&'w Object> {
        self.objects.get(name).copied()
    }

    pub fn predicate(&self, name: &str) -> Option<&'w Predicate> {
        self.predicates.get(name).copied()
    }

    pub fn action(&self, name: &str) -> Option<&'w Action> {
        self.actions.get(name).copied()
    }

    pub fn quest(&self, name: &str) -> Option<&'w Quest> {
        self.quests.get(name).copied()
    }

    pub fn recipe(&self, name: &str) -> Option<&'w Recipe> {
        self.recipes.get(name).copied()
    }

    /// A type and all that it is a kind of, nearest first. Safe on circular types.
    pub fn lineage<'a>(&self, kind: &'a str) -> Vec<&'a str>
    where
        'w: 'a,
    {
        let mut found = vec![kind];
        let mut next = 0;
        while let Some(&current) = found.get(next) {
            for parent in self.type_named(current).into_iter().flat_map(|record| &record.parents) {
                if !found.contains(&parent.as_str()) {
                    found.push(parent);
                }
            }
            next += 1;
        }
        found
    }

    pub fn is_a(&self, kind: &str, ancestor: &str) -> bool {
        kind == ancestor || ancestor == THING || self.lineage(kind).contains(&ancestor)
    }

    pub fn is_person(&self, kind: &str) -> bool {
        self.lineage(kind).iter().any(|name| self.type_named(name).is_some_and(|record| record.person))
    }

    /// The type of an object, of a quest's name, or of one of these slots.
    pub fn type_of<'a>(&self, name: &str, slots: &'a [Param]) -> Option<&'a str>
    where
        'w: 'a,
    {
        if is_variable(name) {
            return slots.iter().find(|slot| slot.name == name).map(|slot| slot.kind.as_str());
        }
        self.object(name).map(|object| object.kind.as_str()).or(self.quest(name).map(|_| QUEST))
    }

    pub fn is_abstract(&self, step: &Step) -> bool {
        self.action(&step.call.name).is_some_and(|action| action.is_abstract)
    }

    pub fn actor(&self, step: &Step) -> Option<Name> {
        let action = self.action(&step.call.name)?;
        action.actor.as_ref().map(|actor| argument(action, step, actor))
    }

    pub fn needs(&self, step: &Step) -> Vec<Condition> {
        let quest = step.quest.as_ref().and_then(|name| self.quest(name));
        let mut needs = match &step.bent {
            Some(bent) => bent.needs.clone(),
            None => self.filled(step, |action| &action.needs),
        };
        needs.extend(quest.into_iter().flat_map(|quest| quest.needs.iter().cloned()));
        without_repeats(needs)
    }

    /// A step's net effects: where it would both make and unmake a fact, the fact holds.
    pub fn gives(&self, step: &Step) -> Vec<Condition> {
        let mut gives = match &step.bent {
            Some(bent) => bent.gives.clone(),
            None => self.filled(step, |action| &action.gives),
        };
        gives.extend(step.quest.iter().map(Condition::quest_complete));
        while let Some(at) = gives.iter().position(|e| !e.holds && gives.iter().any(|other| other.is_opposite_of(e))) {
            gives.remove(at);
        }
        without_repeats(gives)
    }

    fn filled(&self, step: &Step, list: fn(&Action) -> &Vec<Condition>) -> Vec<Condition> {
        let Some(action) = self.action(&step.call.name) else { return Vec::new() };
        list(action).iter().map(|condition| condition.map_args(|arg| argument(action, step, arg))).collect()
    }

    /// Whether some primitive action can give a condition of this kind, so that a recipe must hand it up.
    pub fn primitive_can_give(&self, effect: &Condition) -> bool {
        let gives =
            |action: &Action| action.gives.iter().any(|e| e.predicate == effect.predicate && e.holds == effect.holds);
        self.world.actions.iter().any(|action| !action.is_abstract && gives(action))
    }

    /// The prototypes of the gadgets that a plot uses.
    pub fn prototypes_behind(&self, plot: &Plot) -> Vec<Name> {
        let used =
            self.world.gadgets.iter().filter(|gadget| plot.steps.iter().any(|step| step.call.name == gadget.action));
        used.flat_map(|gadget| gadget.prototypes.iter().cloned()).collect()
    }
}

/// What a step has in place of one of its action's parameters.
pub(super) fn argument(action: &Action, step: &Step, name: &Name) -> Name {
    let at = action.params.iter().position(|param| param.name == *name);
    at.and_then(|at| step.call.args.get(at)).unwrap_or(name).clone()
}

fn without_repeats(mut conditions: Vec<Condition>) -> Vec<Condition> {
    for at in (1..conditions.len()).rev() {
        if conditions[..at].contains(&conditions[at]) {
            conditions.remove(at);
        }
    }
    conditions
}
