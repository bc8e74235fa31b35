//! An animator's work in pieces, for an engine's plugin that keeps any number of layers, and poses only
//! the characters that it needs.

use alloc::vec::Vec;

use super::animator::{mixes_motions, motion_in_parts};
use super::cue::Cue;
use super::overrides::Overrides;
use super::step::Firing;
use super::{AnimatorState, Catalog, EVEN_STEP, Layer, RestoreError, Source, Step, finite};
use crate::{Bounds, Clip, Event, Mask, Morph, Pose, RootMotion, Skeleton, WeightedClip};

/// Whether a mask is for this skeleton.
#[must_use]
pub fn mask_fits(mask: &Mask<'_>, skeleton: &Skeleton<'_>) -> bool {
    mask.fits(skeleton)
}

/// Whether a skeleton has this morph, or one of its name.
#[must_use]
pub fn has_morph(skeleton: &Skeleton<'_>, morph: Morph) -> bool {
    skeleton.find_curve(morph.0).is_some()
}

/// Whether a skeleton has any morph or other curve.
#[inline]
#[must_use]
pub const fn has_curves(skeleton: &Skeleton<'_>) -> bool {
    !skeleton.curves.is_empty()
}

/// A layer with nothing playing.
#[must_use]
pub const fn new_layer(mask: Mask<'_>) -> Layer<'_> {
    Layer::new(mask)
}

/// [`Animator::update_with`](crate::Animator::update_with), a layer at a time.
pub struct Update {
    dt: f32,
    motion: RootMotion,
    exact_motion: Option<RootMotion>,
}

impl Update {
    /// Takes each layer with its overrides, before any has moved on.
    pub fn new<'l>(
        layers: impl Iterator<Item = (&'l Layer<'l>, &'l [&'l Clip<'l>])> + Clone,
        dt: f32,
    ) -> Self {
        let (layers, dt) = (layers.map(|(layer, clips)| (layer, Overrides(clips))), finite(dt));
        let exact_motion = (dt.abs() > EVEN_STEP && mixes_motions(layers.clone())).then(|| {
            let mut copies: Vec<_> = layers.map(|(layer, clips)| (layer.clone(), clips)).collect();
            motion_in_parts(&mut copies, dt)
        });
        Self { dt, motion: RootMotion::NONE, exact_motion }
    }

    /// Moves on the next layer, from the lowest.
    #[inline]
    pub fn layer<'a: 'm, 'm>(
        &mut self,
        layer: &mut Layer<'a>,
        overrides: &'m [&'m Clip<'m>],
    ) -> Step<'m> {
        let mut cues = [Firing::splat(Cue::SILENT)];
        let inertial_fade =
            layer.update(Overrides(overrides), self.dt, &mut self.motion, &mut cues[0]);
        Step { root_motion: self.motion, inertial_fade, cues }
    }

    /// That of all the layers.
    #[must_use]
    pub fn root_motion(&self) -> RootMotion {
        self.exact_motion.unwrap_or(self.motion)
    }
}

/// Whether nothing fired or finished. Iterating to find that out adds a thirtieth to a Bevy crowd's frame.
#[inline]
#[must_use]
pub fn is_quiet(step: &Step<'_>) -> bool {
    let [Firing { leading, standing, one_shot }] = &step.cues;
    [leading, standing, one_shot]
        .iter()
        .all(|cue| !cue.may_fire() && !cue.interval.is_some_and(|interval| interval.stops))
}

/// What some layers show at one moment: all that it takes to pose them later.
#[derive(Clone, Debug, Default)]
pub struct Snapshot<'a> {
    layers: Vec<Shown<'a>>,
    clips: Vec<Option<WeightedClip<'a>>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Shown<'a> {
    mask: Mask<'a>,
    model_space: bool,
    /// Where its clips end.
    end: usize,
}

/// What a [`Snapshot`] left out, since it is for another skeleton.
#[derive(Clone, Copy, Debug)]
pub enum Misfit<'a> {
    /// A clip.
    Clip(&'a Clip<'a>),
    /// The mask of the layer with this index.
    Mask(usize),
}

