//! The objects of one shape, which share their draw calls.

use std::collections::HashMap;
use std::sync::{MutexGuard, PoisonError};

use bytemuck::{Pod, Zeroable};
use glam::Mat4;
use skin_runtime::wgpu_31::Characters;
use skin_runtime::{BoneMatrix, Bounds, Mask};

use crate::looks::{Looks, weights};
use crate::pipeline::{Faces, Source, Stage};
use crate::shape::{Alpha, Material, Part, Shape, Triangles};
use crate::{Gpu, Look, Object};

/// An object, and what follows from it.
pub struct Member<'a> {
    pub object: &'a Object<'a>,
    pub looks: Looks,
    /// In the world.
    pub bounds: Bounds,
    mirrored: bool,
    /// An index into its batch's sets of materials.
    materials: usize,
}

impl<'a> Member<'a> {
    pub fn new(object: &'a Object<'a>, frame: Looks) -> Self {
        let mut bounds = object.shape.bounds;
        if let Some(pose) = object.pose {
            let mut bones = vec![BoneMatrix::IDENTITY; pose.skeleton().bone_count()];
            pose.bone_matrices(&mut bones);
            bounds = pose.skeleton().bounds(&bones);
        }
        let mirrored = Mat4::from_cols_array_2d(&object.placement.to_cols()).determinant() < 0.0;
        Self {
            object,
            looks: object.looks(frame),
            bounds: bounds.transformed(object.placement),
            mirrored,
            materials: 0,
        }
    }

    fn alpha(&self) -> Alpha {
        if self.looks.has(Look::Ghost) { Alpha::Clear } else { Alpha::of(self.object.tint[3]) }
    }
}

/// What a pass knows when it chooses whether to draw some triangles.
#[derive(Clone, Copy)]
pub struct Surface {
    pub looks: Looks,
    pub alpha: Alpha,
    pub emits: bool,
}

/// `Object` in `scene.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Instance {
    placement: BoneMatrix,
    tint: [f32; 4],
    looks: [u32; 4],
}

pub struct Batch<'a> {
    pub shape: &'a Shape,
    pub members: Vec<Member<'a>>,
    /// Sets with one for each part. There is one set, unless clips change a material.
    materials: Vec<Vec<Material>>,
    characters: MutexGuard<'a, Option<Characters>>,
    group: wgpu::BindGroup,
}

impl<'a> Batch<'a> {
    /// `members` all have `shape`.
    pub fn upload(
        gpu: &Gpu,
        shape: &'a Shape,
        mut members: Vec<Member<'a>>,
        mask: &Mask<'_>,
    ) -> Self {
        let materials = bind_materials(gpu, shape, &mut members);
        let mut characters = shape.characters.lock().unwrap_or_else(PoisonError::into_inner);
        let mut heat = Vec::new();
        if let Some(first) = members[0].object.pose {
            let characters = characters
                .get_or_insert_with(|| Characters::new(&gpu.layouts.skinning, first.skeleton()));
            for Member { object, .. } in &members {
                characters.push(object.pose.unwrap_or(first), object.placement);
            }
            characters.upload();
            if members.iter().any(|member| member.looks.has(Look::Weights)) {
                heat = weights::of_bones(first.skeleton(), mask);
            }
        }
        let instance = |&Member { object, looks, .. }: &Member<'_>| Instance {
            placement: object.placement,
            tint: object.tint,
            looks: [looks.0; 4],
        };
        let instances = gpu.table(&members.iter().map(instance).collect::<Vec<_>>());
        let group = gpu.bind(&gpu.layouts.shape, &[(0, &instances), (1, &gpu.table(&heat))]);
        Self { shape, members, materials, characters, group }
    }

    /// Each surface of one member.
    pub fn surfaces(&self, member: &Member<'_>) -> impl Iterator<Item = Surface> {
        let (looks, alpha) = (member.looks, member.alpha());
        self.materials[member.materials].iter().map(move |material| Surface {
            looks,
            alpha: alpha.max(material.alpha),
            emits: material.emits,
        })
    }

    pub fn draw(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass<'_>,
        stage: &Stage,
        wanted: &dyn Fn(Surface) -> bool,
    ) {
        pass.set_bind_group(1, &self.group, &[]);
        let kind = |member: &Member<'_>| {
            (member.looks, member.alpha(), member.mirrored, member.object.level, member.materials)
        };
        let mut run = 0..0;
        for alike in self.members.chunk_by(|a, b| kind(a) == kind(b)) {
            run = run.end..run.end + alike.len();
            let parts = self
                .shape
                .parts
                .iter()
                .zip(&self.materials[alike[0].materials])
                .zip(self.surfaces(&alike[0]));
            for ((part, material), _) in parts.filter(|&(_, surface)| wanted(surface)) {
                let faces =
                    Faces { mirrored: alike[0].mirrored, double_sided: material.double_sided };
                pass.set_bind_group(2, &material.group, &[]);
                match (&part.triangles, &*self.characters) {
                    (Triangles::Skinned { mesh, submesh }, Some(characters)) => {
                        pass.set_pipeline(&stage.pipeline(gpu, Source::Character, faces));
                        let mesh = mesh.at_level(alike[0].object.level);
                        characters.draw_submesh(pass, &mesh, *submesh, run.clone());
                    }
                    (Triangles::Skinned { .. }, None) => {
                        unreachable!("a character is added with a pose")
                    }
                    (Triangles::Rigid { vertices, count }, _) => {
                        pass.set_pipeline(&stage.pipeline(gpu, Source::Prop, faces));
                        pass.set_vertex_buffer(0, vertices.slice(..));
                        pass.draw(0..*count, run.start as u32..run.end as u32);
                    }
                }
            }
        }
    }
}

/// One set of materials for each different look that the members' poses give them.
fn bind_materials(gpu: &Gpu, shape: &Shape, members: &mut [Member<'_>]) -> Vec<Vec<Material>> {
    let (mut sets, mut known) = (Vec::new(), HashMap::new());
    for member in members {
        let posed = |part: &Part| {
            let ((recipe, source), pose) = part.animation.as_ref().zip(member.object.pose)?;
            Some(recipe.clone().with_values(&source.at(pose)))
        };
        let key: Vec<_> =
            shape.parts.iter().filter_map(posed).map(|recipe| recipe.bytes()).collect();
        member.materials = *known.entry(key).or_insert_with(|| {
            let bind = |part: &Part| {
                posed(part).map_or_else(|| part.material.clone(), |recipe| recipe.bind(gpu))
            };
            sets.push(shape.parts.iter().map(bind).collect());
            sets.len() - 1
        });
    }
    sets
}
