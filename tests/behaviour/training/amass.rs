//! AMASS's clips. tests/parity has them against plain FK.

use std::fs::File;
use std::path::{Path, PathBuf};

use osteon::io::{Reader, open, open_body};
use osteon::npy::{Archive, ArchiveWriter};
use osteon::prelude::*;
use tempfile::TempDir;

use crate::common::{gap, sample};
use crate::refused;

fn write(path: PathBuf, arrays: &[(&str, &[usize], &[f64])]) -> PathBuf {
    let mut archive = ArchiveWriter::new(File::create(&path).unwrap());
    arrays.iter().for_each(|(key, shape, values)| archive.floats(key, shape, values).unwrap());
    archive.finish().unwrap();
    path
}

/// One frame of SMPL-H, turned from y up to z up.
fn clip(folder: &Path) -> PathBuf {
    let mut poses = [0.0; 156];
    poses[0] = 90f64.to_radians();
    let rest: [(_, &[_], &[_]); 3] = [
        ("trans", &[1, 3], &[1.0, 2.0, 3.0]),
        ("betas", &[2], &[0.0, 2.0]),
        ("mocap_framerate", &[], &[59.99999]),
    ];
    write(folder.join("clip.npz"), &[&[("poses", &[1, 156][..], &poses[..])], &rest[..]].concat())
}

#[test]
fn a_model_is_shaped_by_the_betas_and_the_pelvis_is_not_rotated() {
    let folder = TempDir::new().unwrap();
    // Two vertices: the pelvis is the first and every other joint is their middle.
    let regressor = [vec![1.0, 0.0], vec![0.5; 102]].concat();
    let mut directions = [0.0; 12];
    directions[9] = 0.5;
    let model = [
        ("J_regressor", &[52, 2][..], &regressor[..]),
        ("v_template", &[2, 3], &[0.0, 0.25, 0.0, 0.0, 1.25, 0.0]),
        ("shapedirs", &[2, 3, 2], &directions),
    ];
    let body = open_body(write(folder.path().join("model.npz"), &model)).unwrap();
    let take = Reader::new().body(body).open(clip(folder.path())).unwrap().take().unwrap().value;
    assert_eq!(
        (take.fps(), take.skeleton().axes().up(), take.skeleton().joint_count()),
        (60.0, SignedAxis::PosZ, 52)
    );
    assert!(
        gap(
            &take.world_positions(Space::Joint).unwrap().to_vec()[..6],
            &[1.0, 2.25, 3.0, 1.0, 2.25, 4.0]
        ) < 1e-12
    );
    refused(
        open_body(write(folder.path().join("part.npz"), &model[..2])),
        "part.npz: it has no `shapedirs`",
    );
}

#[test]
fn with_no_body_rotations_are_packed_and_written_and_all_else_says_what_to_pass() {
    let folder = TempDir::new().unwrap();
    let recording = open(clip(folder.path())).unwrap();
    let dataset = Prepare::new().read(&folder).unwrap().dataset;
    assert_eq!(
        Batches::new().standard(Standard::new()).build(&dataset).unwrap().descriptor().width(),
        3 + 52 * 6
    );
    refused(
        Batches::new().packer(Packer::new().features([Feature::JointPos])).build(&dataset),
        "--body",
    );
    assert_eq!(recording.save(folder.path().join("out.bvh")).unwrap_err().option(), Some("body"));

    recording.save(folder.path().join("out.npz")).unwrap();
    let [mut before, mut after] = ["clip.npz", "out.npz"]
        .map(|name| Archive::new(File::open(folder.path().join(name)).unwrap()).unwrap());
    for key in ["poses", "trans", "betas"] {
        assert!(
            gap(&before.array(key).unwrap().values(), &after.array(key).unwrap().values()) < 1e-12,
            "{key}"
        );
    }
    refused(
        Recording::from(sample("straight/adult")).save(folder.path().join("walk.npz")),
        "the rig has no `pelvis`",
    );
    refused(
        open(write(folder.path().join("bad.npz"), &[("poses", &[1, 72], &[0.0; 72])])),
        "it has no `trans`",
    );
}

/// Three frames of `width` values, which all differ, in the columns from `first` on.
fn columns(first: usize, width: usize) -> Vec<f64> {
    let value = |frame: usize, column: usize| (frame * 1000 + column) as f64 * 1e-4;
    (0..3).flat_map(|frame| (first..first + width).map(move |it| value(frame, it))).collect()
}

/// What is written of a clip that is given as these keys, each with its first column and width.
fn rewritten(parts: &[(&str, usize, usize)], betas: &[f64]) -> Archive<std::io::Cursor<Vec<u8>>> {
    let [mut given, mut written] = [(); 2].map(|()| std::io::Cursor::new(Vec::new()));
    let mut archive = ArchiveWriter::new(&mut given);
    for &(key, first, width) in parts {
        archive.floats(key, &[3, width], &columns(first, width)).unwrap();
    }
    archive.floats("trans", &[3, 3], &[0.0; 9]).unwrap();
    let shape = if betas.len() > 2 { &[3, 2][..] } else { &[2] };
    archive.floats("betas", shape, betas).unwrap();
    archive.finish().unwrap();
    let clip = osteon::npy::Amass::read(&mut Archive::new(given).unwrap()).unwrap();
    clip.write(&mut written).unwrap();
    Archive::new(written).unwrap()
}

#[test]
fn poses_in_parts_are_joined_and_smpl_x_s_are_written_in_parts_too() {
    let smpl_x = [
        ("root_orient", 0, 3),
        ("pose_body", 3, 63),
        ("pose_jaw", 66, 3),
        ("pose_eye", 69, 6),
        ("pose_hand", 75, 90),
    ];
    let smpl_h = [smpl_x[0], smpl_x[1], ("pose_hand", 66, 90)];
    for (parts, width) in [(&smpl_x[..], 165), (&smpl_h, 156), (&smpl_x[..2], 66)] {
        let poses = rewritten(parts, &[0.0; 2]).array("poses").unwrap();
        assert_eq!(poses.to_vec::<f64>(), columns(0, width));
    }
    let mut written = rewritten(&[("poses", 0, 165)], &[0.0; 2]);
    for (key, first, width) in smpl_x {
        assert_eq!(written.array(key).unwrap().to_vec::<f64>(), columns(first, width), "{key}");
    }
}

#[test]
fn betas_may_be_repeated_for_each_frame() {
    for betas in [&[0.5, -1.0][..], &[0.5, -1.0].repeat(3)] {
        let found = rewritten(&[("poses", 0, 72)], betas).array("betas").unwrap();
        assert_eq!(found.to_vec::<f64>(), [0.5, -1.0]);
    }
}

#[test]
fn a_body_that_stands_along_y_has_y_up_unless_the_file_is_amass_s_own() {
    let folder = TempDir::new().unwrap();
    let up = |tilt: f64, key| {
        let poses = [&[tilt][..], &[0.0; 71]].concat();
        let arrays: [(_, &[_], &[_]); _] =
            [("poses", &[1, 72], &poses), ("trans", &[1, 3], &[0.0; 3]), (key, &[1], &[0.0])];
        let file = File::open(write(folder.path().join("a.npz"), &arrays)).unwrap();
        osteon::npy::Amass::read(&mut Archive::new(file).unwrap()).unwrap().up()
    };
    let expected = [SignedAxis::PosY, SignedAxis::PosZ, SignedAxis::PosZ];
    assert_eq!([up(0.1, "other"), up(1.5, "other"), up(0.1, "dmpls")], expected);
}
