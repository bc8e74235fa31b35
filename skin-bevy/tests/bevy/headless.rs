//! An app that draws nothing.

use std::path::Path;
use std::sync::{Mutex, Once};
use std::time::Duration;

use bevy::log::tracing::{self, field::Field};
use bevy::log::tracing_subscriber::{
    self,
    layer::{Context, SubscriberExt},
};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use skin_bevy::prelude::*;

/// Seconds a frame.
pub const STEP: f32 = 0.02;

/// As a server's, with no assets.
pub fn server() -> App {
    start(App::new())
}

/// With meshes, materials and images.
pub fn client() -> App {
    with_assets(Path::new("."), false)
}

/// As [`client`], and watching `folder` for assets.
pub fn watching(folder: &Path) -> App {
    with_assets(folder, true)
}

fn with_assets(folder: &Path, watches: bool) -> App {
    let file_path = folder.to_str().unwrap().to_owned();
    let mut app = App::new();
    app.add_plugins(TaskPoolPlugin::default())
        .add_plugins(AssetPlugin {
            file_path,
            watch_for_changes_override: Some(watches),
            ..default()
        })
        .init_asset::<Mesh>()
        .init_asset::<Image>()
        .init_asset::<StandardMaterial>()
        .register_asset_reflect::<Mesh>()
        .register_asset_reflect::<StandardMaterial>();
    start(app)
}

fn start(mut app: App) -> App {
    static LOGGING: Once = Once::new();
    LOGGING.call_once(|| {
        tracing::subscriber::set_global_default(tracing_subscriber::registry().with(Errors))
            .unwrap()
    });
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

/// Loads a model, and waits for it.
pub fn load(app: &mut App, path: &'static str) -> (Handle<CharacterModel>, CharacterModel) {
    let handle = app.world().resource::<AssetServer>().load(path);
    run_until(app, |world| world.resource::<Assets<CharacterModel>>().contains(&handle));
    let model = app.world().resource::<Assets<CharacterModel>>().get(&handle).unwrap().clone();
    (handle, model)
}

pub fn parts(app: &App, character: Entity) -> Vec<Entity> {
    let children = app.world().get::<Children>(character).into_iter().flatten();
    children.copied().filter(|&child| app.world().get::<Part>(child).is_some()).collect()
}

/// In the character's own space.
#[track_caller]
pub fn joint_at(world: &World, character: Entity, name: &str) -> Vec3 {
    let pose = world.get::<CharacterPose>(character).unwrap();
    pose.joint_transform(pose.skeleton().joint(name).unwrap()).translation
}

/// Those of every test.
static ERRORS: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Errors;

impl<S: tracing::Subscriber> tracing_subscriber::Layer<S> for Errors {
    fn on_event(&self, event: &tracing::Event<'_>, _: Context<'_, S>) {
        if *event.metadata().level() == tracing::Level::ERROR {
            event.record(&mut |_: &Field, value: &dyn std::fmt::Debug| {
                ERRORS.lock().unwrap().push(format!("{value:?}"))
            });
        }
    }
}

/// The errors in the log that have this text.
pub fn errors_with(text: &str) -> Vec<String> {
    ERRORS.lock().unwrap().iter().filter(|error| error.contains(text)).cloned().collect()
}
