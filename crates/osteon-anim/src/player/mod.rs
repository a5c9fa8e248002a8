//! Playing clips over time.

mod deck;
mod events;
mod layer;
mod playhead;

use std::sync::Arc;

pub use events::Fired;
pub use layer::Layer;
use osteon_rotation::Real;
use osteon_rotation::nalgebra::{Isometry3, Matrix4};
use osteon_skeleton::{IntoShared, Skeleton};
pub(crate) use playhead::Entry;

use self::deck::{Deck, Listener, ROOM, Roomy, controls};
use self::events::Passed;
use crate::error::finite;
use crate::ground::{Ground, RootMotion, Travel, compose};
use crate::reuse::clone_by_field;
use crate::wrap::saturate;
use crate::{Error, Pose, Source, Wrap};

/// Plays clips and blends on one skeleton, with crossfades, layers, events and root motion.
///
/// A clone is a saved state, as for rollback: it shares the clips, and `clone_from` restores it
/// exactly, without allocating.
///
/// ```
/// use osteon_anim::{Clip, Curve, Event, Player, Track, Wrap};
/// use osteon_anim::skeleton::Skeleton;
///
/// let lift = Curve::linear([0.0, 1.0], [[0.0; 3], [0.0, 2.0, 0.0]])?;
/// let jump = Clip::new("jump", 1.0, [Track::new("bone_0").with_translation(lift)])?
///     .with_events([Event::new("top", 1.0)])?;
/// let mut player = Player::playing(jump.bind::<f32>(Skeleton::chain(&[[0.0; 3]])?)?, Wrap::Clamp);
///
/// let pose = player.advance(1.5)?;
/// assert_eq!(pose.transforms()[0].translation.y, 2.0);
/// assert!(player.is_finished());
/// assert!(player.events().map(|fired| fired.event.name()).eq(["top"]));
/// # Ok::<(), osteon_anim::Error>(())
/// ```
#[derive(Debug)]
pub struct Player<T: Real = f64> {
    pub(crate) deck: Deck<T>,
    layers: Vec<Layer<T>>,
    ground: Option<Ground>,
    root_delta: Isometry3<f64>,
    root_total: Isometry3<f64>,
    passed: Roomy<Passed<T>>,
    buffers: Buffers<T>,
}

#[derive(Debug)]
struct Buffers<T: Real> {
    pose: Pose<T>,
    layer: Pose<T>,
    scratch: [Pose<T>; 2],
}

clone_by_field!(Player: deck, layers, ground, root_delta, root_total, passed, buffers);
clone_by_field!(Buffers: pose, layer, scratch);

impl<T: Real> Buffers<T> {
    fn fill(&mut self, deck: &Deck<T>, layers: &[Layer<T>], ground: Option<&Ground>) {
        deck.write(ground, &mut self.scratch, &mut self.pose);
        for layer in layers.iter().filter(|layer| layer.weight() > 0.0) {
            let (reference, mask) = (layer.reference.as_ref(), layer.mask.as_ref());
            let ground = ground.filter(|_| reference.is_none());
            layer.deck.write(ground, &mut self.scratch, &mut self.layer);
            self.pose.mix_in(&self.layer, reference, layer.weight(), mask);
        }
    }
}

impl<T: Real> Player<T> {
    fn with_deck(deck: Deck<T>) -> Self {
        let pose = Pose::rest(&deck.skeleton);
        Self {
            deck,
            layers: Vec::new(),
            ground: None,
            root_delta: Isometry3::identity(),
            root_total: Isometry3::identity(),
            passed: Roomy(Vec::with_capacity(3 * ROOM)),
            buffers: Buffers { layer: pose.clone(), scratch: [pose.clone(), pose.clone()], pose },
        }
    }

    /// A player in the rest pose, with nothing to play.
    pub fn new(skeleton: impl IntoShared) -> Self {
        Self::with_deck(Deck::new(skeleton.into_shared()))
    }

    /// A player of `source`, on the skeleton that it is bound to.
    pub fn playing(source: impl Into<Source<T>>, wrap: Wrap) -> Self {
        Self::with_deck(Deck::playing(source.into(), wrap))
    }

