//! Every place where one item names another. Renaming, finding uses, respelling and copying all walk these.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Call, Condition, Item, Kind, Name, Param, Plot, Refinement, Rule, Step, TraceEntry, World, Writing, is_variable,
    loose, words,
};

/// The nearest of some names to a mistyped one, as the tail of a message.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a Name>) -> String {
    let typed = loose(typed);
    let scored = known.into_iter().map(|name| (strsim::normalized_damerau_levenshtein(&typed, &loose(name)), name));
    let best = scored.filter(|(score, _)| *score >= 0.55).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, name)| format!(" Did you mean `{name}`?")).unwrap_or_default()
}

enum Mention<'a> {
    Name(Kind, &'a mut Name),
    /// A template that may hold `{object}`.
    Template(&'a mut String),
    /// Text about particular characters, which may also spell their names out.
    Prose(&'a mut String),
}

/// Walks the mentions of one item at a time. Mentions in remembered traces have no owner.
struct Walk<F> {
    owner: Option<Item>,
    visit: F,
}

impl<F: FnMut(Option<&Item>, Mention)> Walk<F> {
    fn enter(&mut self, kind: Kind, name: &Name) {
        self.owner = Some(Item::new(kind, name.clone()));
    }

    fn mention(&mut self, mention: Mention) {
        (self.visit)(self.owner.as_ref(), mention);
    }

    fn names<'a>(&mut self, kind: Kind, names: impl IntoIterator<Item = &'a mut Name>) {
        names
            .into_iter()
            .filter(|name| kind != Kind::Object || !is_variable(name))
            .for_each(|name| self.mention(Mention::Name(kind, name)));
    }

    fn conditions<'a>(&mut self, conditions: impl IntoIterator<Item = &'a mut Condition>) {
        for condition in conditions {
            self.names(Kind::Predicate, [&mut condition.predicate]);
            self.names(Kind::Object, &mut condition.args);
        }
    }

    fn call(&mut self, call: &mut Call) {
        self.names(Kind::Action, [&mut call.name]);
        self.names(Kind::Object, &mut call.args);
    }

    fn slots(&mut self, params: &mut [Param], rules: &mut [Rule]) {
        self.names(Kind::Type, params.iter_mut().map(|param| &mut param.kind));
        self.names(Kind::Object, rules.iter_mut().flat_map(|rule| [&mut rule.left, &mut rule.right]));
    }

    fn writing(&mut self, text: &mut String, writing: &mut Writing) {
        for text in [text, &mut writing.objective, &mut writing.journal] {
            self.mention(Mention::Prose(text));
        }
        for line in &mut writing.dialogue {
            self.names(Kind::Object, &mut line.speaker);
            self.mention(Mention::Prose(&mut line.text));
        }
    }

    fn step(&mut self, step: &mut Step) {
        self.call(&mut step.call);
        self.names(Kind::Quest, &mut step.quest);
        self.names(Kind::Recipe, &mut step.recipe);
        self.conditions(&mut step.waived);
        self.conditions(step.bent.iter_mut().flat_map(|bent| bent.needs.iter_mut().chain(&mut bent.gives)));
        self.writing(&mut step.text, &mut step.writing);
    }

    fn plot(&mut self, plot: &mut Plot) {
        self.conditions(plot.initial.iter_mut().chain(&mut plot.goal));
        plot.steps.iter_mut().for_each(|step| self.step(step));
        self.conditions(plot.links.iter_mut().map(|link| &mut link.condition));
        self.conditions(plot.orderings.iter_mut().filter_map(|order| order.protects.as_mut()));
    }

    fn trace(&mut self, trace: &mut [TraceEntry]) {
        for entry in trace {
            self.conditions(&mut entry.condition);
            self.mention(Mention::Prose(&mut entry.why));
            self.names(Kind::Frame, entry.source.iter_mut().map(|(frame, _)| frame));
            entry.others.iter_mut().for_each(|(_, text)| self.mention(Mention::Prose(text)));
            for refinement in &mut entry.refinements {
                use Refinement::*;
                match refinement {
                    Add(step) => self.step(step),
                    Link(link) | Unlink(link) => self.conditions([&mut link.condition]),
                    Order(order) => self.conditions(&mut order.protects),
                    Recipe(_, recipe) => self.names(Kind::Recipe, recipe),
                    Bind(_, object) => self.names(Kind::Object, [object]),
                    Assume(c) | Unassume(c) | Want(c) | Unwant(c) | Waive(_, c) => self.conditions([c]),
                    Remove(_) | Unorder(..) | Adopt(..) | Disown(..) | Core(_) => {}
                }
            }
        }
    }

    fn vocabulary(&mut self, world: &mut World) {
        for record in &mut world.types {
            self.enter(Kind::Type, &record.name);
            self.names(Kind::Type, record.parents.iter_mut().chain(record.relations.iter_mut().map(|(_, to)| to)));
        }
        for record in &mut world.objects {
            self.enter(Kind::Object, &record.name);
            self.names(Kind::Type, [&mut record.kind]);
        }
        for record in &mut world.predicates {
            self.enter(Kind::Predicate, &record.name);
            self.slots(&mut record.params, &mut []);
            self.mention(Mention::Template(&mut record.text));
            self.mention(Mention::Template(&mut record.text_not));
        }
        for record in &mut world.actions {
            self.enter(Kind::Action, &record.name);
            self.slots(&mut record.params, &mut record.rules);
            self.names(Kind::Object, &mut record.actor);
            self.conditions(record.needs.iter_mut().chain(&mut record.gives));
            self.mention(Mention::Template(&mut record.text));
        }
        self.enter(Kind::Storyline, &Name::default());
        self.conditions(&mut world.facts);
    }

    fn drawings(&mut self, world: &mut World) {
        for record in &mut world.recipes {
            self.enter(Kind::Recipe, &record.name);
            self.names(Kind::Action, [&mut record.action]);
            self.slots(&mut record.cast, &mut record.rules);
            self.plot(&mut record.plot);
        }
        for record in &mut world.quests {
            self.enter(Kind::Quest, &record.name);
            self.call(&mut record.call);
            self.conditions(record.needs.iter_mut().chain(&mut record.goals));
            self.writing(&mut record.text, &mut record.writing);
        }
        for record in &mut world.frames {
            self.enter(Kind::Frame, &record.name);
            self.slots(&mut record.cast, &mut []);
            self.plot(&mut record.plot);
        }
        for record in &mut world.storylines {
            self.enter(Kind::Storyline, &record.name);
            self.plot(&mut record.plot);
            self.conditions(record.other_goals.iter_mut().flatten());
            self.owner = None;
            if let Some(origin) = &mut record.origin {
                self.names(Kind::Storyline, [&mut origin.from]);
                self.trace(&mut origin.trace);
                for change in &mut origin.changes {
                    self.writing(&mut change.text, &mut change.writing);
                    self.mention(Mention::Prose(&mut change.why));
                }
            }
        }
        let canvases =
            world.positions.iter_mut().map(|at| &mut at.0).chain(world.stickies.iter_mut().map(|s| &mut s.on));
        self.owner = None;
        canvases.for_each(|canvas| self.names(canvas.kind, [&mut canvas.name]));
    }

    fn requests(&mut self, world: &mut World) {
        for record in &mut world.profiles {
            self.enter(Kind::Profile, &record.name);
            self.names(Kind::Quest, record.add.iter_mut().chain(&mut record.remove));
            self.names(Kind::Quest, record.order.iter_mut().flat_map(|(first, second)| [first, second]));
            self.names(Kind::Action, &mut record.forbid);
            self.conditions(record.goals.iter_mut().chain(&mut record.drop_goals));
            self.owner = None;
            self.names(Kind::Quest, &mut record.pin);
        }
        for record in &mut world.requests {
            self.enter(Kind::Request, &record.name);
            self.conditions(record.goals.iter_mut().chain(&mut record.given));
            // These may name things of the built-in library.
            self.owner = None;
            self.conditions(record.unmet.iter_mut().chain(&mut record.never_assume).chain(&mut record.relax));
            self.names(Kind::Frame, record.prototype.iter_mut().chain(&mut record.exclude));
            self.names(Kind::Type, record.pin.iter_mut().chain(&mut record.forbid).flat_map(|(from, to)| [from, to]));
        }
        for record in &mut world.gadgets {
            self.enter(Kind::Gadget, &record.name);
            self.names(Kind::Action, std::iter::once(&mut record.action).chain(&mut record.wears_off));
            self.conditions(&mut record.charge);
            self.owner = None;
            self.names(Kind::Frame, &mut record.prototypes);
            self.names(Kind::Object, record.first_use.iter_mut().map(|(_, object)| object));
            self.mention(Mention::Prose(&mut record.note));
            self.trace(&mut record.trace);
        }
    }
}

