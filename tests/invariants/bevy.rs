use std::time::Duration;

use osteon::anim::Player;
use osteon::anim::strategy::{rig_with_clips, wrap};
use osteon::ik::Chain;
use osteon::skeleton::strategy::{offset, transform};
use osteon::skeleton::{Skeleton, Transform as Local};
use osteon_bevy::bevy020::bevy_app::App;
use osteon_bevy::bevy020::bevy_ecs::hierarchy::ChildOf;
use osteon_bevy::bevy020::bevy_math::{Quat, Vec3};
use osteon_bevy::bevy020::bevy_time::Time;
use osteon_bevy::bevy020::bevy_transform::prelude::*;
use osteon_bevy::bevy020::{IkTarget, IkTargets, OsteonPlugin, SkeletonPlayer, spawn_bones};
use proptest::collection::vec;
use proptest::prelude::*;

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((TransformPlugin, OsteonPlugin::default()));
    app
}

fn placed(Local { translation: t, rotation: q, scale: s }: Local<f32>) -> Transform {
    Transform::from_xyz(t.x, t.y, t.z)
        .with_rotation(Quat::from_xyzw(q.i, q.j, q.k, q.w))
        .with_scale(Vec3::new(s.x, s.y, s.z))
}

fn arm() -> Skeleton {
    Skeleton::chain(&[[0.0; 3], [1.0, 0.0, 0.0], [2.0, 0.0, 0.0]]).unwrap()
}

fn reaching(goal: Vec3) -> (SkeletonPlayer, IkTargets) {
    let chain = Chain::between(&arm(), "bone_0", "bone_2").unwrap();
    (Player::new(arm()).into(), IkTarget::new(chain, goal).into())
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn a_step_advances_each_player_once(
        (rig, [clip]) in rig_with_clips(1..4), characters in vec((transform(), wrap(), -2.0..2.0f64), 1..5),
        steps in vec(0..500u64, 1..4),
    ) {
        let (mut app, clip) = (app(), clip.bind::<f32>(rig.clone())?);
        let world = app.world_mut();
        let stand = placed(characters[0].0.cast());
        let with_ik = world.spawn((reaching(Vec3::ONE), stand)).id();
        let mut characters: Vec<_> = characters.into_iter().map(|(at, wrap, speed)| {
            let mut lone = Player::playing(&clip, wrap);
            lone.set_speed(speed).unwrap();
            let entity = world.spawn((SkeletonPlayer::new(lone.clone()), placed(at.cast()))).id();
            (entity, spawn_bones(&mut world.commands(), entity, &rig), at, lone)
        }).collect();
        world.flush();

        for dt in steps.into_iter().map(Duration::from_millis) {
            app.world_mut().resource_mut::<Time>().advance_by(dt);
            app.update();
            let world = app.world();
            prop_assert_eq!(world.get(with_ik), Some(&stand));
            for (entity, bones, at, lone) in &mut characters {
                let expected: Vec<_> = lone.advance(dt.as_secs_f64())?.iter().map(placed).collect();
                prop_assert_eq!(bones.iter().map(|&bone| *world.get::<Transform>(bone).unwrap()).collect::<Vec<_>>(), expected);
                prop_assert_eq!(world.get::<SkeletonPlayer>(*entity).unwrap().time(), lone.time());
                prop_assert_eq!(world.get(*entity), Some(&placed(at.cast())));
            }
        }
    }

    #[test]
    fn ik_targets_are_in_world_space(places in vec((transform(), transform(), offset()), 1..3)) {
        let mut app = app();
        let world = app.world_mut();
        let vehicle = world.spawn(Transform::IDENTITY).id();
        let rider = world.spawn((reaching(Vec3::ZERO), ChildOf(vehicle))).id();
        let hand = spawn_bones(&mut world.commands(), rider, &arm())[2];
        world.flush();
        for (outer, inner, goal) in places {
            let [outer, inner] = [outer, inner].map(|at| placed(at.cast()).with_scale(Vec3::splat(at.scale.x as f32)));
            let goal = outer * (inner * Vec3::from_array(goal.map(|number| number as f32)));
            app.world_mut().entity_mut(vehicle).insert(outer);
            app.world_mut().entity_mut(rider).insert(inner).get_mut::<IkTargets>().unwrap()[0].position = goal;
            app.update();
            prop_assert!(app.world().get::<GlobalTransform>(hand).unwrap().translation().distance(goal) < 1e-3);
        }
    }
}
