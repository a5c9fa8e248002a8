//! Uniform temporal sampling: a fixed number of frames, spread over a clip of any length.

use osteon_motion::{KeyedRng, checked_len};

use crate::Error;
use crate::error::nonzero;

/// Where a clip that is too short starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SampleMode {
    /// At a random frame.
    Train,
    /// At frame 0. Longer clips are still sampled at random, so for repeatable reads pass a fresh
    /// generator with a fixed seed.
    Test,
}

osteon_rotation::named_enum!(SampleMode, "sampling mode", { Train => "train", Test => "test", });

/// `length` indices into a clip of `frames` frames.
///
/// | clip | indices |
/// |---|---|
/// | shorter than `length` | consecutive, wrapping round to frame 0 |
/// | under twice `length` | consecutive, with single frames skipped at random |
/// | longer | one at random from each of `length` equal segments |
///
/// # Invariants
///
/// - `sampled_frames_increase`: with at least `length` frames, the indices strictly increase and
///   stay inside the clip; with fewer, each follows the one before, wrapping round.
///
/// # Errors
///
/// If `frames` or `length` is zero, or `length` is too large.
pub fn uniform_sample(
    frames: usize,
    length: usize,
    mode: SampleMode,
    rng: &mut KeyedRng,
) -> Result<Vec<usize>, Error> {
    nonzero("number of frames", frames)?;
    nonzero("length", checked_len(&[length])?)?;
    let steps = 0..length;
    Ok(if frames < length {
        let start = if mode == SampleMode::Train { rng.below(frames) } else { 0 };
        steps.map(|step| (start + step) % frames).collect()
    } else if frames < 2 * length {
        // Each of the `length + 1` places between samples is as likely as another to hold a gap.
        let (gaps, mut placed) = (frames - length, 0);
        steps
            .map(|step| {
                placed += usize::from(rng.below(length + 1 - step) < gaps - placed);
                step + placed
            })
            .collect()
    } else {
        let edge = |step: usize| (step as u128 * frames as u128 / length as u128) as usize;
        steps.map(|step| edge(step) + rng.below(edge(step + 1) - edge(step))).collect()
    })
}
