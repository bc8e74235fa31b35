//! Looping GIFs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use color_quant::NeuQuant;

use crate::output::{self, Draft};
use crate::{Error, Image};

/// Frames share a palette, so that colours do not flicker, up to this many pixels in memory.
const PIXELS_PER_PALETTE: usize = 64 << 20;
/// A frame starts a new palette once one in this many of its pixels has a colour that is new.
const NEW_COLORS: usize = 40;
/// The index that keeps the last frame's pixel.
const UNCHANGED: u8 = 255;
/// Browsers slow a shorter frame down. In hundredths of a second.
const SHORTEST_DELAY: u16 = 2;
/// The squared colour distance that is too small to see, and the most that a sharp edge adds to it.
const TOLERANCE: i32 = 12;
const EDGE_TOLERANCE: i32 = 300;
/// An ordered dither, in 8-bit steps. Unlike error diffusion, it stays still where the picture does.
const DITHER: [[i8; 4]; 4] = [[-2, 0, -2, 1], [1, -1, 2, -1], [-1, 1, -2, 0], [2, 0, 1, -1]];

/// Writes a GIF that loops for ever. The file appears when [`finish`](Self::finish) succeeds; until
/// then an old one stays whole.
pub struct Gif {
    path: PathBuf,
    size: [u16; 2],
    encoder: gif::Encoder<Draft>,
    /// Frames that wait for a palette, each with its delay.
    pending: Vec<(Image, u16)>,
    /// Which coarse colours the first of them has.
    known_colors: Vec<bool>,
    /// What a viewer shows after the frames that are written.
    shown: Vec<Option<[u8; 3]>>,
    /// Hundredths of a second that rounding has left out.
    delay_error: f32,
}

impl Gif {
    pub fn create(path: &Path, [width, height]: [u16; 2]) -> Result<Self, Error> {
        let encoder = gif::Encoder::new(output::begin(path)?, width, height, &[])
            .and_then(|mut encoder| encoder.set_repeat(gif::Repeat::Infinite).map(|()| encoder))
            .map_err(|cause| Error::cannot_write(path, cause))?;
        let shown = vec![None; usize::from(width) * usize::from(height)];
        Ok(Self {
            path: path.into(),
            size: [width, height],
            encoder,
            pending: Vec::new(),
            known_colors: Vec::new(),
            shown,
            delay_error: 0.0,
        })
    }

    /// A GIF counts in hundredths of a second, so each frame makes up for the last one's rounding.
    pub fn add(&mut self, frame: Image, seconds: f32) -> Result<(), Error> {
        let wanted = self.delay_error + seconds * 100.0;
        let delay = (wanted.round() as u16).max(SHORTEST_DELAY);
        self.delay_error = (wanted - f32::from(delay)).clamp(-0.5, 0.5);
        let new = frame
            .pixels()
            .iter()
            .filter(|pixel| self.known_colors.get(coarse(pixel)) != Some(&true));
        if new.count() * NEW_COLORS > self.shown.len()
            || self.pending.len() * self.shown.len() >= PIXELS_PER_PALETTE
        {
            self.flush()?;
            self.known_colors = vec![false; 1 << 12];
            frame.pixels().iter().for_each(|pixel| self.known_colors[coarse(pixel)] = true);
        }
        self.pending.push((frame, delay));
        Ok(())
    }

    /// Completes the file, and moves it to its path.
    pub fn finish(mut self) -> Result<(), Error> {
        self.flush()?;
        let file =
            self.encoder.into_inner().map_err(|cause| Error::cannot_write(&self.path, cause))?;
        output::finish(file, &self.path)
    }

    fn flush(&mut self) -> Result<(), Error> {
        let frames = std::mem::take(&mut self.pending);
        if frames.is_empty() {
            return Ok(());
        }
        let mut palette = Palette::new(frames.iter().flat_map(|(frame, _)| frame.pixels()));
        for (image, delay) in frames {
            let frame = gif::Frame {
                width: self.size[0],
                height: self.size[1],
                delay,
                dispose: gif::DisposalMethod::Keep,
                transparent: Some(UNCHANGED),
                palette: Some(palette.colors.as_flattened().to_vec()),
                buffer: self.changes(&image, &mut palette).into(),
                ..Default::default()
            };
            self.encoder
                .write_frame(&frame)
                .map_err(|cause| Error::cannot_write(&self.path, cause))?;
        }
        Ok(())
    }

