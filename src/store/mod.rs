//! The only code that touches files: reading, saving with a backup, and recovery.

mod files;
mod recovery;
mod world_file;

pub use files::{Error, import, make_folder, read_text, write, write_export};
pub use recovery::{Autosave, Rescued, rescued};
pub use world_file::{Opened, WorldFile};