    /// The skeleton.
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.deck.skeleton
    }

    controls!();

    /// Goes back to the rest pose at once. Layers stay.
    pub fn stop(&mut self) {
        self.deck.playheads.clear();
    }

    /// Puts a layer on top of the others, and returns its index.
    ///
    /// # Invariants
    ///
    /// - `layers_apply_in_order`: the pose is the player's own with each layer's blended or added
    ///   in turn, at its own time, weight and mask, within 1e-12 at unit scale.
    ///
    /// # Errors
    ///
    /// If it is bound to another skeleton.
    pub fn add_layer(&mut self, mut layer: Layer<T>) -> Result<usize, Error> {
        layer.check_skeleton(self.skeleton())?;
        layer.deck.skeleton = self.skeleton().clone();
        self.layers.push(layer);
        self.passed.reserve(3 * ROOM * (1 + self.layers.len()));
        Ok(self.layers.len() - 1)
    }

    /// The layers, lowest first.
    pub fn layers(&self) -> &[Layer<T>] {
        &self.layers
    }

    /// One layer, to control it; `None` if there is no such layer.
    pub fn layer_mut(&mut self, index: usize) -> Option<&mut Layer<T>> {
        self.layers.get_mut(index)
    }

    /// Takes a layer out. Those above it move down one.
    pub fn remove_layer(&mut self, index: usize) -> Option<Layer<T>> {
        (index < self.layers.len()).then(|| self.layers.remove(index))
    }

    /// A layer can be swapped for any other through [`Self::layer_mut`].
    fn check_layers(&self) -> Result<(), Error> {
        self.layers.iter().try_for_each(|layer| layer.check_skeleton(self.skeleton()))
    }

    /// Switches root motion on or off (default off), and zeroes [`Self::root_total`].
    ///
    /// While it is on, the node stays over its rest position, facing as it rests, and the travel
    /// goes to [`Self::root_delta`]. Each loop starts where the last one ended. In a blend, a
    /// crossfade or a replacing layer, each clip adds its travel by its weight; that is a good mean
    /// only for steps that turn little.
    ///
    /// # Invariants
    ///
    /// - `root_motion_accumulates_through_loops`: after any steps of one clip, forward or back,
    ///   the total travel times the pose in place is the clip's own pose carried on by each whole
    ///   loop, up to where the clip starts, within 1e-8 at unit scale.
    /// - `root_motion_blends_by_weight`: clips that travel straight at steady speeds move a blend
    ///   or a crossfade by the weighted mean, within 1e-9 at unit scale, whatever the steps.
    ///
    /// # Errors
    ///
    /// If there is no such node, or its ancestors scale it by zero or, with turning, unevenly.
    pub fn set_root_motion(&mut self, root: impl Into<Option<RootMotion>>) -> Result<(), Error> {
        self.ground = root.into().map(|root| Ground::new(self.skeleton(), root)).transpose()?;
        (self.root_delta, self.root_total) = (Isometry3::identity(), Isometry3::identity());
        Ok(())
    }

    /// How the last advance moved the character, in its own frame: multiply the character's
    /// transform by this, on the right.
    pub fn root_delta(&self) -> Isometry3<f64> {
        self.root_delta
    }

    /// The product of every [`Self::root_delta`] so far.
    pub fn root_total(&self) -> Isometry3<f64> {
        self.root_total
    }

    /// Moves time on by `dt` seconds times the speed, and returns the pose, for IK to work on. It
    /// does not allocate, unless over four sources are fading at once and fire events.
    ///
    /// # Invariants
    ///
    /// - `advances_add_up`: two advances of the same sign give the time and pose of their sum,
    ///   within 1e-9 at unit scale, also during a crossfade.
    /// - `speed_scales_time`: speed s over dt gives exactly what speed 1 gives over s·dt.
    /// - `crossfades_are_continuous`: starting a crossfade, even during others, leaves the pose as
    ///   it is, and its end gives exactly the new source.
    ///
    /// # Errors
    ///
    /// If `dt` is not finite, or a layer was swapped for one of another skeleton. Nothing changes.
    pub fn advance(&mut self, dt: f64) -> Result<&mut Pose<T>, Error> {
        let seconds = saturate(finite("dt", dt)? * self.deck.speed);
        self.check_layers()?;
        let (passed, ground) = (&mut *self.passed, self.ground.as_ref());
        passed.clear();
        let mut travel =
            self.deck.step(seconds, Listener { passed, ground, layer: None, weight: 1.0 });
        for (index, layer) in self.layers.iter_mut().enumerate() {
            let weight = layer.weight.step(seconds.abs());
            let ground = ground.filter(|_| layer.reference.is_none());
            let listener = Listener { passed, ground, layer: Some(index), weight };
            let own = layer.deck.step(saturate(seconds * layer.deck.speed), listener);
            if let Some(ground) = ground {
                let share = weight * layer.mask.as_ref().map_or(1.0, |mask| mask.at(ground.node()));
                travel = Travel::default().plus(travel, 1.0 - share).plus(own, share);
            }
        }
        if ground.is_some() {
            self.root_delta = travel.to_isometry();
            self.root_total = compose(&self.root_total, &self.root_delta);
        }
        self.buffers.fill(&self.deck, &self.layers, ground);
        Ok(&mut self.buffers.pose)
    }

    /// The events that the last advance reached, clip by clip, in the order reached.
    ///
    /// An event fires when time arrives at it or passes it, in either direction, and not when time
    /// leaves it. One exactly where playing starts, or a seek lands, fires on the next move. Every
    /// clip that shows fires its own, so for one footstep from two blended clips, go by
    /// [`Fired::weight`].
    ///
    /// # Invariants
    ///
    /// - `events_fire_exactly_once`: over any steps, forward or back, looped or clamped, each
    ///   event is counted once for each time it is reached, in order.
    pub fn events(&self) -> impl Iterator<Item = Fired<'_>> {
        self.passed.iter().flat_map(Passed::fired)
    }

    /// The pose at the present time, newly allocated. In a frame loop, use the one that
    /// [`Self::advance`] returns.
    ///
    /// # Invariants
    ///
    /// - `reading_a_player_changes_nothing`: this is exactly the pose of the last advance, and a
    ///   player that is read between steps stays exactly like one that is not.
    ///
    /// # Errors
    ///
    /// If a layer was swapped for one of another skeleton.
    pub fn current_pose(&self) -> Result<Pose<T>, Error> {
        self.check_layers()?;
        let mut buffers = self.buffers.clone();
        buffers.fill(&self.deck, &self.layers, self.ground.as_ref());
        Ok(buffers.pose)
    }

    /// The [world matrices](Pose::world_matrices) of [`Self::current_pose`].
    ///
    /// # Errors
    ///
    /// Those of [`Self::current_pose`].
    pub fn world_matrices(&self) -> Result<Vec<Matrix4<T>>, Error> {
        self.current_pose()?.world_matrices(self.skeleton())
    }
}
