//! Materials, maps and texture coordinates.

use headerify::WarningKind;
use serde_json::{Value, json};
use skin_runtime::material::{AlphaMode, Channel, Filter, ImageFormat, MapKind, Shading, Wrap};

use crate::support::*;

fn painted(material: impl FnOnce(&mut Gltf) -> Value) -> Gltf {
    let mut gltf = Gltf::triangle();
    gltf.attribute("TEXCOORD_0", &[[0.25, 0.5]; 3]);
    gltf.attribute("TEXCOORD_1", &[[3.0, 4.0]; 3]);
    let material = material(&mut gltf);
    gltf.paint(material);
    gltf
}

#[test]
fn factors_and_modes_are_read() {
    let gltf = painted(|_| {
        json!({
            "pbrMetallicRoughness": { "baseColorFactor": [0.5, 0.25, 1, 0.75], "metallicFactor": 0, "roughnessFactor": 0.5 },
            "emissiveFactor": [1, 0.5, 0], "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
            "extensions": { "KHR_materials_emissive_strength": { "emissiveStrength": 4 } },
        })
    });
    with_material(&bake(gltf.glb()), |m| {
        assert_eq!((m.base_color(), m.metallic(), m.roughness()), ([0.5, 0.25, 1.0], 0.0, 0.5));
        assert_eq!((m.emission(), m.opacity(), m.double_sided()), ([4.0, 2.0, 0.0], 0.75, true));
        assert_eq!((m.alpha_mode(), m.alpha_cutoff()), (AlphaMode::Mask, 0.25));
        // An exponent of 2 / 0.5^4 - 2 gives a highlight of the same width.
        assert_eq!((m.diffuse(), m.specular(), m.shininess()), ([0.5, 0.25, 1.0], [0.04; 3], 30.0));
    });
    let unlit = painted(|_| json!({ "extensions": { "KHR_materials_unlit": {} } }));
    with_material(&bake(unlit.glb()), |m| {
        assert_eq!((m.shading(), m.alpha_mode()), (Shading::Unlit, AlphaMode::Opaque))
    });
}

#[test]
fn each_map_has_its_channel_sampler_and_set() {
    let gltf = painted(|gltf| {
        let (packed, mut shade) = (gltf.texture("packed", PICTURE), gltf.texture("shade", PICTURE));
        gltf.json["textures"][0]["sampler"] = gltf
            .push("samplers", json!({ "wrapS": 33648, "wrapT": 33071, "magFilter": 9728 }))
            .into();
        (shade["texCoord"], shade["strength"]) = (1.into(), 0.5.into());
        json!({ "pbrMetallicRoughness": { "metallicRoughnessTexture": packed }, "occlusionTexture": shade })
    });
    with_material(&bake(gltf.glb()), |m| {
        let [metallic, roughness, occlusion] =
            [MapKind::Metallic, MapKind::Roughness, MapKind::Occlusion]
                .map(|kind| m.map(kind).unwrap());
        assert_eq!([metallic.channel(), roughness.channel()], [Channel::Blue, Channel::Green]);
        assert_eq!(
            (metallic.wrap(), metallic.mag_filter()),
            ([Wrap::MirroredRepeat, Wrap::ClampToEdge], Filter::Nearest)
        );
        assert_eq!((metallic.uv_set(), occlusion.uv_set(), m.occlusion_strength()), (0, 1, 0.5));
        assert_eq!(
            (occlusion.texture().name(), occlusion.texture().bytes()),
            ("shade.png", Some(PICTURE))
        );
    });
}

#[test]
fn the_base_colours_set_and_transform_go_into_the_vertices_and_other_maps_make_up_for_it() {
    let gltf = painted(|gltf| {
        let (mut base, mut glow) = (gltf.texture("base", PICTURE), gltf.texture("glow", PICTURE));
        let turn = std::f64::consts::FRAC_PI_2;
        base["extensions"] = json!({ "KHR_texture_transform": { "offset": [1, 0], "rotation": turn, "scale": [2, 1], "texCoord": 1 } });
        glow["texCoord"] = 1.into();
        json!({ "pbrMetallicRoughness": { "baseColorTexture": base }, "emissiveTexture": glow })
    });
    let baked = bake(gltf.glb());
    let (uv, near) = (corners(&baked, REST)[0].uv, |a: [f32; 2], b: [f32; 2]| {
        glam::Vec2::from(a).abs_diff_eq(b.into(), 1e-5)
    });
    // (3, 4) is scaled to (6, 4), turned anticlockwise as seen with V down, and moved.
    assert!(near(uv, [5.0, -6.0]), "{uv:?}");
    with_material(&baked, |m| {
        assert!(near(m.map(MapKind::Emission).unwrap().transform_uv(uv), [3.0, 4.0]))
    });
}

#[test]
fn specular_glossiness_gives_both_kinds_of_values() {
    let gold = json!({ "diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.75, 0.25], "glossinessFactor": 0.75 });
    let gltf =
        painted(|_| json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": gold } }));
    with_material(&bake(gltf.glb()), |m| {
        assert_eq!((m.base_color(), m.metallic(), m.roughness()), ([1.0, 0.75, 0.25], 1.0, 0.25));
        assert_eq!((m.diffuse(), m.specular()), ([0.0; 3], [1.0, 0.75, 0.25]));
    });
}

#[test]
fn an_image_that_does_not_decode_is_kept_with_a_warning() {
    for (extension, bytes, name, format) in [
        ("EXT_texture_webp", &b"RIFF\0\0\0\0WEBPVP8 "[..], "skin.webp", ImageFormat::WebP),
        ("KHR_texture_basisu", b"\xabKTX 20\xbb\r\n\x1a\n", "skin.ktx2", ImageFormat::Ktx2),
    ] {
        let mut gltf = painted(
            |gltf| json!({ "pbrMetallicRoughness": { "baseColorTexture": gltf.texture("skin", bytes) } }),
        );
        gltf.json["textures"][0] = json!({ "extensions": { extension: { "source": 0 } } });
        gltf.json["extensionsRequired"] = json!([extension]);
        let baked = bake_warned(gltf.glb(), WarningKind::MissingTexture);
        assert_eq!(diffuse_map(&baked), (name.to_owned(), Some(bytes.to_vec())));
        with_material(&baked, |m| assert_eq!(m.diffuse_map().unwrap().format(), Some(format)));
    }
}

#[test]
fn a_missing_material_or_image_is_a_warning() {
    let mut gltf = Gltf::triangle();
    gltf.primitive()["material"] = 3.into();
    bake_warned(gltf.glb(), WarningKind::MissingMaterial);
    let mut gltf = painted(|gltf| json!({ "normalTexture": gltf.texture("bumps", PICTURE) }));
    gltf.json["images"][0] = json!({ "uri": "gone.png" });
    assert_says(
        &bake_warned(gltf.glb(), WarningKind::MissingTexture).warnings()[0],
        &["`gone.png`"],
    );
}
