//! Meshes.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::bulk::{Bulk, print_item};
use super::names::in_docs;
use super::{float, int, module};
use crate::bake::{Packed, PackedMesh, PackedSkeleton};

pub fn items<'a>(
    packed: &'a Packed,
    names: &[Ident],
    material_names: &[Ident],
    bulk: &mut Bulk<'a>,
) -> TokenStream {
    let meshes = packed.meshes.iter().zip(names).enumerate();
    let meshes = meshes.map(|(index, (source, ident))| {
        print_item(&mesh(source, index, ident, material_names, &packed.skeleton, bulk))
    });
    let meshes = meshes.collect();
    module(
        "meshes",
        "Every mesh. One that a game does not name stays out of its binary.",
        bulk.list(meshes),
    )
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
    let levels = (1..).zip(&mesh.levels).map(|(number, level): (u32, _)| {
        let indices = bulk.indices(&array(&format!("LEVEL_{number}")), level.indices.view());
        let (error, ends) = (float(level.error), level.submesh_ends.iter().copied().map(int));
        quote!(v2::level(#error, #indices, &[#(#ends),*]))
    });
    quote! {
        #[doc = #docs]
        pub static #ident: ::skin_runtime::Mesh<'static> = v2::Mesh {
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
            levels: &[#(#levels),*],
        }
        .build();
    }
}
