//! Lays a clip out in words, as `skin_runtime`'s `format/v1/layout.rs` describes.

use skin_runtime::v1::{self, Channel, Entry, Header, LANES};

use super::field::Field;
use super::keys::{Encoding, Lane, Track, follows, reduce};
use super::lever::Levers;
use super::source::{Sample, Source};
use super::timeline::Timeline;
use crate::bake::local::{CHANNELS, Local};
use crate::bake::rig::Rig;

/// A single pose is packed this much more exactly than the budget, since every clip builds on it.
const POSE_SHARE: f32 = 0.05;

/// A morph's weight, or the root motion, at every frame.
struct Curve {
    values: Vec<[f32; 4]>,
    /// For each component that is stored, how far a vertex moves for a unit of error.
    levers: Vec<f32>,
}

/// A clip's frames, arranged to be packed at any tolerance.
pub struct Packer<'a> {
    rig: &'a Rig,
    pub times: Vec<f32>,
    /// Each group's channels, in order.
    pub tracks: Vec<Track>,
    morphs: Vec<(usize, Curve)>,
    root: Option<Curve>,
    root_joint: usize,
}

/// One pose, as a clip of no length. `weights` may be empty, for the defaults.
pub fn pack_pose(rig: &Rig, locals: &[Local], weights: &[f32]) -> Vec<u32> {
    let tracks = tracks(&[locals], &Levers::new(rig, [locals].into_iter()));
    let curve = |&weight| Curve { values: vec![[weight, 0.0, 0.0, 0.0]; 2], levers: vec![0.0] };
    let morphs = weights.iter().map(curve).enumerate().collect();
    // Errors add up along a chain.
    let tolerance = rig.budget * POSE_SHARE / (locals.len() as f32 / 100.0).max(1.0);
    let packer = Packer { rig, times: vec![0.0; 2], tracks, morphs, root: None, root_joint: 0 };
    packer.pack(&packer.encode(tolerance), tolerance)
}

fn tracks(poses: &[&[Local]], levers: &Levers) -> Vec<Track> {
    let joints = poses[0].len();
    let track = |first: usize, channel| {
        let lane = |joint: usize| {
            Lane::new(poses.iter().map(|pose| pose[joint][channel]), levers.of(joint, channel))
        };
        Track { channel, lanes: (first..joints.min(first + LANES)).map(lane).collect() }
    };
    (0..joints)
        .step_by(LANES)
        .flat_map(|first| CHANNELS.map(|channel| track(first, channel)))
        .collect()
}

impl<'a> Packer<'a> {
    pub fn new(source: &Source<'a>, timeline: &Timeline, root_joint: usize) -> Self {
        let rig = source.rig;
        let frames: Vec<&Sample> =
            timeline.samples.iter().filter(|sample| sample.is_frame).collect();
        let poses: Vec<&[Local]> = frames.iter().map(|frame| &frame.locals[..]).collect();
        let sharing = source.morphed().count() as f32;
        let weights = |morph: usize| {
            let values = frames.iter().map(|frame| [frame.weights[morph], 0.0, 0.0, 0.0]).collect();
            (morph, Curve { values, levers: vec![rig.morphs[morph].reach * sharing] })
        };
        let ground = |frame: &&Sample| {
            let (now, start) = (frame.ground, frames[0].ground);
            (now.position - start.position).extend(now.yaw).as_vec4().to_array()
        };
        let root = || Curve {
            values: frames.iter().map(ground).collect(),
            levers: vec![1.0, 1.0, 1.0, rig.diagonal],
        };
        Self {
            rig,
            times: frames.iter().map(|frame| frame.time).collect(),
            tracks: tracks(&poses, &timeline.levers),
            morphs: source.morphed().map(weights).collect(),
            root: source.travels().then(root),
            root_joint,
        }
    }

    /// An encoding for each track. `tolerance` is how far each joint's channel may move a vertex.
    pub fn encode(&self, tolerance: f32) -> Vec<Encoding> {
        self.tracks.iter().map(|track| track.encode(&self.times, tolerance)).collect()
    }

