//! `osteon info`.

use anyhow::Result;

use crate::input::Input;
use crate::{output, report};

/// Describe a file: its joints or points, frames, axes, gaps and whatever is odd about it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  osteon info walk.bvh --json")]
pub struct Args {
    /// Print JSON, with the warnings in it
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

pub fn run(Args { json, input }: &Args) -> Result<()> {
    let summary = input.open(None)?.summary()?;
    if *json {
        return output::print_json(serde_json::to_value(summary.value)?, &summary.warnings);
    }
    output::print(|out| Ok(write!(out, "{}", report::warned(&input.file, summary))?))
}
