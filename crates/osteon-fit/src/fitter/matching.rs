//! Which points each node of a rig follows.

use std::collections::HashSet;

use osteon_skeleton::{Role, Roles, Side, Skeleton, Space};
use osteon_structure::{distinct_names, match_names};

use crate::Error;

/// The joints that their roles decide, if the rig and the points call a limb by other words.
fn by_role(rig: &Skeleton, points: &[String]) -> Vec<(usize, Vec<usize>)> {
    let (own, theirs) = (rig.roles(), Roles::of_points(points));
    let by_name = match_names(&rig.names(Space::Joint), points);
    let differs = |(joint, role): (usize, Role)| {
        matches!(role, Role::Thigh(_) | Role::Shin(_) | Role::UpperArm(_) | Role::Forearm(_))
            && theirs.find(role).is_some()
            && by_name[joint].is_none()
    };
    if !own.iter().any(differs) {
        return Vec::new();
    }
    let all = |roles: &[Role]| roles.iter().map(|&role| theirs.find(role)).collect::<Option<_>>();
    let ears = [Role::Ear(Side::Left), Role::Ear(Side::Right)];
    let follow = |(joint, role): (usize, Role)| {
        let node = &rig.nodes()[rig.joint_nodes()[joint].index()];
        let points = match role {
            Role::Head => all(&[role]).or_else(|| all(&ears)).or_else(|| all(&[Role::Nose])),
            Role::Hips => all(&[role]),
            // No two systems number the spine alike, and a joint that shares its parent's place is
            // not where a tracker has its namesake.
            Role::Spine if node.name().to_lowercase().contains("spine") => None,
            _ if node.rest().translation.norm() == 0.0 => None,
            _ if role.is_chain() => return None,
            _ => all(&[role]),
        };
        Some((joint, points.unwrap_or_default()))
    };
    own.iter().filter_map(follow).collect()
}

/// For each node, the points whose mean it follows.
pub(super) fn sources(
    rig: &Skeleton,
    points: &[String],
    mapping: &[(String, Vec<String>)],
) -> Result<Vec<Vec<String>>, Error> {
    let mut sources: Vec<Option<Vec<String>>> = vec![None; rig.node_count()];
    for (joint, found) in by_role(rig, points) {
        sources[rig.joint_nodes()[joint].index()] =
            Some(found.into_iter().map(|point| points[point].clone()).collect());
    }
    for (joint, wanted) in mapping {
        if let Some(point) = wanted.iter().find(|point| !points.contains(point)) {
            return Err(Error::UnknownPoint { name: point.clone(), known: points.to_vec() });
        }
        let respelled = |error| {
            match_names(&[joint], &rig.names(Space::Joint))[0]
                .map(|joint| rig.joint_nodes()[joint])
                .ok_or(error)
        };
        sources[rig.find_node(joint).or_else(respelled)?.index()] = Some(wanted.clone());
    }
    // Joints first, since an end site is named after its joint. Repeats are numbered as in a table.
    for space in [Space::Joint, Space::Node] {
        let taken: HashSet<_> = sources.iter().flatten().flatten().cloned().collect();
        let free: Vec<_> = points.iter().filter(|point| !taken.contains(*point)).collect();
        for (index, point) in
            match_names(&distinct_names(&rig.names(space)), &free).into_iter().enumerate()
        {
            let node = if space == Space::Joint { rig.joint_nodes()[index].index() } else { index };
            sources[node].get_or_insert_with(|| {
                point.map(|point| free[point].clone()).into_iter().collect()
            });
        }
    }
    Ok(sources.into_iter().map(Option::unwrap_or_default).collect())
}

/// Refuses a match that is too thin to be meant.
pub(super) fn check_count(
    rig: &Skeleton,
    is_matched: impl Fn(usize) -> bool,
    points: &[String],
    is_mapped: bool,
) -> Result<(), Error> {
    let matched: Vec<_> = (0..rig.node_count())
        .filter(|&node| is_matched(node))
        .map(|node| rig.nodes()[node].name().to_owned())
        .collect();
    // Two vocabularies share a few words, such as `Neck` and `Head`, by chance.
    let by_chance =
        if is_mapped { 0 } else { rig.joint_count().min(points.len()).div_ceil(4).min(8) };
    if matched.len() >= rig.joint_count().min(3).max(by_chance) {
        return Ok(());
    }
    Err(Error::TooFewMatches {
        matched,
        joints: rig.names(Space::Joint).into_iter().map(str::to_owned).collect(),
        points: points.to_vec(),
    })
}
