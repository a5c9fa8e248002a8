//! Which way is up, and which way is left.

use nalgebra::Vector3;
use osteon_rotation::{Real, SignedAxis};

use crate::error::check_length;
use crate::roles::Term;
use crate::{Error, Role, Skeleton, Space};

/// An axis is clear if it is this many times the next.
const CLEAR_LEAD: f64 = 1.5;

/// The world's up axis, and a horizontal axis to mirror across.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "crate::serde_impl::RawAxes")
)]
pub struct Axes {
    up: SignedAxis,
    lateral: SignedAxis,
}

impl Axes {
    /// Both axes.
    ///
    /// # Errors
    ///
    /// [`Error::VerticalLateral`] if they lie along each other.
    pub fn new(up: SignedAxis, lateral: SignedAxis) -> Result<Self, Error> {
        if up.axis() == lateral.axis() {
            Err(Error::VerticalLateral { up, lateral })
        } else {
            Ok(Self { up, lateral })
        }
    }

    /// With +x as the lateral axis, or +y if x is vertical.
    pub fn from_up(up: SignedAxis) -> Self {
        Self::new(up, SignedAxis::PosX).unwrap_or(Self { up, lateral: SignedAxis::PosY })
    }

    /// Up in the world that the motion plays in.
    pub fn up(self) -> SignedAxis {
        self.up
    }

    /// From the body's right to its left: the normal of the mirror plane.
    pub fn lateral(self) -> SignedAxis {
        self.lateral
    }
}

impl Default for Axes {
    /// +y up and +x to the left.
    fn default() -> Self {
        Self::from_up(SignedAxis::PosY)
    }
}

/// What [`Skeleton::guess_axes`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AxesGuess {
    /// The axes.
    pub axes: Axes,
    /// Whether up is +y only because nothing showed which way it is.
    pub up_assumed: bool,
}

fn clear_axis(vector: Vector3<f64>) -> Option<SignedAxis> {
    let axis = SignedAxis::dominant(&vector)?;
    let mut others = vector;
    others[axis.axis().index()] = 0.0;
    (vector.amax() >= CLEAR_LEAD * others.amax()).then_some(axis)
}

impl Skeleton {
    /// The up and lateral axes.
    pub fn axes(&self) -> Axes {
        self.axes
    }

    /// Declares other axes. Nothing moves.
    #[must_use]
    pub fn with_axes(mut self, axes: Axes) -> Self {
        self.axes = axes;
        self
    }

    /// Finds the axes from world joint `positions`, (F, J, 3), or from the rest pose if there
    /// are no frames.
    ///
    /// Unless `up` is given, it is the main axis of the mean vector from the feet and toes to
    /// the head, neck and nose, or to the base of the tail if there is one, by
    /// [role](Self::roles) or by name. With no such joints, or no axis 1.5 times the next, it is
    /// assumed to be +y. The lateral axis is the main axis from right to left joints at rest; if
    /// that is unclear or vertical, the main horizontal one in the motion.
    ///
    /// # Invariants
    ///
    /// - `axes_follow_the_body`: an upright body turned onto any of the 24 orientations gives
    ///   the turned up axis, and a lateral axis that is never vertical.
    ///
    /// # Errors
    ///
    /// [`Error::Length`] unless `positions` holds whole frames.
    pub fn guess_axes<T: Real>(
        &self,
        positions: &[T],
        up: Option<SignedAxis>,
    ) -> Result<AxesGuess, Error> {
        let joints = self.joint_count();
        let frames = positions.len() / (joints * 3);
        check_length(
            "positions",
            positions.len(),
            frames * joints * 3,
            "or another multiple of 3 per joint",
        )?;
        let rest = self.rest_points();
        let mut summed = if frames == 0 { rest.clone() } else { vec![Vector3::zeros(); joints] };
        for (point, joint) in positions.as_chunks::<3>().0.iter().zip((0..joints).cycle()) {
            summed[joint] += Vector3::from(point.map(T::widen));
        }
        let found_up = up.or_else(|| self.feet_to_head(&summed));
        let up = found_up.unwrap_or(SignedAxis::PosY);
        let mut moving = self.right_to_left(&summed);
        moving[up.axis().index()] = 0.0;
        let axes = [clear_axis(self.right_to_left(&rest)), SignedAxis::dominant(&moving)]
            .into_iter()
            .find_map(|lateral| Axes::new(up, lateral?).ok());
        Ok(AxesGuess { axes: axes.unwrap_or(Axes::from_up(up)), up_assumed: found_up.is_none() })
    }

    /// The axis from feet to head in the rest pose, or to the tail's base if there is a tail, if it
    /// is clear. It need not be the world's.
    pub fn rest_up(&self) -> Option<SignedAxis> {
        self.feet_to_head(&self.rest_points())
    }

    /// The axis that the rest pose faces, if its up and left are clear.
    pub fn rest_forward(&self) -> Option<SignedAxis> {
        let rest = self.rest_points();
        clear_axis(self.right_to_left(&rest))?.cross(self.feet_to_head(&rest)?)
    }

    pub(crate) fn rest_points(&self) -> Vec<Vector3<f64>> {
        self.rest_positions(Space::Joint).into_iter().map(Vector3::from).collect()
    }

    fn feet_to_head(&self, points: &[Vector3<f64>]) -> Option<SignedAxis> {
        let roles = self.roles();
        let mean = |is_wanted: &dyn Fn(Option<Role>, Option<Term>) -> bool| {
            let wanted = (0..points.len()).filter(|&joint| {
                let reading = roles.readings[joint];
                is_wanted(roles.get(joint), reading.term.filter(|_| !reading.is_helper))
            });
            let (sum, count) = wanted.fold((Vector3::zeros(), 0.0), |(sum, count), joint| {
                (sum + points[joint], count + 1.0)
            });
            (count > 0.0).then(|| sum / count)
        };
        let head = mean(&|role, term| {
            matches!(role, Some(Role::Head | Role::Neck))
                || matches!(term, Some(Term::Head | Term::Neck | Term::Nose))
        });
        let feet = mean(&|role, term| {
            matches!(role, Some(Role::Foot(_) | Role::Toes(_)))
                || matches!(term, Some(Term::Foot | Term::Toe | Term::Ankle))
        });
        // An animal's head may be far ahead of its feet, but its tail starts above them.
        clear_axis(roles.find(Role::Tail).map(|tail| points[tail]).or(head)? - feet?)
    }

    fn right_to_left(&self, points: &[Vector3<f64>]) -> Vector3<f64> {
        self.pairs.iter().map(|pair| points[pair.left] - points[pair.right]).sum()
    }
}
