//! Fitting rigs to points.

use osteon::fit::{Fitter, Sizing, Warning, point_table, point_table_from_positions};
use osteon::ik::Limit;
use osteon::nalgebra::{UnitQuaternion, Vector3};
use osteon::prelude::*;
use osteon::skeleton::Node;

use crate::common::fit::{mean_residual, noisy, rotations, steps};
use crate::common::tracks::{moved, path, position};
use crate::common::{gap, largest, sample, world};
use crate::refused;

fn walk() -> (Take, PointTable) {
    let take = sample("turning/adult");
    let points = point_table(&take, Space::Joint).unwrap();
    (take, points)
}

/// An arm along x, with its upper bone twisted and its elbow bent about z by these angles.
fn arm(poses: impl Iterator<Item = (f64, f64)>) -> Take {
    let rig = Skeleton::named_chain(
        &[[0.0; 3], [1.0, 0.0, 0.0], [2.0, 0.0, 0.0]],
        &["shoulder", "elbow", "wrist"],
    )
    .unwrap();
    let angles: Vec<_> =
        poses.map(|(twist, bend)| [[twist, 0.0, 0.0], [0.0, 0.0, bend], [0.0; 3]]).collect();
    let arrays = MotionArrays::builder()
        .root_pos(vec![[0.0; 3]; angles.len()])
        .joint_rot(angles, Representation::AxisAngle);
    Take::new(rig, arrays.build().unwrap(), 60.0).unwrap()
}

#[test]
fn twist_follows_the_bend_and_is_carried_across_a_straight_limb() {
    // It twists back and forth, and passes through straight to a little beyond.
    let truth = arm((0..240).map(|frame| frame as f64 / 60.0).map(|time| {
        ((std::f64::consts::PI * time / 2.0).sin(), 0.7 + 0.8 * (std::f64::consts::PI * time).cos())
    }));
    let (points, hinge) = (
        point_table(&truth, Space::Joint).unwrap(),
        Limit::hinge([0.0, 0.0, 1.0], -0.2..=2.5).unwrap(),
    );
    for fitter in [Fitter::new(), Fitter::new().limit("elbow", hinge)] {
        let fitted = fitter.fit_rig(&points, truth.skeleton()).unwrap().take;
        let (ours, theirs) = (rotations(&fitted), rotations(&truth));
        let bent = (0..240).filter(|frame| theirs[3 * frame + 1].angle() > 0.5);
        assert!(largest(bent.map(|frame| ours[3 * frame].angle_to(&theirs[3 * frame]))) < 0.02);
        assert!(
            largest(steps(&fitted)) < 10.0 && mean_residual(&fitted, &truth) < 1e-3,
            "{}",
            mean_residual(&fitted, &truth)
        );
    }
}

#[test]
fn a_bone_swings_through_the_opposite_of_its_rest_direction_smoothly() {
    let rig = Skeleton::named_chain(&[[0.0; 3], [0.0, 1.0, 0.0]], &["a", "b"]).unwrap();
    let tip =
        |angle: f64| [[0.0; 3], Vector3::new(angle.sin(), angle.cos(), 1e-3).normalize().into()];
    let points = point_table_from_positions(
        "one",
        &["a", "b"],
        &(0..200).map(|frame| tip(frame as f64 * 0.03)).collect::<Vec<_>>().into(),
        Some(100.0),
    )
    .unwrap();
    let fitted = Fitter::new().fit_rig(&points, &rig).unwrap();
    assert!(fitted.mean_residual < 1e-9 && largest(steps(&fitted.take)) < 7.0);
}

#[test]
fn gaps_are_bridged_and_missing_joints_inferred() {
    let (take, points) = walk();
    let hidden = |name: &str, frame: i64| {
        (name == "LeftForeArm" && (20..40).contains(&frame))
            || (name == "Hips" && frame < 30)
            || (50..53).contains(&frame)
    };
    let holed = moved(
        &points,
        |name, frame, point| if hidden(name, frame) { point * f64::NAN } else { point },
    );
    let fitted = Fitter::new().fit_rig(&holed, take.skeleton()).unwrap();
    assert!(
        mean_residual(&fitted.take, &take) < 1e-3
            && largest(steps(&fitted.take)) < 2.0 * largest(steps(&take))
    );
    assert_eq!(
        fitted.residuals.iter().find(|error| error.joint == "LeftForeArm").unwrap().frames,
        97
    );

    let kept: Vec<_> = take
        .skeleton()
        .names(Space::Joint)
        .into_iter()
        .filter(|name| !["Hips", "Spine", "Chest", "LeftShoulder", "RightShoulder"].contains(name))
        .collect();
    let sparse =
        Fitter::new().fit_rig(&points.select("keypoint", &kept).unwrap(), take.skeleton()).unwrap();
    assert!(
        matches!(&sparse.warnings[..], [Warning::JointsUnmatched { joints, .. }] if joints.len() == 5)
    );
    assert!(
        sparse.mean_residual < 1e-3 * take.body_size().unwrap()
            && mean_residual(&sparse.take, &take) < 5e-3
    );
}

