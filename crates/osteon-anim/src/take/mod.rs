//! Between takes and clips.

mod bake;
mod scale;
mod warning;

use std::sync::Arc;

pub use bake::{Bake, Baked};
use osteon_motion::{Array, Take};
pub use warning::Warning;

use crate::clip::curve::align;
use crate::{Clip, Curve, Error, Track};

impl Clip {
    /// A take as a clip for its own skeleton, with a linear key at each frame.
    ///
    /// Every joint gets rotations, without sign jumps. The root gets translations, as does each
    /// joint whose `joint_offset` leaves its rest translation. A take of no frames gives a clip of
    /// no tracks.
    ///
    /// # Invariants
    ///
    /// - `takes_survive_clips`: at each frame's time the clip has the take's world positions, and
    ///   [`Self::to_take`] gives them back with the frame count and rate, within 1e-9 at unit
    ///   scale, even where names repeat.
    ///
    /// # Errors
    ///
    /// If the take has no rotations, or has a gap.
    pub fn from_take(name: impl Into<String>, take: &Take) -> Result<Self, Error> {
        let (skeleton, arrays, joints) =
            (take.skeleton(), take.arrays(), take.skeleton().joint_count());
        let rotations = arrays.require_joint_rot("making a clip")?.quaternions()?;
        let (root_pos, offsets) =
            (arrays.root_pos().values::<f64>(), arrays.joint_offset().map(Array::values::<f64>));
        let times: Arc<[f64]> =
            (0..take.frame_count()).map(|frame| frame as f64 / take.fps()).collect();

        let mut tracks = Vec::new();
        let keyed = if times.is_empty() { &[] } else { skeleton.joint_nodes() };
        for (joint, &node) in keyed.iter().enumerate() {
            let source = &skeleton.nodes()[node.index()];
            let rest: [f64; 3] = source.rest().translation.into();
            let translations = match joint {
                0 => Some(column(&root_pos, 0, 1)),
                _ => (offsets.as_ref().map(|offsets| column(offsets, joint, joints)))
                    .filter(|offsets| offsets.iter().any(|offset| *offset != rest)),
            };
            let mut turns = column(&rotations, joint, joints);
            align(&mut turns);
            let located = |error: Error| error.in_track(source.name());
            let translation = translations.map(|values| Curve::linear(times.clone(), values));
            tracks.push(
                Track::for_node(skeleton, node)?
                    .with_translation(translation.transpose().map_err(located)?)
                    .with_rotation(Curve::linear(times.clone(), turns).map_err(located)?),
            );
        }
        Self::new(name, take.duration(), tracks)?.with_fps(take.fps())
    }
}

/// One joint's values in each frame of (F, `joints`, N).
fn column<const N: usize>(values: &[f64], joint: usize, joints: usize) -> Vec<[f64; N]> {
    values.as_chunks().0.iter().skip(joint).step_by(joints).copied().collect()
}
