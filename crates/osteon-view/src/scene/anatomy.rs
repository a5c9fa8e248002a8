//! How a body is drawn: its sides, its bones and how thick they are, and the point that it follows.

use std::collections::{HashMap, HashSet};

use osteon_io::skeleton::Skeleton;
use osteon_io::skeleton::{self, Node, find_pairs};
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

    fn is_head(&self) -> bool {
        let word = self.name.trim_end_matches(|letter: char| !letter.is_alphabetic());
        self.side == Side::Middle && word.to_lowercase().ends_with("head")
    }
}

#[derive(Serialize)]
pub struct Bone {
    pub ends: [usize; 2],
    pub side: Side,
    pub width: f64,
}

/// Fills in all but a body's positions, which must have +y up.
pub(super) fn dress(body: &mut Body, structure: Option<&Structure>, is_rig: bool) {
    let indices = body.indices();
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
        let has_sides = body.dots.iter().any(|dot| dot.side != Side::Middle);
        root = Some(if has_sides { hide_anchors(body, &mut links, &children) } else { 0 });
    }
    body.path = body
        .poses()
        .map(|pose| root.map_or_else(|| median(pose.iter().copied()), |root| pose[root]))
        .collect();
    add_bones(body, &links, is_rig);
}

/// A name can state its side and have no partner, as `LeftArm_09` beside `RightArm_06` does.
fn side_by_name(body: &mut Body) {
    let node = |(name, index)| Node::joint(name, (index > 0).then_some(0), [0.0; 3]);
    let sides = Skeleton::new(body.names().zip(0..).map(node)).map(|star| star.sides());
    for (dot, side) in body.dots.iter_mut().zip(sides.unwrap_or_default()) {
        dot.side = match side {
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

/// Many rigs hang the hips from a node on the ground, which is no part of the body. Hides those,
/// and gives the root that is left.
fn hide_anchors(body: &mut Body, links: &mut Vec<[usize; 2]>, children: &[Vec<usize>]) -> usize {
    let mut stem = vec![0];
    while let [only] = children[stem[stem.len() - 1]][..] {
        stem.push(only);
    }
    let (hips, size) = (stem[stem.len() - 1], outline::size(body));
    let is_anchor = |&point: &usize| {
        let height = |part| quantile(body.poses().map(|pose| pose[point].y), part).unwrap_or(0.0);
        height(1.0) - height(0.0) < 1e-3 * size && usual_length(body, [point, hips]) > 0.15 * size
    };
    let branches = !children[hips].is_empty();
    let count = stem.iter().rposition(is_anchor).filter(|_| branches).map_or(0, |last| last + 1);
    let (anchors, points) =
        (stem[..count].iter().copied().collect::<HashSet<_>>(), body.dots.len());
    links.retain(|[from, _]| !anchors.contains(from));
    for pose in body.positions.chunks_mut(points) {
        anchors.iter().for_each(|&anchor| pose[anchor] = Point::repeat(f64::NAN));
    }
    stem[count]
}

fn add_bones(body: &mut Body, links: &[[usize; 2]], is_rig: bool) {
    let size = outline::size(body);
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
            && body.dots[ends[0]].is_head()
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
    for dot in &mut body.dots {
        if dot.radius == 0.0 {
            dot.radius = marker;
        } else if dot.is_head() && !has_skull {
            dot.radius = 0.55 * HEAD;
        }
    }
}
