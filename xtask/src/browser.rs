//! Checks the page that `osteon view` writes.

use std::env::consts::EXE_SUFFIX;

use anyhow::Result;

use crate::python::{FIREFOX, TESTS, python};
use crate::workspace::{Workspace, run};

const FOLDER: &str = "tests/browser";

pub fn check(workspace: &Workspace, firefox: bool) -> Result<()> {
    for arguments in [["ci", "--no-audit", "--no-fund"].as_slice(), &["run", "check"]] {
        let mut npm = workspace.command(if cfg!(windows) { "npm.cmd" } else { "npm" });
        run(npm.current_dir(workspace.root().join(FOLDER)).args(arguments))?;
    }
    workspace.build()?;
    run(workspace
        .command(python(workspace, if firefox { &FIREFOX } else { &TESTS })?)
        .args(["-m", "pytest", "--quiet", FOLDER])
        .args(firefox.then_some("--firefox"))
        .env("OSTEON", workspace.target().join(format!("debug/osteon{EXE_SUFFIX}"))))
}
