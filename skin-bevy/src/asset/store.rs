//! Adds assets from any thread.

use std::sync::{Arc, Mutex, PoisonError};

use bevy::asset::AssetHandleProvider;
use bevy::ecs::world::CommandQueue;
use bevy::image::{CompressedImageFormatSupport, CompressedImageFormats};
use bevy::prelude::*;

use crate::CompiledModels;

/// Gives handles at once. Their assets reach the world at the next [`receive`].
#[derive(Clone)]
pub struct Store {
    pub meshes: AssetHandleProvider,
    pub materials: AssetHandleProvider,
    pub images: AssetHandleProvider,
    pub formats: CompressedImageFormats,
    queue: Arc<Mutex<CommandQueue>>,
}

impl Store {
    /// `token` is dropped once the asset is in the world.
    pub fn insert<A: Asset>(&self, handle: &Handle<A>, asset: A, token: Arc<()>) {
        let handle = handle.clone();
        self.queue.lock().unwrap_or_else(PoisonError::into_inner).push(move |world: &mut World| {
            world.resource_mut::<Assets<A>>().insert(&handle, asset).expect("its handle is alive");
            drop(token);
        });
    }
}

/// `None` where nothing is drawn.
pub fn open_store(world: &mut World) -> Option<Store> {
    fn provider<A: Asset>(world: &World) -> Option<AssetHandleProvider> {
        Some(world.get_resource::<Assets<A>>()?.get_handle_provider())
    }
    if let Some(store) = &world.resource::<CompiledModels>().store {
        return Some(store.clone());
    }
    let store = Store {
        meshes: provider::<Mesh>(world)?,
        materials: provider::<StandardMaterial>(world)?,
        images: provider::<Image>(world)?,
        formats: world
            .get_resource::<CompressedImageFormatSupport>()
            .map_or(CompressedImageFormats::NONE, |support| support.0),
        queue: default(),
    };
    world.resource_mut::<CompiledModels>().store = Some(store.clone());
    Some(store)
}

pub fn receive(world: &mut World) {
    if let Some(store) = &world.resource::<CompiledModels>().store {
        let mut queue =
            std::mem::take(&mut *store.queue.lock().unwrap_or_else(PoisonError::into_inner));
        queue.apply(world);
    }
}
