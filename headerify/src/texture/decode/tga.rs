//! Truevision TGA.

use skin_runtime::internal::Pixels;

use super::{CUT_SHORT, Result, checked};

pub fn decode(file: &[u8]) -> Result<Pixels> {
    let (header, rest) = file.split_first_chunk::<18>().ok_or(CUT_SHORT)?;
    let short = |at: usize| usize::from(u16::from_le_bytes([header[at], header[at + 1]]));
    let [width, height] = checked((short(12), short(14)))?;
    let (kind, is_packed, flags) = (header[2] & 7, header[2] & 8 != 0, header[17]);
    let [entry, size] = [header[7], header[16]].map(|bits| usize::from(bits.div_ceil(8)));
    let rest = rest.get(header[0].into()..).ok_or(CUT_SHORT)?;
    let (palette, mut data) =
        rest.split_at_checked(usize::from(header[1]) * short(5) * entry).ok_or(CUT_SHORT)?;

    let color = |bytes: &[u8]| match *bytes {
        [grey] => Some([grey, grey, grey, 255]),
        [grey, alpha] if kind == 3 => Some([grey, grey, grey, alpha]),
        [low, high] => {
            let part =
                |shift: u16| ((u16::from_le_bytes([low, high]) >> shift & 31) * 255 / 31) as u8;
            Some([part(10), part(5), part(0), if flags & 15 == 0 || high >= 128 { 255 } else { 0 }])
        }
        [blue, green, red] => Some([red, green, blue, 255]),
        [blue, green, red, alpha] => Some([red, green, blue, alpha]),
        _ => None,
    };
    let texel = |bytes: &[u8]| {
        if kind != 1 {
            return color(bytes);
        }
        let index = usize::from(bytes[0]) + bytes.get(1).map_or(0, |&high| usize::from(high) << 8);
        color(palette.get(index.checked_sub(short(3))? * entry..)?.get(..entry)?)
    };
    let mut texels = Vec::new();
    while texels.len() < width * height {
        let packet = if is_packed { Some(*data.split_off_first().ok_or(CUT_SHORT)?) } else { None };
        let (count, copies) = match packet.map(usize::from) {
            None => (width, 1),
            Some(run @ 128..) => (1, run - 127),
            Some(last) => (last + 1, 1),
        };
        for bytes in data.split_off(..count * size).ok_or(CUT_SHORT)?.chunks(size) {
            texels.resize(
                texels.len() + copies,
                texel(bytes).ok_or("a texel is not in its palette")?,
            );
        }
    }
    texels.truncate(width * height);
    let (is_from_top, is_from_right) = (flags & 32 != 0, flags & 16 != 0);
    if !is_from_top {
        texels.reverse();
    }
    if is_from_top == is_from_right {
        texels.chunks_mut(width).for_each(<[_]>::reverse);
    }
    Ok(Pixels { size: [width as u32, height as u32], texels })
}
