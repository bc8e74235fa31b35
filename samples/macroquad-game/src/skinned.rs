//! Draws a model in macroquad, skinned on the GPU. Copy this file and its two shaders into a game.
//!
//! macroquad's own meshes have no place for bones, so this uses miniquad, which lies under it.

use macroquad::miniquad::{
    BufferId, BufferLayout, BufferSource, BufferType, BufferUsage, Comparison, CullFace,
    FilterMode, MipmapFilterMode, PassAction, Pipeline, PipelineParams, RenderingBackend,
    ShaderError, ShaderMeta, ShaderSource, TextureId, TextureParams, TextureWrap,
    UniformBlockLayout, UniformDesc, UniformType, VertexAttribute, VertexFormat,
};
use macroquad::prelude::{InternalGlContext, Mat4, Vec3, get_internal_gl, warn};
use skin_runtime::material::{AlphaMode, Filter, Map, MapKind, Wrap};
use skin_runtime::{BoneMatrix, Mesh, Model, Pose, Submesh};

/// The shader's attributes, in the order of `ATTRIBUTES`.
#[repr(C)]
#[derive(Clone, Copy)]
struct Vertex {
    position: [f32; 3],
    normal: [f32; 3],
    uv: [f32; 2],
    color: [f32; 4],
    bones: [[f32; 4]; 2],
    weights: [[f32; 4]; 2],
}

const ATTRIBUTES: &[VertexAttribute] = &[
    VertexAttribute::new("position", VertexFormat::Float3),
    VertexAttribute::new("normal", VertexFormat::Float3),
    VertexAttribute::new("uv", VertexFormat::Float2),
    VertexAttribute::new("color", VertexFormat::Float4),
    VertexAttribute::new("bones", VertexFormat::Float4),
    VertexAttribute::new("extra_bones", VertexFormat::Float4),
    VertexAttribute::new("weights", VertexFormat::Float4),
    VertexAttribute::new("extra_weights", VertexFormat::Float4),
];

/// A model on the GPU. One serves any number of characters.
pub struct Skinned {
    pipeline: Pipeline,
    meshes: Vec<Uploaded>,
    bones: Vec<BoneMatrix>,
}

struct Uploaded {
    source: &'static Mesh<'static>,
    vertices: BufferId,
    indices: BufferId,
    /// One for each submesh.
    textures: Vec<TextureId>,
}

impl Skinned {
    /// Fails if the skeleton has more bones than the device has room for.
    pub fn new(model: &Model<'static>) -> Result<Self, ShaderError> {
        let gl = internal_gl().quad_context;
        let bone_count = model.skeleton().bone_count();
        let skinning = skin_runtime::gpu::skin_glsl(bone_count);
        let vertex = &format!("#version 100\n{skinning}{}", include_str!("skinned.vert"));
        let uniforms = vec![
            UniformDesc::new("clip_from_world", UniformType::Mat4),
            UniformDesc::new("world_from_model", UniformType::Mat4),
            UniformDesc::new("base_color", UniformType::Float4),
            UniformDesc::new("alpha_cutoff", UniformType::Float1),
            UniformDesc::new("skin_bones", UniformType::Float4).array(bone_count * 3),
        ];
        let shader = gl.new_shader(
            ShaderSource::Glsl { vertex, fragment: include_str!("skinned.frag") },
            ShaderMeta {
                images: vec!["diffuse".into()],
                uniforms: UniformBlockLayout { uniforms },
            },
        )?;
        let params = PipelineParams {
            cull_face: CullFace::Nothing,
            depth_test: Comparison::LessOrEqual,
            depth_write: true,
            ..Default::default()
        };
        let mut textures = Textures::new(gl);
        Ok(Self {
            pipeline: gl.new_pipeline(&[BufferLayout::default()], ATTRIBUTES, shader, params),
            meshes: model.meshes().iter().map(|mesh| upload(gl, mesh, &mut textures)).collect(),
            bones: vec![BoneMatrix::IDENTITY; bone_count],
        })
    }

    /// Draws one character, under the camera that was last set.
    pub fn draw(&mut self, pose: &Pose, placement: Mat4) {
        pose.bone_matrices(&mut self.bones);
        let mut context = internal_gl();
        // What macroquad has gathered so far must be drawn first.
        context.flush();
        let (gl, camera) = (context.quad_context, context.quad_gl);
        gl.begin_pass(camera.get_active_render_pass(), PassAction::Nothing);
        gl.apply_pipeline(&self.pipeline);
        for mesh in &self.meshes {
            if mesh.source.has_morphs() {
                let morphed = vertices(mesh.source, pose.morph_weights());
                gl.buffer_update(mesh.vertices, BufferSource::slice(&morphed));
            }
            for (submesh, &texture) in mesh.source.submeshes().iter().zip(&mesh.textures) {
                let mut uniforms = Vec::new();
                uniforms.extend(camera.get_projection_matrix().to_cols_array());
                uniforms.extend(placement.to_cols_array());
                uniforms.extend(material_uniforms(submesh));
                uniforms.extend(self.bones.iter().flat_map(BoneMatrix::to_rows).flatten());
                gl.apply_bindings_from_slice(&[mesh.vertices], mesh.indices, &[texture]);
                gl.apply_uniforms_from_bytes(uniforms.as_ptr().cast(), size_of_val(&uniforms[..]));
                gl.draw(submesh.indices().start as i32, submesh.indices().len() as i32, 1);
            }
        }
        gl.end_render_pass();
    }
}

