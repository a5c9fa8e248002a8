//! Eight rotations of `f32` at once: transposes between rows and lanes, and short series.

use std::f32::consts::FRAC_PI_2;

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, u32x8, u64x2};

/// How many rows a kernel handles at once.
pub const EIGHT: usize = 8;

/// One `f32` in each of eight lanes.
pub type Singles<S> = f32x8<S>;

/// One `u32` in each of eight lanes.
pub type Words<S> = u32x8<S>;

/// The low and the high 32 bits of eight words.
#[inline(always)]
pub fn halves<S: Simd>(simd: S, [a, b, c, d]: [u64; 4], [e, f, g, h]: [u64; 4]) -> [Words<S>; 2] {
    let first = u64x2::load_array(simd, [a, b]).combine(u64x2::load_array(simd, [e, f]));
    let second = u64x2::load_array(simd, [c, d]).combine(u64x2::load_array(simd, [g, h]));
    let (low, high) = shuffle::<S, false>(first.bitcast(), second.bitcast());
    [low.to_bits(), high.to_bits()]
}

/// Within each half: the even numbers of `a` and `b` and then the odd ones or, if `ZIP`, the inverse.
#[inline(always)]
fn shuffle<S: Simd, const ZIP: bool>(a: Singles<S>, b: Singles<S>) -> (Singles<S>, Singles<S>) {
    // The portable way splits the halves apart, which doubles the work on AVX2.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = a.simd.level().as_avx2() {
        let (simd, a, b) = (a.simd, a.to_array(), b.to_array());
        let (a, b) = (Singles::load_array(avx2, a), Singles::load_array(avx2, b));
        let (a, b) = shuffle_avx2::<ZIP>(avx2, a, b);
        return (Singles::load_array(simd, a.to_array()), Singles::load_array(simd, b.to_array()));
    }
    let (a, b) = (a.split(), b.split());
    let (low, high) = match ZIP {
        true => (a.0.interleave(b.0), a.1.interleave(b.1)),
        false => (a.0.deinterleave(b.0), a.1.deinterleave(b.1)),
    };
    (low.0.combine(high.0), low.1.combine(high.1))
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn shuffle_avx2<const ZIP: bool>(
        avx2: Avx2,
        a: Singles<fearless_simd::Avx2>,
        b: Singles<fearless_simd::Avx2>,
    ) -> (Singles<fearless_simd::Avx2>, Singles<fearless_simd::Avx2>) {
        use std::arch::x86_64::{_mm256_shuffle_ps, _mm256_unpackhi_ps, _mm256_unpacklo_ps};
        let (a, b) = (a.into(), b.into());
        let (a, b) = match ZIP {
            true => (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b)),
            false => {
                (_mm256_shuffle_ps::<0b1000_1000>(a, b), _mm256_shuffle_ps::<0b1101_1101>(a, b))
            }
        };
        (a.simd_into(avx2), b.simd_into(avx2))
    }
);

/// The first half of `rows` in the low halves of N vectors, and the second in the high halves.
#[inline(always)]
fn load_halves<S: Simd, const N: usize>(simd: S, rows: &[[f32; N]; EIGHT]) -> [Singles<S>; N] {
    let (fours, mut all) = (rows.as_flattened().as_chunks().0, [Singles::splat(simd, 0.0); N]);
    for n in 0..N {
        all[n] = f32x4::load_array(simd, fours[n]).combine(f32x4::load_array(simd, fours[N + n]));
    }
    all
}

#[inline(always)]
fn store_halves<S: Simd, const N: usize>(all: [Singles<S>; N], rows: &mut [[f32; N]; EIGHT]) {
    let fours = rows.as_flattened_mut().as_chunks_mut::<4>().0;
    for n in 0..N {
        let (low, high) = all[n].split();
        low.store_array(&mut fours[n]);
        high.store_array(&mut fours[N + n]);
    }
}

