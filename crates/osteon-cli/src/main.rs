//! The `osteon` command.
#![forbid(unsafe_code)]

/// glibc hands each clip's buffers back to the system, and faults them in again for the next.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    osteon_cli::run(std::env::args_os()).into()
}
