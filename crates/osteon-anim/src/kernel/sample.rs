//! Interpolating between two keys of each sheet.

use osteon_simd::Kernel;
use osteon_simd::prelude::*;
use osteon_simd::wide::{Element, Row, Slerp, dot, fill, lerp, load};

use super::near::NearSlerp;
use super::{Block, Group, Sheet};
use crate::Interpolation;
use crate::clip::curve::{NEGLIGIBLE, Segment, hermite};

pub(super) struct Sample<'a, T> {
    pub(super) sheets: &'a [Sheet<T>],
    pub(super) time: f64,
    pub(super) out: &'a mut [Group<T>],
}

/// Writes the lanes that `block` animates.
#[inline(always)]
fn write<T: Element, S: Simd, const N: usize>(
    simd: S,
    block: &Block,
    mut values: [T::Wide<S>; N],
    out: &mut [Group<T>],
) {
    let rows = &mut out[block.group][block.row..][..N];
    if block.lanes != u8::MAX {
        let lanes = <T::Wide<S> as SimdBase<S>>::Mask::from_bitmask(simd, block.lanes.into());
        // Hidden, or the compiler makes masked stores, which are very slow on AMD's Zen 3.
        let kept = load::<T, S, N>(simd, std::hint::black_box(&*rows));
        for index in 0..N {
            values[index] = lanes.select(values[index], kept[index]);
        }
    }
    for index in 0..N {
        rows[index].store::<S>(values[index]);
    }
}

/// A spline between two keys, each of which is its value, in-tangent and out-tangent.
#[inline(always)]
fn spline<T: Element, S: Simd, const N: usize>(
    simd: S,
    from: &[Row<T>],
    to: &[Row<T>],
    weights: [f64; 4],
) -> [T::Wide<S>; N] {
    let mut sum = [fill::<T, S>(simd, 0.0); N];
    for (part, weight) in [from, &from[2 * N..], to, &to[N..]].into_iter().zip(weights) {
        let (part, weight) = (load::<T, S, N>(simd, part), fill::<T, S>(simd, weight));
        for index in 0..N {
            sum[index] = part[index].mul_add(weight, sum[index]);
        }
    }
    sum
}

/// `value` at unit length, or `fallback` at unit length where `value` is zero.
#[inline(always)]
fn normalized<T: Element, S: Simd>(
    simd: S,
    mut value: [T::Wide<S>; 4],
    fallback: [T::Wide<S>; 4],
) -> [T::Wide<S>; 4] {
    let usable = dot(value, value).simd_gt(fill::<T, S>(simd, NEGLIGIBLE * NEGLIGIBLE));
    for index in 0..4 {
        value[index] = usable.select(value[index], fallback[index]);
    }
    let factor = fill::<T, S>(simd, 1.0) / dot(value, value).sqrt();
    [value[0] * factor, value[1] * factor, value[2] * factor, value[3] * factor]
}

impl<T: Element> Kernel for Sample<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        for sheet in self.sheets {
            let segment = Segment::find(&sheet.times, self.time);
            let ((from_turns, from_vectors), (to_turns, to_vectors)) =
                (sheet.key(segment.key), sheet.key(segment.next));
            let parts = sheet.parts();
            // Closures here only slice: lane arithmetic must stay in this function's body.
            let turns = sheet.rotations.iter().enumerate().map(|(index, block)| {
                (block, &from_turns[index * 4 * parts..], &to_turns[index * 4 * parts..])
            });
            let vectors = sheet.vectors.iter().enumerate().map(|(index, block)| {
                (block, &from_vectors[index * 3 * parts..], &to_vectors[index * 3 * parts..])
            });
            match sheet.interpolation {
                Interpolation::Step => {
                    for (block, from, _) in turns {
                        write::<T, S, 4>(simd, block, load(simd, from), self.out);
                    }
                    for (block, from, _) in vectors {
                        write::<T, S, 3>(simd, block, load(simd, from), self.out);
                    }
                }
                Interpolation::Linear => {
                    let share = fill::<T, S>(simd, segment.share);
                    let (near, mut far) = (NearSlerp::<T, S>::new(simd, segment.share), None);
                    for (block, from, to) in turns {
                        let (a, b) = (load(simd, from), load(simd, to));
                        let turned = match (near.apply(simd, a, b, block.lanes), &far) {
                            (Some(turned), _) => turned,
                            (None, Some(far)) => Slerp::apply(far, simd, a, b),
                            _ => far.insert(Slerp::<T, S>::new(simd, share)).apply(simd, a, b),
                        };
                        write(simd, block, turned, self.out);
                    }
                    for (block, from, to) in vectors {
                        let (a, b) = (load::<T, S, 3>(simd, from), load::<T, S, 3>(simd, to));
                        let moved = [
                            lerp(a[0], b[0], share),
                            lerp(a[1], b[1], share),
                            lerp(a[2], b[2], share),
                        ];
                        write(simd, block, moved, self.out);
                    }
                }
                Interpolation::CubicSpline => {
                    let weights = hermite(segment.share, 1.0);
                    for (block, from, to) in turns {
                        let value = spline(simd, from, to, weights);
                        write(
                            simd,
                            block,
                            normalized::<T, S>(simd, value, load(simd, from)),
                            self.out,
                        );
                    }
                    for (block, from, to) in vectors {
                        write::<T, S, 3>(simd, block, spline(simd, from, to, weights), self.out);
                    }
                }
            }
        }
    }
}
