//! A full disk or a kill while writing leaves earlier files whole.
//!
//! A limit on file size stands for both: its signal kills the writer at that very byte, and if the
//! signal is ignored the write fails.

use std::collections::BTreeMap;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};

use osteon::dataset::Error;
use osteon::prelude::*;

use crate::bodies::WALKER;
use crate::caps::{self, Scratch};
use crate::common::{files_under, own_data};

/// The shell's commands that stop a write after so many blocks of 512 bytes.
fn limit(blocks: u32, kills: bool) -> String {
    format!("{}ulimit -f {blocks}", if kills { "" } else { "trap '' XFSZ; " })
}

fn is_draft(path: &Path) -> bool {
    let name = path.file_name().unwrap().to_str().unwrap();
    name.starts_with('.') && name != ".lock"
}

/// Asserts that what was there is unchanged, and that no draft is left. Only Linux has
/// nameless files, which a kill cannot leave behind.
#[track_caller]
fn assert_kept(before: &BTreeMap<PathBuf, Vec<u8>>, folder: &Path, killed: bool) {
    let after = files_under(folder);
    for (path, contents) in before {
        assert!(after.get(path) == Some(contents), "{} has changed", path.display());
    }
    assert!(
        (killed && !cfg!(target_os = "linux"))
            || !after.keys().any(|path| is_draft(path) && !before.contains_key(path))
    );
}

#[test]
fn every_command_keeps_its_earlier_output() {
    let sample = std::fs::read(own_data("samples/straight/adult.bvh")).unwrap();
    for (command, outputs) in [
        ("convert in/a.bvh", "o.bvh o.glb o.csv o.trc"),
        ("pack in/a.bvh", "o.npy"),
        ("augment in/a.bvh --mirror", "o.bvh"),
        ("prepare in", "o.npz"),
        ("batches in", "o.npz"),
        ("fit in/a.bvh --rig in/a.bvh", "o.bvh"),
        ("segments in/a.bvh", "o.csv"),
        ("angles in/a.bvh", "o.csv"),
        ("check in/a.bvh", "o.json"),
        ("clean in/a.bvh", "o.csv"),
        ("structure in/a.bvh", "o.toml"),
        ("view in/a.bvh --end 0.1", "o.html o.svg o.gif"),
    ] {
        for (output, kills) in outputs.split(' ').flat_map(|it| [(it, false), (it, true)]) {
            let scratch = Scratch::with([("in/a.bvh", &sample[..]), (output, b"earlier")]);
            let (before, command) =
                (files_under(scratch.0.path()), format!("{command} -o {output}"));
            let ran = scratch.run_after(&limit(1, kills), &command);
            let message = String::from_utf8(ran.stderr).unwrap();
            if kills {
                assert!(ran.status.signal().is_some(), "{command}: {message}");
            } else {
                let expected = format!("cannot write {output}: File too large");
                assert!(message.contains(&expected), "{command}: {message}");
                let mut lines = message.lines().filter(|line| !line.starts_with("warning: "));
                assert!(lines.all(|line| line.starts_with("error: ")), "{message}");
                assert_eq!((ran.status.code(), message.matches("too large").count()), (Some(1), 1));
            }
            assert_kept(&before, scratch.0.path(), kills);
        }
    }
}

/// Enough clips that, with one in each shard, the manifest is the largest file.
fn prepared() -> Scratch {
    let scratch = Scratch::with([("in/a.bvh", WALKER)]);
    (1..40).for_each(|clip| scratch.write(&format!("in/{clip}.bvh"), WALKER));
    Prepare::new().run(scratch.path("in"), scratch.path("out")).unwrap();
    scratch
}

/// Stops `write` in a shard and in the manifest. It writes the dataset `out` again, as `f64`.
fn keeps_the_earlier_dataset(write: fn(&Prepare, &Path) -> Result<(), Error>) {
    let options = Prepare::new().dtype(Dtype::F64).shard_bytes(1);
    if let Some(folder) = caps::argument() {
        return crate::refused(write(&options, &folder), "File too large");
    }
    for (blocks, kills) in [(1, false), (1, true), (12, false), (12, true)] {
        let scratch = prepared();
        let (before, out) = (files_under(scratch.0.path()), scratch.path("out"));
        let ran = caps::rerun(&limit(blocks, kills), scratch.0.path());
        if kills {
            assert!(ran.status.signal().is_some())
        } else {
            caps::assert_passed(&ran)
        }
        assert_kept(&before, scratch.0.path(), kills);
        let earlier = Dataset::open(&out).unwrap();
        earlier.verify().unwrap();
        assert_eq!(earlier.dtype(), Dtype::F32);

        write(&options, scratch.0.path()).unwrap();
        assert_eq!(Dataset::open(&out).unwrap().dtype(), Dtype::F64);
        assert!(!files_under(&out).keys().any(|path| is_draft(path)));
    }
}

#[test]
fn preparing_keeps_the_earlier_dataset() {
    keeps_the_earlier_dataset(|options, folder| {
        options.run(folder.join("in"), folder.join("out")).map(drop)
    });
}

#[test]
fn preparing_shard_by_shard_keeps_the_earlier_dataset() {
    keeps_the_earlier_dataset(|options, folder| {
        let (plan, out) = (options.plan(folder.join("in"))?, folder.join("out"));
        let reports = (0..plan.shard_count()).map(|shard| plan.write_shard(shard, &out));
        plan.merge(&out, reports.collect::<Result<_, _>>()?).map(drop)
    });
}

#[test]
fn saving_keeps_the_earlier_dataset() {
    keeps_the_earlier_dataset(|options, folder| {
        options.read(folder.join("in"))?.dataset.save(folder.join("out")).map(drop)
    });
}

#[test]
fn the_command_keeps_the_earlier_dataset_and_then_resumes() {
    let scratch = prepared();
    let (before, command) = (files_under(scratch.0.path()), "prepare in -o out --dtype f64");
    for kills in [false, true] {
        let ran = scratch.run_after(&limit(1, kills), command);
        assert_eq!(ran.status.code(), (!kills).then_some(1));
        assert_kept(&before, scratch.0.path(), kills);
    }
    assert!(scratch.run(command).unwrap().contains("40 clips, 160 frames, 4 joints, 6d in f64"));
}
