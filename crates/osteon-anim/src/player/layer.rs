//! Animation on top of a player's own.

use std::sync::Arc;

use osteon_rotation::Real;
use osteon_skeleton::Skeleton;

use super::deck::{Deck, controls};
use super::playhead::{Entry, Ramp};
use crate::reuse::clone_by_field;

use crate::bound::same_nodes;
use crate::error::{seconds, weight};
use crate::{Error, Mask, Pose, Source, Wrap};

/// A source with its own time and weight, which a [`Player`](crate::Player) lays over its pose.
///
/// It replaces what is below it, or if [additive](Self::additive) adds to that. A replacing layer
/// with no [mask](Self::with_mask) covers every node, and rests those that it has no track for.
///
/// ```
/// use std::sync::Arc;
///
/// use osteon_anim::skeleton::Skeleton;
/// use osteon_anim::{Clip, Curve, Track, Wrap, Layer, Mask, Player};
///
/// let rig = Arc::new(Skeleton::named_chain(&[[0.0; 3], [0.0, 1.0, 0.0]], &["hips", "head"])?);
/// let held = |node: &str, x: f64| {
///     let track = Track::new(node).with_translation(Curve::constant([x, 0.0, 0.0])?);
///     Clip::new(node, 1.0, [track])?.bind::<f64>(rig.clone())
/// };
///
/// let mut player = Player::playing(held("hips", 1.0)?, Wrap::Loop);
/// let head = Mask::branch(&rig, rig.find_node("head")?)?;
/// player.add_layer(Layer::new(held("head", 2.0)?, Wrap::Loop).with_mask(head)?)?;
///
/// let pose = player.advance(0.1)?.transforms();
/// assert_eq!([pose[0].translation.x, pose[1].translation.x], [1.0, 2.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Layer<T: Real = f64> {
    pub(super) deck: Deck<T>,
    pub(super) weight: Ramp,
    pub(super) mask: Option<Mask<T>>,
    pub(super) reference: Option<Pose<T>>,
}

clone_by_field!(Layer: deck, weight, mask, reference);

impl<T: Real> Layer<T> {
    /// A layer of weight 1 that replaces what is below it.
    pub fn new(source: impl Into<Source<T>>, wrap: Wrap) -> Self {
        let (deck, weight) = (Deck::playing(source.into(), wrap), Ramp::new(1.0, 1.0, 0.0));
        Self { deck, weight, mask: None, reference: None }
    }

    /// Makes it [add](Pose::add_difference) how it differs from `reference`, which is usually its
    /// clip's first frame or the rest pose.
    ///
    /// # Errors
    ///
    /// If that has another number of nodes.
    pub fn additive(mut self, reference: Pose<T>) -> Result<Self, Error> {
        reference.check_count("reference", self.deck.skeleton.node_count())?;
        self.reference = Some(reference);
        Ok(self)
    }

    /// Limits it to some nodes.
    ///
    /// # Errors
    ///
    /// If the mask has another number of nodes.
    pub fn with_mask(mut self, mask: Mask<T>) -> Result<Self, Error> {
        mask.check_count(self.deck.skeleton.node_count())?;
        self.mask = Some(mask);
        Ok(self)
    }

    /// How much it shows, from 0 to 1.
    pub fn weight(&self) -> f64 {
        self.weight.value
    }

    /// Sets the weight, clamped to [0, 1]. At 0 its time still runs, but it fires no events.
    ///
    /// # Errors
    ///
    /// If it is not finite.
    pub fn set_weight(&mut self, weight: f64) -> Result<(), Error> {
        self.fade_to(weight, 0.0)
    }

    /// Takes the weight to `target` at a steady rate, over `duration` seconds of the player's
    /// playback.
    ///
    /// # Errors
    ///
    /// If either is not finite, or the duration is negative.
    pub fn fade_to(&mut self, target: f64, duration: f64) -> Result<(), Error> {
        self.weight = Ramp::new(self.weight(), weight(target)?, seconds("the fade", duration)?);
        Ok(())
    }

    controls!();

    pub(super) fn check_skeleton(&self, expected: &Arc<Skeleton>) -> Result<(), Error> {
        if same_nodes(&self.deck.skeleton, expected) {
            return Ok(());
        }
        let clip = self.source().map_or("", |source| source.mix().first.clip.name());
        Err(Error::OtherSkeleton { clip: clip.to_owned() })
    }
}
