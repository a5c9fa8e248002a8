use osteon::fit::{Fitter, Sizing, point_table};
use osteon::ik::strategy::limit;
use osteon::motion::strategy::take;
use osteon::nalgebra::Vector3;
use osteon::prelude::*;
use osteon::skeleton::strategy::offset;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::fit::{mean_residual, noisy, rotations};
use crate::common::tracks::moved;
use crate::ik::limits::allows;

/// Frames that have nothing to do with each other, on bones that keep their lengths.
fn rigid_take() -> impl Strategy<Value = Take> {
    take(3..12, 1..6).prop_map(|take| {
        take.with_arrays(take.arrays().to_builder().without(Stream::JointOffset).build().unwrap())
            .unwrap()
            .cast(Dtype::F64)
    })
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn fitting_recovers_a_rigs_own_positions(take in rigid_take(), with_end_sites: bool) {
        let points = point_table(&take, if with_end_sites { Space::Node } else { Space::Joint })?;
        let fitted = Fitter::new().fit_rig(&points, take.skeleton())?;
        prop_assume!(take.body_size()? > 0.0);
        prop_assert!(mean_residual(&fitted.take, &take) < 1e-3, "{}", mean_residual(&fitted.take, &take));
    }

    #[test]
    fn fitted_rotations_keep_their_limits(take in rigid_take(), limits in vec(proptest::option::of(limit()), 12)) {
        let limited = || take.skeleton().joints().zip(&limits).enumerate().filter_map(|(index, (joint, limit))| Some((index, joint, (*limit)?)));
        let fitter = limited().fold(Fitter::new(), |fitter, (_, joint, limit)| fitter.limit(joint.name(), limit));
        let fitted = fitter.fit_rig(&noisy(&take, 0.05).0, take.skeleton())?.take;
        prop_assert_eq!(fitted.frame_count(), take.frame_count());
        for frame in rotations(&fitted).chunks(take.skeleton().joint_count()) {
            prop_assert!(limited().all(|(index, joint, limit)| allows(&limit, &(joint.rest().rotation.inverse() * frame[index]), 1e-6)));
        }
    }

    #[test]
    fn fitting_follows_a_shift_of_the_points(take in rigid_take(), shift in offset()) {
        let (points, shift) = (noisy(&take, 0.01).0, Vector3::from(shift) * 10.0);
        let fit = |points: &PointTable| Fitter::new().sizing(Sizing::ScalePoints(1.0)).fit_rig(points, take.skeleton()).unwrap().take;
        let (here, there) = (fit(&points), fit(&moved(&points, |_, _, point| point + shift)));
        let [from, to] = [&here, &there].map(|take| crate::common::points(take.arrays().root_pos()));
        prop_assert!(from.iter().zip(to).all(|(from, to)| (from + shift - to).norm() < 1e-6));
        prop_assert!(rotations(&here).iter().zip(rotations(&there)).all(|(a, b)| a.angle_to(&b) < 1e-6));
    }
}
