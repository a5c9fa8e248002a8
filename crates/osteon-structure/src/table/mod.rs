//! Columnar tables of points, segments and angles.

mod align;
mod attach;
mod builder;
mod compare;
mod display;
mod figure;
mod frames;
mod select;
#[cfg(feature = "serde")]
mod serde_impl;
mod series;
mod time;
mod unit;
mod upright;

use std::marker::PhantomData;
use std::sync::Arc;

pub(crate) use align::{Group, Track, least, size_of};
pub use attach::Attached;
pub(crate) use attach::Attachment;
pub use builder::PointTableBuilder;
pub use figure::Figure;
pub(crate) use series::Data;
pub use series::{Series, SeriesMut};
pub(crate) use time::{adjacent, completed, runs};
pub use unit::LengthUnit;

use crate::{AngleUnit, Error};

/// What a [`Table`] holds.
pub mod kind {
    /// Positions.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Points {}

    /// Lengths and directions.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Segments {}

    /// Joint angles.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Angles {}

    /// Joint angles' rates of change.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Velocities {}

    /// Points' speeds and headings.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Speeds {}
}

/// Where points were: the columns `x`, `y` and, in 3D, `z`.
pub type PointTable = Table<kind::Points>;

/// Segments' lengths and unit vectors: the columns `length`, `ux`, `uy` and, in 3D, `uz`.
pub type SegmentTable = Table<kind::Segments>;

/// Joint angles: the column `angle`. It keeps no lengths, so there is no way back to points.
pub type AngleTable = Table<kind::Angles>;

/// Joint angles' rates of change, in their unit: the column `velocity`.
pub type VelocityTable = Table<kind::Velocities>;

/// How fast points move and where to: the columns `speed` and `heading`.
pub type SpeedTable = Table<kind::Speeds>;

/// A column that says whose a row is (identity) or when it was recorded (context).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    pub(crate) name: String,
    pub(crate) context: bool,
    pub(crate) levels: Vec<String>,
}

impl Key {
    /// The column's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is context, like `session` or `trial`, and not identity.
    pub fn is_context(&self) -> bool {
        self.context
    }

    /// Its distinct values, in the order that rows are sorted by.
    pub fn levels(&self) -> &[String] {
        &self.levels
    }
}

/// All of a table but its rows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Header {
    pub(crate) keys: Vec<Key>,
    pub(crate) columns: &'static [&'static str],
    pub(crate) dimensions: usize,
    pub(crate) has_confidence: bool,
    pub(crate) fps: Option<f64>,
    /// The frame number at time 0, where times are seconds.
    pub(crate) frame_at_zero: f64,
    pub(crate) unit: Option<String>,
    pub(crate) angle_unit: AngleUnit,
    pub(crate) structures: Vec<Attachment>,
    /// The structure that segments or angles were measured with.
    pub(crate) measured_with: Option<Attachment>,
}

/// Rows of keys, a time, numbers and perhaps a confidence. Use it as a [`PointTable`], a
/// [`SegmentTable`], an [`AngleTable`] or a [`VelocityTable`].
///
/// The rows that share all their keys make a [`Series`], whose columns are plain slices. Times need
/// not be evenly spaced. They are seconds if the table has a [frame rate](Self::fps), and otherwise
/// frame numbers.
///
/// ```
/// use osteon_structure::PointTable;
///
/// let mut rows = PointTable::builder(["individual", "keypoint"]);
/// rows.push(&["mouse", "nose"], 0.0, &[1.0, 2.0], Some(0.9))?;
/// rows.push(&["mouse", "nose"], 1.0, &[f64::NAN; 2], None)?;
/// let table = rows.build()?.with_fps(50.0)?;
///
/// let nose = table.find(&["nose"]).ok_or("no nose")?;
/// assert_eq!((nose.times(), nose.missing_count()), (&[0.0, 0.02][..], 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Invariants
///
/// - `rows_sort_by_keys_then_time`: rows are in order of identity keys, context keys and time, so
///   with the keys' levels fixed, the order in which they were added changes nothing.
#[derive(Clone, Debug)]
pub struct Table<K> {
    pub(crate) header: Header,
    pub(crate) data: Vec<Data>,
    kind: PhantomData<K>,
}

