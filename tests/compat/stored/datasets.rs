//! Datasets, plans and epochs.

use std::fs::File;

use osteon::dataset::{Like, Plan, Samples, ShardReport};
use osteon::prelude::*;
use osteon::skeleton::Pair;
use osteon::structure::Gather;
use tempfile::TempDir;

use super::{json, path, sample};
use crate::common::plain_bvh::Rig;
use crate::common::{gap, shard_paths};

const WALKS: [&str; 2] = ["straight/adult", "turning/child"];

fn dataset(name: &str, source: &str, options: Prepare) -> Dataset {
    let folder = sample(name, |folder| drop(options.run(path(source), folder).unwrap()));
    let dataset = Dataset::open(folder).unwrap();
    dataset.verify().unwrap();
    dataset
}

fn rigs(release: &str) -> Dataset {
    let options = Prepare::new().positions(Space::Joint).foot_contacts(true).shard_bytes(1);
    dataset(&format!("{release}/rig-dataset"), "0.1/sources/rigs", options)
}

fn legs() -> Prepare {
    let legs = osteon::tracks::open_structure(path("0.1/sources/legs.toml")).unwrap();
    Prepare::new().keypoints(Gather::new().structure(legs))
}

/// A stored plan of a folder of 0.1's sources.
fn plan(name: &str, source: &str, options: Prepare) -> Plan {
    let fresh = options.plan(path("0.1/sources").join(source)).unwrap();
    // A plan holds its folder's absolute path, which is another in each checkout.
    let mut fresh = serde_json::to_value(fresh).unwrap();
    fresh["source"] = format!("tests/compat/samples/0.1/sources/{source}").into();
    serde_json::from_value(json(name, &fresh)).unwrap()
}

fn walks() -> [Rig; 2] {
    WALKS.map(|name| super::rig(&format!("0.1/sources/rigs/{name}.bvh")))
}

/// One keypoint's x, y and z in each frame of a long table.
fn track(name: &str, keypoint: &str) -> Vec<f64> {
    let text = std::fs::read_to_string(path(name)).unwrap();
    let rows = text.lines().map(|line| line.split(',').collect::<Vec<_>>());
    rows.filter(|row| row[1] == keypoint)
        .flat_map(|row| [3, 4, 5].map(|column| row[column].parse::<f64>().unwrap()))
        .collect()
}

#[track_caller]
fn assert_holds_the_walks(dataset: &Dataset) {
    assert_eq!(dataset.clips().len(), 2);
    for (index, rig) in walks().iter().enumerate() {
        let clip = dataset.clip(index).unwrap();
        assert!(clip.info.name.starts_with(WALKS[index]));
        assert_eq!((clip.info.frames, clip.info.label), (12, Some(index as i64)));
        rig.assert_is(clip.motion.as_take().unwrap(), 1e-6);
    }
}

#[test]
fn datasets_of_rigs_in_two_shards() {
    ["0.1", "0.2"].into_iter().for_each(assert_has_its_rigs);
}

fn assert_has_its_rigs(release: &str) {
    let dataset = rigs(release);
    assert_holds_the_walks(&dataset);
    assert_eq!(shard_paths(&path(release).join("rig-dataset")).len(), 2);
    assert_eq!(dataset.classes(), ["straight", "turning"]);
    assert_eq!(dataset.representation(), Some(Representation::SixD));
    assert_eq!((dataset.dtype(), dataset.centering()), (Dtype::F32, Centering::World));

    let skeleton = dataset.skeleton().unwrap();
    let names = skeleton.names(Space::Joint);
    assert_eq!(skeleton.axes(), Axes::new(SignedAxis::PosY, SignedAxis::PosX).unwrap());
    let pairs = skeleton.pairs(Space::Joint);
    assert_eq!(pairs.len(), 8);
    assert!(
        pairs.iter().all(|pair| names[pair.left].replace("Left", "Right") == names[pair.right])
    );
    let feet: Vec<_> = dataset.feet().iter().map(|foot| names[foot.index()]).collect();
    assert_eq!(feet, ["LeftToe", "RightToe"]);

    for (index, rig) in walks().iter().enumerate() {
        let clip = dataset.clip(index).unwrap();
        let stored = clip.motion.arrays().joint_pos().unwrap();
        assert!(gap(&stored.values(), &rig.positions(Space::Joint)) < 1e-4);
        let contacts = clip.foot_contacts.unwrap();
        assert_eq!(contacts.shape(), [12, 2]);
        assert!(contacts.values::<f64>().iter().all(|value| [0.0, 1.0].contains(value)));
    }

    let heights: Vec<_> = walks().iter().flat_map(|rig| &rig.frames).map(|row| row[1]).collect();
    let mean = heights.iter().sum::<f64>() / 24.0;
    let deviation = (heights.iter().map(|y| (y - mean).powi(2)).sum::<f64>() / 24.0).sqrt();
    for statistics in [dataset.statistics(), dataset.position_statistics().unwrap()] {
        assert_eq!(statistics.frame_count(), 24);
        assert!(gap(&[statistics.mean()[1], statistics.std()[1]], &[mean, deviation]) < 1e-4);
    }
}

