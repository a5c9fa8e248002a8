//! Why a dataset could not be made or read.

use std::io;
use std::path::{Path, PathBuf};

/// Why a dataset could not be made or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be read or written.
    #[error("{}: {error}", .path.display())]
    #[non_exhaustive]
    Io {
        /// Which.
        path: PathBuf,
        /// Why not.
        error: io::Error,
    },
    /// One clip could not be used.
    #[error("{name}: {cause}")]
    #[non_exhaustive]
    Clip {
        /// Its name.
        name: String,
        /// Why not.
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
    /// There is nothing to make a dataset of.
    #[error("{}: {problem}", .path.display())]
    #[non_exhaustive]
    NoClips {
        /// The folder or file.
        path: PathBuf,
        /// Why not.
        problem: String,
    },
    /// A labels file is ambiguous or incomplete.
    #[error("{}: {problem}", .path.display())]
    #[non_exhaustive]
    Labels {
        /// The file.
        path: PathBuf,
        /// What is wrong.
        problem: String,
    },
    /// A manifest, shard or `.npz` is not what it should be.
    #[error("{}: {problem}", .path.display())]
    #[non_exhaustive]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong.
        problem: String,
    },
    /// The dataset was written by a later release.
    #[error("{} has format version {found}, but this release reads up to {supported}; upgrade Osteon", .path.display())]
    #[non_exhaustive]
    NewerVersion {
        /// The manifest.
        path: PathBuf,
        /// Its version.
        found: u64,
        /// The newest that can be read.
        supported: u64,
    },
    /// An option or an index makes no sense.
    #[error("{problem}")]
    #[non_exhaustive]
    InvalidOption {
        /// Which, and what to pass.
        problem: String,
    },
    /// A step of your own panicked while a batch was made.
    #[error("a step panicked while batch {batch} was being made")]
    #[non_exhaustive]
    Panicked {
        /// The batch, from 0.
        batch: usize,
    },
    /// The caller's progress function asked to stop.
    #[error("the run was stopped")]
    Stopped,
    /// A motion file could not be opened, or a file could not be saved.
    #[error(transparent)]
    File(#[from] osteon_io::Error),
    /// The output that was passed in could not be written.
    #[error(transparent)]
    Write(#[from] io::Error),
    /// The pipeline does not suit the clips.
    #[error(transparent)]
    Augment(#[from] osteon_augment::Error),
    /// The packer does not suit the clips.
    #[error(transparent)]
    Pack(#[from] osteon_pack::Error),
    /// An operation on a clip failed.
    #[error(transparent)]
    Motion(#[from] osteon_motion::Error),
}

pub(crate) type Cause = Box<dyn std::error::Error + Send + Sync>;

impl Error {
    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::Io { path: path.to_owned(), error }
    }

    pub(crate) fn damaged(path: &Path, problem: impl ToString) -> Self {
        Self::Damaged { path: path.to_owned(), problem: problem.to_string() }
    }

    pub(crate) fn clip(name: &str, cause: impl Into<Cause>) -> Self {
        Self::Clip { name: name.to_owned(), cause: cause.into() }
    }

    pub(crate) fn option(problem: impl Into<String>) -> Self {
        Self::InvalidOption { problem: problem.into() }
    }
}
