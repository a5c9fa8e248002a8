//! Keeps the head over the hips as the source has it, where two spines bend at other places.

use osteon_skeleton::Role;

use crate::body::Body;
use crate::placed::{Rotation, Vector, arc};
use crate::t_pose::TPose;

/// A lean of up to this many degrees is left, so that like spines keep each joint's own turn.
const LEFT: f64 = 2.0;

/// The joints from the hips to the head, each with its bone in its own axes.
#[derive(Clone, Debug)]
pub(crate) struct Trunk(Vec<(usize, Vector)>);

impl Trunk {
    /// `None` without a head above a spine.
    pub(crate) fn of(body: &Body, pose: &TPose) -> Option<Self> {
        let (hips, head) = (body.find(Role::Hips)?, body.find(Role::Head)?);
        let links = body.above(head).filter(|&node| node >= hips && body.roles[node].is_some());
        let path: Vec<_> = [head].into_iter().chain(links).collect();
        let bone = |pair: &[usize]| {
            let (end, own) = (&pose.world[pair[0]], &pose.world[pair[1]]);
            (pair[1], own.rotation.inverse() * (end.translation - own.translation))
        };
        (path.len() > 2).then(|| Self(path.windows(2).rev().map(bone).collect()))
    }

    /// The hips' own bone, and the way from its end to the head, given each joint's world rotation.
    pub(crate) fn parts(&self, rotation: impl Fn(usize) -> Rotation) -> [Vector; 2] {
        let mut bones = self.0.iter().map(|(joint, bone)| rotation(*joint) * bone);
        [bones.next().unwrap_or_default(), bones.sum()]
    }
}

/// The turn of the spine and neck that brings a trunk of these parts to point along `wanted`.
pub(crate) fn lean([pelvis, back]: [Vector; 2], wanted: &Vector) -> Rotation {
    let whole = pelvis + back;
    let turn = arc(&whole, wanted);
    let excess = turn.angle() - LEFT.to_radians();
    if excess <= 0.0 {
        return Rotation::identity();
    }
    let head = Rotation::new(turn.scaled_axis() * (excess / turn.angle())) * whole;
    arc(&back, &(head - pelvis))
}
