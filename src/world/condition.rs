//! The little phrases of a world (conditions, calls, slots, rules, signatures), and their text form.

use std::fmt::{self, Display};
use std::str::FromStr;

use unicode_normalization::UnicodeNormalization;

use super::{QUEST_COMPLETE, THING, stored_as_text};

pub type Name = smol_str::SmolStr;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("cannot read `{text}`: {cause}")]
pub struct SyntaxError {
    pub text: String,
    pub cause: String,
}

pub(super) fn syntax(text: &str, cause: impl Into<String>) -> SyntaxError {
    SyntaxError { text: text.trim().chars().take(80).collect(), cause: cause.into() }
}

/// A slot to be filled, such as `?hero`, rather than a particular object.
pub fn is_variable(name: &str) -> bool {
    name.starts_with('?')
}

/// What is left of a name when letter case, spacing and the encoding of accents are set aside.
pub fn loose(name: &str) -> String {
    let lower: String = name.nfc().flat_map(char::to_lowercase).collect();
    lower
        .split(|c: char| c.is_whitespace() || c == '-' || c == '_')
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-")
}

/// Trims a name, and refuses the few characters that conditions and sentences give a meaning.
pub fn valid_name(text: &str) -> Result<Name, SyntaxError> {
    let name = text.trim();
    if name.trim_start_matches('?').is_empty() {
        return Err(syntax(text, "a name is missing"));
    }
    if let Some(bad) = name.chars().find(|c| "(),{}".contains(*c)) {
        return Err(syntax(text, format!("a name cannot contain `{bad}`")));
    }
    if name.contains(char::is_whitespace) {
        return Ok(name.split_whitespace().collect::<Vec<_>>().join(" ").into());
    }
    Ok(name.into())
}

fn write_call(f: &mut fmt::Formatter<'_>, name: &str, args: &[Name]) -> fmt::Result {
    f.write_str(name)?;
    f.write_str("(")?;
    for (at, arg) in args.iter().enumerate() {
        f.write_str(if at == 0 { "" } else { ", " })?;
        f.write_str(arg)?;
    }
    f.write_str(")")
}

/// An action with its arguments: `go(hero, castle, cave)`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Call {
    pub name: Name,
    pub args: Vec<Name>,
}

fn covers(general: &[Name], particular: &[Name]) -> bool {
    general.len() == particular.len()
        && general.iter().zip(particular).all(|(mine, theirs)| is_variable(mine) || mine == theirs)
}

impl Call {
    /// Whether `other` is this call with its variables filled in somehow.
    pub fn covers(&self, other: &Self) -> bool {
        self.name == other.name && covers(&self.args, &other.args)
    }
}

impl FromStr for Call {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let named = |part: &str| valid_name(part).map_err(|error| syntax(text, error.cause));
        let Some((name, rest)) = text.split_once('(') else {
            return Ok(Self { name: named(text)?, args: Vec::new() });
        };
        if name.trim().is_empty() {
            return Err(syntax(text, "the name goes before the bracket, as in `has(hero, key)`"));
        }
        let inside = rest.trim_end().strip_suffix(')').ok_or_else(|| syntax(text, "it must end with `)`"))?;
        let args = if inside.trim().is_empty() { Ok(Vec::new()) } else { inside.split(',').map(named).collect() };
        Ok(Self { name: named(name)?, args: args? })
    }
}

impl Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_call(f, &self.name, &self.args)
    }
}

/// A fact or its denial: `has(hero, key)`, `not locked(door)`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Condition {
    pub predicate: Name,
    pub args: Vec<Name>,
    pub holds: bool,
}

impl Condition {
    pub fn quest_complete(quest: &Name) -> Self {
        Self { predicate: Name::new_static(QUEST_COMPLETE), args: vec![quest.clone()], holds: true }
    }

    /// The quest that this condition asks to be complete.
    pub fn completed_quest(&self) -> Option<&Name> {
        self.args.first().filter(|_| self.holds && self.predicate == QUEST_COMPLETE)
    }

    pub fn negated(&self) -> Self {
        Self { holds: !self.holds, ..self.clone() }
    }

    pub fn is_opposite_of(&self, other: &Self) -> bool {
        self.holds != other.holds && self.predicate == other.predicate && self.args == other.args
    }

    pub fn is_ground(&self) -> bool {
        !self.args.iter().any(|arg| is_variable(arg))
    }

