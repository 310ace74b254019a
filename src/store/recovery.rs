//! Unsaved work, kept apart from the author's file until it is saved or thrown away.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::{Error, WorldFile, make_folder, read_text, write};
use crate::formats::{read_world, write_world};
use crate::world::World;

/// One editor's recovery file. The system lets go of its lock if the editor dies, which is how a crash shows.
pub struct Autosave {
    stem: PathBuf,
    lock: Option<File>,
}

/// Work that a dead editor left behind.
pub struct Rescued {
    pub world: World,
    /// The file that it was opened from, if it had one.
    pub origin: Option<WorldFile>,
    /// Takes the files over, so that they stay until the work is saved or discarded.
    pub autosave: Autosave,
}

impl Autosave {
    pub fn new(folder: &Path) -> Self {
        Self { stem: folder.join(format!("unsaved-{:016x}", fastrand::u64(..))), lock: None }
    }

    fn take_lock(&mut self) -> Result<(), Error> {
        let path = self.stem.with_extension("lock");
        if self.lock.is_none() {
            self.stem.parent().map(make_folder).transpose()?;
            let locked = File::create(&path).and_then(|file| file.try_lock().map(|()| file).map_err(Into::into));
            self.lock = Some(locked.map_err(|error| Error::Write(path, error))?);
        }
        Ok(())
    }

    pub fn write(&mut self, world: &World, origin: Option<&WorldFile>) -> Result<(), Error> {
        self.take_lock()?;
        write(&self.stem.with_extension("origin"), &serde_json::to_vec(&origin).unwrap_or_default())?;
        write(&self.stem.with_extension("ron"), write_world(world).as_bytes())
    }

    pub fn discard(&mut self) {
        if self.lock.take().is_some() {
            // A file that cannot be removed is only offered for recovery once more.
            ["ron", "origin", "lock"]
                .iter()
                .for_each(|extension| drop(std::fs::remove_file(self.stem.with_extension(extension))));
        }
    }
}

/// The work that can be recovered, and the files that cannot be read, which stay where they are.
pub fn rescued(folder: &Path) -> (Vec<Rescued>, Vec<PathBuf>) {
    let mut paths: Vec<PathBuf> =
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    let (mut rescued, mut unreadable) = (Vec::new(), Vec::new());
    for path in paths.into_iter().filter(|path| path.extension().is_some_and(|extension| extension == "ron")) {
        let mut autosave = Autosave { stem: path.with_extension(""), lock: None };
        if autosave.take_lock().is_err() {
            continue;
        }
        let origin =
            read_text(&path.with_extension("origin")).ok().and_then(|text| serde_json::from_str(&text).ok()?);
        match read_text(&path).ok().and_then(|text| read_world(&text).ok()) {
            Some(world) => rescued.push(Rescued { world, origin, autosave }),
            None => unreadable.push(path),
        }
    }
    (rescued, unreadable)
}
