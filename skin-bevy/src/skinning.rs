//! Hands each pose to Bevy's renderer: bone matrices, morph weights and bounds.

use std::sync::Arc;

use bevy::camera::primitives::Aabb;
use bevy::ecs::change_detection::Tick;
use bevy::mesh::morph::MeshMorphWeights;
use bevy::pbr::SkinUniforms;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::tasks::ComputeTaskPool;
use skin_runtime::{BoneMatrix, Bounds, Skeleton};

use crate::CharacterPose;

/// Fewer parts than this are not worth another thread.
const LEAST_BATCH: usize = 64;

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
    /// Whether the game changed the pose after its animator in the last frame.
    was_adjusted: bool,
    /// When the animator last wrote the pose.
    animated: Option<Tick>,
}

impl Bones {
    pub fn new(skeleton: &Skeleton) -> Self {
        let matrices = vec![BoneMatrix::IDENTITY; skeleton.bone_count()].into();
        Self { matrices, bounds: Bounds::EMPTY, was_adjusted: false, animated: None }
    }

    /// Writes them while a newly animated pose is still in this core's cache, unless the game is
    /// likely to change it again.
    pub fn write_early(&mut self, pose: &Mut<CharacterPose>) {
        if !self.was_adjusted {
            pose.bone_matrices(&mut self.matrices);
        }
        self.animated = Some(pose.last_changed());
    }

    fn is_adjusted(&self, pose: &Ref<CharacterPose>) -> bool {
        self.animated != Some(pose.last_changed())
    }
}

/// Writes those that [`Bones::write_early`] left, or whose pose has changed since.
pub fn write_bones(mut characters: Query<(Ref<CharacterPose>, &mut Bones), With<Parts>>) {
    if !characters.iter().any(|(pose, bones)| bones.was_adjusted || bones.is_adjusted(&pose)) {
        return;
    }
    characters.par_iter_mut().for_each(|(pose, mut bones)| {
        let is_adjusted = bones.is_adjusted(&pose);
        if bones.was_adjusted || is_adjusted {
            pose.bone_matrices(&mut bones.matrices);
        }
        bones.was_adjusted = is_adjusted;
    });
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

/// Where a part's bone matrices start in Bevy's buffer.
#[derive(Clone, Copy)]
pub struct Slot {
    first: usize,
    part: Entity,
}

/// Writes world-space bone matrices where Bevy would have written those of joint entities.
pub fn extract_bones(
    skins: ResMut<SkinUniforms>,
    parts: Extract<Query<(Entity, &PartOf, &PartBones, &GlobalTransform)>>,
    characters: Extract<Query<&Bones>>,
    mut slots: Local<Vec<Slot>>,
) {
    let skins = skins.into_inner();
    slots.clear();
    // A part that no view sees has no room.
    slots.extend(parts.iter().filter_map(|(part, ..)| {
        Some(Slot { first: skins.skin_index(part.into())? as usize, part })
    }));
    slots.sort_unstable_by_key(|slot| slot.first);

    let fill = &|slots: &[Slot], room: &mut [Mat4]| {
        for slot in slots {
            let Ok((_, part_of, used, placement)) = parts.get(slot.part) else { continue };
            let Ok(bones) = characters.get(part_of.0) else { continue };
            let placement = placement.to_matrix();
            for (matrix, &bone) in room[slot.first - slots[0].first..].iter_mut().zip(&*used.0) {
                *matrix = placed(&placement, &bones.matrices[usize::from(bone)]);
            }
        }
    };
    let pool = ComputeTaskPool::get();
    let batch = slots.len().div_ceil(pool.thread_num()).max(LEAST_BATCH);
    pool.scope(|scope| {
        let mut rest = &mut skins.current_staging_buffer[..];
        for slots in slots.rchunks(batch) {
            let room;
            (rest, room) = rest.split_at_mut(slots[0].first);
            scope.spawn(async move { fill(slots, room) });
        }
    });
}

/// `placement * bone`, straight from the bone's rows.
#[inline]
fn placed(placement: &Mat4, bone: &BoneMatrix) -> Mat4 {
    let [x, y, z] = bone.to_rows();
    let column =
        |i: usize| placement.x_axis * x[i] + placement.y_axis * y[i] + placement.z_axis * z[i];
    Mat4::from_cols(column(0), column(1), column(2), column(3) + placement.w_axis)
}
