//! From a clip to a take.

use std::sync::Arc;

use osteon_motion::{Array, MotionArrays, Take, checked_len};
use osteon_rotation::Representation;
use osteon_rotation::nalgebra::{Matrix3, Vector3};
use osteon_skeleton::{
    Affine, IntoShared, JointId, Node, NodeId, Skeleton, Space, Transform, body_size,
};

use super::{Warning, scale};
use crate::error::frame_rate;
use crate::{Clip, Error, Track};

/// Translations that vary by less than this share of body size are an exporter's noise.
const STILL: f64 = 2e-6;

/// How [`Clip::to_take`] samples a clip.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct Bake {
    fps: Option<f64>,
    even_scales: bool,
}

impl Bake {
    /// The clip's own rate, keeping what scale a take can hold.
    pub fn new() -> Self {
        Self::default()
    }

    /// Frames per second (default the clip's, or else 30).
    pub fn fps(mut self, fps: impl Into<Option<f64>>) -> Self {
        self.fps = fps.into();
        self
    }

    /// Treats uneven scale like animated scale, because BVH holds neither (default off).
    pub fn even_scales(mut self, even_scales: bool) -> Self {
        self.even_scales = even_scales;
        self
    }
}

/// What [`Clip::to_take`] gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Baked {
    /// The motion, as `f64` quaternions.
    pub take: Take,
    /// The take's node for each node of the skeleton given. They differ if a root was added.
    pub nodes: Vec<NodeId>,
    /// What the take does not hold as it was.
    pub warnings: Vec<Warning>,
}

impl Clip {
    /// The clip on `skeleton`, sampled at each whole frame from time 0. Curves whose keys are
    /// closer than the frames are [filtered](Self::low_passed) first.
    ///
    /// Translations and scales that stay constant go into the take's skeleton, and translations
    /// that vary into `joint_offset`. If a scale varies, every scale is moved into the offsets.
    /// Several roots are put under a new one. Differences under 1e-5 of a scale or 2e-6 of body
    /// size count as none.
    ///
    /// # Invariants
    ///
    /// - `baking_keeps_joint_positions`: with several roots, rest rotations and any scales, each
    ///   frame has the filtered clip's joint positions at its time, within 1e-4 at unit scale.
    ///
    /// # Errors
    ///
    /// If the rate is not positive or makes the take too large, and those of [`Self::nodes`].
    pub fn to_take(&self, skeleton: impl IntoShared, options: &Bake) -> Result<Baked, Error> {
        let given: Arc<Skeleton> = skeleton.into_shared();
        let fps = frame_rate(options.fps.or(self.fps()).unwrap_or(30.0))?;
        let frames = self.frames_at(fps)?;
        osteon_motion::check_growth(self.most_keys(), frames, given.node_count())?;
        checked_len(&[frames, given.node_count() + 1, 4])?;

        let (mut warnings, mut tracked) = (Vec::new(), self.nodes(&given)?);
        let ignored = self.tracks().iter().zip(&tracked).filter(|(_, node)| node.is_none());
        let names = ignored.map(|(track, _)| track.name().to_owned());
        warnings.extend(some(names).map(|names| Warning::TracksIgnored { names }));
        let skeleton = with_one_root(&given, &mut warnings)?;
        let shift = skeleton.node_count() - given.node_count();
        tracked.iter_mut().flatten().for_each(|node| *node = NodeId::new(node.index() + shift));

        let sampler = Sampler { clip: &self.low_passed(fps)?, skeleton, tracked, fps, frames };
        let take = sampler.take(options.even_scales, &mut warnings)?;
        let (count, seconds) = (self.events().len(), self.duration() - (frames - 1) as f64 / fps);
        warnings.extend((count > 0).then_some(Warning::EventsDropped { count }));
        warnings.extend((seconds * fps > 0.01).then_some(Warning::EndCut { seconds }));
        let nodes = (shift..shift + given.node_count()).map(NodeId::new).collect();
        Ok(Baked { take, nodes, warnings })
    }

    /// How many frames sampling at `fps` gives.
    ///
    /// # Errors
    ///
    /// If that is [far more](osteon_motion::check_growth) than the keys.
    pub fn frames_at(&self, fps: f64) -> Result<usize, Error> {
        // The margin keeps a last frame that times stored as `f32` would lose.
        let last = (self.duration() * fps * (1.0 + 2e-7) + 1e-4).floor();
        let frames = (last as usize).saturating_add(1);
        osteon_motion::check_growth(self.most_keys(), frames, self.tracks().len())?;
        Ok(frames)
    }

    fn most_keys(&self) -> usize {
        self.tracks().iter().flat_map(Track::timelines).map(<[f64]>::len).max().unwrap_or(0)
    }
}

fn some(names: impl Iterator<Item = String>) -> Option<Vec<String>> {
    Some(names.collect::<Vec<_>>()).filter(|names| !names.is_empty())
}

fn with_one_root(
    skeleton: &Arc<Skeleton>,
    warnings: &mut Vec<Warning>,
) -> Result<Arc<Skeleton>, Error> {
    let roots: Vec<_> =
        skeleton.roots().map(|root| skeleton.nodes()[root.index()].name().to_owned()).collect();
    if roots.len() == 1 {
        return Ok(skeleton.clone());
    }
    let names = osteon_skeleton::NameIndex::new(skeleton);
    let mut candidates = ["root".to_owned()].into_iter().chain((1..).map(|n| format!("root_{n}")));
    let name = candidates.find(|name| names.find(name) == Ok(None)).unwrap_or_default();
    let shifted = skeleton.nodes().iter().map(|node| {
        let parent = node.parent().map_or(0, |parent| parent.index() + 1);
        match node.is_end_site() {
            true => Node::end_site(node.name(), parent, [0.0; 3]).with_rest(*node.rest()),
            false => Node::joint(node.name(), Some(parent), *node.rest()),
        }
        .with_euler_order(node.euler_order())
    });
    let pairs = skeleton.pairs(Space::Joint).into_iter();
    let joined = Skeleton::new([Node::joint(&name, None, [0.0; 3])].into_iter().chain(shifted))?
        .with_axes(skeleton.axes())
        .with_pairs(
            pairs.map(|pair| (JointId::new(pair.left + 1), JointId::new(pair.right + 1))),
        )?;
    warnings.push(Warning::RootAdded { name, roots });
    Ok(joined.into())
}

