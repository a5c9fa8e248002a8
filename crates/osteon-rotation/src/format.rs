//! How rotations are laid out in a slice.

use std::sync::Arc;

use crate::{Error, EulerOrder};

/// A way to write a rotation as numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Representation {
    /// `euler`: three angles in an [`EulerOrder`].
    Euler,
    /// `quat`: a Hamilton quaternion, `[w, x, y, z]`.
    Quaternion,
    /// `6d`: the matrix's first two columns, `[R00, R10, R20, R01, R11, R21]`.
    SixD,
    /// `6d-rows`: the matrix's first two rows, which is PyTorch3D's layout.
    SixDRows,
    /// `axisangle`: the unit axis times the angle, which is at most π.
    AxisAngle,
    /// `rotmat`: the 3×3 matrix, row-major.
    Matrix,
}

crate::named_enum!(Representation, "representation", {
    Euler => "euler",
    Quaternion => "quat" | "quaternion",
    SixD => "6d",
    SixDRows => "6d-rows" | "pytorch3d",
    AxisAngle => "axisangle" | "axis-angle",
    Matrix => "rotmat" | "matrix",
});

impl Representation {
    /// The numbers in one rotation.
    pub const fn width(self) -> usize {
        match self {
            Self::Euler | Self::AxisAngle => 3,
            Self::Quaternion => 4,
            Self::SixD | Self::SixDRows => 6,
            Self::Matrix => 9,
        }
    }
}

/// A [`Representation`] and, for Euler angles, their orders: all it takes to read a slice.
///
/// Functions take `impl Into<RotationFormat>`, so pass a `Representation`, an [`EulerOrder`] or
/// [`RotationFormat::euler`]. A bare `Representation::Euler` has no order and is refused.
///
/// ```
/// use osteon_rotation::{EulerOrder, Representation, RotationFormat, convert};
///
/// let per_joint = RotationFormat::euler([EulerOrder::Zxy, EulerOrder::Xyz]);
/// let three_frames = [0.0; 3 * 2 * 3];
/// assert_eq!(convert(&three_frames, &per_joint, Representation::SixD)?.len(), 3 * 2 * 6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "Unchecked")
)]
pub struct RotationFormat {
    representation: Representation,
    euler_orders: Option<Arc<[EulerOrder]>>,
}

impl RotationFormat {
    /// Euler angles with one order per joint. In a slice of frames the orders repeat each frame.
    pub fn euler(orders: impl Into<Arc<[EulerOrder]>>) -> Self {
        Self { representation: Representation::Euler, euler_orders: Some(orders.into()) }
    }

    /// The representation.
    pub fn representation(&self) -> Representation {
        self.representation
    }

    /// One order per joint, or one for all. Empty for other representations.
    pub fn euler_orders(&self) -> &[EulerOrder] {
        self.euler_orders.as_deref().unwrap_or_default()
    }

    /// The numbers in one rotation.
    pub fn width(&self) -> usize {
        self.representation.width()
    }

    /// The values after which the layout repeats.
    pub(crate) fn period(&self) -> Result<usize, Error> {
        match (self.representation, self.euler_orders().len()) {
            (Representation::Euler, 0) => Err(Error::MissingOrders),
            (_, joints) => Ok(joints.max(1) * self.width()),
        }
    }
}

impl From<Representation> for RotationFormat {
    fn from(representation: Representation) -> Self {
        Self { representation, euler_orders: None }
    }
}

impl From<EulerOrder> for RotationFormat {
    fn from(order: EulerOrder) -> Self {
        Self::euler([order])
    }
}

impl From<&RotationFormat> for RotationFormat {
    fn from(format: &RotationFormat) -> Self {
        format.clone()
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Unchecked {
    representation: Representation,
    euler_orders: Option<Vec<EulerOrder>>,
}

#[cfg(feature = "serde")]
impl TryFrom<Unchecked> for RotationFormat {
    type Error = String;

    fn try_from(raw: Unchecked) -> Result<Self, String> {
        match (raw.representation, raw.euler_orders) {
            (representation, None) => Ok(representation.into()),
            (Representation::Euler, Some(orders)) => Ok(Self::euler(orders)),
            (other, Some(_)) => {
                Err(format!("`{other}` rotations have no Euler orders; remove them"))
            }
        }
    }
}
