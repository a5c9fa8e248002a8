use osteon::augment::{Anatomy, Mirror, RotationNoise};
use osteon::nalgebra::Vector3;
use osteon::prelude::*;
use osteon::rotation::from_wxyz;
use osteon::skeleton::BodyPart;

use crate::common::{gap, mirror_error, run, take_of, world};
use crate::real_files;

fn takes() -> impl Iterator<Item = (String, Take)> {
    real_files().into_iter().map(|(name, path)| (name, take_of(&Document::open(path).unwrap())))
}

#[test]
#[ignore = "needs real files"]
fn every_rig_is_mirrored_within_3_percent_and_comes_back_through_files() {
    for (name, take) in takes() {
        let through_a_file =
            |take: &Take| take_of(&Document::from_take(&run(Mirror::new(), take)).unwrap());
        let mirrored = through_a_file(&take);
        assert!(mirror_error(&take, &mirrored) < 0.03, "{name}");
        crate::assert_as_written(mirrored.skeleton(), take.skeleton(), &name);
        assert!(
            gap(&world(&through_a_file(&mirrored), Space::Node), &world(&take, Space::Node)) < 1e-9,
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs real files"]
fn the_plain_rule_fails_on_bone_aligned_rigs_about_either_horizontal_axis() {
    for (name, least) in [("rokoko_jesse", 0.08), ("bandai1_bow", 0.31)] {
        let take = takes().find(|(found, _)| found == name).unwrap().1;
        for lateral in [SignedAxis::PosX, SignedAxis::PosZ] {
            let take = take.clone().with_axes(Axes::new(SignedAxis::PosY, lateral).unwrap());
            let bare = take.arrays().to_builder().without(Stream::JointOffset).build().unwrap();
            let plain = Pipeline::new()
                .anatomy(Anatomy::from(&take))
                .then(Mirror::new())
                .apply(&bare, &mut KeyedRng::from_seed(0))
                .unwrap();
            let error =
                mirror_error(&take.with_arrays(bare).unwrap(), &take.with_arrays(plain).unwrap());
            assert!(error > least, "{name} {lateral}: {error}");
            assert!(mirror_error(&take, &run(Mirror::new(), &take)) < 0.03, "{name} {lateral}");
        }
    }
}

/// The mean local axis about which a joint swings its bone, whatever twist comes with that.
fn hinge(take: &Take, joint: usize) -> Vector3<f64> {
    let (skeleton, rotations) =
        (take.skeleton(), take.arrays().joint_rot().unwrap().quaternions().unwrap());
    let bone = skeleton.joints().nth(joint + 1).unwrap().rest().translation;
    let own = rotations.as_chunks::<4>().0.iter().skip(joint).step_by(skeleton.joint_count());
    own.map(|&rotation| bone.cross(&(from_wxyz(rotation).unwrap() * bone)))
        .sum::<Vector3<f64>>()
        .normalize()
}

#[test]
#[ignore = "needs real files"]
fn knees_still_bend_about_the_same_local_axis() {
    const KNEES: [&str; 7] = ["leftleg", "rightleg", "knee", "shin", "tibia", "lowerleg_", "loleg"];
    // The one single-frame file is a T-pose, whose knees do not bend at all.
    for (name, take) in takes().filter(|(_, take)| take.frame_count() > 1) {
        let (mirrored, names, parts) = (
            run(Mirror::new(), &take),
            take.skeleton().names(Space::Joint),
            take.skeleton().body_parts(),
        );
        let is_knee = |joint: &usize| {
            matches!(parts[*joint], BodyPart::LeftLeg | BodyPart::RightLeg)
                && KNEES.iter().any(|knee| names[*joint].to_lowercase().contains(knee))
        };
        let knees: Vec<_> = (0..names.len()).filter(is_knee).collect();
        assert_eq!(knees.len(), 2, "{name}");
        for knee in knees {
            let (before, after) = (hinge(&take, knee), hinge(&mirrored, knee));
            assert!(
                before.angle(&after) < 30f64.to_radians(),
                "{name} {}: {before:?} became {after:?}",
                names[knee]
            );
        }
    }
}

#[test]
#[ignore = "needs real files"]
fn no_noise_changes_no_rig() {
    for (name, take) in takes() {
        let take =
            take.with_positions(Space::Node, Centering::First).unwrap().center_root().unwrap();
        assert!(run(RotationNoise::new(0.0), &take) == take, "{name}");
        let barely = run(RotationNoise::new(1e-14), &take);
        assert!(
            gap(
                &barely.arrays().node_pos().unwrap().values(),
                &take.arrays().node_pos().unwrap().values()
            ) < 1e-9,
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs real files"]
fn cmu_s_calibration_poses_are_found() {
    let posed: Vec<_> = takes()
        .filter(|(_, take)| take.starts_with_calibration_pose().unwrap())
        .map(|(name, _)| name)
        .collect();
    // The first file comes without its T-pose.
    assert_eq!(
        posed,
        real_files().into_iter().take(12).skip(1).map(|(name, _)| name).collect::<Vec<_>>()
    );
}

#[test]
#[ignore = "needs real files"]
fn any_cmu_actor_s_bones_leave_the_floor_where_it_was() {
    let cmu: Vec<_> = takes().take(12).map(|(_, take)| take).collect();
    for (take, other) in cmu.iter().zip(cmu.iter().cycle().skip(5)) {
        let moved = take.retarget(other.skeleton()).unwrap();
        assert_eq!(moved.skeleton().rest_pose::<f64>(), other.skeleton().rest_pose());
        assert!(
            (moved.floor_height().unwrap().unwrap() - take.floor_height().unwrap().unwrap()).abs()
                < 1e-9
        );
    }
}
