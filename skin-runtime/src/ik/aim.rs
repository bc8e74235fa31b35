//! Aim IK.

use glam::{Affine3A, Quat, Vec3A};

use super::AimLimits;
use crate::Joint;
use crate::pose::joint::{arc, fraction_of};
use crate::pose::{Pose, PoseViewMut, Storage};
use crate::simd::unit;

impl<S: Storage + ?Sized> Pose<'_, S> {
    /// Aim IK: rotates the joints of `chain` (spine to neck, say), by an equal fraction each, until
    /// a ray from `tip` passes through `target`, a point in model space. The ray runs along
    /// `forward` in the tip's own space. The tip is the chain's last joint or one below it, such as
    /// a muzzle.
    ///
    /// A target too near for the ray to meet is approached as nearly as it can be. One that is not
    /// finite changes nothing, nor does an empty chain or a `forward` of no length. `weight` is the
    /// fraction of the whole rotation that is applied.
    ///
    /// The chain has no limits and rotates the shorter way, which changes sides as a target passes
    /// straight behind. [`aim_within`](Self::aim_within) has limits.
    ///
    /// Returns whether the ray meets the target at a `weight` of 1. At 0 it is false.
    ///
    /// # Panics
    /// If a joint is from another skeleton, or the chain does not run downwards to the tip.
    #[doc(alias("look_at_ik", "aim_ik"))]
    #[track_caller]
    pub fn aim(
        &mut self,
        chain: &[Joint],
        tip: Joint,
        forward: [f32; 3],
        target: [f32; 3],
        weight: f32,
    ) -> bool {
        self.view_mut().aim(chain, tip, forward.into(), target.into(), unit(weight), None)
    }

    /// As [`aim`](Self::aim), but the ray rotates no further than `limits` from its animated
    /// direction. As a target moves to straight behind, the aim fades back to the animation, so
    /// that it does not jump from one side to the other.
    ///
    /// # Panics
    /// As [`aim`](Self::aim).
    #[doc(alias = "look_at_ik")]
    #[track_caller]
    pub fn aim_within(
        &mut self,
        chain: &[Joint],
        tip: Joint,
        forward: [f32; 3],
        target: [f32; 3],
        weight: f32,
        limits: AimLimits,
    ) -> bool {
        self.view_mut().aim(chain, tip, forward.into(), target.into(), unit(weight), Some(limits))
    }
}

impl PoseViewMut<'_, '_> {
    #[track_caller]
    fn aim(
        &mut self,
        chain: &[Joint],
        tip: Joint,
        forward: Vec3A,
        mut target: Vec3A,
        weight: f32,
        limits: Option<AimLimits>,
    ) -> bool {
        let skeleton = self.state.skeleton;
        let (tip, mut lower) = (skeleton.index_of(tip), skeleton.index_of(tip));
        for &joint in chain.iter().rev() {
            let upper = skeleton.index_of(joint);
            assert!(
                skeleton.is_above(upper, lower),
                "an aim chain must run from parent to child, down to its tip"
            );
            lower = upper;
        }
        let Some(&last) =
            chain.last().filter(|_| weight > 0.0 && target.length_squared().is_finite())
        else {
            return false;
        };
        let (first, last, pose) = (lower, skeleton.index_of(last), self.view());
        let down = |upper: usize, lower: usize| match upper == lower {
            true => Affine3A::IDENTITY,
            false => pose
                .between(upper, lower)
                .map_or(pose.local(lower), |between| between * pose.local(lower)),
        };
        let mut parent = pose.model(skeleton.parent_of(first));
        let (at_last, to_tip) = (parent * pose.local(first) * down(first, last), down(last, tip));
        let Some(mut ray) = AimRay::along(at_last * to_tip, forward) else { return false };

        let mut is_in_reach = true;
        if weight < 1.0 || limits.is_some() {
            let (hit, wanted) =
                (ray.hit(at_last.translation, target), target - at_last.translation);
            let rotation = limits.map_or_else(
                || arc(hit, wanted),
                |limits| limits.clamp(hit, wanted, skeleton.up().into()),
            );
            is_in_reach = is_near(rotation * hit, wanted);
            target = at_last.translation + fraction_of(rotation, weight) * hit;
        }
        for (done, &joint) in chain.iter().enumerate() {
            let (joint, left) = (skeleton.index_of(joint), chain.len() - done);
            let pivot = parent.transform_point3a(self.view().translation(joint));
            if left == 1 && done > 0 {
                // Under a scale that is not uniform, the ray has not quite followed the rotations.
                ray = AimRay::along(parent * self.view().local(joint) * to_tip, forward)
                    .unwrap_or(ray);
            }
            let hit = ray.hit(pivot, target);
            let rotation = fraction_of(arc(hit, target - pivot), 1.0 / left as f32);
            self.rotate_under(parent.matrix3, joint, rotation);
            match chain.get(done + 1).map(|&next| skeleton.index_of(next)) {
                Some(next) if next == joint => {}
                Some(next) => {
                    parent =
                        self.view().parent_below((joint, parent * self.view().local(joint)), next)
                }
                None => is_in_reach &= is_near(rotation * hit, target - pivot),
            }
            ray = ray.rotated(pivot, rotation);
        }
        is_in_reach
    }
}

fn is_near(point: Vec3A, wanted: Vec3A) -> bool {
    point.distance_squared(wanted) <= 1e-6 * wanted.length_squared()
}

#[derive(Clone, Copy)]
struct AimRay {
    origin: Vec3A,
    direction: Vec3A,
}

impl AimRay {
    fn along(tip: Affine3A, forward: Vec3A) -> Option<Self> {
        Some(Self { origin: tip.translation, direction: (tip.matrix3 * forward).try_normalize()? })
    }

    fn rotated(self, pivot: Vec3A, rotation: Quat) -> Self {
        Self {
            origin: pivot + rotation * (self.origin - pivot),
            direction: rotation * self.direction,
        }
    }

    /// The offset from `pivot` to the point of the ray that is as far from it as `target` is.
    fn hit(self, pivot: Vec3A, target: Vec3A) -> Vec3A {
        let origin = self.origin - pivot;
        let nearest = origin.reject_from_normalized(self.direction);
        let beyond = target.distance_squared(pivot) - nearest.length_squared();
        // Never behind the tip: a target inside the weapon would swing the body round.
        nearest + self.direction * libm::sqrtf(beyond.max(0.0)).max(origin.dot(self.direction))
    }
}
