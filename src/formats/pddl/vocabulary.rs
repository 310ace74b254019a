//! The types, objects and predicates read so far, mended where a file is careless about declaring them.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Part;
use super::syntax::{Node, Read, typed_list, unsupported};
use crate::formats::Diagnostic;
use crate::world::{
    Condition, Name, Object, Param, Predicate, QUEST, QUEST_COMPLETE, THING, Type, World, fresh_name, is_variable,
};

const MAX_TYPES: usize = 1000;
const MAX_VARIABLES: usize = 64;

/// Names that the reader makes up contain a space, so that they cannot clash with a file's own.
pub(super) struct Reader {
    /// The file being read.
    pub part: Part,
    pub warnings: Vec<(Part, Diagnostic)>,
    warned: FxHashSet<String>,
    /// Each type's parents.
    types: IndexMap<Name, Vec<Name>, FxBuildHasher>,
    /// Each object's type.
    objects: IndexMap<Name, Name, FxBuildHasher>,
    /// By the name in the file and the number of arguments.
    predicates: IndexMap<(Name, usize), Predicate, FxBuildHasher>,
    predicate_names: FxHashSet<Name>,
}

impl Reader {
    pub fn new() -> Self {
        Self {
            part: Part::Domain,
            warnings: Vec::new(),
            warned: FxHashSet::default(),
            types: IndexMap::default(),
            objects: IndexMap::default(),
            predicates: IndexMap::default(),
            predicate_names: FxHashSet::default(),
        }
    }

    pub fn warn(&mut self, node: &Node, message: String) {
        if self.warned.insert(message.clone()) {
            self.warnings.push((self.part, Diagnostic::warning(message, node.span.clone())));
        }
    }

    pub fn is_a(&self, kind: &str, ancestor: &str) -> bool {
        if kind == ancestor || ancestor == THING {
            return true;
        }
        let (mut waiting, mut seen) = (vec![kind], FxHashSet::default());
        while let Some(current) = waiting.pop() {
            for parent in self.types.get(current).into_iter().flatten() {
                if parent.as_str() == ancestor {
                    return true;
                }
                if seen.insert(parent) {
                    waiting.push(parent.as_str());
                }
            }
        }
        false
    }

    pub fn members(&self, kind: &str) -> Vec<Name> {
        self.objects.iter().filter(|(_, own)| self.is_a(own, kind)).map(|(name, _)| name.clone()).collect()
    }

    pub fn is_object(&self, name: &str) -> bool {
        self.objects.contains_key(name)
    }

    /// Whether the type is new.
    fn add_type(&mut self, name: &Name, node: &Node) -> Read<bool> {
        if name == THING || self.types.contains_key(name) {
            return Ok(false);
        }
        if self.types.len() == MAX_TYPES {
            return Err(node.error(format!("There are more types than the limit of {MAX_TYPES}.")));
        }
        self.types.insert(name.clone(), Vec::new());
        Ok(true)
    }

    fn add_parent(&mut self, kind: &Name, parent: &Name) {
        if let Some(parents) = self.types.get_mut(kind).filter(|parents| parent != THING && !parents.contains(parent)) {
            parents.push(parent.clone());
        }
    }

    pub fn declare_types(&mut self, items: &[Node]) -> Read<()> {
        for (node, parents) in typed_list(items)? {
            let name = type_name(node)?;
            self.add_type(&name, node)?;
            for parent_node in parents {
                let parent = type_name(parent_node)?;
                self.add_type(&parent, parent_node)?;
                if name == THING && parent != THING {
                    self.warn(node, "`object` is the type of everything, so its parent is ignored.".to_owned());
                } else if parent != name && self.is_a(&parent, &name) {
                    return Err(node.error(format!("The type `{name}` is a kind of itself.")));
                } else if parent != name {
                    self.add_parent(&name, &parent);
                }
            }
        }
        Ok(())
    }

    fn known_type(&mut self, node: &Node) -> Read<Name> {
        let name = type_name(node)?;
        if self.add_type(&name, node)? {
            self.warn(node, format!("The type `{name}` is not declared."));
        }
        Ok(name)
    }

    /// A variable's type. An `either` becomes a new parent of its members.
    pub fn slot_type(&mut self, kinds: &[Node]) -> Read<Name> {
        let mut names = kinds.iter().map(|kind| self.known_type(kind)).collect::<Read<Vec<Name>>>()?;
        names.sort();
        names.dedup();
        let Some(first) = kinds.first().filter(|_| names.iter().all(|name| name != THING)) else {
            return Ok(THING.into());
        };
        let union = Name::from(names.join(" or "));
        if self.add_type(&union, first)? {
            names.iter().for_each(|name| self.add_parent(name, &union));
        }
        Ok(union)
    }

    pub fn declare_objects(&mut self, items: &[Node]) -> Read<()> {
        for (node, kinds) in typed_list(items)? {
            let name = node.name()?;
            let earlier = self.objects.get(&name).cloned();
            if earlier.is_some() {
                self.warn(node, format!("The object `{name}` is declared twice."));
            }
            let mut kind = earlier.unwrap_or_else(|| THING.into());
            for other in kinds {
                let other = self.known_type(other)?;
                if self.is_a(&other, &kind) {
                    kind = other;
                } else if !self.is_a(&kind, &other) {
                    let both = Name::from(format!("{kind} and {other}"));
                    self.add_type(&both, node)?;
                    self.add_parent(&both, &kind);
                    self.add_parent(&both, &other);
                    kind = both;
                }
            }
            self.objects.insert(name, kind);
        }
        Ok(())
    }

