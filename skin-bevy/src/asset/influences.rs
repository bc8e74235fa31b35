//! Brings eight weights down to Bevy's four. The plugin writes the matrices, so a blend of bones can be a bone.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use skin_runtime::internal::error_budget;
use skin_runtime::{BoneMatrix, Influences, Model, Pose};

/// The part of the model's error budget that this may use. Its clips have used most of it.
const SHARE: f32 = 0.25;

#[derive(Clone)]
pub enum Bone {
    One(u16),
    /// Its weights sum to 1.
    Blend(Box<[(u16, f32)]>),
}

/// The bones that a mesh needs, and four of them for each vertex.
pub struct Palette {
    /// The skeleton's, and then the blends.
    pub bones: Vec<Bone>,
    /// The weights sum to 1, and unused places repeat the first bone with none.
    pub vertices: Vec<[(u32, f32); 4]>,
}

fn pairs(set: Influences) -> impl Iterator<Item = (u16, f32)> {
    set.bones().into_iter().zip(set.weights()).filter(|&(_, weight)| weight > 0.0)
}

fn heaviest(set: Influences) -> [(u32, f32); 4] {
    let (bones, weights) = (set.bones(), set.weights());
    let sum: f32 = weights.iter().sum();
    let weights = if sum > 0.0 { weights.map(|weight| weight / sum) } else { [1.0, 0.0, 0.0, 0.0] };
    std::array::from_fn(|place| {
        (bones[if weights[place] > 0.0 { place } else { 0 }].into(), weights[place])
    })
}

impl Palette {
    pub fn new(model: &Model<'_>, mesh: &skin_runtime::Mesh<'_>) -> Self {
        let bones = (0..model.skeleton().bone_count()).map(|bone| Bone::One(bone as u16)).collect();
        let mut palette = Self {
            bones,
            vertices: mesh.vertices().iter().map(|vertex| heaviest(vertex.influences())).collect(),
        };
        if let Some(extras) = mesh.extra_influences() {
            let (poses, tolerance) = (trial_poses(model), SHARE * error_budget(model.skeleton()));
            let mut blends = HashMap::new();
            for (index, (vertex, &extra)) in mesh.vertices().iter().zip(extras).enumerate() {
                let all: Vec<_> = pairs(vertex.influences()).chain(pairs(extra)).collect();
                if all.len() > 4 {
                    palette.blend(
                        index,
                        &levered(&all, vertex.position(), &poses),
                        tolerance,
                        &mut blends,
                    );
                }
            }
        }
        palette
    }

    /// Makes a vertex's fourth bone a blend of its lightest ones, unless it is near enough without. Vertices share a blend where they can.
    fn blend(
        &mut self,
        vertex: usize,
        all: &[Lever],
        tolerance: f32,
        blends: &mut HashMap<Vec<u16>, Vec<u32>>,
    ) {
        let dropped = all[4..].iter().map(|lever| lever.weight * lever.length).sum::<f32>();
        if dropped <= tolerance * all[..4].iter().map(|lever| lever.weight).sum::<f32>() {
            return;
        }
        let mut tail = all[3..].to_vec();
        tail.sort_by_key(|lever| lever.bone);
        let sum: f32 = tail.iter().map(|lever| lever.weight).sum();
        let known = blends.entry(tail.iter().map(|lever| lever.bone).collect()).or_default();
        let is_near = |&bone: &u32| {
            let Bone::Blend(shares) = &self.bones[bone as usize] else { return false };
            let errors = tail
                .iter()
                .zip(shares)
                .map(|(lever, &(_, share))| (share * sum - lever.weight).abs() * lever.length);
            errors.sum::<f32>() <= tolerance
        };
        // Neighbours come in turn, so the newest blends are the likeliest, and a long search would be quadratic.
        let bone = known.iter().rev().take(256).copied().find(is_near).unwrap_or_else(|| {
            self.bones.push(Bone::Blend(
                tail.iter().map(|lever| (lever.bone, lever.weight / sum)).collect(),
            ));
            known.push(self.bones.len() as u32 - 1);
            self.bones.len() as u32 - 1
        });
        let [first, second, third] =
            [0, 1, 2].map(|place| (all[place].bone.into(), all[place].weight));
        self.vertices[vertex] = [first, second, third, (bone, sum)];
    }
}

#[derive(Clone, Copy)]
struct Lever {
    bone: u16,
    weight: f32,
    /// The farthest that this bone alone takes the vertex from where all of them do.
    length: f32,
}

fn levered(all: &[(u16, f32)], position: [f32; 3], poses: &[Vec<BoneMatrix>]) -> Vec<Lever> {
    let mut levers: Vec<_> =
        all.iter().map(|&(bone, weight)| Lever { bone, weight, length: 0.0 }).collect();
    for bones in poses {
        let moved = |bone: u16| Vec3::from(bones[usize::from(bone)].transform_point(position));
        let skinned: Vec3 = all.iter().map(|&(bone, weight)| moved(bone) * weight).sum();
        levers
            .iter_mut()
            .for_each(|lever| lever.length = lever.length.max(moved(lever.bone).distance(skinned)));
    }
    levers
}

/// Moments of its clips, and every joint bent about each axis, since it may play other files' clips too.
fn trial_poses(model: &Model<'_>) -> Vec<Vec<BoneMatrix>> {
    let (skeleton, mut poses) = (model.skeleton(), Vec::new());
    let mut keep = |pose: &Pose<'_>| {
        let mut bones = vec![BoneMatrix::IDENTITY; skeleton.bone_count()];
        pose.bone_matrices(&mut bones);
        poses.push(bones);
    };
    let mut pose = Pose::new(skeleton);
    for axis in Vec3::AXES {
        pose.reset();
        for joint in skeleton.joints() {
            pose.set_local_transform(joint, pose.local_transform(joint).rotated(axis.into(), 0.5));
        }
        keep(&pose);
    }
    let clips = model.clips().iter().filter(|clip| !clip.is_additive());
    let moments = (48 / model.clips().len().max(1)).max(2);
    for clip in clips.step_by(model.clips().len().div_ceil(24).max(1)) {
        for moment in 1..=moments {
            pose.sample(clip, clip.duration() * moment as f32 / moments as f32);
            keep(&pose);
        }
    }
    poses
}
