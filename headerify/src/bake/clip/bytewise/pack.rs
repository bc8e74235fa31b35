//! Lays keys out in words, as `skin_runtime`'s `codec/bytewise/layout.rs` describes.

use skin_runtime::internal::LANES;

use super::field::BitField;
use super::track::{Encoding, GroupTrack, Lane};
use crate::bake::clip::curves::Curves;
use crate::bake::clip::sensitivity::ErrorSensitivities;
use crate::bake::clip::table::{ConstantChannel, Table, components};
use crate::bake::clip::timeline::Timeline;
use crate::bake::local::{CHANNELS, Local};
use crate::bake::rest::Rig;

/// The fraction of the budget for a single pose. It is small, since every clip builds on the pose.
const POSE_FRACTION: f32 = 0.05;

/// A window's frames, arranged to be packed at any tolerance.
pub struct Packer {
    joints: usize,
    pub(super) times: Vec<f32>,
    /// Each group's channels, in order.
    pub(super) tracks: Vec<GroupTrack>,
}

/// One pose, as a clip of no length. `weights` may be empty, for the defaults.
pub fn pack_pose(rig: &Rig, locals: &[Local], weights: &[f32]) -> Vec<u32> {
    let sensitivities = ErrorSensitivities::new(rig, [(locals, &rig.rest_bones[..])].into_iter());
    // Errors add up along a chain.
    let tolerance = rig.budget * POSE_FRACTION / (locals.len() as f32 / 100.0).max(1.0);
    let packer = Packer::of_poses(vec![0.0; 2], &[locals], &sensitivities);
    let mut words = packer.pack(&packer.encode(tolerance));
    Curves::constant(weights).append_to(&mut words, &[], rig, 0);
    words
}

impl Packer {
    pub fn new(timeline: &Timeline) -> Self {
        let poses: Vec<&[Local]> = timeline.frames().map(|frame| &frame.locals[..]).collect();
        Self::of_poses(
            timeline.frames().map(|frame| frame.time).collect(),
            &poses,
            &timeline.sensitivities,
        )
    }

    fn of_poses(times: Vec<f32>, poses: &[&[Local]], sensitivities: &ErrorSensitivities) -> Self {
        let joints = poses[0].len();
        let track = |first: usize, channel| {
            let lane = |joint: usize| {
                Lane::new(
                    poses.iter().map(|pose| pose[joint][channel]),
                    sensitivities.of(joint, channel),
                )
            };
            GroupTrack { channel, lanes: (first..joints.min(first + LANES)).map(lane).collect() }
        };
        let groups = (0..joints).step_by(LANES);
        let tracks = groups.flat_map(|first| CHANNELS.map(|channel| track(first, channel)));
        Self { joints, times, tracks: tracks.collect() }
    }

    /// For each group's channels, in order, their value if they are constant.
    pub fn constant_channels(&self, tolerance: f32) -> Vec<Option<ConstantChannel>> {
        self.tracks.iter().map(|track| track.constant(tolerance)).collect()
    }

    /// A lower bound on the packed size: the words used before any keys are restored. It stops
    /// counting past `enough`.
    pub fn min_words(&self, tolerance: f32, enough: usize) -> usize {
        let mut words = Table::new(self.joints).words.len();
        for track in &self.tracks {
            let components = components(track.channel);
            words += match track.encode(&self.times, tolerance) {
                Encoding::Constant(ConstantChannel::Identity) => 0,
                Encoding::Constant(ConstantChannel::Constant(_)) => components * LANES,
                Encoding::Animated { width, keys, .. } => {
                    3 * components * LANES + keys.len() * (width * LANES + 1)
                }
            };
            if words > enough {
                break;
            }
        }
        words
    }

    /// An encoding for each track. `tolerance` is how far each joint's channel may move a vertex.
    pub(super) fn encode(&self, tolerance: f32) -> Vec<Encoding> {
        self.tracks.iter().map(|track| track.encode(&self.times, tolerance)).collect()
    }

    pub(super) fn pack(&self, encodings: &[Encoding]) -> Vec<u32> {
        let mut frames = vec![0, self.times.len() - 1];
        let mut table = Table::new(self.joints);
        for (track, encoding) in self.tracks.iter().zip(encodings) {
            match encoding {
                Encoding::Constant(constant) => table.push_constant(track.channel, constant),
                Encoding::Animated { width, fields, keys } => {
                    frames.extend(keys);
                    table.push_entry(*width as u32);
                    push_rows(&mut table.words, track, *width, fields, keys);
                }
            }
        }
        frames.sort_unstable();
        frames.dedup();
        for (entry, encoding) in table.entries.iter_mut().zip(encodings) {
            if let Encoding::Animated { keys, .. } = encoding {
                entry.index_at = table.words.len() as u32;
                push_index(&mut table.words, &frames, keys);
                table.words.extend(keys.iter().map(|&key| self.times[key].to_bits()));
            }
        }
        table.finish(
            frames.len(),
            &frames.iter().map(|&frame| self.times[frame]).collect::<Vec<_>>(),
        )
    }
}

fn push_rows(
    words: &mut Vec<u32>,
    track: &GroupTrack,
    width: usize,
    fields: &[[BitField; 4]; LANES],
    keys: &[usize],
) {
    let components = components(track.channel);
    let parts: [fn(&BitField) -> u32; 3] =
        [|field| field.offset().to_bits(), |field| field.step().to_bits(), BitField::mask];
    for part in parts {
        words.extend((0..components).flat_map(|c| fields.each_ref().map(|lane| part(&lane[c]))));
    }
    for &key in keys {
        let first = words.len();
        words.resize(first + width * LANES, 0);
        for (lane, fields) in fields.iter().enumerate() {
            let value = track.value(lane, key);
            for c in 0..components {
                words[first + c * width / components * LANES + lane] |= fields[c].encode(value[c]);
            }
        }
    }
}

/// For every 32 of `frames`: a bit for each that is one of `keys`, and the number of keys before them.
fn push_index(words: &mut Vec<u32>, frames: &[usize], keys: &[usize]) {
    let mut next = 0;
    for block in frames.chunks(32) {
        let (before, mut bits) = (next as u32, 0);
        for (bit, frame) in block.iter().enumerate() {
            if keys.get(next) == Some(frame) {
                (bits, next) = (bits | 1 << bit, next + 1);
            }
        }
        words.extend([bits, before]);
    }
}
