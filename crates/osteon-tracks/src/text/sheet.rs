//! The rows of a table: first its headings, then its records.

use super::{Cells, Input, Lines, Numbers, excerpt, plain};
use crate::error::warn_once;
use crate::{Error, Warning};

/// Beyond this, an open quote is a mistake and not a name with line breaks.
const MOST_LINES_IN_A_ROW: usize = 32;
/// Short rows may lack this many cells in all, or else 63 in 64.
const ANY_PADDING: usize = 1 << 22;
/// After this many bytes of plain lines, the rest are likely plain too, and worth threads.
const LONG_RUN: u64 = 1 << 20;

/// What a format needs of each record.
pub(crate) struct Columns {
    /// Each column's name, for messages.
    pub(crate) names: Vec<String>,
    /// The columns that hold numbers.
    pub(crate) numeric: Vec<usize>,
    /// Whether any is read as text, from [`Sheet::cells`].
    pub(crate) has_text: bool,
    /// Where a row may end early: the first column of each point, in order.
    pub(crate) breaks: Vec<usize>,
}

pub(crate) struct Sheet<'a> {
    pub(super) lines: Lines<'a>,
    pub(super) input: Input,
    /// What had been received when a line was last not plain.
    plain_since: u64,
    pub(crate) cells: Cells,
    numbers: Numbers,
    /// The current record's numbers, by column.
    pub(crate) values: Vec<f64>,
    /// Whether the current row is to come again.
    held: bool,
    /// The records asked for, and the cells that short ones lacked.
    records: usize,
    padding: usize,
    /// Whether the last record had a line end.
    pub(crate) ended: bool,
    /// Whether a row of one word is the title of another section, and so ends the records.
    pub(crate) has_sections: bool,
    pub(crate) warnings: Vec<Warning>,
}

impl<'a> Sheet<'a> {
    pub(crate) fn new(lines: Lines<'a>, delimiter: u8, input: Input) -> Self {
        Self {
            lines,
            input,
            plain_since: 0,
            cells: Cells::new(delimiter),
            numbers: Numbers::default(),
            values: Vec::new(),
            held: false,
            records: 0,
            padding: 0,
            ended: true,
            has_sections: false,
            warnings: Vec::new(),
        }
    }

    pub(crate) fn line(&self) -> usize {
        self.lines.number
    }

    pub(crate) fn error(&self, problem: impl Into<String>) -> Error {
        Error::line(self.line(), problem)
    }

    fn split(&mut self) -> Result<(), Error> {
        let first = self.line();
        self.plain_since = self.lines.received;
        while !self.cells.split(self.lines.line()) {
            if self.line() - first == MOST_LINES_IN_A_ROW || !self.lines.extend()? {
                return Err(Error::line(first, "a quote is opened and never closed"));
            }
        }
        Ok(())
    }

