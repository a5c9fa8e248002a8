//! Roles, rigs with a node on the ground, zero poses that are not human, and lower frame rates.

use std::f64::consts::TAU;

use osteon::anim::Bake;
use osteon::augment::Mirror;
use osteon::fit::{Fitter, point_table};
use osteon::gltf::{Asset, Sampling, Writer};
use osteon::motion::{KeypointSet, Keypoints};
use osteon::prelude::*;
use osteon::skeleton::{Finger, Node, Role, Roles, Side};

use crate::common::fit::rotations;
use crate::common::humanoid::{Build, path_of, with_bones_along_x, world_rotations};
use crate::common::{gap, mirror_error, points, run, take_of, world};
use crate::{assert_close, refused};

#[test]
fn the_usual_names_meet() {
    use Side::{Left, Right};
    for (role, names) in [
        (
            Role::Thigh(Left),
            "LeftUpLeg,thigh_l,UpperLeg_L,upperleg.l,lThigh,Bip01 L Thigh,left_hip,lfemur,LEFTUPLEG",
        ),
        (
            Role::Forearm(Right),
            "mixamorig:RightForeArm,lowerarm_r,RElbow,J_Bip_R_LowerArm,arm_lower.R",
        ),
        (Role::Toes(Left), "ball_l,LBigToe,left_foot_index,Carmen_LeftToeBase"),
        (Role::Finger(Right, Finger::Middle), "rMid1,RightHandMiddle2,f_middle.01.R,finger3-1.R"),
        (Role::Hips, "pelvis,MidHip,SpineBase,Hips"),
    ] {
        for name in names.split(',') {
            assert_eq!(Roles::of_points(&[name]).get(0), Some(role), "{name}");
        }
    }
    let others =
        ["Armature", "Bip01 Footsteps", "LeftFootIK", "head_leaf", "ponytail", "spring_l", "é"];
    assert_eq!(Roles::of_points(&others).iter().count(), 0);
    assert_eq!(Role::UpperArm(Left).mirrored().to_string(), "right upper arm");
}

#[test]
fn roles_give_pairs_feet_and_presets_their_joints() {
    let rig = Build { naming: 1, ..Build::default() }.rig().0;
    let feet: Vec<_> =
        rig.feet().iter().map(|foot| rig.names(Space::Joint)[foot.index()]).collect();
    assert_eq!(feet, ["ball_l", "ball_r"]);
    let numbered = Build { naming: 8, ..Build::default() }.rig().0;
    assert_eq!((numbered.rest_up(), numbered.feet().len()), (Some(SignedAxis::PosY), 2));

    let rig = Build::default().rig().0;
    let misspelt = rig.nodes().iter().map(|node| match node.name() {
        "LeftHand" => Node::joint("Lefthand", node.parent().map(|it| it.index()), *node.rest()),
        _ => node.clone(),
    });
    assert_eq!(Skeleton::new(misspelt).unwrap().pairs(Space::Joint).len(), 8);

    let coco = Preset::Coco17.structure().respelled(&rig.names(Space::Joint));
    assert_eq!(coco.points()[5..9], ["LeftArm", "RightArm", "LeftForeArm", "RightForeArm"]);
}

#[test]
fn the_root_is_the_body_s_in_every_format() {
    let file = Build { ground: true, ..Build::default() }.striding();
    let hips: Vec<_> = path_of(&file, Role::Hips).iter().flatten().copied().collect();
    let bvh = Document::from_take(&file).unwrap();
    let glb = Asset::from_bytes(&Writer::new().write_take("", &file).unwrap().bytes).unwrap();
    for take in [take_of(&bvh), glb.to_take(&Sampling::new()).unwrap().take] {
        assert_close(&take.arrays().root_pos().values(), &hips, 1e-5);
        assert_eq!(take.skeleton().names(Space::Joint), file.skeleton().names(Space::Joint));
        assert!(take.arrays().joint_offset().is_none());
        let centred = take.with_positions(Space::Joint, Centering::Skeleton).unwrap();
        assert!(points(centred.arrays().joint_pos().unwrap()).iter().all(|at| at.norm() < 1.1));
        assert!(mirror_error(&take, &run(Mirror::new(), &take)) < 1e-6);
    }
    let kept = bvh.extract(&Extract::new().keep_ground(true)).unwrap().take;
    assert!(gap(&world(&kept, Space::Node), &world(&file, Space::Node)) < 1e-9);

    // A take that was stored with its ground is measured and mirrored as a body too.
    let size = Build::default().striding().body_size().unwrap();
    assert_close(&[file.body_size().unwrap()], &[size], 1e-9);
    let mut rest = file.skeleton().rest_pose();
    rest[1].translation.x = 0.5;
    let aside = file.with_skeleton(file.skeleton().with_rest_pose(&rest).unwrap()).unwrap();
    assert!(aside.mirror_residual().unwrap() < 1e-9);
}

