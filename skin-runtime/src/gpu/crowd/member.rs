//! The per-frame input for one character of a crowd.

use super::{ClipId, MaskId};
use crate::BoneMatrix;
use crate::simd::unit;

/// One character of a crowd in one frame: a placement, a clip, and up to three
/// blends or layers over it. It is 96 bytes, and all that a frame uploads.
///
/// It gives the pose that [`Pose::sample`](crate::Pose::sample) and then each
/// [`Pose::layer`](crate::Pose::layer) would. Times are seconds, and clamp to the clip:
/// [`ClipId::wrap`] makes one loop.
#[doc(alias = "Instance")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Member {
    pub(super) words: MemberWords,
}

/// `Member` in `pose.wgsl`. It is a type of its own so that the public one promises no layout.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct MemberWords {
    pub placement: BoneMatrix,
    pub library: u32,
    pub time: f32,
    pub clip: u16,
    /// The high half of an `f32`.
    allowed_error: u16,
    layers: [LayerWords; 3],
}
crate::pod!(MemberWords, 96);

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct LayerWords {
    /// Above 0 in a layer that is used.
    pub weight: f32,
    pub time: f32,
    pub clip: u16,
    pub mask: u16,
}
crate::pod!(LayerWords, 12);

impl Member {
    /// A character that plays `clip`. `placement`, a [`Transform`](crate::Transform) or a matrix,
    /// takes it from model space to the world. An additive clip is added to the rest pose.
    #[inline]
    pub fn new(placement: impl Into<BoneMatrix>, clip: ClipId, time: f32) -> Self {
        let words = MemberWords {
            placement: placement.into(),
            library: clip.library,
            time: clip.clamp(time),
            clip: clip.index,
            allowed_error: 0,
            layers: bytemuck::Zeroable::zeroed(),
        };
        Self { words }
    }

    /// Blends the whole body towards `clip`; at `weight` 1 it has the clip's pose. An additive clip
    /// is added instead.
    ///
    /// # Panics
    /// As [`layer`](Self::layer).
    #[inline]
    #[track_caller]
    pub fn blend(self, clip: ClipId, time: f32, weight: f32) -> Self {
        self.layer(clip, time, MaskId { library: self.words.library, index: MaskId::ALL }, weight)
    }

    /// Blends the joints under `mask` towards `clip`. An additive clip is added instead. `weight`
    /// clamps to between 0 and 1; at 0 the layer costs nothing, and does not count among the three.
    /// Of four layers, the one with the least weight is dropped.
    ///
    /// # Panics
    /// If the clip or mask is from another library.
    #[inline]
    #[track_caller]
    pub fn layer(mut self, clip: ClipId, time: f32, mask: MaskId, weight: f32) -> Self {
        assert!(
            clip.library == self.words.library && mask.library == self.words.library,
            "a member's clips and masks must all be from one library"
        );
        let weight = unit(weight);
        let (mut count, layers) = (self.words.layers().len(), &mut self.words.layers);
        if count == layers.len() {
            let lightest =
                (0..layers.len()).min_by(|&a, &b| layers[a].weight.total_cmp(&layers[b].weight));
            let Some(lightest) = lightest.filter(|&layer| layers[layer].weight < weight) else {
                return self;
            };
            layers[lightest..].rotate_left(1);
            count -= 1;
        }
        if weight > 0.0 {
            layers[count] =
                LayerWords { weight, time: clip.clamp(time), clip: clip.index, mask: mask.index };
        }
        self
    }

    /// Skeleton LOD: skips the joints that cannot move a vertex this far, as
    /// [`Pose::set_allowed_error`](crate::Pose::set_allowed_error) does.
    #[doc(alias = "lod")]
    #[inline]
    pub const fn with_allowed_error(mut self, error: f32) -> Self {
        self.words.allowed_error =
            if error > 0.0 { (error.min(f32::MAX).to_bits() >> 16) as u16 } else { 0 };
        self
    }

    /// The [`id`](super::Library::id) of the library that its clips are in.
    #[inline]
    #[must_use]
    pub const fn library(&self) -> u32 {
        self.words.library
    }

    /// What a [`PoseShader`](super::PoseShader) reads.
    #[inline]
    #[must_use]
    pub const fn to_bytes(&self) -> [u8; size_of::<Self>()] {
        bytemuck::must_cast(self.words)
    }
}

impl MemberWords {
    #[inline]
    pub fn layers(&self) -> &[LayerWords] {
        &self.layers[..self.layers.iter().take_while(|layer| layer.weight > 0.0).count()]
    }

    pub fn allowed_error(&self) -> f32 {
        f32::from_bits(u32::from(self.allowed_error) << 16)
    }
}
