//! The loops of a frame, eight nodes at a time.

mod forward;
mod mix;
mod near;
mod sample;
mod sheet;

use std::any::Any;

pub(crate) use mix::Weights;
use osteon_rotation::Real;
use osteon_rotation::nalgebra::Matrix4;
use osteon_simd::run;
use osteon_simd::wide::Row;
use osteon_skeleton::Node;
pub(crate) use sheet::{Block, Sheet};

/// The local transforms of eight nodes, a row for each of their ten numbers.
pub(crate) type Group<T> = [Row<T>; 10];

/// Where each channel starts in a [`Group`]. Rotations are `[w, x, y, z]`.
pub(crate) const TRANSLATION: usize = 0;
pub(crate) const ROTATION: usize = 3;
pub(crate) const SCALE: usize = 7;

/// The kernels of one float type. Going through this table compiles them once, in this crate, and
/// keeps the lane types out of public bounds.
#[expect(clippy::type_complexity)]
pub(crate) struct Kernels<T> {
    /// Overwrites what the sheets animate with their values at a time.
    pub(crate) sample: fn(&[Sheet<T>], f64, &mut [Group<T>]),
    /// Moves the last pose towards the first.
    pub(crate) blend: fn(&[Group<T>], Weights<'_, T>, &mut [Group<T>]),
    /// Adds the first pose's difference from the second to the last.
    pub(crate) add: fn(&[Group<T>], &[Group<T>], Weights<'_, T>, &mut [Group<T>]),
    pub(crate) forward: fn(&[Node], &[Group<T>], &mut [Matrix4<T>]),
}

macro_rules! kernels {
    () => {
        Kernels {
            sample: |sheets, time, out| run(sample::Sample { sheets, time, out }),
            blend: |other, weights, out| run(mix::Blend { other, weights, out }),
            add: |pose, reference, weights, out| run(mix::Add { pose, reference, weights, out }),
            forward: |nodes, pose, out| run(forward::Forward { nodes, pose, out }),
        }
    };
}

static SINGLE: Kernels<f32> = kernels!();
static DOUBLE: Kernels<f64> = kernels!();

#[inline]
pub(crate) fn kernels<T: Real>() -> &'static Kernels<T> {
    let (single, double): (&dyn Any, &dyn Any) = (&SINGLE, &DOUBLE);
    single.downcast_ref().or(double.downcast_ref()).expect("`Real` is `f32` or `f64`")
}
