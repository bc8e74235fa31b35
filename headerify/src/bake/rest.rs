//! The model at rest: its size, its error budget, and where errors are measured.

use std::path::Path;

use glam::{DAffine3, DVec3, Vec3};
use skin_runtime::BoneMatrix;

use super::bones::{
    Bones, is_playable, largest_scale, narrow, overflow, skin, stable_inverse, stretch,
};
use super::curves::CurveTable;
use super::extent::{BoneBox, boxes};
use super::local::Local;
use super::props::JointOrder;
use crate::cache::CacheKey;
use crate::config::settings::Settings;
use crate::diagnostic::Location;
use crate::scene::{Mesh, Morph, Scene};
use crate::space::Axis;
use crate::{Error, limits};

/// The default error budget, as a fraction of the model's diagonal.
const DEFAULT_BUDGET: f32 = 0.0005;
/// How far from a joint with no vertices its error is measured, as a fraction of the diagonal.
const PROBE_DISTANCE: f32 = 0.05;

/// The greatest hierarchy depth of any body. A deeper chain is a rope, or a snake.
pub const MAX_BODY_DEPTH: usize = 32;

/// The furthest that one mesh's morph moves a vertex before skinning, per unit of weight.
#[derive(Clone, Copy, Debug)]
struct MorphReach {
    mesh: usize,
    row: usize,
    distance: f32,
}

/// The bone matrices and morph weights, which together determine every vertex.
#[derive(Clone, Copy)]
pub struct Deformation<'a> {
    pub bones: &'a [BoneMatrix],
    pub weights: &'a [f32],
}

#[derive(Debug)]
pub struct Rig {
    pub parents: Vec<Option<usize>>,
    pub bones: Bones,
    pub rest: Vec<Local>,
    pub rest_world: Vec<DAffine3>,
    pub rest_bones: Vec<BoneMatrix>,
    /// For each bone, the box around its vertices, if it has any.
    pub boxes: Vec<Option<BoneBox>>,
    /// For each bone, the box where its error is measured: that box, or else one around its joint.
    pub probes: Vec<BoneBox>,
    /// For each joint, the radius of its bones' probes in its own space.
    pub radii: Vec<f32>,
    pub order: JointOrder,
    pub curves: CurveTable,
    /// In order of mesh.
    morphs: Vec<MorphReach>,
    pub up: Axis,
    pub diagonal: f32,
    pub budget: f32,
}

impl Rig {
    pub fn new(
        scene: &Scene,
        bones: Bones,
        order: JointOrder,
        curves: CurveTable,
        settings: &Settings,
        model: &Path,
    ) -> Result<Self, Error> {
        let parents: Vec<_> = scene.joints.iter().map(|joint| joint.parent).collect();
        let mut rest_world: Vec<_> = scene.joints.iter().map(|joint| joint.rest).collect();
        to_model_space(&parents, &mut rest_world);
        let rest_bones = bones.matrices(&rest_world);
        let size = diagonal(scene, &bones, &rest_bones, &rest_world);
        let boxes = boxes(scene, &bones);
        let is_moderate = |extent: &BoneBox| {
            let reach = Vec3::from(extent.centre).abs() + Vec3::from(extent.half);
            reach.cmple(Vec3::splat(limits::MAGNITUDE as f32)).all()
        };
        if !(size.is_finite()
            && rest_bones.iter().all(is_playable)
            && boxes.iter().flatten().all(is_moderate))
        {
            return Err(Error::new(Location::file(model), overflow("a transform or a morph")));
        }
        let diagonal = if size > 1e-12 { size } else { settings.space().scale as f32 };

        let around_joint = |bone: usize| {
            let bind = &bones.binds[bone];
            let centre = stable_inverse(&bind.inverse_bind)
                .map_or(DVec3::ZERO, |inverse| inverse.translation);
            let scale = largest_scale(
                &(bind.joint.map_or(DAffine3::IDENTITY, |j| rest_world[j]) * bind.inverse_bind),
            );
            // Puts the midpoints of the box's edges at `PROBE_DISTANCE`.
            let half = diagonal * PROBE_DISTANCE
                / 2.0_f32.sqrt()
                / if scale > 1e-9 { scale as f32 } else { 1.0 };
            BoneBox { centre: centre.as_vec3().into(), half: [half; 3] }
        };
        let probes: Vec<_> = boxes
            .iter()
            .enumerate()
            .map(|(bone, own)| own.unwrap_or_else(|| around_joint(bone)))
            .collect();
        let mut radii = vec![0.0_f32; parents.len()];
        for (bind, probe) in bones.binds.iter().zip(&probes) {
            if let Some(joint) = bind.joint {
                let origin = BoneMatrix::from_rows([[0.0; 4]; 3]);
                radii[joint] =
                    radii[joint].max(probe.gap(&narrow(&bind.inverse_bind), &origin, 0.0));
            }
        }

        Ok(Self {
            rest: scene.joints.iter().map(|joint| Local::decompose_rest(&joint.rest)).collect(),
            morphs: morph_reaches(scene, &curves),
            order,
            curves,
            up: settings.space().up,
            budget: settings.max_error.map_or(diagonal * DEFAULT_BUDGET, |budget| budget as f32),
            parents,
            bones,
            rest_world,
            rest_bones,
            boxes,
            probes,
            radii,
            diagonal,
        })
    }

