//! Three Euler angles a joint, whatever channels it has.

use std::ops::Range;

use osteon_rotation::nalgebra::UnitQuaternion;
use osteon_rotation::{EulerOrder, SignedAxis, from_axis_angle, to_euler};

use crate::{Document, Node};

/// (F, J, 3), in each joint's order. An angle with no channel is zero.
pub(super) fn radians(document: &Document, joints: &[&Node]) -> Vec<f64> {
    // The joints whose channels are the start of an Euler order are copied, in runs of columns.
    let (mut runs, mut composed) = (Vec::<(Range<usize>, usize)>::new(), Vec::new());
    for (index, joint) in joints.iter().enumerate() {
        if joint.euler_order().is_none() {
            composed.push(index);
            continue;
        }
        for ((_, column), to) in joint.rotation_columns().zip(index * 3..) {
            match runs.last_mut() {
                Some((columns, start)) if columns.end == column && *start + columns.len() == to => {
                    columns.end += 1
                }
                _ => runs.push((column..column + 1, to)),
            }
        }
    }
    let mut angles = vec![0.0; document.frame_count() * joints.len() * 3];
    for (frame, out) in document.frames().zip(angles.chunks_exact_mut(joints.len() * 3)) {
        for (columns, start) in &runs {
            out[*start..]
                .iter_mut()
                .zip(&frame[columns.clone()])
                .for_each(|(angle, degrees)| *angle = degrees.to_radians());
        }
        for &index in &composed {
            let turns = joints[index].rotation_columns().map(|(axis, column)| {
                from_axis_angle(
                    (SignedAxis::from(axis).vector() * frame[column].to_radians()).into(),
                )
            });
            let rotation = turns.fold(UnitQuaternion::identity(), |outer, inner| outer * inner);
            out[index * 3..][..3].copy_from_slice(&to_euler(&rotation, EulerOrder::default()));
        }
    }
    angles
}
