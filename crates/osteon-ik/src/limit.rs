//! How far a joint may turn.

use std::f64::consts::{PI, TAU};
use std::ops::RangeInclusive;

use nalgebra::{Quaternion, UnitQuaternion, Vector3};
use osteon_rotation::Real;
use osteon_skeleton::{approximate, rotations_close};

use crate::Error;
use crate::error::{check_axis, require};
use crate::geometry::{Rotation, Vector, cast, is_unit, normalized, unit};

/// A hinge or a cone: the local rotations that a joint may take.
///
/// A rotation is split as `neutral · swing · twist`, where the twist is about the limit's axis and
/// the swing tilts that axis. A cone bounds the swing, and perhaps the twist. A hinge bounds the
/// twist and allows no swing. The axis is in the joint's own frame.
///
/// ```
/// use osteon_ik::Limit;
/// use osteon_ik::nalgebra::{UnitQuaternion, Vector3};
///
/// let knee = Limit::hinge([1.0, 0.0, 0.0], 0.0..=2.5)?;
/// let overbent = UnitQuaternion::from_axis_angle(&Vector3::x_axis(), 2.8f64);
/// assert!((knee.excess(&overbent) - 0.3).abs() < 1e-12);
/// assert!((knee.clamp(&overbent).angle() - 2.5).abs() < 1e-12);
/// # Ok::<(), osteon_ik::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limit {
    axis: Vector,
    max_swing: f64,
    twist: [f64; 2],
    neutral: Rotation,
}

/// A rotation in a limit's terms. In these the allowed set is convex.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Angles {
    /// A rotation vector at right angles to the axis.
    pub swing: Vector,
    pub twist: f64,
}

impl Angles {
    pub fn lerp(&self, other: &Self, share: f64) -> Self {
        let twist = self.twist + (other.twist - self.twist) * share;
        Self { swing: self.swing.lerp(&other.swing, share), twist }
    }
}

impl Limit {
    /// Turning about `axis` alone, by an angle within `angles`, by the right-hand rule.
    ///
    /// # Errors
    ///
    /// If the axis is zero or not finite, or as [`Self::with_twist`].
    pub fn hinge(axis: impl Into<[f64; 3]>, angles: RangeInclusive<f64>) -> Result<Self, Error> {
        Self::cone(axis, 0.0)?.with_twist(angles)
    }

    /// Tilting `axis`, usually the bone's direction, by at most `half_angle`, with any twist.
    ///
    /// # Errors
    ///
    /// If the axis is zero or not finite, or the angle is not between 0 and π.
    pub fn cone(axis: impl Into<[f64; 3]>, half_angle: f64) -> Result<Self, Error> {
        let axis = check_axis("a limit's axis", axis.into().into())?;
        require((0.0..=PI).contains(&half_angle), "a cone's half-angle", "from 0 to π radians")?;
        Ok(Self { axis, max_swing: half_angle, twist: [-PI, PI], neutral: Rotation::identity() })
    }

    /// Bounds the turn about the axis. A range of a whole turn or more leaves it free.
    ///
    /// # Errors
    ///
    /// If the range is reversed, or an end is not within ±2π.
    pub fn with_twist(mut self, angles: RangeInclusive<f64>) -> Result<Self, Error> {
        let (min, max) = angles.into_inner();
        let valid = -TAU <= min && min <= max && max <= TAU;
        require(valid, "a limit's range", "in radians within ±2π, the smaller end first")?;
        self.twist = [min, max];
        Ok(self)
    }

    /// The same limit about another neutral rotation: `rotation` times the present one, which
    /// starts as the identity. Pass a joint's rest rotation to clamp its local rotations, or any
    /// turn to put a cone off centre.
    ///
    /// # Errors
    ///
    /// If the rotation is not finite or not unit.
    pub fn relative_to(self, rotation: &UnitQuaternion<f64>) -> Result<Self, Error> {
        require(is_unit(rotation), "a limit's neutral rotation", "a unit quaternion")?;
        Ok(self.under(rotation))
    }

    /// [`Self::relative_to`] a rotation that is known to be valid.
    pub(crate) fn under(mut self, rotation: &Rotation) -> Self {
        self.neutral = rotation * self.neutral;
        if (self.neutral.norm_squared() - 1.0).abs() > 1e-14 {
            self.neutral.renormalize();
        }
        self
    }

    /// No limit, with angles measured from `neutral`.
    pub(crate) fn free(neutral: Rotation) -> Self {
        Self { axis: Vector::x(), max_swing: PI, twist: [-PI, PI], neutral }
    }

    /// The unit axis, in the joint's frame.
    pub fn axis(&self) -> Vector3<f64> {
        self.axis
    }

