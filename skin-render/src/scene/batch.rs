//! The objects of one shape, which share their draw calls.

use std::sync::{MutexGuard, PoisonError};

use bytemuck::{Pod, Zeroable};
use glam::Mat4;
use skin_runtime::wgpu_31::Characters;
use skin_runtime::{BoneMatrix, Bounds, Mask};

use crate::looks::{Looks, weights};
use crate::pipeline::{Faces, Source, Stage};
use crate::shape::{Alpha, Shape, Triangles};
use crate::{Gpu, Look, Object};

/// An object, and what follows from it.
pub struct Member<'a> {
    pub object: &'a Object<'a>,
    pub looks: Looks,
    /// In the world.
    pub bounds: Bounds,
    bones: Vec<BoneMatrix>,
    mirrored: bool,
}

impl<'a> Member<'a> {
    pub fn new(object: &'a Object<'a>, frame: Looks) -> Self {
        let (mut bones, mut bounds) = (Vec::new(), object.shape.bounds);
        if let Some(pose) = object.pose {
            bones.resize(pose.skeleton().bone_count(), BoneMatrix::IDENTITY);
            pose.bone_matrices(&mut bones);
            bounds = pose.skeleton().bounds(&bones);
        }
        let mirrored = Mat4::from_cols_array_2d(&object.placement.to_cols()).determinant() < 0.0;
        Self {
            object,
            looks: object.looks(frame),
            bounds: bounds.transformed(object.placement),
            bones,
            mirrored,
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
    characters: MutexGuard<'a, Option<Characters>>,
    group: wgpu::BindGroup,
}

impl<'a> Batch<'a> {
    /// `members` all have `shape`.
    pub fn upload(gpu: &Gpu, shape: &'a Shape, members: Vec<Member<'a>>, mask: &Mask<'_>) -> Self {
        let mut characters = shape.characters.lock().unwrap_or_else(PoisonError::into_inner);
        let mut heat = Vec::new();
        if let Some(first) = members[0].object.pose {
            let characters = characters
                .get_or_insert_with(|| Characters::new(&gpu.layouts.skinning, first.skeleton()));
            for Member { object, bones, .. } in &members {
                characters.push_bones(
                    bones,
                    object.pose.unwrap_or(first).morph_weights(),
                    object.placement,
                );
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
        Self { shape, members, characters, group }
    }

    /// Each surface of one member.
    pub fn surfaces(&self, member: &Member<'_>) -> impl Iterator<Item = Surface> {
        let (looks, alpha) = (member.looks, member.alpha());
        let materials = self.shape.parts.iter().map(|part| &part.material);
        materials.map(move |material| Surface {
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
            (member.looks, member.alpha(), member.mirrored, member.object.level)
        };
        let mut run = 0..0;
        for alike in self.members.chunk_by(|a, b| kind(a) == kind(b)) {
            run = run.end..run.end + alike.len();
            let parts = self.shape.parts.iter().zip(self.surfaces(&alike[0]));
            for (part, _) in parts.filter(|&(_, surface)| wanted(surface)) {
                let faces =
                    Faces { mirrored: alike[0].mirrored, double_sided: part.material.double_sided };
                pass.set_bind_group(2, &part.material.group, &[]);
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
