//! From the file's nodes to a skeleton and its clips.

use std::sync::Arc;

use osteon_anim::nalgebra::{UnitQuaternion, Vector3};
use osteon_anim::rotation::to_wxyz;
use osteon_anim::skeleton::{Node, NodeId, Skeleton, Transform};
use osteon_anim::{Clip, Curve, Track};

use crate::Error;
use crate::takes::{Sampled, transform};

/// Numbers that differ by less than this share are equal but for an exporter's rounding.
const NOISE: f64 = 2e-6;
const LONGEST_NAME: usize = 1024;

/// A bone, or a node above one.
pub(crate) struct Source<'a> {
    pub node: &'a ufbx::Node,
    /// Among the sources, where parents come first.
    parent: Option<usize>,
    is_bone: bool,
}

/// The bones and the nodes above them, depth first. With no bones, every node counts as one.
pub(crate) fn nodes(scene: &ufbx::Scene) -> Result<Vec<Source<'_>>, Error> {
    let index = |node: &ufbx::Node| node.element.typed_id as usize;
    let mut is_bone: Vec<_> = scene.nodes.iter().map(|node| node.bone.is_some()).collect();
    for node in scene.skin_clusters.iter().filter_map(|cluster| cluster.bone_node.as_ref()) {
        is_bone[index(node)] = true;
    }
    if !is_bone.contains(&true) {
        let is_plain = |it: &ufbx::Node| it.camera.is_none() && it.light.is_none();
        is_bone = scene.nodes.iter().map(|node| is_plain(node) && !node.is_scale_helper).collect();
    }
    let used = is_bone.clone();
    // The library gives a bone's scale, and with it the bone, to a helper at the same place.
    for helper in scene.nodes.iter().filter(|node| node.is_scale_helper) {
        if let Some(parent) = &helper.parent {
            let was_bone = std::mem::take(&mut is_bone[index(helper)]);
            is_bone[index(parent)] |= was_bone;
        }
    }
    let mut needed = vec![false; is_bone.len()];
    for node in scene.nodes.iter().filter(|node| used[index(node)]) {
        let mut above = std::iter::successors(Some(&**node), |node| node.parent.as_deref());
        above.all(|node| !std::mem::replace(&mut needed[index(node)], true));
    }
    let (mut sources, mut pending) = (Vec::new(), vec![(&*scene.root_node, None)]);
    while let Some((node, parent)) = pending.pop() {
        let place = (!node.is_root).then_some(sources.len());
        sources.extend(place.map(|_| Source { node, parent, is_bone: is_bone[index(node)] }));
        let children: Vec<_> = node.children.iter().filter(|it| needed[index(it)]).collect();
        pending.extend(children.into_iter().rev().map(|child| (&**child, place)));
    }
    if sources.is_empty() { Err(Error::NoNodes) } else { Ok(sources) }
}

fn is_near(a: &Vector3<f64>, b: &Vector3<f64>) -> bool {
    (a - b).norm() <= NOISE * a.norm() + 1e-12
}

fn is_turned(a: &UnitQuaternion<f64>, b: &UnitQuaternion<f64>) -> bool {
    (a.coords - b.coords).norm().min((a.coords + b.coords).norm()) > NOISE
}

/// What a node hands down to its children.
#[derive(Clone, Copy)]
struct Inherited {
    /// The node in the skeleton, or else the rigid transform of all that was folded.
    parent: Result<usize, Transform>,
    /// The factor on their lengths: the unit, and every even scale that never changes.
    factor: f64,
}

