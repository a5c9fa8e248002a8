//! The JSON of each type that 0.1 could serialise. The numbers are exact in binary, so that they compare equal.

use osteon::nalgebra::{Quaternion, UnitQuaternion, Vector3};
use osteon::prelude::*;
use osteon::{anim, augment, bvh, dataset, fit, ik, motion, pack, rotation, skeleton, structure};

use super::{Release, path};

const RELEASE: Release = Release("0.1");

fn turn() -> UnitQuaternion<f64> {
    UnitQuaternion::new_unchecked(Quaternion::new(0.5, -0.5, 0.5, 0.5))
}

fn transform() -> skeleton::Transform {
    let mut transform = skeleton::Transform::rigid(Vector3::new(1.0, 2.0, 3.0), turn());
    transform.scale = Vector3::new(2.0, 2.0, 2.0);
    transform
}

fn axes() -> Axes {
    Axes::new(SignedAxis::PosZ, SignedAxis::NegX).unwrap()
}

pub fn skeleton() -> Skeleton {
    let nodes = [
        skeleton::Node::joint("hips", None, [0.0, 0.0, 1.0]),
        skeleton::Node::joint("port", Some(0), transform()).with_euler_order(EulerOrder::Yzx),
        skeleton::Node::joint("starboard", Some(0), [-1.0, 2.0, 3.0]),
        skeleton::Node::end_site("tip", 2, [0.0, 0.5, 0.0]),
    ];
    let skeleton = Skeleton::new(nodes).unwrap().with_axes(axes());
    skeleton.with_named_pairs(&[("port", "starboard")]).unwrap()
}

/// 0, 1/8, 2/8 and so on.
fn ramp(shape: &[usize]) -> Array {
    let values = (0..shape.iter().product()).map(|index: usize| index as f64 / 8.0);
    Array::new(values.collect::<Vec<_>>(), shape).unwrap()
}

pub fn take() -> Take {
    let arrays = MotionArrays::builder()
        .root_pos(ramp(&[2, 3]).cast(Dtype::F32))
        .joint_rot(ramp(&[2, 3, 3]), skeleton().rotation_format(Representation::Euler))
        .joint_pos(ramp(&[2, 3, 3]))
        .node_pos(ramp(&[2, 4, 3]))
        .joint_offset(
            Array::new([0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0].repeat(2), [2, 3, 3]).unwrap(),
        )
        .position_centering(Centering::First);
    Take::new(skeleton(), arrays.build().unwrap(), 50.0).unwrap()
}

pub fn clip() -> Clip {
    let (times, values) = ([0.0, 1.5], [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]);
    let spline = anim::Curve::cubic_spline(times, values, [[0.5; 3]; 2], [[0.25; 3]; 2]);
    let turns = anim::Curve::linear(times, [[1.0, 0.0, 0.0, 0.0], [0.5, -0.5, 0.5, 0.5]]);
    let track = anim::Track::for_node(&skeleton(), skeleton::NodeId::new(1))
        .unwrap()
        .with_translation(spline.unwrap())
        .with_rotation(turns.unwrap())
        .with_scale(anim::Curve::step(times, values).unwrap());
    let clip = Clip::new("wave", 2.0, [track]).unwrap().with_fps(24.0).unwrap();
    clip.with_events([anim::Event::new("step", 0.75)]).unwrap()
}

pub fn structure() -> Structure {
    use osteon::structure::{Joint, JointAxis, Segment};
    let knee = Joint::new("thigh", "shin").named("bend").about(JointAxis::Z);
    Structure::builder()
        .points(["port", "starboard", "hip", "knee", "ankle"])
        .midpoint("hip", ["port", "starboard"])
        .segment(Segment::new("hip", "knee").named("thigh").with_length(0.5))
        .segment(Segment::new("knee", "ankle").named("shin"))
        .segment(Segment::new("port", "starboard").named("pelvis"))
        .joint(knee.with_limits(0.0, 2.5).with_rest(0.25))
        .joint(Joint::new("shin", "thigh").about(JointAxis::Segment("pelvis".into())))
        .pair("port", "starboard")
        .root("hip")
        .source("a sample")
        .citation("Osteon's tests")
        .license("MIT OR Apache-2.0")
        .build()
        .unwrap()
}

fn cleaning() -> Cleaning {
    Cleaning::new()
        .min_confidence(0.25)
        .hampel(structure::Hampel::new().half_window(5).threshold(2.5))
        .fill(4)
        .hold_ends(true)
        .butterworth(structure::Butterworth::new(6.0).order(2))
}

