//! Checks that the renderer would draw both crowds alike.

use bevy::mesh::VertexAttributeValues::{Float32x4, Uint16x4};
use bevy::mesh::skinning::SkinnedMesh;
use bevy::pbr::SkinUniforms;
use bevy::prelude::*;
use bevy::render::RenderApp;

use crate::crowds::{COUNT, Crowd, descendants};

/// How far any vertex of a few members is from the nearest one of the other crowd's, as a share of
/// the member's size. The two order their vertices differently.
pub fn distance(crowds: [&Crowd; 2]) -> f32 {
    let of_member = |member| {
        let [ours, bevys] = crowds.map(|crowd| vertices(crowd, member));
        assert!(!ours.is_empty() && !bevys.is_empty(), "the model has no meshes");
        let (low, high) =
            (ours.iter().copied().reduce(Vec3::min), ours.iter().copied().reduce(Vec3::max));
        let size = low.unwrap().distance(high.unwrap());
        assert!(size.is_normal(), "the vertices have collapsed to a point");
        farthest(&ours, &bevys).max(farthest(&bevys, &ours)) / size
    };
    [0, COUNT / 3, COUNT - 1].map(of_member).into_iter().max_by(f32::total_cmp).unwrap()
}

fn farthest(from: &[Vec3], to: &[Vec3]) -> f32 {
    let nearest = |point: &Vec3| {
        to.iter().map(|other| point.distance_squared(*other)).fold(f32::INFINITY, f32::min)
    };
    from.iter().map(nearest).fold(0.0, f32::max).sqrt()
}

/// In the world, by the matrices that were extracted.
fn vertices(crowd: &Crowd, member: usize) -> Vec<Vec3> {
    let world = crowd.app.world();
    let skins = crowd.app.sub_app(RenderApp).world().resource::<SkinUniforms>();
    let mut vertices = Vec::new();
    for entity in descendants(world, crowd.members[member]) {
        let Some(mesh) = world.get::<Mesh3d>(entity) else { continue };
        let mesh = world.resource::<Assets<Mesh>>().get(mesh).unwrap();
        let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
        let is_skinned = world.get::<SkinnedMesh>(entity).is_some();
        assert_eq!(
            skins.skin_index(entity.into()).is_some(),
            is_skinned,
            "a skin was not extracted"
        );
        let matrix = |vertex: usize| match (
            skins.skin_index(entity.into()),
            mesh.attribute(Mesh::ATTRIBUTE_JOINT_INDEX),
            mesh.attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT),
        ) {
            (Some(first), Some(Uint16x4(joints)), Some(Float32x4(weights))) => {
                let bones = &skins.current_staging_buffer[first as usize..];
                let pairs = joints[vertex].into_iter().zip(weights[vertex]);
                pairs.map(|(joint, weight)| bones[usize::from(joint)] * weight).sum()
            }
            _ => world.get::<GlobalTransform>(entity).unwrap().to_matrix(),
        };
        let placed = |(vertex, &position): (usize, &[f32; 3])| {
            (matrix(vertex) * Vec3::from(position).extend(1.0)).truncate()
        };
        vertices.extend(positions.iter().enumerate().map(placed));
    }
    vertices
}
