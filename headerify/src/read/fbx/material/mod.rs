//! The materials that meshes use, each read once.

mod shading;
mod texture;

use std::cell::RefCell;
use std::collections::HashMap;

use self::texture::{Textures, file_texture};
use super::document::{FbxDocument, Object};
use crate::read::common::{Options, Quota, Reading, Result};
use crate::scene::{Image, Material};

pub struct FbxMaterials<'a> {
    document: &'a FbxDocument<'a>,
    list: Vec<Material>,
    indices: HashMap<MaterialKey<'a>, usize>,
    textures: Textures<'a>,
}

/// A texture names its UV set, and a map numbers it. So a material is read again for a mesh that
/// numbers its sets in another way.
#[derive(PartialEq, Eq, Hash)]
struct MaterialKey<'a> {
    /// `None` for faces that have no material.
    id: Option<u32>,
    /// The name of the mesh's second UV set, if the material uses it.
    second_uvs: Option<&'a str>,
}

impl<'a> FbxMaterials<'a> {
    pub fn new(document: &'a FbxDocument<'a>) -> Self {
        let textures = Textures::new(document);
        Self { document, list: Vec::new(), indices: HashMap::new(), textures }
    }

    /// The file's material for each of the scene's.
    pub fn sources(&self) -> Vec<(usize, &'a ufbx::Material)> {
        let source = |(key, &index): (&MaterialKey, _)| {
            Some((index, &self.document.fbx.materials[key.id? as usize]))
        };
        let mut sources: Vec<_> = self.indices.iter().filter_map(source).collect();
        sources.sort_by_key(|source| source.0);
        sources
    }

    pub fn finish(self) -> (Vec<Material>, Vec<Image>) {
        (self.list, self.textures.finish())
    }

    /// The index of a material, for a mesh whose second UV set is called `second_uvs`.
    pub fn index(
        &mut self,
        material: Option<&'a ufbx::Material>,
        second_uvs: Option<&'a str>,
    ) -> Result<usize> {
        let is_used =
            |name: &&str| material.into_iter().flat_map(uv_names).any(|used| used == *name);
        let second_uvs = second_uvs.filter(is_used);
        let key = MaterialKey { id: material.map(|fbx| fbx.element.typed_id), second_uvs };
        if let Some(&index) = self.indices.get(&key) {
            return Ok(index);
        }
        self.list.push(match material {
            Some(fbx) => shading::read(fbx, &[], second_uvs, &mut self.textures, self.document)?,
            None => Material::plain("default"),
        });
        self.indices.insert(key, self.list.len() - 1);
        Ok(self.list.len() - 1)
    }
}

/// A material's values in `scene`, which is the document evaluated at some time. It loads no image.
pub fn values_in(
    scene: &ufbx::Scene,
    material: &ufbx::Material,
    keyed: &[&str],
    document: &FbxDocument,
) -> Option<Material> {
    let (options, log) = (Options::default(), RefCell::default());
    let reading = Reading::new(document.reading.file, &options, &log);
    let document = FbxDocument::new(&reading, scene);
    let material = scene.materials.get(material.element.typed_id as usize)?;
    shading::read(material, keyed, None, &mut Textures::new(&document), &document).ok()
}

fn uv_name(texture: &ufbx::Texture) -> Option<&str> {
    Some(&*file_texture(texture)?.uv_set).filter(|name| !name.is_empty())
}

fn uv_names(material: &ufbx::Material) -> impl Iterator<Item = &str> {
    material.textures.iter().filter_map(|used| uv_name(&used.texture))
}

/// Which of a geometry's UV sets to keep, at most two: that of its diffuse map, those of its
/// other maps, and then the rest in order.
pub fn uv_sets_for(geometry: &ufbx::Mesh, node: &ufbx::Node, site: Object) -> Result<Vec<usize>> {
    let sets = &geometry.uv_sets;
    let textures: usize = node.materials.iter().map(|material| 1 + material.textures.len()).sum();
    Quota::Steps.spend(textures.saturating_mul(1 + sets.len()), site)?;
    // A texture that names none of the sets uses the first.
    let set_of =
        |name: Option<&str>| sets.iter().position(|set| name == Some(&set.name)).unwrap_or(0);
    let diffuse =
        node.materials.iter().filter_map(|material| material.pbr.base_color.texture.as_ref());
    let others = node.materials.iter().flat_map(|material| uv_names(material));
    let wanted = diffuse.map(|texture| uv_name(texture)).chain(others.map(Some)).map(set_of);
    let mut kept = Vec::new();
    for set in wanted.chain(0..sets.len()) {
        if kept.len() < sets.len().min(2) && !kept.contains(&set) {
            kept.push(set);
        }
    }
    Ok(kept)
}
