//! Everything from one conversion.

use crate::{Clip, Mesh, Skeleton};

/// A skeleton with all its meshes and clips, for look-up by name or index.
///
/// Naming a generated `MODEL` keeps all of them in the binary. Nothing else in this crate needs it.
#[derive(Clone, Copy, Debug)]
pub struct Model<'a> {
    pub(crate) skeleton: &'a Skeleton<'a>,
    pub(crate) meshes: &'a [&'a Mesh<'a>],
    pub(crate) clips: &'a [&'a Clip<'a>],
}

impl<'a> Model<'a> {
    /// Its skeleton.
    #[must_use]
    pub const fn skeleton(&self) -> &'a Skeleton<'a> {
        self.skeleton
    }

    /// Its meshes, in the scene's order.
    #[must_use]
    pub const fn meshes(&self) -> &'a [&'a Mesh<'a>] {
        self.meshes
    }

    /// Its clips: the model file's, then each clip file's; or as the manifest lists them.
    #[must_use]
    pub const fn clips(&self) -> &'a [&'a Clip<'a>] {
        self.clips
    }

    /// Its skeleton and clips alone, for an [`OwnedModel`](crate::OwnedModel) that need not keep
    /// meshes which are already on the GPU.
    #[cfg(feature = "alloc")]
    #[must_use]
    pub const fn without_meshes(&self) -> Self {
        Self { meshes: &[], ..*self }
    }

    /// The first mesh with exactly this name.
    #[must_use]
    pub fn mesh(&self, name: &str) -> Option<&'a Mesh<'a>> {
        self.meshes.iter().copied().find(|mesh| mesh.name() == name)
    }

    /// The first clip with exactly this name.
    #[must_use]
    pub fn clip(&self, name: &str) -> Option<&'a Clip<'a>> {
        self.clips.iter().copied().find(|clip| clip.name() == name)
    }
}
