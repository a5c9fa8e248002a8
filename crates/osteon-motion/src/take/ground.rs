//! Rigs whose hips hang from a node on the ground.

use osteon_rotation::nalgebra::{Quaternion, UnitQuaternion, Vector3};
use osteon_skeleton::{Affine, Skeleton, Space, Transform};

use super::Take;
use crate::{Array, Error, Stream};

/// A root that keeps a fixed distance of under this share of body size from the hips is the body's.
const ON_THE_BODY: f64 = 0.15;

/// The joints from the root down to the hips.
struct Stem {
    joints: Vec<usize>,
    /// Each other joint that hangs from one above the hips, with that one's place in `joints`.
    branches: Vec<(usize, usize)>,
}

impl Stem {
    /// `None` if the root is the hips.
    fn of(skeleton: &Skeleton) -> Option<Self> {
        let hips = Some(skeleton.body_root().index()).filter(|&hips| hips > 0)?;
        let parents = skeleton.parents(Space::Joint);
        let mut joints: Vec<_> = std::iter::successors(Some(hips), |&at| parents[at]).collect();
        joints.reverse();
        let place = |joint: usize| joints.binary_search(&joint).ok();
        let branches = (0..parents.len())
            .filter(|&joint| place(joint).is_none() && parents[joint] != Some(hips))
            .filter_map(|joint| Some((joint, place(parents[joint]?)?)))
            .collect();
        Some(Self { joints, branches })
    }

    fn world(&self, pose: &[Transform]) -> Vec<Affine> {
        let down = |above: &mut Affine, &joint: &usize| {
            *above = *above * pose[joint].to_affine();
            Some(*above)
        };
        self.joints.iter().scan(Affine::identity(), down).collect()
    }

    /// Changes the translations in `pose`, one per joint, so that only the joints above the hips
    /// move: to where `ground` has them or, with none, to the hips.
    fn rehang(&self, pose: &mut [Transform], ground: Option<&[Transform]>) {
        let (old, last) = (self.world(pose), self.joints.len() - 1);
        for &joint in &self.joints {
            pose[joint].translation = ground.map_or(Vector3::zeros(), |at| at[joint].translation);
        }
        if ground.is_none() {
            pose[0].translation = old[last].translation;
        }
        let new = self.world(pose);
        let local = |place: usize, shift: Vector3<f64>| {
            new[place].linear.try_inverse().unwrap_or_default() * shift
        };
        pose[self.joints[last]].translation +=
            local(last - 1, old[last].translation - new[last].translation);
        for &(joint, place) in &self.branches {
            pose[joint].translation +=
                local(place, old[place].translation - new[place].translation);
        }
    }
}

fn joint_rests(skeleton: &Skeleton) -> Vec<Transform> {
    skeleton.joints().map(|joint| *joint.rest()).collect()
}

impl Take {
    /// The take with the [body's](Skeleton::body_root) path as its `root_pos`. Where the hips hang
    /// from a node on the ground, such as Unreal's `root`, that node rides at the hips instead.
    /// Every joint and rotation is kept, and nothing else moves. Other takes, and those with no
    /// rotations, stay as they are.
    ///
    /// The readers of files do this, so that the trajectory, centering and mirroring are the
    /// body's. [`Self::with_ground_of`] puts the node back.
    ///
    /// # Invariants
    ///
    /// - `rooting_at_the_body_moves_only_the_ground`: `root_pos` becomes the hips' world position,
    ///   every joint but those above them stays, and [`Self::with_ground_of`] undoes it for a
    ///   ground that is still, within 1e-9 at unit scale.
    ///
    /// # Errors
    ///
    /// Those of [`Self::with_positions`].
    pub fn rooted_at_body(&self) -> Result<Self, Error> {
        let Some(stem) = Stem::of(&self.skeleton) else { return Ok(self.clone()) };
        let (rest, count) =
            (self.skeleton.rest_positions(Space::Joint), self.skeleton.joint_count());
        let hips = Vector3::from(rest[stem.joints[stem.joints.len() - 1]]);
        let is_near = (hips - Vector3::from(rest[0])).norm()
            <= ON_THE_BODY * self.skeleton.body_size(rest.as_flattened());
        let rests = joint_rests(&self.skeleton);
        let is_fixed = self.arrays.joint_offset().is_none_or(|offsets| {
            offsets.values::<f64>().as_chunks::<3>().0.chunks(count).all(|frame| {
                stem.joints[1..].iter().all(|&at| Vector3::from(frame[at]) == rests[at].translation)
            })
        });
        if is_near && is_fixed { Ok(self.clone()) } else { self.rehung(&stem, None) }
    }

