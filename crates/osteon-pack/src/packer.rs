//! The options of packing.

use osteon_motion::{Keypoints, Motion, MotionArrays, Stream, StreamSet, Take, checked_len};
use osteon_rotation::Real;
use osteon_rotation::nalgebra::Vector3;
use osteon_skeleton::{Graph, Skeleton};

use crate::descriptor::{Plan, common_space};
use crate::{Descriptor, Error, Feature, Layout, Tensor, Warning};

mod sealed {
    pub trait Sealed {
        fn rig(&self) -> Option<&osteon_skeleton::Skeleton> {
            None
        }

        fn keypoints(&self) -> Option<&osteon_motion::Keypoints> {
            None
        }
    }
}

/// [`MotionArrays`], or a [`Take`], [`Keypoints`] or [`Motion`], which bring their own edges. Sealed.
pub trait Packable: sealed::Sealed + AsRef<MotionArrays> {}

impl Packable for Keypoints {}
impl Packable for Motion {}
impl Packable for MotionArrays {}
impl Packable for Take {}

impl sealed::Sealed for MotionArrays {}

impl sealed::Sealed for Keypoints {
    fn keypoints(&self) -> Option<&Keypoints> {
        Some(self)
    }
}

impl sealed::Sealed for Motion {
    fn rig(&self) -> Option<&Skeleton> {
        self.as_take()?.rig()
    }

    fn keypoints(&self) -> Option<&Keypoints> {
        self.as_keypoints()
    }
}

impl sealed::Sealed for Take {
    fn rig(&self) -> Option<&Skeleton> {
        Some(self.skeleton())
    }
}

/// What [`Packer::pack`] gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Packed<T> {
    /// The values.
    pub tensor: Tensor<T>,
    /// Where each feature lies.
    pub descriptor: Descriptor,
    /// What the tensor does not hold.
    pub warnings: Vec<Warning>,
}

/// What to pack, and how.
///
/// ```
/// # use osteon_pack::motion::{MotionArrays, Take};
/// # use osteon_pack::{rotation::EulerOrder, skeleton::Skeleton};
/// # let arrays = MotionArrays::builder()
/// #     .root_pos(vec![[0.0, 1.0, 0.0], [2.0, 1.0, 0.0]])
/// #     .joint_rot(vec![[[0.0; 3]; 2]; 2], EulerOrder::Zxy)
/// #     .build()?;
/// # let take = Take::new(Skeleton::chain(&[[0.0; 3], [0.0, 0.5, 0.0]])?, arrays, 30.0)?;
/// use osteon_pack::{Layout, Packer};
///
/// // `take` has 2 frames of 2 joints, as Euler angles. The root is a vertex of its own.
/// assert_eq!(Packer::new().pack::<f32>(&take)?.tensor.shape(), [2, 3 + 2 * 3]);
/// assert_eq!(Packer::new().layout(Layout::Ctv).pack::<f32>(&take)?.tensor.shape(), [3, 2, 1 + 2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Packer {
    features: Vec<Feature>,
    layout: Layout,
    center_root: bool,
    graph: Option<Graph>,
}

impl Default for Packer {
    fn default() -> Self {
        Self {
            features: vec![Feature::RootPos, Feature::JointRot],
            layout: Layout::Flat,
            center_root: false,
            graph: None,
        }
    }
}

impl Packer {
    /// `root_pos` and `joint_rot`, flat and uncentred.
    pub fn new() -> Self {
        Self::default()
    }

    /// What to pack, in order (default `root_pos`, `joint_rot`). This is pybvh-ml's `streams`.
    pub fn features(mut self, features: impl IntoIterator<Item = Feature>) -> Self {
        self.features = features.into_iter().collect();
        self
    }

    /// The layout (default flat).
    pub fn layout(mut self, layout: Layout) -> Self {
        self.layout = layout;
        self
    }

    /// Packs the clip as [`MotionArrays::center_root`] would leave it (default off).
    ///
    /// # Invariants
    ///
    /// - `packers_center_as_clips_do`: the tensor equals that of the centred clip, within 1e-12
    ///   at unit scale.
    pub fn center_root(mut self, center_root: bool) -> Self {
        self.center_root = center_root;
        self
    }

    /// The edges between joints or keypoints, for bones and [`Descriptor::graph`] (default a
    /// take's skeleton).
    pub fn graph(mut self, graph: Graph) -> Self {
        self.graph = Some(graph);
        self
    }

    /// The streams that the features are made from.
    pub fn streams(&self) -> StreamSet {
        self.features.iter().map(|feature| feature.stream()).collect()
    }

