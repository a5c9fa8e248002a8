//! Binding a player to the entities that Bevy's glTF loader spawned.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use osteon_anim::skeleton::{NodeId, Skeleton};

use super::bone::Above;
use super::{Bone, SkeletonPlayer};

/// Makes this entity's [`SkeletonPlayer`] move the scene that is spawned under it.
///
/// Once the scene is there, each node of the skeleton is found by its name and its place in the
/// tree, and given a [`Bone`]. Nodes that the file leaves unnamed are found too, and those above
/// the skeleton, such as an `Armature`, are allowed for. A scene that is spawned again is bound
/// again.
#[derive(Clone, Debug, Default, Component)]
pub struct AnimateScene {
    entities: Vec<Option<Entity>>,
}

impl AnimateScene {
    /// The entity of a node, as for attaching a prop; `None` until the scene has spawned, or if it
    /// lacks that node.
    pub fn entity(&self, node: NodeId) -> Option<Entity> {
        *self.entities.get(node.index())?
    }

    /// Whether every node of the skeleton has its entity.
    pub fn is_bound(&self) -> bool {
        !self.entities.is_empty() && self.entities.iter().all(Option::is_some)
    }
}

/// Bevy calls an unnamed node `GltfNode7` and leaves a blank name, where Osteon has `node_7`.
fn is_named(spawned: &str, node: &str) -> bool {
    let number = node.strip_prefix("node_").and_then(|rest| rest.split('_').next());
    let is_unnamed =
        |number| spawned.strip_prefix("GltfNode") == Some(number) || spawned.trim().is_empty();
    spawned == node || number.is_some_and(is_unnamed)
}

type Spawned<'w, 's> = Query<'w, 's, (&'static Name, &'static Transform)>;

fn find(
    skeleton: &Skeleton,
    character: Entity,
    children: &Query<&Children>,
    spawned: &Spawned,
) -> Vec<Option<Entity>> {
    let mut entities = Vec::<Option<Entity>>::new();
    for (index, node) in skeleton.nodes().iter().enumerate() {
        let has_name = |entity: Entity, name: &str| {
            spawned.get(entity).is_ok_and(|(own, _)| is_named(own, name))
        };
        let below =
            |entity: Entity| children.get(entity).into_iter().flat_map(|children| children.iter());
        // A scene or a mesh may share a root's name, but not its children.
        let first_child =
            skeleton.nodes().iter().find(|other| other.parent() == Some(NodeId::new(index)));
        let suits = |entity: &Entity| {
            has_name(*entity, node.name())
                && !entities.contains(&Some(*entity))
                && first_child
                    .is_none_or(|child| below(*entity).any(|own| has_name(own, child.name())))
        };
        let found = match node.parent() {
            Some(parent) => entities[parent].and_then(|parent| below(parent).find(suits)),
            None => children.iter_descendants(character).find(suits),
        };
        entities.push(found);
    }
    entities
}

pub(super) fn bind(
    mut commands: Commands,
    mut characters: Query<(Entity, &SkeletonPlayer, &mut AnimateScene), With<Children>>,
    children: Query<&Children>,
    parents: Query<&ChildOf>,
    spawned: Spawned,
    transforms: Query<&Transform>,
) {
    for (character, player, mut scene) in &mut characters {
        if scene.entity(NodeId::new(0)).is_some_and(|root| spawned.contains(root)) {
            continue;
        }
        scene.entities = find(player.skeleton(), character, &children, &spawned);
        for (index, node) in player.skeleton().nodes().iter().enumerate() {
            let Some(entity) = scene.entities[index] else { continue };
            let between = parents
                .iter_ancestors(entity)
                .take_while(|&up| up != character && node.parent().is_none());
            let above = between
                .filter_map(|up| transforms.get(up).ok())
                .fold(Transform::IDENTITY, |below, up| *up * below);
            commands
                .entity(entity)
                .insert(Bone::new(character, NodeId::new(index)))
                .insert_if(Above::undoing(above), || above != Transform::IDENTITY);
        }
    }
}
