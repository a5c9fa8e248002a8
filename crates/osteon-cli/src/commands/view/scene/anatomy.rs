//! How a body is drawn: its sides, its bones and how thick they are, and the point that it follows.

use std::collections::HashMap;

use osteon::prelude::*;
use osteon::skeleton::find_pairs;
use serde::Serialize;

use super::{Body, Point, median, outline, quantile};

/// Widths and radii, in body sizes.
const LIMB: f64 = 0.02;
const FINGER: f64 = 0.009;
const HEAD: f64 = 0.066;
const MARKER: f64 = 0.012;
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
    let pairs: Vec<_> = match structure {
        Some(structure) if is_rig => declared_pairs(structure, &own).collect(),
        _ => find_pairs(&body.names().collect::<Vec<_>>())
            .into_iter()
            .map(|pair| [pair.left, pair.right])
            .chain(structure.into_iter().flat_map(|structure| declared_pairs(structure, &own)))
            .collect(),
    };
    for &[left, right] in &pairs {
        (body.dots[left].side, body.dots[right].side) = (Side::Left, Side::Right);
    }
    if is_rig {
        root = Some(if pairs.is_empty() { 0 } else { hide_anchors(body, &mut links) });
    }
    body.path = body
        .poses()
        .map(|pose| root.map_or_else(|| median(pose.iter().copied()), |root| pose[root]))
        .collect();
    add_bones(body, &links, is_rig);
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
    structure.ends().iter().filter_map(|&[from, to]| Some([nearest(from)?, own[to]?])).collect()
}

fn children(links: &[[usize; 2]], parent: usize) -> Vec<usize> {
    links.iter().filter(|[from, _]| *from == parent).map(|[_, to]| *to).collect()
}

fn usual_length(body: &Body, [from, to]: [usize; 2]) -> f64 {
    quantile(body.poses().map(|pose| (pose[from] - pose[to]).norm()), 0.5).unwrap_or(0.0)
}

/// Many rigs hang the hips from a node on the ground, which is no part of the body. Hides those, and
/// gives the root that is left.
fn hide_anchors(body: &mut Body, links: &mut Vec<[usize; 2]>) -> usize {
    let mut stem = vec![0];
    while let [only] = children(links, stem[stem.len() - 1])[..] {
        stem.push(only);
    }
    let (hips, size) = (stem[stem.len() - 1], outline::size(body));
    let is_anchor = |&point: &usize| {
        let height = |part| quantile(body.poses().map(|pose| pose[point].y), part).unwrap_or(0.0);
        height(1.0) - height(0.0) < 1e-3 * size && usual_length(body, [point, hips]) > 0.15 * size
    };
    let branches = !children(links, hips).is_empty();
    let count = stem.iter().rposition(is_anchor).filter(|_| branches).map_or(0, |last| last + 1);
    let (anchors, points) = (&stem[..count], body.dots.len());
    links.retain(|[from, _]| !anchors.contains(from));
    for pose in body.positions.chunks_mut(points) {
        anchors.iter().for_each(|&anchor| pose[anchor] = Point::repeat(f64::NAN));
    }
    stem[count]
}

fn add_bones(body: &mut Body, links: &[[usize; 2]], is_rig: bool) {
    let size = outline::size(body);
    let bone = |&ends: &[usize; 2]| {
        let ([from, to], length) = (ends.map(|end| &body.dots[end]), usual_length(body, ends));
        let side = match (from.side, to.side) {
            (Side::Middle, side) | (side, Side::Middle) => side,
            (from, to) if from == to => from,
            _ => Side::Middle,
        };
        let is_skull = is_rig
            && from.name.to_lowercase().ends_with("head")
            && children(links, ends[0]).len() == 1
            && children(links, ends[1]).is_empty()
            && (0.03 * size..0.2 * size).contains(&length);
        let is_finger = side != Side::Middle && length < SHORT * size;
        Bone {
            ends,
            side,
            width: if is_skull {
                HEAD
            } else if is_finger {
                FINGER
            } else {
                LIMB
            },
        }
    };
    body.bones = links.iter().map(bone).collect();
    for bone in body.bones.iter().filter(|bone| bone.width != HEAD) {
        for end in bone.ends {
            body.dots[end].radius = body.dots[end].radius.max(0.72 * bone.width);
        }
    }
    let marker = MARKER * (CROWD / body.dots.len() as f64).sqrt().min(1.0);
    body.dots.iter_mut().filter(|dot| dot.radius == 0.0).for_each(|dot| dot.radius = marker);
}
