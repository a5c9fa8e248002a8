//! The names of a clip's streams.

use std::fmt;

use osteon_skeleton::Space;

/// One of the arrays that a clip can carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Stream {
    /// `root_pos`, (F, 3): the root's world position. Always present.
    RootPos,
    /// `joint_rot`, (F, J, C): each joint's rotation relative to its parent.
    JointRot,
    /// `joint_pos`, (F, J, 3): positions of joints or keypoints.
    JointPos,
    /// `node_pos`, (F, N, 3): positions of joints and end sites.
    NodePos,
    /// `joint_offset`, (F, J, 3): local translations that vary over time. They replace the
    /// skeleton's. The root's are zero and not read.
    JointOffset,
}

osteon_rotation::named_enum!(Stream, "stream", {
    RootPos => "root_pos",
    JointRot => "joint_rot",
    JointPos => "joint_pos",
    NodePos => "node_pos",
    JointOffset => "joint_offset",
});

impl Stream {
    /// The stream of positions in `space`.
    pub fn positions(space: Space) -> Self {
        if space == Space::Node { Self::NodePos } else { Self::JointPos }
    }

    /// What its second axis counts; `None` for `root_pos`.
    pub fn space(self) -> Option<Space> {
        match self {
            Self::RootPos => None,
            Self::NodePos => Some(Space::Node),
            Self::JointRot | Self::JointPos | Self::JointOffset => Some(Space::Joint),
        }
    }

    /// Whether it is `joint_pos` or `node_pos`, the streams that a centering describes.
    pub fn is_position(self) -> bool {
        matches!(self, Self::JointPos | Self::NodePos)
    }
}

/// A set of streams.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct StreamSet(u32);

impl StreamSet {
    /// Every stream, including any that a later release adds.
    pub const ALL: Self = Self::of(Stream::ALL);

    /// The set of these streams.
    pub const fn of(streams: &[Stream]) -> Self {
        let (mut bits, mut index) = (0, 0);
        while index < streams.len() {
            bits |= 1 << streams[index] as u32;
            index += 1;
        }
        Self(bits)
    }

    /// Whether `stream` is in it.
    pub const fn contains(self, stream: Stream) -> bool {
        self.0 & Self::of(&[stream]).0 != 0
    }

    /// Whether it has no streams.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The streams that are in either.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The streams that are in both.
    #[must_use]
    pub const fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// The streams that are not in `other`.
    #[must_use]
    pub const fn difference(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The streams, in the order of [`Stream::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Stream> {
        Stream::ALL.iter().copied().filter(move |&stream| self.contains(stream))
    }
}

impl FromIterator<Stream> for StreamSet {
    fn from_iter<I: IntoIterator<Item = Stream>>(streams: I) -> Self {
        Self(streams.into_iter().fold(0, |bits, stream| bits | Self::of(&[stream]).0))
    }
}

impl fmt::Display for StreamSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.iter().map(Stream::name).collect::<Vec<_>>().join(", "))
    }
}

impl fmt::Debug for StreamSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{{self}}}")
    }
}
