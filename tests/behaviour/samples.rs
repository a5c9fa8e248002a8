//! The sample humanoid really walks.

use osteon::prelude::*;

use crate::common::{points, sample};

#[test]
fn one_foot_is_always_planted_while_the_body_travels() {
    for (name, height) in [
        ("straight/adult", 175.0),
        ("straight/child", 120.0),
        ("turning/adult", 175.0),
        ("turning/child", 120.0),
    ] {
        let take = sample(name);
        let positions = points(&take.world_positions(Space::Joint).unwrap());
        let frames: Vec<_> = positions.chunks(take.skeleton().joint_count()).collect();
        let toes =
            ["LeftToe", "RightToe"].map(|toe| take.skeleton().find_joint(toe).unwrap().index());
        for pair in frames.windows(2) {
            assert!(
                toes.iter().any(|&toe| (pair[1][toe] - pair[0][toe]).norm() < 0.01
                    && pair[0][toe].y.abs() < 0.01),
                "{name}"
            );
        }
        assert!(positions.iter().all(|point| point.y > -0.01), "{name}");
        assert!((frames[frames.len() - 1][0] - frames[0][0]).norm() > 2.0 * height, "{name}");
        assert_eq!(
            (take.skeleton().axes(), take.skeleton().pairs(Space::Joint).len()),
            (Axes::default(), 8)
        );
    }
}
