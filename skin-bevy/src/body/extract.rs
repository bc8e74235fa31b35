//! Puts bone matrices into the buffer that Bevy's renderer uploads.

use bevy::mesh::skinning::SkinnedMesh;
use bevy::pbr::SkinUniforms;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::tasks::ComputeTaskPool;
use skin_runtime::BoneMatrix;

use super::{Body, Drawn};
use crate::asset::{Bone, Skin};

/// Fewer parts than this are not worth another thread.
const LEAST_BATCH: usize = 64;

type Skinned<'w, 's> =
    Query<'w, 's, (Entity, &'static Drawn, &'static GlobalTransform), With<SkinnedMesh>>;

/// Where a part's bone matrices start in Bevy's buffer.
#[derive(Clone, Copy)]
pub struct Slot {
    first: usize,
    part: Entity,
}

/// Writes world-space bone matrices where Bevy would have written those of joint entities.
pub fn extract_bones(
    skins: ResMut<SkinUniforms>,
    parts: Extract<Skinned>,
    characters: Extract<Query<&Body>>,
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
            let Ok((_, drawn, placement)) = parts.get(slot.part) else { continue };
            let (Ok(body), Skin::Blended(used)) =
                (characters.get(drawn.character), &drawn.asset.skin)
            else {
                continue;
            };
            let placement = placement.to_matrix();
            let of = |bone: u16| placed(&placement, &body.bones[usize::from(bone)]);
            for (matrix, bone) in room[slot.first - slots[0].first..].iter_mut().zip(used) {
                *matrix = match bone {
                    Bone::One(bone) => of(*bone),
                    Bone::Blend(shares) => {
                        shares.iter().map(|&(bone, share)| of(bone) * share).sum()
                    }
                };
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
