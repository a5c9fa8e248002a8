//! The pinned cargo-semver-checks.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;

use anyhow::Result;

use crate::workspace::{Workspace, output, run};

const NAME: &str = "cargo-semver-checks";
const VERSION: &str = "0.51.0";

/// Its own profile optimises all its dependencies, even with `--debug`.
const LEAST_WORK: [&str; 3] = ["opt-level=0", "debug-assertions=false", "overflow-checks=false"];

/// The one on the path if that has the version, or else one under target/, built if need be.
pub fn install(workspace: &Workspace) -> Result<PathBuf> {
    let root = workspace.target().join("tools");
    let own = root.join(format!("bin/{NAME}{EXE_SUFFIX}"));
    for tool in [NAME.into(), own.clone()] {
        let version = output(workspace.command(&tool).arg("--version"));
        if version.is_ok_and(|version| version == format!("{NAME} {VERSION}")) {
            return Ok(tool);
        }
    }
    println!("building {NAME} {VERSION}, which takes a few minutes");
    let mut command = workspace.bare_cargo("install");
    command.args([&format!("{NAME}@{VERSION}"), "--locked", "--debug", "--force", "--quiet"]);
    for setting in LEAST_WORK {
        command.arg(format!("--config=profile.dev.{setting}"));
        command.arg(format!("--config=profile.dev.package.'*'.{setting}"));
    }
    command.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0");
    // So that it builds in a temporary folder, and holds no lock on ours.
    run(command.env_remove("CARGO_TARGET_DIR").arg("--root").arg(root))?;
    Ok(own)
}
