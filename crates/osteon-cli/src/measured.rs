//! The input of the commands that measure: one trial, or a folder of them.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use osteon::io::{Error, Reader, Sheet, Warned, Warning};
use osteon::prelude::*;
use osteon::structure::Table;

use crate::input::{Input, positive, within};
use crate::structure::StructureFlag;
use crate::{output, report};

#[derive(clap::Args)]
#[command(mut_arg("file", |file| file.help("A file of tracked points or a rig, or a folder of them")))]
pub struct Measured {
    #[command(flatten)]
    structure: StructureFlag,
    /// The frame rate of a file that has none, so that times are seconds; a file that has one is
    /// resampled
    #[arg(long, value_name = "N", value_parser = positive)]
    fps: Option<f64>,
    /// Treat points with less confidence than this as missing [default: 0.1, but none for check]
    #[arg(long, value_name = "C", value_parser = within(0.0, 1e9))]
    pub min_confidence: Option<f64>,
    /// Give a rig's end sites points too
    #[arg(long)]
    end_sites: bool,
    /// Write angles in degrees
    #[arg(long)]
    pub degrees: bool,
    #[command(flatten)]
    pub input: Input,
}

/// What some work gave for the file, or for each trial in the folder.
pub enum Results<T> {
    One(T),
    Many(Vec<(String, T)>),
}

impl<T> Results<T> {
    pub fn into_sheet(self, sheet: impl Fn(T) -> Sheet) -> Sheet {
        match self {
            Self::One(result) => sheet(result),
            Self::Many(all) => Sheet::stack(all.into_iter().map(|(name, it)| (name, sheet(it)))),
        }
    }
}

impl<K> Results<Table<K>> {
    pub fn write_csv(self, out: &mut dyn Write) -> Result<(), Error> {
        match self {
            Self::One(table) => Ok(osteon::tracks::write_csv(&table, out)?),
            many => many.into_sheet(|table| Sheet::of(&table)).write_csv(out),
        }
    }
}

impl Measured {
    pub fn reader(&self) -> Result<Reader> {
        let reader = self.input.reader().fps(self.fps).end_sites(self.end_sites);
        Ok(reader.structure(self.structure.open()?).min_confidence(self.min_confidence))
    }

    /// Does the work on each trial, and reports and gives its warnings. In a folder, a file that
    /// holds no motion or no walking is passed over.
    pub fn each<T>(
        &self,
        reader: Reader,
        output: Option<&Path>,
        work: impl Fn(Recording) -> Result<Warned<T>, Error>,
    ) -> Result<(Results<T>, Vec<Warning>)> {
        let (source, mut results, mut all) = (&self.input.file, Vec::new(), Vec::new());
        let trials = if source.is_dir() { osteon::io::trials(source)? } else { Vec::new() };
        if trials.is_empty() {
            let Warned { value, warnings } = work(reader.open(source)?)?;
            report::warn(source, &warnings);
            return Ok((Results::One(value), warnings));
        }
        let reader = reader.lenient(true);
        for (name, path) in trials {
            match reader.open(&path).and_then(&work) {
                Err(error) if error.is_unrecognized() || error.is_no_walking() => {
                    report::note(format_args!("warning: {error}; it is left out"));
                }
                result => {
                    output.iter().try_for_each(|output| output::spare(output, &path))?;
                    let result = result?;
                    report::warn(&path, &result.warnings);
                    results.push((name, result.add_to(&mut all)));
                }
            }
        }
        ensure!(!results.is_empty(), "{}: no trial in it can be measured", source.display());
        Ok((Results::Many(results), all))
    }

    /// Which of `choices` the output's extension is, if there is an output and it is no input.
    pub fn extension(&self, path: Option<&Path>, choices: &[&'static str]) -> Result<&'static str> {
        let Some(path) = path else { return Ok(choices[0]) };
        self.structure.source.iter().try_for_each(|structure| output::spare(path, structure))?;
        Ok(output::extension(path, choices)?)
    }

    /// The only result, for a format that holds one trial.
    pub fn only<T>(&self, results: Results<T>, format: &str) -> Result<T> {
        let Results::One(result) = results else {
            bail!(report::Usage(format!(
                "a .{format} file holds one trial; write a folder as .csv"
            )));
        };
        Ok(result)
    }

    /// Writes to the file, or else to standard output.
    pub fn write(
        &self,
        path: Option<&Path>,
        contents: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
    ) -> Result<()> {
        match path {
            Some(path) => output::write(path, &self.input.file, |out| Ok(contents(out)?)),
            None => output::print(|out| Ok(contents(out)?)),
        }
    }
}
