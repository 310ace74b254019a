//! The plan as flat records for JSON and RON: no maps, no nulls and no arrays of arrays, which engines cannot read.
//! `docs/plan.schema.json` describes them.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use super::escape::identifier;
use super::lines::LineKind;
use super::prose::reason;
use super::story::Story;
use crate::world::{
    Analogy, Change, Condition, Fields, Link, Method, Name, Object, OutcomeKind, TraceEntry, capitalised,
};

type Unique<T> = IndexSet<T, FxBuildHasher>;

#[derive(Serialize)]
pub struct PlanRecord {
    format: &'static str,
    version: u32,
    kind: &'static str,
    name: Name,
    world: String,
    description: String,
    prototypes: Vec<Name>,
    initial: Vec<Condition>,
    goal: Vec<Condition>,
    steps: Vec<StepRecord>,
    links: Vec<LinkRecord>,
    orderings: Vec<OrderingRecord>,
    sequence: Vec<Name>,
    trace: Vec<TraceRecord>,
    quests: Vec<QuestRecord>,
    characters: Vec<CharacterRecord>,
    lines: Vec<LineRecord>,
    fields: Vec<FieldRecord>,
    changes: Vec<ChangeRecord>,
    analogies: Vec<AnalogyRecord>,
    blemishes: Vec<String>,
}

#[derive(Serialize)]
struct StepRecord {
    id: Name,
    action: Name,
    args: Vec<Name>,
    actor: Name,
    #[serde(rename = "abstract")]
    is_abstract: bool,
    recipe: Name,
    quest: Name,
    parents: Vec<Name>,
    core: bool,
    method: &'static str,
    needs: Vec<Condition>,
    waived: Vec<Condition>,
    gives: Vec<Condition>,
    text: String,
    choice: bool,
    prerequisites: Vec<Name>,
}

#[derive(Serialize)]
struct LinkRecord {
    from: Name,
    to: Name,
    condition: Condition,
}

#[derive(Serialize)]
struct OrderingRecord {
    before: Name,
    after: Name,
}

#[derive(Serialize)]
struct TraceRecord {
    method: &'static str,
    step: Name,
    condition: String,
    why: String,
}

#[derive(Serialize)]
struct QuestRecord {
    id: Name,
    step: Name,
    title: String,
    objective: String,
    journal: String,
    steps: Vec<Name>,
}

#[derive(Serialize)]
struct CharacterRecord {
    id: Name,
    label: String,
    kind: Name,
    player: bool,
}

#[derive(Serialize)]
struct LineRecord {
    id: String,
    step: Name,
    quest: Name,
    kind: &'static str,
    speaker: Name,
    text: String,
}

#[derive(Serialize)]
struct FieldRecord {
    id: String,
    owner_kind: &'static str,
    owner: Name,
    key: String,
    value: String,
}

#[derive(Serialize)]
struct ChangeRecord {
    step: Name,
    kind: &'static str,
    text: String,
    why: String,
}

#[derive(Serialize)]
struct AnalogyRecord {
    from: Name,
    to: Name,
    score: f32,
    evidence: String,
}

impl PlanRecord {
    pub fn new(story: &Story) -> Self {
        let (outcome, plot) = (story.outcome, &story.outcome.plot);
        let objects = objects(story);
        Self {
            format: "questwright-plan",
            version: 1,
            kind: if outcome.kind == OutcomeKind::Storyline { "storyline" } else { "gadget" },
            name: outcome.name.clone(),
            world: story.index.world.title.clone(),
            description: outcome.description.clone(),
            prototypes: outcome.prototypes.clone(),
            initial: plot.initial.clone(),
            goal: plot.goal.clone(),
            steps: steps(story),
            links: plot.links.iter().cloned().map(link).collect(),
            orderings: orderings(story),
            sequence: ids(story, &story.graph.sequence()),
            trace: outcome.trace.iter().map(decision).collect(),
            quests: story.begun.iter().filter_map(|&node| quest(story, node)).collect(),
            characters: characters(story, &objects),
            lines: lines(story),
            fields: fields(story, &objects),
            changes: outcome.changes.iter().cloned().map(change).collect(),
            analogies: outcome.analogies().cloned().map(analogy).collect(),
            blemishes: outcome.blemishes.clone(),
        }
    }
}

fn ids(story: &Story, nodes: &[usize]) -> Vec<Name> {
    nodes.iter().map(|&node| story.graph.id(node)).collect()
}

fn steps(story: &Story) -> Vec<StepRecord> {
    let graph = &story.graph;
    let (prerequisites, players) = (graph.prerequisites(), story.players_steps());
    let record = |node: usize| {
        let step = story.step(node);
        let method = if step.closes.is_some() { Method::Closure } else { step.method.unwrap_or(Method::Original) };
        StepRecord {
            id: step.id.clone(),
            action: step.call.name.clone(),
            args: step.call.args.clone(),
            actor: story.index.actor(step).unwrap_or_default(),
            is_abstract: graph.is_abstract(node),
            recipe: step.recipe.clone().unwrap_or_default(),
            quest: step.quest.clone().unwrap_or_default(),
            parents: step.parents.clone(),
            core: step.core,
            method: method.code(),
            needs: graph.needs[node].clone(),
            waived: step.waived.clone(),
            gives: graph.gives[node].clone(),
            text: story.sentence(node).to_owned(),
            choice: players[node] && !graph.is_abstract(node),
            prerequisites: if graph.is_abstract(node) { Vec::new() } else { ids(story, &prerequisites[node]) },
        }
    };
    (0..story.lines.len()).map(record).collect()
}

