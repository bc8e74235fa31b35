//! A small player with layers.

use core::ops::{Bound, Index, IndexMut, RangeBounds};

use super::cue::Cue;
use super::overrides::Overrides;
use super::save::{AnimatorState, Catalog, RestoreError};
use super::step::Firing;
use super::{EVEN_STEP, Layer, MAX_SUBSTEPS, Step, finite};
use crate::{Clip, Event, Mask, Pose, RootMotion};

/// Plays clips on layers, with fades. A game's own `match` is the state machine.
///
/// Index it for a [`Layer`]; an index past the last panics. Later layers lie over earlier ones, and
/// under them all is the rest pose.
///
/// ```
/// use skin_runtime::{Animator, Clip, Mask, Pose};
///
/// # fn example<'a>(pose: &mut Pose, run: &'a Clip, shoot: &'a Clip, upper_body: Mask<'a>, dt: f32) {
/// let mut animator = Animator::new([Mask::ALL, upper_body]);
/// animator[0].play(run, 0.2);
/// animator[1].play_once(shoot, 0.05, 0.2);
/// animator.update(dt);
/// animator.apply(pose);
/// # }
/// ```
#[doc(alias("AnimationPlayer", "AnimationMixer"))]
#[derive(Clone, Debug)]
pub struct Animator<'a, const LAYERS: usize> {
    layers: [Layer<'a>; LAYERS],
    speed: f32,
}

impl<'a, const LAYERS: usize> Animator<'a, LAYERS> {
    /// One layer for each mask, with nothing playing.
    #[must_use]
    pub fn new(masks: [Mask<'a>; LAYERS]) -> Self {
        Self { layers: masks.map(Layer::new), speed: 1.0 }
    }

    /// How fast time passes for all its layers. It starts at 1.
    #[must_use]
    pub const fn speed(&self) -> f32 {
        self.speed
    }

    /// Sets the [`speed`](Self::speed), for slow motion, or to 0 for a hit stop. Unlike a layer's speed, it slows
    /// fades too. Multiply the `dt` of an inertializer or of springs by it. One that is not finite is 0.
    #[doc(alias = "time_scale")]
    pub const fn set_speed(&mut self, speed: f32) {
        self.speed = finite(speed);
    }

    /// Advances every clip and fade by `dt` seconds; one that is not finite is 0. A negative `dt`
    /// plays the clips backwards, but fades still go forwards.
    ///
    /// Root motion is blended as the root joint is. Events come from each layer's newest clip and
    /// newest one-shot, whatever their weights, and not from those that were stopped or replaced.
    pub fn update(&mut self, dt: f32) -> Step<'a, LAYERS> {
        self.update_with(&[], dt)
    }

