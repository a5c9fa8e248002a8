//! The rows of a table that share their keys.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{Header, kind};
use crate::nalgebra::Vector3;

#[derive(Clone, Debug)]
pub(crate) struct Data {
    /// An index into each key's levels.
    pub(crate) levels: Vec<usize>,
    /// Finite and increasing.
    pub(crate) times: Arc<[f64]>,
    pub(crate) columns: Vec<Vec<f64>>,
    pub(crate) confidence: Option<Vec<f64>>,
    /// Which rows were filled in; empty if none.
    pub(crate) filled: Vec<bool>,
}

impl Data {
    pub(crate) fn is_missing(&self, row: usize) -> bool {
        self.columns.iter().any(|column| column[row].is_nan())
    }

    /// The columns, then any confidence.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = &Vec<f64>> {
        self.columns.iter().chain(&self.confidence)
    }

    pub(crate) fn numbers_mut(&mut self) -> impl Iterator<Item = &mut Vec<f64>> {
        self.columns.iter_mut().chain(&mut self.confidence)
    }

    /// Keeps these rows, in this order.
    pub(crate) fn pick(&mut self, rows: &[usize]) {
        self.times = rows.iter().map(|&row| self.times[row]).collect();
        self.filled = rows.iter().filter_map(|&row| self.filled.get(row).copied()).collect();
        self.numbers_mut()
            .for_each(|column| *column = rows.iter().map(|&row| column[row]).collect());
    }
}

/// One row of two or three columns, with z = 0 in 2D.
#[inline]
pub(crate) fn vector(columns: &[impl AsRef<[f64]>], row: usize) -> Vector3<f64> {
    Vector3::new(
        columns[0].as_ref()[row],
        columns[1].as_ref()[row],
        columns.get(2).map_or(0.0, |z| z.as_ref()[row]),
    )
}

/// The rows of a [`Table`](super::Table) that share their keys, in order of time: one point,
/// segment or joint of one individual. Missing values are NaN.
#[derive(Debug)]
pub struct Series<'a, K> {
    pub(crate) header: &'a Header,
    pub(crate) data: &'a Data,
    kind: PhantomData<K>,
}

impl<K> Clone for Series<'_, K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K> Copy for Series<'_, K> {}

impl<'a, K> Series<'a, K> {
    pub(super) fn new(header: &'a Header, data: &'a Data) -> Self {
        Self { header, data, kind: PhantomData }
    }

    /// Its value of each of the table's keys.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = &'a str> + use<'a, K> {
        self.header
            .keys
            .iter()
            .zip(&self.data.levels)
            .map(|(key, &level)| key.levels[level].as_str())
    }

    /// Its value of one key.
    pub fn label(&self, key: &str) -> Option<&'a str> {
        self.header
            .keys
            .iter()
            .zip(self.labels())
            .find_map(|(own, label)| (own.name == key).then_some(label))
    }

    /// The time of each row. There is at least one.
    pub fn times(&self) -> &'a [f64] {
        &self.data.times
    }

    /// The numeric columns, in the order of [their names](super::Table::column_names).
    pub fn columns(&self) -> impl ExactSizeIterator<Item = &'a [f64]> + use<'a, K> {
        self.data.columns.iter().map(Vec::as_slice)
    }

    /// The numeric column of this name, such as `x` or `length`.
    pub fn column(&self, name: &str) -> Option<&'a [f64]> {
        self.columns().nth(self.header.columns.iter().position(|own| *own == name)?)
    }

    /// The confidence of each row, if the table has any.
    pub fn confidence(&self) -> Option<&'a [f64]> {
        self.data.confidence.as_deref()
    }

    /// Whether a row was [filled in](crate::Cleaning::fill), or measured from one that was.
    pub fn is_filled(&self, row: usize) -> bool {
        self.data.filled.get(row) == Some(&true)
    }

    /// The rows in which a numeric column is missing.
    pub fn missing_count(&self) -> usize {
        (0..self.times().len()).filter(|&row| self.data.is_missing(row)).count()
    }

    fn present_vector(&self, first_column: usize, row: usize) -> Option<Vector3<f64>> {
        (row < self.times().len() && !self.data.is_missing(row))
            .then(|| vector(&self.data.columns[first_column..], row))
    }
}

impl Series<'_, kind::Points> {
    /// The position in one row, with z = 0 in 2D; `None` if it is missing or past the end.
    pub fn position(&self, row: usize) -> Option<Vector3<f64>> {
        self.present_vector(0, row)
    }
}

impl<'a> Series<'a, kind::Segments> {
    /// The length in each row.
    pub fn lengths(&self) -> &'a [f64] {
        &self.data.columns[0]
    }

    /// The unit vector from start to end in one row, with z = 0 in 2D; `None` if it is missing, as
    /// for a length of 0, or past the end.
    pub fn direction(&self, row: usize) -> Option<Vector3<f64>> {
        self.present_vector(1, row)
    }
}

/// A [`Series`] whose numbers can be changed.
#[derive(Debug)]
pub struct SeriesMut<'a, K> {
    header: &'a Header,
    data: &'a mut Data,
    kind: PhantomData<K>,
}

impl<'a, K> SeriesMut<'a, K> {
    pub(super) fn new(header: &'a Header, data: &'a mut Data) -> Self {
        Self { header, data, kind: PhantomData }
    }

    /// Its labels, times and numbers, to read.
    pub fn view(&self) -> Series<'_, K> {
        Series::new(self.header, self.data)
    }

    /// The numeric columns, in the order of [their names](super::Table::column_names).
    pub fn columns_mut(&mut self) -> impl ExactSizeIterator<Item = &mut [f64]> {
        self.data.columns.iter_mut().map(Vec::as_mut_slice)
    }

    /// The confidence of each row, if the table has any.
    pub fn confidence_mut(&mut self) -> Option<&mut [f64]> {
        self.data.confidence.as_deref_mut()
    }
}

impl SeriesMut<'_, kind::Segments> {
    /// The length in each row.
    pub fn lengths_mut(&mut self) -> &mut [f64] {
        &mut self.data.columns[0]
    }
}
