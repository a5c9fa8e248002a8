//! Position channels on joints other than the root.

use osteon_motion::{Array, Take};
use osteon_rotation::nalgebra::Vector3;

use super::scales::Scales;
use crate::{Channel, Document, Error, Node, Warning};

/// A channel that varies by less than this share of body size is constant, with exporter noise.
const NOISE: f64 = 2e-6;
/// Channels shorter than this share of their `OFFSET` are near zero.
const NEAR_ZERO: f64 = 0.05;

/// Channels this many times longer or shorter than their `OFFSET` are suspect.
const RESIZED: f64 = 3.0;

/// How position channels on non-root joints relate to `OFFSET`.
///
/// Either way, a translation that is constant (within 2e-6 of body size) becomes the joint's rest
/// translation, and if any varies the take gets a `joint_offset` stream.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PositionChannels {
    /// They replace it, unless on most joints they average under 5% of its length. Then they are
    /// added, with a warning. Channels that triple a bone, or cut it to a third, get one too.
    #[default]
    Auto,
    /// They replace it, as in most files.
    Replace,
    /// They are added to it.
    Add,
    /// They are left out, for files in which they are not local translations at all.
    Ignore,
}

osteon_rotation::named_enum!(PositionChannels, "reading of position channels", {
    Auto => "auto",
    Replace => "replace",
    Add => "add",
    Ignore => "ignore",
});

/// The joint's local translation in one frame.
pub(super) fn translation(joint: &Node, frame: &[f64], add: bool) -> [f64; 3] {
    let mut translation = joint.offset;
    for (channel, value) in joint.channels.iter().zip(&frame[joint.columns()]) {
        if let Channel::Position(axis) = channel {
            translation[axis.index()] =
                if add { joint.offset[axis.index()] + value } else { *value };
        }
    }
    translation
}

fn translates(joint: &Node) -> bool {
    joint.parent.is_some()
        && joint.channels.iter().any(|channel| matches!(channel, Channel::Position(_)))
}

/// The mean length of the joint's position channels over that of its `OFFSET`, if it has both.
fn stretch(document: &Document, joint: &Node) -> Option<f64> {
    let length = |vector: [f64; 3]| Vector3::from(vector).norm();
    (translates(joint) && joint.offset != [0.0; 3]).then(|| {
        let total: f64 =
            document.frames().map(|frame| length(translation(joint, frame, false))).sum();
        total / document.frame_count() as f64 / length(joint.offset)
    })
}

/// Whether replacing `OFFSET` would collapse most of the joints that have position channels.
pub(crate) fn looks_additive<'a>(
    document: &Document,
    joints: impl Iterator<Item = &'a Node>,
) -> bool {
    let stretches = joints.filter_map(|joint| stretch(document, joint));
    stretches.map(|stretch| if stretch < NEAR_ZERO { 1 } else { -1 }).sum::<i64>() > 0
}

fn resized(document: &Document, joints: &[&Node]) -> Option<Warning> {
    // The root's only child may rightly carry the whole trajectory.
    let only_child = joints.iter().filter(|joint| joint.parent == joints[1].parent).count() == 1;
    let bones = joints.iter().skip(1 + usize::from(only_child));
    let suspect = bones.filter(|joint| {
        stretch(document, joint)
            .is_some_and(|stretch| !(1.0 / RESIZED..=RESIZED).contains(&stretch))
    });
    let joints: Vec<_> = suspect.map(|joint| joint.name.clone()).collect();
    (!joints.is_empty()).then_some(Warning::ResizedBones { joints })
}

/// Gives `take`, which so far has the `OFFSET`s, the translations that the position and scale
/// channels make.
pub(super) fn apply(
    document: &Document,
    joints: &[&Node],
    take: Take,
    reading: PositionChannels,
    warnings: &mut Vec<Warning>,
) -> Result<Take, Error> {
    let scales = Scales::of(document, joints);
    let moves = reading != PositionChannels::Ignore && joints.iter().any(|joint| translates(joint));
    if take.frame_count() == 0 || !(moves || scales.is_some()) {
        return Ok(take);
    }
    let guessed_add =
        reading == PositionChannels::Auto && looks_additive(document, joints.iter().copied());
    warnings.extend(guessed_add.then_some(Warning::PositionsAdded));
    if reading == PositionChannels::Auto && moves && !guessed_add {
        warnings.extend(resized(document, joints));
    }
    let add = guessed_add || reading == PositionChannels::Add;

    let local = |joint: &Node, frame| match joint.parent {
        None => [0.0; 3],
        Some(_) if moves => translation(joint, frame, add),
        Some(_) => joint.offset,
    };
    let mut offsets: Vec<_> = document
        .frames()
        .flat_map(|frame| joints.iter().map(move |joint| local(joint, frame)))
        .collect();
    let mut rest = take.skeleton().rest_pose();
    if let Some(scales) = &scales {
        scales.apply(document, &take, &mut offsets, &mut rest)?;
    }
    let with_offsets = |offsets: Vec<[f64; 3]>| {
        let array = Array::new(offsets.into_flattened(), [take.frame_count(), joints.len(), 3])?;
        take.arrays().to_builder().joint_offset(array).build()
    };
    let noise = NOISE * take.with_arrays(with_offsets(offsets.clone())?)?.body_size()?;

    let mut any_varies = false;
    for (joint, node) in take.skeleton().joint_nodes().iter().enumerate().skip(1) {
        let first = Vector3::from(offsets[joint]);
        let track =
            offsets[joint..].iter().step_by(joints.len()).map(|&offset| Vector3::from(offset));
        let (low, high) =
            track.fold((first, first), |(low, high), offset| (low.inf(&offset), high.sup(&offset)));
        let varies = (high - low).max() > noise;
        any_varies |= varies;
        // A rig with its bones in the channels has no other rest pose.
        if !varies || joints[joint].offset == [0.0; 3] {
            rest[node.index()].translation = first;
        }
        if !varies {
            offsets[joint..]
                .iter_mut()
                .step_by(joints.len())
                .for_each(|offset| *offset = first.into());
        }
    }
    let arrays = if any_varies { with_offsets(offsets)? } else { take.arrays().clone() };
    Ok(Take::new(take.skeleton().with_rest_pose(&rest)?, arrays, take.fps())?)
}
