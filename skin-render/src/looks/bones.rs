//! Skeletons, over the picture.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};
use skin_runtime::{BoneMatrix, Skeleton};
use wgpu::TextureView;

use crate::Look;
use crate::pass::{self, Effect, Passes};
use crate::scene::Scene;

const BONES: Effect = Effect {
    vertex: "bone_corner",
    ..Effect::new(include_str!("bones.wgsl"), "bone", Some(pass::OVER))
};

/// What `read_bone` reads, in `bones.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Bone {
    from: Vec2,
    to: Vec2,
    radius: f32,
    distance: f32,
    padding: Vec2,
}

/// Whether each joint only positions the rig, as Blender's armature object does. It stays at the
/// origin, so a bone from it would look like a third leg.
fn placement_joints(skeleton: &Skeleton<'_>, weighted: &[bool]) -> Vec<bool> {
    let mut children = vec![0; skeleton.joint_count()];
    let parents = skeleton.joints().filter_map(|joint| skeleton.parent(joint));
    parents.for_each(|parent| children[parent.index()] += 1);
    let mut is_placement = Vec::new();
    for joint in skeleton.joints() {
        let parent = skeleton.parent(joint);
        is_placement.push(if weighted.is_empty() {
            parent.is_none() && children[joint.index()] == 1
        } else {
            let is_weighted = weighted.get(joint.index()) == Some(&true);
            !is_weighted && parent.is_none_or(|parent| is_placement[parent.index()])
        });
    }
    is_placement
}

pub fn draw(passes: &mut Passes<'_>, scene: &Scene<'_>, color: &TextureView) {
    let size = passes.size.as_vec2();
    let pixel = |clip: Vec4| (clip.xy() / clip.w * Vec2::new(0.5, -0.5) + 0.5) * size;
    let mut bones = Vec::new();
    for object in scene.members_with(Look::Bones).map(|member| member.object) {
        let Some(pose) = object.pose else { continue };
        let skeleton = pose.skeleton();
        let mut joints = vec![BoneMatrix::IDENTITY; skeleton.joint_count()];
        pose.model_matrices(&mut joints);
        let is_placement = placement_joints(skeleton, &object.drawable.weighted_bones);
        for joint in skeleton.joints() {
            let parent = skeleton.parent(joint).filter(|parent| !is_placement[parent.index()]);
            let [from, to] = [parent.unwrap_or(joint), joint].map(|end| {
                let world = object.placement.transform_point(joints[end.index()].translation());
                scene.clip_from_world * Vec3::from(world).extend(1.0)
            });
            if from.w > from.z && to.w > to.z {
                let (distance, from, to) = (from.w.midpoint(to.w), pixel(from), pixel(to));
                let radius = (from.distance(to) * 0.09).min(size.min_element() * 0.011).max(1.3);
                bones.push(Bone { from, to, radius, distance, padding: Vec2::ZERO });
            }
        }
    }
    if !bones.is_empty() {
        bones.sort_by(|a, b| b.distance.total_cmp(&a.distance));
        let (size, list) =
            (passes.gpu.uniform(size.extend(0.0).extend(0.0)), passes.gpu.table(&bones));
        passes.draw(
            BONES,
            pass::attach(color, None),
            &[(0, &size), (1, &list)],
            bones.len() as u32 * 6,
        );
    }
}
