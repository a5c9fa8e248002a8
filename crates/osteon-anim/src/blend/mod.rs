//! What a player can play: a clip, or a blend of clips.

mod space;
mod tree;

use osteon_rotation::Real;
pub use space::BlendSpace;
pub use tree::BlendTree;

use crate::player::Ground;
use crate::wrap::{Place, saturate};
use crate::{BoundClip, Pose, Wrap};

/// A [`BoundClip`], [`BlendTree`] or [`BlendSpace`]. Each converts to this, by value or by
/// reference, without allocating.
#[derive(Clone, Debug)]
pub struct Source<T: Real = f64>(Kind<T>);

#[derive(Clone, Debug)]
enum Kind<T: Real> {
    Clip(BoundClip<T>),
    Blend(BlendSpace<T>),
}

macro_rules! source_from {
    ($type:ident, |$value:ident| $kind:expr) => {
        impl<T: Real> From<$type<T>> for Source<T> {
            fn from($value: $type<T>) -> Self {
                Self($kind)
            }
        }

        impl<T: Real> From<&$type<T>> for Source<T> {
            fn from(value: &$type<T>) -> Self {
                value.clone().into()
            }
        }
    };
}

source_from!(BoundClip, |clip| Kind::Clip(clip));
source_from!(BlendSpace, |space| Kind::Blend(space));
source_from!(BlendTree, |tree| Kind::Blend(tree.0));

impl<T: Real> Source<T> {
    /// The clip, unless it is a blend.
    pub fn as_clip(&self) -> Option<&BoundClip<T>> {
        if let Kind::Clip(clip) = &self.0 { Some(clip) } else { None }
    }

    /// The blend, unless it is one clip. A tree is a space with clips at 0 and 1.
    pub fn as_blend(&self) -> Option<&BlendSpace<T>> {
        if let Kind::Blend(space) = &self.0 { Some(space) } else { None }
    }

    pub(crate) fn as_blend_mut(&mut self) -> Option<&mut BlendSpace<T>> {
        if let Kind::Blend(space) = &mut self.0 { Some(space) } else { None }
    }

    /// The clip's duration, or the [blend's](BlendSpace::duration).
    pub fn duration(&self) -> f64 {
        match &self.0 {
            Kind::Clip(clip) => clip.duration(),
            Kind::Blend(space) => space.duration(),
        }
    }

    pub(crate) fn mix(&self) -> Mix<'_, T> {
        match &self.0 {
            Kind::Clip(clip) => Mix { first: clip, second: None, synced: false },
            Kind::Blend(space) => space.mix(),
        }
    }
}

/// The one or two clips of a source that show. A *position* in it is in cycles if they are synced,
/// and otherwise in seconds.
pub(crate) struct Mix<'a, T: Real> {
    pub(crate) first: &'a BoundClip<T>,
    /// With its weight.
    second: Option<(&'a BoundClip<T>, f64)>,
    pub(crate) synced: bool,
}

impl<'a, T: Real> Mix<'a, T> {
    /// Each clip with its weight.
    pub(crate) fn clips(&self) -> impl Iterator<Item = (&'a BoundClip<T>, f64)> + use<'a, T> {
        let first = (self.first, 1.0 - self.second.map_or(0.0, |(_, weight)| weight));
        [first].into_iter().chain(self.second)
    }

    /// The seconds in a synced cycle.
    fn period(&self) -> f64 {
        let a = self.first.duration();
        match self.second.map(|(clip, weight)| (clip.duration(), weight)) {
            Some((b, weight)) if a > 0.0 && b > 0.0 => a + (b - a) * weight,
            // A still pose has no pace, and would speed the other clip up without limit.
            Some((b, _)) => a.max(b),
            None => a,
        }
    }

    /// How far the position moves in `seconds`.
    pub(crate) fn distance(&self, seconds: f64) -> f64 {
        match self.synced.then(|| self.period()) {
            Some(period) if period > 0.0 => saturate(seconds / period),
            Some(_) => 0.0,
            None => seconds,
        }
    }

    pub(crate) fn place(&self, clip: &BoundClip<T>, position: f64, wrap: Wrap) -> Place {
        if !self.synced {
            return wrap.place(position, clip.duration());
        }
        let Place { cycle, time: phase } = wrap.place(position, 1.0);
        Place { cycle, time: phase * clip.duration() }
    }

    /// Samples and blends. With `ground`, each clip is first held in place.
    pub(crate) fn write(
        &self,
        position: f64,
        wrap: Wrap,
        ground: Option<&Ground>,
        scratch: &mut Pose<T>,
        out: &mut Pose<T>,
    ) {
        let sample = |clip: &BoundClip<T>, out: &mut Pose<T>| {
            clip.write(self.place(clip, position, wrap).time, out);
            if let Some(ground) = ground {
                ground.hold_in_place(out);
            }
        };
        sample(self.first, out);
        if let Some((second, weight)) = self.second {
            sample(second, scratch);
            out.mix_in(scratch, None, weight, None);
        }
    }
}
