//! An app with Bevy's glTF loader and no window. In a game, `DefaultPlugins` has all but the last
//! of these plugins.

use std::path::Path;
use std::time::{Duration, Instant};

use bevy_asset::{AssetApp, AssetPlugin};
use osteon_bevy::bevy020::bevy_app::{App, TaskPoolPlugin};
use osteon_bevy::bevy020::bevy_ecs::entity::Entity;
use osteon_bevy::bevy020::bevy_time::{TimePlugin, TimeUpdateStrategy};
use osteon_bevy::bevy020::bevy_transform::TransformPlugin;
use osteon_bevy::bevy020::{AnimateScene, OsteonPlugin};

/// Its assets are in `folder`, and each update takes 20 ms.
pub fn app(folder: &Path) -> App {
    let mut app = App::new();
    app.add_plugins((
        TaskPoolPlugin::default(),
        TimePlugin,
        TransformPlugin,
        AssetPlugin { file_path: folder.display().to_string(), ..AssetPlugin::default() },
        bevy_world_serialization::WorldSerializationPlugin,
        bevy_mesh::MeshPlugin,
        bevy_gltf::GltfPlugin::default(),
        OsteonPlugin::default(),
    ))
    .init_asset::<bevy_image::Image>()
    .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)));
    app.finish();
    app.cleanup();
    app
}

/// Updates until the character's scene has loaded and is bound; false if that takes 30 s.
pub fn wait_for(app: &mut App, character: Entity) -> bool {
    let start = Instant::now();
    while !app.world().get::<AnimateScene>(character).is_some_and(AnimateScene::is_bound) {
        if start.elapsed() > Duration::from_secs(30) {
            return false;
        }
        app.update();
        std::thread::sleep(Duration::from_millis(1));
    }
    true
}