impl<K> Table<K> {
    /// Sorts the series, and drops those with no rows and the levels that none has.
    pub(crate) fn new(mut header: Header, mut data: Vec<Data>) -> Self {
        data.retain(|series| !series.times.is_empty());
        for (index, key) in header.keys.iter_mut().enumerate() {
            let mut used = vec![false; key.levels.len()];
            data.iter().for_each(|series| used[series.levels[index]] = true);
            let renumbered: Vec<_> = used
                .iter()
                .scan(0, |next, &used| Some(std::mem::replace(next, *next + usize::from(used))))
                .collect();
            data.iter_mut()
                .for_each(|series| series.levels[index] = renumbered[series.levels[index]]);
            let mut used = used.into_iter();
            key.levels.retain(|_| used.next() == Some(true));
        }
        data.sort_by(|a, b| a.levels.cmp(&b.levels));
        // Shared times save memory, and let series be joined without looking at them.
        for next in 1..data.len() {
            if !Arc::ptr_eq(&data[next - 1].times, &data[next].times)
                && data[next - 1].times == data[next].times
            {
                data[next].times = data[next - 1].times.clone();
            }
        }
        Self { header, data, kind: PhantomData }
    }

    /// The identity keys, then the context keys.
    pub fn keys(&self) -> &[Key] {
        &self.header.keys
    }

    /// The key of this name.
    pub fn key(&self, name: &str) -> Option<&Key> {
        self.keys().iter().find(|key| key.name == name)
    }

    pub(crate) fn key_index(&self, name: &str) -> Result<usize, Error> {
        let names = || self.keys().iter().map(Key::name);
        names().position(|key| key == name).ok_or_else(|| Error::unknown("key", name, names()))
    }

    /// The key that names the points: `keypoint`, or else the last identity key.
    pub fn point_key(&self) -> &Key {
        &self.keys()[self.point_key_index()]
    }

    pub(crate) fn point_key_index(&self) -> usize {
        self.key_index("keypoint")
            .unwrap_or_else(|_| self.keys().iter().rposition(|key| !key.context).unwrap_or(0))
    }

    /// The names of the numeric columns, besides time and confidence.
    pub fn column_names(&self) -> &[&'static str] {
        self.header.columns
    }

    /// 2 or 3.
    pub fn dimensions(&self) -> usize {
        self.header.dimensions
    }

    /// Whether there is a confidence column. Its values may be any number, or missing.
    pub fn has_confidence(&self) -> bool {
        self.header.has_confidence
    }

    /// Whether any row was [filled](Series::is_filled).
    pub fn has_filled_rows(&self) -> bool {
        self.data.iter().any(|series| series.filled.contains(&true))
    }

    /// The rows in all series.
    pub fn row_count(&self) -> usize {
        self.data.iter().map(|series| series.times.len()).sum()
    }

    /// Every series, in order.
    pub fn series(&self) -> impl ExactSizeIterator<Item = Series<'_, K>> + Clone {
        self.data.iter().map(|data| Series::new(&self.header, data))
    }

    /// Every series, to edit its numbers.
    pub fn series_mut(&mut self) -> impl ExactSizeIterator<Item = SeriesMut<'_, K>> {
        self.data.iter_mut().map(|data| SeriesMut::new(&self.header, data))
    }

    /// The first series whose labels start with these, in the order of [`Self::keys`]; or else the
    /// first that has them in that order among others, so that `["knee"]` finds a lone
    /// individual's.
    pub fn find(&self, labels: &[&str]) -> Option<Series<'_, K>> {
        let starts =
            |series: &Series<'_, K>| series.labels().take(labels.len()).eq(labels.iter().copied());
        let has = |series: &Series<'_, K>| {
            let mut own = series.labels();
            labels.iter().all(|label| own.any(|own| own == *label))
        };
        self.series().find(starts).or_else(|| self.series().find(has))
    }
}