    /// Checks the list of features before there is a clip to pack.
    ///
    /// # Errors
    ///
    /// If it is empty, repeats a feature or mixes joints with nodes.
    pub fn check(&self) -> Result<(), Error> {
        common_space(&self.features).map(drop)
    }

    /// Where each feature of this clip, or of any like it, would lie.
    ///
    /// # Errors
    ///
    /// Those of [`Self::check`], or if the clip lacks a stream, bones have no graph, or velocities
    /// or root centering meet positions of undeclared centering.
    pub fn describe(&self, clip: &impl Packable) -> Result<Descriptor, Error> {
        let (arrays, space) = (clip.as_ref(), common_space(&self.features)?);
        crate::fill::check_streams(arrays, &self.features, self.center_root)?;
        if let Some(keypoints) = clip.keypoints() {
            let callers = [
                (self.center_root, "packing with `center_root`"),
                (self.features.contains(&Feature::RootPos), "packing `root_pos`"),
            ];
            callers
                .iter()
                .filter(|(needs_root, _)| *needs_root)
                .try_for_each(|(_, caller)| keypoints.require_root(caller))?;
        }
        let own_graph = |space| {
            clip.rig().map(|rig| rig.graph(space)).or_else(|| {
                Some(clip.keypoints()?.keypoint_set().graph().clone())
                    .filter(|graph| !graph.edges().is_empty())
            })
        };
        let uses = |wanted: fn(Stream) -> bool| {
            self.features.iter().any(|feature| wanted(feature.stream()))
        };
        Descriptor::new(Plan {
            layout: self.layout,
            features: self.features.clone(),
            center_root: self.center_root,
            points: space.and_then(|space| arrays.count(space)).unwrap_or(0),
            rotation_format: arrays
                .joint_rot()
                .filter(|_| uses(|stream| stream == Stream::JointRot))
                .map(|rotations| rotations.format().clone()),
            position_centering: arrays.position_centering().filter(|_| uses(Stream::is_position)),
            graph: space.and_then(|space| self.graph.clone().or_else(|| own_graph(space))),
        })
    }

    /// Packs a clip. For many clips, [`Self::describe`] once and use [`Descriptor::pack_into`].
    ///
    /// # Invariants
    ///
    /// - `layouts_hold_the_same_values`: CTV is TVC transposed, `f32` is `f64` rounded once, and
    ///   nothing but zeros pads the root vertex.
    ///
    /// # Errors
    ///
    /// Those of [`Self::describe`], or if the tensor would be too large.
    pub fn pack<T: Real>(&self, clip: &impl Packable) -> Result<Packed<T>, Error> {
        let descriptor = self.describe(clip)?;
        let frames = clip.as_ref().frame_count();
        let mut values = vec![T::default(); checked_len(&descriptor.shape(frames))?];
        descriptor.pack_into(clip.as_ref(), &mut values)?;
        let tensor = Tensor::new(values, descriptor.shape(frames), descriptor.time_axis())?;
        Ok(Packed { tensor, descriptor, warnings: self.warnings(clip) })
    }

    /// What packing this clip leaves out.
    pub fn warnings(&self, clip: &impl Packable) -> Vec<Warning> {
        let left_out = self.features.contains(&Feature::JointRot)
            && !self.features.contains(&Feature::JointOffset);
        let Some(offsets) = clip.as_ref().joint_offset().filter(|_| left_out) else {
            return Vec::new();
        };
        let (joints, values) = (offsets.shape()[1], offsets.values::<f64>());
        let points = values.as_chunks::<3>().0;
        let rest: Vec<Vector3<f64>> = match clip.rig() {
            Some(skeleton) => skeleton.joints().map(|joint| joint.rest().translation).collect(),
            None => points.iter().take(joints).map(|&point| point.into()).collect(),
        };
        let strays = rest.iter().enumerate().skip(1).filter_map(|(joint, rest)| {
            let track = points.iter().skip(joint).step_by(joints);
            let furthest =
                track.map(|&point| (Vector3::from(point) - rest).norm()).fold(0.0, f64::max);
            // Storing a constant offset as `f32` is not movement.
            (furthest > rest.norm() * f64::from(f32::EPSILON)).then_some(furthest)
        });
        let (joints, largest) =
            strays.fold((0, 0.0), |(count, largest), stray| (count + 1, stray.max(largest)));
        (joints > 0).then_some(Warning::OffsetsLeftOut { joints, largest }).into_iter().collect()
    }
}
