//! A dataset's folder stays whole.

use std::fs;
use std::path::{Path, PathBuf};

use osteon::prelude::*;

use crate::common::{files_under, own_data, shard_paths};
use crate::refused;

fn samples() -> PathBuf {
    own_data("samples")
}

fn prepared() -> tempfile::TempDir {
    let out = tempfile::TempDir::new().unwrap();
    Prepare::new().shard_bytes(1).run(samples(), &out).unwrap();
    out
}

fn edit_manifest(out: &Path, old: &str, new: &str) {
    let text = fs::read_to_string(out.join("manifest.json")).unwrap();
    assert!(text.contains(old));
    fs::write(out.join("manifest.json"), text.replacen(old, new, 1)).unwrap();
}

#[test]
fn an_unfinished_run_leaves_the_earlier_dataset_and_a_finished_one_cleans_up() {
    let (out, options) =
        (prepared(), Prepare::new().shard_bytes(1).representation(Representation::Quaternion));
    let (before, earlier) = (files_under(out.path()), Dataset::open(&out).unwrap());
    let mapped = earlier.clip(0).unwrap();
    let plan = options.plan(samples()).unwrap();
    let mut reports: Vec<_> = (0..3).map(|shard| plan.write_shard(shard, &out).unwrap()).collect();
    refused(plan.merge(&out, reports.clone()), "this plan's 4 shards");
    reports.insert(0, plan.write_shard(3, &out).unwrap());
    refused(plan.merge(&out, reports), "in order");
    assert!(before.iter().all(|(path, bytes)| fs::read(out.path().join(path)).unwrap() == *bytes));
    earlier.verify().unwrap();

    fs::write(out.path().join("shards/notes.json"), "mine").unwrap();
    assert_eq!(options.run(samples(), &out).unwrap().reused_shards, 4);
    assert_eq!(
        (Dataset::open(&out).unwrap().representation(), files_under(out.path()).len()),
        (Some(Representation::Quaternion), before.len() + 1)
    );
    assert_eq!(mapped, Prepare::new().read(samples()).unwrap().dataset.clip(0).unwrap());
}

#[test]
fn a_changed_file_or_a_damaged_shard_is_not_reused() {
    let walk = crate::common::sample("straight/child");
    let folder = crate::common::folder_of([("a.bvh", &walk), ("b.bvh", &walk), ("c.bvh", &walk)]);
    let (source, out, options) =
        (folder.path().join("in"), folder.path().join("out"), Prepare::new().shard_bytes(1));
    options.run(&source, &out).unwrap();
    fs::write(&shard_paths(&out)[0], "damaged").unwrap();
    assert_eq!(options.run(&source, &out).unwrap().reused_shards, 2);
    let text = fs::read_to_string(source.join("c.bvh")).unwrap();
    fs::write(source.join("c.bvh"), text.replacen("\n0.0 ", "\n7.0 ", 1)).unwrap();
    let again = options.run(&source, &out).unwrap();
    assert_eq!(
        (
            again.reused_shards,
            again
                .dataset
                .clip(2)
                .unwrap()
                .motion
                .as_take()
                .unwrap()
                .clone()
                .arrays()
                .root_pos()
                .values::<f32>()[0]
        ),
        (2, 7.0)
    );
    again.dataset.verify().unwrap();
}

#[test]
fn a_bad_manifest_is_a_clear_error() {
    let edits = [
        ("\"version\":2", "\"version\":3", "format version 3, but this release reads up to 2"),
        ("\"shards/", "\"../", "not named after its checksum"),
        ("\"clips\":1", "\"clips\":2", "do not add up"),
        ("\"label\":0", "\"label\":9", "one of the classes"),
        (
            "\"frames\":120,\"label\"",
            "\"frames\":12,\"label\"",
            "not the clip that the dataset lists",
        ),
        ("\"6d\"", "\"quat\"", "does not match the manifest"),
        ("}]", "", "it is damaged"),
    ];
    for (old, new, message) in edits {
        let out = prepared();
        edit_manifest(out.path(), old, new);
        refused(Dataset::open(&out).and_then(|dataset| dataset.verify()), message);
    }
}

#[test]
fn a_newer_dataset_or_another_program_s_manifest_is_not_overwritten() {
    let newer = prepared();
    edit_manifest(newer.path(), "\"version\":2", "\"version\":3");
    refused(Prepare::new().run(samples(), &newer), "format version 3");
    let other = tempfile::TempDir::new().unwrap();
    fs::write(other.path().join("manifest.json"), "{\"name\": \"mine\"}").unwrap();
    refused(Prepare::new().run(samples(), &other), "not the manifest of an Osteon dataset");
    assert_eq!(files_under(other.path()).len(), 1);
}

#[test]
fn two_runs_cannot_write_one_dataset() {
    let out = tempfile::TempDir::new().unwrap();
    let attempts = std::sync::Mutex::new(Vec::new());
    let second = |_| attempts.lock().unwrap().push(Prepare::new().run(samples(), &out));
    Prepare::new().run_with(samples(), &out, second).unwrap();
    refused(attempts.into_inner().unwrap().remove(0), "another run is writing");
}

#[test]
fn a_damaged_archive_is_a_clear_error() {
    let (folder, mut bytes) = (prepared(), std::io::Cursor::new(Vec::new()));
    let warnings = Dataset::open(&folder).unwrap().write_npz(&mut bytes).unwrap();
    assert_eq!(warnings, [osteon::dataset::Warning::BonesShared]);
    let (path, mut bytes) = (folder.path().join("out.npz"), bytes.into_inner());
    fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
    refused(Dataset::from_npz(&path), "out.npz: ");
    bytes[1000] ^= 1;
    fs::write(&path, bytes).unwrap();
    refused(Dataset::from_npz(&path), "`clip_0_root_pos`");
}
