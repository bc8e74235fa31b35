//! Skinned meshes with their materials.

use std::collections::HashMap;

use skin_runtime::internal::{DetachedMaterial, Encoding, Factors, is_alpha_settled};
use skin_runtime::material::{self, ImageFormat};
use skin_runtime::wgpu_31::GpuMesh;
use skin_runtime::{Bounds, Material, Mesh};

use super::map::{Map, Texture};
use super::material::MaterialDescriptor;
use super::{Alpha, Drawable, Part, Triangles, UvSheets};
use crate::{Error, Gpu, Image};

/// What [`Image::decode`] reads.
const DECODED: &[ImageFormat] =
    &[ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Tga, ImageFormat::Hdr];

/// A model's meshes, materials and textures, uploaded. It borrows nothing from the model.
#[derive(Debug)]
pub struct Character {
    pub(crate) drawable: Drawable,
    warnings: Vec<Error>,
}

impl Character {
    /// Uploads meshes that share a skeleton. A texture that is missing or unreadable shows as its
    /// material's colour.
    ///
    /// # Panics
    /// If a mesh is past the [device's limits](skin_runtime::wgpu_31#limits).
    #[must_use]
    pub fn new(gpu: &Gpu, meshes: &[&Mesh<'_>]) -> Self {
        let mut maps = Maps { gpu, uploaded: HashMap::new(), warnings: Vec::new() };
        let mut parts = Vec::new();
        for mesh in meshes {
            let uploaded = GpuMesh::new(&gpu.layouts.skinning, mesh);
            let alphas = mesh.colors().unwrap_or_default().iter();
            let vertex_alpha = Alpha::of_each(alphas.map(|color| f32::from(color[3]) / 65535.0));
            for (submesh, faces) in mesh.submeshes().iter().enumerate() {
                let (source, descriptor) =
                    (faces.material(), maps.descriptor(faces.material(), vertex_alpha));
                parts.push(Part {
                    triangles: Triangles::Skinned { mesh: uploaded.clone(), submesh },
                    animation: source
                        .is_animated()
                        .then(|| (descriptor.clone(), DetachedMaterial::new(source))),
                    material: descriptor.bind(gpu),
                });
            }
        }
        let drawable = Drawable::new(
            parts,
            Bounds::EMPTY,
            weighted_bones(meshes),
            UvSheets::of_meshes(meshes),
        );
        Self { drawable, warnings: maps.warnings }
    }

    /// One for each texture that could not be decoded.
    #[must_use]
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }
}

/// Uploads each texture once.
struct Maps<'a> {
    gpu: &'a Gpu,
    uploaded: HashMap<(&'a [u8], Encoding), Option<Texture>>,
    warnings: Vec<Error>,
}

impl<'a> Maps<'a> {
    fn descriptor(
        &mut self,
        material: &Material<'a>,
        vertex_alpha: Option<Alpha>,
    ) -> MaterialDescriptor {
        let maps: Vec<_> = material
            .maps()
            .filter_map(|map| self.map(&map, Encoding::of(material, map.kind())))
            .collect();
        let descriptor = MaterialDescriptor {
            shading: material.shading(),
            factors: Factors::PLAIN,
            alpha_mode: is_alpha_settled(material).then(|| material.alpha_mode()),
            double_sided: material.double_sided(),
            maps,
            vertex_alpha,
        };
        descriptor.with_values(material)
    }

    fn map(&mut self, map: &material::Map<'a>, encoding: Encoding) -> Option<Map> {
        Some(Map::new(self.gpu, map, self.texture(map.texture(), encoding)?))
    }

    fn texture(&mut self, texture: &material::Texture<'a>, encoding: Encoding) -> Option<Texture> {
        let file = texture.bytes()?;
        let compressed = |blocks| {
            Ok(Texture { view: self.gpu.compressed(blocks, encoding), alpha: Some(Alpha::Mixed) })
        };
        let decoded = || Image::decode(file).map(|image| Texture::new(self.gpu, &image, encoding));
        let upload = || match texture.bc7().map_or_else(decoded, compressed) {
            Ok(texture) => Some(texture),
            Err(cause) => {
                let cause = match texture.format() {
                    Some(format) if !DECODED.contains(&format) => format!(
                        "it is a {} image, which this renderer cannot decode; a game still gets its bytes",
                        format.name()
                    ),
                    _ => cause.to_string(),
                };
                let name = texture.name();
                self.warnings.push(Error::new(format!("texture `{name}` is left out: {cause}")));
                None
            }
        };
        self.uploaded.entry((file, encoding)).or_insert_with(upload).clone()
    }
}

/// Whether each bone moves any vertex. The list ends at the last bone that does.
fn weighted_bones(meshes: &[&Mesh<'_>]) -> Vec<bool> {
    let mut weighted = Vec::new();
    for vertex in meshes.iter().flat_map(|mesh| mesh.vertices()) {
        let set = vertex.influences();
        for (bone, _) in set.bones().into_iter().zip(set.weights()).filter(|pair| pair.1 > 0.0) {
            weighted.resize(weighted.len().max(usize::from(bone) + 1), false);
            weighted[usize::from(bone)] = true;
        }
    }
    weighted
}
