//! Lays a clip or another pose over part of a pose.

use fearless_simd::{dispatch, f32x8, prelude::*};

use super::lod::lod_skips;
use super::mix;
use super::model_space::MaskRoots;
use super::source::{GroupSource, Sampler, gather};
use super::storage::{Group, GroupSet};
use super::{LayerWeight, Pose, PoseState, PoseViewMut, Storage};
use crate::codec::Channel;
use crate::{Clip, Mask};

impl<S: Storage + ?Sized> Pose<'_, S> {
    /// Blends the joints under `mask` towards `clip` at `time` seconds; at `weight` 1 they are the
    /// clip's. Times outside the clip clamp. An additive clip is added instead.
    ///
    /// It works on local transforms, so a layered torso stays on the moving hips, and joints outside
    /// the mask keep their exact values. Morphs and other curves that the clip animates follow `weight`, whatever the
    /// mask. Under [`Mask::ALL`], which is a cross-fade, the others go towards their defaults.
    ///
    /// # Panics
    /// If the clip or the mask is for another skeleton.
    #[doc(alias("additive_blend", "layered_blend"))]
    #[inline]
    #[track_caller]
    pub fn layer(&mut self, clip: &Clip<'_>, time: f32, mask: &Mask<'_>, weight: f32) {
        self.view_mut().layer(clip, time, mask, weight, false);
    }

    /// Blends the joints under `mask`, and all curves, towards `other`; at `weight` 1 they equal
    /// it.
    ///
    /// # Panics
    /// If `other` or the mask is for another skeleton.
    #[track_caller]
    pub fn blend(&mut self, other: &Pose<'_>, mask: &Mask<'_>, weight: f32) {
        self.view_mut().blend(other, mask, weight);
    }
}

impl PoseViewMut<'_, '_> {
    #[track_caller]
    pub(super) fn layer(
        &mut self,
        clip: &Clip<'_>,
        time: f32,
        mask: &Mask<'_>,
        weight: f32,
        model_space: bool,
    ) {
        let layer_weight =
            LayerWeight { model_space, ..LayerWeight::alone(mask.on(self.state.skeleton), weight) };
        self.layer_weighted(clip, time, layer_weight);
    }

    #[inline]
    #[track_caller]
    pub(super) fn layer_weighted(
        &mut self,
        clip: &Clip<'_>,
        time: f32,
        layer_weight: LayerWeight<'_>,
    ) {
        self.layer_joints(clip, time, layer_weight);
        if !self.values.is_empty() && layer_weight.weight > 0.0 {
            self.changing_expressions(|pose| {
                pose.layer_curves(clip, clip.clamp(time), &layer_weight)
            });
        }
    }

    #[track_caller]
    pub(super) fn layer_joints(
        &mut self,
        clip: &Clip<'_>,
        time: f32,
        layer_weight: LayerWeight<'_>,
    ) {
        if layer_weight.weight <= 0.0 {
            return clip.check_fits(self.state.skeleton);
        }
        let sampler = Sampler::new(*self.state, clip, time);
        self.state.sheared |= sampler.is_sheared();
        let roots = (layer_weight.model_space && !clip.is_additive())
            .then(|| MaskRoots::new(self.state.skeleton, layer_weight.mask));
        if let Some(roots) = &roots {
            self.blend_roots_in_model_space(roots, &sampler, &layer_weight);
        }
        let mixer = Mixer {
            layer_weight,
            roots: roots.as_ref(),
            adds: clip.is_additive(),
            shear: self.state.sheared,
        };
        for index in sampler.shared_groups..self.groups.len() {
            self.mix_group(&mixer, index, &|| sampler.group(index));
        }
        let (PoseState { skeleton, level, scaled, allowed_error, .. }, groups) =
            (*self.state, &mut *self.groups);
        self.state.scaled = dispatch!(level, simd => {
            let (moment, mixer, mut scaled) = (sampler.moment, mixer, scaled);
            let (whole, whole_weight) = (layer_weight.mask.whole_groups(), f32x8::splat(simd, layer_weight.under(1.0)));
            for (index, (entries, group)) in moment.entries(sampler.shared_groups).iter().zip(groups).enumerate() {
                let weight = if whole.contains(&index) { Some(whole_weight) } else { layer_weight.lanes(simd, index) };
                if let Some(weight) = weight && !lod_skips(simd, skeleton, index, allowed_error) {
                    mixer.mix(simd, &(moment, entries), (index, group), &mut scaled, weight);
                }
            }
            scaled
        });
        if let Some(roots) = &roots {
            self.make_roots_local(roots);
        }
    }

