//! Blending one pose into another, and adding one to another.

use osteon_simd::Kernel;
use osteon_simd::prelude::*;
use osteon_simd::wide::{Element, Row, Slerp, fill, lerp, load, product, store};

use super::{Group, ROTATION, SCALE, TRANSLATION};

/// How much of a pose each node takes: `overall`, times its lane of the mask.
#[derive(Clone, Copy)]
pub(crate) struct Weights<'a, T> {
    pub(crate) overall: f64,
    pub(crate) mask: Option<&'a [Row<T>]>,
}

pub(super) struct Blend<'a, T> {
    pub(super) other: &'a [Group<T>],
    pub(super) weights: Weights<'a, T>,
    pub(super) out: &'a mut [Group<T>],
}

#[inline(always)]
fn blend<T: Element, S: Simd>(
    simd: S,
    other: &Group<T>,
    share: T::Wide<S>,
    slerp: &Slerp<T, S>,
    out: &mut Group<T>,
) {
    for axis in 0..3 {
        for row in [TRANSLATION + axis, SCALE + axis] {
            out[row].store::<S>(lerp(out[row].load(simd), other[row].load(simd), share));
        }
    }
    let turned = slerp.apply(simd, load(simd, &out[ROTATION..]), load(simd, &other[ROTATION..]));
    store::<T, S, 4>(turned, &mut out[ROTATION..]);
}

impl<T: Element> Kernel for Blend<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let overall = fill::<T, S>(simd, self.weights.overall);
        let groups = self.out.iter_mut().zip(self.other);
        if let Some(mask) = self.weights.mask {
            for ((out, other), mask) in groups.zip(mask) {
                let share = overall * mask.load(simd);
                blend(simd, other, share, &Slerp::new(simd, share), out);
            }
        } else {
            let slerp = Slerp::new(simd, overall);
            for (out, other) in groups {
                blend(simd, other, overall, &slerp, out);
            }
        }
    }
}

pub(super) struct Add<'a, T> {
    pub(super) pose: &'a [Group<T>],
    pub(super) reference: &'a [Group<T>],
    pub(super) weights: Weights<'a, T>,
    pub(super) out: &'a mut [Group<T>],
}

impl<T: Element> Kernel for Add<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (zero, one) = (fill::<T, S>(simd, 0.0), fill::<T, S>(simd, 1.0));
        let groups = self.out.iter_mut().zip(self.pose).zip(self.reference);
        for (index, ((out, pose), reference)) in groups.enumerate() {
            let mut share = fill::<T, S>(simd, self.weights.overall);
            if let Some(mask) = self.weights.mask {
                share *= mask[index].load(simd);
            }
            for axis in 0..3 {
                let row = TRANSLATION + axis;
                let shift = pose[row].load(simd) - reference[row].load(simd);
                out[row].store::<S>(shift.mul_add(share, out[row].load(simd)));

                let row = SCALE + axis;
                let ratio = pose[row].load(simd) / reference[row].load(simd);
                let ratio = ratio.is_finite().select(ratio, one);
                out[row].store::<S>(out[row].load(simd) * lerp(one, ratio, share));
            }
            let [w, x, y, z] = load::<T, S, 4>(simd, &reference[ROTATION..]);
            let turn = product([w, -x, -y, -z], load(simd, &pose[ROTATION..]));
            let turn = Slerp::<T, S>::new(simd, share).apply(simd, [one, zero, zero, zero], turn);
            store::<T, S, 4>(product(load(simd, &out[ROTATION..]), turn), &mut out[ROTATION..]);
        }
    }
}
