//! Puts steps and conditions into words, by the author's templates.

use super::{Condition, Index, Name, Param, QUEST_COMPLETE, Step, is_variable};

/// A name as it reads in a sentence: `toy-phone` is "toy phone".
pub fn words(name: &str) -> String {
    name.trim_start_matches('?').replace(['-', '_'], " ")
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    let mut capitalised = String::with_capacity(text.len() + 1);
    capitalised.extend(letters.next().into_iter().flat_map(char::to_uppercase));
    capitalised + letters.as_str()
}

/// "1 step", "2 steps".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a", "a and b", "a, b and c".
pub fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

impl Index<'_> {
    /// What sentences call an object, a quest or an unfilled slot.
    pub fn label(&self, name: &str) -> String {
        if is_variable(name) {
            return format!("[{}]", words(name));
        }
        match self.object(name) {
            Some(object) if !object.label.is_empty() => object.label.clone(),
            _ if name.starts_with(|c: char| c.is_lowercase()) => ["the ", &words(name)].concat(),
            _ => name.to_owned(),
        }
    }

    /// Fills each `{slot}` or `{object}`. Other braces are the author's own text, and stay.
    pub fn fill(&self, template: &str, params: &[Param], args: &[Name]) -> String {
        let mut text = String::with_capacity(template.len() + 16);
        let mut rest = template;
        let mut subject: Option<&Name> = None;
        while let Some((before, after)) = rest.split_once('{') {
            text.push_str(before);
            let filled = after.split_once('}').and_then(|(key, tail)| {
                let at = params.iter().position(|param| param.name[1..] == *key.trim_start_matches('?'));
                let name = at.and_then(|at| args.get(at)).or(self.object(key).map(|object| &object.name));
                let is_person = |name: &&Name| self.type_of(name, &[]).is_some_and(|kind| self.is_person(kind));
                // Another slot that holds the sentence's own subject.
                if at.is_some() && name.is_some() && name == subject && !std::ptr::eq(name?, subject?) {
                    return Some(("themselves".to_owned(), tail));
                }
                subject = subject.or(name.filter(|name| text.is_empty() && is_person(name)));
                Some((self.label(name.map(Name::as_str).or(is_variable(key).then_some(key))?), tail))
            });
            let (label, tail) = filled.unwrap_or(("{".to_owned(), after));
            text.push_str(&label);
            rest = tail;
        }
        text + rest
    }

    /// A step's own writing, with its slots filled.
    pub fn fill_for(&self, step: &Step, text: &str) -> String {
        let params = self.action(&step.call.name).map_or(&[][..], |action| &action.params);
        self.fill(text, params, &step.call.args)
    }

    /// A condition as a clause: "the hero has the key".
    pub fn clause(&self, condition: &Condition) -> String {
        if let (QUEST_COMPLETE, [quest]) = (condition.predicate.as_str(), &condition.args[..]) {
            return format!("“{}” is {}complete", self.quest_title(quest), if condition.holds { "" } else { "not " });
        }
        let predicate = self.predicate(&condition.predicate);
        let params = predicate.map_or(&[][..], |predicate| &predicate.params);
        let template = match predicate {
            Some(predicate) if !condition.holds && !predicate.text_not.is_empty() => predicate.text_not.clone(),
            Some(predicate) if !predicate.text.is_empty() && condition.holds => predicate.text.clone(),
            Some(predicate) if !predicate.text.is_empty() => denied(&predicate.text),
            _ => {
                let verb = words(&condition.predicate);
                let is_verb = verb.split(' ').next().is_some_and(|word| word.ends_with('s'));
                let copula = if is_verb || condition.args.is_empty() { "" } else { "is " };
                let clause = self.plain(&[copula, &verb].concat(), &condition.args, 0);
                return if condition.holds { clause } else { denied(&clause) };
            }
        };
        self.fill(&template, params, &condition.args)
    }

    /// The wording for a predicate or an action that has no template.
    fn plain(&self, verb: &str, args: &[Name], subject: usize) -> String {
        let mut labels: Vec<String> = args.iter().map(|arg| self.label(arg)).collect();
        let subject = if subject < labels.len() { labels.remove(subject) } else { String::new() };
        [&subject, verb, &labels.join(", ")].join(" ").trim().to_owned()
    }

    pub fn quest_title(&self, name: &str) -> String {
        match self.quest(name) {
            Some(quest) if !quest.text.is_empty() => self.fill(&quest.text, &[], &[]),
            _ => capitalised(&words(name)),
        }
    }

    /// A step as a card's title, with no full stop.
    pub fn title(&self, step: &Step) -> String {
        let action = self.action(&step.call.name);
        let text = match (action, &step.quest) {
            _ if !step.text.is_empty() => self.fill_for(step, &step.text),
            (_, Some(quest)) => self.quest_title(quest),
            (Some(action), _) if !action.text.is_empty() => self.fill_for(step, &action.text),
            _ => {
                let source = action.and_then(|action| action.source.as_ref());
                let (name, shown) = source.map_or((&step.call.name, usize::MAX), |(name, count)| (name, *count));
                let labels: Vec<String> = step.call.args.iter().take(shown).map(|arg| self.label(arg)).collect();
                format!("{}{}{}", words(name), if labels.is_empty() { "" } else { ": " }, labels.join(", "))
            }
        };
        capitalised(text.strip_suffix('.').filter(|rest| !rest.ends_with('.')).unwrap_or(&text))
    }

    /// A step as a line of the story.
    pub fn sentence(&self, step: &Step) -> String {
        let title = self.title(step);
        if title.ends_with(['.', '!', '?', '…', '。']) { title } else { title + "." }
    }
}

/// Denies a clause that the author gave no denial for.
fn denied(clause: &str) -> String {
    let turns = [(" is ", " is not "), (" are ", " are not "), (" can ", " cannot "), (" has ", " does not have ")];
    match turns.iter().find(|(verb, _)| clause.contains(verb)) {
        Some((verb, denial)) => clause.replacen(verb, denial, 1),
        None => format!("it is not so that {clause}"),
    }
}
