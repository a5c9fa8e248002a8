//! What a clip with no skeleton cannot say for itself.

use osteon_motion::Take;
use osteon_skeleton::{Axes, Pair, Space};

/// The axes, left/right pairs and frame rate of clips that have no skeleton. Nothing is assumed: a
/// step that needs what is not here refuses the clip. A [`Take`] or
/// [`Keypoints`](osteon_motion::Keypoints) always uses its own.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct Anatomy {
    pub(crate) axes: Option<Axes>,
    pub(crate) joint_pairs: Vec<Pair>,
    pub(crate) node_pairs: Vec<Pair>,
    pub(crate) fps: Option<f64>,
}

impl Anatomy {
    /// Knows nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// The axes, for rotating and mirroring.
    pub fn axes(mut self, axes: Axes) -> Self {
        self.axes = Some(axes);
        self
    }

    /// The pairs of one space, for mirroring.
    pub fn pairs(mut self, space: Space, pairs: impl Into<Vec<Pair>>) -> Self {
        *(if space == Space::Node { &mut self.node_pairs } else { &mut self.joint_pairs }) =
            pairs.into();
        self
    }

    /// Frames a second, for smooth noise.
    pub fn fps(mut self, fps: f64) -> Self {
        self.fps = Some(fps);
        self
    }
}

impl From<&Take> for Anatomy {
    /// That of a take, for its arrays alone.
    fn from(take: &Take) -> Self {
        let skeleton = take.skeleton();
        Self {
            axes: Some(skeleton.axes()),
            joint_pairs: skeleton.pairs(Space::Joint),
            node_pairs: skeleton.pairs(Space::Node),
            fps: Some(take.fps()),
        }
    }
}
