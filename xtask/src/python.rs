//! The Python that the tests and benchmarks run in.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::workspace::{Workspace, output, run};

/// A virtual environment under target/, and the lists of its packages.
pub struct Environment {
    pub folder: &'static str,
    requirements: &'static [&'static str],
    has_torch: bool,
}

pub const PACKAGE: Environment = Environment {
    folder: "package-venv",
    requirements: &["tests/python/requirements.txt"],
    has_torch: false,
};

pub const FRAMEWORKS: Environment = Environment {
    folder: "frameworks-venv",
    requirements: &["tests/python/frameworks/requirements.txt"],
    has_torch: true,
};

const TORCH: &str = "2.13.0";

pub const TESTS: Environment = Environment {
    folder: "venv",
    requirements: &["tests/parity/requirements.txt", "tests/browser/requirements.txt"],
    has_torch: false,
};

pub const FIREFOX: Environment = Environment {
    folder: "firefox-venv",
    requirements: &["tests/browser/requirements-firefox.txt"],
    has_torch: false,
};

pub const BENCHMARKS: Environment = Environment {
    folder: "bench-venv",
    requirements: &["benches/peers/requirements.txt"],
    has_torch: false,
};

/// Makes an empty virtual environment.
pub fn create(workspace: &Workspace, venv: &Path) -> Result<()> {
    let base = std::env::var_os("PYTHON").unwrap_or("python3".into());
    run(workspace.command(base).args(["-m", "venv", "--clear"]).arg(venv))
}

pub fn program(venv: &Path, name: &str) -> PathBuf {
    venv.join(if cfg!(windows) { format!("Scripts/{name}.exe") } else { format!("bin/{name}") })
}

/// The interpreter of a virtual environment that has the pinned packages, made if need be.
pub fn python(workspace: &Workspace, environment: &Environment) -> Result<PathBuf> {
    let venv = workspace.target().join(environment.folder);
    let python = program(&venv, "python");
    let (installed, mut wanted) = (venv.join("installed.txt"), Vec::new());
    for list in environment.requirements {
        wanted.extend(fs::read(workspace.root().join(list))?);
    }
    if !python.exists() || fs::read(&installed).ok().as_ref() != Some(&wanted) {
        // PyPI's PyTorch for Linux brings gigabytes of CUDA, and conda-forge's does not.
        let by_conda = environment.has_torch
            && cfg!(target_os = "linux")
            && output(workspace.command("micromamba").arg("--version")).is_ok();
        if by_conda {
            let _ = fs::remove_dir_all(&venv);
            run(workspace
                .command("micromamba")
                .args([
                    "create",
                    "--quiet",
                    "--yes",
                    "--override-channels",
                    "-c",
                    "conda-forge",
                    "-p",
                ])
                .arg(&venv)
                .args(["python=3.11", "pip", &format!("pytorch-cpu={TORCH}")]))?;
        } else {
            create(workspace, &venv)?;
        }
        run(workspace
            .command(&python)
            .args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check"])
            .args((environment.has_torch && !by_conda).then(|| format!("torch=={TORCH}")))
            .args(environment.requirements.iter().flat_map(|list| ["-r", list])))?;
        fs::write(installed, wanted)?;
    }
    Ok(python)
}
