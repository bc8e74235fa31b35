//! A pose's curves: morph weights, visibility, material values and the game's own.
//!
//! A clip under `Mask::ALL` is the whole character, so a curve that it does not animate goes to its
//! default, as when the clip is sampled. Under any other mask, such a curve is left alone.

use super::{LayerWeight, Pose, PoseViewMut, Storage, WeightedClip};
use crate::asset::curve::{CurveRef, SHOWS_FROM};
use crate::codec::Moment;
use crate::material::rows::Animated;
use crate::{Clip, Curve, Material, Mesh, Morph};

/// How many curves are mixed at once, on the stack.
const BATCH: usize = 128;

impl<S: Storage + ?Sized> Pose<'_, S> {
    /// A weight for each of the skeleton's morphs, as skinning takes them. Empty if it has none.
    #[must_use]
    pub fn morph_weights(&self) -> &[f32] {
        &self.values()[..self.state.skeleton.morph_count]
    }

    /// Sets one morph's weight, until the next sample. It is not clamped; NaN and infinity are 0.
    ///
    /// # Panics
    /// If this model has no such morph.
    #[doc(alias = "set_blend_shape_weight")]
    #[track_caller]
    pub fn set_morph_weight(&mut self, Morph(morph): Morph, weight: f32) {
        let driven = self
            .state
            .skeleton
            .driven_by(CurveRef { index: morph.index | CurveRef::WITH_NAMESAKES, ..morph });
        assert!(!driven.is_empty(), "the morph is from another model");
        self.view_mut().values[driven].fill(if weight.is_finite() { weight } else { 0.0 });
    }

    /// The value of one of the game's curves. It is 0 on a model that has no such curve.
    #[must_use]
    pub fn curve(&self, Curve(curve): Curve) -> f32 {
        self.value_of(curve).unwrap_or(0.0)
    }

    /// Whether a mesh is to be drawn. It is, unless a clip hides it. In a fade it changes once, halfway.
    #[doc(alias = "is_visible")]
    #[must_use]
    pub fn shows(&self, mesh: &Mesh<'_>) -> bool {
        mesh.visibility()
            .and_then(|curve| self.value_of(curve))
            .is_none_or(|value| value >= SHOWS_FROM)
    }

    /// A material with the values that the clips give it.
    #[must_use]
    pub fn material<'m>(&self, material: &Material<'m>) -> Material<'m> {
        self.animate(*material, material.animated())
    }

    pub(crate) fn animate<'m>(&self, mut posed: Material<'m>, rows: &[Animated]) -> Material<'m> {
        for animated in rows {
            if let Some((number, value)) =
                posed.property_mut(animated.property).zip(self.value_of(animated.curve))
            {
                *number = value;
            }
        }
        posed
    }

    /// One for each of the skeleton's curves.
    pub(crate) fn values(&self) -> &[f32] {
        self.storage.parts().1
    }

    fn value_of(&self, curve: CurveRef) -> Option<f32> {
        self.state.skeleton.find_curve(curve).map(|index| self.values()[index])
    }
}

impl PoseViewMut<'_, '_> {
    pub(super) fn sample_curves(&mut self, moment: &Moment<'_>) {
        for (value, curve) in self.values.iter_mut().zip(self.state.skeleton.curves) {
            *value = curve.default;
        }
        self.update_curves(moment, |_, _, sampled| sampled);
        self.add_expressions(1.0);
    }

    /// Like `mix_curves`, it must be called through `changing_expressions`.
    pub(super) fn layer_curves(
        &mut self,
        clip: &Clip<'_>,
        time: f32,
        layer_weight: &LayerWeight<'_>,
    ) {
        let (moment, weight) = (Moment::new(clip.tracks, time), layer_weight.under(1.0));
        if clip.is_additive() {
            self.update_curves(&moment, |_, old, new| old + new * weight);
        } else if layer_weight.mask.mask.is_all() {
            let curves = self.state.skeleton.curves;
            for (old, curve) in self.values.iter_mut().zip(curves) {
                *old = *old * (1.0 - weight) + curve.default * weight;
            }
            self.update_curves(&moment, |index, old, new| {
                old + (new - curves[index].default) * weight
            });
        } else {
            self.update_curves(&moment, |_, old, new| old * (1.0 - weight) + new * weight);
        }
    }

    /// Layers the curves of clips that share a mask other than `Mask::ALL`. They cannot be applied
    /// in sequence, as joints are, since a later clip takes no weight from a curve that it does not
    /// animate.
    pub(super) fn mix_curves(&mut self, clips: &[Option<WeightedClip<'_>>]) {
        for first in (0..self.values.len()).step_by(BATCH) {
            let mut below = [0.0; BATCH];
            below.iter_mut().zip(&self.values[first..]).for_each(|(below, value)| *below = *value);
            for part in clips.iter().flatten().filter(|part| !part.clip.is_additive()) {
                self.update_curves(
                    &Moment::new(part.clip.tracks, part.clip.clamp(part.time)),
                    |index, old, new| {
                        below
                            .get(index.wrapping_sub(first))
                            .map_or(old, |below| old + (new - below) * part.weight)
                    },
                );
            }
        }
    }

    /// Sets each curve that the clip animates to `combine(its index, its value, the clip's)`.
    fn update_curves(&mut self, moment: &Moment<'_>, combine: impl Fn(usize, f32, f32) -> f32) {
        for (track, sampled) in moment.curves() {
            for index in self.state.skeleton.driven_by(track) {
                self.values[index] = combine(index, self.values[index], sampled);
            }
        }
    }
}
