//! The rotations of a joint whose points show only which way its bone points.
//!
//! The bone is carried from frame to frame by the shortest arc, which adds no twist and has no
//! singular pose. The twist on top of that is a complex number: smoothed in time, it stays on the
//! circle's near side where an angle would jump.

use std::f64::consts::TAU;

use osteon_rotation::nalgebra::{Complex, ComplexField as _, Unit};
use osteon_structure::Summary;

use super::{Rotation, Vector, across, arc};

/// The sines of the bends between which a limb goes from showing nothing of its twist to showing it
/// all.
const SHOWS_TWIST: [f64; 2] = [0.14, 0.42];
/// They rise with the blur, up to this.
const MOST_BLUR: f64 = 0.3;
/// With more blur than this, a sudden twist is likelier a slip of the tracker.
const SHARP: f64 = 0.03;
/// The weight of a clear bend, which is followed with next to no smoothing.
const CLEAR_BEND: f64 = 50.0;
/// The weight with which a limb leans toward no twist. For any other bone it is 1.
const UNTWISTED: f64 = 0.01;
/// The time over which a twist of weight 1 is smoothed.
const SECONDS: f64 = 0.02;
/// The fastest twist beyond what a clear bend shows, in radians a second.
const FASTEST: f64 = 10.0;
/// A bone that leaps this many radians in a frame, several times as far as in the frames around and
/// as its blur, has a cut: there is nothing to be continuous with.
const CUT: f64 = 0.3;
const TIMES_USUAL: f64 = 3.0;
const BLURS_IN_A_CUT: f64 = 8.0;

/// One frame, in the joint's frame at rest, as unit vectors.
pub(super) struct Swing {
    pub(super) direction: Vector,
    /// The direction of the limb's lower bone.
    pub(super) lower: Option<Vector>,
}

/// What the rig says of the way that a limb bends, in the upper bone's frame.
pub(super) enum Bend {
    /// Toward this, as a hinge limit has it.
    Toward(Vector),
    /// The lower bone lies along this. If that is straight, the limb's usual way is taken.
    AtRest(Vector),
}

type Twist = Complex<f64>;

struct Sample {
    frame: usize,
    carried: Rotation,
    /// How far the bone has swung or the limb bent, a frame, since the last sample.
    leap: f64,
    /// The twist that makes it a pure swing, shorter as that nears a half turn and stops mattering.
    untwisted: Twist,
    /// The way that the limb bends, times its weight.
    bend: Twist,
}

fn direction(twist: Twist) -> Twist {
    if twist.modulus() > 1e-12 { twist / twist.modulus() } else { Twist::default() }
}

