//! Saving never loses work.

use std::fs;
use std::path::PathBuf;

use questwright::formats::{read_world, write_world};
use questwright::samples;
use questwright::store::{self, Autosave, Error, Opened, WorldFile};
use questwright::world::World;

use crate::support::{Folder, edited, sample, sample_text, sorted};

const FILE: &str = "witch_hunt.ron";
const BACKUP: &str = "witch_hunt.ron.bak";

/// The witch hunt opened from a folder, with an edit that is yet to be saved.
fn editing() -> (Folder, World, WorldFile) {
    let folder = Folder::with_samples();
    let Opened { world, file, .. } = WorldFile::open(&folder.path().join(FILE)).unwrap();
    (folder, World { title: "Edited".to_owned(), ..world }, file)
}

fn listing(folder: &Folder) -> Vec<String> {
    sorted(fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()))
}

fn make_read_only(path: PathBuf) {
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions).unwrap();
}

#[test]
fn a_save_writes_the_new_file_and_keeps_the_old_beside_it() {
    let (folder, world, mut file) = editing();
    let files = listing(&folder).len();
    for _ in 0..2 {
        file.save(&world).unwrap();
        assert_eq!(read_world(&folder.read(FILE)).unwrap(), world);
        assert_eq!(folder.read(BACKUP), sample_text("witch_hunt"));
    }
    assert_eq!(listing(&folder).len(), files + 1);
}

#[test]
fn a_save_that_fails_at_the_backup_leaves_the_old_file_and_can_be_tried_again() {
    let (folder, world, mut file) = editing();
    fs::create_dir(folder.path().join(BACKUP)).unwrap();
    assert!(matches!(file.save(&world), Err(Error::Write(..))));
    assert_eq!(folder.read(FILE), sample_text("witch_hunt"));
    fs::remove_dir(folder.path().join(BACKUP)).unwrap();
    file.save(&world).unwrap();
    assert_eq!(folder.read(FILE), write_world(&world));
}

#[test]
fn a_save_that_fails_at_the_file_leaves_the_old_file() {
    let (folder, world, mut file) = editing();
    make_read_only(folder.path().join(FILE));
    assert!(file.save(&world).unwrap_err().to_string().contains("read-only"));
    assert_eq!(folder.read(FILE), sample_text("witch_hunt"));
}

#[test]
fn a_save_that_cannot_make_its_temporary_file_leaves_nothing_behind() {
    let (folder, world, _) = editing();
    let before = listing(&folder);
    let error = WorldFile::replacing(&folder.path().join("gone").join(FILE)).save(&world).unwrap_err();
    assert!(matches!(error, Error::Write(..)));
    assert_eq!(listing(&folder), before);
}

/// A limit on the size of files stands in for a full disk.
#[cfg(unix)]
#[test]
fn a_save_that_fails_halfway_through_writing_leaves_the_old_file() {
    let folder = Folder::with_samples();
    // 30 blocks of 512 bytes hold the backup, but not the world with a second storyline.
    let script = r#"trap "" XFSZ; ulimit -f 30; exec "$0" adapt witch_hunt.ron --add escape --save-as more"#;
    let mut shell = std::process::Command::new("sh");
    let ran =
        shell.args(["-c", script, env!("CARGO_BIN_EXE_questwright")]).current_dir(folder.path()).output().unwrap();
    assert_eq!(ran.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&ran.stderr).contains("Cannot write"));
    assert_eq!(folder.read(FILE), sample_text("witch_hunt"));
    assert!(listing(&folder).iter().all(|name| !name.starts_with('.')), "a temporary file is left");
}

#[test]
fn a_file_that_another_program_changed_is_not_overwritten_unasked() {
    let (folder, world, mut file) = editing();
    assert!(!file.has_changed());
    folder.write(FILE, "theirs");
    assert!(matches!(file.save(&world), Err(Error::ChangedOnDisk(_))));
    assert_eq!(folder.read(FILE), "theirs");
    WorldFile::replacing(&file.path).save(&world).unwrap();
    assert_eq!((folder.read(FILE), folder.read(BACKUP)), (write_world(&world), "theirs".to_owned()));
}

#[test]
fn unsaved_work_is_offered_only_once_its_editor_is_dead_and_until_it_is_discarded() {
    // A child process of another test can hold a copy of a lock for an instant after it is dropped.
    let await_rescue = |folder: &std::path::Path| {
        let attempts = (0..1000).map(|_| {
            std::thread::sleep(std::time::Duration::from_millis(5));
            store::rescued(folder).0
        });
        attempts.flatten().next().unwrap()
    };
    let (folder, world, file) = editing();
    let recovery = folder.path().join("recovery");
    let mut autosave = Autosave::new(&recovery);
    autosave.write(&world, Some(&file)).unwrap();
    assert!(store::rescued(&recovery).0.is_empty());
    drop(autosave);
    let rescued = await_rescue(&recovery);
    assert_eq!((&rescued.world, rescued.origin.as_ref()), (&world, Some(&file)));
    assert_eq!(folder.read(FILE), sample_text("witch_hunt"));
    drop(rescued);
    await_rescue(&recovery).autosave.discard();
    assert_eq!(fs::read_dir(&recovery).unwrap().count(), 0);
}

#[test]
fn every_sample_is_written_and_read_back_whole() {
    for sample in samples::ALL {
        let world = sample.world();
        let text = write_world(&world);
        let reread = read_world(&text).unwrap();
        assert!(
            World { comments: Vec::new(), ..reread.clone() } == World { comments: Vec::new(), ..world },
            "{}",
            sample.file
        );
        assert!(write_world(&reread) == text, "{}", sample.file);
    }
}

#[test]
fn comments_are_kept_above_their_records() {
    let king = r#"(name: "king", is: "royal"),"#;
    let text = edited(sample_text("witch_hunt"), king, &format!("// Old and vain.\n    {king}"));
    let written = write_world(&read_world(&format!("/* Draft two. */\n{text}")).unwrap());
    assert!(written.starts_with("/* Draft two. */\n("));
    assert!(written.contains("// Old and vain.\n    (name: \"king\""));
    assert_eq!(World { comments: Vec::new(), ..read_world(&written).unwrap() }, sample("witch_hunt"));
}

#[test]
fn unknown_fields_and_newer_versions_are_refused_rather_than_dropped() {
    for (old, new, cause) in [
        ("version: 1,", "version: 2, weather: [],", "format version 2"),
        ("version: 1,", "version: 1, weather: [],", "no field `weather`"),
        ("player: true", "playr: true", "`player`"),
        ("version: 1,", "", "no `version: 1`"),
    ] {
        let error = read_world(&edited(sample_text("witch_hunt"), old, new)).unwrap_err();
        assert!(error.message.contains(cause), "{error}");
    }
}
