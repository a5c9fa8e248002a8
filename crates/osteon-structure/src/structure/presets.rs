//! The point sets of well-known pose estimators.

use std::f64::consts::FRAC_PI_2;

use super::{Flexion, Joint, Segment, Structure, marker_sets};

/// The point set of a pose estimator or a gait laboratory, in its own order and spelling.
///
/// Each estimator's has the joints `neck` and, on each side, `shoulder`, `elbow`, `hip` and `knee`
/// (as in `left_knee`), and all but COCO have `ankle`. They read about 0 for someone who stands with
/// their arms hanging, and are [positive in flexion](Flexion), in 2D and 3D. The ankle is positive
/// with the toes up. Knees and elbows are limited to ±2.9 radians (166°). MediaPipe and NTU also
/// have `wrist`, which is the plain angle between forearm and hand.
///
/// ```
/// use osteon_structure::Preset;
///
/// let structure = "halpe-26".parse::<Preset>()?.structure();
/// assert_eq!((structure.points().len(), structure.root()), (26, Some("Hip")));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Preset {
    /// COCO's 17 points, with the midpoints `mid_hip` and `mid_shoulder`.
    Coco17,
    /// Halpe's 26 body points, as AlphaPose, RTMPose and Pose2Sim give them.
    Halpe26,
    /// OpenPose's BODY_25.
    Body25,
    /// MediaPipe Pose's 33 points, with the midpoints `mid_hip` and `mid_shoulder`.
    MediaPipe33,
    /// The 25 joints of Kinect v2 and NTU RGB+D, with ST-GCN's edges.
    Ntu25,
    /// SMPL's 22 body joints, as motion generators trained on HumanML3D give them.
    Smpl22,
    /// The lower-body markers of Vicon's Plug-in Gait. Its joints need the subject's measurements,
    /// so `osteon-gait` adds them.
    PlugInGait,
    /// The lower-body markers that OpenCap infers, with the joints of a
    /// [leg](super::StructureBuilder::leg).
    OpenCap,
}

osteon_rotation::named_enum!(Preset, "preset", {
    Coco17 => "coco-17" | "coco17" | "coco_17" | "coco",
    Halpe26 => "halpe-26" | "halpe26" | "halpe_26" | "halpe",
    Body25 => "body-25" | "body25" | "body_25",
    MediaPipe33 => "mediapipe-33" | "mediapipe33" | "mediapipe_33" | "mediapipe",
    Ntu25 => "ntu-25" | "ntu25" | "ntu_25" | "ntu",
    Smpl22 => "smpl-22" | "smpl22" | "smpl_22" | "humanml3d",
    PlugInGait => "plug-in-gait" | "plugingait" | "plugin-gait",
    OpenCap => "opencap",
});

