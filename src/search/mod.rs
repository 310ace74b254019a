//! Search: a budget of work, best-first refinement, grounding, and the forward scout.

mod best_first;
mod meter;

pub use best_first::{Cost, Ending, Reached, Refiner, best_first};
pub use meter::{Meter, Search, Spent};
