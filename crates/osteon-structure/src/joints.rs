//! Joint angles.

use std::f64::consts::TAU;

use crate::angle::{length_and_direction, signed, unsigned};
use crate::angle_kernel::{self, About};
use crate::kind::{Angles, Points, Velocities};
use crate::nalgebra::Vector3;
use crate::statistics::present;
use crate::table::{Attachment, Header, Track, runs};
use crate::{
    AngleTable, Attached, Error, Joint, JointAxis, PointTable, SegmentTable, Series, Structure,
    Summary, Table, VelocityTable,
};

/// The unit of an [`AngleTable`]. Limits in a structure are always radians.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AngleUnit {
    /// 2π to the turn.
    #[default]
    Radians,
    /// 360 to the turn.
    Degrees,
}

osteon_rotation::named_enum!(AngleUnit, "angle unit", { Radians => "radians" | "rad", Degrees => "degrees" | "deg", });

impl AngleUnit {
    fn turn(self) -> f64 {
        if self == Self::Degrees { 360.0 } else { TAU }
    }
}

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

impl Structure {
    pub(crate) fn check_axes(&self, dimensions: usize) -> Result<(), Error> {
        let axes = self.joints().iter().filter_map(|joint| Some((joint, joint.axis()?)));
        match axes.filter(|_| dimensions == 2).find(|(_, axis)| **axis != JointAxis::Z) {
            Some((joint, axis)) => Err(Error::invalid(
                "joint",
                joint.name(),
                format!("is about `{axis}`, but 2D data turns only about z"),
            )),
            None => Ok(()),
        }
    }

    /// One joint's angles, straight from the points' tracks; `None` if one of them is absent.
    pub(crate) fn joint_track(
        &self,
        index: usize,
        points: &[Option<Track<'_>>],
    ) -> Option<Track<'static>> {
        let ([a, b], axis) = self.links.joints[index];
        let ends = |segment: usize| {
            let [from, to] = self.ends()[segment].map(|point| points[point].as_ref());
            Some([from?, to?])
        };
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
    ///
    /// Confidence is the least of the two segments'.
    ///
    /// # Invariants
    ///
    /// - `angles_from_points_equal_angles_from_segments`: within 1e-9, gaps and confidence
    ///   included.
    /// - `angles_ignore_position_and_size`: moving or scaling the points, or editing the segments'
    ///   lengths, changes no angle, within 1e-9.
    /// - `turning_keeps_angles_and_mirroring_negates_them`: turning keeps 2D, included and
    ///   segment-axis angles; mirroring negates 2D and segment-axis ones, within 1e-9.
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
            data.extend((0..self.structure().joints().len()).filter_map(|joint| {
                Some(group.series(joint, self.structure().joint_track(joint, &tracks)?))
            }));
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
    /// Those of [`Attached::angles`].
    pub fn angles(&self) -> Result<AngleTable, Error> {
        let (attachment, variable) = (
            self.header.measured_with.as_ref().ok_or(Error::NoJoints)?,
            self.key_index("segment")?,
        );
        let (structure, header) =
            (&attachment.structure, angle_header(&self.header, attachment, variable)?);
        let mut data = Vec::new();
        for group in self.groups(
            variable,
            &structure.segments().iter().map(|segment| segment.name()).collect::<Vec<_>>(),
        )? {
            let tracks = group.tracks();
            for (index, (joint, &([a, b], axis))) in
                structure.joints().iter().zip(&structure.links.joints).enumerate()
            {
                let parts @ [Some(a), Some(b), _] =
                    [Some(a), Some(b), axis].map(|segment| tracks[segment?].as_ref())
                else {
                    continue;
                };
                // An edit may have left a direction longer or shorter than 1.
                let direction = |which: usize, row| {
                    parts[which].map_or(Vector3::repeat(f64::NAN), |track| {
                        length_and_direction(track.vector(1, row)).1
                    })
                };
                let angles = (0..group.times.len())
                    .map(|row| angle(joint, self.dimensions(), |which| direction(which, row)));
                data.push(group.series(index, Track::derived(vec![angles.collect()], &[a, b])));
            }
        }
        Ok(Table::new(header, data))
    }
}

fn unwrap(angles: &mut [f64], turn: f64) {
    let mut previous: Option<f64> = None;
    for angle in angles.iter_mut().filter(|angle| !angle.is_nan()) {
        if let Some(step) =
            previous.map(|previous| *angle - previous).filter(|step| step.abs() > turn / 2.0)
        {
            *angle -= turn * (step / turn).round();
        }
        previous = Some(*angle);
    }
}

impl AngleTable {
    /// The unit of the angles.
    pub fn angle_unit(&self) -> AngleUnit {
        self.header.angle_unit
    }

