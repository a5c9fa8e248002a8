//! A character that blends two walks and reaches for a point: `character FOLDER`.

use std::error::Error;
use std::path::Path;

use osteon_anim::nalgebra::{Matrix4, Vector3};
use osteon_anim::{BlendSpace, Clip, Player, RootMotion, Skin, Wrap};
use osteon_bvh::{Document, Extract};
use osteon_ik::{Target, TwoBone};

pub fn run(samples: &Path) -> Result<(), Box<dyn Error>> {
    let [straight, turning] = ["straight", "turning"]
        .map(|kind| Document::open(samples.join(kind).join("adult.bvh"))?.extract(&Extract::new()));
    let (straight, turning) = (straight?.take, turning?.take);
    let skeleton = straight.skeleton();

    let mut steering = BlendSpace::new([
        (0.0, Clip::from_take("straight", &straight)?.bind(skeleton.clone())?),
        (1.0, Clip::from_take("turning", &turning)?.bind(skeleton.clone())?),
    ])?;
    steering.set_parameter(0.5)?;
    let mut player = Player::<f32>::playing(steering, Wrap::Loop);
    player.set_root_motion(RootMotion::new(skeleton.find_node("Hips")?))?;

    let arm = TwoBone::new(skeleton, ["LeftArm", "LeftForeArm", "LeftHand"])?;
    let [shoulder, _, hand] = arm.nodes().map(|node| node.index());
    let size = straight.body_size()? as f32;
    let skin = Skin::<f32>::from_rest(skeleton)?;

    // The frame loop allocates nothing.
    let mut local = skeleton.rest_pose::<f32>();
    let mut world = skeleton.forward(&local)?;
    let mut skinning = vec![Matrix4::identity(); skin.nodes().len()];
    for _ in 0..60 {
        player.advance(1.0 / 60.0)?.transforms_into(&mut local)?;
        skeleton.forward_into(&local, &mut world)?;
        let target = Target::new(world[shoulder].translation + Vector3::z() * 0.2 * size);
        arm.solve_in_place(&mut local, &target, None)?;
        skeleton.forward_into(&local, &mut world)?;
        assert!((world[hand].translation - target.position()).norm() < 1e-4 * size);
        skin.matrices_into(&world, &mut skinning)?;
    }

    let joint = skin.nodes().iter().position(|node| node.index() == hand).ok_or("no hand")?;
    let at_rest = skeleton.forward(&skeleton.rest_pose::<f32>())?[hand].translation;
    let skinned = skinning[joint].transform_point(&at_rest.into());
    assert!((skinned.coords - world[hand].translation).norm() < 1e-4 * size);
    assert!(player.root_total().translation.vector.norm() as f32 > 0.2 * size);
    Ok(())
}

pub fn main() -> Result<(), Box<dyn Error>> {
    run(std::env::args().nth(1).ok_or("pass the folder of Osteon's samples")?.as_ref())
}
