//! The same rotations on other bones.

use std::sync::Arc;

use osteon_rotation::nalgebra::Vector3;
use osteon_skeleton::{Skeleton, Space};

use super::Take;
use crate::{Error, Stream};

/// The summed length of the chains from the root to each of `ends`.
fn reach(skeleton: &Skeleton, ends: &[usize]) -> f64 {
    let mut lengths = Vec::with_capacity(skeleton.joint_count());
    for (joint, parent) in skeleton.joints().zip(skeleton.parents(Space::Joint)) {
        lengths.push(
            parent.map_or(0.0, |parent: usize| lengths[parent] + joint.rest().translation.norm()),
        );
    }
    ends.iter().map(|&joint| lengths[joint]).sum()
}

/// The first bone, of at least the mean length, that points over 45° from its twin.
fn turned_bone<'a>(own: &'a Skeleton, other: &Skeleton) -> Option<&'a str> {
    let offsets = |skeleton: &Skeleton| {
        skeleton.nodes()[1..].iter().map(|node| node.rest().translation).collect::<Vec<_>>()
    };
    let (ours, theirs) = (offsets(own), offsets(other));
    let mean = ours.iter().map(Vector3::norm).sum::<f64>() / ours.len() as f64;
    let bone = ours
        .iter()
        .zip(&theirs)
        .position(|(a, b)| a.norm() >= mean && a.angle(b) > 45f64.to_radians())?;
    Some(own.nodes()[bone + 1].name())
}

impl Take {
    /// The same rotations on the rest pose of `bones`, which must be the same tree with its joint
    /// frames pointing the same way. The root's path is scaled by the ratio of leg lengths, so that
    /// feet do not slide, and raised or lowered so that the [floor](Self::floor_height) stays.
    /// For any other rig, see `osteon-retarget`.
    ///
    /// # Errors
    ///
    /// [`Error::Hierarchy`] for another tree, [`Error::RestPose`] for another rest pose, or
    /// if there are no rotations or the positions have
    /// no declared centering.
    pub fn retarget(&self, bones: &Skeleton) -> Result<Self, Error> {
        if let Some(difference) = self.skeleton.hierarchy_difference(bones) {
            return Err(Error::Hierarchy { difference });
        }
        if let Some(name) = turned_bone(&self.skeleton, bones) {
            return Err(Error::RestPose { bone: name.to_owned() });
        }
        self.arrays.require_joint_rot("retargeting")?;
        if self.arrays.has_positions() {
            self.arrays.require_position_centering("retargeting")?;
        }
        let mut ends: Vec<_> = bones.feet().iter().map(|foot| foot.index()).collect();
        if ends.is_empty() {
            ends.extend(0..bones.joint_count());
        }
        let ratio = Some(reach(bones, &ends) / reach(&self.skeleton, &ends))
            .filter(|ratio| ratio.is_normal())
            .unwrap_or(1.0);

        let skeleton = Arc::new(self.skeleton.with_rest_pose(&bones.rest_pose())?);
        let mut rests = self.skeleton.joints().zip(bones.joints()).enumerate().cycle();
        let arrays = self.arrays.map(|stream, array| match stream {
            Stream::RootPos => array.map_rows(|root: [f64; 3]| root.map(|value| value * ratio)),
            Stream::JointOffset => array.map_rows(|offset: [f64; 3]| match rests.next() {
                Some((1.., (old, new))) => (new.rest().translation
                    + (Vector3::from(offset) - old.rest().translation) * ratio)
                    .into(),
                _ => offset,
            }),
            _ => array.clone(),
        });
        let mut take = Self { skeleton, arrays, fps: self.fps };
        if let Some((old, new)) = self.floor_height()?.zip(take.floor_height()?) {
            let sunk = (self.skeleton.axes().up().vector() * (new - old)).into();
            take.arrays = take
                .arrays
                .to_builder()
                .root_pos(take.arrays.root_pos().shifted(|_| sunk))
                .build()?;
        }
        take.with_new_positions()?.with_fitted_mirror()
    }
}
