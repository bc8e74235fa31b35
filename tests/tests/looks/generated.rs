//! A material's way from its file into generated code.

use headerify::Config;
use skin_runtime::Model;
use skin_runtime::material::{AlphaMode, Channel, Filter, MapKind, Shading, Wrap};

// Two triangles that face +Z. U runs along +X in the first UV set, and along -Y in the second.
skin_macros::include_model!(mod props = "fixtures/materials.gltf");

#[test]
fn every_value_reaches_generated_code() {
    let brass = &props::materials::BRASS;
    assert_eq!(
        (brass.shading(), brass.base_color()),
        (Shading::MetallicRoughness, [0.5, 0.25, 0.125])
    );
    assert_eq!([brass.metallic(), brass.roughness(), brass.opacity()], [0.875, 0.375, 0.75]);
    assert_eq!([brass.normal_scale(), brass.occlusion_strength()], [1.5, 0.625]);
    assert_eq!(
        (brass.alpha_mode(), brass.alpha_cutoff(), brass.double_sided()),
        (AlphaMode::Mask, 0.25, true)
    );

    let channels: Vec<_> =
        brass.maps().map(|map| (map.kind(), map.channel(), map.uv_set())).collect();
    let expected = [
        (MapKind::Diffuse, Channel::Rgb, 0),
        (MapKind::Normal, Channel::Rgb, 1),
        (MapKind::Metallic, Channel::Blue, 0),
        (MapKind::Roughness, Channel::Green, 0),
        (MapKind::Occlusion, Channel::Red, 0),
    ];
    assert_eq!(channels, expected);
    let map = brass.map(MapKind::Diffuse).unwrap();
    assert_eq!(brass.map(MapKind::Normal).unwrap().transform_uv([1.0, 1.0]), [2.5, 3.25]);
    assert_eq!(map.wrap(), [Wrap::MirroredRepeat, Wrap::ClampToEdge]);
    assert_eq!(
        (map.mag_filter(), map.min_filter(), map.mipmap_filter()),
        (Filter::Nearest, Filter::Linear, None)
    );

    let paper = &props::materials::PAPER;
    assert_eq!((paper.shading(), paper.alpha_mode()), (Shading::Unlit, AlphaMode::Blend));
}

#[test]
fn a_baked_model_has_the_materials_that_generated_code_has() {
    let describe = |model: &Model<'_>| {
        let submeshes = model.meshes().iter().flat_map(|mesh| mesh.submeshes());
        submeshes.map(|submesh| format!("{:?}", submesh.material())).collect::<Vec<_>>()
    };
    let baked = Config::new("fixtures/materials.gltf").bake().unwrap();
    assert_eq!(baked.with_model(describe), describe(&props::MODEL));
}

#[test]
fn only_a_mesh_with_a_normal_map_gets_tangents_and_they_follow_its_uv_set() {
    assert_eq!(props::meshes::SHIELD.tangents().unwrap(), [[0.0, -1.0, 0.0, 1.0]; 3]);
    assert_eq!(props::meshes::SIGN.tangents(), None);
    for all in [false, true] {
        let baked = Config::new("fixtures/materials.gltf").tangents(all).bake().unwrap();
        baked.with_model(|model| {
            assert!(model.meshes().iter().all(|mesh| mesh.tangents().is_some() == all))
        });
    }
}
