//! Keyed randomness.

use rand::{Rng as _, RngExt as _};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;

/// A generator whose draws depend only on its key, never on the thread, rank or platform.
/// It is for augmentation and sampling, not for secrets.
///
/// ```
/// use osteon_motion::KeyedRng;
///
/// let (seed, epoch, sample) = (7, 0, 41);
/// assert_eq!(KeyedRng::new(seed, epoch, sample).uniform(), KeyedRng::new(7, 0, 41).uniform());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyedRng(Pcg64Mcg);

/// SplitMix64's step: a bijection in which every input bit reaches every output bit.
fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

impl KeyedRng {
    /// The generator of sample 0 in epoch 0.
    pub fn from_seed(seed: u64) -> Self {
        Self::new(seed, 0, 0)
    }

    /// The generator of one sample in one epoch.
    pub fn new(seed: u64, epoch: u64, sample: u64) -> Self {
        let half = |salt| {
            u128::from(
                [seed, epoch, sample].into_iter().fold(mix(salt), |hash, word| mix(hash ^ word)),
            )
        };
        Self(Pcg64Mcg::new(half(0) << 64 | half(1)))
    }

    /// 53 random bits, which even JSON keeps exactly, to seed another generator.
    #[inline]
    pub fn next_seed(&mut self) -> u64 {
        self.0.next_u64() >> 11
    }

    /// Uniform in [0, 1).
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        self.next_seed() as f64 / (1u64 << 53) as f64
    }

    /// Standard normal.
    #[inline]
    pub fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    /// Uniform in `0..bound`; 0 if `bound` is.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        // The bias, `bound` in 2⁶⁴, is far below what any sample could show.
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }
}