    /// As [`update`](Self::update), but each of `overrides` plays in place of any clip with its
    /// name, with its own length, events and root motion. The original still decides whether it
    /// loops.
    ///
    /// The animator does not keep them. So code that names generated constants can play a model
    /// that is reloaded while it runs, or another character's clips. Pose it with
    /// [`apply_with`](Self::apply_with).
    pub fn update_with<'m>(&mut self, overrides: &'m [&'m Clip<'m>], dt: f32) -> Step<'m, LAYERS>
    where
        'a: 'm,
    {
        let (overrides, dt) = (Overrides(overrides), finite(dt * self.speed));
        let uneven = dt.abs() > EVEN_STEP
            && mixes_motions(self.layers.iter().map(|layer| (layer, overrides)));
        let exact_motion = uneven
            .then(|| motion_in_parts(&mut self.layers.clone().map(|layer| (layer, overrides)), dt));
        let mut step = Step {
            root_motion: RootMotion::NONE,
            inertial_fade: 0.0,
            cues: [Firing::splat(Cue::SILENT); LAYERS],
        };
        for (layer, cues) in self.layers.iter_mut().zip(&mut step.cues) {
            let cut = layer.update(overrides, dt, &mut step.root_motion, cues);
            step.inertial_fade = step.inertial_fade.max(cut);
        }
        step.root_motion = exact_motion.unwrap_or(step.root_motion);
        step
    }

    /// Whether a span with this name has begun on any layer and not ended, as of the last update.
    #[must_use]
    pub fn is_open(&self, span: Event<'_>) -> bool {
        self.layers.iter().any(|layer| layer.is_open(span))
    }

    /// Sets every joint and morph of `pose`.
    ///
    /// # Panics
    /// If a clip or a mask is for another skeleton.
    #[track_caller]
    pub fn apply(&self, pose: &mut Pose<'_>) {
        self.apply_layers(pose, ..);
    }

    /// Applies some of the layers, so that IK can come between them: aim, and then add a recoil that
    /// the aim would cancel. A range from layer 0 sets the whole pose, as [`apply`](Self::apply)
    /// does. Any other is laid over what `pose` holds.
    ///
    /// # Panics
    /// If the range is not within the layers, or a clip or a mask is for another skeleton.
    #[track_caller]
    pub fn apply_layers(&self, pose: &mut Pose<'_>, layers: impl RangeBounds<usize>) {
        self.apply_with(&[], pose, layers);
    }

    /// As [`apply_layers`](Self::apply_layers), with the `overrides` of
    /// [`update_with`](Self::update_with). `..` is all layers.
    ///
    /// # Panics
    /// As [`apply_layers`](Self::apply_layers).
    #[track_caller]
    pub fn apply_with(
        &self,
        overrides: &[&Clip<'_>],
        pose: &mut Pose<'_>,
        layers: impl RangeBounds<usize>,
    ) {
        let layers = (layers.start_bound().cloned(), layers.end_bound().cloned());
        let mut blank = matches!(layers.0, Bound::Unbounded | Bound::Included(0));
        for layer in &self.layers[layers] {
            layer.apply(Overrides(overrides), pose, &mut blank);
        }
        if blank {
            pose.reset();
        }
    }

    /// Its whole playback state, as plain data that borrows nothing.
    ///
    /// Within one run of a game, a clone of the animator does the same, and needs no [`Catalog`].
    #[must_use]
    pub fn save(&self) -> AnimatorState<LAYERS> {
        AnimatorState::write(|out| {
            self.layers.iter().for_each(|layer| layer.save(out));
            if self.speed != 1.0 {
                out.put(self.speed);
            }
        })
    }

    /// Goes back to a saved state. The same calls then give the same bits as they did after the save.
    ///
    /// Clips are found in `catalog` by their names, so clips may have been added, removed or reordered
    /// since. One whose length has changed keeps its time, wrapped or clamped at the next update.
    ///
    /// # Errors
    /// If the state is for another skeleton, or names something that is not in the catalog. The
    /// animator is then unchanged.
    pub fn restore(
        &mut self,
        state: &AnimatorState<LAYERS>,
        catalog: &Catalog<'a, '_>,
    ) -> Result<(), RestoreError> {
        let (mut from, mut layers) = (state.reader(), self.layers.clone());
        for layer in &mut layers {
            *layer = layer.restored(&mut from, catalog)?;
        }
        *self = Self { layers, speed: from.get().map_or(1.0, finite) };
        Ok(())
    }
}

pub(super) fn mixes_motions<'l>(
    mut layers: impl Iterator<Item = (&'l Layer<'l>, Overrides<'l>)> + Clone,
) -> bool {
    layers.clone().any(|(layer, _)| layer.is_mixing())
        && layers.any(|(layer, overrides)| layer.has_root_motion(overrides))
}

/// The root motion of a long step, taken in substeps for as long as motions are blended.
pub(super) fn motion_in_parts(layers: &mut [(Layer<'_>, Overrides<'_>)], dt: f32) -> RootMotion {
    let advance = |layers: &mut [(Layer<'_>, Overrides<'_>)], dt| {
        let mut motion = RootMotion::NONE;
        for (layer, overrides) in layers {
            layer.update(*overrides, dt, &mut motion, &mut Firing::splat(Cue::SILENT));
        }
        motion
    };
    let (mut motion, mut left, mut parts) = (RootMotion::NONE, dt, 0);
    while left.abs() > EVEN_STEP
        && mixes_motions(layers.iter().map(|(layer, overrides)| (layer, *overrides)))
        && parts < MAX_SUBSTEPS
    {
        let part = (EVEN_STEP / 2.0).copysign(dt);
        motion = motion.then(advance(layers, part));
        (left, parts) = (left - part, parts + 1);
    }
    motion.then(advance(layers, left))
}

impl<'a, const LAYERS: usize> Index<usize> for Animator<'a, LAYERS> {
    type Output = Layer<'a>;

    #[track_caller]
    fn index(&self, layer: usize) -> &Layer<'a> {
        &self.layers[layer]
    }
}

impl<'a, const LAYERS: usize> IndexMut<usize> for Animator<'a, LAYERS> {
    #[track_caller]
    fn index_mut(&mut self, layer: usize) -> &mut Layer<'a> {
        &mut self.layers[layer]
    }
}
