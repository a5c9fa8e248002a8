//! From a take to a clip for a character's own nodes.
//!
//! A take may have an added root, other rest translations and no scale, so its local transforms
//! need not be the character's. Its world positions and rotations are what is copied.

use std::sync::Arc;

use osteon_anim::{Clip, Curve, Track, Wrap};
use osteon_motion::{Take, checked_len};
use osteon_rotation::nalgebra::{Quaternion, UnitQuaternion, Vector3};
use osteon_rotation::to_wxyz;
use osteon_skeleton::{Affine, NodeId, Skeleton, Space, Transform};

use crate::{Error, Warning};

/// Translations and scales that differ by less than this share are equal but for rounding.
const NOISE: f64 = 1e-6;

/// The take's joint for each node of `rig`.
fn matches(rig: &Skeleton, take: &Skeleton) -> Vec<Option<usize>> {
    // Names may repeat, so a take of this very rig is matched by place.
    let (own, theirs) = (rig.names(Space::Node), take.names(Space::Node));
    let added = theirs.ends_with(&own).then(|| theirs.len() - own.len());
    let joint = |(index, name): (usize, &&str)| {
        let found = || take.find_node(name).ok().map(|node| node.index());
        let joint = take.node_joints()[added.map(|added| index + added).or_else(found)?]?;
        rig.node_joints()[index].map(|_| joint.index())
    };
    own.iter().enumerate().map(joint).collect()
}

/// How many times longer the take's bones are than those of `pose`, as a median.
fn growth(
    rig: &Skeleton,
    pose: &[Transform],
    joints: &[Option<usize>],
    positions: &[[f64; 3]],
) -> Result<f64, Error> {
    let world = rig.forward(pose)?;
    let ratio = |node: usize| {
        let parent = rig.nodes()[node].parent()?.index();
        let [from, to] = [joints[parent]?, joints[node]?].map(|it| Vector3::from(positions[it]));
        let ratio =
            (to - from).norm() / (world[node].translation - world[parent].translation).norm();
        ratio.is_normal().then_some(ratio)
    };
    let mut ratios: Vec<_> = (0..joints.len()).filter_map(ratio).collect();
    ratios.sort_by(f64::total_cmp);
    Ok(ratios.get(ratios.len() / 2).copied().filter(|it| (it - 1.0).abs() > 1e-4).unwrap_or(1.0))
}

/// `old` is the clip that it replaces, whose scales it keeps, from `start` on if it is only a part.
pub(super) fn clip(
    rig: &Skeleton,
    old: Option<&Clip>,
    start: Option<f64>,
    name: &str,
    take: &Take,
    warnings: &mut Vec<Warning>,
) -> Result<Clip, Error> {
    let (joints, frames) = (matches(rig, take.skeleton()), take.frame_count());
    if joints.iter().all(Option::is_none) || frames == 0 {
        let problem = "it has no frames, or none of the character's joints; retarget it first";
        return Err(Error::Unwritable { what: format!("the take `{name}`"), problem });
    }
    let mut unused: Vec<_> = take.skeleton().names(Space::Joint).into_iter().map(Some).collect();
    joints.iter().flatten().for_each(|&joint| unused[joint] = None);
    // What an added root does is in the world transforms below it.
    let names: Vec<_> = unused.into_iter().skip(1).flatten().map(str::to_owned).collect();
    warnings
        .extend((!names.is_empty()).then(|| Warning::TracksIgnored { clip: name.into(), names }));

    checked_len(&[frames, rig.node_count(), 10])?;
    let (parents, count) = (take.skeleton().parents(Space::Joint), take.skeleton().joint_count());
    let rotations = take.arrays().require_joint_rot("animating a character")?.quaternions()?;
    let positions = take.world_positions(Space::Joint)?.to_vec::<f64>();
    let (rotations, positions) = (rotations.as_chunks().0, positions.as_chunks().0);
    let own_pose = |frame: usize| match old {
        Some(old) => {
            let part = frame as f64 / (frames - 1).max(1) as f64;
            let time = start.map_or(part * old.duration(), |start| start + part * take.duration());
            old.pose(rig, time, Wrap::Clamp)
        }
        None => Ok(rig.rest_pose()),
    };
    let growth = growth(rig, &own_pose(0)?, &joints, positions)?;

    let mut poses = Vec::with_capacity(frames * rig.node_count());
    for (frame, (rotations, positions)) in
        rotations.chunks(count).zip(positions.chunks(count)).enumerate()
    {
        let mut wanted: Vec<UnitQuaternion<f64>> = Vec::with_capacity(count);
        for (&[w, x, y, z], parent) in rotations.iter().zip(&parents) {
            let local = UnitQuaternion::new_unchecked(Quaternion::new(w, x, y, z));
            wanted.push(parent.map_or(local, |parent| wanted[parent] * local));
        }
        let mut world: Vec<(Affine, UnitQuaternion<f64>)> = Vec::with_capacity(joints.len());
        for ((node, joint), mut local) in rig.nodes().iter().zip(&joints).zip(own_pose(frame)?) {
            let top = (Affine::identity(), UnitQuaternion::identity());
            let (parent, turn) = node.parent().map_or(top, |parent| world[parent.index()]);
            local.scale *= if node.parent().is_none() { growth } else { 1.0 };
            if let Some(joint) = *joint {
                local.rotation = turn.inverse() * wanted[joint];
                // Under a node that is scaled to nothing, any translation will do.
                if let Some(inverse) = parent.inverse() {
                    local.translation = inverse.apply(&positions[joint].into());
                }
            }
            world.push((parent * local.to_affine(), turn * local.rotation));
            poses.push(local);
        }
    }
    let times: Arc<[f64]> = (0..frames).map(|frame| frame as f64 / take.fps()).collect();
    let animated = rig.joint_nodes().iter().map(|&node| track(rig, node, &times, &poses));
    Ok(Clip::new(name, take.duration(), animated.collect::<Result<Vec<_>, _>>()?)?
        .with_fps(take.fps())?)
}

/// A node's rotations, with its translations and scales if they leave their rest.
fn track(
    rig: &Skeleton,
    node: NodeId,
    times: &Arc<[f64]>,
    poses: &[Transform],
) -> Result<Track, Error> {
    let rest = rig.nodes()[node.index()].rest();
    let locals = poses[node.index()..].iter().step_by(rig.node_count());
    let curve = |part: fn(&Transform) -> Vector3<f64>| {
        let is_near = |to: Vector3<f64>| {
            locals.clone().all(|local| (part(local) - to).norm() <= NOISE * to.norm() + 1e-12)
        };
        match part(&poses[node.index()]) {
            _ if is_near(part(rest)) => Ok(None),
            first if is_near(first) => Curve::constant(first.into()).map(Some),
            _ => {
                let values: Vec<[f64; 3]> = locals.clone().map(|it| part(it).into()).collect();
                Curve::linear(times.clone(), values).map(Some)
            }
        }
    };
    let mut last = rest.rotation;
    let unflipped = locals.clone().map(|local| {
        let sign = last.dot(&local.rotation).signum();
        last = UnitQuaternion::new_unchecked(local.rotation.into_inner() * sign);
        to_wxyz(&last)
    });
    Ok(Track::for_node(rig, node)?
        .with_rotation(Curve::linear(times.clone(), unflipped.collect::<Vec<_>>())?)
        .with_translation(curve(|local| local.translation)?)
        .with_scale(curve(|local| local.scale)?))
}
