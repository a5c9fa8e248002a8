//! A table's series, by whose they are.

use std::collections::HashMap;

use osteon_io::structure::{PointTable, Series, Table, kind};

/// An individual's name, from the values of its keys.
pub fn name_of(labels: &[(String, String)]) -> String {
    labels.iter().map(|(_, label)| label.as_str()).collect::<Vec<_>>().join("/")
}

/// Each series, after its individual's name and its own value of `key`.
pub fn labelled<'a, K>(
    table: &'a Table<K>,
    key: &'a str,
) -> impl Iterator<Item = ((String, &'a str), Series<'a, K>)> {
    table.series().filter_map(move |series| {
        let others = table.keys().iter().zip(series.labels()).filter(|(own, _)| own.name() != key);
        let whose: Vec<_> = others.map(|(_, label)| label).collect();
        Some(((whose.join("/"), series.label(key)?), series))
    })
}

/// One individual's recorded points.
pub struct Individual<'a> {
    pub name: String,
    /// In the order of the table's key.
    pub points: Vec<(&'a str, Series<'a, kind::Points>)>,
}

impl<'a> Individual<'a> {
    pub fn all(table: &'a PointTable) -> Vec<Self> {
        let (mut all, mut places) = (Vec::new(), HashMap::new());
        for ((name, point), series) in labelled(table, table.point_key().name()) {
            let place = *places.entry(name).or_insert_with_key(|name: &String| {
                all.push(Self { name: name.clone(), points: Vec::new() });
                all.len() - 1
            });
            all[place].points.push((point, series));
        }
        let levels = table.point_key().levels().iter().map(String::as_str);
        let order: HashMap<_, usize> = levels.zip(0..).collect();
        all.iter_mut().for_each(|own| own.points.sort_by_key(|(point, _)| order[point]));
        all
    }

    /// Its first and last times.
    pub fn span(&self) -> [f64; 2] {
        let all = self.points.iter().map(|(_, series)| series.times());
        all.fold([f64::INFINITY, f64::NEG_INFINITY], |[first, last], times| {
            [first.min(times[0]), last.max(times[times.len() - 1])]
        })
    }
}
