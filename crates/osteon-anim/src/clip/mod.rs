//! Clips as they are written, read and edited.

pub(crate) mod curve;
mod low_pass;
mod track;

use std::collections::HashSet;

pub use curve::{Curve, Interpolation};
use osteon_rotation::nalgebra::Matrix4;
use osteon_skeleton::{NameIndex, NodeId, Skeleton, Transform};
pub use track::Track;

use crate::error::{check_number, finite, frame_rate, seconds};
use crate::{Error, Wrap};

/// A named moment of a [`Clip`], such as a footfall.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Event {
    name: String,
    time: f64,
}

impl Event {
    /// An event `time` seconds into its clip.
    pub fn new(name: impl Into<String>, time: f64) -> Self {
        Self { name: name.into(), time }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its time in the clip.
    pub fn time(&self) -> f64 {
        self.time
    }
}

/// A keyframed animation in `f64`, tied to no skeleton: a [`Track`] for each node that it moves.
///
/// It runs from 0 to its duration, D. Keys may lie outside that. A looping clip does not
/// interpolate from its last key to its first.
///
/// ```
/// use osteon_anim::skeleton::Skeleton;
/// use osteon_anim::{Clip, Curve, Event, Track, Wrap};
///
/// let rise = Curve::linear([0.0, 2.0], [[0.0; 3], [0.0, 1.0, 0.0]])?;
/// let jump = Clip::from_tracks("jump", [Track::new("hips").with_translation(rise)])?
///     .with_events([Event::new("lift-off", 0.1)])?;
///
/// let rig = Skeleton::named_chain(&[[0.0; 3]], &["hips"])?;
/// assert_eq!(jump.pose(&rig, 2.5, Wrap::Loop)?[0].translation.y, 0.25);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    name: String,
    duration: f64,
    fps: Option<f64>,
    tracks: Vec<Track>,
    events: Vec<Event>,
}

fn tracked_twice(track: &Track) -> Error {
    let problem = "is not the only one for its node; put the curves in one track".to_owned();
    Error::Track { name: track.name().to_owned(), problem }
}

impl Clip {
    /// A clip `duration` seconds long. With no tracks, it is the rest pose.
    ///
    /// # Errors
    ///
    /// If the duration is negative or not finite, a track has no curves, or two are for one node.
    pub fn new(
        name: impl Into<String>,
        duration: f64,
        tracks: impl IntoIterator<Item = Track>,
    ) -> Result<Self, Error> {
        let (duration, tracks) = (seconds("the duration", duration)?, Vec::from_iter(tracks));
        let mut seen = HashSet::new();
        for track in &tracks {
            if track.end().is_none() {
                let problem = "has no keys; give it a translation, rotation or scale".to_owned();
                return Err(Error::Track { name: track.name().to_owned(), problem });
            } else if !seen.insert((track.name(), track.node())) {
                return Err(tracked_twice(track));
            }
        }
        Ok(Self { name: name.into(), duration, fps: None, tracks, events: Vec::new() })
    }

    /// A clip that ends at its last key, as a glTF animation does.
    ///
    /// # Errors
    ///
    /// Those of [`Self::new`].
    pub fn from_tracks(
        name: impl Into<String>,
        tracks: impl IntoIterator<Item = Track>,
    ) -> Result<Self, Error> {
        let tracks = Vec::from_iter(tracks);
        Self::new(name, tracks.iter().filter_map(Track::end).fold(0.0, f64::max), tracks)
    }

    /// A still pose of the named nodes: equal keys at 0 and `duration`, at 24 frames a second.
    ///
    /// # Invariants
    ///
    /// - `constant_clips_ignore_time`: any time, looped or clamped, gives the pose within 1e-12.
    ///
    /// # Errors
    ///
    /// Those of [`Self::new`] and [`Curve::linear`].
    pub fn constant(
        name: impl Into<String>,
        duration: f64,
        pose: impl IntoIterator<Item = (impl Into<String>, Transform)>,
    ) -> Result<Self, Error> {
        let times = &[0.0, seconds("the duration", duration)?][..1 + usize::from(duration > 0.0)];
        let tracks = pose.into_iter().map(|(name, Transform { translation, rotation, scale })| {
            let (t, q, s) = (translation, rotation, scale);
            let row = |&time| [time, t.x, t.y, t.z, q.w, q.i, q.j, q.k, s.x, s.y, s.z];
            Track::from_rows(name, times.iter().map(row))
        });
        Self::new(name, duration, tracks.collect::<Result<Vec<_>, _>>()?)?.with_fps(24.0)
    }

