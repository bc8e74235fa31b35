//! Checks what a [`Scene`] guarantees. A failure is a reader's bug, never bad input.

use std::collections::HashSet;

use glam::Vec3;

use super::{Clip, CurveTrack, KeySide, Material, Mesh, Scene, Target};
use crate::limits;

impl Scene {
    /// Takes time in proportion to the scene's size.
    ///
    /// # Panics
    ///
    /// If a guarantee does not hold.
    pub fn assert_invariants(&self) {
        assert!((1..=limits::JOINTS).contains(&self.joints.len()));
        let mut path = Vec::new();
        for (index, joint) in self.joints.iter().enumerate() {
            while path.last().copied() != joint.parent {
                assert!(path.pop().is_some(), "joints are in depth-first order");
            }
            path.push(index);
            assert!(joint.rest.as_affine3a().is_finite());
        }
        let vertices: usize = self.meshes.iter().map(|mesh| mesh.positions.len()).sum();
        assert!(vertices <= limits::VERTICES);
        for mesh in &self.meshes {
            assert_vertices(mesh);
            self.assert_skin(mesh);
            self.assert_submeshes(mesh);
        }
        self.materials.iter().for_each(|material| self.assert_material(material));
        self.clips.iter().for_each(|clip| self.assert_clip(clip));
    }

    fn assert_skin(&self, mesh: &Mesh) {
        for bind in &mesh.binds {
            assert!(bind.joint.is_none_or(|joint| joint < self.joints.len()));
            assert!(bind.inverse_bind.as_affine3a().is_finite());
        }
        assert_eq!(mesh.influence_starts.len(), mesh.positions.len() + 1);
        let mut last_user = vec![usize::MAX; mesh.binds.len()];
        for vertex in 0..mesh.positions.len() {
            let run = mesh.influences_of(vertex);
            assert!(run.is_sorted_by(|a, b| a.weight >= b.weight));
            let mut sum = 0.0;
            for influence in run {
                assert!(influence.weight > 0.0);
                let user = std::mem::replace(&mut last_user[influence.bind as usize], vertex);
                assert_ne!(user, vertex, "a vertex names no bind twice");
                sum += f64::from(influence.weight);
            }
            assert!((sum - 1.0).abs() < 1e-5, "weights sum to 1");
        }
    }

    fn assert_submeshes(&self, mesh: &Mesh) {
        assert!(!mesh.submeshes.is_empty());
        let mut materials = HashSet::new();
        for submesh in &mesh.submeshes {
            assert!(submesh.material < self.materials.len() && materials.insert(submesh.material));
            let highest = submesh.triangles.as_flattened().iter().max();
            assert!(highest.is_some_and(|&index| (index as usize) < mesh.positions.len()));
        }
    }

    fn assert_material(&self, m: &Material) {
        assert!(finite(&[m.ambient, m.diffuse, m.specular, m.emission]) && m.shininess.is_finite());
        assert!((0.0..=1.0).contains(&m.opacity));
        let fractions = [m.metallic, m.roughness, m.occlusion_strength];
        assert!(fractions.iter().all(|fraction| (0.0..=1.0).contains(fraction)));
        assert!(finite(&[m.base_color]) && m.normal_scale.is_finite());
        for (_, map) in m.maps.iter() {
            assert!(map.image < self.images.len() && map.uv_set < 2 && map.transform.is_finite());
        }
    }

    fn assert_clip(&self, clip: &Clip) {
        assert!((0.0..=limits::CLIP_SECONDS).contains(&(clip.end - clip.start)));
        assert!(clip.tracks.is_sorted_by(|a, b| a.joint < b.joint));
        for track in &clip.tracks {
            assert!(track.joint < self.joints.len());
            for time in [clip.start, clip.start.midpoint(clip.end), clip.end] {
                assert!(track.motion.at(time, KeySide::After).as_affine3a().is_finite());
            }
        }
        for CurveTrack { target, curve } in &clip.curves {
            assert!(curve.bound() <= limits::MAGNITUDE && curve.times().is_sorted());
            match *target {
                Target::Visibility(mesh) => assert!(mesh < self.meshes.len()),
                Target::Material(material, _) => assert!(material < self.materials.len()),
                Target::Game(_) | Target::Expression(_) => {}
            }
        }
        let mut morphs = HashSet::new();
        for track in &clip.weights {
            assert!(track.morph < self.meshes[track.mesh].morphs.len());
            assert!(morphs.insert((track.mesh, track.morph)));
            assert!(track.curve.bound() <= limits::MAGNITUDE && track.curve.times().is_sorted());
        }
    }
}

fn finite<const N: usize>(rows: &[[f32; N]]) -> bool {
    rows.as_flattened().iter().all(|number| number.is_finite())
}

fn assert_vertices(mesh: &Mesh) {
    let count = mesh.positions.len();
    assert_eq!(mesh.normals.len(), count);
    for optional in [mesh.uvs.len(), mesh.second_uvs.len(), mesh.colors.len(), mesh.tangents.len()]
    {
        assert!(optional == 0 || optional == count);
    }
    assert!(finite(&mesh.positions) && finite(&mesh.uvs) && finite(&mesh.second_uvs));
    assert!(mesh.normals.iter().all(|&normal| Vec3::from(normal).is_normalized()));
    assert!(mesh.colors.as_flattened().iter().all(|part| (0.0..=1.0).contains(part)));
    for morph in &mesh.morphs {
        assert!(morph.default_weight.is_finite());
        assert!(morph.deltas.is_sorted_by(|a, b| a.vertex < b.vertex));
        for delta in &morph.deltas {
            assert!((delta.vertex as usize) < count && finite(&[delta.position, delta.normal]));
        }
    }
}
