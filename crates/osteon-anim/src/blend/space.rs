//! Any number of clips along one parameter.

use std::sync::Arc;

use osteon_rotation::Real;
use osteon_skeleton::Skeleton;

use super::mix::{Member, Mix, members};
use crate::error::{check_number, finite};
use crate::{BoundClip, Error, Pose, Wrap};

/// Clips placed along a parameter, such as speed. The two on either side of it are blended.
///
/// Their phases are in step unless that is [switched off](Self::with_phase_sync), so cycles of
/// different lengths put their feet down together. An idle, in which the
/// [thighs](osteon_skeleton::Role) hardly move, has no steps to match and keeps its own pace.
/// Clones share the clips.
///
/// ```
/// use std::sync::Arc;
///
/// use osteon_anim::skeleton::Skeleton;
/// use osteon_anim::{Clip, Curve, Track, Wrap, BlendSpace};
///
/// let rig = Arc::new(Skeleton::named_chain(&[[0.0; 3], [0.0, 1.0, 0.0]], &["hips", "head"])?);
/// let held = |node: &str, x: f64| {
///     let track = Track::new(node).with_translation(Curve::constant([x, 0.0, 0.0])?);
///     Clip::new(node, 1.0, [track])?.bind::<f64>(rig.clone())
/// };
///
/// let mut gait = BlendSpace::new([(1.0, held("hips", 0.0)?), (3.0, held("hips", 4.0)?)])?;
/// gait.set_parameter(1.5)?;
/// assert_eq!(gait.sample(0.0, Wrap::Loop)?.transforms()[0].translation.x, 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct BlendSpace<T: Real = f64> {
    /// In increasing order, and never empty.
    points: Arc<[(f64, Member<T>)]>,
    longest: f64,
    parameter: f64,
    synced: bool,
}

impl<T: Real> BlendSpace<T> {
    /// From `(position, clip)` pairs in any order. The parameter starts at the lowest position.
    ///
    /// # Errors
    ///
    /// If there are none, a position is repeated or not finite, or the clips are bound to
    /// different skeletons.
    pub fn new(clips: impl IntoIterator<Item = (f64, BoundClip<T>)>) -> Result<Self, Error> {
        let mut points = Vec::from_iter(clips);
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (parameter, first) = points.first().cloned().ok_or(Error::NoClips)?;
        let (mut longest, mut previous) = (0.0, None);
        for (position, clip) in &points {
            let apart = previous != Some(position) && (position - parameter).is_finite();
            check_number("a clip's position", *position, apart, "a finite one of its own")?;
            clip.check_skeleton(first.skeleton())?;
            (longest, previous) = (clip.duration().max(longest), Some(position));
        }
        let (positions, clips): (Vec<_>, Vec<_>) = points.into_iter().unzip();
        let members = members(clips, |a, b| (positions[a] - positions[b]).abs());
        Ok(Self {
            points: positions.into_iter().zip(members).collect(),
            longest,
            parameter,
            synced: true,
        })
    }

    /// Whether the clips share a phase (default on).
    ///
    /// On, a cycle lasts the weighted mean of the two durations, and both clips are stretched to
    /// it; a clip of no duration takes the other's. Off, each is sampled at the same time in
    /// seconds and wrapped by its own duration.
    #[must_use]
    pub fn with_phase_sync(mut self, synced: bool) -> Self {
        self.synced = synced;
        self
    }

    /// Says how many cycles the clip at `position` holds, such as 3 for a walk of three strides
    /// (default 1, or for an idle as many of the nearest gait's as fit in it).
    ///
    /// # Errors
    ///
    /// If no clip is there, or the number is not positive.
    pub fn with_cycles(mut self, position: f64, cycles: f64) -> Result<Self, Error> {
        check_number(
            "the number of cycles",
            cycles,
            cycles > 0.0 && cycles.is_normal(),
            "a positive number",
        )?;
        let found = Arc::make_mut(&mut self.points).iter_mut().find(|(own, _)| *own == position);
        let is_there = found.map(|(_, member)| member.cycles = cycles).is_some();
        check_number("the position", position, is_there, "that of a clip").map(|_| self)
    }

    /// Whether the clips share a phase.
    pub fn phase_sync(&self) -> bool {
        self.synced
    }

    /// The clips with their positions, lowest first.
    pub fn clips(&self) -> impl ExactSizeIterator<Item = (f64, &BoundClip<T>)> {
        self.points.iter().map(|(position, member)| (*position, &member.clip))
    }

    /// The skeleton that the clips are bound to.
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        self.points[0].1.clip.skeleton()
    }

    /// The parameter.
    pub fn parameter(&self) -> f64 {
        self.parameter
    }

    /// Sets the parameter, clamped to the clips' positions.
    ///
    /// # Errors
    ///
    /// If it is not finite.
    pub fn set_parameter(&mut self, parameter: f64) -> Result<(), Error> {
        let (lowest, highest) = (self.points[0].0, self.points[self.points.len() - 1].0);
        self.parameter = finite("the parameter", parameter)?.clamp(lowest, highest);
        Ok(())
    }

    /// Seconds to the end: of one cycle at this parameter, or without phase sync of the longest
    /// clip.
    pub fn duration(&self) -> f64 {
        if self.synced { self.mix().period() * self.mix().cycles() } else { self.longest }
    }

    pub(crate) fn mix(&self) -> Mix<'_, T> {
        let below = self.points.partition_point(|(position, _)| *position <= self.parameter) - 1;
        let (low, first) = &self.points[below];
        let above = self.points.get(below + 1).filter(|_| self.parameter > *low);
        let second = above.map(|(high, clip)| (clip, (self.parameter - low) / (high - low)));
        Mix::new(first, [second, None], self.synced)
    }

    /// Writes the blend at `time`, without allocating. `scratch` is overwritten.
    ///
    /// With phase sync, the phase is `time` over the present [duration](Self::duration). To change
    /// the parameter as time runs, use a [`Player`](crate::Player), which keeps the phase.
    ///
    /// # Invariants
    ///
    /// - `blend_spaces_mix_neighbours_in_phase`: the result is the two clips around the parameter,
    ///   each sampled at the same share of its duration and weighted by nearness, within 1e-9 at
    ///   unit scale.
    ///
    /// # Errors
    ///
    /// If `time` is not finite, or a pose has another number of nodes.
    pub fn sample_into(
        &self,
        time: f64,
        wrap: Wrap,
        scratch: &mut Pose<T>,
        out: &mut Pose<T>,
    ) -> Result<(), Error> {
        scratch.check_count("scratch", self.skeleton().node_count())?;
        out.check_count("out", self.skeleton().node_count())?;
        let mix = self.mix();
        mix.write(mix.distance(finite("the time", time)?), wrap, None, scratch, out);
        Ok(())
    }

    /// Allocating form of [`Self::sample_into`].
    ///
    /// # Errors
    ///
    /// If `time` is not finite.
    pub fn sample(&self, time: f64, wrap: Wrap) -> Result<Pose<T>, Error> {
        let mut out = Pose::rest(self.skeleton());
        self.sample_into(time, wrap, &mut out.clone(), &mut out)?;
        Ok(out)
    }
}
