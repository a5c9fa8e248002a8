//! Tests the Python package.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::python::{Environment, FRAMEWORKS, PACKAGE, python};
use crate::workspace::{Workspace, copy, run};

/// Python, with the package as a profile built it. A wheel would build every crate once more.
pub fn staged(
    workspace: &Workspace,
    environment: &Environment,
    profile: &str,
) -> Result<impl Fn() -> Command> {
    let (python, built) = (python(workspace, environment)?, workspace.target().join(profile));
    let stage = built.join("python").join(environment.folder);
    let _ = fs::remove_dir_all(&stage);
    copy(&workspace.root().join("python"), &stage)?;
    let module = if cfg!(windows) { "osteon/_core.pyd" } else { "osteon/_core.abi3.so" };
    fs::copy(built.join(format!("{DLL_PREFIX}osteon_core{DLL_SUFFIX}")), stage.join(module))?;
    Ok(move || {
        let mut command = workspace.command(&python);
        command.env("PYTHONPATH", &stage).env("OSTEON", built.join(format!("osteon{EXE_SUFFIX}")));
        command
    })
}

fn built(workspace: &Workspace, environment: &Environment) -> Result<impl Fn() -> Command> {
    workspace.build()?;
    staged(workspace, environment, "debug")
}

pub fn test(workspace: &Workspace) -> Result<()> {
    let python = built(workspace, &PACKAGE)?;
    run(python().args([
        "-m",
        "pytest",
        "--quiet",
        "tests/python",
        "--ignore=tests/python/frameworks",
    ]))
}

pub fn test_with_frameworks(workspace: &Workspace, data: &Path) -> Result<()> {
    let python = built(workspace, &FRAMEWORKS)?;
    let sources = ["python/osteon", "examples/python", "benches/peers/package.py"];
    run(python().args(["-m", "mypy"]).args(sources).env_remove("PYTHONPATH"))?;
    run(python()
        .args(["-m", "pytest", "--quiet", "tests/python/frameworks"])
        .env("OSTEON_DATA", data))
}
