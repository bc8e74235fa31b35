//! A clip and its events.

use crate::codec::Tracks;
use crate::v2;

pub const fn event(name: &str) -> crate::Event<'_> {
    crate::Event { name }
}

#[derive(Clone, Copy)]
pub struct Clip<'a> {
    pub name: &'a str,
    pub skeleton: u32,
    pub duration: f32,
    pub looping: bool,
    pub additive: bool,
    /// The minimum and maximum corners.
    pub bounds: [[f32; 3]; 2],
    /// In order of time.
    pub events: &'a [(f32, crate::Event<'a>)],
    pub words: &'a [u32],
}

impl<'a> Clip<'a> {
    pub const fn build(self) -> crate::Clip<'a> {
        let Self { name, skeleton, duration, looping, additive, bounds, events, words } = self;
        let tracks = Tracks::Keys(words);
        v2::Clip { name, skeleton, duration, looping, additive, bounds, events, spans: &[], tracks }
            .build()
    }
}
