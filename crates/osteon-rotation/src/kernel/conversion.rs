//! Converts a block in two passes, through quaternions in lanes.

use osteon_simd::groups::{check, load, store};
use osteon_simd::prelude::*;
use osteon_simd::{Kernel, LANES, Quat, prefetch};

use super::orders::OrderCycle;
use super::{BLOCK, decode, encode};
use crate::{Representation, RotationFormat};

/// A conversion under way. It remembers which joint comes next.
pub(crate) struct Conversion<'a> {
    from: Representation,
    to: Representation,
    copy: bool,
    from_orders: OrderCycle<'a>,
    to_orders: OrderCycle<'a>,
    /// Room for the sines and cosines of a block's Euler angles, cleared only once.
    halves: Option<[[[f64; LANES]; 3 * BLOCK / LANES]; 2]>,
}

impl<'a> Conversion<'a> {
    pub(crate) fn new(from: &'a RotationFormat, to: &'a RotationFormat) -> Self {
        Self {
            from: from.representation(),
            to: to.representation(),
            copy: from == to,
            from_orders: OrderCycle::new(from.euler_orders()),
            to_orders: OrderCycle::new(to.euler_orders()),
            halves: None,
        }
    }

    /// Converts up to [`BLOCK`] rotations, or gives the index of the first invalid one.
    pub(crate) fn next_block(&mut self, values: &[f64], out: &mut [f64]) -> Result<(), usize> {
        osteon_simd::run(Block { conversion: self, values, out })
    }

    #[inline(always)]
    fn decode<S: Simd>(
        &mut self,
        simd: S,
        values: &[f64],
        rotations: &mut [Quat<S>],
        out: &[f64],
    ) -> Result<(), usize> {
        let width = self.to.width();
        // One loop per representation keeps the choice out of the loop. Each is a function of its
        // own, or an unoptimised build would give them all one huge stack frame.
        macro_rules! each_group {
            (|$columns:ident| $decoded:expr) => {
                each_group!(values, |$columns, group| $decoded)
            };
            ($values:ident, |$columns:ident, $group:ident| $decoded:expr) => {
                simd.vectorize(
                    #[inline(always)]
                    || {
                        for ($group, rotation) in rotations.iter_mut().enumerate() {
                            // The next block's output arrives while this one's sums are done.
                            for line in 0..3 {
                                prefetch(simd, out, (BLOCK + $group * LANES) * width + 8 * line);
                            }
                            let $columns = load(simd, $values, $group);
                            let valid;
                            (*rotation, valid) = $decoded;
                            check(valid, $group)?;
                        }
                        Ok::<_, usize>(())
                    },
                )?
            };
        }
        match self.from {
            Representation::Euler => {
                #[expect(clippy::unnecessary_lazy_evaluations, reason = "the zeros are large")]
                let [sines, cosines] = self.halves.get_or_insert_with(|| [[[0.0; _]; _]; _]);
                simd.vectorize(
                    #[inline(always)]
                    || decode::halves(simd, values, [sines, cosines]),
                );
                let (sines, cosines) = (sines.as_flattened(), cosines.as_flattened());
                let (sines, cosines) = (&sines[..values.len()], &cosines[..values.len()]);
                if self.from_orders.varies() {
                    each_group!(sines, |columns, group| {
                        let orders = self.from_orders.next_group(simd);
                        decode::euler(columns, load(simd, cosines, group), &orders)
                    });
                } else {
                    let orders = self.from_orders.next_group(simd);
                    each_group!(sines, |columns, group| {
                        decode::euler(columns, load(simd, cosines, group), &orders)
                    });
                }
            }
            Representation::Quaternion => each_group!(|columns| Quat::new(columns).normalize()),
            Representation::SixD => each_group!(|columns| decode::six_d(columns)),
            Representation::SixDRows => each_group!(|columns| decode::six_d_rows(columns)),
            Representation::AxisAngle => each_group!(|columns| decode::axis_angle(columns)),
            Representation::Matrix => each_group!(|columns| decode::matrix(columns)),
        }
        // In a loop of its own, the processor overlaps many groups' roots and divisions.
        if matches!(self.from, Representation::SixD | Representation::SixDRows) {
            for rotation in rotations {
                *rotation = rotation.scale(rotation.dot(*rotation).sqrt().recip());
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn encode<S: Simd>(&mut self, simd: S, rotations: &[Quat<S>], out: &mut [f64]) {
        macro_rules! each_group {
            (|$rotation:ident| $encoded:expr) => {
                simd.vectorize(
                    #[inline(always)]
                    || {
                        for (group, &$rotation) in rotations.iter().enumerate() {
                            store($encoded, out, group);
                        }
                    },
                )
            };
        }
        match self.to {
            Representation::Euler => {
                each_group!(|q| encode::euler(q, self.to_orders.next_group(simd)))
            }
            Representation::Quaternion => each_group!(|q| encode::canonical(q).wxyz()),
            Representation::SixD => each_group!(|q| encode::six_d(q)),
            Representation::SixDRows => each_group!(|q| encode::six_d_rows(q)),
            Representation::AxisAngle => each_group!(|q| encode::axis_angle(q)),
            Representation::Matrix => each_group!(|q| q.to_matrix()),
        }
    }
}

struct Block<'a, 'b> {
    conversion: &'a mut Conversion<'b>,
    values: &'a [f64],
    out: &'a mut [f64],
}

impl Kernel for Block<'_, '_> {
    type Output = Result<(), usize>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let Self { conversion, values, out } = self;
        let mut rotations = [Quat::splat(simd, [0.0; 4]); BLOCK / LANES];
        let rotations = &mut rotations[..(values.len() / conversion.from.width()).div_ceil(LANES)];
        conversion.decode(simd, values, rotations, out)?;
        if conversion.copy {
            out.copy_from_slice(values);
        } else {
            conversion.encode(simd, rotations, out);
        }
        Ok(())
    }
}
