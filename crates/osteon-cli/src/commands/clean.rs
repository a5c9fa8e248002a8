//! `osteon clean`.

use std::path::PathBuf;

use anyhow::Result;
use osteon::io::{Format, Writer};
use osteon::prelude::*;
use osteon::structure::{Butterworth, Cleaned, Hampel};

use crate::input::positive;
use crate::report;
use crate::structure::Measured;

/// Mask, despike, fill, smooth and rigidify tracked points, in that order
#[derive(clap::Args)]
#[command(
    after_help = "With no step given, it runs --min-confidence 0.1 --hampel --fill 10.\n\nExamples:\n  \
    osteon clean mouse.csv -o clean.csv\n  osteon clean trial.trc --structure halpe-26 --fill 10 --lowpass 6 --rigid -o clean.trc"
)]
#[command(mut_arg("degrees", |flag| flag.hide(true)))]
pub struct Args {
    /// The .csv or .trc file to write [default: CSV on standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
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
    rigid: bool,
    #[command(flatten)]
    measured: Measured,
}

impl Args {
    fn steps(&self) -> Cleaning {
        let steps = Cleaning::new()
            .min_confidence(self.measured.min_confidence)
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

pub fn run(args: &Args) -> Result<()> {
    let (measured, path, file) =
        (&args.measured, args.output.as_deref(), &args.measured.input.file);
    let is_trc = measured.extension(path, &["csv", "trc"])? == "trc";
    let recording = measured.open(None)?;
    let points = measured.points(recording.clone(), args.rigid)?.value;
    let Cleaned { mut table, masked, despiked, filled, .. } =
        recording.naming(|| Ok(points.clean(&args.steps())?))?;
    if args.rigid {
        table = recording.naming(|| Ok(table.structure("keypoint")?.rigid()?))?;
    }
    let (missing, rows) =
        (table.series().map(|series| series.missing_count()).sum::<usize>(), table.row_count());
    let format = if is_trc { Format::Trc } else { Format::Csv };
    let encoded = report::warned(file, Writer::new().encode(recording.with_points(table), format)?);
    measured.write(path, |out| encoded.write(out).map(|warnings| report::warn(file, &warnings)))?;
    report::note(format_args!(
        "{rows} points: {masked} masked, {despiked} despiked, {filled} filled, {missing} still missing"
    ));
    Ok(())
}
