//! Lays a library out for the compute shader.

use std::vec;
use std::vec::Vec;

use super::Library;
use crate::Morph;
use crate::format::v1::Header;
use crate::format::{LANES, Tracks};

/// A word that names no joint or track.
const NONE: u32 = u32::MAX;

/// The words that the shader reads. It starts with each clip's first word, plus 1 if it is in format 2's
/// layout, and whether the clip is additive. The rest pose is the last clip.
pub struct Packed {
    pub words: Vec<u32>,
    /// A weight a joint for each mask.
    pub masks_at: usize,
    /// A joint for each extra bone.
    pub extra_bones_at: usize,
    /// A default weight a morph.
    pub morph_defaults_at: usize,
    /// For each clip and morph, the word of its track.
    pub morph_tracks_at: usize,
    /// For each FK step `k` and joint, its `2^k`th ancestor, if that is in its own tile.
    pub jumps_at: usize,
    pub jump_count: usize,
    /// For each joint, its nearest ancestor in an earlier tile.
    pub anchors_at: usize,
    pub sheared: bool,
}

impl Packed {
    /// The shader takes joints `tile` at a time.
    pub fn new(library: &Library<'_>, tile: usize) -> Self {
        let skeleton = library.skeleton;
        let morph_count = skeleton.morphs().len();
        let clips = library.clips.iter().map(|clip| (clip.tracks, clip.is_additive()));
        let clips = clips.chain([(skeleton.rest, false)]);

        let mut words = vec![0; (library.clips.len() + 1) * 2];
        let mut morph_tracks = vec![NONE; (library.clips.len() + 1) * morph_count];
        let mut sheared = false;
        for (index, (tracks, additive)) in clips.enumerate() {
            let (clip, windowed) = (tracks.words(), matches!(tracks, Tracks::Windows(_)));
            let start = append(&mut words, clip.iter().copied());
            words[index * 2..][..2]
                .copy_from_slice(&[start as u32 + u32::from(windowed), additive.into()]);
            let header = Header::of(clip);
            sheared |= header.sheared != 0;
            for track in (0..header.morph_count as usize).map(|i| header.morphs_at as usize + i * 4)
            {
                let morph = Morph { id: clip[track], index: clip[track + 1] };
                if let Some(morph) = skeleton.find_morph(morph) {
                    morph_tracks[index * morph_count + morph] = (start + track) as u32;
                }
            }
        }

        let joints = 0..skeleton.joint_count();
        let mut anchors: Vec<Option<usize>> = Vec::new();
        let mut ancestors = Vec::new();
        for joint in joints.clone() {
            let parent = skeleton.parent_of(joint);
            let near = parent.filter(|parent| parent / tile == joint / tile);
            anchors.push(near.map_or(parent, |parent| anchors[parent]));
            ancestors.push(near);
        }
        let mut jumps = Vec::new();
        while ancestors.iter().any(Option::is_some) {
            jumps.extend(ancestors.iter().copied().map(word));
            ancestors = ancestors.iter().map(|&ancestor| ancestors[ancestor?]).collect();
        }

        let defaults = skeleton.morphs.iter().map(|morph| morph.default_weight.to_bits());
        Self {
            masks_at: append(&mut words, library.masks.iter().map(|weight| weight.to_bits())),
            extra_bones_at: append(&mut words, skeleton.extra_bones.iter().copied()),
            morph_defaults_at: append(&mut words, defaults),
            morph_tracks_at: append(&mut words, morph_tracks),
            jump_count: jumps.len() / joints.len(),
            jumps_at: append(&mut words, jumps),
            anchors_at: append(&mut words, anchors.into_iter().map(word)),
            sheared,
            words,
        }
    }
}

/// Starts a new row, so that a group's eight joints read one sector of a cache line.
fn append(words: &mut Vec<u32>, more: impl IntoIterator<Item = u32>) -> usize {
    let start = words.len().next_multiple_of(LANES);
    words.resize(start, 0);
    words.extend(more);
    start
}

fn word(joint: Option<usize>) -> u32 {
    joint.map_or(NONE, |joint| joint as u32)
}