    /// Moves to the next row that is not blank; false at the end.
    pub(crate) fn next_row(&mut self) -> Result<bool, Error> {
        if std::mem::take(&mut self.held) {
            return Ok(true);
        }
        while self.lines.advance()? {
            self.split()?;
            if !self.cells.all_blank() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The next row's cells, which are `what` the header needs.
    pub(crate) fn heading(&mut self, what: &str) -> Result<Vec<String>, Error> {
        if self.next_row()? {
            Ok(self.cells.labels())
        } else {
            Err(Error::truncated(format!("it ends before {what}")))
        }
    }

    /// Makes the current row come again.
    pub(crate) fn put_back(&mut self) {
        self.held = true;
    }

    /// Reads the next record into `values`; false at the end.
    #[inline]
    pub(crate) fn next_record(&mut self, columns: &Columns) -> Result<bool, Error> {
        self.values.resize(columns.names.len(), f64::NAN);
        self.records += 1;
        self.cells.expected = columns.names.len();
        while !std::mem::take(&mut self.held) {
            if !self.lines.advance()? {
                // Between semicolons or tabs, a comma is the decimal mark that made them necessary.
                let is_doubtful =
                    self.cells.delimiter == b',' && self.numbers.has_doubtful_commas();
                return if is_doubtful {
                    Err(Error::invalid(
                        "numbers such as \"1,234\" are ambiguous; save the file with decimal points and no thousands separators",
                    ))
                } else {
                    Ok(false)
                };
            } else if !columns.has_text
                && self.cells.delimiter != b' '
                && self.lines.is_ended()
                && self.numbers.read_plain_line(
                    self.lines.line_onwards(),
                    self.cells.delimiter,
                    &mut self.values,
                )
            {
                return Ok(true);
            }
            self.split()?;
            self.held = !self.cells.all_blank();
        }
        if self.has_sections
            && self.cells.label(0).starts_with(char::is_alphabetic)
            && self.cells.labels().len() == 1
        {
            return Ok(false);
        }
        self.ended = self.lines.is_ended();
        self.check_width(columns)?;
        if !self.ended && self.last_cell_is_cut(columns) {
            return Err(Error::truncated(format!(
                "its last line, {}, stops within a point",
                self.line()
            )));
        }
        for &column in &columns.numeric {
            self.values[column] = self.numbers.read(self.cells.get(column)).map_err(|problem| {
                let place = if self.ended {
                    ""
                } else {
                    ", where the file ends with no line end and may be cut short"
                };
                Error::line(
                    self.lines.number,
                    format!("in `{}`{place}, {problem}", excerpt(&columns.names[column])),
                )
            })?;
        }
        Ok(true)
    }

    /// Reads every record into a column for each of `wanted`, and one of what `first` makes of it.
    pub(crate) fn read_columns(
        &mut self,
        columns: &Columns,
        wanted: &[usize],
        mut first: impl FnMut(&Self) -> Result<f64, Error>,
    ) -> Result<(Vec<f64>, Vec<Vec<f64>>), Error> {
        let (mut firsts, mut all) = (Vec::new(), vec![Vec::new(); wanted.len()]);
        let width = columns.names.len();
        while self.next_record(columns)? {
            firsts.push(first(self)?);
            all.iter_mut().zip(wanted).for_each(|(values, &at)| values.push(self.values[at]));
            if self.lines.position() < self.plain_since + LONG_RUN {
                continue;
            }
            let left = self.input.bytes.unwrap_or(0).saturating_sub(self.lines.position());
            let rows = firsts.len() as f64 * left as f64 / self.lines.position() as f64;
            for values in all.iter_mut().chain([&mut firsts]) {
                // Growing would copy them. If there is no room, they grow as they fill.
                let _ = values.try_reserve((1.1 * rows) as usize);
            }
            plain::each_block(self, width, |sheet, block| {
                for row in block.chunks_exact(width) {
                    (sheet.records, sheet.lines.number) = (sheet.records + 1, sheet.line() + 1);
                    sheet.values.copy_from_slice(row);
                    firsts.push(first(sheet)?);
                }
                for (values, &at) in all.iter_mut().zip(wanted) {
                    values.extend(block.chunks_exact(width).map(|row| row[at]));
                }
                Ok(())
            })?;
            self.plain_since = self.lines.received;
        }
        Ok((firsts, all))
    }

    /// Whether the last cell is a coordinate that is empty beside one that is not, or has fewer
    /// decimals than a row of numbers that are plainly all printed alike.
    fn last_cell_is_cut(&self, columns: &Columns) -> bool {
        const ALIKE: usize = 5;
        let last = self.cells.len() - 1;
        let decimals = |column: usize| {
            self.cells.get(column).iter().rev().position(|byte| b".,".contains(byte))
        };
        let before = || last.saturating_sub(ALIKE)..last;
        let is_fixed = last >= ALIKE
            && before()
                .all(|column| decimals(column).is_some() && decimals(column) == decimals(last - 1))
            && before().any(|column| self.cells.get(column).ends_with(b"0"));
        let is_coordinate = columns
            .names
            .get(last)
            .is_some_and(|name| name.ends_with(" y") || name.ends_with(" z"));
        match self.cells.is_blank(last) {
            true => {
                is_coordinate && self.cells.get(last - 1).last().is_some_and(u8::is_ascii_digit)
            }
            false => {
                is_fixed
                    && columns.breaks.last().is_some_and(|start| last < start + 3)
                    && decimals(last) < decimals(last - 1)
            }
        }
    }

    fn check_width(&mut self, columns: &Columns) -> Result<(), Error> {
        let (found, expected, line) = (self.cells.len(), columns.names.len(), self.line());
        let mismatch = || format!("{found} cells where the header has {expected}");
        if (expected..found).any(|column| !self.cells.is_blank(column)) {
            let hint = if self.cells.delimiter == b',' {
                "; if numbers have decimal commas, save the file with semicolons between cells"
            } else {
                ""
            };
            Err(self.error(format!("there are {}{hint}", mismatch())))
        } else if found >= expected {
            Ok(())
        } else if !self.ended {
            Err(Error::truncated(format!("its last line, {line}, has {}", mismatch())))
        } else if self.cells.is_blank(found - 1) || columns.breaks.binary_search(&found).is_ok() {
            self.padding += expected - found;
            if self.padding > ANY_PADDING.max(self.records * expected / 64 * 63) {
                return Err(self.error(format!(
                    "there are {}, and nearly all cells so far are absent",
                    mismatch()
                )));
            }
            warn_once(&mut self.warnings, Warning::ShortRows { line });
            Ok(())
        } else {
            Err(self.error(format!(
                "there are {}, in the row that starts `{}`",
                mismatch(),
                excerpt(self.cells.label(0))
            )))
        }
    }

    /// Compares a count in the header with what was found. Too few frames, with no line end after
    /// the last, are an error.
    pub(crate) fn check_count(
        &mut self,
        what: &'static str,
        declared: Option<f64>,
        found: usize,
    ) -> Result<(), Error> {
        let Some(declared) = declared.filter(|&declared| declared != found as f64) else {
            return Ok(());
        };
        if what == "frames" && declared > found as f64 && !self.ended {
            return Err(Error::truncated(format!("it stops within frame {found} of {declared}")));
        }
        self.warnings.push(Warning::Count { what, declared, found });
        Ok(())
    }

    /// The current record's number in a column that must have one.
    #[inline]
    pub(crate) fn required(&self, columns: &Columns, column: usize) -> Result<f64, Error> {
        match self.values[column] {
            value if value.is_nan() => Err(self.error(format!(
                "`{}` is empty, so the row has no place in time",
                columns.names[column]
            ))),
            value => Ok(value),
        }
    }

    /// The same, for a frame number.
    #[inline]
    pub(crate) fn frame(&self, columns: &Columns, column: usize) -> Result<f64, Error> {
        match self.required(columns, column)? {
            frame if frame as i64 as f64 == frame => Ok(frame),
            other => Err(self.error(format!("the frame number {other} is not whole; if it has a thousands separator, save the file without"))),
        }
    }
}
