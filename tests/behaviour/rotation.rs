use std::f64::consts::{FRAC_PI_2, PI};

use osteon::prelude::*;
use osteon::rotation::*;

use crate::common::gap;
use crate::refused;

#[test]
fn a_quarter_turn_about_z_in_each_layout() {
    let half = 0.5f64.sqrt();
    let layouts: [(_, &[f64]); 5] = [
        (Representation::Quaternion, &[half, 0.0, 0.0, half]),
        (Representation::SixD, &[0.0, 1.0, 0.0, -1.0, 0.0, 0.0]),
        (Representation::SixDRows, &[0.0, -1.0, 0.0, 1.0, 0.0, 0.0]),
        (Representation::AxisAngle, &[0.0, 0.0, FRAC_PI_2]),
        (Representation::Matrix, &[0.0, -1.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0]),
    ];
    for (representation, expected) in layouts {
        assert!(
            gap(
                &convert(&[FRAC_PI_2, 0.0, 0.0], EulerOrder::Zyx, representation).unwrap(),
                expected
            ) < 1e-15
        );
    }
    assert_eq!("PyTorch3D".parse(), Ok(Representation::SixDRows));
}

#[test]
fn a_half_turn_has_one_spelling_from_either_side() {
    for angle in [PI, -PI] {
        assert!(
            gap(
                &convert(&[angle, 0.0, 0.0], EulerOrder::Yxz, Representation::Quaternion).unwrap(),
                &[0.0, 0.0, 1.0, 0.0]
            ) < 1e-15
        );
        assert!(
            gap(&to_axis_angle(&from_euler([angle, 0.0, 0.0], EulerOrder::Yxz)), &[0.0, PI, 0.0])
                < 1e-15
        );
    }
}

#[test]
fn bad_slices_are_refused() {
    let (quat, identity) = (Representation::Quaternion, [1.0, 0.0, 0.0, 0.0]);
    refused(
        convert(&[0.0; 5], quat, EulerOrder::Xyz),
        "`values` has 5 values; pass a multiple of 4",
    );
    refused(convert(&[0.0; 3], Representation::Euler, quat), "need an order");
    refused(convert(&[0.0; 9], RotationFormat::euler([EulerOrder::Xyz; 2]), quat), "multiple of 6");
    refused(
        convert_into(&identity, quat, Representation::SixD, &mut [0.0; 5]),
        "`out` has 5 values; pass 6",
    );
    refused(from_matrix([-1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0]), "mirroring");
    refused(slerp_into(&identity, &identity, f64::NAN, &mut [0.0; 4]), "not finite");
    refused(
        slerp_into(&identity.repeat(2), &[identity, [0.0; 4]].concat(), 0.5, &mut [0.0; 8]),
        "rotation 1 is a zero quaternion",
    );
    refused(make_continuous(&mut identity.clone(), 0), "multiple of 0");
    refused("XYX".parse::<EulerOrder>(), "unknown Euler order `XYX`; pass one of XYZ, XZY");
    refused(
        serde_json::from_str::<RotationFormat>(r#"{"representation":"6d","euler_orders":["XYZ"]}"#),
        "no Euler orders",
    );
}

#[test]
fn a_long_conversion_keeps_each_joint_s_order_and_names_a_late_fault() {
    let orders = RotationFormat::euler([EulerOrder::Xyz, EulerOrder::Zyx, EulerOrder::Yxz]);
    let mut angles: Vec<f64> = (0..9 * 2000).map(|n| f64::from(n).sin()).collect();
    let found = convert(&angles, &orders, Representation::SixD).unwrap();
    let each = angles.as_chunks().0.iter().zip(orders.euler_orders().iter().cycle());
    let expected: Vec<_> =
        each.flat_map(|(&angles, &order)| to_6d(&from_euler(angles, order))).collect();
    assert!(gap(&found, &expected) < 1e-14);

    angles[3 * 5000] = f64::NAN;
    refused(convert(&angles, &orders, Representation::SixD), "rotation 5000");
}

#[test]
fn six_d_goes_into_rows_only_if_they_fit() {
    use osteon::rotation::try_six_d_into_rows;
    let quaternions = [1.0, 0.0, 0.0, 0.0].repeat(16);
    let mut out = [7.0; 98];
    assert!(try_six_d_into_rows(&quaternions, 8, 50, &mut out));
    let row = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0].repeat(8);
    assert_eq!(out[..], [&row[..], &[7.0; 2], &row].concat());
    assert!(!try_six_d_into_rows(&quaternions, 8, 50, &mut out[..97]));
    assert!(!try_six_d_into_rows(&quaternions, 8, 47, &mut out));
    assert!(!try_six_d_into_rows(&quaternions[..60], 8, 48, &mut out));
    assert!(!try_six_d_into_rows(&quaternions, 4, 24, &mut out));
}

#[test]
fn a_long_array_that_ends_within_a_frame_is_refused_by_its_whole_length() {
    let orders = RotationFormat::euler([EulerOrder::default(); 2]);
    let quaternions = [1.0, 0.0, 0.0, 0.0].repeat(100_001);
    refused(convert(&quaternions, Representation::Quaternion, orders), "300003");
}
