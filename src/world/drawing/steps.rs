//! Adding, casting and deleting steps.

use super::{End, Refusal, fresh_slot};
use crate::world::{
    Action, Call, Condition, GOAL, Index, Item, Kind, Link, Name, Param, Refinement, Step, World, is_variable, loose,
    valid_name,
};

/// What a new step does.
#[derive(Clone, Debug, PartialEq)]
pub enum Newcomer {
    Action(Name),
    Quest(Name),
    /// An action that does not exist yet, by its sentence.
    NewAction(String),
}

impl Index<'_> {
    /// What a new step has in a slot: the obvious filler, or else an open slot, which is added to `slots`.
    pub(super) fn first_filler(
        &self,
        canvas: &Item,
        action: &Action,
        param: &Param,
        slots: &mut Vec<Param>,
        used: &[Name],
    ) -> Name {
        let is_actor = action.actor.as_ref() == Some(&param.name);
        let obvious = if canvas.kind == Kind::Storyline {
            let fitting: Vec<_> =
                self.world.objects.iter().filter(|object| self.is_a(&object.kind, &param.kind)).collect();
            fitting.iter().find(|object| fitting.len() == 1 || is_actor && object.player).map(|object| &object.name)
        } else {
            let fitting = slots.iter().filter(|slot| self.is_a(&slot.kind, &param.kind));
            fitting
                .clone()
                .find(|slot| slot.name == param.name)
                .or(fitting.clone().find(|_| is_actor))
                .map(|slot| &slot.name)
        };
        let obvious = obvious.filter(|name| !used.contains(name)).cloned();
        obvious.unwrap_or_else(|| {
            slots.push_mut(Param::new(fresh_slot(&param.name, slots), param.kind.clone())).name.clone()
        })
    }
}

impl World {
    /// An id that no step of this drawing has, or had before its last adaptation.
    pub(super) fn fresh_step_id(&self, canvas: &Item) -> Name {
        let origin = self
            .storyline(&canvas.name)
            .filter(|_| canvas.kind == Kind::Storyline)
            .and_then(|storyline| storyline.origin.as_ref());
        let old = origin
            .into_iter()
            .flat_map(|origin| &origin.changes)
            .filter_map(|change| change.step.strip_prefix('s')?.parse::<u32>().ok());
        format!("s{}", 1 + self.plot(canvas).map_or(0, |plot| plot.last_number()).max(old.max().unwrap_or(0).into()))
            .into()
    }

    pub fn add_step(&mut self, canvas: &Item, newcomer: &Newcomer) -> Result<Name, Refusal> {
        let (call, quest) = match newcomer {
            Newcomer::Action(name) => (Call { name: name.clone(), args: Vec::new() }, None),
            Newcomer::Quest(name) => {
                (self.quest(name).ok_or("That quest no longer exists.")?.call.clone(), Some(name.clone()))
            }
            Newcomer::NewAction(text) => {
                let name = valid_name(&loose(&text.replace(['(', ')', ',', '{', '}', '?'], " ")))
                    .map_err(|error| error.to_string())?;
                let slots = Index::new(self).slots(canvas);
                let subject = slots.iter().find(|slot| text.trim().starts_with(&format!("{{{}}}", &slot.name[1..])));
                let actor =
                    subject.map(|slot| &slot.name).or(self.player().filter(|_| canvas.kind != Kind::Frame)).cloned();
                let mut action = Action {
                    name: self.fresh_name(Kind::Action, &name),
                    actor,
                    scripted: canvas.kind == Kind::Frame,
                    text: text.trim().to_owned(),
                    ..Action::default()
                };
                action.adopt_slots(&slots);
                (Call { name: self.actions.push_mut(action).name.clone(), args: Vec::new() }, None)
            }
        };
        let index = Index::new(self);
        let action = index.action(&call.name).ok_or_else(|| format!("There is no action called `{}`.", call.name))?;
        let (mut slots, mut args) = (index.open_slots(canvas), Vec::new());
        let known = slots.len();
        for (at, param) in action.params.iter().enumerate() {
            let cast = call.args.get(at).filter(|arg| !is_variable(arg)).cloned();
            args.push(cast.unwrap_or_else(|| index.first_filler(canvas, action, param, &mut slots, &args)));
        }
        let step = Step { id: self.fresh_step_id(canvas), call: Call { args, ..call }, quest, ..Step::default() };
        let id = step.id.clone();
        self.cast_mut(canvas).into_iter().for_each(|cast| cast.extend(slots.split_off(known)));
        self.drawing(canvas)?.steps.push(step);
        self.want_quest(canvas, &id);
        self.decompose_if_plain(canvas, &id, 0);
        Ok(id)
    }

