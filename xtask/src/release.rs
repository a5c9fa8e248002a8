//! The packaged crates and the repository work as users get them, outside this checkout.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use toml::Table;

use crate::python;
use crate::workspace::{Workspace, copy, no_problems, output, run};

const CHEAP: [(&str, &str); 4] = [
    ("CARGO_PROFILE_DEV_OPT_LEVEL", "0"),
    ("CARGO_PROFILE_DEV_DEBUG", "false"),
    ("CARGO_PROFILE_DEV_LTO", "off"),
    ("CARGO_INCREMENTAL", "0"),
];

struct Trial<'a> {
    workspace: &'a Workspace,
    /// New each time, because cargo never unpacks or builds one version of a package twice.
    folder: PathBuf,
}

pub fn check(workspace: &Workspace) -> Result<()> {
    let trial = Trial { workspace, folder: TempDir::new()?.keep() };
    println!("working in {}, which stays if a step fails", trial.folder.display());
    run(trial.cargo("package", workspace.root()).args(["--workspace", "--locked"]))?;
    let crates = trial.unpack()?;
    copy(&workspace.root().join("tests/data/samples"), &trial.path("captures"))?;

    let cli = crates["osteon-cli"]["path"].as_str().context("the CLI has no folder")?;
    trial.install("from-packages", &["--path", cli, "--config", "patch.toml"])?;
    let commit = output(workspace.command("git").args(["rev-parse", "HEAD"]))?;
    let url = format!("file://{}", workspace.root().display());
    trial.install("from-git", &["--locked", "--git", &url, "--rev", &commit, "osteon-cli"])?;

    trial.run_readme_program(&crates)?;
    trial.install_wheel("from-folder", &workspace.root().display().to_string())?;
    trial.install_wheel("from-url", &format!("git+{url}@{commit}"))?;
    no_problems(&trial.missing_files()?)?;
    println!("release: {} packages, the installs and the README's programs work", crates.len());
    Ok(fs::remove_dir_all(trial.folder)?)
}

impl Trial<'_> {
    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.join(name)
    }

    /// With one cheap profile and one target folder, so that the steps share their builds.
    fn cargo(&self, subcommand: &str, folder: &Path) -> Command {
        let mut command = self.workspace.bare_cargo(subcommand);
        command.current_dir(folder).env("CARGO_TARGET_DIR", self.path("target")).envs(CHEAP);
        command
    }

    /// Each package as a dependency by path. patch.toml puts them in the registry's place.
    fn unpack(&self) -> Result<Table> {
        let mut crates = Table::new();
        for package in self.workspace.published() {
            let name = format!("{}-{}", package.name, package.version);
            let archive = format!("target/package/{name}.crate");
            run(Command::new("tar").current_dir(self.path("")).args(["-xzf", &archive]))?;
            let path = self.path(name).display().to_string();
            crates.insert(package.name.to_string(), toml::toml! { path = path }.into());
        }
        let all = crates.clone();
        fs::write(self.path("patch.toml"), toml::toml! { [patch] crates-io = all }.to_string())?;
        Ok(crates)
    }

    fn missing_files(&self) -> Result<Vec<String>> {
        let mut problems = Vec::new();
        for package in self.workspace.published() {
            let name = format!("{}-{}", package.name, package.version);
            let read = |file| fs::read(self.path(&name).join(file)).ok();
            problems.extend(read("README.md").is_none().then(|| format!("{name} lacks README.md")));
            for licence in ["LICENSE-MIT", "LICENSE-APACHE"] {
                if read(licence) != Some(fs::read(self.workspace.root().join(licence))?) {
                    problems
                        .push(format!("{name} lacks {licence}, which should link to the root's"));
                }
            }
        }
        Ok(problems)
    }

    /// Installs the command, and runs the main job with it.
    fn install(&self, name: &str, source: &[&str]) -> Result<()> {
        run(self.cargo("install", &self.path("")).args(["--debug", "--root", name]).args(source))?;
        self.run_main_job(name, &self.path(name).join(format!("bin/osteon{EXE_SUFFIX}")))
    }

    /// Installs the Python package in a new environment, and runs its command and the README's Python.
    fn install_wheel(&self, name: &str, source: &str) -> Result<()> {
        let (venv, root) = (self.path(name), self.workspace.root());
        python::create(self.workspace, &venv)?;
        let python = || Command::new(python::program(&venv, "python"));
        let mut pip = python();
        pip.args(["-m", "pip", "install", "--quiet", source]).current_dir(&venv);
        run(pip
            .env("MATURIN_PEP517_ARGS", "--profile dev")
            .env("CARGO_TARGET_DIR", self.path("target"))
            .envs(CHEAP))?;
        copy(&root.join("tests/data/samples"), &venv.join("tests/data/samples"))?;
        run(python().arg("-c").arg(self.readme_program("python")?).current_dir(&venv))?;
        self.run_main_job(name, &python::program(&venv, "osteon"))
    }

    fn readme_program(&self, language: &str) -> Result<String> {
        let readme = fs::read_to_string(self.workspace.root().join("README.md"))?;
        let rest = readme.split(&format!("```{language}")).nth(1);
        Ok(rest
            .and_then(|rest| rest.split("```").next())
            .with_context(|| format!("the README has no {language}"))?
            .to_owned())
    }

    fn run_main_job(&self, name: &str, osteon: &Path) -> Result<()> {
        for job in ["prepare ../captures -o dataset", "batches dataset -o epoch.npz --augment"] {
            run(Command::new(osteon).current_dir(self.path(name)).args(job.split(' ')))?;
        }
        let epoch = fs::read(self.path(name).join("epoch.npz"))?;
        ensure!(
            String::from_utf8_lossy(&epoch).contains(", 64, 129"),
            "the command installed {name} wrote no samples of the usual shape"
        );
        Ok(())
    }

    /// Builds the README's first Rust block against the packages, and runs it on the samples.
    fn run_readme_program(&self, crates: &Table) -> Result<()> {
        let (root, folder) = (self.workspace.root(), self.path("program"));
        copy(&root.join("tests/data/samples"), &folder.join("tests/data/samples"))?;
        fs::create_dir(folder.join("src"))?;
        fs::write(folder.join("src/main.rs"), self.readme_program("rust")?)?;
        let osteon = crates["osteon"].clone();
        let manifest = toml::toml! {
            package = { name = "program", edition = "2024" }
            [dependencies]
            osteon = osteon
        };
        fs::write(folder.join("Cargo.toml"), manifest.to_string())?;
        run(self.cargo("run", &folder).arg("--config").arg(self.path("patch.toml")))
    }
}
