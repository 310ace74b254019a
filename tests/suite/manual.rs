//! The manual's commands run and its links lead somewhere, and files of format version 1 still open.

use std::fs;
use std::path::{Path, PathBuf};

use questwright::formats::read_world;
use questwright::store::WorldFile;
use questwright::world::World;

use crate::support::{Folder, assert_no_errors, sorted};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<PathBuf> = paths.filter(|path| path.extension().is_some_and(|own| own == extension)).collect();
    assert!(!files.is_empty(), "{folder} has no .{extension} file");
    files.sort();
    files
}

fn pages() -> Vec<PathBuf> {
    let mut pages = files("docs", "md");
    pages.push(root().join("README.md"));
    pages
}

/// What lies outside a page's fenced blocks, and each block with its language.
#[derive(Default)]
struct Page {
    prose: String,
    blocks: Vec<(String, String)>,
}

impl Page {
    fn read(path: &Path) -> Self {
        let (mut page, mut is_fenced) = (Self::default(), false);
        for line in fs::read_to_string(path).unwrap().lines() {
            if let Some(language) = line.trim().strip_prefix("```") {
                is_fenced = !is_fenced;
                if is_fenced {
                    page.blocks.push((language.to_owned(), String::new()));
                }
            } else {
                let text = if is_fenced { &mut page.blocks.last_mut().unwrap().1 } else { &mut page.prose };
                text.push_str(line);
                text.push('\n');
            }
        }
        assert!(!is_fenced, "{} leaves a block open", path.display());
        page
    }

    fn blocks_in(&self, language: &str) -> Vec<&str> {
        self.blocks.iter().filter(|(own, _)| own == language).map(|(_, text)| text.as_str()).collect()
    }

    fn links(&self) -> Vec<&str> {
        self.prose.split("](").skip(1).filter_map(|rest| rest.split_once(')')).map(|(link, _)| link).collect()
    }

    fn has_anchor(&self, anchor: &str) -> bool {
        self.prose.lines().filter(|line| line.starts_with('#')).any(|heading| {
            let title = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            title.chars().filter(|&c| c.is_alphanumeric() || c == '-' || c == '_').eq(anchor.chars())
        })
    }
}

/// A line's arguments, of which those with spaces are in double quotes, and the status that it should end with.
fn command(line: &str) -> Option<(Vec<&str>, i32)> {
    let line = line.trim().strip_prefix("questwright ")?;
    let (typed, comment) = line.split_once(" #").unwrap_or((line, ""));
    let status: i32 = comment.trim().strip_prefix("exits ").map_or(0, |status| status.parse().unwrap());
    let mut arguments = Vec::new();
    for (at, part) in typed.split('"').enumerate() {
        if at.is_multiple_of(2) {
            arguments.extend(part.split_whitespace());
        } else {
            arguments.push(part);
        }
    }
    Some((arguments, status))
}

#[test]
fn a_line_is_split_as_a_shell_would_split_it() {
    assert_eq!(command(r#"questwright a --goal "b(c, d)"  # exits 3"#), Some((vec!["a", "--goal", "b(c, d)"], 3)));
    assert_eq!(command("questwright a # a remark"), Some((vec!["a"], 0)));
    assert_eq!(command("cargo test"), None);
}

/// Each page has a folder of its own, in which its commands run in order.
#[test]
fn every_command_ends_as_the_manual_says() {
    let mut count = 0;
    for path in pages() {
        let (page, folder) = (Page::read(&path), Folder::with_samples());
        folder.run("samples .").assert_ends(0, &[]);
        for (arguments, status) in page.blocks_in("sh").into_iter().flat_map(str::lines).filter_map(command) {
            let ran = folder.run_args(&arguments);
            assert_eq!(ran.status, Some(status), "{}: {arguments:?}\n{}", path.display(), ran.stderr);
            count += 1;
        }
    }
    assert!(count > 0, "no command was found");
}

#[test]
fn every_relative_link_leads_somewhere() {
    let mut broken = Vec::new();
    for path in pages() {
        let page = Page::read(&path);
        for link in page.links().into_iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.parent().unwrap().join(file) };
            let is_sound = target.exists() && (anchor.is_empty() || Page::read(&target).has_anchor(anchor));
            if !is_sound {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_world_files_first_example_has_no_errors() {
    let page = Page::read(&root().join("docs/world-file.md"));
    assert_no_errors(&read_world(page.blocks_in("ron")[0]).unwrap());
}

/// A field that the reader does not know is an error, so a file that opens has opened whole.
#[test]
fn every_version_1_file_opens_whole_and_survives_a_save() {
    // Saving may move a comment to the record that it was in.
    let comments = |world: &World| sorted(world.comments.iter().map(|comment| &comment.text));
    let records = |world: World| World { comments: Vec::new(), ..world };
    let folder = tempfile::tempdir().unwrap();
    for path in files("tests/fixtures/v1", "ron") {
        let world = WorldFile::open(&path).unwrap().world;
        assert_no_errors(&world);
        let copy = folder.path().join(path.file_name().unwrap());
        WorldFile::replacing(&copy).save(&world).unwrap();
        let reread = WorldFile::open(&copy).unwrap().world;
        assert_eq!(comments(&reread), comments(&world), "{}", path.display());
        assert!(records(reread) == records(world), "{} is changed by a save", path.display());
    }
}