/// Lists of words. `*` stands for a side, and an entry that has one is made for the left, then the
/// right.
struct Recipe {
    sides: [&'static str; 2],
    points: &'static str,
    root: &'static str,
    /// `name:point`, of that point's two sides.
    midpoints: &'static str,
    /// `name:from:to`. The trunk and head run downward, so that hips and shoulders read 0 standing.
    segments: &'static str,
    /// `name:a:b`, beside the common ones.
    joints: &'static str,
    /// The hip's point, the shoulder's, and any further lines as `name:from:to`.
    lines: [&'static str; 3],
    /// The neck's and the ankle's angles when standing. A nose is ahead of the neck, and an ankle is
    /// above the toes.
    rest: [f64; 2],
}

const COMMON_JOINTS: &str = "neck:head:trunk *_shoulder:trunk:*_upper_arm *_elbow:*_upper_arm:*_forearm \
    *_hip:trunk:*_thigh *_knee:*_thigh:*_shin";
const MOST_BEND: f64 = 2.9;
const NOSE_AHEAD: f64 = 0.5;
const TOES_BELOW: f64 = 1.15;

const COCO: Recipe = Recipe {
    sides: ["left", "right"],
    points: "nose *_eye *_ear *_shoulder *_elbow *_wrist *_hip *_knee *_ankle",
    root: "mid_hip",
    midpoints: "mid_hip:*_hip mid_shoulder:*_shoulder",
    segments: "trunk:mid_shoulder:mid_hip head:nose:mid_shoulder *_eye:nose:*_eye *_ear:*_eye:*_ear \
        *_clavicle:mid_shoulder:*_shoulder *_upper_arm:*_shoulder:*_elbow *_forearm:*_elbow:*_wrist \
        *_pelvis:mid_hip:*_hip *_thigh:*_hip:*_knee *_shin:*_knee:*_ankle *_flank:*_shoulder:*_hip",
    joints: "",
    lines: ["*_hip", "*_shoulder", ""],
    rest: [NOSE_AHEAD, 0.0],
};

const HALPE: Recipe = Recipe {
    sides: ["L", "R"],
    points: "Nose *Eye *Ear *Shoulder *Elbow *Wrist *Hip *Knee *Ankle Head Neck Hip *BigToe *SmallToe *Heel",
    root: "Hip",
    midpoints: "Hip:*Hip Neck:*Shoulder",
    segments: "trunk:Neck:Hip head:Head:Neck face:Head:Nose *_eye:Nose:*Eye *_ear:*Eye:*Ear \
        *_clavicle:Neck:*Shoulder *_upper_arm:*Shoulder:*Elbow *_forearm:*Elbow:*Wrist \
        *_pelvis:Hip:*Hip *_thigh:*Hip:*Knee *_shin:*Knee:*Ankle \
        *_foot:*Ankle:*BigToe *_outer_foot:*Ankle:*SmallToe *_heel:*Ankle:*Heel",
    joints: "*_ankle:*_shin:*_sole",
    lines: ["*Hip", "*Shoulder", "*_sole:*Heel:*BigToe"],
    rest: [0.0, FRAC_PI_2],
};

const BODY_25: Recipe = Recipe {
    sides: ["L", "R"],
    points: "Nose Neck RShoulder RElbow RWrist LShoulder LElbow LWrist MidHip RHip RKnee RAnkle LHip LKnee LAnkle \
        REye LEye REar LEar LBigToe LSmallToe LHeel RBigToe RSmallToe RHeel",
    root: "MidHip",
    midpoints: "MidHip:*Hip Neck:*Shoulder",
    segments: "trunk:Neck:MidHip head:Nose:Neck *_eye:Nose:*Eye *_ear:*Eye:*Ear \
        *_clavicle:Neck:*Shoulder *_upper_arm:*Shoulder:*Elbow *_forearm:*Elbow:*Wrist \
        *_pelvis:MidHip:*Hip *_thigh:*Hip:*Knee *_shin:*Knee:*Ankle \
        *_foot:*Ankle:*BigToe *_toes:*BigToe:*SmallToe *_heel:*Ankle:*Heel",
    joints: "*_ankle:*_shin:*_sole",
    lines: ["*Hip", "*Shoulder", "*_sole:*Heel:*BigToe"],
    rest: [NOSE_AHEAD, FRAC_PI_2],
};

const MEDIAPIPE: Recipe = Recipe {
    sides: ["left", "right"],
    points: "nose left_eye_inner left_eye left_eye_outer right_eye_inner right_eye right_eye_outer *_ear mouth_* \
        *_shoulder *_elbow *_wrist *_pinky *_index *_thumb *_hip *_knee *_ankle *_heel *_foot_index",
    root: "mid_hip",
    midpoints: "mid_hip:*_hip mid_shoulder:*_shoulder",
    segments: "trunk:mid_shoulder:mid_hip head:nose:mid_shoulder *_eye_inner:nose:*_eye_inner \
        *_eye:*_eye_inner:*_eye *_eye_outer:*_eye:*_eye_outer *_ear:*_eye_outer:*_ear *_mouth:nose:mouth_* \
        *_clavicle:mid_shoulder:*_shoulder *_upper_arm:*_shoulder:*_elbow *_forearm:*_elbow:*_wrist \
        *_hand:*_wrist:*_index *_pinky:*_wrist:*_pinky *_thumb:*_wrist:*_thumb \
        *_pelvis:mid_hip:*_hip *_thigh:*_hip:*_knee *_shin:*_knee:*_ankle \
        *_foot:*_ankle:*_foot_index *_heel:*_ankle:*_heel *_flank:*_shoulder:*_hip",
    joints: "*_wrist:*_forearm:*_hand *_ankle:*_shin:*_sole",
    lines: ["*_hip", "*_shoulder", "*_sole:*_heel:*_foot_index"],
    rest: [NOSE_AHEAD, FRAC_PI_2],
};

const NTU: Recipe = Recipe {
    sides: ["Left", "Right"],
    points: "SpineBase SpineMid Neck Head ShoulderLeft ElbowLeft WristLeft HandLeft ShoulderRight ElbowRight \
        WristRight HandRight HipLeft KneeLeft AnkleLeft FootLeft HipRight KneeRight AnkleRight FootRight \
        SpineShoulder HandTipLeft ThumbLeft HandTipRight ThumbRight",
    root: "SpineBase",
    midpoints: "",
    segments: "trunk:SpineMid:SpineBase chest:SpineShoulder:SpineMid neck:Neck:SpineShoulder head:Head:Neck \
        *_clavicle:SpineShoulder:Shoulder* *_upper_arm:Shoulder*:Elbow* *_forearm:Elbow*:Wrist* \
        *_hand:Wrist*:Hand* *_thumb:Hand*:Thumb* *_fingers:Thumb*:HandTip* \
        *_pelvis:SpineBase:Hip* *_thigh:Hip*:Knee* *_shin:Knee*:Ankle* *_foot:Ankle*:Foot*",
    joints: "*_wrist:*_forearm:*_hand *_ankle:*_shin:*_foot",
    lines: ["Hip*", "Shoulder*", ""],
    rest: [0.0, TOES_BELOW],
};

const SMPL: Recipe = Recipe {
    sides: ["left", "right"],
    points: "pelvis *_hip spine1 *_knee spine2 *_ankle spine3 *_foot neck *_collar head *_shoulder \
        *_elbow *_wrist",
    root: "pelvis",
    midpoints: "",
    segments: "trunk:spine1:pelvis belly:spine2:spine1 chest:spine3:spine2 neck:neck:spine3 head:head:neck \
        *_collar:spine3:*_collar *_clavicle:*_collar:*_shoulder *_upper_arm:*_shoulder:*_elbow \
        *_forearm:*_elbow:*_wrist *_pelvis:pelvis:*_hip *_thigh:*_hip:*_knee *_shin:*_knee:*_ankle \
        *_foot:*_ankle:*_foot",
    joints: "*_ankle:*_shin:*_foot",
    lines: ["*_hip", "*_shoulder", ""],
    rest: [0.0, TOES_BELOW],
};

/// Each entry's `N` fields. Those before `first_point` name segments or joints, whose sides are
/// spelled alike in every preset.
pub(super) fn entries<const N: usize>(
    list: &str,
    sides: [&str; 2],
    first_point: usize,
) -> Vec<[String; N]> {
    let mut entries = Vec::new();
    for entry in list.split_whitespace() {
        for side in 0..1 + usize::from(entry.contains('*')) {
            let mut fields = entry.split(':');
            let spelling =
                |field| if field < first_point { ["left", "right"][side] } else { sides[side] };
            entries.push(std::array::from_fn(|field| {
                fields.next().unwrap_or_default().replace('*', spelling(field))
            }));
        }
    }
    entries
}

impl Preset {
    /// The structure. For a file that spells the points another way, see [`Structure::respelled`].
    pub fn structure(self) -> Structure {
        let Recipe { sides, points, root, midpoints, segments, joints, lines, rest } = match self {
            Self::PlugInGait => return marker_sets::plug_in_gait(),
            Self::OpenCap => return marker_sets::opencap(),
            Self::Coco17 => COCO,
            Self::Halpe26 => HALPE,
            Self::Body25 => BODY_25,
            Self::MediaPipe33 => MEDIAPIPE,
            Self::Ntu25 => NTU,
            Self::Smpl22 => SMPL,
        };
        let joint = |[name, a, b]: [String; 3]| {
            let joint = Joint::new(a, b).named(&name);
            let resting = |joint: Joint, rest: f64| joint.with_rest((rest != 0.0).then_some(rest));
            let (joint, kind, axis) = match name.rsplit('_').next() {
                Some("neck") => (resting(joint, rest[0]), Flexion::Ball, "shoulders"),
                Some("shoulder") => (joint, Flexion::Ball, "shoulders"),
                Some("elbow") => {
                    (joint.with_limits(-MOST_BEND, MOST_BEND), Flexion::Hinge, "shoulders")
                }
                Some("hip") => (joint, Flexion::Ball, "hips"),
                Some("knee") => (
                    joint.with_limits(-MOST_BEND, MOST_BEND).reversed(true),
                    Flexion::Hinge,
                    "hips",
                ),
                Some("ankle") => (resting(joint, rest[1]), Flexion::Hinge, "hips"),
                _ => return joint,
            };
            joint.with_flexion(kind).about(axis)
        };
        let across = [("hips", lines[0]), ("shoulders", lines[1])].map(|(name, point)| {
            [name.to_owned(), point.replace('*', sides[0]), point.replace('*', sides[1])]
        });
        let lines = across.into_iter().chain(entries(lines[2], sides, 1));
        let builder = Structure::builder()
            .points(entries::<1>(points, sides, 0).concat())
            .segments(
                entries(segments, sides, 1)
                    .into_iter()
                    .map(|[name, from, to]| Segment::new(from, to).named(name)),
            )
            .joints(entries(&format!("{COMMON_JOINTS} {joints}"), sides, 3).into_iter().map(joint))
            .root(root)
            .source(self.name());
        let midpoints = midpoints.split_whitespace().filter_map(|entry| entry.split_once(':'));
        let builder = midpoints.fold(builder, |builder, (name, of)| {
            builder.midpoint(name, sides.map(|side| of.replace('*', side)))
        });
        let builder = lines.fold(builder, |builder, [name, from, to]| {
            builder.line(Segment::new(from, to).named(name))
        });
        builder.build().expect("every preset is tested")
    }
}
