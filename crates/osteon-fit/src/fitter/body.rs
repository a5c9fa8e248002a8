//! Fitting the body alone, where it hangs from a node on the ground.

use osteon_motion::{Array, MotionArrays, Take};
use osteon_rotation::{Representation, make_continuous, to_wxyz};
use osteon_skeleton::{Skeleton, Space};
use osteon_structure::Summary;

use super::rig::bones;
use crate::Error;
use crate::solve::{Model, Rotation, Solution, Target};

/// The rig [rooted at its body](Take::rooted_at_body), and the node that the fit starts from: the
/// hips, unless the root is a bone of the body too.
pub(super) fn of(rig: &Skeleton) -> Result<(Skeleton, usize), Error> {
    let hips = rig.joint_nodes()[rig.body_root().index()].index();
    if hips == 0 || rig.roots().count() > 1 {
        return Ok((rig.clone(), 0));
    }
    let still = animated(rig.clone(), Vec::new(), Vec::new(), 1.0)?.rooted_at_body()?;
    let rest = still.skeleton().rest_positions(Space::Node);
    Ok((Skeleton::clone(still.skeleton()), if rest[hips] == rest[0] { hips } else { 0 }))
}

fn animated(rig: Skeleton, root: Vec<[f64; 3]>, turns: Vec<f64>, fps: f64) -> Result<Take, Error> {
    let turns = Array::new(turns, [root.len(), rig.joint_count(), 4])?;
    let arrays =
        MotionArrays::builder().root_pos(root).joint_rot(turns, Representation::Quaternion);
    Ok(Take::new(rig, arrays.build()?, fps)?)
}

/// The solution on the whole of `rig`. The nodes that the model lacks rest.
pub(super) fn take(
    rig: Skeleton,
    model: &Model,
    solution: Solution,
    fps: f64,
) -> Result<Take, Error> {
    let nodes: Vec<_> = model.rig_nodes().collect();
    let mut pose: Vec<_> = rig.nodes().iter().map(|node| node.rest().rotation).collect();
    let parent = |node: &usize| rig.nodes()[*node].parent().map(|parent| parent.index());
    let above = std::iter::successors(parent(&nodes[0]), parent)
        .fold(Rotation::identity(), |below, node| pose[node] * below);
    let mut turns = Vec::with_capacity(solution.root.len() * rig.joint_count() * 4);
    for frame in solution.rotations.chunks(nodes.len()) {
        nodes.iter().zip(frame).for_each(|(&node, rotation)| pose[node] = *rotation);
        pose[nodes[0]] = above.inverse() * frame[0];
        turns.extend(rig.joint_nodes().iter().flat_map(|node| to_wxyz(&pose[node.index()])));
    }
    if !turns.iter().chain(solution.root.iter().flatten()).all(|value| value.is_finite()) {
        return Err(Error::TooLarge);
    }
    make_continuous(&mut turns, rig.joint_count()).map_err(osteon_motion::Error::from)?;
    animated(rig, solution.root.into_iter().map(Into::into).collect(), turns, fps)
}

/// Forgets the points of the nodes that the body travels away from, such as a root that stays on
/// the ground.
pub(super) fn drop_ground(rig: &Skeleton, targets: &mut [Option<Target>]) -> Result<(), Error> {
    const TIMES_USUAL: f64 = 5.0;
    let parents = rig.parents(Space::Node);
    let spread = |(node, parent): (usize, &Option<usize>)| {
        let lengths: Vec<_> = bones(targets[(*parent)?].as_ref()?, targets[node].as_ref()?)
            .map(|(_, bone)| bone.norm())
            .collect();
        Summary::of(&lengths).and_then(|lengths| Some((lengths.std?, lengths.median)))
    };
    let spreads: Vec<_> = parents.iter().enumerate().map(spread).collect();
    let usual = Summary::of(&spreads.iter().flatten().map(|(sd, _)| *sd).collect::<Vec<_>>())
        .map_or(0.0, |spreads| spreads.median);
    let first_fork = (0..parents.len())
        .find(|&node| {
            parents.iter().filter(|parent| **parent == Some(node)).count() != 1 || node >= 4
        })
        .unwrap_or(0);
    let stretches = |&node: &usize| {
        spreads[node].is_some_and(|(sd, length)| sd > (TIMES_USUAL * usual).max(0.01 * length))
    };
    if let Some(body) = (1..=first_fork).rfind(stretches) {
        targets[..body].fill(None);
    }
    if of(rig)?.1 > 0 {
        let outside =
            rig.joint_nodes().iter().zip(rig.body_joints()).filter(|(_, is_body)| !is_body);
        outside.for_each(|(node, _)| targets[node.index()] = None);
    }
    Ok(())
}
