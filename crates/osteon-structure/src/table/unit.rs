//! Units of length.

use super::{PointTable, Table};
use crate::Error;

/// Each unit, in millimetres.
const UNITS: [(&str, f64); 5] =
    [("mm", 1.0), ("cm", 10.0), ("dm", 100.0), ("m", 1000.0), ("in", 25.4)];

impl<K> Table<K> {
    /// The unit of length, such as `mm`, if it is known.
    pub fn unit(&self) -> Option<&str> {
        self.header.unit.as_deref()
    }

    /// Declares the unit of length. No number changes.
    #[must_use]
    pub fn with_unit(mut self, unit: impl Into<String>) -> Self {
        self.header.unit = Some(unit.into());
        self
    }
}

impl PointTable {
    /// The same points in another unit. The lengths that attached structures expect do not change.
    ///
    /// # Errors
    ///
    /// Unless both units are among `mm`, `cm`, `dm`, `m` and `in`.
    pub fn in_unit(mut self, unit: &str) -> Result<Self, Error> {
        let size = |unit: &str| {
            let known = UNITS.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit));
            known
                .map(|(_, size)| *size)
                .ok_or_else(|| Error::unknown("unit", unit, UNITS.map(|(name, _)| name)))
        };
        let (from, to) = (size(self.unit().unwrap_or("unstated"))?, size(unit)?);
        for value in self.data.iter_mut().flat_map(|series| &mut series.columns).flatten() {
            *value = if from < to { *value / (to / from) } else { *value * (from / to) };
        }
        Ok(self.with_unit(unit))
    }
}
