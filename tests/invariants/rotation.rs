use std::f64::consts::{FRAC_PI_2, PI};

use osteon::nalgebra::{Matrix3, UnitQuaternion, Vector3, Vector4};
use osteon::prelude::*;
use osteon::rotation::strategy::*;
use osteon::rotation::*;
use osteon_simd::on_each_level;
use proptest::array::{uniform2, uniform3};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::common::{gap, matrices, matrix_of};

const QUAT: Representation = Representation::Quaternion;

fn wxyz(rotations: &[UnitQuaternion<f64>]) -> Vec<f64> {
    rotations.iter().flat_map(|q| [q.w, q.i, q.j, q.k]).collect()
}

fn order_at(format: &RotationFormat, index: usize) -> EulerOrder {
    format.euler_orders().iter().copied().cycle().nth(index).unwrap_or_default()
}

fn encode_singly(rotations: &[UnitQuaternion<f64>], format: &RotationFormat) -> Vec<f64> {
    let encode = |(index, q)| match format.representation() {
        Representation::Euler => to_euler(q, order_at(format, index)).to_vec(),
        Representation::Quaternion => to_wxyz(q).to_vec(),
        Representation::SixD => to_6d(q).to_vec(),
        Representation::SixDRows => to_6d_rows(q).to_vec(),
        Representation::AxisAngle => to_axis_angle(q).to_vec(),
        _ => to_matrix(q).to_vec(),
    };
    rotations.iter().enumerate().flat_map(encode).collect()
}

fn decode_singly(values: &[f64], format: &RotationFormat) -> Vec<UnitQuaternion<f64>> {
    let decode = |(index, row): (usize, &[f64])| match format.representation() {
        Representation::Euler => Ok(from_euler(row.try_into().unwrap(), order_at(format, index))),
        Representation::Quaternion => from_wxyz(row.try_into().unwrap()),
        Representation::SixD => from_6d(row.try_into().unwrap()),
        Representation::SixDRows => from_6d_rows(row.try_into().unwrap()),
        Representation::AxisAngle => Ok(from_axis_angle(row.try_into().unwrap())),
        _ => from_matrix(row.try_into().unwrap()),
    };
    values.chunks(format.width()).enumerate().map(decode).collect::<Result<_, _>>().unwrap()
}

