//! The trait of a step.

use std::any::Any;
use std::fmt::Debug;

use osteon_motion::{KeyedRng, Stream, StreamSet};

use crate::{Context, Draft, Error, Param};

/// One augmentation. Implement it for your own.
///
/// ```
/// use osteon_augment::{Draft, Error, Param, Pipeline, Step};
/// use osteon_augment::motion::{KeyedRng, MotionArrays, Stream};
///
/// #[derive(Debug)]
/// struct Lift(Param);
///
/// impl Step for Lift {
///     fn name(&self) -> &str {
///         "lift"
///     }
///
///     fn parameters(&self) -> Vec<&Param> {
///         vec![&self.0]
///     }
///
///     fn apply(&self, clip: &mut Draft<'_>, values: &[f64], _: &mut KeyedRng) -> Result<(), Error> {
///         let up = clip.context().axes().map_or(1, |axes| axes.up().axis().index());
///         clip.values_mut(Stream::RootPos).chunks_mut(3).for_each(|root| root[up] += values[0]);
///         Ok(())
///     }
/// }
///
/// let clip = MotionArrays::builder().root_pos(vec![[0.0; 3]]).build()?;
/// let pipeline = Pipeline::new().then(Lift(2.0.into()));
/// let lifted = pipeline.apply(&clip, &mut KeyedRng::from_seed(0))?;
/// assert_eq!(lifted.root_pos().to_vec::<f64>(), [0.0, 2.0, 0.0]);
///
/// // It does not declare positions, so it cannot leave them behind.
/// let posed = clip.to_builder().joint_pos(vec![[[0.0; 3]]]).build()?;
/// assert!(pipeline.apply(&posed, &mut KeyedRng::from_seed(0)).is_err());
/// # Ok::<(), Error>(())
/// ```
pub trait Step: Any + Debug + Send + Sync {
    /// Its name in traces and errors.
    fn name(&self) -> &str;

    /// The streams that it keeps consistent (default `root_pos` and `joint_rot`). A clip that
    /// carries any other is refused.
    fn streams(&self) -> StreamSet {
        StreamSet::of(&[Stream::RootPos, Stream::JointRot])
    }

    /// What the pipeline draws for it, in order (default nothing).
    fn parameters(&self) -> Vec<&Param> {
        Vec::new()
    }

    /// Checks its parameters and its other needs. It runs before any draw, whatever the step's
    /// probability.
    ///
    /// # Errors
    ///
    /// For a clip that it could not handle.
    fn check(&self, clip: &Context<'_>) -> Result<(), Error> {
        let _ = clip;
        Ok(())
    }

    /// How many frames of its input make one frame of its result, for these `values` (default 1).
    /// A loader uses this to cut just enough of a clip to fill a window.
    fn pace(&self, values: &[f64]) -> f64 {
        let _ = values;
        1.0
    }

    /// Changes the clip. `values` has one number for each of [`Self::parameters`], and `rng` is
    /// the step's own, for whatever else it draws.
    ///
    /// # Errors
    ///
    /// Whatever stops it; [`Error::custom`] wraps errors of your own.
    fn apply(&self, clip: &mut Draft<'_>, values: &[f64], rng: &mut KeyedRng) -> Result<(), Error>;
}
