//! What a name says of the body. Every word that Osteon knows a joint by is in this file.

use super::Finger;
use crate::Side;

/// Longer names and words are nobody's anatomy.
const LONGEST_NAME: usize = 256;
const LONGEST_WORD: usize = 32;

/// A word of anatomy. Several mean one joint on some rigs and its neighbour on others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Term {
    Pelvis,
    Hip,
    Buttock,
    Spine,
    Neck,
    Head,
    Nose,
    Jaw,
    Eye,
    Ear,
    Tail,
    Collar,
    Shoulder,
    UpperArm,
    Arm,
    Elbow,
    Forearm,
    Wrist,
    Hand,
    Palm,
    Finger(Option<Finger>),
    Thigh,
    Leg,
    Knee,
    Shin,
    Ankle,
    Foot,
    Heel,
    Toe,
}

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Term(Term),
    Upper,
    Lower,
    Middle,
    /// It steers or deforms, and is no link of the body.
    Helper,
    /// It only marks where a bone ends.
    Tip,
    /// It adds nothing to the meaning.
    Filler,
    /// It is known, so that no term is seen inside it.
    Other,
}

fn piece(word: &str) -> Option<Piece> {
    use Term as T;
    Some(Piece::Term(match word {
        "pelvis" => T::Pelvis,
        "hip" | "hips" => T::Hip,
        "buttock" => T::Buttock,
        "spine" | "chest" | "abdomen" | "ab" | "torso" | "back" | "thorax" | "waist" => T::Spine,
        "neck" => T::Neck,
        "head" | "skull" => T::Head,
        "nose" => T::Nose,
        "jaw" => T::Jaw,
        "eye" | "eyeball" => T::Eye,
        "ear" => T::Ear,
        "tail" => T::Tail,
        "collar" | "clavicle" | "clav" | "scapula" => T::Collar,
        "shoulder" => T::Shoulder,
        "shldr" | "humerus" | "bicep" => T::UpperArm,
        "arm" => T::Arm,
        "elbow" => T::Elbow,
        "radius" | "ulna" => T::Forearm,
        "wrist" => T::Wrist,
        "hand" => T::Hand,
        "palm" | "metacarpal" | "carpal" => T::Palm,
        "finger" | "fingers" => T::Finger(None),
        "thumb" => T::Finger(Some(Finger::Thumb)),
        "index" => T::Finger(Some(Finger::Index)),
        "ring" => T::Finger(Some(Finger::Ring)),
        "pinky" | "pinkie" | "little" => T::Finger(Some(Finger::Little)),
        "thigh" | "femur" => T::Thigh,
        "leg" => T::Leg,
        "knee" => T::Knee,
        "shin" | "calf" | "tibia" | "shank" => T::Shin,
        "ankle" | "talus" => T::Ankle,
        "foot" | "paw" => T::Foot,
        "heel" => T::Heel,
        "toe" | "toes" | "ball" => T::Toe,
        other => return modifier(other),
    }))
}

fn modifier(word: &str) -> Option<Piece> {
    Some(match word {
        "up" | "upper" => Piece::Upper,
        "lo" | "low" | "lower" | "fore" => Piece::Lower,
        "mid" | "middle" => Piece::Middle,
        "ik" | "ctrl" | "control" | "target" | "pole" | "twist" | "roll" | "helper" | "mch"
        | "share" => Piece::Helper,
        "end" | "nub" | "leaf" | "tip" | "top" | "site" => Piece::Tip,
        "l" | "r" | "left" | "right" | "lf" | "lt" | "rt" | "base" | "big" => Piece::Filler,
        "joint" | "bone" | "in" | "small" | "front" | "hind" | "rear" | "armature" | "detail"
        | "ponytail" | "footsteps" | "handle" | "spring" | "string" | "forehead" => Piece::Other,
        _ => return None,
    })
}

/// Adds the pieces that make up all of `word`, as in `lupperarm`; false if there are none.
fn split_whole(word: &str, pieces: &mut Vec<Piece>) -> bool {
    // For each place, the longest piece that starts there and leaves a rest that splits too.
    let mut steps = [None; LONGEST_WORD];
    for start in (0..word.len()).rev() {
        let ends = (start + 1..=word.len()).rev();
        steps[start] = ends
            .filter(|&end| end == word.len() || steps[end].is_some())
            .find_map(|end| Some((piece(&word[start..end])?, end)));
    }
    let path = std::iter::successors(steps[0], |&(_, end)| *steps.get(end)?);
    pieces.extend(path.map(|(piece, _)| piece));
    steps[0].is_some()
}

fn split(word: &str, pieces: &mut Vec<Piece>) {
    if !word.is_ascii() || word.len() > LONGEST_WORD {
        pieces.push(Piece::Other);
    } else if let Some(piece) = piece(word) {
        pieces.push(piece);
    } else if !split_whole(word, pieces) {
        // Short terms turn up in other words by chance, as `arm` does in `Carmen`.
        let parts = (4..word.len()).rev().flat_map(|len| [&word[word.len() - len..], &word[..len]]);
        let term = parts.filter_map(piece).find(|piece| matches!(piece, Piece::Term(_)));
        pieces.extend([Piece::Other].into_iter().chain(term));
    }
}

