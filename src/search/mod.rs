//! Search: a budget of work, best-first refinement, grounding, and the forward scout.

mod agenda;
mod best_first;
mod containers;
mod descent;
mod encoder;
mod fact_index;
mod free_play;
mod frontier;
mod goal_order;
mod ground;
mod landmarks;
mod meter;
mod methods;
mod novelty;
mod progression;
mod relaxed;
mod round;
mod route;
mod scout;
mod scripts;
mod soft_lock;
mod task;

pub use agenda::{Agenda, Ban, Beat, Deed, Prices, Root, STEP};
pub use best_first::{Cost, Ending, Reached, Refiner, best_first};
pub use descent::descend;
pub use free_play::{FreePlay, Happening, Rules, Situation};
pub use ground::{Grounding, Halt, bind, known_objects, objects_of};
pub use meter::{Meter, SLICE, Search, Spent};
pub use methods::GroundRecipe;
pub use relaxed::Reach;
pub use route::Stop;
pub use scout::{Scouted, scout};
pub use soft_lock::SoftLock;
pub use task::Task;
