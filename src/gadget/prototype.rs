//! A usage frame, compiled for projection.

use crate::plan::{Domain, Literal, Term, Terms, TypeId};
use crate::world::{Condition, Frame, GOAL, Index, Name, Step};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Performer {
    Person,
    /// The device or one of its parts.
    Device,
    Nature,
}

/// A condition of the prototype, and the step that gives it. `None` is the start.
#[derive(Clone, Debug, PartialEq)]
pub struct Counterpart {
    pub prototype: usize,
    pub literal: Literal,
    pub giver: Option<usize>,
}

pub struct ModelStep<'w> {
    pub drawn: &'w Step,
    pub schema: usize,
    pub args: Terms,
    pub needs: Vec<Counterpart>,
    pub gives: Vec<Literal>,
    pub performer: Performer,
    pub closes: Option<usize>,
}

pub struct Prototype<'w> {
    pub frame: &'w Frame,
    pub slots: Vec<TypeId>,
    pub device: usize,
    pub steps: Vec<ModelStep<'w>>,
    pub purposes: Vec<Counterpart>,
    pub orderings: Vec<(usize, usize)>,
}

impl<'w> Prototype<'w> {
    /// `None` for a frame with no device, and for a kept gadget, which is no everyday object.
    pub fn new(index: &Index<'w>, domain: &Domain, frame: &'w Frame, number: usize) -> Option<Self> {
        let device = frame.cast.iter().position(|slot| Some(&slot.name) == frame.device.as_ref())?;
        if index.world.gadget(&frame.name).is_some() {
            return None;
        }
        let plot = &frame.plot;
        let numbering = plot.numbering();
        let at = |id: &Name| numbering.get(id.as_str()).copied();
        let counterpart = |needer: &Name, need: &Condition| {
            let drawn = plot.links.iter().find(|link| link.to == *needer && link.condition == *need);
            let evident = || {
                plot.steps
                    .iter()
                    .position(|step| step.id != *needer && step.closes.is_none() && index.gives(step).contains(need))
            };
            let giver = drawn.map_or_else(|| evident().filter(|_| !plot.initial.contains(need)), |link| at(&link.from));
            Counterpart { prototype: number, literal: domain.literal(need, &frame.cast), giver }
        };
        let model = |step: &'w Step| ModelStep {
            drawn: step,
            schema: domain.schema_of(step),
            args: step.call.args.iter().map(|arg| domain.term(arg, &frame.cast)).collect(),
            needs: index.needs(step).iter().map(|need| counterpart(&step.id, need)).collect(),
            gives: index.gives(step).iter().map(|effect| domain.literal(effect, &frame.cast)).collect(),
            performer: match index.actor(step) {
                Some(actor) if frame.is_hardware(&actor) => Performer::Device,
                Some(actor) if index.type_of(&actor, &frame.cast).is_some_and(|kind| index.is_person(kind)) => {
                    Performer::Person
                }
                _ => Performer::Nature,
            },
            closes: step.closes.as_ref().and_then(at),
        };
        Some(Self {
            frame,
            slots: frame.cast.iter().map(|slot| domain.type_id(&slot.kind)).collect(),
            device,
            steps: plot.steps.iter().map(model).collect(),
            purposes: plot.goal.iter().map(|purpose| counterpart(&GOAL.into(), purpose)).collect(),
            orderings: plot.orderings.iter().filter_map(|order| at(&order.before).zip(at(&order.after))).collect(),
        })
    }

    pub fn is_hardware(&self, slot: usize) -> bool {
        self.frame.is_hardware(&self.frame.cast[slot].name)
    }

    /// The slot of someone who only works the device, and so might as well use it on themselves.
    pub fn handler(&self, domain: &Domain) -> Option<usize> {
        let mut actors = (0..self.slots.len()).filter(|&slot| self.acts(domain, slot));
        let only = actors.next().filter(|_| actors.next().is_none())?;
        self.purposes
            .iter()
            .all(|purpose| !purpose.literal.args.contains(&crate::plan::Term::variable(only)))
            .then_some(only)
    }

    /// Whether a person acts from this slot.
    pub fn acts(&self, domain: &Domain, slot: usize) -> bool {
        let actor = |step: &ModelStep| domain.schemas[step.schema].actor.map(|actor| actor.filled(&step.args));
        self.steps.iter().any(|step| step.performer == Performer::Person && actor(step) == Some(Term::variable(slot)))
    }

    /// What it can be retrieved for: its purposes, then what else the device does. The flag marks a purpose.
    pub fn uses(&self, number: usize) -> Vec<(Counterpart, bool)> {
        let mut uses: Vec<_> = self
            .purposes
            .iter()
            .filter(|purpose| purpose.giver.is_some())
            .map(|purpose| (purpose.clone(), true))
            .collect();
        for (at, step) in self
            .steps
            .iter()
            .enumerate()
            .filter(|(_, step)| step.performer == Performer::Device && step.closes.is_none())
        {
            let others =
                step.gives.iter().filter(|effect| self.purposes.iter().all(|purpose| purpose.literal != **effect));
            uses.extend(
                others
                    .map(|effect| (Counterpart { prototype: number, literal: effect.clone(), giver: Some(at) }, false)),
            );
        }
        uses
    }
}
