//! The frames and joints of clinical gait analysis.

use osteon_rotation::{Axis, EulerOrder};
use osteon_skeleton::Side;

use super::builder::StructureBuilder;
use super::frames::{Frame, FrameAxis};
use super::parts::Joint;

/// The points that a leg's frames are built on: see [`StructureBuilder::leg`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leg<'a> {
    /// The hip's centre.
    pub hip: &'a str,
    /// The knee's centre, and the marker on its outer side.
    pub knee: [&'a str; 2],
    /// The ankle's centre, and the marker on its outer side.
    pub ankle: [&'a str; 2],
    /// The back and the front of the foot's long axis.
    pub foot: [&'a str; 2],
}

impl StructureBuilder {
    /// Adds the frame `pelvis`, from the front of the two hip bones (ASIS), the point between them
    /// and the point behind. Its x is forward, y left and z up, as a leg's are when standing.
    pub fn pelvis(self, [left, right]: [&str; 2], front: &str, back: &str) -> Self {
        let across = FrameAxis::between(Axis::Y, right, left);
        let forward = FrameAxis::between(Axis::X, back, front);
        self.frame(Frame::new("pelvis", across, forward).with_origin(front))
    }

    /// Adds frames for a thigh, shank and foot below the frame `pelvis`, and seven joints, named as
    /// in `left_hip_flexion`: the hip's and the knee's `flexion`, `adduction` and internal
    /// `rotation`, and the ankle's `flexion`, which is positive with the toes up.
    pub fn leg(mut self, side: Side, Leg { hip, knee, ankle, foot }: Leg<'_>) -> Self {
        let is_left = side == Side::Left;
        let leftward = |[centre, marker]: [&str; 2]| match is_left {
            true => FrameAxis::between(Axis::Y, centre, marker),
            false => FrameAxis::between(Axis::Y, marker, centre),
        };
        let [thigh, shank, sole] = ["thigh", "shank", "foot"].map(|part| format!("{side}_{part}"));
        for (name, (axis, from, to), across) in [
            (&thigh, (Axis::Z, knee[0], hip), knee),
            (&shank, (Axis::Z, ankle[0], knee[0]), ankle),
            (&sole, (Axis::X, foot[0], foot[1]), ankle),
        ] {
            let frame = Frame::new(name, FrameAxis::between(axis, from, to), leftward(across));
            self = self.frame(frame.with_origin(from));
        }
        for (joint, parent, child) in [("hip", "pelvis", &thigh), ("knee", &thigh, &shank)] {
            for (motion, axis, reverse) in [
                ("flexion", "y", joint == "hip"),
                ("adduction", "x", is_left),
                ("rotation", "z", is_left),
            ] {
                let angle = Joint::new(parent, child).named(format!("{side}_{joint}_{motion}"));
                self = self.joint(angle.about(axis).in_order(EulerOrder::Yxz).reversed(reverse));
            }
        }
        // In this order the first angle depends on the foot's long axis alone.
        let angle = Joint::new(shank, sole).named(format!("{side}_ankle_flexion"));
        self.joint(angle.about("y").in_order(EulerOrder::Yzx).reversed(true))
    }
}
