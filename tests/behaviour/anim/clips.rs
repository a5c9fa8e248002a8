//! Building, binding, baking and storing clips.

use osteon::anim::{Bake, Clip, Curve, Event, Mask, Pose, Track, Warning, Wrap};
use osteon::nalgebra::Vector3;
use osteon::prelude::*;
use osteon::skeleton::{Node, NodeId, Transform};

use super::{NO_TURN, about_z, close, on_torso, root_x, shoulder_degrees, slide, swing, torso};
use crate::common::{gap, sample, world};
use crate::refused;

fn shifted(track: Track, x: f64) -> Track {
    track.with_translation(Curve::constant([x, 0.0, 0.0]).unwrap())
}

#[test]
fn bad_clips_are_refused() {
    let keys = [[0.0; 3]; 2];
    refused(Curve::<3>::linear([], []), "at least one key");
    refused(Curve::linear([0.0], keys), "`values` has 2 entries; pass 1");
    refused(Curve::step([1.0, 1.0], keys), "key 1 does not come after");
    refused(Curve::linear([0.0, f64::NAN], keys), "key 1 has a number that is not finite");
    refused(Curve::constant([1e39, 0.0, 0.0]), "beyond the range of f32");
    refused(Curve::cubic_spline([0.0, 1.0], keys, keys, [[0.0; 3]]), "`out_tangents` has 1");
    refused(Curve::cubic_spline([0.0, 1.0], keys, [[f64::INFINITY; 3]; 2], keys), "not finite");
    refused(Clip::new("", -1.0, []), "the duration is -1.0");
    refused(Clip::new("", 1.0, [Track::new("hip")]), "`hip` has no keys");
    refused(
        Clip::new("", 1.0, [1.0, 2.0].map(|x| shifted(Track::new("hip"), x))),
        "not the only one",
    );
    refused(slide(1.0, 1.0).with_fps(0.0), "the frame rate is 0.0");
    refused(slide(1.0, 1.0).with_events([Event::new("late", 1.5)]), "an event's time is 1.5");
    refused(Track::for_node(&torso(), NodeId::new(6)), "no node 6");

    let wild = Curve::cubic_spline([0.0, 1e30], keys, [[1e30; 3]; 2], keys).unwrap();
    let wild = Clip::from_tracks("", [Track::new("hip").with_translation(wild)]).unwrap();
    refused(wild.bind::<f32>(torso()), "check its tangents");
}

#[test]
fn tracks_find_their_nodes_by_index_and_then_by_name() {
    let rig = |names: &[&str]| Skeleton::named_chain(&vec![[0.0; 3]; names.len()], names).unwrap();
    let source = rig(&["", "twin", "twin", "tail"]);
    let tracks =
        [0, 2, 3].map(|node| shifted(Track::for_node(&source, NodeId::new(node)).unwrap(), 1.0));
    let clip = Clip::new("", 1.0, tracks).unwrap();
    let nodes = |rig: &Skeleton| -> Vec<_> {
        clip.nodes(rig).unwrap().into_iter().map(|node| node.map(NodeId::index)).collect()
    };
    assert_eq!(nodes(&source), [Some(0), Some(2), Some(3)]);
    assert_eq!(nodes(&rig(&["tail", "twin", ""])), [None, Some(1), Some(0)]);
    refused(clip.nodes(&rig(&["twin", "twin"])), "more than one node is named `twin`");
    let tail = rig(&["tail"]);
    refused(clip.bind::<f32>(tail.clone()), "match no node: ``, `twin`");
    let kept = clip.only_tracks_of(&tail).unwrap();
    assert_eq!(kept.tracks().len(), clip.tracks().len() - 2);
    assert_eq!(kept.bind::<f32>(tail).unwrap().name(), clip.name());

    let both = [Track::new("tail"), Track::for_node(&source, NodeId::new(3)).unwrap()];
    let both = Clip::new("", 1.0, both.map(|track| shifted(track, 1.0))).unwrap();
    refused(both.nodes(&source), "`tail` is not the only one for its node");
}

