//! A table as text.

use std::fmt;

use super::{Key, Table};
use crate::error::listed;
use crate::text::{columns, short};

const ROWS_SHOWN: usize = 10;

impl<K> fmt::Display for Table<K> {
    /// The keys, the structures and the first ten rows, or all of them with `{:#}`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut facts = vec![
            format!("{} rows in {} series", self.row_count(), self.data.len()),
            format!("{}D", self.dimensions()),
        ];
        facts.extend(match self.column_names() {
            ["angle" | "velocity"] => Some(self.header.angle_unit.to_string()),
            _ => self.header.unit.clone(),
        });
        facts.extend(self.fps().map(|fps| format!("{} fps", short(fps))));
        writeln!(f, "{}", facts.join(", "))?;
        for key in self.keys() {
            writeln!(f, "{}: {}", key.name, listed(&key.levels).replace('`', ""))?;
        }
        let structures: Vec<_> = self
            .header
            .measured_with
            .iter()
            .chain(&self.header.structures)
            .map(|attachment| attachment.name.as_str())
            .collect();
        if !structures.is_empty() {
            writeln!(f, "structures: {}", structures.join(", "))?;
        }
        let names = self
            .keys()
            .iter()
            .map(Key::name)
            .chain(["time"])
            .chain(self.column_names().iter().copied());
        let mut rows = vec![
            names.chain(self.has_confidence().then_some("confidence")).map(str::to_owned).collect(),
        ];
        let all = self
            .series()
            .flat_map(|series| (0..series.times().len()).map(move |row| (series, row)));
        for (series, row) in all.take(if f.alternate() { usize::MAX } else { ROWS_SHOWN }) {
            let time = ((series.times()[row] * 1e6).round() / 1e6).to_string();
            let numbers = series.data.numbers().map(|column| short(column[row]));
            rows.push(series.labels().map(str::to_owned).chain([time]).chain(numbers).collect());
        }
        columns(f, &rows, self.keys().len()..usize::MAX)?;
        match self.row_count() + 1 - rows.len() {
            0 => Ok(()),
            more => write!(f, "\n… and {more} more rows"),
        }
    }
}
