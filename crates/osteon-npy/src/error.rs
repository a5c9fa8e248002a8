//! Why a file was refused.

/// Why a `.npy` or `.npz` file was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is damaged or cut short, or holds something else than was asked for.
    #[error("{problem}")]
    #[non_exhaustive]
    Invalid {
        /// What is wrong.
        problem: String,
    },
    /// The array holds Python objects. Unpickling them could run any code.
    #[error("it holds pickled objects, which are never read; save the array alone")]
    Pickled,
    /// An archive lacks an array.
    #[error("it has no `{key}`")]
    #[non_exhaustive]
    MissingKey {
        /// The array's name.
        key: String,
    },
    /// One array of an archive was refused.
    #[error("`{key}`: {cause}")]
    #[non_exhaustive]
    Member {
        /// The array's name.
        key: String,
        /// Why.
        cause: Box<Error>,
    },
    /// The array is too large, or makes no motion.
    #[error(transparent)]
    Motion(#[from] osteon_motion::Error),
}

impl Error {
    pub(crate) fn invalid(problem: impl ToString) -> Self {
        Self::Invalid { problem: problem.to_string() }
    }
}