#[test]
fn a_dataset_with_euler_angles_moving_offsets_and_a_skipped_file() {
    let options = Prepare::new().representation(Representation::Euler).dtype(Dtype::F64);
    let options = options.positions(Space::Node).skip_errors(true);
    let dataset = dataset("0.1/odd-dataset", "0.1/sources/odd", options);
    let (clip, rig) = (dataset.clip(0).unwrap(), super::rig("0.1/sources/odd/moving.bvh"));
    rig.assert_is(clip.motion.as_take().unwrap(), 1e-12);
    let arrays = clip.motion.arrays();
    assert!(arrays.joint_offset().is_some() && clip.info.label.is_none());
    assert!(gap(&arrays.node_pos().unwrap().values(), &rig.positions(Space::Node)) < 1e-10);
    assert_eq!(dataset.skipped().iter().map(|file| &file.name).collect::<Vec<_>>(), ["bad.bvh"]);
}

#[test]
fn a_dataset_of_keypoints() {
    assert_holds_the_legs(&dataset("0.1/keypoint-dataset", "0.1/sources/points", legs()));
}

#[test]
fn plans_of_keypoints_are_carried_out() {
    for name in ["0.1-more/keypoint-plan", "0.2/keypoint-plan"] {
        let (plan, folder) = (plan(name, "points", legs()), TempDir::new().unwrap());
        let report = plan.write_shard(0, folder.path()).unwrap();
        assert_holds_the_legs(&plan.merge(folder.path(), vec![report]).unwrap());
    }
}

fn assert_holds_the_legs(dataset: &Dataset) {
    let set = dataset.keypoint_set().unwrap();
    let at = |name: &str| set.names().iter().position(|own| own == name).unwrap();
    assert_eq!((set.names().len(), set.root()), (8, Some("Hips")));
    assert_eq!(set.axes().up(), SignedAxis::PosY);
    assert_eq!(set.graph().edges().len(), 7);
    assert_eq!(set.graph().parents().unwrap()[at("LeftFoot")], Some(at("LeftLeg")));
    assert!(set.pairs().contains(&Pair { left: at("LeftLeg"), right: at("RightLeg") }));
    for (index, walk) in WALKS.iter().enumerate() {
        let (clip, source) =
            (dataset.clip(index).unwrap(), format!("0.1/sources/points/{walk}.csv"));
        assert_eq!(clip.info.label, Some(index as i64));
        assert!((clip.motion.fps().unwrap() - 30.0).abs() < 1e-3);
        let arrays = clip.motion.arrays();
        assert!(gap(&arrays.root_pos().values(), &track(&source, "Hips")) < 1e-4);
        let positions = arrays.joint_pos().unwrap().to_vec::<f64>();
        for (point, name) in set.names().iter().enumerate() {
            let own: Vec<_> =
                positions.chunks(3).skip(point).step_by(8).flatten().copied().collect();
            assert!(gap(&own, &track(&source, name)) < 1e-4, "{name}");
        }
    }
}

