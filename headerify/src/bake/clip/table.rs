//! What the windows of both codecs share: the header, the entries and the frames' times.

use skin_runtime::internal::{Channel, Entry, Header, LANES, groups};

use crate::bake::local::CHANNELS;

/// One constant channel of a group of joints.
#[derive(Clone, Debug)]
pub enum ConstantChannel {
    Identity,
    Constant(Box<[[f32; 4]; LANES]>),
}

pub fn components(channel: Channel) -> usize {
    if channel == Channel::Rotation { 4 } else { 3 }
}

/// A window's words, while they are written. Rows come first, since they must stay aligned.
pub struct Table {
    pub words: Vec<u32>,
    /// Each group's channels, in order.
    pub entries: Vec<Entry>,
}

impl Table {
    pub fn new(joints: usize) -> Self {
        Self { words: vec![0; LANES * (1 + groups(joints))], entries: Vec::new() }
    }

    /// Starts the next entry, whose rows the caller appends to `words`.
    pub fn push_entry(&mut self, width: u32) {
        // A row's number times 8 is the offset of its first word.
        self.entries.push(Entry { row_and_width: self.words.len() as u32 + width, index_at: 0 });
    }

    pub fn push_constant(&mut self, channel: Channel, constant: &ConstantChannel) {
        match constant {
            ConstantChannel::Identity => self.entries.push(Entry::default()),
            ConstantChannel::Constant(values) => {
                self.push_entry(0);
                let row = |c: usize| values.map(|value| value[c].to_bits());
                self.words.extend((0..components(channel)).flat_map(row));
            }
        }
    }

    /// `frames` are the times of the `frame_count` frames, if they are stored.
    pub fn finish(self, frame_count: usize, frames: &[f32]) -> Vec<u32> {
        let Self { mut words, entries } = self;
        let is_shear = |group: &[Entry]| group[Channel::Shear as usize].row_and_width != 0;
        let header = Header {
            frame_count: frame_count as u32,
            frames_at: words.len() as u32,
            sheared: entries.chunks(CHANNELS.len()).any(is_shear).into(),
            ..Header::default()
        };
        words.extend_from_slice(bytemuck::cast_slice(frames));
        let entries: &[u32] = bytemuck::cast_slice(&entries);
        words[..LANES].copy_from_slice(bytemuck::cast_slice(&[header]));
        words[LANES..][..entries.len()].copy_from_slice(entries);
        words
    }
}
