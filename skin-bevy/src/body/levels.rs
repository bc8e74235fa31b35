//! Finds how small each character is on the screen, and chooses its parts' levels of detail.

use bevy::prelude::*;

use super::{Body, Drawn};

/// How coarse a character may be drawn. It loses its small joints, and if it was converted with `levels`, triangles too.
#[derive(Resource, Clone, Copy, Debug, Reflect)]
#[reflect(Resource, Clone, Debug, Default)]
#[type_path = "skin_bevy"]
pub struct LodSettings {
    /// By how many pixels its surface may stray, in the camera that sees it largest. It starts at 1.
    pub max_pixels: f32,
}

impl Default for LodSettings {
    fn default() -> Self {
        Self { max_pixels: 1.0 }
    }
}

/// Marks a part that has more than one level.
#[derive(Component)]
pub struct HasLevels;

/// A pixel's height in the world is `fixed + growth * distance`.
struct View {
    position: Vec3,
    fixed: f32,
    growth: f32,
}

/// Finds the error that the cameras allow each character.
pub fn measure_on_screen(
    settings: Res<LodSettings>,
    cameras: Query<(Entity, &Camera, &Projection), With<Camera3d>>,
    mut characters: Query<(Entity, &mut Body, &Transform, Has<ChildOf>)>,
    transforms: TransformHelper,
) {
    let view = |(entity, camera, projection): (Entity, &Camera, &Projection)| {
        let clip = projection.get_clip_from_view();
        let pixel = 2.0
            / (clip.y_axis.y
                * camera.physical_viewport_size().filter(|_| camera.is_active)?.y as f32);
        let position = transforms.compute_global_transform(entity).ok()?.translation();
        Some(View { position, fixed: pixel * clip.w_axis.w, growth: pixel * -clip.z_axis.w })
    };
    let views: Vec<_> = cameras.iter().filter_map(view).collect();
    for (entity, mut body, &transform, has_parent) in &mut characters {
        let placement = match has_parent {
            true => transforms
                .compute_global_transform(entity)
                .map_or(transform, |own| own.compute_transform()),
            false => transform,
        };
        let (min, max, scale) = (
            Vec3::from(body.bounds.min),
            Vec3::from(body.bounds.max),
            placement.scale.abs().max_element(),
        );
        let (centre, radius) =
            (placement.transform_point(min.midpoint(max)), min.distance(max) / 2.0 * scale);
        let pixel = |view: &View| {
            view.fixed + view.growth * (view.position.distance(centre) - radius).max(0.0)
        };
        body.bypass_change_detection().allowed_error =
            settings.max_pixels * views.iter().map(pixel).reduce(f32::min).unwrap_or(0.0) / scale;
    }
}

pub fn choose_levels(
    bodies: Query<&Body>,
    mut parts: Query<(&Drawn, &mut Mesh3d), With<HasLevels>>,
) {
    for (Drawn { character, asset, .. }, mut mesh) in &mut parts {
        let Ok(body) = bodies.get(*character) else { continue };
        let level = &asset.levels
            [asset.levels[1..].partition_point(|level| level.error < body.allowed_error)];
        // A mesh that the game has put there stays.
        if mesh.0 != level.mesh && asset.levels.iter().any(|level| level.mesh == mesh.0) {
            mesh.0 = level.mesh.clone();
        }
    }
}
