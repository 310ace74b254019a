//! Whole files in and out, with errors that name the file and the cause.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

const MOST_MEGABYTES: u64 = 64;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Cannot read {}: {}", .0.display(), .1)]
    Read(PathBuf, String),
    #[error("Cannot write {}: {}.", .0.display(), .1)]
    Write(PathBuf, io::Error),
    /// A message that quotes the line at fault.
    #[error("{0}")]
    Syntax(String),
    #[error("{} was changed by another program since it was opened.", .0.display())]
    ChangedOnDisk(PathBuf),
}

pub fn read_text(path: &Path) -> Result<String, Error> {
    let refuse = |cause: String| Error::Read(path.to_owned(), cause);
    if path.is_dir() {
        return Err(refuse("it is a folder, not a file.".to_owned()));
    }
    let (mut bytes, limit) = (Vec::new(), MOST_MEGABYTES << 20);
    std::fs::File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| refuse(format!("{error}.")))?;
    if bytes.len() as u64 > limit {
        return Err(refuse(format!("it is larger than the limit of {MOST_MEGABYTES} MB.")));
    }
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    text.ok_or_else(|| refuse("it is not UTF-8 text. If it is a text file, save it again as UTF-8.".to_owned()))
}

/// Either the old file or the new one is whole, whatever happens.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    // Through a link, it is the file linked to that is meant.
    let target = path.canonicalize().unwrap_or(path.to_owned());
    let replace = || match target.metadata() {
        Ok(old) if old.permissions().readonly() => Err(io::Error::other("the file is read-only")),
        Ok(old) if !old.is_file() => std::fs::write(&target, bytes),
        _ => {
            let mut file = AtomicWriteFile::open(&target)?;
            file.write_all(bytes)?;
            file.commit()
        }
    };
    replace().map_err(|error| Error::Write(path.to_owned(), error))
}

/// Keeps what was there beside it, as `NAME.bak`.
pub(super) fn write_with_backup(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    if let Some(old) = path.is_file().then(|| std::fs::read(path).ok()).flatten().filter(|old| old != bytes) {
        write(&path.with_added_extension("bak"), &old)?;
    }
    write(path, bytes)
}

/// An export can be made again, but a `.ron` file in its way may be someone's world.
pub fn write_export(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let may_be_world = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"));
    if may_be_world { write_with_backup(path, bytes) } else { write(path, bytes) }
}

pub fn make_folder(path: &Path) -> Result<(), Error> {
    std::fs::create_dir_all(path).map_err(|error| Error::Write(path.to_owned(), error))
}
