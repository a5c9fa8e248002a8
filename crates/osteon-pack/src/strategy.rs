//! Proptest strategies.

use std::ops::Range;

use osteon_motion::MotionArrays;
use osteon_skeleton::Space;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::{Feature, Layout, Tensor};

/// Any layout.
pub fn layout() -> impl Strategy<Value = Layout> {
    select(Layout::ALL)
}

/// Any list of the root and the vectors and rotations of joints or nodes, in any order, that the streams of `clip` allow. Bones need a take or a
/// graph, and velocities a declared centering.
pub fn features(clip: &MotionArrays) -> impl Strategy<Value = Vec<Feature>> + use<> {
    let present = clip.present_streams();
    select(Space::ALL).prop_flat_map(move |space| {
        let allowed = |feature: &Feature| {
            present.contains(feature.stream())
                && feature.space().map_or(*feature == Feature::RootPos, |own| own == space)
                && *feature != Feature::Confidence
        };
        let choices: Vec<_> = Feature::ALL.iter().copied().filter(allowed).collect();
        let most = choices.len();
        subsequence(choices, 1..=most).prop_shuffle()
    })
}

/// A small tensor of values from −1 to 1, shaped like any of the layouts.
pub fn tensor(frames: Range<usize>) -> impl Strategy<Value = Tensor<f64>> {
    (layout(), frames, 1..5usize, 1..5usize).prop_flat_map(
        |(layout, frames, vertices, channels)| {
            let (shape, time_axis) = match layout {
                Layout::Flat => (vec![frames, vertices * channels], 0),
                Layout::Ctv => (vec![channels, frames, vertices], 1),
                Layout::Tvc => (vec![frames, vertices, channels], 0),
            };
            vec(-1.0..1.0f64, frames * vertices * channels).prop_map(move |values| Tensor {
                values,
                shape: shape.clone(),
                time_axis,
                batch_axes: 0,
            })
        },
    )
}
