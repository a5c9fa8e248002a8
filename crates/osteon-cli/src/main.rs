//! The `osteon` command.
#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    osteon_cli::run(std::env::args_os()).into()
}
