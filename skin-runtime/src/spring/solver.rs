//! Simulates a chain of bones, each a pendulum that a spring pulls towards its animated direction.

use glam::{Mat3A, Vec3A};

use super::collider::{Collider, max_scale};
use crate::pose::chain::Chain;
use crate::{BoneMatrix, Joint, Pose};

/// The maximum substep, in seconds. A frame is cut into equal substeps.
const MAX_SUBSTEP: f32 = 1.0 / 120.0;
/// The maximum seconds that one update simulates.
const MAX_DT: f32 = 0.25;

/// The part of a chain whose size does not depend on its number of joints.
#[derive(Clone, Copy, Debug)]
pub struct Solver {
    pub tip: Vec3A,
    pub stiffness: f32,
    pub damping: f32,
    pub drag: f32,
    /// `None` for the earth's, down the skeleton's up axis.
    pub gravity: Option<Vec3A>,
    pub radius: f32,
    pub teleport_speed: f32,
    /// `None` before the first update.
    pub anchor: Option<Anchor>,
}

/// The chain's first joint in the last frame, in the world.
#[derive(Clone, Copy, Debug)]
pub struct Anchor {
    position: Vec3A,
    velocity: Vec3A,
    /// The placement's axes.
    axes: Mat3A,
}

/// Each vector is in the world's axes.
#[derive(Clone, Copy, Debug)]
pub struct ChainBone {
    /// The simulated vector from its joint to its end.
    simulated: Vec3A,
    /// The animated vector, in the last frame and in this one.
    was_animated: Vec3A,
    animated: Vec3A,
    /// The velocity of its end.
    velocity: Vec3A,
}

impl ChainBone {
    pub const ZERO: Self = Self {
        simulated: Vec3A::ZERO,
        was_animated: Vec3A::ZERO,
        animated: Vec3A::ZERO,
        velocity: Vec3A::ZERO,
    };
}

impl Solver {
    #[track_caller]
    pub fn update(
        &mut self,
        joints: &[Joint],
        bones: &mut [ChainBone],
        pose: &mut Pose<'_>,
        placement: BoneMatrix,
        colliders: &[Collider],
        dt: f32,
    ) {
        let (dt, to_world, mut pose) = (positive(dt), placement.to_affine(), pose.view_mut());
        let (chain, skeleton) = (Chain { joints, tip: self.tip }, pose.state.skeleton);
        let above = to_world * pose.view().model(skeleton.parent_of(skeleton.index_of(joints[0])));
        let root = chain.read(pose.view(), above, |index, bone| {
            bones[index].was_animated = core::mem::replace(&mut bones[index].animated, bone);
        });
        let anchor = self.follow(root, to_world.matrix3, bones, dt);

        let forces = Forces {
            gravity: self.gravity.unwrap_or(Vec3A::from(skeleton.up()) * -9.81),
            radius: self.radius * max_scale(&to_world.matrix3),
            colliders,
        };
        let steps = libm::ceilf(dt.min(MAX_DT) / MAX_SUBSTEP).max(1.0);
        for step in 1..=steps as u32 {
            self.step(bones, &anchor, &forces, step as f32 / steps, dt.min(MAX_DT) / steps);
        }

        if bones.iter().all(|bone| (bone.simulated + bone.velocity).is_finite())
            && to_world.matrix3.determinant().is_normal()
        {
            chain.point(&mut pose, above.matrix3, |index| bones[index].simulated);
        } else {
            self.anchor = None;
        }
    }

    /// Moves the anchor to this frame's position.
    fn follow(&mut self, position: Vec3A, axes: Mat3A, bones: &mut [ChainBone], dt: f32) -> Anchor {
        let velocity = match self.anchor {
            None => {
                for bone in bones {
                    (bone.simulated, bone.was_animated) = (bone.animated, bone.animated);
                    bone.velocity = Vec3A::ZERO;
                }
                Vec3A::ZERO
            }
            Some(last) if position.distance(last.position) < self.teleport_speed * dt => {
                (position - last.position) / dt
            }
            Some(last) => {
                let rotation = axes * last.axes.inverse();
                for bone in bones {
                    for vector in [&mut bone.simulated, &mut bone.was_animated, &mut bone.velocity]
                    {
                        *vector = rotation * *vector;
                    }
                }
                rotation * last.velocity
            }
        };
        *self.anchor.insert(Anchor { position, velocity, axes })
    }

    /// One step of `dt` seconds, which ends at `progress` through the frame. Positions are relative
    /// to the anchor, so the colliders travel with it during the frame.
    fn step(
        &self,
        bones: &mut [ChainBone],
        anchor: &Anchor,
        forces: &Forces<'_>,
        progress: f32,
        dt: f32,
    ) {
        let (mut joint, mut joint_velocity) = (Vec3A::ZERO, anchor.velocity);
        let slowing = (1.0 + (self.damping + self.drag + self.stiffness * dt) * dt).recip();
        for bone in bones {
            let goal = bone.was_animated.lerp(bone.animated, progress);
            let length = bone.animated.length();
            // Implicit Euler, which no stiffness or damping can make unstable.
            let pull = (goal - bone.simulated) * self.stiffness + forces.gravity;
            let push = bone.velocity - joint_velocity + (pull - joint_velocity * self.drag) * dt;
            let mut swing = push * slowing;
            let moved = bone.simulated + swing * dt;
            let mut direction = moved.try_normalize().unwrap_or_else(|| goal.normalize_or_zero());

            // A second pass settles a bone that one collider pushed into another.
            for _ in 0..2 {
                let mut touched = false;
                for collider in forces.colliders {
                    let end = joint + direction * length;
                    let center = collider.nearest(anchor.position, end);
                    let radius = collider.radius + forces.radius;
                    if end.distance_squared(center) < radius * radius {
                        direction = onto_sphere(direction, length, center - joint, radius);
                        let normal = (joint + direction * length - center).normalize_or_zero();
                        let inwards = (swing + joint_velocity - anchor.velocity).dot(normal);
                        swing -= normal * inwards.min(0.0);
                        touched = true;
                    }
                }
                if !touched {
                    break;
                }
            }
            bone.simulated = direction * length;
            bone.velocity = joint_velocity + swing - direction * swing.dot(direction);
            (joint, joint_velocity) = (joint + bone.simulated, bone.velocity);
        }
    }
}

/// What acts on a chain from outside, in the world.
struct Forces<'a> {
    gravity: Vec3A,
    radius: f32,
    colliders: &'a [Collider],
}

/// The nearest direction in which a bone ends on a sphere, or else as far from its centre as it can.
fn onto_sphere(direction: Vec3A, length: f32, center: Vec3A, radius: f32) -> Vec3A {
    let Some(towards) = center.try_normalize().filter(|_| length > 0.0) else { return direction };
    let distance = center.length();
    let cosine =
        (length * length + (distance - radius) * (distance + radius)) / (2.0 * length * distance);
    let cosine = cosine.clamp(-1.0, 1.0);
    let aside = direction.reject_from_normalized(towards).try_normalize();
    let aside = aside.unwrap_or_else(|| towards.any_orthonormal_vector());
    towards * cosine + aside * libm::sqrtf(1.0 - cosine * cosine)
}

/// A caller's setting or time; 0 if it is negative or not finite.
pub const fn positive(value: f32) -> f32 {
    if value > 0.0 && value.is_finite() { value } else { 0.0 }
}
