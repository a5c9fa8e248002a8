//! The workspace that the current folder is in, and running commands there.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Metadata, MetadataCommand, Package};
use walkdir::WalkDir;

pub struct Workspace {
    pub metadata: Metadata,
}

impl Workspace {
    pub fn find() -> Result<Self> {
        Self::at(Path::new("."))
    }

    pub fn at(folder: &Path) -> Result<Self> {
        Ok(Self { metadata: MetadataCommand::new().current_dir(folder).no_deps().exec()? })
    }

    pub fn published(&self) -> impl Iterator<Item = &Package> {
        self.metadata.workspace_packages().into_iter().filter(|package| is_published(package))
    }

    pub fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    pub fn target(&self) -> &Path {
        self.metadata.target_directory.as_std_path()
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root());
        command
    }

    /// A cargo command on everything, so that all tasks share one build.
    pub fn cargo(&self, subcommand: &str) -> Command {
        let mut command = self.bare_cargo(subcommand);
        command.args(["--workspace", "--all-features"]);
        command
    }

    /// Builds the command, the examples and the Python module, as tests do, so that they share it.
    pub fn build(&self) -> Result<()> {
        run(self.cargo("build").args(["--lib", "--bins", "--examples"]))
    }

    pub fn bare_cargo(&self, subcommand: &str) -> Command {
        let mut command = self.command(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        // `cargo run` sets these for this crate, and build scripts that watch them would rerun.
        for (name, _) in std::env::vars_os() {
            if name.to_str().is_some_and(|name| {
                name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
            }) {
                command.env_remove(name);
            }
        }
        command.arg(subcommand);
        command
    }
}

pub fn is_published(package: &Package) -> bool {
    package.publish.as_ref().is_none_or(|registries| !registries.is_empty())
}

pub fn run(command: &mut Command) -> Result<()> {
    output(command.stdin(Stdio::inherit()).stdout(Stdio::inherit())).map(drop)
}

/// What a command prints, trimmed.
pub fn output(command: &mut Command) -> Result<String> {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start `{line}`"))?;
    ensure!(output.status.success(), "`{line}` failed");
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Fails with every problem, one a line.
pub fn no_problems(problems: &[String]) -> Result<()> {
    if problems.is_empty() { Ok(()) } else { bail!("{}", problems.join("\n")) }
}

pub fn copy(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(target)?;
        } else {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}
