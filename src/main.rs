//! The `ggzbot` command.

fn main() -> std::process::ExitCode {
    ggzbot::cli::main(&ggzbot::catalog::Catalog::standard())
}
