//! An app whose frame holds only what is timed.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use bevy::camera::visibility::{VisibilityPlugin, VisibilitySystems};
use bevy::ecs::schedule::{MultiThreadedExecutor, SingleThreadedExecutor};
use bevy::log::LogPlugin;
use bevy::mesh::MeshPlugin;
use bevy::pbr::{SkinUniforms, extract_skins};
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::{MainWorld, RenderApp};
use bevy::tasks::{ComputeTaskPool, TaskPool};
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy::transform::systems::StaticTransformOptimizations;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;

/// Each crowd says what is in view by itself.
const CULLING: (VisibilitySystems, VisibilitySystems, VisibilitySystems, VisibilitySystems) = (
    VisibilitySystems::CalculateBounds,
    VisibilitySystems::VisibilityPropagate,
    VisibilitySystems::CheckVisibility,
    VisibilitySystems::MarkNewlyHiddenEntitiesInvisible,
);

pub fn new_app(assets: &Path) -> App {
    // By default Bevy keeps half of a small machine's cores for loading.
    ComputeTaskPool::get_or_init(TaskPool::new);
    let mut app = App::new();
    let file_path = assets.to_string_lossy().into_owned();
    app.add_plugins((
        TaskPoolPlugin::default(),
        TimePlugin,
        AssetPlugin { file_path, watch_for_changes_override: Some(false), ..default() },
        TransformPlugin,
        MeshPlugin,
        ImagePlugin::default(),
        VisibilityPlugin,
    ))
    .init_asset::<StandardMaterial>()
    .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
    .configure_sets(PostUpdate, CULLING.run_if(|| false));
    let mut renderer = SubApp::new();
    renderer
        .insert_resource(skins())
        .init_resource::<MainWorld>()
        .add_systems(ExtractSchedule, extract_skins);
    renderer.set_extract(|main, own| {
        std::mem::swap(main, &mut own.resource_mut::<MainWorld>());
        own.run_schedule(ExtractSchedule);
        std::mem::swap(main, &mut own.resource_mut::<MainWorld>());
    });
    app.insert_sub_app(RenderApp, renderer);
    app
}

/// Only a whole renderer can make this.
fn skins() -> SkinUniforms {
    let window =
        WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let plugins = DefaultPlugins.set(window).disable::<WinitPlugin>().disable::<LogPlugin>();
    let mut app = App::new();
    app.add_plugins(plugins.disable::<PipelinedRenderingPlugin>());
    app.finish();
    app.cleanup();
    app.update();
    app.sub_app_mut(RenderApp).world_mut().remove_resource().expect("the renderer has started")
}

/// What a game can tune. Each crowd is timed with whichever suits it best.
#[derive(Clone, Copy)]
pub struct Settings {
    /// Whether different systems run at once. Each spreads its own work over threads in any case.
    parallel_systems: bool,
    static_transforms: bool,
}

impl Settings {
    pub const ALL: [Self; 4] = [
        Self { parallel_systems: true, static_transforms: true },
        Self { parallel_systems: true, static_transforms: false },
        Self { parallel_systems: false, static_transforms: true },
        Self { parallel_systems: false, static_transforms: false },
    ];

    pub fn apply(&self, app: &mut App) {
        app.insert_resource(match self.static_transforms {
            true => StaticTransformOptimizations::Enabled,
            false => StaticTransformOptimizations::Disabled,
        });
        for part in app.sub_apps_mut().iter_mut() {
            for (_, schedule) in part.world_mut().resource_mut::<Schedules>().iter_mut() {
                match self.parallel_systems {
                    true => schedule.set_executor(MultiThreadedExecutor::new()),
                    false => schedule.set_executor(SingleThreadedExecutor::new()),
                };
            }
        }
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let executor = if self.parallel_systems { "multi" } else { "single" };
        let state = if self.static_transforms { "on" } else { "off" };
        write!(f, "the {executor}-threaded executor and static transform optimisations {state}")
    }
}
