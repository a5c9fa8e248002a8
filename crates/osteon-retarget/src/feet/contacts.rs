//! When a foot of the source is planted, and the shift that keeps the target's foot with it.
//!
//! Within a contact the target's foot copies the source's own small movements, so a contact that is
//! found too generously does no harm. Everything is in the target's world, in lengths of its leg.

use std::ops::Range;

use crate::placed::Vector;

/// A foot this near the floor is planted if it is slower than the first speed, in legs a second.
/// Higher up, as on a stair, it must be slower than the second.
const NEAR_FLOOR: f64 = 0.12;
const SLOW: [f64; 2] = [1.0, 0.15];
/// A contact this near the floor is on it, and is put on the target's.
const ON_FLOOR: f64 = 0.08;
/// A planted foot that rises by less than this is only the capture's noise.
const NOISE: f64 = 0.025;
/// The ankle and the toes of a foot that lies flat are both slower than this.
const STILL: f64 = 0.25;
/// Seconds: speeds are taken over the first, and a shift fades out over the second at most.
const SPAN: f64 = 1.0 / 30.0;
const FADE: f64 = 0.4;

/// The ankle and the toes in each frame.
pub(super) struct Path {
    pub(super) points: Vec<[Vector; 2]>,
    /// Their heights when the foot is flat on the floor.
    pub(super) flat: [f64; 2],
    pub(super) up: Vector,
}

pub(super) fn quantile(values: impl Iterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<_> = values.collect();
    let at = (share * values.len().checked_sub(1)? as f64).round() as usize;
    Some(*values.select_nth_unstable_by(at, f64::total_cmp).1)
}

impl Path {
    /// The height of the sole's lowest part.
    pub(super) fn clearance(&self, frame: usize) -> f64 {
        let [ankle, toes] = self.points[frame].map(|point| point.dot(&self.up));
        (ankle - self.flat[0]).min(toes - self.flat[1])
    }

    /// The speeds of the ankle and the toes in each frame: the slower of arriving and leaving.
    pub(super) fn speeds(&self, fps: f64) -> Vec<[f64; 2]> {
        let (reach, last) =
            (((SPAN * fps).round() as usize).max(1), self.points.len().saturating_sub(1));
        let speed = |frame: usize, point: usize| {
            let others = [frame.saturating_sub(reach), frame.saturating_add(reach).min(last)];
            let speeds = others.into_iter().filter(|&other| other != frame).map(|other| {
                (self.points[other][point] - self.points[frame][point]).norm() * fps
                    / other.abs_diff(frame) as f64
            });
            speeds.reduce(f64::min).unwrap_or(0.0)
        };
        (0..self.points.len()).map(|frame| [0, 1].map(|point| speed(frame, point))).collect()
    }
}

/// One foot of the source.
pub(super) struct Contacts<'a> {
    source: &'a Path,
    speeds: Vec<[f64; 2]>,
    floor: f64,
    pub(super) runs: Vec<Range<usize>>,
}

impl<'a> Contacts<'a> {
    pub(super) fn new(source: &'a Path, floor: f64, fps: f64) -> Self {
        let (speeds, mut runs) = (source.speeds(fps), Vec::<Range<usize>>::new());
        for (frame, [ankle, toes]) in speeds.iter().enumerate() {
            let is_high = source.clearance(frame) - floor > NEAR_FLOOR;
            match runs.last_mut() {
                _ if ankle.min(*toes) >= SLOW[usize::from(is_high)] => {}
                Some(run) if (frame - run.end) as f64 <= SPAN * fps => run.end = frame + 1,
                _ => runs.push(frame..frame + 1),
            }
        }
        // A swinging foot is slow for a moment wherever it turns back.
        runs.retain(|run| run.len() as f64 >= 2.0 * SPAN * fps || run.len() == speeds.len());
        Self { source, speeds, floor, runs }
    }

    /// The frames in which the whole foot is still, on the floor.
    pub(super) fn flat_frames(&self) -> impl Iterator<Item = usize> {
        self.runs.iter().flat_map(Range::clone).filter(|&frame| {
            self.speeds[frame].iter().all(|&speed| speed < STILL)
                && self.source.clearance(frame) - self.floor < ON_FLOOR
        })
    }

    /// The shift of the target's foot in each frame of one contact.
    fn held(&self, run: &Range<usize>, target: &Path) -> Vec<Vector> {
        let apart = |frame: usize, point: usize| {
            self.source.points[frame][point] - target.points[frame][point]
        };
        let (mut shifts, up) = (vec![Vector::zeros()], target.up);
        for frame in run.start + 1..run.end {
            // The foot pivots about whichever of its points is the stiller.
            let [ankle, toes] = self.speeds[frame].map(|speed| speed.powi(4) + 1e-12);
            let [by_ankle, by_toes] =
                [0, 1].map(|point| apart(frame, point) - apart(frame - 1, point));
            shifts.push(shifts[shifts.len() - 1] + by_ankle.lerp(&by_toes, ankle / (ankle + toes)));
        }
        let mean = shifts.iter().sum::<Vector>() / shifts.len() as f64;
        let height = |frame| self.source.clearance(frame) - self.floor;
        let usual = quantile(run.clone().map(height), 0.5).unwrap_or(0.0);
        let settled = |(frame, shift): (usize, Vector)| {
            let wanted = match usual < ON_FLOOR {
                true => (height(frame) - usual - NOISE).max(0.0),
                false => height(frame),
            };
            shift - mean + up * (wanted - target.clearance(frame) - (shift - mean).dot(&up))
        };
        run.clone().zip(shifts).map(settled).collect()
    }

    /// The shift of the target's foot in each frame that is in a contact.
    pub(super) fn shifts(&self, target: &Path) -> Vec<Option<Vector>> {
        let mut shifts = vec![None; target.points.len()];
        for run in &self.runs {
            run.clone()
                .zip(self.held(run, target))
                .for_each(|(frame, shift)| shifts[frame] = Some(shift));
        }
        shifts
    }
}

/// The shifts, eased from one contact to the next, and to nothing where those are far.
pub(super) fn eased(shifts: &[Option<Vector>], fps: f64) -> Vec<Vector> {
    let mut eased: Vec<_> = shifts.iter().map(|shift| shift.unwrap_or_default()).collect();
    let mut start = 0usize;
    for run in shifts.chunk_by(|a, b| a.is_some() == b.is_some()) {
        let (before, after) = (
            start.checked_sub(1).and_then(|at| shifts[at]),
            shifts.get(start + run.len()).copied().flatten(),
        );
        let gap = if before.is_some() && after.is_some() {
            (run.len() + 1) as f64
        } else {
            f64::INFINITY
        };
        let fade = |shift: Option<Vector>, away: usize| {
            let left = (1.0 - away as f64 / gap.min(FADE * fps)).max(0.0);
            shift.unwrap_or_default() * left * left * (3.0 - 2.0 * left)
        };
        for step in (0..run.len()).filter(|_| run[0].is_none()) {
            eased[start + step] += fade(before, step + 1) + fade(after, run.len() - step);
        }
        start += run.len();
    }
    eased
}
