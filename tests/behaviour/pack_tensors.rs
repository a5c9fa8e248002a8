//! Tensors as values, their lengths, and their statistics.

use approx::{abs_diff_eq, relative_eq};
use osteon::pack::{SampleMode, uniform_sample};
use osteon::prelude::*;
use serde_json::json;

use crate::{assert_close, refused};

/// 0, 1, 2 and so on.
fn counting(shape: &[usize], time_axis: usize) -> Tensor<f64> {
    let values = (0..shape.iter().product::<usize>()).map(|value| value as f64).collect();
    Tensor::new(values, shape, time_axis).unwrap()
}

#[test]
fn a_tensor_is_indexed_in_row_major_order() {
    let mut tensor = counting(&[2, 3, 4], 1);
    assert_eq!((tensor[[1, 2, 1]], tensor.view017()[[1, 2, 1]]), (21.0, 21.0));
    for outside in [&[2, 0, 0][..], &[0, 3, 0], &[0, 0], &[0, 0, 0, 0]] {
        assert_eq!(tensor.get(outside), None);
    }
    tensor.as_mut_slice()[1] = -1.0;
    assert_eq!(tensor.into_vec()[..3], [0.0, -1.0, 2.0]);
    refused(Tensor::new(vec![0.0; 5], [2, 3], 0), "`values` has shape [5]");
    refused(Tensor::<f32>::new(vec![], [0, usize::MAX, 2], 0), "`values` has shape [0]");
}

#[test]
fn batch_axes_come_before_time_and_are_stored() {
    let batch = |axes| counting(&[2, 1, 3, 2], 2).with_batch_axes(axes);
    assert_eq!([0, 1, 2].map(|axes| batch(axes).unwrap().batch_axes()), [0, 1, 2]);
    refused(batch(3), "has no axis 2 to be time");
    let windows = batch(1).unwrap().windows(2, 1).unwrap();
    assert_eq!(
        (windows.shape(), windows.batch_axes(), windows.time_axis()),
        (&[2, 2, 1, 2, 2][..], 2, 3)
    );
    assert_eq!(
        serde_json::from_str::<Tensor<f64>>(&serde_json::to_string(&windows).unwrap()).unwrap(),
        windows
    );
}

#[test]
fn tensors_are_close_only_in_one_shape() {
    let of = |value: f64| Tensor::new(vec![1.0, value], [2, 1], 0).unwrap();
    let (a, b) = (of(100.0), of(100.5));
    assert!(abs_diff_eq!(a, b, epsilon = 0.6) && !abs_diff_eq!(a, b, epsilon = 0.4));
    assert!(relative_eq!(a, b, max_relative = 0.006) && !relative_eq!(a, b, max_relative = 0.004));
    let next = of(1.0 + f64::EPSILON);
    assert!(abs_diff_eq!(of(1.0), next) && relative_eq!(of(1.0), next, epsilon = 0.0));
    assert!(!abs_diff_eq!(counting(&[2, 2], 0), counting(&[2, 2], 1)));
}

#[test]
fn lengths_are_fitted_by_cropping_padding_or_blending() {
    let tensor = Tensor::new(vec![2.0, 10.0, 6.0, 7.0, 3.0], [5, 1], 0).unwrap();
    let fitted =
        |length, fit| tensor.standardize_length_with(length, fit, -1.0).unwrap().into_vec();
    assert_eq!([fitted(2, Resize::Pad), fitted(2, Resize::Crop)], [[2.0, 10.0], [10.0, 6.0]]);
    assert_eq!(fitted(6, Resize::Crop), [2.0, 10.0, 6.0, 7.0, 3.0, -1.0]);
    assert_close(&fitted(6, Resize::ResampleLinear), &[2.0, 8.4, 7.6, 6.4, 6.2, 3.0], 1e-12);
    let wide = counting(&[2, 2], 0).standardize_length(3, Resize::ResampleLinear).unwrap();
    assert_eq!(wide.as_slice(), [0.0, 1.0, 1.0, 2.0, 2.0, 3.0]);
    assert_eq!(counting(&[3, 0], 0).standardize_length(5, Resize::Pad).unwrap().shape(), [5, 0]);
}

#[test]
fn a_long_clip_gives_any_frame_of_each_segment() {
    for (frames, edges) in [(3, [0, 1, 2, 3]), (6, [0, 2, 4, 6]), (14, [0, 4, 9, 14])] {
        let mut seen = [(); 3].map(|()| std::collections::BTreeSet::new());
        for seed in 0..100 {
            let picked =
                uniform_sample(frames, 3, SampleMode::Train, &mut KeyedRng::from_seed(seed));
            seen.iter_mut().zip(picked.unwrap()).for_each(|(seen, frame)| seen.extend([frame]));
        }
        assert_eq!(seen, [0, 1, 2].map(|segment| (edges[segment]..edges[segment + 1]).collect()));
    }
}

#[test]
fn statistics_name_the_frame_and_column_of_a_gap_in_any_layout() {
    for (shape, time_axis, at, expected) in [
        (&[4, 5, 3][..], 1, 2 * 15 + 3 * 3 + 2, "frame 3, column 8 "),
        (&[5, 4, 3], 0, 2 * 12 + 2 * 3 + 1, "frame 2, column 7 "),
    ] {
        let mut tensor = counting(shape, time_axis);
        tensor.as_mut_slice()[at] = f64::INFINITY;
        refused(Statistics::of(&tensor), expected);
    }
}

#[test]
fn statistics_count_frames_and_pass_over_empty_clips() {
    let mut statistics =
        Statistics::of(&Tensor::new(vec![0.0, 0.0, 2e-9, 4e-8], [2, 2], 0).unwrap()).unwrap();
    statistics.merge(&Statistics::new()).unwrap();
    assert_eq!((statistics.frame_count(), statistics.constant()), (2, vec![true, false]));
    assert_close(&statistics.std(), &[1.0, 2e-8], 1e-20);
}

#[test]
fn stored_statistics_are_checked() {
    let read = |frames: u64, time_axis: usize, mean: &[f64], spread: &[f64]| {
        serde_json::from_value::<Statistics>(json!({
            "frames": frames, "frame_shape": [2], "time_axis": time_axis,
            "mean": mean, "spread": spread,
        }))
    };
    assert_eq!(read(2, 1, &[1.0, 2.0], &[0.0, 18.0]).unwrap().std(), [1.0, 3.0]);
    assert_eq!(read(0, 0, &[], &[]).unwrap().frame_count(), 0);
    for misshapen in [
        read(2, 2, &[1.0; 2], &[1.0; 2]),
        read(2, 0, &[1.0; 3], &[1.0; 3]),
        read(2, 0, &[1.0; 2], &[1.0; 3]),
        read(0, 0, &[1.0; 2], &[1.0; 2]),
    ] {
        refused(misshapen, "one mean and one spread per column");
    }
    refused(read(2, 0, &[1.0; 2], &[1.0, -1.0]), "no negative spread");
}
