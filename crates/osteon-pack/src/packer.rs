//! The options of packing.

use osteon_motion::{Centering, Keypoints, Motion, Stream, Take, checked_len};
use osteon_rotation::{EulerOrder, Real, Representation, RotationFormat};
use osteon_skeleton::{Graph, JointId, Roles, Space};

use crate::descriptor::{Plan, common_space};
use crate::facing::Facing;
use crate::{
    Cut, Descriptor, Error, Feature, FeatureSet, Layout, Packable, Tensor, Warning, humanml3d,
};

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

/// What to pack, and how. Positions that a take does not carry come from FK.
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
/// // `take` has 2 frames of 2 joints. The root is a vertex of its own.
/// assert_eq!(Packer::new().pack::<f32>(&take)?.tensor.shape(), [2, 3 + 2 * 6]);
/// assert_eq!(Packer::new().layout(Layout::Ctv).pack::<f32>(&take)?.tensor.shape(), [6, 2, 1 + 2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct Packer {
    features: Option<Vec<Feature>>,
    preset: Option<FeatureSet>,
    layout: Layout,
    representation: Option<Representation>,
    centering: Option<Centering>,
    center_root: bool,
    graph: Option<Graph>,
    people: Option<usize>,
    feet: Vec<JointId>,
    image_size: Option<[f64; 2]>,
    normalize_view: bool,
}

impl Packer {
    /// The default features, flat and uncentred, with rotations in 6D.
    pub fn new() -> Self {
        Self::default()
    }

    /// What to pack, in order. This is pybvh-ml's `streams`.
    ///
    /// The default is `root_pos` and `joint_rot`. For keypoints it is `joint_pos`, with
    /// `confidence` if they are 2D and have one.
    pub fn features(self, features: impl IntoIterator<Item = Feature>) -> Self {
        Self { features: Some(features.into_iter().collect()), ..self }
    }

    /// Packs what a published model takes, in place of a list of features (default none).
    pub fn preset(self, preset: impl Into<Option<FeatureSet>>) -> Self {
        Self { preset: preset.into(), ..self }
    }

    /// The layout (default flat).
    pub fn layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    /// How to write rotations (default 6D, or in a loader the dataset's own).
    pub fn representation(self, representation: impl Into<Option<Representation>>) -> Self {
        Self { representation: representation.into(), ..self }
    }

    /// The frame of positions (default the clip's own, or the world's).
    pub fn centering(self, centering: impl Into<Option<Centering>>) -> Self {
        Self { centering: centering.into(), ..self }
    }

    /// Packs the clip as [`center_root`](osteon_motion::MotionArrays::center_root) would leave it
    /// (default off).
    ///
    /// # Invariants
    ///
    /// - `packers_center_as_clips_do`: the tensor equals that of the centred clip, within 1e-12
    ///   at unit scale.
    pub fn center_root(self, center_root: bool) -> Self {
        Self { center_root, ..self }
    }

    /// The edges between joints or keypoints, for bones and [`Descriptor::graph`] (default a
    /// take's skeleton).
    pub fn graph(self, graph: Graph) -> Self {
        Self { graph: Some(graph), ..self }
    }

    /// The people in a tensor (default all of the clip's). Further ones are left out, and missing
    /// ones are zeros. With more than one, the tensor gains a first axis.
    pub fn people(self, people: impl Into<Option<usize>>) -> Self {
        Self { people: people.into(), ..self }
    }

    /// The joints of `foot_contacts` (default the feet that are found by name).
    pub fn feet(self, feet: impl IntoIterator<Item = JointId>) -> Self {
        Self { feet: feet.into_iter().collect(), ..self }
    }

    /// Puts 2D points [in an image](Keypoints::in_image) of this width and height (default none).
    pub fn image_size(self, size: impl Into<Option<[f64; 2]>>) -> Self {
        Self { image_size: size.into(), ..self }
    }

    /// [Normalises the view](Keypoints::with_normalized_view) of 3D points (default off).
    pub fn normalize_view(self, normalize_view: bool) -> Self {
        Self { normalize_view, ..self }
    }

    /// These options, with those of `defaults` for the representation, centering, people and feet
    /// where they give none. Either may centre the root.
    pub fn or(self, defaults: Self) -> Self {
        Self {
            representation: self.representation.or(defaults.representation),
            centering: self.centering.or(defaults.centering),
            center_root: self.center_root || defaults.center_root,
            people: self.people.or(defaults.people),
            feet: if self.feet.is_empty() { defaults.feet } else { self.feet },
            ..self
        }
    }

    /// Checks the options before there is a clip to pack.
    ///
    /// # Errors
    ///
    /// If the features are none, repeat, mix joints with nodes or come beside a preset.
    pub fn check(&self) -> Result<(), Error> {
        if let Some((preset, _)) = self.preset.zip(self.features.as_ref()) {
            return Err(Error::unsuited(format!(
                "`{preset}` chooses the streams; pass it or them"
            )));
        }
        crate::error::nonzero("number of people", self.people.unwrap_or(1))?;
        self.features.iter().try_for_each(|features| common_space(features).map(drop))
    }

