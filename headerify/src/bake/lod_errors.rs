//! How far a vertex can move when skeleton LOD drops a joint, which then uses its parent's bone matrix.
//!
//! It allows for any rotation, since a game may play other files' clips, or use IK. Translations
//! and scales are measured in the model's own clips.

use glam::Vec3;
use skin_runtime::BoneMatrix;
use skin_runtime::internal::{Channel, LANES};

use super::bones::{largest_scale, narrow};
use super::extent::BoneBox;
use super::local::Local;
use super::rest::Rig;

/// For each joint, its greatest translation from rest and its greatest scale over some poses.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct JointRanges(#[serde(with = "crate::cache::bulk")] Vec<[f32; 2]>);

impl JointRanges {
    pub fn at_rest(rig: &Rig) -> Self {
        Self(rig.rest.iter().map(|local| [0.0, local.stretch()]).collect())
    }

    pub fn add_pose(&mut self, rig: &Rig, joints: impl Iterator<Item = usize>, pose: &[Local]) {
        for joint in joints {
            let [max_offset, max_scale] = &mut self.0[joint];
            *max_offset =
                max_offset.max(translation(&pose[joint]).distance(translation(&rig.rest[joint])));
            *max_scale = max_scale.max(pose[joint].stretch());
        }
    }

    pub fn include(&mut self, other: &Self) {
        let pairs = self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened());
        pairs.for_each(|(own, other)| *own = own.max(*other));
    }

    /// As [`Section::LodErrors`](skin_runtime::internal::Section::LodErrors) has them.
    pub fn lod_errors(&self, rig: &Rig) -> Vec<f32> {
        let count = rig.parents.len();
        let mut scales: Vec<f32> = Vec::with_capacity(count);
        for (parent, [_, stretch]) in rig.parents.iter().zip(&self.0) {
            scales.push(parent.map_or(1.0, |parent| scales[parent]) * stretch);
        }
        let mut errors = vec![0.0; count.next_multiple_of(LANES)];
        for joint in rig.bones.binds[count..].iter().filter_map(|extra| extra.joint) {
            errors[joint] = f32::MAX;
        }

        // For each subtree: its radius in its root's space, and the box of its vertices in bind space.
        let radius = |(own, bind): (&Option<BoneBox>, &crate::scene::Bind)| {
            own.map_or(0.0, |own| {
                own.gap(&narrow(&bind.inverse_bind), &collapse_to(Vec3::ZERO), 0.0)
            })
        };
        let mut radii: Vec<f32> = rig.boxes.iter().zip(&rig.bones.binds).map(radius).collect();
        let mut boxes = rig.boxes.clone();
        for joint in (0..count).rev() {
            let (Some(parent), [max_offset, own_stretch]) = (rig.parents[joint], self.0[joint])
            else {
                errors[joint] = f32::MAX;
                continue;
            };
            // Bound the error by two distances from the joint's rest position: to where the
            // vertices may be, and to where they are drawn.
            let (reach, pivot) = (
                max_offset + own_stretch * radii[joint],
                rig.rest_world[joint].translation.as_vec3(),
            );
            let drawn = boxes[joint]
                .map_or(0.0, |own| own.gap(&rig.rest_bones[parent], &collapse_to(pivot), 0.0));
            let growth = scales[parent] / largest_scale(&rig.rest_world[parent]) as f32;
            // A parent with zero scale at rest gives NaN, which `min` drops.
            errors[joint] =
                errors[joint].max((scales[parent] * reach + growth * drawn).min(f32::MAX));
            errors[parent] = errors[parent].max(errors[joint]);
            radii[parent] = radii[parent].max(translation(&rig.rest[joint]).length() + reach);
            boxes[parent] = boxes[parent].into_iter().chain(boxes[joint]).reduce(BoneBox::union);
        }
        errors
    }
}

fn translation(local: &Local) -> Vec3 {
    Vec3::from_slice(&local[Channel::Translation])
}

/// The matrix that maps every point to `point`.
const fn collapse_to(point: Vec3) -> BoneMatrix {
    BoneMatrix::from_rows([
        [0.0, 0.0, 0.0, point.x],
        [0.0, 0.0, 0.0, point.y],
        [0.0, 0.0, 0.0, point.z],
    ])
}
