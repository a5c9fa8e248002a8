//! `osteon completions`.

use anyhow::Result;
use clap_complete::Shell;

use crate::output;

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    osteon completions bash > ~/.local/share/bash-completion/completions/osteon\n  \
    osteon completions zsh > ~/.zfunc/_osteon\n  \
    osteon completions fish > ~/.config/fish/completions/osteon.fish")]
pub struct Args {
    /// The shell to write it for
    shell: Shell,
}

pub fn run(args: &Args, mut command: clap::Command) -> Result<()> {
    // In memory first, since the generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "osteon", &mut script);
    output::print(|out| Ok(out.write_all(&script)?))
}
