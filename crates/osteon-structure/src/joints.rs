//! Joint angles.

use std::f64::consts::TAU;

use crate::angle::{length_and_direction, signed, unsigned};
use crate::angle_kernel::{self, About, Ends};
use crate::kind::Points;
use crate::nalgebra::Vector3;
use crate::table::{Attachment, Header, Track};
use crate::{
    AngleTable, Attached, Error, Joint, JointAxis, PointTable, SegmentTable, Structure, Table,
};

/// The world axis that a joint turns about, if it has one.
fn world_axis(joint: &Joint, dimensions: usize) -> Option<Vector3<f64>> {
    match joint.axis() {
        None if dimensions == 3 => None,
        None | Some(JointAxis::Z) => Some(Vector3::z()),
        Some(JointAxis::X) => Some(Vector3::x()),
        Some(JointAxis::Y) => Some(Vector3::y()),
        Some(JointAxis::Segment(_)) => None,
    }
}

/// A joint's angle, from the directions of its two segments and any that is its axis.
fn angle(joint: &Joint, dimensions: usize, direction: impl Fn(usize) -> Vector3<f64>) -> f64 {
    match world_axis(joint, dimensions).or_else(|| joint.axis().map(|_| direction(2))) {
        Some(axis) => signed(direction(0), direction(1), axis),
        None => unsigned(direction(0), direction(1)),
    }
}

/// Gives angles the joint's sign, and measures them from its rest.
fn from_rest(joint: &Joint, dimensions: usize, angles: &mut [f64]) {
    // A flexion has its sign already.
    let sign = if joint.flexion().is_some() { 1.0 } else { joint.sign() };
    let (rest, wraps) = (joint.rest().unwrap_or(0.0), dimensions == 2 || joint.axis().is_some());
    if sign < 0.0 || rest != 0.0 {
        for angle in angles {
            *angle = sign * *angle - rest;
            *angle -= if wraps { TAU * (*angle / TAU).round_ties_even() } else { 0.0 };
        }
    }
}

impl Structure {
    pub(crate) fn check_axes(&self, dimensions: usize) -> Result<(), Error> {
        let axes = self.joints().iter().filter_map(|joint| Some((joint, joint.axis()?)));
        let needs_depth = |(joint, axis): &(&Joint, &JointAxis)| {
            joint.order().is_some() || (**axis != JointAxis::Z && joint.flexion().is_none())
        };
        match axes.filter(|_| dimensions == 2).find(needs_depth) {
            Some((joint, axis)) => Err(Error::invalid(
                "joint",
                joint.name(),
                format!("is about `{axis}`, but 2D data turns only about z"),
            )),
            None => Ok(()),
        }
    }

