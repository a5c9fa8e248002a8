//! Body size, the yardstick of every relative tolerance.

use osteon_rotation::Real;

/// Up to this many points, every pair is measured.
const EXACT_UP_TO: usize = 512;

/// The largest distance between two of `points` points, as a median over the frames of
/// `positions`, (F, `points`, 3). Gaps (NaN) are passed over. Zero if there are no frames.
///
/// Beyond 512 points it is the longest of a few farthest-point hops, which is at least half the
/// true value and takes linear time.
///
/// # Invariants
///
/// - `body_size_ignores_rigid_motion`: moving and turning each frame leaves it as it is, and
///   scaling scales it, within 1e-9 at unit scale.
pub fn body_size<T: Real>(positions: &[T], points: usize) -> f64 {
    let mut sizes: Vec<f64> =
        positions.as_chunks().0.chunks_exact(points.max(1)).map(diameter).collect();
    sizes.sort_by(f64::total_cmp);
    match sizes.len() {
        0 => 0.0,
        frames => sizes[(frames - 1) / 2].midpoint(sizes[frames / 2]),
    }
}

fn diameter<T: Real>(points: &[[T; 3]]) -> f64 {
    let farthest = |from: &[T; 3], among: &[[T; 3]]| {
        let squared = |to: &[T; 3]| {
            (0..3).map(|axis| (to[axis].widen() - from[axis].widen()).powi(2)).sum::<f64>()
        };
        among.iter().fold((0.0, *from), |best, to| {
            if squared(to) > best.0 { (squared(to), *to) } else { best }
        })
    };
    let squared = if points.len() <= EXACT_UP_TO {
        (0..points.len())
            .map(|index| farthest(&points[index], &points[..index]).0)
            .fold(0.0, f64::max)
    } else {
        let start =
            points.iter().find(|point| point.iter().all(T::is_finite)).unwrap_or(&points[0]);
        (0..4).fold((0.0, *start), |(_, from), _| farthest(&from, points)).0
    };
    squared.sqrt()
}
