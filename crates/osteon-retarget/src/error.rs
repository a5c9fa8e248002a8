//! Why a motion could not be retargeted.

/// Why a motion could not be retargeted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A rig is not a humanoid, the two do not share their names, and there is no map.
    #[error(
        "the {which} is not a humanoid, so its joints need a map; matched: {}; not matched: {}; joints left over: {}",
        listed(.matched), listed(.missing), listed(.left_over)
    )]
    #[non_exhaustive]
    NotHumanoid {
        /// `source` or `target`.
        which: &'static str,
        /// Each role that was found, with its joint.
        matched: Vec<String>,
        /// What a humanoid has and this rig lacks.
        missing: Vec<String>,
        /// The joints that have no role.
        left_over: Vec<String>,
    },
    /// The map names a joint that is not there.
    #[error(
        "the {which} has no joint `{name}`; a map gives each joint of the target its joint of the source, and the {which} has {}",
        listed(.known)
    )]
    #[non_exhaustive]
    UnknownJoint {
        /// `source` or `target`.
        which: &'static str,
        /// The name in the map.
        name: String,
        /// The joints that there are.
        known: Vec<String>,
    },
    /// The map leaves no joint anything to follow.
    #[error("no joint of the target follows one of the source; map at least one")]
    NothingMapped,
    /// A take is on another skeleton than the retargeter was bound to.
    #[error("the take is on another skeleton than the source: {difference}")]
    #[non_exhaustive]
    OtherSource {
        /// The first difference.
        difference: String,
    },
    /// A pose has a number that is not finite, or the arithmetic overflowed.
    #[error("the pose has a gap, or numbers too large to compute with")]
    NotFinite,
    /// A leg could not be solved.
    #[error(transparent)]
    Ik(#[from] osteon_ik::Error),
    /// An operation on a clip failed.
    #[error(transparent)]
    Motion(#[from] osteon_motion::Error),
    /// An operation on a skeleton failed.
    #[error(transparent)]
    Skeleton(#[from] osteon_skeleton::Error),
}

fn listed(items: &[String]) -> String {
    const SHOWN: usize = 40;
    match items.len() {
        0 => "none".to_owned(),
        1..=SHOWN => items.join(", "),
        count => format!("{} and {} more", items[..SHOWN].join(", "), count - SHOWN),
    }
}
