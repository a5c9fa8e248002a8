//! A frame does not allocate.

use osteon::anim::{BlendSpace, Clip, Event, Layer, Mask, Player, RootMotion, Skin, Wrap};
use osteon::ik::{Chain, Target};
use osteon::rotation::Real;
use osteon::skeleton::NodeId;

use crate::common::sample;

fn play_without_allocating<T: Real>(cloned: bool) {
    let takes = ["straight/adult", "turning/adult"].map(sample);
    let rig = takes[0].skeleton();
    let [walk, turn] = takes.each_ref().map(|take| {
        let clip = Clip::from_take("gait", take).unwrap().with_events([Event::new("step", 0.5)]);
        clip.unwrap().bind::<T>(rig.clone()).unwrap()
    });
    let gaits = BlendSpace::new([(0.0, walk.clone()), (1.0, turn.clone())]).unwrap();
    let lean = Layer::new(&turn, Wrap::Loop).additive(turn.sample(0.0, Wrap::Loop).unwrap());
    let mask = Mask::branch(rig, NodeId::new(1)).unwrap();
    let mut player = Player::playing(&gaits, Wrap::Loop);
    player.add_layer(lean.unwrap()).unwrap();
    player.add_layer(Layer::new(&walk, Wrap::Loop).with_mask(mask).unwrap()).unwrap();
    player.set_root_motion(RootMotion::new(NodeId::new(0))).unwrap();
    if cloned {
        player = player.clone();
    }
    let skin = Skin::from_rest(rig).unwrap();
    let (mut pose, mut world) = (player.current_pose().unwrap(), player.world_matrices().unwrap());
    let (mut transforms, mut skinning) = (pose.transforms(), skin.matrices(&world).unwrap());

    let mut leg = Chain::between(rig, "LeftUpLeg", "LeftFoot").unwrap();
    let step = Target::new([0.1, 0.3, 0.2].map(T::narrow));

    let mut events = 0;
    let used = allocation_counter::measure(|| {
        for frame in 0..600 {
            if frame % 20 == 0 {
                player.crossfade(&gaits, Wrap::Loop, 0.9).unwrap();
            }
            player.set_parameter(f64::from(frame) / 600.0).unwrap();
            player.advance(1.0 / 60.0).unwrap().transforms_into(&mut transforms).unwrap();
            leg.solve_in_place(&mut transforms, &step).unwrap();
            pose.set_transforms(&transforms).unwrap();
            pose.world_matrices_into(rig, &mut world).unwrap();
            skin.matrices_into(&world, &mut skinning).unwrap();
            events += player.events().count();
        }
    });
    assert_eq!(used.count_total, 0);
    assert!(events > 20 && player.root_total().translation.vector.norm() > 0.0);
}

#[test]
fn blends_fades_layers_events_root_motion_ik_and_skinning_do_not_allocate() {
    for cloned in [false, true] {
        play_without_allocating::<f32>(cloned);
        play_without_allocating::<f64>(cloned);
    }
}
