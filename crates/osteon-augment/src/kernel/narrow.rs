//! Noise and retiming of unit quaternions in `f32`, eight at a time. The draws are those of the
//! `f64` kernels, and a frame has at least [`EIGHT`] joints.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2};

use osteon_motion::KeyedRng;
use osteon_simd::Kernel;
use osteon_simd::prelude::*;
use osteon_simd::single::{
    EIGHT, Singles, Words, halves, load_fours, quarter_sin_cos, series, small_half_turn,
    store_fours,
};
use osteon_simd::wide::{Slerp, dot, product};

use super::spline;
use crate::FrameBlend;

/// Up to this deviation, a turn stays under the radian that the short series reach.
pub(crate) const MOST_SIGMA: f64 = 0.15;

type Quaternions = [[f32; 4]];

/// The first joint of each group of a frame. The last group overlaps the one before it.
#[inline(always)]
fn group_starts(joints: usize) -> impl Iterator<Item = usize> {
    (0..joints.div_ceil(EIGHT)).map(move |group| (group * EIGHT).min(joints - EIGHT))
}

#[inline(always)]
fn load<S: Simd>(simd: S, frame: &Quaternions, start: usize) -> [Singles<S>; 4] {
    load_fours(simd, frame[start..].first_chunk().expect("a whole group"))
}

#[inline(always)]
fn store<S: Simd>(columns: [Singles<S>; 4], frame: &mut Quaternions, start: usize) {
    store_fours(columns, frame[start..].first_chunk_mut().expect("a whole group"));
}

/// [`turn_each`](super::white::turn_each) in `f32`.
pub(crate) fn turn_each(rotations: &mut Vec<f32>, sigma: f64, rng: &mut KeyedRng) {
    let len = rotations.len();
    rotations.resize(len.next_multiple_of(2 * EIGHT * 4), 0.0);
    let groups = rotations.as_chunks_mut().0.as_chunks_mut().0;
    osteon_simd::run(TurnEach { groups, sigma: sigma as f32, rng });
    rotations.truncate(len);
}

struct TurnEach<'a> {
    /// An even number, since two share a vector of Box and Muller's draws.
    groups: &'a mut [[[f32; 4]; EIGHT]],
    sigma: f32,
    rng: &'a mut KeyedRng,
}

/// The groups that are turned in one pass.
const PASS: usize = 12;

/// A pass's random words, in fours. Each group has two fours for its axes and then one for its angles.
#[derive(Clone, Copy)]
struct Drawn([[u64; 4]; 3 * PASS]);

impl Drawn {
    #[inline(always)]
    fn draw(&mut self, four: usize, rng: &mut KeyedRng) {
        for lane in 0..4 {
            self.0[four][lane] = rng.next_seed();
        }
    }

    /// The top 27 and the bottom 32 bits of two fours.
    #[inline(always)]
    fn words<S: Simd>(&self, simd: S, low: usize, high: usize) -> [Words<S>; 2] {
        let [bottom, upper] = halves(simd, self.0[low], self.0[high]);
        [upper << 6 | bottom >> 26, bottom]
    }
}

/// The middle of the `bits`-bit fraction that `words` end with.
#[inline(always)]
fn fraction<S: Simd>(words: Words<S>, bits: u32) -> Singles<S> {
    let (count, step) = ((words & ((1 << bits) - 1)).cast_signed(), 1.0 / (1 << bits) as f32);
    count.to_float::<Singles<S>>().mul_add(step, step / 2.0)
}

