//! How fast points move and where to, and points as an animal has them about itself.

use osteon_rotation::{AxisTurn, SignedAxis};

use crate::nalgebra::{Rotation3, Vector3};
use crate::table::{Header, Track, runs};
use crate::{Error, PointTable, SpeedTable, Table};

/// The turn that brings the floor into the xy plane. 2D points lie there already.
fn onto_the_floor(table: &PointTable, up: SignedAxis) -> AxisTurn {
    AxisTurn::between(if table.dimensions() == 2 { SignedAxis::PosZ } else { up }, SignedAxis::PosZ)
}

impl PointTable {
    /// Each point's speed, and the direction that it moves in.
    ///
    /// Speed is in the table's unit a second, or a frame if it has no rate. It is the central
    /// difference, one-sided beside a gap. Heading is in radians from +x, right-handed about `up`;
    /// in 2D it is from +x toward +y, and `up` is not used. A point at rest has no heading.
    ///
    /// # Invariants
    ///
    /// - `steady_motion_has_its_speed_and_heading`: for a point that moves at a constant velocity,
    ///   within 1e-9, in every row that has a neighbour.
    #[must_use]
    pub fn speeds(&self, up: SignedAxis) -> SpeedTable {
        let (step, turn, mut data) =
            (self.time_step(), onto_the_floor(self, up), self.data.clone());
        for (series, own) in data.iter_mut().zip(&self.data) {
            let (times, track) = (&own.times, Track::new(own, &own.times));
            series.columns = vec![vec![f64::NAN; times.len()]; 2];
            for run in runs(times, step, |row| !own.is_missing(row)) {
                for row in run.clone() {
                    let [before, after] =
                        [row.saturating_sub(1).max(run.start), (row + 1).min(run.end - 1)];
                    let moved = track.vector(0, after) - track.vector(0, before);
                    series.columns[0][row] = moved.norm() / (times[after] - times[before]);
                    let [x, y, _] = turn.apply(moved.into());
                    series.columns[1][row] =
                        if x == 0.0 && y == 0.0 { f64::NAN } else { y.atan2(x) };
                }
            }
        }
        Table::new(Header { columns: &["speed", "heading"], ..self.header.clone() }, data)
    }

    /// Each individual's points about itself: in every frame the point `origin` is at zero, and the
    /// point `ahead` lies toward +x. 3D points are turned about `up` alone.
    ///
    /// All points are missing in a frame that lacks one of the two.
    ///
    /// # Invariants
    ///
    /// - `egocentric_points_ignore_where_the_animal_is`: moving the points or turning them about
    ///   `up` changes nothing, and distances between points stay, within 1e-9.
    ///
    /// # Errors
    ///
    /// If the table lacks either point, or they are one.
    pub fn egocentric(&self, origin: &str, ahead: &str, up: SignedAxis) -> Result<Self, Error> {
        let names = self.point_key().levels();
        let find = |name: &str| {
            let place = names.iter().position(|own| own == name);
            place.ok_or_else(|| Error::unknown("point", name, names.iter().map(String::as_str)))
        };
        let (ends, turn) = ([find(origin)?, find(ahead)?], onto_the_floor(self, up));
        if origin == ahead {
            return Err(Error::invalid("point", origin, "cannot be ahead of itself"));
        }
        let mut data = Vec::new();
        for group in self.groups(self.point_key_index(), names)? {
            let tracks = group.tracks();
            let frame = |row: usize| {
                let [origin, ahead] = ends.map(|point| tracks[point].as_ref()?.position(row));
                let [x, y, _] = turn.apply((ahead? - origin?).into());
                let facing = Rotation3::from_axis_angle(&Vector3::z_axis(), -y.atan2(x));
                let matrix = turn.inverse().to_matrix() * facing * turn.to_matrix();
                (x != 0.0 || y != 0.0).then_some((origin?, matrix))
            };
            let frames: Vec<_> = (0..group.times.len()).map(frame).collect();
            for (level, track) in tracks.iter().enumerate() {
                let Some(track) = track else { continue };
                let coordinate = |axis: usize, row: usize| match frames[row] {
                    Some((origin, matrix)) => (matrix * (track.vector(0, row) - origin))[axis],
                    None => f64::NAN,
                };
                let column = |axis| (0..frames.len()).map(|row| coordinate(axis, row)).collect();
                let columns = (0..self.dimensions()).map(column).collect();
                data.push(group.series(level, Track::derived(columns, &[track])));
            }
        }
        Ok(Table::new(self.header.clone(), data))
    }
}

impl SpeedTable {
    /// The same with headings in degrees.
    #[must_use]
    pub fn in_degrees(mut self) -> Self {
        let unit = std::mem::replace(&mut self.header.angle_unit, crate::AngleUnit::Degrees);
        if unit != crate::AngleUnit::Degrees {
            let headings = self.data.iter_mut().flat_map(|series| &mut series.columns[1]);
            headings.for_each(|heading| *heading = heading.to_degrees());
        }
        self
    }
}
