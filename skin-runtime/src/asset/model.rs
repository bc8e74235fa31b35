//! Everything from one conversion.

use crate::{Clip, Humanoid, Mask, Material, Mesh, Skeleton};

/// A skeleton with all its meshes and clips, for look-up by name or index.
///
/// Naming a generated `MODEL` keeps all of them in the binary. [`Model::new`] keeps only what it names.
#[derive(Clone, Copy, Debug)]
pub struct Model<'a> {
    pub(crate) skeleton: &'a Skeleton<'a>,
    pub(crate) meshes: &'a [&'a Mesh<'a>],
    pub(crate) clips: &'a [&'a Clip<'a>],
    pub(crate) masks: &'a [(&'a str, Mask<'a>)],
    pub(crate) humanoid: Option<Humanoid<'a>>,
}

impl<'a> Model<'a> {
    /// A model of chosen parts. The clips may be those of any character with the same rig.
    ///
    /// # Panics
    /// If a mesh or a clip is for another skeleton. In a constant, that is a compile error.
    #[must_use]
    #[track_caller]
    pub const fn new(
        skeleton: &'a Skeleton<'a>,
        meshes: &'a [&'a Mesh<'a>],
        clips: &'a [&'a Clip<'a>],
    ) -> Self {
        let (mut unchecked_meshes, mut unchecked_clips) = (meshes, clips);
        while let [mesh, rest @ ..] = unchecked_meshes {
            let counts_agree = mesh.bone_count as usize == skeleton.bone_count()
                && mesh.morph_count as usize == skeleton.morph_count;
            assert!(counts_agree, "a mesh is for another skeleton");
            unchecked_meshes = rest;
        }
        while let [clip, rest @ ..] = unchecked_clips {
            assert!(clip.fits(skeleton), "a clip is for another skeleton");
            unchecked_clips = rest;
        }
        Self { skeleton, meshes, clips, masks: &[], humanoid: None }
    }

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

    /// The first of its meshes' materials with exactly this name.
    #[must_use]
    pub fn material(&self, name: &str) -> Option<&'a Material<'a>> {
        let submeshes = self.meshes.iter().flat_map(|mesh| mesh.submeshes());
        submeshes.map(|submesh| submesh.material()).find(|material| material.name() == name)
    }

    /// Its manifest's masks, with their names.
    #[must_use]
    pub const fn masks(&self) -> &'a [(&'a str, Mask<'a>)] {
        self.masks
    }

    /// The mask with exactly this name.
    #[must_use]
    pub fn mask(&self, name: &str) -> Option<Mask<'a>> {
        self.masks.iter().find_map(|&(its_name, mask)| (its_name == name).then_some(mask))
    }

    /// Its humanoid map. A generated model has one if it was converted with `emit_humanoid`, and a
    /// loaded one whenever its skeleton is humanoid.
    #[must_use]
    pub const fn humanoid(&self) -> Option<Humanoid<'a>> {
        self.humanoid
    }
}
