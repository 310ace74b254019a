//! Turns requirements into edits of the ending, and finds those that contradict each other on their face.

use super::{Failure, Verdict};
use crate::world::{Condition, Index, Item, Kind, Name, Plot, Profile, Refinement, did_you_mean, listed};

fn bad(message: String) -> Box<Failure> {
    Failure::new(Verdict::BadInput, message, None)
}

fn conflict(message: String, quest: &Name) -> Box<Failure> {
    Failure::new(Verdict::Impossible, message, Some(Item::new(Kind::Quest, quest.clone())))
}

fn known_names(index: &Index, plot: &Plot, profile: &Profile) -> Result<(), Box<Failure>> {
    let ordered = profile.order.iter().flat_map(|(first, second)| [first, second]);
    let pinned = profile.pin.iter().filter(|name| plot.step(name).is_none());
    let quests = profile.add.iter().chain(&profile.remove).chain(ordered).chain(pinned).map(|name| (Kind::Quest, name));
    for (kind, name) in quests.chain(profile.forbid.iter().map(|name| (Kind::Action, name))) {
        let known = index.world.names(kind);
        if !known.contains(&name) {
            return Err(bad(format!("There is no {} called `{name}`.{}", kind.noun(), did_you_mean(name, known))));
        }
    }
    if let Some(goal) = profile.goals.iter().find(|goal| !goal.is_ground()) {
        return Err(bad(format!("The goal `{goal}` must say who or what it is about.")));
    }
    match profile.add.iter().find(|quest| profile.remove.contains(quest)) {
        Some(quest) => Err(bad(format!("`{quest}` is both added and removed."))),
        None => Ok(()),
    }
}

/// The edits that give a plot the ending asked for.
pub fn goal_edits(
    index: &Index,
    plot: &Plot,
    ending: &[Condition],
    profile: &Profile,
) -> Result<Vec<Refinement>, Box<Failure>> {
    known_names(index, plot, profile)?;
    let owned = |quest: &Name| {
        let goals = index.quest(quest).into_iter().flat_map(|quest| quest.goals.iter().cloned());
        [Condition::quest_complete(quest)].into_iter().chain(goals).collect::<Vec<_>>()
    };
    if let Some(absent) = profile.drop_goals.iter().find(|goal| !ending.contains(goal) && profile.name.is_empty()) {
        return Err(bad(format!("`{absent}` is not a goal of this storyline, so it cannot be dropped.")));
    }
    let staying = ending.iter().filter_map(Condition::completed_quest).filter(|quest| !profile.remove.contains(quest));
    let shared: Vec<Condition> = staying.flat_map(owned).collect();
    let dropped: Vec<Condition> = profile.remove.iter().flat_map(owned).filter(|goal| !shared.contains(goal)).collect();
    let mut goals: Vec<Condition> = ending.iter().filter(|goal| !dropped.contains(goal)).cloned().collect();
    let is_new = |quest: &&Name| !ending.contains(&Condition::quest_complete(quest));
    goals.extend(profile.add.iter().filter(is_new).flat_map(owned).chain(profile.goals.iter().cloned()));
    goals.retain(|goal| !profile.drop_goals.contains(goal));
    if let Some(goal) = goals.iter().find(|goal| goal.holds && goals.contains(&goal.negated())) {
        let message = format!(
            "The ending cannot have both that {} and that {}.",
            index.clause(goal),
            index.clause(&goal.negated())
        );
        return Err(Failure::new(Verdict::Impossible, message, None));
    }
    circle_of_quests(index, &goals, profile)?;
    let mut edits: Vec<Refinement> =
        plot.goal.iter().filter(|goal| !goals.contains(goal)).cloned().map(Refinement::Unwant).collect();
    for goal in goals.into_iter().filter(|goal| !plot.goal.contains(goal)).map(Refinement::Want) {
        if !edits.contains(&goal) {
            edits.push(goal);
        }
    }
    Ok(edits)
}

/// Quests that must each be finished before the other.
fn circle_of_quests(index: &Index, goals: &[Condition], profile: &Profile) -> Result<(), Box<Failure>> {
    let title = |quest: &Name| format!("“{}”", index.quest_title(quest));
    let needs = |quest: &Name| index.quest(quest).into_iter().flat_map(|quest| &quest.needs);
    let mut wanted: indexmap::IndexSet<&Name> = goals.iter().filter_map(Condition::completed_quest).collect();
    let mut next = 0;
    while let Some(&quest) = wanted.get_index(next) {
        wanted.extend(needs(quest).filter_map(Condition::completed_quest));
        next += 1;
    }
    let mut edges: Vec<(Name, Name, String)> = Vec::new();
    for (&quest, need) in wanted.iter().flat_map(|quest| needs(quest).map(move |need| (quest, need))) {
        if let Some(earlier) = need.completed_quest() {
            edges.push((earlier.clone(), quest.clone(), format!("{} needs {} first", title(quest), title(earlier))));
        } else if let Some(rival) =
            need.negated().completed_quest().filter(|rival| wanted.contains(rival) && *rival != quest)
        {
            edges.push((quest.clone(), rival.clone(), format!("{} rules out {}", title(rival), title(quest))));
        }
    }
    for (first, second) in
        profile.order.iter().filter(|(first, second)| wanted.contains(first) && wanted.contains(second))
    {
        edges.push((first.clone(), second.clone(), format!("you put {} before {}", title(first), title(second))));
    }
    // What is left once every edge that leads nowhere is gone holds a circle.
    while let Some(at) = edges.iter().position(|(_, to, _)| edges.iter().all(|(from, ..)| from != to)) {
        edges.swap_remove(at);
    }
    let follow = |&at: &usize| edges.iter().position(|(from, ..)| *from == edges[at].1);
    let Some(inside) = std::iter::successors((!edges.is_empty()).then_some(0), follow).nth(edges.len()) else {
        return Ok(());
    };
    let circle = std::iter::successors(Some(inside), |at| follow(at).filter(|&next| next != inside));
    let circle: Vec<_> = circle.map(|at| &edges[at]).collect();
    let rules_out =
        |first: &Name, second: &Name| needs(first).any(|need| need.negated().completed_quest() == Some(second));
    let reasons = match circle[..] {
        [(first, second, _), _] if rules_out(first, second) && rules_out(second, first) => {
            format!("{} and {} rule each other out", title(first), title(second))
        }
        _ => listed(circle.iter().map(|edge| &edge.2)),
    };
    Err(conflict(format!("These quests cannot all be in one storyline: {reasons}."), &edges[inside].0))
}