/// Whether a mention of one kind can mean an item of another.
fn can_mean(mentioned: Kind, kind: Kind) -> bool {
    mentioned == kind || (mentioned, kind) == (Kind::Object, Kind::Quest)
}

pub(super) fn replace_word(text: &mut String, old: &str, new: &str) {
    let is_edge =
        |letter: Option<char>| letter.is_none_or(|letter| !letter.is_alphanumeric() && !"{}?".contains(letter));
    let found: Vec<usize> = text.match_indices(old).map(|(at, _)| at).collect();
    for at in found.into_iter().rev() {
        let after = text[at + old.len()..].chars().next();
        if is_edge(text[..at].chars().next_back()) && (is_edge(after) || after == Some('?')) {
            text.replace_range(at..at + old.len(), new);
        }
    }
}

impl World {
    fn walk(&mut self, visit: impl FnMut(Option<&Item>, Mention)) {
        let mut walk = Walk { owner: None, visit };
        walk.vocabulary(self);
        walk.drawings(self);
        walk.requests(self);
    }

    /// Calls back with each item, and each name that it relies on. The world's facts belong to a nameless storyline.
    pub fn for_each_use(&self, mut visit: impl FnMut(&Item, Kind, &Name)) {
        self.clone().walk(|owner, mention| {
            if let (Some(owner), Mention::Name(kind, name)) = (owner, mention) {
                visit(owner, kind, name);
            }
        });
    }

