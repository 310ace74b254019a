//! Reads a plan file, and plays it to find the variant that each line means.

use rustc_hash::FxHashMap;

use super::causal::History;
use super::step_id;
use super::syntax::{Node, Read, parse, prepared};
use super::vocabulary::Reader;
use crate::formats::Diagnostic;
use crate::formats::diagnostic::without_bom;
use crate::world::{Action, Call, Condition, Index, Name, Step, World};

const MAX_STEPS: usize = 20_000;
/// Objects tried for the slots that `exists` added, over one whole plan.
const MAX_TRIES: usize = 2_000_000;

impl Reader {
    pub fn plan(&mut self, text: &str, world: &mut World) -> Read<()> {
        if world.storylines.iter().any(|main| !main.plot.steps.is_empty()) {
            return Err(Diagnostic::error("A plan cannot be imported into a problem with a task network.", 0..0));
        }
        let text = if without_bom(text).trim().is_empty() { String::new() } else { prepared(text)? };
        let nodes = parse(&text)?;
        let index = Index::new(world);
        let mut player = Player::new(&index);
        let mut steps = Vec::new();
        for node in nodes.iter().filter(|node| !is_timing(node.word)) {
            if steps.len() == MAX_STEPS {
                return Err(node.error(format!("The plan has more steps than the limit of {MAX_STEPS}.")));
            }
            let step = Step { id: step_id(steps.len() + 1), call: player.call(node)?, ..Step::default() };
            player.history.play(index.needs(&step), index.gives(&step));
            steps.push(step);
        }
        if steps.is_empty() {
            self.warnings.push((self.part, Diagnostic::warning("The plan has no steps.", 0..0)));
        }
        let history = player.history;
        if let Some(main) = world.storylines.first_mut() {
            let is_met = |goal: &[Condition]| goal.iter().all(|condition| history.holds(condition));
            if !is_met(&main.plot.goal)
                && let Some(reached) = main.other_goals.iter_mut().find(|goal| is_met(goal))
            {
                std::mem::swap(&mut main.plot.goal, reached);
            }
            main.plot.steps = steps;
            (main.plot.links, main.plot.orderings) = history.finish(&main.plot.goal);
        }
        Ok(())
    }
}

/// The `0:` before a step, or part of the `[1]` after it.
fn is_timing(word: &str) -> bool {
    let is_number = !word.is_empty() && word.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | ':'));
    is_number || word.starts_with('[') || word.ends_with(']')
}

struct Player<'a> {
    index: &'a Index<'a>,
    /// The variants of each action of the domain, and how many arguments it has there.
    variants: FxHashMap<&'a str, (usize, Vec<&'a Action>)>,
    history: History,
    tries: usize,
}

impl<'a> Player<'a> {
    fn new(index: &'a Index<'a>) -> Self {
        let mut variants: FxHashMap<&str, (usize, Vec<&Action>)> = FxHashMap::default();
        for action in index.world.actions.iter().filter(|action| !action.is_abstract) {
            let (name, count) = super::source_of(action);
            variants.entry(name.as_str()).or_insert((count, Vec::new())).1.push(action);
        }
        Self { index, variants, history: History::new(&index.world.facts), tries: 0 }
    }

    fn call(&mut self, node: &Node) -> Read<Call> {
        if !node.is_list() {
            return Err(node.error(format!("A step is written `(action arguments)`, but this is `{}`.", node.word)));
        }
        let name = node.name_at(0)?;
        let known = self.variants.get(name.as_str()).cloned();
        let (count, variants) = known.ok_or_else(|| node.error(format!("There is no action called `{name}`.")))?;
        if count != node.rest().len() {
            return Err(node.error(format!("`{name}` takes {count}, but has {}.", node.rest().len())));
        }
        let mut given = Vec::new();
        for (item, param) in node.rest().iter().zip(variants.iter().flat_map(|action| &action.params)) {
            let arg = item.name()?;
            let object = self.index.object(&arg);
            let object = object.ok_or_else(|| item.error(format!("There is no object called `{arg}`.")))?;
            if !self.index.is_a(&object.kind, &param.kind) {
                return Err(item.error(format!("`{arg}` is not of type `{}`, as `{name}` needs.", param.kind)));
            }
            given.push(arg);
        }
        let mut best: Option<(usize, Call)> = None;
        for action in variants {
            let mut args = given.clone();
            let is_filled = keeps_rules(action, &args)
                && (self.fill(action, &mut args, true) || self.fill(action, &mut args, false));
            let open = self.unmet(action, &args);
            if is_filled && best.as_ref().is_none_or(|(fewest, _)| open < *fewest) {
                best = Some((open, Call { name: action.name.clone(), args }));
                if open == 0 {
                    break;
                }
            }
        }
        if self.tries > MAX_TRIES {
            return Err(
                node.error(format!("There are too many ways to meet the `exists` of `{name}` to try them all."))
            );
        }
        best.map(|(_, call)| call).ok_or_else(|| node.error(format!("These arguments break the rules of `{name}`.")))
    }

    /// Chooses the arguments that the plan does not give. If `is_strict`, they must leave no further need open.
    fn fill(&mut self, action: &Action, args: &mut Vec<Name>, is_strict: bool) -> bool {
        let Some(slot) = action.params.get(args.len()) else { return true };
        let (index, open) = (self.index, self.unmet(action, args));
        for object in &index.world.objects {
            self.tries += 1;
            if self.tries > MAX_TRIES {
                return false;
            }
            args.push(object.name.clone());
            let fits = index.is_a(&object.kind, &slot.kind)
                && keeps_rules(action, args)
                && (!is_strict || self.unmet(action, args) == open);
            if fits && self.fill(action, args, is_strict) {
                return true;
            }
            args.pop();
        }
        false
    }

    /// How many of the needs that these first arguments settle do not hold now.
    fn unmet(&self, action: &Action, args: &[Name]) -> usize {
        let needs = action.needs.iter().map(|need| need.map_args(|arg| value(action, args, arg).clone()));
        needs.filter(|need| need.is_ground() && !self.history.holds(need)).count()
    }
}

fn value<'a>(action: &Action, args: &'a [Name], name: &'a Name) -> &'a Name {
    action.params.iter().zip(args).find(|(param, _)| param.name == *name).map_or(name, |(_, arg)| arg)
}

/// Whether no rule is broken by the arguments so far.
fn keeps_rules(action: &Action, args: &[Name]) -> bool {
    let is_open = |name: &Name| action.params.iter().skip(args.len()).any(|param| param.name == *name);
    action.rules.iter().all(|rule| {
        is_open(&rule.left)
            || is_open(&rule.right)
            || (value(action, args, &rule.left) == value(action, args, &rule.right)) == rule.same
    })
}
