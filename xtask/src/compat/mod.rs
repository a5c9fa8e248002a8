//! Nothing that a released revision promised has changed.

mod revision;
pub mod rustdoc;
mod surface;
mod tool;

use std::fs;

use anyhow::{Context, Result};

use crate::workspace::{Workspace, no_problems};
use revision::Revision;

const RELEASED: &str = ".ci/released";

fn find(workspace: &Workspace, revision: Option<String>) -> Result<Revision> {
    let read = || fs::read_to_string(workspace.root().join(RELEASED));
    let name = revision.map_or_else(read, Ok).with_context(|| format!("cannot read {RELEASED}"))?;
    Revision::find(workspace, name.trim())
}

/// Builds cargo-semver-checks, if [`check`] will need it.
pub fn install(workspace: &Workspace) -> Result<()> {
    if !find(workspace, None)?.has_same_crates(workspace)? {
        tool::install(workspace)?;
    }
    Ok(())
}

pub fn check(workspace: &Workspace, revision: Option<String>) -> Result<()> {
    let revision = find(workspace, revision)?;
    no_problems(&revision.altered_guards(workspace)?)?;
    if revision.has_same_crates(workspace)? {
        println!("compat: the crates' files are those of {}", revision.commit);
        return Ok(());
    }
    let released = revision.check_out(workspace)?;
    no_problems(&surface::lost_crates_and_features(&released, workspace))?;

    let old = rustdoc::of(&released, workspace, "released")?;
    let new = rustdoc::of(workspace, workspace, "current")?;
    let mut files = Vec::new();
    for package in released.stable_libraries() {
        let file = format!("{}.json", package.name.replace('-', "_"));
        files.push((&package.name, old.join(&file), new.join(&file)));
    }
    let mut problems = Vec::new();
    for (_, old, new) in &files {
        problems.extend(surface::lost_reexports(old, new)?);
    }
    no_problems(&problems)?;

    let tool = tool::install(workspace)?;
    for (name, old, new) in &files {
        println!("{name}");
        // Under "minor" every break fails, whatever the version numbers would allow.
        let mut command = workspace.command(&tool);
        command.args(["semver-checks", "--release-type", "minor", "--baseline-rustdoc"]).arg(old);
        let status = command.arg("--current-rustdoc").arg(new).status()?;
        problems.extend((!status.success()).then(|| format!("{name} fails cargo-semver-checks")));
    }
    no_problems(&problems)?;
    println!("compat: {} libraries keep the API of {}", files.len(), revision.commit);
    Ok(())
}
