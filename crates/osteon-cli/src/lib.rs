//! The `osteon` command. Results go to standard output or `-o`; all else goes to standard error.
#![forbid(unsafe_code)]

mod commands;
pub mod flags;
mod folder;
mod input;
mod measured;
mod output;
mod packing;
mod progress;
mod report;
mod structure;
mod subject;
mod world;

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};

pub use folder::advised;
pub use progress::bar as progress_bar;

/// Inspect, convert, measure, augment and batch skeletal motion.
#[derive(Parser)]
#[command(
    name = "osteon",
    version,
    max_term_width = 100,
    after_help = "The exit status is 0 on success, 1 on bad input or a failed check, and 2 on bad usage.\n\
    `osteon COMMAND --help` has each command's flags and more examples.\n\nExamples:\n  \
    osteon info walk.bvh\n  \
    osteon view walk.bvh -o walk.html\n  \
    osteon angles walk.bvh --degrees --summary\n  \
    osteon prepare captures -o dataset\n  \
    osteon batches dataset -o epoch0.npz --augment"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Info(commands::info::Args),
    Convert(commands::convert::Args),
    Pack(commands::pack::Args),
    Unpack(commands::unpack::Args),
    Augment(commands::augment::Args),
    Prepare(commands::prepare::Args),
    Batches(commands::batches::Args),
    Fit(commands::fit::Args),
    Retarget(commands::retarget::Args),
    Trim(commands::trim::Args),
    Segments(commands::segments::Args),
    Angles(commands::angles::Args),
    Gait(commands::gait::Args),
    Speeds(commands::speeds::Args),
    Check(commands::check::Args),
    Clean(commands::clean::Args),
    Structure(commands::structure::Args),
    View(commands::view::Args),
    Completions(commands::completions::Args),
}

/// Runs a command line, whose first word is the program's name, and gives the exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let command = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli.command,
        Err(error) => {
            let _ = error.print();
            return error.exit_code() as u8;
        }
    };
    let result = match command {
        Command::Info(args) => commands::info::run(&args),
        Command::Convert(args) => commands::convert::run(&args),
        Command::Pack(args) => commands::pack::run(&args),
        Command::Unpack(args) => commands::unpack::run(&args),
        Command::Augment(args) => commands::augment::run(&args),
        Command::Prepare(args) => commands::prepare::run(&args),
        Command::Batches(args) => commands::batches::run(&args),
        Command::Fit(args) => commands::fit::run(&args),
        Command::Retarget(args) => commands::retarget::run(&args),
        Command::Trim(args) => commands::trim::run(&args),
        Command::Segments(args) => commands::segments::run(&args),
        Command::Angles(args) => commands::angles::run(&args),
        Command::Gait(args) => commands::gait::run(&args),
        Command::Speeds(args) => commands::speeds::run(&args),
        Command::Check(args) => commands::check::run(&args),
        Command::Clean(args) => commands::clean::run(&args),
        Command::Structure(args) => commands::structure::run(&args),
        Command::View(args) => commands::view::run(&args),
        Command::Completions(args) => commands::completions::run(&args, Cli::command()),
    };
    result.map_or_else(|error| report::error(&error), |()| 0)
}
