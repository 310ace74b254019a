//! The names that an author may give to something new.

use super::{Kind, Name, QUEST, QUEST_COMPLETE, THING, World, capitalised, is_variable, valid_name};

/// A name that some item could have, or a sentence on why not.
pub fn item_name(typed: &str) -> Result<Name, String> {
    let name = valid_name(typed).map_err(|error| capitalised(&error.cause) + ".")?;
    if is_variable(&name) { Err("Only a slot's name starts with `?`.".to_owned()) } else { Ok(name) }
}

impl World {
    /// A name that a new item of this kind could have.
    pub fn free_name(&self, kind: Kind, typed: &str) -> Result<Name, String> {
        let name = item_name(typed)?;
        let built_in = [(Kind::Type, THING), (Kind::Type, QUEST), (Kind::Predicate, QUEST_COMPLETE)];
        if self.is_taken(kind, &name) || built_in.contains(&(kind, &name)) {
            Err(format!("The name “{name}” is taken."))
        } else if kind == Kind::Predicate && name.to_lowercase().starts_with("not ") {
            Err("Name the fact itself. `not` can go before it wherever it is used.".to_owned())
        } else {
            Ok(name)
        }
    }
}
