//! The meshes, materials and images of one model.

use std::sync::Arc;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::tasks::AsyncComputeTaskPool;
use skin_runtime::{Bounds, Material, Model};

use super::images::Recipe;
use super::influences::{Bone, Palette};
use super::material::standard_material;
use super::mesh::chunks;
use super::store::Store;

/// All of a model's characters share it.
#[derive(Clone)]
pub struct Looks {
    parts: Arc<[Arc<PartAsset>]>,
    /// Each asset that is on its way holds a strong one.
    token: std::sync::Weak<()>,
}

/// What one child of a character draws.
pub struct PartAsset {
    /// The indices of its mesh in the model, and of its submesh in that.
    pub mesh: usize,
    pub submesh: usize,
    /// The finest first.
    pub levels: Vec<Level>,
    pub material: Handle<StandardMaterial>,
    pub skin: Skin,
    /// The skeleton's morph for each of its morph targets.
    pub morphs: Vec<u32>,
    pub has_visibility: bool,
    /// Of its vertices, before they are morphed or skinned.
    pub bounds: Bounds,
}

pub struct Level {
    pub error: f32,
    pub mesh: Handle<Mesh>,
}

pub enum Skin {
    /// One bone moves all of it.
    Rigid(u16),
    /// A bone for each of its joint indices.
    Blended(Vec<Bone>),
}

impl PartAsset {
    pub const fn source<'a>(&self, model: &Model<'a>) -> &'a Material<'a> {
        model.meshes()[self.mesh].submeshes()[self.submesh].material()
    }

    pub const fn only_has_bones(&self) -> bool {
        matches!(self.skin, Skin::Blended(_)) && self.morphs.is_empty() && !self.has_visibility
    }
}

impl Looks {
    /// Its images are made on other threads, and it shows once they are there.
    pub fn compiled(model: &Model<'static>, store: Option<&Store>) -> Self {
        Self::new(model, store, |recipe, handle, store, token| {
            let store = store.clone();
            let make = async move { store.insert(&handle, recipe.make(store.formats), token) };
            AsyncComputeTaskPool::get().spawn(make).detach();
        })
    }

    /// For a loader, which is off the main thread already.
    pub fn loaded(model: &Model<'_>, store: Option<&Store>) -> Self {
        Self::new(model, store, |recipe, handle, store, token| {
            store.insert(&handle, recipe.make(store.formats), token)
        })
    }

    /// Materials and images that the model shares stay shared.
    fn new<'a>(
        model: &Model<'a>,
        store: Option<&Store>,
        make_image: impl Fn(Recipe<'a>, Handle<Image>, &Store, Arc<()>),
    ) -> Self {
        let token = Arc::new(());
        let Some(store) = store else {
            return Self { parts: Arc::from(Vec::new()), token: Arc::downgrade(&token) };
        };
        let (mut images, mut materials, mut parts) =
            (Vec::<(Recipe, Handle<Image>)>::new(), HashMap::new(), Vec::new());
        let mut image = |recipe: Recipe<'a>| {
            if let Some((_, known)) = images.iter().find(|(known, _)| *known == recipe) {
                return known.clone();
            }
            let handle = store.images.reserve_handle().typed();
            images.push((recipe.clone(), handle.clone()));
            make_image(recipe, handle.clone(), store, token.clone());
            handle
        };
        for (mesh_index, mesh) in model.meshes().iter().enumerate() {
            let palette = Palette::new(model, mesh);
            for (submesh, source) in mesh.submeshes().iter().enumerate() {
                let material =
                    materials.entry(std::ptr::from_ref(source.material())).or_insert_with(|| {
                        let handle = store.materials.reserve_handle().typed();
                        store.insert(
                            &handle,
                            standard_material(source.material(), &mut image),
                            token.clone(),
                        );
                        handle
                    });
                parts.extend(chunks(model.skeleton(), mesh, submesh, &palette).into_iter().map(
                    |chunk| {
                        let levels = chunk.levels.into_iter().map(|(error, level)| {
                            let mesh = store.meshes.reserve_handle().typed();
                            store.insert(&mesh, level, token.clone());
                            Level { error, mesh }
                        });
                        Arc::new(PartAsset {
                            mesh: mesh_index,
                            submesh,
                            levels: levels.collect(),
                            material: material.clone(),
                            skin: chunk.skin,
                            morphs: chunk.morphs,
                            has_visibility: mesh.has_visibility(),
                            bounds: chunk.bounds,
                        })
                    },
                ));
            }
        }
        Self { parts: parts.into(), token: Arc::downgrade(&token) }
    }

    pub fn parts(&self) -> &[Arc<PartAsset>] {
        &self.parts
    }

    pub fn is_ready(&self) -> bool {
        self.token.strong_count() == 0
    }

    pub fn is(&self, other: &Self) -> bool {
        self.token.ptr_eq(&other.token)
    }
}
