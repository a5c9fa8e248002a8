//! Joins the series that differ in one key on their times.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::series::vector;
use super::{Attached, Data, Table, kind};
use crate::Error;
use crate::error::check_spread;
use crate::nalgebra::Vector3;

/// A series on its group's times, with NaN where it has no row.
#[derive(Clone)]
pub(crate) struct Track<'a> {
    pub(crate) columns: Vec<Cow<'a, [f64]>>,
    pub(crate) confidence: Option<Cow<'a, [f64]>>,
    /// Which times it has a row at; `None` if all.
    pub(crate) has_row: Option<Vec<bool>>,
    /// Which rows were filled in; empty if none.
    pub(crate) filled: Vec<bool>,
}

/// The lesser, or missing if either is.
pub(crate) fn least(a: f64, b: f64) -> f64 {
    if a < b || a.is_nan() { a } else { b }
}

impl<'a> Track<'a> {
    pub(crate) fn new(data: &'a Data, times: &Arc<[f64]>) -> Self {
        if Arc::ptr_eq(&data.times, times) || data.times == *times {
            let columns = data.columns.iter().map(Cow::from).collect();
            return Self {
                columns,
                confidence: data.confidence.as_ref().map(Cow::from),
                has_row: None,
                filled: data.filled.clone(),
            };
        }
        let mut next = 0;
        let row_at = |&time: &f64| {
            next += data.times[next..].iter().take_while(|&&own| own < time).count();
            (data.times.get(next) == Some(&time)).then_some(next)
        };
        let rows: Vec<_> = times.iter().map(row_at).collect();
        let spread = |column: &Vec<f64>| {
            rows.iter().map(|row| row.map_or(f64::NAN, |row| column[row])).collect()
        };
        Self {
            columns: data.columns.iter().map(spread).collect(),
            confidence: data.confidence.as_ref().map(spread),
            has_row: Some(rows.iter().map(Option::is_some).collect()),
            filled: if data.filled.is_empty() {
                Vec::new()
            } else {
                rows.iter().map(|row| row.is_some_and(|row| data.filled[row])).collect()
            },
        }
    }

    /// New columns, in the rows that all of `sources` have, with the least of their confidences.
    pub(crate) fn derived(columns: Vec<Vec<f64>>, sources: &[&Track<'_>]) -> Self {
        fn combined<'s, T: Copy + 's>(
            mut all: impl Iterator<Item = &'s [T]>,
            combine: impl Fn(T, T) -> T,
        ) -> Option<Vec<T>> {
            let mut result = all.next()?.to_vec();
            all.for_each(|other| {
                result.iter_mut().zip(other).for_each(|(own, &other)| *own = combine(*own, other))
            });
            Some(result)
        }
        Self {
            columns: columns.into_iter().map(Cow::from).collect(),
            confidence: combined(
                sources.iter().filter_map(|source| source.confidence.as_deref()),
                least,
            )
            .map(Cow::from),
            has_row: combined(
                sources.iter().filter_map(|source| source.has_row.as_deref()),
                |a, b| a & b,
            ),
            filled: combined(
                sources.iter().map(|source| &source.filled[..]).filter(|it| !it.is_empty()),
                |a, b| a | b,
            )
            .unwrap_or_default(),
        }
    }

    /// The columns from `first` on, with z = 0 in 2D.
    #[inline]
    pub(crate) fn vector(&self, first: usize, row: usize) -> Vector3<f64> {
        vector(&self.columns[first..], row)
    }

    /// The position; `None` in a gap.
    #[inline]
    pub(crate) fn position(&self, row: usize) -> Option<Vector3<f64>> {
        Some(self.vector(0, row)).filter(|position| !position.sum().is_nan())
    }
}

/// The series that share every key but one: most often, one individual's points.
pub(crate) struct Group<'a> {
    /// The level of each key, with 0 for the one that varies.
    pub(crate) levels: Vec<usize>,
    pub(crate) variable: usize,
    /// Every time at which a member has a row.
    pub(crate) times: Arc<[f64]>,
    /// One for each name that was asked for.
    pub(crate) members: Vec<Option<&'a Data>>,
}

impl<'a> Group<'a> {
    /// How many of the members have a series.
    pub(crate) fn recorded_count(&self) -> usize {
        self.members.iter().flatten().count()
    }

    pub(crate) fn tracks(&self) -> Vec<Option<Track<'a>>> {
        self.members.iter().map(|member| member.map(|data| Track::new(data, &self.times))).collect()
    }

    /// The rows that `track` has, as a series with `level` in the varying key.
    pub(crate) fn series(&self, level: usize, track: Track<'_>) -> Data {
        let columns = track.columns.into_iter().map(Cow::into_owned).collect();
        let mut data = Data {
            levels: self.levels.clone(),
            times: self.times.clone(),
            columns,
            confidence: track.confidence.map(Cow::into_owned),
            filled: track.filled,
        };
        data.levels[self.variable] = level;
        if let Some(has_row) = track.has_row {
            data.pick(&(0..has_row.len()).filter(|&row| has_row[row]).collect::<Vec<_>>());
        }
        data
    }
}

