//! Keypoints of several people, in 2D and with gaps.

use std::fs;

use osteon::augment::{Mirror, Rotate};
use osteon::prelude::*;
use osteon::structure::Gather;
use tempfile::TempDir;

use super::whole;
use crate::common::tracker_files::{ntu_file, ntu_frames};
use crate::common::{gap, points, run, sample};

/// A walker, and from frame 20 to 99 a child, whose number changes halfway. Something flickers.
fn meeting() -> String {
    let [adult, child] = ["straight/adult", "turning/child"].map(|name| ntu_frames(&sample(name)));
    let bodies = |frame: usize| {
        let second =
            (20..100).contains(&frame).then(|| (2 + frame as u64 / 60, child[frame].clone()));
        let flicker = (frame < 5).then(|| (9, child[frame * 9].clone()));
        [(1, adult[frame].clone())].into_iter().chain(second).chain(flicker).collect()
    };
    ntu_file(&(0..120).map(bodies).collect::<Vec<_>>())
}

#[test]
fn a_second_person_is_kept_stored_and_moved_with_the_first() {
    let (source, out) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    fs::write(source.path().join("a.skeleton"), meeting()).unwrap();
    let alone: Vec<_> =
        ntu_frames(&sample("straight/adult")).into_iter().map(|joints| vec![(1, joints)]).collect();
    fs::write(source.path().join("b.skeleton"), ntu_file(&alone)).unwrap();
    let options = Prepare::new().dtype(Dtype::F64);
    let dataset = options.run(&source, &out).unwrap().dataset;
    assert_eq!(dataset.clip(0).unwrap(), options.read(&source).unwrap().dataset.clip(0).unwrap());

    let options = Batches::new().packer(Packer::new().layout(Layout::Tvc));
    let plain = whole(&options.build(&dataset).unwrap(), 0);
    assert_eq!(plain.data.shape(), [2, 2, 120, 25, 3]);
    let child = ntu_frames(&sample("turning/child"))[20..100].concat().concat();
    assert_eq!(plain.data.as_slice()[140 * 75..220 * 75], child);
    let is_there = |at: usize| !matches!(at / 25, 120..140 | 220..240 | 360..);
    assert_eq!(plain.seen, Some((0..480 * 25).map(is_there).collect()));

    let moved = Pipeline::new().then(Rotate::new(1.0)).then(Mirror::new());
    let moved = whole(&options.clone().pipeline(moved).build(&dataset).unwrap(), 0).data;
    let apart = |data: &Tensor<f64>| {
        (0..3)
            .map(|axis| (data[[0, 0, 50, 0, axis]] - data[[0, 1, 50, 0, axis]]).powi(2))
            .sum::<f64>()
    };
    assert!(moved != plain.data && (apart(&moved) - apart(&plain.data)).abs() < 1e-9);

    let normalized = whole(&options.clone().normalize(true).build(&dataset).unwrap(), 0).data;
    assert!(
        normalized
            .as_slice()
            .chunks(3)
            .enumerate()
            .all(|(at, point)| is_there(at) == (point != [0.0; 3]))
    );
    let one = Batches::new().packer(Packer::new().people(1)).build(&dataset).unwrap();
    assert!(
        whole(&one, 0).data.shape() == [2, 120, 75]
            && one.warnings()[0].kind() == "people_left_out"
    );
}

/// A nose between two eyes, in pixels. The left eye is lost in the second frame.
fn face() -> Keypoints {
    let mut table = PointTable::builder(["keypoint"]);
    for (name, x, score) in
        [("nose", 110.0, 0.5), ("left_eye", 140.0, 0.25), ("right_eye", 100.0, 0.75)]
    {
        for frame in (0..2).filter(|&frame| frame == 0 || name != "left_eye") {
            table.push(&[name], f64::from(frame), &[x, 50.0], Some(score)).unwrap();
        }
    }
    Gather::new().run(&table.build().unwrap()).unwrap().keypoints
}

fn rows(packer: Packer, clip: &Keypoints) -> Vec<f64> {
    let (names, tensor) =
        (clip.keypoint_set().names(), packer.layout(Layout::Tvc).pack::<f64>(clip).unwrap().tensor);
    let order = ["nose", "left_eye", "right_eye"]
        .map(|name| names.iter().position(|own| own == name).unwrap());
    (0..2)
        .flat_map(|frame| {
            order.map(|point| [0, 1, 2].map(|channel| tensor[[frame, point, channel]]))
        })
        .flatten()
        .collect()
}

#[test]
fn points_in_a_picture_have_a_confidence_and_zeros_for_gaps() {
    let expected = [
        [110.0, 50.0, 0.5],
        [140.0, 50.0, 0.25],
        [100.0, 50.0, 0.75],
        [110.0, 50.0, 0.5],
        [0.0; 3],
        [100.0, 50.0, 0.75],
    ];
    assert_eq!(rows(Packer::new(), &face()), expected.as_flattened());
    assert!(
        gap(
            &rows(Packer::new().image_size([400.0, 200.0]), &face())[..6],
            &[-0.45, -0.5, 0.5, -0.3, -0.5, 0.25]
        ) < 1e-12
    );
}

#[test]
fn pixels_mirror_where_they_are_and_an_image_about_its_middle() {
    let expected = [
        [130.0, 50.0, 0.5],
        [140.0, 50.0, 0.75],
        [100.0, 50.0, 0.25],
        [130.0, 50.0, 0.5],
        [140.0, 50.0, 0.75],
        [0.0; 3],
    ];
    assert_eq!(rows(Packer::new(), &run(Mirror::new(), &face())), expected.as_flattened());
    let flipped = run(Mirror::new(), &face().in_image(400.0, 200.0).unwrap());
    assert!(gap(&rows(Packer::new(), &flipped)[..6], &[0.45, -0.5, 0.5, 0.5, -0.5, 0.75]) < 1e-12);
    let built = Standard::new().build(&face()).unwrap().pipeline;
    assert_eq!(
        Vec::from_iter(built.steps().map(|(_, step)| step.name())),
        ["scale", "mirror", "speed"]
    );
}

#[test]
fn a_normalised_view_starts_upright_at_the_origin_also_from_behind() {
    let table = Tracks::from_bytes(meeting().as_bytes()).unwrap().table;
    let first = points(
        Gather::new().run(&table).unwrap().keypoints.with_normalized_view().unwrap().positions(),
    );
    assert!(first[1].norm() < 1e-12 && (first[1] - first[0]).normalize().z > 0.999);
    assert!((first[8] - first[4]).normalize().x > 1.0 - 1e-12);
}

#[test]
fn kinects_names_give_a_root_and_bones_with_no_structure() {
    let sided = ["Shoulder", "Elbow", "Wrist", "Hand", "Hip", "Knee", "Ankle", "Foot"]
        .map(|name| format!("Left{name}"));
    let mut table = PointTable::builder(["keypoint"]);
    let names: Vec<_> = ["HipCenter", "Spine", "ShoulderCenter", "Head"]
        .into_iter()
        .chain(sided.iter().map(String::as_str))
        .collect();
    table.levels("keypoint", &names).unwrap();
    for name in &names {
        table.push(&[name], 0.0, &[1.0; 3], None).unwrap();
    }
    let clip = Gather::new().run(&table.build().unwrap()).unwrap().keypoints;
    assert_eq!(clip.keypoint_set().root(), Some("HipCenter"));
    assert_eq!(
        clip.keypoint_set().graph().parents().unwrap()[1..],
        [0, 1, 2, 2, 4, 5, 6, 0, 8, 9, 10].map(Some)
    );
}
