//! Joins a clip's packed windows, as `skin_runtime`'s `codec/dense/layout.rs` describes.

use skin_runtime::internal::{Header, LANES};
use skin_runtime::internal::{Tracks, Window};

use super::curves::{Curves, PackedCurve};
use crate::bake::rest::Rig;

/// One window of a clip, packed.
#[derive(Clone, Debug)]
pub struct PackedWindow {
    pub start: f32,
    /// Whether its keys are dense, or bytewise.
    pub dense: bool,
    /// As [`Window`] has it.
    pub frames_per_second: f32,
    /// The joints' tracks, with a header that names no curves.
    pub words: Vec<u32>,
    pub curves: Curves,
}

pub struct PackedTracks {
    pub words: Vec<u32>,
    /// Whether they start with a table of windows.
    pub windowed: bool,
}

impl PackedTracks {
    pub fn view(&self) -> Tracks<'_> {
        if self.windowed { Tracks::Windows(&self.words) } else { Tracks::Keys(&self.words) }
    }
}

/// The tracks of a clip of these windows. A lone window of bytewise keys needs no table.
pub fn join(
    windows: Vec<PackedWindow>,
    others: Vec<PackedCurve>,
    rig: &Rig,
    root_joint: usize,
) -> PackedTracks {
    let windowed = windows.len() > 1 || windows.iter().any(|window| window.dense);
    let mut words = vec![0; if windowed { LANES } else { 0 }];
    let (mut table, mut sheared, mut curves) = (Vec::new(), 0, None::<Curves>);
    for window in windows {
        let at = words.len().next_multiple_of(LANES);
        words.resize(at, 0);
        words.extend(&window.words);
        sheared |= bytemuck::cast_slice::<_, Header>(&window.words[..LANES])[0].sheared;
        table.push(Window {
            start: window.start,
            at: at as u32,
            frames_per_second: window.frames_per_second,
        });
        match &mut curves {
            Some(curves) => curves.extend(window.curves),
            None => curves = Some(window.curves),
        }
    }
    if windowed {
        let (frame_count, frames_at) = (table.len() as u32, words.len() as u32);
        let header = Header { frame_count, frames_at, sheared, ..Header::default() };
        words[..LANES].copy_from_slice(bytemuck::cast_slice(&[header]));
        words.extend_from_slice(bytemuck::cast_slice(&table));
    }
    curves.unwrap_or_default().append_to(&mut words, &others, rig, root_joint);
    PackedTracks { words, windowed }
}
