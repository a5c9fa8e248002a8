//! Equality, exact and approximate. A gap matches only a gap.

use osteon_skeleton::approximate;

use super::{Data, Table};

impl<K> Table<K> {
    fn all_pairs(&self, other: &Self, close: impl Fn(f64, f64) -> bool) -> bool {
        let same = |a: &[f64], b: &[f64]| {
            a.len() == b.len()
                && a.iter().zip(b).all(|(&a, &b)| close(a, b) || (a.is_nan() && b.is_nan()))
        };
        let same_series = |(a, b): (&Data, &Data)| {
            a.levels == b.levels
                && same(&a.times, &b.times)
                && a.numbers().zip(b.numbers()).all(|(a, b)| same(a, b))
        };
        self.header == other.header
            && self.data.len() == other.data.len()
            && self.data.iter().zip(&other.data).all(same_series)
    }
}

impl<K> PartialEq for Table<K> {
    fn eq(&self, other: &Self) -> bool {
        self.all_pairs(other, |a, b| a == b)
    }
}

approximate!([K] Table<K>, f64);