#[test]
fn the_names_of_options() {
    RELEASE.names_kept("angle-unit", structure::AngleUnit::ALL);
    RELEASE.names_kept("axis", rotation::Axis::ALL);
    RELEASE.names_kept("body-part", skeleton::BodyPart::ALL);
    RELEASE.names_kept("centering", Centering::ALL);
    RELEASE.names_kept("dtype", Dtype::ALL);
    RELEASE.names_kept("euler-order", EulerOrder::ALL);
    RELEASE.names_kept("feature", Feature::ALL);
    RELEASE.names_kept("finding-kind", structure::FindingKind::ALL);
    RELEASE.names_kept("resize", Resize::ALL);
    RELEASE.names_kept("interpolation", anim::Interpolation::ALL);
    RELEASE.names_kept("layout", Layout::ALL);
    RELEASE.names_kept("position-channels", bvh::PositionChannels::ALL);
    RELEASE.names_kept("preset", Preset::ALL);
    RELEASE.names_kept("representation", Representation::ALL);
    RELEASE.names_kept("sample-mode", pack::SampleMode::ALL);
    RELEASE.names_kept("side", skeleton::Side::ALL);
    RELEASE.names_kept("signed-axis", SignedAxis::ALL);
    RELEASE.names_kept("space", Space::ALL);
    RELEASE.names_kept("stream", Stream::ALL);
    RELEASE.names_kept("wrap", Wrap::ALL);
}

#[test]
fn rotations_and_skeletons() {
    RELEASE.kept("axis-turn", rotation::AxisTurn::quarter(SignedAxis::NegY));
    RELEASE.kept(
        "rotation-format",
        rotation::RotationFormat::euler([EulerOrder::Zxy, EulerOrder::Xyz]),
    );
    RELEASE.kept("transform", transform());
    RELEASE.kept("axes", axes());
    RELEASE.kept("ids", (skeleton::JointId::new(2), skeleton::NodeId::new(3)));
    RELEASE.kept("pair", skeleton::Pair { left: 1, right: 2 });
    RELEASE.kept("edge", skeleton::Edge { child: 2, parent: 1 });
    RELEASE.kept("graph", skeleton().graph(Space::Node));
    RELEASE.kept("nodes", skeleton().nodes().to_vec());
    RELEASE.kept("skeleton", skeleton());
}

#[test]
fn motion_and_tensors() {
    RELEASE.kept("array", ramp(&[2, 3]).cast(Dtype::F32));
    RELEASE.kept("motion-arrays", take().into_arrays());
    RELEASE.kept("take", take());
    let set = motion::KeypointSet::new(["hip", "port", "starboard"], [(1, 0), (2, 0)]).unwrap();
    let set = set.with_pairs([skeleton::Pair { left: 1, right: 2 }]).unwrap();
    let set = set.with_root("hip").with_axes(axes());
    RELEASE.kept("keypoint-set", set.clone());
    let arrays = MotionArrays::builder().root_pos(ramp(&[2, 3])).joint_pos(ramp(&[2, 3, 3]));
    let arrays = arrays.position_centering(Centering::World).build().unwrap();
    RELEASE.kept("keypoints", Keypoints::new(set, arrays, Some(25.0)).unwrap());

    let packer = Packer::new().layout(Layout::Ctv).center_root(true);
    let packer = packer.representation(take().arrays().joint_rot().map(|all| all.representation()));
    RELEASE.kept("descriptor", packer.describe(&take()).unwrap());
    let tensor = Tensor::new(vec![1.0_f32, 10.0, 3.0, 20.0], [2, 2], 0).unwrap();
    let statistics = RELEASE.stored("statistics", &Statistics::of(&tensor).unwrap());
    assert_eq!((statistics.frame_count(), statistics.mean()), (2, &[2.0, 15.0][..]));
    assert_eq!(statistics.std(), [1.0, 5.0]);
    RELEASE.kept("tensor", tensor);
    RELEASE.kept("param", [augment::Param::fixed(0.5), augment::Param::uniform(1.0, 2.0)]);
    RELEASE.kept("anatomy", augment::Anatomy::new().axes(axes()).fps(50.0));
}

#[test]
fn clips_and_ik() {
    let clip = clip();
    RELEASE.kept("curve", clip.tracks()[0].translation().unwrap().clone());
    RELEASE.kept("track", clip.tracks()[0].clone());
    RELEASE.kept("event", clip.events()[0].clone());
    RELEASE.kept("clip", clip);
    RELEASE.kept("pose", anim::Pose::<f64>::rest(&skeleton()));
    RELEASE.kept("mask", anim::Mask::<f32>::from_weights(&[0.0, 0.25, 1.0]).unwrap());

    let cone = ik::Limit::cone([0.0, 1.0, 0.0], 0.75).unwrap().with_twist(-0.25..=0.5).unwrap();
    let hinge = ik::Limit::hinge([1.0, 0.0, 0.0], 0.0..=2.5).unwrap();
    RELEASE.kept("limits", [cone.relative_to(&turn()).unwrap(), hinge]);
    RELEASE.kept("target", ik::Target::new([1.0, 2.0, 3.0]).with_weight(0.5));
    let solver = ik::Fabrik::new().max_iterations(7).tolerance(0.125);
    RELEASE.kept("fabrik", solver);
    let out_of_reach = solver.solve(&[[0.0; 3], [1.0, 0.0, 0.0]], [0.0, 3.0, 0.0]).unwrap();
    let report = RELEASE.stored("ik-report", &out_of_reach.report);
    assert_eq!((report.reached, report.residual), (false, 2.0));
}