    /// The morphs together, and the root motion, may each move a vertex by `tolerance`.
    pub fn pack(&self, encodings: &[Encoding], tolerance: f32) -> Vec<u32> {
        let mut frames = vec![0, self.times.len() - 1];
        for encoding in encodings {
            if let Encoding::Animated { keys, .. } = encoding {
                frames.extend(keys);
            }
        }
        frames.sort_unstable();
        frames.dedup();

        // Rows come first, since they must stay aligned.
        let table = LANES * (1 + v1::groups(self.rig.parents.len()));
        let mut words = vec![0; table];
        let mut entries: Vec<Entry> = self
            .tracks
            .iter()
            .zip(encodings)
            .map(|(track, how)| push_rows(&mut words, track, how))
            .collect();
        for (entry, encoding) in entries.iter_mut().zip(encodings) {
            if let Encoding::Animated { keys, .. } = encoding {
                entry.index_at = words.len() as u32;
                push_index(&mut words, &frames, keys);
                words.extend(keys.iter().map(|&key| self.times[key].to_bits()));
            }
        }
        let frames_at = words.len() as u32;
        words.extend(frames.iter().map(|&frame| self.times[frame].to_bits()));

        let (root_at, root_count) =
            self.root.as_ref().map_or((0, 0), |root| self.push_curve(&mut words, root, tolerance));
        let morph_track = |(morph, curve): &(usize, Curve)| {
            let (at, count) = self.push_curve(&mut words, curve, tolerance);
            [self.rig.morphs[*morph].id, *morph as u32, at, count]
        };
        let morph_tracks: Vec<_> = self.morphs.iter().map(morph_track).collect();
        let morphs_at = words.len() as u32;
        words.extend(morph_tracks.as_flattened());

        let sheared = self
            .tracks
            .iter()
            .zip(&entries)
            .any(|(track, entry)| track.channel == Channel::Shear && entry.row_and_width != 0);
        let header = Header {
            frame_count: frames.len() as u32,
            frames_at,
            morph_count: self.morphs.len() as u32,
            morphs_at,
            root_count,
            root_at,
            root_joint_and_up: self.root_joint as u32 * 4 + self.rig.up as u32,
            sheared: sheared.into(),
        };
        words[..LANES].copy_from_slice(bytemuck::cast_slice(&[header]));
        words[LANES..table].copy_from_slice(bytemuck::cast_slice(&entries));
        words
    }

    /// Returns where its keys start, and how many there are.
    fn push_curve(&self, words: &mut Vec<u32>, curve: &Curve, tolerance: f32) -> (u32, u32) {
        let moved = |value: &[f32; 4]| {
            std::array::from_fn(|c| curve.levers.get(c).map_or(0.0, |lever| value[c] * lever))
        };
        let values: Vec<[f32; 4]> = curve.values.iter().map(moved).collect();
        let fits = |start, end| {
            follows(
                &self.times,
                &values,
                (start, &values[start]),
                (end, &values[end]),
                tolerance * tolerance,
                false,
            )
        };
        let (at, keys) = (words.len() as u32, reduce(values.len(), fits));
        for &key in &keys {
            words.push(self.times[key].to_bits());
            words.extend(
                curve.values[key][..curve.levers.len()].iter().map(|value| value.to_bits()),
            );
        }
        (at, keys.len() as u32)
    }
}

fn push_rows(words: &mut Vec<u32>, track: &Track, encoding: &Encoding) -> Entry {
    // A row's number times 8 is the place of its first word.
    let (start, components) = (words.len() as u32, track.components());
    let row_and_width = match encoding {
        Encoding::Identity => 0,
        Encoding::Constant(values) => {
            words.extend((0..components).flat_map(|c| values.map(|value| value[c].to_bits())));
            start
        }
        Encoding::Animated { width, fields, keys } => {
            let parts: [fn(&Field) -> u32; 3] =
                [|field| field.offset().to_bits(), |field| field.step().to_bits(), Field::mask];
            for part in parts {
                words.extend(
                    (0..components).flat_map(|c| fields.each_ref().map(|lane| part(&lane[c]))),
                );
            }
            for &key in keys {
                let first = words.len();
                words.resize(first + width * LANES, 0);
                for (lane, fields) in fields.iter().enumerate() {
                    let value = track.value(lane, key);
                    for c in 0..components {
                        words[first + c * width / components * LANES + lane] |=
                            fields[c].encode(value[c]);
                    }
                }
            }
            start + *width as u32
        }
    };
    Entry { row_and_width, index_at: 0 }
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
