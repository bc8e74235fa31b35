//! Root motion, for each frame and for each fixed step.

use bevy::prelude::*;
use skin_runtime::RootMotion;
use skin_runtime::internal::hosted::split_motion;

use super::Animator;

/// Makes a character's root motion move and turn its `Transform`.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[type_path = "skin_bevy"]
pub struct ApplyRootMotion;

#[derive(Clone, Copy, Debug, Default)]
pub struct Motion {
    /// What the game reads now.
    pub shown: RootMotion,
    frame: RootMotion,
    /// What no fixed step has been dealt yet, and the seconds that it took.
    undealt: RootMotion,
    seconds: f32,
}

impl Motion {
    pub fn record(&mut self, frame: RootMotion, seconds: f32) {
        if frame != RootMotion::NONE {
            self.undealt = self.undealt.then(frame);
        }
        // Fixed steps run before the frame's animation, so they stay a little behind it.
        self.seconds = if self.undealt == RootMotion::NONE { 0.0 } else { self.seconds + seconds };
        (self.shown, self.frame) = (frame, frame);
    }
}

pub fn deal_fixed_motion(time: Res<Time<Fixed>>, mut animators: Query<&mut Animator>) {
    let step = time.delta_secs();
    for mut animator in &mut animators {
        let motion = &mut animator.bypass_change_detection().motion;
        [motion.shown, motion.undealt] =
            split_motion(motion.undealt, (step / motion.seconds).min(1.0));
        motion.seconds = (motion.seconds - step).max(0.0);
    }
}

pub fn show_frame_motion(
    time: Res<Time<Fixed>>,
    mut dealt_until: Local<std::time::Duration>,
    mut animators: Query<&mut Animator>,
) {
    if std::mem::replace(&mut *dealt_until, time.elapsed()) != time.elapsed() {
        for mut animator in &mut animators {
            let motion = &mut animator.bypass_change_detection().motion;
            motion.shown = motion.frame;
        }
    }
}
