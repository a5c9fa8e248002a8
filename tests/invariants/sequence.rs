use ndarray::{ArrayD, Axis, Slice};
use osteon::pack::strategy::tensor;
use osteon::pack::{SampleMode, uniform_sample};
use osteon::prelude::*;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::common::gap;

fn frames(tensor: &Tensor<f64>, start: usize, count: usize) -> ArrayD<f64> {
    tensor
        .view017()
        .slice_axis(Axis(tensor.time_axis()), Slice::from(start..start + count))
        .to_owned()
}

/// Each column's mean and population deviation, by ndarray.
fn moments(tensor: &Tensor<f64>) -> [Vec<f64>; 2] {
    let (view, time) = (tensor.view017(), Axis(tensor.time_axis()));
    [view.mean_axis(time).unwrap(), view.std_axis(time, 0.0)]
        .map(|values| values.iter().copied().collect())
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn sampled_frames_increase(count in 1..120usize, length in 1..50usize, mode in select(SampleMode::ALL), seed: u64) {
        let indices = uniform_sample(count, length, mode, &mut KeyedRng::from_seed(seed))?;
        prop_assert!(indices.len() == length && indices.iter().all(|&index| index < count));
        if count >= length {
            prop_assert!(indices.windows(2).all(|pair| pair[0] < pair[1]));
            let in_own_segment = |(step, index): (usize, &usize)| (step * count / length..(step + 1) * count / length).contains(index);
            prop_assert!(count < 2 * length || indices.iter().enumerate().all(in_own_segment));
        } else {
            prop_assert!(indices.windows(2).all(|pair| (pair[0] + 1) % count == pair[1]));
            prop_assert!(mode == SampleMode::Train || indices[0] == 0);
        }
    }

    #[test]
    fn windows_are_slices_of_the_clip(clip in tensor(1..20), size: Index, stride in 1..6usize) {
        let size = size.index(clip.frame_count()) + 1;
        let windows = clip.windows(size, stride)?;
        prop_assert_eq!((windows.shape()[0], windows.frame_count()), ((clip.frame_count() - size) / stride + 1, size));
        for (index, window) in windows.view017().outer_iter().enumerate() {
            prop_assert_eq!(window, frames(&clip, index * stride, size));
        }
    }

    #[test]
    fn standardizing_gives_the_length_asked(clip in tensor(1..20), length in 2..30usize, fit in select(Resize::ALL)) {
        let (count, fitted) = (clip.frame_count(), clip.standardize_length_with(length, fit, 9.0)?);
        prop_assert_eq!(fitted.frame_count(), length);
        prop_assert_eq!(&clip.standardize_length(count, fit)?, &clip);
        if fit == Resize::ResampleLinear {
            prop_assert_eq!([frames(&fitted, 0, 1), frames(&fitted, length - 1, 1)], [frames(&clip, 0, 1), frames(&clip, count - 1, 1)]);
        } else {
            let kept = count.min(length);
            prop_assert_eq!(frames(&fitted, 0, kept), frames(&clip, if fit == Resize::Crop { (count - kept) / 2 } else { 0 }, kept));
            prop_assert!(frames(&fitted, kept, length - kept).iter().all(|&value| value == 9.0));
        }
    }

    #[test]
    fn merged_statistics_equal_pooled_ones(clip in tensor(2..30), cuts: [Index; 2], shift in select(&[0.0, 1e6][..])) {
        let mut far = clip.clone();
        far.as_mut_slice().iter_mut().for_each(|value| *value += shift);
        let mut cuts = [0, cuts[0].index(clip.frame_count()), cuts[1].index(clip.frame_count()), clip.frame_count()];
        cuts.sort_unstable();
        let mut merged = Statistics::new();
        for part in cuts.windows(2) {
            merged.merge(&Statistics::of(&far.select_frames(&(part[0]..part[1]).collect::<Vec<_>>())?)?)?;
        }
        let ([mean, std], found) = (moments(&clip), merged.mean().iter().map(|mean| mean - shift).collect::<Vec<_>>());
        prop_assert!(gap(&found, &mean) < 1e-9 && gap(&merged.std(), &std) < 1e-9);
        prop_assert_eq!(merged.frame_count(), clip.frame_count() as u64);
    }

    #[test]
    fn denormalize_inverts_normalize(clip in tensor(1..20)) {
        let (statistics, mut values) = (Statistics::of(&clip.select_frames(&[0, clip.frame_count() / 2])?)?, clip.clone());
        statistics.normalize(&mut values)?;
        prop_assert_ne!(&values, &clip);
        let mut windows = clip.windows(1, 1)?;
        statistics.normalize(&mut windows)?;
        prop_assert_eq!(windows, values.windows(1, 1)?);
        statistics.denormalize(&mut values)?;
        prop_assert!(gap(values.as_slice(), clip.as_slice()) < 1e-9);
    }

    #[test]
    fn normalized_columns_are_standard(mut clip in tensor(2..20), constant in -1e3..1e3f64) {
        let (count, inner) = (clip.frame_count(), clip.shape()[clip.time_axis() + 1..].iter().product());
        clip.as_mut_slice().iter_mut().step_by(inner).take(count).for_each(|value| *value = constant);
        let statistics = Statistics::of(&clip)?;
        statistics.normalize(&mut clip)?;
        let [mean, std] = moments(&clip);
        let flags: Vec<_> = (0..mean.len()).map(|column| column == 0).collect();
        prop_assert_eq!((statistics.constant(), statistics.std()[0]), (flags.clone(), 1.0));
        prop_assert!(gap(&mean, &vec![0.0; mean.len()]) < 1e-6);
        prop_assert!(gap(&std, &flags.iter().map(|&constant| f64::from(!constant)).collect::<Vec<_>>()) < 1e-6);
    }
}
