//! A first rotation for each joint, from the root outward and over the whole clip at once.

use super::joint::Joint;
use super::series::bridged;
use super::{Model, Quality, Rotation, Solution, Target, Vector};

pub(super) fn start(
    model: &Model,
    targets: &[Option<Target>],
    frames: usize,
    quality: Quality,
) -> Solution {
    let count = model.nodes.len();
    let mut solution =
        Solution { root: Vec::new(), rotations: vec![Rotation::identity(); frames * count] };
    // Each node's world rotations and positions, until its last child has used them.
    let mut world: Vec<(Vec<Rotation>, Vec<Vector>)> = vec![Default::default(); count];
    world[0].0 = vec![Rotation::identity(); frames];
    for (node, part) in model.nodes.iter().enumerate() {
        let (joint, (parents, parent_positions)) =
            (Joint::new(model, targets, node), &world[part.parent]);
        let mut positions: Vec<_> = parents
            .iter()
            .zip(parent_positions)
            .map(|(turn, at)| at + turn * part.offset)
            .collect();
        let seen = |frame: usize| targets[node].as_ref().and_then(|target| target.clear(frame));
        let origins: Vec<_> =
            (0..frames).map(|frame| seen(frame).or(positions.get(frame).copied())).collect();
        let mut local =
            bridged(&joint.rotations(parents, &origins, quality), part.rest, |from, to, share| {
                from.try_slerp(&to, share, 1e-9).unwrap_or(from)
            });
        local.iter_mut().for_each(|rotation| *rotation = part.clamp(*rotation));
        if node == 0 {
            let known: Vec<_> = (0..frames)
                .map(|frame| seen(frame).or_else(|| joint.root_position(frame, &local[frame])))
                .collect();
            positions = bridged(&known, part.offset, |from, to, share| from.lerp(&to, share));
            solution.root.clone_from(&positions);
        }
        let turned = parents.iter().zip(&local).map(|(parent, local)| parent * local).collect();
        solution
            .rotations
            .iter_mut()
            .skip(node)
            .step_by(count)
            .zip(local)
            .for_each(|(slot, rotation)| *slot = rotation);
        if model.nodes[part.parent].children.last() == Some(&node) {
            world[part.parent] = Default::default();
        }
        if !part.children.is_empty() {
            world[node] = (turned, positions);
        }
    }
    solution
}
