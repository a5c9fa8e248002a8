//! Our side of benches/peers/compare.py. Prints seconds and peak memory as JSON.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use osteon::augment::Runner;
use osteon::prelude::*;
use osteon::structure::Segment;

const REPEATS: u32 = 3000;

/// The seconds for one run of the standard pipeline on 64 frames of 6D.
fn pipeline(file: &str, positions: Option<Space>) -> Result<f64, Box<dyn Error>> {
    let options = Extract::new().representation(Representation::SixD).positions(positions);
    let take = Document::open(file)?.extract(&options)?.take.slice(1..65)?;
    let (pipeline, mut runner) = (Standard::new().build(&take)?.pipeline, Runner::new());
    let start = Instant::now();
    for sample in 0..REPEATS {
        black_box(runner.apply(
            &pipeline,
            black_box(&take),
            &mut KeyedRng::new(0, 0, sample.into()),
        )?);
    }
    Ok((start.elapsed() / REPEATS).as_secs_f64())
}

fn prepare(source: &str, output: &str) -> Result<f64, Box<dyn Error>> {
    let start = Instant::now();
    let prepared = Prepare::new().center_root(true).run(source, output)?;
    assert_eq!(prepared.reused_shards, 0);
    Ok(start.elapsed().as_secs_f64())
}

/// The seconds from a file to the angles along the chain of its points, and their sum with their
/// confidences.
fn angles(file: &str) -> Result<(f64, f64), Box<dyn Error>> {
    let start = Instant::now();
    let mut table = Tracks::open(file)?.table;
    let chain = table.point_key().levels().windows(2).map(|ends| Segment::new(&ends[0], &ends[1]));
    table.attach(Structure::builder().segments(chain).joints_where_segments_meet().build()?)?;
    let total = table
        .angles()?
        .series()
        .flat_map(|series| series.columns().chain(series.confidence()))
        .flatten()
        .sum();
    Ok((start.elapsed().as_secs_f64(), total))
}

/// On Linux.
fn peak_kib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (seconds, total) = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["pipeline", file] => (pipeline(file, None)?, 0.0),
        ["pipeline_with_positions", file] => (pipeline(file, Some(Space::Joint))?, 0.0),
        ["prepare", source, output] => (prepare(source, output)?, 0.0),
        ["angles", file] => angles(file)?,
        _ => return Err("run `cargo xtask bench`".into()),
    };
    Ok(serde_json::to_writer(
        std::io::stdout(),
        &serde_json::json!({ "seconds": seconds, "peak_kib": peak_kib(), "total": total }),
    )?)
}