#[test]
fn a_loop_does_not_interpolate_from_its_last_key_to_its_first() {
    let clip = on_torso(Clip::new("", 2.0, slide(1.0, 4.0).tracks().to_vec()).unwrap());
    let found =
        [1.5, 1.999, 2.0, -1.75].map(|time| root_x(&clip.sample(time, Wrap::Loop).unwrap()));
    assert_eq!(found, [4.0, 4.0, 0.0, 1.0]);
}

#[test]
fn a_smooth_curve_follows_a_parabola_between_inner_keys() {
    let times = [0.0, 1.0, 2.0, 3.0];
    let curve = Curve::smooth(times, times.map(|time| [time * time, 0.0, 0.0])).unwrap();
    close(curve.sample(1.25).unwrap()[0], 1.5625);
}

#[test]
fn a_spline_through_the_zero_quaternion_stays_a_rotation() {
    let (turn, flat) = (about_z(50.0), [[0.0; 4]; 2]);
    let flip = Curve::cubic_spline([0.0, 1.0], [turn, turn.map(|n| -n)], flat, flat).unwrap();
    let shoulder = Track::new("l_shoulder").with_rotation(flip);
    // This cuts the shoulder's curve exactly at its zero.
    let cutter = Curve::smooth([0.0, 0.5], [NO_TURN, turn]).unwrap();
    for tracks in [vec![shoulder.clone()], vec![shoulder, Track::new("hip").with_rotation(cutter)]]
    {
        let clip = Clip::from_tracks("", tracks).unwrap();
        let plain = Pose::from_transforms(&clip.pose(&torso(), 0.5, Wrap::Clamp).unwrap()).unwrap();
        close(shoulder_degrees(&plain), 50.0);
        close(shoulder_degrees(&on_torso(clip).sample(0.5, Wrap::Clamp).unwrap()), 50.0);
    }
}

#[test]
fn baking_reports_what_a_take_cannot_hold() {
    let rig = Skeleton::new([
        Node::joint("root", None, [0.0; 3]),
        Node::joint("hand", Some(0), [1.0, 0.0, 0.0]),
        Node::end_site("tip", 1, [1.0, 0.0, 0.0]),
        Node::joint("prop", None, [0.0, 5.0, 0.0]),
    ]);
    let growth = Curve::linear([0.0, 1.0], [[1.0; 3], [3.0; 3]]).unwrap();
    let tracks = [Track::new("root").with_scale(growth), shifted(Track::new("tail"), 1.0)];
    let clip = Clip::new("", 1.25, tracks).unwrap().with_events([Event::new("pop", 1.0)]).unwrap();
    let baked = clip.to_take(rig.unwrap(), &Bake::new().fps(2.0)).unwrap();

    let messages: Vec<_> = baked.warnings.iter().map(Warning::to_string).collect();
    let expected = [
        "of `tail` were left",
        "`root`, `prop` were put under a new root, `root_1`",
        "scale of `root`",
        "sites `tip`",
        "events (1)",
        "0.2500 s",
    ];
    assert_eq!(messages.len(), expected.len(), "{messages:?}");
    messages
        .iter()
        .zip(expected)
        .for_each(|(found, part)| assert!(found.contains(part), "{found}"));
    let last_frame = [[0.0; 3], [0.0; 3], [3.0, 0.0, 0.0], [0.0, 5.0, 0.0]];
    assert_eq!(world(&baked.take, Space::Joint)[24..], *last_frame.as_flattened());
}

#[test]
fn baking_keeps_steady_scale_in_the_skeleton() {
    let scaled = |scale: [f64; 3], options: Bake| {
        let clip =
            Clip::new("", 1.0, [Track::new("hip").with_scale(Curve::constant(scale).unwrap())]);
        let baked = clip.unwrap().to_take(torso(), &options).unwrap();
        assert!(baked.take.arrays().joint_offset().is_none());
        (baked.take.skeleton().nodes()[1].rest().scale.into(), baked.warnings.len())
    };
    let for_bvh = || Bake::new().even_scales(true);
    assert_eq!(scaled([1.0, 2.0, 3.0], Bake::new()), ([1.0, 2.0, 3.0], 0));
    assert_eq!(scaled([1.0, 2.0, 3.0], for_bvh()), ([1.0; 3], 1));
    assert_eq!(scaled([2.0, 2.000001, 2.0], for_bvh()), ([2.0; 3], 0));
}

