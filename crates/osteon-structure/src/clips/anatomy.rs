//! The edges, pairs and root of keypoints: from a structure, or else from their names.

use std::collections::{HashMap, VecDeque};

use osteon_motion::KeypointSet;
use osteon_skeleton::{Pair, Role, Roles, Side, name_words};

use crate::{Error, Structure};

/// The set of points that have only names, and the vertices whose mean is the root. There are edges
/// only if the names join every point up.
pub(super) fn from_names(names: &[&String]) -> Result<(KeypointSet, Vec<usize>), Error> {
    let roles = Roles::of_points(names);
    // Kinect has a hand beyond the wrist, and the middle of the shoulders for a neck.
    let alone = |name: &String| {
        let is_neck =
            name_words(name).contains(&"shoulder".to_owned()) && Side::of_name(name).is_none();
        Roles::of_points(&[name]).get(0).or(is_neck.then_some(Role::Neck))
    };
    let loose: Vec<_> =
        (0..names.len()).map(|vertex| roles.get(vertex).or_else(|| alone(names[vertex]))).collect();
    let last =
        |role: Role, before: usize| loose[..before].iter().rposition(|own| *own == Some(role));
    let parent = |vertex: usize| {
        let role = loose[vertex]?;
        last(role, vertex)
            .or_else(|| above(role).into_iter().find_map(|role| last(role, names.len())))
    };
    let mut edges: Vec<_> =
        (0..names.len()).filter_map(|vertex| Some((vertex, parent(vertex)?))).collect();
    if edges.len() + 1 != names.len() {
        edges.clear();
    }
    let set = KeypointSet::new(names.iter().copied(), edges)?;
    let thighs = [Side::Left, Side::Right].map(|side| roles.find(Role::Thigh(side)));
    Ok(match (roles.find(Role::Hips), thighs) {
        (Some(hips), _) => (set.with_root(names[hips]), vec![hips]),
        (_, [Some(left), Some(right)]) => (set.with_root("mid_hip"), vec![left, right]),
        _ => (set, Vec::new()),
    })
}

/// The roles that a point may hang from, nearest first.
fn above(role: Role) -> Vec<Role> {
    match role {
        Role::Spine | Role::Tail => vec![Role::Hips],
        Role::Neck => vec![Role::Spine, Role::Hips],
        Role::Head | Role::Nose => {
            vec![Role::Head, Role::Neck, Role::Spine].into_iter().filter(|up| *up != role).collect()
        }
        Role::Eye(_) => vec![Role::Nose, Role::Head],
        Role::Ear(side) => vec![Role::Eye(side), Role::Head, Role::Nose],
        Role::Collar(_) => vec![Role::Spine, Role::Neck],
        Role::UpperArm(side) => vec![Role::Collar(side), Role::Neck, Role::Spine, Role::Nose],
        Role::Forearm(side) => vec![Role::UpperArm(side)],
        Role::Hand(side) => vec![Role::Forearm(side)],
        Role::Finger(side, _) => vec![Role::Hand(side)],
        Role::Thigh(side) => vec![Role::Hips, Role::UpperArm(side)],
        Role::Shin(side) => vec![Role::Thigh(side)],
        Role::Foot(side) => vec![Role::Shin(side)],
        Role::Heel(side) | Role::Toes(side) => vec![Role::Foot(side)],
        _ => Vec::new(),
    }
}

/// The set of these of a structure's points, and the vertices whose mean is the root.
pub(super) fn from_structure(
    structure: &Structure,
    names: &[&String],
) -> Result<(KeypointSet, Vec<usize>), Error> {
    let vertices: HashMap<_, _> = names.iter().map(|name| name.as_str()).zip(0..).collect();
    let midpoints: HashMap<_, _> =
        structure.midpoints().iter().map(|midpoint| (midpoint.name(), midpoint.of())).collect();
    let sources = |name: &str| -> Option<Vec<usize>> {
        vertices.get(name).map(|&vertex| vec![vertex]).or_else(|| {
            midpoints
                .get(name)?
                .iter()
                .map(|source| vertices.get(source.as_str()).copied())
                .collect()
        })
    };
    let root = structure.root().and_then(|name| Some((name, sources(name)?)));
    let links = structure
        .segments()
        .iter()
        .filter_map(|segment| Some([sources(segment.from())?, sources(segment.to())?]));
    let edges =
        edges(names.len(), links.collect(), root.as_ref().map_or(&[], |(_, sources)| sources));
    let vertex = |point: usize| vertices.get(structure.points()[point].as_str()).copied();
    let pairs = structure
        .pairs()
        .into_iter()
        .filter_map(|pair| Some(Pair { left: vertex(pair.left)?, right: vertex(pair.right)? }));
    let set =
        KeypointSet::new(names.iter().copied(), edges)?.with_pairs(pairs.collect::<Vec<_>>())?;
    Ok(match root {
        Some((name, sources)) => (set.with_root(name), sources),
        None => (set, Vec::new()),
    })
}

/// `(child, parent)` edges. A midpoint is no vertex, so a link to one goes to each of its points
/// instead, where that joins parts that would otherwise be apart.
///
/// They run away from the root. If that is a midpoint, they run from the nearest vertex that is as
/// far from each of its points, so that left and right stay alike.
fn edges(count: usize, mut links: Vec<[Vec<usize>; 2]>, root: &[usize]) -> Vec<(usize, usize)> {
    let is_virtual = |link: &[Vec<usize>; 2]| link.iter().any(|end| end.len() > 1);
    links.sort_by_key(|link @ [from, to]| {
        (is_virtual(link), from.iter().any(|vertex| to.contains(vertex)))
    });
    let (mut parts, mut edges, mut neighbours) =
        ((0..count).collect::<Vec<_>>(), Vec::new(), vec![Vec::new(); count]);
    for link @ [from, to] in &links {
        for (from, to) in (0..from.len().max(to.len()))
            .map(|index| (from[index % from.len()], to[index % to.len()]))
        {
            let [a, b] = [from, to].map(|mut vertex| {
                while parts[vertex] != vertex {
                    parts[vertex] = parts[parts[vertex]];
                    vertex = parts[vertex];
                }
                vertex
            });
            if a != b || !is_virtual(link) {
                parts[b] = a;
                edges.push((to, from));
                neighbours[from].push(to);
                neighbours[to].push(from);
            }
        }
    }
    let from_each: Vec<_> = root.iter().map(|&start| hops(&neighbours, start)).collect();
    let distance = |vertex: &usize| {
        from_each
            .first()
            .map(|hops| hops[*vertex])
            .filter(|&first| first < count && from_each.iter().all(|hops| hops[*vertex] == first))
    };
    let Some(center) = (0..count)
        .filter(|vertex| distance(vertex).is_some())
        .min_by_key(distance)
        .or(root.first().copied())
    else {
        return edges;
    };
    let hops = hops(&neighbours, center);
    edges
        .into_iter()
        .map(
            |(child, parent)| {
                if hops[child] < hops[parent] { (parent, child) } else { (child, parent) }
            },
        )
        .collect()
}

/// `usize::MAX` where there is no way.
fn hops(neighbours: &[Vec<usize>], start: usize) -> Vec<usize> {
    let (mut hops, mut queue) = (vec![usize::MAX; neighbours.len()], VecDeque::from([(start, 0)]));
    while let Some((vertex, distance)) = queue.pop_front() {
        if hops[vertex] == usize::MAX {
            hops[vertex] = distance;
            queue.extend(neighbours[vertex].iter().map(|&next| (next, distance + 1)));
        }
    }
    hops
}