    /// The fraction of the usual tolerance that each joint starts with. Errors mostly cancel along
    /// a limb but add up along a rope, where refining from a loose start would take many rounds.
    pub fn tolerance_fraction(&self) -> f32 {
        let mut depths: Vec<usize> = Vec::with_capacity(self.parents.len());
        for parent in &self.parents {
            depths.push(parent.map_or(1, |parent| depths[parent] + 1));
        }
        (MAX_BODY_DEPTH as f32 / depths.into_iter().max().unwrap_or(1) as f32).min(1.0).sqrt()
    }

    /// The larger of `floor` and the greatest distance between a vertex in the two poses, ignoring
    /// morphs.
    pub fn gap(&self, a: &[BoneMatrix], b: &[BoneMatrix], floor: f32) -> f32 {
        let pairs = self.probes.iter().zip(a.iter().zip(b));
        pairs.fold(floor, |floor, (probe, (a, b))| probe.gap(a, b, floor))
    }

    /// Whether any vertex may be more than `distance` apart in `a` and `b`.
    pub fn is_further(&self, a: Deformation<'_>, b: Deformation<'_>, distance: f32) -> bool {
        let morphs = self.morph_reaches(a.bones).zip(a.weights.iter().zip(b.weights));
        let left = distance - morphs.map(|(reach, (a, b))| reach * (a - b).abs()).sum::<f32>();
        left < 0.0 || self.gap(a.bones, b.bones, left) > left
    }

    /// The furthest that each morph moves a vertex in a pose, per unit of weight.
    pub fn morph_reaches(&self, bones: &[BoneMatrix]) -> impl Iterator<Item = f32> {
        let mut reaches = vec![0.0_f32; self.curves.morph_count];
        for morphs in self.morphs.chunk_by(|a, b| a.mesh == b.mesh) {
            let used = self.bones.of_binds[morphs[0].mesh].iter();
            let max_scale =
                used.map(|&bone| stretch(&bones[usize::from(bone)])).fold(0.0, f32::max);
            morphs.iter().for_each(|morph| {
                reaches[morph.row] = reaches[morph.row].max(morph.distance * max_scale)
            });
        }
        reaches.into_iter()
    }

    /// Adds to a cache key the fields that do not follow from the scene's skeleton and meshes.
    pub fn add_to(&self, key: CacheKey) -> CacheKey {
        key.with(&(&self.order, &self.curves, self.up, self.budget, self.diagonal))
    }
}

/// Converts local transforms to model space.
pub fn to_model_space(parents: &[Option<usize>], transforms: &mut [DAffine3]) {
    for (joint, parent) in parents.iter().enumerate() {
        if let Some(parent) = *parent {
            transforms[joint] = transforms[parent] * transforms[joint];
        }
    }
}

/// The diagonal of the box around what moves, so that scenery does not loosen the budget.
///
/// It uses the first of these that has a size: the vertices that are skinned, morphed or moved by a
/// clip; the animated joints; the other vertices; all joints.
fn diagonal(
    scene: &Scene,
    bones: &Bones,
    rest_bones: &[BoneMatrix],
    rest_world: &[DAffine3],
) -> f32 {
    let mut moves = vec![false; scene.joints.len()];
    scene
        .clips
        .iter()
        .flat_map(|clip| &clip.tracks)
        .for_each(|track| moves[track.joint] |= !track.motion.is_fixed());
    let is_still = !moves.contains(&true);
    for (index, joint) in scene.joints.iter().enumerate() {
        moves[index] |=
            is_still && joint.is_bone || joint.parent.is_some_and(|parent| moves[parent]);
    }
    let mut boxes = [(Vec3::INFINITY, Vec3::NEG_INFINITY); 4];
    let mut include = |kind: usize, point: Vec3| {
        boxes[kind] = (boxes[kind].0.min(point), boxes[kind].1.max(point))
    };
    for (mesh, of_binds) in scene.meshes.iter().zip(&bones.of_binds) {
        let is_live =
            |joint: usize| moves[joint] || mesh.binds.len() > 1 && scene.joints[joint].is_bone;
        for (vertex, &position) in mesh.positions.iter().enumerate() {
            let influences = mesh.influences_of(vertex);
            let is_moved = !mesh.morphs.is_empty()
                || mesh.binds[influences[0].bind as usize].joint.is_some_and(is_live);
            include(if is_moved { 0 } else { 2 }, skin(position, influences, of_binds, rest_bones));
        }
    }
    for (index, joint) in scene.joints.iter().enumerate() {
        include(3, rest_world[index].translation.as_vec3());
        if moves[index] && !scene.meshes.is_empty() {
            [Some(index), joint.parent]
                .into_iter()
                .flatten()
                .for_each(|end| include(1, rest_world[end].translation.as_vec3()));
        }
    }
    let mut sizes = boxes
        .into_iter()
        .filter(|(low, high)| !low.cmpgt(*high).any())
        .map(|(low, high)| low.distance(high));
    sizes.find(|&size| size != 0.0).unwrap_or(0.0)
}

fn morph_reaches(scene: &Scene, curves: &CurveTable) -> Vec<MorphReach> {
    let of_mesh = |(mesh, (owner, rows)): (usize, (&Mesh, &Vec<u32>))| {
        let reach = |morph: &Morph| {
            morph.deltas.iter().map(|delta| Vec3::from(delta.position).length()).fold(0.0, f32::max)
        };
        let morphs = owner.morphs.iter().zip(rows);
        morphs
            .map(|(morph, &row)| MorphReach { mesh, row: row as usize, distance: reach(morph) })
            .collect::<Vec<_>>()
    };
    scene.meshes.iter().zip(&curves.of_morphs).enumerate().flat_map(of_mesh).collect()
}
