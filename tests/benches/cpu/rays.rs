//! Ray casts, beside making the pose and skinning the mesh that they are cast at.

use std::hint::black_box;

use glam::Vec3;
use skin_runtime::{BoneMatrix, Mask, Mesh, Model, Pose, Ray, SkinnedVertex, Transform};

use crate::race::race;

const RAYS: usize = 200;

/// Every ray is aimed at a vertex, so nearly all hit.
pub fn run(model: &Model, pose: &Pose, mesh: &Mesh) {
    let ([.., base, layer] | [base @ layer]) = model.clips() else { return };
    let (mut bones, mut out) = (
        vec![BoneMatrix::IDENTITY; pose.skeleton().bone_count()],
        vec![SkinnedVertex::default(); mesh.vertex_count()],
    );
    pose.bone_matrices(&mut bones);
    mesh.skin(&bones, pose.morph_weights(), &mut out);
    let mut random = fastrand::Rng::with_seed(1);
    let ray = |_| {
        let direction = Vec3::from([(); 3].map(|()| random.f32() - 0.5));
        Ray {
            origin: (Vec3::from(out[random.usize(..out.len())].position)
                - direction.normalize() * 20.0)
                .into(),
            direction: direction.into(),
        }
    };
    let (rays, mut other, mut other_bones): (Vec<_>, _, _) =
        ((0..RAYS).map(ray).collect(), Pose::new(model.skeleton()), bones.clone());
    let [shapes, posing, triangles, skinning] = race([
        &mut |_| rays.iter().for_each(|&ray| _ = black_box(pose.raycast(Transform::IDENTITY, ray))),
        &mut |_| {
            for time in (0..RAYS).map(|index| index as f32 * 0.003) {
                other.sample(base, time);
                other.layer(layer, time, &Mask::ALL, 0.8);
                other.bone_matrices(black_box(&mut other_bones));
            }
        },
        &mut |_| {
            rays.iter().for_each(|&ray| {
                _ = black_box(pose.raycast_meshes(Transform::IDENTITY, ray, &[mesh], &bones))
            })
        },
        &mut |_| {
            (0..RAYS / 10)
                .for_each(|_| mesh.skin(&bones, pose.morph_weights(), black_box(&mut out)))
        },
    ]);
    println!("\nA ray");
    println!(
        "  at the shapes     {:.0} ns; {:.2} of a pose",
        shapes / RAYS as f64,
        shapes / posing
    );
    println!(
        "  at the triangles  {:.0} ns; {:.3} of skinning the mesh",
        triangles / RAYS as f64,
        triangles / skinning / 10.0
    );
}
