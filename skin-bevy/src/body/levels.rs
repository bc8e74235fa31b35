//! Chooses each part's level of detail.

use bevy::prelude::*;

use super::{Body, Drawn};

/// How coarse a model may be drawn, if it was converted with `levels`.
#[derive(Resource, Clone, Copy, Debug, Reflect)]
#[reflect(Resource, Clone, Debug, Default)]
pub struct LodSettings {
    /// By how many pixels its surface may stray, in the camera that sees it largest. It starts at 1.
    pub max_pixels: f32,
}

impl Default for LodSettings {
    fn default() -> Self {
        Self { max_pixels: 1.0 }
    }
}

/// A pixel's height in the world is `fixed + growth * distance`.
struct View {
    position: Vec3,
    fixed: f32,
    growth: f32,
}

pub fn choose_levels(
    settings: Res<LodSettings>,
    cameras: Query<(Entity, &Camera, &Projection), With<Camera3d>>,
    (bodies, transforms): (Query<&Body>, TransformHelper),
    mut parts: Query<(&Drawn, &mut Mesh3d)>,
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
    for (Drawn { character, asset, .. }, mut mesh) in
        parts.iter_mut().filter(|(drawn, _)| drawn.asset.levels.len() > 1)
    {
        let (Ok(body), Ok(placement)) =
            (bodies.get(*character), transforms.compute_global_transform(*character))
        else {
            continue;
        };
        let [min, max] = [body.bounds.min, body.bounds.max]
            .map(|corner| placement.transform_point(corner.into()));
        let distance = |view: &View| {
            (view.position.distance(min.midpoint(max)) - min.distance(max) / 2.0).max(0.0)
        };
        let pixel = views
            .iter()
            .map(|view| view.fixed + view.growth * distance(view))
            .reduce(f32::min)
            .unwrap_or(0.0);
        let error = settings.max_pixels * pixel / placement.scale().abs().max_element();
        let level = &asset.levels[asset.levels[1..].partition_point(|level| level.error < error)];
        // A mesh that the game has put there stays.
        if mesh.0 != level.mesh && asset.levels.iter().any(|level| level.mesh == mesh.0) {
            mesh.0 = level.mesh.clone();
        }
    }
}
