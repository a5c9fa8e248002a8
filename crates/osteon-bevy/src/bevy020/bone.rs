//! Entities that follow the nodes of a pose.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use osteon_anim::skeleton::{NodeId, Skeleton};

use super::SkeletonPlayer;
use super::player::to_bevy;

/// Sets this entity's `Transform` to one node's local transform in a character's pose.
///
/// [`spawn_bones`] makes a whole hierarchy of them; for a scene that has its own, use
/// [`AnimateScene`](super::AnimateScene). It does nothing on the character itself, or while there
/// is no such player or node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Component)]
#[require(Transform)]
pub struct Bone {
    #[entities]
    character: Entity,
    node: NodeId,
}

impl Bone {
    /// Follows `node` of the [`SkeletonPlayer`] on `character`.
    pub fn new(character: Entity, node: NodeId) -> Self {
        Self { character, node }
    }

    /// The entity that has the player.
    pub fn character(&self) -> Entity {
        self.character
    }

    /// The node that it follows.
    pub fn node(&self) -> NodeId {
        self.node
    }
}

/// On a root bone: takes its pose from the character's frame to that of its parent entity.
#[derive(Clone, Copy, Debug, Component)]
pub(super) struct Above(Transform);

impl Above {
    /// `between` is the parent entity in the character's frame. Its scale is taken to be even.
    pub(super) fn undoing(between: Transform) -> Self {
        let (rotation, scale) = (between.rotation.inverse(), between.scale.recip());
        Self(Transform { translation: rotation * -between.translation * scale, rotation, scale })
    }
}

/// Spawns a named [`Bone`] at rest for each node, in the skeleton's hierarchy under `character`,
/// which gets a `Transform` if it has none. Returns them in the order of the nodes.
pub fn spawn_bones(commands: &mut Commands, character: Entity, skeleton: &Skeleton) -> Vec<Entity> {
    commands.entity(character).insert_if_new(Transform::IDENTITY);
    let mut bones = Vec::with_capacity(skeleton.node_count());
    for (index, node) in skeleton.nodes().iter().enumerate() {
        let parent = ChildOf(node.parent().map_or(character, |parent| bones[parent.index()]));
        let (bone, name) =
            (Bone::new(character, NodeId::new(index)), Name::new(node.name().to_owned()));
        bones.push(commands.spawn((bone, name, to_bevy(&node.rest().cast()), parent)).id());
    }
    bones
}

pub(super) fn write(
    players: Query<&SkeletonPlayer>,
    mut bones: Query<(Entity, &Bone, Option<&Above>, &mut Transform)>,
) {
    bones.par_iter_mut().for_each(|(entity, bone, above, mut transform)| {
        let player = players.get(bone.character).ok().filter(|_| entity != bone.character);
        if let Some(local) = player.and_then(|player| player.pose().get(bone.node.index())) {
            let local = to_bevy(local);
            transform.set_if_neq(above.map_or(local, |above| above.0 * local));
        }
    });
}
