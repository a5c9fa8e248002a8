//! The part of the recipe that only keypoints have: which points, in which order.

use std::collections::HashMap;
use std::sync::Arc;

use osteon_motion::{Array, KeypointSet, Keypoints};
use osteon_rotation::SignedAxis;
use osteon_skeleton::Space;

use super::options::{Bones, Prepare};
use super::reading::Raw;
use super::usual::commonest;
use crate::contents::{Body, Contents};
use crate::error::Cause;

const NO_POINTS: &str = "it holds no keypoints";

/// The points that most of `samples` have, with the axes of `typical` turned to `up`.
pub(super) fn body(
    options: &Prepare,
    samples: &[Raw],
    typical: &Raw,
    up: SignedAxis,
) -> Result<Body, Cause> {
    let for_rigs = [
        (options.feet.is_some(), "foot contacts"),
        (options.bones != Bones::Own, "shared bones"),
        (options.euler_order.is_some(), "an Euler order"),
        (options.positions == Some(Space::Node), "node positions"),
    ];
    if let Some((_, what)) = for_rigs.iter().find(|(asked, _)| *asked) {
        return Err(format!("{what} would need a rig, and these files hold keypoints").into());
    } else if typical.is_flat() && options.up.is_some() {
        return Err("2D points cannot be turned to another up axis".into());
    }
    let clips: Vec<_> = samples.iter().filter_map(|raw| raw.motion.as_keypoints()).collect();
    let sorted = |clip: &&Keypoints| {
        let mut names = clip.keypoint_set().names().to_vec();
        names.sort();
        (names, clip.keypoint_set().dimensions())
    };
    let model = clips[commonest(clips.iter().map(sorted)).ok_or(NO_POINTS)?];
    let example = model.with_axes(typical.axes()).with_up(up).with_centering(options.centering)?;
    if options.center_root {
        example.center_root()?;
    }
    Ok(Body::Keypoints(example.keypoint_set().clone()))
}

/// Gives the clip the dataset's form.
pub(super) fn conform(
    raw: &mut Raw,
    set: &Arc<KeypointSet>,
    contents: &Contents,
) -> Result<(), Cause> {
    let own = raw.motion.as_keypoints().ok_or(NO_POINTS)?.with_up(set.axes().up());
    let points = in_order(&own, set)?.with_centering(contents.centering)?;
    raw.motion = if contents.center_root { points.center_root()? } else { points }
        .cast(contents.dtype)
        .into();
    Ok(())
}

/// The clip with the dataset's points, in its order.
fn in_order(own: &Keypoints, set: &Arc<KeypointSet>) -> Result<Keypoints, Cause> {
    let (names, wanted) = (own.keypoint_set().names(), set.names());
    let columns: HashMap<_, _> = names.iter().zip(0..).collect();
    let column = |name| {
        columns
            .get(name)
            .copied()
            .ok_or_else(|| format!("it has no `{name}`, which most clips have"))
    };
    let order: Vec<usize> = wanted.iter().map(column).collect::<Result<_, _>>()?;
    if let Some(extra) =
        names.iter().filter(|_| names.len() > wanted.len()).find(|name| !wanted.contains(name))
    {
        return Err(format!(
            "it has `{extra}`, which most clips do not; a structure chooses the points to keep"
        )
        .into());
    } else if own.keypoint_set().dimensions() != set.dimensions() {
        return Err(format!(
            "its points are {}D, unlike those of most clips",
            own.keypoint_set().dimensions()
        )
        .into());
    } else if own.keypoint_set().root() != set.root() {
        return Err("its root is not that of most clips; a structure gives them all one".into());
    }
    let reordered = |array: &Array| {
        let (values, width) = (array.values::<f64>(), array.frame_len() / array.shape()[1]);
        let people = values.chunks(names.len() * width);
        let values = people
            .flat_map(|person| order.iter().flat_map(move |at| &person[at * width..][..width]));
        Array::new(values.copied().collect::<Vec<_>>(), array.shape())
    };
    let arrays = own.arrays().to_builder().joint_pos(reordered(own.positions())?).build()?;
    let confidence = own.confidence().map(reordered).transpose()?;
    Ok(Keypoints::of_people(own.people(), set.clone(), arrays, own.fps())?
        .with_confidence(confidence)?)
}
