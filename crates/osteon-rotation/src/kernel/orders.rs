//! Euler orders as lane masks, so that one group can hold joints of different orders.

use osteon_simd::prelude::*;
use osteon_simd::{LANES, Lanes, Mask, Vec3, load_rows};

use crate::EulerOrder;

/// Per order: its first axis, its second axis and its parity.
const TABLE: [[f64; 3]; 6] = {
    let mut table = [[0.0; 3]; 6];
    let mut n = 0;
    while n < table.len() {
        let order = EulerOrder::ALL[n];
        let [first, second, _] = order.axes();
        table[order as usize] = [first.index() as f64, second.index() as f64, order.parity()];
        n += 1;
    }
    table
};

/// Walks round the joints' orders.
pub(super) struct OrderCycle<'a> {
    orders: &'a [EulerOrder],
    next: usize,
}

impl<'a> OrderCycle<'a> {
    pub(super) fn new(orders: &'a [EulerOrder]) -> Self {
        let uniform = orders.windows(2).all(|pair| pair[0] == pair[1]);
        Self { orders: if uniform { &orders[..orders.len().min(1)] } else { orders }, next: 0 }
    }

    /// Whether the orders differ, so that each group needs its own masks.
    pub(super) fn varies(&self) -> bool {
        self.orders.len() > 1
    }

    #[inline(always)]
    pub(super) fn next_group<S: Simd>(&mut self, simd: S) -> Orders<S> {
        let mut rows = [&TABLE[0]; LANES];
        for row in &mut rows {
            *row = &TABLE[self.orders[self.next] as usize];
            self.next = if self.next + 1 == self.orders.len() { 0 } else { self.next + 1 };
        }
        let [first, second, parity] = load_rows(simd, rows);
        Orders {
            first: [first.simd_eq(0.0), first.simd_eq(1.0), first.simd_eq(2.0)],
            second: [second.simd_eq(0.0), second.simd_eq(1.0), second.simd_eq(2.0)],
            parity,
        }
    }
}

/// One order in each lane.
#[derive(Clone, Copy)]
pub(super) struct Orders<S: Simd> {
    /// Whether the first axis is x, y or z.
    first: [Mask<S>; 3],
    second: [Mask<S>; 3],
    pub(super) parity: Lanes<S>,
}

impl<S: Simd> Orders<S> {
    /// Takes components along the order's axes to x, y and z.
    #[inline(always)]
    pub(super) fn to_xyz(self, [a, b, c]: [Lanes<S>; 3]) -> Vec3<S> {
        Vec3 {
            x: self.first[0].select(a, self.second[0].select(b, c)),
            y: self.first[1].select(a, self.second[1].select(b, c)),
            z: self.first[2].select(a, self.second[2].select(b, c)),
        }
    }

    /// The inverse of [`Self::to_xyz`].
    #[inline(always)]
    pub(super) fn along_axes(self, Vec3 { x, y, z }: Vec3<S>) -> Vec3<S> {
        let (first, second) = (self.first, self.second);
        Vec3 {
            x: first[0].select(x, first[1].select(y, z)),
            y: second[0].select(x, second[1].select(y, z)),
            z: (first[0] | second[0]).select((first[1] | second[1]).select(z, y), x),
        }
    }
}
