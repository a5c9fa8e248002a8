//! The animation itself: a blend, then IK, then FK.

use std::error::Error;

use osteon::anim::{BlendTree, Player, Wrap};
use osteon::gltf::Asset;
use osteon::ik::{Target, TwoBone};
use osteon::skeleton::Affine;

pub const FPS: f64 = 60.0;
const FRAMES: u32 = 120;

/// The hip, the knee and the hock of the left hind leg.
pub const LEG: [&str; 3] = ["b_LeftLeg01_015", "b_LeftLeg02_016", "b_LeftFoot01_017"];

/// Two seconds from a walk to a run, as each frame's world transforms. With a `grip` of 1 the left
/// hind foot stays as it is in the rest pose, and with 0 it is free.
pub fn walk_into_run(fox: &Asset, grip: f32) -> Result<Vec<Vec<Affine<f32>>>, Box<dyn Error>> {
    let skeleton = fox.skeleton();
    let walk = fox.clip("Walk")?.bind::<f32>(skeleton.clone())?;
    let run = fox.clip("Run")?.bind(skeleton.clone())?;
    let mut player = Player::playing(BlendTree::new(walk, run)?.with_phase_sync(true), Wrap::Loop);

    let leg = TwoBone::new(skeleton, LEG)?;
    let [_, shin, foot] = leg.nodes().map(|node| node.index());
    let mut pose = skeleton.rest_pose();
    let planted = skeleton.forward(&pose)?[foot];
    let target = Target::new(planted.translation).with_weight(grip);

    let mut frames = Vec::new();
    for frame in 0..FRAMES {
        player.set_parameter(f64::from(frame) / f64::from(FRAMES - 1))?;
        player.advance(1.0 / FPS)?.transforms_into(&mut pose)?;
        leg.solve_in_place(&mut pose, &target, None)?;

        // The solver places the hock. Turning the foot back as well keeps the toes in place.
        let shin_from_world = skeleton.forward(&pose)?[shin].inverse().ok_or("a flat shin")?;
        let level = (shin_from_world * planted).to_transform()?.rotation;
        pose[foot].rotation = osteon::rotation::slerp(&pose[foot].rotation, &level, grip);
        frames.push(skeleton.forward(&pose)?);
    }
    Ok(frames)
}
