//! What every public type promises, whatever it is for.

use std::error::Error;
use std::fmt::Debug;

use osteon::{
    anim, augment, bvh, dataset, fit, gltf, ik, motion, pack, rotation, skeleton, structure, tracks,
};

/// Fails to compile unless each type has the bounds.
macro_rules! each {
    ([$($bound:tt)+] $($type:ty),+ $(,)?) => {
        const _: () = {
            const fn check<T: $($bound)+>() {}
            $(check::<$type>();)+
        };
    };
}

each!([Error + Send + Sync + 'static]
    rotation::Error, skeleton::Error, motion::Error, structure::Error, ik::Error, augment::Error,
    pack::Error, anim::Error, fit::Error, bvh::Error, gltf::Error, tracks::Error, dataset::Error,
);

each!([Clone + Debug + PartialEq + Send + Sync]
    rotation::RotationFormat, skeleton::Skeleton, skeleton::Graph, skeleton::Transform<f32>,
    motion::Array, motion::MotionArrays, motion::Take, motion::Keypoints, motion::Motion,
    structure::Structure, structure::PointTable, structure::Report, ik::Limit, ik::Target<f32>,
    augment::Trace, pack::Descriptor, pack::Tensor<f32>, pack::Statistics, anim::Clip,
    anim::Pose<f32>, anim::Skin<f32>, anim::Baked, fit::Fitted, bvh::Document, bvh::Extracted,
    gltf::Asset, gltf::Sampled, tracks::Tracks, dataset::Plan, dataset::Batch<f32>,
);

each!([Clone + Debug + Default + Send + Sync]
    structure::Check, structure::Cleaning, ik::Fabrik, augment::Pipeline, augment::Runner,
    augment::Standard, pack::Packer, anim::Bake, fit::Fitter, structure::Gather, bvh::Reader,
    bvh::Extract, gltf::Reader, gltf::Sampling, gltf::Writer, dataset::Prepare, dataset::Batches,
);

each!([Clone + Debug + Send + Sync]
    ik::Chain, ik::TwoBone, ik::Aim, anim::BoundClip<f32>, anim::BlendSpace<f32>,
    anim::Player<f32>, dataset::Dataset, dataset::Loader,
);

each!([Iterator + Debug + Send + Sync] dataset::Epoch<f32>);