#[test]
fn a_fit_has_the_natural_twist_whatever_the_zero_pose() {
    let tangled = with_bones_along_x(&Build { ground: true, ..Build::default() }.striding());
    let bvh = Document::from_take(&tangled).unwrap();
    let truth = bvh.extract(&Extract::new().keep_ground(true)).unwrap().take;
    assert_eq!(tangled.skeleton().stands_upright(), Some(false));
    assert_eq!(truth.skeleton().stands_upright(), Some(true));

    let table = point_table(&truth, Space::Joint).unwrap();
    let fitted = Fitter::new().fit_rig(&table, truth.skeleton()).unwrap().take;
    assert!(gap(&world(&fitted, Space::Joint), &world(&truth, Space::Joint)) < 1e-3);
    let names = truth.skeleton().names(Space::Joint);
    let pairs = world_rotations(&fitted).into_iter().zip(world_rotations(&truth));
    for ((ours, theirs), name) in pairs.zip(names.iter().cycle()) {
        assert!(ours.angle_to(&theirs).to_degrees() < 15.0, "{name}: {}", ours.angle_to(&theirs));
    }
}

/// Two seconds at 120 frames a second, with `wave` as the root's x and as its turn about z.
fn waving(wave: impl Fn(f64) -> f64) -> Take {
    let values = || (0..=240).map(|frame| wave(f64::from(frame) / 120.0));
    let arrays = MotionArrays::builder()
        .root_pos(values().map(|x| [x, 0.0, 0.0]).collect::<Vec<_>>())
        .joint_rot(
            values().map(|z| [[0.0, 0.0, z], [0.0; 3]]).collect::<Vec<_>>(),
            EulerOrder::Xyz,
        );
    Take::new(
        Skeleton::chain(&[[0.0; 3], [0.0, 1.0, 0.0]]).unwrap(),
        arrays.build().unwrap(),
        120.0,
    )
    .unwrap()
}

/// What each way of lowering the rate to 30 makes of the wave.
fn lowered(take: &Take) -> Vec<Vec<f64>> {
    let xs = |positions: &Array, stride| {
        points(positions).iter().step_by(stride).map(|at| at.x).collect()
    };
    let turns =
        |take: &Take| rotations(take).iter().step_by(2).map(|turn| turn.scaled_axis().z).collect();
    let arrays = MotionArrays::builder()
        .root_pos(take.arrays().root_pos())
        .joint_pos(take.world_positions(Space::Joint).unwrap());
    let set = KeypointSet::new(["a", "b"], [(1, 0)]).unwrap();
    let keypoints = Keypoints::new(set, arrays.build().unwrap(), Some(120.0)).unwrap();
    let clip = Clip::from_take("", take).unwrap();
    let glb = Asset::from_bytes(&Writer::new().write_take("", take).unwrap().bytes).unwrap();
    let sampling = Sampling::new().fps(30.0);
    let takes = [
        take.resample(30.0).unwrap(),
        clip.to_take(take.skeleton().clone(), &Bake::new().fps(30.0)).unwrap().take,
        glb.to_take(&sampling).unwrap().take,
    ];
    let others = [
        xs(keypoints.resample(30.0).unwrap().arrays().joint_pos().unwrap(), 2),
        xs(&glb.positions(&sampling, Space::Joint).unwrap().positions, 2),
    ];
    takes
        .iter()
        .flat_map(|take| [xs(take.arrays().root_pos(), 1), turns(take)])
        .chain(others)
        .collect()
}

