//! The RON world file: one record a line where it fits, in the author's order, so that git can merge it.

use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::{Deserialize, Serialize};

use super::outline::Outline;
use super::{Diagnostic, source_text};
use crate::world::{Name, World, did_you_mean};

pub const FORMAT_VERSION: u32 = 1;

fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

pub fn read_world(text: &str) -> Result<World, Diagnostic> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    let text = source_text(text)?;
    let parsed = options().from_str::<World>(text);
    let version =
        parsed.as_ref().map(|world| world.version).or_else(|_| options().from_str::<Header>(text).map(|h| h.version));
    let at_version = text.find("version").map_or(0..0, |at| at..at + "version".len());
    if let Ok(newer @ 2..) = version {
        let message = format!(
            "This world is in format version {newer}, and this Questwright reads up to version {FORMAT_VERSION}. Update Questwright to open it."
        );
        return Err(Diagnostic::error(message, at_version));
    }
    let mut world = parsed.map_err(|error| explain(text, &error))?;
    if world.version == 0 {
        return Err(Diagnostic::error("This is not a Questwright world: it has no `version: 1`.", at_version));
    }
    world.comments = Outline::of(text).comments;
    world.respell();
    world.sort_positions();
    let steps = world.recipes.iter_mut().map(|r| &mut r.plot).chain(world.storylines.iter_mut().map(|s| &mut s.plot));
    let steps = steps.chain(world.frames.iter_mut().map(|frame| &mut frame.plot)).flat_map(|plot| &mut plot.steps);
    steps
        .map(|step| &mut step.writing)
        .chain(world.quests.iter_mut().map(|q| &mut q.writing))
        .for_each(|w| w.number_lines());
    Ok(world)
}

fn explain(text: &str, error: &ron::error::SpannedError) -> Diagnostic {
    let offset = |position: ron::error::Position| {
        let line: usize = text.split_inclusive('\n').take(position.line.saturating_sub(1)).map(str::len).sum();
        line + text[line..].chars().take(position.col.saturating_sub(1)).map(char::len_utf8).sum::<usize>()
    };
    let span = offset(error.span.start)..offset(error.span.end);
    let start = text.trim_start();
    let message = match &error.code {
        _ if start.starts_with("(define") || start.starts_with(';') => {
            "This is a PDDL file, not a Questwright world. Import it to make a world of it.".to_owned()
        }
        _ if !start.starts_with(['(', '/', '#']) && !start.starts_with("World") => {
            "This is not a Questwright world. A world is a RON file that starts with `(`.".to_owned()
        }
        ron::Error::NoSuchStructField { expected, found, .. } => {
            let known: Vec<Name> = expected.iter().map(Name::new).collect();
            let hint = Some(did_you_mean(found, &known)).filter(|hint| !hint.is_empty());
            format!(
                "There is no field `{found}` here.{}",
                hint.unwrap_or(format!(" The fields are: {}.", expected.join(", ")))
            )
        }
        _ if Outline::of(text).cut_short && text[span.end.min(text.len())..].trim().lines().count() <= 1 => {
            "The file ends before its brackets close. It may have been cut short.".to_owned()
        }
        code => format!("{}.", crate::world::capitalised(&code.to_string())),
    };
    Diagnostic::error(message, span)
}

/// Writes any value as RON, breaking lines down to a depth.
pub fn to_ron<T: Serialize>(value: &T, depth: usize) -> String {
    let config = PrettyConfig::new().depth_limit(depth).new_line("\n").indentor("  ");
    options().to_string_pretty(value, config).expect("plain data always serialises")
}

struct Writer<'w> {
    world: &'w World,
    text: String,
    written: Vec<bool>,
}

impl Writer<'_> {
    fn comments(&mut self, indent: &str, belongs: impl Fn(&crate::world::Comment) -> bool) {
        for (comment, written) in self.world.comments.iter().zip(&mut self.written) {
            if !*written && belongs(comment) {
                self.text += &format!("{indent}{}\n", comment.text);
                *written = true;
            }
        }
    }

    fn list<T: Serialize>(&mut self, section: &str, records: &[T], depth: usize, name: impl Fn(&T) -> Option<&Name>) {
        self.comments("  ", |comment| comment.section == section && comment.record.is_none());
        self.text += &format!("  {section}: [\n");
        for record in records {
            self.comments("    ", |comment| comment.section == section && comment.record.as_ref() == name(record));
            self.text += &format!("    {},\n", to_ron(record, depth).replace('\n', "\n    "));
        }
        self.comments("    ", |comment| comment.section == section);
        self.text += "  ],\n";
    }
}

pub fn write_world(world: &World) -> String {
    let mut writer = Writer { world, text: String::new(), written: vec![false; world.comments.len()] };
    writer.comments("", |comment| comment.section.is_empty());
    writer.text += &format!("(\n  version: {FORMAT_VERSION},\n");
    for (field, value) in [("title", &world.title), ("note", &world.note), ("id", &world.id)] {
        writer.comments("  ", |comment| comment.section == field);
        if !value.is_empty() {
            writer.text += &format!("  {field}: {},\n", to_ron(value, 0));
        }
    }
    writer.list("types", &world.types, 0, |record| Some(&record.name));
    writer.list("objects", &world.objects, 0, |record| Some(&record.name));
    writer.list("predicates", &world.predicates, 0, |record| Some(&record.name));
    writer.list("actions", &world.actions, 1, |record| Some(&record.name));
    writer.list("facts", &world.facts, 0, |_| None);
    writer.list("recipes", &world.recipes, 3, |record| Some(&record.name));
    writer.list("quests", &world.quests, 1, |record| Some(&record.name));
    writer.list("frames", &world.frames, 3, |record| Some(&record.name));
    writer.list("storylines", &world.storylines, 3, |record| Some(&record.name));
    writer.list("profiles", &world.profiles, 0, |record| Some(&record.name));
    writer.list("requests", &world.requests, 1, |record| Some(&record.name));
    writer.list("gadgets", &world.gadgets, 2, |record| Some(&record.name));
    writer.list("stickies", &world.stickies, 0, |_| None);
    writer.list("positions", &world.positions, 0, |_| None);
    writer.comments("  ", |_| true);
    writer.text + ")\n"
}
