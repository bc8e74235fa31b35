//! Lines of text on a dark panel.

use glam::{UVec2, Vec2, Vec4};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use wgpu::TextureView;

use crate::pass::{self, Effect, Passes};

const PANEL: Effect =
    Effect { vertex: "panel", ..Effect::new(include_str!("text.wgsl"), "text", Some(pass::OVER)) };

/// A corner of a canvas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Corner {
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
}

pub fn draw(
    passes: &mut Passes<'_>,
    target: &TextureView,
    corner: Corner,
    text: &str,
    large: bool,
) {
    let font = if large { RasterHeight::Size32 } else { RasterHeight::Size16 };
    let cell = UVec2::new(get_raster_width(FontWeight::Regular, font) as u32, font.val() as u32);
    let margin = cell.y / 2;
    let capacity = passes.size.saturating_sub(UVec2::splat(margin * 4)) / cell;
    let lines = wrap(text, capacity);
    let Some(columns) = lines.iter().map(Vec::len).max().filter(|&columns| columns > 0) else {
        return;
    };

    let size = UVec2::new(columns as u32, lines.len() as u32) * cell + margin * 2;
    let mut ink = vec![0; size.element_product() as usize];
    for (row, line) in (0..).zip(&lines) {
        for (column, &character) in (0..).zip(line) {
            let glyph = |character| get_raster(character, FontWeight::Regular, font);
            let Some(glyph) = glyph(character).or_else(|| glyph(char::REPLACEMENT_CHARACTER))
            else {
                continue;
            };
            let origin = UVec2::new(column, row) * cell + margin;
            for (y, pixels) in (origin.y..).zip(glyph.raster()) {
                ink[(y * size.x + origin.x) as usize..][..pixels.len()].copy_from_slice(pixels);
            }
        }
    }

    let last_start = passes.size - size - margin;
    let start = match corner {
        Corner::TopLeft => UVec2::splat(margin),
        Corner::TopRight => last_start.with_y(margin),
        Corner::BottomLeft => last_start.with_x(margin),
        Corner::BottomRight => last_start,
    };
    let [start, extent]: [Vec2; 2] =
        [start, size].map(|pixels| pixels.as_vec2() / passes.size.as_vec2());
    let rectangle = passes.gpu.uniform(Vec4::from((start, extent)));
    let ink = passes.gpu.texture(size, wgpu::TextureFormat::R8Unorm, 1, &ink);
    passes.draw(PANEL, pass::attach(target, None), &[(0, &rectangle), (1, &ink)], 6);
}

/// The lines that fit in `capacity` columns and rows.
fn wrap(text: &str, capacity: UVec2) -> Vec<Vec<char>> {
    let lines = text.lines().map(|line| line.replace('\t', " ").chars().collect::<Vec<_>>());
    let pieces = lines.flat_map(|line| match line.len() {
        0 => vec![line],
        _ => line.chunks(capacity.x.max(1) as usize).map(<[char]>::to_vec).collect(),
    });
    pieces.take(if capacity.x == 0 { 0 } else { capacity.y as usize }).collect()
}
