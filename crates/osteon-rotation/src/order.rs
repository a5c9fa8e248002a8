//! The six orders of Euler angles.

use crate::Axis;

/// The axes of three Euler angles, as a BVH file lists them.
///
/// Order `ABC` stores `[a, b, c]` and means `R = R_A(a) · R_B(b) · R_C(c)`: intrinsic rotations,
/// which SciPy spells in capitals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum EulerOrder {
    /// About x, then the new y, then the new z.
    Xyz,
    /// About x, then the new z, then the new y.
    Xzy,
    /// About y, then the new x, then the new z.
    Yxz,
    /// About y, then the new z, then the new x.
    Yzx,
    /// About z, then the new x, then the new y. The default, as it is the usual order in BVH.
    #[default]
    Zxy,
    /// About z, then the new y, then the new x.
    Zyx,
}

crate::named_enum!(EulerOrder, "Euler order", {
    Xyz => "XYZ",
    Xzy => "XZY",
    Yxz => "YXZ",
    Yzx => "YZX",
    Zxy => "ZXY",
    Zyx => "ZYX",
});

impl EulerOrder {
    /// The three axes, in stored order.
    pub const fn axes(self) -> [Axis; 3] {
        use Axis::{X, Y, Z};
        match self {
            Self::Xyz => [X, Y, Z],
            Self::Xzy => [X, Z, Y],
            Self::Yxz => [Y, X, Z],
            Self::Yzx => [Y, Z, X],
            Self::Zxy => [Z, X, Y],
            Self::Zyx => [Z, Y, X],
        }
    }

    /// The order with these axes; `None` if one repeats.
    pub fn from_axes(axes: [Axis; 3]) -> Option<Self> {
        Self::ALL.iter().copied().find(|order| order.axes() == axes)
    }

    /// +1 if the axes are in cyclic order, else −1.
    pub(crate) const fn parity(self) -> f64 {
        match self {
            Self::Xyz | Self::Yzx | Self::Zxy => 1.0,
            Self::Xzy | Self::Yxz | Self::Zyx => -1.0,
        }
    }
}
