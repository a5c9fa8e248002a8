//! Tracker files and structure files.

use osteon::fit::Fitter;
use osteon::prelude::*;
use osteon::structure::Gather;
use osteon::structure::{Butterworth, Hampel, Segment};
use osteon::tracks::{structure_from_bytes, write_csv, write_structure, write_trc};

use super::{Outcome, is_merely_big, said, show, tried};

/// Reads a tracker's file of any format, and uses its points.
pub fn tracks(bytes: &[u8]) -> Outcome {
    let Tracks { mut table, warnings, .. } = said(Tracks::from_bytes(bytes))?;
    show(warnings);
    if table.structures().len() == 0 {
        let names = table.point_key().levels();
        let chain = names.windows(2).map(|ends| Segment::new(&ends[0], &ends[1]));
        let builder = Structure::builder().points(names).segments(chain).root(&names[0]);
        tried(builder.joints_where_segments_meet().build()).map(|chain| table.attach(chain));
    }
    // From the content, since binary files cannot change their length.
    use_table(&table, bytes.iter().map(|&byte| usize::from(byte)).sum());
    Ok(())
}

/// Reads a structure, writes it and reads it again, and measures points with it.
pub fn structure(bytes: &[u8]) -> Outcome {
    let (structure, mut text) = (said(structure_from_bytes(bytes))?, Vec::new());
    write_structure(&structure, &mut text).unwrap();
    assert_eq!(structure_from_bytes(&text).unwrap(), structure);
    show([&structure]);

    // One point is absent, and the others are spelled otherwise in every second file.
    let mut names: Vec<_> = structure.points().iter().skip(bytes.len() % 2).cloned().collect();
    names.iter_mut().take(bytes.len() % 3).for_each(|name| name.make_ascii_uppercase());
    let values: Vec<_> = (0..names.len() * 12).map(|at| (at as f64).sin()).collect();
    let positions = Array::new(values, [4, names.len(), 3]).unwrap();
    if let Some(mut table) =
        tried(osteon::fit::point_table_from_positions("a", &names, &positions, None))
    {
        show(table.attach(structure.respelled(&names)).unwrap());
        use_table(&table, bytes.len() / 6);
    }
    Ok(())
}

/// Runs one group of commands on the table, so that each input stays quick.
pub(super) fn use_table(table: &PointTable, choice: usize) {
    let (times, series) = (table.times(), table.series().len() as f64);
    let span = times.last().zip(times.first()).map_or(0.0, |(last, first)| last - first);
    let attached = tried(table.structure("keypoint"));
    match choice % 4 {
        0 => write_table(table),
        _ if is_merely_big(span / table.time_step() * series) => {}
        1 => {
            let Some(attached) = attached else { return };
            show(tried(attached.check(&Default::default())));
            show(tried(attached.segments()));
            tried(attached.with_midpoints());
            tried(attached.rigid());
            if let Some(angles) = tried(attached.angles()) {
                show([angles.velocities()]);
                angles.series().for_each(|series| _ = series.range_of_motion());
            }
        }
        2 => {
            let steps = Cleaning::new().min_confidence(0.1).hampel(Hampel::new()).fill(10);
            let lowpass = table.fps().map(|fps| Butterworth::new(fps / 10.0));
            let cleaned = tried(table.clean(&steps.hold_ends(true).butterworth(lowpass)));
            show(cleaned.map(|cleaned| cleaned.table));
            if !is_merely_big(span * 30.0 * series) {
                let timed = table
                    .fps()
                    .map_or_else(|| table.clone().with_fps(30.0), |_| table.clone().resample(30.0));
                tried(timed).inspect(write_table);
            }
        }
        _ => {
            let gather = Gather::new().cleaning(Cleaning::new().fill(3).hold_ends(true));
            if let Some(gathered) = tried(gather.run(table)) {
                let packer = Packer::new().features([Feature::JointPos, Feature::JointBone]);
                tried(packer.pack::<f32>(&gathered.keypoints));
            }
            let fitted =
                attached.and_then(|own| tried(Fitter::new().fit_structure(table, own.structure())));
            fitted.and_then(|fitted| tried(Document::from_take(&fitted.take)));
        }
    }
}

fn write_table(table: &PointTable) {
    let (mut csv, mut trc) = (Vec::new(), Vec::new());
    if tried(write_csv(table, &mut csv)).is_some() && table.row_count() > 0 {
        // A lone row named like a total is refused, and so are times that look like milliseconds.
        if let Some(again) = tried(Tracks::from_bytes(&csv)) {
            assert_eq!(again.table.row_count(), table.row_count());
        }
    }
    if tried(write_trc(table, &mut trc)).is_some() {
        assert_eq!(Tracks::from_bytes(&trc).unwrap().table.series().len(), table.series().len());
    }
}
