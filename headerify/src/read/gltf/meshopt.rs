//! Buffer views that are compressed with meshoptimizer.

use bytemuck::cast_slice_mut;
use optimesh::indexcodec::{decode_index_buffer, decode_index_sequence};
use optimesh::vertexcodec::decode_vertex_buffer;
use optimesh::vertexfilter as filters;

use super::json::{Meshopt, MeshoptFilter as Filter, MeshoptMode as Mode};

/// The view's bytes, in words so that they are aligned; or else what is wrong with them.
pub fn decode(view: &Meshopt, packed: &[u8]) -> Result<Vec<u32>, &'static str> {
    const UNFIT: &str = "has a stride or a count that its mode and filter do not allow";
    let (count, stride) = (view.count, view.byte_stride);
    let mut words = vec![0_u32; (count * stride).div_ceil(4)];
    let is_decoded = match (view.mode, stride) {
        (Mode::Attributes, 4..=256) if stride % 4 == 0 => {
            decode_vertex_buffer(cast_slice_mut(&mut words), count, stride, packed).is_ok()
        }
        (Mode::Triangles, 2) if count % 3 == 0 => {
            decode_index_buffer::<u16>(&mut cast_slice_mut(&mut words)[..count], packed).is_ok()
        }
        (Mode::Triangles, 4) if count % 3 == 0 => decode_index_buffer(&mut words, packed).is_ok(),
        (Mode::Indices, 2) => {
            decode_index_sequence::<u16>(&mut cast_slice_mut(&mut words)[..count], packed).is_ok()
        }
        (Mode::Indices, 4) => decode_index_sequence(&mut words, packed).is_ok(),
        _ => return Err(UNFIT),
    };
    if !is_decoded {
        return Err("is broken");
    }
    match (view.filter, stride) {
        (Filter::None, _) => {}
        (Filter::Octahedral, 4) => filters::decode_filter_oct8(cast_slice_mut(&mut words)),
        (Filter::Octahedral, 8) => filters::decode_filter_oct16(cast_slice_mut(&mut words)),
        (Filter::Quaternion, 8) => filters::decode_filter_quat(cast_slice_mut(&mut words)),
        (Filter::Exponential, _) => filters::decode_filter_exp(&mut words),
        (Filter::Color, 4) => filters::decode_filter_color8(cast_slice_mut(&mut words)),
        (Filter::Color, 8) => filters::decode_filter_color16(cast_slice_mut(&mut words)),
        _ => return Err(UNFIT),
    }
    Ok(words)
}
