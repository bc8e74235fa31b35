//! Adds skinned parts to what Bevy's `MeshPickingPlugin` picks, by its settings.

use bevy::camera::visibility::RenderLayers;
use bevy::picking::backend::prelude::*;
use bevy::picking::mesh_picking::{MeshPickingCamera, MeshPickingSettings};
use bevy::prelude::*;

use crate::CharacterRayCast;
use crate::asset::Skin;
use crate::body::Drawn;

type Seen = (&'static InheritedVisibility, &'static ViewVisibility, Option<&'static RenderLayers>);

pub fn pick(
    (settings, rays): (Res<MeshPickingSettings>, Res<RayMap>),
    cameras: Query<(&Camera, Has<MeshPickingCamera>, Option<&RenderLayers>)>,
    (parts, pickables): (Query<Seen>, Query<&Pickable>),
    characters: CharacterRayCast,
    mut picked: MessageWriter<PointerHits>,
) {
    for (id, &ray) in rays.iter() {
        let Ok((camera, is_marked, layers)) = cameras.get(id.camera) else { continue };
        if settings.require_markers && !is_marked {
            continue;
        }
        let takes_part = |part, drawn: &Drawn| {
            let Ok((inherited, view, own_layers)) = parts.get(part) else { return false };
            let is_visible = match settings.ray_cast_visibility {
                RayCastVisibility::Any => true,
                RayCastVisibility::Visible => inherited.get(),
                RayCastVisibility::VisibleInView => view.get(),
            };
            let pickable = pickables.get(part).or_else(|_| pickables.get(drawn.character));
            matches!(drawn.asset.skin, Skin::Blended(_))
                && is_visible
                && pickable.map_or(!settings.require_markers, |pickable| pickable.is_hoverable)
                && layers.unwrap_or_default().intersects(own_layers.unwrap_or_default())
        };
        let hits = characters.hits(ray, |_| true, takes_part);
        let hits: Vec<_> = hits
            .filter_map(|hit| {
                Some((
                    hit.part?,
                    HitData::new(id.camera, hit.distance, Some(hit.point), Some(hit.normal)),
                ))
            })
            .collect();
        if !hits.is_empty() {
            picked.write(PointerHits::new(id.pointer, hits, camera.order as f32));
        }
    }
}
