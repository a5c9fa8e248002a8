//! FK with one frame in each lane.

use std::cell::Cell;

use osteon_rotation::{FloatsMut, Real};
use osteon_simd::prelude::*;
use osteon_simd::{Kernel, LANES, Lanes, Quat, Vec3, load_rows, prefetch, splat, store_rows};

use super::Frames;
use super::plan::{Parent, Plan};

const STACK_SLOTS: usize = 32;
/// How many frames ahead to fetch. Four rows at once defeat the processor's own guesses.
const AHEAD: usize = 2 * LANES;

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

/// The rows of each of the frames in the lanes.
#[inline(always)]
fn frame_rows<T, const W: usize>(
    values: &[T],
    rows: usize,
    frames: [usize; LANES],
) -> [&[[T; W]]; LANES] {
    let all = values.as_chunks::<W>().0;
    let [a, b, c, d] = frames;
    [
        &all[a * rows..][..rows],
        &all[b * rows..][..rows],
        &all[c * rows..][..rows],
        &all[d * rows..][..rows],
    ]
}

#[inline(always)]
fn gather<S: Simd, T: Real, const W: usize>(
    simd: S,
    frames: [&[[T; W]]; LANES],
    row: usize,
) -> [Lanes<S>; W] {
    let mut wide = [[0.0; W]; LANES];
    for lane in 0..LANES {
        for (wide, value) in wide[lane].iter_mut().zip(frames[lane][row]) {
            *wide = value.widen();
        }
    }
    load_rows(simd, wide.each_ref())
}

impl<T: Real> Kernel for Positions<'_, T> {
    type Output = Result<(), (usize, usize)>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        // A copy of the loop for each case leaves the usual one more registers.
        match self.frames.offsets {
            Some(_) => self.each_group::<S, true>(simd),
            None => self.each_group::<S, false>(simd),
        }
    }
}

impl<T: Real> Positions<'_, T> {
    #[inline(always)]
    fn each_group<S: Simd, const OFFSETS: bool>(self, simd: S) -> Result<(), (usize, usize)> {
        let Self { plan, joints, frames, out } = self;
        let origin = (Quat::splat(simd, [1.0, 0.0, 0.0, 0.0]), Vec3::splat(simd, [0.0; 3]));
        let (mut stack, mut heap) = ([origin; STACK_SLOTS], Vec::new());
        if plan.slots > STACK_SLOTS {
            heap.resize(plan.slots, origin);
        }
        let slots = if heap.is_empty() { &mut stack[..] } else { &mut heap[..] };
        let (count, vertices) = (frames.count(), plan.steps.len());
        // Lanes may share a frame, so they share the output.
        let out = Cell::from_mut(out.as_chunks_mut::<3>().0).as_slice_of_cells();
        let quaternions = frames.rotations.as_chunks::<4>().0;

        for first in (0..count).step_by(LANES) {
            // A short last group repeats the last frame.
            let last = count - 1;
            let lanes = [first, last.min(first + 1), last.min(first + 2), last.min(first + 3)];
            let rotations = frame_rows::<T, 4>(frames.rotations, joints, lanes);
            let offsets = frames.offsets.filter(|_| OFFSETS);
            let offsets = offsets.map(|offsets| frame_rows::<T, 3>(offsets, joints, lanes));
            let rows = lanes.map(|frame| &out[frame * vertices..][..vertices]);
            let root = Vec3::new(gather(simd, frame_rows(frames.root_pos, 1, lanes), 0));
            let (mut rotation, mut position) = (origin.0, root);

            for (vertex, step) in plan.steps.iter().enumerate() {
                // Each step asks for its share of a later group, which is two lines of each array.
                for row in [vertex * LANES, vertex * LANES + LANES / 2] {
                    prefetch(simd, quaternions, (first + AHEAD) * joints + row);
                    prefetch(simd, out, (first + AHEAD) * vertices + row);
                }
                if vertex > 0 {
                    match step.parent {
                        Parent::Previous => {}
                        Parent::Slot(slot) => (rotation, position) = slots[slot],
                        Parent::World => (rotation, position) = origin,
                    }
                    if let (Some(offsets), Some(joint)) = (offsets, step.joint) {
                        let offset = Vec3::new(gather(simd, offsets, joint));
                        position = rotation.rotate_from(position, offset * splat(simd, step.scale));
                    } else if step.shifts {
                        position = rotation.rotate_from(position, Vec3::splat(simd, step.offset));
                    }
                }
                for (row, [x, y, z]) in rows.into_iter().zip(store_rows(position.xyz())) {
                    row[vertex].set([T::narrow(x), T::narrow(y), T::narrow(z)]);
                }
                if let Some(joint) = step.turning {
                    let (local, valid) = Quat::new(gather(simd, rotations, joint)).normalize();
                    if !valid.all_true() {
                        return Err((lanes[valid.to_bitmask().trailing_ones() as usize], joint));
                    }
                    rotation = rotation * local;
                    if let Some(slot) = step.own_slot {
                        slots[slot] = (rotation, position);
                    }
                }
            }
        }
        Ok(())
    }
}