    /// The options that do nothing in what `descriptor` describes.
    pub fn warnings(&self, descriptor: &Descriptor) -> Vec<Warning> {
        let has_positions = descriptor.features().iter().any(|feature| feature.is_centered());
        let idle =
            self.centering.filter(|&centering| centering != Centering::World && !has_positions);
        idle.map(|centering| Warning::NothingToCenter { centering }).into_iter().collect()
    }

    /// Whether it packs HumanML3D's features.
    pub fn is_humanml3d(&self) -> bool {
        self.preset == Some(FeatureSet::HumanMl3d)
            || self.features.iter().flatten().any(|&feature| feature == Feature::HumanMl3d)
    }

    fn is_pyskl(&self) -> bool {
        self.preset.is_some() && !self.is_humanml3d()
    }

    /// Whether it normalises the view of such a clip.
    pub fn normalizes_view(&self, clip: &impl Packable) -> bool {
        let in_space = |points: &Keypoints| points.keypoint_set().dimensions() == 3;
        self.normalize_view || (self.is_pyskl() && clip.keypoints().is_none_or(in_space))
    }

    /// The whole clip in the image, view or body that the options ask for. [`Self::pack`] starts
    /// with this, and a loader does it before it cuts or augments.
    ///
    /// # Errors
    ///
    /// If the clip does not suit those options.
    pub fn viewed(&self, clip: Motion) -> Result<Motion, Error> {
        if self.is_humanml3d() {
            return Ok(humanml3d::body(&clip)?.into());
        } else if self.image_size.is_none() && !self.normalizes_view(&clip) {
            return Ok(clip);
        }
        let mut points = match clip {
            Motion::Keypoints(points) => points,
            Motion::Take(take) => crate::points::of_take(&take, Space::Joint)?,
            other => return Ok(other),
        };
        if let Some([width, height]) = self.image_size {
            points = points.in_image(width, height)?;
        }
        Ok(if self.normalizes_view(&points) { points.with_normalized_view()? } else { points }
            .into())
    }

    fn features_for(&self, clip: &impl Packable) -> Vec<Feature> {
        let is_scored = |points: &Keypoints| {
            points.keypoint_set().dimensions() == 2 && points.confidence().is_some()
        };
        let confidence = clip.keypoints().is_some_and(is_scored).then_some(Feature::Confidence);
        let first = match (&self.features, self.preset) {
            (Some(features), _) => return features.clone(),
            (_, Some(preset)) => preset.feature(),
            _ if clip.as_ref().joint_rot().is_none() && clip.as_ref().joint_pos().is_some() => {
                Feature::JointPos
            }
            _ => return vec![Feature::RootPos, Feature::JointRot],
        };
        [first].into_iter().chain(confidence).collect()
    }

    /// The clip as it is packed; `None` for bare arrays, which are packed as they are.
    fn completed(&self, clip: &impl Packable) -> Result<Option<Motion>, Error> {
        self.check()?;
        let Some(clip) = clip.motion().map(|clip| self.viewed(clip)).transpose()? else {
            let own = clip.as_ref().position_centering();
            let moves =
                clip.as_ref().has_positions() && self.centering.is_some_and(|to| Some(to) != own);
            return match moves || self.image_size.is_some() || self.normalizes_view(clip) {
                true => {
                    Err(Error::unsuited("bare arrays cannot be moved; pack a take or keypoints"))
                }
                false => Ok(None),
            };
        };
        let streams = self.features_for(&clip).iter().map(|feature| feature.stream()).collect();
        crate::points::completed(clip, streams, self.centering).map(Some)
    }

    /// Where each feature of this clip, or of any like it, would lie.
    ///
    /// # Errors
    ///
    /// Those of [`Self::check`], or if the clip lacks a stream, bones have no graph, or velocities
    /// or root centering meet positions of undeclared centering.
    pub fn describe(&self, clip: &impl Packable) -> Result<Descriptor, Error> {
        match self.completed(clip)? {
            Some(clip) => self.describe_completed(&clip),
            None => self.describe_completed(clip),
        }
    }

    fn describe_completed(&self, clip: &impl Packable) -> Result<Descriptor, Error> {
        let (arrays, features) = (clip.as_ref(), self.features_for(clip));
        let (space, has) = (common_space(&features)?, |feature| features.contains(&feature));
        crate::fill::check_streams(arrays, &features)?;
        if self.center_root {
            clip.keypoints()
                .map_or(Ok(()), |points| points.require_root("packing with `center_root`"))?;
            arrays.root_shift("packing with `center_root`")?;
        }
        for feature in features.iter().filter(|feature| feature.stream() == Stream::RootPos) {
            clip.keypoints()
                .map_or(Ok(()), |points| points.require_root(&format!("packing `{feature}`")))?;
        }
        let present = clip.keypoints().map_or(1, Keypoints::people);
        let is_centered = features.iter().any(|feature| feature.is_centered());
        Descriptor::new(Plan {
            layout: self.layout,
            center_root: self.center_root,
            points: space.and_then(|space| arrays.count(space)).unwrap_or(0) / present,
            rotation_format: has(Feature::JointRot).then(|| self.rotation_format(clip)),
            position_centering: arrays.position_centering().filter(|_| is_centered),
            graph: space.and_then(|space| self.graph_of(clip, space)),
            people: self.people.unwrap_or(present),
            dimensions: clip.keypoints().map_or(3, |points| points.keypoint_set().dimensions()),
            feet: if has(Feature::FootContacts) { self.feet_of(clip.take())? } else { Vec::new() },
            facing: has(Feature::Heading).then(|| facing_of(clip)).transpose()?,
            features,
        })
    }

