//! Skinning by a compute shader, into a vertex buffer.

use core::ops::{Range, RangeBounds};
use std::vec::Vec;

use super::mesh::StreamTable;
use super::ranges::{overlap, split, within};
use super::skinning::bind_group_layout;
use super::table::buffer_binding;
use super::{Characters, GpuMesh, Skinning};
use crate::gpu::skin_vertices_wgsl;
use crate::{SkinnedVertex, Vertex};

/// As in `vertices.wgsl`.
const WORKGROUP: usize = 256;

/// One mesh, skinned and placed in the world for each of some characters, in plain vertex buffers.
///
/// It is for meshes that are drawn in many passes, and for shaders that know nothing of skinning.
/// It takes 24 bytes a vertex and character, or 40 with tangents.
#[derive(Debug)]
pub struct SkinnedVertices {
    pipeline: wgpu::ComputePipeline,
    mesh: GpuMesh,
    /// The maximum number of characters in a batch.
    batch_len: usize,
    batches: Vec<Batch>,
    /// The first bind group of the characters that the batches were made for.
    source: Option<wgpu::BindGroup>,
    len: usize,
}

/// The characters of one chunk whose vertices fit one binding.
#[derive(Debug)]
struct Batch {
    characters: Range<usize>,
    /// For each character, its `SkinnedVertex`es, then any tangents.
    buffer: wgpu::Buffer,
    /// For each of the mesh's stream tables.
    groups: Vec<[wgpu::BindGroup; 2]>,
}