/// A clip on a skeleton of one root.
struct Sampler<'a> {
    clip: &'a Clip,
    skeleton: Arc<Skeleton>,
    tracked: Vec<Option<NodeId>>,
    fps: f64,
    frames: usize,
}

impl Sampler<'_> {
    fn time(&self, frame: usize) -> f64 {
        (frame as f64 / self.fps).min(self.clip.duration())
    }

    fn names(&self, chosen: impl Fn(usize) -> bool) -> Option<Vec<String>> {
        let nodes = self.skeleton.nodes().iter().enumerate().filter(|(index, _)| chosen(*index));
        some(nodes.map(|(_, node)| node.name().to_owned()))
    }

    /// The scale that each node keeps throughout; `None` where a take cannot hold it.
    fn steady_scales(&self, even_only: bool) -> Vec<Option<Vector3<f64>>> {
        let mut scales: Vec<_> =
            self.skeleton.nodes().iter().map(|node| Some(node.rest().scale)).collect();
        for (track, node) in self.clip.tracks().iter().zip(&self.tracked) {
            if let (Some(curve), Some(node)) = (track.scale(), node) {
                let at = |frame| Vector3::from(curve.at(self.time(frame)));
                let varies = (1..self.frames).any(|frame| scale::differs(&at(0), &at(frame)));
                scales[node.index()] = (!varies).then(|| at(0));
            }
        }
        let kept = |scale| scale::evened(&scale).or((!even_only).then_some(scale));
        scales.into_iter().map(|scale| scale.and_then(kept)).collect()
    }

    fn take(&self, even_scales: bool, warnings: &mut Vec<Warning>) -> Result<Take, Error> {
        let (skeleton, count) = (&self.skeleton, self.skeleton.node_count());
        let scales = self.steady_scales(even_scales);
        let lost = self.names(|node| scales[node].is_none());
        let mut stretches = vec![Matrix3::identity(); count];
        let mut settle = |pose: &mut [Transform]| match lost {
            Some(_) => scale::remove(skeleton, pose, &mut stretches),
            None => pose.iter_mut().zip(scales.iter().flatten()).for_each(|(at, s)| at.scale = *s),
        };

        let mut rest = skeleton.rest_pose();
        let (mut pose, mut size) = (rest.clone(), 0.0);
        let mut translations = Vec::with_capacity(self.frames * count);
        let mut rotations = Vec::with_capacity(self.frames * skeleton.joint_count() * 4);
        for frame in 0..self.frames {
            pose.copy_from_slice(&rest);
            self.clip.write_pose(skeleton, &self.tracked, self.time(frame), &mut pose);
            settle(&mut pose);
            if frame == 0 {
                // An added root may be far from the body, and would loosen the tolerance.
                let world = skeleton.forward(&pose)?;
                let points: Vec<_> = world[1..].iter().flat_map(Affine::position).collect();
                size = body_size(&points, count - 1);
            }
            translations.extend(pose.iter().map(|local| local.translation));
            let turns = skeleton.joint_nodes().iter().map(|node| pose[node.index()].rotation);
            rotations.extend(turns.flat_map(|q| [q.w, q.i, q.j, q.k]));
        }
        settle(&mut rest);
        warnings.extend(lost.map(|names| Warning::ScaleBaked { names }));

        let mut moves = vec![false; count];
        for node in 1..count {
            let (first, is_end_site) = (translations[node], skeleton.nodes()[node].is_end_site());
            let mut later = translations[node..].iter().step_by(count);
            moves[node] = later.any(|translation| (translation - first).norm() > STILL * size);
            if !moves[node] || is_end_site {
                rest[node].translation = first;
            }
        }
        let held = self.names(|node| moves[node] && skeleton.nodes()[node].is_end_site());
        warnings.extend(held.map(|names| Warning::EndSitesHeld { names }));

        let (joints, frames) = (skeleton.joint_nodes(), translations.chunks(count));
        let root_pos: Vec<[f64; 3]> = frames.clone().map(|frame| frame[0].into()).collect();
        let rotations = Array::new(rotations, [self.frames, joints.len(), 4])?;
        let mut arrays = MotionArrays::builder()
            .root_pos(root_pos)
            .joint_rot(rotations, Representation::Quaternion);
        if joints.iter().any(|node| moves[node.index()]) {
            let offset = |frame: &[Vector3<f64>], node: usize| match node {
                0 => [0.0; 3],
                _ if moves[node] => frame[node].into(),
                _ => rest[node].translation.into(),
            };
            let offsets: Vec<f64> = frames
                .flat_map(|frame| joints.iter().flat_map(move |node| offset(frame, node.index())))
                .collect();
            arrays = arrays.joint_offset(Array::new(offsets, [self.frames, joints.len(), 3])?);
        }
        let skeleton = match rest == skeleton.rest_pose() {
            true => skeleton.clone(),
            false => skeleton.with_rest_pose(&rest)?.into(),
        };
        Ok(Take::new(skeleton, arrays.build()?, self.fps)?)
    }
}
