//! Why a file could not be read or written.

use std::fmt::Display;
use std::io;

/// Why a file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is neither GLB nor the JSON of glTF.
    #[error("this is not glTF: it is empty, or starts with neither `glTF` nor `{{`")]
    NotGltf,
    /// It is another version of glTF.
    #[error("this is glTF {found}; convert it to glTF 2")]
    #[non_exhaustive]
    Version {
        /// The version that it states.
        found: String,
    },
    /// It breaks a rule of glTF.
    #[error("{place}: {problem}")]
    #[non_exhaustive]
    Invalid {
        /// Where, such as `accessor 3`.
        place: String,
        /// What is wrong.
        problem: String,
    },
    /// A buffer is somewhere that is never read. It was not opened.
    #[error("the buffer `{uri}` {problem}; put it in the file's own folder, or embed it")]
    #[non_exhaustive]
    BufferRefused {
        /// As the file gives it.
        uri: String,
        /// Why.
        problem: &'static str,
    },
    /// An external buffer could not be read.
    #[error("the buffer `{uri}` cannot be read: {cause}")]
    #[non_exhaustive]
    BufferUnreadable {
        /// As the file gives it.
        uri: String,
        /// Why.
        cause: io::Error,
    },
    /// The file and its buffers are beyond [`Reader::max_bytes`](crate::Reader::max_bytes).
    #[error("the file and its buffers are beyond the limit of {limit} bytes")]
    #[non_exhaustive]
    TooManyBytes {
        /// The limit.
        limit: u64,
    },
    /// There is nothing to make a skeleton of.
    #[error("the file has no nodes")]
    NoNodes,
    /// There is no such skin.
    #[error("there is no skin {index}; the file has {count}, numbered from 0")]
    #[non_exhaustive]
    UnknownSkin {
        /// The index asked for.
        index: usize,
        /// How many there are.
        count: usize,
    },
    /// No clip has this name.
    #[error("no clip is named `{name}`; the file has {}", crate::warning::listed(.names))]
    #[non_exhaustive]
    UnknownClip {
        /// The name asked for.
        name: String,
        /// Those that there are.
        names: Vec<String>,
    },
    /// glTF cannot hold something.
    #[error("{what} cannot be written as glTF: {problem}")]
    #[non_exhaustive]
    Unwritable {
        /// The node, the clip or the setting.
        what: String,
        /// Why.
        problem: &'static str,
    },
    /// A clip could not be made or sampled.
    #[error(transparent)]
    Anim(#[from] osteon_anim::Error),
    /// A take could not be made.
    #[error(transparent)]
    Motion(#[from] osteon_motion::Error),
    /// A skeleton could not be made.
    #[error(transparent)]
    Skeleton(#[from] osteon_skeleton::Error),
}

pub(crate) fn invalid(place: impl Display, problem: impl Display) -> Error {
    Error::Invalid { place: place.to_string(), problem: problem.to_string() }
}

/// The entry of one of the file's lists.
pub(crate) fn entry<'a, T>(list: &'a [T], what: &str, index: usize) -> Result<&'a T, Error> {
    list.get(index).ok_or_else(|| {
        invalid(format!("{what} {index}"), format!("it is used, but there are only {}", list.len()))
    })
}
