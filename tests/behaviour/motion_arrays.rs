//! Arrays and clips as values: comparing, printing, joining and blending them.

use approx::{abs_diff_eq, relative_eq};
use osteon::motion::{MAX_VALUES, StreamSet};
use osteon::prelude::*;

use crate::refused;

fn point(x: f64) -> Array {
    vec![[[x, 0.0, f64::NAN]]].into()
}

fn clip(x: f64) -> osteon::motion::MotionArraysBuilder {
    MotionArrays::builder().root_pos(vec![[0.0; 3]]).joint_pos(point(x))
}

#[test]
fn approximate_equality_ignores_the_float_type_and_matches_gaps_only_to_gaps() {
    let (a, b) = (point(100.0), point(100.5).cast(Dtype::F32));
    assert!(abs_diff_eq!(a, b, epsilon = 0.6) && !abs_diff_eq!(a, b, epsilon = 0.4));
    assert!(relative_eq!(a, b, max_relative = 0.006) && !relative_eq!(a, b, max_relative = 0.004));
    assert!(abs_diff_eq!(point(f64::INFINITY), point(f64::INFINITY)));
    assert!(a != a.cast(Dtype::F32) && a != point(100.5));
    for other in [point(f64::NAN), vec![[100.0, 0.0, f64::NAN]].into()] {
        assert!(!abs_diff_eq!(a, other, epsilon = 1e9) && !abs_diff_eq!(other, a, epsilon = 1e9));
    }
}

#[test]
fn clips_and_takes_are_close_only_if_all_but_their_numbers_is_equal() {
    let turns = || vec![[[0.0; 3]]];
    let base = |x| clip(x).joint_rot(turns(), Representation::AxisAngle);
    let ours = base(1.0).build().unwrap();
    assert!(abs_diff_eq!(ours, base(1.05).build().unwrap(), epsilon = 0.1));
    for other in [
        base(2.0),
        base(1.0).joint_offset(turns()),
        base(1.0).position_centering(Centering::World),
        base(1.0).rotation_format(EulerOrder::Xyz),
    ] {
        assert!(!abs_diff_eq!(ours, other.build().unwrap(), epsilon = 0.1));
    }

    let take = |name, x, fps| {
        Take::new(
            Skeleton::named_chain(&[[0.0; 3]], &[name]).unwrap(),
            base(x).build().unwrap(),
            fps,
        )
        .unwrap()
    };
    let others =
        [take("a", 1.05, 30.05), take("b", 1.0, 30.0), take("a", 2.0, 30.0), take("a", 1.0, 31.0)];
    assert_eq!(
        others.map(|other| abs_diff_eq!(take("a", 1.0, 30.0), other, epsilon = 0.1)),
        [true, false, false, false]
    );
}

#[test]
fn debug_output_shows_the_type_the_shape_and_twelve_values() {
    let ones = |count: usize| format!("{:?}", Array::new(vec![1.0f32; count], [count]).unwrap());
    let twelve = ["1.0"; 12].join(", ");
    assert_eq!(
        [ones(12), ones(13)],
        [format!("Array<f32>[12] [{twelve}]"), format!("Array<f32>[13] [{twelve}, ..]")]
    );
}

#[test]
fn stream_sets_hold_each_stream_once_and_in_order() {
    use Stream::{JointPos, JointRot, RootPos};
    let set = StreamSet::of(&[JointPos, RootPos, JointPos]);
    assert_eq!(set, [RootPos, JointPos, RootPos].into_iter().collect());
    assert_eq!(
        (set.to_string(), format!("{set:?}")),
        ("root_pos, joint_pos".into(), "{root_pos, joint_pos}".into())
    );
    let other = StreamSet::of(&[RootPos, JointRot]);
    assert_eq!(
        (set.union(other), set.intersection(other)),
        (StreamSet::of(&[RootPos, JointRot, JointPos]), StreamSet::of(&[RootPos]))
    );
    let rest = set.difference(other);
    assert_eq!(rest.iter().collect::<Vec<_>>(), [JointPos]);
    assert!(!rest.is_empty() && rest.difference(set).is_empty());
}

#[test]
fn streams_need_points_and_clips_join_only_with_their_like() {
    let nothing = |width| Array::new(Vec::<f64>::new(), [1, 0, width]).unwrap();
    refused(clip(0.0).joint_pos(nothing(3)).build(), "pass (F, J, 3)");
    refused(clip(0.0).node_pos(nothing(3)).build(), "pass (F, N, 3)");
    refused(clip(0.0).joint_rot(nothing(4), Representation::Quaternion).build(), "pass (F, J, 4)");
    refused(clip(0.0).root_pos(vec![[0.0; 2]]).build(), "pass (F, 3)");

    let plain = clip(0.0).build().unwrap();
    let with = |other: osteon::motion::MotionArraysBuilder| {
        MotionArrays::concat([&plain, &other.build().unwrap()])
    };
    refused(with(clip(0.0).without(Stream::JointPos)), "in its streams");
    refused(with(clip(0.0).joint_pos(vec![[[0.0; 3]; 2]])), "number of joints");
    refused(with(clip(0.0).position_centering(Centering::World)), "`position_centering`");
    let first = clip(0.0).position_centering(Centering::First).build().unwrap();
    assert_eq!(MotionArrays::concat([&first]).unwrap(), first);
    refused(MotionArrays::concat([&first, &first]), "its own origin");
}

#[test]
fn interpolation_is_linear_inside_the_clip() {
    let clip =
        MotionArrays::builder().root_pos(vec![[2.0; 3], [10.0; 3], [6.0; 3]]).build().unwrap();
    assert_eq!(
        *clip.interpolate(&[0.25, 1.75]).unwrap().root_pos(),
        vec![[4.0; 3], [7.0; 3]].into()
    );
    refused(clip.interpolate(&[2.01]), "frame 2.01 is outside a clip of 3 frames");
    assert_eq!(MAX_VALUES, 268_435_456);
}

#[test]
fn a_stored_array_spells_out_what_json_cannot_hold() {
    let text = r#"{"shape":[3],"values":{"f32":[1.5,"NaN","-inf"]}}"#;
    let array = Array::new(vec![1.5, f32::NAN, f32::NEG_INFINITY], [3]).unwrap();
    assert_eq!(serde_json::to_string(&array).unwrap(), text);
    assert_eq!(serde_json::from_str::<Array>(text).unwrap(), array);
}
