//! A crowd member that keeps playing without per-frame input.

use glam::Vec3;

use super::Clock;
use crate::BoneMatrix;
use crate::gpu::{ClipId, MaskId, Member};
use crate::play::finite;
use crate::simd::unit;

/// A member of a culled crowd, which stays on the GPU: a placement that may move at a constant
/// velocity, a clip, and up to three fades or layers over it. Its clips play and its fades finish
/// with no more input from the game.
///
/// A clip repeats if it [is looping](crate::Clip::is_looping), and otherwise holds its last pose.
#[doc(alias = "Instance")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Resident {
    pub(super) placement: BoneMatrix,
    pub(super) velocity: [f32; 3],
    pub(super) library: u32,
    /// Those in use come first.
    pub(super) plays: [Play; 4],
}

/// One clip's part in a resident. It is `Play` in `cull.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Play {
    time: f32,
    speed: f32,
    duration: f32,
    /// Loops per second, as a 32-bit fixed-point fraction. Multiplied by whole seconds it wraps
    /// exactly, where a float would lose precision.
    cycles: u32,
    weight: f32,
    weight_rate: f32,
    pub clip: u16,
    mask: u16,
    flags: u32,
}
crate::pod!(Play, 32);

const USED: u32 = 1;
const LOOPS: u32 = 2;
/// At weight 1, it hides all earlier plays.
const REPLACES: u32 = 4;
const ADDS: u32 = 8;
const CYCLE: f64 = 4_294_967_296.0;

impl Resident {
    /// A character that plays `clip` from `time`, and stays at `placement`, a
    /// [`Transform`](crate::Transform) or a matrix.
    #[inline]
    pub fn new(placement: impl Into<BoneMatrix>, clip: ClipId, time: f32) -> Self {
        let mut plays: [Play; 4] = bytemuck::Zeroable::zeroed();
        plays[0] = Play::new(clip, time, MaskId::ALL, 1.0);
        Self { placement: placement.into(), velocity: [0.0; 3], library: clip.library, plays }
    }

    /// Cross-fades the whole body to `clip` over `seconds`, starting at `time` in that clip.
    ///
    /// # Panics
    /// As [`layer`](Self::layer).
    #[inline]
    #[track_caller]
    pub fn fade(self, clip: ClipId, time: f32, seconds: f32) -> Self {
        let all = MaskId { library: self.library, index: MaskId::ALL };
        if seconds > 0.0 {
            self.layer(clip, time, all, 0.0).with_weight_rate(seconds.recip())
        } else {
            self.layer(clip, time, all, 1.0)
        }
    }

    /// Plays `clip` from `time` on the joints under `mask`, as [`Member::layer`] does. If there are
    /// already three fades and layers, the clip with the least effective weight is dropped.
    ///
    /// # Panics
    /// If the clip or mask is from another library.
    #[inline]
    #[track_caller]
    pub fn layer(mut self, clip: ClipId, time: f32, mask: MaskId, weight: f32) -> Self {
        assert!(
            clip.library == self.library && mask.library == self.library,
            "a member's clips and masks must all be from one library"
        );
        let play = Play::new(clip, time, mask.index, unit(weight));
        if self.plays().len() == self.plays.len() {
            self.drop_weakest(&play);
        }
        self.plays[self.plays().len()] = play;
        self
    }

    fn drop_weakest(&mut self, next: &Play) {
        let showing = |index: usize| {
            let (own, later) = (&self.plays[index], self.plays[index + 1..].iter().chain([next]));
            let over = later.filter(|play| {
                play.flags & REPLACES != 0 || play.mask == own.mask && play.flags & ADDS == 0
            });
            over.fold(own.weight, |left, play| left * (1.0 - play.weight))
        };
        // The first clip can be dropped only if the second replaces the whole pose.
        let first = usize::from(self.plays[1].flags & REPLACES == 0);
        let weakest = (first..self.plays.len())
            .min_by(|&a, &b| showing(a).total_cmp(&showing(b)))
            .unwrap_or(first);
        self.plays[weakest] = bytemuck::Zeroable::zeroed();
        self.plays[weakest..].rotate_left(1);
        (self.plays[0].weight, self.plays[0].weight_rate) = (1.0, 0.0);
    }

    /// Sets the speed of the clip that was added last. It starts at 1; 0 holds the clip still, and
    /// a negative speed plays it backwards.
    #[inline]
    pub fn with_speed(mut self, speed: f32) -> Self {
        let last = self.plays().len() - 1;
        self.plays[last].set_speed(finite(speed));
        self
    }

