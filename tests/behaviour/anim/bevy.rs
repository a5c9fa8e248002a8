//! Headless Bevy apps.

use std::time::Duration;

use osteon::anim::{BlendTree, Clip, Player, RootMotion, Wrap};
use osteon::ik::{Aim, Chain, TwoBone};
use osteon::skeleton::{NodeId, Skeleton};
use osteon_bevy::bevy020::bevy_app::{App, PostUpdate, TaskPoolPlugin};
use osteon_bevy::bevy020::bevy_ecs::prelude::*;
use osteon_bevy::bevy020::bevy_math::Vec3;
use osteon_bevy::bevy020::bevy_time::{TimePlugin, TimeUpdateStrategy};
use osteon_bevy::bevy020::bevy_transform::prelude::*;
use osteon_bevy::bevy020::{
    Bone, IkTarget, IkTargets, OsteonPlugin, OsteonSystems, SkeletonPlayer, spawn_bones,
};

use super::{on_torso, slide, swing, torso};
use crate::common::sample;
use crate::refused;

/// An app whose updates each take 20 ms.
fn app() -> App {
    let mut app = App::new();
    app.add_plugins((
        TaskPoolPlugin::default(),
        TimePlugin,
        TransformPlugin,
        OsteonPlugin::default(),
    ))
    .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)));
    // The first update starts the clock.
    app.update();
    app
}

fn spawn(app: &mut App, player: Player<f32>, others: impl Bundle) -> (Entity, Vec<Entity>) {
    let (world, rig) = (app.world_mut(), player.skeleton().clone());
    let character = world.spawn((SkeletonPlayer::new(player), others)).id();
    let bones = spawn_bones(&mut world.commands(), character, &rig);
    world.flush();
    (character, bones)
}

fn position(app: &App, entity: Entity) -> Vec3 {
    app.world().get::<GlobalTransform>(entity).unwrap().translation()
}

fn arm(goal: Vec3) -> IkTarget {
    IkTarget::new(Chain::between(&torso(), "l_shoulder", "l_wrist").unwrap(), goal)
}

/// forge3d's ECS example.
#[test]
fn a_step_plays_a_player_attached_to_an_entity() {
    let mut app = app();
    let player = Player::playing(on_torso(slide(1.0, 5.0)), Wrap::Loop);
    let entity = app.world_mut().spawn(SkeletonPlayer::new(player)).id();
    app.update();
    let player = app.world().get::<SkeletonPlayer>(entity).unwrap();
    assert_eq!((player.time(), player.error()), (0.02, None));
    assert!((player.pose()[0].translation.x - 0.1).abs() < 1e-6);
}

/// forge3d solves every bone from the bind pose, moves the entity to the tip and drops the pose.
#[test]
fn ik_moves_only_its_chain_starts_from_the_animation_and_is_published() {
    let (mut app, stand) = (app(), Transform::from_xyz(0.0, 7.0, 0.0));
    let (player, goal) =
        (Player::playing(on_torso(slide(1.0, 50.0)), Wrap::Loop), Vec3::new(0.6, 7.1, 1.2));
    let (character, bones) = spawn(&mut app, player, (IkTargets::from(arm(goal)), stand));
    app.update();

    // From the bind pose, the goal is out of reach.
    assert!(position(&app, bones[5]).distance(goal) < 1e-3);
    assert!(position(&app, bones[3]).distance(Vec3::new(0.7, 7.0, 1.4)) < 1e-5);
    assert_eq!(app.world().get(character), Some(&stand));
    let pose = app.world().get::<SkeletonPlayer>(character).unwrap().pose();
    assert_eq!(
        [0, 1, 2, 3, 5].map(|node| pose[node].rotation.angle() > 0.0),
        [false, false, false, true, false]
    );
    assert_eq!(app.world().get::<Name>(bones[5]).unwrap().as_str(), "l_wrist");
}

