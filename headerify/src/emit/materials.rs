//! Materials and their textures.

use std::fmt::Debug;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use skin_runtime::{v1, v2};

use super::bulk::Bulk;
use super::names::{constants, in_docs};
use super::{float, floats, int, module};
use crate::bake::{self, Packed};
use crate::scene::{Image, Map, MapKind, Material};

pub fn items<'a>(packed: &'a Packed, names: &[Ident], bulk: &mut Bulk<'a>) -> TokenStream {
    let texture_names = constants(packed.images.iter().map(|image| &*image.name));
    let materials = packed.materials.iter().zip(names);
    let materials = materials.map(|(source, ident)| material(source, ident, &texture_names));
    let mut items = module("materials", "The meshes' materials.", materials);
    let textures = packed.images.iter().zip(&texture_names).enumerate();
    let textures = textures.map(|(index, (image, ident))| texture(image, index, ident, bulk));
    items.extend(module("textures", "The materials' images.", textures));
    items
}

fn material(source: &Material, ident: &Ident, textures: &[Ident]) -> TokenStream {
    let material = bake::material::without_maps(source);
    let v2::Material { name, double_sided, .. } = material;
    let docs = format!(" The material {}.", in_docs(name));
    let shading = variant("Shading", material.shading);
    let [ambient, diffuse, specular, base_color, emission] = [
        material.ambient,
        material.diffuse,
        material.specular,
        material.base_color,
        material.emission,
    ]
    .map(|color| floats(&color));
    let [shininess, metallic, roughness] =
        [material.shininess, material.metallic, material.roughness].map(float);
    let [normal_scale, occlusion_strength] =
        [material.normal_scale, material.occlusion_strength].map(float);
    let [opacity, alpha_cutoff] = [material.opacity, material.alpha_cutoff].map(float);
    let alpha_mode = optional(material.alpha_mode.map(|mode| variant("AlphaMode", mode)));
    let maps = source.maps.iter().map(|(kind, source)| map(kind, source, &textures[source.image]));
    quote! {
        #[doc = #docs]
        pub static #ident: ::skin_runtime::Material<'static> = v2::Material {
            name: #name,
            shading: #shading,
            ambient: #ambient,
            diffuse: #diffuse,
            specular: #specular,
            shininess: #shininess,
            base_color: #base_color,
            metallic: #metallic,
            roughness: #roughness,
            emission: #emission,
            normal_scale: #normal_scale,
            occlusion_strength: #occlusion_strength,
            opacity: #opacity,
            alpha_mode: #alpha_mode,
            alpha_cutoff: #alpha_cutoff,
            double_sided: #double_sided,
            maps: &[#(#maps),*],
        }
        .build();
    }
}

fn map(kind: MapKind, source: &Map, texture: &Ident) -> TokenStream {
    let unnamed = v1::texture("", None);
    let map = bake::material::map_view(kind, source, &unnamed);
    let (kind, channel) = (variant("MapKind", map.kind), variant("Channel", map.channel));
    let (inverted, uv_set) = (map.inverted, int(map.uv_set));
    let uv_transform = map.uv_transform.map(|row| floats(&row));
    let wrap = map.wrap.map(|wrap| variant("Wrap", wrap));
    let [mag_filter, min_filter] =
        [map.mag_filter, map.min_filter].map(|filter| variant("Filter", filter));
    let mipmap_filter = optional(map.mipmap_filter.map(|filter| variant("Filter", filter)));
    quote! {
        v2::Map {
            kind: #kind,
            texture: &super::textures::#texture,
            channel: #channel,
            inverted: #inverted,
            uv_set: #uv_set,
            uv_transform: [#(#uv_transform),*],
            wrap: [#(#wrap),*],
            mag_filter: #mag_filter,
            min_filter: #min_filter,
            mipmap_filter: #mipmap_filter,
        }
    }
}

fn texture<'a>(image: &'a Image, index: usize, ident: &Ident, bulk: &mut Bulk<'a>) -> TokenStream {
    let (name, docs) = (&image.name, format!(" The image {}.", in_docs(&image.name)));
    let bytes = optional(
        image.bytes.as_deref().map(|bytes| bulk.bytes(&format!("TEXTURE_{index}"), bytes)),
    );
    quote!(#[doc = #docs] pub static #ident: ::skin_runtime::Texture<'static> = v1::texture(#name, #bytes);)
}

/// A variant without fields, of one of `v2`'s enums.
fn variant(enumeration: &str, value: impl Debug) -> TokenStream {
    let (enumeration, value) =
        (format_ident!("{enumeration}"), format_ident!("{}", format!("{value:?}")));
    quote!(v2::#enumeration::#value)
}

fn optional(value: Option<TokenStream>) -> TokenStream {
    value.map_or(quote!(None), |value| quote!(Some(#value)))
}
