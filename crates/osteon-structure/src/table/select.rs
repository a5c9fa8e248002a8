//! Parts of a table.

use std::collections::HashMap;
use std::ops::RangeBounds;

use super::{Attached, PointTable, Table, kind};
use crate::Error;

impl<K> Table<K> {
    /// The rows whose `key` is one of `levels`.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`] for a key or a level that the table does not have.
    pub fn select(&self, key: &str, levels: &[impl AsRef<str>]) -> Result<Self, Error> {
        let key = self.key_index(key)?;
        let known = || self.keys()[key].levels.iter().map(String::as_str);
        let (mut wanted, indices) =
            (vec![false; known().len()], known().zip(0..).collect::<HashMap<_, usize>>());
        for level in levels.iter().map(AsRef::as_ref) {
            wanted[*indices.get(level).ok_or_else(|| Error::unknown("label", level, known()))?] =
                true;
        }
        Ok(Self::new(
            self.header.clone(),
            self.data.iter().filter(|series| wanted[series.levels[key]]).cloned().collect(),
        ))
    }

    /// The rows whose [frame numbers](Self::frame_at) are in this range.
    #[must_use]
    pub fn select_frames(&self, frames: impl RangeBounds<i64>) -> Self {
        let mut data = self.data.clone();
        for series in &mut data {
            let rows = (0..series.times.len())
                .filter(|&row| frames.contains(&self.frame_at(series.times[row])));
            series.pick(&rows.collect::<Vec<_>>());
        }
        Self::new(self.header.clone(), data)
    }
}

impl Attached<'_, kind::Points> {
    /// The rows of the structure's points alone.
    ///
    /// # Errors
    ///
    /// [`Error::NoPoints`] if the table has none.
    pub fn recorded(&self) -> Result<PointTable, Error> {
        let data = self.groups()?.into_iter().flat_map(|group| group.members).flatten().cloned();
        Ok(Table::new(self.table.header.clone(), data.collect()))
    }
}
