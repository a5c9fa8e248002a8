//! `osteon clean`.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use osteon::prelude::*;
use osteon::structure::{self, Butterworth, Cleaned, Hampel};

use crate::input::positive;
use crate::structure::Measured;
use crate::{output, report};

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
        if is_chosen { steps } else { steps.min_confidence(0.1).hampel(Hampel::new()).fill(10) }
    }
}

pub fn run(args: &Args) -> Result<()> {
    let (target, input) = (
        output::Target::new(args.output.as_deref(), &["csv", "trc"], &args.measured)?,
        &args.measured.input,
    );
    let explain = |error| match error {
        structure::Error::NoFrameRate { .. } => anyhow!("{error}; pass --fps"),
        other => other.into(),
    };
    let Cleaned { mut table, masked, despiked, filled, .. } = args
        .measured
        .unmasked(args.rigid)?
        .clean(&args.steps())
        .map_err(explain)
        .with_context(|| input.label())?;
    if args.rigid {
        table = table.structure("keypoint")?.rigid().with_context(|| input.label())?;
    }
    let (missing, rows) =
        (table.series().map(|series| series.missing_count()).sum::<usize>(), table.row_count());
    target.write_points(table)?;
    report::note(format_args!(
        "{rows} points: {masked} masked, {despiked} despiked, {filled} filled, {missing} still missing"
    ));
    Ok(())
}
