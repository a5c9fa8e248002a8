//! The JSON of the types and fields that came with 0.2, which are mostly options. Each is stored
//! away from its defaults, so that a field which is lost shows.

use osteon::anim::{State, StateMachine, Transition};
use osteon::dataset::{Bones, Labels, Part, Split};
use osteon::prelude::*;
use osteon::skeleton::{Finger, JointId, NodeId, Role, Side};
use osteon::{anim, augment, bvh, fit, gait, gltf, ik, io, motion, npy, pack, structure};
use osteon_view::{Tracking, View};

use super::Release;
use super::values::{structure, take};
use crate::common::sample;
use crate::common::tracks::path;

const RELEASE: Release = Release("0.2");

fn measurements() -> gait::Measurements {
    let legs = gait::Measurements::new().leg_length([900.0, 905.0]).knee_width([100.0, 101.0]);
    legs.ankle_width([70.0, 71.0])
        .asis_trochanter([60.0, 61.0])
        .inter_asis(240.0)
        .marker_radius(6.5)
}

fn body() -> npy::Body {
    let mut file = Vec::new();
    npy::write(&mut file, &[2, 3], &[0.0, 1.0, 0.0, 0.25, 0.5, 0.0]).unwrap();
    npy::Body::from_bytes(&file).unwrap()
}

fn reader() -> io::Reader {
    io::Reader::new()
        .clip("wave")
        .skin(1)
        .root("hips")
        .up(SignedAxis::NegZ)
        .position_channels(bvh::PositionChannels::Add)
        .pairs([("port".to_owned(), "starboard".to_owned())])
        .individual("walker")
        .fps(50.0)
        .structure(structure())
        .end_sites(true)
        .min_confidence(0.25)
        .measurements(measurements())
        .standing(Some("standing.c3d".into()))
        .egocentric(["hip", "knee"].map(String::from))
        .body(body())
        .lenient(true)
        .bvh(Extract::new().keep_ground(true))
}

fn packer() -> Packer {
    Packer::new()
        .features([Feature::JointPos, Feature::RootVel])
        .preset(pack::FeatureSet::PysklBone)
        .layout(Layout::Tvc)
        .representation(Representation::Matrix)
        .centering(Centering::Skeleton)
        .center_root(true)
        .graph(take().skeleton().graph(Space::Joint))
        .people(2)
        .feet([JointId::new(2)])
        .image_size([640.0, 480.0])
        .normalize_view(true)
}

fn standard() -> Standard {
    let param = augment::Param::uniform;
    let steps = Standard::new().rotate(param(-0.5, 0.5)).mirror(0.25).noise(param(0.0, 0.125));
    let steps = steps.smooth_noise(false).jitter(param(0.0, 0.25)).speed(None);
    steps.anatomy(augment::Anatomy::new().fps(50.0))
}

#[test]
fn the_names_of_options() {
    RELEASE.names_kept("coordinates", motion::Coordinates::ALL);
    RELEASE.names_kept("event-kind", gait::EventKind::ALL);
    RELEASE.names_kept("feature", Feature::ALL);
    RELEASE.names_kept("feature-set", pack::FeatureSet::ALL);
    RELEASE.names_kept("finding-kind", structure::FindingKind::ALL);
    RELEASE.names_kept("finger", Finger::ALL);
    RELEASE.names_kept("flexion", structure::Flexion::ALL);
    RELEASE.names_kept("length-mode", pack::LengthMode::ALL);
    RELEASE.names_kept("length-unit", structure::LengthUnit::ALL);
    RELEASE.names_kept("part", &[Part::Train, Part::Val]);
    RELEASE.names_kept("preset", Preset::ALL);
    RELEASE.names_kept("tracking", &[Tracking::Auto, Tracking::Follow, Tracking::Fixed]);
    use io::Format::*;
    RELEASE.names_kept("format", &[Bvh, Glb, Csv, Trc, Npy, Npz]);
    let sided =
        [Role::Eye, Role::Ear, Role::Collar, Role::Heel, Role::Toes].map(|it| it(Side::Left));
    let trunk = [Role::Hips, Role::Spine, Role::Neck, Role::Head, Role::Nose, Role::Tail];
    let (arm, leg) = (Role::arm(Side::Right), Role::leg(Side::Right));
    let thumb = [Role::Finger(Side::Left, Finger::Thumb)];
    RELEASE.names_kept("role", &[&sided[..], &trunk, &arm, &leg, &thumb].concat());
}

