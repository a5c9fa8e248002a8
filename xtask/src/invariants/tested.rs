//! Runs the tests in tests/invariants.

use std::collections::BTreeSet;
use std::fs;
use std::process::Stdio;

use anyhow::{Result, ensure};

use super::documented::{declared, rust_files};
use crate::workspace::Workspace;

pub struct Outcome {
    /// Without its module.
    pub name: String,
    pub passed: bool,
    pub ignored: bool,
}

/// What became of each test.
pub fn run(workspace: &Workspace) -> Result<Vec<Outcome>> {
    let arguments = ["--test", "invariants", "--", "--format", "pretty", "--color", "never"];
    let output = workspace.cargo("test").args(arguments).stderr(Stdio::inherit()).output()?;
    let report = String::from_utf8_lossy(&output.stdout);
    if !output.status.success() {
        println!("{report}");
    }
    ensure!(
        report.contains("test result:"),
        "the tests in tests/invariants did not run to their end"
    );
    let outcome = |line: &str| {
        let (path, result) = line.strip_prefix("test ")?.split_once(" ... ")?;
        let name = path.rsplit("::").next()?.to_owned();
        Some(Outcome { name, passed: result == "ok", ignored: result.starts_with("ignored") })
    };
    Ok(report.lines().filter_map(outcome).collect())
}

/// The functions inside `proptest!` blocks, which open and close at the left margin.
pub fn property_names(workspace: &Workspace) -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    for path in rust_files(&workspace.root().join("tests/invariants"))? {
        let mut inside = false;
        for line in fs::read_to_string(path)?.lines() {
            inside = line.starts_with("proptest!") || (inside && !line.starts_with('}'));
            names.extend(declared(line.trim()).filter(|_| inside).map(str::to_owned));
        }
    }
    Ok(names)
}
