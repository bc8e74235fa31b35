//! What a game's pipelines need in order to skin.

use std::format;
use std::string::String;
use std::sync::{Arc, OnceLock};

use wgpu::util::DeviceExt;

use super::support;
use super::table::{Table, buffer_binding, max_bytes, table_binding};
use crate::Vertex;
use crate::gpu::Backing;

/// Skinning on one device: the WGSL and the layouts for your pipelines. Clones are cheap.
///
/// On a device with no storage buffers or compute shaders, such as WebGL2, it keeps its data in
/// textures. Your code and shaders stay the same.
///
/// # WGSL
///
/// ```wgsl
/// @vertex
/// fn vertex(in: SkinInput) -> @builtin(position) vec4f {
///     return camera * vec4(skin(in).position, 1.0);
/// }
/// ```
///
/// | item | what it is |
/// |---|---|
/// | `SkinInput` | The vertex before skinning, at locations 0 to 4: `position`, `normal`, `uv`, `bones`, `weights`. `vertex` is its index, and `character` the character's. |
/// | `SkinVertex` | `position`, `normal`, `tangent`, `uv`, `second_uv` and `color`. For a mesh without them, the tangent is zero, the second UV is the first, and the colour is white. |
/// | `skin(in) -> SkinVertex` | Morphed, skinned and placed in the world. |
/// | `skin_in_model_space(in) -> SkinVertex` | The same, but not placed. |
/// | `skin_placement(in.character) -> mat3x4f` | Multiplies from the right: `vec4(p, 1.0) * placement`. |
/// | `skin_member(in.character) -> u32` | The same number, in a way that also holds in a [`Culling`](super::Culling)'s shaders. |
/// | `skin_extra_influences(in) -> SkinInfluences` | The fifth to eighth `bones` and `weights`, or zeros. |
///
/// They are for the vertex stage. All other names that start with `skin_`, `Skin` or `SKIN_` are
/// reserved.
#[derive(Clone, Debug)]
pub struct Skinning {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) group: u32,
    pub(super) backing: Backing,
    layout: wgpu::BindGroupLayout,
    /// The compute shader of `SkinnedVertices`, compiled when it is first needed.
    pub(super) pipeline: Arc<OnceLock<wgpu::ComputePipeline>>,
}

impl Skinning {
    /// The layout of vertex buffer 0, which is the only one that skinning sets.
    pub const VERTEX_LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Uint16x4, 4 => Unorm16x4,
        ],
    };

    /// Skinning that takes bind group `group` in your pipelines. It needs no device features.
    ///
    /// # Panics
    /// If the device has no such bind group.
    #[must_use]
    #[track_caller]
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, group: u32) -> Self {
        let groups = device.limits().max_bind_groups;
        assert!(group < groups, "bind group {group} was asked for, but the device has {groups}");
        let backing = support::backing(device);
        let stages = match backing {
            Backing::Buffer => wgpu::ShaderStages::VERTEX | wgpu::ShaderStages::COMPUTE,
            Backing::Texture => wgpu::ShaderStages::VERTEX,
        };
        let (uniform, table) =
            (buffer_binding(wgpu::BufferBindingType::Uniform), table_binding(backing));
        let layout = bind_group_layout(device, stages, [uniform, table, table]);
        let (device, queue) = (device.clone(), queue.clone());
        Self { device, queue, group, backing, layout, pipeline: Arc::default() }
    }

    /// What goes at this skinning's group in a pipeline layout. A pipeline with `layout: None`
    /// cannot take it.
    #[must_use]
    pub fn bind_group_layout(&self) -> &wgpu::BindGroupLayout {
        &self.layout
    }

    /// The WGSL to add to your own. Put it last, so that errors have your line numbers.
    #[must_use]
    pub fn wgsl(&self) -> String {
        self.backing.skin_wgsl(self.group)
    }

    /// Compiles `source` followed by [`wgsl`](Self::wgsl). wgpu reports any errors in it.
    #[must_use]
    pub fn shader(&self, source: &str) -> wgpu::ShaderModule {
        self.module(&format!("{source}\n{}", self.wgsl()))
    }

    /// Whether the device has the storage buffers and compute shaders of
    /// `wgpu::Limits::downlevel_defaults`, and its vertex shaders can read storage buffers. If not,
    /// a [`Crowd`](super::Crowd) is posed on the CPU, and there are no
    /// [`SkinnedVertices`](super::SkinnedVertices).
    #[must_use]
    pub fn has_compute(&self) -> bool {
        self.backing == Backing::Buffer
    }

    pub(super) fn module(&self, source: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: LABEL, source })
    }

    pub(super) fn compute_pipeline(
        &self,
        source: &str,
        entry_point: &str,
        bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
    ) -> wgpu::ComputePipeline {
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: LABEL,
            bind_group_layouts,
            immediate_size: 0,
        });
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: LABEL,
            layout: Some(&layout),
            module: &self.module(source),
            entry_point: Some(entry_point),
            // The shaders write workgroup memory before they read it.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        })
    }

    /// Binds `resources` in order, from binding 0.
    pub(super) fn bind_group<const N: usize>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource<'_>; N],
    ) -> wgpu::BindGroup {
        let entries =
            &numbered(resources, |binding, resource| wgpu::BindGroupEntry { binding, resource });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: LABEL, layout, entries })
    }

    pub(super) fn buffer(
        &self,
        label: &str,
        usage: wgpu::BufferUsages,
        contents: &[u8],
    ) -> wgpu::Buffer {
        let descriptor = wgpu::util::BufferInitDescriptor { label: Some(label), contents, usage };
        self.device.create_buffer_init(&descriptor)
    }

    /// A buffer that the queue can write.
    pub(super) fn empty_buffer(
        &self,
        label: &str,
        usage: wgpu::BufferUsages,
        size: usize,
    ) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: size as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    pub(super) fn uniform(&self, words: &[u32]) -> wgpu::Buffer {
        self.buffer("skinning", wgpu::BufferUsages::UNIFORM, bytemuck::must_cast_slice(words))
    }

    pub(super) fn table(&self, label: &str, texels: usize) -> Table {
        Table::new(&self.device, self.backing, label, texels)
    }

    /// The size of the largest table.
    pub(super) fn max_bytes(&self) -> usize {
        max_bytes(self.backing, &self.device.limits())
    }

    /// How many things of `bytes` each fit in one binding; at least one.
    #[track_caller]
    pub(super) fn fit(&self, what: core::fmt::Arguments<'_>, bytes: usize) -> usize {
        let limit = self.max_bytes();
        assert!(bytes <= limit, "{what} take {bytes} bytes, but this device binds at most {limit}");
        limit / bytes.max(1)
    }
}

const LABEL: Option<&str> = Some("skinning");

/// A layout with `types` in order, from binding 0.
pub fn bind_group_layout<const N: usize>(
    device: &wgpu::Device,
    visibility: wgpu::ShaderStages,
    types: [wgpu::BindingType; N],
) -> wgpu::BindGroupLayout {
    let entries = &numbered(types, |binding, ty| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty,
        count: None,
    });
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: LABEL, entries })
}

fn numbered<T, U, const N: usize>(items: [T; N], entry: impl Fn(u32, T) -> U) -> [U; N] {
    let mut next = 0;
    items.map(|item| {
        next += 1;
        entry(next - 1, item)
    })
}
