//! A culled crowd for tests, and what its draws give.

use glam::camera::rh::proj::directx::{orthographic, perspective_infinite_reverse};
use glam::camera::rh::view::look_at_mat4;
use glam::{Mat4, Vec3, Vec4};
use skin_runtime::wgpu_31::{Blending, ClipId, CulledCrowd, GpuMesh, Library, MaskId, View};
use skin_runtime::{Mask, Mesh, Model};

use crate::device::Gpu;
use crate::probe::Field;

pub struct Stage<'a> {
    pub gpu: &'a Gpu,
    pub crowd: CulledCrowd,
    /// For each of the model's.
    pub clips: Vec<ClipId>,
    pub meshes: Vec<GpuMesh>,
    /// That of [`branch`].
    pub branch: MaskId,
    pub all: MaskId,
}

/// A mask of some of a model's joints.
pub fn branch(model: &Model<'_>) -> Mask<'static> {
    Mask::subtree(model.skeleton().joints().nth(1).unwrap())
}

impl<'a> Stage<'a> {
    /// With room for two views.
    pub fn new(gpu: &'a Gpu, model: &Model<'_>, blending: Blending) -> Self {
        let mut library = Library::new(model.skeleton());
        let clips = model.clips().iter().map(|clip| library.add_clip(clip)).collect();
        let branch = library.add_mask(&branch(model));
        let all = library.add_mask(&Mask::ALL);
        let meshes: Vec<_> =
            model.meshes().iter().map(|mesh| GpuMesh::new(&gpu.skinning, mesh)).collect();
        let worn: Vec<_> = meshes.iter().collect();
        let crowd = CulledCrowd::with_blending(&gpu.culling, library, &worn, 2, blending);
        Self { gpu, crowd, clips, meshes, branch, all }
    }

    pub fn update(&mut self, views: &[View]) {
        self.gpu.submit(|encoder| self.crowd.update(encoder, views));
    }

    /// For each of the first `count` members, the positions of the first mesh's vertices in one
    /// view. A vertex that is not drawn is zero.
    pub fn capture(&self, view: usize, first_mesh: &Mesh<'_>, count: usize) -> Vec<Vec<Vec4>> {
        let got = self.gpu.capture(Field::Position, first_mesh.vertex_count(), 0..count, |pass| {
            pass.set_pipeline(&self.gpu.probe.culled);
            self.crowd.draw(pass, view, &self.meshes[0]);
        });
        got.chunks(first_mesh.vertex_count()).map(<[_]>::to_vec).collect()
    }
}

pub const SIZE: [u32; 2] = [640, 360];

/// From the origin along -Z, with reversed depth and 1 radian from top to bottom.
pub fn camera() -> Mat4 {
    perspective_infinite_reverse(1.0, SIZE[0] as f32 / SIZE[1] as f32, 0.1)
}

/// A box about `centre`, seen from above and aside.
pub fn sun(centre: Vec3, half: f32) -> Mat4 {
    orthographic(-half, half, -half, half, -half, half)
        * look_at_mat4(centre, centre - Vec3::new(1.0, 2.0, 0.5), Vec3::Y)
}

pub fn view(clip_from_world: Mat4) -> View {
    View::new(clip_from_world.to_cols_array_2d(), SIZE)
}

/// It sees everything near the origin, and allows no error.
pub fn all_seeing() -> View {
    view(sun(Vec3::ZERO, 1000.0)).with_max_error(0.0)
}
