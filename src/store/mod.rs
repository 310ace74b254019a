//! The only code that touches files: reading, saving with a backup, and recovery.

mod files;
mod import;
mod recovery;
mod world_file;

pub use files::{Error, make_folder, read_text, write, write_export};
pub use import::import;
pub use recovery::{Autosave, Rescued, rescued};
pub use world_file::{Opened, WorldFile};
