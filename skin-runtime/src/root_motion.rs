//! The translation and yaw that were extracted from a clip.

use glam::{Mat3A, Vec3};

use crate::Clip;
use crate::portable_quat::PortableQuat;

/// How far a character moves and turns over some time. [`Transform::advance`](crate::Transform::advance)
/// applies it to a placement.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RootMotion {
    translation: Vec3,
    /// The up axis times the yaw.
    scaled_axis: Vec3,
}

impl RootMotion {
    /// No motion.
    pub const NONE: Self = Self { translation: Vec3::ZERO, scaled_axis: Vec3::ZERO };

    /// The translation, in the model's units and in model space before the turn. It is along the
    /// ground, unless the manifest gives the clip `vertical_motion`.
    #[must_use]
    pub fn translation(&self) -> [f32; 3] {
        self.translation.into()
    }

    /// The rotation about the up axis in radians, anticlockwise from above. It may exceed 2π.
    #[must_use]
    pub fn yaw(&self) -> f32 {
        self.scaled_axis.element_sum()
    }

    /// The yaw as a quaternion, `[x, y, z, w]`.
    #[must_use]
    pub fn rotation(&self) -> [f32; 4] {
        PortableQuat::from_scaled_axis(self.scaled_axis).into()
    }

    /// This motion, and then `next` from where it ends: several frames for one step of physics, say.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        let translation = self.translation
            + PortableQuat::from_scaled_axis(self.scaled_axis).rotate(next.translation);
        Self { translation, scaled_axis: self.scaled_axis + next.scaled_axis }
    }

    /// This motion transformed by `axes`, which may reflect, with its translation times `scale`.
    pub(crate) fn transformed(self, axes: Mat3A, scale: f32) -> Self {
        let handedness = 1.0_f32.copysign(axes.determinant());
        Self {
            translation: axes * self.translation * scale,
            scaled_axis: axes * self.scaled_axis * handedness,
        }
    }

    /// This motion plus `weight` times `other`, for motions that happen at once.
    pub(crate) fn plus(self, other: Self, weight: f32) -> Self {
        let scaled_axis = self.scaled_axis + other.scaled_axis * weight;
        if self.scaled_axis == Vec3::ZERO && other.scaled_axis == Vec3::ZERO {
            return Self {
                translation: self.translation + other.translation * weight,
                scaled_axis,
            };
        }
        // An arc's chord is rotated by half of its yaw, so translations are summed without that
        // rotation.
        let half_yaw = |scaled_axis: Vec3| PortableQuat::from_scaled_axis(scaled_axis / 2.0);
        let [own, added] =
            [self, other].map(|motion| half_yaw(-motion.scaled_axis).rotate(motion.translation));
        Self { translation: half_yaw(scaled_axis).rotate(own + added * weight), scaled_axis }
    }

    pub(crate) fn inverse(self) -> Self {
        Self {
            translation: PortableQuat::from_scaled_axis(-self.scaled_axis)
                .rotate(-self.translation),
            scaled_axis: -self.scaled_axis,
        }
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
        if [from, whole, to].iter().all(|part| part.scaled_axis == Vec3::ZERO) {
            let translation = to.translation - from.translation + whole.translation * laps as f32;
            return Self { translation, scaled_axis: Vec3::ZERO };
        }
        from.inverse().then(whole.repeated(laps)).then(to)
    }

    /// From the start of a clip that has root motion.
    fn until(clip: &Clip<'_>, time: f32) -> Self {
        let root = clip.tracks.root();
        let [_, x, y, z, yaw] = root.curve.map_or([0.0; 5], |curve| curve.at(time));
        let up = Vec3::AXES[root.up];
        Self { translation: Vec3::new(x, y, z), scaled_axis: up * yaw }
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

    /// The joint whose mask weight scales this clip's root motion.
    pub(crate) fn root_joint(&self) -> usize {
        self.tracks.root().joint
    }
}
