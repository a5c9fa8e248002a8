//! A BVH file in memory.

use std::ops::Range;

use osteon_rotation::{Axis, EulerOrder};
use osteon_skeleton::Skeleton;

use crate::{Channel, Error, Warning};

/// The frame rate of a file that has no `MOTION` section.
const DEFAULT_FPS: f64 = 30.0;

/// A `ROOT`, `JOINT` or `End Site` block.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub(crate) name: String,
    pub(crate) parent: Option<usize>,
    pub(crate) offset: [f64; 3],
    pub(crate) channels: Vec<Channel>,
    pub(crate) first_column: usize,
    pub(crate) end_site: bool,
}

/// The name of an end site that the file does not name.
pub(crate) fn end_site_name(parent: &str) -> String {
    format!("EndSite{parent}")
}

impl Node {
    /// The name. An end site without one is `EndSite` and its parent's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The parent's index among [`Document::nodes`]; `None` for a root.
    pub fn parent(&self) -> Option<usize> {
        self.parent
    }

    /// The `OFFSET`.
    pub fn offset(&self) -> [f64; 3] {
        self.offset
    }

    /// The channels, in the file's order.
    pub fn channels(&self) -> &[Channel] {
        &self.channels
    }

    /// The columns of a frame that hold its channels.
    pub fn columns(&self) -> Range<usize> {
        self.first_column..self.first_column + self.channels.len()
    }

    /// Whether it is an end site.
    pub fn is_end_site(&self) -> bool {
        self.end_site
    }

    /// The axis and column of each rotation channel.
    pub(crate) fn rotation_columns(&self) -> impl Iterator<Item = (Axis, usize)> {
        self.channels.iter().zip(self.columns()).filter_map(|(channel, column)| match channel {
            Channel::Rotation(axis) => Some((*axis, column)),
            _ => None,
        })
    }

    /// The Euler order that its rotation channels begin; `None` if they repeat an axis.
    pub fn euler_order(&self) -> Option<EulerOrder> {
        let axes: Vec<_> = self.rotation_columns().map(|(axis, _)| axis).collect();
        std::iter::once(&EulerOrder::default())
            .chain(EulerOrder::ALL)
            .copied()
            .find(|order| order.axes().starts_with(&axes))
    }
}

/// A BVH file: its hierarchy, and its motion as written.
///
/// Two documents are equal if they hold the same; their warnings do not count.
///
/// ```
/// # use osteon_bvh::motion::{MotionArrays, Take};
/// # use osteon_bvh::{rotation::EulerOrder, skeleton::Skeleton};
/// # let arrays = MotionArrays::builder()
/// #     .root_pos(vec![[0.0, 1.0, 0.0], [2.0, 1.0, 0.0]])
/// #     .joint_rot(vec![[[0.0; 3]; 2]; 2], EulerOrder::Zxy)
/// #     .build()?;
/// # let take = Take::new(Skeleton::chain(&[[0.0; 3], [0.0, 0.5, 0.0]])?, arrays, 30.0)?;
/// use osteon_bvh::Document;
///
/// let text = Document::from_take(&take)?.to_string();
/// let document = Document::from_bytes(text.as_bytes())?;
/// assert_eq!((document.frame_count(), document.channel_count(), document.fps()), (2, 9, 30.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Document {
    pub(crate) nodes: Vec<Node>,
    pub(crate) frame_time: Option<f64>,
    pub(crate) values: Vec<f64>,
    pub(crate) warnings: Vec<Warning>,
}

impl Document {
    /// Joints and end sites, in the file's order, which is depth-first.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The values in one frame.
    pub fn channel_count(&self) -> usize {
        self.nodes.last().map_or(0, |node| node.columns().end)
    }

    /// The frames that the file really has.
    pub fn frame_count(&self) -> usize {
        self.values.len().checked_div(self.channel_count()).unwrap_or(0)
    }

    /// Every frame's values, row-major. Angles are degrees.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// Each frame's values.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = &[f64]> + Clone {
        self.values.chunks_exact(self.channel_count().max(1))
    }

    /// Seconds per frame, as written; `None` if there is no `MOTION` section.
    pub fn frame_time(&self) -> Option<f64> {
        self.frame_time
    }

    /// Frames per second. Files cut 1/120 short, so a rate within 0.01% of a whole number is that
    /// number. With no `MOTION` section it is 30.
    pub fn fps(&self) -> f64 {
        let fps = self.frame_time.map_or(DEFAULT_FPS, f64::recip);
        if (fps - fps.round()).abs() <= 1e-4 * fps { fps.round() } else { fps }
    }

    /// What was odd about the text.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The whole hierarchy with its `OFFSET`s, however many roots it has. A take's skeleton may
    /// differ: it follows the position channels and takes its axes from the motion.
    ///
    /// # Errors
    ///
    /// None for a document that was read; the checks are those of [`Skeleton::new`].
    pub fn skeleton(&self) -> Result<Skeleton, Error> {
        self.skeleton_of(0..self.nodes.len())
    }

    /// `range` must be whole trees.
    pub(crate) fn skeleton_of(&self, range: Range<usize>) -> Result<Skeleton, Error> {
        let nodes = self.nodes[range.clone()].iter().map(|node| {
            match node.parent.map(|parent| parent - range.start) {
                Some(parent) if node.end_site => {
                    osteon_skeleton::Node::end_site(&node.name, parent, node.offset)
                }
                parent => osteon_skeleton::Node::joint(&node.name, parent, node.offset)
                    .with_euler_order(node.euler_order().unwrap_or_default()),
            }
        });
        Ok(Skeleton::new(nodes)?)
    }
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        self.nodes == other.nodes
            && self.frame_time == other.frame_time
            && self.values == other.values
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Document {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Document {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
