//! Left/right pairs.

mod fit;
mod fitted;
mod markers;
mod mirror;

use std::collections::{HashMap, HashSet};

pub use mirror::Reflection;

use crate::error::check_index;
use crate::{Error, JointId, Skeleton, Space};

/// A side of the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The body's own left.
    Left,
    /// The body's own right.
    Right,
}

osteon_rotation::named_enum!(Side, "side", { Left => "left", Right => "right", });

impl Side {
    /// The side that a name clearly states, in any of [`find_pairs`]' spellings.
    pub fn of_name(name: &str) -> Option<Self> {
        markers::side(name)
    }
}

/// The indices of two joints, nodes or keypoints that mirror each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pair {
    /// The one on the left.
    pub left: usize,
    /// The one on the right.
    pub right: usize,
}

/// Pairs up names that differ only in their side, in the order of each pair's first name.
///
/// | side written as | examples |
/// |---|---|
/// | a word | `LeftArm`, `hand_right`, `mixamorig:LeftFoot` |
/// | a letter set apart | `L_Hip`, `Bip01 L Thigh`, `UpperArm_L`, `arm.l.001`, `lThigh`, `LHip`, `HandL` |
/// | a short form set apart | `Lf_arm` or `Lt_arm`, with `Rt_arm` |
/// | a letter run into a body word | `lfemur`, `handr`; not `lib` and `rib` |
///
/// A namespace (through the last `:`) must match as it stands. A repeated name is never paired,
/// nor is `Bone_L` in a series that has `Bone_K` and `Bone_Q`. Where nearly every name ends in
/// a serial number, as in `LeftHand_011`, that is passed over.
///
/// ```
/// use osteon_skeleton::{Pair, find_pairs};
///
/// let pairs = find_pairs(&["root", "rfemur", "lfemur", "loot"]);
/// assert_eq!(pairs, [Pair { left: 2, right: 1 }]);
/// ```
///
/// # Invariants
///
/// - `pairs_are_disjoint`: whatever the names, no index is in two pairs or on both sides of one.
/// - `sided_names_find_their_partners`: in each spelling above and any order, every left name is
///   paired with its right name and no other name is paired.
pub fn find_pairs(names: &[impl AsRef<str>]) -> Vec<Pair> {
    let names: Vec<_> = names.iter().map(AsRef::as_ref).collect();
    pair_up(&names, &vec![None; names.len()])
}

/// By spelling, then by role, which pairs `Lefthand` with `RightHand`.
pub(crate) fn detect(skeleton: &Skeleton) -> Vec<Pair> {
    let (roles, parents) = (skeleton.roles(), skeleton.parents(Space::Joint));
    let mut pairs = pair_up(&skeleton.names(Space::Joint), &parents);
    let mut partners: Vec<_> = (0..parents.len()).collect();
    pairs.iter().for_each(|pair| partners.swap(pair.left, pair.right));
    let free = |side| {
        roles
            .iter()
            .filter(|&(joint, role)| role.side() == Some(side) && partners[joint] == joint)
            .collect::<Vec<_>>()
    };
    let mut rights: HashMap<_, _> = (free(Side::Right).into_iter())
        .map(|(joint, role)| ((role.mirrored(), parents[joint]), joint))
        .collect();
    for (left, role) in free(Side::Left) {
        if let Some(right) = rights.remove(&(role, parents[left].map(|parent| partners[parent]))) {
            partners.swap(left, right);
            pairs.push(Pair { left, right });
        }
    }
    pairs
}

/// Some exporters end every name with a number of its own, as in `LeftHand_011` and `RightHand_08`.
fn pair_up(names: &[&str], parents: &[Option<usize>]) -> Vec<Pair> {
    let pairs = pair_exactly(names, parents);
    let numbered: Vec<_> = names
        .iter()
        .map(|name| name.rsplit_once('_').filter(|(_, serial)| serial.parse::<u32>().is_ok()))
        .collect();
    let serials: HashSet<_> = numbered.iter().flatten().map(|(_, serial)| serial).collect();
    if !pairs.is_empty() || 4 * serials.len() < 3 * names.len() {
        return pairs;
    }
    let bare =
        numbered.iter().zip(names).map(|(numbered, name)| numbered.map_or(*name, |(bare, _)| bare));
    pair_exactly(&bare.collect::<Vec<_>>(), parents)
}

