//! A joint's angles straight from its points, with one row in each lane.

use osteon_simd::prelude::*;
use osteon_simd::{Kernel, LANES, Lanes, Mask, Vec3, atan2, splat};

use crate::angle::TOO_SHORT;
use crate::table::Track;

/// The groups of rows that go through each of two loops in turn. One long loop would wait on its
/// divisions.
const GROUPS: usize = 16;

/// A segment's two ends.
pub(crate) type Ends<'a> = [&'a Track<'a>; 2];

#[derive(Clone, Copy)]
pub(crate) enum About<'a> {
    /// The included angle.
    Nothing,
    World([f64; 3]),
    Segment(Ends<'a>),
}

/// The angle from `a` to `b` in each row. `careful` gives it in rows where a squared length would
/// overflow or underflow.
pub(crate) fn angles(
    [a, b]: [Ends<'_>; 2],
    about: About<'_>,
    careful: &dyn Fn(usize) -> f64,
) -> Vec<f64> {
    osteon_simd::run(Angles { a, b, about, careful })
}

struct Angles<'a> {
    a: Ends<'a>,
    b: Ends<'a>,
    about: About<'a>,
    careful: &'a dyn Fn(usize) -> f64,
}

/// A coordinate from `row` on: zero for z in 2D, and a gap past the end.
#[inline(always)]
fn coordinate<S: Simd>(simd: S, track: &Track<'_>, axis: usize, row: usize) -> Lanes<S> {
    let Some(rest) = track.columns.get(axis).map(|column| &column[row..]) else {
        return splat(simd, 0.0);
    };
    if let Some(whole) = rest.first_chunk() {
        return Lanes::load_array(simd, *whole);
    }
    let mut padded = [f64::NAN; LANES];
    padded[..rest.len()].copy_from_slice(rest);
    Lanes::load_array(simd, padded)
}

/// The unit vector, and the lanes in which it is too long or too short to trust.
#[inline(always)]
fn direction<S: Simd>(simd: S, [from, to]: Ends<'_>, row: usize) -> (Vec3<S>, Mask<S>) {
    let mut along = [splat(simd, 0.0); 3];
    for (axis, along) in along.iter_mut().enumerate() {
        *along = coordinate(simd, to, axis, row) - coordinate(simd, from, axis, row);
    }
    let ([x, y, z], vector) = (along, Vec3::new(along));
    let length = vector.dot(vector).sqrt();
    (
        Vec3::new([x / length, y / length, z / length]),
        length.simd_lt(1e-150) | length.simd_gt(1e150),
    )
}

/// With no fused operations, so that equal vectors give exactly zero.
#[inline(always)]
fn cross<S: Simd>(u: Vec3<S>, v: Vec3<S>) -> Vec3<S> {
    Vec3::new([u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x])
}

/// The sine and cosine, in proportion; NaN where a vector lies along the axis.
#[inline(always)]
fn signed<S: Simd>(u: Vec3<S>, v: Vec3<S>, axis: Vec3<S>) -> [Lanes<S>; 2] {
    let (u, v) = (u - axis * u.dot(axis), v - axis * v.dot(axis));
    let along_axis = u.dot(u).simd_lt(TOO_SHORT) | v.dot(v).simd_lt(TOO_SHORT);
    let gap = splat(u.x.simd, f64::NAN);
    [along_axis.select(gap, cross(u, v).dot(axis)), along_axis.select(gap, u.dot(v))]
}

impl Kernel for Angles<'_> {
    type Output = Vec<f64>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Vec<f64> {
        let rows = self.a[0].columns[0].len();
        let mut out = Vec::with_capacity(rows.next_multiple_of(LANES));
        let mut block = [([splat(simd, 0.0); 2], 0); GROUPS];
        while out.len() < rows {
            let starts = (out.len()..rows).step_by(LANES);
            for (group, row) in block.iter_mut().zip(starts.clone()) {
                let (u, u_extreme) = direction(simd, self.a, row);
                let (v, v_extreme) = direction(simd, self.b, row);
                let mut extreme = u_extreme | v_extreme;
                let sides = match self.about {
                    About::Nothing => {
                        let normal = cross(u, v);
                        [normal.dot(normal).sqrt(), u.dot(v)]
                    }
                    About::World(axis) => signed(u, v, Vec3::splat(simd, axis)),
                    About::Segment(ends) => {
                        let (axis, axis_extreme) = direction(simd, ends, row);
                        extreme |= axis_extreme;
                        signed(u, v, axis)
                    }
                };
                *group = (sides, extreme.to_bitmask());
            }
            for (&([sine, cosine], extreme), row) in block.iter().zip(starts) {
                // Every gap is the same NaN, whatever sign the arithmetic left it.
                let angle = atan2(sine, cosine);
                let angle = angle.simd_eq(angle).select(angle, splat(simd, f64::NAN));
                out.extend_from_slice(&angle.to_array());
                if extreme != 0 {
                    for lane in (0..LANES).filter(|lane| extreme >> lane & 1 == 1) {
                        out[row + lane] = (self.careful)(row + lane);
                    }
                }
            }
        }
        out.truncate(rows);
        out
    }
}
