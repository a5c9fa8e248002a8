//! Rustdoc's JSON of a whole workspace, from one run of cargo.

use std::env;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::workspace::{Workspace, run};

/// Holds the real rustdoc when this program stands in for it.
const REAL: &str = "XTASK_RUSTDOC";
const FLAGS: &str = "-Zunstable-options --output-format=json --document-private-items \
    --document-hidden-items --cap-lints=allow";

/// The folder of `tree`'s files. What `host` has already built is used again.
pub fn of(tree: &Workspace, host: &Workspace, name: &str) -> Result<PathBuf> {
    let folder = host.target().join("compat").join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    run(tree
        .cargo("doc")
        .args(["--no-deps", "--quiet", "--target-dir"])
        .arg(&folder)
        .env("CARGO_BUILD_BUILD_DIR", host.target())
        .env("RUSTDOCFLAGS", FLAGS)
        .env("RUSTDOC", env::current_exe()?)
        .env(REAL, env::var_os("RUSTDOC").unwrap_or("rustdoc".into())))?;
    Ok(folder.join("doc"))
}

/// Runs rustdoc, if cargo started this program as that.
///
/// JSON needs `RUSTC_BOOTSTRAP`. Set for cargo, it would rerun the build scripts that watch it, and
/// so rebuild nearly everything.
pub fn stand_in() -> Option<Result<()>> {
    let mut rustdoc = Command::new(env::var_os(REAL)?);
    Some(run(rustdoc.args(env::args_os().skip(1)).env("RUSTC_BOOTSTRAP", "1")))
}
