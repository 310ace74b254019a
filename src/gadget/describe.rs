//! A gadget's description in plain sentences.

use super::telling::Telling;
use crate::plan::Words;
use crate::world::{Graph, Outcome, capitalised, listed, words};

fn with_article(noun: &str) -> String {
    let is_plural = noun.ends_with('s') && !noun.ends_with("ss");
    let article = if is_plural {
        ""
    } else if noun.starts_with(['a', 'e', 'i', 'o', 'u']) {
        "an "
    } else {
        "a "
    };
    format!("{article}{noun}")
}

impl Telling<'_> {
    pub fn description(&self, outcome: &Outcome) -> String {
        let (draft, index, types) = (self.draft, self.index(), &self.domain().types);
        let models: Vec<String> =
            draft.castings.iter().map(|casting| with_article(&self.prototype_name(casting.prototype))).collect();
        let mut swapped = indexmap::IndexMap::new();
        for retyping in &draft.retyped {
            swapped.entry(index.label(&self.term(retyping.term))).or_insert(words(&types[retyping.from]));
        }
        let is_news = |(own, usual): &(&String, &String)| !own.ends_with(usual.as_str());
        let swaps: Vec<String> =
            swapped.iter().filter(is_news).map(|(own, usual)| format!("{own} instead of the usual {usual}")).collect();
        let mut differences = Vec::new();
        differences.extend(draft.provenance.iter().any(|made| made.is_reversed).then(|| "runs backwards".to_owned()));
        differences.extend((!swaps.is_empty()).then(|| format!("works on {}", listed(swaps))));
        let waived = outcome.plot.steps.iter().flat_map(|step| &step.waived);
        differences.extend(waived.map(|need| format!("works even when {}", index.clause(&need.negated()))));
        let but = if differences.is_empty() { String::new() } else { format!(", but it {}", listed(differences)) };
        let mut sentences = vec![format!("It is like {}{but}.", models.join(" crossed with "))];
        let device = self.workshop.device_steps(draft);
        let tied: Vec<_> =
            draft.causes_of(&device).into_iter().chain(draft.effects_of(&device)).map(|step| self.id(step)).collect();
        for step in Graph::new(index, &outcome.plot).played() {
            let is_magic = !tied.contains(&step.id) && step.closes.is_none();
            let sentence = if is_magic {
                format!("{}, by the gadget's own magic.", index.title(step))
            } else {
                index.sentence(step)
            };
            // In each step the gadget goes by the name of the object that it works as.
            let source =
                draft.provenance.iter().find(|made| self.id(made.step) == step.id).and_then(|made| made.source);
            let prototype = source.map_or(draft.castings[0].prototype, |(prototype, _)| prototype);
            sentences.push(sentence.replace(&words(&self.name), &self.prototype_name(prototype)));
        }
        let goals: Vec<String> = outcome.plot.goal.iter().map(|goal| index.clause(goal)).collect();
        if !goals.iter().all(|goal| sentences.iter().any(|sentence| sentence.contains(goal))) {
            sentences.push(format!("In the end {}.", listed(goals)));
        }
        capitalised(&sentences.join(" "))
    }
}
