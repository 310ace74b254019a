//! Writes a finished draft up: the plot, the reason for each decision, and what became of each step.

use rustc_hash::{FxHashMap, FxHashSet};

use super::apply::Decision;
use super::flaws::Flaw;
use super::repairs::{Repair, Source};
use super::story::{Draft, FIRST, Story};
use crate::check;
use crate::plan::{Domain, Edit, Literal, PartialPlan, Scribe, StepId, Term, Words};
use crate::world::{
    self, Call, Change, ChangeKind, Index, Method, Name, Outcome, Plot, Refinement, Step, TraceEntry, capitalised,
    listed, words,
};

struct Telling<'t> {
    story: &'t Story<'t>,
    draft: &'t Draft,
    ids: Vec<Name>,
    /// Each step's title, in quotes.
    titles: Vec<String>,
}

impl Words for Telling<'_> {
    fn index(&self) -> &Index<'_> {
        self.story.index
    }

    fn domain(&self) -> &Domain {
        self.story.domain
    }

    fn plan(&self) -> &PartialPlan {
        &self.draft.plan
    }

    fn term(&self, term: Term) -> Name {
        let term = self.plan().bindings.resolve(term);
        match term.as_variable() {
            Some(at) => self.story.slots.get(at).map_or(format!("?something-{at}").into(), |slot| slot.name.clone()),
            None => self.domain().name(term),
        }
    }

    fn id(&self, step: StepId) -> Name {
        self.ids[step].clone()
    }

    fn step(&self, id: StepId) -> Step {
        let (index, body) = (self.index(), &self.plan().steps[id].body);
        let schema = &self.domain().schemas[body.schema.unwrap_or(0)];
        let call = Call { name: schema.action.clone(), args: body.args.iter().map(|&arg| self.term(arg)).collect() };
        let step = match self.draft.models.iter().find(|(step, ..)| *step == id) {
            _ if id < self.story.originals => self.story.plot.steps[id - FIRST].clone(),
            Some((_, recipe, number, cast)) => {
                let names = &self.domain().recipes[*recipe].slot_names;
                let filler = |slot: &Name| Some(self.term(cast[names.iter().position(|name| name == slot)?]));
                let model = index.cast_step(&index.world.recipes[*recipe].plot.steps[*number], filler);
                Step { method: Some(Method::Decompose), pinned: false, ..model }
            }
            None => Step { method: Some(Method::Add), quest: schema.quest.clone(), ..Step::default() },
        };
        Step { id: self.id(id), call, parents: Vec::new(), recipe: None, ..step }
    }
}

