//! Where new assets go.

use bevy::image::{CompressedImageFormatSupport, CompressedImageFormats};
use bevy::prelude::*;

/// The world for a compiled-in model, and the loader for a loaded one.
pub trait Store {
    fn add<A: Asset>(&mut self, asset: A) -> Handle<A>;
    fn compressed_formats(&self) -> CompressedImageFormats;
}

impl Store for World {
    fn add<A: Asset>(&mut self, asset: A) -> Handle<A> {
        self.resource_mut::<Assets<A>>().add(asset)
    }

    fn compressed_formats(&self) -> CompressedImageFormats {
        let support = self.get_resource::<CompressedImageFormatSupport>();
        support.map_or(CompressedImageFormats::NONE, |support| support.0)
    }
}
