//! Runs the kernels' tests for 64-bit Arm under QEMU, from Linux on another processor.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::workspace::{Workspace, output, run};

const TARGET: &str = "aarch64-unknown-linux-gnu";
const LINKER: &str = "aarch64-linux-gnu-gcc";
const QEMU: &str = "qemu-aarch64";
/// The Rust that conda-forge has the standard library of.
const RUST: &str = "1.94";
/// The crates that have kernels. Nothing else is optimised, which keeps the build short.
const KERNELS: [&str; 6] = ["simd", "rotation", "skeleton", "text", "anim", "augment"];
/// The crates whose own unit tests are of kernels.
const WITH_UNIT_TESTS: [&str; 3] = ["simd", "text", "augment"];
/// The property tests that reach a kernel.
const MODULES: [&str; 8] = [
    "rotation::",
    "skeleton::",
    "precision::",
    "anim::",
    "augment::",
    "bvh::",
    "measure::",
    "pack::",
];

/// The `cargo test` of this toolchain if it has the target, or else of one from conda-forge.
fn cargo_test(workspace: &Workspace) -> Result<Command> {
    let libraries = ["--print", "target-libdir", "--target", TARGET];
    if Path::new(&output(workspace.command("rustc").args(libraries))?).is_dir() {
        return Ok(workspace.bare_cargo("test"));
    }
    let prefix = workspace.target().join("neon-rust");
    if !prefix.join("lib/rustlib").join(TARGET).is_dir() {
        run(workspace
            .command("micromamba")
            .args(["create", "--quiet", "--yes", "--override-channels", "-c", "conda-forge", "-p"])
            .arg(&prefix)
            .args([format!("rust={RUST}"), format!("rust-std-{TARGET}={RUST}")]))
        .with_context(|| format!("run `rustup target add {TARGET}`, or install micromamba"))?;
    }
    let mut command = workspace.bare_cargo("test");
    // Bevy's crate and the viewer ask for a later one, and are built here but not run.
    command.arg("--ignore-rust-version").env("RUSTC", prefix.join("bin/rustc"));
    command.env("CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER", "cc");
    Ok(command)
}

pub fn test(workspace: &Workspace) -> Result<()> {
    for program in [LINKER, QEMU] {
        output(workspace.command(program).arg("--version")).context(
            "on Debian, install gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and qemu-user",
        )?;
    }
    let mut settings = vec![
        format!("target.{TARGET}.linker='{LINKER}'"),
        format!("target.{TARGET}.runner='{QEMU} -L /usr/aarch64-linux-gnu'"),
        "profile.dev.debug=false".to_owned(),
        "profile.dev.opt-level=0".to_owned(),
    ];
    settings.extend(KERNELS.map(|name| format!("profile.dev.package.osteon-{name}.opt-level=1")));
    // Always all of these, so that both runs share one build.
    let test = || -> Result<Command> {
        let mut command = cargo_test(workspace)?;
        command.args(["--no-fail-fast", "--target", TARGET, "--package", "osteon-workspace"]);
        command.args(WITH_UNIT_TESTS.map(|name| format!("--package=osteon-{name}")));
        command.args(settings.iter().flat_map(|setting| ["--config", setting]));
        command.arg("--target-dir").arg(workspace.target().join("neon"));
        command.env("PROPTEST_CASES", std::env::var_os("PROPTEST_CASES").unwrap_or("32".into()));
        Ok(command)
    };
    run(test()?.arg("--lib"))?;
    run(test()?.args(["--test", "invariants", "--"]).args(MODULES))
}
