//! A resident as its crowd keeps it.

use glam::Vec3;

use super::resident::Play;
use super::view::stretch;
use super::{Clock, Reach, Resident, View};
use crate::{BoneMatrix, Bounds};

/// `State` in `cull.wgsl`. All zeros marks a member that was removed.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct State {
    placement: BoneMatrix,
    /// A world-space box that holds it at any time in its clips.
    centre: [f32; 3],
    /// The placement's maximum scale, which magnifies a LOD's error.
    stretch: f32,
    half: [f32; 3],
    library: u32,
    velocity: [f32; 3],
    padding: u32,
    /// The time that the other fields describe.
    since: Clock,
    more_padding: [u32; 2],
    plays: [Play; 4],
}
crate::pod!(State, 240);

impl State {
    /// # Panics
    /// If the resident's clips are not of the library that `reach` was measured for.
    #[inline]
    #[track_caller]
    pub fn new(resident: &Resident, reach: &Reach, now: Clock) -> Self {
        let Resident { placement, velocity, library, plays } = *resident;
        assert!(
            library == reach.library,
            "the member plays clips from another library than this crowd's"
        );
        let stretch = stretch(placement);
        let Bounds { min, max } =
            reach.bounds(resident.plays().iter().map(|play| play.clip), placement, stretch);
        let (min, max) = (Vec3::from(min), Vec3::from(max));
        Self {
            placement,
            centre: min.midpoint(max).into(),
            stretch,
            half: ((max - min) / 2.0).into(),
            library,
            velocity,
            padding: 0,
            since: now,
            more_padding: [0; 2],
            plays,
        }
    }

    /// The resident at time `now`; `None` if it was removed.
    pub fn resident(&self, now: Clock) -> Option<Resident> {
        let Self { placement, velocity, library, plays, .. } = *self;
        self.is_present()
            .then(|| Resident { placement, velocity, library, plays }.after(now.since(self.since)))
    }

    /// The error that a view allows it, in the model's units; `None` if it is culled.
    pub fn allowed_error(&self, view: &View, now: Clock) -> Option<f32> {
        if !self.is_present() {
            return None;
        }
        let moved = Vec3::from(self.velocity) * now.since(self.since).seconds();
        let centre = Vec3::from(self.centre) + moved;
        // Far from the origin, the placement and the frustum planes round by about this much.
        let half = Vec3::from(self.half) + (centre.abs() + moved.abs()) * 1e-6;
        Some(view.allowed_in_world(centre, half)? / self.stretch)
    }

    /// No library has the id 0.
    pub const fn is_present(&self) -> bool {
        self.library != 0
    }
}
