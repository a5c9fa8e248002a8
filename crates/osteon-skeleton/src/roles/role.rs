//! What a joint can be.

use std::fmt;

use crate::Side;

/// A finger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Finger {
    /// The thumb.
    Thumb,
    /// The index finger.
    Index,
    /// The middle finger.
    Middle,
    /// The ring finger.
    Ring,
    /// The little finger, or pinky.
    Little,
}

osteon_rotation::named_enum!(Finger, "finger", {
    Thumb => "thumb",
    Index => "index",
    Middle => "middle",
    Ring => "ring",
    Little => "little",
});

/// What a joint or a tracked point is to the body, named after the bone that starts there. The
/// point `left_hip` and the joint `LeftUpLeg` are both the left [thigh](Self::Thigh).
///
/// It prints as `hips`, `left thigh` or `right index`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Role {
    /// The pelvis, which the legs and the spine hang from.
    Hips,
    /// Each joint of the back, up to the chest.
    Spine,
    /// Each joint between the chest and the head.
    Neck,
    /// The head.
    Head,
    /// The nose.
    Nose,
    /// Each joint of a tail.
    Tail,
    /// An eye.
    Eye(Side),
    /// An ear.
    Ear(Side),
    /// A collar bone.
    Collar(Side),
    /// At the shoulder.
    UpperArm(Side),
    /// At the elbow.
    Forearm(Side),
    /// At the wrist.
    Hand(Side),
    /// Each joint of a finger, from its knuckle.
    Finger(Side, Finger),
    /// At the hip.
    Thigh(Side),
    /// At the knee.
    Shin(Side),
    /// At the ankle.
    Foot(Side),
    /// A heel.
    Heel(Side),
    /// At the ball of the foot, or the big toe.
    Toes(Side),
}

impl Role {
    /// Its side; `None` on the midline.
    pub fn side(mut self) -> Option<Side> {
        self.parts().1.copied()
    }

    /// The same role on the other side, or itself on the midline.
    #[must_use]
    pub fn mirrored(mut self) -> Self {
        if let (_, Some(side)) = self.parts() {
            *side = if *side == Side::Left { Side::Right } else { Side::Left };
        }
        self
    }

    /// Whether several joints in a row may have it.
    pub fn is_chain(self) -> bool {
        matches!(self, Self::Spine | Self::Neck | Self::Tail | Self::Finger(..))
    }

    /// The upper arm, forearm and hand.
    pub fn arm(side: Side) -> [Self; 3] {
        [Self::UpperArm(side), Self::Forearm(side), Self::Hand(side)]
    }

    /// The thigh, shin and foot.
    pub fn leg(side: Side) -> [Self; 3] {
        [Self::Thigh(side), Self::Shin(side), Self::Foot(side)]
    }

    fn parts(&mut self) -> (&'static str, Option<&mut Side>) {
        match self {
            Self::Hips => ("hips", None),
            Self::Spine => ("spine", None),
            Self::Neck => ("neck", None),
            Self::Head => ("head", None),
            Self::Nose => ("nose", None),
            Self::Tail => ("tail", None),
            Self::Eye(side) => ("eye", Some(side)),
            Self::Ear(side) => ("ear", Some(side)),
            Self::Collar(side) => ("collar", Some(side)),
            Self::UpperArm(side) => ("upper arm", Some(side)),
            Self::Forearm(side) => ("forearm", Some(side)),
            Self::Hand(side) => ("hand", Some(side)),
            Self::Finger(side, finger) => (finger.name(), Some(side)),
            Self::Thigh(side) => ("thigh", Some(side)),
            Self::Shin(side) => ("shin", Some(side)),
            Self::Foot(side) => ("foot", Some(side)),
            Self::Heel(side) => ("heel", Some(side)),
            Self::Toes(side) => ("toes", Some(side)),
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.clone().parts() {
            (name, Some(side)) => f.pad(&format!("{side} {name}")),
            (name, None) => f.pad(name),
        }
    }
}
