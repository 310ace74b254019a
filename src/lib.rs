//! Questwright invents gadgets by analogy and adapts quest storylines. This is the library behind its editor and
//! its command line. A game needs none of the editor: depend on it with `default-features = false`.
//!
//! ```
//! use questwright::{adapt, jobs::Playtest, samples, world::Index};
//!
//! let world = samples::find("witch_hunt.ron").unwrap().world();
//! let (storyline, profile) = (&world.storylines[0], &world.profiles[0]);
//! let mut search = adapt::adapt(&world, storyline, profile, adapt::Settings::default());
//! // A game does this once a frame. A unit of work is about a microsecond.
//! let results = loop {
//!     if let Some(result) = search.advance(2_000) {
//!         break result.unwrap();
//!     }
//! };
//! let mut play = Playtest::new(&Index::new(&world), &results[0].outcome.plot);
//! while let Some(&step) = play.open().first() {
//!     play.take(step);
//! }
//! assert!(play.is_over());
//! ```

pub mod adapt;
pub mod analogy;
pub mod check;
pub mod cli;
#[cfg(feature = "editor")]
pub mod editor;
pub mod formats;
pub mod gadget;
pub mod jobs;
pub mod layout;
pub mod plan;
pub mod samples;
pub mod search;
pub mod store;
pub mod world;