pub(crate) fn build(
    sources: &[Source<'_>],
    mut takes: Vec<Sampled>,
    unit: f64,
) -> Result<(Skeleton, Vec<NodeId>, Vec<Clip>), Error> {
    let (mut nodes, mut joints, mut kept) = (Vec::new(), Vec::new(), Vec::new());
    let mut handed: Vec<Inherited> = Vec::with_capacity(sources.len());
    for (index, source) in sources.iter().enumerate() {
        let top = Inherited { parent: Err(Transform::identity()), factor: unit };
        let above = source.parent.map_or(top, |parent| handed[parent]);
        let mut rest = transform(&source.node.local_transform);
        let locals = || takes.iter().flat_map(|take| &take.locals[index]);
        let even = Vector3::repeat(rest.scale.x);
        let is_steady =
            rest.scale.x > 0.0 && locals().chain([&rest]).all(|local| is_near(&even, &local.scale));
        let is_still = is_steady
            && locals().all(|local| {
                is_near(&rest.translation, &local.translation)
                    && !is_turned(&rest.rotation, &local.rotation)
            });
        let factor = above.factor * if is_steady { even.x } else { 1.0 };

        let locals = takes.iter_mut().flat_map(|take| &mut take.locals[index]);
        for local in locals.chain([&mut rest]) {
            local.translation *= above.factor;
            local.scale = if is_steady { Vector3::repeat(1.0) } else { local.scale };
            if let Err(folded) = above.parent {
                local.translation = folded.translation + folded.rotation * local.translation;
                local.rotation = folded.rotation * local.rotation;
            }
        }
        if above.parent.is_err() && is_still && !source.is_bone {
            handed.push(Inherited { parent: Err(rest), factor });
            continue;
        }
        handed.push(Inherited { parent: Ok(nodes.len()), factor });
        joints.extend(source.is_bone.then_some(NodeId::new(nodes.len())));
        kept.push(index);
        nodes.push(Node::joint(name(source.node)?, above.parent.ok(), rest));
    }
    let skeleton = Skeleton::new(nodes)?;
    let clips = takes.iter().map(|take| clip(&skeleton, &kept, take)).collect::<Result<_, _>>()?;
    Ok((skeleton, joints, clips))
}

fn name(node: &ufbx::Node) -> Result<String, Error> {
    match (&*node.element.name, &node.parent) {
        (name, _) if name.len() > LONGEST_NAME => {
            Err(Error::TooLarge { problem: format!("a node's name has over {LONGEST_NAME} bytes") })
        }
        ("", Some(parent)) if node.is_scale_helper => Ok(format!("{}_scale", parent.element.name)),
        ("", _) => Ok(format!("node_{}", node.element.typed_id)),
        (name, _) => Ok(name.to_owned()),
    }
}

/// With a curve for each part of a transform that leaves its rest. `kept` is each node's source.
fn clip(skeleton: &Skeleton, kept: &[usize], take: &Sampled) -> Result<Clip, Error> {
    let times: Arc<[f64]> = (0..take.frames).map(|frame| frame as f64 / take.fps).collect();
    let mut tracks = Vec::new();
    for (index, (node, &source)) in skeleton.nodes().iter().zip(kept).enumerate() {
        let (rest, locals) = (node.rest(), &take.locals[source]);
        let times = if locals.len() == times.len() { times.clone() } else { times[..1].into() };
        let vectors = |part: fn(&Transform) -> Vector3<f64>| {
            let values = || locals.iter().map(|it| part(it).into()).collect::<Vec<[f64; 3]>>();
            let moves = !locals.iter().all(|local| is_near(&part(rest), &part(local)));
            moves.then(|| Curve::linear(times.clone(), values())).transpose()
        };
        let turns = locals.iter().any(|local| is_turned(&rest.rotation, &local.rotation));
        let unflipped = locals.iter().scan(rest.rotation, |last, local| {
            let sign = last.dot(&local.rotation).signum();
            *last = UnitQuaternion::new_unchecked(local.rotation.into_inner() * sign);
            Some(to_wxyz(last))
        });
        let rotation = turns.then(|| Curve::linear(times.clone(), unflipped.collect::<Vec<_>>()));
        let (translation, scale) = (vectors(|it| it.translation)?, vectors(|it| it.scale)?);
        if turns || translation.is_some() || scale.is_some() {
            let track = Track::for_node(skeleton, NodeId::new(index))?;
            let track = track.with_rotation(rotation.transpose()?);
            tracks.push(track.with_translation(translation).with_scale(scale));
        }
    }
    Ok(Clip::new(&take.name, times[take.frames - 1], tracks)?.with_fps(take.fps)?)
}
