//! Which way a character is heading through a clip, without the sway of its hips.

use std::f64::consts::{FRAC_PI_2, TAU};

use osteon_rotation::nalgebra::Vector3;
use osteon_skeleton::{Role, Side, Skeleton, Space, Transform};

/// Knots a second, and the most that a clip gets.
const RATE: f64 = 15.0;
const MOST_KNOTS: usize = 4096;
/// The deviation of the smoothing, in seconds, which leaves next to nothing of a stride's sway.
const SMOOTHING: f64 = 0.4;
/// Degrees. A clip goes straight if its smoothed heading stays within the first, and either its
/// path bends by under the second, or its hips end within the third of how they began.
const STEADY: f64 = 25.0;
const UNBENT: f64 = 8.0;
const CLOSED: f64 = 3.0;
/// Travel within this many degrees of forward, back or a side is taken to be exactly that.
const SQUARE: f64 = 15.0;

/// Radians about the up axis from the rest pose's heading, at even steps through a clip.
#[derive(Clone, Debug)]
pub(crate) struct Course {
    /// The hips.
    pub(crate) node: usize,
    headings: Vec<f64>,
    duration: f64,
}

fn wrapped(angle: f64) -> f64 {
    angle - TAU * (angle / TAU).round()
}

/// Smooths the departure from the line between the ends, as if it repeated. So a loop's whole turn
/// is kept, and the hips sway across its seam as they do elsewhere.
fn smoothed(yaws: &[f64], deviation: f64) -> Vec<f64> {
    let last = yaws.len() - 1;
    let line = |knot: usize| (yaws[last] - yaws[0]) * knot as f64 / last as f64;
    let reach = (3.0 * deviation).min(64.0) as isize;
    let weights: Vec<_> =
        (-reach..=reach).map(|away| (-0.5 * (away as f64 / deviation).powi(2)).exp()).collect();
    let smooth = |knot: usize| {
        let others =
            (knot as isize - reach..).map(|other| other.rem_euclid(last as isize) as usize);
        let sum: f64 =
            others.zip(&weights).map(|(other, weight)| (yaws[other] - line(other)) * weight).sum();
        line(knot) + sum / weights.iter().sum::<f64>()
    };
    (0..=last).map(smooth).collect()
}

impl Course {
    /// `local` gives a node's transform at a time. `None` unless the skeleton has hips and legs.
    pub(crate) fn of(
        skeleton: &Skeleton,
        duration: f64,
        fps: Option<f64>,
        local: impl Fn(usize, f64) -> Transform,
    ) -> Option<Self> {
        skeleton.roles().find(Role::Thigh(Side::Left))?;
        let node = skeleton.joint_nodes()[skeleton.roles().find(Role::Hips)?].index();
        let (up, nodes) = (skeleton.axes().up().vector(), skeleton.nodes());
        let placed = |local: &dyn Fn(usize) -> Transform| {
            let stem = std::iter::successors(Some(node), |&at| Some(nodes[at].parent()?.index()));
            stem.map(local).fold(Transform::identity(), |below, above| {
                Transform::rigid(
                    above.to_affine().apply(&below.translation),
                    above.rotation * below.rotation,
                )
            })
        };
        let rest = placed(&|at| *nodes[at].rest()).rotation.inverse();
        let at = |time: f64| {
            let hips = placed(&|at| local(at, time));
            let turned = hips.rotation * rest;
            (
                2.0 * turned.imag().dot(&up).atan2(turned.w),
                hips.translation - up * hips.translation.dot(&up),
            )
        };
        // A calibration pose faces its own way.
        let second = fps.map_or(0.0, f64::recip).min(duration);
        let start = if wrapped(at(second).0 - at(0.0).0).abs() > UNBENT.to_radians() {
            second
        } else {
            0.0
        };
        let last = ((duration * RATE / 2.0) as usize).clamp(4, MOST_KNOTS / 2) * 2;
        let (mut yaws, path): (Vec<_>, Vec<_>) =
            (0..=last).map(|knot| at((duration * knot as f64 / last as f64).max(start))).unzip();
        (1..=last)
            .for_each(|knot| yaws[knot] = yaws[knot - 1] + wrapped(yaws[knot] - yaws[knot - 1]));

        let mut headings = smoothed(&yaws, (SMOOTHING * last as f64 / duration).clamp(0.1, 1e3));
        let mean = yaws[..last].iter().sum::<f64>() / last as f64;
        let (chord, lap) = (path[last] - path[0], (yaws[last] - yaws[0]).abs().to_degrees());
        let size = skeleton.body_size(skeleton.rest_positions(Space::Joint).as_flattened());
        let travels = chord.norm() > 0.2 * size;
        let bend =
            2.0 * (path[last / 2] - path[0]).angle(&(path[last] - path[last / 2])).to_degrees();
        let is_straight = lap < CLOSED || if travels { bend < UNBENT } else { lap < UNBENT };
        if is_straight
            && headings.iter().all(|heading| (heading - mean).abs() < STEADY.to_radians() / 2.0)
        {
            let forward = skeleton.axes().lateral().vector().cross(&up);
            let slant = |along: Vector3<f64>| {
                forward.cross(&along).dot(&up).atan2(forward.dot(&along)) - mean
            };
            let off = slant(chord) - FRAC_PI_2 * (slant(chord) / FRAC_PI_2).round();
            headings =
                vec![mean + if travels && off.abs() < SQUARE.to_radians() { off } else { 0.0 }; 2];
        }
        headings.iter().all(|heading| heading.is_finite()).then_some(Self {
            node,
            headings,
            duration,
        })
    }

    pub(crate) fn at(&self, time: f64) -> f64 {
        let last = self.headings.len() - 1;
        let place = if self.duration > 0.0 { time / self.duration * last as f64 } else { 0.0 };
        let knot = (place as usize).min(last - 1);
        self.headings[knot]
            + (self.headings[knot + 1] - self.headings[knot]) * (place - knot as f64)
    }
}
