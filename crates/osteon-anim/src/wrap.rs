//! From a time that runs on to a time within a clip.

/// What a time outside a clip means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// The clip repeats, in both directions: t becomes t − D·floor(t/D).
    #[default]
    Loop,
    /// The clip holds its first pose before 0 and its last after D.
    Clamp,
}

osteon_rotation::named_enum!(Wrap, "wrap", { Loop => "loop", Clamp => "clamp", });

/// A place in a clip that may repeat. A later time never gives an earlier place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Place {
    /// Whole loops since time 0.
    pub(crate) cycle: i64,
    /// From 0 to the duration.
    pub(crate) time: f64,
}

impl Wrap {
    #[inline]
    pub(crate) fn place(self, time: f64, duration: f64) -> Place {
        let repeats = self == Self::Loop && duration > 0.0 && !(0.0..duration).contains(&time);
        let cycle = if repeats { (time / duration).floor() } else { 0.0 };
        Place { cycle: cycle as i64, time: (time - cycle * duration).clamp(0.0, duration) }
    }
}

/// Keeps a time that has overflowed finite, so that no NaN can come of it.
#[inline]
pub(crate) fn saturate(time: f64) -> f64 {
    time.clamp(f64::MIN, f64::MAX)
}
