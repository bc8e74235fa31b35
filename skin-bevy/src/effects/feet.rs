//! Puts feet on uneven ground.

use std::fmt;
use std::sync::Arc;

use bevy::prelude::*;
use skin_runtime::{FootPlacement, GroundHit};

use super::Effects;
use crate::body::Body;
use crate::{CharacterPose, ToSkin};

type Ground = dyn Fn(Vec3) -> Option<(Vec3, Vec3)> + Send + Sync;

/// Holds a humanoid's feet where they came down, tilts them to the slope, and lowers its hips for the downhill leg.
///
/// By default the ground is any visible mesh that is no part of a character, nor held by one.
#[derive(Component, Clone, Default, Reflect)]
#[reflect(Component, Clone, Default)]
#[type_path = "skin_bevy"]
pub struct PlaceFeet {
    /// How far a jump has lifted the character's `Transform` off the ground. Feet in the air are not pulled down.
    pub jump_height: f32,
    /// From 0 on its feet, to 1 with its body on the ground, as in a roll.
    pub lying: f32,
    #[reflect(ignore, clone)]
    ground: Option<Arc<Ground>>,
}

impl PlaceFeet {
    /// `ground` gives the point and the normal that are straight under, or over, a point in the world. For a height
    /// field, that is much quicker than a ray cast at its triangles. A scene does not save it.
    #[must_use]
    pub fn on(ground: impl Fn(Vec3) -> Option<(Vec3, Vec3)> + Send + Sync + 'static) -> Self {
        Self { ground: Some(Arc::new(ground)), ..default() }
    }
}

impl fmt::Debug for PlaceFeet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PlaceFeet")
            .field("jump_height", &self.jump_height)
            .field("lying", &self.lying)
            .finish_non_exhaustive()
    }
}

pub fn place_feet(
    mut characters: Query<(NameOrEntity, &PlaceFeet, &mut CharacterPose, &mut Effects, &Body)>,
    (transforms, parents, bodies): (TransformHelper, Query<&ChildOf>, Query<(), With<Body>>),
    mut meshes: Option<MeshRayCast>,
    mut commands: Commands,
) {
    let is_ground = |entity| !parents.iter_ancestors(entity).any(|above| bodies.contains(above));
    let settings = MeshRayCastSettings::default()
        .with_filter(&is_ground)
        .with_visibility(RayCastVisibility::Visible);
    for (name, wanted, mut pose, mut effects, body) in
        characters.iter_mut().filter(|(.., body)| body.is_due())
    {
        let Effects { feet, dt, .. } = effects.bypass_change_detection();
        if feet.is_none() {
            *feet = FootPlacement::of(pose.skeleton()).map(Box::new);
        }
        let (Some(feet), Ok(placement)) = (feet, transforms.compute_global_transform(name.entity))
        else {
            error!(
                "{name}: `PlaceFeet` needs a humanoid. For other legs, use `skin_runtime::FootPlacement::new`."
            );
            commands.entity(name.entity).remove::<PlaceFeet>();
            continue;
        };
        // From above the knees, so that a roof is not taken for the ground.
        let placement = placement.compute_transform();
        let height = placement.translation.y + body.rest_bounds.max[1] / 3.0 * placement.scale.y;
        let mut ground = |point: Vec3| match &wanted.ground {
            Some(ground) => ground(point),
            None => {
                let hits = meshes
                    .as_mut()?
                    .cast_ray(Ray3d::new(point.with_y(height), Dir3::NEG_Y), &settings);
                hits.first().map(|(_, hit)| (hit.point, hit.normal))
            }
        };
        (feet.jump_height, feet.lying) = (wanted.jump_height, wanted.lying);
        feet.update(pose.get_mut(), placement.to_skin(), *dt, |point| {
            ground(point.into())
                .map(|(point, normal)| GroundHit { point: point.into(), normal: normal.into() })
        });
    }
}
