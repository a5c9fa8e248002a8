//! The `MOTION` section.

use super::number::{self, Fault};
use super::scanner::{Mark, Scanner, before_comment};
use crate::{Cause, Document, Error, Warning};

/// Fills in the values.
pub(super) fn rows(
    scanner: &mut Scanner<'_>,
    document: &mut Document,
    declared: Option<u64>,
) -> Result<(), Error> {
    let channels = document.channel_count();
    // The first line that is not exactly one frame, and its number of values.
    let mut first_odd: Option<(Mark, usize)> = None;
    // The line on which the unfinished frame began, and the values that it has so far.
    let (mut frame_start, mut pending) = (scanner.mark(), 0);
    let wrong_length = |scanner: &Scanner<'_>, (mark, found): (Mark, usize)| {
        scanner.error(
            mark,
            if found < channels {
                Cause::ShortRow { found, channels }
            } else {
                Cause::LongRow { found, channels }
            },
        )
    };

    loop {
        let mark = scanner.skip_space();
        if scanner.rest().is_empty() {
            break;
        }
        let found = row(scanner, document, pending)?;
        if document.values.len() == found {
            reserve_like_first_row(scanner, mark, &mut document.values);
        }
        if found == 0 || (found == channels && pending == 0) {
            continue;
        }
        let odd = *first_odd.get_or_insert((mark, found));
        if pending == 0 {
            frame_start = mark;
        }
        // Frames may share a line or take several, but none may start part-way through another's.
        let whole_frames = pending == 0 && found.is_multiple_of(channels);
        if pending + found > channels && !whole_frames {
            return Err(wrong_length(scanner, odd));
        }
        pending = (pending + found) % channels;
    }

    let found = document.frame_count();
    if pending > 0 {
        return Err(wrong_length(scanner, (frame_start, pending)));
    } else if let Some(odd) = first_odd {
        // Only the declared count tells wrapped rows from rows that each lack half their columns.
        if declared != Some(found as u64) {
            return Err(wrong_length(scanner, odd));
        }
        scanner.warn(Warning::WrappedRows { line: odd.0.line });
    } else if declared != Some(found as u64) {
        scanner.warn(Warning::FrameCount { declared, found });
    }
    Ok(())
}

/// Reads `Frames:` and `Frame Time:`, in either order, and gives the declared count.
pub(super) fn header(
    scanner: &mut Scanner<'_>,
    document: &mut Document,
) -> Result<Option<u64>, Error> {
    scanner.accept(":");
    let mut declared = None;
    loop {
        let (mark, word) = scanner.word();
        let keyword = word.to_ascii_lowercase();
        let is_time = matches!(&keyword[..], b"frametime" | b"frame_time")
            || (keyword == b"frame" && scanner.accept("time"));
        if keyword == b"frames" && declared.is_none() {
            scanner.accept(":");
            declared = Some(scanner.count("a whole number after `Frames:`")?);
        } else if is_time && document.frame_time.is_none() {
            scanner.accept(":");
            let [seconds] = scanner.numbers("seconds after `Frame Time:`")?;
            // With the value left out, the first row would be taken for it.
            if scanner.line != mark.line {
                return Err(scanner.error(mark, Cause::Expected("seconds after `Frame Time:`")));
            } else if seconds <= 0.0 || !seconds.recip().is_normal() {
                return Err(scanner.error(mark, Cause::FrameTime));
            }
            document.frame_time = Some(seconds);
            scanner.in_rows = true;
        } else if document.frame_time.is_none() {
            return Err(scanner.error(mark, Cause::Expected("`Frame Time:`")));
        } else {
            scanner.back_to(mark);
            return Ok(declared);
        }
    }
}

/// Appends one line's values, the first of which belongs in `column`, and counts them.
fn row(scanner: &mut Scanner<'_>, document: &mut Document, column: usize) -> Result<usize, Error> {
    let before = document.values.len();
    if let Some(len) = osteon_text::read_words(scanner.rest(), &mut document.values) {
        scanner.at += len;
        return Ok(document.values.len() - before);
    }
    document.values.truncate(before);
    let start = scanner.at;
    let line = before_comment(scanner.rest_of_line());
    // Any comment is left for the scanner to skip and report.
    scanner.at = start + line.len();
    let read =
        number::read_loosely(line, scanner.line, &mut document.values, &mut scanner.warnings);
    let found = document.values.len() - before;
    let Err(Fault { text, not_finite, ambiguous }) = read else {
        return Ok(found);
    };
    let mut channels = document
        .nodes
        .iter()
        .flat_map(|node| node.channels.iter().map(move |channel| (node, *channel)));
    let cause = match channels.nth(column + found) {
        Some((node, channel)) if not_finite => {
            Cause::NotFinite { joint: node.name.clone(), channel }
        }
        _ if ambiguous => Cause::AmbiguousComma,
        _ => Cause::Expected("a number"),
    };
    Err(Error::parse(scanner.line, cause, text.as_bytes()))
}

/// Makes room for the rest of the file, if its rows are like the first.
fn reserve_like_first_row(scanner: &Scanner<'_>, start: Mark, values: &mut Vec<f64>) {
    let rows = scanner.rest().len() / (scanner.at - start.at).max(1);
    // If there is no room, the vector grows as it fills.
    let _ = values.try_reserve_exact((rows + rows / 16 + 1) * values.len());
}
