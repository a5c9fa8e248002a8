//! From an asset to frames.

use osteon_anim::{Bake, Clip, Track};
use osteon_motion::{Array, Take, checked_len};
use osteon_rotation::SignedAxis;
use osteon_rotation::nalgebra::{Quaternion, UnitQuaternion};
use osteon_skeleton::{Affine, Node, NodeId, Space, Transform};

use crate::error::invalid;
use crate::read::USUAL_FPS;
use crate::{Asset, Error, Warning};

/// Which clip of an [`Asset`] to sample, and how. Frames fall at whole steps from time 0.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Sampling {
    clip: Option<String>,
    fps: Option<f64>,
    up: Option<SignedAxis>,
    even_scales: bool,
    keep_ground: bool,
}

impl Sampling {
    /// The first clip, at its own rate.
    pub fn new() -> Self {
        Self::default()
    }

    /// The clip's name (default the first that moves the skeleton, or else the rest pose).
    pub fn clip<'a>(mut self, name: impl Into<Option<&'a str>>) -> Self {
        self.clip = name.into().map(str::to_owned);
        self
    }

    /// Frames per second (default the clip's own).
    pub fn fps(mut self, fps: impl Into<Option<f64>>) -> Self {
        self.fps = fps.into();
        self
    }

    /// Says which way is up in the file (default +y, or what [`Writer`](crate::Writer) noted).
    /// Nothing moves.
    pub fn up(mut self, up: impl Into<Option<SignedAxis>>) -> Self {
        self.up = up.into();
        self
    }

    /// Leaves a node that the hips hang from on the ground, as in the file (default off: the take is
    /// [rooted at the body](Take::rooted_at_body)).
    pub fn keep_ground(mut self, keep_ground: bool) -> Self {
        self.keep_ground = keep_ground;
        self
    }

    /// Moves uneven scale into a take's offsets, with a warning, so that BVH can hold it (default
    /// off). Animated scale always goes there.
    pub fn even_scales(mut self, even_scales: bool) -> Self {
        self.even_scales = even_scales;
        self
    }
}

/// What [`Asset::to_take`] gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sampled {
    /// The motion, as `f64` quaternions, with its mirror fitted.
    pub take: Take,
    /// The asset's warnings, then those of sampling it.
    pub warnings: Vec<Warning>,
}

/// What [`Asset::positions`] gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Positions {
    /// The name of each of the V points.
    pub names: Vec<String>,
    /// (F, V, 3), in `f64`.
    pub positions: Array,
    /// Frames per second.
    pub fps: f64,
    /// The asset's warnings, then those of sampling it.
    pub warnings: Vec<Warning>,
}

impl Asset {
    /// A clip as a take, by [`Clip::to_take`]: several roots go under a new one, and scale that a
    /// take cannot hold goes into its offsets, each with a warning.
    ///
    /// # Errors
    ///
    /// If there is no such clip, the rate is not positive or gives too many frames, or a
    /// position is too large for `f64`.
    pub fn to_take(&self, options: &Sampling) -> Result<Sampled, Error> {
        let (clip, mut warnings) = self.chosen(options)?;
        let baked =
            clip.to_take(self.skeleton.clone(), &Bake::new().even_scales(options.even_scales))?;
        warnings.extend(baked.warnings.into_iter().map(Warning::Anim));
        let mut take = if self.has_no_frames() { baked.take.slice(0..0)? } else { baked.take };
        check_finite(&take.world_positions(Space::Node)?.values())?;
        if !options.keep_ground {
            take = take.rooted_at_body()?;
        }
        if options.up.is_some() || !self.axes_stated {
            let axes = take.guess_axes(options.up.or(Some(self.skeleton.axes().up())))?.axes;
            take = take.with_axes(axes);
        }
        Ok(Sampled { take: take.with_fitted_mirror()?.with_fitted_stance()?, warnings })
    }