fn link(Link { from, to, condition }: Link) -> LinkRecord {
    LinkRecord { from, to, condition }
}

/// A closing step follows the step that it closes, which the records can only say as an ordering.
fn orderings(story: &Story) -> Vec<OrderingRecord> {
    let plot = &story.outcome.plot;
    let closing = plot.steps.iter().filter_map(|step| Some((step.closes.as_ref()?, &step.id)));
    let pairs: Unique<_> = plot.orderings.iter().map(|order| (&order.before, &order.after)).chain(closing).collect();
    pairs.into_iter().map(|(before, after)| OrderingRecord { before: before.clone(), after: after.clone() }).collect()
}

fn decision(entry: &TraceEntry) -> TraceRecord {
    TraceRecord {
        method: entry.method.code(),
        step: entry.step.clone().unwrap_or_default(),
        condition: entry.condition.as_ref().map(Condition::to_string).unwrap_or_default(),
        why: reason(entry).to_owned(),
    }
}

fn quest(story: &Story, node: usize) -> Option<QuestRecord> {
    let step = story.step(node);
    let id = step.quest.clone()?;
    let written = |kind: LineKind| {
        story.writing(node).iter().find(|line| line.kind == kind).map(|line| line.text.clone()).unwrap_or_default()
    };
    let mut inside = story.graph.descendants(node);
    inside.retain(|&inner| !story.graph.is_abstract(inner));
    Some(QuestRecord {
        id,
        step: step.id.clone(),
        title: story.sentence(node).to_owned(),
        objective: written(LineKind::Objective),
        journal: written(LineKind::Journal),
        steps: ids(story, &inside),
    })
}

/// The objects that take part in a step or speak in one.
fn objects<'a>(story: &Story<'a>) -> Vec<&'a Object> {
    let args = story.outcome.plot.steps.iter().flat_map(|step| &step.call.args);
    let names: Unique<&Name> = args.chain(story.all_lines().map(|(_, line)| &line.speaker)).collect();
    names.into_iter().filter_map(|name| story.index.object(name)).collect()
}

fn characters(story: &Story, objects: &[&Object]) -> Vec<CharacterRecord> {
    let speakers: Unique<&Name> = story.all_lines().map(|(_, line)| &line.speaker).collect();
    let cast = objects.iter().filter(|it| it.player || story.index.is_person(&it.kind) || speakers.contains(&it.name));
    let records = cast.map(|object| CharacterRecord {
        id: object.name.clone(),
        label: capitalised(&story.index.label(&object.name)),
        kind: object.kind.clone(),
        player: object.player,
    });
    records.collect()
}

fn lines(story: &Story) -> Vec<LineRecord> {
    let records = story.all_lines().map(|(node, line)| LineRecord {
        id: line.key.clone(),
        step: story.graph.id(node),
        quest: story.quest_round(node).into(),
        kind: line.kind.word(),
        speaker: line.speaker.clone(),
        text: line.text.clone(),
    });
    records.collect()
}

/// The team's own fields, of the plan and of everything that it uses.
fn fields(story: &Story, objects: &[&Object]) -> Vec<FieldRecord> {
    let (index, outcome) = (story.index, story.outcome);
    let mut owners: Vec<(&'static str, &Name, &Fields)> = Vec::new();
    let name = outcome.canvas.as_ref().map_or(&outcome.name, |canvas| &canvas.name);
    owners.extend(match outcome.kind {
        OutcomeKind::Storyline => index.world.storyline(name).map(|it| ("storyline", &it.name, &it.fields)),
        OutcomeKind::Gadget => index.world.frame(name).map(|it| ("frame", &it.name, &it.fields)),
        OutcomeKind::Recipe => index.recipe(name).map(|it| ("recipe", &it.name, &it.fields)),
    });
    for step in &outcome.plot.steps {
        owners.push(("step", &step.id, &step.fields));
        owners.extend(index.action(&step.call.name).map(|it| ("action", &it.name, &it.fields)));
        owners.extend(step.quest.as_ref().and_then(|name| index.quest(name)).map(|it| ("quest", &it.name, &it.fields)));
        let recipe = step.recipe.as_ref().and_then(|name| index.recipe(name));
        owners.extend(recipe.map(|it| ("recipe", &it.name, &it.fields)));
    }
    for object in objects {
        owners.push(("object", &object.name, &object.fields));
        let types = index.lineage(&object.kind).into_iter().filter_map(|name| index.type_named(name));
        owners.extend(types.map(|it| ("type", &it.name, &it.fields)));
    }
    let conditions = story.graph.needs.iter().chain(&story.graph.gives).flatten();
    let predicates = conditions.filter_map(|condition| index.predicate(&condition.predicate));
    owners.extend(predicates.map(|it| ("predicate", &it.name, &it.fields)));
    let mut records = Vec::new();
    for (owner_kind, owner, fields) in owners.into_iter().collect::<Unique<_>>() {
        records.extend(fields.iter().map(|(key, value)| FieldRecord {
            id: format!("{owner_kind}.{}.{}", identifier(owner), identifier(key)),
            owner_kind,
            owner: owner.clone(),
            key: key.clone(),
            value: value.clone(),
        }));
    }
    records
}

fn change(Change { step, kind, text, why, .. }: Change) -> ChangeRecord {
    ChangeRecord { step, kind: kind.word(), text, why }
}

fn analogy(Analogy { from, to, score, evidence }: Analogy) -> AnalogyRecord {
    // JSON would write any other number as null.
    AnalogyRecord { from, to, score: if score.is_finite() { score } else { 0.0 }, evidence }
}
