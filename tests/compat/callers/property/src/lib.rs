//! A user's property test, on Osteon's strategies.
#![cfg(test)]

use osteon_skeleton::strategy::{skeleton, transform};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn turning_the_root_keeps_every_bone_s_length(rig in skeleton(2..12), moved in transform()) {
        let mut pose = rig.rest_pose::<f64>();
        pose[0].rotation = moved.rotation;
        let world = rig.forward(&pose).unwrap();
        for (node, placed) in rig.nodes().iter().zip(&world).skip(1) {
            let bone = placed.translation - world[node.parent().unwrap().index()].translation;
            prop_assert!((bone.norm() - node.rest().translation.norm()).abs() < 1e-12);
        }
    }
}
