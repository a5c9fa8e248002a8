//! Compares our numbers and our speed with Python peers'.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::workspace::{Workspace, run};

const FOLDER: &str = "tests/parity";

/// The interpreter of a virtual environment that has the pinned peers, made if need be.
fn python(workspace: &Workspace) -> Result<PathBuf> {
    let (venv, requirements) =
        (workspace.target().join("venv"), workspace.root().join(FOLDER).join("requirements.txt"));
    let python = venv.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let (installed, wanted) = (venv.join("installed.txt"), fs::read(&requirements)?);
    if !python.exists() || fs::read(&installed).ok().as_ref() != Some(&wanted) {
        let base = std::env::var_os("PYTHON").unwrap_or("python3".into());
        run(workspace.command(base).args(["-m", "venv", "--clear"]).arg(&venv))?;
        run(workspace
            .command(&python)
            .args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r"])
            .arg(&requirements))?;
        fs::write(installed, wanted)?;
    }
    Ok(python)
}

pub fn parity(workspace: &Workspace, data: &Path) -> Result<()> {
    let python = python(workspace)?;
    let module = |arguments: &[&str]| {
        let mut command = workspace.command(&python);
        command.arg("-m").args(arguments);
        command
    };
    run(&mut module(&["ruff", "check"]))?;
    run(&mut module(&["ruff", "format", "--check"]))?;
    run(&mut module(&["mypy"]))?;
    run(workspace.cargo("build").args(["--bins", "--examples"]))?;
    let built = |path: &str| workspace.target().join(format!("debug/{path}{EXE_SUFFIX}"));
    run(module(&["pytest", "--quiet"])
        .env("OSTEON_DATA", data)
        .env("OSTEON", built("osteon"))
        .env("OSTEON_PROBE", built("examples/parity_probe")))
}

pub fn bench(workspace: &Workspace, file: &Path) -> Result<()> {
    let python = python(workspace)?;
    run(workspace.cargo("bench").args(["--bench", "kernels"]).env("OSTEON_BENCH_FILE", file))?;
    run(workspace.cargo("build").args(["--release", "--example", "bench_worker"]))?;
    let worker = workspace.target().join(format!("release/examples/bench_worker{EXE_SUFFIX}"));
    run(workspace.command(python).arg("benches/peers/compare.py").args([&worker, file]))
}
