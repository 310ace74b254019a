//! Proves that no storyline exists, and says why in story terms.

use super::agenda::Stance;
use super::scouting::{Expedition, Lost};
use super::{Failure, Verdict};
use crate::plan::{GOAL, Literal, Term};
use crate::search::{Meter, Reach, Task, bind, known_objects};
use crate::world::{Call, Condition, Item, Kind, Name, Step, THING, capitalised, listed, words};

const LONGEST_CHAIN: usize = 10;
const MOST_LOOKS: usize = 2_000;
/// The work allowed for one look at whether a few goals conflict, and for all such looks.
const ONE_PROOF: u64 = 150_000;
const ALL_PROOFS: u64 = 2_000_000;

/// A run of reasons that ends in something that nothing brings about.
#[derive(Default)]
struct Chain {
    sentences: Vec<String>,
    missing: Vec<Condition>,
    place: Option<Item>,
    /// Higher where the reason tells the author less.
    dullness: usize,
}

struct Inquest<'e> {
    expedition: &'e Expedition<'e>,
    reach: Reach,
    trail: Vec<Condition>,
    looks: usize,
}

impl Expedition<'_> {
    pub async fn why_impossible(&self, is_proved: bool, meter: &Meter) -> Option<Box<Failure>> {
        let stance = Stance { starts_afresh: true, may_bring_quests: true, ..Stance::default() };
        let goal = &self.draft.plan.steps[GOAL].body.needs;
        let agenda = self.story.agenda(&self.draft, &stance, goal)?;
        let task = Task::new(self.story.domain, &self.grounding, &agenda, meter).await.ok()?;
        let mut inquest = Inquest { expedition: self, reach: task.reach(), trail: Vec::new(), looks: 0 };
        if !inquest.reach.has_ending {
            let stuck_root = agenda.roots.iter().find_map(|root| {
                let slots: Vec<_> = root.args.iter().map(|arg| arg.as_object()).collect();
                (!inquest.can_happen(root.schema, &slots)).then(|| inquest.blocked(root.schema, slots))
            });
            let chain = stuck_root.or_else(|| {
                let goal = goal.iter().find(|goal| inquest.matches(goal, &[], &[]).is_empty())?;
                Some(inquest.lacking("The ending".to_owned(), goal, &[], &[]))
            });
            let Chain { sentences, missing, place, .. } = chain.unwrap_or_default();
            let message = format!("No storyline can meet these requirements. {}", sentences.join(" "));
            return Some(Box::new(Failure { missing, ..*Failure::new(Verdict::Impossible, message.trim(), place) }));
        }
        let conflict = self.smallest_conflict(&stance, is_proved, &meter.allowing(ALL_PROOFS)).await?;
        let (index, domain) = (self.story.index, self.story.domain);
        let missing: Vec<Condition> =
            conflict.iter().map(|goal| domain.condition(goal, |term| domain.name(term))).collect();
        let clauses = listed(missing.iter().map(|goal| format!("that {}", index.clause(goal))));
        let has_pins = self.draft.plan.steps.iter().any(|step| step.is_pinned);
        let pins = if has_pins { ", with the pinned steps kept" } else { "" };
        let message = match missing.len() {
            0 => "No order of events holds all the steps that are pinned or that matter in themselves.".to_owned(),
            1 => format!(
                "No order of events brings about {clauses}{pins}: each way there uses up or undoes something else that it needs."
            ),
            _ => format!("These cannot all hold at the ending{pins}: {clauses}. Drop one of them."),
        };
        let place =
            missing.iter().find_map(Condition::completed_quest).map(|quest| Item::new(Kind::Quest, quest.clone()));
        let place = place.or(Some(self.story.canvas.clone()));
        Some(Box::new(Failure { missing, ..*Failure::new(Verdict::Impossible, message, place) }))
    }

    async fn conflicts(&self, stance: &Stance, goals: &[Literal], meter: &Meter) -> bool {
        matches!(self.route(stance, goals, &meter.allowing(ONE_PROOF)).await, Err(Lost::Proved))
    }

    /// Where the whole was too large to search, a new goal with one other may not be.
    async fn smallest_conflict(&self, stance: &Stance, is_proved: bool, meter: &Meter) -> Option<Vec<Literal>> {
        let plan = &self.draft.plan;
        let goal = &plan.steps[GOAL].body.needs;
        let mut conflict = is_proved.then(|| goal.clone());
        let new: Vec<&Literal> = plan.open.iter().filter(|(id, _)| *id == GOAL).map(|(_, at)| &goal[*at]).collect();
        let pairs: Vec<Vec<Literal>> =
            new.into_iter().flat_map(|new| goal.iter().map(move |other| vec![new.clone(), other.clone()])).collect();
        for pair in pairs {
            if conflict.is_none() && !meter.is_spent() && self.conflicts(stance, &pair, meter).await {
                conflict = Some(pair);
            }
        }
        let mut conflict = conflict?;
        for at in (0..conflict.len()).rev() {
            let rest = [&conflict[..at], &conflict[at + 1..]].concat();
            if self.conflicts(stance, &rest, meter).await {
                conflict = rest;
            }
        }
        Some(conflict)
    }
}

