//! Frames and virtual points in each row.

use osteon_rotation::{EulerOrder, to_euler};

use super::align::Track;
use crate::angle::length_and_direction;
use crate::nalgebra::{Matrix3, Rotation3, UnitQuaternion, Vector3};
use crate::structure::{Direction, FrameLinks, Links, Placement};

type Tracks<'a> = [Option<Track<'a>>];

/// The sine below which two directions are too nearly one to give a plane.
const COLLINEAR: f64 = 1e-6;

fn at(tracks: &Tracks<'_>, point: usize, row: usize) -> Vector3<f64> {
    tracks[point].as_ref().map_or(Vector3::repeat(f64::NAN), |track| track.vector(0, row))
}

/// The unit vector along what is left of `vector` when it is made square to the unit vector `to`.
fn squared(vector: Vector3<f64>, to: Vector3<f64>) -> Vector3<f64> {
    let unit = length_and_direction(vector).1;
    (unit - to * unit.dot(&to)).try_normalize(COLLINEAR).unwrap_or(Vector3::repeat(f64::NAN))
}

/// A frame's axes as columns, with NaN in a gap.
fn axes(frame: &FrameLinks, tracks: &Tracks<'_>, row: usize) -> Matrix3<f64> {
    let [(first, along), (second, toward)] = frame.axes.each_ref().map(|(axis, direction)| {
        (
            *axis,
            match *direction {
                Direction::Between([from, to]) => at(tracks, to, row) - at(tracks, from, row),
                Direction::Fixed(along) => along,
            },
        )
    });
    let (mut columns, third) = ([length_and_direction(along).1; 3], 3 - first - second);
    columns[second] = squared(toward, columns[first]);
    columns[third] = columns[(third + 1) % 3].cross(&columns[(third + 2) % 3]);
    Matrix3::from_columns(&columns)
}

fn sources<'a>(
    tracks: &'a Tracks<'a>,
    points: impl IntoIterator<Item = usize>,
) -> Option<Vec<&'a Track<'a>>> {
    points.into_iter().map(|point| tracks[point].as_ref()).collect()
}

impl Links {
    /// A virtual point's track; `None` if the data lacks a point that it needs.
    pub(crate) fn place(
        &self,
        placement: &Placement,
        tracks: &Tracks<'_>,
        rows: usize,
    ) -> Option<Track<'static>> {
        let sources = sources(tracks, placement.points(&self.frames))?;
        let position = |row| match *placement {
            Placement::InFrame(frame, local) => {
                let frame = &self.frames[frame];
                let origin = frame.origin.map_or(Vector3::zeros(), |point| at(tracks, point, row));
                origin + axes(frame, tracks, row) * local
            }
            Placement::Chord(points, depth) => {
                let [marker, above, wand] = points.map(|point| at(tracks, point, row));
                let (reach, upward) = length_and_direction(above - marker);
                // The centre is on the circle that has the marker and the point above at its ends.
                let cos = depth / reach;
                let sin = (1.0 - cos * cos).sqrt();
                marker + (upward * cos - squared(wand - marker, upward) * sin) * depth
            }
        };
        let positions: Vec<_> = (0..rows).map(position).collect();
        let column = |axis| positions.iter().map(|position| position[axis]).collect();
        Some(Track::derived((0..3).map(column).collect(), &sources))
    }

    /// The Euler angle about `axis` of the second frame in the first.
    pub(crate) fn euler_track(
        &self,
        frames: [usize; 2],
        (order, axis): (EulerOrder, usize),
        tracks: &Tracks<'_>,
        rows: usize,
    ) -> Option<Track<'static>> {
        let [parent, child] = frames.map(|frame| &self.frames[frame]);
        let sources = sources(tracks, parent.points().chain(child.points()))?;
        let place = order.axes().iter().position(|own| own.index() == axis)?;
        let angle = |row| {
            let turn = axes(parent, tracks, row).transpose() * axes(child, tracks, row);
            if turn.sum().is_nan() {
                return f64::NAN;
            }
            to_euler(&UnitQuaternion::from(Rotation3::from_matrix_unchecked(turn)), order)[place]
        };
        Some(Track::derived(vec![(0..rows).map(angle).collect()], &sources))
    }
}
