//! Aim IK.

use glam::{Quat, Vec3A};

use super::joint::arc;
use super::{AimLimits, Pose, Storage, ViewMut};
use crate::Joint;
use crate::simd::unit;

impl<S: Storage + ?Sized> Pose<'_, S> {
    /// Aim IK: turns the joints of `chain` (spine to neck, say), an equal share each, until a ray
    /// from `tip` passes through `target`, a point in model space. The ray runs along `forward` in the
    /// tip's own space. The tip is the chain's last joint or one below it, such as a muzzle.
    ///
    /// A target too near for the ray to meet is approached as nearly as it can be. One that is not
    /// finite changes nothing, nor does an empty chain or a `forward` of no length. `weight` is the
    /// part of the whole turn that is made.
    ///
    /// The chain has no limits and turns the shorter way, which changes sides as a target passes
    /// straight behind. [`aim_within`](Self::aim_within) has limits.
    ///
    /// # Panics
    /// If a joint is from another skeleton, or the chain does not run downwards to the tip.
    #[track_caller]
    pub fn aim(
        &mut self,
        chain: &[Joint],
        tip: Joint,
        forward: [f32; 3],
        target: [f32; 3],
        weight: f32,
    ) {
        self.view_mut().aim(chain, tip, forward.into(), target.into(), unit(weight), None);
    }

    /// As [`aim`](Self::aim), but the ray turns no further than `limits` from where the animation
    /// points it. As a target goes on to straight behind, the chain gives it up and turns back, so
    /// that it does not jump from one side to the other.
    ///
    /// # Panics
    /// As [`aim`](Self::aim).
    #[track_caller]
    pub fn aim_within(
        &mut self,
        chain: &[Joint],
        tip: Joint,
        forward: [f32; 3],
        target: [f32; 3],
        weight: f32,
        limits: AimLimits,
    ) {
        self.view_mut().aim(chain, tip, forward.into(), target.into(), unit(weight), Some(limits));
    }
}

impl ViewMut<'_, '_> {
    #[track_caller]
    fn aim(
        &mut self,
        chain: &[Joint],
        tip: Joint,
        forward: Vec3A,
        mut target: Vec3A,
        weight: f32,
        limits: Option<AimLimits>,
    ) {
        let descends =
            chain.iter().all(|joint| joint.contains(tip)) && chain.is_sorted_by_key(|j| j.index);
        let tip = self.state.skeleton.index_of(tip);
        assert!(descends, "an aim chain must run from parent to child, down to its tip");
        let Some(last) = chain.last() else { return };
        if weight == 0.0 || !target.length_squared().is_finite() {
            return;
        }
        if weight < 1.0 || limits.is_some() {
            let pivot = self.view().position(last.index());
            let Some(hit) = self.hit(pivot, tip, forward, target) else { return };
            let turn = match limits {
                Some(limits) => limits.clamp(hit, target - pivot, self.state.skeleton.up().into()),
                None => arc(hit, target - pivot),
            };
            target = pivot + Quat::IDENTITY.slerp(turn, weight) * hit;
        }
        for (done, joint) in chain.iter().enumerate() {
            let pivot = self.view().position(joint.index());
            let Some(hit) = self.hit(pivot, tip, forward, target) else { return };
            let share = 1.0 / (chain.len() - done) as f32;
            self.turn(joint.index(), Quat::IDENTITY.slerp(arc(hit, target - pivot), share));
        }
    }

    /// From `pivot` to the point of the tip's ray that is as far from it as `target` is.
    fn hit(&self, pivot: Vec3A, tip: usize, forward: Vec3A, target: Vec3A) -> Option<Vec3A> {
        let tip = self.view().model(Some(tip));
        let (origin, ray) = (tip.translation - pivot, (tip.matrix3 * forward).try_normalize()?);
        let nearest = origin.reject_from_normalized(ray);
        let beyond = target.distance_squared(pivot) - nearest.length_squared();
        // Never behind the tip: a target inside the weapon would swing the body round.
        Some(nearest + ray * libm::sqrtf(beyond.max(0.0)).max(origin.dot(ray)))
    }
}