#[test]
fn confidence_weighs_a_point() {
    let (take, points) = walk();
    let error = |confidence: f64| {
        let mut table = PointTable::builder(["keypoint"]);
        for series in points.series() {
            let name = series.label("keypoint").unwrap();
            for (row, &time) in series.times().iter().enumerate() {
                let is_wrong = name == "LeftLeg" && row % 10 == 5;
                let position = series.position(row).unwrap()
                    + Vector3::x() * if is_wrong { 40.0 } else { 0.0 };
                table
                    .push(
                        &[name],
                        time,
                        position.as_slice(),
                        Some(if is_wrong { confidence } else { 2.0 }),
                    )
                    .unwrap();
            }
        }
        mean_residual(
            &Fitter::new()
                .fit_rig(&table.build().unwrap().with_clock(30.0, 0).unwrap(), take.skeleton())
                .unwrap()
                .take,
            &take,
        )
    };
    assert!(error(0.001) < error(2.0) / 10.0, "{} {}", error(0.001), error(2.0));
}

#[test]
fn noise_is_measured_and_smoothed_away() {
    let take = sample("turning/adult").resample(120.0).unwrap();
    let ((points, noise), size) = (noisy(&take, 0.01), take.body_size().unwrap());
    let [smooth, rough] = [true, false]
        .map(|smooth| Fitter::new().smooth(smooth).fit_rig(&points, take.skeleton()).unwrap());
    let holed = moved(&points, |name, frame, point| {
        if (frame * 7 + name.len() as i64) % 11 == 0 { point * f64::NAN } else { point }
    });
    assert!(largest(steps(&Fitter::new().fit_rig(&holed, take.skeleton()).unwrap().take)) < 10.0);
    assert!((smooth.noise / size - 0.01).abs() < 1e-3, "{}", smooth.noise / size);
    assert!(
        mean_residual(&smooth.take, &take) < noise / 3.0
            && mean_residual(&rough.take, &take) < noise
    );
    assert!(
        largest(steps(&smooth.take)) < 10.0
            && largest(steps(&rough.take)) > 2.0 * largest(steps(&smooth.take))
    );
}

#[test]
fn a_rig_and_points_of_other_sizes_are_brought_together() {
    let ((take, points), child) = (walk(), sample("turning/child"));
    let metres = moved(&points, |_, _, point| point / 100.0);
    let scaled = Fitter::new().fit_rig(&metres, take.skeleton()).unwrap();
    assert!(
        (scaled.scale - 100.0).abs() < 1e-9
            && matches!(scaled.warnings[..], [Warning::Scaled { .. }])
            && mean_residual(&scaled.take, &take) < 1e-9
    );
    let resized =
        Fitter::new().sizing(Sizing::ResizeBones).fit_rig(&points, child.skeleton()).unwrap();
    assert!(resized.scale == 1.0 && mean_residual(&resized.take, &take) < 1e-3);
    refused(
        Fitter::new().sizing(Sizing::ScalePoints(0.0)).fit_rig(&points, take.skeleton()),
        "pass a positive number",
    );
}