    /// Sets how much the weight of the last fade or layer changes in a second, until it reaches 0
    /// or 1. The first clip's weight is always 1.
    #[inline]
    pub fn with_weight_rate(mut self, per_second: f32) -> Self {
        if let [_, .., _] = self.plays() {
            let last = self.plays().len() - 1;
            self.plays[last].weight_rate =
                if per_second.is_nan() { 0.0 } else { per_second.clamp(-1e9, 1e9) };
        }
        self
    }

    /// Sets its world-space velocity, in units a second.
    #[inline]
    pub fn with_velocity(mut self, velocity: [f32; 3]) -> Self {
        self.velocity = velocity.map(finite);
        self
    }

    /// Puts it somewhere else, and leaves its clips playing.
    #[inline]
    pub fn with_placement(mut self, placement: impl Into<BoneMatrix>) -> Self {
        self.placement = placement.into();
        self
    }

    /// Its model-to-world transform.
    #[must_use]
    pub const fn placement(&self) -> BoneMatrix {
        self.placement
    }

    /// The time in the clip that was added last.
    #[must_use]
    pub fn time(&self) -> f32 {
        self.plays[self.plays().len() - 1].time
    }

    /// Its placement and its pose at this moment.
    pub fn to_member(&self) -> Member {
        let clip = |play: &Play| ClipId::bare(self.library, play.clip, play.duration);
        let first = Member::new(self.placement, clip(&self.plays[0]), self.plays[0].time);
        self.plays()[1..].iter().fold(first, |member, play| {
            let mask = MaskId { library: self.library, index: play.mask };
            member.layer(clip(play), play.time, mask, play.weight)
        })
    }

    /// Empty only for a member that was removed.
    #[inline]
    pub(super) fn plays(&self) -> &[Play] {
        &self.plays[..self.plays.iter().take_while(|play| play.flags != 0).count()]
    }

    /// Its state after `elapsed`, without the clips that can no longer show. `cull.wgsl` does the
    /// same.
    pub(super) fn after(&self, elapsed: Clock) -> Self {
        let (mut plays, mut used): ([Play; 4], _) = (bytemuck::Zeroable::zeroed(), 0);
        for play in self.plays().iter().map(|play| play.after(elapsed)) {
            if play.flags & REPLACES != 0 && play.weight == 1.0 && play.weight_rate >= 0.0 {
                (plays, used) = (bytemuck::Zeroable::zeroed(), 0);
            }
            if play.weight > 0.0 || play.weight_rate > 0.0 {
                plays[used] = play;
                used += 1;
            }
        }
        let (mut rows, moved) =
            (self.placement.to_rows(), Vec3::from(self.velocity) * elapsed.seconds());
        rows.iter_mut().zip(moved.to_array()).for_each(|(row, moved)| row[3] += moved);
        Self { placement: BoneMatrix::from_rows(rows), plays, ..*self }
    }
}

impl Play {
    #[inline]
    fn new(clip: ClipId, time: f32, mask: u16, weight: f32) -> Self {
        let loops = clip.is_looping && clip.duration() > 0.0;
        let replaces = mask == MaskId::ALL && !clip.is_additive;
        let mut play = Self {
            time: if loops { clip.wrap(time) } else { clip.clamp(time) },
            speed: 0.0,
            duration: clip.duration(),
            cycles: 0,
            weight,
            weight_rate: 0.0,
            clip: clip.index,
            mask,
            flags: USED
                | if loops { LOOPS } else { 0 }
                | if replaces { REPLACES } else { 0 }
                | if clip.is_additive { ADDS } else { 0 },
        };
        play.set_speed(1.0);
        play
    }

    #[inline]
    fn set_speed(&mut self, speed: f32) {
        self.speed = speed;
        self.cycles = (f64::from(speed) / f64::from(self.duration) * CYCLE) as i64 as u32;
    }

    fn after(&self, elapsed: Clock) -> Self {
        let time = if self.flags & LOOPS == 0 {
            (self.time + self.speed * elapsed.seconds()).clamp(0.0, self.duration)
        } else {
            let loops = self.cycles.wrapping_mul(elapsed.whole) as f32 / CYCLE as f32;
            let time = self.time + loops * self.duration + self.speed * elapsed.fraction;
            time - (time / self.duration).floor() * self.duration
        };
        Self { time, weight: unit(self.weight + self.weight_rate * elapsed.seconds()), ..*self }
    }
}
