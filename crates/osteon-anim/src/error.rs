//! Why an animation was refused.

/// Why a clip, or an operation on one, was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A curve has no keys.
    #[error("a curve needs at least one key")]
    NoKeys,
    /// A key cannot be part of a curve.
    #[error("key {index} {problem}")]
    #[non_exhaustive]
    Key {
        /// Its place in the curve, from 0.
        index: usize,
        /// What is wrong, and what to pass.
        problem: &'static str,
    },
    /// A row of numbers is not a key.
    #[error(
        "key {index} has {found} numbers; pass 11 (time, translation, quaternion, scale), or 8 without the scale"
    )]
    #[non_exhaustive]
    KeyWidth {
        /// Its place in the track, from 0.
        index: usize,
        /// The numbers received.
        found: usize,
    },
    /// A track cannot be part of a clip.
    #[error("the track of `{name}` {problem}")]
    #[non_exhaustive]
    Track {
        /// The name of its node.
        name: String,
        /// What is wrong, and what to pass.
        problem: String,
    },
    /// Tracks name nodes that the skeleton does not have.
    #[error(
        "{} of the {tracks} tracks of `{clip}` match no node: {}; retarget the clip to this skeleton, or leave them out with `Clip::only_tracks_of`",
        .names.len(), listed(.names)
    )]
    #[non_exhaustive]
    UnmatchedTracks {
        /// The clip's name.
        clip: String,
        /// The names of those tracks.
        names: Vec<String>,
        /// How many tracks the clip has.
        tracks: usize,
    },
    /// A number is out of its range, or not finite.
    #[error("{what} is {found:?}; pass {expected}")]
    #[non_exhaustive]
    Number {
        /// The offending argument.
        what: &'static str,
        /// The number received.
        found: f64,
        /// Its range.
        expected: &'static str,
    },
    /// A node cannot be used as asked.
    #[error("node {index} (`{name}`) {problem}")]
    #[non_exhaustive]
    Node {
        /// Its index.
        index: usize,
        /// Its name.
        name: String,
        /// What is wrong, and what to pass.
        problem: &'static str,
    },
    /// A transform cannot be part of a pose.
    #[error("the transform of node {index} is not finite, or its rotation is not unit")]
    #[non_exhaustive]
    Transform {
        /// The node's index.
        index: usize,
    },
    /// A clip is bound to another skeleton than the player or the other clips of its blend.
    #[error("the clip `{clip}` is bound to another skeleton; bind it to this one")]
    #[non_exhaustive]
    OtherSkeleton {
        /// Its name.
        clip: String,
    },
    /// A blend space has no clips.
    #[error("a blend space needs at least one clip")]
    NoClips,
    /// A state machine has nothing of this name.
    #[error("there is no {what} `{name}`; there are {}", if .known.is_empty() { "none".to_owned() } else { listed(.known) })]
    #[non_exhaustive]
    UnknownName {
        /// `state`, `clip`, `parameter` or `trigger`.
        what: &'static str,
        /// The name asked for.
        name: String,
        /// Those that there are.
        known: Vec<String>,
    },
    /// A state machine has several things of this name.
    #[error("more than one {what} is named `{name}`; give each its own name")]
    #[non_exhaustive]
    RepeatedName {
        /// `state`, `clip` or `trigger`.
        what: &'static str,
        /// The name.
        name: String,
    },
    /// There is no parameter to set.
    #[error("no blend is playing that has these parameters; play one before setting them")]
    NoBlend,
    /// A name, an index or a buffer's length does not suit the skeleton.
    #[error(transparent)]
    Skeleton(#[from] osteon_skeleton::Error),
    /// A take refused something.
    #[error(transparent)]
    Motion(#[from] osteon_motion::Error),
}

impl Error {
    pub(crate) fn of_node(
        skeleton: &osteon_skeleton::Skeleton,
        index: usize,
        problem: &'static str,
    ) -> Self {
        Self::Node { index, name: skeleton.nodes()[index].name().to_owned(), problem }
    }

    /// The same error, with the name of the track that it was found in.
    pub(crate) fn in_track(self, name: &str) -> Self {
        Self::Track { name: name.to_owned(), problem: format!("is refused: {self}") }
    }
}

#[inline]
pub(crate) fn check_length(
    buffer: &'static str,
    found: usize,
    expected: usize,
    rule: &'static str,
) -> Result<(), Error> {
    Ok(osteon_skeleton::check_length(buffer, found, expected, rule)?)
}

#[inline]
pub(crate) fn check_node(node: osteon_skeleton::NodeId, count: usize) -> Result<usize, Error> {
    osteon_skeleton::check_index("node", node.index(), count)?;
    Ok(node.index())
}

#[inline]
pub(crate) fn check_number(
    what: &'static str,
    found: f64,
    in_range: bool,
    expected: &'static str,
) -> Result<f64, Error> {
    if in_range && found.is_finite() {
        Ok(found)
    } else {
        Err(Error::Number { what, found, expected })
    }
}

#[inline]
pub(crate) fn finite(what: &'static str, found: f64) -> Result<f64, Error> {
    check_number(what, found, true, "a finite number")
}

#[inline]
pub(crate) fn weight(found: f64) -> Result<f64, Error> {
    Ok(finite("the weight", found)?.clamp(0.0, 1.0))
}

pub(crate) fn seconds(what: &'static str, found: f64) -> Result<f64, Error> {
    check_number(what, found, found >= 0.0, "a finite number of seconds, zero or more")
}

pub(crate) fn frame_rate(found: f64) -> Result<f64, Error> {
    check_number("the frame rate", found, found > 0.0 && found.is_normal(), "a positive number")
}

/// The first few names, and a count of the others.
pub(crate) fn listed(names: &[String]) -> String {
    const SHOWN: usize = 5;
    let shown: Vec<_> = names.iter().take(SHOWN).map(|name| format!("`{name}`")).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        others => format!("{} and {others} more", shown.join(", ")),
    }
}
