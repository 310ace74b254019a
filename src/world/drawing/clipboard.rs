//! Copying cards, within a world or to another, with all that they rely on.

use rustc_hash::FxHashMap;

use super::Refusal;
use crate::world::{Frame, Index, Item, Kind, Name, Position, Sticky, World, fresh_name, is_variable};

/// The name of the frame that holds the copied cards.
const CLIPPING: &str = "copied cards";

fn clipping() -> Item {
    Item::new(Kind::Frame, CLIPPING)
}

impl World {
    /// A small world with the cards in one frame. `corner` says where each card is.
    pub fn copy_cards(
        &self,
        canvas: &Item,
        cards: &[Name],
        corner: impl Fn(&Name) -> Option<(i32, i32)>,
    ) -> Option<World> {
        let mut plot = self.plot(canvas)?.clone();
        let chosen = plot.with_descendants(cards.iter().filter(|id| plot.step(id).is_some()).cloned());
        plot.remove_steps(|id| !chosen.contains(id));
        (plot.initial, plot.goal) = (Vec::new(), Vec::new());
        let mut cast = Index::new(self).open_slots(canvas);
        cast.retain(|slot| plot.steps.iter().any(|step| step.call.args.contains(&slot.name)));
        let mut whole = World { storylines: Vec::new(), positions: Vec::new(), stickies: Vec::new(), ..self.clone() };
        whole.frames.insert(0, Frame { name: CLIPPING.into(), cast, plot, ..Frame::default() });
        let mut part = World { version: 1, ..whole.extract([clipping()]) };
        let stickies = self.stickies.iter().filter(|sticky| sticky.on == *canvas && cards.contains(&sticky.id));
        part.stickies.extend(stickies.map(|sticky| Sticky { on: clipping(), ..sticky.clone() }));
        for id in chosen.iter().chain(cards) {
            corner(id).into_iter().for_each(|(x, y)| part.place(&clipping(), id, x, y));
        }
        (!chosen.is_empty() || !part.stickies.is_empty()).then_some(part)
    }

    /// Pastes with the top left card at a place, and returns the new cards.
    pub fn paste_cards(&mut self, canvas: &Item, mut part: World, (x, y): (i32, i32)) -> Result<Vec<Name>, Refusal> {
        let Frame { cast, mut plot, .. } = part.frame(CLIPPING).cloned().ok_or("The clipboard holds no cards.")?;
        let (positions, stickies) = (std::mem::take(&mut part.positions), std::mem::take(&mut part.stickies));
        part.frames.retain(|frame| frame.name != CLIPPING);
        part.objects.iter_mut().for_each(|object| object.player &= self.player().is_none());
        self.absorb(part);
        if canvas.kind != Kind::Storyline {
            let nested: Vec<Name> =
                plot.steps.iter().filter(|step| !step.parents.is_empty()).map(|step| step.id.clone()).collect();
            plot.remove_steps(|id| nested.contains(id));
            plot.steps.iter_mut().for_each(|step| step.recipe = None);
        }
        let mut known = Index::new(self).open_slots(canvas);
        let mut renamed: FxHashMap<Name, Name> = FxHashMap::default();
        for slot in cast {
            // In a storyline, the copy's open slots are its own.
            let name =
                if canvas.kind == Kind::Storyline { super::fresh_slot(&slot.name, &known) } else { slot.name.clone() };
            renamed.insert(slot.name.clone(), name.clone());
            if known.iter().all(|other| other.name != name) {
                let slot = known.push_mut(crate::world::Param { name, ..slot }).clone();
                self.cast_mut(canvas).into_iter().for_each(|cast| cast.push(slot.clone()));
            }
        }
        plot.substitute(|arg| renamed.get(arg).filter(|_| is_variable(arg)).cloned());
        let first: u64 = self.fresh_step_id(canvas)[1..].parse().unwrap_or(1);
        let mut ids: FxHashMap<Name, Name> = plot
            .steps
            .iter()
            .zip(first..)
            .map(|(step, number)| (step.id.clone(), format!("s{number}").into()))
            .collect();
        let mut pasted: Vec<Name> = plot.steps.iter().map(|step| ids[&step.id].clone()).collect();
        let mentions = plot
            .steps
            .iter_mut()
            .flat_map(|step| step.parents.iter_mut().chain(&mut step.closes).chain([&mut step.id]));
        let ends = plot.links.iter_mut().flat_map(|link| [&mut link.from, &mut link.to]);
        let ordered = plot.orderings.iter_mut().flat_map(|order| [&mut order.before, &mut order.after]);
        mentions.chain(ends).chain(ordered).for_each(|id| *id = ids.get(id).unwrap_or(id).clone());
        let target = self.drawing(canvas)?;
        target.steps.append(&mut plot.steps);
        target.links.append(&mut plot.links);
        target.orderings.append(&mut plot.orderings);
        pasted.iter().for_each(|id| self.want_quest(canvas, id));
        for sticky in stickies {
            ids.insert(sticky.id, pasted.push_mut(self.add_sticky(canvas, sticky.text)).clone());
        }
        let (left, top) =
            positions.iter().fold((i32::MAX, i32::MAX), |(left, top), at| (left.min(at.2), top.min(at.3)));
        for Position(_, old, from_x, from_y) in positions {
            ids.get(&old).into_iter().for_each(|id| {
                self.place(
                    canvas,
                    id,
                    x.saturating_add(from_x.saturating_sub(left)),
                    y.saturating_add(from_y.saturating_sub(top)),
                )
            });
        }
        Ok(pasted)
    }

    pub fn add_sticky(&mut self, canvas: &Item, text: String) -> Name {
        let is_step = |id: &str| self.plot(canvas).is_some_and(|plot| plot.step(id).is_some());
        let id = fresh_name("note", |id| {
            is_step(id) || self.stickies.iter().any(|sticky| sticky.on == *canvas && sticky.id == id)
        });
        self.stickies.push(Sticky { on: canvas.clone(), id: id.clone(), text });
        id
    }
}
