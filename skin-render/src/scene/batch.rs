//! The objects of one drawable, which share their draw calls.

use std::collections::HashMap;
use std::sync::{MutexGuard, PoisonError};

use bytemuck::{Pod, Zeroable};
use glam::Mat4;
use skin_runtime::wgpu_31::Characters;
use skin_runtime::{BoneMatrix, Bounds, Skeleton};

use crate::drawable::{Alpha, Drawable, Material, Part, Triangles};
use crate::frame::Looks;
use crate::pipeline::{Faces, Source};
use crate::{Gpu, Look, Object};

/// An object in a batch, with its resolved looks and bounds.
pub struct Member<'a> {
    pub object: &'a Object<'a>,
    pub looks: Looks,
    /// In world space.
    pub bounds: Bounds,
    mirrored: bool,
    /// An index into its batch's sets of materials.
    materials: usize,
}

impl<'a> Member<'a> {
    pub fn new(object: &'a Object<'a>, frame: Looks) -> Self {
        let mut bounds = object.drawable.bounds;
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
        if self.looks.has(Look::Ghost) {
            Alpha::Transparent
        } else {
            Alpha::of(self.object.tint[3])
        }
    }
}

/// The properties by which a pass filters the parts that it draws.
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
    pub drawable: &'a Drawable,
    pub members: Vec<Member<'a>>,
    /// Each set has a material for each part. There is one set, unless clips animate a material.
    materials: Vec<Vec<Material>>,
    characters: MutexGuard<'a, Option<Characters>>,
    group: wgpu::BindGroup,
}

impl<'a> Batch<'a> {
    /// `members` all have `drawable`.
    pub fn upload(
        gpu: &Gpu,
        drawable: &'a Drawable,
        mut members: Vec<Member<'a>>,
        bone_heat: impl Fn(&Skeleton<'_>) -> Vec<f32>,
    ) -> Self {
        let materials = bind_materials(gpu, drawable, &mut members);
        let mut characters = drawable.characters.lock().unwrap_or_else(PoisonError::into_inner);
        let mut heat = Vec::new();
        if let Some(first) = members[0].object.pose {
            let characters = characters
                .get_or_insert_with(|| Characters::new(&gpu.layouts.skinning, first.skeleton()));
            for Member { object, .. } in &members {
                characters.push(object.pose.unwrap_or(first), object.placement);
            }
            characters.upload();
            if members.iter().any(|member| member.looks.has(Look::Weights)) {
                heat = bone_heat(first.skeleton());
            }
        }
        let instance = |&Member { object, looks, .. }: &Member<'_>| Instance {
            placement: object.placement,
            tint: object.tint,
            looks: [looks.0; 4],
        };
        let instances = gpu.table(&members.iter().map(instance).collect::<Vec<_>>());
        let group = gpu.bind(&gpu.layouts.drawable, &[(0, &instances), (1, &gpu.table(&heat))]);
        Self { drawable, members, materials, characters, group }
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
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: impl Fn(Source, Faces) -> wgpu::RenderPipeline,
        wanted: &dyn Fn(Surface) -> bool,
    ) {
        pass.set_bind_group(1, &self.group, &[]);
        let draw_key = |member: &Member<'_>| {
            (member.looks, member.alpha(), member.mirrored, member.object.lod, member.materials)
        };
        let mut run = 0..0;
        for alike in self.members.chunk_by(|a, b| draw_key(a) == draw_key(b)) {
            run = run.end..run.end + alike.len();
            let parts = self
                .drawable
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
                        pass.set_pipeline(&pipeline(Source::Character, faces));
                        let mesh = mesh.at_level(alike[0].object.lod);
                        characters.draw_submesh(pass, &mesh, *submesh, run.clone());
                    }
                    (Triangles::Skinned { .. }, None) => {
                        unreachable!("a character is added with a pose")
                    }
                    (Triangles::Rigid { vertices, count }, _) => {
                        pass.set_pipeline(&pipeline(Source::Prop, faces));
                        pass.set_vertex_buffer(0, vertices.slice(..));
                        pass.draw(0..*count, run.start as u32..run.end as u32);
                    }
                }
            }
        }
    }
}

/// One set of materials for each distinct set of values that the members' poses give them.
fn bind_materials(
    gpu: &Gpu,
    drawable: &Drawable,
    members: &mut [Member<'_>],
) -> Vec<Vec<Material>> {
    let (mut sets, mut known) = (Vec::new(), HashMap::new());
    for member in members {
        let posed = |part: &Part| {
            let ((descriptor, source), pose) = part.animation.as_ref().zip(member.object.pose)?;
            Some(descriptor.clone().with_values(&source.at(pose)))
        };
        let key: Vec<_> =
            drawable.parts.iter().filter_map(posed).map(|descriptor| descriptor.bytes()).collect();
        member.materials = *known.entry(key).or_insert_with(|| {
            let bind = |part: &Part| {
                posed(part).map_or_else(|| part.material.clone(), |descriptor| descriptor.bind(gpu))
            };
            sets.push(drawable.parts.iter().map(bind).collect());
            sets.len() - 1
        });
    }
    sets
}
