//! Which points each node of a rig follows.

use std::collections::HashSet;

use osteon_skeleton::{Node, Skeleton, Space};
use osteon_structure::{distinct_names, match_names};

use crate::Error;

/// Most rigs name a joint after the bone that it starts, and trackers after the place where it is.
/// Each entry has a bone's names, then its place's, where `+` joins points to take the mean of.
const PLACES: [(&str, &str); 10] = [
    ("hips hip pelvis", "pelvis mid_hip spine_base hip"),
    ("*_up_leg *_upper_leg *_thigh", "*_hip"),
    ("*_leg *_lower_leg *_lo_leg *_shin *_calf", "*_knee"),
    ("*_foot", "*_ankle"),
    ("*_toe_base *_toe *_toes *_ball", "*_foot *_big_toe *_foot_index"),
    ("*_shoulder *_clavicle *_collar", "*_collar"),
    ("*_arm *_upper_arm *_up_arm *_shldr", "*_shoulder"),
    ("*_fore_arm *_lower_arm *_lo_arm", "*_elbow"),
    ("*_hand", "*_wrist"),
    ("head", "head left_ear+right_ear nose"),
];
/// The entries whose names are never places too.
const TELLING: [usize; 2] = [1, 7];

/// The first of these names, or sums of names, that is all there.
fn find(names: &str, side: &str, among: &[impl AsRef<str>]) -> Option<Vec<usize>> {
    let parts = |name: &str| {
        name.split('+').map(|part| match_names(&[part.replace('*', side)], among)[0]).collect()
    };
    names.split(' ').find_map(parts)
}

/// The joints that [`PLACES`] decides, if the rig and the points are named in those two ways.
fn by_place(rig: &Skeleton, points: &[String]) -> Vec<(usize, Vec<usize>)> {
    let (joints, sides) = (rig.names(Space::Joint), ["left", "right"]);
    let differs = |side: &str, (bone, place): (&str, &str)| {
        find(bone, side, &joints).is_some()
            && find(bone, side, points).is_none()
            && find(place, side, points).is_some()
    };
    if !sides.iter().any(|side| TELLING.iter().any(|&entry| differs(side, PLACES[entry]))) {
        return Vec::new();
    }
    let on = |side: &str, (bone, place): &(&str, &str)| {
        Some((find(bone, side, &joints)?[0], find(place, side, points).unwrap_or_default()))
    };
    // No two systems number the spine alike, and a joint that shares its parent's place is not
    // where a tracker has its namesake.
    let is_doubtful = |(joint, node): &(usize, &Node)| {
        node.name().to_lowercase().contains("spine")
            || (*joint > 0 && node.rest().translation.norm() == 0.0)
    };
    let doubtful =
        rig.joints().enumerate().filter(is_doubtful).map(|(joint, _)| (joint, Vec::new()));
    sides
        .iter()
        .flat_map(|side| PLACES.iter().filter_map(move |entry| on(side, entry)))
        .chain(doubtful)
        .collect()
}

/// For each node, the points whose mean it follows.
pub(super) fn sources(
    rig: &Skeleton,
    points: &[String],
    mapping: &[(String, Vec<String>)],
) -> Result<Vec<Vec<String>>, Error> {
    let mut sources: Vec<Option<Vec<String>>> = vec![None; rig.node_count()];
    for (joint, found) in by_place(rig, points) {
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
    let by_chance = if is_mapped { 0 } else { rig.joint_count().min(points.len()).div_ceil(4) };
    if matched.len() >= rig.joint_count().min(3).max(by_chance) {
        return Ok(());
    }
    Err(Error::TooFewMatches {
        matched,
        joints: rig.names(Space::Joint).into_iter().map(str::to_owned).collect(),
        points: points.to_vec(),
    })
}