    /// A segment's or a line's two tracks, unless one is absent.
    fn end_tracks<'a>(&self, segment: usize, points: &'a [Option<Track<'a>>]) -> Option<Ends<'a>> {
        let ends = self
            .ends()
            .get(segment)
            .unwrap_or_else(|| &self.links.lines[segment - self.ends().len()]);
        let [from, to] = ends.map(|point| points[point].as_ref());
        Some([from?, to?])
    }

    /// The angles of each `wanted` joint whose points are there, straight from their tracks.
    pub(crate) fn joint_tracks(
        &self,
        points: &[Option<Track<'_>>],
        rows: usize,
        dimensions: usize,
        wanted: impl Fn(&Joint) -> bool,
    ) -> Vec<(usize, Track<'static>)> {
        let directions = |joint: usize, row: usize| {
            let ([a, b], axis) = self.links.joints[joint];
            [Some(a), Some(b), axis].map(|segment| {
                match segment.and_then(|it| self.end_tracks(it, points)) {
                    Some([from, to]) => {
                        length_and_direction(to.vector(0, row) - from.vector(0, row)).1
                    }
                    None => Vector3::repeat(f64::NAN),
                }
            })
        };
        let handedness = self.handedness(dimensions == 2, rows, &directions);
        let track = |(index, joint): (usize, &Joint)| {
            let (sides, _) = self.links.joints[index];
            let mut track = if let Some(order) = joint.order() {
                let axis = world_axis(joint, 3)?.imax();
                self.links.euler_track(sides, (order, axis), points, rows)?
            } else if joint.flexion().is_some() {
                let [a, b] = sides.map(|segment| self.end_tracks(segment, points));
                let angles = self.flexions(index, dimensions == 2, &handedness, &directions);
                Track::derived(vec![angles], [a?, b?].as_flattened())
            } else {
                self.plain_track(index, points)?
            };
            from_rest(joint, dimensions, track.columns[0].to_mut());
            Some((index, track))
        };
        self.joints()
            .iter()
            .enumerate()
            .filter(|(_, joint)| wanted(joint))
            .filter_map(track)
            .collect()
    }

    fn plain_track(&self, index: usize, points: &[Option<Track<'_>>]) -> Option<Track<'static>> {
        let ([a, b], axis) = self.links.joints[index];
        let ends = |segment: usize| self.end_tracks(segment, points);
        let (limbs, axis_ends) = ([ends(a)?, ends(b)?], axis.and_then(ends));
        let (joint, dimensions) = (&self.joints()[index], limbs[0][0].columns.len());
        let about = match (world_axis(joint, dimensions), axis_ends) {
            (Some(axis), _) => About::World(axis.into()),
            (None, Some(ends)) => About::Segment(ends),
            (None, None) if axis.is_some() => About::World([f64::NAN; 3]),
            (None, None) => About::Nothing,
        };
        let careful = |row: usize| {
            angle(joint, dimensions, |which| match limbs.get(which).or(axis_ends.as_ref()) {
                Some([from, to]) => length_and_direction(to.vector(0, row) - from.vector(0, row)).1,
                None => Vector3::repeat(f64::NAN),
            })
        };
        let angles = angle_kernel::angles(limbs, about, &careful);
        Some(Track::derived(vec![angles], limbs.as_flattened()))
    }
}

fn angle_header(
    header: &Header,
    attachment: &Attachment,
    variable: usize,
) -> Result<Header, Error> {
    let structure = &attachment.structure;
    if structure.joints().is_empty() {
        return Err(Error::NoJoints);
    }
    let header = header.measured(
        attachment,
        variable,
        "joint",
        structure.joints().iter().map(Joint::name),
        &["angle"],
    )?;
    structure.check_axes(header.dimensions).map(|()| header)
}

impl Attached<'_, Points> {
    /// Each joint's angle, in radians, wherever its two segments have a row. A straight limb reads
    /// 0. The key `joint` takes the place of the structure's variable.
    ///
    /// | data | joint's axis | angle from segment `a` to segment `b` |
    /// |---|---|---|
    /// | 2D | none, or z | in [−π, π], positive from +x toward +y: clockwise in a y-down image |
    /// | 3D | none | the included angle, in [0, π] |
    /// | 3D | x, y or z | in [−π, π], right-handed about that world axis |
    /// | 3D | a segment | the same, about its direction at that time |
    /// | either | a segment, with a kind of [flexion](crate::Flexion) | positive in flexion |
    /// | 3D | x, y or z, with an [order](Joint::in_order) | that Euler angle of frame `b` in frame `a` |
    ///
    /// Any [rest](Joint::with_rest) is subtracted. Confidence is the least of the two segments'.
    ///
    /// # Invariants
    ///
    /// - `angles_from_points_equal_angles_from_segments`: within 1e-9, gaps and confidence
    ///   included.
    /// - `angles_ignore_position_and_size`: moving or scaling the points, or editing the segments'
    ///   lengths, changes no angle, within 1e-9.
    /// - `turning_keeps_angles_and_mirroring_negates_them`: turning keeps 2D, included and
    ///   segment-axis angles; mirroring negates 2D and segment-axis ones, within 1e-9.
    /// - `flexion_ignores_how_the_body_stands`: turning, moving or scaling a body changes no angle
    ///   of a preset, and its mirror image has the left ones for the right ones, within 1e-9. In
    ///   2D, so does facing the other way.
    ///
    /// # Errors
    ///
    /// If the structure has no joints, the table has a key named `joint` or none of the points, or
    /// 2D data meets an axis other than z.
    pub fn angles(&self) -> Result<AngleTable, Error> {
        let header = angle_header(
            &self.table.header,
            self.attachment,
            self.table.key_index(self.variable())?,
        )?;
        let mut data = Vec::new();
        for group in self.groups()? {
            let tracks = self.tracks(&group);
            let (rows, dimensions) = (group.times.len(), self.table.dimensions());
            let measured = self.structure().joint_tracks(&tracks, rows, dimensions, |_| true);
            data.extend(measured.into_iter().map(|(joint, track)| group.series(joint, track)));
        }
        Ok(Table::new(header, data))
    }
}

impl PointTable {
    /// [The angles](Attached::angles) of the only structure that has segments.
    ///
    /// # Errors
    ///
    /// [`Error::WhichStructure`], or those of [`Attached::angles`].
    pub fn angles(&self) -> Result<AngleTable, Error> {
        self.only_structure()?.angles()
    }
}

impl SegmentTable {
    /// [The angles](Attached::angles) between these segments' directions.
    ///
    /// # Errors
    ///
    /// Those of [`Attached::angles`], or if a joint is between frames.
    pub fn angles(&self) -> Result<AngleTable, Error> {
        let (attachment, variable) = (
            self.header.measured_with.as_ref().ok_or(Error::NoJoints)?,
            self.key_index("segment")?,
        );
        let (structure, header) =
            (&attachment.structure, angle_header(&self.header, attachment, variable)?);
        if let Some(joint) = structure.joints().iter().find(|joint| joint.order().is_some()) {
            let problem = "is between frames, which need the points themselves";
            return Err(Error::invalid("joint", joint.name(), problem));
        }
        let names: Vec<_> = structure.measured().map(|(segment, _)| segment.name()).collect();
        let (dimensions, mut data) = (self.dimensions(), Vec::new());
        for group in self.groups(variable, &names)? {
            let (tracks, rows) = (group.tracks(), group.times.len());
            let directions = |joint: usize, row: usize| {
                let ([a, b], axis) = structure.links.joints[joint];
                [Some(a), Some(b), axis].map(|segment| {
                    match segment.and_then(|it| tracks[it].as_ref()) {
                        // An edit may have left a direction longer or shorter than 1.
                        Some(track) => length_and_direction(track.vector(1, row)).1,
                        None => Vector3::repeat(f64::NAN),
                    }
                })
            };
            let handedness = structure.handedness(dimensions == 2, rows, &directions);
            for (index, joint) in structure.joints().iter().enumerate() {
                let sides = structure.links.joints[index].0.map(|segment| tracks[segment].as_ref());
                let [Some(a), Some(b)] = sides else { continue };
                let plain = |row| angle(joint, dimensions, |which| directions(index, row)[which]);
                let mut angles = match joint.flexion() {
                    Some(_) => structure.flexions(index, dimensions == 2, &handedness, &directions),
                    None => (0..rows).map(plain).collect(),
                };
                from_rest(joint, dimensions, &mut angles);
                data.push(group.series(index, Track::derived(vec![angles], &[a, b])));
            }
        }
        Ok(Table::new(header, data))
    }
}
