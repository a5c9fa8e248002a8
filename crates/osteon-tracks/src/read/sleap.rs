//! sleap-io's `points` layout: a row for each point of each instance.

use std::collections::{HashMap, HashSet};

use osteon_structure::PointTable;

use super::heading::Heading;
use super::instances::{self, Instance, Spot, Videos};
use super::{ONLY_INDIVIDUAL, labels};
use crate::text::{Columns, Sheet};
use crate::{Error, Format};

pub(super) fn read_points(sheet: &mut Sheet<'_>) -> Result<(PointTable, Format), Error> {
    let names = sheet.heading("its header")?;
    let headings: Vec<_> = names.iter().map(|name| Heading::new(name)).collect();
    let find = |name: &str| Heading::find(&headings, &[name]);
    let [Some(frame), Some(node), Some(x), Some(y)] = ["frame_idx", "node", "x", "y"].map(find)
    else {
        return Err(sheet.error("expected the columns `frame_idx`, `node`, `x` and `y`"));
    };
    let [z, score, track] = ["z", "score", "track"].map(find);
    let (video, mut videos) = (Heading::find(&headings, Videos::HEADINGS), Videos::default());
    let numeric = [frame, x, y].into_iter().chain(z).chain(score).collect();
    let columns = Columns { names, numeric, has_text: true, breaks: Vec::new() };

    let (mut points, mut indices) = (Vec::new(), HashMap::new());
    let (mut all, mut in_last) = (Vec::<Instance>::new(), HashSet::new());
    while sheet.next_record(&columns)? {
        let (time, name) = (sheet.frame(&columns, frame)?, sheet.cells.label(node));
        video.inspect(|&video| videos.note(sheet.cells.label(video)));
        let position = [sheet.values[x], sheet.values[y], z.map_or(0.0, |z| sheet.values[z])];
        if name.is_empty() && position[0].is_nan() {
            continue;
        } else if name.is_empty() {
            return Err(sheet.error("the row names no keypoint"));
        }
        let point = *indices.entry(name.to_owned()).or_insert_with(|| {
            points.push(name.to_owned());
            points.len() - 1
        });
        let spot = Spot { point, position, confidence: score.map(|score| sheet.values[score]) };
        let track = track.map_or(ONLY_INDIVIDUAL, |track| sheet.cells.label(track));
        match all.last_mut() {
            Some(last) if last.time == time && last.track == track && in_last.insert(point) => {
                last.spots.push(spot);
            }
            _ => {
                in_last = HashSet::from([point]);
                all.push(Instance { time, track: track.to_owned(), spots: vec![spot] });
            }
        }
    }
    videos.check()?;
    let table = instances::table(all, &points, 2 + usize::from(z.is_some()), &mut sheet.warnings)?;
    labels::check(&table, sheet)?;
    Ok((table, Format::SleapCsv))
}
