//! The `osteon` command. Results go to standard output or `-o`; all else goes to standard error.
#![forbid(unsafe_code)]

mod commands;
mod folder;
mod formats;
mod input;
mod output;
mod progress;
mod report;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Inspect, convert, augment and batch skeletal motion.
#[derive(Parser)]
#[command(name = "osteon", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Info(commands::info::Args),
    Convert(commands::convert::Args),
    Pack(commands::pack::Args),
    Augment(commands::augment::Args),
    Prepare(commands::prepare::Args),
    Batches(commands::batches::Args),
}

fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Info(args) => commands::info::run(&args),
        Command::Convert(args) => commands::convert::run(&args),
        Command::Pack(args) => commands::pack::run(&args),
        Command::Augment(args) => commands::augment::run(&args),
        Command::Prepare(args) => commands::prepare::run(&args),
        Command::Batches(args) => commands::batches::run(&args),
    };
    let Err(error) = result else {
        return ExitCode::SUCCESS;
    };
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    report::error(&error);
    ExitCode::from(if error.is::<report::Usage>() { 2 } else { 1 })
}
