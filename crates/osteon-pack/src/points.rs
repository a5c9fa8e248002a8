//! Gives a clip the positions that packing needs.

use osteon_motion::{
    Centering, KeypointSet, Keypoints, Motion, MotionArrays, Stream, StreamSet, Take,
};
use osteon_skeleton::{Graph, Skeleton, Space};

use crate::Error;

/// The clip with any of `streams` that a take can work out, and its positions in `centering`.
pub(crate) fn completed(
    clip: Motion,
    streams: StreamSet,
    centering: Option<Centering>,
) -> Result<Motion, Error> {
    let own = clip.arrays().position_centering();
    Ok(match clip {
        Motion::Take(mut take) => {
            let missing = streams.difference(take.arrays().present_streams());
            for stream in missing.iter() {
                take = match stream.space() {
                    _ if take.skeleton().is_boneless() => return Err(Error::NoBones),
                    Some(space) if stream.is_position() && take.arrays().joint_rot().is_some() => {
                        take.with_positions(space, centering.or(own).unwrap_or_default())?
                    }
                    _ if stream == Stream::JointOffset => take.with_offsets()?,
                    _ => take,
                };
            }
            match centering.filter(|&to| Some(to) != take.arrays().position_centering()) {
                Some(centering) => take.with_centering(centering)?,
                None => take,
            }
            .into()
        }
        Motion::Keypoints(points) => {
            centering.into_iter().try_fold(points, |points, to| points.with_centering(to))?.into()
        }
        other => other,
    })
}

/// The names, edges, pairs, root and axes of a rig's joints or nodes.
pub(crate) fn set_of(skeleton: &Skeleton, space: Space) -> Result<KeypointSet, Error> {
    let (names, graph) = (skeleton.names(space), skeleton.graph(space));
    let edges = graph.edges().iter().map(|edge| (edge.child, edge.parent));
    let set = KeypointSet::new(names.iter().copied(), edges)?.with_pairs(skeleton.pairs(space))?;
    Ok(set.with_root(names[0]).with_axes(skeleton.axes()))
}

/// A rig's world positions as keypoints.
pub(crate) fn of_take(take: &Take, space: Space) -> Result<Keypoints, Error> {
    if take.skeleton().is_boneless() {
        return Err(Error::NoBones);
    }
    let arrays = MotionArrays::builder()
        .root_pos(take.arrays().root_pos())
        .joint_pos(take.world_positions(space)?)
        .position_centering(Centering::World);
    Ok(Keypoints::new(set_of(take.skeleton(), space)?, arrays.build()?, Some(take.fps()))?)
}

/// The same tree with its edges running away from `root`; `None` if it is no tree.
pub(crate) fn rooted_at(graph: &Graph, root: usize) -> Option<Graph> {
    let parents = graph.parents().ok()?;
    let way_up: Vec<_> =
        std::iter::successors(Some(root), |&vertex| parents[vertex]).take(parents.len()).collect();
    let edges = graph.edges().iter().map(|edge| match way_up.contains(&edge.child) {
        true => (edge.parent, edge.child),
        false => (edge.child, edge.parent),
    });
    Graph::new(graph.vertex_count(), edges).ok()
}
