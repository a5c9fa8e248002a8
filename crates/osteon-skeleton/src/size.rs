//! Body size, the yardstick of every relative tolerance.

use osteon_rotation::Real;

use crate::Skeleton;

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

impl Skeleton {
    /// Whether it is an SMPL skeleton whose bones all have no length, as that of an AMASS clip has
    /// until a body is given. Its rotations are right, but it has no positions.
    pub fn is_boneless(&self) -> bool {
        let is_zero =
            |node: &crate::Node| node.rest().translation.iter().all(|value| *value == 0.0);
        self.nodes().iter().all(is_zero) && self.find_joint("spine3").is_ok()
    }

    /// The [`body_size`] of world joint `positions`, (F, J, 3), counting only the
    /// [body's joints](Self::body_joints).
    pub fn body_size<T: Real>(&self, positions: &[T]) -> f64 {
        let body = self.body_joints();
        let count = body.iter().filter(|is_body| **is_body).count();
        if count == body.len() {
            return body_size(positions, count);
        }
        let points = positions.as_chunks::<3>().0.iter().zip(body.iter().cycle());
        let own: Vec<_> = points.filter(|(_, is_body)| **is_body).flat_map(|(at, _)| *at).collect();
        body_size(&own, count)
    }
}

fn squared_distance<T: Real>(a: &[T; 3], b: &[T; 3]) -> f64 {
    (0..3).map(|axis| (a[axis].widen() - b[axis].widen()).powi(2)).sum()
}

fn diameter<T: Real>(points: &[[T; 3]]) -> f64 {
    let first = points.iter().find(|point| point.iter().all(T::is_finite)).unwrap_or(&points[0]);
    let (mut longest, mut ends) = (0.0, [first; 2]);
    for _ in 0..3 {
        let from = ends[1];
        for point in points {
            if squared_distance(from, point) > longest {
                (longest, ends) = (squared_distance(from, point), [from, point]);
            }
        }
    }
    if points.len() <= EXACT_UP_TO {
        // A longer pair has an end outside the ball that has the longest hop as its diameter.
        let middle =
            [0, 1, 2].map(|axis| T::narrow(ends[0][axis].widen().midpoint(ends[1][axis].widen())));
        let radius_squared = longest / 4.0;
        for outer in points.iter().filter(|point| squared_distance(&middle, point) > radius_squared)
        {
            longest =
                points.iter().map(|point| squared_distance(outer, point)).fold(longest, f64::max);
        }
    }
    longest.sqrt()
}