    /// Whether it allows no swing.
    pub fn is_hinge(&self) -> bool {
        self.max_swing == 0.0
    }

    /// A cone's half-angle; 0 for a hinge.
    pub fn max_swing(&self) -> f64 {
        self.max_swing
    }

    /// The angles allowed about the axis.
    pub fn twist(&self) -> RangeInclusive<f64> {
        self.twist[0]..=self.twist[1]
    }

    /// The rotation at which swing and twist are zero.
    pub fn neutral(&self) -> UnitQuaternion<f64> {
        self.neutral
    }

    /// Brings the swing and the twist of `rotation` each to its nearest allowed value. What is not
    /// finite stays so.
    ///
    /// # Invariants
    ///
    /// - `clamping_lands_within_the_limit`: the result is within the limit, by 1e-9, and a
    ///   rotation that was within it comes back bit for bit.
    /// - `a_hinge_clamps_to_its_nearest_rotation`: no allowed angle is nearer, within 1e-9.
    pub fn clamp<T: Real>(&self, rotation: &UnitQuaternion<T>) -> UnitQuaternion<T> {
        let angles = self.split(&cast(rotation));
        if self.excess_of(&angles) <= 1e-14 {
            return *rotation;
        }
        cast(&self.join(&self.confine(angles)))
    }

    /// By how many radians the swing or the twist of `rotation` is beyond the limit, whichever
    /// is more: 0 within it, and NaN for a rotation that is not finite.
    pub fn excess<T: Real>(&self, rotation: &UnitQuaternion<T>) -> f64 {
        self.excess_of(&self.split(&cast(rotation)))
    }

    fn excess_of(&self, angles: &Angles) -> f64 {
        let allowed = self.confine(*angles);
        (angles.swing - allowed.swing).norm().max((angles.twist - allowed.twist).abs())
    }

    /// The bounds of the twist; none if it can go all the way round.
    pub(crate) fn twist_bounds(&self) -> Option<[f64; 2]> {
        (self.twist[1] - self.twist[0] < TAU).then_some(self.twist)
    }

    pub(crate) fn middle_twist(&self) -> f64 {
        self.twist[0].midpoint(self.twist[1])
    }

    /// The twist is the one within a half-turn of the middle of its range.
    pub(crate) fn split(&self, rotation: &Rotation) -> Angles {
        let offset = (self.neutral.inverse() * rotation).into_inner();
        let along = offset.imag().dot(&self.axis);
        let twist = 2.0 * along.atan2(offset.w);
        // The imaginary part of `offset · twist⁻¹`, up to length; at a half-turn any twist will do.
        let side = offset.imag() - self.axis * along;
        let (sin, cos) = (twist / 2.0).sin_cos();
        let direction = unit(side * cos - side.cross(&self.axis) * sin).unwrap_or_default();
        let swing = direction * (2.0 * side.norm().atan2(offset.w.hypot(along)));
        Angles { swing, twist: twist - TAU * ((twist - self.middle_twist()) / TAU).round() }
    }

    pub(crate) fn confine(&self, Angles { swing, twist }: Angles) -> Angles {
        let tilt = swing.norm();
        Angles {
            swing: if tilt > self.max_swing { swing * (self.max_swing / tilt) } else { swing },
            twist: self.twist_bounds().map_or(twist, |[min, max]| twist.clamp(min, max)),
        }
    }

    pub(crate) fn join(&self, angles: &Angles) -> Rotation {
        let (sin, cos) = (angles.twist / 2.0).sin_cos();
        let swung = self.neutral * Rotation::from_scaled_axis(angles.swing);
        normalized(swung.into_inner() * Quaternion::from_parts(cos, self.axis * sin))
    }

    /// The allowed rotation a share `weight` of the way between two, never crossing the limit.
    pub(crate) fn blend(&self, from: &Rotation, to: &Rotation, weight: f64) -> Rotation {
        let [mut from, to] = [from, to].map(|rotation| self.confine(self.split(rotation)));
        if self.twist_bounds().is_none() {
            from.twist += TAU * ((to.twist - from.twist) / TAU).round();
        }
        self.join(&from.lerp(&to, weight))
    }

    fn all_pairs(&self, other: &Self, close: impl Fn(f64, f64) -> bool) -> bool {
        let [ours, theirs] =
            [self, other].map(|it| it.axis.iter().chain([&it.max_swing]).chain(&it.twist));
        ours.zip(theirs).all(|(&a, &b)| close(a, b))
            && rotations_close(&self.neutral, &other.neutral, close)
    }
}

approximate!([] Limit, f64);
