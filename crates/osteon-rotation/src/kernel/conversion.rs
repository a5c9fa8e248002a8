//! Converts a block in two passes, through quaternions in lanes.

use osteon_simd::groups::{check, load, store};
use osteon_simd::prelude::*;
use osteon_simd::{Kernel, LANES, Quat};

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
}

impl<'a> Conversion<'a> {
    pub(crate) fn new(from: &'a RotationFormat, to: &'a RotationFormat) -> Self {
        Self {
            from: from.representation(),
            to: to.representation(),
            copy: from == to,
            from_orders: OrderCycle::new(from.euler_orders()),
            to_orders: OrderCycle::new(to.euler_orders()),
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
    ) -> Result<(), usize> {
        // One loop per representation keeps the choice out of the loop. Each is a function of its
        // own, or an unoptimised build would give them all one huge stack frame.
        macro_rules! each_group {
            (|$columns:ident| $decoded:expr) => {
                simd.vectorize(
                    #[inline(always)]
                    || {
                        for (group, rotation) in rotations.iter_mut().enumerate() {
                            let $columns = load(simd, values, group);
                            let valid;
                            (*rotation, valid) = $decoded;
                            check(valid, group)?;
                        }
                        Ok::<_, usize>(())
                    },
                )?
            };
        }
        match self.from {
            Representation::Euler if self.from_orders.varies() => {
                each_group!(|columns| decode::euler(columns, self.from_orders.next_group(simd)));
            }
            Representation::Euler => {
                let orders = self.from_orders.next_group(simd);
                each_group!(|columns| decode::euler(columns, orders));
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
        conversion.decode(simd, values, rotations)?;
        if conversion.copy {
            out.copy_from_slice(values);
        } else {
            conversion.encode(simd, rotations, out);
        }
        Ok(())
    }
}
