//! Body parts, from roles.

use super::{Role, Term};
use crate::{JointId, Side, Skeleton, Space};

/// A region of the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum BodyPart {
    /// Pelvis, spine and chest.
    Torso,
    /// Neck, head and face.
    Head,
    /// From the left collar bone to the fingers.
    LeftArm,
    /// From the right collar bone to the fingers.
    RightArm,
    /// From the left hip to the toes.
    LeftLeg,
    /// From the right hip to the toes.
    RightLeg,
    /// Whatever else there is.
    Other,
}

osteon_rotation::named_enum!(BodyPart, "body part", {
    Torso => "torso",
    Head => "head",
    LeftArm => "left_arm",
    RightArm => "right_arm",
    LeftLeg => "left_leg",
    RightLeg => "right_leg",
    Other => "other",
});

fn named_part(term: Term, side: Option<Side>) -> Option<BodyPart> {
    match (term, side) {
        (_, Some(Side::Left)) if term.is_of_arm() => Some(BodyPart::LeftArm),
        (_, Some(Side::Right)) if term.is_of_arm() => Some(BodyPart::RightArm),
        (_, Some(Side::Left)) if term.is_of_leg() => Some(BodyPart::LeftLeg),
        (_, Some(Side::Right)) if term.is_of_leg() => Some(BodyPart::RightLeg),
        (Term::Head | Term::Neck | Term::Jaw | Term::Eye | Term::Ear | Term::Nose, _) => {
            Some(BodyPart::Head)
        }
        (Term::Hip | Term::Pelvis | Term::Spine, _) => Some(BodyPart::Torso),
        _ => None,
    }
}

impl Role {
    /// The region that it lies in.
    pub fn body_part(self) -> BodyPart {
        use Role::*;
        let on = |side, left, right| if side == Side::Left { left } else { right };
        match self {
            Hips | Spine => BodyPart::Torso,
            Neck | Head | Nose | Eye(_) | Ear(_) => BodyPart::Head,
            Collar(side) | UpperArm(side) | Forearm(side) | Hand(side) | Finger(side, _) => {
                on(side, BodyPart::LeftArm, BodyPart::RightArm)
            }
            Thigh(side) | Shin(side) | Foot(side) | Heel(side) | Toes(side) => {
                on(side, BodyPart::LeftLeg, BodyPart::RightLeg)
            }
            Tail => BodyPart::Other,
        }
    }
}

impl Skeleton {
    /// Each joint's body part. It goes by [role](Self::roles), or else by name and
    /// [side](Self::sides). A joint whose name says nothing belongs to the limb or head that it
    /// hangs from, so fingers need no special names.
    ///
    /// # Invariants
    ///
    /// - `body_parts_follow_the_limbs`: on a humanoid in any of the usual namings, each joint has
    ///   the part that it lies in, twist bones and unnamed joints included, and
    ///   [`Self::joints_in`] lists it under that part alone.
    pub fn body_parts(&self) -> Vec<BodyPart> {
        let mut parts: Vec<BodyPart> = Vec::with_capacity(self.joint_count());
        let (roles, sides) = (self.roles(), self.sides());
        for (joint, parent) in self.parents(Space::Joint).into_iter().enumerate() {
            let named = roles.readings[joint].term.and_then(|term| named_part(term, sides[joint]));
            let inherited = parent
                .map(|parent| parts[parent])
                .filter(|part| !matches!(part, BodyPart::Torso | BodyPart::Other));
            let own = roles.get(joint).map(Role::body_part).or(named);
            parts.push(own.or(inherited).unwrap_or(BodyPart::Other));
        }
        parts
    }

    /// The joints of one [body part](Self::body_parts).
    pub fn joints_in(&self, part: BodyPart) -> Vec<JointId> {
        let parts = self.body_parts().into_iter().enumerate();
        parts.filter(|&(_, found)| found == part).map(|(joint, _)| JointId::new(joint)).collect()
    }
}