#[allow(unsafe_code, reason = "macroquad gives its context in no other way")]
fn internal_gl<'a>() -> InternalGlContext<'a> {
    // SAFETY: each caller drops the context before it returns to code that uses macroquad.
    unsafe { get_internal_gl() }
}

/// The base colour and the cutoff. This simple shader cuts out what a material would blend.
fn material_uniforms(submesh: &Submesh) -> [f32; 5] {
    let material = submesh.material();
    let [red, green, blue] = material.base_color();
    let cutoff = match material.alpha_mode() {
        AlphaMode::Opaque => 0.0,
        _ => material.alpha_cutoff(),
    };
    [red, green, blue, material.opacity(), cutoff]
}

fn upload(
    gl: &mut dyn RenderingBackend,
    source: &'static Mesh<'static>,
    textures: &mut Textures,
) -> Uploaded {
    let (vertices, indices) = (vertices(source, &[]), source.indices().iter().collect::<Vec<_>>());
    let usage = if source.has_morphs() { BufferUsage::Stream } else { BufferUsage::Immutable };
    let indices = BufferSource::slice(&indices);
    let maps = source.submeshes().iter().map(|submesh| submesh.material().map(MapKind::Diffuse));
    Uploaded {
        source,
        vertices: gl.new_buffer(BufferType::VertexBuffer, usage, BufferSource::slice(&vertices)),
        indices: gl.new_buffer(BufferType::IndexBuffer, BufferUsage::Immutable, indices),
        textures: maps.map(|map| textures.get(gl, map)).collect(),
    }
}

/// Morphs are added here, since a shader of this version cannot look them up.
fn vertices(mesh: &Mesh, morph_weights: &[f32]) -> Vec<Vertex> {
    let convert = |(index, vertex): (usize, &skin_runtime::Vertex)| {
        let [mut position, mut normal] = [vertex.position(), vertex.normal()].map(Vec3::from);
        for delta in mesh.morph_deltas(index) {
            let weight = morph_weights.get(delta.morph as usize).unwrap_or(&0.0);
            position += Vec3::from(delta.position) * *weight;
            normal += Vec3::from(delta.normal) * *weight;
        }
        let sets = [Some(vertex.influences()), mesh.extra_influences().map(|extra| extra[index])];
        let color = mesh.colors().map_or([u16::MAX; 4], |colors| colors[index]);
        Vertex {
            position: position.into(),
            normal: normal.into(),
            uv: vertex.uv(),
            color: color.map(|part| f32::from(part) / 65535.0),
            bones: sets.map(|set| set.map_or([0.0; 4], |set| set.bones().map(f32::from))),
            weights: sets.map(|set| set.map_or([0.0; 4], |set| set.weights())),
        }
    };
    mesh.vertices().iter().enumerate().map(convert).collect()
}

/// Uploads each image once.
struct Textures {
    white: TextureId,
    known: Vec<(&'static skin_runtime::Texture<'static>, TextureId)>,
}

impl Textures {
    fn new(gl: &mut dyn RenderingBackend) -> Self {
        Self { white: gl.new_texture_from_rgba8(1, 1, &[u8::MAX; 4]), known: Vec::new() }
    }

    fn get(&mut self, gl: &mut dyn RenderingBackend, map: Option<Map<'static>>) -> TextureId {
        let Some(map) = map else { return self.white };
        if let Some(&(_, id)) = self.known.iter().find(|(t, _)| std::ptr::eq(*t, map.texture())) {
            return id;
        }
        let id = decode(map).map(|pixels| texture(gl, &pixels, map)).unwrap_or_else(|| {
            warn!("texture `{}` is missing, or does not decode", map.texture().name());
            self.white
        });
        self.known.push((map.texture(), id));
        id
    }
}

fn decode(map: Map) -> Option<image::RgbaImage> {
    let format = image::ImageFormat::from_extension(map.texture().format()?.name())?;
    Some(image::load_from_memory_with_format(map.texture().bytes()?, format).ok()?.into_rgba8())
}

fn texture(gl: &mut dyn RenderingBackend, pixels: &image::RgbaImage, map: Map) -> TextureId {
    let filter = match map.mag_filter() {
        Filter::Nearest => FilterMode::Nearest,
        _ => FilterMode::Linear,
    };
    let params = TextureParams {
        width: pixels.width(),
        height: pixels.height(),
        min_filter: filter,
        mag_filter: filter,
        mipmap_filter: MipmapFilterMode::None,
        ..Default::default()
    };
    let id = gl.new_texture_from_data_and_format(pixels, params);
    let [across, down] = map.wrap().map(|wrap| match wrap {
        Wrap::ClampToEdge => TextureWrap::Clamp,
        Wrap::MirroredRepeat => TextureWrap::Mirror,
        _ => TextureWrap::Repeat,
    });
    gl.texture_set_wrap(id, across, down);
    id
}
