//! Spreads the sudden turns that a tracker's slips cause over the frames around them.

use osteon_structure::Summary;

use super::{Model, Rotation, Vector};

/// Points with less noise than this part of body size do not slip.
const CLEAN: f64 = 2e-4;
/// A joint may turn this many degrees a second, or this many times as fast as it turns that way in
/// the frames both before and after, so that a real throw keeps its speed.
const FAST: f64 = 900.0;
const TIMES_USUAL: f64 = 2.0;
const AROUND: usize = 3;
/// The first step is from a calibration pose if it is this many times the second.
const CALIBRATION: f64 = 5.0;
const MOST_PASSES: usize = 64;

/// `rotations` is (F, nodes).
pub(super) fn spread(model: &Model, rotations: &mut [Rotation], noise: f64, fps: f64) {
    let count = model.nodes.len();
    let total = |frame: usize| -> f64 {
        let later = rotations.iter().skip((frame + 1) * count).take(count);
        rotations.iter().skip(frame * count).zip(later).map(|(a, b)| a.angle_to(b)).sum()
    };
    // A calibration pose is no slip.
    let first = if total(0) > CALIBRATION * total(1) { count } else { 0 };
    for (node, part) in model.nodes.iter().enumerate().filter(|_| noise > CLEAN * model.size) {
        let mut own: Vec<_> = rotations.iter_mut().skip(first + node).step_by(count).collect();
        let steps: Vec<_> =
            own.windows(2).map(|pair| (pair[0].inverse() * *pair[1]).scaled_axis()).collect();
        let least = FAST.to_radians() / fps;
        let allowed = |step: usize| {
            let Some(way) = steps[step].try_normalize(least) else { return least };
            let usual = |side: &[Vector]| {
                let along: Vec<_> = side.iter().take(AROUND).map(|other| other.dot(&way)).collect();
                Summary::of(&along)
                    .filter(|_| along.len() == AROUND)
                    .map_or(0.0, |usual| usual.median)
            };
            let (before, after) = (&steps[step.saturating_sub(AROUND)..step], &steps[step + 1..]);
            least.max(TIMES_USUAL * usual(before).min(usual(after)))
        };
        let allowed: Vec<_> = (0..steps.len()).map(allowed).collect();
        for _ in 0..MOST_PASSES {
            let mut is_settled = true;
            for (step, most) in allowed.iter().enumerate() {
                let turn = own[step].inverse() * *own[step + 1];
                if turn.angle() > 1.01 * most {
                    let excess =
                        Rotation::new(turn.scaled_axis() * (1.0 - most / turn.angle()) / 2.0);
                    *own[step] = part.clamp(*own[step] * excess);
                    *own[step + 1] = part.clamp(*own[step + 1] * excess.inverse());
                    is_settled = false;
                }
            }
            if is_settled {
                break;
            }
        }
    }
}
