//! Proptest strategies.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{
    Dropout, Mirror, Param, Pipeline, RootNoise, Rotate, RotationNoise, Scale, SmoothNoise, Speed,
};

/// Up to six built-in steps that suit any take with rotations and left/right pairs.
pub fn pipeline() -> impl Strategy<Value = Pipeline> {
    vec((0..8u8, select(&[1.0, 1.0, 0.5][..])), 0..=6).prop_map(|steps| {
        steps.into_iter().fold(Pipeline::new(), |pipeline, (kind, probability)| match kind {
            0 => pipeline.sometimes(probability, Rotate::new(Param::normal(0.0, 2.0))),
            1 => pipeline.sometimes(probability, Mirror::new()),
            2 => pipeline.sometimes(probability, Scale::new(Param::one_of([0.8, 1.1]))),
            3 => pipeline.sometimes(probability, RotationNoise::new(0.0..0.2)),
            4 => pipeline.sometimes(probability, SmoothNoise::new(0.1).seconds(0.1)),
            5 => pipeline.sometimes(probability, RootNoise::new(0.1)),
            6 => pipeline.sometimes(probability, Speed::new(Param::log_uniform(0.7, 1.5))),
            _ => pipeline.sometimes(probability, Dropout::new(0.3)),
        })
    })
}
