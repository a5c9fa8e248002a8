//! Between 6D and quaternions in `f32`, eight at a time: what every training sample goes through.
//!
//! It takes only the usual rotations, and starts the result of any other with NaN.

use osteon_simd::prelude::*;
use osteon_simd::single::{EIGHT, Singles, load_fours, load_sixes, store_fours, store_sixes};
use osteon_simd::wide::dot;
use osteon_simd::{Kernel, prefetch};

use crate::Representation;

/// How far from orthonormal rounding to `f32` can leave a 6D rotation.
const ROUNDING: f32 = 4e-7;
/// Under this w, the sign of a quaternion takes more digits to choose.
const NEAR_HALF_TURN: f32 = 1e-6;
/// How far from 1 a quaternion's squared length may be.
const NEARLY_UNIT: f32 = 1e-4;

/// Whether every rotation was usual; `None` if there is no such conversion here.
pub(crate) fn narrow(
    values: &[f32],
    from: Representation,
    to: Representation,
    out: &mut [f32],
) -> Option<bool> {
    match (from, to) {
        (Representation::SixD, Representation::Quaternion) => {
            Some(in_eights(values, out, |rows, out| osteon_simd::run(FromSixD(rows, out))))
        }
        (Representation::Quaternion, Representation::SixD) => {
            Some(in_eights::<4, 6>(values, out, |groups, out| {
                let quaternions = groups.as_flattened().as_flattened();
                let (count, out) = (groups.len().max(1) * EIGHT, out.as_flattened_mut());
                let (stride, out) = (6 * count, out.as_flattened_mut());
                osteon_simd::run(ToSixD { quaternions, count, stride, out })
            }))
        }
        _ => None,
    }
}

type Groups<const W: usize> = [[[f32; W]; EIGHT]];

/// A last, short group is filled up with its first row.
fn in_eights<const A: usize, const B: usize>(
    values: &[f32],
    out: &mut [f32],
    convert: impl Fn(&Groups<A>, &mut Groups<B>) -> bool,
) -> bool {
    let (groups, rest) = values.as_chunks::<A>().0.as_chunks();
    let (out, rest_out) = out.as_chunks_mut::<B>().0.as_chunks_mut();
    let mut usual = convert(groups, out);
    if let Some(&first) = rest.first() {
        let (mut rows, mut last) = ([[first; EIGHT]], [[[0.0; B]; EIGHT]]);
        rows[0][..rest.len()].copy_from_slice(rest);
        usual &= convert(&rows, &mut last);
        rest_out.copy_from_slice(&last[0][..rest.len()]);
    }
    usual
}

#[inline(always)]
fn inner<S: Simd>(a: [Singles<S>; 3], b: [Singles<S>; 3], less: f32) -> Singles<S> {
    a[0].mul_add(b[0], a[1].mul_add(b[1], a[2].mul_sub(b[2], less)))
}

/// Shepperd's method: of the four multiples of a matrix's quaternion, one that is at least 2 long.
#[inline(always)]
fn long_multiple<S: Simd>([x, y, z]: [[Singles<S>; 3]; 3]) -> [Singles<S>; 4] {
    let (wx, wy, wz) = (y[2] - z[1], z[0] - x[2], x[1] - y[0]);
    let (xy, xz, yz) = (y[0] + x[1], z[0] + x[2], z[1] + y[2]);
    let is_w_or_z = z[2].simd_ge(0.0);
    let lead = is_w_or_z.select(x[0] + y[1], x[0] - y[1]);
    let (is_first, own) = (lead.simd_ge(0.0), lead.abs() + (z[2].abs() + 1.0));
    let (mut chosen, by_x) = ([own, wx, wy, wz], [wx, own, xy, xz]);
    let (by_y, by_z) = ([wy, xy, own, yz], [wz, xz, yz, own]);
    for n in 0..4 {
        chosen[n] = is_w_or_z
            .select(is_first.select(chosen[n], by_z[n]), is_first.select(by_x[n], by_y[n]));
    }
    chosen
}

struct FromSixD<'a>(&'a Groups<6>, &'a mut Groups<4>);

/// Groups between the two passes, each of which is short enough for the processor to overlap.
const PASS: usize = 16;
/// The values in a pass.
const AHEAD: usize = PASS * EIGHT * 6;

