//! Text in, text out: the world file, PDDL, and each export.

mod diagnostic;
pub mod export;
mod outline;
pub mod pddl;
pub mod picture;
mod world_file;

pub use diagnostic::{Diagnostic, source_text};
pub use outline::Outline;
pub use world_file::{FORMAT_VERSION, read_world, to_ron, write_world};
