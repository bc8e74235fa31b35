//! Clips blended by two parameters.

use super::blend::{Blend, GaitWeight, Gaits};
use super::cycle::{Cycle, Start};
use super::overrides::Overrides;
use super::triangulation::{MAX_POINTS, Points};
use super::{BLENDED, Step, finite};
use crate::{Clip, Event, Mask, Pose};

/// Blends looping clips that lie at any points of a plane, for strafing and for aim offsets.
///
/// The points are joined into Delaunay triangles, and the three clips around the parameter are
/// blended, at one phase of their cycles as in a [`Locomotion`](crate::Locomotion). A parameter
/// outside the triangles is taken to their nearest edge.
///
/// Where clips are gaits, put each at its velocity along the ground. The blend then moves at
/// the parameter. Outside the triangles it keeps that direction, and plays faster to make up the
/// speed, up to that of the fastest clip. That needs the origin to be inside them or on their edge.
///
/// ```
/// use skin_runtime::{BlendSpace, Clip, Pose};
///
/// # fn example(pose: &mut Pose, [idle, ahead, back, left, right]: [&Clip; 5], velocity: [f32; 2], dt: f32) {
/// let gaits = [
///     ([0.0, 0.0], idle),
///     ([0.0, 1.4], ahead),
///     ([0.0, -1.0], back),
///     ([1.0, 0.0], left),
///     ([-1.0, 0.0], right),
/// ];
/// let mut legs = BlendSpace::new(&gaits);
/// legs.set_parameter(velocity);
/// legs.update(dt);
/// legs.apply(pose);
/// # }
/// ```
#[doc(alias("BlendTree", "BlendSpace2D", "AimOffset"))]
#[derive(Clone, Copy, Debug)]
pub struct BlendSpace<'a> {
    clips: &'a [([f32; 2], &'a Clip<'a>)],
    parameter: [f32; 2],
    /// The weights and the playback rate at the parameter.
    parts: [GaitWeight; BLENDED],
    rate: f32,
    pub(super) cycle: Cycle<'a>,
}

impl<'a> BlendSpace<'a> {
    /// Takes each clip with the point at which it plays alone, and starts at the first. To keep the
    /// result, name the list: `const STRAFE: &[([f32; 2], &Clip)] = &[([0.0, 0.0], &clips::IDLE), …];`
    ///
    /// # Panics
    /// If there is no clip or there are more than 64, or their points are not finite and distinct.
    #[must_use]
    #[track_caller]
    pub const fn new(clips: &'a [([f32; 2], &'a Clip<'a>)]) -> Self {
        assert!(
            !clips.is_empty() && clips.len() <= MAX_POINTS,
            "a blend space takes 1 to 64 clips"
        );
        let mut rest = clips;
        while let [([x, y], _), tail @ ..] = rest {
            assert!(x.is_finite() && y.is_finite(), "a blend space's points must be finite");
            let mut others = tail;
            while let [([other_x, other_y], _), tail @ ..] = others {
                assert!(
                    *x != *other_x || *y != *other_y,
                    "two clips of a blend space are at one point"
                );
                others = tail;
            }
            rest = tail;
        }
        let none = GaitWeight { gait: 0, weight: 0.0 };
        let parts = [GaitWeight { gait: 0, weight: 1.0 }, none, none];
        Self { clips, parameter: clips[0].0, parts, rate: 1.0, cycle: Cycle::START }
    }

    /// As [`Locomotion::in_step_on`](crate::Locomotion::in_step_on).
    #[must_use]
    pub const fn in_step_on(mut self, event: Event<'a>) -> Self {
        self.cycle.start = Start::Event(event);
        self
    }

    /// As [`Locomotion::with_phase`](crate::Locomotion::with_phase).
    #[must_use]
    pub fn with_phase(mut self, phase: f32) -> Self {
        self.cycle.set_phase(phase);
        self
    }

    /// As [`set_parameter`](Self::set_parameter).
    #[must_use]
    pub fn with_parameter(mut self, parameter: [f32; 2]) -> Self {
        self.set_parameter(parameter);
        self
    }

    /// Sets the parameter with no smoothing, so a game should change it gradually. A number that is
    /// not finite is 0.
    pub fn set_parameter(&mut self, parameter: [f32; 2]) {
        self.parameter = parameter.map(finite);
        let travels = self.clips.iter().any(|(_, clip)| clip.covers_ground());
        (self.parts, self.rate) = Points::new(self.clips).weigh(self.parameter, travels);
    }

    /// The blend parameter.
    #[must_use]
    pub const fn parameter(&self) -> [f32; 2] {
        self.parameter
    }

    /// How far through the cycle of steps it is, from 0 up to 1.
    #[must_use]
    pub const fn phase(&self) -> f32 {
        self.cycle.phase()
    }

    /// As [`Locomotion::update`](crate::Locomotion::update).
    pub fn update(&mut self, dt: f32) -> Step<'a> {
        let blend = self.blend(Overrides::NONE);
        self.cycle.update(&blend, dt)
    }

    /// Sets every joint and morph of `pose` to the blend. Additive clips are added to the rest pose:
    /// to add an aim offset to another pose, play it on an [`Animator`](crate::Animator)'s layer.
    ///
    /// # Panics
    /// If a clip is for another skeleton.
    #[track_caller]
    pub fn apply(&self, pose: &mut Pose<'_>) {
        let clips = self.cycle.clips(&self.blend(Overrides::NONE));
        pose.layer_all(&clips, &Mask::ALL, false, &mut true);
    }

    pub(super) const fn gaits(&self) -> Gaits<'a> {
        Gaits::Plane(self.clips)
    }

    /// Keeps its phase, and takes the parameter of `other`, which has the same clips.
    pub(super) fn continue_as(&mut self, other: &Self) {
        *self = Self { cycle: self.cycle, ..*other };
    }

    pub(super) fn blend<'m>(&self, overrides: Overrides<'m>) -> Blend<'a, 'm>
    where
        'a: 'm,
    {
        let mut blend = Blend::new(self.gaits(), overrides, self.parts);
        if blend.travels() {
            blend.match_velocity(self.rate);
        }
        blend
    }
}