#[test]
fn an_archive_for_pybvh_ml() {
    let file = sample("0.1/pybvh-ml.npz", |file| {
        let options = Prepare::new().dtype(Dtype::F64);
        let dataset = options.read(path("0.1/sources/rigs/straight")).unwrap().dataset;
        dataset.write_npz(File::create(file).unwrap()).unwrap();
    });
    let clip = Dataset::from_npz(file).unwrap().clip(0).unwrap();
    walks()[0].assert_is(clip.motion.as_take().unwrap(), 1e-12);
}

#[test]
fn plans_of_rigs_are_carried_out_and_their_reports_are_read() {
    ["0.1", "0.2"].into_iter().for_each(assert_plan_gives_the_walks);
}

fn assert_plan_gives_the_walks(release: &str) {
    let plan = plan(&format!("{release}/plan"), "rigs", Prepare::new().shard_bytes(1));
    assert_eq!((plan.file_count(), plan.shard_count()), (2, 2));
    let folder = TempDir::new().unwrap();
    let reports = Vec::from([0, 1].map(|shard| plan.write_shard(shard, folder.path()).unwrap()));

    let stored: Vec<ShardReport> = json(&format!("{release}/shard-reports"), &reports);
    for (report, walk) in stored.iter().zip(WALKS) {
        let clip = &serde_json::to_value(report).unwrap()["clips"][0];
        assert!(clip["name"] == format!("{walk}.bvh") && clip["frames"] == 12, "{clip}");
    }
    assert_holds_the_walks(&plan.merge(folder.path(), reports).unwrap());
}

/// 0.1's has statistics and is not normalised. 0.2's is, and says how it was packed.
#[test]
fn epochs_decode_to_their_clips() {
    let dataset = rigs("0.1");
    let newer = sample("0.2/epoch.npz", |file| {
        let options = Batches::new().length(Length::Pad(14)).shuffle(false).normalize(true);
        let packer = Packer::new().representation(Representation::Quaternion).layout(Layout::Ctv);
        let loader = options.packer(packer).build(&dataset).unwrap();
        loader.write_npz::<f32>(0, None, File::create(file).unwrap(), |_| ()).unwrap();
    });
    for file in [path("0.1-more/epoch.npz"), newer] {
        let samples = Samples::open(file).unwrap();
        for (index, rig) in walks().iter().enumerate() {
            let (clip, count) =
                samples.decode(index, Like::Dataset(&dataset), &Packer::new()).unwrap();
            assert_eq!(count, 2);
            rig.assert_is(clip.as_take().unwrap(), 1e-6);
        }
    }
}

/// A recording, since the promise is that a seed keeps giving what it gave.
#[test]
fn a_seed_gives_the_batch_that_it_gave() {
    let batches = Batches::new()
        .standard(Standard::new().smooth_noise(false))
        .length(Length::Sample(2))
        .seed(7);
    let loader = batches.batch_size(2).build(&rigs("0.1")).unwrap();
    let batch = loader.epoch::<f32>(3).next().unwrap().unwrap().data;
    let stored = json("0.1/batch", &batch);
    assert_eq!(batch.shape(), stored.shape());
    approx::assert_abs_diff_eq!(batch.as_slice(), stored.as_slice(), epsilon = 1e-4);
}

#[test]
fn a_dataset_of_two_people_in_a_picture_with_a_gap() {
    let source = sample("0.2/sources/pair/meeting.csv", |file| {
        let rows = ["a,nose,0,1,2,0.5", "a,nose,1,3,4,0.5", "b,nose,0,5,6,0.25", "b,nose,2,7,8,1"];
        std::fs::write(
            file,
            format!("individual,keypoint,time,x,y,confidence\n{}\n", rows.join("\n")),
        )
        .unwrap();
    });
    let dataset =
        dataset("0.2/pair-dataset", source.parent().unwrap().to_str().unwrap(), Prepare::new());
    let packed = Packer::new().pack::<f32>(&dataset.clip(0).unwrap().motion).unwrap().tensor;
    assert!(dataset.has_gaps() && packed.shape() == [2, 3, 3]);
    let expected =
        [[1.0, 2.0, 0.5], [3.0, 4.0, 0.5], [0.0; 3], [5.0, 6.0, 0.25], [0.0; 3], [7.0, 8.0, 1.0]];
    assert_eq!(packed.as_slice(), expected.as_flattened());
}
