//! Plays a GLB's first clip, with root motion, on the scene that Bevy's own loader spawns.
//!
//! `cargo run --manifest-path examples/bevy_character/Cargo.toml -- walking.glb`

use bevy_asset::AssetServer;
use bevy_gltf::GltfAssetLabel;
use bevy_world_serialization::WorldAssetRoot;
use osteon_bevy::anim::{Player, RootMotion, Wrap};
use osteon_bevy::bevy020::bevy_app::PostUpdate;
use osteon_bevy::bevy020::bevy_ecs::prelude::*;
use osteon_bevy::bevy020::bevy_transform::prelude::*;
use osteon_bevy::bevy020::{AnimateScene, OsteonSystems, SkeletonPlayer};
use osteon_gltf::Asset;

fn travel(mut characters: Query<(&SkeletonPlayer, &mut Transform)>) {
    for (player, mut transform) in &mut characters {
        *transform = *transform * player.root_step();
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let file = std::fs::canonicalize(std::env::args_os().nth(1).ok_or("pass a GLB file")?)?;
    let (folder, name) = file.parent().zip(file.file_name()).ok_or("pass a GLB file")?;

    // Osteon reads the skeleton and the clips, and Bevy the meshes and materials.
    let asset = Asset::open(&file)?;
    let (rig, clip) = (asset.skeleton(), asset.clips().first().ok_or("the file has no clip")?);
    let hips = rig.joint_nodes()[rig.body_root().index()];
    let mut player = Player::playing(clip.bind(rig)?, Wrap::Loop);
    player.set_root_motion(RootMotion::new(hips))?;

    let mut app = bevy_character::app(folder);
    app.add_systems(
        PostUpdate,
        travel.after(OsteonSystems::Advance).before(OsteonSystems::SolveIk),
    );
    let label = GltfAssetLabel::Scene(0).from_asset(name.display().to_string());
    let scene = WorldAssetRoot(app.world().resource::<AssetServer>().load(label));
    let character =
        app.world_mut().spawn((scene, SkeletonPlayer::new(player), AnimateScene::default())).id();

    if !bevy_character::wait_for(&mut app, character) {
        return Err("the scene did not load".into());
    }
    for _ in 0..5 {
        (0..25).for_each(|_| app.update());
        let entity =
            app.world().get::<AnimateScene>(character).and_then(|scene| scene.entity(hips));
        let at =
            entity.and_then(|hips| app.world().get::<GlobalTransform>(hips)).ok_or("no hips")?;
        println!("the hips are at {:.2}", at.translation());
    }
    Ok(())
}
