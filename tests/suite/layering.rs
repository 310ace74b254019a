//! Each folder of `src` uses only those before it.

use std::path::{Path, PathBuf};

const LAYERS: [&str; 14] = [
    "world", "check", "plan", "search", "analogy", "gadget", "adapt", "jobs", "layout", "formats", "samples", "store",
    "cli", "editor",
];
/// The two planners know nothing of each other.
const APART: (&str, &str) = ("adapt", "gadget");

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match std::fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|extension| extension == "rs").then_some(path)),
    }
}

fn first_word(text: &str) -> &str {
    text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// The first part of each path that starts with `crate::`, those in braces too.
fn modules_used(code: &str) -> Vec<&str> {
    let mut used = Vec::new();
    for rest in code.split("crate::").skip(1) {
        used.push(first_word(rest));
        let mut depth = 0;
        for (at, character) in rest.char_indices() {
            depth += i32::from(character == '{') - i32::from(character == '}');
            if depth <= 0 {
                break;
            }
            if depth == 1 && matches!(character, '{' | ',') {
                used.push(first_word(&rest[at + 1..]));
            }
        }
    }
    used.retain(|name| !name.is_empty());
    used
}

#[test]
fn paths_are_found_in_groups_too() {
    assert_eq!(modules_used("use crate::{a::{x, y}, b}; fn f() { crate::c::g(1, z) }"), ["a", "b", "c"]);
}

#[test]
fn each_folder_uses_only_those_before_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let rank = |name: &str| LAYERS.iter().position(|layer| *layer == name);
    for file in sources(root.clone()) {
        let top = file.strip_prefix(&root).unwrap().iter().next().unwrap();
        let layer = top.to_str().unwrap().trim_end_matches(".rs");
        if matches!(layer, "lib" | "main") {
            continue;
        }
        assert!(rank(layer).is_some(), "`{layer}` has no place among the layers");
        let code = std::fs::read_to_string(&file).unwrap();
        for used in modules_used(&code) {
            let is_allowed = rank(used).is_some() && rank(used) <= rank(layer) && (layer, used) != APART;
            assert!(is_allowed, "{} uses `{used}`", file.display());
        }
    }
}
