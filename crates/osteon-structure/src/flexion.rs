//! Angles that are positive in flexion, whichever way the body faces.

use crate::angle::{signed, unsigned};
use crate::nalgebra::Vector3;
use crate::structure::{Flexion, Joint, Structure};

/// No hinge bends further backward than the first of these, in radians. From the second on, a bend
/// is flexion in whatever plane it lies.
const BACKWARD: [f64; 2] = [0.61, 0.87];
/// A limb is out to the side when the cosine between it and the axis is in this range or beyond.
const SIDEWAYS: [f64; 2] = [0.5, 0.8];
/// In 2D, the rows on each side that have a say in which way the body faces.
const NEIGHBOURS: usize = 5;
/// In 3D, the mean evidence below which the data is taken to be a mirror image.
const MIRRORED: f64 = -0.3;

/// The directions of a joint's two segments and its axis, in one row.
pub(crate) type Directions<'a> = &'a dyn Fn(usize, usize) -> [Vector3<f64>; 3];

fn ramp(value: f64, [from, to]: [f64; 2]) -> f64 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

/// The whole bend, which counts as backward only where it is small and its plane shows that.
fn hinge(a: Vector3<f64>, b: Vector3<f64>, axis: Vector3<f64>) -> f64 {
    let (bend, in_plane) = (unsigned(a, b), a.cross(&b).normalize().dot(&axis));
    if in_plane.is_nan() {
        return bend;
    }
    let surely_forward = ramp(bend, BACKWARD).max(ramp(a.dot(&axis).abs(), SIDEWAYS));
    bend * (surely_forward + (1.0 - surely_forward) * (2.0 * in_plane).clamp(-1.0, 1.0))
}

impl Joint {
    pub(crate) fn sign(&self) -> f64 {
        if self.is_reversed() { -1.0 } else { 1.0 }
    }
}

impl Structure {
    /// In each row, 1 if the flexion joints bend as their axes say, and −1 if the other way: a body
    /// in 2D that faces the other way, or 3D data with left-handed axes.
    ///
    /// Knees and elbows bend one way only, and feet and noses point forward.
    pub(crate) fn handedness(&self, flat: bool, rows: usize, at: Directions<'_>) -> Vec<f64> {
        let joints = self.joints().iter().enumerate();
        let telling: Vec<_> = joints.filter(|(_, joint)| joint.flexion().is_some()).collect();
        if telling.is_empty() {
            return Vec::new();
        }
        let evidence = |row: usize| {
            let votes = telling.iter().map(|&(index, joint)| {
                let [a, b, axis] = at(index, row);
                let bend = joint.sign() * a.cross(&b).dot(&if flat { Vector3::z() } else { axis });
                match joint.flexion() {
                    Some(Flexion::Hinge) if bend.abs() > BACKWARD[0].sin() => bend,
                    Some(Flexion::Hinge) => 0.2 * bend,
                    _ => bend * joint.rest().unwrap_or(0.0).sin(),
                }
            });
            votes.filter(|vote| !vote.is_nan()).sum::<f64>()
        };
        let evidence: Vec<_> = (0..rows).map(evidence).collect();
        let sign = |is_reversed| if is_reversed { -1.0 } else { 1.0 };
        if !flat {
            return vec![sign(evidence.iter().sum::<f64>() < MIRRORED * rows as f64); rows];
        }
        let near =
            |row: usize| &evidence[row.saturating_sub(NEIGHBOURS)..rows.min(row + NEIGHBOURS + 1)];
        // A row that leaves no doubt needs no neighbours, which may be unrelated pictures.
        let vote = |row: usize| match evidence[row] {
            own if own.abs() > 1.0 => own,
            _ => near(row).iter().map(|own| (3.0 * own).tanh()).sum(),
        };
        (0..rows).map(|row| sign(vote(row) < 0.0)).collect()
    }

    /// A flexion joint's angles, given the rows' [handedness](Self::handedness).
    pub(crate) fn flexions(
        &self,
        index: usize,
        flat: bool,
        handedness: &[f64],
        at: Directions<'_>,
    ) -> Vec<f64> {
        let joint = &self.joints()[index];
        let angle = |(row, hand): (usize, &f64)| {
            let ([a, b, axis], sign) = (at(index, row), joint.sign() * hand);
            match joint.flexion() {
                _ if flat => signed(a, b, Vector3::z() * sign),
                Some(Flexion::Hinge) => hinge(a, b, axis * sign),
                _ => signed(a, b, axis * sign),
            }
        };
        handedness.iter().enumerate().map(angle).collect()
    }
}