    /// Renames it.
    #[must_use]
    pub fn with_name(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    /// Notes the rate that it was made at. Only [`Self::to_take`] reads it.
    ///
    /// # Errors
    ///
    /// Unless it is positive and finite.
    pub fn with_fps(mut self, fps: impl Into<Option<f64>>) -> Result<Self, Error> {
        self.fps = fps.into().map(frame_rate).transpose()?;
        Ok(self)
    }

    /// Replaces its events.
    ///
    /// # Errors
    ///
    /// If one is outside the clip.
    pub fn with_events(mut self, events: impl IntoIterator<Item = Event>) -> Result<Self, Error> {
        self.events = events.into_iter().collect();
        for event in &mut self.events {
            let inside = (0.0..=self.duration).contains(&event.time);
            check_number("an event's time", event.time, inside, "one from 0 to the duration")?;
            event.time = event.time.abs();
        }
        self.events.sort_by(|a, b| a.time.total_cmp(&b.time));
        Ok(self)
    }

    /// Its name, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// D, in seconds.
    pub fn duration(&self) -> f64 {
        self.duration
    }

    /// The rate that it was made at, if that is known.
    pub fn fps(&self) -> Option<f64> {
        self.fps
    }

    /// Its tracks, in the order given.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// Its events, earliest first.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The node that each track moves on `skeleton`; `None` where there is no such node.
    ///
    /// # Errors
    ///
    /// If a track goes by a name that several nodes have, or two tracks find the same node.
    pub fn nodes(&self, skeleton: &Skeleton) -> Result<Vec<Option<NodeId>>, Error> {
        let (names, mut taken) = (NameIndex::new(skeleton), vec![false; skeleton.node_count()]);
        let find = |track: &Track| {
            let name_at = |node: NodeId| skeleton.nodes().get(node.index()).map(|node| node.name());
            let node = match track.node() {
                Some(node) if name_at(node) == Some(track.name()) => Some(node),
                _ if track.name().is_empty() => None,
                _ => names.find(track.name())?,
            };
            match node {
                Some(node) if std::mem::replace(&mut taken[node.index()], true) => {
                    Err(tracked_twice(track))
                }
                node => Ok(node),
            }
        };
        self.tracks.iter().map(find).collect()
    }

    /// The clip without the tracks that find no node on `skeleton`.
    ///
    /// # Errors
    ///
    /// Those of [`Self::nodes`].
    pub fn only_tracks_of(&self, skeleton: &Skeleton) -> Result<Self, Error> {
        let (mut clip, mut nodes) = (self.clone(), self.nodes(skeleton)?.into_iter());
        clip.tracks.retain(|_| nodes.next().flatten().is_some());
        Ok(clip)
    }

    /// The clip with no tracks.
    pub(crate) fn outline(&self) -> Self {
        Self { name: self.name.clone(), tracks: Vec::new(), events: self.events.clone(), ..*self }
    }

    /// The local transform of every node at `time`. Those with no track rest.
    ///
    /// This looks the names up on each call; for playback, [bind](Self::bind) the clip.
    ///
    /// # Invariants
    ///
    /// - `sampling_at_a_key_returns_it`: clamped, a key's time within the clip gives exactly that
    ///   key.
    /// - `looping_is_periodic`: looped, t and t + kD give the same pose for any whole k, exactly
    ///   if that sum is exact.
    /// - `clamping_holds_the_ends`: clamped, any t ≥ D gives exactly the pose at D, and any t ≤ 0
    ///   the pose at 0.
    ///
    /// # Errors
    ///
    /// If `time` is not finite, and those of [`Self::nodes`].
    pub fn pose(
        &self,
        skeleton: &Skeleton,
        time: f64,
        wrap: Wrap,
    ) -> Result<Vec<Transform>, Error> {
        let time = wrap.place(finite("the time", time)?, self.duration).time;
        let mut pose = skeleton.rest_pose();
        self.write_pose(skeleton, &self.nodes(skeleton)?, time, &mut pose);
        Ok(pose)
    }

    /// Overwrites the tracked nodes of `pose`. `nodes` is from [`Self::nodes`].
    pub(crate) fn write_pose(
        &self,
        skeleton: &Skeleton,
        nodes: &[Option<NodeId>],
        time: f64,
        pose: &mut [Transform],
    ) {
        for (track, node) in self.tracks.iter().zip(nodes) {
            if let Some(index) = node.map(NodeId::index) {
                pose[index] = track.at(time, skeleton.nodes()[index].rest());
            }
        }
    }

    /// The name and local matrix of each tracked node at `time`: the overrides that
    /// [`Skeleton::world_matrices`] takes. The skeleton fills in channels that have no curve.
    ///
    /// # Errors
    ///
    /// Those of [`Self::pose`].
    pub fn local_matrices(
        &self,
        skeleton: &Skeleton,
        time: f64,
        wrap: Wrap,
    ) -> Result<Vec<(&str, Matrix4<f64>)>, Error> {
        let time = wrap.place(finite("the time", time)?, self.duration).time;
        let tracked = self.tracks.iter().zip(self.nodes(skeleton)?).filter_map(|(track, node)| {
            Some((track.name(), track.at(time, skeleton.nodes()[node?.index()].rest()).to_matrix()))
        });
        Ok(tracked.collect())
    }
}
