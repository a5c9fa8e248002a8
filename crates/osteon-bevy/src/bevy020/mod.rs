//! The plugin and components for Bevy 0.20.
//!
//! A character is an entity with a [`SkeletonPlayer`], and perhaps [`IkTargets`]. Each entity with
//! a [`Bone`] has its `Transform` set from one node of a character's pose. [`AnimateScene`] puts
//! those on a scene from Bevy's glTF loader.
//!
//! ```
//! use osteon_bevy::anim::Player;
//! use osteon_bevy::bevy020::bevy_app::App;
//! use osteon_bevy::skeleton::Skeleton;
//! use osteon_bevy::bevy020::bevy_math::Vec3;
//! use osteon_bevy::bevy020::bevy_time::TimePlugin;
//! use osteon_bevy::bevy020::bevy_transform::prelude::*;
//! use osteon_bevy::bevy020::{IkTarget, IkTargets, OsteonPlugin, SkeletonPlayer, spawn_bones};
//! use osteon_bevy::ik::Chain;
//!
//! let arm = Skeleton::chain(&[[0.0; 3], [1.0, 0.0, 0.0], [2.0, 0.0, 0.0]])?;
//! let goal = Vec3::new(11.0, 1.0, 0.0);
//! let reach = IkTarget::new(Chain::between(&arm, "bone_0", "bone_2")?, goal);
//!
//! let mut app = App::new();
//! app.add_plugins((TimePlugin, TransformPlugin, OsteonPlugin::default()));
//! let world = app.world_mut();
//! let player = SkeletonPlayer::new(Player::new(arm.clone()));
//! let at = Transform::from_xyz(10.0, 0.0, 0.0);
//! let character = world.spawn((player, IkTargets::from(reach), at)).id();
//! let bones = spawn_bones(&mut world.commands(), character, &arm);
//! world.flush();
//!
//! app.update();
//! let hand = app.world().get::<GlobalTransform>(bones[2]).unwrap();
//! assert!(hand.translation().distance(goal) < 1e-3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bone;
mod ik;
mod player;
mod scene;

pub use bevy_app;
use bevy_app::{App, Plugin, PostUpdate};
pub use bevy_ecs;
use bevy_ecs::prelude::*;
pub use bevy_math;
pub use bevy_time;
use bevy_time::Time;
pub use bevy_transform;
use bevy_transform::TransformSystems;
pub use bone::{Bone, spawn_bones};
pub use ik::{IkSolver, IkTarget, IkTargets};
pub use player::SkeletonPlayer;
pub use scene::AnimateScene;

/// Advances every player by Bevy's `Time`, solves IK and writes the bones, each in parallel. It
/// runs in `PostUpdate`, before transforms are propagated. Without Bevy's `TimePlugin`, time stands
/// still unless you advance that resource.
///
/// # Invariants
///
/// - `a_step_advances_each_player_once`: after any updates, each character's time and bones are
///   exactly those of a lone player advanced by the same steps, and with or without IK the
///   character's own `Transform` is untouched.
/// - `ik_targets_are_in_world_space`: wherever a character and its parent are put, turned and
///   evenly scaled, the same update brings the tip within 1e-3 of a reachable target at unit scale.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct OsteonPlugin;

/// The plugin's systems, in the order that they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, SystemSet)]
#[non_exhaustive]
pub enum OsteonSystems {
    /// Advances the players. Read events and apply root motion after this.
    Advance,
    /// Solves the IK targets on the animated poses.
    SolveIk,
    /// Binds scenes that have spawned, and copies the poses to the bones.
    WriteBones,
}

impl Plugin for OsteonPlugin {
    fn build(&self, app: &mut App) {
        use OsteonSystems::{Advance, SolveIk, WriteBones};
        let order = (Advance, SolveIk, WriteBones).chain().before(TransformSystems::Propagate);
        app.init_resource::<Time>().configure_sets(PostUpdate, order).add_systems(
            PostUpdate,
            (
                player::advance.in_set(Advance),
                ik::solve.in_set(SolveIk),
                (scene::bind, bone::write).chain().in_set(WriteBones),
            ),
        );
    }
}
