//! Runs every benchmark beside its peer.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use crate::package;
use crate::python::{BENCHMARKS, FRAMEWORKS, python};
use crate::workspace::{Workspace, run};

pub fn measure(workspace: &Workspace, folder: &Path) -> Result<()> {
    let mut entries = WalkDir::new(folder).min_depth(1).into_iter().flatten();
    ensure!(
        entries.any(|entry| entry.path().extension().is_some_and(|extension| extension == "bvh")),
        "{} is not a folder with .bvh files in it",
        folder.display()
    );
    let python = python(workspace, &BENCHMARKS)?;
    // These alone, which leaves out Bevy; and always both, so that they share one build.
    let cargo = |subcommand| {
        let mut command = workspace.bare_cargo(subcommand);
        command.args(["--package", "osteon-workspace", "--package", "osteon-python"]);
        command
    };
    let benches =
        ["--bench", "kernels", "--bench", "playback", "--bench", "ik", "--bench", "retarget"];
    run(cargo("build").args(["--release", "--lib", "--example", "bench_worker"]).args(benches))?;
    let bench = |name| {
        let mut command = cargo("bench");
        command.args(["--quiet", "--bench", name]);
        command
    };

    println!("{:<44} {:>12}  {:<22} {:>12}  ratio", "work", "Osteon", "beside", "its time");
    run(bench("kernels").args(["--", "--table"]).env("OSTEON_BENCH_FOLDER", folder))?;
    let worker = workspace.target().join(format!("release/examples/bench_worker{EXE_SUFFIX}"));
    run(workspace.command(python).arg("benches/peers/compare.py").args([&worker, folder]))?;
    println!();
    let with_package = package::staged(workspace, &FRAMEWORKS, "release")?;
    run(with_package().arg("benches/peers/package.py").args([&worker, folder]))?;
    ["playback", "ik", "retarget"].into_iter().try_for_each(|name| {
        println!();
        run(&mut bench(name))
    })
}
