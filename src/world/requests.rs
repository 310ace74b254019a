//! What authors ask of the planners, and what is remembered of the answers that they keep.

use super::{Analogy, Change, Condition, Name, TraceEntry, record};

record! {
    /// A wish for a gadget.
    Request {
        name: Name;
        goals: Vec<Condition>,
        given: Vec<Condition>,
        /// The only frame to try.
        prototype: Option<Name>,
        exclude: Vec<Name>,
        /// From 0 (familiar) to 1 (surprising).
        surprise: Option<f32>,
        /// Needs that the story cannot meet, for which a second prototype is merged in.
        unmet: Vec<Condition>,
        never_assume: Vec<Condition>,
        /// Needs that the gadget may simply do without.
        relax: Vec<Condition>,
        /// Pairs of types: what the prototype works on, and what the gadget works on.
        pin: Vec<(Name, Name)>,
        forbid: Vec<(Name, Name)>,
        note: String,
    }
}

record! {
    /// A set of requirements on a storyline.
    Profile {
        name: Name;
        add: Vec<Name>,
        remove: Vec<Name>,
        goals: Vec<Condition>,
        drop_goals: Vec<Condition>,
        /// Quests, or ids of steps, that are never deleted.
        pin: Vec<Name>,
        forbid: Vec<Name>,
        /// Pairs of quests: the first ends before the second starts.
        order: Vec<(Name, Name)>,
        /// Also clear away the dead ends and superfluous efforts that the author drew.
        tidy: bool,
        /// Add no step outside a recipe.
        recipes_only: bool,
        note: String,
    }
}

record! {
    /// A kept gadget. Its steps are in the frame of the same name.
    Gadget {
        name: Name,
        /// The `use-…` action that sums the frame up.
        action: Name;
        prototypes: Vec<Name>,
        /// Who and what filled the frame's slots when it was invented.
        first_use: Vec<(Name, Name)>,
        look: String,
        /// The fact that one use of a single-use gadget spends.
        charge: Option<Condition>,
        /// The action by which its effect wears off.
        wears_off: Option<Name>,
        analogies: Vec<Analogy>,
        note: String,
        trace: Vec<TraceEntry>,
    }
}

record! {
    /// How a storyline was adapted from another.
    Origin {
        from: Name;
        changes: Vec<Change>,
        trace: Vec<TraceEntry>,
    }
}

impl Profile {
    /// Lays further requirements over these. Where the two disagree, the later wins.
    pub fn and(mut self, more: Self) -> Self {
        self.add.retain(|quest| !more.remove.contains(quest));
        self.remove.retain(|quest| !more.add.contains(quest));
        self.goals.retain(|goal| !more.drop_goals.contains(goal));
        self.drop_goals.retain(|goal| !more.goals.contains(goal));
        self.add.extend(more.add);
        self.remove.extend(more.remove);
        self.goals.extend(more.goals);
        self.drop_goals.extend(more.drop_goals);
        self.pin.extend(more.pin);
        self.forbid.extend(more.forbid);
        self.order.extend(more.order);
        self.tidy |= more.tidy;
        self.recipes_only |= more.recipes_only;
        self
    }
}