    /// Undoes [`Self::rooted_at_body`]: the nodes above the hips stay where they rest in `rig`, and
    /// the hips' path goes into `joint_offset`. The take stays as it is unless it is the same tree
    /// as `rig` with other translations down to the hips.
    ///
    /// # Errors
    ///
    /// Those of [`Self::with_positions`].
    pub fn with_ground_of(&self, rig: &Skeleton) -> Result<Self, Error> {
        let stem =
            Stem::of(&self.skeleton).filter(|_| rig.hierarchy_difference(&self.skeleton).is_none());
        let (own, ground) = (joint_rests(&self.skeleton), joint_rests(rig));
        let differs = |&joint: &usize| own[joint].translation != ground[joint].translation;
        match stem.filter(|stem| stem.joints[1..].iter().any(differs)) {
            Some(stem) => self.rehung(&stem, Some(&ground)),
            None => Ok(self.clone()),
        }
    }

    fn rehung(&self, stem: &Stem, ground: Option<&[Transform]>) -> Result<Self, Error> {
        let Some(rotations) = self.arrays.joint_rot() else { return Ok(self.clone()) };
        let (old, rotations) = (joint_rests(&self.skeleton), rotations.quaternions()?);
        let mut rests = old.clone();
        stem.rehang(&mut rests, ground);
        for &joint in &stem.joints {
            rests[joint].translation = ground.unwrap_or(&rests)[joint].translation;
        }

        let (mut pose, count, mut moves) = (old.clone(), old.len(), false);
        let mut root_pos = self.arrays.root_pos().to_vec::<f64>();
        let mut offsets =
            self.with_offsets()?.arrays.require(Stream::JointOffset, "")?.to_vec::<f64>();
        let frames = offsets.as_chunks_mut::<3>().0.chunks_mut(count);
        let turns = rotations.as_chunks::<4>().0.chunks(count);
        for ((root, offsets), turns) in
            root_pos.as_chunks_mut::<3>().0.iter_mut().zip(frames).zip(turns)
        {
            for ((local, offset), &[w, x, y, z]) in pose.iter_mut().zip(&*offsets).zip(turns) {
                local.translation = (*offset).into();
                local.rotation = UnitQuaternion::new_normalize(Quaternion::new(w, x, y, z));
            }
            pose[0].translation = (*root).into();
            stem.rehang(&mut pose, ground);
            *root = pose[0].translation.into();
            for joint in 1..count {
                offsets[joint] = pose[joint].translation.into();
                moves |= pose[joint].translation != rests[joint].translation;
            }
        }

        let mut rest = self.skeleton.rest_pose();
        self.skeleton
            .joint_nodes()
            .iter()
            .zip(rests)
            .for_each(|(node, new)| rest[node.index()] = new);
        let (frames, dtype) = (self.frame_count(), self.arrays.root_pos().dtype());
        let mut arrays =
            (self.arrays.to_builder().root_pos(Array::narrowed(root_pos, [frames, 3], dtype)))
                .without(Stream::JointOffset);
        if moves {
            arrays = arrays.joint_offset(Array::narrowed(offsets, [frames, count, 3], dtype));
        }
        Self::new(self.skeleton.with_rest_pose(&rest)?, arrays.build()?, self.fps)?
            .with_new_positions()
    }
}