fn pair_exactly(names: &[&str], parents: &[Option<usize>]) -> Vec<Pair> {
    // A repeated name maps to `None`.
    let mut unique = HashMap::with_capacity(names.len());
    for (index, name) in names.iter().enumerate() {
        unique.entry(*name).and_modify(|seen| *seen = None).or_insert(Some(index));
    }
    let mut partners = vec![None; names.len()];
    let mut pairs = Vec::new();
    for (index, name) in names.iter().enumerate() {
        if partners[index].is_some() || unique[name].is_none() {
            continue;
        }
        let found = markers::candidates(name).into_iter().find_map(|candidate| {
            let other = (*unique.get(candidate.name.as_str())?)?;
            let limbs_match =
                parents[index].zip(parents[other]).is_some_and(|(a, b)| partners[a] == Some(b));
            let lettered = candidate
                .series(name)
                .is_some_and(|series| series.iter().all(|name| unique.contains_key(name.as_str())));
            let accepted =
                partners[other].is_none() && (candidate.certain || limbs_match) && !lettered;
            accepted.then_some((other, candidate.side))
        });
        if let Some((other, side)) = found {
            (partners[index], partners[other]) = (Some(other), Some(index));
            let (left, right) = if side == Side::Left { (index, other) } else { (other, index) };
            pairs.push(Pair { left, right });
        }
    }
    pairs
}

impl Skeleton {
    /// The left/right pairs. In node space the joints' pairs are followed by their end sites',
    /// where both sides have the same number.
    pub fn pairs(&self, space: Space) -> Vec<Pair> {
        if space == Space::Joint {
            return self.pairs.clone();
        }
        let mut end_sites = vec![Vec::new(); self.node_count()];
        for (index, node) in self.nodes().iter().enumerate() {
            if let Some(parent) = node.parent().filter(|_| node.is_end_site()) {
                end_sites[parent.index()].push(index);
            }
        }
        let node = |joint: usize| self.joint_nodes()[joint].index();
        let joints =
            self.pairs.iter().map(|pair| Pair { left: node(pair.left), right: node(pair.right) });
        let tips = joints
            .clone()
            .map(|pair| (&end_sites[pair.left], &end_sites[pair.right]))
            .filter(|(left, right)| left.len() == right.len())
            .flat_map(|(left, right)| {
                left.iter().zip(right).map(|(&left, &right)| Pair { left, right })
            });
        joints.chain(tips).collect()
    }

    /// Each joint's side: from its pair, or else from its name.
    pub fn sides(&self) -> Vec<Option<Side>> {
        let mut sides: Vec<_> = self.joints().map(|joint| markers::side(joint.name())).collect();
        for pair in &self.pairs {
            (sides[pair.left], sides[pair.right]) = (Some(Side::Left), Some(Side::Right));
        }
        sides
    }

    /// Replaces the pairs found by name with these `(left, right)` joints.
    ///
    /// # Errors
    ///
    /// For a joint that does not exist or is given twice.
    pub fn with_pairs(
        mut self,
        pairs: impl IntoIterator<Item = (JointId, JointId)>,
    ) -> Result<Self, Error> {
        let mut taken = vec![false; self.joint_count()];
        self.pairs.clear();
        self.mirror_frames = None;
        for (left, right) in pairs {
            for joint in [left.index(), right.index()] {
                check_index("joint", joint, taken.len())?;
                if std::mem::replace(&mut taken[joint], true) {
                    return Err(Error::PairedTwice {
                        name: self.names(Space::Joint)[joint].to_owned(),
                    });
                }
            }
            self.pairs.push(Pair { left: left.index(), right: right.index() });
        }
        Ok(self)
    }

    /// [`Self::with_pairs`], by name.
    ///
    /// # Errors
    ///
    /// For a name that is unknown, repeated in the skeleton or given twice.
    pub fn with_named_pairs(
        self,
        pairs: &[(impl AsRef<str>, impl AsRef<str>)],
    ) -> Result<Self, Error> {
        let ids = pairs.iter().map(|(left, right)| {
            Ok((self.find_joint(left.as_ref())?, self.find_joint(right.as_ref())?))
        });
        let ids = ids.collect::<Result<Vec<_>, Error>>()?;
        self.with_pairs(ids)
    }
}
