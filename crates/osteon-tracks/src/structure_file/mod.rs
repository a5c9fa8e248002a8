//! Structure files.

pub(crate) mod sleap;

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;

use osteon_structure::{Segment, Structure, distinct_names};

use crate::{Error, text};

/// Reads a structure file: see [`structure_from_bytes`].
///
/// # Errors
///
/// If it cannot be read, or those of [`structure_from_bytes`].
pub fn open_structure(path: impl AsRef<Path>) -> Result<Structure, Error> {
    structure_from_bytes(&std::fs::read(path)?)
}

/// Reads TOML, JSON of the same shape, or SLEAP's skeleton JSON. Angles are radians.
///
/// ```
/// let leg = osteon_tracks::structure_from_bytes(br#"
///     root = "hip"
///     segments = [
///         { name = "thigh", from = "hip", to = "knee", length = 0.42 },
///         { name = "shin", from = "knee", to = "ankle" },
///     ]
///     joints = [{ name = "knee", a = "thigh", b = "shin", axis = "z", min = 0.0, max = 2.5 }]
/// "#)?;
/// assert_eq!(leg.points(), ["hip", "knee", "ankle"]);
/// # Ok::<(), osteon_tracks::Error>(())
/// ```
///
/// A SLEAP skeleton gives its edges, its symmetries as pairs, a joint wherever one edge follows
/// another, and as the root the only point that edges leave and never reach.
///
/// # Invariants
///
/// - `structures_survive_their_files`: a structure written as TOML or JSON reads back equal.
///
/// # Errors
///
/// For bad syntax, an unknown key, a newer version, or a structure that breaks a rule.
pub fn structure_from_bytes(bytes: &[u8]) -> Result<Structure, Error> {
    let text = osteon_text::decode(bytes)
        .trim_end_matches(text::is_blank)
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let squeezed: String = text.split_whitespace().flat_map(str::chars).take(2).collect();
    if squeezed.is_empty() {
        return Err(Error::invalid("the file is empty"));
    } else if matches!(squeezed.as_str(), "//" | "/*" | "``") {
        return Err(Error::invalid(
            "it starts with a comment or a code fence, which neither TOML nor JSON allows; remove it",
        ));
    } else if !squeezed.starts_with('{') && squeezed != "[{" {
        return toml::from_str(&text).map_err(|error| {
            match error.span().filter(|span| span.end > 0 && span.len() < text.trim().len()) {
                Some(span) => {
                    let line = text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
                    let is_pasted =
                        text.lines().nth(line).is_some_and(|line| line.contains('\u{a0}'));
                    let hint = if is_pasted { "; the line has a no-break space" } else { "" };
                    Error::line(line + 1, format!("{}{hint}", error.message().trim()))
                }
                None => Error::invalid(error.message().trim()),
            }
        });
    }
    let json = serde_json::from_str(&text).map_err(Error::invalid)?;
    // From the text again, so that an error has its line.
    sleap::graph(&json)
        .map_or_else(|| serde_json::from_str(&text).map_err(Error::invalid), sleap::read)
}

/// Writes a structure as TOML.
///
/// # Errors
///
/// If `out` cannot be written.
pub fn write_structure(structure: &Structure, mut out: impl Write) -> Result<(), Error> {
    let text = toml::to_string(structure)
        .map_err(|error| Error::Unwritable { problem: error.to_string() })?;
    Ok(out.write_all(text.as_bytes())?)
}

/// The structure of a tracker's skeleton, which has only points, edges and symmetries.
pub(crate) fn from_edges(
    points: &[String],
    edges: &[[String; 2]],
    pairs: &[[String; 2]],
) -> Result<Structure, Error> {
    let names =
        distinct_names(&edges.iter().map(|[from, to]| format!("{from}-{to}")).collect::<Vec<_>>());
    let segments =
        edges.iter().zip(names).map(|([from, to], name)| Segment::new(from, to).named(name));
    let mut builder =
        Structure::builder().points(points).segments(segments).joints_where_segments_meet();
    let reached: HashSet<_> = edges.iter().map(|[_, to]| to).collect();
    let sources: HashSet<_> =
        edges.iter().map(|[from, _]| from).filter(|from| !reached.contains(from)).collect();
    builder = sources
        .iter()
        .filter(|_| sources.len() == 1)
        .fold(builder, |builder, root| builder.root(*root));
    // A symmetry does not say which side is which, but the names may.
    let by_name = builder.clone().build()?.pairs();
    let mut paired: HashSet<_> =
        by_name.iter().flat_map(|pair| [&points[pair.left], &points[pair.right]]).collect();
    for [left, right] in pairs {
        if left != right && !paired.contains(left) && !paired.contains(right) {
            paired.extend([left, right]);
            builder = builder.pair(left, right);
        }
    }
    Ok(builder.build()?)
}
