//! Clips made ready to play on one skeleton.

mod course;
mod layout;
mod node;

use std::fmt;
use std::sync::Arc;

use osteon_rotation::Real;
use osteon_skeleton::{IntoShared, Skeleton, Transform};

use self::course::Course;
use crate::error::finite;
use crate::kernel::{Sheet, kernels};
use crate::{Clip, Error, Event, Pose, Wrap};

/// A [`Clip`] whose names have been looked up on one skeleton, with its keys laid out for speed in
/// `f32` or `f64`. It does not keep the clip's curves. Clones are cheap and share everything.
///
/// Sampling keeps no state, so a jump in time costs no more than the next frame.
#[derive(Clone)]
pub struct BoundClip<T: Real = f64>(Arc<Bound<T>>);

struct Bound<T: Real> {
    /// The clip without its tracks.
    outline: Clip,
    skeleton: Arc<Skeleton>,
    /// Whether each node has a track.
    tracked: Vec<bool>,
    /// Whatever no sheet animates.
    still: Pose<T>,
    sheets: Vec<Sheet<T>>,
    course: Option<Course>,
}

impl Clip {
    /// Makes the clip ready to play on `skeleton`. An `Arc<Skeleton>`, or a reference to one, is
    /// shared.
    ///
    /// Every track must find its node. To play a clip on a rig that lacks some, such as one with no
    /// fingers, [leave those out](Self::only_tracks_of) first.
    ///
    /// # Invariants
    ///
    /// - `bound_clips_match_their_clips`: on every instruction set, for any mix of key times and
    ///   interpolations, a sample is within 1e-12 of [`Self::pose`] at unit scale, and within 1e-5
    ///   in `f32`.
    ///
    /// # Errors
    ///
    /// [`Error::UnmatchedTracks`], those of [`Self::nodes`], or if the rest pose is not finite in
    /// `T`, a spline goes beyond 1e18, or the keys would take over
    /// [`MAX_VALUES`](osteon_motion::MAX_VALUES) numbers.
    pub fn bind<T: Real>(&self, skeleton: impl IntoShared) -> Result<BoundClip<T>, Error> {
        let skeleton: Arc<Skeleton> = skeleton.into_shared();
        let (mut tracks, mut still) = (vec![None; skeleton.node_count()], Pose::rest(&skeleton));
        let (mut found, mut unmatched) = (Vec::new(), Vec::new());
        for (track, node) in self.tracks().iter().zip(self.nodes(&skeleton)?) {
            let Some(node) = node.map(|node| node.index()) else {
                unmatched.push(track.name().to_owned());
                continue;
            };
            tracks[node] = Some(track);
            still.write(node, &track.at(f64::MIN, skeleton.nodes()[node].rest()).cast());
            found.push((node, track));
        }
        if !unmatched.is_empty() {
            let (clip, tracks) = (self.name().to_owned(), self.tracks().len());
            return Err(Error::UnmatchedTracks { clip, names: unmatched, tracks });
        }
        still.check_finite()?;
        let sheets = layout::lay_out(&found)?;
        let course = Course::of(&skeleton, self.duration(), self.fps(), |node, time| {
            let rest = skeleton.nodes()[node].rest();
            tracks[node].map_or(*rest, |track| track.at(time, rest))
        });
        let (outline, tracked) = (self.outline(), tracks.iter().map(Option::is_some).collect());
        Ok(BoundClip(Arc::new(Bound { outline, skeleton, tracked, still, sheets, course })))
    }
}

impl<T: Real> BoundClip<T> {
    /// The clip's name.
    pub fn name(&self) -> &str {
        self.0.outline.name()
    }

    /// The clip's events, earliest first.
    pub fn events(&self) -> &[Event] {
        self.0.outline.events()
    }

    pub(crate) fn outline(&self) -> &Clip {
        &self.0.outline
    }

    /// The skeleton that it was bound to.
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.0.skeleton
    }

    /// D, in seconds.
    pub fn duration(&self) -> f64 {
        self.0.outline.duration()
    }

    /// Writes the pose at `time`, without allocating. Nodes with no track rest.
    ///
    /// # Errors
    ///
    /// If `time` is not finite, or `out` has another number of nodes.
    pub fn sample_into(&self, time: f64, wrap: Wrap, out: &mut Pose<T>) -> Result<(), Error> {
        out.check_count("out", self.0.skeleton.node_count())?;
        self.write(wrap.place(finite("the time", time)?, self.duration()).time, out);
        Ok(())
    }

    /// Allocating form of [`Self::sample_into`].
    ///
    /// # Errors
    ///
    /// If `time` is not finite.
    pub fn sample(&self, time: f64, wrap: Wrap) -> Result<Pose<T>, Error> {
        let mut out = self.0.still.clone();
        self.sample_into(time, wrap, &mut out)?;
        Ok(out)
    }

    /// Samples at a time within the clip.
    pub(crate) fn write(&self, time: f64, out: &mut Pose<T>) {
        out.clone_from(&self.0.still);
        (kernels::<T>().sample)(&self.0.sheets, time, &mut out.groups);
    }

    /// One node's transform at a time within the clip, worked out in `f64`.
    pub(crate) fn node_at(&self, node: usize, time: f64) -> Transform {
        if !self.moves(node) {
            return *self.0.skeleton.nodes()[node].rest();
        }
        node::transform(&self.0.sheets, &self.0.still, node, time)
    }

    pub(crate) fn moves(&self, node: usize) -> bool {
        self.0.tracked[node]
    }

    /// The heading without its sway, if `node` is the hips.
    pub(crate) fn heading(&self, node: usize, time: f64) -> Option<f64> {
        self.0.course.as_ref().filter(|course| course.node == node).map(|course| course.at(time))
    }

    pub(crate) fn check_skeleton(&self, expected: &Arc<Skeleton>) -> Result<(), Error> {
        match same_nodes(self.skeleton(), expected) {
            true => Ok(()),
            false => Err(Error::OtherSkeleton { clip: self.name().to_owned() }),
        }
    }
}

pub(crate) fn same_nodes(a: &Arc<Skeleton>, b: &Arc<Skeleton>) -> bool {
    Arc::ptr_eq(a, b) || a.nodes() == b.nodes()
}

impl<T: Real> fmt::Debug for BoundClip<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BoundClip")
            .field("name", &self.name())
            .field("duration", &self.duration())
            .field("nodes", &self.0.skeleton.node_count())
            .finish_non_exhaustive()
    }
}