#[test]
fn a_lower_rate_loses_a_tremor_and_keeps_the_rest() {
    let slow = |time: f64| 0.5 * (TAU * time).sin() + 0.3 * time;
    let expected: Vec<_> = (0..=60).map(|frame| slow(f64::from(frame) / 30.0)).collect();
    for found in lowered(&waving(|time| slow(time) + 0.1 * (TAU * 29.0 * time).sin())) {
        assert_close(&found, &expected, 0.003);
    }
    // A calibration pose stays in its own frame.
    for found in lowered(&waving(|time| if time == 0.0 { 1.5 } else { slow(time) })) {
        assert_close(&found, &[&[1.5], &expected[1..]].concat(), 0.001);
    }
}

#[test]
fn absurd_growth_is_refused_from_the_sizes() {
    let take = Build::default().moving(5000, 120.0, |_, _| [0.1; 3], |_| [0.0; 3]);
    refused(take.resample(45_000.0), "would become 1874626 frames");
    let slowly = Pipeline::new().then(osteon::augment::Speed::new(0.003));
    refused(slowly.apply(&take, &mut KeyedRng::from_seed(0)), "would become 1666667 frames");
    let clip = Clip::from_take("", &take).unwrap();
    refused(clip.to_take(take.skeleton().clone(), &Bake::new().fps(45_000.0)), "beyond the limit");
    assert!(osteon::motion::check_growth(108_000, 432_000, 60).is_ok(), "an hour, from 30 to 120");
}

#[test]
fn bvh_is_rooted_at_the_hips_unless_the_ground_is_kept() {
    let take = Build { ground: true, ..Build::default() }.striding().slice(..3).unwrap();
    let document = Document::from_take(&take).unwrap();
    let roots = |options| points(document.extract(&options).unwrap().take.arrays().root_pos());
    let hips = path_of(&take, Role::Hips);
    assert!((roots(Extract::new())[2] - hips[2]).norm() < 1e-9);
    assert_eq!(roots(Extract::new().keep_ground(true))[2].norm(), 0.0);
}

#[test]
fn a_bone_s_tail_is_no_animal_s() {
    let role = |name| Roles::of_points(&["nose", name]).get(1);
    assert_eq!(role("tail"), Some(Role::Tail));
    assert_eq!(role("left_wrist_tail"), None);
    let rig = Skeleton::new([Node::joint("left_wrist_tail", None, [0.0; 3])]).unwrap();
    assert_eq!(rig.body_parts(), [osteon::skeleton::BodyPart::LeftArm]);
}

#[test]
fn a_collar_bone_is_no_upper_arm() {
    let arm = |first: &str| {
        let bone = |name: &str, parent| Node::joint(name, Some(parent), [0.3, 0.0, 0.0]);
        let hips = Node::joint("Hips", None, [0.0; 3]);
        let rig = Skeleton::new([
            hips,
            bone(first, 0),
            bone("L_b", 1),
            bone("L_c", 2),
            bone("L_hand", 3),
        ])
        .unwrap();
        rig.roles().find(Role::UpperArm(Side::Left))
    };
    assert_eq!((arm("L_upperarm"), arm("L_collar")), (Some(1), Some(2)));
}

#[test]
fn closing_a_loop_spreads_the_seam_of_each_offset() {
    let offsets: Vec<_> = [1.0, 1.5, 3.0, 1.6].map(|length| [[0.0; 3], [0.0, length, 0.0]]).into();
    let arrays = MotionArrays::builder().root_pos(vec![[0.0; 3]; 4]).joint_offset(offsets);
    let arrays = arrays.joint_rot(vec![[[0.0; 3]; 2]; 4], EulerOrder::Xyz).build().unwrap();
    let take =
        Take::new(Skeleton::chain(&[[0.0; 3], [0.0, 1.0, 0.0]]).unwrap(), arrays, 30.0).unwrap();
    let closed = take.close_loop().unwrap().arrays().joint_offset().unwrap().to_vec::<f64>();
    let lengths: Vec<_> = closed.into_iter().skip(4).step_by(6).collect();
    assert_close(&lengths, &[1.0, 1.3, 2.6, 1.0], 1e-12);
}
