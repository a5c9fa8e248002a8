//! Positions as a long table.

use std::collections::{HashMap, HashSet};
use std::io::Write;

use anyhow::{Result, ensure};
use osteon::motion::Array;

/// Puts an apostrophe before text that a spreadsheet would run as a formula. One goes before a
/// leading apostrophe too, so that removing one always gives the name back.
fn as_text(name: &str) -> String {
    let guard = if name.starts_with(['=', '+', '-', '@', '\t', '\r', '\'']) { "'" } else { "" };
    format!("{guard}{name}")
}

/// A name is a row's key, so a repeated one gets `.1`, `.2` and so on.
fn distinct(names: &[&str]) -> Vec<String> {
    let mut taken: HashSet<_> = names.iter().map(|name| name.to_string()).collect();
    let mut repeats = HashMap::new();
    let rename = |name: &&str| {
        let next = repeats.entry(name.to_string()).or_insert(0..);
        let mut numbered =
            next.map(
                |count: usize| {
                    if count == 0 { name.to_string() } else { format!("{name}.{count}") }
                },
            );
        numbered
            .find(|candidate| candidate == name || taken.insert(candidate.clone()))
            .unwrap_or_default()
    };
    names.iter().map(rename).collect()
}

/// Writes `individual,keypoint,time,x,y,z`, one keypoint after another. `positions` is (F, V, 3).
pub fn write(
    out: impl Write,
    individual: &str,
    names: &[&str],
    fps: f64,
    positions: &Array,
) -> Result<()> {
    let values = positions.values::<f64>();
    ensure!(values.iter().all(|value| value.is_finite()), "a position is too large for f64");
    let mut table = csv::Writer::from_writer(out);
    table.write_record(["individual", "keypoint", "time", "x", "y", "z"])?;
    let individual = as_text(individual);
    for (vertex, name) in distinct(names).iter().enumerate() {
        let name = as_text(name);
        for (frame, [x, y, z]) in
            values.as_chunks().0.iter().skip(vertex).step_by(names.len()).enumerate()
        {
            table.serialize((&individual, &name, frame as f64 / fps, x, y, z))?;
        }
    }
    Ok(table.flush()?)
}
