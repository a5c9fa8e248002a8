//! Rigs that are sized to points, or made from them.

use osteon_skeleton::{Node, Skeleton, Space};
use osteon_structure::{Structure, Summary};

use crate::Error;
use crate::solve::{Matrix, Target, Vector, best_rotation};

/// The length of a leaf's end site, as a part of the bone before it.
const TIP: f64 = 0.2;

/// From `from` to `to`, in each frame in which both are clearly seen.
pub(super) fn bones<'a>(
    from: &'a Target,
    to: &'a Target,
) -> impl Iterator<Item = (usize, Vector)> + 'a {
    (0..from.weights.len()).filter_map(|frame| Some((frame, to.clear(frame)? - from.clear(frame)?)))
}

fn median_length(from: &Target, to: &Target) -> Option<f64> {
    Summary::of(&bones(from, to).map(|(_, bone)| bone.norm()).collect::<Vec<_>>())
        .map(|summary| summary.median)
}

/// The rig's size over the points', along the bones from each node that has a point to the last one
/// above it that has.
pub(super) fn size_ratio(rig: &Skeleton, targets: &[Option<Target>]) -> f64 {
    let (mut above, mut sums) = (vec![None; targets.len()], [0.0; 2]);
    let rest = rig.forward(&rig.stance()).unwrap_or_default();
    for (node, parent) in rig.parents(Space::Node).into_iter().enumerate() {
        above[node] = parent.and_then(|parent| {
            targets[parent].as_ref().map(|target| (parent, target)).or(above[parent])
        });
        let Some(((ancestor, from), to)) = above[node].zip(targets[node].as_ref()) else {
            continue;
        };
        let length = (rest[node].translation - rest[ancestor].translation).norm();
        // Weighted by length, since noise lengthens short bones, and there are many in the hands.
        if let Some(measured) = median_length(from, to) {
            sums = [sums[0] + length * length, sums[1] + length * measured];
        }
    }
    Some(sums[0] / sums[1]).filter(|ratio| ratio.is_normal()).unwrap_or(1.0)
}

/// The rig with the median length for each bone that has a point at both ends.
pub(super) fn resized(rig: &Skeleton, targets: &[Option<Target>]) -> Result<Skeleton, Error> {
    let (rest, mut pose) = (rig.rest_positions(Space::Node), rig.rest_pose::<f64>());
    for edge in rig.graph(Space::Node).edges() {
        let measured = targets[edge.parent]
            .as_ref()
            .zip(targets[edge.child].as_ref())
            .and_then(|(from, to)| median_length(from, to));
        let factor = measured.map(|measured| {
            measured / (Vector::from(rest[edge.child]) - Vector::from(rest[edge.parent])).norm()
        });
        pose[edge.child].translation *= factor.filter(|factor| factor.is_finite()).unwrap_or(1.0);
    }
    Ok(rig.with_rest_pose(&pose)?)
}

/// A frame that has the most points and, among those, stands nearly the tallest but is no outlier.
/// Tall is along the axis on which the points lie furthest from the root, the first, on average.
fn rest_frame(targets: &[&Target]) -> usize {
    let reach: Vector = targets
        .iter()
        .map(|target| bones(targets[0], target).map(|(_, bone)| bone).sum::<Vector>().abs())
        .sum();
    let axis = reach.iamax();
    let score = |frame: usize| {
        let seen: Vec<_> = targets.iter().filter_map(|target| target.clear(frame)).collect();
        (
            seen.len(),
            seen.iter().map(|point| (point[axis] - seen[0][axis]).abs()).sum::<f64>(),
            frame,
        )
    };
    let mut scores: Vec<_> = (0..targets[0].weights.len()).map(score).collect();
    let most = scores.iter().map(|(seen, ..)| *seen).max();
    scores.retain(|(seen, ..)| Some(*seen) == most);
    scores.sort_by(|a, b| a.1.total_cmp(&b.1));
    scores[(scores.len() - 1) * 9 / 10].2
}