pub(super) fn union<'a>(all: impl Iterator<Item = &'a Arc<[f64]>>) -> Arc<[f64]> {
    let mut all: Vec<_> = all.collect();
    all.dedup_by(|a, b| Arc::ptr_eq(a, b));
    if let [only] = all[..] {
        return only.clone();
    }
    let mut times: Vec<_> = all.iter().flat_map(|times| times.iter().copied()).collect();
    times.sort_by(f64::total_cmp);
    times.dedup();
    times.into()
}

impl<K> Table<K> {
    /// The groups that have any of `names` in the key at `variable`.
    pub(crate) fn groups(
        &self,
        variable: usize,
        names: &[impl AsRef<str>],
    ) -> Result<Vec<Group<'_>>, Error> {
        let places: HashMap<_, _> = names.iter().map(AsRef::as_ref).zip(0..).collect();
        let places: Vec<Option<&usize>> =
            self.keys()[variable].levels.iter().map(|level| places.get(level.as_str())).collect();
        let mut found = BTreeMap::<_, Vec<_>>::new();
        for data in &self.data {
            let mut levels = data.levels.clone();
            if let Some(&place) = places[std::mem::take(&mut levels[variable])] {
                found.entry(levels).or_default().push((place, data));
            }
        }
        let (rows, mut needed, mut groups) = (self.row_count(), 0.0, Vec::new());
        for (levels, placed) in found {
            let times = union(placed.iter().map(|(_, data)| &data.times));
            needed += times.len() as f64 * placed.len() as f64 + names.len() as f64;
            check_spread(rows, needed)?;
            let mut members = vec![None; names.len()];
            placed.into_iter().for_each(|(place, data)| members[place] = Some(data));
            groups.push(Group { levels, variable, times, members });
        }
        Ok(groups)
    }

    /// A group's keys and their values, leaving out the one that varies.
    pub(crate) fn group_labels(&self, group: &Group<'_>) -> Vec<(String, String)> {
        let fixed = self
            .keys()
            .iter()
            .zip(&group.levels)
            .enumerate()
            .filter(|(index, _)| *index != group.variable);
        fixed.map(|(_, (key, &level))| (key.name.clone(), key.levels[level].clone())).collect()
    }
}

impl<'a> Attached<'a, kind::Points> {
    /// The groups, with a member for each of the structure's points.
    pub(crate) fn groups(&self) -> Result<Vec<Group<'a>>, Error> {
        let variable = self.table.key_index(self.variable())?;
        let groups = self.table.groups(variable, self.structure().points())?;
        if groups.is_empty() && !self.table.data.is_empty() {
            return Err(Error::NoPoints {
                points: self.structure().points().to_vec(),
                found: self.table.keys()[variable].levels.clone(),
            });
        }
        Ok(groups)
    }

    /// A group's tracks, with the midpoints that it does not record, and the virtual points.
    pub(crate) fn tracks(&self, group: &Group<'a>) -> Vec<Option<Track<'a>>> {
        let mut tracks = group.tracks();
        for (point, of) in self
            .structure()
            .links
            .midpoints
            .iter()
            .filter(|(point, _)| group.members[*point].is_none())
        {
            let sources: Option<Vec<_>> =
                of.iter().map(|&source| tracks[source].as_ref()).collect();
            tracks[*point] = sources.map(|sources| {
                let mean = |axis: usize, row: usize| {
                    sources.iter().map(|source| source.columns[axis][row] / of.len() as f64).sum()
                };
                let column = |axis| (0..group.times.len()).map(|row| mean(axis, row)).collect();
                Track::derived((0..self.table.dimensions()).map(column).collect(), &sources)
            });
        }
        let links = &self.structure().links;
        for (point, placement) in &links.virtual_points {
            let placed = links.place(placement, &tracks, group.times.len());
            tracks[*point] = placed.filter(|_| self.table.dimensions() == 3);
        }
        tracks
    }
}

/// The [body size](osteon_skeleton::body_size) of a group's points.
pub(crate) fn size_of(tracks: &[Option<Track<'_>>], rows: usize) -> f64 {
    const MOST_FRAMES: usize = 1024;
    let tracks: Vec<_> = tracks.iter().flatten().collect();
    let seen: Vec<_> = (0..rows)
        .filter(|&row| tracks.iter().filter_map(|track| track.position(row)).nth(1).is_some())
        .collect();
    let sample = seen.iter().step_by(seen.len() / MOST_FRAMES + 1);
    let positions = sample.flat_map(|&row| {
        tracks.iter().flat_map(move |track| <[f64; 3]>::from(track.vector(0, row)))
    });
    osteon_skeleton::body_size(&positions.collect::<Vec<_>>(), tracks.len())
}
