//! The poses in which LODs are made and measured.

use glam::Vec3;
use skin_runtime::{BoneMatrix, Mesh, Model, Pose, SkinnedVertex, internal};

/// Samples a second, of which the most different are kept.
const RATE: f32 = 30.0;
/// The most samples times bones to choose from, and the most poses to keep.
const MAX_CANDIDATE_BONES: usize = 1 << 16;
const MAX_POSES: usize = 96;
/// The most triangles times poses for one mesh, and the fewest poses however large it is.
const MAX_MEASURED: usize = 1 << 22;
const MIN_POSES: usize = 16;

#[derive(Clone)]
struct SampledPose {
    bones: Vec<BoneMatrix>,
    morph_weights: Vec<f32>,
}

/// The rest pose, and then poses from the clips. Each is the furthest from all before it.
pub struct Poses(Vec<SampledPose>);

impl Poses {
    pub fn of(model: &Model<'_>) -> Self {
        let skeleton = model.skeleton();
        let sample = |pose: &Pose<'_>| {
            let mut bones = vec![BoneMatrix::IDENTITY; skeleton.bone_count()];
            pose.bone_matrices(&mut bones);
            SampledPose { bones, morph_weights: pose.morph_weights().to_vec() }
        };
        let mut pose = internal::baseline_pose(skeleton);
        let mut samples = vec![sample(&pose)];
        let seconds: f32 = model.clips().iter().map(|clip| clip.duration()).sum();
        let max_count = (MAX_CANDIDATE_BONES / skeleton.bone_count()).max(MAX_POSES);
        let rate = RATE.min(max_count as f32 / seconds);
        for clip in model.clips() {
            let steps = (clip.duration() * rate).ceil() as usize;
            for step in 0..=steps {
                pose.sample(clip, clip.duration() * step as f32 / steps.max(1) as f32);
                samples.push(sample(&pose));
            }
        }
        let features: Vec<_> = samples.iter().map(SampledPose::features).collect();
        Self(furthest_apart(&features).into_iter().map(|index| samples[index].clone()).collect())
    }

    /// The mesh at rest.
    pub fn rest(&self, mesh: &Mesh<'_>) -> Vec<SkinnedVertex> {
        self.0[0].skin(mesh)
    }

    /// The mesh's positions in the poses furthest from rest: with every morph on, if it has any,
    /// and in the clips. Only half of the poses are used, so that a LOD is also measured in poses
    /// that it was not fitted to.
    pub fn extremes(&self, mesh: &Mesh<'_>) -> Vec<Vec<Vec3>> {
        let morphed = mesh.has_morphs().then(|| self.morphed(|_| true));
        let samples = morphed.iter().chain(&self.0[1..]);
        samples.take(max_poses(mesh) / 2).map(|sample| sample.positions(mesh)).collect()
    }

    /// The mesh's positions in each pose that is measured, and with each of its morphs fully on.
    pub fn shapes(&self, mesh: &Mesh<'_>) -> impl Iterator<Item = Vec<Vec3>> {
        let max_count = max_poses(mesh);
        let mut reaches = vec![0.0_f32; self.0[0].morph_weights.len()];
        for delta in (0..mesh.vertex_count()).flat_map(|vertex| mesh.morph_deltas(vertex)) {
            let reach = &mut reaches[delta.morph as usize];
            *reach = reach.max(Vec3::from(delta.position).length());
        }
        let mut morphs: Vec<_> = (0..reaches.len()).filter(|&morph| reaches[morph] > 0.0).collect();
        morphs.sort_by(|&a, &b| reaches[b].total_cmp(&reaches[a]));
        let morphed =
            morphs.into_iter().take(max_count).map(|on| self.morphed(|morph| morph == on));
        self.0.iter().take(max_count).cloned().chain(morphed).map(|sample| sample.positions(mesh))
    }

    /// The rest pose, with some morphs at weight 1.
    fn morphed(&self, is_on: impl Fn(usize) -> bool) -> SampledPose {
        let mut sample = self.0[0].clone();
        let weights = sample.morph_weights.iter_mut().enumerate();
        weights.filter(|&(morph, _)| is_on(morph)).for_each(|(_, weight)| *weight = 1.0);
        sample
    }
}

impl SampledPose {
    fn skin(&self, mesh: &Mesh<'_>) -> Vec<SkinnedVertex> {
        let mut skinned = vec![SkinnedVertex::default(); mesh.vertex_count()];
        internal::skin(internal::baseline(), mesh, &self.bones, &self.morph_weights, &mut skinned);
        skinned
    }

    fn positions(&self, mesh: &Mesh<'_>) -> Vec<Vec3> {
        self.skin(mesh).into_iter().map(|vertex| vertex.position.into()).collect()
    }

    /// A feature vector for comparing poses: the bones' rotation and scale, and the morph weights.
    fn features(&self) -> Vec<f32> {
        let linear_parts =
            self.bones.iter().flat_map(|bone| bone.to_rows()).flat_map(|[x, y, z, _]| [x, y, z]);
        linear_parts.chain(self.morph_weights.iter().copied()).collect()
    }
}

fn max_poses(mesh: &Mesh<'_>) -> usize {
    (MAX_MEASURED / (mesh.indices().len() / 3).max(1)).clamp(MIN_POSES, MAX_POSES)
}

/// Farthest-point sampling, from the first.
fn furthest_apart(points: &[Vec<f32>]) -> Vec<usize> {
    let (mut chosen, mut gaps) = (vec![0], vec![f32::INFINITY; points.len()]);
    while chosen.len() < MAX_POSES {
        let last = &points[chosen[chosen.len() - 1]];
        for (gap, point) in gaps.iter_mut().zip(points) {
            // By hand, since build scripts run this unoptimised.
            let (mut sum, mut index) = (0.0, 0);
            let (point, last) = (&point[..], &last[..]);
            while index < point.len() && sum < *gap {
                sum += (point[index] - last[index]) * (point[index] - last[index]);
                index += 1;
            }
            *gap = gap.min(sum);
        }
        // Poses that differ only in their translations have no gap, and are taken in order.
        let left = (0..points.len()).rev().filter(|index| !chosen.contains(index));
        match left.max_by(|&a, &b| gaps[a].total_cmp(&gaps[b])) {
            Some(furthest) => chosen.push(furthest),
            None => break,
        }
    }
    chosen
}