#[test]
fn several_targets_are_solved_in_order_with_world_poles() {
    let (mut app, rig) = (app(), torso());
    let (look, goal) = (Vec3::new(3.0, 1.0, 6.2), Vec3::new(2.6, 0.1, 1.2));
    let limb = TwoBone::new(&rig, ["l_shoulder", "l_elbow", "l_wrist"]).unwrap();
    let targets = [
        IkTarget::new(Aim::new(&rig, "spine", [0.0, 0.0, 1.0]).unwrap(), look),
        IkTarget::new(limb, goal).with_pole(Vec3::new(0.0, 0.1, 1.3)),
        arm(Vec3::ZERO).with_weight(0.0),
    ];
    let others = (IkTargets::from_iter(targets), Transform::from_xyz(3.0, 0.0, 0.0));
    let (_, bones) = spawn(&mut app, Player::new(rig), others);
    app.update();
    let spine = app.world().get::<GlobalTransform>(bones[2]).unwrap();
    assert!(spine.back().distance((look - spine.translation()).normalize()) < 1e-5);
    assert!(position(&app, bones[5]).distance(goal) < 1e-3);
    // Read in the character's frame, that pole would be on the other side.
    assert!(position(&app, bones[4]).x < 2.5);
}

#[test]
fn mistakes_are_reported_on_the_component_and_stop_nothing() {
    let mut app = app();
    let waving = || Player::playing(on_torso(swing(1.0, &[0.0, 90.0])), Wrap::Loop);
    let stub = Player::new(Skeleton::chain(&[[0.0; 3]]).unwrap());
    let cases = [
        (waving(), Vec3::NAN, Transform::IDENTITY, "the target"),
        (waving(), Vec3::ONE, Transform::from_scale(Vec3::ZERO), "the target"),
        (stub.clone(), Vec3::ONE, Transform::IDENTITY, "pose"),
    ];
    for (player, goal, at, message) in cases {
        let (character, bones) = spawn(&mut app, player, (IkTargets::from(arm(goal)), at));
        app.world_mut().entity_mut(character).insert(Bone::new(character, NodeId::new(3)));
        app.update();
        refused(
            app.world().get::<IkTargets>(character).unwrap()[0].outcome().unwrap().clone(),
            message,
        );
        assert!(bones.iter().all(|&bone| position(&app, bone).is_finite()));
        assert_eq!(app.world().get(character), Some(&at));

        **app.world_mut().get_mut::<SkeletonPlayer>(character).unwrap() = stub.clone();
        app.update();
        assert_eq!(app.world().get::<SkeletonPlayer>(character).unwrap().pose().len(), 1);
        app.world_mut().entity_mut(character).remove::<SkeletonPlayer>();
    }
    app.update();
}

#[test]
fn a_system_between_the_sets_applies_root_motion_before_ik() {
    fn travel(mut characters: Query<(&SkeletonPlayer, &mut Transform)>) {
        for (player, mut transform) in &mut characters {
            *transform = *transform * player.root_step();
        }
    }
    let mut app = app();
    app.add_systems(
        PostUpdate,
        travel.after(OsteonSystems::Advance).before(OsteonSystems::SolveIk),
    );
    let mut player = Player::playing(on_torso(slide(0.05, 0.05)), Wrap::Loop);
    player.set_root_motion(RootMotion::new(NodeId::new(0))).unwrap();
    let rail = Vec3::new(-0.4, 0.1, 1.2);
    let (character, bones) = spawn(&mut app, player, IkTargets::from(arm(rail)));
    for _ in 0..10 {
        app.update();
        assert!(position(&app, bones[5]).distance(rail) < 1e-3);
    }
    assert!(position(&app, character).distance(Vec3::new(0.2, 0.0, 0.0)) < 1e-5);
}

