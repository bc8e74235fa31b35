//! What a layer can play.

use super::blend::Gaits;
use super::cycle::Cycle;
use super::interval::{Advance, Played};
use super::overrides::Overrides;
use super::save::{Catalog, Reader, RestoreError, Writer};
use super::{BLENDED, BlendSpace, Locomotion, Playhead};
use crate::simd::unit;
use crate::{Clip, WeightedClip};

/// What a [`Layer`](crate::Layer) plays. A `&Clip`, a [`Playhead`], a [`Locomotion`] and a
/// [`BlendSpace`] convert to it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Source<'a> {
    /// One clip.
    Clip(Playhead<'a>),
    /// A blend of gaits.
    Locomotion(Locomotion<'a>),
    /// A blend in two dimensions.
    BlendSpace(BlendSpace<'a>),
}

impl<'a> Source<'a> {
    /// How far it is through its clip or its cycle, from 0 to 1. A clip of no length is at 0.
    #[must_use]
    pub fn phase(&self) -> f32 {
        match self {
            Self::Clip(playhead) => unit(playhead.time() / playhead.duration()),
            Self::Locomotion(locomotion) => locomotion.phase(),
            Self::BlendSpace(space) => space.phase(),
        }
    }

    /// The one to three clips that it shows now, each with its time and weight. The weights sum to 1.
    pub fn clips(&self) -> impl Iterator<Item = WeightedClip<'a>> + Clone + use<'a> {
        self.showing(Overrides::NONE).into_iter().flatten()
    }

    #[inline]
    pub(super) fn showing<'m>(
        &self,
        overrides: Overrides<'m>,
    ) -> [Option<WeightedClip<'m>>; BLENDED]
    where
        'a: 'm,
    {
        match self {
            Self::Clip(playhead) => {
                let clip = overrides.of(playhead.clip());
                [Some(WeightedClip { clip, time: playhead.time(), weight: 1.0 }), None, None]
            }
            Self::Locomotion(locomotion) => locomotion.cycle.clips(&locomotion.blend(overrides)),
            Self::BlendSpace(space) => space.cycle.clips(&space.blend(overrides)),
        }
    }

    pub(super) fn advance<'m>(&mut self, overrides: Overrides<'m>, dt: f32) -> Advance<'a, 'm>
    where
        'a: 'm,
    {
        let (blend, cycle) = match self {
            Self::Clip(playhead) => {
                let (original, clip) = (playhead.clip(), overrides.of(playhead.clip()));
                let interval = playhead.advance(clip, dt);
                return Advance {
                    root_motion: interval.root_motion(),
                    replacing: f32::from(!clip.is_additive()),
                    root_joint: clip.root_joint(),
                    played: [Some(Played { original, interval, weight: 1.0 }), None],
                };
            }
            Self::Locomotion(locomotion) => (locomotion.blend(overrides), &mut locomotion.cycle),
            Self::BlendSpace(space) => (space.blend(overrides), &mut space.cycle),
        };
        cycle.advance(&blend, dt)
    }

    /// Takes the speed, looping or parameter of `other`, if both play the same clips.
    pub(super) fn continue_as(&mut self, other: &Self) -> bool {
        match (self, other) {
            (Self::Clip(old), Self::Clip(new)) if core::ptr::eq(old.clip(), new.clip()) => {
                old.continue_as(new);
            }
            (Self::Locomotion(old), Self::Locomotion(new)) if old.gaits().is(new.gaits()) => {
                old.set_parameter(new.parameter());
            }
            (Self::BlendSpace(old), Self::BlendSpace(new)) if old.gaits().is(new.gaits()) => {
                old.continue_as(new);
            }
            _ => return false,
        }
        true
    }

    pub(super) fn save(&self, out: &mut Writer<'_>) {
        let (gaits, parameter, cycle) = match self {
            Self::Clip(playhead) => {
                out.put_flags([false, false]);
                return playhead.save(out);
            }
            Self::Locomotion(blend) => (blend.gaits(), [blend.parameter(), 0.0], &blend.cycle),
            Self::BlendSpace(blend) => (blend.gaits(), blend.parameter(), &blend.cycle),
        };
        out.put_flags([true, matches!(gaits, Gaits::Plane(_))]);
        out.put(gaits.clip(0).layout.rig);
        out.put(gaits.key());
        out.put(parameter);
        cycle.save(out, gaits);
    }

    pub(super) fn restore(
        from: &mut Reader<'_>,
        catalog: &Catalog<'a, '_>,
    ) -> Result<Self, RestoreError> {
        let [is_blend, is_plane] = from.get_flags()?;
        if !is_blend {
            return Playhead::restore(from, catalog).map(Self::Clip);
        }
        let (skeleton, key, parameter): (u32, u64, [f32; 2]) =
            (from.get()?, from.get()?, from.get()?);
        let matches = |gaits: Gaits<'_>| gaits.clip(0).layout.is(skeleton) && gaits.key() == key;
        for blend in catalog.blends {
            match *blend {
                Self::Locomotion(mut blend) if !is_plane && matches(blend.gaits()) => {
                    blend.cycle = Cycle::restore(from, blend.gaits())?;
                    return Ok(blend.with_parameter(parameter[0]).into());
                }
                Self::BlendSpace(mut blend) if is_plane && matches(blend.gaits()) => {
                    blend.cycle = Cycle::restore(from, blend.gaits())?;
                    return Ok(blend.with_parameter(parameter).into());
                }
                _ => {}
            }
        }
        Err(catalog.missing(skeleton, RestoreError::MissingBlend))
    }
}

impl<'a> From<&'a Clip<'a>> for Source<'a> {
    fn from(clip: &'a Clip<'a>) -> Self {
        Self::Clip(clip.into())
    }
}

impl<'a> From<Playhead<'a>> for Source<'a> {
    fn from(playhead: Playhead<'a>) -> Self {
        Self::Clip(playhead)
    }
}

impl<'a> From<Locomotion<'a>> for Source<'a> {
    fn from(locomotion: Locomotion<'a>) -> Self {
        Self::Locomotion(locomotion)
    }
}

impl<'a> From<BlendSpace<'a>> for Source<'a> {
    fn from(space: BlendSpace<'a>) -> Self {
        Self::BlendSpace(space)
    }
}
