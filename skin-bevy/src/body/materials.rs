//! Materials that clips animate, of which each character has its own copy.

use bevy::prelude::*;
use skin_runtime::internal::{Factors, factors};
use skin_runtime::{Material, Model};

use super::Body;
use crate::CharacterPose;
use crate::asset::{PartAsset, set_factors, uv_transform};

pub struct Animated {
    /// Its mesh and submesh.
    source: [usize; 2],
    shared: AssetId<StandardMaterial>,
    own: Handle<StandardMaterial>,
    written: Option<(Factors, bevy::math::Affine2)>,
}

pub fn own_or_shared(
    world: &mut World,
    model: &Model<'_>,
    part: &PartAsset,
    animated: &mut Vec<Animated>,
) -> Handle<StandardMaterial> {
    if let Some(known) = animated.iter().find(|known| known.shared == part.material.id()) {
        return known.own.clone();
    }
    let mut materials = world.resource_mut::<Assets<StandardMaterial>>();
    let Some(copy) =
        materials.get(&part.material).filter(|_| part.source(model).is_animated()).cloned()
    else {
        return part.material.clone();
    };
    let own = materials.add(copy);
    animated.push(Animated {
        source: [part.mesh, part.submesh],
        shared: part.material.id(),
        own: own.clone(),
        written: None,
    });
    own
}

pub fn write_materials(
    mut characters: Query<(&CharacterPose, &mut Body)>,
    materials: Option<ResMut<Assets<StandardMaterial>>>,
) {
    let Some(mut materials) = materials else { return };
    for (pose, mut body) in
        characters.iter_mut().filter(|(_, body)| body.is_due && !body.materials.is_empty())
    {
        for Animated { source: [mesh, submesh], own, written, .. } in
            &mut body.bypass_change_detection().materials
        {
            let source = pose.model.value.meshes()[*mesh].submeshes()[*submesh].material();
            let posed: Material = pose.with_curves(|pose| pose.material(source));
            let values = (factors(&posed), uv_transform(&posed));
            if written.replace(values) != Some(values)
                && let Some(mut material) = materials.get_mut(&*own)
            {
                set_factors(&mut material, &posed);
            }
        }
    }
}
