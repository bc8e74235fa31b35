//! One table of bones for all of a model's meshes.

use std::path::Path;

use glam::{DAffine3, Vec3};
use skin_runtime::BoneMatrix;

use crate::diagnostic::Location;
use crate::scene::{Bind, Influence, Mesh, Scene};
use crate::{Error, limits};

/// Bone `i` is joint `i` with its first inverse bind matrix. Any other binds that move a vertex
/// come after those.
#[derive(Debug)]
pub struct Bones {
    pub binds: Vec<Bind>,
    /// For each mesh, the bone of each of its binds.
    pub of_binds: Vec<Vec<u16>>,
}

impl Bones {
    /// Moves a rigid mesh's vertices into its joint's bind space, so that a prop needs no bone of its own.
    pub fn gather(scene: &mut Scene, model: &Path) -> Result<Self, Error> {
        let count = scene.joints.len();
        let mut first: Vec<Option<DAffine3>> = vec![None; count];
        let (skinned, rigid): (Vec<&Mesh>, Vec<&Mesh>) =
            scene.meshes.iter().partition(|mesh| mesh.binds.len() > 1);
        for bind in skinned.into_iter().chain(rigid).flat_map(|mesh| &mesh.binds) {
            if let Some(joint) = bind.joint {
                first[joint].get_or_insert(bind.inverse_bind);
            }
        }
        let bind = |(joint, first): (usize, Option<_>)| Bind {
            joint: Some(joint),
            inverse_bind: first.unwrap_or_default(),
        };
        let mut bones =
            Self { binds: first.into_iter().enumerate().map(bind).collect(), of_binds: Vec::new() };

        // The bones of each joint. The last list has the bones with no joint.
        let mut on_joint: Vec<Vec<usize>> =
            (0..count).map(|joint| vec![joint]).chain([vec![]]).collect();
        for mesh in &mut scene.meshes {
            if let [Bind { joint: Some(joint), .. }] = mesh.binds[..] {
                rebase(mesh, bones.binds[joint].inverse_bind);
            }
            let mut of_binds = vec![None; mesh.binds.len()];
            for influence in &mesh.influences {
                let bind = mesh.binds[influence.bind as usize];
                of_binds[influence.bind as usize].get_or_insert_with(|| {
                    let known = &mut on_joint[bind.joint.unwrap_or(count)];
                    let same = |&bone: &usize| {
                        is_same(&bones.binds[bone].inverse_bind, &bind.inverse_bind)
                    };
                    known.iter().copied().find(same).unwrap_or_else(|| {
                        known.push(bones.binds.len());
                        bones.binds.push(bind);
                        bones.binds.len() - 1
                    })
                });
            }
            if bones.binds.len() > limits::JOINTS {
                let cause = format!(
                    "its skins need more than {} bone matrices, which is the limit",
                    limits::JOINTS
                );
                return Err(Error::new(Location::file(model), cause));
            }
            bones
                .of_binds
                .push(of_binds.into_iter().map(|bone| bone.unwrap_or(0) as u16).collect());
        }
        Ok(bones)
    }

    /// The bone matrices for joints at these model-space transforms.
    pub fn matrices(&self, world: &[DAffine3]) -> Vec<BoneMatrix> {
        let matrix = |bind: &Bind| {
            bind.joint.map_or(bind.inverse_bind, |joint| world[joint] * bind.inverse_bind)
        };
        self.binds.iter().map(|bind| narrow(&matrix(bind))).collect()
    }
}

pub fn narrow(matrix: &DAffine3) -> BoneMatrix {
    let (m, t) = (&matrix.matrix3, &matrix.translation);
    BoneMatrix::from_rows([
        [m.x_axis.x as f32, m.y_axis.x as f32, m.z_axis.x as f32, t.x as f32],
        [m.x_axis.y as f32, m.y_axis.y as f32, m.z_axis.y as f32, t.y as f32],
        [m.x_axis.z as f32, m.y_axis.z as f32, m.z_axis.z as f32, t.z as f32],
    ])
}

