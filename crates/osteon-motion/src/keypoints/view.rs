//! Takes the camera out of keypoints, as pyskl's `PreNormalize2D` and `PreNormalize3D` do.

use std::f64::consts::PI;

use osteon_rotation::SignedAxis;
use osteon_rotation::nalgebra::{UnitQuaternion, Vector3};
use osteon_skeleton::{Axes, Role, Roles, Side};

use super::{Coordinates, KeypointSet, Keypoints};
use crate::{Centering, Error, Stream};

/// pyskl takes a point of no more confidence than this to be missing.
const LEAST_CONFIDENCE: f64 = 0.01;

/// Beyond this, squaring the shoulders has tipped the body over.
const MOST_TILT: f64 = PI / 36.0;

type Point = Vector3<f64>;

/// The shortest turn that takes `from` along `to`; a half-turn about y if they are opposite.
fn arc(from: Point, to: Point) -> UnitQuaternion<f64> {
    UnitQuaternion::rotation_between(&from, &to)
        .unwrap_or_else(|| UnitQuaternion::from_axis_angle(&Point::y_axis(), PI))
}

impl Keypoints {
    /// 2D points of an image of this size, with x and y from −1 to 1. A point whose confidence is
    /// 0.01 or less becomes a gap.
    ///
    /// # Errors
    ///
    /// Unless the points are 2D pixels of declared centering, and the size is positive.
    pub fn in_image(&self, width: f64, height: f64) -> Result<Self, Error> {
        if self.set.coordinates() != Coordinates::Plane {
            return Err(Error::keypoints("an image size applies only to 2D points in pixels"));
        } else if ![width, height].iter().all(|size| *size > 0.0 && size.is_normal()) {
            return Err(Error::keypoints("the image's width and height must be positive"));
        }
        let set = KeypointSet::clone(&self.set).with_coordinates(Coordinates::Image);
        let scaled = self.moved(set, |at| {
            Point::new(2.0 * at.x / width - 1.0, 2.0 * at.y / height - 1.0, 0.0)
        })?;
        let Some(confidence) = &self.confidence else { return Ok(scaled) };
        let scores = confidence.values::<f64>();
        let mut scores = scores.iter();
        let positions = scaled.positions().map_rows(|point: [f64; 3]| match scores.next() {
            Some(&score) if score <= LEAST_CONFIDENCE => [f64::NAN; 3],
            _ => point,
        });
        scaled.with_arrays(scaled.arrays.to_builder().joint_pos(positions).build()?)
    }

    /// The scene moved and turned as one, so that in the first frame that shows them, the first
    /// person's spine is at the origin and points along +z, and their shoulders run from left to
    /// right along +x.
    ///
    /// The spine is the first spine point above the root, or else the middle of the shoulders.
    /// Each turn is the shortest, as in pyskl, so the second tilts the spine a little. Someone who
    /// faces away, and whom it would tilt by over 5°, is turned round first.
    ///
    /// # Errors
    ///
    /// For 2D points, or unless some frame shows a root and points that are named as shoulders.
    pub fn with_normalized_view(&self) -> Result<Self, Error> {
        if self.set.dimensions() != 3 {
            return Err(Error::keypoints(
                "2D points have no view to normalise; give the image's size",
            ));
        }
        self.require_root("normalising the view")?;
        let (roles, world) =
            (Roles::of_points(self.set.names()), self.with_centering(Centering::World)?);
        let (positions, roots) =
            (world.positions().values::<f64>(), world.arrays.root_pos().values::<f64>());
        let spine =
            roles.all(Role::Spine).find(|&at| Some(&self.set.names()[at][..]) != self.set.root());
        let landmarks = |(frame, root): (&[f64], &[f64])| {
            let point = |at: usize| Point::from_column_slice(&frame[at * 3..][..3]);
            let shoulder = |side| roles.find(Role::UpperArm(side)).map(point);
            let (left, right) = (shoulder(Side::Left)?, shoulder(Side::Right)?);
            let spine = spine.map_or((left + right) / 2.0, point);
            let found = [spine, spine - Point::from_column_slice(root), right - left];
            found.iter().flatten().all(|value| value.is_finite()).then_some(found)
        };
        let mut frames = positions.chunks(world.positions().frame_len()).zip(roots.chunks(3));
        let [origin, spine, shoulders] = frames.find_map(landmarks).ok_or_else(|| {
            Error::keypoints("normalising the view needs a frame that shows both shoulders")
        })?;
        let upright = arc(spine, Point::z());
        let squared = |upright: UnitQuaternion<f64>| arc(upright * shoulders, Point::x()) * upright;
        let mut turn = squared(upright);
        if (upright * shoulders).x < 0.0 && (turn * spine).angle(&Point::z()) > MOST_TILT {
            turn = squared(UnitQuaternion::from_axis_angle(&Point::z_axis(), PI) * upright);
        }
        let axes = Axes::new(SignedAxis::PosZ, SignedAxis::NegX)?;
        world.moved(KeypointSet::clone(&self.set).with_axes(axes), |at| turn * (at - origin))
    }

    /// Every world position through `change`, in world centering.
    fn moved(&self, set: KeypointSet, change: impl Fn(Point) -> Point) -> Result<Self, Error> {
        let world = self.with_centering(Centering::World)?;
        let arrays = world.arrays.map(|stream, array| match stream {
            Stream::RootPos if set.root().is_none() => array.clone(),
            _ => array.map_rows(|point: [f64; 3]| change(point.into()).into()),
        });
        Ok(Self { set: set.into(), arrays, ..world })
    }
}
