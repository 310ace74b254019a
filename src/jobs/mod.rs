//! Whole jobs that join the planners: gadgets in storylines, variants, playtests and the stuck check.

mod free_play;
mod invention;
mod playtest;
mod stuck;
mod variants;

pub use free_play::{Game, Turn};
pub use invention::{Invented, adapt_inventing, last_resorts};
pub use playtest::Playtest;
pub use stuck::{STUCK_EFFORT, Stuck, stuck};
pub use variants::{MOST_VARIANTS, Variant, leverage, variants};
