//! A frame's objects on the GPU, ready for any pass to draw.

mod batch;

use glam::{Mat4, UVec2, Vec3};
use skin_runtime::{Bounds, Skeleton};
use wgpu::{TextureFormat, TextureView};

pub use batch::{Batch, Member, Surface};

use crate::drawable::Drawable;
use crate::frame::Looks;
use crate::pass::Passes;
use crate::texture::DEPTH_ONLY;
use crate::{Camera, Frame, Gpu, Look};

/// The near plane's distance, as a fraction of the camera target's.
pub const NEAR: f32 = 0.02;

pub struct Scene<'a> {
    pub gpu: &'a Gpu,
    pub frame: &'a Frame<'a>,
    pub clip_from_world: Mat4,
    /// A placeholder until the shadow pass has run.
    pub shadow_map: TextureView,
    /// The solid surfaces' depth, at one sample a pixel. A placeholder until they are drawn.
    pub depth: TextureView,
    pub batches: Vec<Batch<'a>>,
    pub lightmap: TextureView,
}

impl<'a> Scene<'a> {
    /// `bone_heat` gives the value that [`Look::Weights`] shows for each bone.
    pub fn upload(
        passes: &mut Passes<'a>,
        frame: &'a Frame<'a>,
        bone_heat: impl Fn(&Skeleton<'_>) -> Vec<f32>,
    ) -> Self {
        let (gpu, looks) = (passes.gpu, Looks::of(&frame.looks));
        let mut groups: Vec<(&Drawable, Vec<Member<'_>>)> = Vec::new();
        for object in &frame.objects {
            let member = Member::new(object, looks);
            match groups.iter_mut().rfind(|(drawable, _)| std::ptr::eq(*drawable, object.drawable))
            {
                Some((_, members)) => members.push(member),
                None => groups.push((object.drawable, vec![member])),
            }
        }
        let batches = groups
            .into_iter()
            .map(|(drawable, members)| Batch::upload(gpu, drawable, members, &bone_heat));
        let blank = passes.target("blank", UVec2::ONE, TextureFormat::R8Unorm);
        Self {
            gpu,
            frame,
            clip_from_world: clip_from_world(&frame.camera, passes.size),
            shadow_map: passes.target("no shadow", UVec2::ONE, DEPTH_ONLY),
            depth: blank.clone(),
            batches: batches.collect(),
            lightmap: frame.lightmap.map_or(blank, |lightmap| lightmap.view.clone()),
        }
    }

    pub fn members_with(&self, look: Look) -> impl Iterator<Item = &Member<'a>> {
        self.batches
            .iter()
            .flat_map(|batch| &batch.members)
            .filter(move |member| member.looks.has(look))
    }

    /// The members that have a wanted surface.
    fn members(
        &self,
        wanted: impl Fn(Surface) -> bool + Copy,
    ) -> impl Iterator<Item = &Member<'a>> {
        self.batches.iter().flat_map(move |batch| {
            batch.members.iter().filter(move |member| batch.surfaces(member).any(wanted))
        })
    }

    pub fn any(&self, wanted: impl Fn(Surface) -> bool + Copy) -> bool {
        self.members(wanted).next().is_some()
    }

    /// The least and greatest of `axis · point` over the members that have a wanted surface.
    pub fn span(&self, axis: Vec3, wanted: impl Fn(Surface) -> bool + Copy) -> Option<[f32; 2]> {
        let along = |Bounds { min, max }| {
            let (a, b) = (Vec3::from(min) * axis, Vec3::from(max) * axis);
            [a.min(b).element_sum(), a.max(b).element_sum()]
        };
        let spans = self.members(wanted).map(|member| along(member.bounds));
        spans
            .filter(|[low, high]| (high - low).is_finite())
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }
}

/// A view matrix that stays valid when looking straight up or down.
pub fn look_along(eye: Vec3, forward: Vec3) -> Mat4 {
    let up = if forward.y.abs() > 0.9999 { Vec3::NEG_Z } else { Vec3::Y };
    glam::camera::rh::view::look_to_mat4(eye, forward, up)
}

fn clip_from_world(camera: &Camera, size: UVec2) -> Mat4 {
    let aspect = size.x as f32 / size.y as f32;
    let vertical = 2.0 * ((camera.field_of_view / 2.0).tan() / aspect.min(1.0)).atan();
    let near = camera.distance() * NEAR;
    glam::camera::rh::proj::directx::perspective_infinite_reverse(vertical, aspect, near)
        * look_along(camera.eye.into(), camera.forward())
}
