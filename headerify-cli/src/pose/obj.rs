//! Skinned meshes as Wavefront OBJ.

use std::fmt;

use skin_runtime::{Model, Pose, SkinnedVertex};

pub struct Obj<'a> {
    pub model: &'a Model<'a>,
    pub pose: &'a Pose<'a>,
    /// Each mesh's vertices.
    pub skinned: &'a [Vec<SkinnedVertex>],
}

impl fmt::Display for Obj<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut first = 1;
        let meshes = self.model.meshes().iter().zip(self.skinned);
        for (mesh, skinned) in meshes.filter(|(mesh, _)| self.pose.shows(mesh)) {
            writeln!(f, "o {}", word(mesh.name()))?;
            for (SkinnedVertex { position: [x, y, z], normal: [i, j, k] }, vertex) in
                skinned.iter().zip(mesh.vertices())
            {
                // OBJ's V axis points up.
                let [u, v] = vertex.uv();
                writeln!(f, "v {x} {y} {z}\nvn {i} {j} {k}\nvt {u} {}", 1.0 - v)?;
            }
            let indices: Vec<usize> =
                mesh.indices().iter().map(|index| first + index as usize).collect();
            for submesh in mesh.submeshes() {
                writeln!(f, "usemtl {}", word(submesh.material().name()))?;
                let part = submesh.indices();
                for [a, b, c] in indices[part.start as usize..part.end as usize].as_chunks().0 {
                    writeln!(f, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}")?;
                }
            }
            first += skinned.len();
        }
        Ok(())
    }
}

/// OBJ has no quoting, so a name must hold no space, line end, comment sign or continuation.
fn word(name: &str) -> String {
    let safe = |c: char| if c.is_alphanumeric() || "-.:".contains(c) { c } else { '_' };
    if name.is_empty() { "_".to_owned() } else { name.chars().map(safe).collect() }
}
