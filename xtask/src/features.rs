//! Each crate builds alone and free of warnings: with no features, with each, and with all.

use std::collections::BTreeSet;
use std::process::Stdio;

use anyhow::Result;
use cargo_metadata::Message;

use crate::workspace::{Workspace, no_problems};

pub fn check(workspace: &Workspace) -> Result<()> {
    let (mut problems, mut builds) = (Vec::new(), 0);
    for package in workspace.published() {
        let features: Vec<_> = package.features.keys().cloned().collect();
        let all = features.join(",");
        for set in BTreeSet::from_iter(features.into_iter().chain([String::new(), all])) {
            let arguments = format!("-p {} --no-default-features --features={set}", package.name);
            println!("cargo check {arguments}");
            // Read from its messages, since `-D warnings` in RUSTFLAGS would rebuild everything.
            let mut command = workspace.bare_cargo("check");
            command.args(["--quiet", "--message-format=json"]).args(arguments.split(' '));
            let output = command.stderr(Stdio::inherit()).output()?;
            let mut is_clean = output.status.success();
            for message in Message::parse_stream(&output.stdout[..]) {
                if let Message::CompilerMessage(message) = message? {
                    println!("{message}");
                    is_clean = false;
                }
            }
            problems.extend((!is_clean).then(|| format!("`cargo check {arguments}` is not clean")));
            builds += 1;
        }
    }
    no_problems(&problems)?;
    println!("features: {builds} builds, free of warnings");
    Ok(())
}