impl Telling<'_> {
    fn name(&self, id: StepId) -> &str {
        &self.titles[id]
    }

    fn condition_of(&self, flaw: &Flaw) -> Option<&Literal> {
        let plan = self.plan();
        match flaw {
            Flaw::Open(id, need) => Some(plan.need(*id, *need)),
            Flaw::NotHandedUp(id, effect) => Some(&plan.steps[*id].body.gives[*effect]),
            Flaw::Threat(threat) => Some(plan.condition(&threat.link)),
            Flaw::Reversed(link) => Some(plan.condition(link)),
            _ => None,
        }
    }

    fn trouble(&self, decision: &Decision, added: Option<StepId>) -> String {
        let flaw = &decision.flaw;
        let name = flaw.step().or(added).map(|id| capitalised(self.name(id))).unwrap_or_default();
        let clause = self.condition_of(flaw).map(|condition| self.clause(condition)).unwrap_or_default();
        match flaw {
            Flaw::Unwanted(id) if self.step(*id).quest.is_some() => format!("You removed {name}."),
            Flaw::Unwanted(_) => format!("{name} is an action that you forbade."),
            Flaw::Undecomposed(_) => format!("{name} has no steps yet."),
            Flaw::Open(..) => format!("{name} needs that {clause}."),
            Flaw::NotHandedUp(..) => format!("{name} promises that {clause}."),
            Flaw::Unbound(..) => format!("{name} has an open slot."),
            Flaw::Unordered(first, _) => format!("You asked for {} to come before {name}.", self.name(*first)),
            Flaw::Threat(threat) => {
                format!("{name} could undo that {clause}, which {} needs.", self.name(threat.link.to))
            }
            Flaw::DeadEnd(_) => format!("{name} is now a dead end: nothing that matters depends on it."),
            Flaw::Superfluous(effort) => {
                format!("{} only restore what was so already.", listed(effort.iter().map(|&id| self.name(id))))
            }
            Flaw::OffRoute(_) => format!("{name} is off the way to the new ending."),
            Flaw::Miscast(_) => format!("{name} cannot stay as it was."),
            Flaw::Reversed(link) => format!("{name} must now happen before {}.", self.name(link.from)),
            Flaw::Misordered(order) => format!("{name} must now happen before {}.", self.name(order.before)),
            Flaw::Missing(..) if decision.log.iter().any(|edit| matches!(edit, Edit::Want(_) | Edit::Core(_))) => {
                format!("The ending cannot be reached without {name}.")
            }
            Flaw::Missing(..) => format!("The ending needs {name} to be complete."),
        }
    }

    /// What an option does. `added` is the step that it brought in, if it was taken.
    fn remedy(&self, flaw: &Flaw, repair: &Repair, added: Option<StepId>) -> String {
        let names = |steps: &[StepId]| listed(steps.iter().map(|&id| self.name(id)));
        match repair {
            Repair::FromStart(fact) if matches!(flaw, Flaw::Open(id, need) if self.plan().need(*id, *need) != fact) => {
                format!("At the start, {}.", self.clause(fact))
            }
            Repair::FromStart(_) => "That is so from the start.".to_owned(),
            Repair::Supply { source: Source::Existing(id), is_dead_end: true, .. } => {
                format!("{} gives that, and so keeps its place in the story.", self.name(*id))
            }
            Repair::Supply { source: Source::Existing(id), .. } => format!("{} gives that.", self.name(*id)),
            Repair::Supply { source: Source::Revived(id), .. } | Repair::Bring(Source::Revived(id)) => {
                format!("{} comes back.", self.name(*id))
            }
            Repair::Supply { source: Source::New(schema, _), .. } => match added {
                Some(id) => format!("{} is added to give that.", self.name(id)),
                None => {
                    let schema = &self.domain().schemas[*schema];
                    format!("Add a new “{}” step.", words(schema.quest.as_ref().unwrap_or(&schema.action)))
                }
            },
            Repair::Bring(_) => "It is added.".to_owned(),
            Repair::Decompose(recipe, sources) => {
                let reused: Vec<StepId> = sources
                    .iter()
                    .filter_map(|source| if let Source::Existing(id) = source { Some(*id) } else { None })
                    .collect();
                let reusing = if reused.is_empty() { String::new() } else { format!(", reusing {}", names(&reused)) };
                format!("It follows the recipe “{}”{reusing}.", words(&self.domain().recipes[*recipe].name))
            }
            Repair::Choose(object) => {
                format!("{} fills it.", capitalised(&self.index().label(&self.term(Term::object(*object)))))
            }
            Repair::Order { before, method: Method::Promote | Method::Require, .. } => {
                format!("It goes after {}.", self.name(*before))
            }
            Repair::Order { after, .. } => format!("It goes before {}.", self.name(*after)),
            Repair::Separate(_) => "It is kept to someone or something else.".to_owned(),
            Repair::Reopen(link) => {
                format!("The link from {} is cut, so that the need can be met afresh.", self.name(link.from))
            }
            Repair::Unorder(_) => "Their old order is let go.".to_owned(),
            Repair::Release => "Its steps are taken out, to be chosen again.".to_owned(),
            Repair::Delete(gone) => {
                let it = if matches!(flaw, Flaw::Open(..) | Flaw::Threat(_)) { self.name(gone[0]) } else { "It" };
                match gone.len() {
                    1 => format!("{it} is deleted."),
                    2..=3 => format!("{it} is deleted, with {}.", names(&gone[1..])),
                    all => format!("{it} is deleted, with {} steps that belong to it.", all - 1),
                }
            }
            Repair::TakeOver(link, _) => {
                format!(
                    "It now gives {} that {}, in place of {}.",
                    self.name(link.to),
                    self.clause(self.plan().condition(link)),
                    self.name(link.from)
                )
            }
            Repair::Bypass => "What comes after them is linked to what came before.".to_owned(),
            Repair::Ignore => "That is left as it is.".to_owned(),
        }
    }

    fn entry(&self, decision: &Decision, scribe: &mut Scribe) -> TraceEntry {
        let (flaw, repair) = (&decision.flaw, &decision.repair);
        let added = decision.log.iter().find_map(|edit| if let Edit::Add(id) = edit { Some(*id) } else { None });
        let step = match repair {
            Repair::Supply { source: Source::Existing(id), .. } => Some(*id),
            Repair::Supply { .. } | Repair::Bring(_) => added,
            _ => flaw.step(),
        };
        // An option that lost may speak of a step that only it would have left in the plan.
        let others = decision.others.iter().map(|other| (other.method(), self.remedy(flaw, other, None)));
        TraceEntry {
            method: repair.method(),
            step: step.map(|id| self.id(id)),
            flaw_at: flaw.step().map(|id| self.id(id)),
            condition: self.condition_of(flaw).map(|condition| self.condition(condition)),
            why: [self.trouble(decision, added), self.remedy(flaw, repair, added)].join(" "),
            advised: decision.is_advised,
            refinements: scribe.write(self, &decision.log),
            others: others.collect(),
            ..TraceEntry::default()
        }
    }

    /// What happens before the search: stale parts are cut, the ending is edited, and the author's slots are named.
    fn opening(&self) -> Vec<TraceEntry> {
        let (story, index) = (self.story, self.index());
        let entry = |method, why: String, refinements: Vec<Refinement>| TraceEntry {
            method,
            why,
            refinements,
            ..TraceEntry::default()
        };
        let mut entries: Vec<_> = story
            .mended
            .iter()
            .map(|(why, edits)| entry(Method::Reopen, format!("{why} That is undone."), edits.clone()))
            .collect();
        let sentence = |edit: &Refinement| match edit {
            Refinement::Want(goal) => Some(format!("The ending now needs that {}.", index.clause(goal))),
            Refinement::Unwant(goal) => Some(format!("The ending no longer needs that {}.", index.clause(goal))),
            _ => None,
        };
        let why: Vec<String> = story.goal_edits.iter().filter_map(sentence).collect();
        entries.extend((!why.is_empty()).then(|| entry(Method::Require, why.join(" "), story.goal_edits.clone())));
        for (at, slot) in
            story.slots.iter().enumerate().filter(|(at, slot)| self.term(Term::variable(*at)) != slot.name)
        {
            let filler = self.term(Term::variable(at));
            let why = format!("{} turns out to be {}.", index.label(&slot.name), index.label(&filler));
            entries.push(entry(Method::Choose, why, vec![Refinement::Bind(slot.name.clone(), filler)]));
        }
        entries
    }
}

