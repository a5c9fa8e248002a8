//! The one vocabulary of joints: what each is to the body.

mod by_name;
mod by_shape;
mod feet;
mod parts;
mod role;
mod unnamed;
mod words;

use by_shape::Tree;
pub use parts::BodyPart;
pub use role::{Finger, Role};
pub use words::name_words;
pub(crate) use words::{Reading, Term};

use crate::{JointId, Skeleton};

/// The [`Role`] of each joint of a [rig](Skeleton::roles), or of each of a list of
/// [points](Self::of_points). Only a [chain's](Role::is_chain) role is held by several.
///
/// ```
/// use osteon_skeleton::{Role, Roles, Side};
///
/// for name in ["LeftUpLeg", "thigh_l", "upperleg.l", "lThigh", "Bip01 L Thigh", "left_hip"] {
///     assert_eq!(Roles::of_points(&[name]).get(0), Some(Role::Thigh(Side::Left)));
/// }
/// // Beside an ankle, a foot is the ball of the foot.
/// let roles = Roles::of_points(&["left_ankle", "left_foot"]);
/// assert_eq!(roles.find(Role::Toes(Side::Left)), Some(1));
/// ```
#[derive(Clone, Debug)]
pub struct Roles {
    roles: Vec<Option<Role>>,
    pub(crate) readings: Vec<Reading>,
}

impl Roles {
    /// From names alone, in any case, namespace and way of writing a side.
    pub fn of_points(names: &[impl AsRef<str>]) -> Self {
        let readings: Vec<_> = names.iter().map(|name| Reading::of(name.as_ref())).collect();
        Self { roles: by_name::roles(&readings), readings }
    }

    /// The role at `index`; `None` if it has none, or is past the end.
    pub fn get(&self, index: usize) -> Option<Role> {
        *self.roles.get(index)?
    }

    /// The first index that has `role`.
    pub fn find(&self, role: Role) -> Option<usize> {
        self.all(role).next()
    }

    /// Each index that has `role`. On a rig they run from the hips outward.
    pub fn all(&self, role: Role) -> impl Iterator<Item = usize> {
        self.iter().filter(move |(_, own)| *own == role).map(|(index, _)| index)
    }

    /// Each index that has a role, with it.
    pub fn iter(&self) -> impl Iterator<Item = (usize, Role)> {
        self.roles.iter().enumerate().filter_map(|(index, role)| Some((index, (*role)?)))
    }
}

impl Skeleton {
    /// Each joint's role. Names give the first guess, and the tree checks it: a limb is three
    /// joints of one branch with two bones of like length, the hips are where the limbs meet, and
    /// the spine and neck are what lies between the hips and the head. Twist bones, IK controls
    /// and joints that only mark a tip have no role. Where no name tells a limb, a rig that stands
    /// on two legs gets its roles from its rest pose alone.
    ///
    /// # Invariants
    ///
    /// - `roles_ignore_spelling_and_helpers`: a humanoid in any of the usual namings, with any
    ///   joint axes, a ground node, twist bones and IK controls, has the same roles on the same
    ///   joints.
    pub fn roles(&self) -> &Roles {
        self.roles.get_or_init(|| {
            let readings: Vec<_> = self.joints().map(|joint| Reading::of(joint.name())).collect();
            let tree = Tree::new(self);
            let mut roles = by_shape::roles(&tree, &readings);
            if readings.iter().all(|own| own.side.is_none() || own.term.is_none())
                && let Some(guessed) = unnamed::readings(self, &tree)
            {
                roles = by_shape::roles(&tree, &guessed);
            }
            Roles { roles, readings }
        })
    }

    /// The joint that the whole body hangs from: the hips, if every limb and the head are below
    /// them, or else the first joint. Those above it, such as a node on the ground, are no part of
    /// the body.
    pub fn body_root(&self) -> JointId {
        let roles = self.roles();
        let holds_all = |&hips: &usize| {
            let below = Tree::new(self).below(hips);
            roles.iter().all(|(joint, role)| below[joint] || role == Role::Tail)
        };
        JointId::new(roles.find(Role::Hips).filter(|&hips| hips > 0).filter(holds_all).unwrap_or(0))
    }

    /// Whether each joint is part of the body: all but those above or beside a
    /// [body root](Self::body_root) that is not the first joint.
    pub fn body_joints(&self) -> Vec<bool> {
        match self.body_root().index() {
            0 => vec![true; self.joint_count()],
            hips => Tree::new(self).below(hips),
        }
    }
}
