//! FK with one frame in each lane: four of `f64`, or eight of `f32`.
//!
//! Each group of frames takes three short loops, for rotations, positions and output. One long loop
//! would run out of registers, and wait on each joint's parent.

use std::cell::Cell;

use osteon_rotation::{FloatsMut, Real};
use osteon_simd::prelude::*;
use osteon_simd::wide::{dot, product};
use osteon_simd::{Kernel, Quads, prefetch};

use super::Frames;
use super::plan::Plan;

/// The vertices that the stack has room for. Most rigs need only clear the lesser.
const ROOM: [usize; 2] = [40, 256];
/// How many groups ahead to fetch. Several rows at once defeat the processor's own guesses.
const AHEAD: usize = 2;

/// Fills `out`, or gives the frame and joint of an invalid quaternion. Lengths are already checked.
pub(super) fn positions<T: Real>(
    plan: &Plan,
    joints: usize,
    frames: Frames<'_, T>,
    out: &mut [T],
) -> Result<(), (usize, usize)> {
    fn retyped<'a, T: Real, U: Real>(frames: Frames<'a, T>) -> Frames<'a, U> {
        let same = |values: &'a [T]| U::from_floats(T::floats(values)).expect("`U` is `T`");
        Frames {
            root_pos: same(frames.root_pos),
            rotations: same(frames.rotations),
            offsets: frames.offsets.map(same),
        }
    }
    match T::floats_mut(out) {
        FloatsMut::F32(out) => run_f32(Positions { plan, joints, frames: retyped(frames), out }),
        FloatsMut::F64(out) => run_f64(Positions { plan, joints, frames: retyped(frames), out }),
    }
}

// These two are not generic, so the kernel is compiled here and not in every caller.
fn run_f32(kernel: Positions<'_, f32>) -> Result<(), (usize, usize)> {
    osteon_simd::run(kernel)
}

fn run_f64(kernel: Positions<'_, f64>) -> Result<(), (usize, usize)> {
    osteon_simd::run(kernel)
}

struct Positions<'a, T> {
    plan: &'a Plan,
    joints: usize,
    frames: Frames<'a, T>,
    out: &'a mut [T],
}

impl Kernel for Positions<'_, f32> {
    type Output = Result<(), (usize, usize)>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        self.each_group::<S, 8>(simd)
    }
}

impl Kernel for Positions<'_, f64> {
    type Output = Result<(), (usize, usize)>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        self.each_group::<S, 4>(simd)
    }
}

/// The `len` values of each of `frames`.
#[inline(always)]
fn frame_rows<T, const N: usize>(values: &[T], len: usize, frames: [usize; N]) -> [&[T]; N] {
    let mut rows = [&values[..len]; N];
    for lane in 0..N {
        rows[lane] = &values[frames[lane] * len..][..len];
    }
    rows
}

/// Four numbers of each row, from `start` on.
#[inline(always)]
fn gather<S: Simd, T: Quads<N>, const N: usize>(
    simd: S,
    rows: &[&[T]; N],
    start: usize,
) -> [T::Full<S>; 4] {
    let mut quads = [&rows[0][start..start + 4].as_chunks().0[0]; N];
    for lane in 0..N {
        quads[lane] = &rows[lane][start..start + 4].as_chunks().0[0];
    }
    T::to_lanes(simd, quads)
}

/// The quaternions at unit length, or the first lane whose length is not finite or at most 1e-12.
#[inline(always)]
fn normalized<S: Simd, T: Quads<N>, const N: usize>(
    simd: S,
    mut q: [T::Full<S>; 4],
) -> Result<[T::Full<S>; 4], usize> {
    let one = T::Full::splat(simd, T::nearest(1.0));
    // Most are as near unit as scaling would leave them.
    let is_unit = (dot(q, q) - one).abs().simd_le(T::nearest((2.0 * T::EPSILON).max(4e-15)));
    if is_unit.all_true() {
        return Ok(q);
    }
    // The square of a long one would overflow `f32`.
    let shrink = dot(q, q).simd_gt(T::nearest(1e30)).select(one * T::nearest(1e-25), one);
    q = [q[0] * shrink, q[1] * shrink, q[2] * shrink, q[3] * shrink];
    let squared = dot(q, q);
    let valid = squared.simd_gt(T::nearest(1e-24)) & squared.simd_lt(T::nearest(f64::INFINITY));
    if !valid.all_true() {
        return Err(valid.to_bitmask().trailing_ones() as usize);
    }
    let factor = is_unit.select(one, one / squared.sqrt());
    Ok([q[0] * factor, q[1] * factor, q[2] * factor, q[3] * factor])
}

/// `origin` plus the rotated `point`, rounded once at the size of `origin`.
#[inline(always)]
fn moved<S: Simd, V: SimdFloat<S>>(origin: [V; 3], [w, x, y, z]: [V; 4], point: [V; 3]) -> [V; 3] {
    let [a, b, c] = [point[0] + point[0], point[1] + point[1], point[2] + point[2]];
    let t = [y.mul_sub(c, z * b), z.mul_sub(a, x * c), x.mul_sub(b, y * a)];
    [
        origin[0] + y.mul_sub(t[2], z.mul_sub(t[1], w.mul_add(t[0], point[0]))),
        origin[1] + z.mul_sub(t[0], x.mul_sub(t[2], w.mul_add(t[1], point[1]))),
        origin[2] + x.mul_sub(t[1], y.mul_sub(t[0], w.mul_add(t[2], point[2]))),
    ]
}

