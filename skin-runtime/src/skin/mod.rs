//! Skinning on the CPU.

mod dual;
mod linear;

use glam::Vec3;

use crate::check_len;
use crate::{Mesh, Vertex};

impl Mesh<'_> {
    #[track_caller]
    fn check_buffers(&self, bones: usize, morph_weights: &[f32], out: usize) {
        check_len("bones", bones, self.bone_count as usize);
        check_len("skinned vertices", out, self.vertex_count());
        if self.has_morphs() {
            check_len("morph weights", morph_weights.len(), self.morph_count as usize);
        }
    }

    /// A vertex with the morphs added. Its normal is no longer of unit length.
    #[inline]
    pub(crate) fn morphed(&self, index: usize, morph_weights: &[f32]) -> Vertex {
        let mut vertex = self.vertices()[index];
        if self.has_morphs() {
            for delta in self.morph_deltas(index) {
                let weight = morph_weights[delta.morph as usize];
                vertex.position =
                    (Vec3::from(vertex.position) + Vec3::from(delta.position) * weight).into();
                vertex.normal =
                    (Vec3::from(vertex.normal) + Vec3::from(delta.normal) * weight).into();
            }
        }
        vertex
    }

    /// Every bone of a vertex, with its weight.
    fn weighted_bones(&self, index: usize) -> impl Iterator<Item = (usize, f32)> {
        let extra = self.extra_influences().map(|extra| extra[index]);
        let sets = [self.vertices()[index].influences].into_iter().chain(extra);
        sets.flat_map(|set| set.bones.map(usize::from).into_iter().zip(set.weights()))
    }
}