impl Story<'_> {
    /// The draft as a result, and whether `check` finds it sound.
    pub fn outcome(&self, draft: &Draft, decisions: &[Decision]) -> (Outcome, bool) {
        let old = self.plot.steps.iter().map(|step| step.id.clone());
        let new = (self.plot.last_number() + 1..).map(|number| format!("s{number}").into());
        let ids = [world::INITIAL.into(), world::GOAL.into()].into_iter().chain(old).chain(new);
        let ids = ids.take(draft.plan.steps.len()).collect();
        let mut telling = Telling { story: self, draft, ids, titles: Vec::new() };
        telling.titles = (0..draft.plan.steps.len()).map(|id| telling.quoted(id)).collect();
        let mut trace = telling.opening();
        let mut scribe = Scribe::new(self.plot.clone());
        trace.iter().flat_map(|entry| &entry.refinements).for_each(|edit| scribe.plot.apply(edit));
        trace.extend(decisions.iter().map(|decision| telling.entry(decision, &mut scribe)));
        let mut outcome = Outcome {
            name: self.canvas.name.clone(),
            changes: changes(self.index, &self.plot, &scribe.plot, &trace),
            prototypes: self.index.prototypes_behind(&scribe.plot),
            plot: scribe.plot,
            start: self.plot.clone(),
            trace,
            canvas: Some(self.canvas.clone()),
            ..Outcome::default()
        };
        let problems = check::outcome(self.index, &outcome);
        let is_sound = problems.iter().all(|problem| !problem.fault.breaks_plan());
        outcome.blemishes = problems.into_iter().map(|problem| problem.message).collect();
        (outcome, is_sound)
    }
}

fn changes(index: &Index, before: &Plot, after: &Plot, trace: &[TraceEntry]) -> Vec<Change> {
    let mut reasons = FxHashMap::<(&Name, u8), &str>::default();
    for (entry, refinement) in trace.iter().flat_map(|entry| entry.refinements.iter().map(move |edit| (entry, edit))) {
        let (id, kind) = match refinement {
            Refinement::Add(step) => (&step.id, ChangeKind::Added),
            Refinement::Remove(id) => (id, ChangeKind::Removed),
            Refinement::Link(link) => (&link.to, ChangeKind::Rewired),
            _ => continue,
        };
        reasons.insert((id, kind as u8), &entry.why);
        reasons.extend(
            entry
                .step
                .as_ref()
                .filter(|_| entry.method == Method::Feed)
                .map(|id| ((id, ChangeKind::Kept as u8), entry.why.as_str())),
        );
    }
    let (old, new, old_links) = (before.numbering(), after.numbering(), FxHashSet::from_iter(&before.links));
    let rewired: FxHashSet<&Name> =
        after.links.iter().filter(|link| !old_links.contains(link)).map(|link| &link.to).collect();
    let removed =
        before.steps.iter().filter(|step| !new.contains_key(step.id.as_str())).map(|step| (step, ChangeKind::Removed));
    let present =
        after.steps.iter().map(|step| match (old.contains_key(step.id.as_str()), rewired.contains(&step.id)) {
            (false, _) => (step, ChangeKind::Added),
            (true, true) => (step, ChangeKind::Rewired),
            (true, false) => (step, ChangeKind::Kept),
        });
    let change = |(step, kind): (&Step, ChangeKind)| Change {
        step: step.id.clone(),
        kind,
        text: index.sentence(step),
        why: reasons.get(&(&step.id, kind as u8)).map_or(String::new(), |why| (*why).to_owned()),
        writing: if kind == ChangeKind::Removed { step.writing.clone() } else { world::Writing::default() },
    };
    present.chain(removed).map(change).collect()
}