#[test]
fn preparing_and_loading() {
    let (csv, pattern) = (Labels::Csv("labels.csv".into()), Labels::Pattern(r"A\d+".into()));
    RELEASE.kept("labels", [Labels::Auto, Labels::None, Labels::Folders, csv, pattern]);
    RELEASE.kept("bones", [Bones::Own, Bones::First, Bones::Of(take().into())]);
    let prepare = Prepare::new()
        .reader(reader())
        .keep_fps(true)
        .drop_calibration(false)
        .skip_errors(true)
        .keypoints(structure::Gather::new().cleaning(Cleaning::new().swaps(true)))
        .representation(Representation::Quaternion)
        .positions(Space::Node)
        .centering(Centering::First)
        .center_root(true)
        .dtype(Dtype::F64)
        .fps(20.0)
        .up(SignedAxis::PosZ)
        .euler_order(EulerOrder::Yzx)
        .bones(Bones::First)
        .labels(Labels::Folders)
        .feet(["port"])
        .shard_bytes(4096)
        .memory_budget(8192)
        .threads(3);
    RELEASE.kept("prepare", prepare);

    let split = Split::new(0.75).seed(3).by_group(r"S\d+".to_owned());
    RELEASE.kept("split", [split.clone(), Split::holding_out("test")]);
    let fixed = [Length::Window, Length::Pad, Length::Crop, Length::Sample, Length::SampleTest];
    let windows = Length::Windows { frames: 8, stride: 2 };
    RELEASE.kept("length", [&[Length::Longest, windows][..], &fixed.map(|it| it(8))].concat());
    let normalization = pack::Normalization::new(vec![1.0, 2.0], vec![0.5, 4.0]).unwrap();
    RELEASE.kept("normalization", normalization.clone());
    RELEASE.kept("packer", packer());
    RELEASE.kept("standard", standard());
    let batches = Batches::new()
        .batch_size(5)
        .subset([2, 0])
        .length(windows)
        .packer(packer())
        .split(split, Part::Val)
        .normalize(true)
        .normalization(normalization)
        .representation(Representation::AxisAngle)
        .centering(Centering::First)
        .center_root(true)
        .pipeline(Pipeline::new().then(augment::Speed::new(2.0)))
        .standard(standard())
        .seed(7)
        .shuffle(false)
        .drop_last(true)
        .rank(1, 4)
        .threads(3)
        .prefetch(6);
    assert_eq!(format!("{:?}", RELEASE.stored("batches", &batches)), format!("{batches:?}"));
}

#[test]
fn descriptors_and_sets_of_points() {
    let packer =
        Packer::new().features([Feature::RootVel, Feature::Heading, Feature::FootContacts]);
    RELEASE.kept("descriptor", packer.describe(&sample("straight/adult")).unwrap());
    let set = motion::KeypointSet::new(["nose", "tail"], [(1, 0)]).unwrap();
    RELEASE.kept("keypoint-set", set.with_coordinates(motion::Coordinates::Image));
}

#[test]
fn reading_and_writing() {
    RELEASE.kept("reader", reader());
    let writer = io::Writer::new().target_up(SignedAxis::PosZ).scale(0.5);
    RELEASE.kept("writer", writer.unit(structure::LengthUnit::Cm));
    RELEASE.kept("body", body());
    RELEASE.kept("bvh-reader", bvh::Reader::new().max_bytes(4096).max_nodes(8));
    RELEASE.kept("gltf-reader", gltf::Reader::new().skin(1).whole_scene(true).max_bytes(4096));
    RELEASE.kept("gltf-writer", gltf::Writer::new().y_up(false).scale(0.5));
    let sampling = gltf::Sampling::new().clip("wave").fps(50.0).up(SignedAxis::PosZ);
    RELEASE.kept("sampling", sampling.even_scales(true).keep_ground(true));
    let view = View::new().titles(vec!["one".to_owned()]).structure(structure()).angles(true);
    let view = view.start(0.5).end(2.0).fps(50.0).min_confidence(0.25).keep_calibration(true);
    let view = view.camera(Tracking::Fixed).yaw(30.0).pitch(5.0).speed(0.5);
    RELEASE.kept("view", view.height(200u16).poses(3u16).dark(true));
}

#[test]
fn animating() {
    let strafe = [([0.0, 1.0], "ahead"), ([1.0, 0.0], "aside")];
    let landing = Transition::new("jump", "move").above("speed", 0.5).below("turn", 0.25);
    let machine = StateMachine::new()
        .parameter("speed", 1.0)
        .parameter("turn", 0.0)
        .trigger("jump")
        .state(State::blend("move", "speed", [(0.0, "idle"), (1.0, "walk")]))
        .state(State::plane("strafe", ["turn", "speed"], strafe))
        .state(State::clip("jump", "leap").wrap(Wrap::Clamp).speed(2.0))
        .transition(Transition::from_any("jump").on("jump").interruptible(false))
        .transition(landing.exit_time(0.75).fade(0.5).match_phase(true));
    RELEASE.kept("state-machine", machine);
    RELEASE.kept("root-motion", anim::RootMotion::new(NodeId::new(1)).turning(true).vertical(true));
    RELEASE.kept("bake", anim::Bake::new().fps(50.0).even_scales(true));
    let retarget = Retarget::new().map("pelvis", "Hips").map("tail", None);
    RELEASE.kept("retarget", retarget.foot_ik(false));
    let turn = osteon::rotation::from_wxyz([0.5, -0.5, 0.5, 0.5]).unwrap();
    RELEASE.kept("target", ik::Target::new([1.0, 2.0, 3.0]).with_rotation(turn));
    let fitting = io::Fitting::new(fit::Fitter::new().smooth(false)).points(structure());
    RELEASE.kept("fitting", fitting.map("hips".into(), vec!["hip".into()]));
}

#[test]
fn gait() {
    let strike = gait::Event { side: Side::Left, kind: gait::EventKind::Strike, time: 1.5 };
    RELEASE.kept("analysis", gait::Analysis::new().event("walker", strike).up(SignedAxis::PosZ));
    let calibration = gait::Calibration::new().measurements(measurements());
    RELEASE.kept("calibration", calibration.standing(path([(0, 1.5)])).up(SignedAxis::PosZ));
}
