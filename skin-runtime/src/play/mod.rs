//! Playback: time, fades, events and root motion.
//!
//! Nothing here uses SIMD or the platform's maths library, so it gives the same bits on every machine.

mod animator;
mod blend;
mod blend_space;
mod cue;
mod cycle;
#[cfg(feature = "std")]
pub mod hosted;
mod interval;
mod layer;
mod locomotion;
mod overrides;
mod playhead;
mod save;
mod source;
mod stack;
mod step;
mod track;
mod triangulation;

pub use animator::Animator;
pub use blend_space::BlendSpace;
pub use cue::{EventKind, FiredEvent};
pub use layer::Layer;
pub use locomotion::Locomotion;
pub use playhead::Playhead;
pub use save::{AnimatorState, Catalog, RestoreError};
pub use source::Source;
pub use step::{FinishedClip, Step};

/// The longest step, in seconds, over which root motions are blended without substeps. Over a
/// longer one, weights change and paths curve.
const EVEN_STEP: f32 = 1.0 / 30.0;
/// The maximum number of substeps.
const MAX_SUBSTEPS: usize = 1024;
/// The maximum number of clips that one source blends at once.
const BLENDED: usize = 3;

/// A caller's time or speed; 0 if it is not finite.
#[inline]
pub const fn finite(value: f32) -> f32 {
    if value.is_finite() { value } else { 0.0 }
}
