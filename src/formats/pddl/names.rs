//! Lower-case ASCII names for a world's vocabulary, unique across all kinds, as strict readers demand.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::formula::TOTAL_COST;
use super::source_of;
use crate::world::{Kind, Name, QUEST, World, fresh_name};

/// Words that a reader would take for syntax where a predicate or a type stands.
#[rustfmt::skip]
const KEYWORDS: [&str; 18] = [
    "and", "or", "not", "imply", "exists", "forall", "when", "either", "number", "increase", "decrease",
    "assign", "preference", "always", "sometime", "sometime-before", "sometime-after", "at-most-once",
];

fn is_plain(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'))
}

pub(super) fn ascii(name: &str) -> String {
    if is_plain(name) {
        return name.to_owned();
    }
    let mut plain = String::new();
    for c in name.nfd().filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase) {
        if c.is_ascii_alphanumeric() || matches!(c, '-' | '_') {
            plain.push(c);
        } else if c.is_alphanumeric() {
            plain += &format!("u{:x}", u32::from(c));
        } else if !plain.is_empty() && !plain.ends_with('-') {
            plain.push('-');
        }
    }
    if plain.starts_with(|c: char| c.is_ascii_lowercase()) { plain } else { format!("x{plain}") }
}

pub(super) struct Names<'w> {
    given: FxHashMap<(Kind, &'w str), Name>,
    taken: FxHashSet<Name>,
}

impl<'w> Names<'w> {
    pub fn new(world: &'w World) -> Self {
        let taken = ["object", TOTAL_COST].into_iter().map(Name::from).collect();
        let mut names = Self { given: FxHashMap::default(), taken };
        let actions = world.actions.iter().filter(|action| !action.is_abstract);
        let sources = actions.clone().filter_map(|action| Some(action.source.as_ref()?.0.as_str()));
        let sources: Vec<&str> = sources.filter(|name| is_plain(name)).collect();
        names.given.extend(sources.iter().map(|&name| ((Kind::Action, name), Name::from(name))));

        // What plans mention goes first, so that it keeps the names that an imported domain knows.
        let mut wanted: Vec<(Kind, &'w str)> = Vec::new();
        wanted.extend(world.objects.iter().map(|object| (Kind::Object, object.name.as_str())));
        wanted.extend(actions.map(|action| (Kind::Action, source_of(action).0.as_str())));
        wanted.extend(world.predicates.iter().map(|predicate| (Kind::Predicate, predicate.name.as_str())));
        wanted.extend(world.types.iter().map(|record| (Kind::Type, record.name.as_str())));
        wanted.extend(world.quests.iter().map(|quest| (Kind::Object, quest.name.as_str())));
        wanted.push((Kind::Type, QUEST));
        let (plain, others): (Vec<_>, Vec<_>) = wanted.into_iter().partition(|(_, name)| is_plain(name));
        for (kind, name) in plain.into_iter().chain(others) {
            if let Some(source) = names.given.get(&(kind, name)) {
                names.taken.insert(source.clone());
                continue;
            }
            let is_keyword = matches!(kind, Kind::Predicate | Kind::Type) && KEYWORDS.contains(&ascii(name).as_str());
            let unique = names.fresh(&if is_keyword { format!("{name}-{}", kind.noun()) } else { name.to_owned() });
            names.given.insert((kind, name), unique);
        }
        names
    }

    /// A name like `base` that nothing else has.
    pub fn fresh(&mut self, base: &str) -> Name {
        let name = fresh_name(&ascii(base), |name| self.taken.contains(name));
        self.taken.insert(name.clone());
        name
    }

    pub fn of(&self, kind: Kind, name: &str) -> Name {
        self.given.get(&(kind, name)).cloned().unwrap_or_else(|| ascii(name).into())
    }
}