    pub fn map_args(&self, replace: impl FnMut(&Name) -> Name) -> Self {
        Self { predicate: self.predicate.clone(), args: self.args.iter().map(replace).collect(), holds: self.holds }
    }

    /// Whether `other` is this condition with its variables filled in somehow.
    pub fn covers(&self, other: &Self) -> bool {
        self.holds == other.holds && self.predicate == other.predicate && covers(&self.args, &other.args)
    }
}

impl FromStr for Condition {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let denied = text.trim().split_once(char::is_whitespace).filter(|(word, _)| word.eq_ignore_ascii_case("not"));
        let call: Call = denied.map_or(text, |(_, rest)| rest).parse()?;
        Ok(Self { predicate: call.name, args: call.args, holds: denied.is_none() })
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.holds { "" } else { "not " })?;
        write_call(f, &self.predicate, &self.args)
    }
}

/// Written after a type whose own name has the word "as" in it.
const NO_ROLE: &str = "-";

/// A typed slot, with the part it plays: `?p: person as agent`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Param {
    pub name: Name,
    pub kind: Name,
    pub role: Option<Name>,
}

impl Param {
    pub fn new(name: impl Into<Name>, kind: impl Into<Name>) -> Self {
        Self { name: name.into(), kind: kind.into(), role: None }
    }
}

impl FromStr for Param {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let (name, rest) = text.split_once(':').unwrap_or((text, THING));
        let rest = valid_name(rest)?;
        let (kind, role) = rest.rsplit_once(" as ").map_or((rest.as_str(), None), |(kind, role)| (kind, Some(role)));
        let name = valid_name(name)?;
        if !is_variable(&name) {
            return Err(syntax(text, "a slot's name starts with `?`, as in `?who: person`"));
        }
        Ok(Self {
            name,
            kind: valid_name(kind)?,
            role: role.map(valid_name).transpose()?.filter(|role| role != NO_ROLE),
        })
    }
}

impl Display for Param {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.kind)?;
        let is_ambiguous = self.kind.split(' ').any(|word| word == "as");
        self.role.as_deref().or(is_ambiguous.then_some(NO_ROLE)).iter().try_for_each(|role| write!(f, " as {role}"))
    }
}

/// Two slots that must be the same object, or must differ: `?from != ?to`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    pub left: Name,
    pub right: Name,
    pub same: bool,
}

impl FromStr for Rule {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let differ = text.split_once("!=");
        let (left, right) =
            differ.or(text.split_once('=')).ok_or_else(|| syntax(text, "write `?a != ?b` or `?a = ?b`"))?;
        Ok(Self { left: valid_name(left)?, right: valid_name(right)?, same: differ.is_none() })
    }
}

impl Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.left, if self.same { "=" } else { "!=" }, self.right)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpatialKind {
    Connect,
    Disconnect,
    Contain,
    Release,
    Up,
    Down,
}

impl SpatialKind {
    pub const ALL: [(Self, &'static str, usize); 6] = [
        (Self::Connect, "connect", 2),
        (Self::Disconnect, "disconnect", 2),
        (Self::Contain, "contain", 2),
        (Self::Release, "release", 2),
        (Self::Up, "up", 1),
        (Self::Down, "down", 1),
    ];

    pub fn word(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// One part of a spatial signature: `contain(?cup, ?x) by ?p`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spatial {
    pub kind: SpatialKind,
    pub args: Vec<Name>,
    pub by: Option<Name>,
}

impl FromStr for Spatial {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let (call, by) = text.split_at(text.rfind(')').map_or(text.len(), |at| at + 1));
        let by = Some(by.trim()).filter(|by| !by.is_empty()).map(|by| {
            by.strip_prefix("by ").ok_or_else(|| syntax(text, "only `by` and a slot may follow the bracket"))
        });
        let by = by.transpose()?;
        let call: Call = call.parse()?;
        let &(kind, word, arity) = SpatialKind::ALL
            .iter()
            .find(|(_, word, _)| call.name.eq_ignore_ascii_case(word))
            .ok_or_else(|| syntax(text, "a signature is connect, disconnect, contain, release, up or down"))?;
        if call.args.len() != arity {
            return Err(syntax(text, format!("`{word}` takes {arity}")));
        }
        Ok(Self { kind, args: call.args, by: by.map(valid_name).transpose()? })
    }
}

impl Display for Spatial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_call(f, self.kind.word(), &self.args)?;
        self.by.iter().try_for_each(|by| write!(f, " by {by}"))
    }
}

stored_as_text!(Call, Condition, Param, Rule, Spatial);
