//! The part of a skin that some joints move.

use glam::{DVec3, Vec3};

use crate::scene::Scene;

pub struct Vertex {
    /// In model space, at rest.
    pub position: DVec3,
    /// How much of it follows the inner joints.
    pub inner_share: f64,
}

/// The vertices that mostly follow the joints of a part, of which some are `inner`.
pub fn following(
    scene: &Scene,
    is_in_part: impl Fn(usize) -> bool,
    is_inner: impl Fn(usize) -> bool,
) -> Vec<Vertex> {
    let (rest, mut found) = (scene.rest_in_model_space(), Vec::new());
    for mesh in &scene.meshes {
        let flags = |test: &dyn Fn(usize) -> bool| -> Vec<bool> {
            mesh.binds.iter().map(|bind| bind.joint.is_some_and(test)).collect()
        };
        let (in_part, inner) = (flags(&is_in_part), flags(&is_inner));
        if !in_part.contains(&true) {
            continue;
        }
        for (vertex, &position) in mesh.positions.iter().enumerate() {
            let influences = mesh.influences_of(vertex);
            if !in_part[influences[0].bind as usize] {
                continue;
            }
            let mut skinned = Vertex { position: DVec3::ZERO, inner_share: 0.0 };
            for influence in influences {
                let (index, weight) = (influence.bind as usize, f64::from(influence.weight));
                let bind = &mesh.binds[index];
                let point = bind.inverse_bind.transform_point3(Vec3::from(position).as_dvec3());
                let point = bind.joint.map_or(point, |joint| rest[joint].transform_point3(point));
                skinned.position += point * weight;
                skinned.inner_share += if inner[index] { weight } else { 0.0 };
            }
            found.push(skinned);
        }
    }
    found
}
