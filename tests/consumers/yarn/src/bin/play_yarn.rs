//! Compiles a Yarn script, plays it in seeded random orders, and prints what was said and chosen as JSON.

use serde_json::{Value, json};
use yarnspinner::compiler::{Compilation, Compiler, File};
use yarnspinner::runtime::{Dialogue, DialogueEvent, MemoryVariableStorage, StringTableTextProvider};

const PLAYS: u64 = 100;

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Fallible<()> {
    let file_name = std::env::args().nth(1).ok_or("usage: play_yarn FILE")?;
    let source = std::fs::read_to_string(&file_name)?;
    let compilation = Compiler::new().add_file(File { file_name, source }).compile()?;
    if !compilation.warnings.is_empty() {
        return Err(format!("the compiler warns: {:?}", compilation.warnings).into());
    }
    let plays = (0..PLAYS).map(|seed| play(&compilation, seed)).collect::<Fallible<Vec<_>>>()?;
    println!("{}", json!(plays));
    Ok(())
}

fn play(compilation: &Compilation, seed: u64) -> Fallible<Vec<Value>> {
    let mut texts = StringTableTextProvider::new();
    texts.extend_base_language(compilation.string_table.iter().map(|(id, line)| (id.clone(), line.text.clone())));
    let mut dialogue = Dialogue::new(Box::new(MemoryVariableStorage::new()), Box::new(texts));
    dialogue.add_program(compilation.program.clone().ok_or("the script compiled to nothing")?);
    dialogue.set_node("Start")?;
    let mut random = fastrand::Rng::with_seed(seed);
    let mut record = Vec::new();
    loop {
        for event in dialogue.continue_()? {
            match event {
                DialogueEvent::Line(line) => record.push(json!({
                    "key": line.id.to_string(),
                    "speaker": line.character_name().unwrap_or_default(),
                    "text": line.text_without_character_name(),
                })),
                DialogueEvent::Options(mut options) => {
                    options.retain(|option| option.is_available);
                    let option = random.choice(&options).ok_or("the hub offers nothing")?;
                    record.push(json!({ "chose": option.line.text_without_character_name() }));
                    dialogue.set_selected_option(option.id)?;
                }
                DialogueEvent::DialogueComplete => return Ok(record),
                _ => {}
            }
        }
    }
}
