//! The list of formats, and what the command line and the Export dialog call them.

macro_rules! formats {
    ($($variant:ident $name:literal $extension:literal $label:literal $audience:literal $purpose:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Format {
            $($variant,)*
        }

        impl Format {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// What `--format` takes.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn extension(self) -> &'static str {
                match self { $(Self::$variant => $extension,)* }
            }

            pub fn label(self) -> &'static str {
                match self { $(Self::$variant => $label,)* }
            }

            pub fn audience(self) -> &'static str {
                match self { $(Self::$variant => $audience,)* }
            }

            pub fn purpose(self) -> &'static str {
                match self { $(Self::$variant => $purpose,)* }
            }
        }
    };
}

formats! {
    Text "text" "txt" "Plain text" "People" "The story, ready to paste anywhere.",
    Json "json" "json" "JSON" "Engines" "Flat records for Unity, Godot or an Unreal data table.",
    Ron "ron" "ron" "RON" "Engines" "The same records as JSON, for a Rust game.",
    Markdown "markdown" "md" "Markdown" "People" "The story with its dialogue, for a wiki or a design document.",
    Html "html" "html" "Web page" "People" "One file with the picture, the story and the stepper.",
    Svg "svg" "svg" "SVG" "People" "The canvas as a picture that stays sharp at any size.",
    Png "png" "png" "PNG" "People" "The canvas as a picture for slides and chat.",
    Dot "dot" "dot" "Graphviz DOT" "People" "The graph, for Graphviz to lay out.",
    Mermaid "mermaid" "mmd" "Mermaid" "People" "A flowchart that GitHub and many wikis draw.",
    Ink "ink" "ink" "ink" "Writers" "A playable script for Inky.",
    Twee "twee" "twee" "Twee" "Writers" "A playable SugarCube story for Twine.",
    Yarn "yarn" "yarn" "Yarn" "Writers" "A playable script for Yarn Spinner.",
    Csv "csv" "csv" "Lines (CSV)" "Writers" "Every line with a lasting key, for translation and recording.",
    Report "report" "md" "Change report" "Writers" "What an adaptation changed, and what now needs writing.",
    Plan "plan" "plan" "PDDL plan" "Planners" "The steps in one order, for a plan validator.",
    PddlDomain "pddl-domain" "pddl" "PDDL domain" "Planners" "The world's types, predicates and actions.",
    PddlProblem "pddl-problem" "pddl" "PDDL problem" "Planners" "The objects, the start and the ending.",
}

impl Format {
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.name().eq_ignore_ascii_case(name))
    }

    /// Where two formats share an extension, it means the earlier. A format's name serves as an extension too.
    pub fn from_extension(extension: &str) -> Option<Self> {
        let extension = extension.trim_start_matches('.').to_ascii_lowercase();
        let usual = match extension.as_str() {
            "htm" => "html",
            "gv" => "dot",
            "tw" => "twee",
            other => other,
        };
        Self::ALL.iter().copied().find(|format| format.extension() == usual).or_else(|| Self::from_name(usual))
    }
}