impl<'a> Snapshot<'a> {
    /// Takes each layer with its overrides. Returns whether it has changed.
    pub fn take<'l>(
        &mut self,
        layers: impl Iterator<Item = (&'l Layer<'a>, &'a [&'a Clip<'a>])>,
        skeleton: &Skeleton<'_>,
        mut misfit: impl FnMut(Misfit<'a>),
    ) -> bool
    where
        'a: 'l,
    {
        let (mut changed, mut len, mut end) = (false, 0, 0);
        for (index, (layer, overrides)) in layers.enumerate() {
            if !layer.mask().fits(skeleton) {
                misfit(Misfit::Mask(index));
                continue;
            }
            layer.showing(Overrides(overrides), |showing| {
                for &part in showing.iter().flatten() {
                    if part.clip.fits(skeleton) {
                        changed |= !put(&mut self.clips, &mut end, Some(part), |old| {
                            old.is_some_and(|old| is_same(&old, &part))
                        });
                    } else {
                        misfit(Misfit::Clip(part.clip));
                    }
                }
            });
            let shown = Shown { mask: layer.mask(), model_space: layer.is_in_model_space(), end };
            changed |= !put(&mut self.layers, &mut len, shown, |old| *old == shown);
        }
        changed |= self.layers.len() != len;
        self.layers.truncate(len);
        self.clips.truncate(end);
        changed
    }

    /// As [`Animator::apply`](crate::Animator::apply).
    pub fn apply(&self, pose: &mut Pose<'_>) {
        let (mut blank, mut start) = (true, 0);
        for Shown { mask, model_space, end } in &self.layers {
            pose.layer_all(&self.clips[start..*end], mask, *model_space, &mut blank);
            start = *end;
        }
        if blank {
            pose.reset();
        }
    }

    /// What it keeps on the heap, to prefetch.
    #[inline]
    #[must_use]
    pub fn buffers(&self) -> (&[impl Sized], &[impl Sized]) {
        (&self.layers[..], &self.clips[..])
    }

    /// A box around each of its clips, as it plays alone.
    #[must_use]
    pub fn bounds(&self) -> Bounds {
        self.clips
            .iter()
            .flatten()
            .map(|part| part.clip.bounds())
            .fold(Bounds::EMPTY, Bounds::union)
    }
}

fn is_same(a: &WeightedClip<'_>, b: &WeightedClip<'_>) -> bool {
    core::ptr::addr_eq(a.clip, b.clip) && a.time == b.time && a.weight == b.weight
}

/// Writes the item after the first `len`, and returns whether the one that was there `is_same`.
fn put<T>(items: &mut Vec<T>, len: &mut usize, item: T, is_same: impl Fn(&T) -> bool) -> bool {
    *len += 1;
    if let Some(old) = items.get_mut(*len - 1) {
        return is_same(&core::mem::replace(old, item));
    }
    items.push(item);
    false
}

/// Every source that a layer plays, fades or is about to play.
pub fn sources<'l, 'a>(layer: &'l Layer<'a>) -> impl Iterator<Item = &'l Source<'a>> {
    layer.sources()
}

/// Every clip of a source, with its point in the blend.
pub fn gaits<'a>(source: &Source<'a>) -> impl Iterator<Item = ([f32; 2], &'a Clip<'a>)> + use<'a> {
    let (clip, gaits) = match source {
        Source::Clip(playhead) => (Some(([0.0; 2], playhead.clip())), None),
        Source::Locomotion(blend) => (None, Some(blend.gaits())),
        Source::BlendSpace(blend) => (None, Some(blend.gaits())),
    };
    clip.into_iter().chain(gaits.into_iter().flat_map(super::blend::Gaits::iter))
}

/// Where the clip is that a source borrows, or the list of its gaits.
#[must_use]
pub fn address(source: &Source<'_>) -> usize {
    match source {
        Source::Clip(playhead) => core::ptr::from_ref(playhead.clip()).addr(),
        Source::Locomotion(blend) => blend.gaits().address(),
        Source::BlendSpace(blend) => blend.gaits().address(),
    }
}

/// The clips whose spans a layer has yet to end.
pub fn open_clips<'a>(layer: &Layer<'a>) -> impl Iterator<Item = &'a Clip<'a>> + use<'a> {
    layer.open_clips()
}

/// Whether a layer borrows anything that `source` does.
#[must_use]
pub fn borrows(layer: &Layer<'_>, source: &Source<'_>) -> bool {
    layer.sources().any(|own| address(own) == address(source))
        || layer
            .open_clips()
            .any(|open| gaits(source).any(|(_, clip)| core::ptr::addr_eq(clip, open)))
}

/// The event that a blend was put in step on.
#[must_use]
pub const fn step_event<'a>(source: &Source<'a>) -> Option<Event<'a>> {
    let start = match source {
        Source::Clip(_) => return None,
        Source::Locomotion(blend) => blend.cycle.start,
        Source::BlendSpace(blend) => blend.cycle.start,
    };
    if let super::cycle::Start::Event(event) = start { Some(event) } else { None }
}

/// A layer's state, but for its mask.
#[must_use]
pub fn save_layer(layer: &Layer<'_>) -> AnimatorState<1> {
    let mut layer = layer.clone();
    layer.set_mask(Mask::ALL);
    AnimatorState::write(|out| layer.save(out))
}

/// The layer that [`save_layer`] saved, under [`Mask::ALL`].
///
/// # Errors
/// As [`Animator::restore`](crate::Animator::restore).
pub fn restore_layer<'a>(
    state: &AnimatorState<1>,
    catalog: &Catalog<'a, '_>,
) -> Result<Layer<'a>, RestoreError> {
    Layer::new(Mask::ALL).restored(&mut state.reader(), catalog)
}

/// The first `fraction` of a motion, and the rest.
#[must_use]
pub fn split_motion(motion: RootMotion, fraction: f32) -> [RootMotion; 2] {
    let first = RootMotion::NONE.plus(motion, fraction);
    if fraction < 1.0 { [first, first.inverse().then(motion)] } else { [motion, RootMotion::NONE] }
}
