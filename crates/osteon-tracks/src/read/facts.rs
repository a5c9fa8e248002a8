//! The named values in a file's header.

use std::collections::HashMap;

use super::unit::symbol;
use crate::text::Numbers;

/// By their keys in lower case.
#[derive(Default)]
pub(super) struct Facts(HashMap<String, String>);

impl<'a> FromIterator<(&'a String, &'a String)> for Facts {
    fn from_iter<I: IntoIterator<Item = (&'a String, &'a String)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(key, value)| (key.to_lowercase(), value.clone())).collect())
    }
}

/// A cell's number, if it has one.
pub(super) fn number(cell: &str) -> Option<f64> {
    Numbers::default().read(cell.as_bytes()).ok().filter(|value| !value.is_nan())
}

impl Facts {
    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str).filter(|text| !text.is_empty())
    }

    pub(super) fn number(&self, key: &str) -> Option<f64> {
        number(self.text(key)?)
    }

    pub(super) fn unit(&self, key: &str) -> Option<String> {
        self.text(key).map(symbol)
    }
}
