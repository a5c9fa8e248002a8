//! The small files that people write by hand: joint maps, limits and labels.

use osteon::dataset::Labels;
use osteon::fit::Fitter;
use osteon::ik::Limit;
use osteon::io::{Fitting, open_retarget_map};
use osteon::prelude::*;

use super::path;

#[test]
fn a_map_of_joints_to_points() {
    let pairs = ["Head", "Hips", "LeftFoot", "RightFoot"];
    let expected =
        pairs.iter().fold(Fitting::default(), |all, &it| all.map(it.into(), vec![it.into()]));
    assert_eq!(Fitting::default().map_file(path("0.1/sources/map.toml")).unwrap(), expected);
}

#[test]
fn joint_limits() {
    let knee = Limit::hinge([1.0, 0.0, 0.0], 0.0..=2.5).unwrap();
    let found = Fitting::default().limits_file(path("0.1/sources/limits.toml")).unwrap();
    assert_eq!(found, Fitting::new(Fitter::new().limit("LeftLeg", knee)));
}

#[test]
fn a_map_of_joints_to_joints() {
    let expected =
        Retarget::new().map("pelvis", "Hips").map("tail", None).map("upper arm", "LeftArm");
    assert_eq!(open_retarget_map(path("0.2/sources/retarget.toml")).unwrap(), expected);
}

#[test]
fn a_table_of_labels() {
    let options = Prepare::new().labels(Labels::Csv(path("0.1/sources/labels.csv")));
    let dataset = options.read(path("0.1/sources/rigs")).unwrap().dataset;
    assert!(dataset.clips().iter().map(|clip| clip.label).eq([Some(7), Some(3)]));
}
