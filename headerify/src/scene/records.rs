//! The parts of a scene that the cache stores, or keys its results by.

use super::{
    Bind, Binding, Clip, Influence, Joint, Mesh, Morph, MorphDelta, RestPose, Scene, Stated,
    Submesh, Track, WeightTrack,
};
use crate::record::{Key, record};

impl Scene {
    /// Adds the skeleton and the meshes to a key.
    pub fn add_body_to(&self, key: Key) -> Key {
        key.with(&self.joints).with(&self.meshes).with(&self.basis).with(&self.stated)
    }
}

record!(Scene { joints, meshes, materials, images, clips, basis, stated });
record!(Stated { roles, faces_backwards, is_motion_capture });
record!(
    enum Binding {
        Own,
        SameRig,
        ByName,
        Humanoid(rest),
        Paired(rest),
    }
);
record!(
    enum RestPose {
        OfClipFile,
        OfNamedRig,
    }
);
record!(Joint { name, parent, rest, is_bone });
record!(Mesh {
    name,
    positions,
    normals,
    uvs,
    second_uvs,
    colors,
    binds,
    influence_starts,
    influences,
    submeshes,
    morphs,
    is_hidden
});
record!(Bind { joint, inverse_bind });
record!(Influence { bind, weight });
record!(Submesh { material, triangles });
record!(Morph { name, default_weight, deltas });
record!(MorphDelta { vertex, position, normal });
record!(Clip { name, file, start, end, tracks, weights, is_leftover, binding, lead_in });
record!(Track { joint, motion });
record!(WeightTrack { mesh, morph, curve });