#[test]
fn baking_keeps_a_last_frame_whose_time_was_rounded() {
    for frames in [17u32, 31, 100_001] {
        let clip = Clip::new("", f64::from((frames as f32 / 24.0).next_down()), []).unwrap();
        let baked =
            clip.to_take(Skeleton::chain(&[[0.0; 3]]).unwrap(), &Bake::new().fps(24.0)).unwrap();
        assert_eq!((baked.take.frame_count(), baked.warnings), (frames as usize + 1, vec![]));
    }
    refused(slide(1e30, 1.0).to_take(torso(), &Bake::new()), "beyond the limit");
    refused(slide(1.0, 1.0).to_take(torso(), &Bake::new().fps(f64::NAN)), "the frame rate is NaN");
}

#[test]
fn a_take_needs_rotations_and_no_gaps() {
    let take = sample("straight/adult").with_positions(Space::Joint, Centering::World).unwrap();
    let edited = |arrays: osteon::motion::MotionArraysBuilder| {
        Clip::from_take("", &take.with_arrays(arrays.build().unwrap()).unwrap())
    };
    refused(edited(take.arrays().to_builder().without(Stream::JointRot)), "making a clip");
    let gaps = vec![[f64::NAN; 3]; take.frame_count()];
    refused(
        edited(take.arrays().to_builder().root_pos(gaps)),
        "key 0 has a number that is not finite",
    );
    assert_eq!(Clip::from_take("", &take.slice(0..0).unwrap()).unwrap().tracks(), []);
}

#[test]
fn serde_keeps_values_and_validates() {
    fn edited<T>(value: &T, old: &str, new: &str) -> serde_json::Result<T>
    where
        T: serde::Serialize + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug,
    {
        let text = serde_json::to_string(value).unwrap();
        assert_eq!(&serde_json::from_str::<T>(&text).unwrap(), value);
        assert!(text.contains(old), "no `{old}` in {text}");
        serde_json::from_str(&text.replacen(old, new, 1))
    }
    let spline = Curve::smooth([0.0, 0.5], [[0.707, 0.0, 0.707, 0.1], NO_TURN]).unwrap();
    let tracks =
        [Track::new("hip").with_rotation(spline), swing(1.0, &[10.0, 20.0]).tracks()[0].clone()];
    let clip = Clip::new("", 1.0, tracks).unwrap().with_events([Event::new("step", 0.25)]).unwrap();
    refused(edited(&clip, "[0.0,0.5]", "[0.5,0.5]"), "does not come after");
    refused(edited(&clip, "cubic-spline", "linear"), "both tangents");
    refused(edited(&clip, "\"time\":0.25", "\"time\":2.0"), "an event's time");
    refused(
        edited(&Pose::<f32>::rest(&torso()), "[1.0,0.0,0.0,0.0]", "[0,0,0,0]"),
        "the rotation is",
    );
    let clamped = edited(&Mask::<f32>::from_weights(&[0.5, 0.0]).unwrap(), "0.5", "7").unwrap();
    assert!(clamped.weights().eq([1.0, 0.0]));
}

#[test]
fn poses_go_to_transforms_and_back() {
    let mut pose = Pose::<f64>::rest(&torso());
    let mut transforms = pose.transforms();
    transforms[0] = [1.0, 2.0, 3.0].into();
    pose.set_transforms(&transforms).unwrap();
    pose.set(NodeId::new(1), Transform::identity()).unwrap();
    let wrist = pose.world_matrices(&torso()).unwrap()[5];
    assert!(gap(wrist.column(3).as_slice(), &[0.17, 2.0, 3.5, 1.0]) < 1e-15);

    let before = pose.clone();
    transforms[5].scale = Vector3::repeat(f64::NAN);
    refused(pose.set_transforms(&transforms), "node 5 is not finite");
    refused(pose.set(NodeId::new(6), Transform::identity()), "no node 6");
    assert_eq!((pose.get(NodeId::new(6)), pose), (None, before));
}
