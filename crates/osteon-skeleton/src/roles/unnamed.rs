//! Finds the limbs of a humanoid whose names say nothing, such as `joint12`, from its rest pose.

use nalgebra::Vector3;

use super::by_shape::Tree;
use super::words::{Reading, Term};
use crate::{Side, Skeleton, Space};

/// Twin branches differ in length by less than this share.
const ALIKE: f64 = 0.1;
/// A joint with more children than this is no trunk's.
const MOST_CHILDREN: usize = 8;

/// The readings that `arm_L`, `leg_R` and so on would give, if the rig has two pairs of long twin
/// branches and stands on the pair nearer its root, with its feet pointing forward.
pub(super) fn readings(skeleton: &Skeleton, tree: &Tree) -> Option<Vec<Reading>> {
    let count = tree.parents.len();
    let (mut sizes, mut tips) = (vec![1usize; count], (0..count).collect::<Vec<_>>());
    for (joint, parent) in (0..count).rev().filter_map(|joint| Some((joint, tree.parents[joint]?)))
    {
        sizes[parent] += sizes[joint];
        if tree.reach[tips[joint]] > tree.reach[tips[parent]] {
            tips[parent] = tips[joint];
        }
    }
    let mut twins = Vec::new();
    for (fork, children) in
        tree.children.iter().enumerate().filter(|(_, it)| it.len() <= MOST_CHILDREN)
    {
        let length = |child: usize| tree.reach[tips[child]] - tree.reach[fork];
        for (place, &a) in children.iter().enumerate() {
            let is_twin = |&&b: &&usize| {
                sizes[a] == sizes[b]
                    && sizes[a] >= 3
                    && (length(a) - length(b)).abs() < ALIKE * length(a)
            };
            twins.extend(
                children[place + 1..].iter().find(is_twin).map(|&b| (length(a), fork, [a, b])),
            );
        }
    }
    twins.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut limbs = *twins.first_chunk::<2>()?;
    limbs.sort_by_key(|&(_, fork, _)| tree.upward(fork).count());
    let ([(length, hips, legs), (_, chest, arms)], rest) = (limbs, skeleton.rest_points());

    let up = (rest[chest] - rest[hips]).try_normalize(0.0)?;
    let (nodes, parents) = (skeleton.rest_positions(Space::Node), skeleton.parents(Space::Node));
    let toe = |leg: usize| {
        let last = skeleton.joint_nodes()[tips[leg]].index();
        Vector3::from(
            nodes[parents.iter().position(|parent| *parent == Some(last)).unwrap_or(last)],
        )
    };
    // A foot reaches further forward from its knee than the leg leans.
    let ahead: Vector3<f64> =
        legs.iter().map(|&leg| toe(leg) - rest[leg]).sum::<Vector3<f64>>() / 2.0;
    let left = up.cross(&ahead);
    let across = |[a, b]: [usize; 2]| {
        (rest[tips[a]] - rest[tips[b]]).try_normalize(0.0).map(|it| it.dot(&left))
    };
    let is_clear = |pair| across(pair).is_some_and(|across| across.abs() > 0.03 * length);
    if ahead.dot(&up) > -0.6 * length || !is_clear(legs) || !is_clear(arms) {
        return None;
    }
    let mut readings = vec![Reading::default(); count];
    for (pair, term) in [(legs, Term::Leg), (arms, Term::Arm)] {
        let sides =
            if across(pair)? > 0.0 { [Side::Left, Side::Right] } else { [Side::Right, Side::Left] };
        for (top, side) in pair.into_iter().zip(sides) {
            let own = Reading { side: Some(side), term: Some(term), ..Reading::default() };
            readings
                .iter_mut()
                .zip(tree.below(top))
                .filter(|(_, is_below)| *is_below)
                .for_each(|(it, _)| *it = own);
        }
    }
    Some(readings)
}
