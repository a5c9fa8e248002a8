//! Segments, joints and midpoints, by name.

use std::fmt;

use osteon_rotation::EulerOrder;

/// A directed link between two points.
///
/// Run limbs from the root outward, and paired segments the same way, so that a straight limb
/// reads 0.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "super::serde_impl::RawSegment")
)]
#[must_use]
pub struct Segment {
    pub(super) name: String,
    pub(super) from: String,
    pub(super) to: String,
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub(super) length: Option<f64>,
}

/// NaN counts as unset.
fn given(value: impl Into<Option<f64>>) -> Option<f64> {
    value.into().filter(|value| !value.is_nan())
}

impl Segment {
    /// A segment named `{from}-{to}`.
    pub fn new(from: impl Into<String>, to: impl Into<String>) -> Self {
        let (from, to) = (from.into(), to.into());
        Self { name: format!("{from}-{to}"), from, to, length: None }
    }

    /// Gives it another name.
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    /// The length that a [check](crate::Check) expects, in the data's unit.
    pub fn with_length(mut self, length: impl Into<Option<f64>>) -> Self {
        self.length = given(length);
        self
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The point that it starts at.
    pub fn from(&self) -> &str {
        &self.from
    }

    /// The point that it ends at.
    pub fn to(&self) -> &str {
        &self.to
    }

    /// The expected length.
    pub fn length(&self) -> Option<f64> {
        self.length
    }
}

/// What a 3D joint's angle is signed about.
///
/// A world axis does not turn with the subject: a knee measured about z changes sign when the
/// walker turns round. A segment, such as the line from one hip to the other, does turn with it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "String", into = "String")
)]
#[non_exhaustive]
pub enum JointAxis {
    /// The world's x.
    X,
    /// The world's y.
    Y,
    /// The world's z, which is the only axis of 2D data.
    Z,
    /// The direction of this segment at the same time.
    Segment(String),
}

impl From<&str> for JointAxis {
    /// `x`, `y` and `z` are the world's, even if a segment has that name.
    fn from(name: &str) -> Self {
        match name {
            "x" => Self::X,
            "y" => Self::Y,
            "z" => Self::Z,
            segment => Self::Segment(segment.to_owned()),
        }
    }
}

impl From<String> for JointAxis {
    fn from(name: String) -> Self {
        name.as_str().into()
    }
}

impl From<JointAxis> for String {
    fn from(axis: JointAxis) -> Self {
        axis.to_string()
    }
}

impl fmt::Display for JointAxis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::X => "x",
            Self::Y => "y",
            Self::Z => "z",
            Self::Segment(name) => name,
        })
    }
}

/// A joint whose angle is positive in flexion whichever way the body faces, in 2D and in 3D.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Flexion {
    /// A hip or a shoulder. In 3D it reads the angle as seen along its axis, from the side.
    Ball,
    /// A knee or an elbow. In 3D it reads the whole bend, however the limb is turned. Its axis
    /// only shows whether a bend of under 35° is backward.
    Hinge,
}

osteon_rotation::named_enum!(Flexion, "kind of flexion", { Ball => "ball", Hinge => "hinge", });

/// One degree of freedom: the angle from segment `a` to segment `b`.
///
/// With an [order](Self::in_order), `a` and `b` are [frames](super::Frame) instead. For several
/// degrees of freedom, declare several joints with different axes.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "super::serde_impl::RawJoint")
)]
#[must_use]
pub struct Joint {
    pub(super) name: String,
    pub(super) a: String,
    pub(super) b: String,
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub(super) axis: Option<JointAxis>,
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub(super) min: Option<f64>,
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub(super) max: Option<f64>,
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub(super) rest: Option<f64>,
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub(super) order: Option<EulerOrder>,
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub(super) flexion: Option<Flexion>,
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "std::ops::Not::not"))]
    pub(super) reverse: bool,
}

impl Joint {
    /// A joint named `{a}-{b}`.
    pub fn new(a: impl Into<String>, b: impl Into<String>) -> Self {
        let (a, b) = (a.into(), b.into());
        Self {
            name: format!("{a}-{b}"),
            a,
            b,
            axis: None,
            min: None,
            max: None,
            rest: None,
            order: None,
            flexion: None,
            reverse: false,
        }
    }

    /// Gives it another name.
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    /// Signs its 3D angle about `"x"`, `"y"`, `"z"` or a segment (default the included angle).
    pub fn about(mut self, axis: impl Into<JointAxis>) -> Self {
        // Through its name, so that the letters win here as they do in a file.
        self.axis = Some(axis.into().to_string().into());
        self
    }

    /// The angles that a [check](crate::Check) allows, in radians. Either may be `None`, or
    /// infinite, for no limit on that side.
    pub fn with_limits(mut self, min: impl Into<Option<f64>>, max: impl Into<Option<f64>>) -> Self {
        self.min = given(min).filter(|&min| min != f64::NEG_INFINITY);
        self.max = given(max).filter(|&max| max != f64::INFINITY);
        self
    }

    /// Makes it the Euler angle about its [axis](Self::about), `x`, `y` or `z`, of frame `b` in
    /// frame `a`. The order is intrinsic: YXZ turns about y, then the new x, then the new z.
    pub fn in_order(self, order: EulerOrder) -> Self {
        Self { order: Some(order), ..self }
    }

    /// Makes it positive in flexion. Its [axis](Self::about) must be a segment or a line, across
    /// the body, that flexion turns right-handed about.
    pub fn with_flexion(self, kind: Flexion) -> Self {
        Self { flexion: Some(kind), ..self }
    }

    /// Makes positive the other way about its axis.
    pub fn reversed(self, reverse: bool) -> Self {
        Self { reverse, ..self }
    }

    /// Its angle at rest, in radians, which is subtracted from every angle that is measured. The
    /// limits are given before that, so it lies between them.
    pub fn with_rest(mut self, rest: impl Into<Option<f64>>) -> Self {
        self.rest = given(rest);
        self
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The segment that the angle starts from.
    pub fn a(&self) -> &str {
        &self.a
    }

    /// The segment that it turns to.
    pub fn b(&self) -> &str {
        &self.b
    }

    /// What it is signed about.
    pub fn axis(&self) -> Option<&JointAxis> {
        self.axis.as_ref()
    }

    /// Its Euler order, if it is between frames.
    pub fn order(&self) -> Option<EulerOrder> {
        self.order
    }

    /// Its kind, if it is positive in flexion.
    pub fn flexion(&self) -> Option<Flexion> {
        self.flexion
    }

    /// Whether positive is the other way about its axis.
    pub fn is_reversed(&self) -> bool {
        self.reverse
    }

    /// The lower limit.
    pub fn min(&self) -> Option<f64> {
        self.min
    }

    /// The upper limit.
    pub fn max(&self) -> Option<f64> {
        self.max
    }

    /// The angle at rest.
    pub fn rest(&self) -> Option<f64> {
        self.rest
    }
}

/// A virtual point: the mean of two or more others, used where the data has no point of its name.
///
/// It is missing when any of them is, and has the least of their confidences.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Midpoint {
    pub(super) name: String,
    pub(super) of: Vec<String>,
}

impl Midpoint {
    /// Its name, which is one of the structure's points.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The points that it is the mean of.
    pub fn of(&self) -> &[String] {
        &self.of
    }
}