/// Transposes the low halves as one 4×4 block, and the high halves as another.
#[inline(always)]
pub(crate) fn transpose<S: Simd>([a, b, c, d]: [Singles<S>; 4]) -> [Singles<S>; 4] {
    let (ab, cd) = (shuffle::<S, false>(a, b), shuffle::<S, false>(c, d));
    let (even, odd) = (shuffle::<S, false>(ab.0, cd.0), shuffle::<S, false>(ab.1, cd.1));
    [even.0, odd.0, even.1, odd.1]
}

/// Puts each row in a lane, giving one vector per column.
#[inline(always)]
pub fn load_fours<S: Simd>(simd: S, rows: &[[f32; 4]; EIGHT]) -> [Singles<S>; 4] {
    transpose(load_halves(simd, rows))
}

/// The inverse of [`load_fours`].
#[inline(always)]
pub fn store_fours<S: Simd>(columns: [Singles<S>; 4], rows: &mut [[f32; 4]; EIGHT]) {
    store_halves(transpose(columns), rows);
}

/// Puts each row in a lane, giving one vector per column.
#[inline(always)]
pub fn load_sixes<S: Simd>(simd: S, rows: &[[f32; 6]; EIGHT]) -> [Singles<S>; 6] {
    let [a, b, c, d, e, f] = load_halves(simd, rows);
    let (p, q, r) = (shuffle::<S, true>(a, d), shuffle::<S, true>(b, e), shuffle::<S, true>(c, f));
    let (ab, cd, ef) =
        (shuffle::<S, true>(p.0, q.1), shuffle::<S, true>(p.1, r.0), shuffle::<S, true>(q.0, r.1));
    [ab.0, ab.1, cd.0, cd.1, ef.0, ef.1]
}

/// The inverse of [`load_sixes`].
#[inline(always)]
pub fn store_sixes<S: Simd>([a, b, c, d, e, f]: [Singles<S>; 6], rows: &mut [[f32; 6]; EIGHT]) {
    let (ab, cd, ef) =
        (shuffle::<S, false>(a, b), shuffle::<S, false>(c, d), shuffle::<S, false>(e, f));
    let (p, q) = (shuffle::<S, false>(ab.0, cd.0), shuffle::<S, false>(ef.0, ab.1));
    let r = shuffle::<S, false>(cd.1, ef.1);
    store_halves([p.0, q.0, r.0, p.1, q.1, r.1], rows);
}

/// The polynomial with these coefficients, lowest first.
#[inline(always)]
pub fn series<S: Simd>(x: Singles<S>, coefficients: &[f32]) -> Singles<S> {
    let mut sum = Singles::splat(x.simd, coefficients[coefficients.len() - 1]);
    for index in (0..coefficients.len() - 1).rev() {
        sum = sum.mul_add(x, coefficients[index]);
    }
    sum
}

/// Taylor's terms of sin(x · scale)/x if `odd`, or else of cos(x · scale), in x².
const fn taylor<const N: usize>(scale: f64, odd: bool) -> [f32; N] {
    let (mut terms, mut n) = ([0.0; N], 0);
    let (mut term, mut power) = if odd { (scale, 1.0) } else { (1.0, 0.0) };
    while n < N {
        terms[n] = term as f32;
        term *= -scale * scale / ((power + 1.0) * (power + 2.0));
        (power, n) = (power + 2.0, n + 1);
    }
    terms
}

/// Sine and cosine of up to one quarter-turn either way.
#[inline(always)]
pub fn quarter_sin_cos<S: Simd>(quarters: Singles<S>) -> (Singles<S>, Singles<S>) {
    const SIN: [f32; 6] = taylor(FRAC_PI_2 as f64, true);
    const COS: [f32; 7] = taylor(FRAC_PI_2 as f64, false);
    let squared = quarters * quarters;
    (quarters * series(squared, &SIN), series(squared, &COS))
}

/// sin(θ/2)/θ and cos(θ/2) from θ², for θ of up to a radian.
#[inline(always)]
pub fn small_half_turn<S: Simd>(squared: Singles<S>) -> (Singles<S>, Singles<S>) {
    const SIN: [f32; 4] = taylor(0.5, true);
    const COS: [f32; 4] = taylor(0.5, false);
    (series(squared, &SIN), series(squared, &COS))
}
