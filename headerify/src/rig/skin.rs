//! A model's vertices at rest, with the joints that move them.

use glam::{DVec3, Vec3};

use crate::scene::{Mesh, Scene};

pub struct Vertex {
    /// In model space.
    pub position: DVec3,
    /// The joint with the greatest weight.
    pub joint: usize,
    /// Whether its mesh is rigid, as a prop is.
    pub is_rigid: bool,
    /// Its total weight on the inner joints.
    pub inner_weight: f64,
}

/// The vertices whose heaviest joint is in a part.
pub fn of_part(scene: &Scene, is_in_part: impl Fn(usize) -> bool) -> Vec<Vertex> {
    with_inner_weight(scene, is_in_part, |_| false)
}

/// The same, with each vertex's weight on the joints that are `is_inner`.
pub fn with_inner_weight(
    scene: &Scene,
    is_in_part: impl Fn(usize) -> bool,
    is_inner: impl Fn(usize) -> bool,
) -> Vec<Vertex> {
    let (rest, mut found) = (scene.rest_in_model_space(), Vec::new());
    let flags = |mesh: &Mesh, test: &dyn Fn(usize) -> bool| -> Vec<bool> {
        mesh.binds.iter().map(|bind| bind.joint.is_some_and(test)).collect()
    };
    for mesh in scene.meshes.iter().filter(|mesh| !mesh.is_hidden) {
        let (in_part, inner) = (flags(mesh, &is_in_part), flags(mesh, &is_inner));
        if !in_part.contains(&true) {
            continue;
        }
        let bones = mesh.binds.iter().map(|bind| {
            bind.joint.map_or(bind.inverse_bind, |joint| rest[joint] * bind.inverse_bind)
        });
        let (bones, is_rigid): (Vec<_>, _) = (bones.collect(), mesh.binds.len() == 1);
        for (vertex, &position) in mesh.positions.iter().enumerate() {
            let influences = mesh.influences_of(vertex);
            let heaviest = influences[0].bind as usize;
            let Some(joint) = mesh.binds[heaviest].joint.filter(|_| in_part[heaviest]) else {
                continue;
            };
            let mut skinned = Vertex { position: DVec3::ZERO, joint, is_rigid, inner_weight: 0.0 };
            for influence in influences {
                let (bind, weight) = (influence.bind as usize, f64::from(influence.weight));
                skinned.position +=
                    bones[bind].transform_point3(Vec3::from(position).as_dvec3()) * weight;
                skinned.inner_weight += if inner[bind] { weight } else { 0.0 };
            }
            found.push(skinned);
        }
    }
    found
}

/// Leaves out the rigid meshes of a part that also has a skin: they are props.
pub fn without_props(mut part: Vec<Vertex>) -> Vec<Vertex> {
    if part.iter().any(|vertex| !vertex.is_rigid) {
        part.retain(|vertex| !vertex.is_rigid);
    }
    part
}
