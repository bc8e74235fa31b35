//! Models from generated code, and their assets.

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use skin_runtime::internal::hash;
use skin_runtime::{Clip, Model};

use crate::asset::{Looks, Store};

/// A generated `MODEL`. A scene names it by a hash of its meshes' and textures' names.
#[derive(Clone, Copy, Debug, Reflect)]
#[reflect(opaque, Clone, Debug, Serialize, Deserialize)]
#[type_path = "skin_bevy"]
pub struct CompiledModel(Named);

#[derive(Clone, Copy, Debug)]
enum Named {
    Itself(Model<'static>),
    Key(u32),
}

impl CompiledModel {
    pub(super) const fn new(model: &Model<'static>) -> Self {
        Self(Named::Itself(*model))
    }

    /// `None` if it came from a scene, and has not been found among the [`CompiledModels`].
    #[must_use]
    pub const fn get(&self) -> Option<Model<'static>> {
        if let Named::Itself(model) = self.0 { Some(model) } else { None }
    }
}

/// It has only names, so that a saved game outlasts an edit of the model.
fn key(model: &Model<'_>) -> u32 {
    let skeleton = model.skeleton();
    let mut names: Vec<_> = skeleton.joints().map(|joint| skeleton.joint_name(joint)).collect();
    for mesh in model.meshes() {
        names.push(mesh.name());
        for material in mesh.submeshes().iter().map(|submesh| submesh.material()) {
            names.extend(material.maps().map(|map| map.texture().name()).chain([material.name()]));
        }
    }
    hash(&[names.join("\0").as_bytes()])
}

impl Serialize for CompiledModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(match &self.0 {
            Named::Itself(model) => key(model),
            Named::Key(key) => *key,
        })
    }
}

impl<'de> Deserialize<'de> for CompiledModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u32::deserialize(deserializer).map(|key| Self(Named::Key(key)))
    }
}

/// The generated models that the game has used, with their meshes, materials and images.
#[derive(Resource, Default)]
pub struct CompiledModels {
    known: Vec<Known>,
    /// `None` where nothing is drawn.
    pub(crate) store: Option<Store>,
}

struct Known {
    model: Model<'static>,
    key: u32,
    looks: Option<Looks>,
}

/// A constant's lists may be at several addresses, but what they point to is static.
fn is_same(a: &Model<'_>, b: &Model<'_>) -> bool {
    fn addresses<T>(items: &[&T]) -> impl Iterator<Item = usize> {
        items.iter().map(|&item| std::ptr::from_ref(item).addr())
    }
    std::ptr::addr_eq(a.skeleton(), b.skeleton())
        && addresses(a.meshes()).eq(addresses(b.meshes()))
        && addresses(a.clips()).eq(addresses(b.clips()))
}

impl CompiledModels {
    /// Lets a scene that another run of the game saved find this model and its clips. Spawning it does so too.
    pub fn register(&mut self, model: &Model<'static>) {
        self.index(model);
    }

    /// Starts to make its assets, so that its first character shows at once.
    pub fn prepare(&mut self, model: &Model<'static>) {
        self.looks(model);
    }

    /// Whether its assets are made, with every image decoded.
    #[must_use]
    pub fn is_ready(&self, model: &Model<'static>) -> bool {
        self.known.iter().any(|known| {
            is_same(&known.model, model) && known.looks.as_ref().is_some_and(Looks::is_ready)
        })
    }

    /// Frees its assets once its last character is gone. Until this is called they stay, for the next one.
    pub fn release(&mut self, model: &Model<'static>) {
        self.known
            .iter_mut()
            .filter(|known| is_same(&known.model, model))
            .for_each(|known| known.looks = None);
    }

    fn index(&mut self, model: &Model<'static>) -> usize {
        self.known.iter().position(|known| is_same(&known.model, model)).unwrap_or_else(|| {
            self.known.push(Known { model: *model, key: key(model), looks: None });
            self.known.len() - 1
        })
    }

    pub(super) fn looks(&mut self, model: &Model<'static>) -> Looks {
        let index = self.index(model);
        self.known[index]
            .looks
            .get_or_insert_with(|| Looks::compiled(model, self.store.as_ref()))
            .clone()
    }

    pub(super) fn find(&self, model: &CompiledModel) -> Option<Model<'static>> {
        match model.0 {
            Named::Itself(model) => Some(model),
            Named::Key(key) => {
                self.known.iter().find(|known| known.key == key).map(|known| known.model)
            }
        }
    }

    pub(crate) fn clips(&self) -> impl Iterator<Item = &'static Clip<'static>> {
        self.known.iter().flat_map(|known| known.model.clips()).copied()
    }
}