    /// Reads a list of variables that are declared inside `outer` others.
    pub fn variables(&mut self, node: Option<&Node>, outer: usize) -> Read<Vec<Param>> {
        let mut params: Vec<Param> = Vec::new();
        for (node, kinds) in typed_list(node.map(Node::list).transpose()?.unwrap_or_default())? {
            let name = node.term()?;
            if !is_variable(&name) {
                return Err(node.error(format!("A variable starts with `?`, as in `?{name}`.")));
            }
            if params.iter().any(|param| param.name == name) {
                return Err(node.error(format!("There are two variables called `{name}`.")));
            }
            if outer + params.len() >= MAX_VARIABLES {
                return Err(node.error(format!("There are more variables here than the limit of {MAX_VARIABLES}.")));
            }
            params.push(Param::new(name, self.slot_type(kinds)?));
        }
        Ok(params)
    }

    pub fn declare_predicate(&mut self, node: &Node) -> Read<()> {
        let name = node.name_at(0)?;
        let mut params: Vec<Param> = Vec::new();
        for (slot, kinds) in typed_list(node.rest())? {
            if params.len() == MAX_VARIABLES {
                return Err(slot.error(format!("`{name}` has more arguments than the limit of {MAX_VARIABLES}.")));
            }
            let base = format!("?{}", slot.term()?.trim_start_matches('?'));
            let unique = fresh_name(&base, |taken| params.iter().any(|param| param.name == taken));
            params.push(Param::new(unique, self.slot_type(kinds)?));
        }
        let Some(earlier) = self.predicates.get_mut(&(name.clone(), params.len())) else {
            self.add_predicate(node, name, params);
            return Ok(());
        };
        for (kept, _) in earlier.params.iter_mut().zip(&params).filter(|(kept, other)| kept.kind != other.kind) {
            kept.kind = THING.into();
        }
        self.warn(node, format!("The predicate `{name}` is declared twice."));
        Ok(())
    }

    fn add_predicate(&mut self, node: &Node, name: Name, params: Vec<Param>) -> usize {
        let count = params.len();
        let mut own = name.clone();
        if !self.predicate_names.insert(name.clone()) || name == QUEST_COMPLETE {
            own = format!("{name} {count}").into();
            self.warn(node, format!("`{name}` has another meaning too, so `{name}/{count}` becomes `{own}`."));
        }
        self.predicates.insert_full((name, count), Predicate { name: own, params, ..Predicate::default() }).0
    }

    /// An argument and its type.
    pub fn argument(&mut self, node: &Node, scope: &[Param]) -> Read<(Name, Name)> {
        let name = node.term()?;
        if is_variable(&name) {
            let slot = scope.iter().rfind(|slot| slot.name == name);
            let slot = slot.ok_or_else(|| node.error(format!("The variable `{name}` is not declared here.")))?;
            return Ok((name, slot.kind.clone()));
        }
        if let Some(kind) = self.objects.get(&name) {
            return Ok((name, kind.clone()));
        }
        self.warn(node, format!("The object `{name}` is not declared."));
        self.objects.insert(name.clone(), THING.into());
        Ok((name, THING.into()))
    }

    /// Reads `(predicate arguments…)`.
    pub fn fact(&mut self, node: &Node, scope: &[Param]) -> Read<Condition> {
        let (head, is_nested) = (node.head(), node.list()?.iter().any(Node::is_list));
        if is_nested && matches!(head, "at" | "over") {
            return Err(node.error(format!("A timed `{head}` is not supported: Questwright has no durations.")));
        }
        if is_nested || unsupported(head).is_some() && !self.predicate_names.contains(head) {
            return Err(node.refusal(head));
        }
        let key = (node.name_at(0)?, node.rest().len());
        let known = self.predicates.get_index_of(&key);
        let which = known.unwrap_or_else(|| {
            self.warn(node, format!("The predicate `{head}/{}` is not declared.", key.1));
            let params = (1..=key.1).map(|number| Param::new(format!("?x{number}"), THING)).collect();
            self.add_predicate(node, key.0.clone(), params)
        });
        let mut args = Vec::with_capacity(key.1);
        for (place, arg) in node.rest().iter().enumerate() {
            let (name, kind) = self.argument(arg, scope)?;
            let wanted = self.predicates[which].params[place].kind.clone();
            // Only the types of variables decide what can happen, so a predicate's can safely give way.
            if !self.is_a(&kind, &wanted) {
                self.predicates[which].params[place].kind = THING.into();
                self.warn(arg, format!("`{name}` is not of type `{wanted}`, so `{head}` now takes anything there."));
            }
            args.push(name);
        }
        Ok(Condition { predicate: self.predicates[which].name.clone(), args, holds: true })
    }

    /// A world that holds the vocabulary and nothing else.
    pub fn take_vocabulary(&mut self) -> World {
        World {
            types: self.types.drain(..).map(|(name, parents)| Type { name, parents, ..Type::default() }).collect(),
            objects: self
                .objects
                .drain(..)
                .map(|(name, kind)| Object { label: crate::world::words(&name), name, kind, ..Object::default() })
                .collect(),
            predicates: self.predicates.drain(..).map(|(_, predicate)| predicate).collect(),
            ..World::default()
        }
    }
}

/// PDDL's `object` is our `thing`. A file's own `thing` or `quest` is not the built-in one.
fn type_name(node: &Node) -> Read<Name> {
    let written = node.name()?;
    match written.trim_start_matches('-') {
        "" => Err(node.error("A type is missing after `-`.")),
        "object" => Ok(THING.into()),
        name @ (THING | QUEST) => Ok(format!("{name} type").into()),
        name => Ok(name.into()),
    }
}
