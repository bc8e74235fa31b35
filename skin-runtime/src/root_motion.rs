//! The travel that was taken out of a clip.

use glam::{Mat3A, Vec3};

use crate::Clip;
use crate::turn::Turn;

/// How far a character moves and turns over some time. [`Transform::advance`](crate::Transform::advance)
/// applies it to a placement.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RootMotion {
    translation: Vec3,
    /// The up axis times the yaw.
    turn: Vec3,
}

impl RootMotion {
    /// Stays put.
    pub const NONE: Self = Self { translation: Vec3::ZERO, turn: Vec3::ZERO };

    /// The step, in the model's units and in its space before it turns. It is along the ground, unless
    /// the manifest gives the clip `vertical_motion`.
    #[must_use]
    pub fn translation(&self) -> [f32; 3] {
        self.translation.into()
    }

    /// The turn about the up axis in radians, anticlockwise from above. It may pass a whole turn.
    #[must_use]
    pub fn yaw(&self) -> f32 {
        self.turn.element_sum()
    }

    /// The turn as a quaternion, `[x, y, z, w]`.
    #[must_use]
    pub fn rotation(&self) -> [f32; 4] {
        Turn::by(self.turn).into()
    }

    /// This motion, and then `next` from where it ends: several frames for one step of physics, say.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        let translation = self.translation + Turn::by(self.turn).rotate(next.translation);
        Self { translation, turn: self.turn + next.turn }
    }

    /// This motion as seen through `axes`, which may reflect, with its step times `scale`.
    pub(crate) fn transformed(self, axes: Mat3A, scale: f32) -> Self {
        let handedness = 1.0_f32.copysign(axes.determinant());
        Self { translation: axes * self.translation * scale, turn: axes * self.turn * handedness }
    }

    /// This motion plus `weight` times `other`, for motions that happen at once.
    pub(crate) fn plus(self, other: Self, weight: f32) -> Self {
        let turn = self.turn + other.turn * weight;
        if self.turn == Vec3::ZERO && other.turn == Vec3::ZERO {
            return Self { translation: self.translation + other.translation * weight, turn };
        }
        // An arc's chord leans by half of its turn, so steps are summed without that lean.
        let lean = |turn: Vec3| Turn::by(turn / 2.0);
        let [own, added] =
            [self, other].map(|motion| lean(-motion.turn).rotate(motion.translation));
        Self { translation: lean(turn).rotate(own + added * weight), turn }
    }

    pub(crate) fn inverse(self) -> Self {
        Self { translation: Turn::by(-self.turn).rotate(-self.translation), turn: -self.turn }
    }

    /// This motion `times` over, by squaring.
    fn repeated(self, times: i32) -> Self {
        let mut power = if times < 0 { self.inverse() } else { self };
        let (mut total, mut left) = (Self::NONE, times.unsigned_abs());
        while left > 0 {
            if left & 1 == 1 {
                total = total.then(power);
            }
            (power, left) = (power.then(power), left >> 1);
        }
        total
    }

    /// From `from` to `to` in a clip, passing its end `laps` times; negative laps go backwards.
    pub(crate) fn of(clip: &Clip<'_>, from: f32, to: f32, laps: i32) -> Self {
        if !clip.has_root_motion() {
            return Self::NONE;
        }
        let (from, to) = (Self::until(clip, from), Self::until(clip, to));
        let whole = if laps == 0 { Self::NONE } else { clip.root_motion() };
        if [from, whole, to].iter().all(|part| part.turn == Vec3::ZERO) {
            let translation = to.translation - from.translation + whole.translation * laps as f32;
            return Self { translation, turn: Vec3::ZERO };
        }
        from.inverse().then(whole.repeated(laps)).then(to)
    }

    /// From the start of a clip that has root motion.
    fn until(clip: &Clip<'_>, time: f32) -> Self {
        let root = clip.tracks.root();
        let [_, x, y, z, yaw] = root.curve.map_or([0.0; 5], |curve| curve.at(time));
        let up = Vec3::AXES[root.up];
        Self { translation: Vec3::new(x, y, z), turn: up * yaw }
    }
}

impl Clip<'_> {
    /// The motion of one whole play; [`RootMotion::NONE`] for a clip that has none.
    /// A [`Playhead`](crate::Playhead) gives it step by step.
    #[must_use]
    pub fn root_motion(&self) -> RootMotion {
        if self.has_root_motion() {
            RootMotion::until(self, self.duration())
        } else {
            RootMotion::NONE
        }
    }

    pub(crate) fn has_root_motion(&self) -> bool {
        self.tracks.root().curve.is_some()
    }

    /// The joint whose mask weight says how much of this clip's motion counts.
    pub(crate) fn root_joint(&self) -> usize {
        self.tracks.root().joint
    }
}
