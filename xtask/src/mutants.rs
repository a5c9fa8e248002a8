//! Runs cargo-mutants on one crate, against that crate's own tests.
//!
//! Those live in the root package, which takes minutes to rebuild for each mutant. So the
//! workspace is copied under `target/`, with a root package that has them alone.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::workspace::{Workspace, run};

/// Each crate, with the test modules that are its own besides those whose names start with its.
pub const CRATES: [(&str, &[&str]); 7] = [
    ("rotation", &[]),
    ("skeleton", &[]),
    ("motion", &["take"]),
    ("augment", &[]),
    ("pack", &["sequence"]),
    ("structure", &["measure", "quality"]),
    ("ik", &[]),
];

const PACKAGE: &str = r#"
[package]
name = "own-tests"
edition.workspace = true
autotests = false

[[test]]
name = "own"
path = "tests/behaviour/own.rs"

[dev-dependencies]
allocation-counter.workspace = true
approx.workspace = true
glam.workspace = true
hdf5-pure.workspace = true
ndarray.workspace = true
osteon-simd.workspace = true
proptest.workspace = true
serde.workspace = true
serde_json.workspace = true
tempfile.workspace = true
walkdir.workspace = true

[dev-dependencies.osteon]
path = "crates/osteon"
default-features = false
features = ["augment", "bvh", "fit", "ik", "pack", "ndarray017", "proptest", "serde"]

[profile.dev]
opt-level = 1
debug = false
lto = "off"

# Each mutant compiles the tests again, which takes longer than running them.
[profile.dev.package.own-tests]
opt-level = 0
"#;

pub fn test(workspace: &Workspace, name: &str, arguments: &[String]) -> Result<()> {
    let (_, others) = CRATES.iter().find(|(own, _)| *own == name).context("unknown crate")?;
    let (root, output) = (workspace.root(), workspace.target().join("mutants"));
    let copy = output.join("workspace");
    for part in ["crates", "docs", "tests", "Cargo.lock"] {
        mirror(root, &copy, part)?;
    }
    let manifest = fs::read_to_string(root.join("Cargo.toml"))?;
    let (shared, _) = manifest.split_once("\n[package]").context("no root package")?;
    fs::write(copy.join("Cargo.toml"), shared.replace(", \"xtask\"", "") + PACKAGE)?;

    // One binary holds both kinds of test, so that each mutant is linked once.
    let is_own = |module: &str| module.split('_').next() == Some(name) || others.contains(&module);
    let [behaviour, invariants] = ["behaviour", "invariants"]
        .map(|kind| fs::read_to_string(root.join("tests").join(kind).join("main.rs")));
    let invariants = with_modules(&invariants?, is_own).replace("\nfn config", "\npub fn config");
    fs::write(copy.join("tests/invariants/own.rs"), invariants)?;
    let behaviour = with_modules(&behaviour?, |module| module == "common" || is_own(module));
    let both = "#[path = \"../invariants/own.rs\"]\nmod invariants;\nuse invariants::config;\n";
    fs::write(
        copy.join("tests/behaviour/own.rs"),
        format!("#![allow(warnings)]\n{behaviour}{both}"),
    )?;

    let cargo = |subcommand| {
        let mut command = workspace.bare_cargo(subcommand);
        // A failure need not be shrunk, and each mutant has the same quarter of the usual cases.
        command.envs([("PROPTEST_MAX_SHRINK_ITERS", "0"), ("PROPTEST_CASES", "64")]);
        command.current_dir(&copy).env("CARGO_TARGET_DIR", copy.join("target"));
        command
    };
    // The baseline of cargo-mutants would run the mutated package's tests, not these.
    run(cargo("test").args(["--quiet", "--package", "own-tests"]))?;
    run(cargo("mutants")
        .args(["--in-place", "--baseline=skip", "--test-package=own-tests", "--timeout=30"])
        // Strategies make test input, and are no product code.
        .args(["--exclude=strategy.rs", &format!("--package=osteon-{name}"), "--output"])
        .arg(output.join(name))
        .args(arguments))
}

/// Makes `part` of `copy` the same as that of `root`. Equal files stay, and so are not rebuilt.
fn mirror(root: &Path, copy: &Path, part: &str) -> Result<()> {
    for entry in WalkDir::new(root.join(part)) {
        let source = entry?.into_path();
        let target = copy.join(source.strip_prefix(root)?);
        if source.is_dir() {
            fs::create_dir_all(target)?;
        } else if fs::read(&target).ok() != Some(fs::read(&source)?) {
            fs::write(target, fs::read(source)?)?;
        }
    }
    Ok(())
}

/// The source of a test binary, with the modules that are not `wanted` switched off.
fn with_modules(source: &str, wanted: impl Fn(&str) -> bool) -> String {
    let line = |line: &str| match line.strip_prefix("mod ").and_then(|it| it.strip_suffix(';')) {
        Some(module) if !wanted(module) => format!("#[cfg(false)]\n{line}\n"),
        _ => format!("{line}\n"),
    };
    source.lines().map(line).collect()
}