#[test]
fn structures_and_their_tables() {
    let structure = structure();
    RELEASE.kept("segments", structure.segments().to_vec());
    RELEASE.kept("joints", structure.joints().to_vec());
    RELEASE.kept("joint-axis", structure::JointAxis::Y);
    RELEASE.kept("midpoints", structure.midpoints().to_vec());
    RELEASE.kept("cleaning", cleaning());
    RELEASE.kept("hampel", structure::Hampel::new().half_window(5).threshold(2.5));
    RELEASE.kept("butterworth", structure::Butterworth::new(6.0).order(2));
    RELEASE.kept("check", structure::Check::new().length_tolerance(0.25).jump(0.5).allowed_gap(3));
    let summary = RELEASE.stored("summary", &structure::Summary::of(&[1.0, 3.0, 5.0]).unwrap());
    assert_eq!([summary.min, summary.max, summary.mean, summary.median], [1.0, 5.0, 3.0, 3.0]);
    assert_eq!((summary.count, summary.std), (3, Some(2.0)));

    // A thigh of length 2, where 0.5 is expected, and an ankle that is lost.
    let mut table = PointTable::builder(["individual", "keypoint"]);
    for time in [0.0, 1.0] {
        let ankle = if time == 0.0 { [0.0, -1.0, 0.0] } else { [f64::NAN; 3] };
        let points = [[0.0, 2.0, 1.0], [0.0, 2.0, -1.0], [0.0; 3], ankle];
        for (name, point) in ["port", "starboard", "knee", "ankle"].into_iter().zip(points) {
            table.push(&["walker", name], time, &point, Some(0.75)).unwrap();
        }
    }
    let mut table = table.build().unwrap().with_unit("m").with_clock(4.0, 0).unwrap();
    table.attach(structure).unwrap();
    let report = RELEASE.stored("check-report", &table.check().unwrap());
    let thigh = &report.lengths[0];
    assert_eq!((&*thigh.segment, thigh.expected, thigh.summary.mean), ("thigh", Some(0.5), 2.0));
    let lost = report.findings.iter().find(|found| found.kind == structure::FindingKind::Gap);
    let lost = lost.unwrap();
    assert_eq!((&*lost.name, lost.first_frame, lost.start), ("ankle", 4, 1.0));
    assert_eq!(RELEASE.stored("finding", lost), *lost);
    assert_eq!(RELEASE.stored("segment-lengths", thigh), *thigh);
    RELEASE.kept("point-table", table);
}

#[test]
fn readers_fitters_and_their_results() {
    let source = path("0.1/sources/odd/moving.bvh");
    let document = RELEASE.stored("document", &Document::open(&source).unwrap());
    let rig = super::rig("0.1/sources/odd/moving.bvh");
    assert_eq!(document.values(), rig.frames.concat());
    let take = crate::common::take_of(&document);
    rig.assert_is(&take, 1e-12);

    let extract = Extract::new().representation(Representation::Matrix).positions(Space::Node);
    let extract = extract.centering(Centering::Skeleton).center_root(true).fps(60.0);
    let extract = extract.up(SignedAxis::NegZ).pairs([("port", "starboard")]);
    let extract = extract.position_channels(bvh::PositionChannels::Add);
    RELEASE.kept("extract", [extract.root("hips"), Extract::new().root_index(1)]);

    let gather = structure::Gather::new().structure(structure()).individual("walker");
    RELEASE.kept("gather", gather.up(SignedAxis::PosZ).cleaning(cleaning()));
    RELEASE.kept(
        "sizing",
        [fit::Sizing::Auto, fit::Sizing::ScalePoints(0.5), fit::Sizing::ResizeBones],
    );
    let hinge = ik::Limit::hinge([1.0, 0.0, 0.0], 0.0..=2.5).unwrap();
    let fitter = fit::Fitter::new().map("hips", ["port", "starboard"]).limit("knee", hinge);
    let fitter = fitter.sizing(fit::Sizing::ResizeBones).smooth(false).individual("walker");
    RELEASE.kept("fitter", fitter.up(SignedAxis::PosZ));
    let points = fit::point_table(&take, Space::Joint).unwrap();
    let fitted = fit::Fitter::new().fit_rig(&points, take.skeleton()).unwrap();
    let residual = RELEASE.stored("residual", &fitted.residuals[0]);
    assert_eq!(
        (&*residual.joint, &residual.points[..], residual.frames),
        ("Hips", &["Hips".into()][..], 3)
    );

    let prepared = Prepare::new().skip_errors(true).read(source.parent().unwrap()).unwrap().dataset;
    let info: dataset::ClipInfo = RELEASE.stored("clip-info", &prepared.clips()[0]);
    assert_eq!((&*info.name, info.frames, info.has_offsets), ("moving.bvh", 3, true));
    assert_eq!(RELEASE.stored("skipped", &prepared.skipped()[0]).name, "bad.bvh");
}
