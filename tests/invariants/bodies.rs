//! Roles, body parts, the body's root and the low-pass filter.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::f64::consts::TAU;

use osteon::motion::LowPass;
use osteon::prelude::*;
use osteon::skeleton::{BodyPart, Node, Role};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::common::humanoid::{Build, NAMINGS, Rotation, path_of, with_axes_turned};
use crate::common::{gap, points, world};

prop_compose! {
    pub fn build()(
        naming in 0..NAMINGS.len(), spine in 1..6usize, neck in 1..3usize,
        [ground, helpers] in any::<[bool; 2]>(),
        thigh in 0.3..0.55, shin in 0.3..0.55, hip_width in 0.12..0.3,
    ) -> Build {
        Build { naming, spine, neck, ground, helpers, thigh, shin, hip_width }
    }
}

/// Enough for any [`Build`].
pub fn axes() -> impl Strategy<Value = Vec<Rotation>> {
    let turn = [-2.0..2.0, -2.0..2.0, -2.0..2.0].prop_map(|vector| Rotation::new(vector.into()));
    proptest::collection::vec(turn, 40)
}

pub fn turned(take: &Take, axes: &[Rotation], keep_rest: bool) -> Take {
    with_axes_turned(take, &axes[..take.skeleton().joint_count()], keep_rest)
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn roles_ignore_spelling_and_helpers(build in build(), axes in axes()) {
        let take = turned(&build.moving(1, 30.0, |_, _| [0.0; 3], |_| [0.0; 3]), &axes, false);
        let (roles, expected) = (take.skeleton().roles(), build.rig().1);
        prop_assert_eq!((0..expected.len()).map(|joint| roles.get(joint)).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn body_parts_follow_the_limbs(build in build(), holder: Index) {
        // In the T-pose, where a joint stands says what it belongs to.
        let (rig, roles) = Build { ground: false, ..build }.rig();
        let standing = rig.rest_positions(Space::Joint);
        let part_at = |&[x, y, _]: &[f64; 3]| match (x.partial_cmp(&0.0).unwrap(), y - standing[0][1]) {
            (Equal, height) => if height < 0.35 { BodyPart::Torso } else { BodyPart::Head },
            (Greater, height) => if height < 0.0 { BodyPart::LeftLeg } else { BodyPart::LeftArm },
            (Less, height) => if height < 0.0 { BodyPart::RightLeg } else { BodyPart::RightArm },
        };
        let mut expected: Vec<_> = standing.iter().map(part_at).collect();
        let holder = holder.index(roles.len());
        expected.push(if expected[holder] == BodyPart::Torso { BodyPart::Other } else { expected[holder] });
        let trinket = Node::joint("trinket", Some(rig.joint_nodes()[holder].index()), [0.0, 0.0, 0.01]);
        let rig = Skeleton::new(rig.nodes().iter().cloned().chain([trinket]))?;
        prop_assert_eq!(&rig.body_parts(), &expected);
        for &part in BodyPart::ALL {
            let joints = rig.joints_in(part).into_iter().map(|joint| joint.index());
            prop_assert!(joints.eq((0..expected.len()).filter(|&joint| expected[joint] == part)));
        }
    }

    #[test]
    fn rooting_at_the_body_moves_only_the_ground(build in build(), axes in axes()) {
        let take = turned(&Build { ground: true, ..build }.striding().slice(..4)?, &axes, true);
        let rooted = take.rooted_at_body()?;
        let hips: Vec<_> = path_of(&take, Role::Hips).iter().flatten().copied().collect();
        prop_assert!(gap(&rooted.arrays().root_pos().values(), &hips) < 1e-9);
        let [before, after] = [&take, &rooted].map(|take| points(&take.world_positions(Space::Node).unwrap()));
        let mut body = (0..before.len()).filter(|cell| cell % take.skeleton().node_count() > 0);
        prop_assert!(body.all(|cell| (before[cell] - after[cell]).norm() < 1e-9));
        let back = rooted.with_ground_of(take.skeleton())?;
        prop_assert!(gap(&world(&back, Space::Node), &world(&take, Space::Node)) < 1e-9);
    }

    #[test]
    fn low_pass_keeps_steady_motion(
        ratio in 1.06..30.0, count in 1..90usize, hole in 0..90usize, share in 0.0..=1.0, speed in -0.1..0.1,
    ) {
        let line = |frame: f64| 0.3 + speed * frame;
        let row = |frame: usize| [line(frame as f64), if frame == hole { f64::NAN } else { line(frame as f64) }];
        let values: Vec<_> = (0..count).flat_map(row).collect();
        let frames = [0.0, share * (count - 1) as f64, (count / 2) as f64, (count - 1) as f64];
        let found = LowPass::new(ratio, 1.0).unwrap().sample(&values, 2, &frames)?;
        for (frame, row) in frames.into_iter().zip(found.chunks(2)) {
            prop_assert!((row[0] - line(frame)).abs() < 1e-9);
            let is_in_gap = (frame - hole as f64).abs() < 1.0;
            prop_assert!(if is_in_gap { row[1].is_nan() } else { (row[1] - line(frame)).abs() < 1e-9 }, "{frame}: {row:?}");
        }
    }

    #[test]
    fn low_pass_removes_what_would_alias(ratio in 1.2..12.0f64, share in 0.0..1.0, phase in 0.0..TAU) {
        let left = |cycles: f64, kept: f64| {
            let wave = |frame: f64| (TAU * cycles / ratio * frame + phase).sin();
            let values: Vec<_> = (0..(30.0 * ratio) as usize).map(|frame| wave(frame as f64)).collect();
            let frames: Vec<_> = (4..25).map(|frame| f64::from(frame) * ratio).collect();
            let found = LowPass::new(ratio, 1.0).unwrap().sample(&values, 1, &frames).unwrap();
            gap(&found, &frames.iter().map(|&frame| kept * wave(frame)).collect::<Vec<_>>())
        };
        prop_assert!(left(0.52 + share * (ratio / 2.0 - 0.52), 0.0) < 0.1);
        prop_assert!(left(share / 6.0, 1.0) < 0.01);
    }
}
