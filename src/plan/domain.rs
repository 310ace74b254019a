//! A world with its names replaced by numbers.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::world::{self, Condition, Index, Name, Param, QUEST, QUEST_COMPLETE, Rule, Step, THING, is_variable};

pub type TypeId = usize;
pub type Terms = SmallVec<[Term; 4]>;
/// The objects that a ground step or fact is about.
pub type Args = SmallVec<[u32; 4]>;

/// An object, or a variable. In a schema or a recipe, variables count its slots; in a plan, the plan's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32);

impl Term {
    const VARIABLE: u32 = 1 << 31;

    pub fn object(number: u32) -> Self {
        Self(number)
    }

    pub fn variable(number: usize) -> Self {
        Self(number as u32 | Self::VARIABLE)
    }

    pub fn as_object(self) -> Option<u32> {
        (self.0 < Self::VARIABLE).then_some(self.0)
    }

    pub fn as_variable(self) -> Option<usize> {
        self.0.checked_sub(Self::VARIABLE).map(|number| number as usize)
    }

    /// This term of a schema or recipe, once its slots are filled.
    pub fn filled(self, slots: &[Self]) -> Self {
        self.as_variable().map_or(self, |slot| slots[slot])
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Literal {
    pub predicate: u32,
    pub holds: bool,
    pub args: Terms,
}

impl Literal {
    pub fn filled(&self, slots: &[Term]) -> Self {
        Self {
            predicate: self.predicate,
            holds: self.holds,
            args: self.args.iter().map(|arg| arg.filled(slots)).collect(),
        }
    }

    pub fn negated(&self) -> Self {
        Self { holds: !self.holds, ..self.clone() }
    }

    pub fn is_about_a_quest(&self) -> bool {
        self.predicate == 0
    }

    /// Whether the two have the same predicate and polarity.
    pub fn is_like(&self, other: &Self) -> bool {
        self.predicate == other.predicate && self.holds == other.holds
    }
}

/// An action, or a quest, which is its action with the cast fixed and one more effect.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    pub action: Name,
    pub quest: Option<Name>,
    pub params: Vec<TypeId>,
    pub actor: Option<Term>,
    pub needs: Vec<Literal>,
    pub gives: Vec<Literal>,
    /// Which effects it brings about itself. A recipe's steps must bring about the others.
    pub is_own: Vec<bool>,
    /// Two terms, and whether they must be the same or must differ.
    pub rules: Vec<(Term, Term, bool)>,
    pub is_abstract: bool,
    /// Whether a planner may add it outside a recipe.
    pub is_free: bool,
    /// Marked unpleasant or unreliable.
    pub is_last_resort: bool,
    pub cost: u32,
    pub recipes: Vec<usize>,
}

impl Schema {
    pub fn own_effects(&self) -> impl Iterator<Item = (usize, &Literal)> {
        self.gives.iter().enumerate().filter(|(at, _)| self.is_own[*at])
    }

