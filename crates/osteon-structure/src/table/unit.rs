//! Units of length.

use super::{PointTable, Table};
use crate::Error;

/// A unit of length that motion is usually recorded in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LengthUnit {
    /// Millimetres.
    Mm,
    /// Centimetres.
    Cm,
    /// Decimetres.
    Dm,
    /// Metres.
    M,
    /// Inches.
    In,
}

osteon_rotation::named_enum!(LengthUnit, "unit", {
    Mm => "mm" | "millimeters" | "millimetres",
    Cm => "cm" | "centimeters" | "centimetres",
    Dm => "dm",
    M => "m" | "meters" | "metres",
    In => "in" | "inches",
});

impl LengthUnit {
    const fn millimetres(self) -> f64 {
        match self {
            Self::Mm => 1.0,
            Self::Cm => 10.0,
            Self::Dm => 100.0,
            Self::M => 1000.0,
            Self::In => 25.4,
        }
    }

    /// Its length in metres.
    pub const fn metres(self) -> f64 {
        self.per(Self::M)
    }

    /// Its length in another unit.
    pub const fn per(self, other: Self) -> f64 {
        self.millimetres() / other.millimetres()
    }

    /// The one of `choices` that brings a [body size](osteon_skeleton::body_size) nearest to a
    /// person's 1.6 m, by ratio. A size of zero shows nothing.
    ///
    /// Inches and decimetres are rare, so they are taken only if no other unit gives 0.8 to 2.4 m.
    /// A child in centimetres is then no giant in inches.
    ///
    /// ```
    /// use osteon_structure::LengthUnit;
    ///
    /// let unit = |size| LengthUnit::nearest_to_a_person(size, LengthUnit::ALL).map(LengthUnit::name);
    /// assert_eq!([1.7, 20.0, 66.0, 90.0, 1650.0].map(unit), ["m", "dm", "in", "cm", "mm"].map(Some));
    /// ```
    pub fn nearest_to_a_person(size: f64, choices: &[Self]) -> Option<Self> {
        let metres = |unit: &Self| size * unit.metres();
        let is_likely = |unit: &Self| {
            !matches!(unit, Self::In | Self::Dm) && (0.8..2.4).contains(&metres(unit))
        };
        let distance = |unit: &Self| (metres(unit) / 1.6).ln().abs();
        let nearest = choices.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        choices.iter().copied().find(is_likely).or(nearest).filter(|_| size > 0.0)
    }
}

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
    /// Unless both units name a [`LengthUnit`].
    pub fn in_unit(mut self, unit: &str) -> Result<Self, Error> {
        let parsed = |unit: &str| {
            let names = LengthUnit::ALL.iter().map(|unit| unit.name());
            unit.parse::<LengthUnit>().map_err(|_| Error::unknown("unit", unit, names))
        };
        let (from, to) = (parsed(self.unit().unwrap_or("unstated"))?, parsed(unit)?);
        // Dividing by a whole number is exact where multiplying by its inverse is not.
        let (times, over) = (from.per(to).max(1.0), to.per(from).max(1.0));
        for value in self.data.iter_mut().flat_map(|series| &mut series.columns).flatten() {
            *value = *value * times / over;
        }
        Ok(self.with_unit(unit))
    }
}
