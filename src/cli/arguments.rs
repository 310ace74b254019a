//! What can be typed.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args, Parser, Subcommand};

use crate::formats::export::Format;
use crate::world::{Condition, Name, item_name};

/// Draw quests, invent gadgets and adapt storylines. With no command, opens the editor.
#[derive(Parser)]
#[command(name = "questwright", version, args_conflicts_with_subcommands = true, after_help = AFTER_HELP)]
pub struct Arguments {
    /// A world to open in the editor
    pub world: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

const AFTER_HELP: &str = "\
Try it:
  questwright samples worlds
  questwright gadget worlds/flu_phone.ron --request flu-phone --trace
  questwright adapt worlds/witch_hunt.ron --remove rescue --add escape

A condition is written `has(hero, key)` or `not locked(door)`.

Exit status: 0 done; 1 errors found, or the player can get stuck; 2 bad usage or input; 3 proved impossible; 4 gave up.";

#[derive(Subcommand)]
pub enum Command {
    /// List a world's problems
    Check(Check),
    /// Invent a gadget that grants a wish
    Gadget(Gadget),
    /// Add and remove quests and goals, changing as little else as can be
    Adapt(Adapt),
    /// Adapt a storyline to every set of quests
    Variants(Survey),
    /// Find out whether the player can get stuck
    Stuck(Survey),
    /// Write a storyline, gadget, usage frame or recipe in another format
    Export(Export),
    /// Make a world of a PDDL or HDDL problem
    Import(Import),
    /// Import a PDDL or HDDL problem and solve it
    Solve(Solve),
    /// Write out the built-in sample worlds
    Samples {
        /// The folder to write them in
        folder: PathBuf,
    },
}

#[derive(Args)]
pub struct Output {
    /// How to write the result [default: text, or what the file's extension says]
    #[arg(long, ignore_case = true, value_parser = formats())]
    pub format: Option<Format>,
    /// Write the result to a file
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    let names = PossibleValuesParser::new(Format::ALL.iter().map(|format| format.name()));
    names.try_map(|name| Format::from_name(&name.to_lowercase()).ok_or("there is no such format"))
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds| (0.0..=1e6).contains(seconds))
        .ok_or("write a number of seconds, up to a million")
}

#[derive(Args)]
pub struct Planning {
    #[command(flatten)]
    pub output: Output,
    /// Show each decision, in text output
    #[arg(long)]
    pub trace: bool,
    /// Look for up to N different results
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=100))]
    pub top: Option<u16>,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<f64>,
    /// Store the result in the world's file under this name
    #[arg(long, value_name = "NAME", value_parser = item_name)]
    pub save_as: Option<Name>,
}

#[derive(Args)]
pub struct Check {
    pub world: PathBuf,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
#[command(group(ArgGroup::new("wish").required(true).args(["request", "goal"])))]
pub struct Gadget {
    pub world: PathBuf,
    /// A request that is stored in the world
    #[arg(long, value_name = "NAME")]
    pub request: Option<Name>,
    /// What the gadget must bring about
    #[arg(long, value_name = "COND")]
    pub goal: Vec<Condition>,
    /// What is so beforehand
    #[arg(long, value_name = "COND")]
    pub given: Vec<Condition>,
    /// The only usage frame to model it on
    #[arg(long, value_name = "FRAME")]
    pub prototype: Option<Name>,
    #[command(flatten)]
    pub planning: Planning,
}

#[derive(Args)]
pub struct Adapt {
    pub world: PathBuf,
    /// Needed only if the world has several
    #[arg(long, value_name = "NAME")]
    pub storyline: Option<Name>,
    /// A quest to add
    #[arg(long, value_name = "QUEST")]
    pub add: Vec<Name>,
    /// A quest to remove
    #[arg(long, value_name = "QUEST")]
    pub remove: Vec<Name>,
    /// Something more that must hold at the ending
    #[arg(long, value_name = "COND")]
    pub goal: Vec<Condition>,
    /// A goal that need no longer hold
    #[arg(long, value_name = "COND")]
    pub drop_goal: Vec<Condition>,
    /// A player profile that is stored in the world
    #[arg(long, value_name = "NAME")]
    pub profile: Option<Name>,
    /// Invent a gadget where the story lacks a way, or has only an unpleasant or unreliable one
    #[arg(long)]
    pub invent: bool,
    /// Also clear away dead ends that were there before
    #[arg(long)]
    pub tidy: bool,
    /// Add no step outside a recipe
    #[arg(long)]
    pub recipes_only: bool,
    #[command(flatten)]
    pub planning: Planning,
}

#[derive(Args)]
pub struct Survey {
    pub world: PathBuf,
    /// Needed only if the world has several
    #[arg(long, value_name = "NAME")]
    pub storyline: Option<Name>,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<f64>,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
#[command(group(ArgGroup::new("what").args(["storyline", "gadget", "frame", "recipe"])))]
pub struct Export {
    pub world: PathBuf,
    /// A storyline, which need not be named if it is the only one
    #[arg(long, value_name = "NAME")]
    pub storyline: Option<Name>,
    /// A kept gadget
    #[arg(long, value_name = "NAME")]
    pub gadget: Option<Name>,
    /// A usage frame
    #[arg(long, value_name = "NAME")]
    pub frame: Option<Name>,
    /// A recipe
    #[arg(long, value_name = "NAME")]
    pub recipe: Option<Name>,
    /// Show each decision that made it, in text output
    #[arg(long)]
    pub trace: bool,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Import {
    pub domain: PathBuf,
    pub problem: PathBuf,
    /// A plan to make the storyline of
    #[arg(long)]
    pub plan: Option<PathBuf>,
    /// The world file to write
    #[arg(short, long, value_name = "WORLD")]
    pub output: PathBuf,
}

#[derive(Args)]
pub struct Solve {
    pub domain: PathBuf,
    pub problem: PathBuf,
    /// An old plan to stay close to
    #[arg(long, value_name = "PLAN")]
    pub from: Option<PathBuf>,
    /// Add no step outside a recipe, which is what HDDL means
    #[arg(long)]
    pub recipes_only: bool,
    #[command(flatten)]
    pub planning: Planning,
}
