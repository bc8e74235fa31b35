//! Draws a model in macroquad, skinned on the GPU. Copy this file and its two shaders into a game.
//!
//! macroquad's own meshes have no place for bones, so this uses miniquad, which lies under it.

use macroquad::miniquad::{
    BlendFactor, BlendState, BlendValue, BufferId, BufferLayout, BufferSource, BufferType,
    BufferUsage, Comparison, CullFace, Equation, FilterMode, MipmapFilterMode, PassAction,
    Pipeline, PipelineParams, RenderingBackend, ShaderError, ShaderMeta, ShaderSource, TextureId,
    TextureParams, TextureWrap, UniformBlockLayout, UniformDesc, UniformType, VertexAttribute,
    VertexFormat,
};
use macroquad::prelude::{InternalGlContext, Mat4, Vec3, get_internal_gl, warn};
use skin_runtime::material::{AlphaMode, Filter, Map, MapKind, Wrap};
use skin_runtime::{BoneMatrix, Material, Mesh, Model, Pose};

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
    /// For solid surfaces, and for those that show what is behind them.
    pipelines: [Pipeline; 2],
    /// The solid ones first.
    parts: Vec<Part>,
    bones: Vec<BoneMatrix>,
}

/// Triangles of one material, with few enough vertices for WebGL1's indices of 16 bits.
struct Part {
    mesh: &'static Mesh<'static>,
    material: &'static Material<'static>,
    /// The mesh's vertex for each of its own.
    origins: Vec<u32>,
    vertices: BufferId,
    indices: BufferId,
    index_count: i32,
    texture: TextureId,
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
            UniformDesc::new("alpha_rule", UniformType::Float3),
            UniformDesc::new("uv_rows", UniformType::Float3).array(2),
            UniformDesc::new("skin_bones", UniformType::Float4).array(bone_count * 3),
        ];
        let shader = gl.new_shader(
            ShaderSource::Glsl { vertex, fragment: include_str!("skinned.frag") },
            ShaderMeta {
                images: vec!["diffuse".into()],
                uniforms: UniformBlockLayout { uniforms },
            },
        )?;
        let solid = PipelineParams {
            cull_face: CullFace::Nothing,
            depth_test: Comparison::LessOrEqual,
            depth_write: true,
            color_write: (true, true, true, false),
            ..Default::default()
        };
        let alpha = BlendValue::SourceAlpha;
        let over = BlendState::new(
            Equation::Add,
            BlendFactor::Value(alpha),
            BlendFactor::OneMinusValue(alpha),
        );
        let blended = PipelineParams { color_blend: Some(over), ..solid };
        let mut textures = Textures::new(gl);
        let mut parts: Vec<_> =
            model.meshes().iter().flat_map(|mesh| upload(gl, mesh, &mut textures)).collect();
        parts.sort_by_key(|part| is_blended(part.material));
        Ok(Self {
            pipelines: [solid, blended].map(|params| {
                gl.new_pipeline(&[BufferLayout::default()], ATTRIBUTES, shader, params)
            }),
            parts,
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
        for part in self.parts.iter().filter(|part| pose.shows(part.mesh)) {
            if part.mesh.has_morphs() {
                let morphed = vertices(part.mesh, &part.origins, pose.morph_weights());
                gl.buffer_update(part.vertices, BufferSource::slice(&morphed));
            }
            let mut uniforms = Vec::new();
            uniforms.extend(camera.get_projection_matrix().to_cols_array());
            uniforms.extend(placement.to_cols_array());
            uniforms.extend(material_uniforms(&pose.material(part.material)));
            uniforms.extend(self.bones.iter().flat_map(BoneMatrix::to_rows).flatten());
            gl.apply_pipeline(&self.pipelines[usize::from(is_blended(part.material))]);
            gl.apply_bindings_from_slice(&[part.vertices], part.indices, &[part.texture]);
            gl.apply_uniforms_from_bytes(uniforms.as_ptr().cast(), size_of_val(&uniforms[..]));
            gl.draw(0, part.index_count, 1);
        }
        gl.end_render_pass();
    }
}

#[allow(unsafe_code, reason = "macroquad gives its context in no other way")]
fn internal_gl<'a>() -> InternalGlContext<'a> {
    // SAFETY: each caller drops the context before it returns to code that uses macroquad.
    unsafe { get_internal_gl() }
}

fn is_blended(material: &Material) -> bool {
    material.alpha_mode() == AlphaMode::Blend || material.transmission() > 0.0
}

/// The base colour; the cutoff, whether alpha counts, and how much glass hides; and the UV transform.
fn material_uniforms(material: &Material) -> Vec<f32> {
    let (mode, [red, green, blue]) = (material.alpha_mode(), material.base_color());
    let cutoff = if mode == AlphaMode::Mask { material.alpha_cutoff() } else { 0.001 };
    let alpha = [cutoff, f32::from(mode != AlphaMode::Opaque), 1.0 - 0.9 * material.transmission()];
    let uv_transform =
        material.map(MapKind::Diffuse).map_or(Map::IDENTITY, |map| map.uv_transform());
    [&[red, green, blue, material.opacity()], &alpha[..], uv_transform.as_flattened()].concat()
}

fn upload(
    gl: &mut dyn RenderingBackend,
    mesh: &'static Mesh<'static>,
    textures: &mut Textures,
) -> Vec<Part> {
    let (all, mut parts) = (mesh.indices().iter().collect::<Vec<_>>(), Vec::new());
    let usage = if mesh.has_morphs() { BufferUsage::Stream } else { BufferUsage::Immutable };
    for submesh in mesh.submeshes() {
        let (material, range) = (submesh.material(), submesh.indices());
        for corners in all[range.start as usize..range.end as usize].chunks(u16::MAX.into()) {
            let mut origins = corners.to_vec();
            origins.sort_unstable();
            origins.dedup();
            let indices: Vec<_> = corners
                .iter()
                .map(|corner| origins.partition_point(|origin| origin < corner) as u16)
                .collect();
            parts.push(Part {
                mesh,
                material,
                vertices: gl.new_buffer(
                    BufferType::VertexBuffer,
                    usage,
                    BufferSource::slice(&vertices(mesh, &origins, &[])),
                ),
                indices: gl.new_buffer(
                    BufferType::IndexBuffer,
                    BufferUsage::Immutable,
                    BufferSource::slice(&indices),
                ),
                index_count: indices.len() as i32,
                texture: textures.get(gl, material.map(MapKind::Diffuse)),
                origins,
            });
        }
    }
    parts
}

/// Morphs are added here, since a shader of this version cannot look them up.
fn vertices(mesh: &Mesh, origins: &[u32], morph_weights: &[f32]) -> Vec<Vertex> {
    let convert = |index: usize| {
        let vertex = &mesh.vertices()[index];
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
    origins.iter().map(|&origin| convert(origin as usize)).collect()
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
    let image = image::load_from_memory(map.texture().bytes()?).ok()?.into_rgba8();
    // WebGL1 repeats only a texture whose sides are powers of two.
    let [width, height] = [image.width(), image.height()].map(u32::next_power_of_two);
    Some(image::imageops::resize(&image, width, height, image::imageops::FilterType::Triangle))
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