    fn rotation_format(&self, clip: &impl Packable) -> RotationFormat {
        let wanted = self.representation.unwrap_or(Representation::SixD);
        match (clip.as_ref().joint_rot(), clip.take()) {
            (Some(own), _) if own.representation() == wanted => own.format().clone(),
            (_, Some(take)) => take.skeleton().rotation_format(wanted),
            (Some(own), None) if wanted == Representation::Euler => {
                RotationFormat::euler(vec![EulerOrder::default(); own.joint_count()])
            }
            _ => wanted.into(),
        }
    }

    fn graph_of(&self, clip: &impl Packable, space: Space) -> Option<Graph> {
        let of_points = || {
            let set = clip.keypoints()?.keypoint_set();
            let chest = set.names().iter().position(|name| name == "SpineShoulder");
            match chest.filter(|_| self.is_pyskl()) {
                Some(chest) => crate::points::rooted_at(set.graph(), chest),
                None => Some(set.graph().clone()).filter(|graph| !graph.edges().is_empty()),
            }
        };
        self.graph.clone().or_else(|| Some(clip.take()?.skeleton().graph(space))).or_else(of_points)
    }

    fn feet_of(&self, take: Option<&Take>) -> Result<Vec<usize>, Error> {
        let take = take.ok_or_else(|| Error::unsuited("`foot_contacts` needs a rig"))?;
        if take.skeleton().is_boneless() {
            return Err(Error::NoBones);
        }
        let feet = if self.feet.is_empty() { take.skeleton().feet() } else { self.feet.clone() };
        let feet: Vec<_> = feet.iter().map(|foot| foot.index()).collect();
        if feet.is_empty() { Err(osteon_motion::Error::NoFeet.into()) } else { Ok(feet) }
    }

    /// Packs a clip. Gaps in keypoints become zeros, with a confidence of zero. For many clips,
    /// [`Self::describe`] once and use [`Descriptor::pack_into`].
    ///
    /// # Invariants
    ///
    /// - `layouts_hold_the_same_values`: CTV is TVC transposed, `f32` is `f64` rounded once, and
    ///   nothing but zeros pads the root vertex.
    ///
    /// # Errors
    ///
    /// Those of [`Self::describe`], or if the tensor or a value would be too large.
    pub fn pack<T: Real>(&self, clip: &impl Packable) -> Result<Packed<T>, Error> {
        let Some(mut clip) = self.completed(clip)? else { return self.pack_completed(clip, None) };
        let rows = self.describe_completed(&clip)?.rows_of(&clip)?;
        if let Some(rows) = &rows {
            clip = Cut::Run(0..rows.frame_count()).of_clip(&clip)?;
        }
        self.pack_completed(&clip, rows.as_ref())
    }

    fn pack_completed<T: Real>(
        &self,
        clip: &impl Packable,
        rows: Option<&osteon_motion::Array>,
    ) -> Result<Packed<T>, Error> {
        let (descriptor, frames) = (self.describe_completed(clip)?, clip.as_ref().frame_count());
        let mut values = vec![T::default(); checked_len(&descriptor.shape(frames))?];
        descriptor.pack_sample_into(clip, rows, frames, &mut values)?;
        if values.iter().fold(false, |any, value| any | value.widen().is_infinite()) {
            return Err(Error::TooLargeFor { bits: 8 * size_of::<T>() });
        } else if clip.keypoints().is_some() || descriptor.people() > 1 {
            descriptor.close_gaps(&mut values);
        }
        let warnings = [descriptor.warnings(clip), self.warnings(&descriptor)].concat();
        Ok(Packed { tensor: descriptor.tensor(values, &[], frames)?, descriptor, warnings })
    }
}

fn facing_of(clip: &impl Packable) -> Result<Facing, Error> {
    if let Some(skeleton) = clip.take().map(Take::skeleton) {
        return Facing::new(skeleton.roles(), &skeleton.pairs(Space::Joint), skeleton.axes().up());
    }
    let set = clip.keypoints().map(Keypoints::keypoint_set).filter(|set| set.dimensions() == 3);
    let set = set.ok_or_else(|| Error::unsuited("`heading` needs a rig or 3D keypoints"))?;
    Facing::new(&Roles::of_points(set.names()), set.pairs(), set.axes().up())
}