    /// The effects that a recipe's steps must bring about.
    pub fn owed_effects(&self) -> impl Iterator<Item = &Literal> {
        self.gives.iter().zip(&self.is_own).filter(|(_, is_own)| !**is_own).map(|(effect, _)| effect)
    }
}

#[derive(Clone, Debug)]
pub struct Child {
    pub schema: usize,
    pub args: Terms,
    pub core: bool,
}

#[derive(Clone, Debug)]
pub struct Recipe {
    pub name: Name,
    /// The parent's parameters, then the recipe's own cast.
    pub slots: Vec<TypeId>,
    pub slot_names: Vec<Name>,
    pub rules: Vec<(Term, Term, bool)>,
    pub children: Vec<Child>,
    /// Pairs of children, the first to end before the second starts. Links between children are among them.
    pub orderings: Vec<(usize, usize)>,
}

impl Recipe {
    /// Whether every other step comes before this one.
    pub fn is_last(&self, child: usize) -> bool {
        (0..self.children.len())
            .all(|other| (other == child) != self.orderings.iter().any(|&(first, _)| first == other))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Domain {
    pub types: IndexSet<Name, FxBuildHasher>,
    pub objects: IndexSet<Name, FxBuildHasher>,
    pub predicates: IndexSet<Name, FxBuildHasher>,
    pub object_types: Vec<TypeId>,
    supertypes: Vec<FixedBitSet>,
    pub members: Vec<Vec<u32>>,
    /// The world's actions in order, then its quests.
    pub schemas: Vec<Schema>,
    pub recipes: Vec<Recipe>,
    /// Whether anything ever changes facts of each predicate.
    pub is_fluent: Vec<bool>,
    actions: FxHashMap<Name, usize>,
    quests: FxHashMap<Name, usize>,
}

impl Domain {
    /// The world must have no definition errors. Unknown names get some number, and never a panic.
    pub fn new(index: &Index) -> Self {
        let world = index.world;
        let mut domain = Self::default();
        domain
            .types
            .extend([THING.into(), QUEST.into()].into_iter().chain(world.types.iter().map(|kind| kind.name.clone())));
        domain
            .predicates
            .extend([QUEST_COMPLETE.into()].into_iter().chain(world.predicates.iter().map(|p| p.name.clone())));
        let supertypes =
            |kind: &Name| index.lineage(kind).into_iter().map(|name| domain.type_id(name)).chain([0]).collect();
        domain.supertypes = domain.types.iter().map(supertypes).collect();
        domain.members = vec![Vec::new(); domain.types.len()];
        let objects = world.objects.iter().map(|object| (&object.name, object.kind.as_str()));
        for (name, kind) in objects.chain(world.quests.iter().map(|quest| (&quest.name, QUEST))) {
            if let (number, true) = domain.objects.insert_full(name.clone()) {
                let kind = domain.type_id(kind);
                domain.object_types.push(kind);
                // Only a slot that asks for a quest is filled with one by the planner.
                let holders = domain.supertypes[kind].ones().filter(|&above| kind != 1 || above != 0);
                holders.for_each(|above| domain.members[above].push(number as u32));
            }
        }
        domain.actions = world.actions.iter().enumerate().map(|(at, action)| (action.name.clone(), at)).collect();
        domain.quests =
            world.quests.iter().zip(world.actions.len()..).map(|(quest, at)| (quest.name.clone(), at)).collect();
        domain.schemas = world.actions.iter().map(|action| domain.action(action)).collect();
        domain.settle_abstract_actions(world);
        for (at, recipe) in world.recipes.iter().enumerate() {
            domain.recipes.push(domain.recipe(index, recipe));
            domain.actions.get(&recipe.action).into_iter().for_each(|&schema| domain.schemas[schema].recipes.push(at));
        }
        let quests: Vec<Schema> = world.quests.iter().map(|quest| domain.quest(quest)).collect();
        domain.schemas.extend(quests);
        domain.is_fluent = vec![false; domain.predicates.len()];
        domain
            .schemas
            .iter()
            .flat_map(|schema| &schema.gives)
            .for_each(|e| domain.is_fluent[e.predicate as usize] = true);
        domain
    }

    fn action(&self, action: &world::Action) -> Schema {
        let slots = &action.params;
        Schema {
            action: action.name.clone(),
            params: slots.iter().map(|param| self.type_id(&param.kind)).collect(),
            actor: action.actor.as_ref().map(|actor| self.term(actor, slots)),
            needs: action.needs.iter().map(|need| self.literal(need, slots)).collect(),
            gives: action.gives.iter().map(|effect| self.literal(effect, slots)).collect(),
            is_own: vec![true; action.gives.len()],
            rules: self.rules(&action.rules, slots),
            is_abstract: action.is_abstract,
            is_free: !action.scripted,
            is_last_resort: action.unpleasant || action.unreliable,
            cost: action.cost.unwrap_or(1),
            ..Schema::default()
        }
    }

    /// An abstract action is worth adding by itself only for an effect that no free single step gives.
    fn settle_abstract_actions(&mut self, world: &world::World) {
        let given_by = |keep: fn(&Schema) -> bool| -> FxHashSet<(u32, bool)> {
            let primitive = self.schemas.iter().filter(|schema| !schema.is_abstract && keep(schema));
            primitive.flat_map(|schema| &schema.gives).map(|effect| (effect.predicate, effect.holds)).collect()
        };
        let (any, free) = (given_by(|_| true), given_by(|schema| schema.is_free));
        for schema in self.schemas.iter_mut().filter(|schema| schema.is_abstract) {
            schema.is_own =
                schema.gives.iter().map(|effect| !any.contains(&(effect.predicate, effect.holds))).collect();
            schema.is_free &= schema.gives.iter().any(|effect| !free.contains(&(effect.predicate, effect.holds)))
                && world.quests.iter().all(|quest| quest.call.name != schema.action);
        }
    }

    fn quest(&self, quest: &world::Quest) -> Schema {
        let mut schema = self.actions.get(&quest.call.name).map(|&at| self.schemas[at].clone()).unwrap_or_default();
        let cast = quest.call.args.iter().enumerate().filter(|(_, arg)| !is_variable(arg));
        schema.rules.extend(cast.map(|(at, arg)| (Term::variable(at), self.term(arg, &[]), true)));
        schema.needs.extend(quest.needs.iter().map(|need| self.literal(need, &[])));
        schema.gives.push(self.literal(&Condition::quest_complete(&quest.name), &[]));
        schema.is_own.push(true);
        Schema { quest: Some(quest.name.clone()), is_free: true, ..schema }
    }

    fn recipe(&self, index: &Index, recipe: &world::Recipe) -> Recipe {
        let slots = index.slots(&world::Item::new(world::Kind::Recipe, recipe.name.clone()));
        let plot = &recipe.plot;
        let child = |step: &Step| Child {
            schema: self.schema_of(step),
            args: step.call.args.iter().map(|arg| self.term(arg, &slots)).collect(),
            core: step.core,
        };
        let numbering = plot.numbering();
        let pairs = plot.orderings.iter().map(|order| (&order.before, &order.after));
        let pairs = pairs.chain(plot.links.iter().map(|link| (&link.from, &link.to)));
        let mut orderings: Vec<_> =
            pairs.filter_map(|(a, b)| Some((*numbering.get(a.as_str())?, *numbering.get(b.as_str())?))).collect();
        orderings.sort_unstable();
        orderings.dedup();
        Recipe {
            name: recipe.name.clone(),
            slots: slots.iter().map(|slot| self.type_id(&slot.kind)).collect(),
            slot_names: slots.iter().map(|slot| slot.name.clone()).collect(),
            rules: self.rules(&recipe.rules, &slots),
            children: plot.steps.iter().map(child).collect(),
            orderings,
        }
    }

    fn rules(&self, rules: &[Rule], slots: &[Param]) -> Vec<(Term, Term, bool)> {
        rules.iter().map(|rule| (self.term(&rule.left, slots), self.term(&rule.right, slots), rule.same)).collect()
    }

    /// The schemas of the steps in a schema's recipes.
    pub fn children_of(&self, schema: usize) -> impl Iterator<Item = usize> {
        self.schemas[schema].recipes.iter().flat_map(|&at| &self.recipes[at].children).map(|child| child.schema)
    }

    /// The schemas that can be found inside one, at any depth.
    pub fn within(&self, schema: usize) -> FxHashSet<usize> {
        let (mut seen, mut todo) = (FxHashSet::default(), vec![schema]);
        while let Some(next) = todo.pop() {
            todo.extend(self.children_of(next).filter(|&child| seen.insert(child)));
        }
        seen
    }

    pub fn recurs(&self, schema: usize) -> bool {
        self.within(schema).contains(&schema)
    }

    /// The least of the schemas that promise nothing and can each be found inside the others. Otherwise itself.
    pub fn loop_of(&self, schema: usize) -> usize {
        let is_plain = |at: usize| self.schemas[at].gives.is_empty();
        let partners =
            self.within(schema).into_iter().filter(|&other| other < schema && is_plain(other) && is_plain(schema));
        partners.filter(|&other| self.within(other).contains(&schema)).min().unwrap_or(schema)
    }

    pub fn action_schema(&self, action: &str) -> Option<usize> {
        self.actions.get(action).copied()
    }

    pub fn quest_schema(&self, quest: &str) -> Option<usize> {
        self.quests.get(quest).copied()
    }

    pub fn schema_of(&self, step: &Step) -> usize {
        step.quest
            .as_ref()
            .and_then(|quest| self.quest_schema(quest))
            .or(self.action_schema(&step.call.name))
            .unwrap_or(0)
    }

    pub fn type_id(&self, name: &str) -> TypeId {
        self.types.get_index_of(name).unwrap_or(0)
    }

    pub fn is_a(&self, kind: TypeId, ancestor: TypeId) -> bool {
        self.supertypes[kind].contains(ancestor)
    }

    pub fn fits(&self, object: u32, kind: TypeId) -> bool {
        self.is_a(self.object_types[object as usize], kind)
    }

    pub fn term(&self, name: &Name, slots: &[Param]) -> Term {
        let slot = slots.iter().position(|slot| slot.name == *name);
        slot.map_or_else(|| Term::object(self.objects.get_index_of(name).unwrap_or(0) as u32), Term::variable)
    }

    pub fn literal(&self, condition: &Condition, slots: &[Param]) -> Literal {
        let predicate = self.predicates.get_index_of(&condition.predicate).unwrap_or(0) as u32;
        Literal {
            predicate,
            holds: condition.holds,
            args: condition.args.iter().map(|arg| self.term(arg, slots)).collect(),
        }
    }

    /// A literal in the world's words. `name` says what to call each term.
    pub fn condition(&self, literal: &Literal, name: impl Fn(Term) -> Name) -> Condition {
        let predicate = self.predicates[literal.predicate as usize].clone();
        Condition { predicate, holds: literal.holds, args: literal.args.iter().map(|&arg| name(arg)).collect() }
    }

    /// A ground step in the world's words, with no id.
    pub fn step(&self, schema: usize, objects: &[u32]) -> Step {
        let schema = &self.schemas[schema];
        let args = objects.iter().map(|&object| self.objects[object as usize].clone()).collect();
        Step { call: world::Call { name: schema.action.clone(), args }, quest: schema.quest.clone(), ..Step::default() }
    }

    /// An object's name, or for a variable `?something`.
    pub fn name(&self, term: Term) -> Name {
        term.as_object().map_or(Name::new_static("?something"), |object| self.objects[object as usize].clone())
    }
}
