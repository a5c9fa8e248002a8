//! What is done with angles once they are measured.

use std::f64::consts::TAU;

use crate::kind::{Angles, Velocities};
use crate::statistics::present;
use crate::table::{Header, runs};
use crate::{AngleTable, Series, Summary, Table, VelocityTable};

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
