//! The player component.

use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_time::Time;
use bevy_transform::components::Transform;
use osteon_anim::skeleton::Transform as Local;
use osteon_anim::{Controller, Error, Player};

/// A [`Player`], which it dereferences to, and the pose of the last update. Made from a
/// [`Controller`], it runs that state machine.
#[derive(Clone, Debug, Component)]
pub struct SkeletonPlayer {
    driver: Driver,
    pub(super) pose: Vec<Local<f32>>,
    error: Option<Error>,
}

#[derive(Clone, Debug)]
enum Driver {
    Player(Player<f32>),
    Controller(Controller<f32>),
}

pub(super) fn to_bevy(local: &Local<f32>) -> Transform {
    Transform {
        translation: Vec3::from_array(local.translation.into()),
        rotation: Quat::from_array(local.rotation.coords.into()),
        scale: Vec3::from_array(local.scale.into()),
    }
}

impl SkeletonPlayer {
    /// Its pose is the rest pose until the first update.
    pub fn new(player: Player<f32>) -> Self {
        Self { pose: player.skeleton().rest_pose(), driver: Driver::Player(player), error: None }
    }

    /// The state machine, if it was made from one.
    pub fn controller(&self) -> Option<&Controller<f32>> {
        if let Driver::Controller(controller) = &self.driver { Some(controller) } else { None }
    }

    /// The same, to set its parameters and fire its triggers.
    pub fn controller_mut(&mut self) -> Option<&mut Controller<f32>> {
        if let Driver::Controller(controller) = &mut self.driver { Some(controller) } else { None }
    }

    /// Each node's local transform after the last update, IK included.
    pub fn pose(&self) -> &[Local<f32>] {
        &self.pose
    }

    /// The same, to adjust before [`WriteBones`](super::OsteonSystems::WriteBones).
    pub fn pose_mut(&mut self) -> &mut [Local<f32>] {
        &mut self.pose
    }

    /// [`Player::root_delta`] in Bevy's terms. The plugin never moves a character; to do so, set
    /// `*transform = *transform * player.root_step()`.
    pub fn root_step(&self) -> Transform {
        let delta = self.root_delta();
        to_bevy(&Local::rigid(delta.translation.vector, delta.rotation).cast())
    }

    /// Why the last update could not [advance](Player::advance) it. The pose is then the one
    /// before.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    fn step(&mut self, dt: f64) {
        let advanced = match &mut self.driver {
            Driver::Player(player) => player.advance(dt),
            Driver::Controller(controller) => controller.advance(dt),
        };
        let advanced = advanced.and_then(|pose| {
            // The player may have been swapped for one of another size.
            self.pose.resize(pose.node_count(), Local::identity());
            pose.transforms_into(&mut self.pose)
        });
        self.error = advanced.err();
    }
}

impl From<Player<f32>> for SkeletonPlayer {
    fn from(player: Player<f32>) -> Self {
        Self::new(player)
    }
}

impl From<Controller<f32>> for SkeletonPlayer {
    fn from(controller: Controller<f32>) -> Self {
        let pose = controller.player().skeleton().rest_pose();
        Self { driver: Driver::Controller(controller), pose, error: None }
    }
}

impl Deref for SkeletonPlayer {
    type Target = Player<f32>;

    fn deref(&self) -> &Player<f32> {
        match &self.driver {
            Driver::Player(player) => player,
            Driver::Controller(controller) => controller.player(),
        }
    }
}

impl DerefMut for SkeletonPlayer {
    fn deref_mut(&mut self) -> &mut Player<f32> {
        match &mut self.driver {
            Driver::Player(player) => player,
            Driver::Controller(controller) => controller.player_mut(),
        }
    }
}

pub(super) fn advance(time: Res<Time>, mut players: Query<&mut SkeletonPlayer>) {
    let dt = time.delta_secs_f64();
    players.par_iter_mut().for_each(|mut player| player.step(dt));
}
