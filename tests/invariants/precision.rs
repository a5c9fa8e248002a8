use osteon::augment::*;
use osteon::motion::strategy::take_of;
use osteon::prelude::*;
use osteon::rotation::strategy::awkward_rotation;
use osteon::rotation::{convert, to_6d, to_wxyz, try_six_d_into_rows};
use osteon::skeleton::Node;
use osteon::skeleton::strategy::offset;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::common::{gap, rotation_matrices};

/// A root with pairs of two-joint limbs: 9 to 21 joints, so that the last group of lanes varies.
fn rig() -> impl Strategy<Value = Take> {
    vec([offset(), offset(), offset(), offset()], 2..6).prop_flat_map(|limbs| {
        let mut nodes = vec![Node::joint("root", None, [0.0; 3])];
        for (limb, offsets) in limbs.iter().enumerate() {
            for (side, offsets) in ["Left", "Right"].into_iter().zip(offsets.chunks(2)) {
                let base = nodes.len();
                nodes.push(Node::joint(format!("{side}Base{limb}"), Some(0), offsets[0]));
                nodes.push(Node::joint(format!("{side}Tip{limb}"), Some(base), offsets[1]));
            }
        }
        take_of(Skeleton::new(nodes).unwrap(), 2..24)
    })
}

/// Deviations on both sides of what the `f32` kernels take.
fn steps() -> impl Strategy<Value = Pipeline> {
    let step = |pipeline: Pipeline, (kind, sigma): (u8, f64)| match kind {
        0 => pipeline.then(Rotate::new(-3.0..3.0)),
        1 => pipeline.then(Mirror::new()),
        2 => pipeline.then(RotationNoise::new(sigma)),
        3 => pipeline.then(SmoothNoise::new(sigma)),
        4 => pipeline.then(Speed::new(0.3..1.5)),
        5 => pipeline.then(Dropout::new(0.4)),
        6 => pipeline.then(Scale::new(0.5..2.0)),
        _ => pipeline.then(RootNoise::new(sigma)),
    };
    vec((0..8u8, 0.01..0.2), 1..5).prop_map(move |all| all.into_iter().fold(Pipeline::new(), step))
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn f32_runs_stay_near_f64_runs(take in rig(), pipeline in steps(), seed: u64, slow: bool) {
        // Slowed down, neighbouring frames are as close as a recording's.
        let slower = Pipeline::new().then(Speed::new(if slow { 0.1 } else { 1.0 }));
        let take = slower.apply(&take, &mut KeyedRng::from_seed(0))?.with_fitted_mirror()?;
        let take = take.with_representation(Representation::SixD)?.with_positions(Space::Joint, Centering::World)?;
        let narrow = take.cast(Dtype::F32);
        let expected = pipeline.apply(&narrow.cast(Dtype::F64), &mut KeyedRng::from_seed(seed))?;
        osteon_simd::on_each_level(|| {
            let found = pipeline.apply(&narrow, &mut KeyedRng::from_seed(seed))?;
            let [found, expected] = [&found, &expected].map(Take::arrays);
            prop_assert!(gap(&rotation_matrices(found), &rotation_matrices(expected)) < 3e-6);
            for stream in [Stream::RootPos, Stream::JointPos] {
                let [found, expected] = [found, expected].map(|it| it.get(stream).unwrap().to_vec());
                let largest = expected.iter().fold(0.0, |most: f64, value: &f64| most.max(value.abs()));
                prop_assert!(gap(&found, &expected) <= 1e-5 * largest);
            }
            Ok(())
        })?;
    }

    #[test]
    fn f32_conversion_agrees_with_f64(
        rows in vec((awkward_rotation(), select(&[1.0, 1.0, 1.00003, 1.001, 40.0][..])), 0..150),
        to_six: bool,
        is_plain: bool,
        spoiled: Option<Index>,
    ) {
        let (six, quaternion) = (Representation::SixD, Representation::Quaternion);
        let (from, to) = if to_six { (quaternion, six) } else { (six, quaternion) };
        let rows = Vec::from_iter(rows.iter().map(|&(it, by)| (it, if is_plain { 1.0 } else { by })));
        let mut values = Vec::new();
        for (rotation, stretch) in &rows {
            let row = if to_six { to_wxyz(rotation).to_vec() } else { to_6d(rotation).to_vec() };
            values.extend(row.iter().map(|value| (value * stretch) as f32));
        }
        let widened = |values: &[f32]| Vec::from_iter(values.iter().copied().map(f64::from));
        let expected = convert(&widened(&values), from, to)?;
        osteon_simd::on_each_level(|| {
            let found = convert(&values, from, to)?;
            prop_assert!(gap(&widened(&found), &expected) < 1e-6);
            for (row, result) in values.chunks(from.width()).zip(found.chunks(to.width())) {
                prop_assert_eq!(convert(row, from, to)?, result);
            }
            if let Some(joints) = (8..20).find(|joints| to_six && rows.len() % joints == 0) {
                let (stride, frames) = (6 * joints + 3, rows.len() / joints);
                let mut tensor = vec![7.0; frames * stride];
                let usual = frames > 0 && rows.iter().all(|(_, stretch)| *stretch < 1.001);
                prop_assert_eq!(try_six_d_into_rows(&values, joints, stride, &mut tensor), usual);
                for (row, frame) in tensor.chunks(stride).zip(found.chunks(6 * joints)) {
                    prop_assert!(!usual || row == [frame, &[7.0; 3]].concat());
                }
            }
            Ok(())
        })?;
        if let Some(row) = spoiled.filter(|_| !rows.is_empty()).map(|at| at.index(rows.len())) {
            values[row * from.width()..][..4].fill(0.0);
            prop_assert_eq!(convert(&values, from, to).unwrap_err(), convert(&widened(&values), from, to).unwrap_err());
        }
    }
}