/// Two formats and whole frames of rotations: any remainder of lanes, and often several blocks.
fn conversion<S: Strategy<Value = UnitQuaternion<f64>>>(
    each: fn() -> S,
) -> impl Strategy<Value = (RotationFormat, RotationFormat, Vec<UnitQuaternion<f64>>)> {
    (1..8usize, 0..24usize).prop_flat_map(move |(joints, frames)| {
        (format(joints), format(joints), vec(each(), joints * frames))
    })
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn conversions_keep_the_rotation((from, to, rotations) in conversion(awkward_rotation)) {
        let expected = matrices(&wxyz(&rotations), &QUAT.into());
        let source = encode_singly(&rotations, &from);
        prop_assert!(gap(&matrices(&source, &from), &expected) < 1e-12);
        let converted = convert(&source, &from, &to)?;
        prop_assert!(gap(&matrices(&converted, &to), &expected) < 1e-12);
        prop_assert!(gap(&matrices(&convert(&converted, &to, &from)?, &from), &expected) < 1e-12);

        let narrow: Vec<f32> = source.iter().map(|&value| value as f32).collect();
        let widened: Vec<f64> = convert(&narrow, &from, &to)?.into_iter().map(f64::from).collect();
        prop_assert!(gap(&matrices(&widened, &to), &expected) < 1e-6);
    }

    #[test]
    fn converted_quaternions_are_canonical((from, _, rotations) in conversion(awkward_rotation)) {
        let from = if from.representation() == QUAT { Representation::Matrix.into() } else { from };
        for q in convert(&encode_singly(&rotations, &from), &from, QUAT)?.chunks(4) {
            let v = Vector3::from_column_slice(&q[1..]);
            prop_assert!(q[0] >= 0.0 && (v.norm().hypot(q[0]) - 1.0).abs() < 1e-14, "{q:?}");
            prop_assert!(q[0] > 1e-15 || v[v.iamax()] > 0.0, "{q:?}");
        }
    }

    #[test]
    fn bulk_conversion_matches_single_values((from, to, rotations) in conversion(rotation), stretch in select(&[1.0, 1.0000002, 0.5, 3e7][..])) {
        let mut source = encode_singly(&rotations, &from);
        if !matches!(from.representation(), Representation::Matrix | Representation::AxisAngle) {
            source.iter_mut().for_each(|value| *value *= stretch);
        }
        let expected = if from == to { source.clone() } else { encode_singly(&decode_singly(&source, &from), &to) };
        on_each_level(|| {
            prop_assert!(gap(&convert(&source, &from, &to)?, &expected) < 1e-12);
            Ok(())
        })?;
    }

    #[test]
    fn conversion_ignores_neighbours(from in format(1), to in format(1), rotations in vec((awkward_rotation(), select(&[1.0, 1.0, 2e7][..])), 1..80)) {
        let rows = rotations.iter().map(|(q, stretch)| encode_singly(&[*q], &from).iter().map(|value| value * stretch).collect());
        let rows: Vec<Vec<f64>> = rows.collect();
        let alone = rows.iter().map(|row| convert(row, &from, &to)).collect::<Result<Vec<_>, _>>()?;
        prop_assert_eq!(convert(&rows.concat(), &from, &to)?, alone.concat());
    }

    #[test]
    fn bad_rotations_are_found_by_index(from in format(1), to in format(1), rotations in vec(rotation(), 1..150), at: [Index; 2], zero: bool) {
        let (fill, expected) = match from.representation() {
            Representation::Quaternion if zero => (0.0, Defect::ZeroQuaternion),
            Representation::SixD | Representation::SixDRows if zero => (0.7, Defect::Degenerate6d),
            Representation::Matrix if zero => (0.7, Defect::ImproperMatrix),
            _ => (if zero { f64::INFINITY } else { f64::NAN }, Defect::NotFinite),
        };
        let (mut source, at) = (encode_singly(&rotations, &from), at.map(|at| at.index(rotations.len())));
        at.iter().for_each(|at| source[at * from.width()..][..from.width()].fill(fill));
        let error = convert(&source, &from, &to).unwrap_err();
        prop_assert!(matches!(error, Error::Invalid { index, defect, .. } if index == at[0].min(at[1]) && defect == expected), "{error}");
    }

    #[test]
    fn euler_angles_survive_gimbal_lock(order in euler_order(), a in -PI..PI, lock in select(&[-FRAC_PI_2, FRAC_PI_2][..]), miss in nearly_zero(), c in -PI..PI) {
        let angles = [a, lock + miss, c];
        let q = from_euler(angles, order);
        for found in [to_euler(&q, order).to_vec(), convert(&wxyz(&[q]), QUAT, order)?] {
            let [before, after] = [&angles[..], &found].map(|angles| matrix_of(angles, Representation::Euler, order));
            prop_assert!((before - after).norm() < 1e-12);
            prop_assert!(found[1].abs() <= FRAC_PI_2 && (miss != 0.0 || found[0] == 0.0), "{found:?}");
        }
    }

    #[test]
    fn six_d_decodes_to_a_proper_rotation(frame in rotation(), lengths in uniform2(-6.0..6.0f64), lean in 1e-5..PI - 1e-5) {
        let first = frame * Vector3::x() * 10f64.powf(lengths[0]);
        let second = frame * Vector3::new(lean.cos(), lean.sin(), 0.0) * 10f64.powf(lengths[1]);
        let values = [first.x, first.y, first.z, second.x, second.y, second.z];
        for rows in [to_matrix(&from_6d(values)?).to_vec(), convert(&values, Representation::SixD, Representation::Matrix)?] {
            let matrix = Matrix3::from_row_slice(&rows);
            prop_assert!((matrix.transpose() * matrix - Matrix3::identity()).norm() < 1e-12);
            prop_assert!((matrix.determinant() - 1.0).abs() < 1e-12);
            prop_assert!((matrix.column(0) - first.normalize()).norm() < 1e-12);
            prop_assert!((matrix.column(1) - frame * Vector3::y()).norm() < 1e-9);
        }
    }

    #[test]
    fn tiny_angles_keep_their_digits(axis in unit_vector(), power in -200.0..-2.0f64, via in format(1)) {
        let angle = 10f64.powf(power);
        let vector: [f64; 3] = (axis * angle).into();
        let bulk = convert(&convert(&vector, Representation::AxisAngle, &via)?, &via, Representation::AxisAngle)?;
        let single = to_axis_angle(&decode_singly(&encode_singly(&[from_axis_angle(vector)], &via), &via)[0]);
        prop_assert!(gap(&bulk, &vector) < 1e-12 * angle && gap(&single, &vector) < 1e-12 * angle);
    }

    #[test]
    fn continuity_changes_only_signs((joints, rotations) in (1..5usize, 0..12usize).prop_flat_map(|(j, f)| (Just(j), vec(rotation(), j * f)))) {
        let mut values = wxyz(&rotations);
        make_continuous(&mut values, joints)?;
        let after: Vec<_> = values.chunks(4).map(|q| Vector4::new(q[1], q[2], q[3], q[0])).collect();
        for (index, (before, now)) in rotations.iter().zip(&after).enumerate() {
            prop_assert!(*now == before.coords || (index >= joints && *now == -before.coords));
            prop_assert!(index < joints || now.dot(&after[index - joints]) >= 0.0);
        }
    }

    #[test]
    fn unwrapping_keeps_rotations_and_restores_smooth_curves(order in euler_order(), start in uniform3(-1.0..1.0f64), rate in uniform3(-0.3..0.3f64)) {
        let smooth: Vec<_> = (0..40).flat_map(|frame| [0, 1, 2].map(|n| start[n] + rate[n] * f64::from(frame))).collect();
        let mut angles = convert(&convert(&smooth, order, QUAT)?, QUAT, order)?;
        unwrap_euler(&mut angles, 1)?;
        prop_assert!(gap(&matrices(&angles, &order.into()), &matrices(&smooth, &order.into())) < 1e-9);
        prop_assert!(gap(&angles, &smooth) < 1e-6);
    }

    #[test]
    fn geodesic_distance_is_a_metric(a in rotation(), c in rotation(), axis in unit_vector(), angle in prop_oneof![0.0..=PI, nearly_zero().prop_map(f64::abs), Just(PI)]) {
        let b = a * UnitQuaternion::from_scaled_axis(axis * angle);
        let negated = UnitQuaternion::new_unchecked(-b.into_inner());
        let found = [geodesic_distance(&a, &b), geodesic_distance(&b, &a), geodesic_distances(&wxyz(&[a]), &wxyz(&[negated]))?[0]];
        prop_assert!(gap(&found, &[angle; 3]) < 1e-14);
        prop_assert!(geodesic_distance(&a, &c) <= angle + geodesic_distance(&b, &c) + 1e-14);
    }

    #[test]
    fn slerp_turns_at_constant_speed(a in rotation(), step in awkward_rotation(), t in 0.0..=1.0f64) {
        let b = a * step;
        let (between, whole) = (slerp(&a, &b, t), geodesic_distance(&a, &b));
        prop_assert!(gap(&[geodesic_distance(&a, &between), geodesic_distance(&between, &b)], &[t * whole, (1.0 - t) * whole]) < 1e-12);
        prop_assert!(between.coords.dot(&a.coords) >= 0.0);
    }

    #[test]
    fn bulk_slerp_matches_single_values(pairs in vec((rotation(), prop_oneof![rotation(), prop_oneof![nearly_zero(), 0.0..0.4f64].prop_map(|x| from_axis_angle([x, 0.0, x]))]), 0..80), t in -0.5..1.5f64) {
        let (a, b): (Vec<_>, Vec<_>) = pairs.iter().map(|(a, step)| (*a, a * step)).unzip();
        let expected = wxyz(&a.iter().zip(&b).map(|(a, b)| slerp(a, b, t)).collect::<Vec<_>>());
        let narrow = |rotations: &[_]| wxyz(rotations).into_iter().map(|value| value as f32).collect::<Vec<_>>();
        on_each_level(|| {
            let (mut wide, mut single) = (vec![f64::NAN; expected.len()], vec![f32::NAN; expected.len()]);
            slerp_into(&wxyz(&a), &wxyz(&b), t, &mut wide)?;
            slerp_into(&narrow(&a), &narrow(&b), t as f32, &mut single)?;
            prop_assert!(gap(&wide, &expected) < 1e-12);
            prop_assert!(gap(&single.into_iter().map(f64::from).collect::<Vec<_>>(), &expected) < 1e-6);
            Ok(())
        })?;
    }
}
