//! Gaits blended by one parameter.

use super::Step;
use super::blend::{Blend, GaitWeight, Gaits};
use super::cycle::{Cycle, Start};
use super::overrides::Overrides;
use crate::{Clip, Event, Mask, Pose};

/// Blends looping clips, such as idle, walk and run, by one parameter.
///
/// The gaits are at the same phase of their cycles, whatever their lengths. A humanoid's are
/// synchronised by their footsteps, whichever foot each starts on.
///
/// The blend covers ground at the blend of the gaits' speeds, whether they have root motion or are
/// in-place. So if the parameters are those speeds, the feet keep up with the parameter. A
/// stationary clip, such as the idle, plays at its normal speed. An additive gait is added, by its
/// weight, to whatever is below.
///
/// ```
/// use skin_runtime::{Clip, Locomotion, Pose};
///
/// # fn example(pose: &mut Pose, [idle, walk, run]: [&Clip; 3], speed: f32, dt: f32) {
/// let gaits = [(0.0, idle), (1.4, walk), (4.0, run)];
/// let mut legs = Locomotion::new(&gaits);
/// legs.set_parameter(speed);
/// legs.update(dt);
/// legs.apply(pose);
/// # }
/// ```
#[doc(alias("BlendTree", "BlendSpace1D"))]
#[derive(Clone, Copy, Debug)]
pub struct Locomotion<'a> {
    gaits: &'a [(f32, &'a Clip<'a>)],
    parameter: f32,
    pub(super) cycle: Cycle<'a>,
}

impl<'a> Locomotion<'a> {
    /// Takes each clip with the parameter at which it plays alone, and starts at the first. To
    /// keep the result, name the list: `const GAITS: &[(f32, &Clip)] = &[(0.0, &clips::IDLE), …];`
    ///
    /// # Panics
    /// If there is no gait, or their parameters are not finite and ascending.
    #[must_use]
    #[track_caller]
    pub const fn new(gaits: &'a [(f32, &'a Clip<'a>)]) -> Self {
        assert!(!gaits.is_empty(), "locomotion needs at least one gait");
        let (mut rest, mut last) = (gaits, f32::NEG_INFINITY);
        while let [(parameter, _), tail @ ..] = rest {
            let ascends = last < *parameter && parameter.is_finite();
            assert!(ascends, "the gaits' parameters must be finite, and ascend");
            (rest, last) = (tail, *parameter);
        }
        Self { gaits, parameter: gaits[0].0, cycle: Cycle::START }
    }

    /// Starts each clip's cycle at its first `event`, such as a paw landing, for clips that
    /// do not begin on the same foot. A clip without that event starts at its beginning.
    #[doc(alias = "sync_marker")]
    #[must_use]
    pub const fn in_step_on(mut self, event: Event<'a>) -> Self {
        self.cycle.start = Start::Event(event);
        self
    }

    /// Starts at this [`phase`](Self::phase), wrapped; one that is not finite is 0. With another
    /// locomotion's phase, a fade between the two is synchronised.
    #[must_use]
    pub fn with_phase(mut self, phase: f32) -> Self {
        self.cycle.set_phase(phase);
        self
    }

    /// As [`set_parameter`](Self::set_parameter).
    #[must_use]
    pub const fn with_parameter(mut self, parameter: f32) -> Self {
        self.set_parameter(parameter);
        self
    }

    /// Sets the parameter with no smoothing, so a game should change it gradually. It is clamped to
    /// the gaits' range; NaN is the first gait.
    pub const fn set_parameter(&mut self, parameter: f32) {
        self.parameter = parameter.max(self.gaits[0].0).min(self.gaits[self.gaits.len() - 1].0);
    }

    /// The blend parameter.
    #[must_use]
    pub const fn parameter(&self) -> f32 {
        self.parameter
    }

    /// How far through the cycle of steps it is, from 0 up to 1.
    #[doc(alias = "normalized_time")]
    #[must_use]
    pub const fn phase(&self) -> f32 {
        self.cycle.phase()
    }

    /// Advances by `dt` seconds, which may be negative or many cycles; one that is not finite is 0.
    ///
    /// Events come from the stepping gait with the greater weight. It takes over only at a phase
    /// where that neither repeats nor skips an event that the gaits share. A stationary gait fires
    /// its own too, while it has the greatest weight.
    pub fn update(&mut self, dt: f32) -> Step<'a> {
        let blend = self.blend(Overrides::NONE);
        self.cycle.update(&blend, dt)
    }

    /// Sets every joint and morph of `pose` to the blend.
    ///
    /// # Panics
    /// If a clip is for another skeleton.
    #[track_caller]
    pub fn apply(&self, pose: &mut Pose<'_>) {
        let clips = self.cycle.clips(&self.blend(Overrides::NONE));
        pose.layer_all(&clips, &Mask::ALL, false, &mut true);
    }

    pub(super) const fn gaits(&self) -> Gaits<'a> {
        Gaits::Line(self.gaits)
    }

    /// The gaits on both sides of the parameter.
    pub(super) fn blend<'m>(&self, overrides: Overrides<'m>) -> Blend<'a, 'm>
    where
        'a: 'm,
    {
        let slower = self.gaits.partition_point(|gait| gait.0 <= self.parameter).saturating_sub(1);
        let (from, gait) = (self.gaits[slower].0, slower as u32);
        let weight =
            self.gaits.get(slower + 1).map_or(0.0, |(to, _)| (self.parameter - from) / (to - from));
        let parts = [
            GaitWeight { gait, weight: 1.0 - weight },
            GaitWeight { gait: gait + 1, weight },
            GaitWeight::default(),
        ];
        Blend::new(self.gaits(), overrides, parts)
    }
}
