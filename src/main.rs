#[cfg(feature = "editor")]
use questwright::editor::run as open_editor;

#[cfg(not(feature = "editor"))]
fn open_editor(_: Option<std::path::PathBuf>) -> Result<(), String> {
    Err("This build has no editor. `questwright --help` lists the commands.".to_owned())
}

fn main() -> std::process::ExitCode {
    questwright::cli::run(open_editor)
}
