//! A mask's weights, as a heat map.

use glam::Vec3;
use skin_runtime::{BoneMatrix, Mask, Pose, Skeleton};

/// The mask's weight for each bone.
///
/// A skeleton does not say which joints its extra bones follow. So this translates every joint
/// along X by its weight, and measures how far each bone moved.
pub fn of_bones(skeleton: &Skeleton<'_>, mask: &Mask<'_>) -> Vec<f32> {
    let bones = |pose: &Pose<'_>| {
        let mut bones = vec![BoneMatrix::IDENTITY; skeleton.bone_count()];
        pose.bone_matrices(&mut bones);
        bones
    };
    let mut pose = Pose::new(skeleton);
    let before = bones(&pose);
    // Long enough to dwarf the rounding in any bone's translation.
    let step =
        before.iter().map(|bone| Vec3::from(bone.translation()).length()).fold(1.0, f32::max);
    for joint in skeleton.joints() {
        let weight_change =
            mask.weight(joint) - skeleton.parent(joint).map_or(0.0, |parent| mask.weight(parent));
        if weight_change != 0.0 {
            pose.translate_in_model_space(joint, [weight_change * step, 0.0, 0.0]);
        }
    }
    let moved = |(after, before): (&BoneMatrix, &BoneMatrix)| {
        (after.translation()[0] - before.translation()[0]) / step
    };
    bones(&pose).iter().zip(&before).map(moved).collect()
}
