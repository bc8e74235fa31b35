//! Hands each pose to Bevy's renderer: bone matrices, morph weights and bounds.

use std::sync::Arc;

use bevy::camera::primitives::Aabb;
use bevy::mesh::morph::MeshMorphWeights;
use bevy::pbr::SkinUniforms;
use bevy::prelude::*;
use bevy::render::Extract;
use skin_runtime::{BoneMatrix, Bounds, Skeleton};

use crate::CharacterPose;

/// On a mesh entity: the character that it belongs to.
#[derive(Component)]
#[relationship(relationship_target = Parts)]
pub struct PartOf(pub Entity);

/// On a character: its mesh entities.
#[derive(Component)]
#[relationship_target(relationship = PartOf, linked_spawn)]
pub struct Parts(Vec<Entity>);

/// The skeleton's bone for each of a part's joint indices.
#[derive(Component)]
pub struct PartBones(pub Arc<[u16]>);

/// The skeleton's morph for each of a part's morph targets.
#[derive(Component)]
pub struct PartMorphs(pub Arc<[u32]>);

/// A character's bone matrices, in model space.
#[derive(Component)]
pub struct Bones {
    matrices: Box<[BoneMatrix]>,
    bounds: Bounds,
}

impl Bones {
    pub fn new(skeleton: &Skeleton) -> Self {
        let matrices = vec![BoneMatrix::IDENTITY; skeleton.bone_count()].into();
        Self { matrices, bounds: Bounds::EMPTY }
    }
}

pub fn write_bones(mut characters: Query<(&CharacterPose, &mut Bones), With<Parts>>) {
    characters.par_iter_mut().for_each(|(pose, mut bones)| pose.bone_matrices(&mut bones.matrices));
}

pub fn write_morphs(
    mut parts: Query<(&PartOf, &PartMorphs, &mut MeshMorphWeights)>,
    poses: Query<&CharacterPose>,
) {
    parts.par_iter_mut().for_each(|(part_of, morphs, mut weights)| {
        if let (Ok(pose), MeshMorphWeights::Value { weights }) =
            (poses.get(part_of.0), &mut *weights)
        {
            for (weight, &morph) in weights.iter_mut().zip(&*morphs.0) {
                *weight = pose.morph_weights()[morph as usize];
            }
        }
    });
}

/// Gives each part the box of its whole character, as it is posed now.
pub fn write_bounds(
    mut characters: Query<(&CharacterPose, &mut Bones), With<Parts>>,
    mut parts: Query<(&PartOf, &mut Aabb)>,
) {
    characters.par_iter_mut().for_each(|(pose, mut bones)| {
        bones.bounds = pose.skeleton().bounds(&bones.matrices);
    });
    parts.par_iter_mut().for_each(|(part_of, mut aabb)| {
        if let Ok((_, Bones { bounds, .. })) = characters.get(part_of.0) {
            // Also if it is the same. Bevy 0.19 finds the morphs of a mesh that has just come into view
            // only when the mesh next changes.
            *aabb = Aabb::from_min_max(bounds.min.into(), bounds.max.into());
        }
    });
}

/// Writes world-space bone matrices where Bevy would have written those of joint entities.
pub fn extract_bones(
    skins: ResMut<SkinUniforms>,
    parts: Extract<Query<(Entity, &PartOf, &PartBones, &GlobalTransform)>>,
    characters: Extract<Query<&Bones>>,
) {
    let skins = skins.into_inner();
    for (entity, part_of, used, placement) in &parts {
        // A part that no view sees has no room.
        let (Some(first), Ok(bones)) = (skins.skin_index(entity.into()), characters.get(part_of.0))
        else {
            continue;
        };
        let placement = placement.to_matrix();
        let room = &mut skins.current_staging_buffer[first as usize..];
        for (matrix, &bone) in room.iter_mut().zip(&*used.0) {
            *matrix = placed(&placement, &bones.matrices[usize::from(bone)]);
        }
    }
}

/// `placement * bone`, straight from the bone's rows.
#[inline]
fn placed(placement: &Mat4, bone: &BoneMatrix) -> Mat4 {
    let [x, y, z] = bone.to_rows();
    let column =
        |i: usize| placement.x_axis * x[i] + placement.y_axis * y[i] + placement.z_axis * z[i];
    Mat4::from_cols(column(0), column(1), column(2), column(3) + placement.w_axis)
}
