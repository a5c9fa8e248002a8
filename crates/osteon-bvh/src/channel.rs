//! What a column of the motion holds.

use std::fmt;

use osteon_rotation::Axis;

/// What a column of the motion holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Channel {
    /// One component of the local translation.
    Position(Axis),
    /// An Euler angle, in degrees.
    Rotation(Axis),
    /// One component of a scale. A take has it in its offsets.
    Scale(Axis),
}

impl Channel {
    /// Reads `Xposition`, `xrot`, `Z_Rotation`, `Ytranslation` and the like.
    pub(crate) fn parse(word: &[u8]) -> Option<Self> {
        let word = word.to_ascii_lowercase();
        let (letter, kind) = word.split_first()?;
        let axis = *Axis::ALL.get(usize::from(letter.checked_sub(b'x')?))?;
        match kind.strip_prefix(b"_").unwrap_or(kind) {
            b"position" | b"pos" | b"translation" => Some(Self::Position(axis)),
            b"rotation" | b"rot" => Some(Self::Rotation(axis)),
            b"scale" | b"scaling" => Some(Self::Scale(axis)),
            _ => None,
        }
    }
}

impl fmt::Display for Channel {
    /// The standard spelling, such as `Xposition`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (axis, kind) = match self {
            Self::Position(axis) => (axis, "position"),
            Self::Rotation(axis) => (axis, "rotation"),
            Self::Scale(axis) => (axis, "scale"),
        };
        write!(f, "{}{kind}", ['X', 'Y', 'Z'][axis.index()])
    }
}
