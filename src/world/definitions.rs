//! The records that describe a world: its vocabulary, its recipes and quests, its frames and storylines.

use std::collections::BTreeMap;

use super::{Call, Condition, Name, Origin, Param, Plot, Rule, Spatial, record};

/// A team's own key/value data. It is carried into exports and never interpreted.
pub type Fields = BTreeMap<String, String>;

record! {
    /// A node of the semantic network.
    Type {
        name: Name;
        parents: Vec<Name>,
        person: bool,
        attributes: Vec<Name>,
        /// Pairs of a label and another type, such as `("travels-through", "air")`.
        relations: Vec<(Name, Name)>,
        /// A type of the built-in library whose traits this one shares.
        like: Option<Name>,
        note: String,
        fields: Fields,
    }
}

record! {
    /// A particular character, place or item.
    Object {
        name: Name,
        #[serde(rename = "is")]
        kind: Name;
        /// What sentences call it. Empty: its name, after "the" unless it starts with a capital.
        label: String,
        player: bool,
        note: String,
        fields: Fields,
    }
}

record! {
    /// A kind of fact.
    Predicate {
        name: Name;
        params: Vec<Param>,
        text: String,
        /// The sentence for the fact's denial.
        text_not: String,
        signature: Vec<Spatial>,
        attributes: Vec<Name>,
        /// Whether gadget power may do without it.
        waivable: bool,
        /// A predicate of the built-in library that means the same.
        like: Option<Name>,
        note: String,
        fields: Fields,
    }
}

record! {
    /// Something that can happen. An abstract action happens by one of its recipes.
    Action {
        name: Name;
        params: Vec<Param>,
        actor: Option<Name>,
        #[serde(rename = "abstract")]
        is_abstract: bool,
        needs: Vec<Condition>,
        gives: Vec<Condition>,
        rules: Vec<Rule>,
        text: String,
        signature: Vec<Spatial>,
        attributes: Vec<Name>,
        /// Happens only where the author or a recipe puts it. The planner never adds it by itself.
        scripted: bool,
        unpleasant: bool,
        unreliable: bool,
        cost: Option<u32>,
        /// For an action compiled from PDDL: its name there, and how many of the parameters it had.
        source: Option<(Name, usize)>,
        note: String,
        fields: Fields,
    }
}

record! {
    Line {
        text: String;
        /// Stays the same when the text changes, so that translations stay attached.
        id: Name,
        speaker: Option<Name>,
    }
}

record! {
    /// What the player reads and hears.
    Writing {
        ;
        objective: String,
        journal: String,
        dialogue: Vec<Line>,
    }
}

record! {
    /// One way to carry out an abstract action. Its plot may use the action's parameters and its own cast.
    Recipe {
        name: Name,
        #[serde(rename = "for")]
        action: Name;
        cast: Vec<Param>,
        rules: Vec<Rule>,
        note: String,
        fields: Fields,
        plot: Plot,
    }
}

record! {
    /// A named use of an abstract action. It also gives `quest-complete(name)`.
    Quest {
        name: Name,
        #[serde(rename = "do")]
        call: Call;
        text: String,
        /// What must hold before it starts, beyond its action's needs.
        needs: Vec<Condition>,
        /// Goals that come and go with the quest.
        goals: Vec<Condition>,
        writing: Writing,
        note: String,
        fields: Fields,
    }
}

record! {
    /// How an object is typically used. The plot's goals are its purposes.
    Frame {
        name: Name;
        cast: Vec<Param>,
        device: Option<Name>,
        parts: Vec<Name>,
        note: String,
        fields: Fields,
        plot: Plot,
    }
}

record! {
    Storyline {
        name: Name;
        note: String,
        fields: Fields,
        plot: Plot,
        /// Other endings that would do in place of the plot's goal.
        other_goals: Vec<Vec<Condition>>,
        origin: Option<Origin>,
    }
}

impl Writing {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Gives each line that lacks one an id that no other line here has.
    pub fn number_lines(&mut self) {
        let mut last =
            self.dialogue.iter().filter_map(|line| line.id.strip_prefix('l')?.parse().ok()).max().unwrap_or(0u64);
        for line in self.dialogue.iter_mut().filter(|line| line.id.is_empty()) {
            last += 1;
            line.id = format!("l{last}").into();
        }
    }
}

impl Frame {
    /// Whether a slot is the device or one of its parts.
    pub fn is_hardware(&self, slot: &Name) -> bool {
        self.device.as_ref() == Some(slot) || self.parts.contains(slot)
    }

    pub fn device_type(&self) -> Option<&Name> {
        self.cast.iter().find(|slot| Some(&slot.name) == self.device.as_ref()).map(|slot| &slot.kind)
    }
}
