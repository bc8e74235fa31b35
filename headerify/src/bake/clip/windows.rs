//! Joins a clip's packed windows, as `skin_runtime`'s `format/v2/layout.rs` describes.

use skin_runtime::v1::{Header, LANES};
use skin_runtime::v2::Window;

use super::curves::Curves;
use crate::bake::packed::PackedTracks;
use crate::bake::rig::Rig;

/// One window of a clip, packed.
#[derive(Clone, Debug)]
pub struct PackedWindow {
    pub start: f32,
    /// Whether its keys are dense, or format 1's.
    pub dense: bool,
    /// As [`Window`] has it.
    pub frames_per_second: f32,
    /// The joints' tracks, with a header that names no curves.
    pub words: Vec<u32>,
    pub curves: Curves,
}

/// The tracks of a clip of these windows. A lone window of format 1's keys is a clip of format 1 as it stands.
pub fn join(windows: Vec<PackedWindow>, rig: &Rig, root_joint: usize) -> PackedTracks {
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
    curves.unwrap_or_default().append_to(&mut words, rig, root_joint);
    PackedTracks { words, windowed }
}