/// Asks for a later group's input and output, an even share at each step of this group's loops.
/// Asking in bursts would stall the processor.
struct Ahead<'a, T> {
    rotations: &'a [T],
    out: &'a [Cell<T>],
    /// For the rotations and for the output.
    next: [usize; 2],
    shares: [usize; 2],
}

impl<T> Ahead<'_, T> {
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S) {
        prefetch(simd, self.rotations, self.next[0]);
        prefetch(simd, self.out, self.next[1]);
        self.next = [self.next[0] + self.shares[0], self.next[1] + self.shares[1]];
    }
}

/// Writes each lane of `columns` to its row.
#[inline(always)]
fn scatter<S: Simd, T: Quads<N>, const N: usize>(
    simd: S,
    columns: &[T::Full<S>],
    rows: [&[Cell<T>]; N],
    ahead: &mut Ahead<'_, T>,
) {
    let (quads, rest) = columns.as_chunks::<4>();
    for (index, &quad) in quads.iter().enumerate() {
        ahead.step(simd);
        let values = T::to_rows::<S>(quad);
        for lane in 0..N {
            let cells = &rows[lane].as_chunks::<4>().0[index];
            for column in 0..4 {
                cells[column].set(values[lane][column]);
            }
        }
    }
    for (column, values) in (4 * quads.len()..).zip(rest) {
        for (lane, row) in rows.iter().enumerate() {
            row[column].set(values.as_array()[lane]);
        }
    }
}

impl<T> Positions<'_, T> {
    #[inline(always)]
    fn each_group<S: Simd, const N: usize>(self, simd: S) -> Result<(), (usize, usize)>
    where
        T: Quads<N>,
    {
        let Self { plan, joints, frames, out } = self;
        let (count, vertices) = (frames.root_pos.len() / 3, plan.places.len() + 1);
        let zero = T::Full::<S>::splat(simd, T::nearest(0.0));
        let (mut small, mut large, mut heap);
        let room: &mut [T::Full<S>] = if vertices <= ROOM[0] {
            small = [zero; 7 * (ROOM[0] + 1)];
            &mut small
        } else if vertices <= ROOM[1] {
            large = [zero; 7 * (ROOM[1] + 1)];
            &mut large
        } else {
            heap = vec![zero; 7 * (vertices + 1)];
            &mut heap
        };
        let (positions, turns) = room.split_at_mut(3 * (vertices + 1));
        let (positions, turns) = (positions.as_chunks_mut::<3>().0, turns.as_chunks_mut::<4>().0);
        turns[0][0] = T::Full::splat(simd, T::nearest(1.0));
        // Lanes may share a frame, so they share the output.
        let out = Cell::from_mut(out).as_slice_of_cells();
        let steps = (plan.turns.len() + plan.places.len() + 3 * vertices / 4).max(1);
        let widths = [4 * joints, 3 * vertices];
        let shares = widths.map(|width| (N * width).div_ceil(steps));

        for first in (0..count).step_by(N) {
            // A short last group repeats the last frame.
            let mut lanes = [0; N];
            for (lane, frame) in lanes.iter_mut().enumerate() {
                *frame = (first + lane).min(count - 1);
            }
            let rotations = frame_rows(frames.rotations, 4 * joints, lanes);
            let next = widths.map(|width| (first + AHEAD * N) * width);
            let mut ahead = Ahead { rotations: frames.rotations, out, next, shares };
            for (index, turn) in plan.turns.iter().enumerate() {
                ahead.step(simd);
                let local = normalized::<S, T, N>(simd, gather(simd, &rotations, 4 * turn.joint))
                    .map_err(|lane| (first + lane, turn.joint))?;
                turns[index + 1] = product(turns[turn.above], local);
            }

            for (lane, root) in frame_rows(frames.root_pos, 3, lanes).into_iter().enumerate() {
                for axis in 0..3 {
                    positions[1][axis].as_mut_array()[lane] = root[axis];
                }
            }
            let offsets = frames.offsets.map(|offsets| frame_rows(offsets, 3 * joints, lanes));
            for place in &plan.places {
                ahead.step(simd);
                let offset = if let (Some(offsets), Some(joint)) = (&offsets, place.joint) {
                    let [_, x, y, z] = gather(simd, offsets, 3 * joint - 1);
                    let scale = T::nearest(place.scale);
                    [x * scale, y * scale, z * scale]
                } else if let Some([x, y, z]) = place.offset {
                    let [x, y, z] = [T::nearest(x), T::nearest(y), T::nearest(z)];
                    [T::Full::splat(simd, x), T::Full::splat(simd, y), T::Full::splat(simd, z)]
                } else {
                    positions[place.vertex] = positions[place.parent];
                    continue;
                };
                positions[place.vertex] = moved(positions[place.parent], turns[place.turn], offset);
            }
            let columns = &positions[1..].as_flattened()[..3 * vertices];
            scatter::<S, T, N>(simd, columns, frame_rows(out, 3 * vertices, lanes), &mut ahead);
        }
        Ok(())
    }
}
