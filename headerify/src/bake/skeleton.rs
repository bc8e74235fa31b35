//! Packs the skeleton and its rest pose.

use skin_runtime::v1;

use super::bones::narrow;
use super::clip::pack_pose;
use super::extent::Extent;
use super::packed::{PackedJoint, PackedMorph, PackedSkeleton};
use super::rig::Rig;
use crate::scene::Scene;

impl Rig {
    pub fn pack(&self, scene: &Scene) -> PackedSkeleton {
        let mut joints: Vec<_> = (scene.joints.iter().zip(0..))
            .map(|(joint, index)| {
                let parent = joint.parent.map_or(index, |parent| parent as u16);
                PackedJoint { name: joint.name.clone(), parent, end: index + 1 }
            })
            .collect();
        for index in (0..joints.len()).rev() {
            let (parent, end) = (usize::from(joints[index].parent), joints[index].end);
            joints[parent].end = joints[parent].end.max(end);
        }
        let names =
            scene.meshes.iter().flat_map(|mesh| &mesh.morphs).map(|morph| morph.name.clone());
        let bounded = |(own, probe): (&Option<Extent>, &Extent)| match own {
            Some(own) => [own.centre, own.half],
            None => [probe.centre, [if scene.meshes.is_empty() { 0.0 } else { -1.0 }; 3]],
        };
        let inverse_binds: Vec<_> =
            self.bones.binds.iter().map(|bind| narrow(&bind.inverse_bind)).collect();
        let extra_binds = &self.bones.binds[joints.len()..];
        // Clips are shared by this id across releases, so what goes into it may never change. 0xff
        // is in no UTF-8 text, so it ends each name.
        let tree = (joints.iter())
            .flat_map(|joint| joint.name.bytes().chain([0xff]).chain(joint.parent.to_le_bytes()));
        let space = self.scale.to_le_bytes().into_iter().chain([self.up as u8]);
        PackedSkeleton {
            id: v1::hash(tree.chain(space)),
            up: self.up as u8,
            morphs: names
                .zip(&self.morphs)
                .map(|(name, m)| PackedMorph { name, id: m.id, default_weight: m.default_weight })
                .collect(),
            rest: pack_pose(self, &self.rest, &[]),
            inverse_binds: bytemuck::cast_slice(&inverse_binds).to_vec(),
            extra_bones: extra_binds
                .iter()
                .map(|bind| bind.joint.map_or(u32::MAX, |joint| joint as u32))
                .collect(),
            boxes: self
                .boxes
                .iter()
                .zip(&self.probes)
                .flat_map(bounded)
                .flatten()
                .map(f32::to_bits)
                .collect(),
            joints,
        }
    }
}
