//! A released commit, and its files.

use std::fs;

use anyhow::{Context, Result};
use toml::{Table, Value, toml};

use crate::workspace::{Workspace, output, run};

/// Files may be added to these, but never changed or removed.
const GUARDS: [&str; 2] = ["tests/compat/callers", "tests/compat/samples"];

pub struct Revision {
    pub commit: String,
}

impl Revision {
    pub fn find(workspace: &Workspace, name: &str) -> Result<Self> {
        let git = |arguments: &[&str]| output(workspace.command("git").args(arguments));
        let commit = || git(&["rev-parse", "--verify", "--quiet", &format!("{name}^{{commit}}")]);
        if commit().is_err() && git(&["rev-parse", "--is-shallow-repository"])? == "true" {
            // If this fails, so does the next step, with advice.
            let _ = git(&["fetch", "--quiet", "--depth", "1", "origin", name]);
        }
        let commit = commit().ok().with_context(|| {
            format!(
                "this clone has no commit `{name}`; check the name, and if the clone is shallow \
                 run `git fetch --unshallow`"
            )
        })?;
        Ok(Self { commit })
    }

    pub fn altered_guards(&self, workspace: &Workspace) -> Result<Vec<String>> {
        let mut diff = workspace.command("git");
        diff.args(["diff", "--name-only", "--no-renames", "--diff-filter=a", &self.commit, "--"]);
        let problem = |file| {
            format!("{file} was released, so it must stay as it is; restore it, and add a new file")
        };
        Ok(output(diff.args(GUARDS))?.lines().map(problem).collect())
    }

    /// Whether the crates, and what they are built with, are exactly as in this commit.
    pub fn has_same_crates(&self, workspace: &Workspace) -> Result<bool> {
        let list = |arguments: [&str; 3]| {
            let folders = workspace.published().filter_map(|it| it.manifest_path.parent());
            let mut git = workspace.command("git");
            output(git.args(arguments).args(["--", "Cargo.toml", "Cargo.lock"]).args(folders))
        };
        Ok(list(["diff", "--name-only", &self.commit])?.is_empty()
            && list(["ls-files", "--others", "--exclude-standard"])?.is_empty())
    }

    /// Its files, under target/.
    pub fn check_out(&self, workspace: &Workspace) -> Result<Workspace> {
        let folder = workspace.target().join("compat/checkout");
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        let git = || {
            let mut command = workspace.command("git");
            command.env("GIT_INDEX_FILE", folder.join(".index"));
            command
        };
        run(git().args(["read-tree", &self.commit]))?;
        run(git()
            .args(["checkout-index", "--all"])
            .arg(format!("--prefix={}/", folder.display())))?;
        let released = Workspace::at(&folder)?;
        share_builds(&released, workspace)?;
        Ok(released)
    }
}

/// With the current profiles, the two trees share their dependencies' builds. Their own crates
/// need profiles that differ, or cargo would take one tree's build for the other's.
fn share_builds(released: &Workspace, current: &Workspace) -> Result<()> {
    let path = released.root().join("Cargo.toml");
    let mut manifest: Table = fs::read_to_string(&path)?.parse()?;
    let ours: Table = fs::read_to_string(current.root().join("Cargo.toml"))?.parse()?;
    manifest.insert("profile".into(), ours.get("profile").cloned().unwrap_or(Table::new().into()));
    let mut overrides = &mut manifest;
    for key in ["profile", "dev", "package"] {
        let inner = overrides.entry(key).or_insert(Value::Table(Table::new()));
        overrides = inner.as_table_mut().with_context(|| format!("`{key}` is not a table"))?;
    }
    for package in released.metadata.workspace_packages() {
        overrides.insert(package.name.to_string(), toml! { codegen-units = 17 }.into());
    }
    Ok(fs::write(path, manifest.to_string())?)
}