    /// The same angles in degrees.
    #[must_use]
    pub fn in_degrees(self) -> Self {
        self.converted(AngleUnit::Degrees, f64::to_degrees)
    }

    /// The same angles in radians.
    #[must_use]
    pub fn in_radians(self) -> Self {
        self.converted(AngleUnit::Radians, f64::to_radians)
    }

    fn converted(mut self, unit: AngleUnit, convert: fn(f64) -> f64) -> Self {
        if std::mem::replace(&mut self.header.angle_unit, unit) != unit {
            self.data
                .iter_mut()
                .flat_map(|series| &mut series.columns[0])
                .for_each(|angle| *angle = convert(*angle));
        }
        self
    }

    /// Adds whole turns so that no angle is over half a turn from the one before it. After a gap,
    /// that is the last one before the gap.
    ///
    /// # Invariants
    ///
    /// - `unwrapping_adds_only_whole_turns`: and leaves no step over half a turn.
    #[must_use]
    pub fn unwrapped(mut self) -> Self {
        self.data
            .iter_mut()
            .for_each(|series| unwrap(&mut series.columns[0], self.header.angle_unit.turn()));
        self
    }

    /// Each angle's rate of change: a second if the table has a frame rate, else a frame.
    ///
    /// It is the central difference of the unwrapped angles, one-sided beside a gap and missing for
    /// a row with gaps on both sides.
    #[must_use]
    pub fn velocities(&self) -> VelocityTable {
        let (step, mut table) = (self.time_step(), self.clone().unwrapped());
        for series in &mut table.data {
            let (times, angles) = (&series.times, &series.columns[0]);
            let mut rates = vec![f64::NAN; times.len()];
            for run in runs(times, step, |row| !angles[row].is_nan()) {
                for row in run.clone() {
                    let (before, after) =
                        (row.saturating_sub(1).max(run.start), (row + 1).min(run.end - 1));
                    rates[row] = (angles[after] - angles[before]) / (times[after] - times[before]);
                }
            }
            series.columns[0] = rates;
        }
        Table::new(Header { columns: &["velocity"], ..table.header }, table.data)
    }
}

impl<'a> Series<'a, Angles> {
    /// The angle in each row.
    pub fn angles(&self) -> &'a [f64] {
        &self.data.columns[0]
    }

    /// The spread of the angles, whose [`Summary::range`] is the range of motion; `None` if all are
    /// missing.
    ///
    /// They are [unwrapped](AngleTable::unwrapped), unless one step is over a quarter turn: a
    /// glitch would then shift all that follows, so each is taken within half a turn of their
    /// circular mean.
    pub fn range_of_motion(&self) -> Option<Summary> {
        let (turn, mut angles) =
            (self.header.angle_unit.turn(), present(self.angles().iter().copied()));
        unwrap(&mut angles, turn);
        if angles.windows(2).any(|pair| (pair[1] - pair[0]).abs() > turn / 4.0) {
            let [sin, cos] = [f64::sin, f64::cos]
                .map(|wave| angles.iter().map(|angle| wave(angle * TAU / turn)).sum::<f64>());
            let mean = sin.atan2(cos) * turn / TAU;
            angles = present(
                self.angles()
                    .iter()
                    .map(|angle| angle - turn * ((angle - mean) / turn).round_ties_even()),
            );
        }
        Summary::of(&angles)
    }
}

impl<'a> Series<'a, Velocities> {
    /// The angle's rate of change in each row.
    pub fn velocities(&self) -> &'a [f64] {
        &self.data.columns[0]
    }
}
