//! Results as named columns, which stack into one table over many trials.

use std::io::{self, Write};
use std::sync::Arc;

use osteon_structure::Table;
use osteon_tracks::guarded;

use crate::error::Error;

/// One column of a [`Sheet`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Column {
    /// Names. An empty one is missing.
    Text(Vec<Arc<str>>),
    /// Measurements. NaN is missing.
    Numbers(Vec<f64>),
    /// Counts and frame numbers, which are written without a decimal point. NaN is missing.
    Whole(Vec<f64>),
}

impl Column {
    pub(crate) fn text(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::Text(cells.into_iter().map(|cell| cell.as_ref().into()).collect())
    }

    fn len(&self) -> usize {
        match self {
            Self::Text(cells) => cells.len(),
            Self::Numbers(cells) | Self::Whole(cells) => cells.len(),
        }
    }

    /// Adds missing cells at the start or the end, up to `rows`.
    fn pad(&mut self, rows: usize, at_start: bool) {
        let (more, at) = (rows - self.len(), if at_start { 0 } else { self.len() });
        match self {
            Self::Text(cells) => drop(cells.splice(at..at, vec![Arc::from(""); more])),
            Self::Numbers(cells) | Self::Whole(cells) => {
                drop(cells.splice(at..at, vec![f64::NAN; more]))
            }
        }
    }

    fn cell(&self, row: usize) -> String {
        match self {
            Self::Text(cells) => guarded(&cells[row]).into_owned(),
            Self::Numbers(cells) | Self::Whole(cells) if cells[row].is_nan() => String::new(),
            Self::Numbers(cells) => format!("{:?}", cells[row]),
            Self::Whole(cells) => cells[row].to_string(),
        }
    }
}

/// Named columns of one length: the rows of a CSV file, or of a data frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sheet {
    columns: Vec<(String, Column)>,
}

/// So that a closed pipe or a full disk is seen for what it is.
fn plain(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

impl Sheet {
    /// Starts with a column for each key, such as `individual`, from each row's labels.
    pub(crate) fn keyed<'a>(
        keys: impl IntoIterator<Item = &'a str>,
        rows: impl Iterator<Item = &'a Vec<(String, String)>> + Clone,
    ) -> Self {
        keys.into_iter().fold(Self::default(), |sheet, key| {
            let label = |labels: &'a Vec<(String, String)>| {
                labels.iter().find(|(own, _)| own == key).map_or("", |(_, label)| label)
            };
            sheet.with(key, Column::text(rows.clone().map(label)))
        })
    }

    pub(crate) fn with(mut self, name: &str, column: Column) -> Self {
        self.columns.push((name.to_owned(), column));
        self
    }

    pub(crate) fn numbers(self, name: &str, cells: impl IntoIterator<Item = f64>) -> Self {
        self.with(name, Column::Numbers(cells.into_iter().collect()))
    }

    pub(crate) fn whole(self, name: &str, cells: impl IntoIterator<Item = f64>) -> Self {
        self.with(name, Column::Whole(cells.into_iter().collect()))
    }

    /// The columns that [`write_csv`](osteon_tracks::write_csv) gives a table.
    pub fn of<K>(table: &Table<K>) -> Self {
        let mut sheet = Self::default();
        for key in table.keys() {
            let cells = table.series().flat_map(|series| {
                let label = Arc::from(series.label(key.name()).unwrap_or_default());
                std::iter::repeat_n(label, series.times().len())
            });
            sheet = sheet.with(key.name(), Column::Text(cells.collect()));
        }
        let times = table.series().flat_map(|series| series.times()).copied();
        sheet = if table.fps().is_some() {
            sheet.numbers("time", times)
        } else {
            sheet.whole("time", times)
        };
        for name in table.column_names() {
            let cells = table.series().filter_map(|series| series.column(name));
            sheet = sheet.numbers(name, cells.flatten().copied());
        }
        if table.has_confidence() {
            let cells = table.series().filter_map(|series| series.confidence());
            sheet = sheet.numbers("confidence", cells.flatten().copied());
        }
        if table.has_filled_rows() {
            let marks = table
                .series()
                .flat_map(|it| (0..it.times().len()).map(move |row| it.is_filled(row)));
            sheet = sheet.whole("filled", marks.map(f64::from));
        }
        let has_lengths =
            table.column_names().iter().any(|it| ["x", "length", "speed"].contains(it));
        match table.unit().filter(|_| has_lengths) {
            Some(unit) => sheet.with("unit", Column::Text(vec![unit.into(); table.row_count()])),
            None => sheet,
        }
    }

    /// One sheet of several, with each one's name in a first column `trial`. A column that only some
    /// have is missing in the others' rows.
    pub fn stack(trials: impl IntoIterator<Item = (String, Self)>) -> Self {
        let mut all = Self::default().with("trial", Column::Text(Vec::new()));
        for (trial, mut sheet) in trials {
            let (rows, own) = (all.row_count() + sheet.row_count(), sheet.row_count());
            let names = match sheet.columns.iter().position(|(name, _)| name == "trial") {
                Some(at) => {
                    let (_, inner) = sheet.columns.remove(at);
                    Column::text((0..own).map(|row| format!("{trial}/{}", inner.cell(row))))
                }
                None => Column::Text(vec![trial.into(); own]),
            };
            for (name, mut column) in sheet.with("trial", names).columns {
                let Some((_, known)) = all.columns.iter_mut().find(|(own, _)| *own == name) else {
                    column.pad(rows, true);
                    all.columns.push((name, column));
                    continue;
                };
                match (known, column) {
                    (Column::Text(known), Column::Text(cells)) => known.extend(cells),
                    (
                        Column::Numbers(known) | Column::Whole(known),
                        Column::Numbers(cells) | Column::Whole(cells),
                    ) => known.extend(cells),
                    _ => {}
                }
            }
            all.columns.iter_mut().for_each(|(_, column)| column.pad(rows, false));
        }
        all
    }

    /// How many rows it has.
    pub fn row_count(&self) -> usize {
        self.columns.first().map_or(0, |(_, column)| column.len())
    }

    /// The columns, with their names.
    pub fn into_columns(self) -> Vec<(String, Column)> {
        self.columns
    }

    /// Writes it as CSV. Names stay text in a spreadsheet, and numbers read back exactly.
    ///
    /// # Errors
    ///
    /// If `out` cannot be written.
    pub fn write_csv(&self, out: impl Write) -> Result<(), Error> {
        let mut table = csv::Writer::from_writer(out);
        table
            .write_record(self.columns.iter().map(|(name, _)| guarded(name).into_owned()))
            .map_err(plain)?;
        for row in 0..self.row_count() {
            table
                .write_record(self.columns.iter().map(|(_, column)| column.cell(row)))
                .map_err(plain)?;
        }
        Ok(table.flush()?)
    }
}
