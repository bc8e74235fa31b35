//! The parts of glTF's JSON that are read.
//!
//! Whatever has a default in the specification, or may be left out by an extension, is optional.
//! Indices are checked where they are followed.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::object::{as_written, objects};
use super::vrm::json as vrm;

/// Accessors by semantic, such as `POSITION`.
pub type Attributes = BTreeMap<String, usize>;

objects! {
    /// What every version of glTF has in the same form.
    Header {
        asset: Option<Asset>,
        extensions_required: Vec<String>,
    }
    Asset {
        version: serde_json::Value,
    }
    Root {
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        animations: Vec<Animation>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
        extensions: RootExtensions,
    }
    RootExtensions {
        vrm_0 as "VRM": Option<Box<vrm::Vrm0>>,
        vrm_1 as "VRMC_vrm" | "VRMC_vrm_animation": Option<Box<vrm::Vrm1>>,
        springs as "VRMC_springBone": vrm::SpringBones,
    }
    Scene {
        nodes: Vec<usize>,
    }
    Node {
        name: Option<String>,
        children: Vec<usize>,
        matrix: Option<Box<[f64; 16]>>,
        translation: Option<[f64; 3]>,
        rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>,
        mesh: Option<usize>,
        skin: Option<usize>,
        camera: Option<usize>,
        weights: Option<Vec<f32>>,
        extensions: NodeExtensions,
    }
    NodeExtensions {
        visibility as "KHR_node_visibility": Visibility,
        light as "KHR_lights_punctual": Option<Present>,
        instancing as "EXT_mesh_gpu_instancing": Instancing,
        constraint as "VRMC_node_constraint": Option<Present>,
    }

    Instancing {
        attributes: Attributes,
    }
    Visibility {
        visible: Option<bool>,
    }
    /// An object whose presence is all that matters.
    Present {}
    Mesh {
        name: Option<String>,
        primitives: Vec<Primitive>,
        weights: Vec<f32>,
        extras: serde_json::Value,
    }
    Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<Attributes>,
        extras: serde_json::Value,
        extensions: PrimitiveExtensions,
    }
    PrimitiveExtensions {
        draco as "KHR_draco_mesh_compression": Option<Draco>,
    }
    Draco {
        buffer_view: usize,
        attributes: BTreeMap<String, u32>,
    }
    Skin {
        joints: Vec<usize>,
        inverse_bind_matrices: Option<usize>,
    }
    Animation {
        name: Option<String>,
        channels: Vec<Channel>,
        samplers: Vec<AnimationSampler>,
    }
    Channel {
        sampler: usize,
        target: Target,
    }
    Target {
        node: Option<usize>,
        path: String,
        extensions: TargetExtensions,
    }
    TargetExtensions {
        pointer as "KHR_animation_pointer": Pointer,
    }
    Pointer {
        pointer: String,
    }
    AnimationSampler {
        input: usize,
        output: usize,
        interpolation: Option<String>,
    }
    Material {
        name: Option<String>,
        pbr_metallic_roughness: MetallicRoughness,
        normal_texture: Option<TextureUse>,
        occlusion_texture: Option<TextureUse>,
        emissive_texture: Option<TextureUse>,
        emissive_factor: [f32; 3],
        alpha_mode: Option<String>,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    MetallicRoughness {
        base_color_factor: Option<[f32; 4]>,
        base_color_texture: Option<TextureUse>,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: Option<TextureUse>,
    }
    MaterialExtensions {
        unlit as "KHR_materials_unlit": Option<Present>,
        emission as "KHR_materials_emissive_strength": Emission,
        specular_glossiness as "KHR_materials_pbrSpecularGlossiness": Option<Box<SpecularGlossiness>>,
        transmission as "KHR_materials_transmission": Transmission,
        toon as "VRMC_materials_mtoon": Option<Box<Toon>>,
    }

    Transmission {
        transmission_factor: Option<f32>,
        transmission_texture: Option<TextureUse>,
    }

    Toon {
        shade_color_factor: Option<[f32; 3]>,
        shade_multiply_texture: Option<TextureUse>,
        shading_shift_factor: f32,
        shading_toony_factor: Option<f32>,
    }
    Emission {
        emissive_strength: Option<f32>,
    }
    SpecularGlossiness {
        diffuse_factor: Option<[f32; 4]>,
        diffuse_texture: Option<TextureUse>,
        specular_factor: Option<[f32; 3]>,
        glossiness_factor: Option<f32>,
        specular_glossiness_texture: Option<TextureUse>,
    }
    TextureUse {
        index: usize,
        tex_coord: u32,
        scale: Option<f32>,
        strength: Option<f32>,
        extensions: TextureUseExtensions,
    }
    TextureUseExtensions {
        transform as "KHR_texture_transform": Option<Box<TextureTransform>>,
    }
    TextureTransform {
        offset: [f32; 2],
        rotation: f32,
        scale: Option<[f32; 2]>,
        tex_coord: Option<u32>,
    }
    Texture {
        source: Option<usize>,
        sampler: Option<usize>,
        extensions: TextureExtensions,
    }
    TextureExtensions {
        webp as "EXT_texture_webp": ImageSource,
        ktx2 as "KHR_texture_basisu": ImageSource,
        dds as "MSFT_texture_dds": ImageSource,
    }
    ImageSource {
        source: Option<usize>,
    }
    Sampler {
        mag_filter: Option<u32>,
        min_filter: Option<u32>,
        wrap_s: Option<u32>,
        wrap_t: Option<u32>,
    }
    Image {
        name: Option<String>,
        uri: Option<String>,
        buffer_view: Option<usize>,
    }
    Accessor {
        name: Option<String>,
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        r#type: String,
        sparse: Option<Box<Sparse>>,
    }
    Sparse {
        count: usize,
        indices: SparsePart,
        values: SparsePart,
    }
    SparsePart {
        buffer_view: usize,
        byte_offset: usize,
        component_type: u32,
    }
    View {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: Option<usize>,
        extensions: ViewExtensions,
    }
    ViewExtensions {
        meshopt as "EXT_meshopt_compression" | "KHR_meshopt_compression": Option<Box<Meshopt>>,
    }
    Meshopt {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: MeshoptMode,
        filter: MeshoptFilter,
    }
    Buffer {
        uri: Option<String>,
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum MeshoptMode {
    #[default]
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum MeshoptFilter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

as_written!(MeshoptMode, MeshoptFilter);

/// A name, unless it is missing or empty.
pub fn named(name: Option<&String>) -> Option<&str> {
    name.map(|name| &name[..name.floor_char_boundary(crate::limits::NAME_BYTES)])
        .filter(|name| !name.is_empty())
}