#[test]
fn points_match_by_spelling_place_or_mapping() {
    let (take, points) = walk();
    let places = [
        ("Hips", "pelvis"),
        ("UpLeg", "_hip"),
        ("Leg", "_knee"),
        ("Shoulder", "_collar"),
        ("Foot", "_ankle"),
        ("Toe", "_foot"),
        ("ForeArm", "_elbow"),
        ("Arm", "_shoulder"),
        ("Hand", "_wrist"),
    ];
    let names = take.skeleton().names(Space::Joint);
    let rename = |name: &&str| {
        places
            .iter()
            .find(|(bone, _)| name.ends_with(bone))
            .map_or(name.to_lowercase(), |(bone, place)| name.replace(bone, place).to_lowercase())
    };
    let table = |names: &[String]| {
        point_table_from_positions(
            "one",
            names,
            &take.world_positions(Space::Joint).unwrap(),
            Some(30.0),
        )
        .unwrap()
    };
    let by_place = Fitter::new()
        .fit_rig(&table(&names.iter().map(rename).collect::<Vec<_>>()), take.skeleton())
        .unwrap();
    assert!(by_place.residuals.len() == 20 && mean_residual(&by_place.take, &take) < 1e-3);

    let numbered = table(&(0..21).map(|index| index.to_string()).collect::<Vec<_>>());
    refused(
        Fitter::new().fit_rig(&numbered, take.skeleton()),
        "too few joints match a point (none)",
    );
    let mapped = names
        .iter()
        .zip(0..)
        .fold(Fitter::new(), |fitter, (name, index)| fitter.map(*name, [index.to_string()]));
    assert!(mean_residual(&mapped.fit_rig(&numbered, take.skeleton()).unwrap().take, &take) < 1e-9);
    let middle = Fitter::new()
        .map("Hips", ["LeftUpLeg", "RightUpLeg"])
        .map("Head", [""; 0])
        .fit_rig(&points, take.skeleton());
    assert!(middle.is_ok_and(|fitted| fitted.residuals[0].points.len() == 2
        && fitted.residuals.iter().all(|error| error.joint != "Head")));

    refused(
        Fitter::new()
            .fit_rig(&points.select("keypoint", &["Neck", "Head"]).unwrap(), take.skeleton()),
        "(`Neck`, `Head`)",
    );
    refused(
        Fitter::new().map("Hips", ["Pelvis"]).fit_rig(&points, take.skeleton()),
        "no point `Pelvis`",
    );
    refused(Fitter::new().map("Tail", ["Hips"]).fit_rig(&points, take.skeleton()), "Tail");
    refused(Fitter::new().fit_rig(&path([(0, 1.0)]), take.skeleton()), "the points are 2D");
    refused(
        Fitter::new().sizing(Sizing::ScalePoints(1e306)).fit_rig(&points, take.skeleton()),
        "too large",
    );
}

#[test]
fn a_chest_stays_upright_on_other_proportions() {
    let (take, points) = walk();
    let kept: Vec<_> = take
        .skeleton()
        .names(Space::Joint)
        .into_iter()
        .filter(|name| ["Arm", "Hand", "Leg", "Foot"].iter().any(|part| name.ends_with(part)))
        .collect();
    // So long a back puts the chest above the shoulders that it should carry.
    let (mut pose, chest) =
        (take.skeleton().rest_pose::<f64>(), take.skeleton().find_node("Chest").unwrap());
    pose[chest.index()].translation *= 2.2;
    let rig = take.skeleton().with_rest_pose(&pose).unwrap();
    let fitted =
        Fitter::new().fit_rig(&points.select("keypoint", &kept).unwrap(), &rig).unwrap().take;
    let world =
        rig.world_rotations(&fitted.arrays().joint_rot().unwrap().quaternions().unwrap()).unwrap();
    let chests = world
        .as_chunks()
        .0
        .iter()
        .skip(rig.find_joint("Chest").unwrap().index())
        .step_by(rig.joint_count());
    assert!(
        chests
            .map(|&wxyz| osteon::rotation::from_wxyz(wxyz).unwrap() * Vector3::y())
            .all(|up| up.y > 0.5)
    );
}

#[test]
fn a_root_on_the_ground_and_frames_of_padding_are_left_out() {
    let (take, points) = walk();
    let above = take.skeleton().nodes().iter().map(|node| {
        Node::joint(
            node.name(),
            Some(node.parent().map_or(0, |parent| parent.index() + 1)),
            *node.rest(),
        )
    });
    let rig =
        Skeleton::new([Node::joint("Ground", None, [0.0; 3])].into_iter().chain(above)).unwrap();
    let frames = crate::common::points(&take.world_positions(Space::Joint).unwrap());
    let padded = frames
        .chunks(21)
        .flat_map(|frame| [Vector3::zeros()].into_iter().chain(frame.to_vec()))
        .chain([Vector3::zeros(); 22 * 5]);
    let positions =
        Array::new(padded.flat_map(<[f64; 3]>::from).collect::<Vec<_>>(), [125, 22, 3]).unwrap();
    let names = [&["Ground"], &take.skeleton().names(Space::Joint)[..]].concat();
    let fitted = Fitter::new()
        .fit_rig(
            &point_table_from_positions("one", &names, &positions, points.fps()).unwrap(),
            &rig,
        )
        .unwrap();
    assert!(
        fitted.scale == 1.0 && fitted.mean_residual < 1e-3 && fitted.residuals[0].joint == "Hips",
        "{}",
        fitted.mean_residual
    );
    assert!(matches!(
        fitted.warnings[0],
        Warning::Structure(osteon::structure::Warning::EndsLeftOut { before: 0, after: 5, .. })
    ));

    let crossed = Fitter::new()
        .map("Head", ["LeftFoot"])
        .map("LeftHand", ["RightFoot"])
        .map("LeftFoot", ["Head"])
        .fit_rig(&points, take.skeleton())
        .unwrap();
    assert!(crossed.warnings.iter().any(|warning| matches!(warning, Warning::PoorFit { .. })));
}

