//! Forward kinematics: local matrices across lanes, then one product per node.

use osteon_rotation::nalgebra::Matrix4;
use osteon_simd::Kernel;
use osteon_simd::prelude::*;
use osteon_simd::wide::{Element, Row, WIDTH, fill, load, store};
use osteon_skeleton::Node;

use super::Group;

pub(super) struct Forward<'a, T> {
    pub(super) nodes: &'a [Node],
    pub(super) pose: &'a [Group<T>],
    pub(super) out: &'a mut [Matrix4<T>],
}

/// The top three rows of `T·R·S`, column by column.
#[inline(always)]
fn local_matrices<T: Element, S: Simd>(simd: S, group: &Group<T>) -> [T::Wide<S>; 12] {
    let [tx, ty, tz, w, x, y, z, sx, sy, sz] = load::<T, S, 10>(simd, group);
    let (one, x2, y2, z2) = (fill::<T, S>(simd, 1.0), x + x, y + y, z + z);
    let (wx, wy, wz) = (w * x2, w * y2, w * z2);
    [
        (one - y.mul_add(y2, z * z2)) * sx,
        x.mul_add(y2, wz) * sx,
        x.mul_sub(z2, wy) * sx,
        x.mul_sub(y2, wz) * sy,
        (one - x.mul_add(x2, z * z2)) * sy,
        y.mul_add(z2, wx) * sy,
        x.mul_add(z2, wy) * sz,
        y.mul_sub(z2, wx) * sz,
        (one - x.mul_add(x2, y * y2)) * sz,
        tx,
        ty,
        tz,
    ]
}

#[inline(always)]
fn columns<T: Element, S: Simd>(simd: S, [x, y, z, origin]: &[[T; 4]; 4]) -> [T::Column<S>; 4] {
    [
        T::Column::load_array_ref(simd, x),
        T::Column::load_array_ref(simd, y),
        T::Column::load_array_ref(simd, z),
        T::Column::load_array_ref(simd, origin),
    ]
}

impl<T: Element> Kernel for Forward<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (o, l) = (T::nearest(0.0), T::nearest(1.0));
        let identity = [[l, o, o, o], [o, l, o, o], [o, o, l, o], [o, o, o, l]];
        let (mut locals, mut last) = ([Row::default(); 12], columns::<T, S>(simd, &identity));
        for (index, (group, nodes)) in self.pose.iter().zip(self.nodes.chunks(WIDTH)).enumerate() {
            store::<T, S, 12>(local_matrices(simd, group), &mut locals);
            // Hidden, so that each number is spread as it is loaded, and not by shuffles.
            let locals = std::hint::black_box(&locals).as_chunks::<3>().0;
            for (lane, node) in (0..WIDTH).zip(nodes) {
                let own = index * WIDTH + lane;
                let [x, y, z, origin] = match node.parent().map(|parent| parent.index()) {
                    // Most follow their parent, which then need not come back through memory.
                    Some(parent) if parent + 1 == own => last,
                    Some(parent) => columns::<T, S>(simd, &self.out[parent].data.0),
                    None => columns::<T, S>(simd, &identity),
                };
                let world = &mut self.out[own].data.0;
                for column in 0..4 {
                    let local = &locals[column];
                    let along_x = match column {
                        3 => x.mul_add(local[0].0[lane], origin),
                        _ => x * local[0].0[lane],
                    };
                    last[column] =
                        z.mul_add(local[2].0[lane], y.mul_add(local[1].0[lane], along_x));
                    last[column].store_array(&mut world[column]);
                }
            }
        }
    }
}
