//! How a body is drawn: its sides, its bones and how thick they are, and the point that it follows.

use std::collections::{HashMap, HashSet};

use osteon_io::skeleton::{self, Role, Roles, find_pairs};
use osteon_io::structure::Structure;
use serde::Serialize;

use super::{Body, Point, median, outline, quantile};

/// Widths and radii, in body sizes.
const LIMB: f64 = 0.02;
const FINGER: f64 = 0.009;
const HEAD: f64 = 0.066;
const MARKER: f64 = 0.012;
/// A joint's radius, in the width of its thickest bone.
const KNUCKLE: f64 = 0.68;
/// A left or right bone that is shorter than this is drawn as a finger.
const SHORT: f64 = 0.05;
/// With more points than this, markers shrink.
const CROWD: f64 = 60.0;

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    #[default]
    Middle,
    Left,
    Right,
}

#[derive(Serialize)]
pub struct Dot {
    pub name: String,
    pub side: Side,
    pub radius: f64,
}

impl Dot {
    pub(super) fn named(name: &str) -> Self {
        Self { name: name.to_owned(), side: Side::Middle, radius: 0.0 }
    }
}

#[derive(Serialize)]
pub struct Bone {
    pub ends: [usize; 2],
    pub side: Side,
    pub width: f64,
}

/// Fills in all but a body's positions, which must have +y up. A rig has `hips`.
pub(super) fn dress(body: &mut Body, structure: Option<&Structure>, hips: Option<&str>) {
    let (indices, is_rig) = (body.indices(), hips.is_some());
    let hips = hips.and_then(|name| indices.get(name).copied()).unwrap_or(0);
    let own: Vec<_> = structure
        .iter()
        .flat_map(|structure| structure.points())
        .map(|name| indices.get(name.as_str()).copied())
        .collect();
    let mut links = structure.map_or(Vec::new(), |structure| links(structure, &own, is_rig));
    let mut root = structure.and_then(|structure| indices.get(structure.root()?).copied());
    let pairs: Vec<_> = find_pairs(&body.names().collect::<Vec<_>>())
        .into_iter()
        .map(|pair| [pair.left, pair.right])
        .chain(structure.into_iter().flat_map(|structure| declared_pairs(structure, &own)))
        .collect();
    side_by_name(body);
    for &[left, right] in &pairs {
        (body.dots[left].side, body.dots[right].side) = (Side::Left, Side::Right);
    }
    if is_rig {
        let children = children(body, &links);
        for &[parent, child] in &links {
            if body.dots[child].side == Side::Middle && children[child].is_empty() {
                body.dots[child].side = body.dots[parent].side;
            }
        }
        hide_ground(body, &mut links, hips);
        root = Some(hips);
    }
    body.path = body
        .poses()
        .map(|pose| root.map_or_else(|| median(pose.iter().copied()), |root| pose[root]))
        .collect();
    add_bones(body, &links, is_rig);
}

/// A name can state its side and have no partner, as `LeftArm_09` beside `RightArm_06` does.
fn side_by_name(body: &mut Body) {
    for dot in &mut body.dots {
        dot.side = match skeleton::Side::of_name(&dot.name) {
            Some(skeleton::Side::Left) => Side::Left,
            Some(skeleton::Side::Right) => Side::Right,
            _ => Side::Middle,
        };
    }
}

fn declared_pairs(
    structure: &Structure,
    own: &[Option<usize>],
) -> impl Iterator<Item = [usize; 2]> {
    structure.pairs().into_iter().filter_map(|pair| Some([own[pair.left]?, own[pair.right]?]))
}

/// The segments whose ends the body has. A rig's reach over the nodes between a skin's joints.
fn links(structure: &Structure, own: &[Option<usize>], is_rig: bool) -> Vec<[usize; 2]> {
    let parents: HashMap<_, _> =
        structure.ends().iter().filter(|_| is_rig).map(|&[from, to]| (to, from)).collect();
    let nearest = |from| {
        std::iter::successors(Some(from), |node| parents.get(node).copied())
            .find_map(|node| own[node])
    };
    structure
        .ends()
        .iter()
        .filter_map(|&[from, to]| own[to].and_then(|to| Some([nearest(from)?, to])))
        .collect()
}

fn children(body: &Body, links: &[[usize; 2]]) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); body.dots.len()];
    links.iter().for_each(|&[from, to]| children[from].push(to));
    children
}

fn usual_length(body: &Body, [from, to]: [usize; 2]) -> f64 {
    quantile(body.poses().map(|pose| (pose[from] - pose[to]).norm()), 0.5).unwrap_or(0.0)
}

/// Many rigs hang the hips from a node on the ground, which is no part of the body.
fn hide_ground(body: &mut Body, links: &mut Vec<[usize; 2]>, hips: usize) {
    let parents: HashMap<_, _> = links.iter().map(|&[from, to]| (to, from)).collect();
    let above = std::iter::successors(parents.get(&hips), |point| parents.get(point));
    let (ground, points) = (above.copied().collect::<HashSet<_>>(), body.dots.len());
    links.retain(|[from, _]| !ground.contains(from));
    for pose in body.positions.chunks_mut(points) {
        ground.iter().for_each(|&point| pose[point] = Point::repeat(f64::NAN));
    }
}

fn add_bones(body: &mut Body, links: &[[usize; 2]], is_rig: bool) {
    let size = outline::size(body);
    let head = Roles::of_points(&body.names().collect::<Vec<_>>()).find(Role::Head);
    let (mut merged, children) = (Vec::new(), children(body, links));
    for &ends in links {
        let ([from, to], length) = (ends.map(|end| body.dots[end].side), usual_length(body, ends));
        let side = match (from, to) {
            _ if length == 0.0 => from,
            (Side::Middle, side) | (side, Side::Middle) => side,
            _ if from == to => from,
            _ => Side::Middle,
        };
        let is_skull = is_rig
            && head == Some(ends[0])
            && children[ends[0]].len() == 1
            && children[ends[1]].is_empty()
            && (0.03 * size..0.2 * size).contains(&length);
        let width = match side {
            _ if is_skull => HEAD,
            Side::Left | Side::Right if length < SHORT * size => FINGER,
            _ => LIMB,
        };
        for end in ends {
            body.dots[end].radius = body.dots[end].radius.max(KNUCKLE * width.min(LIMB));
        }
        merged.extend((is_rig && length == 0.0).then_some((ends[1], from)));
        body.bones.push(Bone { ends, side, width });
    }
    // A collar that starts on the spine would put a spot of its colour there.
    merged.into_iter().for_each(|(point, side)| body.dots[point].side = side);
    let has_skull = body.bones.iter().any(|bone| bone.width == HEAD);
    let marker = MARKER * (CROWD / body.dots.len() as f64).sqrt().min(1.0);
    for (point, dot) in body.dots.iter_mut().enumerate() {
        if dot.radius == 0.0 {
            dot.radius = marker;
        } else if head == Some(point) && !has_skull {
            dot.radius = 0.55 * HEAD;
        }
    }
}
