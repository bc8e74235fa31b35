//! An app that draws nothing.

use std::path::Path;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use skin_bevy::SkinPlugin;

/// Seconds a frame.
pub const STEP: f32 = 0.02;

/// As a server's, with no assets.
pub fn server() -> App {
    start(App::new())
}

/// With meshes, materials and images, and watching `folder` for assets.
pub fn with_assets(folder: &Path) -> App {
    let file_path = folder.to_str().unwrap().to_owned();
    let mut app = App::new();
    app.add_plugins(TaskPoolPlugin::default())
        .add_plugins(AssetPlugin { file_path, watch_for_changes_override: Some(true), ..default() })
        .init_asset::<Mesh>()
        .init_asset::<Image>()
        .init_asset::<StandardMaterial>();
    start(app)
}

fn start(mut app: App) -> App {
    app.add_plugins((bevy::time::TimePlugin, TransformPlugin, SkinPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(STEP)));
    if !app.is_plugin_added::<TaskPoolPlugin>() {
        app.add_plugins(TaskPoolPlugin::default());
    }
    app.finish();
    // The first frame takes no time.
    app.update();
    app
}

pub fn run(app: &mut App, frames: usize) {
    (0..frames).for_each(|_| app.update());
}

/// Runs frames until another thread has done its work.
#[track_caller]
pub fn run_until(app: &mut App, mut done: impl FnMut(&World) -> bool) {
    for _ in 0..6000 {
        app.update();
        if done(app.world()) {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("it never happened");
}
