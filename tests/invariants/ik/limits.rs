use osteon::ik::Limit;
use osteon::ik::strategy::{limit, rotation_within};
use osteon::nalgebra::UnitQuaternion;
use osteon::rotation::geodesic_distance;
use osteon::rotation::strategy::{awkward_rotation, rotation, unit_vector};
use proptest::prelude::*;

/// Whether `limit` allows `rotation`, from the definition and nalgebra alone.
pub fn allows(limit: &Limit, rotation: &UnitQuaternion<f64>, slack: f64) -> bool {
    let (offset, axis) = (limit.neutral().inverse() * rotation, limit.axis());
    let tilted = offset * axis;
    let tilt = axis.cross(&tilted).norm().atan2(axis.dot(&tilted));
    let swing = UnitQuaternion::new(axis.cross(&tilted).try_normalize(0.0).unwrap_or(axis) * tilt);
    let twist = swing.inverse() * offset;
    let angle = 2.0 * twist.imag().dot(&axis).atan2(twist.w);
    let range = limit.twist().start() - slack..=limit.twist().end() + slack;
    tilt <= limit.max_swing() + slack
        && (-2..=2).any(|turns| range.contains(&(angle + f64::from(turns) * std::f64::consts::TAU)))
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn clamping_lands_within_the_limit(
        (limit, inside) in limit().prop_flat_map(|limit| (Just(limit), rotation_within(limit))),
        any in awkward_rotation(),
    ) {
        prop_assert!(allows(&limit, &limit.clamp(&any), 1e-9));
        prop_assert!(allows(&limit, &any, limit.excess(&any) + 1e-7));
        prop_assert!(limit.excess(&any) < 1e-6 || !allows(&limit, &any, 1e-9));
        prop_assert_eq!(limit.clamp(&inside).coords, inside.coords);
    }

    #[test]
    fn a_hinge_clamps_to_its_nearest_rotation(axis in unit_vector(), min in -4.0..1.0, span in 0.0..5.0, any in rotation()) {
        let hinge = Limit::hinge(axis, min..=min + span)?;
        prop_assert!(allows(&hinge, &hinge.clamp(&any), 1e-9));
        let found = geodesic_distance(&hinge.clamp(&any), &any);
        for step in 0..=100 {
            let allowed = UnitQuaternion::new(axis * (min + span * f64::from(step) / 100.0));
            prop_assert!(found <= geodesic_distance(&allowed, &any) + 1e-9);
        }
    }
}
