//! `osteon clean`.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use anyhow::Result;
use osteon::io::{Error, Format, Warned, Writer};
use osteon::prelude::*;
use osteon::structure::{Butterworth, Cleaned, Hampel};

use crate::input::positive;
use crate::measured::Measured;
use crate::report;

/// Mask, undo swaps in, despike, fill, smooth and rigidify tracked points, in that order
#[derive(clap::Args)]
#[command(
    after_help = "With no step given, it runs --min-confidence 0.1 --swaps --hampel --fill 10.\n\nExamples:\n  \
    osteon clean mouse.csv -o clean.csv\n  osteon clean trial.trc --structure halpe-26 --fill 10 --lowpass 6 --rigid -o clean.trc"
)]
#[command(mut_arg("degrees", |flag| flag.hide(true)))]
pub struct Args {
    /// The .csv or .trc file to write [default: CSV on standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Trade left and right points back where `check` finds them swapped
    #[arg(long)]
    swaps: bool,
    /// Replace spikes with the median of this many frames on each side, as in --hampel=5 [default:
    /// 3]
    #[arg(long, value_name = "FRAMES", num_args = 0..=1, require_equals = true, default_missing_value = "3")]
    hampel: Option<usize>,
    /// Fill gaps of up to this many frames along a straight line
    #[arg(long, value_name = "FRAMES")]
    fill: Option<usize>,
    /// Fill such gaps at the start and end too, with the nearest position
    #[arg(long, requires = "fill")]
    hold_ends: bool,
    /// Smooth with a zero-phase Butterworth filter of this cutoff
    #[arg(long, value_name = "HZ", value_parser = positive)]
    lowpass: Option<f64>,
    /// The order of each of that filter's two passes
    #[arg(long, value_name = "N", default_value_t = 4, requires = "lowpass")]
    lowpass_order: usize,
    /// Hold each segment at its median length
    #[arg(long)]
    pub rigid: bool,
    #[command(flatten)]
    measured: Measured,
}

impl Args {
    pub fn steps(&self) -> Cleaning {
        let steps = Cleaning::new()
            .min_confidence(self.measured.min_confidence)
            .swaps(self.swaps)
            .hampel(self.hampel.map(|frames| Hampel::new().half_window(frames)))
            .fill(self.fill.unwrap_or(0))
            .hold_ends(self.hold_ends)
            .butterworth(
                self.lowpass.map(|cutoff| Butterworth::new(cutoff).order(self.lowpass_order)),
            );
        let is_chosen = self.rigid || self.fill.is_some() || steps != Cleaning::new();
        if is_chosen { steps } else { Cleaning::usual() }
    }
}

fn summary(
    file: &Path,
    Cleaned { table, masked, swaps, despiked, filled, .. }: &Cleaned,
) -> Vec<String> {
    let (file, rows) = (file.display(), table.row_count());
    let mut lines: Vec<_> = swaps.iter().map(|swap| format!("{file}: undid {swap}")).collect();
    let missing: usize = table.series().map(|series| series.missing_count()).sum();
    lines.push(format!(
        "{file}: {rows} points: {masked} masked, {} swaps undone, {despiked} despiked, {filled} filled, {missing} still missing",
        swaps.len()
    ));
    lines
}

pub fn run(args: &Args) -> Result<()> {
    // What was done is told only once it is written.
    let lines = RefCell::default();
    write(args, &lines)?;
    lines.into_inner().into_iter().for_each(report::note);
    Ok(())
}

fn write(args: &Args, lines: &RefCell<Vec<String>>) -> Result<()> {
    let (measured, path, source) =
        (&args.measured, args.output.as_deref(), &args.measured.input.file);
    let is_trc = measured.extension(path, &["csv", "trc"])? == "trc";
    let (reader, steps) = (measured.reader()?.min_confidence(None), args.steps());
    let clean = |recording: Recording| -> Result<Warned<PointTable>, Error> {
        let file = recording.path().unwrap_or(source).to_owned();
        Ok(recording.clean(&steps, args.rigid)?.map(|cleaned| {
            lines.borrow_mut().extend(summary(&file, &cleaned));
            cleaned.table
        }))
    };
    if !is_trc {
        let (results, _) = measured.each(reader, path, clean)?;
        return measured.write(path, |out| results.write_csv(out));
    }
    let cleaned = |it: Recording| Ok(clean(it.clone())?.map(|table| it.with_points(table)));
    let recording = measured.only(measured.each(reader, path, cleaned)?.0, "trc")?;
    let encoded = report::warned(source, Writer::new().encode(recording, Format::Trc)?);
    measured.write(path, |out| encoded.write(out).map(|warnings| report::warn(source, &warnings)))
}
