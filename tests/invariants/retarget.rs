//! Retargeting between humanoids of any build.

use osteon::nalgebra::Vector3;
use osteon::prelude::*;
use osteon::skeleton::{Role, Side};
use proptest::prelude::*;
use proptest::test_runner::Config;

use crate::bodies::{axes, build, turned};
use crate::common::humanoid::{Build, Rotation, path_of, world_rotations};
use crate::common::{gap, largest, points, world};

const SIDES: [Side; 2] = [Side::Left, Side::Right];

fn free() -> Retarget {
    Retarget::new().foot_ik(false)
}

/// The build's rig with its arms lowered, other joint axes, other units and z up.
fn disguised(build: &Build, lowered: f64, axes: &[Rotation], scale: f64) -> Skeleton {
    let still = build.striding().slice(..1).unwrap();
    let (rig, mut rest) = (still.skeleton(), still.skeleton().rest_pose());
    for (side, sign) in SIDES.into_iter().zip([-1.0, 1.0]) {
        let arm = rig.joint_nodes()[rig.roles().find(Role::UpperArm(side)).unwrap()];
        rest[arm].rotation = Rotation::new(Vector3::z() * lowered * sign);
    }
    let posed = still.with_skeleton(rig.with_rest_pose(&rest).unwrap()).unwrap();
    let upright = turned(&posed, axes, true).with_up(SignedAxis::PosZ).unwrap();
    upright.skeleton().scaled(scale).unwrap()
}

/// How far a role's joint has turned from its rest pose, in the world.
fn turns(take: &Take, role: Role) -> Vec<Rotation> {
    let (rig, joint) = (take.skeleton(), take.skeleton().roles().find(role).unwrap());
    let rest = rig.forward(&rig.rest_pose::<f64>()).unwrap()[rig.joint_nodes()[joint]];
    let all = world_rotations(take).into_iter().skip(joint).step_by(rig.joint_count());
    all.map(|turn| turn * rest.to_transform().unwrap().rotation.inverse()).collect()
}

fn bones(take: &Take, from: Role, to: Role) -> Vec<Vector3<f64>> {
    path_of(take, to).iter().zip(path_of(take, from)).map(|(to, from)| to - from).collect()
}

fn most_apart(a: &[Vector3<f64>], b: &[Vector3<f64>]) -> f64 {
    assert_eq!(a.len(), b.len());
    largest(a.iter().zip(b).map(|(a, b)| a.normalize().angle(&b.normalize()).to_degrees()))
}

proptest! {
    #![proptest_config(Config { cases: crate::config().cases / 8, ..crate::config() })]

    #[test]
    fn retargeting_onto_the_same_rig_changes_nothing(build in build(), axes in axes()) {
        let take = turned(&build.striding().slice(..12)?, &axes, true);
        let moved = Retarget::new().apply(&take, take.skeleton())?;
        prop_assert!(gap(&world(&moved, Space::Node), &world(&take, Space::Node)) < 1e-6);
    }

    #[test]
    fn retargeting_onto_a_copy_gives_the_same_positions(
        build in build(), axes in axes(), lowered in 0.0..1.4, scale in 0.01..100.0,
    ) {
        let take = build.striding().slice(..12)?;
        let moved = Retarget::new().apply(&take, &disguised(&build, lowered, &axes, scale))?;
        let back: Vec<_> = world(&moved.with_up(SignedAxis::PosY)?, Space::Node).iter().map(|at| at / scale).collect();
        prop_assert!(gap(&back, &world(&take, Space::Node)) < 1e-5);
    }

    #[test]
    fn retargeted_limbs_point_and_twist_as_the_source_s(source in build(), target in build(), axes in axes()) {
        let take = source.striding().slice(..12)?;
        let moved = free().apply(&take, turned(&target.striding(), &axes, true).skeleton())?;
        for [upper, middle, end] in SIDES.into_iter().flat_map(|side| [Role::arm(side), Role::leg(side)]) {
            for (from, to) in [(upper, middle), (middle, end)] {
                prop_assert!(most_apart(&bones(&moved, from, to), &bones(&take, from, to)) < 0.1);
            }
            for role in [upper, middle, end] {
                let mut pairs = turns(&moved, role).into_iter().zip(turns(&take, role));
                prop_assert!(pairs.all(|(a, b)| a.angle_to(&b).to_degrees() < 0.1), "{role}");
            }
        }
        prop_assert!(most_apart(&bones(&moved, Role::Hips, Role::Neck), &bones(&take, Role::Hips, Role::Neck)) < 5.0);
    }

    #[test]
    fn retargeting_there_and_back_keeps_rotations(source in build(), target in build(), axes in axes(), lowered in 0.0..1.4) {
        let take = source.striding().slice(..12)?;
        let there = free().apply(&take, &disguised(&target, lowered, &axes, 100.0))?;
        let back = free().apply(&there, take.skeleton())?;
        for (_, role) in take.skeleton().roles().iter().filter(|(_, role)| !role.is_chain()) {
            let mut pairs = turns(&back, role).into_iter().zip(turns(&take, role));
            prop_assert!(pairs.all(|(a, b)| a.angle_to(&b).to_degrees() < 0.01), "{role}");
        }
    }

    #[test]
    fn retargeting_keeps_bones_and_ignores_other_frames(source in build(), target in build(), start in 0..20usize) {
        let (take, rig) = (source.striding().slice(..24)?, target.rig().0);
        let part = free().apply(&take.slice(start..)?, &rig)?;
        prop_assert!(gap(&world(&part, Space::Node), &world(&free().apply(&take, &rig)?.slice(start..)?, Space::Node)) < 1e-9);
        let (planted, body) = (Retarget::new().apply(&take, &rig)?, rig.body_root().index());
        for pose in points(&planted.world_positions(Space::Node)?).chunks(rig.node_count()) {
            for edge in rig.graph(Space::Node).edges().iter().filter(|edge| edge.parent >= body) {
                let length = rig.nodes()[edge.child].rest().translation.norm();
                prop_assert!(((pose[edge.child] - pose[edge.parent]).norm() - length).abs() < 1e-9);
            }
        }
    }

    #[test]
    fn planted_feet_stay_planted(source in build(), target in build(), axes in axes(), floor in -1.0..1.0) {
        let take = source.walking(floor);
        let moved = Retarget::new().apply(&take, turned(&target.striding(), &axes, true).skeleton())?;
        let (leg, mut contacts) = (target.thigh + target.shin, 0);
        for side in SIDES {
            let [theirs, own] = [&take, &moved].map(|take| path_of(take, Role::Foot(side)));
            let frames: Vec<_> = (0..own.len()).collect();
            for run in frames.chunk_by(|&a, &b| (theirs[a] - theirs[b]).norm() < 1e-9).filter(|run| run.len() > 3) {
                let slide: f64 = run.windows(2).map(|pair| (own[pair[1]] - own[pair[0]]).xz().norm()).sum();
                prop_assert!(slide < 0.01 * leg, "it slides {slide}");
                prop_assert!(run.iter().all(|&frame| (own[frame].y - 0.08).abs() < 0.01 * leg));
                contacts += 1;
            }
        }
        prop_assert!(contacts >= 4);
    }
}
