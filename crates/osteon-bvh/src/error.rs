//! Why a file or a take was refused.

use crate::Channel;
use crate::warning::list;

/// Why a file or a take was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not BVH, or is ambiguous.
    #[error("line {line}: {cause}{}", quoted(.text))]
    #[non_exhaustive]
    Parse {
        /// The line, from 1.
        line: usize,
        /// What is wrong.
        cause: Cause,
        /// The offending text, shortened; empty at the end of the file.
        text: String,
    },
    /// The input is beyond [`Reader::max_bytes`](crate::Reader::max_bytes).
    #[error("the input is larger than the limit of {limit} bytes")]
    #[non_exhaustive]
    TooManyBytes {
        /// The limit.
        limit: u64,
    },
    /// A take has one root, and none was chosen.
    #[error("the file has several roots ({}); choose one", list(.roots))]
    #[non_exhaustive]
    SeveralRoots {
        /// Their names.
        roots: Vec<String>,
    },
    /// The chosen name is not that of exactly one root.
    #[error("`{name}` does not name exactly one root; the file has {}", list(.roots))]
    #[non_exhaustive]
    UnknownRoot {
        /// The name asked for.
        name: String,
        /// The roots' names.
        roots: Vec<String>,
    },
    /// Neither rotations nor positions were asked for.
    #[error("nothing to extract; ask for a representation, positions or both")]
    NothingToExtract,
    /// A node cannot be written as BVH.
    #[error("node {name:?} cannot be written as BVH: {problem}")]
    #[non_exhaustive]
    Unwritable {
        /// Its name.
        name: String,
        /// Why not.
        problem: &'static str,
    },
    /// `bvh_anim` does not hold the same thing as the document.
    #[error("bvh_anim cannot carry this file: {problem}")]
    #[non_exhaustive]
    BvhAnim {
        /// What it refused or changed.
        problem: String,
    },
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The motion is not a valid take.
    #[error(transparent)]
    Motion(#[from] osteon_motion::Error),
    /// The hierarchy is not a valid skeleton.
    #[error(transparent)]
    Skeleton(#[from] osteon_skeleton::Error),
}

fn quoted(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!(": `{text}`") }
}

/// What is wrong with a line.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// Something else belongs here.
    #[error("expected {0}")]
    Expected(&'static str),
    /// The file stops early.
    #[error("the file ends where {0} was expected")]
    EndOfFile(&'static str),
    /// A closing brace is missing.
    #[error("{found} inside unclosed {joint}; a `}}` is missing")]
    #[non_exhaustive]
    Unclosed {
        /// What came instead.
        found: &'static str,
        /// The innermost open joint.
        joint: String,
    },
    /// A line or a channel is given twice.
    #[error("{what} is given twice")]
    #[non_exhaustive]
    Repeated {
        /// Which.
        what: String,
    },
    /// A joint's channels come after its children's, so the order of the columns is unclear.
    #[error("CHANNELS after a child joint; move it before the children")]
    LateChannels,
    /// The count after `CHANNELS` is not the number of names.
    #[error("CHANNELS has {declared} declared, {listed} listed")]
    #[non_exhaustive]
    ChannelCount {
        /// The count.
        declared: u64,
        /// The names.
        listed: usize,
    },
    /// The hierarchy is beyond [`Reader::max_nodes`](crate::Reader::max_nodes).
    #[error("more than the limit of {0} joints and end sites")]
    TooManyNodes(usize),
    /// The frame time is zero or negative.
    #[error("frame time must be positive")]
    FrameTime,
    /// A row stops early.
    #[error("the frame has {found} of {channels} values")]
    #[non_exhaustive]
    ShortRow {
        /// Its values.
        found: usize,
        /// The values in a frame.
        channels: usize,
    },
    /// A row goes on too long.
    #[error("{found} values for {channels} channels")]
    #[non_exhaustive]
    LongRow {
        /// Its values.
        found: usize,
        /// The values in a frame.
        channels: usize,
    },
    /// A value is NaN or infinite.
    #[error("non-finite value for {joint} {channel}")]
    #[non_exhaustive]
    NotFinite {
        /// Its joint.
        joint: String,
        /// Its channel.
        channel: Channel,
    },
    /// A comma could be a decimal mark or could separate thousands.
    #[error(
        "a comma inside a number among numbers with decimal points; remove thousands separators"
    )]
    AmbiguousComma,
}

impl Error {
    pub(crate) fn parse(line: usize, cause: Cause, text: &[u8]) -> Self {
        const SHOWN: usize = 60;
        let text = text.trim_ascii();
        let start = String::from_utf8_lossy(&text[..text.len().min(SHOWN * 4)]);
        // Control characters would act on the terminal that shows the message.
        let mut shown: String =
            start.chars().take(SHOWN).map(|c| if c.is_control() { ' ' } else { c }).collect();
        shown.extend(start.chars().nth(SHOWN).map(|_| '…'));
        Self::Parse { line, cause, text: shown }
    }
}
