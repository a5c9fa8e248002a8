//! The command, run as a user would in a scratch folder.

mod advice;
mod augment;
mod convert;
mod datasets;
mod defaults;
mod documented;
mod files;
mod fit;
mod gltf;
mod help;
mod info;
mod measure;
mod pack;
mod pipe;
mod retarget;
mod strips;
mod trials;
mod view;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

fn data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/data").join(path)
}

struct Scratch(TempDir);

#[derive(Debug)]
struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Scratch {
    /// A folder that holds a copy of `input` as in.bvh.
    fn with(input: &str) -> Self {
        let scratch = Self(TempDir::new().unwrap());
        fs::write(scratch.path("in.bvh"), fs::read(data(input)).unwrap()).unwrap();
        scratch
    }

    /// A folder that holds a copy of the samples as `in`.
    fn with_samples() -> Self {
        let scratch = Self(TempDir::new().unwrap());
        for label in ["straight", "turning"] {
            fs::create_dir_all(scratch.path("in").join(label)).unwrap();
            for name in ["adult", "child"].map(|body| format!("{label}/{body}.bvh")) {
                fs::copy(data("samples").join(&name), scratch.path("in").join(&name)).unwrap();
            }
        }
        scratch
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn edit(&self, old: &str, new: &str) -> &Self {
        fs::write(self.path("in.bvh"), self.text("in.bvh").replacen(old, new, 1)).unwrap();
        self
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_osteon"));
        // The width decides where help is wrapped.
        command.args(arguments.split(' ')).current_dir(self.0.path()).env("COLUMNS", "100");
        command
    }

    fn run(&self, arguments: &str) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            status: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    #[track_caller]
    fn succeeds(&self, arguments: &str) -> Ran {
        let ran = self.run(arguments);
        assert_eq!(ran.status, 0, "{ran:?}");
        ran
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.succeeds(arguments).out).unwrap()
    }

    #[track_caller]
    fn fails(&self, arguments: &str, status: i32, message: &str) {
        let ran = self.run(arguments);
        assert!(ran.status == status && ran.out.is_empty() && ran.err.contains(message), "{ran:?}");
    }
}
