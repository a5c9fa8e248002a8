//! Structure files, pipeline files and GLB.

use std::fs::{self, File};

use osteon::augment::{
    Anatomy, Dropout, Jitter, Mirror, Param, RootNoise, Rotate, RotationNoise, Scale, SmoothNoise,
    Speed, Trace,
};
use osteon::gltf::{Asset, Sampling, Writer};
use osteon::prelude::*;
use osteon::skeleton::Pair;
use osteon::tracks::{open_structure, write_structure};

use super::values::{clip, skeleton, structure};
use super::{json, path, sample};
use crate::common::{gap, take_of};

#[test]
fn a_structure_in_toml_and_json() {
    let expected = structure();
    let toml = sample("0.1/structure.toml", |file| {
        write_structure(&expected, File::create(file).unwrap()).unwrap();
    });
    assert_eq!(json("0.1/structure", &expected), expected);
    for file in [toml, path("0.1/structure.json")] {
        assert_eq!(open_structure(file).unwrap(), expected);
    }
}

#[test]
fn a_structure_with_frames_lines_and_virtual_points() {
    use osteon::rotation::Axis::{X, Y, Z};
    use osteon::structure::{Flexion, Frame, FrameAxis, Joint, JointAxis, Segment, VirtualPoint};
    let fixed = |axis, along| FrameAxis::Fixed { axis, along };
    let body = Frame::new("body", FrameAxis::between(X, "a", "b"), FrameAxis::between(Y, "a", "c"));
    let [name, marker, above, wand] = ["centre", "a", "b", "c"].map(String::from);
    let yaw = Joint::new("room", "body").named("yaw").in_order(EulerOrder::Zyx).about(JointAxis::Z);
    let expected = Structure::builder()
        .frame(Frame::new("room", fixed(Z, [0.0, 0.0, 1.0]), fixed(X, [1.0, 0.0, 0.0])))
        .frame(body.with_origin("a"))
        .virtual_point(VirtualPoint::InFrame {
            name: "top".into(),
            frame: "body".into(),
            at: [1.0, 0.0, 2.0],
        })
        .virtual_point(VirtualPoint::Chord { name, marker, above, wand, depth: 2.0 })
        .segments([Segment::new("a", "b").named("ab"), Segment::new("b", "c").named("bc")])
        .line(Segment::new("a", "top").named("across"))
        .joint(yaw.reversed(true).with_rest(0.25))
        .joint(Joint::new("ab", "bc").named("bend").about("across").with_flexion(Flexion::Hinge))
        .build()
        .unwrap();
    assert_eq!(open_structure(path("0.2/structure.toml")).unwrap(), expected);
    assert_eq!(json("0.2/structure", &expected), expected);
}

/// The steps that sources/pipeline.json spells out by hand.
fn handwritten_steps() -> Pipeline {
    Pipeline::new()
        .then(Rotate::new(Param::normal(0.0, 0.3)))
        .sometimes(0.5, Mirror::new())
        .then(Scale::new(Param::one_of([0.9, 1.0, 1.1])))
        .then(SmoothNoise::new(0.02).seconds(0.5))
        .then(Speed::new(Param::log_uniform(0.8, 1.25)))
        .then(Dropout::new(Param::uniform(0.0, 0.2)))
}

fn every_step() -> Pipeline {
    let anatomy = Anatomy::new().axes(Axes::from_up(SignedAxis::PosZ)).fps(50.0);
    handwritten_steps()
        .then(RotationNoise::new(0.03))
        .sometimes(0.25, RootNoise::new(0.5))
        .then(Jitter::new(Space::Node, 0.125))
        .anatomy(anatomy.pairs(Space::Joint, [Pair { left: 1, right: 2 }]))
}

#[test]
fn pipelines_written_by_hand_and_by_serde() {
    let text = fs::read_to_string(path("0.1/sources/pipeline.json")).unwrap();
    let by_hand: Pipeline = serde_json::from_str(&text).unwrap();
    assert_eq!(format!("{by_hand:?}"), format!("{:?}", handwritten_steps()));
    assert_eq!(format!("{:?}", json("0.1/pipeline", &every_step())), format!("{:?}", every_step()));
}

/// A recording, since the promise is that a seed keeps giving what it gave.
#[test]
fn a_trace_is_what_its_seed_draws() {
    let drawn = every_step().draw(&mut KeyedRng::new(7, 1, 42));
    let stored: Trace = json("0.1/trace", &drawn);
    assert_eq!(stored.draws().len(), 9);
    for (old, new) in stored.draws().iter().zip(drawn.draws()) {
        assert_eq!((&old.step, old.applied, old.seed), (&new.step, new.applied, new.seed));
        assert!(gap(&old.values, &new.values) < 1e-12, "{}", old.step);
    }
}

fn glb(name: &str, bytes: impl FnOnce() -> Vec<u8>) -> Asset {
    Asset::open(sample(name, |file| fs::write(file, bytes()).unwrap())).unwrap()
}

#[test]
fn a_take_in_glb_keeps_its_end_sites_orders_axes_and_rate() {
    let source = "0.1/sources/odd/moving.bvh";
    let axes = Axes::new(SignedAxis::NegZ, SignedAxis::PosY).unwrap();
    let write = |frames| {
        let take = take_of(&Document::open(path(source)).unwrap());
        let take = take.with_skeleton(Skeleton::clone(take.skeleton()).with_axes(axes)).unwrap();
        Writer::new()
            .y_up(false)
            .write_take("moving", &take.slice(..frames).unwrap())
            .unwrap()
            .bytes
    };
    let take = glb("0.1/take.glb", || write(3)).to_take(&Sampling::new()).unwrap().take;
    super::rig(source).assert_is(&take, 1e-6);
    assert_eq!(take.skeleton().axes(), axes);

    let empty = glb("0.1/empty-take.glb", || write(0)).to_take(&Sampling::new()).unwrap().take;
    assert_eq!((empty.frame_count(), empty.fps()), (0, 25.0));
}

#[test]
fn a_clip_in_glb_keeps_its_events_rate_and_duration() {
    let asset = glb("0.1/clip.glb", || Writer::new().write(&skeleton(), &[clip()]).unwrap().bytes);
    let (stored, expected) = (asset.clip("wave").unwrap(), clip());
    assert_eq!((stored.duration(), stored.fps()), (2.0, Some(24.0)));
    assert_eq!(stored.events(), expected.events());
    // Sampled, because the file has one more key, which holds the end until the duration.
    for time in [0.0, 0.4, 1.5, 1.75] {
        let [old, new] = [stored, &expected].map(|clip| {
            let track = &clip.tracks()[0];
            [track.translation(), track.scale()].map(|curve| curve.unwrap().sample(time).unwrap())
        });
        assert!(gap(old.as_flattened(), new.as_flattened()) < 1e-12, "at {time}");
    }
}

#[test]
fn a_rig_in_glb_keeps_pairs_that_its_names_do_not_tell() {
    let asset = glb("0.2/pairs.glb", || Writer::new().write(&skeleton(), &[]).unwrap().bytes);
    let names = asset.skeleton().names(Space::Joint);
    let pairs = asset.skeleton().pairs(Space::Joint);
    assert!(pairs.iter().map(|it| [names[it.left], names[it.right]]).eq([["port", "starboard"]]));
}
