//! Collecting the rows of a point table.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Data, Header, Key, PointTable, Table};
use crate::error::{check_length, check_value};
use crate::{AngleUnit, Error};

const CONTEXT_KEYS: [&str; 3] = ["observation", "session", "trial"];
const RESERVED: [&str; 5] = ["time", "x", "y", "z", "confidence"];

#[derive(Clone, Debug)]
struct DraftKey {
    key: Key,
    indices: HashMap<String, usize>,
    ordered: bool,
}

impl DraftKey {
    fn new(name: String) -> Self {
        let context = CONTEXT_KEYS.contains(&name.as_str());
        Self {
            key: Key { name, context, levels: Vec::new() },
            indices: HashMap::new(),
            ordered: false,
        }
    }

    fn level(&mut self, label: &str) -> usize {
        self.indices.get(label).copied().unwrap_or_else(|| {
            self.indices.insert(label.to_owned(), self.key.levels.len());
            self.key.levels.push(label.to_owned());
            self.key.levels.len() - 1
        })
    }

    /// Sorts levels that are all integers, and gives each old index's new one.
    fn sort(&mut self) -> Vec<usize> {
        let levels = &mut self.key.levels;
        let mut new_indices: Vec<_> = (0..levels.len()).collect();
        if !self.ordered && levels.iter().all(|level| level.parse::<i128>().is_ok()) {
            levels.sort_by_cached_key(|level| level.parse::<i128>().ok());
            levels
                .iter()
                .enumerate()
                .for_each(|(new, level)| new_indices[self.indices[level]] = new);
        }
        new_indices
    }
}

/// A series that can still grow: its rows are those of `data.times`, then those of `later_times`.
#[derive(Clone, Debug)]
struct Draft {
    data: Data,
    later_times: Vec<f64>,
}

/// Collects the rows of a [`PointTable`], in any order.
#[derive(Clone, Debug)]
pub struct PointTableBuilder {
    keys: Vec<DraftKey>,
    drafts: Vec<Draft>,
    indices: HashMap<Vec<usize>, usize>,
    /// The series that was last added to. The next row is most likely its, or the next one's.
    last: usize,
    dimensions: Option<usize>,
}

impl PointTable {
    /// Starts a table with these key columns. `observation`, `session` and `trial` are context, and
    /// any other is identity. With no identity key, `keypoint` is added, with the value `centroid`.
    pub fn builder(keys: impl IntoIterator<Item = impl Into<String>>) -> PointTableBuilder {
        let keys = keys.into_iter().map(|name| DraftKey::new(name.into())).collect();
        PointTableBuilder {
            keys,
            drafts: Vec::new(),
            indices: HashMap::new(),
            last: 0,
            dimensions: None,
        }
    }
}

impl PointTableBuilder {
    fn key(&mut self, name: &str) -> Result<&mut DraftKey, Error> {
        let names = || self.keys.iter().map(|draft| draft.key.name());
        let index = names()
            .position(|key| key == name)
            .ok_or_else(|| Error::unknown("key", name, names()))?;
        Ok(&mut self.keys[index])
    }

    /// Makes a key context, whatever its name.
    ///
    /// # Errors
    ///
    /// If there is no such key.
    pub fn context(&mut self, key: &str) -> Result<&mut Self, Error> {
        self.key(key)?.key.context = true;
        Ok(self)
    }

