//! One property test for each bullet under `# Invariants`, of the same name.

mod anim;
mod augment;
#[cfg(feature = "bevy")]
mod bevy;
mod bodies;
mod bvh;
#[path = "../common/mod.rs"]
mod common;
mod dataset;
mod fit;
mod gait;
mod gltf;
mod ik;
mod measure;
mod motion;
mod pack;
mod precision;
mod quality;
mod retarget;
mod rotation;
mod samples;
mod sequence;
mod single_precision;
mod skeleton;
mod structure;
mod take;
mod tracks;

use proptest::test_runner::{Config, RngSeed};

/// Seeded, so that a failure repeats. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` search further.
fn config() -> Config {
    Config { rng_seed: RngSeed::Fixed(0x057e_0000), failure_persistence: None, ..Config::default() }
}
