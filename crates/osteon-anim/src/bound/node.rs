//! One node's transform from the sheets, for root motion, which needs no whole pose.

use std::array::from_fn;

use osteon_rotation::nalgebra::UnitQuaternion;
use osteon_rotation::{Real, slerp};
use osteon_simd::wide::{Row, WIDTH};
use osteon_skeleton::Transform;

use crate::clip::curve::{NEGLIGIBLE, Segment, dot, hermite, unit};
use crate::kernel::{Block, Sheet, TRANSLATION};
use crate::{Interpolation, Pose};

fn normalized(wxyz: [f64; 4]) -> UnitQuaternion<f64> {
    UnitQuaternion::new_normalize(*unit(wxyz))
}

/// The start, start tangent, end and end tangent of the `index`th block. Only a spline has tangents.
fn ends<T: Real, const N: usize>(
    keys: [&[Row<T>]; 2],
    parts: usize,
    index: usize,
    lane: usize,
) -> [[f64; N]; 4] {
    [(0, 0), (0, 2), (1, 0), (1, 1)].map(|(key, part): (usize, usize)| {
        let rows = &keys[key][(index * parts + part % parts) * N..];
        from_fn(|axis| rows[axis].0[lane].widen())
    })
}

fn spline<const N: usize>(ends: [[f64; N]; 4], share: f64) -> [f64; N] {
    from_fn(|axis| dot(&ends.map(|part| part[axis]), &hermite(share, 1.0)))
}

pub(super) fn transform<T: Real>(
    sheets: &[Sheet<T>],
    still: &Pose<T>,
    node: usize,
    time: f64,
) -> Transform {
    let (mut local, lane) = (still.read(node).cast::<f64>(), node % WIDTH);
    let is_own = |(_, it): &(usize, &Block)| it.group == node / WIDTH && it.lanes >> lane & 1 == 1;
    local.rotation.renormalize();
    for sheet in sheets {
        let Segment { key, next, share, .. } = Segment::find(&sheet.times, time);
        let (before, after, parts) = (sheet.key(key), sheet.key(next), sheet.parts());
        if let Some((index, _)) = sheet.rotations.iter().enumerate().find(is_own) {
            let ends @ [from, _, to, _] = ends([before.0, after.0], parts, index, lane);
            local.rotation = match sheet.interpolation {
                Interpolation::Step => normalized(from),
                Interpolation::Linear => slerp(&normalized(from), &normalized(to), share),
                Interpolation::CubicSpline => match spline(ends, share) {
                    value if dot(&value, &value).sqrt() > NEGLIGIBLE => normalized(value),
                    _ => normalized(from),
                },
            };
        }
        for (index, block) in sheet.vectors.iter().enumerate().filter(is_own) {
            let ends @ [from, _, to, _] = ends::<T, 3>([before.1, after.1], parts, index, lane);
            let value = match sheet.interpolation {
                Interpolation::Step => from,
                Interpolation::Linear => from_fn(|at| from[at] + (to[at] - from[at]) * share),
                Interpolation::CubicSpline => spline(ends, share),
            };
            match block.row {
                TRANSLATION => local.translation = value.into(),
                _ => local.scale = value.into(),
            }
        }
    }
    local
}