    /// Fixes the order of a key's values, before rows are added (default the order in which they
    /// come or, if all are integers, by value). Others follow these.
    ///
    /// # Errors
    ///
    /// If there is no such key.
    pub fn levels(
        &mut self,
        key: &str,
        levels: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<&mut Self, Error> {
        let key = self.key(key)?;
        key.ordered = true;
        for label in levels {
            key.level(label.as_ref());
        }
        Ok(self)
    }

    /// The coordinates in a row (default those in the first, or 2 if there is none).
    ///
    /// # Errors
    ///
    /// Unless it is 2 or 3, and what any earlier rows have.
    pub fn dimensions(&mut self, count: usize) -> Result<&mut Self, Error> {
        check_value("the number of coordinates", count as f64, matches!(count, 2 | 3), "2 or 3")?;
        check_length("coordinates", count, *self.dimensions.get_or_insert(count))?;
        Ok(self)
    }

    fn draft(&mut self, labels: &[&str], dimensions: usize) -> Result<&mut Draft, Error> {
        check_length("labels", labels.len(), self.keys.len())?;
        self.dimensions(dimensions)?;
        let is_theirs = |&index: &usize| {
            let own = |draft: &Draft| {
                self.keys
                    .iter()
                    .zip(&draft.data.levels)
                    .map(|(key, &level)| key.key.levels[level].as_str())
                    .eq(labels.iter().copied())
            };
            self.drafts.get(index).is_some_and(own)
        };
        self.last = [self.last, self.last + 1].into_iter().find(is_theirs).unwrap_or_else(|| {
            let levels: Vec<_> =
                self.keys.iter_mut().zip(labels).map(|(key, label)| key.level(label)).collect();
            *self.indices.entry(levels.clone()).or_insert_with(|| {
                let data = Data {
                    filled: Vec::new(),
                    levels,
                    times: Arc::default(),
                    columns: vec![Vec::new(); dimensions],
                    confidence: None,
                };
                self.drafts.push(Draft { data, later_times: Vec::new() });
                self.drafts.len() - 1
            })
        });
        Ok(&mut self.drafts[self.last])
    }

    /// Adds a row: a label for each key, a time, two or three coordinates and perhaps a confidence.
    /// A missing value is NaN.
    ///
    /// # Errors
    ///
    /// For the wrong number of labels or coordinates.
    pub fn push(
        &mut self,
        labels: &[&str],
        time: f64,
        position: &[f64],
        confidence: Option<f64>,
    ) -> Result<&mut Self, Error> {
        let Draft { data, later_times } = self.draft(labels, position.len())?;
        if let Some(confidence) = confidence {
            let column = data.confidence.get_or_insert_default();
            column.resize(data.columns[0].len(), f64::NAN);
            column.push(confidence);
        }
        later_times.push(time);
        data.columns.iter_mut().zip(position).for_each(|(column, &value)| column.push(value));
        Ok(self)
    }

    /// Adds many rows with the same labels, from a column for each coordinate, without copying
    /// them.
    ///
    /// # Errors
    ///
    /// For the wrong number of labels or coordinates, or columns of different lengths.
    pub fn push_series(
        &mut self,
        labels: &[&str],
        times: impl Into<Arc<[f64]>>,
        coordinates: Vec<Vec<f64>>,
        confidence: Option<Vec<f64>>,
    ) -> Result<&mut Self, Error> {
        let times = times.into();
        coordinates
            .iter()
            .chain(&confidence)
            .try_for_each(|column| check_length("values in a column", column.len(), times.len()))?;
        let Draft { data, .. } = self.draft(labels, coordinates.len())?;
        if data.columns[0].is_empty() {
            (data.times, data.columns, data.confidence) = (times, coordinates, confidence);
            return Ok(self);
        }
        for (row, &time) in times.iter().enumerate() {
            let position: Vec<_> = coordinates.iter().map(|column| column[row]).collect();
            self.push(labels, time, &position, confidence.as_ref().map(|column| column[row]))?;
        }
        Ok(self)
    }

    /// The table. It has a confidence column if any row has one.
    ///
    /// # Errors
    ///
    /// If keys have empty, repeated or reserved names, a time is not finite, a value is infinite,
    /// or two rows have the same labels and time.
    pub fn build(mut self) -> Result<PointTable, Error> {
        if self.keys.iter().all(|draft| draft.key.context) {
            self.keys.push(DraftKey::new("keypoint".to_owned()));
            let centroid = self.key("keypoint")?.level("centroid");
            self.drafts.iter_mut().for_each(|draft| draft.data.levels.push(centroid));
        }
        let mut names = HashSet::from(RESERVED);
        match self
            .keys
            .iter()
            .map(|draft| draft.key.name())
            .find(|name| name.is_empty() || !names.insert(name))
        {
            Some("") => return Err(Error::EmptyName { what: "key" }),
            Some(name) => return Err(Error::Repeated { what: "column", name: name.to_owned() }),
            None => {}
        }
        let new_indices: Vec<_> = self.keys.iter_mut().map(DraftKey::sort).collect();
        let mut order: Vec<_> = (0..self.keys.len()).collect();
        order.sort_by_key(|&index| self.keys[index].key.context);
        let keys: Vec<_> = order.iter().map(|&index| self.keys[index].key.clone()).collect();

        let has_confidence = self.drafts.iter().any(|draft| draft.data.confidence.is_some());
        let mut all: Vec<Data> = Vec::with_capacity(self.drafts.len());
        for Draft { mut data, later_times } in self.drafts {
            data.levels = order.iter().map(|&key| new_indices[key][data.levels[key]]).collect();
            if !later_times.is_empty() {
                data.times = data.times.iter().copied().chain(later_times).collect();
            }
            if has_confidence {
                data.confidence.get_or_insert_default().resize(data.times.len(), f64::NAN);
            }
            if !all.last().is_some_and(|last| Arc::ptr_eq(&last.times, &data.times)) {
                put_in_order(&mut data, &keys)?;
            }
            if let Some(column) = data
                .numbers()
                .find(|column| column.iter().fold(false, |any, value| any | value.is_infinite()))
            {
                column.iter().try_for_each(|&value| {
                    check_value(
                        "a value",
                        value,
                        !value.is_infinite(),
                        "a finite number, or NaN for a gap",
                    )
                })?;
            }
            all.push(data);
        }
        let dimensions = self.dimensions.unwrap_or(2);
        let header = Header {
            keys,
            columns: &["x", "y", "z"][..dimensions],
            dimensions,
            has_confidence,
            fps: None,
            frame_at_zero: 0.0,
            unit: None,
            angle_unit: AngleUnit::Radians,
            structures: Vec::new(),
            measured_with: None,
        };
        Ok(Table::new(header, all))
    }
}

fn put_in_order(data: &mut Data, keys: &[Key]) -> Result<(), Error> {
    data.times
        .iter()
        .try_for_each(|&time| check_value("a time", time, time.is_finite(), "a finite number"))?;
    if !data.times.is_sorted() {
        let mut rows: Vec<_> = (0..data.times.len()).collect();
        rows.sort_by(|&a, &b| data.times[a].total_cmp(&data.times[b]));
        data.pick(&rows);
    }
    match data.times.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => {
            let labels =
                keys.iter().zip(&data.levels).map(|(key, &level)| key.levels[level].clone());
            Err(Error::RepeatedRow { labels: labels.collect(), time: pair[0] })
        }
        None => Ok(()),
    }
}
