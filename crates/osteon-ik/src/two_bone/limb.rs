//! The geometry of two bones, in the frame of the first.
//!
//! A solve is one long chain of dependent steps, so lengths come from identities where they can,
//! and quaternions are normalised once, by the caller.

use nalgebra::Quaternion;

use crate::geometry::{IN_LINE, TINY, Vector, arc, compose, half_angle, swivel, unit, unit_scale};

/// The axis about which the middle joint turns.
pub(super) struct Hinge {
    /// Unit.
    axis: Vector,
    /// How far each bone runs along it.
    along: [f64; 2],
    /// The product of the bones' lengths at right angles to it.
    across: f64,
}

impl Hinge {
    /// The one about which `upper` turns into `lower`, unless they are in line.
    #[inline(always)]
    pub fn of_bend(upper: &Vector, lower: &Vector) -> Option<Self> {
        let (normal, lengths) = (upper.cross(lower), upper.norm_squared() * lower.norm_squared());
        let squared = normal.norm_squared();
        if squared <= IN_LINE * lengths + TINY {
            return None;
        }
        Some(Self { axis: normal * unit_scale(squared), along: [0.0; 2], across: lengths.sqrt() })
    }

    #[inline(always)]
    pub fn about(axis: Vector, upper: &Vector, lower: &Vector) -> Self {
        let across = (axis.cross(upper).norm_squared() * axis.cross(lower).norm_squared()).sqrt();
        Self { axis, along: [upper.dot(&axis), lower.dot(&axis)], across }
    }

    pub fn axis(&self) -> Vector {
        self.axis
    }
}

/// A limb after its middle joint has turned.
pub(super) struct Limb {
    /// That turn.
    pub bend: Quaternion<f64>,
    /// From the base to the tip.
    chord: Vector,
    /// The chord's squared length, unless it is too short for this to be accurate.
    chord_squared: Option<f64>,
    /// Off the chord, on the side of the middle joint.
    side: Vector,
}

impl Limb {
    /// Turns `lower` about the hinge until its end is as nearly as can be at this squared distance
    /// from the start of `upper`.
    #[inline(always)]
    pub fn bent(upper: &Vector, lower: &Vector, hinge: &Hinge, distance_squared: f64) -> Self {
        let (Hinge { axis, along, across }, side) = (hinge, *upper);
        let lengths = upper.norm_squared() + lower.norm_squared();
        if *across <= 1e-14 * lengths + 1e-80 {
            let bend = Quaternion::identity();
            return Self { bend, chord: upper + lower, chord_squared: None, side };
        }
        // Cosines and sines are of the angle about the axis, times `across`.
        let square_on = lengths + 2.0 * along[0] * along[1];
        let wanted = (distance_squared - square_on) / 2.0;
        let cos = if wanted.abs() < *across { wanted } else { across.copysign(wanted) };
        let (ahead, aside) = (upper - axis * along[0], axis.cross(upper));
        let old = half_angle(ahead.dot(lower), aside.dot(lower), *across);
        let new = ((across + cos).sqrt(), (across - cos).sqrt());
        let bend = Quaternion::from_parts(
            new.0 * old.0 + new.1 * old.1,
            axis * (new.1 * old.0 - new.0 * old.1),
        );
        let flat = (ahead * cos + aside * (new.0 * new.1)) * aside.norm_squared().recip();
        let (chord, squared) = (upper + axis * along[1] + flat, square_on + 2.0 * cos);
        // A straight limb's middle joint is on the chord, but the axis still shows its side.
        let straight = upper.cross(&chord).norm_squared() <= IN_LINE * lengths * squared;
        Self {
            bend,
            chord,
            chord_squared: (squared > 1e-4 * lengths).then_some(squared),
            side: if straight { chord.cross(axis) } else { side },
        }
    }

    #[inline(always)]
    pub fn scaled(self, scale: &Vector) -> Self {
        let (chord, side) = (self.chord.component_mul(scale), self.side.component_mul(scale));
        Self {
            chord,
            side,
            chord_squared: Some(chord.norm_squared()).filter(|&it| it > TINY),
            ..self
        }
    }

    /// `base` after turning the chord onto `goal`, and then about it until the middle joint is
    /// towards `pole`.
    #[inline(always)]
    pub fn swing(
        &self,
        base: &Quaternion<f64>,
        goal: &Vector,
        pole: Option<Vector>,
    ) -> Quaternion<f64> {
        let (Some(squared), Some(to)) = (self.chord_squared, unit(*goal)) else {
            return swing_carefully(self.chord, self.side, *base, *goal, pole);
        };
        let from = self.chord * unit_scale(squared);
        let nearness = 1.0 + from.dot(&to);
        if nearness < 1e-3 {
            return swing_carefully(self.chord, self.side, *base, *goal, pole);
        }
        let swung = compose(base, &Quaternion::from_parts(nearness, from.cross(&to)));
        let Some(pole) = pole else { return swung };
        let (normal, wanted) = (self.side.cross(&from), pole.cross(&to));
        let (normal_squared, wanted_squared) = (normal.norm_squared(), wanted.norm_squared());
        if normal_squared <= IN_LINE * self.side.norm_squared() + 1e-40
            || wanted_squared <= IN_LINE * pole.norm_squared() + 1e-40
        {
            return swing_carefully(self.chord, self.side, *base, *goal, Some(pole));
        }
        // Back along the shortest arc, a vector at right angles to `to` moves as in this mirror.
        let wanted = wanted * nearness - (from + to) * wanted.dot(&from);
        let length = nearness * (normal_squared * wanted_squared).sqrt();
        let (cos, sin) = half_angle(normal.dot(&wanted), from.cross(&normal).dot(&wanted), length);
        compose(&swung, &Quaternion::from_parts(cos, from * sin))
    }
}

/// [`Limb::swing`] for a half-turn, and for vectors that are zero or in line.
#[cold]
fn swing_carefully(
    chord: Vector,
    side: Vector,
    base: Quaternion<f64>,
    goal: Vector,
    pole: Option<Vector>,
) -> Quaternion<f64> {
    let mut turn = arc(&chord, &goal);
    if let (Some(pole), Some(line)) = (pole, unit(goal)) {
        turn = swivel(&line, &(turn * side), &pole) * turn;
    }
    base * turn.into_inner()
}