impl SkinnedVertices {
    /// The vertex buffers that [`draw`](Self::draw) sets: position at location 0, normal at 1 and
    /// UV at 2.
    pub const VERTEX_LAYOUTS: [Option<wgpu::VertexBufferLayout<'static>>; 2] = [
        Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<SkinnedVertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
        }),
        Some(wgpu::VertexBufferLayout {
            attributes: &[Skinning::VERTEX_LAYOUT.attributes[2]],
            ..Skinning::VERTEX_LAYOUT
        }),
    ];

    /// Skins `mesh`, for no characters until an update.
    ///
    /// # Panics
    /// Without [`Skinning::has_compute`], or if the mesh is past the device's
    /// [limits](super#limits).
    #[must_use]
    #[track_caller]
    pub fn new(skinning: &Skinning, mesh: &GpuMesh) -> Self {
        let parts = &mesh.parts;
        assert!(
            skinning.has_compute(),
            "this device has no compute shaders; skin in the vertex shader with `Characters::draw`"
        );
        let what = format_args!("the vertices of mesh `{}`", parts.name);
        skinning.fit(what, parts.vertex_count * size_of::<Vertex>());
        Self {
            batch_len: skinning.fit(what, sizes(mesh).iter().sum()),
            pipeline: skinning.pipeline.get_or_init(|| pipeline(skinning)).clone(),
            mesh: mesh.clone(),
            batches: Vec::new(),
            source: None,
            len: 0,
        }
    }

    /// Records a compute pass that skins all of `characters`. Call it after their upload, or their
    /// crowd's update.
    ///
    /// It makes new buffers when the characters have grown, or are not those of the last update.
    ///
    /// # Panics
    /// If the mesh's skeleton has another number of bones or morphs.
    #[track_caller]
    pub fn update(&mut self, encoder: &mut wgpu::CommandEncoder, characters: &Characters) {
        let sources = characters.bind_groups(&self.mesh);
        if sources.first() != self.source.as_ref() {
            self.source = sources.first().cloned();
            self.batches.clear();
            let of_chunks = sources.chunks(self.mesh.parts.streams.len());
            for (chunk, sources) in characters.chunks.iter().zip(of_chunks) {
                for some in split(chunk.characters.clone(), self.batch_len) {
                    self.batches.push(self.batch(&characters.skinning, sources, some));
                }
            }
        }
        self.len = characters.len();
        let label = Some("skin vertices");
        let mut pass = encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label, timestamp_writes: None });
        pass.set_pipeline(&self.pipeline);
        for batch in self.batches.iter().take_while(|batch| batch.characters.start < self.len) {
            let count = overlap(&batch.characters, &(0..self.len)).len();
            for (stream, [source, own]) in self.mesh.parts.streams.iter().zip(&batch.groups) {
                pass.set_bind_group(0, source, &[]);
                pass.set_bind_group(1, own, &[]);
                let across = stream.layout.vertices().len().div_ceil(WORKGROUP);
                pass.dispatch_workgroups(across.min(u16::MAX.into()) as u32, count as u32, 1);
            }
        }
    }

    /// One character's [`SkinnedVertex`]es, to draw from or to copy. They are in the world, not in
    /// model space.
    ///
    /// # Panics
    /// If the last update had no such character.
    #[must_use]
    #[track_caller]
    pub fn vertices(&self, character: usize) -> wgpu::BufferSlice<'_> {
        self.record(character).slice(..sizes(&self.mesh)[0] as u64)
    }

    /// One character's tangents, an `[f32; 4]` a vertex, if the mesh has them.
    ///
    /// # Panics
    /// If the last update had no such character.
    #[must_use]
    #[track_caller]
    pub fn tangents(&self, character: usize) -> Option<wgpu::BufferSlice<'_>> {
        let (record, [vertices, tangents]) = (self.record(character), sizes(&self.mesh));
        (tangents > 0).then(|| record.slice(vertices as u64..))
    }

    /// Draws the whole mesh, with the pipeline that is set: one draw a character, whose index is
    /// the instance index. It sets [`VERTEX_LAYOUTS`](Self::VERTEX_LAYOUTS) and the index buffer.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.draw_indices(pass, self.mesh.indices(), 0..self.len);
    }

    /// As [`draw`](Self::draw), for one submesh and a range of the characters: `..` for all.
    ///
    /// # Panics
    /// If there is no such submesh or character.
    #[track_caller]
    pub fn draw_submesh(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        submesh: usize,
        characters: impl RangeBounds<usize>,
    ) {
        self.draw_indices(pass, self.mesh.submesh(submesh), within(&characters, self.len));
    }

    fn batch(
        &self,
        skinning: &Skinning,
        sources: &[wgpu::BindGroup],
        characters: Range<usize>,
    ) -> Batch {
        let (parts, stride) = (&self.mesh.parts, sizes(&self.mesh).iter().sum::<usize>());
        let buffer = skinning.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(&parts.name),
            size: (characters.len() * stride) as u64,
            usage: wgpu::BufferUsages::STORAGE
                | wgpu::BufferUsages::VERTEX
                | wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        });
        let bind = |(stream, source): (&StreamTable, &wgpu::BindGroup)| {
            let Range { start, end } = stream.layout.vertices();
            let job = [characters.start, parts.vertex_count, stride / 8, start, end, 0, 0, 0];
            let job = skinning.uniform(&job.map(|word| word as u32));
            let resources = [&job, &parts.vertices, &buffer].map(wgpu::Buffer::as_entire_binding);
            let own = skinning.bind_group(&self.pipeline.get_bind_group_layout(1), resources);
            [source.clone(), own]
        };
        let groups = parts.streams.iter().zip(sources).map(bind).collect();
        Batch { characters, buffer, groups }
    }

    fn draw_indices(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        indices: Range<u32>,
        characters: Range<usize>,
    ) {
        self.mesh.set_whole_buffers(pass, 1);
        for character in characters {
            pass.set_vertex_buffer(0, self.vertices(character));
            pass.draw_indexed(indices.clone(), 0, character as u32..character as u32 + 1);
        }
    }

    #[track_caller]
    fn record(&self, character: usize) -> wgpu::BufferSlice<'_> {
        let len = self.len;
        assert!(character < len, "character {character} was asked for, but there are {len}");
        let batch = &self.batches[self.batches.partition_point(|b| b.characters.end <= character)];
        let stride = sizes(&self.mesh).iter().sum::<usize>();
        let start = (character - batch.characters.start) * stride;
        batch.buffer.slice(start as u64..(start + stride) as u64)
    }
}

/// The bytes of one character's vertices, and of its tangents.
fn sizes(mesh: &GpuMesh) -> [usize; 2] {
    let tangent = if mesh.parts.has_tangents { size_of::<[f32; 4]>() } else { 0 };
    [size_of::<SkinnedVertex>(), tangent].map(|size| size * mesh.parts.vertex_count)
}

fn pipeline(skinning: &Skinning) -> wgpu::ComputePipeline {
    let types = [
        wgpu::BufferBindingType::Uniform,
        wgpu::BufferBindingType::Storage { read_only: true },
        wgpu::BufferBindingType::Storage { read_only: false },
    ];
    let job =
        bind_group_layout(&skinning.device, wgpu::ShaderStages::COMPUTE, types.map(buffer_binding));
    skinning.compute_pipeline(
        &skin_vertices_wgsl(),
        "main",
        &[Some(skinning.bind_group_layout()), Some(&job)],
    )
}
