//! Tells a file's format from its first bytes.

use super::heading::Heading;
use super::{labs, named};
use crate::Error;
use crate::text::{Cells, Lines, as_text, excerpt, is_blank};

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// The most lines, blank ones aside, that may come before the header.
const LONGEST_TITLE: usize = 64;

#[derive(Clone, Copy)]
pub(super) enum Binary {
    C3d,
    Hdf5,
}

#[derive(Clone, Copy)]
pub(super) enum Layout {
    DeepLabCut,
    Named,
    Long,
    Trc,
    Ntu,
    SleapPoints,
    Vicon,
    Motive,
    Qualisys,
}

pub(super) struct Found {
    pub(super) layout: Layout,
    pub(super) delimiter: u8,
    pub(super) title_lines: usize,
}

pub(super) fn binary(head: &[u8]) -> Option<Binary> {
    match head {
        [0x89, b'H', b'D', b'F', b'\r', b'\n', 0x1a, b'\n', ..] => Some(Binary::Hdf5),
        // Text can have a `P` there too, but has no zeros.
        [1..=0xff, 0x50, rest @ ..]
            if rest.iter().take(510).any(|&byte| byte == 0) && head[0] != 0x89 =>
        {
            Some(Binary::C3d)
        }
        _ => None,
    }
}

fn layout_of(headings: &[String]) -> Option<Layout> {
    let first = headings.iter().find(|heading| !heading.is_empty())?.to_lowercase();
    let has = |name: &str| headings.iter().any(|heading| Heading::new(heading).name == name);
    if first == "frame" && has("sub_frame") {
        Some(Layout::Vicon)
    } else if first == "format version" && headings.len() > 2 {
        Some(Layout::Motive)
    } else if first == "no_of_frames" && headings.len() > 1 {
        Some(Layout::Qualisys)
    } else if ["frame_idx", "node", "x", "y"].into_iter().all(has) && !has("individual") {
        Some(Layout::SleapPoints)
    } else if has("x") && has("y") && !has("coords") {
        Some(Layout::Long)
    } else if headings.len() > 2
        && ["scorer", "individuals", "bodyparts"]
            .iter()
            .any(|row| first == *row || headings[headings.len() - 1].eq_ignore_ascii_case(row))
        && !named::has_points(headings)
    {
        Some(Layout::DeepLabCut)
    } else if headings.len() > 2
        && matches!(first.as_str(), "datarate" | "frame#")
        && !named::has_points(headings)
    {
        Some(Layout::Trc)
    } else {
        named::has_points(headings).then_some(Layout::Named)
    }
}

/// Finds the header among the first lines. `whole` is the same start before it was decoded.
pub(super) fn text(mut head: &[u8], whole: &[u8]) -> Result<Found, Error> {
    // It may stop within a character.
    head = head.utf8_chunks().next().map_or(head, |chunk| chunk.valid().as_bytes());
    let (mut lines, mut splitters) = (Lines::new(&mut head), DELIMITERS.map(Cells::new));
    let (mut seen, mut count_at) = (Vec::new(), None);
    let (mut spaced, mut section_at) = (Cells::new(b' '), None);
    while seen.len() <= LONGEST_TITLE && lines.advance()? {
        let line = as_text(lines.line())
            .trim_matches(|character| {
                is_blank(character) || DELIMITERS.map(char::from).contains(&character)
            })
            .to_owned();
        if line.is_empty() {
            continue;
        }
        // An NTU file starts with two counts, each on a line of its own.
        match (count_at, line.parse::<u64>().is_ok()) {
            (Some(title_lines), true) => {
                return Ok(Found { layout: Layout::Ntu, delimiter: b' ', title_lines });
            }
            (_, is_count) => count_at = is_count.then_some(lines.number - 1),
        }
        let candidates = splitters.iter_mut().filter_map(|cells| {
            cells.split(lines.line());
            Some((cells.len(), layout_of(&cells.labels())?, cells.delimiter))
        });
        if let Some((_, layout, delimiter)) = candidates.max_by_key(|(cells, ..)| *cells) {
            let section_at = section_at.filter(|_| matches!(layout, Layout::Vicon));
            let title_lines = section_at.unwrap_or(lines.number - 1);
            return Ok(Found { layout, delimiter, title_lines });
        }
        spaced.split(lines.line());
        if let Some(layout @ Layout::Trc) = layout_of(&spaced.labels()) {
            return Ok(Found { layout, delimiter: b' ', title_lines: lines.number - 1 });
        } else if labs::vicon::is_section(line.trim_matches(|it: char| !it.is_alphabetic())) {
            section_at = Some(lines.number - 1);
        }
        seen.push(line);
    }
    if section_at == Some(0) {
        return Err(Error::truncated("it starts as a Vicon export does, but has no `Frame` row"));
    }
    let problem = match seen.first() {
        None => "the file is empty".to_owned(),
        Some(_) if whole.starts_with(b"PK\x03\x04") || whole.starts_with(b"\xd0\xcf\x11\xe0") => {
            "it is a workbook or an archive; save or unpack it as CSV".to_owned()
        }
        Some(_) if whole.starts_with(b"\x1f\x8b") => "it is compressed; unpack it first".to_owned(),
        Some(_) if whole.starts_with(b"Kaydara FBX") => "it is FBX, which needs the `fbx` feature of osteon-io".to_owned(),
        Some(_) if whole.contains(&0) => "it is a binary file, but not C3D or HDF5; if it is UTF-16 text, save it with a byte order mark".to_owned(),
        Some(first) => format!(
            "no header was found in it, and it starts `{}`; a table of points needs the columns `x` and `y`, or such as `nose_x` and `nose_y`, \
             or the header of a DeepLabCut, TRC, Vicon, Motive, Qualisys or NTU file",
            excerpt(first)
        ),
    };
    Err(Error::Unrecognized { problem })
}