impl Inquest<'_> {
    fn can_happen(&self, schema: usize, slots: &[Option<u32>]) -> bool {
        let fits = |args: &[u32]| slots.iter().zip(args).all(|(slot, arg)| slot.is_none_or(|slot| slot == *arg));
        self.reach.deeds.iter().any(|(other, args)| *other == schema && fits(args))
    }

    /// The ways to fill the slots so that a need could hold.
    fn matches(&self, need: &Literal, kinds: &[usize], slots: &[Option<u32>]) -> Vec<Vec<Option<u32>>> {
        let (domain, grounding) = (self.expedition.story.domain, &self.expedition.grounding);
        if !need.holds {
            let always_holds = known_objects(&need.args, slots).is_some_and(|objects| {
                let is_fixed = !domain.is_fluent[need.predicate as usize]
                    && grounding.facts.contains(&(need.predicate, objects.clone()));
                is_fixed || self.reach.never.contains(&(need.predicate, objects, false))
            });
            return Vec::from_iter((!always_holds).then(|| slots.to_vec()));
        }
        let facts = grounding.facts.iter().filter(|(predicate, objects)| {
            *predicate == need.predicate && !self.reach.never.contains(&(*predicate, objects.clone(), true))
        });
        let filled = |objects: &[u32]| {
            let mut slots = slots.to_vec();
            bind(domain, kinds, &mut slots, &need.args, objects).then_some(slots)
        };
        facts.filter_map(|(_, objects)| filled(objects)).collect()
    }

    fn names(&self, schema: usize, slots: &[Option<u32>]) -> Vec<Name> {
        let story = self.expedition.story;
        let params =
            story.index.action(&story.domain.schemas[schema].action).into_iter().flat_map(|action| &action.params);
        params
            .zip(slots)
            .map(|(param, slot)| slot.map_or(param.name.clone(), |object| story.domain.name(Term::object(object))))
            .collect()
    }

    fn title(&self, schema: usize, slots: &[Option<u32>]) -> (String, Item) {
        let (story, action) = (self.expedition.story, &self.expedition.story.domain.schemas[schema]);
        let call = Call { name: action.action.clone(), args: self.names(schema, slots) };
        let place = action
            .quest
            .clone()
            .map_or(Item::new(Kind::Action, call.name.clone()), |quest| Item::new(Kind::Quest, quest));
        (format!("“{}”", story.index.title(&Step { call, quest: action.quest.clone(), ..Step::default() })), place)
    }

    /// Why a schema can never happen with these slots.
    fn blocked(&mut self, at: usize, mut slots: Vec<Option<u32>>) -> Chain {
        let story = self.expedition.story;
        let (domain, schema) = (story.domain, &story.domain.schemas[at]);
        for (term, object) in
            schema.rules.iter().filter(|rule| rule.2).filter_map(|&(a, b, _)| a.as_variable().zip(b.as_object()))
        {
            slots[term].get_or_insert(object);
        }
        let (title, place) = self.title(at, &slots);
        let end = |sentence: String, dullness| Chain {
            sentences: vec![sentence],
            place: Some(place.clone()),
            dullness,
            ..Chain::default()
        };
        if story.is_unwanted[at] {
            return end(format!("You {} {title}.", if schema.quest.is_some() { "removed" } else { "forbade" }), 0);
        }
        let mut needs: Vec<&Literal> = schema.needs.iter().collect();
        while let Some((next, ways)) = needs
            .iter()
            .map(|need| self.matches(need, &schema.params, &slots))
            .enumerate()
            .min_by_key(|(_, ways)| ways.len())
        {
            let need = needs.remove(next);
            let Some(way) = ways.into_iter().next() else {
                let mut chain = self.lacking(self.title(at, &slots).0, need, &self.names(at, &slots), &slots);
                for param in story.index.action(&schema.action).into_iter().flat_map(|action| &action.params) {
                    let anything = if param.kind == THING {
                        "something".to_owned()
                    } else {
                        format!("some {}", words(&param.kind))
                    };
                    chain.sentences[0] =
                        capitalised(&chain.sentences[0].replace(&story.index.label(&param.name), &anything));
                }
                chain.place.get_or_insert(place);
                return chain;
            };
            slots = way;
        }
        let mut chains = Vec::new();
        let is_shallow = self.trail.len() < LONGEST_CHAIN;
        for recipe in schema.recipes.iter().map(|&recipe| &domain.recipes[recipe]).filter(|_| is_shallow) {
            let cast = |arg: &Term| arg.as_object().or_else(|| *slots.get(arg.as_variable()?)?);
            let mut children =
                recipe.children.iter().map(|child| (child.schema, child.args.iter().map(cast).collect::<Vec<_>>()));
            let stuck = children.find(|(child, slots)| !self.can_happen(*child, slots));
            let stuck = stuck.filter(|(child, _)| *child != at);
            self.trail.push(Condition::default());
            chains.extend(
                stuck
                    .filter(|_| self.may_look())
                    .map(|(child, slots)| (self.title(child, &slots).0, self.blocked(child, slots))),
            );
            self.trail.pop();
        }
        match chains.into_iter().min_by_key(|(_, chain)| chain.dullness) {
            Some((child, mut chain)) => {
                let how =
                    if schema.recipes.len() > 1 { "None of its recipes can be carried out. One" } else { "Its recipe" };
                chain.sentences.insert(0, format!("{title} cannot be done. {how} takes {child}."));
                chain
            }
            None if schema.is_abstract && schema.recipes.is_empty() => end(format!("{title} has no recipe."), 0),
            None if domain.recurs(at) => end(format!("{title} never ends: each way to do it takes it again."), 1),
            None if schema.is_abstract => end(format!("No recipe of {title} can be cast so that it delivers."), 1),
            None if !story.is_free(at) => end(format!("{title} would do it, but may only happen inside a recipe."), 1),
            None => end(format!("{title} would do it, but no one and nothing fits its slots."), 3),
        }
    }

    fn may_look(&mut self) -> bool {
        self.looks += 1;
        self.looks < MOST_LOOKS
    }

    /// Why nothing can meet a need.
    fn lacking(&mut self, needer: String, need: &Literal, names: &[Name], slots: &[Option<u32>]) -> Chain {
        let (index, domain) = (self.expedition.story.index, self.expedition.story.domain);
        let condition =
            domain.condition(need, |term| term.as_variable().map_or(domain.name(term), |slot| names[slot].clone()));
        let sentence = format!("{} needs that {}.", capitalised(&needer), index.clause(&condition));
        if self.trail.contains(&condition) || self.trail.len() >= LONGEST_CHAIN || !self.may_look() {
            return Chain {
                sentences: vec![sentence, "That cannot be had first.".to_owned()],
                dullness: 4,
                ..Chain::default()
            };
        }
        self.trail.push(condition.clone());
        let objects: Vec<_> =
            need.args.iter().map(|arg| arg.as_object().or_else(|| slots[arg.as_variable()?])).collect();
        let mut chains = Vec::new();
        for (at, schema) in domain.schemas.iter().enumerate() {
            for (_, effect) in schema.own_effects().filter(|(_, effect)| effect.is_like(need)) {
                let mut slots = vec![None; schema.params.len()];
                let mut known = effect.args.iter().zip(&objects).filter_map(|(&term, object)| Some((term, (*object)?)));
                if known.all(|(term, object)| bind(domain, &schema.params, &mut slots, &[term], &[object])) {
                    chains.push(self.blocked(at, slots));
                }
            }
        }
        self.trail.pop();
        let mut chain =
            chains.into_iter().min_by_key(|chain| (chain.dullness, chain.sentences.len())).unwrap_or_else(|| Chain {
                sentences: vec!["That is not so at the start, and nothing brings it about.".to_owned()],
                dullness: 2 * usize::from(!domain.is_fluent[need.predicate as usize] && !condition.is_ground()),
                ..Chain::default()
            });
        chain.sentences.insert(0, sentence);
        chain.missing.insert(0, condition);
        chain
    }
}