    /// The items that mention this one, each with its number of mentions.
    pub fn uses_of(&self, item: &Item) -> Vec<(Item, usize)> {
        let mut users = indexmap::IndexMap::<Item, usize>::new();
        self.for_each_use(|owner, kind, name| {
            if can_mean(kind, item.kind) && *name == item.name && owner != item {
                *users.entry(owner.clone()).or_default() += 1;
            }
        });
        users.into_iter().collect()
    }

    pub fn count_uses(&self, kind: Kind, name: &Name) -> usize {
        self.uses_of(&Item::new(kind, name.clone())).iter().map(|(_, count)| count).sum()
    }

    /// Renames an item wherever it is mentioned, in sentences too. The caller sees that the new name is free.
    pub fn rename(&mut self, item: &Item, new: &Name) {
        let old_label = super::Index::new(self).label(&item.name);
        let twins: &[Kind] =
            if matches!(item.kind, Kind::Frame | Kind::Gadget) { &[Kind::Frame, Kind::Gadget] } else { &[item.kind] };
        for &kind in twins {
            self.names_mut(kind).into_iter().filter(|name| **name == item.name).for_each(|name| name.clone_from(new));
        }
        let is_object = item.kind == Kind::Object;
        if let Some(object) =
            self.object_mut(new).filter(|object| is_object && loose(&object.label).contains(&loose(&item.name)))
        {
            object.label.clear();
        }
        let new_label = super::Index::new(self).label(new);
        let slots = (format!("{{{}}}", item.name), format!("{{{new}}}"));
        let spellings = [
            (old_label.clone(), new_label.clone()),
            (super::capitalised(&old_label), super::capitalised(&new_label)),
            (words(&item.name), words(new)),
        ];
        self.walk(|_, mention| match mention {
            Mention::Name(kind, name) if *name == item.name && twins.iter().any(|&twin| can_mean(kind, twin)) => {
                name.clone_from(new);
            }
            Mention::Template(text) if is_object => *text = text.replace(&slots.0, &slots.1),
            Mention::Prose(text) if is_object && !text.is_empty() => {
                // Marking first keeps one replacement from being replaced again by the next.
                let marks = ["\u{e000}", "\u{e001}", "\u{e002}"];
                spellings.iter().zip(marks).for_each(|((old, _), mark)| replace_word(text, old, mark));
                spellings.iter().zip(marks).for_each(|((_, new), mark)| *text = text.replace(mark, new));
                *text = text.replace(&slots.0, &slots.1);
            }
            _ => {}
        });
        for comment in self.comments.iter_mut().filter(|comment| comment.section == item.kind.section()) {
            comment.record.iter_mut().filter(|name| **name == item.name).for_each(|name| name.clone_from(new));
        }
        self.sort_positions();
    }

    /// Mends mentions that differ from a declared name only in letter case, spacing or the encoding of accents.
    pub fn respell(&mut self) {
        let mut exact = FxHashSet::default();
        let mut near = FxHashMap::default();
        let built_in = [(Kind::Predicate, super::QUEST_COMPLETE.into()), (Kind::Type, super::THING.into())];
        let declared =
            Kind::ALL.iter().flat_map(|&kind| self.names(kind).into_iter().map(move |name| (kind, name.clone())));
        for (kind, name) in declared.chain(built_in) {
            for mentioned in [Kind::Object, kind].into_iter().filter(|&mentioned| can_mean(mentioned, kind)) {
                near.entry((mentioned, loose(&name))).or_insert(name.clone());
                exact.insert((mentioned, name.clone()));
            }
        }
        self.walk(|_, mention| {
            if let Mention::Name(kind, name) = mention
                && !exact.contains(&(kind, name.clone()))
                && let Some(declared) = near.get(&(kind, loose(name)))
            {
                name.clone_from(declared);
            }
        });
    }

    /// The part of the world made of these items and all that they rely on, an abstract action's recipes included.
    pub fn extract(&self, roots: impl IntoIterator<Item = Item>) -> World {
        let mut relies_on = FxHashMap::<Item, Vec<Item>>::default();
        self.for_each_use(|owner, kind, name| {
            let meant = [kind, Kind::Quest].into_iter().filter(|&meant| can_mean(kind, meant));
            relies_on.entry(owner.clone()).or_default().extend(meant.map(|meant| Item::new(meant, name.clone())));
        });
        for recipe in &self.recipes {
            let action = Item::new(Kind::Action, recipe.action.clone());
            relies_on.entry(action).or_default().push(Item::new(Kind::Recipe, recipe.name.clone()));
        }
        let mut wanted = FxHashSet::default();
        let mut todo: Vec<Item> = roots.into_iter().collect();
        while let Some(item) = todo.pop() {
            todo.extend(relies_on.remove(&item).into_iter().flatten());
            wanted.insert(item);
        }
        let mut part = World { facts: Vec::new(), comments: Vec::new(), ..self.clone() };
        part.retain(|kind, name| wanted.contains(&Item::new(kind, name.clone())));
        part
    }
}