    /// The frame's indices. Where the eye cannot tell, a pixel repeats the last index, or else
    /// stays as it was: both compress well.
    fn changes(&mut self, image: &Image, palette: &mut Palette) -> Vec<u8> {
        let (width, pixels) = (usize::from(self.size[0]), image.pixels());
        let rgb = |pixel: usize| pixels.get(pixel).map(|&[r, g, b, _]| [r, g, b]);
        let mut last = UNCHANGED;
        let change = |(pixel, shown): (usize, &mut Option<[u8; 3]>)| {
            let [r, g, b, _] = pixels[pixel];
            let offset = DITHER[pixel / width % 4][pixel % width % 4];
            let wanted = [r, g, b].map(|channel| channel.saturating_add_signed(offset));
            let nearest = palette.nearest(wanted);
            let neighbors =
                [pixel.wrapping_sub(1), pixel + 1, pixel.wrapping_sub(width), pixel + width];
            let contrast =
                neighbors.into_iter().filter_map(rgb).map(|other| distance(other, [r, g, b]));
            let allowed = distance(palette.colors[usize::from(nearest)], wanted)
                + TOLERANCE
                + (contrast.max().unwrap_or(0) / 4).min(EDGE_TOLERANCE);
            let color = |index| match index {
                UNCHANGED => *shown,
                _ => Some(palette.colors[usize::from(index)]),
            };
            let fits =
                |&index: &u8| color(index).is_some_and(|color| distance(color, wanted) <= allowed);
            last = [last, UNCHANGED].into_iter().find(fits).unwrap_or(nearest);
            *shown = color(last);
            last
        };
        self.shown.iter_mut().enumerate().map(change).collect()
    }
}

/// Four bits of each channel.
fn coarse(pixel: &[u8; 4]) -> usize {
    pixel[..3].iter().fold(0, |bits, channel| bits << 4 | usize::from(channel >> 4))
}

fn distance(a: [u8; 3], b: [u8; 3]) -> i32 {
    a.iter().zip(b).map(|(&a, b)| (i32::from(a) - i32::from(b)).pow(2)).sum()
}

struct Palette {
    colors: [[u8; 3]; 256],
    /// The index for each 24-bit colour, or `UNCHANGED` if it has not been looked for.
    found: Vec<u8>,
}

impl Palette {
    fn new<'a>(pixels: impl Iterator<Item = &'a [u8; 4]>) -> Self {
        let mut counts = HashMap::<[u8; 4], u32>::new();
        for &[r, g, b, _] in pixels.step_by(5) {
            *counts.entry([r, g, b, 255]).or_default() += 1;
        }
        // Each colour is weighted by the square root of its count, so that a backdrop cannot take
        // the entries that a small, colourful character needs.
        let mut samples: Vec<_> = counts
            .into_iter()
            .flat_map(|(color, count)| std::iter::repeat_n(color, count.isqrt() as usize))
            .collect();
        samples.sort_unstable();
        // NeuQuant needs many samples to converge.
        samples = samples.repeat(300_000_usize.div_ceil(samples.len().max(1)));
        fastrand::Rng::with_seed(0).shuffle(&mut samples);
        let quantizer = NeuQuant::new(1, UNCHANGED.into(), samples.as_flattened());
        let colors = std::array::from_fn(|index| {
            quantizer.lookup(index).map_or([0; 3], |[r, g, b, _]| [r, g, b])
        });
        Self { colors, found: vec![UNCHANGED; 1 << 24] }
    }

    fn nearest(&mut self, color: [u8; 3]) -> u8 {
        let found = &mut self.found[u32::from_be_bytes([0, color[0], color[1], color[2]]) as usize];
        if *found == UNCHANGED {
            let error = |&index: &u8| distance(self.colors[usize::from(index)], color);
            *found = (0..UNCHANGED).min_by_key(error).unwrap_or(0);
        }
        *found
    }
}
