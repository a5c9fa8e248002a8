//! Normal noise on positions, in the clip's units.

use osteon_motion::{Centering, KeyedRng, Stream, StreamSet};
use osteon_skeleton::Space;

use super::one_parameter;
use crate::{Context, Draft, Error, Param, Step};

/// Shifts the whole body by a new random vector in each frame. Positions need a declared
/// centering, since those centred `skeleton` must stay.
///
/// # Invariants
///
/// - `root_noise_moves_the_body_as_one`: in any centering, stored positions keep their place
///   relative to the root vertex and stay those of FK, within 1e-9 at unit scale.
#[derive(Clone, Debug, PartialEq)]
pub struct RootNoise {
    pub(crate) sigma: Param,
}

impl RootNoise {
    /// With deviation `sigma` along each axis.
    pub fn new(sigma: impl Into<Param>) -> Self {
        Self { sigma: sigma.into() }
    }

    fn check_clip(&self, clip: &Context<'_>) -> Result<(), Error> {
        if clip.input().has_positions() {
            clip.input().require_position_centering(self.name())?;
        }
        Ok(())
    }

    fn run(&self, clip: &mut Draft<'_>, sigma: f64, rng: &mut KeyedRng) -> Result<(), Error> {
        let positions_move =
            clip.context().input().position_centering() != Some(Centering::Skeleton);
        for stream in [Stream::RootPos, Stream::JointPos, Stream::NodePos] {
            let width = clip.width(stream);
            if sigma == 0.0 || width == 0 || (stream.is_position() && !positions_move) {
                continue;
            }
            // Each stream gets the same draws.
            let mut rng = rng.clone();
            for frame in clip.values_mut(stream).chunks_exact_mut(width) {
                let shift = [(); 3].map(|()| sigma * rng.normal());
                frame
                    .iter_mut()
                    .zip(shift.iter().cycle())
                    .for_each(|(value, shift)| *value += shift);
            }
        }
        Ok(())
    }
}

impl Step for RootNoise {
    one_parameter!("root_noise", sigma in 0.0..);

    fn streams(&self) -> StreamSet {
        StreamSet::ALL
    }
}

/// Moves each joint or node on its own, as a pose estimator's error does. `root_pos` stays.
///
/// No rotations could give such positions, so it refuses a clip that has any other stream.
#[derive(Clone, Debug, PartialEq)]
pub struct Jitter {
    pub(crate) space: Space,
    pub(crate) sigma: Param,
}

impl Jitter {
    /// On `joint_pos` or `node_pos`, with deviation `sigma` along each axis.
    pub fn new(space: Space, sigma: impl Into<Param>) -> Self {
        Self { space, sigma: sigma.into() }
    }

    fn check_clip(&self, clip: &Context<'_>) -> Result<(), Error> {
        Ok(clip.input().require(Stream::positions(self.space), self.name()).map(drop)?)
    }

    fn run(&self, clip: &mut Draft<'_>, sigma: f64, rng: &mut KeyedRng) -> Result<(), Error> {
        if sigma > 0.0 {
            clip.values_mut(Stream::positions(self.space))
                .iter_mut()
                .for_each(|value| *value += sigma * rng.normal());
        }
        Ok(())
    }
}

impl Step for Jitter {
    one_parameter!("jitter", sigma in 0.0..);

    fn streams(&self) -> StreamSet {
        StreamSet::of(&[Stream::RootPos, Stream::positions(self.space)])
    }
}
