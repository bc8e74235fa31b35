//! One layer of an animator, with what it borrows.

use std::sync::Arc;

use skin_runtime::internal::hosted;
use skin_runtime::{Clip, Event, Mask, Source};

use crate::prefetch::prefetch;
use crate::shared::{Owner, SharedClips};
use crate::{SharedClip, SharedMask, SharedPlayhead, SharedSource};

/// One layer of an [`Animator`](crate::Animator). It is the runtime's [`Layer`](skin_runtime::Layer), whose
/// methods say more, and it plays loaded clips too.
#[derive(Clone, Debug)]
// The runtime's layer is mostly empty slots, so it comes last.
#[repr(C)]
pub struct Layer {
    pub(super) mask: SharedMask,
    /// The loaded sources that it may still play.
    pub(super) held: Vec<SharedSource>,
    /// What its clips have become since their files were saved.
    pub(super) reloaded: SharedClips,
    pub(super) is_inertial: bool,
    pub(super) inner: skin_runtime::Layer<'static>,
}

impl Layer {
    pub(super) const fn new(mask: SharedMask) -> Self {
        let inner = hosted::new_layer(mask.value);
        Self { inner, mask, held: Vec::new(), reloaded: SharedClips::NONE, is_inertial: false }
    }

    /// Cross-fades to a clip, a playhead or a blend. If that is playing already it goes on, so a game can call this
    /// in every frame.
    pub fn play(&mut self, source: impl Into<SharedSource>, fade: f32) {
        let source = self.hold(source.into());
        self.inner.play(source, fade);
    }

    /// As [`play`](Self::play), but what is already playing starts again.
    pub fn restart(&mut self, source: impl Into<SharedSource>, fade: f32) {
        let source = self.hold(source.into());
        self.inner.restart(source, fade);
    }

    /// Plays a clip once, over whatever is playing, and fades it out as it ends.
    pub fn play_once(&mut self, clip: impl Into<SharedPlayhead>, fade_in: f32, fade_out: f32) {
        let clip = clip.into();
        self.hold((&clip).into());
        self.inner.play_once(clip.value, fade_in, fade_out);
    }

    /// Fades everything out, to show the layers below.
    pub fn stop(&mut self, fade: f32) {
        self.inner.stop(fade);
    }

    /// Fades any one-shot out early.
    pub fn stop_once(&mut self, fade: f32) {
        self.inner.stop_once(fade);
    }

    /// What it plays now: its one-shot if it has one, else what [`play`](Self::play) last started.
    #[must_use]
    pub fn current(&self) -> Option<&Source<'_>> {
        self.inner.current()
    }

    /// Whether [`current`](Self::current) is this clip, and has not come to its end.
    #[must_use]
    pub fn is_playing(&self, clip: &Clip<'_>) -> bool {
        self.inner.is_playing(clip)
    }

    /// Whether a span with this name has begun on this layer and not ended.
    #[must_use]
    pub fn is_open(&self, span: Event<'_>) -> bool {
        self.inner.is_open(span)
    }

    /// How strongly the whole layer shows, from 0 to 1. It starts at 1.
    #[must_use]
    pub const fn weight(&self) -> f32 {
        self.inner.weight()
    }

    /// Sets the [`weight`](Self::weight), at once.
    pub const fn set_weight(&mut self, weight: f32) {
        self.inner.set_weight(weight);
    }

    /// What the speeds of all its clips are multiplied by. It starts at 1.
    #[must_use]
    pub const fn speed(&self) -> f32 {
        self.inner.speed()
    }

    /// Sets the [`speed`](Self::speed).
    pub const fn set_speed(&mut self, speed: f32) {
        self.inner.set_speed(speed);
    }

    /// The joints that it moves.
    #[must_use]
    pub const fn mask(&self) -> Mask<'_> {
        self.mask.get()
    }

    /// Replaces its mask, at once.
    pub fn set_mask(&mut self, mask: impl Into<SharedMask>) {
        let mask = mask.into();
        self.inner.set_mask(mask.value);
        self.mask = mask;
    }

    /// Whether its joints keep their clip's facing, however the joints above them turn. It starts off.
    pub const fn set_model_space(&mut self, model_space: bool) {
        self.inner.set_model_space(model_space);
    }

    /// Whether to inertialise in place of cross-fading: to cut, and smooth the jump away. It starts off.
    pub const fn set_inertial(&mut self, inertial: bool) {
        self.is_inertial = inertial;
        self.inner.set_inertial(inertial);
    }

    pub(super) fn hold(&mut self, source: SharedSource) -> Source<'static> {
        let (value, is_held) = (source.value, |held: &SharedSource| {
            hosted::address(&held.value) == hosted::address(&source.value)
        });
        if source.owner.is_some() && !self.held.iter().any(is_held) {
            self.held.push(source);
        }
        value
    }

    pub(super) fn prefetch(&self) {
        const BYTES_READ_WITH_ONE_TRACK: usize = 448;
        prefetch(self, BYTES_READ_WITH_ONE_TRACK);
    }

    /// Lets go of what it no longer plays.
    pub(super) fn release(&mut self) {
        self.held.retain(|held| hosted::borrows(&self.inner, &held.value));
    }

    /// A clip that came out of the runtime's layer, with its owner.
    pub(super) fn share(&self, clip: &'static Clip<'static>) -> SharedClip {
        let reloaded = self.reloaded.clips().iter().find(|own| *own == clip).cloned();
        reloaded
            .or_else(|| self.held.iter().find_map(|held| held.find(clip)))
            .unwrap_or_else(|| clip.into())
    }

    /// Every clip that it was given and may still play, newest last.
    pub(super) fn clips(&self) -> impl Iterator<Item = SharedClip> {
        let playing = hosted::sources(&self.inner).flat_map(hosted::gaits).map(|(_, clip)| clip);
        hosted::open_clips(&self.inner).chain(playing).map(|clip| self.share(clip))
    }

    /// Of all that it borrows.
    pub(crate) fn owners(&self) -> impl Iterator<Item = &Arc<Owner>> + Clone {
        let sources = self.held.iter().flat_map(|held| &held.owner);
        sources.chain(&self.reloaded.owner).chain(&self.mask.owner)
    }

    /// The runtime's layer, and its overrides.
    pub(crate) fn parts(
        &self,
    ) -> (&skin_runtime::Layer<'static>, &'static [&'static Clip<'static>]) {
        (&self.inner, self.reloaded.value)
    }
}
