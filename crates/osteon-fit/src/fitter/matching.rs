//! Which points each node of a rig follows.

use std::collections::HashSet;

use osteon_motion::{Skeleton, Space};
use osteon_structure::match_names;

use crate::Error;

/// Mixamo and CMU name a joint after the bone that it starts, and trackers after the place where it is.
const PLACES: [(&str, &[&str]); 10] = [
    ("Hips", &["pelvis", "mid_hip", "spine_base", "hip"]),
    ("*_up_leg", &["*_hip"]),
    ("*_leg", &["*_knee"]),
    ("*_foot", &["*_ankle"]),
    ("*_toe_base", &["*_foot", "*_big_toe", "*_foot_index"]),
    ("*_toe", &["*_foot", "*_big_toe", "*_foot_index"]),
    ("*_shoulder", &["*_collar"]),
    ("*_arm", &["*_shoulder"]),
    ("*_fore_arm", &["*_elbow"]),
    ("*_hand", &["*_wrist"]),
];

fn find(name: &str, among: &[impl AsRef<str>]) -> Option<usize> {
    match_names(&[name], among)[0]
}

/// The nodes that [`PLACES`] decides, if the rig and the points are named in those two ways.
fn by_place(nodes: &[&str], points: &[String]) -> Vec<(usize, Option<usize>)> {
    let differs = |bone: &str, place: &str| {
        find(bone, nodes).is_some() && find(bone, points).is_none() && find(place, points).is_some()
    };
    if !["left", "right"].iter().any(|side| {
        differs(&format!("{side}_fore_arm"), &format!("{side}_elbow"))
            || differs(&format!("{side}_up_leg"), &format!("{side}_hip"))
    }) {
        return Vec::new();
    }
    let on = |side: &str, (bone, places): &(&str, &[&str])| {
        Some((
            find(&bone.replace('*', side), nodes)?,
            places.iter().find_map(|place| find(&place.replace('*', side), points)),
        ))
    };
    ["left", "right"]
        .iter()
        .flat_map(|side| PLACES.iter().filter_map(move |entry| on(side, entry)))
        .collect()
}

/// For each node, the points whose mean it follows.
pub(super) fn sources(
    rig: &Skeleton,
    points: &[String],
    mapping: &[(String, Vec<String>)],
) -> Result<Vec<Vec<String>>, Error> {
    let nodes = rig.names(Space::Node);
    let mut sources: Vec<Option<Vec<String>>> = vec![None; nodes.len()];
    for (node, point) in by_place(&nodes, points) {
        sources[node] = Some(point.map(|point| points[point].clone()).into_iter().collect());
    }
    for (joint, wanted) in mapping {
        if let Some(point) = wanted.iter().find(|point| !points.contains(point)) {
            return Err(Error::NoSuchPoint { name: point.clone(), known: points.to_vec() });
        }
        sources[rig.find_node(joint)?.index()] = Some(wanted.clone());
    }
    let taken: HashSet<_> = sources.iter().flatten().flatten().cloned().collect();
    let free: Vec<_> = points.iter().filter(|point| !taken.contains(*point)).collect();
    // As a table of the rig's own positions would name them.
    let mut names = osteon_structure::distinct_names(&nodes);
    let joints = osteon_structure::distinct_names(&rig.names(Space::Joint));
    rig.joint_nodes().iter().zip(joints).for_each(|(node, name)| names[node.index()] = name);
    let by_name = match_names(&names, &free)
        .into_iter()
        .map(|point| point.map(|point| free[point].clone()).into_iter().collect());
    Ok(sources.into_iter().zip(by_name).map(|(given, named)| given.unwrap_or(named)).collect())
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
