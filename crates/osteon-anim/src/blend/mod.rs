//! What a player can play: a clip, or a blend of clips.

mod mix;
mod plane;
mod space;
mod tree;

use osteon_rotation::Real;
pub use plane::BlendPlane;
pub use space::BlendSpace;
pub use tree::BlendTree;

use self::mix::Mix;
use crate::{BoundClip, Error};

/// A [`BoundClip`], [`BlendTree`], [`BlendSpace`] or [`BlendPlane`]. Each converts to this, by
/// value or by reference, without allocating.
#[derive(Clone, Debug)]
pub struct Source<T: Real = f64>(Kind<T>);

#[derive(Clone, Debug)]
enum Kind<T: Real> {
    Clip(BoundClip<T>),
    Blend(BlendSpace<T>),
    Plane(BlendPlane<T>),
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
source_from!(BlendPlane, |plane| Kind::Plane(plane));
source_from!(BlendTree, |tree| Kind::Blend(tree.0));

impl<T: Real> Source<T> {
    /// The clip, unless it is a blend.
    pub fn as_clip(&self) -> Option<&BoundClip<T>> {
        if let Kind::Clip(clip) = &self.0 { Some(clip) } else { None }
    }

    /// The blend, if it has one parameter. A tree is a space with clips at 0 and 1.
    pub fn as_blend(&self) -> Option<&BlendSpace<T>> {
        if let Kind::Blend(space) = &self.0 { Some(space) } else { None }
    }

    /// The blend, if it has two parameters.
    pub fn as_plane(&self) -> Option<&BlendPlane<T>> {
        if let Kind::Plane(plane) = &self.0 { Some(plane) } else { None }
    }

    /// How many parameters it has.
    pub(crate) fn dimensions(&self) -> usize {
        usize::from(self.as_blend().is_some()) + 2 * usize::from(self.as_plane().is_some())
    }

    /// Sets as many parameters as it has.
    pub(crate) fn steer(&mut self, parameters: [f64; 2]) -> Result<(), Error> {
        match &mut self.0 {
            Kind::Clip(_) => Ok(()),
            Kind::Blend(space) => space.set_parameter(parameters[0]),
            Kind::Plane(plane) => plane.set_parameters(parameters),
        }
    }

    /// The clip's duration, or the [blend's](BlendSpace::duration).
    pub fn duration(&self) -> f64 {
        match &self.0 {
            Kind::Clip(clip) => clip.duration(),
            Kind::Blend(space) => space.duration(),
            Kind::Plane(plane) => plane.mix().period() * plane.mix().cycles(),
        }
    }

    pub(crate) fn mix(&self) -> Mix<'_, T> {
        match &self.0 {
            Kind::Clip(clip) => Mix::of_clip(clip),
            Kind::Plane(plane) => plane.mix(),
            Kind::Blend(space) => space.mix(),
        }
    }
}