/// A joint's bones: at their median lengths, turned as they are in `frame`, and in their mean
/// arrangement if there are several. `None` for one whose ends are never seen together.
fn arrangement(joint: &Target, children: &[&Target], frame: usize) -> Vec<Option<Vector>> {
    let nearest = |child: &&Target| {
        bones(joint, child).min_by_key(|(own, _)| own.abs_diff(frame)).map(|(_, bone)| bone)
    };
    let mut shape: Vec<_> = children.iter().map(nearest).collect();
    for _ in 0..if children.len() > 1 { 2 } else { 0 } {
        let mut sum: Vec<_> = shape.iter().map(|bone| bone.unwrap_or_default()).collect();
        for frame in 0..joint.weights.len() {
            let Some(seen) = children
                .iter()
                .map(|child| Some(child.clear(frame)? - joint.clear(frame)?))
                .collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            let (turn, _) = best_rotation(
                &shape
                    .iter()
                    .zip(&seen)
                    .map(|(rest, bone)| rest.unwrap_or_default() * bone.transpose())
                    .sum::<Matrix>(),
            );
            sum.iter_mut().zip(seen).for_each(|(sum, bone)| *sum += turn * bone);
        }
        shape.iter_mut().zip(sum).for_each(|(bone, sum)| *bone = bone.map(|_| sum));
    }
    let sized = |(bone, child): (Option<Vector>, &&Target)| {
        Some(bone?.try_normalize(0.0).unwrap_or_else(Vector::y) * median_length(joint, child)?)
    };
    shape.into_iter().zip(children).map(sized).collect()
}

/// The rig of a structure's tree. `targets` has one for each of its points.
pub(super) fn of_structure(
    structure: &Structure,
    targets: &[Option<Target>],
) -> Result<Skeleton, Error> {
    let (names, tree) = (structure.points(), structure.tree()?);
    let root = names.iter().position(|name| Some(name.as_str()) == structure.root()).unwrap_or(0);
    let unseen = |point: usize| Error::Unplaced { point: names[point].clone() };
    // What hangs from a point that is never seen hangs from the last one above it that is.
    let (mut children, mut holder) =
        (vec![Vec::new(); names.len()], (0..names.len()).collect::<Vec<_>>());
    for branch in &tree {
        match &targets[branch.child] {
            Some(target) => children[holder[branch.parent]].push((branch.child, target)),
            None => holder[branch.child] = holder[branch.parent],
        }
    }
    let root_target = targets[root]
        .as_ref()
        .filter(|_| !children[root].is_empty())
        .ok_or_else(|| unseen(root))?;
    let frame =
        rest_frame(&[root_target].into_iter().chain(targets.iter().flatten()).collect::<Vec<_>>());

    let (mut nodes, mut joints, mut pending) =
        (Vec::new(), vec![None; names.len()], vec![(root, root_target, None, Vector::zeros())]);
    for joint in 0.. {
        let Some((point, target, parent, offset)) = pending.pop() else { break };
        let node = nodes.len();
        nodes.push(Node::joint(&names[point], parent, <[f64; 3]>::from(offset)));
        nodes.extend(
            children[point].is_empty().then(|| {
                Node::end_site(format!("{}_end", names[point]), node, (offset * TIP).into())
            }),
        );
        joints[point] = Some(osteon_skeleton::JointId::new(joint));
        let bones = arrangement(
            target,
            &children[point].iter().map(|(_, target)| *target).collect::<Vec<_>>(),
            frame,
        );
        for (&(child, target), bone) in children[point].iter().zip(bones).rev() {
            pending.push((child, target, Some(node), bone.ok_or_else(|| unseen(child))?));
        }
    }
    let pairs =
        structure.pairs().into_iter().filter_map(|pair| joints[pair.left].zip(joints[pair.right]));
    Ok(Skeleton::new(nodes)?.with_pairs(pairs)?)
}
