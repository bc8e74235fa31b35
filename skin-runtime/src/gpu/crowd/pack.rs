//! Lays a library out for the compute shader.

use std::vec;
use std::vec::Vec;

use super::Library;
use crate::asset::curve::CurveRef;
use crate::codec::Header;
use crate::codec::{LANES, Tracks, groups};

/// A word that names no joint or track.
const NONE: u32 = u32::MAX;

/// The words that the shader reads. They start with three for each clip: its offset, plus 1 if it
/// has a table of windows; whether it is additive; and the offset of its joint remap table, or 0 if
/// its joints are in order. The rest pose is the last clip.
pub struct Packed {
    pub words: Vec<u32>,
    /// Each mask's weight for each joint.
    pub masks_at: usize,
    /// A joint for each extra bone.
    pub extra_bones_at: usize,
    /// A default value for each curve.
    pub curve_defaults_at: usize,
    /// For each clip and curve, the offset of its track.
    pub curve_tracks_at: usize,
    /// For each FK step `k` and joint, its `2^k`th ancestor, if that is in its own tile.
    pub jumps_at: usize,
    pub jump_count: usize,
    /// For each joint, its nearest ancestor in an earlier tile.
    pub anchors_at: usize,
    /// For each joint, its LOD error and then its parent.
    pub lod_at: usize,
    pub sheared: bool,
    /// Whether any clip has a joint remap table.
    pub remaps: bool,
}

impl Packed {
    /// The shader takes joints `tile` at a time.
    pub fn new(library: &Library<'_>, tile: usize) -> Self {
        let skeleton = library.skeleton;
        let (curves, groups) = (skeleton.curves.len(), groups(skeleton.joint_count()));
        let clips = library.clips.iter().map(|clip| (clip.tracks, clip.is_additive(), clip.layout));
        let clips = clips.chain([(skeleton.rest, false, skeleton.layout)]);
        let mut words = vec![0; (library.clips.len() + 1) * 3];
        let mut curve_tracks = vec![NONE; (library.clips.len() + 1) * curves];
        let (mut sheared, mut remaps) = (false, false);
        for (index, (tracks, additive, layout)) in clips.enumerate() {
            let (clip, windowed) = (tracks.words(), matches!(tracks, Tracks::Windows(_)));
            let start = append(&mut words, clip.iter().copied());
            let lanes = (0..skeleton.joint_count())
                .map(|joint| word(skeleton.layout.index_in(&layout, joint)));
            let is_in_order = skeleton.layout.groups_shared_with(&layout, groups) == groups;
            let lanes_at = if is_in_order { 0 } else { append(&mut words, lanes) };
            words[index * 3..][..3].copy_from_slice(&[
                start as u32 + u32::from(windowed),
                additive.into(),
                lanes_at as u32,
            ]);
            (sheared, remaps) = (sheared || tracks.is_sheared(), remaps || !is_in_order);
            let first_track = start as u32 + Header::of(clip).curves_at;
            for (&[id, likely, ..], track) in
                Header::curve_tracks(clip).iter().zip((first_track..).step_by(4))
            {
                curve_tracks[index * curves..][skeleton.driven_by(CurveRef { id, index: likely })]
                    .fill(track);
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

        let lod = joints.clone().flat_map(|joint| {
            let error = skeleton.lod_errors().as_flattened().get(joint);
            let parent = skeleton.parent_of(joint);
            [parent.and(error).map_or(f32::MAX, |&error| error).to_bits(), word(parent)]
        });
        let defaults = skeleton.curves.iter().map(|curve| curve.default.to_bits());
        Self {
            masks_at: append(&mut words, library.masks.iter().map(|weight| weight.to_bits())),
            extra_bones_at: append(&mut words, skeleton.extra_bones.iter().copied()),
            curve_defaults_at: append(&mut words, defaults),
            curve_tracks_at: append(&mut words, curve_tracks),
            jump_count: jumps.len() / joints.len(),
            jumps_at: append(&mut words, jumps),
            anchors_at: append(&mut words, anchors.into_iter().map(word)),
            lod_at: append(&mut words, lod),
            sheared,
            remaps,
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
