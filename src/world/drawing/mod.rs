//! The edits that an author makes by drawing. Each leaves the world as it was if it returns a reason.

mod abstracting;
mod clipboard;
mod declaring;
mod generalising;
mod lifecycle;
mod links;
mod propagation;
mod recipes;
mod slots;
mod steps;

pub use declaring::Sort;
pub use links::End;
pub use steps::Newcomer;

use super::{Index, Item, Kind, Name, Param, Plot, World};

/// Why an edit was refused, in the author's terms.
pub type Refusal = String;

impl World {
    fn drawing(&mut self, canvas: &Item) -> Result<&mut Plot, Refusal> {
        self.plot_mut(canvas).ok_or_else(|| format!("The {canvas} no longer exists."))
    }

    /// The slots that a recipe or frame declares for itself.
    pub fn cast_mut(&mut self, canvas: &Item) -> Option<&mut Vec<Param>> {
        match canvas.kind {
            Kind::Recipe => self.recipe_mut(&canvas.name).map(|recipe| &mut recipe.cast),
            Kind::Frame => self.frame_mut(&canvas.name).map(|frame| &mut frame.cast),
            _ => None,
        }
    }

    pub fn canvases(&self) -> Vec<Item> {
        let of_kind = |kind| self.names(kind).into_iter().map(move |name| Item::new(kind, name.clone()));
        [Kind::Storyline, Kind::Recipe, Kind::Frame].into_iter().flat_map(of_kind).collect()
    }
}

impl Index<'_> {
    /// A canvas's slots. A storyline declares none, so its open slots take their types from the steps that have them.
    pub fn open_slots(&self, canvas: &Item) -> Vec<Param> {
        let mut slots = self.slots(canvas);
        let storyline = self.world.plot(canvas).filter(|_| canvas.kind == Kind::Storyline);
        let is_open = |step: &&super::Step| step.call.args.iter().any(|arg| super::is_variable(arg));
        for step in storyline.into_iter().flat_map(|plot| &plot.steps).filter(is_open) {
            let params = self.action(&step.call.name).into_iter().flat_map(|action| &action.params);
            for (arg, param) in step.call.args.iter().zip(params).filter(|(arg, _)| super::is_variable(arg)) {
                match slots.iter_mut().find(|slot| slot.name == *arg) {
                    Some(slot) if self.is_a(&param.kind, &slot.kind) => slot.kind.clone_from(&param.kind),
                    Some(_) => {}
                    None => slots.push(Param::new(arg.clone(), param.kind.clone())),
                }
            }
        }
        slots
    }
}

/// `?name`, numbered if that is taken.
fn fresh_slot(name: &str, taken: &[Param]) -> Name {
    super::fresh_name(&format!("?{}", name.trim_start_matches('?').replace([':', '='], "-")), |name| {
        taken.iter().any(|slot| slot.name == name)
    })
}
