//! One individual's points as a block with a row for every frame.

use super::{Attached, Group, PointTable, Track, completed, kind};
use crate::Error;

/// One individual's points in every frame from its first to its last, for drawing, fitting or
/// packing. Absent rows and points are NaN, like missing ones.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Figure {
    /// The other keys and their values, such as `("individual", "mouse1")`.
    pub labels: Vec<(String, String)>,
    /// The names of the V points.
    pub points: Vec<String>,
    /// The F times, one [step](super::Table::time_step) apart.
    pub times: Vec<f64>,
    /// (F, V, 3), with z = 0 in 2D. A gap has all three NaN.
    pub positions: Vec<f64>,
    /// (F, V), if the table has any.
    pub confidence: Option<Vec<f64>>,
}

impl Figure {
    /// The values of its [labels](Self::labels), with `/` between them.
    pub fn name(&self) -> String {
        self.labels.iter().map(|(_, label)| label.as_str()).collect::<Vec<_>>().join("/")
    }
}

fn with_every_frame(mut group: Group<'_>, step: f64) -> Group<'_> {
    group.times = completed(&group.times, step, f64::INFINITY);
    group
}

impl PointTable {
    /// Each individual's points, in the order of the [point key](Self::point_key).
    ///
    /// # Errors
    ///
    /// [`Error::TooSparse`] if a stray time would make far more frames than there are rows.
    pub fn figures(&self) -> Result<Vec<Figure>, Error> {
        let step = self.time_step();
        let groups = self.groups(self.point_key_index(), &self.point_key().levels)?;
        self.check_completion(&groups, step, f64::INFINITY, Group::recorded_count)?;
        Ok(groups.into_iter().map(|group| self.own_figure(with_every_frame(group, step))).collect())
    }

    /// Like [`Self::figures`], but without the frames that the table has no rows for.
    pub(super) fn recorded_figures(&self) -> Result<Vec<Figure>, Error> {
        let groups = self.groups(self.point_key_index(), &self.point_key().levels)?;
        Ok(groups.into_iter().map(|group| self.own_figure(group)).collect())
    }

    /// A figure of the points that this individual has.
    fn own_figure(&self, mut group: Group<'_>) -> Figure {
        let names = self.point_key().levels.iter().zip(&group.members);
        let points =
            names.filter(|(_, member)| member.is_some()).map(|(name, _)| name.clone()).collect();
        group.members.retain(Option::is_some);
        self.figure(group, points, Group::tracks)
    }

    fn figure<'a>(
        &self,
        group: Group<'a>,
        points: Vec<String>,
        tracks: impl Fn(&Group<'a>) -> Vec<Option<Track<'a>>>,
    ) -> Figure {
        let tracks = tracks(&group);
        let cells = || {
            (0..group.times.len())
                .flat_map(|row| tracks.iter().map(move |track| (row, track.as_ref())))
        };
        let position = |(row, track): (usize, Option<&Track<'_>>)| {
            track.and_then(|track| track.position(row)).map_or([f64::NAN; 3], Into::into)
        };
        let confidence = |(row, track): (usize, Option<&Track<'_>>)| {
            track.and_then(|track| track.confidence.as_ref()).map_or(f64::NAN, |column| column[row])
        };
        Figure {
            labels: self.group_labels(&group),
            points,
            times: group.times.to_vec(),
            positions: cells().flat_map(position).collect(),
            confidence: self.has_confidence().then(|| cells().map(confidence).collect()),
        }
    }
}

impl Attached<'_, kind::Points> {
    /// Each individual that has any of the structure's points, with all of them in its order,
    /// midpoints included.
    ///
    /// # Errors
    ///
    /// [`Error::NoPoints`], or those of [`PointTable::figures`].
    pub fn figures(&self) -> Result<Vec<Figure>, Error> {
        let (step, groups) = (self.table.time_step(), self.groups()?);
        self.table.check_completion(&groups, step, f64::INFINITY, |group| group.members.len())?;
        let figure = |group| {
            let points = self.structure().points().to_vec();
            self.table.figure(with_every_frame(group, step), points, |group| self.tracks(group))
        };
        Ok(groups.into_iter().map(figure).collect())
    }
}
