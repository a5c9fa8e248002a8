//! Rigs that differ from the source's in their feet, trunk, helpers or unit.

use osteon::nalgebra::Vector3;
use osteon::prelude::*;
use osteon::skeleton::{Node, Role, Side};

use crate::common::humanoid::{Build, Rotation, path_of};
use crate::common::largest;

const LEFT: Side = Side::Left;

/// The usual rig with the bone that ends at each of these roles changed.
fn rig_with(roles: &[Role], change: impl Fn(Vector3<f64>) -> Vector3<f64>) -> Skeleton {
    let (rig, own) = Build::default().rig();
    let mut rest = rig.rest_pose();
    for (&node, _) in
        rig.joint_nodes().iter().zip(own).filter(|it| it.1.is_some_and(|it| roles.contains(&it)))
    {
        rest[node].translation = change(rest[node].translation);
    }
    rig.with_rest_pose(&rest).unwrap()
}

/// The most degrees between the two takes' ways from one role to another.
fn degrees_apart(takes: [&Take; 2], from: Role, to: Role) -> f64 {
    let [a, b] = takes.map(|take| {
        path_of(take, to)
            .into_iter()
            .zip(path_of(take, from))
            .map(|(to, from)| (to - from).normalize())
    });
    largest(a.zip(b).map(|(a, b)| a.angle(&b).to_degrees()))
}

#[test]
fn feet_that_rest_turned_out_point_as_the_source_s() {
    let take = Build::default().striding().slice(..8).unwrap();
    let rig = rig_with(&[Role::Toes(LEFT)], |bone| Rotation::new(Vector3::y() * 0.5) * bone);
    let moved = Retarget::new().foot_ik(false).apply(&take, &rig).unwrap();
    assert!(degrees_apart([&moved, &take], Role::Foot(LEFT), Role::Toes(LEFT)) < 0.1);
}

#[test]
fn the_head_stays_over_the_hips_on_a_trunk_of_other_proportions() {
    let bow =
        |_, role| if matches!(role, Role::Spine | Role::Neck) { [0.9, 0.0, 0.0] } else { [0.0; 3] };
    let take = Build::default().moving(2, 30.0, bow, |_| [0.0, 0.97, 0.0]);
    let rig = rig_with(&[Role::Head], |bone| bone * 4.0);
    let moved = Retarget::new().foot_ik(false).apply(&take, &rig).unwrap();
    // With the source's own rotations it would be 23° further forward.
    assert!(degrees_apart([&moved, &take], Role::Hips, Role::Head) < 5.0);
}

#[test]
fn twist_bones_follow_twist_bones() {
    let [source, target] =
        [0, 1].map(|naming| Build { naming, helpers: true, ..Build::default() }.rig().0);
    let bound = Retarget::new().bind(&source, &target).unwrap();
    let names = bound
        .links()
        .map(|it| (target.nodes()[it.target].name(), source.nodes()[it.source].name()));
    let twists: Vec<_> = names.filter(|(own, _)| own.ends_with("_l_twist")).collect();
    let expected = [
        ("upperarm_l_twist", "LeftArm_twist"),
        ("lowerarm_l_twist", "LeftForeArm_twist"),
        ("thigh_l_twist", "LeftUpLeg_twist"),
    ];
    assert_eq!(twists, expected);
}

#[test]
fn a_planted_ankle_is_at_its_rest_height_in_any_unit() {
    let take = Build::default().walking(0.0);
    for unit in [0.01, 1.0, 100.0] {
        let rig = Build { thigh: 0.5, ..Build::default() }.rig().0.scaled(unit).unwrap();
        let ankle = path_of(&Retarget::new().apply(&take, &rig).unwrap(), Role::Foot(LEFT));
        assert!(
            largest(ankle[2..13].iter().map(|at| (at.y / unit - 0.08).abs())) < 0.002,
            "{unit}"
        );
    }
}

#[test]
fn a_longer_foot_rises_on_its_own_toes() {
    // The whole body tips forward about the toes.
    let (tilt, toes) = (|time: f64| 0.9 * (time - 0.5).max(0.0), Vector3::new(0.0, 0.02, 0.13));
    let pose = |time, role| if role == Role::Hips { [tilt(time), 0.0, 0.0] } else { [0.0; 3] };
    let hips = |time| {
        (toes + Rotation::new(Vector3::x() * tilt(time)) * (Vector3::y() * 0.97 - toes)).into()
    };
    let take = Build::default().moving(31, 30.0, pose, hips);
    let rig =
        rig_with(&[Role::Toes(LEFT), Role::Toes(Side::Right)], |bone| bone + Vector3::z() * 0.17);
    let path = path_of(&Retarget::new().apply(&take, &rig).unwrap(), Role::Toes(LEFT));
    let slide = largest(path.iter().map(|at| (at - path[0]).xz().norm()));
    assert!(slide < 0.003, "{slide}");
}

#[test]
fn a_back_that_rests_leaning_is_brought_over_the_hips() {
    let take = Build::default().moving(2, 30.0, |_, _| [0.0; 3], |_| [0.0, 0.97, 0.0]);
    let rig = rig_with(&[Role::Spine], |bone| bone - Vector3::z() * 0.04);
    let moved = Retarget::new().foot_ik(false).apply(&take, &rig).unwrap();
    let [hips, neck, head] =
        [Role::Hips, Role::Neck, Role::Head].map(|it| path_of(&moved, it)[0].z);
    assert!((neck.midpoint(head) - hips).abs() < 1e-3, "{hips}, {neck}, {head}");
}

#[test]
fn an_animal_s_path_is_scaled_by_the_sums_of_the_paired_bones() {
    let snake = |xs: [f64; 3]| Skeleton::chain(&xs.map(|x| [x, 0.0, 0.0])).unwrap();
    let bound = Retarget::new().bind(&snake([0.0, 2.0, 5.0]), &snake([0.0, 1.0, 10.0])).unwrap();
    assert_eq!(bound.scale(), 2.0);
}

#[test]
fn a_map_whose_foot_is_not_below_its_shin_makes_no_humanoid() {
    let [source, target] = [0, 1].map(|naming| Build { naming, ..Build::default() }.rig().0);
    let hips = target.find_node("pelvis").unwrap().index();
    let nodes = target.nodes().iter().map(|node| {
        let (parent, rest) = (node.parent().map(|parent| parent.index()), *node.rest());
        match (node.is_end_site(), node.name()) {
            (true, name) => {
                Node::end_site(name, parent.unwrap(), <[f64; 3]>::from(rest.translation))
            }
            (_, "foot_l") => Node::joint("control", Some(hips), [0.09, -0.89, 0.0]),
            (_, name) => Node::joint(name, parent, rest),
        }
    });
    let target = Skeleton::new(nodes).unwrap();
    let bound = Retarget::new().map("control", "LeftFoot").bind(&source, &target).unwrap();
    // Only between humanoids are joints with other names paired.
    assert!(bound.links().all(|link| target.nodes()[link.target].name() != "hand_l"));
}