#[test]
fn a_thousand_characters_step() {
    let takes = ["straight/adult", "turning/adult"].map(sample);
    let (rig, size) = (takes[0].skeleton(), takes[0].body_size().unwrap() as f32);
    let clips = takes.each_ref().map(|take| Clip::from_take("gait", take).unwrap());
    let [a, b] = clips.each_ref().map(|clip| clip.bind(rig.clone()).unwrap());
    let (gaits, mut app) = (BlendTree::new(a, b).unwrap(), app());
    let (hip, foot) =
        (rig.find_node("LeftUpLeg").unwrap().index(), rig.find_node("LeftFoot").unwrap().index());
    let leg = Chain::between(rig, "LeftUpLeg", "LeftFoot").unwrap();

    // Where the clips' own `f64` sampler and plain FK put each node after ten updates.
    let expected = |weight: f64, start: f64, stand: Vec3| -> Vec<Vec3> {
        let [mut pose, other] =
            clips.each_ref().map(|clip| clip.pose(rig, start + 0.2, Wrap::Loop).unwrap());
        for (local, other) in pose.iter_mut().zip(other) {
            local.translation = local.translation.lerp(&other.translation, weight);
            local.rotation = osteon::rotation::slerp(&local.rotation, &other.rotation, weight);
        }
        let world = rig.forward(&pose).unwrap();
        world.iter().map(|at| stand + Vec3::from_array(at.position().map(|n| n as f32))).collect()
    };
    let characters = (0..1000u16).map(|index| {
        let (weight, start) = (f64::from(index) / 1000.0, f64::from(index % 37) * 0.031);
        let stand = Vec3::new(f32::from(index % 32), 0.0, f32::from(index / 32)) * size;
        let mut player = Player::playing(&gaits, Wrap::Loop);
        player.set_parameter(weight).and(player.seek(start)).unwrap();
        let mut expected = expected(weight, start, stand);
        let lifted = (index % 2 == 1).then(|| expected[foot].lerp(expected[hip], 0.2));
        let targets: IkTargets =
            lifted.map(|goal| IkTarget::new(leg.clone(), goal)).into_iter().collect();
        let (_, bones) = spawn(&mut app, player, (targets, Transform::from_translation(stand)));
        expected[foot] = lifted.unwrap_or(expected[foot]);
        let checked =
            if lifted.is_some() { vec![0, hip, foot] } else { (0..bones.len()).collect() };
        checked.into_iter().map(|node| (bones[node], expected[node])).collect::<Vec<_>>()
    });
    let bones: Vec<_> = characters.flatten().collect();

    (0..10).for_each(|_| app.update());
    for (bone, expected) in bones {
        assert!(
            position(&app, bone).distance(expected) < 2e-4 * size,
            "{bone} is not at {expected}"
        );
    }
}

/// examples/bevy_character has the same test with the loader itself.
#[test]
fn a_scene_is_bound_once_it_has_spawned_and_again_if_it_is_replaced() {
    use osteon_bevy::bevy020::AnimateScene;

    let points = [[0.0, 2.0, 3.0], [2.0, 2.0, 3.0], [2.0, 4.0, 3.0]];
    let rig = Skeleton::named_chain(&points, &["hips", "node_2", "tip"]).unwrap();
    let mut app = app();
    let parts =
        (SkeletonPlayer::new(Player::new(&rig)), AnimateScene::default(), Transform::IDENTITY);
    let character = app.world_mut().spawn(parts).id();
    for _ in 0..2 {
        app.update();
        let armature = Transform::from_xyz(0.0, 0.0, 3.0)
            .with_scale(Vec3::splat(2.0))
            .looking_to(Vec3::X, Vec3::Y);
        let mut spawned = vec![character];
        for name in ["hips", "Armature", "hips", "GltfNode2", "tip"] {
            let at = if name == "Armature" { armature } else { Transform::IDENTITY };
            spawned.push(
                app.world_mut()
                    .spawn((Name::new(name), at, ChildOf(spawned[spawned.len() - 1])))
                    .id(),
            );
        }
        app.update();
        assert!(app.world().get::<AnimateScene>(character).unwrap().is_bound());
        for (&entity, point) in spawned[3..].iter().zip(points) {
            let found = app.world().get::<GlobalTransform>(entity).unwrap().translation();
            assert!(found.distance(Vec3::from(point.map(|at| at as f32))) < 1e-5, "{found}");
        }
        app.world_mut().despawn(spawned[1]);
    }
}
