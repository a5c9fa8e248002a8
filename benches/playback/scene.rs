//! A character of 64 joints, and clips for it.

use osteon::anim::{Clip, Curve, Track};
use osteon::rotation::{from_axis_angle, to_wxyz};
use osteon::skeleton::{Node, NodeId, Skeleton};

/// A spine, two legs, and two arms with five fingers each.
pub fn humanoid() -> Skeleton {
    let mut nodes = Vec::new();
    let mut limb = |mut parent: Option<usize>, joints: usize, offset: [f64; 3]| {
        for _ in 0..joints {
            nodes.push(Node::joint(format!("joint{}", nodes.len()), parent, offset));
            parent = Some(nodes.len() - 1);
        }
        parent
    };
    let hips = limb(None, 1, [0.0, 1.0, 0.0]);
    let chest = limb(hips, 3, [0.0, 0.15, 0.0]);
    limb(chest, 2, [0.0, 0.1, 0.0]);
    for side in [-1.0, 1.0] {
        let hand = limb(chest, 4, [0.18 * side, 0.0, 0.0]);
        for finger in 0..5 {
            limb(hand, 4, [0.03 * side, 0.0, 0.002 * f64::from(finger)]);
        }
        limb(hips, 5, [0.02 * side, -0.2, 0.0]);
    }
    Skeleton::new(nodes).unwrap()
}

/// Which keys a clip has.
#[derive(Clone, Copy, PartialEq)]
pub enum Keys {
    /// Every rotation and the root's translation at each frame, as capture files have.
    Captured,
    /// Every rotation, translation and scale at each frame.
    Full,
    /// As captured, but each track has its own, uneven times: about one for three frames.
    Reduced,
}

/// A repeatable number from 0 to 1.
pub fn noise(seed: usize) -> f64 {
    let mixed = (seed as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 11) as f64 / (1u64 << 53) as f64
}

/// Every joint swings by up to 0.6 rad about each axis, differently for each duration.
pub fn clip(skeleton: &Skeleton, seconds: f64, fps: f64, keys: Keys) -> Clip {
    let last = (seconds * fps).round() as usize;
    let tracks = skeleton.nodes().iter().enumerate().map(|(joint, node)| {
        let kept = |frame: &usize| keys != Keys::Reduced || noise(frame * 64 + joint) < 0.33;
        let frames = [0].into_iter().chain((1..last).filter(kept)).chain([last]);
        let times: Vec<f64> = frames.map(|frame| frame as f64 / fps).collect();
        let waves = |around: [f64; 3], size: f64| -> Vec<[f64; 3]> {
            let phase = |axis: usize| 6.0 * noise(last + joint * 3 + axis);
            let wave =
                |time: f64, axis: usize| around[axis] + size * (5.0 * time + phase(axis)).sin();
            times.iter().map(|&time| [0, 1, 2].map(|axis| wave(time, axis))).collect()
        };
        let turns = waves([0.0; 3], 0.6).into_iter();
        let turns: Vec<_> = turns.map(|turn| to_wxyz(&from_axis_angle(turn))).collect();
        let vectors = |around| Curve::linear(&times[..], waves(around, 0.02)).unwrap();
        let shifts = keys == Keys::Full || joint == 0;
        Track::for_node(skeleton, NodeId::new(joint))
            .unwrap()
            .with_rotation(Curve::linear(&times[..], turns).unwrap())
            .with_translation(shifts.then(|| vectors(node.rest().translation.into())))
            .with_scale((keys == Keys::Full).then(|| vectors([1.0; 3])))
    });
    Clip::new("swing", seconds, tracks).unwrap()
}
