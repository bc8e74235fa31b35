//! The runtime's operations on a pose, with an error in the log where those would panic.

use std::sync::atomic::Ordering;

use bevy::prelude::*;
use skin_runtime::internal::hosted::{has_morph, mask_fits};
use skin_runtime::{AimLimits, BoneMatrix, Clip, Joint, Mask, Morph, Pose, ReachLimits};

use super::CharacterPose;
use crate::ToBevy;

/// Each method stands in front of the runtime's, and calls it if `$fits`.
macro_rules! checked {
    ($(fn $name:ident($pose:ident: $kind:ty $(, $argument:ident: $type:ty)*) $(-> $result:ty)?, if $fits:expr;)*) => {$(
        #[doc = concat!("As [`Pose::", stringify!($name), "`]. What is of another skeleton logs an error, and has no effect.")]
        #[track_caller]
        pub fn $name(self: $kind $(, $argument: $type)*) $(-> $result)? {
            let $pose = &*self;
            if self.check($fits) { Pose::$name(self $(, $argument)*) } else { default() }
        }
    )*};
}

impl CharacterPose {
    checked! {
        fn local_transform(pose: &Self, joint: Joint) -> skin_runtime::Transform, if pose.has(&[joint]);
        fn model_matrix(pose: &Self, joint: Joint) -> BoneMatrix, if pose.has(&[joint]);
        fn set_local_transform(pose: &mut Self, joint: Joint, transform: skin_runtime::Transform), if pose.has(&[joint]);
        fn rotate_in_model_space(pose: &mut Self, joint: Joint, rotation: [f32; 4]), if pose.has(&[joint]);
        fn translate_in_model_space(pose: &mut Self, joint: Joint, offset: [f32; 3]), if pose.has(&[joint]);
        fn set_model_transforms(pose: &mut Self, joints: &[(Joint, skin_runtime::Transform)], weight: f32),
            if joints.iter().all(|&(joint, _)| pose.has(&[joint]));
        fn reach(pose: &mut Self, limb: [Joint; 3], target: [f32; 3], pole: Option<[f32; 3]>, weight: f32) -> bool,
            if pose.has(&limb);
        fn reach_within(
            pose: &mut Self, limb: [Joint; 3], target: [f32; 3], pole: Option<[f32; 3]>, weight: f32, limits: ReachLimits
        ) -> bool, if pose.has(&limb);
        fn aim(pose: &mut Self, chain: &[Joint], tip: Joint, forward: [f32; 3], target: [f32; 3], weight: f32) -> bool,
            if pose.has(chain) && pose.has(&[tip]);
        fn aim_within(
            pose: &mut Self, chain: &[Joint], tip: Joint, forward: [f32; 3], target: [f32; 3], weight: f32, limits: AimLimits
        ) -> bool, if pose.has(chain) && pose.has(&[tip]);
        fn set_morph_weight(pose: &mut Self, morph: Morph, weight: f32), if has_morph(pose.skeleton(), morph);
        fn sample(pose: &mut Self, clip: &Clip<'_>, time: f32), if pose.plays(clip, &Mask::ALL);
        fn sample_looped(pose: &mut Self, clip: &Clip<'_>, time: f32), if pose.plays(clip, &Mask::ALL);
        fn layer(pose: &mut Self, clip: &Clip<'_>, time: f32, mask: &Mask<'_>, weight: f32), if pose.plays(clip, mask);
        fn layer_in_model_space(pose: &mut Self, clip: &Clip<'_>, time: f32, mask: &Mask<'_>, weight: f32),
            if pose.plays(clip, mask);
    }

    /// Where a joint is, relative to the character. One of another skeleton logs an error, and is at the origin.
    #[must_use]
    pub fn joint_transform(&self, joint: Joint) -> Transform {
        self.model_matrix(joint).to_transform().to_bevy()
    }

    fn has(&self, joints: &[Joint]) -> bool {
        joints.iter().all(|&joint| self.skeleton().has(joint))
    }

    fn plays(&self, clip: &Clip<'_>, mask: &Mask<'_>) -> bool {
        clip.fits(self.skeleton()) && mask_fits(mask, self.skeleton())
    }

    #[track_caller]
    fn check(&self, fits: bool) -> bool {
        if !fits && !self.has_logged_misuse.swap(true, Ordering::Relaxed) {
            let (name, caller) = (&self.name, std::panic::Location::caller());
            error!(
                "{name}: its pose was given a joint, morph, clip or mask of another skeleton at {caller}, which has no effect."
            );
        }
        fits
    }
}