    /// Makes a storyline's ending need the quest that a step is.
    pub(super) fn want_quest(&mut self, canvas: &Item, id: &Name) {
        let quest = self
            .plot(canvas)
            .and_then(|plot| self.quest(plot.step(id)?.quest.as_ref()?))
            .filter(|_| canvas.kind == Kind::Storyline)
            .cloned();
        if let Some((quest, plot)) = quest.zip(self.plot_mut(canvas)) {
            let condition = Condition::quest_complete(&quest.name);
            [condition.clone()].into_iter().chain(quest.goals).for_each(|goal| plot.apply(&Refinement::Want(goal)));
            if !plot.links.iter().any(|link| link.to == GOAL && link.condition == condition) {
                plot.links.push(Link { from: id.clone(), to: GOAL.into(), condition });
            }
        }
    }

    /// Adds a step at the loose end of a wire, and links it. A new action gets the need or effect that the wire asks for.
    pub fn add_linked_step(
        &mut self,
        canvas: &Item,
        newcomer: &Newcomer,
        held: &End,
        is_giver: bool,
    ) -> Result<Name, Refusal> {
        let id = self.add_step(canvas, newcomer)?;
        let Some(condition) = &held.condition else {
            let (before, after) = if is_giver { (&id, &held.card) } else { (&held.card, &id) };
            return self.order(canvas, before, after, false).map(|()| id.clone());
        };
        if matches!(newcomer, Newcomer::NewAction(_)) {
            self.teach(canvas, &id, condition, is_giver);
        } else if let Some(step) = self.plot(canvas).and_then(|plot| plot.step(&id)).filter(|step| step.quest.is_none())
        {
            // The wire knows better than the first guess at the cast.
            let (index, slots) = (Index::new(self), Index::new(self).open_slots(canvas));
            let action = index.action(&step.call.name).ok_or("That action no longer exists.")?;
            let cast = index.cast_to_fit(action, condition, is_giver, &slots).unwrap_or_default();
            cast.iter().try_for_each(|(at, filler)| self.set_argument(canvas, &id, *at, filler))?;
        }
        let new = End { card: id.clone(), condition: None };
        if is_giver { self.connect(canvas, &new, held) } else { self.connect(canvas, held, &new) }.map(|()| id)
    }

    /// Gives a step's action a further effect or need, said in the drawing's terms. No other step may do that action.
    pub(super) fn teach(&mut self, canvas: &Item, id: &Name, condition: &Condition, is_effect: bool) -> Option<()> {
        let slots = Index::new(self).open_slots(canvas);
        let mut call = self.plot(canvas)?.step(id)?.call.clone();
        let action = self.action_mut(&call.name)?;
        let own = condition.map_args(|arg| {
            match (call.args.iter().position(|other| other == arg), slots.iter().find(|slot| slot.name == *arg)) {
                (Some(at), _) if at < action.params.len() => action.params[at].name.clone(),
                (None, Some(slot)) => {
                    call.args.push(arg.clone());
                    action.params.push_mut(Param::new(fresh_slot(arg, &action.params), slot.kind.clone())).name.clone()
                }
                _ => arg.clone(),
            }
        });
        (if is_effect { &mut action.gives } else { &mut action.needs }).push(own);
        self.plot_mut(canvas)?.step_mut(id)?.call = call;
        Some(())
    }

    /// Links two cards. A step that has no use for the effect comes to need it, if that changes no other step.
    pub fn connect_or_teach(&mut self, canvas: &Item, from: &End, to: &End) -> Result<(), Refusal> {
        let Err(refusal) = self.connect(canvas, from, to) else { return Ok(()) };
        let step =
            self.plot(canvas).and_then(|plot| plot.step(&to.card)).filter(|step| !Index::new(self).is_abstract(step));
        let uses = |step: &&Step| self.count_uses(Kind::Action, &step.call.name);
        let (Some(effect), None, Some(1)) = (&from.condition, &to.condition, step.as_ref().map(uses)) else {
            return Err(refusal);
        };
        let mut taught = self.clone();
        taught.teach(canvas, &to.card, effect, false);
        taught.connect(canvas, from, to)?;
        *self = taught;
        Ok(())
    }

