//! Coordinate axes, and the exact rotations between them.

use std::ops::{Mul, Neg};

use nalgebra::{Matrix3, UnitQuaternion, Vector3};

/// A coordinate axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Axis {
    /// The first coordinate.
    X,
    /// The second coordinate.
    Y,
    /// The third coordinate.
    Z,
}

crate::named_enum!(Axis, "axis", { X => "x", Y => "y", Z => "z", });

impl Axis {
    /// 0, 1 or 2.
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The next axis in the cycle x, y, z.
    #[must_use]
    pub const fn next(self) -> Self {
        Self::ALL[(self.index() + 1) % 3]
    }
}

/// A direction along a coordinate axis, written `+y` or `-z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SignedAxis {
    /// Along x.
    PosX,
    /// Along y.
    PosY,
    /// Along z.
    PosZ,
    /// Against x.
    NegX,
    /// Against y.
    NegY,
    /// Against z.
    NegZ,
}

crate::named_enum!(SignedAxis, "axis", {
    PosX => "+x" | "x",
    PosY => "+y" | "y",
    PosZ => "+z" | "z",
    NegX => "-x",
    NegY => "-y",
    NegZ => "-z",
});

impl SignedAxis {
    /// The axis without its sign.
    pub const fn axis(self) -> Axis {
        Axis::ALL[self as usize % 3]
    }

    /// +1 or −1.
    pub const fn sign(self) -> f64 {
        if (self as usize) < 3 { 1.0 } else { -1.0 }
    }

    /// The unit vector.
    pub fn vector(self) -> Vector3<f64> {
        Vector3::ith(self.axis().index(), self.sign())
    }

    /// The direction of the largest component, the first on a tie; `None` for a zero or
    /// non-finite vector.
    pub fn dominant(vector: &Vector3<f64>) -> Option<Self> {
        let index = vector.iamax();
        let usable = vector[index] != 0.0 && vector.iter().all(|value| value.is_finite());
        usable.then(|| Self::ALL[if vector[index] > 0.0 { index } else { index + 3 }])
    }

    /// The cross product; `None` on the same axis.
    pub fn cross(self, other: Self) -> Option<Self> {
        Self::dominant(&self.vector().cross(&other.vector()))
    }
}

impl From<Axis> for SignedAxis {
    fn from(axis: Axis) -> Self {
        Self::ALL[axis.index()]
    }
}

impl Neg for SignedAxis {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ALL[(self as usize + 3) % 6]
    }
}

/// One of the 24 rotations that take axes to axes. It moves and negates coordinates, so it
/// rounds nothing.
///
/// ```
/// use osteon_rotation::{AxisTurn, SignedAxis};
///
/// let y_up_from_z_up = AxisTurn::between(SignedAxis::PosZ, SignedAxis::PosY);
/// assert_eq!(y_up_from_z_up.apply([1.0, 2.0, 3.0]), [1.0, 3.0, -2.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "[SignedAxis; 3]", into = "[SignedAxis; 3]")
)]
pub struct AxisTurn {
    /// Where +x, +y and +z go.
    images: [SignedAxis; 3],
}

impl AxisTurn {
    /// No turn.
    pub const IDENTITY: Self =
        Self { images: [SignedAxis::PosX, SignedAxis::PosY, SignedAxis::PosZ] };

    /// The quarter-turn that takes `from` to `to`. Opposite directions get the half-turn about
    /// the [next](Axis::next) axis.
    pub fn between(from: SignedAxis, to: SignedAxis) -> Self {
        match from.cross(to) {
            Some(pivot) => Self::quarter(pivot),
            None if from == to => Self::IDENTITY,
            None => {
                let quarter = Self::quarter(from.axis().next().into());
                quarter * quarter
            }
        }
    }

    /// The right-handed quarter-turn about `pivot`.
    pub fn quarter(pivot: SignedAxis) -> Self {
        Self { images: Self::IDENTITY.images.map(|axis| pivot.cross(axis).unwrap_or(axis)) }
    }

    /// All 24, starting with the identity.
    pub fn all() -> impl Iterator<Item = Self> {
        let axes = || SignedAxis::ALL.iter().copied();
        axes().flat_map(move |x| {
            axes().filter_map(move |y| Some(Self { images: [x, y, x.cross(y)?] }))
        })
    }

    /// The turn that undoes this one.
    #[must_use]
    pub fn inverse(self) -> Self {
        let mut images = self.images;
        for (from, to) in Self::IDENTITY.images.into_iter().zip(self.images) {
            images[to.axis().index()] = if to.sign() > 0.0 { from } else { -from };
        }
        Self { images }
    }

    /// The same turn as a matrix.
    pub fn to_matrix(self) -> Matrix3<f64> {
        Matrix3::from_columns(&self.images.map(SignedAxis::vector))
    }

    /// Turns a vector.
    pub fn apply(self, vector: [f64; 3]) -> [f64; 3] {
        let mut out = [0.0; 3];
        for (image, value) in self.images.into_iter().zip(vector) {
            // Adding zero keeps a negated 0 from being written as -0.
            out[image.axis().index()] = image.sign() * value + 0.0;
        }
        out
    }

    /// Turns a direction.
    pub fn apply_to_axis(self, direction: SignedAxis) -> SignedAxis {
        let image = self.images[direction.axis().index()];
        if direction.sign() > 0.0 { image } else { -image }
    }

    /// `Q·R·Qᵀ`: the rotation `[w, x, y, z]` as the turned axes see it.
    pub fn conjugate(self, [w, x, y, z]: [f64; 4]) -> [f64; 4] {
        let [x, y, z] = self.apply([x, y, z]);
        [w, x, y, z]
    }

    /// The same turn as a quaternion.
    pub fn to_quaternion(self) -> UnitQuaternion<f64> {
        UnitQuaternion::from_rotation_matrix(&nalgebra::Rotation3::from_matrix_unchecked(
            self.to_matrix(),
        ))
    }
}

impl From<AxisTurn> for [SignedAxis; 3] {
    /// Where +x, +y and +z go.
    fn from(turn: AxisTurn) -> Self {
        turn.images
    }
}

impl TryFrom<[SignedAxis; 3]> for AxisTurn {
    type Error = crate::Error;

    /// From where +x, +y and +z go, which must be right-handed.
    fn try_from(images @ [x, y, z]: [SignedAxis; 3]) -> Result<Self, Self::Error> {
        let improper = crate::Error::Invalid { index: 0, defect: crate::Defect::ImproperMatrix };
        (x.cross(y) == Some(z)).then_some(Self { images }).ok_or(improper)
    }
}

impl Mul for AxisTurn {
    type Output = Self;

    /// `first`, then `self`.
    fn mul(self, first: Self) -> Self {
        Self { images: first.images.map(|image| self.apply_to_axis(image)) }
    }
}