    #[track_caller]
    fn blend(&mut self, other: &Pose<'_>, mask: &Mask<'_>, weight: f32) {
        let (skeleton, other) = (self.state.skeleton, other.view());
        let source = other.state.skeleton;
        assert!(source.layout.fits(&skeleton.layout), "the poses are for different skeletons");
        self.state.sheared |= other.state.sheared;
        let mixer = Mixer {
            layer_weight: LayerWeight::alone(mask.on(skeleton), weight),
            roots: None,
            adds: false,
            shear: self.state.sheared,
        };
        let shared = skeleton.layout.groups_shared_with(&source.layout, self.groups.len());
        for index in shared..self.groups.len() {
            let mut group = self.groups[index];
            gather(&mut group, index, skeleton, &source.layout, |from| other.groups[from]);
            self.mix_group(&mixer, index, &|| group);
        }
        dispatch!(self.state.level, simd => {
            for (index, (source, group)) in other.groups[..shared].iter().zip(&mut *self.groups).enumerate() {
                if let Some(weight) = mixer.layer_weight.lanes(simd, index) {
                    mixer.mix(simd, source, (index, group), &mut self.state.scaled, weight);
                }
            }
        });
        let weight = mixer.layer_weight.weight;
        for (from, new) in other.values.iter().enumerate() {
            if let Some(index) = skeleton.find_curve(source.curve_at(from)) {
                self.values[index] = self.values[index] * (1.0 - weight) + new * weight;
            }
        }
    }

    /// Mixes in a group that must be gathered, unless the mask leaves it alone.
    fn mix_group(&mut self, mixer: &Mixer<'_>, index: usize, source: &dyn Fn() -> Group) {
        dispatch!(self.state.level, simd => {
            if let Some(weight) = mixer.layer_weight.lanes(simd, index) {
                mixer.mix(simd, &source(), (index, &mut self.groups[index]), &mut self.state.scaled, weight);
            }
        });
    }
}

/// How one layer's groups are combined with a pose's.
#[derive(Clone, Copy)]
struct Mixer<'a> {
    layer_weight: LayerWeight<'a>,
    roots: Option<&'a MaskRoots<'a>>,
    adds: bool,
    shear: bool,
}

impl Mixer<'_> {
    #[inline(always)]
    fn mix<S: Simd>(
        &self,
        simd: S,
        source: &impl GroupSource,
        (index, group): (usize, &mut Group),
        scaled: &mut GroupSet,
        weight: f32x8<S>,
    ) {
        let one = f32x8::splat(simd, 1.0);
        let rotation = source.channel(simd, Channel::Rotation);
        let keep = if self.adds {
            mix::add_rotations(simd, &mut group.rotation, rotation, weight);
            one
        } else {
            let mut rotation_weight = weight;
            if let Some(others) = self.roots.and_then(|roots| roots.others_in(index)) {
                rotation_weight *= f32x8::load_array(simd, others);
            }
            mix::rotations(simd, &mut group.rotation, rotation, rotation_weight);
            one - weight
        };
        mix::vectors(
            simd,
            &mut group.translation,
            keep,
            source.channel(simd, Channel::Translation),
            weight,
        );
        if source.may_scale() || scaled.has(index) {
            scaled.insert(index);
            let scale = source.channel(simd, Channel::Scale);
            if self.adds {
                mix::add_scales(simd, &mut group.scale, scale, weight);
            } else {
                mix::vectors(simd, &mut group.scale, keep, scale, weight);
            }
        }
        if self.shear {
            mix::vectors(
                simd,
                &mut group.shear,
                keep,
                source.channel(simd, Channel::Shear),
                weight,
            );
        }
    }
}
