//! A world's file, which is never overwritten unless it is as we last saw it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use super::files::{Error, read_text, write_with_backup};
use crate::formats::{read_world, write_world};
use crate::world::World;

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct WorldFile {
    pub path: PathBuf,
    /// A hash of the contents that were last read or written. `None` if whatever is there may be replaced.
    seen: Option<u64>,
}

pub struct Opened {
    pub world: World,
    pub file: WorldFile,
    pub text: String,
}

fn hash(bytes: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(bytes)
}

impl WorldFile {
    pub fn open(path: &Path) -> Result<Opened, Error> {
        let text = read_text(path)?;
        let world =
            read_world(&text).map_err(|error| Error::Syntax(error.render(&path.display().to_string(), &text)))?;
        Ok(Opened { world, file: Self { path: path.to_owned(), seen: Some(hash(text.as_bytes())) }, text })
    }

    /// A file that the user has chosen to write, whatever is there now.
    pub fn replacing(path: &Path) -> Self {
        Self { path: path.to_owned(), seen: None }
    }

    pub fn has_changed(&self) -> bool {
        std::fs::read(&self.path).is_ok_and(|now| self.seen.is_some_and(|seen| seen != hash(&now)))
    }

    /// Keeps what was there as a backup beside it.
    pub fn save(&mut self, world: &World) -> Result<(), Error> {
        if self.has_changed() {
            return Err(Error::ChangedOnDisk(self.path.clone()));
        }
        let text = write_world(world);
        write_with_backup(&self.path, text.as_bytes())?;
        self.seen = Some(hash(text.as_bytes()));
        Ok(())
    }
}