    /// The world positions of [`Self::joints`] in each frame of a clip, exact under any scale.
    /// [`Space::Node`] adds the end sites, and lists everything in the skeleton's order.
    ///
    /// # Invariants
    ///
    /// - `gltf_positions_are_the_take_s`: they have the frames of [`Self::to_take`], and its joints'
    ///   positions within 1e-4 at unit scale.
    ///
    /// # Errors
    ///
    /// Those of [`Self::to_take`].
    pub fn positions(&self, options: &Sampling, space: Space) -> Result<Positions, Error> {
        let (clip, warnings) = self.chosen(options)?;
        let (skeleton, fps) = (&self.skeleton, clip.fps().unwrap_or(USUAL_FPS));
        let frames = if self.has_no_frames() { 0 } else { clip.frames_at(fps)? };
        checked_len(&[frames, skeleton.node_count(), 3])?;
        let clip = clip.low_passed(fps)?;

        let (points, tracked, mut pose) =
            (self.points(space), clip.nodes(skeleton)?, skeleton.rest_pose());
        let mut world = vec![Affine::identity(); skeleton.node_count()];
        let mut values = Vec::with_capacity(frames * points.len() * 3);
        for frame in 0..frames {
            let time = (frame as f64 / fps).min(clip.duration());
            for (track, node) in clip.tracks().iter().zip(&tracked) {
                node.map_or(Ok(()), |node| apply(track, time, &mut pose[node.index()]))?;
            }
            skeleton.forward_into(&pose, &mut world)?;
            values.extend(points.iter().flat_map(|node| world[node.index()].position()));
        }
        check_finite(&values)?;
        let name = |node: &NodeId| skeleton.nodes()[node.index()].name().to_owned();
        let positions = Array::new(values, [frames, points.len(), 3])?;
        Ok(Positions { names: points.iter().map(name).collect(), positions, fps, warnings })
    }

    fn has_no_frames(&self) -> bool {
        self.clips.is_empty() && self.empty_take_fps.is_some()
    }

    fn points(&self, space: Space) -> Vec<NodeId> {
        if space == Space::Joint {
            return self.joints.clone();
        }
        let mut chosen: Vec<_> = self.skeleton.nodes().iter().map(Node::is_end_site).collect();
        self.joints.iter().for_each(|joint| chosen[joint.index()] = true);
        (0..chosen.len()).filter(|&index| chosen[index]).map(NodeId::new).collect()
    }

    /// The clip, with the rate to sample it at.
    fn chosen(&self, options: &Sampling) -> Result<(Clip, Vec<Warning>), Error> {
        let mut warnings = self.warnings.clone();
        let moving = self.clips.iter().find(|clip| !clip.tracks().is_empty());
        let clip = match (&options.clip, moving.or(self.clips.first())) {
            (Some(name), _) => self.clip(name)?.clone(),
            (None, Some(clip)) => {
                let (name, names) = (clip.name().to_owned(), self.clip_names());
                warnings.extend((names.len() > 1).then_some(Warning::ClipAssumed { name, names }));
                clip.clone()
            }
            (None, None) => {
                warnings.extend((!self.has_no_frames()).then_some(Warning::NoClips));
                Clip::new("", 0.0, [])?.with_fps(self.empty_take_fps)?
            }
        };
        let fps = options.fps.or(clip.fps());
        Ok((clip.with_fps(fps)?, warnings))
    }
}

/// Sets the channels that `track` has. [`Clip::pose`] would look every name up in every frame.
fn apply(track: &Track, time: f64, local: &mut Transform) -> Result<(), Error> {
    for (curve, vector) in
        [(track.translation(), &mut local.translation), (track.scale(), &mut local.scale)]
    {
        if let Some(curve) = curve {
            *vector = curve.sample(time)?.into();
        }
    }
    if let Some(curve) = track.rotation() {
        let [w, x, y, z] = curve.sample(time)?;
        local.rotation = UnitQuaternion::new_unchecked(Quaternion::new(w, x, y, z));
    }
    Ok(())
}

fn check_finite(positions: &[f64]) -> Result<(), Error> {
    match positions.iter().all(|value| value.is_finite()) {
        true => Ok(()),
        false => Err(invalid("the nodes", "their scales multiply to more than f64 holds")),
    }
}
