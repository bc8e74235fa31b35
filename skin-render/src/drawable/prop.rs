//! Rigid objects, from plain triangles.

use glam::Vec3;
use skin_runtime::Bounds;
use skin_runtime::internal::{Encoding, Factors};
use skin_runtime::material::{MapKind, Shading};

use super::map::{Map, Texture};
use super::material::MaterialDescriptor;
use super::{Alpha, Drawable, Part, Triangles, UvSheets};
use crate::{Gpu, Image};

/// A corner of a [`Prop`]'s triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// Its position, before the prop's placement.
    pub position: [f32; 3],
    /// Of any length. Zero stands for the triangle's own, which shades it flat.
    pub normal: [f32; 3],
    /// On the paint's texture, which repeats. V points down.
    pub uv: [f32; 2],
    /// On the lightmap.
    pub second_uv: [f32; 2],
    /// Multiplies the paint's colour, and its fourth number is an opacity from 0 to 1.
    pub color: [f32; 4],
}

impl Vertex {
    pub(crate) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<[f32; 14]>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x2, 4 => Float32x4,
        ],
    };

    /// A white, flat-shaded vertex.
    #[must_use]
    pub const fn at(position: [f32; 3]) -> Self {
        Self { position, normal: [0.0; 3], uv: [0.0; 2], second_uv: [0.0; 2], color: [1.0; 4] }
    }

    /// In the order of [`LAYOUT`](Self::LAYOUT).
    fn floats(&self) -> impl Iterator<Item = f32> {
        let fields: [&[f32]; 5] =
            [&self.position, &self.normal, &self.uv, &self.second_uv, &self.color];
        fields.into_iter().flatten().copied()
    }
}

impl From<[f32; 3]> for Vertex {
    fn from(position: [f32; 3]) -> Self {
        Self::at(position)
    }
}

/// A [`Prop`]'s material.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Paint {
    /// The diffuse and ambient colour.
    pub color: [f32; 3],
    /// The light that it gives off.
    pub emission: [f32; 3],
    /// The strength of highlights, from 0 to 1.
    pub gloss: f32,
    /// From 0 (invisible) to 1 (opaque).
    pub opacity: f32,
    /// An sRGB image that multiplies the colour, the emission and the opacity.
    pub texture: Option<Image>,
    /// Whether back faces are drawn too.
    pub double_sided: bool,
}

impl Paint {
    /// An opaque colour with no highlights.
    #[must_use]
    pub const fn matte(color: [f32; 3]) -> Self {
        Self {
            color,
            emission: [0.0; 3],
            gloss: 0.0,
            opacity: 1.0,
            texture: None,
            double_sided: false,
        }
    }

    /// Gives off this light, and takes none. Above 1 it only glows more.
    #[must_use]
    pub fn glowing(emission: [f32; 3]) -> Self {
        Self { emission, ..Self::matte([0.0; 3]) }
    }
}

/// A rigid object of one material, uploaded.
#[derive(Debug)]
pub struct Prop {
    pub(crate) drawable: Drawable,
}

impl Prop {
    /// Uploads triangles of [`Vertex`]es or of bare positions, anticlockwise from outside.
    ///
    /// # Panics
    /// If they do not fit in one buffer, at 168 bytes each.
    pub fn new<V: Into<Vertex>>(
        gpu: &Gpu,
        triangles: impl IntoIterator<Item = [V; 3]>,
        paint: &Paint,
    ) -> Self {
        let triangles: Vec<_> =
            triangles.into_iter().map(|corners| with_normals(corners.map(V::into))).collect();
        let vertices = triangles.as_flattened();
        let texture = paint
            .texture
            .as_ref()
            .map(|image| Texture::new(gpu, image, Encoding { is_srgb: true, cutoff: None }));
        let map = |kind| Some(Map::plain(gpu, kind, texture.clone()?));
        let descriptor = MaterialDescriptor {
            shading: Shading::Phong,
            factors: Factors {
                diffuse: paint.color,
                specular: [paint.gloss; 3],
                shininess: 48.0,
                emission: paint.emission,
                opacity: paint.opacity,
                ..Factors::PLAIN
            },
            alpha_mode: None,
            double_sided: paint.double_sided,
            maps: [MapKind::Diffuse, MapKind::Emission].into_iter().filter_map(map).collect(),
            vertex_alpha: Alpha::of_each(vertices.iter().map(|vertex| vertex.color[3]))
                .or(Some(Alpha::Mixed)),
        };
        let floats: Vec<f32> = vertices.iter().flat_map(Vertex::floats).collect();
        let part = Part {
            triangles: Triangles::Rigid {
                vertices: gpu.buffer(wgpu::BufferUsages::VERTEX, &floats),
                count: vertices.len() as u32,
            },
            material: descriptor.bind(gpu),
            animation: None,
        };
        let points =
            vertices.iter().map(|vertex| Bounds { min: vertex.position, max: vertex.position });
        let uvs =
            UvSheets::of_triangles(triangles.iter().map(|corners| corners.map(|corner| corner.uv)));
        Self {
            drawable: Drawable::new(
                vec![part],
                points.fold(Bounds::EMPTY, Bounds::union),
                Vec::new(),
                uvs,
            ),
        }
    }
}

fn with_normals(corners: [Vertex; 3]) -> [Vertex; 3] {
    let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
    let face = (b - a).cross(c - a).normalize_or_zero();
    corners.map(|corner| Vertex {
        normal: Vec3::from(corner.normal).normalize_or(face).into(),
        ..corner
    })
}
