//! Three Euler angles a joint, whatever channels it has.

use osteon_rotation::nalgebra::UnitQuaternion;
use osteon_rotation::{EulerOrder, SignedAxis, from_axis_angle, to_euler};

use crate::{Document, Node};

/// (F, J, 3), in each joint's order. An angle with no channel is zero.
pub(super) fn radians(document: &Document, joints: &[&Node]) -> Vec<f64> {
    // Where each column goes, for the joints whose channels are the start of an Euler order.
    let (mut copies, mut composed) = (Vec::new(), Vec::new());
    for (index, joint) in joints.iter().enumerate() {
        match joint.euler_order() {
            Some(_) => copies.extend(
                joint.rotation_columns().zip(index * 3..).map(|((_, column), to)| (column, to)),
            ),
            None => composed.push(index),
        }
    }
    let mut angles = vec![0.0; document.frame_count() * joints.len() * 3];
    for (frame, out) in document.frames().zip(angles.chunks_exact_mut(joints.len() * 3)) {
        for &(column, to) in &copies {
            out[to] = frame[column].to_radians();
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
