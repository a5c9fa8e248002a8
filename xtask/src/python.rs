//! The Python that the tests and benchmarks run in.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::workspace::{Workspace, run};

/// A virtual environment under target/, and the lists of its packages.
pub struct Environment {
    folder: &'static str,
    requirements: &'static [&'static str],
}

pub const TESTS: Environment = Environment {
    folder: "venv",
    requirements: &["tests/parity/requirements.txt", "tests/browser/requirements.txt"],
};

pub const BENCHMARKS: Environment =
    Environment { folder: "bench-venv", requirements: &["benches/peers/requirements.txt"] };

/// The interpreter of a virtual environment that has the pinned packages, made if need be.
pub fn python(workspace: &Workspace, environment: &Environment) -> Result<PathBuf> {
    let venv = workspace.target().join(environment.folder);
    let python = venv.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let (installed, mut wanted) = (venv.join("installed.txt"), Vec::new());
    for list in environment.requirements {
        wanted.extend(fs::read(workspace.root().join(list))?);
    }
    if !python.exists() || fs::read(&installed).ok().as_ref() != Some(&wanted) {
        let base = std::env::var_os("PYTHON").unwrap_or("python3".into());
        run(workspace.command(base).args(["-m", "venv", "--clear"]).arg(&venv))?;
        run(workspace
            .command(&python)
            .args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check"])
            .args(environment.requirements.iter().flat_map(|list| ["-r", list])))?;
        fs::write(installed, wanted)?;
    }
    Ok(python)
}