impl Kernel for FromSixD<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> bool {
        let (one, nan) = (Singles::splat(simd, 1.0), Singles::splat(simd, f32::NAN));
        let (mut multiples, mut all_usual) = ([[one; 4]; PASS], one.simd_eq(one));
        for (groups, out) in self.0.chunks(PASS).zip(self.1.chunks_mut(PASS)) {
            for (rows, multiple) in groups.iter().zip(&mut multiples) {
                // A window of a mapped shard is seldom in the cache. A group is three of its lines.
                for line in 0..3 {
                    prefetch(simd, rows.as_flattened(), AHEAD + 16 * line);
                }
                let [a, b, c, d, e, f] = load_sixes(simd, rows);
                let (x, y) = ([a, b, c], [d, e, f]);
                let mut usual = inner(x, x, 1.0).abs().simd_lt(ROUNDING)
                    & inner(y, y, 1.0).abs().simd_lt(ROUNDING)
                    & inner(x, y, 0.0).abs().simd_lt(ROUNDING);
                let z = [b.mul_sub(f, c * e), c.mul_sub(d, a * f), a.mul_sub(e, b * d)];
                // Most joints turn by under 120°, where this multiple of the quaternion is long.
                *multiple = [(a + e) + (z[2] + 1.0), f - z[1], z[0] - c, b - d];
                let is_short = multiple[0].simd_lt(1.0);
                if is_short.any_true() {
                    let long = long_multiple([x, y, z]);
                    for n in 0..4 {
                        multiple[n] = is_short.select(long[n], multiple[n]);
                    }
                    usual &= multiple[0].abs().simd_gt(NEAR_HALF_TURN);
                }
                multiple[0] = usual.select(multiple[0], nan);
                all_usual &= usual;
            }
            for (&multiple, out) in multiples.iter().zip(out) {
                let ([w, x, y, z], length) = (multiple, dot(multiple, multiple).sqrt());
                let scale = one.copysign(w) / length;
                store_fours([w * scale, x * scale, y * scale, z * scale], out);
            }
        }
        all_usual.all_true()
    }
}

/// Gives the lanes that were usual.
#[inline(always)]
fn to_six_d<S: Simd>(
    simd: S,
    rows: &[[f32; 4]; EIGHT],
    out: &mut [[f32; 6]; EIGHT],
) -> <Singles<S> as SimdBase<S>>::Mask {
    let [w, x, y, z] = load_fours(simd, rows);
    let squared = dot([w, x, y, z], [w, x, y, z]);
    let usual = (squared - 1.0).abs().simd_lt(NEARLY_UNIT);
    // This is 2 / squared, so near to 1.
    let twice = squared.mul_add(-2.0, 4.0);
    let (x2, y2, z2) = (x * twice, y * twice, z * twice);
    let (wz, level) = (w * z2, (-z).mul_add(z2, 1.0));
    let columns = [
        usual.select((-y).mul_add(y2, level), Singles::splat(simd, f32::NAN)),
        x.mul_add(y2, wz),
        x.mul_sub(z2, w * y2),
        x.mul_sub(y2, wz),
        (-x).mul_add(x2, level),
        y.mul_add(z2, w * x2),
    ];
    store_sixes(columns, out);
    usual
}

/// Rows of `count` quaternions, at least eight, into rows of `out` that start `stride` apart.
pub(crate) struct ToSixD<'a> {
    pub(crate) quaternions: &'a [f32],
    pub(crate) count: usize,
    pub(crate) stride: usize,
    pub(crate) out: &'a mut [f32],
}

impl Kernel for ToSixD<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> bool {
        let mut all_usual = Singles::splat(simd, 0.0).simd_eq(0.0);
        let rows = self.quaternions.as_chunks().0.chunks_exact(self.count);
        for (row, out) in rows.zip(self.out.chunks_mut(self.stride)) {
            let out = &mut out.as_chunks_mut().0[..self.count];
            let (groups, rest) = row.as_chunks();
            for (group, out) in groups.iter().zip(out.as_chunks_mut().0) {
                all_usual &= to_six_d(simd, group, out);
            }
            if let ([_, ..], Some(group), Some(out)) =
                (rest, row.last_chunk(), out.last_chunk_mut())
            {
                all_usual &= to_six_d(simd, group, out);
            }
        }
        all_usual.all_true()
    }
}