    pub fn set_argument(&mut self, canvas: &Item, id: &Name, at: usize, filler: &Name) -> Result<(), Refusal> {
        let plot = self.drawing(canvas)?;
        let old = plot.step(id).and_then(|step| step.call.args.get(at)).ok_or("That step has no such slot.")?.clone();
        let family: Vec<Name> = plot.with_descendants([id.clone()]).into_iter().collect();
        let is_shared = plot.steps.iter().any(|step| !family.contains(&step.id) && step.call.args.contains(&old));
        let is_the_frames =
            self.frame(&canvas.name).is_some_and(|frame| canvas.kind == Kind::Frame && frame.is_hardware(&old));
        let is_own_slot = is_variable(&old)
            && self.cast_mut(canvas).is_none_or(|cast| !is_shared && cast.iter().any(|slot| slot.name == old));
        if is_own_slot && !is_the_frames && old != *filler {
            self.fill_slot(canvas, &old, filler);
            return Ok(());
        }
        let plot = self.drawing(canvas)?;
        let swap = |name: &mut Name| *name = if *name == old { filler.clone() } else { name.clone() };
        for step in plot.steps.iter_mut().filter(|step| family.contains(&step.id)) {
            if step.id == *id { swap(&mut step.call.args[at]) } else { step.call.args.iter_mut().for_each(swap) }
        }
        let inner = plot.links.iter_mut().filter(|link| family.contains(&link.from) && family.contains(&link.to));
        inner.flat_map(|link| &mut link.condition.args).for_each(swap);
        self.cut_stale_links(canvas, &family);
        Ok(())
    }

    /// Deletes cards with all that is inside them alone. A quest takes its goals along.
    pub fn delete_cards(&mut self, canvas: &Item, cards: &[Name]) -> Result<(), Refusal> {
        let quests = self.quests.clone();
        let plot = self.drawing(canvas)?;
        let mut gone = plot.with_descendants(cards.iter().filter(|id| plot.step(id).is_some()).cloned());
        while let Some(shared) = plot.steps.iter().find(|step| {
            gone.contains(&step.id)
                && !cards.contains(&step.id)
                && step.parents.iter().any(|parent| !gone.contains(parent))
        }) {
            gone.remove(&shared.id);
        }
        let (going, staying): (Vec<&Step>, Vec<&Step>) =
            plot.steps.iter().filter(|step| step.quest.is_some()).partition(|step| gone.contains(&step.id));
        let goals_of = |steps: &[&Step]| -> Vec<Condition> {
            let quests =
                quests.iter().filter(|quest| steps.iter().any(|step| step.quest.as_ref() == Some(&quest.name)));
            quests
                .flat_map(|quest| quest.goals.iter().cloned().chain([Condition::quest_complete(&quest.name)]))
                .collect()
        };
        let (dropped, kept) = (goals_of(&going), goals_of(&staying));
        dropped.into_iter().filter(|goal| !kept.contains(goal)).for_each(|goal| plot.apply(&Refinement::Unwant(goal)));
        plot.remove_steps(|id| gone.contains(id));
        self.stickies.retain(|sticky| sticky.on != *canvas || !cards.contains(&sticky.id));
        self.positions
            .retain(|position| position.0 != *canvas || !gone.contains(&position.1) && !cards.contains(&position.1));
        Ok(())
    }
}

impl Index<'_> {
    /// The arguments, by place, that would let an action give a condition, or need it.
    pub fn cast_to_fit(
        &self,
        action: &Action,
        condition: &Condition,
        is_giver: bool,
        slots: &[Param],
    ) -> Option<Vec<(usize, Name)>> {
        let cast = |own: &Condition| {
            ((&own.predicate, own.holds) == (&condition.predicate, condition.holds)).then_some(())?;
            let mut cast = Vec::new();
            for (term, arg) in own.args.iter().zip(&condition.args) {
                match (action.params.iter().position(|param| param.name == *term), self.type_of(arg, slots)) {
                    (Some(at), Some(kind)) if self.is_a(kind, &action.params[at].kind) => cast.push((at, arg.clone())),
                    (Some(at), Some(kind)) if is_variable(arg) && self.is_a(&action.params[at].kind, kind) => {}
                    (None, _) if term == arg || is_variable(arg) => {}
                    _ => return None,
                }
            }
            Some(cast)
        };
        (if is_giver { &action.gives } else { &action.needs }).iter().find_map(cast)
    }
}
