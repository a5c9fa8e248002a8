//! The built-in steps.

mod position_noise;
mod rotation_noise;
mod spatial;
mod temporal;

pub use position_noise::{Jitter, RootNoise};
pub use rotation_noise::{RotationNoise, SmoothNoise};
pub use spatial::{Mirror, Rotate, Scale};
pub use temporal::{Dropout, Speed};

/// Whether a step can take a draft that is in `f32`.
pub(crate) fn works_in_f32(step: &dyn crate::Step) -> bool {
    let step: &dyn std::any::Any = step;
    let moves_body = step.is::<Rotate>() || step.is::<Mirror>() || step.is::<Scale>();
    let is_noise = step.is::<RotationNoise>() || step.is::<SmoothNoise>();
    moves_body || is_noise || step.is::<Speed>() || step.is::<Dropout>()
}

/// Every positive number.
const POSITIVE: (std::ops::Bound<f64>, std::ops::Bound<f64>) =
    (std::ops::Bound::Excluded(0.0), std::ops::Bound::Unbounded);

/// The methods of a step with one parameter, `$field`, that must be in `$allowed`.
macro_rules! one_parameter {
    ($name:literal, $field:ident in $allowed:expr) => {
        fn name(&self) -> &str {
            $name
        }

        fn parameters(&self) -> Vec<&Param> {
            vec![&self.$field]
        }

        fn check(&self, clip: &Context<'_>) -> Result<(), Error> {
            clip.check_param(stringify!($field), &self.$field, $allowed)?;
            self.check_clip(clip)
        }

        fn apply(
            &self,
            clip: &mut Draft<'_>,
            values: &[f64],
            rng: &mut KeyedRng,
        ) -> Result<(), Error> {
            // A trace may have been edited since it was drawn.
            let value = values.first().copied().unwrap_or(f64::NAN);
            Param::fixed(value).check($name, stringify!($field), $allowed)?;
            self.run(clip, value, rng)
        }
    };
}
use one_parameter;
