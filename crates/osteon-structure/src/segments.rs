//! From points to segments.

use crate::angle::length_and_direction;
use crate::kind::Points;
use crate::statistics::median;
use crate::table::{Attachment, Header, Track};
use crate::{Attached, Error, PointTable, SegmentTable, Structure, Table};

impl Header {
    /// This header with the key at `variable` replaced, for what `attachment` measures.
    pub(crate) fn measured(
        &self,
        attachment: &Attachment,
        variable: usize,
        key: &str,
        levels: impl Iterator<Item = impl Into<String>>,
        columns: &'static [&'static str],
    ) -> Result<Self, Error> {
        if self.keys.iter().any(|own| own.name == key) {
            return Err(Error::Repeated { what: "column", name: key.to_owned() });
        }
        let mut header = Self { columns, measured_with: Some(attachment.clone()), ..self.clone() };
        header.structures.retain(|own| own.variable != self.keys[variable].name);
        (header.keys[variable].name, header.keys[variable].levels) =
            (key.to_owned(), levels.map(Into::into).collect());
        Ok(header)
    }
}

/// The columns `length`, `ux`, `uy` and perhaps `uz`.
pub(crate) fn measure(from: &Track<'_>, to: &Track<'_>) -> Track<'static> {
    let rows = from.columns[0].len();
    let mut columns = vec![vec![0.0; rows]; from.columns.len() + 1];
    for row in 0..rows {
        let (length, direction) = length_and_direction(to.vector(0, row) - from.vector(0, row));
        columns
            .iter_mut()
            .zip([length, direction.x, direction.y, direction.z])
            .for_each(|(column, value)| column[row] = value);
    }
    Track::derived(columns, &[from, to])
}

impl Attached<'_, Points> {
    /// Each segment's and line's length and direction, wherever both of its ends have a row. The key `segment`
    /// takes the place of the structure's variable, and other structures on that are dropped.
    ///
    /// If an end is missing, so are the length and direction. A length of 0 has no direction.
    ///
    /// # Invariants
    ///
    /// - `directions_are_unit_vectors`: no length is negative, and a direction that is present has
    ///   length 1 within 1e-12.
    /// - `segments_follow_similarity_transforms`: moving the points changes nothing, turning them
    ///   only turns the directions, and scaling them only scales the lengths, within 1e-9.
    /// - `reversing_a_segment_negates_its_direction`: and changes nothing else.
    /// - `a_missing_point_spoils_only_its_own_segments`: and only at that time.
    /// - `segment_confidence_is_the_lesser_of_its_ends`: or missing if either is.
    ///
    /// # Errors
    ///
    /// If the table has a key named `segment`, or none of the structure's points.
    pub fn segments(&self) -> Result<SegmentTable, Error> {
        let (table, names) =
            (self.table, self.structure().measured().map(|(segment, _)| segment.name()));
        let columns = &["length", "ux", "uy", "uz"][..=table.dimensions()];
        let header = table.header.measured(
            self.attachment,
            table.key_index(self.variable())?,
            "segment",
            names,
            columns,
        )?;
        let mut data = Vec::new();
        for group in self.groups()? {
            let tracks = self.tracks(&group);
            for (segment, (_, [from, to])) in self.structure().measured().enumerate() {
                data.extend(
                    tracks[from]
                        .as_ref()
                        .zip(tracks[to].as_ref())
                        .map(|(from, to)| group.series(segment, measure(from, to))),
                );
            }
        }
        Ok(Table::new(header, data))
    }

    /// The table with a series for each of the structure's midpoints and virtual points that it
    /// does not record.
    ///
    /// # Errors
    ///
    /// If it has none of the structure's points.
    pub fn with_midpoints(&self) -> Result<PointTable, Error> {
        let (mut header, mut data) = (self.table.header.clone(), self.table.data.clone());
        let levels = &mut header.keys[self.table.key_index(self.variable())?].levels;
        let known: std::collections::HashMap<_, _> = levels.iter().cloned().zip(0..).collect();
        let level_of = |name: &str| {
            known.get(name).copied().unwrap_or_else(|| {
                levels.push(name.to_owned());
                levels.len() - 1
            })
        };
        let added: Vec<_> = self.structure().computed_points().map(level_of).collect();
        let links = &self.structure().links;
        let points = || {
            links.midpoints.iter().map(|it| it.0).chain(links.virtual_points.iter().map(|it| it.0))
        };
        for group in self.groups()? {
            let mut tracks = self.tracks(&group);
            for (point, &level) in points().zip(&added) {
                data.extend(
                    tracks[point]
                        .take()
                        .filter(|_| group.members[point].is_none())
                        .map(|track| group.series(level, track)),
                );
            }
        }
        Ok(Table::new(header, data))
    }
}

impl PointTable {
    /// [The segments](Attached::segments) of the only structure that has any.
    ///
    /// # Errors
    ///
    /// [`Error::WhichStructure`], or those of [`Attached::segments`].
    pub fn segments(&self) -> Result<SegmentTable, Error> {
        self.only_structure()?.segments()
    }
}

impl<K> Table<K> {
    /// The structure that segments or angles were measured with; `None` for points.
    pub fn measured_with(&self) -> Option<&Structure> {
        self.header.measured_with.as_ref().map(|attachment| &*attachment.structure)
    }
}

impl SegmentTable {
    /// Holds each series at its median length. Missing lengths stay missing.
    #[must_use]
    pub fn with_median_lengths(mut self) -> Self {
        for lengths in self.data.iter_mut().map(|series| &mut series.columns[0]) {
            let median = median(lengths.iter().copied());
            lengths
                .iter_mut()
                .filter(|length| !length.is_nan())
                .for_each(|length| *length = median);
        }
        self
    }
}
