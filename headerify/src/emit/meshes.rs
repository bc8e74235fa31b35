//! Meshes, with their materials and textures.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::bulk::{Bulk, print_item};
use super::names::{constants, in_docs};
use super::{float, floats, int, module};
use crate::bake::{Packed, PackedMesh, PackedSkeleton};
use crate::scene::{Image, MapKind, Material};

pub fn items<'a>(packed: &'a Packed, names: &[Ident], bulk: &mut Bulk<'a>) -> TokenStream {
    let material_names = constants(packed.materials.iter().map(|material| &*material.name));
    let texture_names = constants(packed.images.iter().map(|image| &*image.name));

    let meshes = packed.meshes.iter().zip(names).enumerate();
    let meshes = meshes.map(|(index, (source, ident))| {
        print_item(&mesh(source, index, ident, &material_names, &packed.skeleton, bulk))
    });
    let meshes = meshes.collect();
    let mut items = module(
        "meshes",
        "Every mesh. One that a game does not name stays out of its binary.",
        bulk.list(meshes),
    );
    let materials = packed
        .materials
        .iter()
        .zip(&material_names)
        .map(|(source, ident)| material(source, ident, &texture_names));
    items.extend(module("materials", "The meshes' materials.", materials));
    let textures = packed.images.iter().zip(&texture_names).enumerate();
    items.extend(module(
        "textures",
        "The materials' images.",
        textures.map(|(index, (image, ident))| texture(image, index, ident, bulk)),
    ));
    items
}

fn mesh<'a>(
    mesh: &'a PackedMesh,
    index: usize,
    ident: &Ident,
    materials: &[Ident],
    skeleton: &PackedSkeleton,
    bulk: &mut Bulk<'a>,
) -> TokenStream {
    let (name, bone_count, morph_count) =
        (&mesh.name, int(skeleton.bone_count()), int(skeleton.morphs.len()));
    let docs =
        format!(" The mesh {}, of {} triangles.", in_docs(name), mesh.indices.view().len() / 3);
    let submeshes = mesh.submeshes.iter().map(|(part, material)| {
        let (start, end, material) = (int(part.start), int(part.end), &materials[*material]);
        quote!(v1::submesh(#start, #end, &super::materials::#material))
    });
    let array = |stream: &str| format!("MESH_{index}_{stream}");
    let vertices = bulk.vertices(&array("VERTICES"), &mesh.vertices);
    let indices = bulk.indices(&array("TRIANGLES"), mesh.indices.view());
    let extra_influences = bulk.influences(&array("EXTRA_INFLUENCES"), &mesh.extra_influences);
    let colors = bulk.words(&array("COLORS"), &mesh.colors);
    let second_uvs = bulk.words(&array("SECOND_UVS"), &mesh.second_uvs);
    let tangents = bulk.words(&array("TANGENTS"), &mesh.tangents);
    let morph_starts = bulk.words(&array("MORPH_STARTS"), &mesh.morph_starts);
    let morph_deltas = bulk.words(&array("MORPH_DELTAS"), &mesh.morph_deltas);
    quote! {
        #[doc = #docs]
        pub static #ident: ::skin_runtime::Mesh<'static> = v1::Mesh {
            name: #name,
            bone_count: #bone_count,
            morph_count: #morph_count,
            vertices: #vertices,
            indices: #indices,
            submeshes: &[#(#submeshes),*],
            extra_influences: #extra_influences,
            colors: #colors,
            second_uvs: #second_uvs,
            tangents: #tangents,
            morph_starts: #morph_starts,
            morph_deltas: #morph_deltas,
        }
        .build();
    }
}

fn material(material: &Material, ident: &Ident, textures: &[Ident]) -> TokenStream {
    let Material { name, double_sided, .. } = material;
    let docs = format!(" The material {}.", in_docs(name));
    let [ambient, diffuse, specular, emission] =
        [material.ambient, material.diffuse, material.specular, material.emission]
            .map(|color| floats(&color));
    let (shininess, opacity) = (float(material.shininess), float(material.opacity));
    let maps = [MapKind::Diffuse, MapKind::Specular, MapKind::Emission, MapKind::Normal];
    let [diffuse_map, specular_map, emission_map, normal_map] = maps.map(|kind| {
        material.maps[kind]
            .map(|map| &textures[map.image])
            .map_or(quote!(None), |name| quote!(Some(&super::textures::#name)))
    });
    quote! {
        #[doc = #docs]
        pub static #ident: ::skin_runtime::Material<'static> = v1::Material {
            name: #name,
            ambient: #ambient,
            diffuse: #diffuse,
            specular: #specular,
            emission: #emission,
            shininess: #shininess,
            opacity: #opacity,
            double_sided: #double_sided,
            diffuse_map: #diffuse_map,
            specular_map: #specular_map,
            emission_map: #emission_map,
            normal_map: #normal_map,
        }
        .build();
    }
}

fn texture<'a>(image: &'a Image, index: usize, ident: &Ident, bulk: &mut Bulk<'a>) -> TokenStream {
    let (name, docs) = (&image.name, format!(" The image {}.", in_docs(&image.name)));
    let bytes = image.bytes.as_deref().map(|bytes| bulk.bytes(&format!("TEXTURE_{index}"), bytes));
    let bytes = bytes.map_or(quote!(None), |bytes| quote!(Some(#bytes)));
    quote!(#[doc = #docs] pub static #ident: ::skin_runtime::Texture<'static> = v1::texture(#name, #bytes);)
}
