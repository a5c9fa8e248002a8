//! Body parts, from joint names.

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

const ARM: &str = "arm shoulder shldr hand finger thumb wrist elbow clavicle collar humerus radius";
const LEG: &str = "leg hip knee ankle foot toe thigh shin calf femur tibia buttock";
const HEAD: &str = "head neck jaw eye";
const TORSO: &str = "hip spine chest abdomen pelvis torso back thorax";

/// Whether a [bare name](Skeleton::bare_names) has one of the space-separated `words`.
pub(crate) fn mentions(name: &str, words: &str) -> bool {
    words.split(' ').any(|word| name.contains(word))
}

fn named_part(name: &str, side: Option<Side>) -> Option<BodyPart> {
    match side {
        Some(Side::Left) if mentions(name, ARM) => Some(BodyPart::LeftArm),
        Some(Side::Right) if mentions(name, ARM) => Some(BodyPart::RightArm),
        Some(Side::Left) if mentions(name, LEG) => Some(BodyPart::LeftLeg),
        Some(Side::Right) if mentions(name, LEG) => Some(BodyPart::RightLeg),
        _ if mentions(name, HEAD) => Some(BodyPart::Head),
        _ if mentions(name, TORSO) => Some(BodyPart::Torso),
        _ => None,
    }
}

impl Skeleton {
    /// Each joint's name in lower case, without its namespace or a prefix that all but the root
    /// share, so that `Carmen_LeftFoot` is no arm.
    pub(crate) fn bare_names(&self) -> Vec<String> {
        let local = |name: &str| name.rsplit(':').next().unwrap_or(name).to_ascii_lowercase();
        let names: Vec<_> = self.joints().map(|joint| local(joint.name())).collect();
        let last = &names[names.len() - 1];
        let Some(prefix) = last.find(['_', ' ', '|', '.']).map(|separator| &last[..=separator])
        else {
            return names;
        };
        // A lone hand or leg may name every joint after itself; a whole body has a head.
        let shared = names[1..].iter().all(|name| name.starts_with(prefix))
            && names.iter().any(|name| mentions(name.trim_start_matches(prefix), "head neck"));
        names
            .iter()
            .map(|name| name.strip_prefix(prefix).filter(|_| shared).unwrap_or(name).to_owned())
            .collect()
    }

    /// Each joint's body part. It goes by name and [side](Self::sides). A joint whose name says
    /// nothing belongs to the limb or head that it hangs from, so fingers need no special names.
    ///
    /// # Invariants
    ///
    /// - `body_parts_cover_each_joint_once`: the lists from [`Self::joints_in`] share no joint
    ///   and leave none out.
    pub fn body_parts(&self) -> Vec<BodyPart> {
        let mut parts: Vec<BodyPart> = Vec::with_capacity(self.joint_count());
        for ((name, side), parent) in
            self.bare_names().iter().zip(self.sides()).zip(self.parents(Space::Joint))
        {
            let inherited = parent
                .map(|parent| parts[parent])
                .filter(|part| !matches!(part, BodyPart::Torso | BodyPart::Other));
            parts.push(named_part(name, side).or(inherited).unwrap_or(BodyPart::Other));
        }
        parts
    }

    /// The joints of one [body part](Self::body_parts).
    pub fn joints_in(&self, part: BodyPart) -> Vec<JointId> {
        let parts = self.body_parts().into_iter().enumerate();
        parts.filter(|&(_, found)| found == part).map(|(joint, _)| JointId::new(joint)).collect()
    }
}
