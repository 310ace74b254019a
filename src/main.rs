fn main() -> std::process::ExitCode {
    questwright::cli::run(|_| Err("This build has no editor. `questwright --help` lists the commands.".to_owned()))
}
