//! Finds where a name says "left" or "right", and spells the opposite name.

use super::Side;

/// Real names have one or two; the cap keeps a hostile name from taking quadratic time.
const MOST_MARKERS: usize = 4;

/// A marker in lower case, its side and its possible opposites.
const SPELLINGS: [(&str, Side, &[&str]); 7] = [
    ("left", Side::Left, &["right"]),
    ("right", Side::Right, &["left"]),
    ("lf", Side::Left, &["rt"]),
    ("lt", Side::Left, &["rt"]),
    ("rt", Side::Right, &["lf", "lt"]),
    ("l", Side::Left, &["r"]),
    ("r", Side::Right, &["l"]),
];

/// Words that make a side of the letter run into them.
const BODY_WORDS: &str = "ankle arm ball buttock calf clav collar ear elbow eye femur fibula finger foot \
    forearm hand heel hip humerus index knee leg middle palm paw pinky radius ring scap shank shin shldr \
    shoulder thigh thumb tibia toe ulna upleg upper lower wing wrist";

struct Marker {
    start: usize,
    len: usize,
    side: Side,
    opposites: &'static [&'static str],
    certain: bool,
}

/// A name that the partner might have.
pub(super) struct Candidate {
    pub(super) name: String,
    /// The side of the name that it was made from.
    pub(super) side: Side,
    /// False for a letter run into a word that is not known.
    pub(super) certain: bool,
    /// Where the marker stands, if it is one letter.
    letter: Option<usize>,
}

impl Candidate {
    /// The names that would show the letter to be part of an alphabetical series.
    pub(super) fn series(&self, original: &str) -> Option<[String; 2]> {
        let at = self.letter?;
        Some(["k", "q"].map(|letter| respell(original, at, 1, letter)))
    }
}

/// Puts `word` in place of `len` bytes at `start`, in the same letter case.
fn respell(name: &str, start: usize, len: usize, word: &str) -> String {
    let old = &name.as_bytes()[start..start + len];
    let cased = word.chars().enumerate().map(|(index, letter)| {
        if old[index.min(len - 1)].is_ascii_uppercase() {
            letter.to_ascii_uppercase()
        } else {
            letter
        }
    });
    name[..start].chars().chain(cased).chain(name[start + len..].chars()).collect()
}

/// `Some(certain)` if the `len` letters at `start` of `local` are a marker.
fn certainty(local: &[u8], lower: &[u8], start: usize, len: usize) -> Option<bool> {
    let before = start.checked_sub(1).map(|at| local[at]).filter(u8::is_ascii_alphabetic);
    let after = local.get(start + len).copied().filter(u8::is_ascii_alphabetic);
    let opens = before
        .is_none_or(|before| before.is_ascii_lowercase() && local[start].is_ascii_uppercase());
    let closes = after.is_none_or(|after| after.is_ascii_uppercase());
    let mut body_words = BODY_WORDS.split(' ').map(str::as_bytes);
    match len {
        4.. => Some(true),
        _ if opens && closes => Some(true),
        1 if before.is_none() => Some(body_words.any(|word| lower[start + 1..].starts_with(word))),
        1 if after.is_none() => Some(body_words.any(|word| lower[..start].ends_with(word))),
        _ => None,
    }
}

fn markers(name: &str) -> Vec<Marker> {
    let namespace = name.rfind(':').map_or(0, |colon| colon + 1);
    let local = &name.as_bytes()[namespace..];
    let lower = local.to_ascii_lowercase();
    let mut markers = Vec::new();
    for start in (0..lower.len()).filter(|&start| matches!(lower[start], b'l' | b'r')) {
        for (spelling, side, opposites) in SPELLINGS {
            let len = spelling.len();
            if markers.len() < MOST_MARKERS
                && lower[start..].starts_with(spelling.as_bytes())
                && let Some(certain) = certainty(local, &lower, start, len)
            {
                markers.push(Marker { start: namespace + start, len, side, opposites, certain });
                // `LThumb` may start with `LT` or `L`, but `Left` is only ever the word.
                if len > 2 {
                    break;
                }
            }
        }
    }
    markers
}

/// The side that `name` states, if it clearly states one.
pub(super) fn side(name: &str) -> Option<Side> {
    let lower = name.to_ascii_lowercase();
    // Without a partner to confirm it, a capital must not be part of a word such as `ROOT` or `L5`.
    let stands_alone = |marker: &Marker| {
        let end = marker.start + marker.len;
        let in_capitals = name[end..].bytes().take(2).filter(u8::is_ascii_uppercase).count() == 2;
        let vertebra = name[end..].starts_with(|next: char| next.is_ascii_digit());
        marker.len > 2
            || !(in_capitals || vertebra)
            || BODY_WORDS.split(' ').any(|word| lower[end..].starts_with(word))
    };
    markers(name)
        .iter()
        .find(|marker| marker.certain && stands_alone(marker))
        .map(|marker| marker.side)
}

/// The names that the partner might have, likeliest first.
pub(super) fn candidates(name: &str) -> Vec<Candidate> {
    let markers = markers(name);
    let mut candidates = Vec::new();
    let mut certain: Vec<_> = markers.iter().filter(|marker| marker.certain).collect();
    certain.dedup_by_key(|marker| marker.start);
    if let [first, _, ..] = certain[..] {
        let swap = |name: String, marker: &&Marker| {
            respell(&name, marker.start, marker.len, marker.opposites[0])
        };
        let name = certain.iter().rev().fold(name.to_owned(), swap);
        candidates.push(Candidate { name, side: first.side, certain: true, letter: None });
    }
    for marker in markers.iter().rev() {
        candidates.extend(marker.opposites.iter().map(|opposite| Candidate {
            name: respell(name, marker.start, marker.len, opposite),
            side: marker.side,
            certain: marker.certain,
            letter: (marker.len == 1).then_some(marker.start),
        }));
    }
    candidates.sort_by_key(|candidate| !candidate.certain);
    candidates
}
