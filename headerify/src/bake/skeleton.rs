//! The blocks of the skeleton and its masks.

use skin_runtime::internal::{CurveRow, JointRow, Section, SkeletonInfo, Writer};

use super::avatar;
use super::bones::narrow;
use super::clip::pack_pose;
use super::extent::BoneBox;
use super::hit_shapes::{self, Anatomy};
use super::rest::Rig;
use crate::plan::MaskPlan;
use crate::scene::Scene;

impl Rig {
    pub fn skeleton_block(&self, scene: &Scene, anatomy: Option<&Anatomy>) -> Vec<u32> {
        let (count, rig_len) = (self.parents.len(), usize::from(self.order.identity.rig_len));
        let mut ends: Vec<_> = (1..=count as u16).collect();
        for (index, parent) in self.parents.iter().enumerate().rev() {
            if let Some(parent) = parent.filter(|&parent| (parent < rig_len) == (index < rig_len)) {
                ends[parent] = ends[parent].max(ends[index]);
            }
        }
        let joints = scene.joints.iter().enumerate().map(|(index, joint)| (&*joint.name, index));
        let joint = |name, index: usize| JointRow {
            name,
            parent: self.parents[index].unwrap_or(index) as u16,
            end: ends[index],
        };
        let curves = self.curves.rows.iter().map(|row| (&*row.name, row));
        let bounded = |(own, probe): (&Option<BoneBox>, &BoneBox)| match own {
            Some(own) => [own.centre, own.half],
            None => [probe.centre, [if scene.meshes.is_empty() { 0.0 } else { -1.0 }; 3]],
        };
        let info = SkeletonInfo {
            identity: self.order.identity,
            up: self.up as u32,
            morph_count: self.curves.morph_count as u32,
            error_budget: self.budget,
            is_dual_quat: is_dual_quat(scene).into(),
        };
        let binds = &self.bones.binds;
        let block = avatar::with_expressions(Writer::default(), &scene.avatar, &self.curves);
        avatar::with_springs(block, &scene.avatar)
            .with_rows(Section::Info, [info])
            .with_named_rows(Section::Joints, joints, joint)
            .with(Section::Props, &self.order.props)
            .with_named_rows(Section::Curves, curves, |name, row| CurveRow {
                name,
                id: row.id,
                default: row.default,
                kind: row.kind as u16,
                namesakes: row.namesakes,
            })
            .with(Section::Tracks, &pack_pose(self, &self.rest, &[]))
            .with_rows(Section::InverseBinds, binds.iter().map(|bind| narrow(&bind.inverse_bind)))
            .with_rows(
                Section::ExtraBones,
                binds[count..].iter().map(|bind| bind.joint.map_or(u32::MAX, |joint| joint as u32)),
            )
            .with_rows(Section::Boxes, self.boxes.iter().zip(&self.probes).map(bounded))
            .with_rows(Section::HitShapes, hit_shapes::fit(scene, self, anatomy))
            .with_rows(
                Section::Legs,
                anatomy.iter().flat_map(|anatomy| &anatomy.legs).map(|&joint| joint as u32),
            )
            .finish()
    }

    pub fn mask_block(&self, mask: &MaskPlan) -> Vec<u32> {
        let block = Writer::named(&mask.name);
        if mask.except.is_empty() && mask.weights.is_empty() {
            return block
                .with_rows(Section::Roots, mask.roots.iter().map(|&root| root as u32))
                .finish();
        }
        let is_below = |roots: &[usize], joint| {
            std::iter::successors(Some(joint), |&joint| self.parents[joint])
                .any(|above| roots.contains(&above))
        };
        let is_covered = |joint| {
            (mask.roots.is_empty() || is_below(&mask.roots, joint))
                && !is_below(&mask.except, joint)
        };
        let mut weights: Vec<f32> =
            (0..self.parents.len()).map(|joint| is_covered(joint).into()).collect();
        mask.weights.iter().for_each(|&(joint, weight)| weights[joint] = weight);
        block.with(Section::Weights, &weights).finish()
    }
}

/// Whether most skinned vertices were made for dual quaternions.
fn is_dual_quat(scene: &Scene) -> bool {
    let skins = scene.meshes.iter().filter(|mesh| mesh.binds.len() > 1);
    skins
        .map(|mesh| mesh.positions.len() as isize * if mesh.is_dual_quat { 1 } else { -1 })
        .sum::<isize>()
        > 0
}
