//! The workspace's own checks: `cargo xtask --help`.
#![expect(clippy::print_stdout, reason = "this is a command")]

mod bench;
mod browser;
mod features;
mod invariants;
mod layers;
mod mutants;
mod neon;
mod package;
mod peers;
mod python;
mod release;
mod workspace;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use workspace::{Workspace, run};

/// The workspace's own checks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Unit tests, doctests, the Python package's tests, `invariants --check` and `layers`
    Test,
    /// Match each documented invariant with a passing property test, and list them in docs/
    Invariants {
        /// Fail if docs/invariants.md is out of date, instead of rewriting it
        #[arg(long)]
        check: bool,
    },
    /// Check that each crate depends only on lower layers
    Layers,
    /// Build each crate alone, with no features, with each and with all
    Features,
    /// Package the committed crates, install the command and the wheel, and run the README elsewhere
    Release,
    /// Install ahead of time, under target/, what another task would install when it needs it
    Install { tool: Tool },
    /// Run cargo-mutants, which must be installed, on one crate
    Mutants {
        /// The crate, without `osteon-`
        name: String,
        /// Passed to cargo-mutants, such as `--shuffle` or `--file PATH`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Test on real recordings
    Corpus {
        /// The folder that holds bvh/cmu and bvh/rigs
        data: PathBuf,
    },
    /// Compare numbers with pybvh-ml and SciPy, which it installs under target/
    Parity {
        /// The folder that holds bvh/cmu and bvh/rigs
        #[arg(default_value = "../shared/data")]
        data: PathBuf,
    },
    /// Type-check the Python package, and test it with PyTorch and Ray, which it installs under target/
    Frameworks {
        /// The folder that holds utkinect
        #[arg(default_value = "../shared/data")]
        data: PathBuf,
    },
    /// Lint the page of `osteon view`, and use it in headless Chromium; needs npm and chromium
    Browser {
        /// Use Firefox instead; needs firefox-esr or firefox
        #[arg(long)]
        firefox: bool,
    },
    /// Run the kernels' tests for 64-bit Arm; needs its cross compiler and QEMU
    Neon,
    /// Time everything beside its peer, and on ten times the input; installs the Python peers
    Bench {
        /// BVH clips of one rig, with y up and x lateral
        #[arg(default_value = "tests/data/samples")]
        folder: PathBuf,
    },
}

#[derive(Clone, clap::ValueEnum)]
enum Tool {
    /// The packages of `test`, `parity`, `browser` and `frameworks`
    Python,
}

fn existing(path: &Path) -> Result<PathBuf> {
    path.canonicalize().with_context(|| format!("cannot open {}", path.display()))
}

fn main() -> Result<()> {
    let task = Task::parse();
    let workspace = Workspace::find()?;
    match task {
        Task::Test => {
            layers::check(&workspace)?;
            run(&mut workspace.cargo("test"))?;
            package::test(&workspace)?;
            invariants::check(&workspace, false)
        }
        Task::Invariants { check } => invariants::check(&workspace, !check),
        Task::Layers => layers::check(&workspace),
        Task::Features => features::check(&workspace),
        Task::Release => release::check(&workspace),
        Task::Install { tool: Tool::Python } => {
            [python::PACKAGE, python::TESTS, python::FRAMEWORKS]
                .iter()
                .try_for_each(|it| python::python(&workspace, it).map(drop))
        }
        Task::Mutants { name, arguments } => mutants::test(&workspace, &name, &arguments),
        Task::Corpus { data } => run(workspace
            .cargo("test")
            .args(["--test", "corpus", "--", "--ignored"])
            .env("OSTEON_DATA", existing(&data)?)),
        Task::Parity { data } => peers::parity(&workspace, &existing(&data)?),
        Task::Frameworks { data } => package::test_with_frameworks(&workspace, &existing(&data)?),
        Task::Browser { firefox } => browser::check(&workspace, firefox),
        Task::Neon => neon::test(&workspace),
        Task::Bench { folder } => bench::measure(&workspace, &existing(&folder)?),
    }
}
