//! What was odd about a file that could still be read.

use std::fmt;

/// Something odd about a file, and how it was read. Each kind is reported once.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// Comments, or text above `HIERARCHY`, which a document does not keep.
    #[non_exhaustive]
    SkippedText {
        /// The first such line.
        line: usize,
    },
    /// A name is not UTF-8.
    #[non_exhaustive]
    Encoding {
        /// The first such line.
        line: usize,
    },
    /// A joint has no name, and is called `joint_N` after its index.
    #[non_exhaustive]
    UnnamedJoint {
        /// The first such line.
        line: usize,
    },
    /// Joints share names.
    #[non_exhaustive]
    RepeatedNames {
        /// The names.
        names: Vec<String>,
    },
    /// Nodes have no `OFFSET` line.
    #[non_exhaustive]
    MissingOffset {
        /// Their names.
        nodes: Vec<String>,
    },
    /// Joints have no `CHANNELS` line.
    #[non_exhaustive]
    MissingChannels {
        /// Their names.
        joints: Vec<String>,
    },
    /// End sites have channels, so they are joints.
    #[non_exhaustive]
    AnimatedEndSites {
        /// Their names.
        joints: Vec<String>,
    },
    /// Joints have scale channels, which a take holds as the lengths of its bones.
    #[non_exhaustive]
    ScaleChannels {
        /// Their names.
        joints: Vec<String>,
        /// How far the furthest value is from 1.
        largest_change: f64,
    },
    /// The file is only a hierarchy.
    MissingMotion,
    /// `Frames:` is missing or is not the number of rows.
    #[non_exhaustive]
    FrameCount {
        /// The number after `Frames:`.
        declared: Option<u64>,
        /// The frames that were read.
        found: usize,
    },
    /// Frames and lines are not one to one.
    #[non_exhaustive]
    WrappedRows {
        /// The first such line.
        line: usize,
    },
    /// A minus sign follows a number with no space.
    #[non_exhaustive]
    MissingSeparator {
        /// The first such line.
        line: usize,
    },
    /// Numbers have decimal commas.
    #[non_exhaustive]
    DecimalCommas {
        /// The first such line.
        line: usize,
    },
    /// Position channels were added to `OFFSET`; see [`PositionChannels`](crate::PositionChannels).
    PositionsAdded,
    /// Position channels make bones several times longer or shorter than their `OFFSET`.
    #[non_exhaustive]
    ResizedBones {
        /// The joints.
        joints: Vec<String>,
    },
    /// Nothing showed which way is up.
    UpAssumed,
}

/// The first few names.
pub(crate) fn list(names: &[String]) -> String {
    const SHOWN: usize = 8;
    let shown: Vec<_> =
        names.iter().take(SHOWN).map(|name| name.replace(char::is_control, " ")).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

impl Warning {
    /// A stable name for the kind of warning, in snake case.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::SkippedText { .. } => "skipped_text",
            Self::Encoding { .. } => "encoding",
            Self::UnnamedJoint { .. } => "unnamed_joint",
            Self::RepeatedNames { .. } => "repeated_names",
            Self::MissingOffset { .. } => "missing_offset",
            Self::MissingChannels { .. } => "missing_channels",
            Self::AnimatedEndSites { .. } => "animated_end_sites",
            Self::ScaleChannels { .. } => "scale_channels",
            Self::MissingMotion => "missing_motion",
            Self::FrameCount { .. } => "frame_count",
            Self::WrappedRows { .. } => "wrapped_rows",
            Self::MissingSeparator { .. } => "missing_separator",
            Self::DecimalCommas { .. } => "decimal_commas",
            Self::PositionsAdded => "positions_added",
            Self::ResizedBones { .. } => "resized_bones",
            Self::UpAssumed => "up_assumed",
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SkippedText { line } => {
                write!(f, "line {line}: comments and text above HIERARCHY are skipped")
            }
            Self::Encoding { line } => {
                write!(f, "line {line}: the encoding is not UTF-8 and was guessed; check the names")
            }
            Self::UnnamedJoint { line } => {
                write!(f, "line {line}: a joint has no name; it is named after its index")
            }
            Self::RepeatedNames { names } => {
                write!(f, "more than one joint is named {}; all are kept", list(names))
            }
            Self::MissingOffset { nodes } => {
                write!(f, "no OFFSET line for {}; taken as zero", list(nodes))
            }
            Self::MissingChannels { joints } => {
                write!(f, "no CHANNELS line for {}; taken as CHANNELS 0", list(joints))
            }
            Self::AnimatedEndSites { joints } => {
                write!(f, "end sites with channels are read as joints: {}", list(joints))
            }
            Self::ScaleChannels { joints, largest_change } => write!(
                f,
                "the scale channels of {} are applied to the bones below them; they differ from 1 by up to {largest_change}",
                list(joints)
            ),
            Self::MissingMotion => {
                write!(f, "the MOTION section is missing; the file has 0 frames")
            }
            Self::FrameCount { declared: Some(declared), found } => {
                write!(f, "frame count: declared {declared}, found {found}; using {found}")
            }
            Self::FrameCount { declared: None, found } => {
                write!(f, "the `Frames:` line is missing; found {found}")
            }
            Self::WrappedRows { line } => {
                write!(f, "line {line}: wrapped rows; frames are read by counting values")
            }
            Self::MissingSeparator { line } => {
                write!(f, "line {line}: missing separator before a minus sign; read as two numbers")
            }
            Self::DecimalCommas { line } => {
                write!(f, "line {line}: decimal commas are read as decimal points")
            }
            Self::PositionsAdded => write!(
                f,
                "non-root position channels are all zero, or nearly; they are added to OFFSET, as replacing it would collapse the skeleton"
            ),
            Self::ResizedBones { joints } => write!(
                f,
                "position channels make the bones of {} over 3 times longer or shorter than their OFFSET; if they are not meant to replace it, set position channels to `add` or `ignore`",
                list(joints)
            ),
            Self::UpAssumed => {
                write!(f, "the up axis is assumed to be +y: no feet and head show it clearly")
            }
        }
    }
}

/// Keeps the first warning of each kind.
pub(crate) fn warn_once(warnings: &mut Vec<Warning>, warning: Warning) {
    if !warnings.iter().any(|seen| std::mem::discriminant(seen) == std::mem::discriminant(&warning))
    {
        warnings.push(warning);
    }
}
