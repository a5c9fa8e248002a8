//! Why a clip was refused.

use osteon_rotation::Defect;

use crate::{MAX_VALUES, Stream};

/// Why a clip or an operation on it was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The values do not fill the shape.
    #[error("{found} values do not fill the shape {shape:?}")]
    #[non_exhaustive]
    ValueCount {
        /// The shape asked for.
        shape: Vec<usize>,
        /// The values received.
        found: usize,
    },
    /// There is no `root_pos`.
    #[error(
        "`root_pos` is required; for bare keypoints pass the pelvis, or zeros and leave `root_pos` out when packing"
    )]
    MissingRoot,
    /// Rotations came without a format.
    #[error("`joint_rot` has no format; say how it is written with `rotation_format`")]
    MissingFormat,
    /// A stream has the wrong rank or width.
    #[error("`{stream}` has shape {found:?}; pass {expected}")]
    #[non_exhaustive]
    Shape {
        /// The stream.
        stream: Stream,
        /// The shape needed.
        expected: String,
        /// The shape received.
        found: Vec<usize>,
    },
    /// Two streams disagree on F.
    #[error("`{stream}` has {found} frames but `root_pos` has {expected}")]
    #[non_exhaustive]
    FrameCount {
        /// The stream.
        stream: Stream,
        /// The frames of `root_pos`.
        expected: usize,
        /// The frames of the stream.
        found: usize,
    },
    /// Two streams disagree on J.
    #[error(
        "`{stream}` has {found} joints but `{other}` has {expected}; positions with end sites go in `node_pos`"
    )]
    #[non_exhaustive]
    JointCount {
        /// The later stream.
        stream: Stream,
        /// Its joints.
        found: usize,
        /// The earlier stream.
        other: Stream,
        /// Its joints.
        expected: usize,
    },
    /// `node_pos` is smaller than the joint streams.
    #[error(
        "`node_pos` has {nodes} nodes, fewer than the {joints} joints; nodes are the joints and their end sites"
    )]
    #[non_exhaustive]
    TooFewNodes {
        /// N.
        nodes: usize,
        /// J.
        joints: usize,
    },
    /// The Euler orders do not match the joints.
    #[error(
        "`joint_rot` has {joints} joints but {orders} Euler orders; pass one order, or one per joint"
    )]
    #[non_exhaustive]
    EulerOrders {
        /// J.
        joints: usize,
        /// The orders received.
        orders: usize,
    },
    /// A centering has no positions to describe.
    #[error(
        "`position_centering` is set but there is no `joint_pos` or `node_pos`; clear it with the last of them"
    )]
    CenteringWithoutPositions,
    /// An operation needs a stream that the clip lacks.
    #[error("{caller} needs `{stream}`, which this clip does not carry")]
    #[non_exhaustive]
    MissingStream {
        /// The operation.
        caller: String,
        /// The stream.
        stream: Stream,
    },
    /// An operation needs to know the frame of the positions.
    #[error(
        "{caller} needs `position_centering`, which this clip does not declare; set it to world, skeleton or first"
    )]
    #[non_exhaustive]
    UnknownCentering {
        /// The operation.
        caller: String,
    },
    /// Centering on a gap would make every position one.
    #[error(
        "{caller} needs the root's position in frame 0, which is a gap; fill it or start later"
    )]
    #[non_exhaustive]
    FirstRootMissing {
        /// The operation.
        caller: String,
    },
    /// A rotation of the clip is no rotation.
    #[error("the rotation of joint {joint} in frame {frame} is {defect}")]
    #[non_exhaustive]
    InvalidRotation {
        /// The frame, from 0.
        frame: usize,
        /// The joint, from 0.
        joint: usize,
        /// What is wrong with it.
        defect: Defect,
    },
    /// A range or a time is outside the clip.
    #[error("{what} is outside a clip of {frames} frames")]
    #[non_exhaustive]
    OutOfRange {
        /// What was asked for.
        what: String,
        /// F.
        frames: usize,
    },
    /// Clips cannot be joined.
    #[error("cannot concatenate: {problem}")]
    #[non_exhaustive]
    Concat {
        /// Which clip differs, and how.
        problem: String,
    },
    /// A frame rate is zero, negative or not finite.
    #[error("the frame rate is {found}; pass a positive number")]
    #[non_exhaustive]
    FrameRate {
        /// The rate received.
        found: f64,
    },
    /// Keypoints have no frame rate to resample from.
    #[error(
        "resampling needs a frame rate, and the keypoints have none; declare it with `with_fps`"
    )]
    NoFrameRate,
    /// A result would be beyond [`MAX_VALUES`].
    #[error("an array of shape {shape:?} is beyond the limit of {MAX_VALUES} values")]
    #[non_exhaustive]
    TooLarge {
        /// The shape that was needed.
        shape: Vec<usize>,
    },
    /// Resampling would give [far more frames](crate::check_growth) than there are.
    #[error(
        "{from} frames or keys would become {to} frames, which is beyond the limit of {most} for a clip of this size; check the frame rate, the speed and the times"
    )]
    #[non_exhaustive]
    TooManyFrames {
        /// The frames or keys that there are.
        from: usize,
        /// The frames that were asked for.
        to: usize,
        /// The most that are allowed.
        most: usize,
    },
    /// A stream does not match the skeleton.
    #[error("`{stream}` has {found} entries a frame but the skeleton has {expected}")]
    #[non_exhaustive]
    SkeletonMismatch {
        /// The stream.
        stream: Stream,
        /// The skeleton's J or N.
        expected: usize,
        /// The stream's.
        found: usize,
    },
    /// A take has one `root_pos`, so one root.
    #[error("the skeleton has several roots ({}); choose one", .names.join(", "))]
    #[non_exhaustive]
    SeveralRoots {
        /// Their names.
        names: Vec<String>,
    },
    /// Two skeletons are not the same tree.
    #[error("the hierarchy differs: {difference}")]
    #[non_exhaustive]
    Hierarchy {
        /// The first difference.
        difference: String,
    },
    /// The same rotations would give another pose.
    #[error(
        "the rest poses differ: the bone to `{bone}` points over 45° another way, so the motion would change"
    )]
    #[non_exhaustive]
    RestPose {
        /// The first such bone's far end.
        bone: String,
    },
    /// Keypoints have only zeros as their root.
    #[error(
        "{caller} needs a root, and these keypoints have none; name one in their structure, or use `joint_pos` alone and uncentred"
    )]
    #[non_exhaustive]
    NoRoot {
        /// What needed it.
        caller: String,
    },
    /// Keypoints do not suit an operation.
    #[error("{problem}")]
    #[non_exhaustive]
    Keypoints {
        /// Why not.
        problem: String,
    },
    /// Keypoints were given rotations.
    #[error("rotations need a skeleton; make a take of them, or leave `joint_rot` out")]
    RotationsWithoutSkeleton,
    /// Foot contacts need feet.
    #[error("there are no feet: no joint is named like foot or toe, and none was given")]
    NoFeet,
    /// The rest pose does not show an axis.
    #[error("the rest pose does not show which way is {what}; pass the turn to `reorient_rest`")]
    #[non_exhaustive]
    UnclearRestAxis {
        /// `up` or `forward`.
        what: &'static str,
    },
    /// The rest pose cannot face along its own up axis.
    #[error(
        "the rest pose cannot face {forward}, which lies along its up axis; pass a horizontal axis"
    )]
    #[non_exhaustive]
    VerticalForward {
        /// The axis received.
        forward: osteon_rotation::SignedAxis,
    },
    /// A rotation operation failed.
    #[error(transparent)]
    Rotation(#[from] osteon_rotation::Error),
    /// A skeleton operation failed.
    #[error(transparent)]
    Skeleton(#[from] osteon_skeleton::Error),
}

impl Error {
    pub(crate) fn keypoints(problem: impl Into<String>) -> Self {
        Self::Keypoints { problem: problem.into() }
    }

    /// Turns an index into (F, `joints`) rotations into a frame and a joint.
    pub fn locate(error: osteon_rotation::Error, joints: usize) -> Self {
        match error {
            osteon_rotation::Error::Invalid { index, defect, .. } => {
                Self::InvalidRotation { frame: index / joints, joint: index % joints, defect }
            }
            other => other.into(),
        }
    }
}
