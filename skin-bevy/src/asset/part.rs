//! What one child of a character draws.

use std::sync::Arc;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use skin_runtime::Model;

use super::images::Images;
use super::material::standard_material;
use super::mesh::Converted;
use super::store::Store;

/// One submesh, with its material.
#[derive(Clone)]
pub struct Part {
    pub name: Name,
    pub mesh: Handle<Mesh>,
    pub material: Handle<StandardMaterial>,
    /// The skeleton's bone for each of the mesh's joint indices.
    pub bones: Arc<[u16]>,
    /// The skeleton's morph for each of the mesh's morph targets.
    pub morphs: Arc<[u32]>,
}

impl Part {
    /// Materials and images that the model shares stay shared.
    pub fn all_of(model: &Model, store: &mut impl Store) -> Vec<Self> {
        let (mut images, mut materials) = (Images::default(), HashMap::new());
        let mut parts = Vec::new();
        for mesh in model.meshes() {
            if mesh.extra_influences().is_some() {
                warn!(
                    "mesh `{}`: Bevy skins with only a vertex's four heaviest bones",
                    mesh.name()
                );
            }
            for submesh in mesh.submeshes().iter().filter(|submesh| !submesh.indices().is_empty()) {
                let material = materials.entry(std::ptr::from_ref(submesh.material()));
                let material = material.or_insert_with(|| {
                    let material = standard_material(submesh.material(), &mut images, store);
                    store.add(material)
                });
                let converted = Converted::new(model.skeleton(), mesh, submesh);
                parts.push(Self {
                    name: Name::new(mesh.name().to_owned()),
                    mesh: store.add(converted.mesh),
                    material: material.clone(),
                    bones: converted.bones.into(),
                    morphs: converted.morphs.into(),
                });
            }
        }
        parts
    }
}
