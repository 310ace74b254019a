//! Commands as data, which feed the menus, the palette, the shortcut list and the keys alike.

use eframe::egui::{Key, KeyboardShortcut, Modifiers};

const NONE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;

/// What must be there for a command to make sense.
#[derive(Clone, Copy, PartialEq)]
pub enum Needs {
    Nothing,
    World,
    /// Any picture, a result's too.
    Picture,
    Drawing,
    Selection,
    Storyline,
    Result,
}

macro_rules! commands {
    ($($menu:literal { $($command:ident $label:literal $needs:ident $(($modifiers:ident $key:ident))?,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Command { $($($command,)*)* }

        impl Command {
            pub const MENUS: &[(&str, &[Self])] = &[$(($menu, &[$(Self::$command,)*]),)*];

            pub fn label(self) -> &'static str {
                match self { $($(Self::$command => $label,)*)* }
            }

            pub fn needs(self) -> Needs {
                match self { $($(Self::$command => Needs::$needs,)*)* }
            }

            pub fn shortcut(self) -> Option<KeyboardShortcut> {
                match self { $($(Self::$command => None$(.or(Some(KeyboardShortcut::new($modifiers, Key::$key))))?,)*)* }
            }
        }
    };
}

commands! {
    "File" {
        New "New empty world" Nothing (CTRL N),
        NewWithVerbs "New world with everyday verbs" Nothing (CTRL_SHIFT N),
        Open "Open…" Nothing (CTRL O),
        Import "Import PDDL or HDDL…" Nothing,
        Save "Save" World (CTRL S),
        SaveAs "Save as…" World (CTRL_SHIFT S),
        Export "Export…" Picture (CTRL E),
        Close "Close world" World (CTRL_SHIFT W),
        Quit "Quit" Nothing (CTRL Q),
    }
    "Edit" {
        Undo "Undo" World (CTRL Z),
        Redo "Redo" World (CTRL_SHIFT Z),
        Cut "Cut" Selection (CTRL X),
        Copy "Copy" Selection (CTRL C),
        Paste "Paste" Drawing (CTRL V),
        Duplicate "Duplicate" Selection (CTRL D),
        Delete "Delete" Selection (NONE Delete),
        SelectAll "Select all" Drawing (CTRL A),
        Search "Search and commands…" Nothing (CTRL K),
    }
    "Draw" {
        AddStep "Add step…" Drawing (NONE A),
        AddNote "Add comment note" Drawing (NONE N),
        MakeRecipe "Make a recipe from the selection…" Selection (CTRL G),
        AutoLink "Auto-link" Drawing (CTRL L),
        Enter "Open what is inside" Selection (NONE E),
        Fold "Fold or unfold" Drawing (NONE C),
        AlignLeft "Align left edges" Selection (ALT L),
        AlignTop "Align top edges" Selection (ALT T),
        Tidy "Tidy layout" Drawing (NONE T),
        Snap "Snap to grid on or off" World,
    }
    "View" {
        Fit "Zoom to fit" Picture (NONE F),
        ZoomIn "Zoom in" Picture (NONE Equals),
        ZoomOut "Zoom out" Picture (NONE Minus),
        ActualSize "Zoom to 100%" Picture (NONE Num1),
        NextCard "Select next card" Picture (NONE J),
        PreviousCard "Select previous card" Picture (NONE K),
        CloseTab "Close tab" Picture (CTRL W),
        Problems "Show problems" World (NONE F8),
        Theme "Light or dark" Nothing (CTRL_SHIFT L),
        Larger "Larger interface" Nothing (CTRL Equals),
        Smaller "Smaller interface" Nothing (CTRL Minus),
    }
    "Plan" {
        Generate "Generate gadget" World (NONE F6),
        Adapt "Adapt storyline" Storyline (NONE F7),
        Complete "Complete storyline" Storyline (SHIFT F7),
        Invent "Adapt, inventing gadgets" Storyline,
        Variants "Try every set of quests" Storyline,
        Play "Play" Picture (NONE F5),
        Stuck "Can the player get stuck?" Picture (SHIFT F5),
        Analogies "Explore analogies…" World,
        FirstDecision "First step" Result (NONE Home),
        Back "Previous step" Result (NONE Comma),
        Watch "Watch or pause" Result (NONE P),
        Forward "Next step" Result (NONE Period),
        LastDecision "Last step" Result (NONE End),
    }
    "Help" {
        Tour "Take the tour" Nothing,
        Shortcuts "Keyboard and mouse" Nothing (NONE F1),
        Legend "What the badges and marks mean" Nothing,
    }
}

impl Command {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::MENUS.iter().flat_map(|(_, commands)| commands.iter().copied())
    }

    /// Whether a menu draws a line above it.
    pub fn starts_group(self) -> bool {
        use Command::*;
        matches!(
            self,
            Open | Save
                | Close
                | Cut
                | Search
                | Enter
                | AlignLeft
                | NextCard
                | Theme
                | Adapt
                | Play
                | Analogies
                | FirstDecision
        )
    }

    /// Whether its keys mean the same while text is being typed.
    pub fn works_while_typing(self) -> bool {
        use Command::*;
        matches!(
            self,
            New | Open | Save | SaveAs | Export | Quit | Search | Generate | Adapt | Complete | Play | Shortcuts
        )
    }
}
