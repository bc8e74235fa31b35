//! The order of a frame.

use bevy::app::SpawnScene;
use bevy::camera::visibility::{VisibilityPlugin, VisibilitySystems};
use bevy::pbr::extract_skins;
use bevy::picking::PickingSystems;
use bevy::picking::mesh_picking::MeshPickingSettings;
use bevy::prelude::*;
use bevy::render::RenderApp;

use crate::{animator, asset, body, character, effects, picking, socket};

/// Spawns, animates and skins every [`Character`](crate::Character). Add it after `DefaultPlugins`.
///
/// With only `MinimalPlugins`, as on a server, characters are animated and have no meshes.
#[derive(Clone, Copy, Debug, Default)]
pub struct SkinPlugin;

/// The steps of a frame, in order. They run in `PostUpdate`, before transforms are propagated.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SkinSystems {
    /// Advances each [`Animator`](crate::Animator), applies its root motion, sends its events and places feet.
    Animate,
    /// For the game's own IK and ragdolls, which change the [`CharacterPose`](crate::CharacterPose).
    Adjust,
    /// Swings a VRM's springs, hands each pose to its parts, and places each [`OnJoint`](crate::OnJoint).
    Apply,
}

impl Plugin for SkinPlugin {
    fn build(&self, app: &mut App) {
        app.add_message::<crate::ClipEvent>()
            .add_message::<crate::ClipFinished>()
            .init_resource::<crate::CompiledModels>()
            .init_resource::<crate::LodSettings>()
            .init_resource::<animator::Reloads>()
            .add_systems(
                SpawnScene,
                (asset::receive, character::spawn, body::see_through_glass).chain(),
            )
            .add_systems(FixedFirst, animator::deal_fixed_motion)
            .add_systems(
                RunFixedMainLoop,
                animator::show_frame_motion.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
            )
            .add_systems(
                PreUpdate,
                picking::pick
                    .in_set(PickingSystems::Backend)
                    .run_if(resource_exists::<MeshPickingSettings>),
            );
        add_frame(app);
        register_types(app);
        if app.is_plugin_added::<AssetPlugin>() {
            asset::add_loader(app);
            app.add_systems(SpawnScene, animator::follow_reloads);
        }
        if let Some(render) = app.get_sub_app_mut(RenderApp) {
            render.add_systems(ExtractSchedule, body::extract_bones.after(extract_skins));
        }
    }

    fn finish(&self, app: &mut App) {
        asset::finish(app);
        if app.is_plugin_added::<VisibilityPlugin>() {
            // One that has come into view is posed before it is drawn.
            let catch_up = (
                effects::place_feet,
                body::write_bones,
                body::write_parts,
                body::write_materials,
                body::write_globals,
            );
            app.add_systems(
                PostUpdate,
                (body::wake_the_seen, catch_up.chain().run_if(body::any_is_due))
                    .chain()
                    .after(body::write_bounds)
                    .after(VisibilitySystems::MarkNewlyHiddenEntitiesInvisible),
            );
        }
    }
}

fn add_frame(app: &mut App) {
    use SkinSystems::{Adjust, Animate, Apply};
    // An observer of an event may swap the model, which the game's IK must then find.
    let animate = (
        animator::restore,
        body::measure_on_screen,
        animator::animate,
        character::spawn,
        effects::place_feet,
    );
    let apply = (
        effects::swing_springs,
        body::write_bones,
        (body::write_parts, body::write_materials, body::choose_levels, socket::place),
    );
    app.configure_sets(
        PostUpdate,
        (Animate, Adjust, Apply).chain().before(TransformSystems::Propagate),
    )
    .add_systems(PostUpdate, (animate.chain().in_set(Animate), apply.chain().in_set(Apply)))
    .add_systems(
        PostUpdate,
        (body::write_sheared_globals, body::write_bounds)
            .chain()
            .after(Apply)
            .after(TransformSystems::Propagate)
            .in_set(VisibilitySystems::CalculateBounds),
    );
}

fn register_types(app: &mut App) {
    app.register_type::<crate::Character>()
        .register_type::<crate::Animator>()
        .register_type::<crate::ApplyRootMotion>()
        .register_type::<crate::Inertialize>()
        .register_type::<crate::Expressions>()
        .register_type::<crate::PlaceFeet>()
        .register_type::<crate::OnJoint>()
        .register_type::<crate::Part>()
        .register_type::<crate::LodSettings>();
}
