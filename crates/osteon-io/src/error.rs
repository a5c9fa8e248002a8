//! Refusals, each with the file that it is about.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Any error of a caller's own.
pub type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Why a file could not be opened, converted or saved.
#[derive(Debug)]
pub struct Error {
    path: Option<PathBuf>,
    problem: Box<Problem>,
}

/// What went wrong.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The system could not read the file.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file could not be written. Any earlier one is as it was.
    #[error("{0}")]
    Write(Cause),
    /// The options cannot work, whatever the file holds.
    #[error("{message}")]
    Usage {
        /// Why not.
        message: String,
        /// The option to change, if it is one.
        option: Option<&'static str>,
    },
    /// The file does not hold what was asked of it.
    #[error("{message}")]
    Unfit {
        /// What it lacks.
        message: String,
        /// The option that would help, if there is one.
        option: Option<&'static str>,
    },
    /// An option was set that this kind of file has no use for.
    #[error("`{option}` does not apply, since {since}")]
    DoesNotApply {
        /// The option.
        option: &'static str,
        /// What the file is instead.
        since: String,
    },
    /// From BVH.
    #[error(transparent)]
    Bvh(#[from] osteon_bvh::Error),
    /// From glTF.
    #[error(transparent)]
    Gltf(#[from] osteon_gltf::Error),
    /// From FBX.
    #[cfg(feature = "fbx")]
    #[error(transparent)]
    Fbx(#[from] osteon_fbx::Error),
    /// From a tracker's file.
    #[error(transparent)]
    Tracks(#[from] osteon_tracks::Error),
    /// From a NumPy file.
    #[error(transparent)]
    Npy(#[from] osteon_npy::Error),
    /// From a point table.
    #[error(transparent)]
    Structure(#[from] osteon_structure::Error),
    /// From calibrating, or from finding steps.
    #[error(transparent)]
    Gait(#[from] osteon_gait::Error),
    /// From a take.
    #[error(transparent)]
    Motion(#[from] osteon_motion::Error),
    /// From a skeleton.
    #[error(transparent)]
    Skeleton(#[from] osteon_skeleton::Error),
    /// From a keyed clip.
    #[error(transparent)]
    Anim(#[from] osteon_anim::Error),
    /// From fitting.
    #[cfg(feature = "fit")]
    #[error(transparent)]
    Fit(#[from] osteon_fit::Error),
}

impl<P: Into<Problem>> From<P> for Error {
    fn from(problem: P) -> Self {
        Self { path: None, problem: Box::new(problem.into()) }
    }
}

impl Error {
    /// A [`Problem::Usage`].
    pub fn usage(message: impl fmt::Display, option: impl Into<Option<&'static str>>) -> Self {
        Problem::Usage { message: message.to_string(), option: option.into() }.into()
    }

    /// A [`Problem::Unfit`].
    pub fn unfit(message: impl fmt::Display, option: impl Into<Option<&'static str>>) -> Self {
        Problem::Unfit { message: message.to_string(), option: option.into() }.into()
    }

    /// Says which file it is about, unless it already has one.
    #[must_use]
    pub fn about<'a>(mut self, path: impl Into<Option<&'a Path>>) -> Self {
        self.path = self.path.or(path.into().map(Path::to_owned));
        self
    }

    /// The file that it is about.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// What went wrong.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The name of the option that would mend it, such as `fps`.
    pub fn option(&self) -> Option<&'static str> {
        match self.problem() {
            Problem::Usage { option, .. } | Problem::Unfit { option, .. } => *option,
            Problem::Bvh(osteon_bvh::Error::SeveralRoots { .. }) => Some("root"),
            Problem::Structure(error) | Problem::Gait(osteon_gait::Error::Structure(error))
                if matches!(error, osteon_structure::Error::NoFrameRate { .. }) =>
            {
                Some("fps")
            }
            Problem::Gait(osteon_gait::Error::SeveralSubjects { .. }) => Some("individual"),
            Problem::Gait(
                osteon_gait::Error::MeasurementsMissing { option, .. }
                | osteon_gait::Error::Measurement { option, .. },
            ) => Some(option),
            #[cfg(feature = "fit")]
            Problem::Fit(osteon_fit::Error::TooFewMatches { .. }) => Some("map"),
            Problem::Write(cause) => cause.downcast_ref::<Self>()?.option(),
            _ => None,
        }
    }

    /// Whether the file is no kind of motion file, as against a damaged one.
    pub fn is_unrecognized(&self) -> bool {
        matches!(self.problem(), Problem::Tracks(osteon_tracks::Error::Unrecognized { .. }))
            || matches!(self.problem(), Problem::Npy(osteon_npy::Error::MissingKey { key, .. }) if key == "poses")
    }

    /// Whether the trial was read and has no walking in it.
    pub fn is_no_walking(&self) -> bool {
        matches!(self.problem(), Problem::Gait(osteon_gait::Error::NoWalking))
    }

    /// The system's error behind it, whichever reader or writer met it.
    pub fn io_error(&self) -> Option<&io::Error> {
        match self.problem() {
            Problem::Io(error)
            | Problem::Bvh(osteon_bvh::Error::Io(error))
            | Problem::Gltf(osteon_gltf::Error::Io(error))
            | Problem::Tracks(osteon_tracks::Error::Io(error)) => Some(error),
            Problem::Write(cause) => {
                cause.downcast_ref().or_else(|| cause.downcast_ref::<Self>()?.io_error())
            }
            _ => None,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if let Problem::Write(_) = self.problem() { "cannot write " } else { "" };
        self.path.iter().try_for_each(|path| write!(f, "{verb}{}: ", path.display()))?;
        self.problem.fmt(f)
    }
}

impl std::error::Error for Error {}
