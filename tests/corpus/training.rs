//! Training on real recordings.

#[path = "../../examples/classify/ridge.rs"]
mod ridge;

use std::path::PathBuf;

use osteon::dataset::{Bones, Labels, clip_of};
use osteon::prelude::*;

use crate::common::{gap, world};
use crate::real_files;

fn data(folder: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("OSTEON_DATA").expect("run `cargo xtask corpus FOLDER`"))
        .join(folder)
}

#[test]
#[ignore = "needs the recordings"]
fn ridge_regression_tells_the_actions_of_unseen_subjects_apart() {
    let (right, tried) = ridge::train_and_try(&data("utkinect"), "s0[78]_").unwrap();
    assert!(tried == 40 && right >= 34, "{right} of {tried}");
}

#[test]
#[ignore = "needs the recordings"]
fn a_label_names_the_hand_that_is_raised() {
    let options = Prepare::new().labels(Labels::Pattern("_([a-z-]+)_".to_owned()));
    let dataset = options.read(data("bvh-labelled")).unwrap().dataset;
    let options =
        Batches::new().packer(Packer::new().features([Feature::JointPos]).layout(Layout::Tvc));
    let loader = options.standard(Standard::new()).build(&dataset).unwrap();
    let hands = ["Hand_L", "Hand_R"]
        .map(|name| dataset.skeleton().unwrap().find_joint(name).unwrap().index());
    let mut mirrored = 0;
    for batch in (0..10).flat_map(|epoch| loader.epoch::<f64>(epoch)).map(Result::unwrap) {
        for (slot, &label) in batch.labels.iter().flatten().enumerate() {
            let class = &dataset.classes()[label as usize];
            let top = |hand| {
                (0..batch.lengths[slot])
                    .map(|frame| batch.data[[slot, frame, hand, 1]])
                    .fold(0.0, f64::max)
            };
            if class.ends_with("hand") {
                assert_eq!(
                    top(hands[0]) > top(hands[1]),
                    class.contains("left"),
                    "{}",
                    batch.names[slot]
                );
                mirrored += usize::from(batch.mirrored[slot]);
            }
        }
    }
    assert!(mirrored > 10);
}

#[test]
#[ignore = "needs the recordings"]
fn every_rig_comes_back_from_its_tensor() {
    let packer =
        Packer::new().features([Feature::RootPos, Feature::JointRot, Feature::JointOffset]);
    for (name, path) in real_files() {
        let clip = clip_of(&osteon::io::open(path).unwrap(), None, None, &packer).unwrap().value;
        let packed = packer.pack::<f32>(&clip).unwrap();
        let back = packed.descriptor.decode(&packed.tensor, &clip).unwrap();
        let [before, after] =
            [&clip, &back].map(|clip| world(clip.as_take().unwrap(), Space::Node));
        assert!(
            gap(&before, &after) < 1e-5 * clip.as_take().unwrap().body_size().unwrap(),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs the recordings"]
fn one_dataset_holds_cmu_and_bandai_namco_clips() {
    let folder = tempfile::TempDir::new().unwrap();
    for (from, to) in [
        ("bvh/cmu/05_01_walk.bvh", "a.bvh"),
        ("bvh-labelled/dataset-2_run_active_002.bvh", "b.bvh"),
    ] {
        std::fs::copy(data(from), folder.path().join(to)).unwrap();
    }
    let dataset = Prepare::new().bones(Bones::First).fps(30.0).read(&folder).unwrap().dataset;
    let height = |index| {
        let take = dataset.clip(index).unwrap().motion.as_take().unwrap().clone();
        take.arrays().root_pos().values::<f64>()[1] - take.floor_height().unwrap().unwrap()
    };
    assert!((height(1) / height(0) - 1.0).abs() < 0.2);
}
