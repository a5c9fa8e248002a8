//! Compares our numbers with Python peers'.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;

use anyhow::Result;

use crate::python::{TESTS, python};
use crate::workspace::{Workspace, run};

pub fn parity(workspace: &Workspace, data: &Path) -> Result<()> {
    let python = python(workspace, &TESTS)?;
    let module = |arguments: &[&str]| {
        let mut command = workspace.command(&python);
        command.arg("-m").args(arguments);
        command
    };
    run(&mut module(&["ruff", "check"]))?;
    run(&mut module(&["ruff", "format", "--check"]))?;
    run(&mut module(&["mypy"]))?;
    workspace.build()?;
    let built = |path: &str| workspace.target().join(format!("debug/{path}{EXE_SUFFIX}"));
    run(module(&["pytest", "--quiet"])
        .env("OSTEON_DATA", data)
        .env("OSTEON", built("osteon"))
        .env("OSTEON_PROBE", built("examples/parity_probe")))
}