/// −2 ln of a 27-bit [`fraction`].
#[inline(always)]
fn squared_radius<S: Simd>(words: Words<S>) -> Singles<S> {
    const ATANH: [f32; 4] = [4.0, 4.0 / 3.0, 4.0 / 5.0, 4.0 / 7.0];
    let share = fraction(words, 27);
    // The share is 2^exponent times a mantissa from √½ to √2, whose logarithm is 2 atanh(ratio).
    let shifted = share.to_bits() + (1f32.to_bits() - FRAC_1_SQRT_2.to_bits());
    let exponent = (shifted >> 23).cast_signed().to_float::<Singles<S>>() - 127.0;
    let mantissa = Singles::from_bits((shifted & ((1 << 23) - 1)) + FRAC_1_SQRT_2.to_bits());
    // Near 1, the share has lost the digits that its complement keeps.
    let short = exponent.simd_eq(0.0).select(fraction(!words, 27), -mantissa + 1.0);
    let ratio = short / (mantissa + 1.0);
    exponent.mul_add(-2.0 * LN_2, ratio * series(ratio * ratio, &ATANH))
}

#[inline(always)]
fn axis<S: Simd>([top, bottom]: [Words<S>; 2]) -> [Singles<S>; 3] {
    let height = top >> 1;
    let (above, below) = (fraction(height, 26), fraction(!height, 26));
    let across = (above * below).sqrt() * -4.0;
    let half_bearing = fraction(bottom, 26).mul_add(2.0, -1.0);
    let (sin, cos) = quarter_sin_cos(half_bearing);
    [cos.mul_sub(cos, 0.5) * across, sin * cos * across, above - below]
}

impl Kernel for TurnEach<'_> {
    type Output = ();

    // The processor overlaps more groups of several short loops than of one long one. Each draws a
    // third of the next pass's words, on integer units that would otherwise be idle.
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (zero, mut rng) = (Singles::splat(simd, 0.0), self.rng.clone());
        let [now, next] = &mut [Drawn([[0; 4]; _]); 2];
        let (mut now, mut next) = (now, next);
        let (mut angles, mut axes) = ([zero; PASS], [[zero; 3]; PASS]);
        (0..3 * PASS).for_each(|four| now.draw(four, &mut rng));
        for groups in self.groups.chunks_mut(PASS) {
            let count = groups.len().min(PASS);
            for pair in 0..count / 2 {
                let [top, bottom] = now.words(simd, 6 * pair + 2, 6 * pair + 5);
                (angles[2 * pair], angles[2 * pair + 1]) =
                    (squared_radius(top), fraction(bottom, 26));
                next.draw(pair, &mut rng);
            }
            for pair in 0..count / 2 {
                let radius = angles[2 * pair].sqrt() * self.sigma;
                let (sin, cos) = quarter_sin_cos(angles[2 * pair + 1]);
                let (by_cos, by_sin) = ((radius * cos).split(), (radius * sin).split());
                angles[2 * pair] = by_cos.0.combine(by_sin.0);
                angles[2 * pair + 1] = by_cos.1.combine(by_sin.1);
                next.draw(PASS / 2 + pair, &mut rng);
            }
            for (group, out) in axes[..count].iter_mut().enumerate() {
                *out = axis(now.words(simd, 3 * group, 3 * group + 1));
                next.draw(PASS + group, &mut rng);
            }
            for (group, rows) in groups[..count].iter_mut().enumerate() {
                let (angle, [x, y, z]) = (angles[group], axes[group]);
                let (ratio, w) = small_half_turn(angle * angle);
                let sin = ratio * angle;
                store_fours(product([w, x * sin, y * sin, z * sin], load_fours(simd, rows)), rows);
                next.draw(2 * PASS + group, &mut rng);
            }
            std::mem::swap(&mut now, &mut next);
        }
    }
}

/// [`wander`](spline::wander) in `f32`, from `rotations` into `out`.
pub(crate) struct Wander<'a> {
    pub(crate) rotations: &'a [f32],
    pub(crate) out: &'a mut [f32],
    pub(crate) joints: usize,
    pub(crate) spacing: f64,
    pub(crate) sigma: f64,
    pub(crate) rng: &'a mut KeyedRng,
}