/// Whether skinning with it gives finite positions and valid normals.
pub fn is_playable(bone: &BoneMatrix) -> bool {
    let fits = |&[x, y, z, translation]: &[f32; 4]| {
        x.abs() + y.abs() + z.abs() <= limits::STRETCH
            && translation.abs() <= limits::MAGNITUDE as f32
    };
    let [x, y, z] = &bone.to_rows();
    fits(x) && fits(y) && fits(z)
}

/// The error message for `what`, when one of its bones is not playable.
pub fn overflow(what: &str) -> String {
    let (stretch, distance) = (limits::STRETCH, limits::MAGNITUDE);
    format!("{what} scales the model past the limit of {stretch:e}, or moves it past {distance:e}")
}

/// The inverse, unless the matrix is so nearly singular that using it would cost precision.
pub fn stable_inverse(matrix: &DAffine3) -> Option<DAffine3> {
    (matrix.matrix3.determinant().abs() > 1e-3 * largest_scale(matrix).powi(3))
        .then(|| matrix.inverse())
}

pub fn largest_scale(matrix: &DAffine3) -> f64 {
    let m = &matrix.matrix3;
    m.x_axis.length().max(m.y_axis.length()).max(m.z_axis.length())
}

/// An upper bound on how much a bone scales any vector. It is exact if the bone has no shear.
pub fn stretch(bone: &BoneMatrix) -> f32 {
    let [a, b, c] = &bone.to_rows();
    let dot = |i: usize, j: usize| (a[i] * a[j] + b[i] * b[j] + c[i] * c[j]).abs();
    let (xy, xz, yz) = (dot(0, 1), dot(0, 2), dot(1, 2));
    (dot(0, 0) + xy + xz).max(dot(1, 1) + xy + yz).max(dot(2, 2) + xz + yz).sqrt()
}

/// Equal but for the last digit that a file prints.
fn is_same(a: &DAffine3, b: &DAffine3) -> bool {
    a.matrix3.abs_diff_eq(b.matrix3, 1e-6 * largest_scale(a))
        && a.translation.abs_diff_eq(b.translation, 1e-6 * a.translation.length())
}

/// Changes a rigid mesh's inverse bind matrix, and moves its vertices so that it looks the same in
/// every pose.
fn rebase(mesh: &mut Mesh, inverse_bind: DAffine3) {
    if is_same(&mesh.binds[0].inverse_bind, &inverse_bind) {
        return;
    }
    let Some(change) =
        stable_inverse(&inverse_bind).map(|inverse| inverse * mesh.binds[0].inverse_bind)
    else {
        return;
    };
    let Some(normals) = stable_inverse(&change).map(|inverse| inverse.matrix3.transpose()) else {
        return;
    };
    let wide = |v: [f32; 3]| Vec3::from(v).as_dvec3();
    for delta in mesh.morphs.iter_mut().flat_map(|morph| &mut morph.deltas) {
        let length = (normals * wide(mesh.normals[delta.vertex as usize])).length();
        delta.position = change.transform_vector3(wide(delta.position)).as_vec3().into();
        delta.normal = (normals * wide(delta.normal) / length).as_vec3().into();
    }
    for (position, normal) in mesh.positions.iter_mut().zip(&mut mesh.normals) {
        *position = change.transform_point3(wide(*position)).as_vec3().into();
        *normal = (normals * wide(*normal)).normalize().as_vec3().into();
    }
    mesh.transform_tangents(change.matrix3);
    if change.matrix3.determinant() < 0.0 {
        mesh.submeshes
            .iter_mut()
            .flat_map(|part| &mut part.triangles)
            .for_each(|triangle| triangle.swap(1, 2));
    }
    mesh.binds[0].inverse_bind = inverse_bind;
}

/// Skins a point, with the weights normalised to sum to 1.
pub fn skin(
    position: [f32; 3],
    influences: &[Influence],
    of_binds: &[u16],
    bones: &[BoneMatrix],
) -> Vec3 {
    let (mut sum, mut total) = (Vec3::ZERO, 0.0);
    for influence in influences {
        sum += Vec3::from(
            bones[usize::from(of_binds[influence.bind as usize])].transform_point(position),
        ) * influence.weight;
        total += influence.weight;
    }
    sum / total
}
