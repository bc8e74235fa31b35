//! Primitives that are compressed with Draco.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointIndex};

use super::accessor::{Accessor, Component, Rows};
use super::document::GltfDocument;
use super::json;
use crate::diagnostic::short;
use crate::read::common::{Item, Quota, Result, Site};

pub struct Draco<'a> {
    mesh: Mesh,
    extension: &'a json::Draco,
    site: Item<'a>,
}

impl<'a> Draco<'a> {
    pub fn decode(
        document: &GltfDocument,
        extension: &'a json::Draco,
        site: Item<'a>,
    ) -> Result<Self> {
        let bytes = document.view(extension.buffer_view, &site)?.bytes;
        let mut limits = DecodeLimits::default();
        limits.max_decoded_bytes = document.allowance();
        limits.max_points = (Quota::Vertices.left(&site) as u64).min(limits.max_decoded_bytes / 4);
        limits.max_faces = (Quota::Triangles.left(&site) as u64).min(limits.max_decoded_bytes / 12);
        let mut mesh = Mesh::new();
        let decoded = MeshDecoder::new()
            .decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh);
        decoded.map_err(|error| {
            let error = error.to_string();
            site.error(format!(
                "the Draco data of {site} is broken or past a limit: {}",
                short(&error)
            ))
        })?;
        document.decompress(12 * (mesh.num_faces() + mesh.num_points()) as u64, &site)?;
        Ok(Self { mesh, extension, site })
    }

    /// Three for each triangle.
    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flat_map(|face| face.map(|point| point.0)).collect()
    }

    /// `None` if the attribute is stored in the usual way. Its accessor says if it is `normalized`.
    pub fn attribute(&self, semantic: &str, normalized: bool) -> Result<Option<Accessor<'a>>> {
        let Some(&id) = self.extension.attributes.get(semantic) else { return Ok(None) };
        let site = self.site.join(short(semantic));
        let broken = || site.error(format!("the Draco data has no usable {site}"));
        let attribute = self.mesh.attribute_by_unique_id(id).ok_or_else(broken)?;
        let component = match attribute.data_type() {
            DataType::Int8 => Component::I8,
            DataType::Uint8 => Component::U8,
            DataType::Int16 => Component::I16,
            DataType::Uint16 => Component::U16,
            DataType::Int32 | DataType::Uint32 => Component::U32,
            DataType::Float32 => Component::F32,
            _ => return Err(broken()),
        };
        let (count, width) = (self.mesh.num_points(), usize::from(attribute.num_components()));
        Quota::Numbers.check(count.saturating_mul(width), &site)?;
        let stride = width * component.size();
        let mut bytes = Vec::with_capacity(count * stride);
        for point in 0..count as u32 {
            let value = attribute.mapped_index(PointIndex(point)).0 as usize;
            let rest = attribute
                .buffer()
                .data()
                .get(value.saturating_mul(attribute.byte_stride() as usize)..);
            bytes.extend(rest.and_then(|rest| rest.get(..stride)).ok_or_else(broken)?);
        }
        let rows = Some(Rows { bytes: bytes.into(), stride, component });
        Ok(Some(Accessor { site, count, width, normalized, rows, sparse: None }))
    }
}
