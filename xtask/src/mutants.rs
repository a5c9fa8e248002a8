//! Runs cargo-mutants on one crate, against all the Rust tests that can reach it.

use anyhow::{Result, ensure};

use crate::workspace::{Workspace, run};

pub fn test(workspace: &Workspace, name: &str, arguments: &[String]) -> Result<()> {
    // Only Python tests `osteon-python`, and cargo-mutants runs none of that.
    let crates = workspace.published().filter_map(|package| package.name.strip_prefix("osteon-"));
    let crates: Vec<_> = crates.filter(|&name| name != "python").collect();
    ensure!(crates.contains(&name), "cannot mutate `{name}`; pass one of {}", crates.join(", "));

    let package = format!("osteon-{name}");
    let mut command = workspace.bare_cargo("mutants");
    // A failure need not be shrunk.
    command.env("PROPTEST_MAX_SHRINK_ITERS", "0");
    command.args(["--package", &package, "--output"]).arg(workspace.target());
    // Most tests are the root package's or the command's, and need only be built as tests.
    command.arg(format!("--test-package=osteon-workspace,osteon-cli,{package}"));
    command.args(["--cargo-arg=--tests", "--timeout=900"]);
    // Strategies make test input, and are no product code.
    command.arg("--exclude=strategy.rs");
    command.args((name == "bevy").then_some("--features=osteon-bevy/bevy020"));
    run(command.args(arguments))
}