/// A name's words in lower case, without its namespace. They are split at punctuation, at changes
/// of case and around numbers.
///
/// ```
/// assert_eq!(osteon_skeleton::name_words("rig:LHandIndex2"), ["l", "hand", "index", "2"]);
/// ```
pub fn name_words(name: &str) -> Vec<String> {
    let mut letters = name.rsplit(':').next().unwrap_or(name).chars().peekable();
    let (mut words, mut before) = (Vec::<String>::new(), ' ');
    while let Some(letter) = letters.next() {
        let before_small = letters.peek().is_some_and(|next| next.is_lowercase());
        let starts = !before.is_alphanumeric()
            || before.is_numeric() != letter.is_numeric()
            || (letter.is_uppercase() && (before.is_lowercase() || before_small));
        if letter.is_alphanumeric() {
            words.extend(starts.then(String::new));
            words.last_mut().into_iter().for_each(|word| word.extend(letter.to_lowercase()));
        }
        before = letter;
    }
    words
}

/// What one name says, before the other names or the tree are asked.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reading {
    pub(crate) side: Option<Side>,
    pub(crate) term: Option<Term>,
    pub(crate) is_helper: bool,
    pub(crate) is_tip: bool,
    /// The first digit after the term, as in `Finger21`, and the number that it starts.
    pub(crate) digit: Option<u32>,
    pub(crate) number: Option<u32>,
    /// How many words it has beside its side and term. `left_eye` is plainer than `left_eye_inner`.
    pub(crate) extras: usize,
}

impl Reading {
    pub(crate) fn of(name: &str) -> Self {
        if name.len() > LONGEST_NAME {
            return Self::default();
        }
        let (words, mut pieces, mut digit, mut number) = (name_words(name), Vec::new(), None, None);
        for word in &words {
            match word.chars().next().and_then(|first| first.to_digit(10)) {
                Some(first) if matches!(pieces.last(), Some(Piece::Term(_))) => {
                    (digit, number) = (digit.or(Some(first)), number.or(word.parse().ok()));
                }
                Some(_) => {}
                None => split(word, &mut pieces),
            }
        }
        let (side, has) = (Side::of_name(name), |piece| pieces.contains(&piece));
        let says = |word: &str| words.iter().any(|own| own == word);
        let terms = || {
            pieces.iter().filter_map(|piece| match piece {
                Piece::Term(term) => Some(*term),
                _ => None,
            })
        };
        let on_foot = terms().any(|term| matches!(term, Term::Foot | Term::Toe));
        // Blender calls the tip of any bone its tail.
        let is_bone_tail = terms().next_back() == Some(Term::Tail)
            && terms().any(|term| term.is_of_arm() || term.is_of_leg());
        let last = terms().rfind(|&term| !(is_bone_tail && term == Term::Tail));
        let term = match last {
            Some(Term::Finger(_)) if on_foot => Some(Term::Toe),
            Some(Term::Finger(_)) if says("in") || has(Piece::Term(Term::Palm)) => Some(Term::Palm),
            None | Some(Term::Hand | Term::Finger(None))
                if side.is_some() && has(Piece::Middle) =>
            {
                Some(if says("in") { Term::Palm } else { Term::Finger(Some(Finger::Middle)) })
            }
            Some(Term::Finger(None)) => {
                terms().find(|term| matches!(term, Term::Finger(Some(_)))).or(last)
            }
            Some(Term::Arm) if has(Piece::Upper) => Some(Term::UpperArm),
            Some(Term::Arm) if has(Piece::Lower) => Some(Term::Forearm),
            Some(Term::Leg) if has(Piece::Upper) => Some(Term::Thigh),
            Some(Term::Leg) if has(Piece::Lower) => Some(Term::Shin),
            Some(Term::Spine) if side.is_some() && terms().count() > 1 => terms().next(),
            Some(Term::Spine) if says("spine") && says("base") => Some(Term::Pelvis),
            Some(Term::Shoulder) if side.is_none() && says("spine") => Some(Term::Spine),
            other => other,
        };
        Self {
            side,
            term,
            // MakeHuman starts its connecting bones with two underscores.
            is_helper: has(Piece::Helper) || name.starts_with("__"),
            is_tip: has(Piece::Tip) || is_bone_tail,
            digit,
            number,
            extras: pieces.iter().filter(|piece| **piece == Piece::Other).count(),
        }
    }

    /// Its term, if it is a link of the body.
    pub(crate) fn link(&self) -> Option<Term> {
        self.term.filter(|_| !self.is_helper && !self.is_tip)
    }
}

impl Term {
    pub(crate) fn is_of_arm(self) -> bool {
        use Term::*;
        matches!(self, Collar | Shoulder | UpperArm | Arm | Elbow | Forearm | Wrist | Hand)
            || matches!(self, Palm | Finger(_))
    }

    /// Given that it has a side.
    pub(crate) fn is_of_leg(self) -> bool {
        use Term::*;
        matches!(self, Hip | Buttock | Thigh | Leg | Knee | Shin | Ankle | Foot | Heel | Toe)
    }
}
