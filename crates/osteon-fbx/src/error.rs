//! Why a file could not be read.

use std::io;

/// Why a file could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system could not read it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It does not start as FBX does.
    #[error("this is not FBX")]
    NotFbx,
    /// It is damaged or cut short.
    #[error("the FBX file is damaged or cut short: {problem}")]
    #[non_exhaustive]
    Damaged {
        /// What is wrong.
        problem: String,
    },
    /// It is beyond a limit.
    #[error("the FBX file is too large to read: {problem}")]
    #[non_exhaustive]
    TooLarge {
        /// Which limit.
        problem: String,
    },
    /// There is nothing to make a skeleton of.
    #[error("the FBX file has no bones or other nodes")]
    NoNodes,
    /// A clip could not be made.
    #[error(transparent)]
    Anim(#[from] osteon_anim::Error),
    /// A skeleton could not be made.
    #[error(transparent)]
    Skeleton(#[from] osteon_anim::skeleton::Error),
}

pub(crate) fn damaged(problem: impl Into<String>) -> Error {
    Error::Damaged { problem: problem.into() }
}

pub(crate) fn from_ufbx(error: ufbx::Error) -> Error {
    match error.type_ {
        ufbx::ErrorType::MemoryLimit | ufbx::ErrorType::OutOfMemory => {
            Error::TooLarge { problem: "it unpacks to far more than its size".to_owned() }
        }
        _ => damaged(format!("{} {}", error.description, error.info()).trim().to_lowercase()),
    }
}