/// The turn from rest, in each frame that has a swing. `axis` is the bone's direction at rest, and
/// `blur` the radians by which its directions may be off.
pub(super) fn rotations(
    axis: &Vector,
    swings: &[Option<Swing>],
    bend: Option<Bend>,
    blur: f64,
    fps: f64,
) -> Vec<Option<Rotation>> {
    let (u, v) = (across(axis), axis.cross(&across(axis)));
    let around = |vector: Vector| Twist::new(vector.dot(&u), vector.dot(&v));
    let (mut samples, mut carried) = (Vec::new(), Rotation::identity());
    for (frame, swing) in
        swings.iter().enumerate().filter_map(|(frame, swing)| Some((frame, swing.as_ref()?)))
    {
        let before = carried * axis;
        carried = arc(&before, &swing.direction) * carried;
        carried.renormalize_fast();
        let (half, lower) = (
            Twist::new(carried.w, -carried.imag().dot(axis)),
            swing.lower.map_or(Twist::default(), |lower| around(carried.inverse() * lower)),
        );
        let shown = ((lower.modulus() - SHOWS_TWIST[0] - blur.min(MOST_BLUR))
            / (SHOWS_TWIST[1] - SHOWS_TWIST[0]))
            .clamp(0.0, 1.0);
        let leap = samples
            .last()
            .and_then(|last: &Sample| Some((last.frame, swings[last.frame].as_ref()?)))
            .map_or(0.0, |(earlier, last)| {
                let swung = swing.direction - last.direction;
                let bent = last
                    .lower
                    .zip(swing.lower)
                    .map_or(0.0, |(last, now)| (now - last - swung).norm());
                bent.max(swung.norm()) / (frame - earlier) as f64
            });
        samples.push(Sample {
            frame,
            carried,
            leap,
            untwisted: half * half,
            bend: direction(lower) * (CLEAR_BEND * shown.powi(4)),
        });
    }
    let (lean, way) = match bend {
        None => (1.0, Twist::default()),
        Some(Bend::Toward(way)) => (UNTWISTED, around(way)),
        Some(Bend::AtRest(lower)) if around(lower).modulus() > SHOWS_TWIST[1] => {
            (UNTWISTED, around(lower))
        }
        Some(Bend::AtRest(_)) => {
            (UNTWISTED, samples.iter().map(|sample| sample.bend * sample.untwisted.conj()).sum())
        }
    };
    let (way, mut turns) = (direction(way).conj(), vec![None; swings.len()]);
    let is_cut = |index: &usize| {
        let around = || {
            samples[index.saturating_sub(3)..samples.len().min(index + 4)]
                .iter()
                .map(|sample| sample.leap)
                .collect::<Vec<_>>()
        };
        samples[*index].leap > CUT.max(BLURS_IN_A_CUT * blur)
            && Summary::of(&around())
                .is_some_and(|leaps| samples[*index].leap > TIMES_USUAL * leaps.median)
    };
    let cuts: Vec<_> =
        [0].into_iter().chain((1..samples.len()).filter(is_cut)).chain([samples.len()]).collect();
    for stretch in cuts.windows(2).map(|ends| &samples[ends[0]..ends[1]]) {
        let pulls = stretch.iter().map(|sample| {
            (sample.untwisted * lean + sample.bend * way, lean + (sample.bend * way).modulus())
        });
        let steps: Vec<_> =
            stretch.windows(2).map(|pair| (pair[1].frame - pair[0].frame) as f64).collect();
        let most = stretch.windows(2).zip(&steps).map(|(pair, step)| {
            let is_clear =
                blur < SHARP && pair.iter().all(|sample| sample.bend.modulus() > CLEAR_BEND / 2.0);
            FASTEST * step / fps
                + if is_clear { (pair[1].bend / pair[0].bend).argument().abs() } else { 0.0 }
        });
        let angles = at_most(
            &most.collect::<Vec<_>>(),
            &smoothed(pulls.collect(), &steps, (SECONDS * fps).powi(2).min(1e9)),
        );
        for (sample, angle) in stretch.iter().zip(angles) {
            turns[sample.frame] = Some(
                sample.carried * Rotation::from_axis_angle(&Unit::new_unchecked(*axis), angle),
            );
        }
    }
    turns
}

/// Minimises each `weight · |x − pull / weight|²` plus `stiffness · |Δx|² / step`, which is a
/// tridiagonal system.
fn smoothed(mut rows: Vec<(Twist, f64)>, steps: &[f64], stiffness: f64) -> Vec<Twist> {
    for (row, step) in steps.iter().enumerate() {
        let ((pull, weight), link) = (rows[row], stiffness / step);
        let passed = link / (weight + link);
        rows[row + 1] = (rows[row + 1].0 + pull * passed, rows[row + 1].1 + weight * passed);
    }
    let mut values = vec![Twist::default(); rows.len()];
    for (row, &(pull, weight)) in rows.iter().enumerate().rev() {
        let (link, next) = steps
            .get(row)
            .map_or((0.0, Twist::default()), |step| (stiffness / step, values[row + 1]));
        values[row] = (pull + next * link) / (weight + link);
    }
    values
}

/// The twists' angles, held to these `steps` from each to the next: the mean of following them
/// forward and backward.
fn at_most(steps: &[f64], twists: &[Twist]) -> Vec<f64> {
    let mut forward: Vec<_> = twists.iter().map(|twist| twist.argument()).collect();
    for row in 1..forward.len() {
        forward[row] -= TAU * ((forward[row] - forward[row - 1]) / TAU).round();
    }
    let mut backward = forward.clone();
    let follow = |angles: &mut [f64], from: usize, to: usize| {
        let most = steps[from.min(to)];
        angles[to] = angles[to].min(angles[from] + most).max(angles[from] - most);
    };
    for row in 0..steps.len() {
        follow(&mut forward, row, row + 1);
        follow(&mut backward, steps.len() - row, steps.len() - row - 1);
    }
    forward.iter().zip(backward).map(|(forward, backward)| forward.midpoint(backward)).collect()
}
