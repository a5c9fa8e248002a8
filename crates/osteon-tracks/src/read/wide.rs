//! Tables with a row for each frame and columns for each point.

use std::collections::HashMap;
use std::sync::Arc;

use osteon_structure::{PointTable, PointTableBuilder};

use super::KEYS;
use crate::Error;
use crate::text::{Columns, Sheet};

const ROLES: [&str; 4] = ["x", "y", "z", "confidence"];
const CONFIDENCE: usize = 3;

/// Which of x, y, z and confidence a heading is.
pub(super) fn role(heading: &str) -> Option<usize> {
    match heading.to_ascii_lowercase().as_str() {
        "likelihood" | "score" | "conf" | "visibility" => Some(CONFIDENCE),
        other => ROLES.iter().position(|role| *role == other),
    }
}

/// Which of x, y and z a heading is.
pub(super) fn axis(heading: &str) -> Option<usize> {
    role(heading).filter(|&role| role != CONFIDENCE)
}

pub(super) struct Point {
    pub(super) individual: String,
    pub(super) name: String,
    /// The column of each role.
    roles: [Option<usize>; 4],
}

impl Point {
    pub(super) fn coordinates(&self) -> impl Iterator<Item = usize> {
        self.roles[..CONFIDENCE].iter().flatten().copied()
    }

    pub(super) fn confidence(&self) -> Option<usize> {
        self.roles[CONFIDENCE]
    }
}

/// Where each point's numbers are.
#[derive(Default)]
pub(super) struct Points {
    pub(super) list: Vec<Point>,
    indices: HashMap<(String, String), usize>,
}

impl Points {
    pub(super) fn add(
        &mut self,
        individual: &str,
        name: &str,
        role: usize,
        column: usize,
    ) -> Result<(), String> {
        [individual, name].into_iter().try_for_each(crate::text::check_name)?;
        let index =
            *self.indices.entry((individual.to_owned(), name.to_owned())).or_insert_with(|| {
                self.list.push(Point {
                    individual: individual.to_owned(),
                    name: name.to_owned(),
                    roles: [None; 4],
                });
                self.list.len() - 1
            });
        match self.list[index].roles[role].replace(column) {
            Some(earlier) => Err(format!(
                "columns {} and {} are both the {} of `{name}`; rename or remove one",
                earlier + 1,
                column + 1,
                ROLES[role]
            )),
            None if name.is_empty() => Err(format!("column {} names no point", column + 1)),
            None => Ok(()),
        }
    }

    /// Checks that the points are whole, and says what to read: their numbers and those of `index`.
    pub(super) fn columns(
        &mut self,
        mut names: Vec<String>,
        index: &[usize],
        has_text: bool,
    ) -> Result<Columns, String> {
        // A score alone, such as SLEAP's of the whole instance, is no point.
        self.list.retain(|point| point.coordinates().next().is_some());
        let dimensions = if self.list.iter().any(|point| point.roles[2].is_some()) { 3 } else { 2 };
        let (mut numeric, mut breaks) = (index.to_vec(), Vec::new());
        for point in &self.list {
            if let Some(role) = point.roles[..dimensions].iter().position(Option::is_none) {
                return Err(format!("`{}` has no {} column", point.name, ROLES[role]));
            }
            for (role, column) in
                ROLES.iter().zip(point.roles).filter_map(|(role, column)| Some((role, column?)))
            {
                names[column] = format!("{} {role}", point.name);
                numeric.push(column);
            }
            breaks.extend(point.roles.iter().flatten().min());
        }
        breaks.sort_unstable();
        Ok(Columns { names, numeric, has_text, breaks })
    }

    /// The columns that [`Records`] has.
    pub(super) fn wanted(&self) -> Vec<usize> {
        self.list.iter().flat_map(|point| point.roles).flatten().collect()
    }

    /// Reads every record, each at the time that `time` gives it.
    pub(super) fn read(
        &self,
        sheet: &mut Sheet<'_>,
        columns: &Columns,
        time: impl FnMut(&Sheet<'_>) -> Result<f64, Error>,
    ) -> Result<Records, Error> {
        let (times, columns) = sheet.read_columns(columns, &self.wanted(), time)?;
        Ok(Records { times, columns })
    }

    fn builder(&self) -> Result<PointTableBuilder, Error> {
        let mut builder = PointTable::builder(KEYS);
        builder.levels("individual", self.list.iter().map(|point| &point.individual))?;
        builder.levels("keypoint", self.list.iter().map(|point| &point.name))?;
        Ok(builder)
    }

    pub(super) fn table(&self, records: Records) -> Result<PointTable, Error> {
        let (mut builder, times, mut columns) =
            (self.builder()?, Arc::<[f64]>::from(records.times), records.columns.into_iter());
        for point in &self.list {
            let coordinates = columns.by_ref().take(point.coordinates().count()).collect();
            builder.push_series(
                &[&point.individual, &point.name],
                times.clone(),
                coordinates,
                point.confidence().and_then(|_| columns.next()),
            )?;
        }
        Ok(builder.build()?)
    }
}

pub(super) struct Records {
    pub(super) times: Vec<f64>,
    /// Each point's coordinates and confidence in turn.
    pub(super) columns: Vec<Vec<f64>>,
}
