//! Each node's local transform in each frame of each take.
//!
//! FBX curves are Euler angles between pivots, in layers, so they are sampled and not copied.

use std::collections::HashSet;

use osteon_anim::nalgebra::{Quaternion, UnitQuaternion, Vector3};
use osteon_anim::skeleton::Transform;

use crate::Error;
use crate::rig::Source;

/// A file may have this many transforms, and [`TRANSFORMS_A_BYTE`] more for each of its bytes.
const ANY_TRANSFORMS: f64 = (1 << 23) as f64;
const TRANSFORMS_A_BYTE: f64 = 2.0;

pub(crate) struct Sampled {
    pub name: String,
    pub fps: f64,
    pub frames: usize,
    /// For each node, a transform for each frame, or only one if they are all equal.
    pub locals: Vec<Vec<Transform>>,
}

pub(crate) fn transform(local: &ufbx::Transform) -> Transform {
    let vector = |ufbx::Vec3 { x, y, z }| Vector3::new(x, y, z);
    let ufbx::Quat { x, y, z, w } = local.rotation;
    Transform {
        translation: vector(local.translation),
        rotation: UnitQuaternion::new_normalize(Quaternion::new(w, x, y, z)),
        scale: vector(local.scale),
    }
}

/// A take's start and end in seconds, and its rate.
fn timing(stack: &ufbx::AnimStack, scene_fps: f64) -> (f64, f64, f64) {
    let values = stack.layers.iter().flat_map(|layer| layer.anim_values.iter());
    let curves = values.flat_map(|value| value.curves.iter().flatten());
    let longest = curves.map(|curve| &*curve.keyframes).max_by_key(|keys| keys.len());
    let keys = longest.unwrap_or_default();
    let [first, last] = [keys.first(), keys.last()].map(|key| key.map_or(0.0, |key| key.time));
    // The library gives television's rates to seven digits.
    let ntsc = (scene_fps * 1.001).round() / 1.001;
    let fps = match scene_fps {
        fps if !(fps > 0.0 && fps.is_normal()) => 30.0,
        fps if (fps - ntsc).abs() < 1e-4 => ntsc,
        fps => fps,
    };
    // Motion capture is often keyed faster than its scene plays.
    let keyed = ((keys.len() as f64 - 1.0) / (last - first)).round();
    let fps = if keys.len() > 8 && (1.1 * fps..=1000.0).contains(&keyed) { keyed } else { fps };
    match stack.time_end > stack.time_begin {
        true => (stack.time_begin, stack.time_end, fps),
        false => (first, last, fps),
    }
}

pub(crate) fn sample(
    scene: &ufbx::Scene,
    nodes: &[Source<'_>],
    bytes: usize,
) -> Result<Vec<Sampled>, Error> {
    let (mut takes, mut names) = (Vec::new(), HashSet::new());
    let (most, mut count) = (ANY_TRANSFORMS + TRANSFORMS_A_BYTE * bytes as f64, 0.0);
    for stack in &scene.anim_stacks {
        let (start, end, fps) = timing(stack, scene.settings.frames_per_second);
        let frames = (((end - start) * fps + 0.01).floor() + 1.0).max(1.0);
        let own = Some(&*stack.element.name).filter(|name| !name.is_empty()).unwrap_or("take");
        count += frames * nodes.len() as f64;
        if count > most {
            let problem = format!("the take `{own}` has {frames} frames of {} nodes", nodes.len());
            return Err(Error::TooLarge { problem });
        }
        let mut name = own.to_owned();
        while !names.insert(name.clone()) {
            name = format!("{name}_{}", takes.len());
        }
        let locals = nodes.iter().map(|source| {
            let at = |frame: usize| {
                let time = start + frame as f64 / fps;
                transform(&ufbx::evaluate_transform(&stack.anim, source.node, time))
            };
            let all: Vec<_> = (0..frames as usize).map(at).collect();
            if all.iter().all(|local| *local == all[0]) { vec![all[0]] } else { all }
        });
        takes.push(Sampled { name, fps, frames: frames as usize, locals: locals.collect() });
    }
    Ok(takes)
}
