//! FABRIK on a chain of points.

mod links;

use osteon_rotation::Real;
use smallvec::SmallVec;

pub(crate) use self::links::{Link, reach_for};
use crate::error::{check_point, check_tolerance};
use crate::geometry::{is_usable, widen};
use crate::{Error, Report, SolvedPoints};

/// FABRIK on a chain of points, whose first stays where it is.
///
/// The first iteration is FABRIK's pass from the tip and back. Repeating that pass stalls when the
/// chain is nearly straight or nearly folded, so the later ones are Newton steps that spread what
/// is left over all the links, and the last one allowed ends in closed form.
///
/// ```
/// use osteon_ik::Fabrik;
///
/// let chain = [[0.0; 3], [1.0, 0.0, 0.0], [2.0, 0.0, 0.0], [3.0, 0.0, 0.0]];
/// let solved = Fabrik::new().solve(&chain, [1.5, 1.0, 0.0])?;
/// assert!(solved.report.reached);
///
/// let too_far = Fabrik::new().solve(&chain, [0.0, 5.0, 0.0])?;
/// assert_eq!((too_far.points[3], too_far.report.residual), ([0.0, 3.0, 0.0], 2.0));
/// # Ok::<(), osteon_ik::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Fabrik {
    pub(crate) max_iterations: u32,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::serde_impl::tolerance"))]
    pub(crate) tolerance: f64,
}

impl Default for Fabrik {
    fn default() -> Self {
        Self { max_iterations: 20, tolerance: 1e-4 }
    }
}

impl Fabrik {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Caps the iterations (default 20). With fewer the bend is less even, and with 0 nothing
    /// moves.
    #[must_use]
    pub fn max_iterations(mut self, limit: u32) -> Self {
        self.max_iterations = limit;
        self
    }

    /// Sets the distance below which the target counts as reached (default 1e-4).
    #[must_use]
    pub fn tolerance(mut self, distance: f64) -> Self {
        self.tolerance = distance;
        self
    }

    /// Moves `points` so that the last is on `target`, or as near as the links allow. A chain
    /// that is already within tolerance, or has one point, stays as it is.
    ///
    /// Points are arrays, nalgebra's vectors or anything else that converts to and from an array.
    /// It allocates only for chains of more than 64 links.
    ///
    /// # Invariants
    ///
    /// - `fabrik_keeps_the_base_and_the_count`: the first point comes back bit for bit, and none
    ///   is added or lost.
    /// - `fabrik_keeps_link_lengths`: always, within 1e-12 at unit scale.
    /// - `fabrik_lies_straight_beyond_reach`: a target beyond the total length gives a straight
    ///   chain towards it, and the residual is the distance less that length, within 1e-12.
    /// - `fabrik_comes_as_near_as_the_links_allow`: with at least one iteration, the residual is
    ///   within tolerance of the least possible, which is zero for a target within reach.
    /// - `fabrik_follows_rigid_motion`: turning and moving a chain and a target that are not
    ///   collinear turns and moves the answer alike, within 1e-6 at unit scale.
    ///
    /// # Errors
    ///
    /// If there are no points, a number is not finite or is beyond 1e30, or the tolerance is
    /// negative. The points then stay untouched.
    pub fn solve_in_place<T, P>(&self, points: &mut [P], target: P) -> Result<Report, Error>
    where
        T: Real,
        P: Copy + Into<[T; 3]> + From<[T; 3]>,
    {
        check_tolerance(self.tolerance)?;
        let target = check_point("the target", widen(target))?;
        if let Some(index) = points.iter().position(|&point| !is_usable(&widen(point))) {
            return Err(Error::Point { index });
        }
        let Some(&base) = points.first() else {
            return Err(Error::Argument { what: "a chain", rule: "at least one point" });
        };
        let miss = |points: &[P]| (widen(points[points.len() - 1]) - target).norm();
        let mut iterations = 0;
        if miss(points) >= self.tolerance {
            let mut links = SmallVec::<[Link; 64]>::new();
            links.extend(points.windows(2).map(|ends| Link::new(widen(ends[1]) - widen(ends[0]))));
            let mut at = widen(base);
            iterations = reach_for(&mut links, target - at, self);
            if iterations > 0 {
                for (point, link) in points[1..].iter_mut().zip(&links) {
                    at += link.vector();
                    *point = [at.x, at.y, at.z].map(T::narrow).into();
                }
            }
        }
        Ok(Report::new(miss(points), self.tolerance, iterations))
    }

    /// Allocating form of [`Self::solve_in_place`].
    ///
    /// # Errors
    ///
    /// Those of [`Self::solve_in_place`].
    pub fn solve<T, P>(&self, points: &[P], target: P) -> Result<SolvedPoints<P>, Error>
    where
        T: Real,
        P: Copy + Into<[T; 3]> + From<[T; 3]>,
    {
        let mut points = points.to_vec();
        let report = self.solve_in_place(&mut points, target)?;
        Ok(SolvedPoints { points, report })
    }
}
