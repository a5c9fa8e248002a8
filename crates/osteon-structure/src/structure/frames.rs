//! Segment frames, and the points that are placed in them.

use osteon_rotation::Axis;

/// Where one of a [`Frame`]'s axes points.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(
        untagged,
        deny_unknown_fields,
        expecting = "`axis` with `from` and `to`, or with `along`"
    )
)]
#[non_exhaustive]
pub enum FrameAxis {
    /// From one point to another.
    Between {
        /// Which of the frame's axes.
        axis: Axis,
        /// The point that it leaves.
        from: String,
        /// The point that it goes toward.
        to: String,
    },
    /// Along a direction that is fixed in the world, such as the vertical.
    Fixed {
        /// Which of the frame's axes.
        axis: Axis,
        /// The direction.
        along: [f64; 3],
    },
}

impl FrameAxis {
    /// The `axis` that runs from one point to another.
    pub fn between(axis: Axis, from: impl Into<String>, to: impl Into<String>) -> Self {
        Self::Between { axis, from: from.into(), to: to.into() }
    }

    pub(crate) fn axis(&self) -> Axis {
        let (Self::Between { axis, .. } | Self::Fixed { axis, .. }) = self;
        *axis
    }

    fn points_mut(&mut self) -> Vec<&mut String> {
        if let Self::Between { from, to, .. } = self { vec![from, to] } else { Vec::new() }
    }
}

/// Three right-handed axes that move with a part of the body.
///
/// The first axis is taken as it is given. The second is made square to it, and the third follows
/// from those two.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[must_use]
pub struct Frame {
    pub(crate) name: String,
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub(crate) origin: Option<String>,
    pub(crate) first: FrameAxis,
    pub(crate) second: FrameAxis,
}

impl Frame {
    /// A frame from two of its axes.
    pub fn new(name: impl Into<String>, first: FrameAxis, second: FrameAxis) -> Self {
        Self { name: name.into(), origin: None, first, second }
    }

    /// The point that [virtual points](VirtualPoint) are measured from (default the world's zero).
    pub fn with_origin(self, point: impl Into<String>) -> Self {
        Self { origin: Some(point.into()), ..self }
    }

    /// The point that it is placed at, if it has one.
    pub fn origin(&self) -> Option<&str> {
        self.origin.as_deref()
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn points_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.origin.iter_mut().chain(self.first.points_mut()).chain(self.second.points_mut())
    }
}

/// A 3D point that is always computed, even if the data has one of its name.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(
        untagged,
        deny_unknown_fields,
        expecting = "`name` with `frame` and `at`, or with `marker`, `above`, `wand` and `depth`"
    )
)]
#[non_exhaustive]
pub enum VirtualPoint {
    /// Fixed in a frame, as a hip's centre is in the pelvis.
    InFrame {
        /// Its name.
        name: String,
        /// The frame.
        frame: String,
        /// Its coordinates there, in the data's unit.
        at: [f64; 3],
    },
    /// A hinge's centre beneath its marker, by Plug-in Gait's chord. It lies in the plane of the
    /// three points, on the side away from the wand, and sees `marker` and `above` at a right angle.
    Chord {
        /// Its name.
        name: String,
        /// The marker on the joint.
        marker: String,
        /// The centre of the joint above.
        above: String,
        /// A marker that stands out from the limb.
        wand: String,
        /// Its distance from `marker`, in the data's unit.
        depth: f64,
    },
}

impl VirtualPoint {
    /// Its name, which is one of the structure's points.
    pub fn name(&self) -> &str {
        let (Self::InFrame { name, .. } | Self::Chord { name, .. }) = self;
        name
    }

    pub(super) fn sources_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::InFrame { .. } => Vec::new(),
            Self::Chord { marker, above, wand, .. } => vec![marker, above, wand],
        }
    }
}