#[test]
fn a_structure_becomes_a_rig_with_median_lengths() {
    let (take, points) = walk();
    let structure = points.structure("keypoint").unwrap().structure();
    let fitted = Fitter::new().fit_structure(&points, structure).unwrap();
    assert_eq!(fitted.take.skeleton().names(Space::Joint), take.skeleton().names(Space::Joint));
    assert!(
        gap(&world(&fitted.take, Space::Joint), &world(&take, Space::Joint)) < 1e-3
            && fitted.take.skeleton().pairs(Space::Joint).len() == 8
    );

    let no_knee =
        moved(&points, |name, _, point| if name == "LeftLeg" { point * f64::NAN } else { point });
    let rig = Fitter::new().fit_structure(&no_knee, structure).unwrap().take.skeleton().clone();
    assert_eq!(
        rig.nodes()[rig.find_node("LeftFoot").unwrap().index()].parent(),
        rig.find_node("LeftUpLeg").ok()
    );
    refused(
        Fitter::new()
            .fit_structure(&points.select("keypoint", &["Head", "Neck"]).unwrap(), structure),
        "too few points: `Hips`",
    );
    refused(
        Fitter::new()
            .fit_structure(&points, &Structure::builder().points(["Hips"]).build().unwrap()),
        "no root",
    );
}

#[test]
fn rest_rotations_and_scales_are_honoured() {
    let (take, points) = walk();
    let turns: Vec<_> = (0..take.skeleton().node_count())
        .map(|node| osteon::rotation::AxisTurn::all().nth((node + 3) % 24).unwrap())
        .collect();
    let mut pose = take.skeleton().rest_pose::<f64>();
    for (index, node) in take.skeleton().nodes().iter().enumerate() {
        let parent = node
            .parent()
            .map_or(UnitQuaternion::identity(), |parent| turns[parent.index()].to_quaternion());
        (pose[index].translation, pose[index].rotation) = (
            parent.inverse() * pose[index].translation / 4.0,
            parent.inverse() * turns[index].to_quaternion(),
        );
    }
    pose[0].scale *= 4.0;
    let fitted =
        Fitter::new().fit_rig(&points, &take.skeleton().with_rest_pose(&pose).unwrap()).unwrap();
    assert!(
        mean_residual(&fitted.take, &take) < 1e-9
            && (position(&points, "Hips", 0)
                - crate::common::points(fitted.take.arrays().root_pos())[0])
                .norm()
                < 1e-9
    );
    pose[0].scale.x = 1.0;
    refused(
        Fitter::new().fit_rig(&points, &take.skeleton().with_rest_pose(&pose).unwrap()),
        "`Hips` has an uneven scale",
    );
}

#[test]
fn points_nearly_in_line_and_a_tracker_s_slip_turn_no_joint_suddenly() {
    use osteon::skeleton::{Role, Side};

    use crate::common::humanoid::{Build, path_of, world_rotations};

    // A tracker's pelvis is between its hips, where the rig's is 5 cm above them.
    let take = Build::default().striding().resample(60.0).unwrap();
    let between = |role: fn(Side) -> Role, frame: i64| {
        [Side::Left, Side::Right]
            .map(|side| path_of(&take, role(side))[frame as usize])
            .iter()
            .sum::<Vector3<f64>>()
            / 2.0
    };
    let names = Build { naming: 5, ..Build::default() }.rig().0.names(Space::Joint).join(" ");
    let names: Vec<_> = names.split(' ').collect();
    let (mut rng, positions) =
        (KeyedRng::from_seed(2), take.world_positions(Space::Joint).unwrap());
    let table = point_table_from_positions("one", &names, &positions, Some(60.0)).unwrap();
    let noise: Vec<_> = (0..997).map(|_| Vector3::from_fn(|_, _| 0.002 * rng.normal())).collect();
    let tracked = moved(&table, |name, frame, point| {
        let place = match name {
            "pelvis" => between(Role::Thigh, frame),
            "left_wrist" if frame == 70 => point + Vector3::x() * 0.3,
            _ => point,
        };
        place
            + noise
                [(frame as usize * 31 + names.iter().position(|own| *own == name).unwrap()) % 997]
    });
    let fitted = Fitter::new().fit_rig(&tracked, take.skeleton()).unwrap().take;
    assert!(largest(steps(&fitted)) < 20.0, "{}", largest(steps(&fitted)));
    let pairs = world_rotations(&fitted).into_iter().zip(world_rotations(&take));
    let hips = largest(
        pairs.step_by(names.len()).map(|(ours, theirs)| ours.angle_to(&theirs).to_degrees()),
    );
    assert!(hips < 10.0, "{hips}");
}