impl Kernel for Wander<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { joints, rng, .. } = self;
        let (groups, scale) = (joints.div_ceil(EIGHT), self.sigma / 3f64.sqrt());
        // The four control points around the frame, by group, and how many have been drawn.
        let (mut points, mut drawn) = (vec![[[Singles::splat(simd, 0.0); 3]; 4]; groups], 0);
        let mut normals = vec![0.0; 3 * joints];
        let frames = self.rotations.as_chunks().0.chunks_exact(joints);
        let outs = self.out.as_chunks_mut().0.chunks_exact_mut(joints);
        for (frame, (rotations, out)) in frames.zip(outs).enumerate() {
            let at = frame as f64 / self.spacing;
            while drawn < at as usize + 4 {
                for joint in 0..joints {
                    for axis in 0..3 {
                        normals[axis * joints + joint] = (rng.normal() * scale) as f32;
                    }
                }
                for (start, around) in group_starts(joints).zip(&mut points) {
                    around.copy_within(1.., 0);
                    for (axis, point) in around[3].iter_mut().enumerate() {
                        *point =
                            Singles::from_slice(simd, &normals[axis * joints + start..][..EIGHT]);
                    }
                }
                drawn += 1;
            }
            let [a, b, c, d] = spline::weights(at.fract()).map(|weight| weight as f32);
            for (start, around) in group_starts(joints).zip(&points) {
                let mut error = around[0];
                for (axis, error) in error.iter_mut().enumerate() {
                    *error = error.mul_add(a, around[1][axis] * b)
                        + around[2][axis].mul_add(c, around[3][axis] * d);
                }
                let [x, y, z] = error;
                let (ratio, w) = small_half_turn(x.mul_add(x, y.mul_add(y, z * z)));
                let turn = [w, x * ratio, y * ratio, z * ratio];
                store(product(turn, load(simd, rotations, start)), out, start);
            }
        }
    }
}

/// Makes each frame of `out` a blend of two of `rotations`. Every `t` is from 0 to 1.
pub(crate) struct Retime<'a> {
    pub(crate) rotations: &'a [f32],
    pub(crate) out: &'a mut [f32],
    pub(crate) joints: usize,
    pub(crate) blends: &'a [FrameBlend],
}

/// Up to this 1 − cos of the angle between two quaternions, which is a turn of 32°, four terms
/// are exact to rounding.
const NEAR: f32 = 0.04;

/// sin(tθ)/sin θ as a power series in 1 − cos θ.
#[inline(always)]
fn weight_series(t: f32) -> [f32; 4] {
    let first = t * (1.0 - t * t) * (1.0 / 3.0);
    let second = first * (4.0 - t * t) * (1.0 / 10.0);
    [t, first, second, second * (9.0 - t * t) * (1.0 / 21.0)]
}

impl Kernel for Retime<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (joints, all) = (self.joints, self.rotations.as_chunks().0);
        let outs = self.out.as_chunks_mut().0.chunks_exact_mut(joints);
        for (&FrameBlend { from, to, t }, out) in self.blends.iter().zip(outs) {
            let (before, after) = (&all[from * joints..][..joints], &all[to * joints..][..joints]);
            let (for_a, for_b) = (weight_series((1.0 - t) as f32), weight_series(t as f32));
            for start in group_starts(joints) {
                let (a, b) = (load(simd, before, start), load(simd, after, start));
                let cos = dot(a, b);
                let short = Singles::splat(simd, 1.0) - cos.abs();
                let (of_a, of_b) = (series(short, &for_a), series(short, &for_b).copysign(cos));
                let mut blended = a;
                for n in 0..4 {
                    blended[n] = a[n].mul_add(of_a, b[n] * of_b);
                }
                let is_far = short.simd_gt(NEAR);
                if is_far.any_true() {
                    let far = Slerp::<f32, S>::new(simd, Singles::splat(simd, t as f32));
                    let far = far.apply(simd, a, b);
                    for n in 0..4 {
                        blended[n] = is_far.select(far[n], blended[n]);
                    }
                }
                store(blended, out, start);
            }
        }
    }
}
