use osteon::motion::strategy::*;
use osteon::nalgebra::Vector3;
use osteon::prelude::*;
use osteon::rotation::AxisTurn;
use osteon::rotation::strategy::{representation, signed_axis};
use osteon::skeleton::strategy::game_skeleton;
use proptest::prelude::*;

use crate::common::{gap, points as points_of, rotation_matrices, world};

/// Takes of capture rigs, and of game rigs with rest rotations and scales.
fn any_take() -> impl Strategy<Value = Take> {
    let game = game_skeleton(1..8).prop_flat_map(|rig| {
        take_of(rig.subtree(osteon::skeleton::JointId::new(0)).unwrap(), 0..6)
    });
    prop_oneof![take(1..10, 0..6), game]
}

fn turned(turn: AxisTurn, values: &[f64]) -> Vec<f64> {
    values
        .chunks(3)
        .flat_map(|point| {
            <[f64; 3]>::from(turn.to_quaternion() * Vector3::from_column_slice(point))
        })
        .collect()
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn representation_does_not_move_the_body(take in any_take(), representation in representation()) {
        let converted = take.with_representation(representation)?;
        prop_assert_eq!(converted.arrays().require_joint_rot("test")?.representation(), representation);
        prop_assert!(gap(&world(&converted, Space::Node), &world(&take, Space::Node)) < 1e-9);
    }

    #[test]
    fn centerings_differ_by_the_root(take in take(1..10, 1..6), center_root: bool, centering in centering()) {
        let take = if center_root { take.center_root()? } else { take };
        let centred = take.with_positions(Space::Node, centering)?;
        let (roots, up) = (points_of(take.arrays().root_pos()), take.skeleton().axes().up().vector());
        let bare = centred.with_arrays(centred.arrays().to_builder().without(Stream::JointRot).build()?)?;
        for (stream, array) in centred.arrays().streams().filter(|(stream, _)| stream.is_position()) {
            let (space, count) = (stream.space().unwrap(), array.shape()[1]);
            for (index, (found, world)) in points_of(array).iter().zip(points_of(&take.world_positions(space)?)).enumerate() {
                let origin = match centering {
                    Centering::Skeleton => roots[index / count],
                    Centering::First => roots[0] - up * roots[0].dot(&up),
                    _ => Vector3::zeros(),
                };
                prop_assert!((world - origin - found).norm() < 1e-12);
            }
        }
        prop_assert!(gap(&world(&bare, Space::Joint), &world(&take, Space::Joint)) < 1e-12);
    }

    #[test]
    fn resampling_keeps_shared_instants(take in take(1..8, 2..8), multiple in 2..5usize, fps in 1.0..500.0f64) {
        let dense = take.resample(take.fps() * multiple as f64)?;
        prop_assert_eq!(dense.frame_count(), (take.frame_count() - 1) * multiple + 1);
        for frame in 0..take.frame_count() {
            let (old, new) = (take.arrays().slice(frame..=frame)?, dense.arrays().slice(frame * multiple..=frame * multiple)?);
            prop_assert!(gap(&rotation_matrices(&old), &rotation_matrices(&new)) < 1e-9);
            for ((_, old), (_, new)) in old.streams().zip(new.streams()).filter(|((stream, _), _)| *stream != Stream::JointRot) {
                prop_assert!(gap(&old.values(), &new.values()) < 1e-9);
            }
        }
        let lost = take.duration() - take.resample(fps)?.duration();
        prop_assert!(lost > -1e-9 && lost < 1.0 / fps);
    }

    #[test]
    fn changing_up_turns_the_world(take in any_take(), up in signed_axis()) {
        let old_up = take.skeleton().axes().up();
        let (turn, after) = (AxisTurn::between(old_up, up), take.with_up(up)?);
        prop_assert_eq!(after.skeleton().axes().up(), up);
        prop_assert!(gap(&turned(turn, old_up.vector().as_slice()), up.vector().as_slice()) < 1e-12);
        prop_assert!(gap(&world(&after, Space::Node), &turned(turn, &world(&take, Space::Node))) < 1e-9);
        for (stream, array) in take.arrays().streams().filter(|(stream, _)| stream.is_position()) {
            prop_assert!(gap(&after.arrays().get(stream).unwrap().values(), &turned(turn, &array.values())) < 1e-9);
        }
    }

    #[test]
    fn reorienting_the_rest_pose_keeps_world_positions(take in any_take(), first in signed_axis(), second in signed_axis()) {
        let turn = AxisTurn::quarter(second) * AxisTurn::quarter(first);
        let after = take.reorient_rest(turn)?;
        prop_assert!(gap(&world(&after, Space::Node), &world(&take, Space::Node)) < 1e-9);
        let [old, new] = [&take, &after].map(|take| take.skeleton().rest_positions(Space::Node).into_flattened());
        prop_assert!(gap(&new, &turned(turn, &old)) < 1e-9);
        prop_assert_eq!((after.arrays().node_pos(), after.skeleton().axes().up()), (take.arrays().node_pos(), take.skeleton().axes().up()));
    }
}
