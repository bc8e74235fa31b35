//! Materials and their textures.

use headerify::WarningKind;
use skin_runtime::Material;
use skin_runtime::material::{AlphaMode, Channel, MapKind, Shading, Wrap};

use super::*;
use crate::support::{PICTURE, corner_at, diffuse_map};

/// The triangle with one material, `paint`.
struct Painted {
    fbx: Fbx,
    geometry: Id,
    material: Id,
}

fn painted(shading: &str, properties: Vec<Record>) -> Painted {
    let Prop { mut fbx, node, geometry } = prop(Vec::new());
    let material = fbx.object("Material", "paint", "", properties);
    fbx.add(material, vec![text("ShadingModel", shading)]);
    fbx.connect(material, node);
    Painted { fbx, geometry, material }
}

impl Painted {
    /// Plugs in a texture whose file is beside the model.
    fn linked(&mut self, slot: &str, path: &str) -> Id {
        let texture = self.fbx.object("Texture", slot, "", vec![text("RelativeFilename", path)]);
        self.fbx.plug(texture, self.material, slot);
        texture
    }

    fn embedded(&mut self, slot: &str, path: &str) -> Id {
        let content = leaf("Content", [Value::Bytes(PICTURE.to_vec())]);
        let video =
            self.fbx.object("Video", "", "Clip", vec![text("RelativeFilename", path), content]);
        let texture = self.linked(slot, path);
        self.fbx.connect(video, texture);
        texture
    }

    #[track_caller]
    fn check<R>(&self, look: impl FnOnce(&Material) -> R) -> R {
        self.fbx.baked().with_model(|model| look(model.meshes()[0].submeshes()[0].material()))
    }
}

/// Each map as its kind and file, such as `normal n.png`.
fn maps(material: &Material) -> Vec<String> {
    material.maps().map(|map| format!("{} {}", map.kind().name(), map.texture().name())).collect()
}

#[test]
fn phong_colours_are_multiplied_by_their_factors_and_lambert_has_no_highlight() {
    let mut properties = vec![property("ShininessExponent", [30.0])];
    for (name, factor) in
        [("Diffuse", 0.5), ("Specular", 0.25), ("Emissive", 2.0), ("Ambient", 0.125)]
    {
        properties.push(property(&format!("{name}Color"), [1.0, 0.5, 0.0]));
        properties.push(property(&format!("{name}Factor"), [factor]));
    }
    painted("phong", properties.clone()).check(|m| {
        let colors = [m.diffuse(), m.specular(), m.emission(), m.ambient()];
        assert_eq!(colors, [0.5, 0.25, 2.0, 0.125].map(|factor| [factor, factor / 2.0, 0.0]));
        assert_eq!((m.name(), m.shading(), m.shininess()), ("paint", Shading::Phong, 30.0));
        assert_eq!((m.base_color(), m.metallic(), m.roughness()), (m.diffuse(), 0.0, 0.5));
    });
    painted("lambert", properties)
        .check(|m| assert_eq!((m.specular(), m.roughness()), ([0.0; 3], 1.0)));
}

#[test]
fn opacity_is_read_as_each_exporter_writes_it() {
    let clear = |grey, factor| {
        vec![property("TransparentColor", [grey; 3]), property("TransparencyFactor", [factor])]
    };
    let with_opacity = [clear(0.8, 0.5), vec![property("Opacity", [0.5])]].concat();
    for (properties, opacity, mode) in [
        (Vec::new(), 1.0, AlphaMode::Opaque),
        (clear(0.0, 1.0), 1.0, AlphaMode::Opaque),
        (clear(1.0, 0.0), 1.0, AlphaMode::Opaque),
        (clear(0.25, 1.0), 0.75, AlphaMode::Blend),
        (with_opacity, 0.5, AlphaMode::Blend),
    ] {
        painted("phong", properties)
            .check(|m| assert_eq!((m.opacity(), m.alpha_mode()), (opacity, mode)));
    }
    painted("phong", clear(1.0, 1.0))
        .fbx
        .warned(WarningKind::InvisibleMaterial, &["Material \"paint\""]);
}

#[test]
fn each_phong_slot_gives_its_map_and_replaces_its_colour() {
    let mut file = painted("phong", vec![property("DiffuseColor", [0.0; 3])]);
    for slot in [
        "DiffuseColor",
        "SpecularColor",
        "EmissiveColor",
        "NormalMap",
        "ShininessExponent",
        "TransparentColor",
    ] {
        file.embedded(slot, &format!("C:\\art\\{slot}.png"));
    }
    file.check(|m| {
        let mut found = maps(m);
        found.sort();
        let wanted = [
            "diffuse DiffuseColor.png",
            "emission EmissiveColor.png",
            "normal NormalMap.png",
            "opacity TransparentColor.png",
            "roughness ShininessExponent.png",
            "specular SpecularColor.png",
        ];
        assert_eq!(found, wanted);
        assert!(m.maps().all(|map| map.texture().bytes() == Some(PICTURE)));
        assert!(m.maps().all(|map| map.is_inverted() == (map.kind() == MapKind::Roughness)));
        assert_eq!([m.diffuse(), m.specular(), m.emission()], [[1.0; 3]; 3]);
        assert_eq!(m.map(MapKind::Opacity).unwrap().channel(), Channel::Red);
        assert_eq!((m.opacity(), m.alpha_mode()), (1.0, AlphaMode::Blend));
    });
}

#[test]
fn the_diffuse_image_as_an_opacity_map_gives_its_alpha() {
    let mut file = painted("phong", Vec::new());
    file.embedded("DiffuseColor", "hair.png");
    // Only the first texture of a file holds its bytes.
    file.linked("TransparentColor", "hair.png");
    file.check(|m| assert_eq!(m.map(MapKind::Opacity).unwrap().channel(), Channel::Alpha));
}

#[test]
fn a_bump_map_is_taken_only_if_its_name_says_normals() {
    for (name, count) in [("skin_Normal.png", 1), ("skin_height.png", 0)] {
        let mut file = painted("phong", Vec::new());
        file.embedded("Bump", name);
        assert_eq!(file.check(|m| m.map(MapKind::Normal).into_iter().count()), count);
    }
}

#[test]
fn blenders_principled_values_come_back_from_the_phong_slots() {
    let mut file = painted(
        "Phong",
        vec![
            property("DiffuseColor", [0.5, 0.25, 1.0]),
            property("ReflectionFactor", [0.75]),
            property("Shininess", [56.25]),
            property("BumpFactor", [0.5]),
        ],
    );
    file.fbx.creator = BLENDER;
    file.embedded("NormalMap", "n.png");
    file.check(|m| {
        assert_eq!((m.shading(), m.base_color()), (Shading::MetallicRoughness, [0.5, 0.25, 1.0]));
        assert_eq!((m.metallic(), m.normal_scale()), (0.75, 0.5));
        assert!((m.roughness() - 0.25).abs() < 1e-6);
    });
    file.embedded("ReflectionFactor", "m.png");
    file.embedded("ShininessExponent", "r.png");
    file.check(|m| {
        assert_eq!((m.metallic(), m.roughness(), m.maps().count()), (1.0, 1.0, 3));
        assert!(!m.map(MapKind::Roughness).unwrap().is_inverted());
    });
}

/// 3ds Max tells its kinds of material by a pair of numbers.
fn from_3ds_max(class: [u32; 2], properties: Vec<Record>) -> Painted {
    let [a, b] = class.map(|half| [half.cast_signed().into()]);
    let class = vec![property("3dsMax|ClassIDa", a), property("3dsMax|ClassIDb", b)];
    painted("unknown", [class, properties].concat())
}

#[test]
fn the_physical_material_of_3ds_max_may_state_glossiness() {
    let mut file = from_3ds_max(
        [0x3d6b_1cec, 0xdead_c001],
        vec![
            property("3dsMax|Parameters|base_weight", [0.5]),
            property("3dsMax|Parameters|base_color", [1.0, 0.5, 0.0]),
            property("3dsMax|Parameters|metalness", [1.0]),
            property("3dsMax|Parameters|roughness", [0.75]),
            property("3dsMax|Parameters|roughness_inv", [1.0]),
            property("3dsMax|Parameters|transparency", [0.25]),
            property("3dsMax|Parameters|base_color_map_on", [0.0]),
        ],
    );
    file.embedded("3dsMax|Parameters|base_color_map", "off.png");
    file.check(|m| {
        assert_eq!((m.base_color(), m.metallic(), m.roughness()), ([0.5, 0.25, 0.0], 1.0, 0.25));
        assert_eq!((m.opacity(), m.maps().count()), (0.75, 0));
    });
    file.embedded("3dsMax|Parameters|roughness_map", "gloss.png");
    file.check(|m| assert!(m.map(MapKind::Roughness).unwrap().is_inverted()));
}

#[test]
fn the_gltf_material_of_3ds_max_states_its_alpha_mode_and_sides() {
    let mut file = from_3ds_max(
        [0x3842_0192, 0x45fe_4e1b],
        vec![
            property("3dsMax|main|alphaMode", [2.0]),
            property("3dsMax|main|alphaCutoff", [0.25]),
            property("3dsMax|main|DoubleSided", [1.0]),
        ],
    );
    file.embedded("3dsMax|main|ambientOcclusionMap", "ao.png");
    file.check(|m| {
        assert_eq!(
            (m.alpha_mode(), m.alpha_cutoff(), m.double_sided()),
            (AlphaMode::Mask, 0.25, true)
        );
        assert_eq!((m.opacity(), maps(m)), (1.0, vec!["occlusion ao.png".to_owned()]));
    });
}

#[test]
fn mayas_stingray_material_tiles_its_maps_together() {
    let mut file = painted(
        "unknown",
        vec![
            property("Maya|metallic", [0.5]),
            property("Maya|roughness", [0.25]),
            property("Maya|use_color_map", [1.0]),
            property("Maya|uv_scale", [2.0, 4.0, 0.0]),
            property("Maya|uv_offset", [0.5, 0.0, 0.0]),
        ],
    );
    let shader = vec![text_property("RenderAPI", "SFX_PBS_SHADER")];
    let shader = file.fbx.object("Implementation", "", "", shader);
    let entry = |name: &str| {
        let stated = format!("Maya|{name}");
        leaf("Entry", [&stated, "FbxPropertyEntry", name, "FbxSemanticEntry"].map(Value::from))
    };
    let entries = ["metallic", "roughness", "use_color_map", "TEX_color_map"].map(entry);
    let table = file.fbx.object("BindingTable", "", "", entries.into());
    file.fbx.connect(table, shader);
    file.fbx.connect(file.material, shader);
    file.embedded("Maya|TEX_color_map", "c.png");
    file.check(|m| {
        assert_eq!((m.base_color(), m.metallic(), m.roughness()), ([1.0; 3], 0.5, 0.25));
        assert_eq!(m.map(MapKind::Diffuse).unwrap().transform_uv([1.0, 0.75]), [2.5, 0.0]);
    });
}

#[test]
fn a_texture_has_its_own_wrap_and_placement() {
    let sdk = Fbx::new().creator;
    let quarter = std::f64::consts::FRAC_PI_2;
    for (creator, scale, angle) in
        [(sdk, [2.0, 4.0, 1.0], 90.0), (BLENDER, [0.5, 0.25, 1.0], -quarter)]
    {
        let mut file = painted("phong", Vec::new());
        file.fbx.creator = creator;
        let texture = file.embedded("DiffuseColor", "tile.png");
        file.fbx.add(
            texture,
            vec![
                property("WrapModeV", [1.0]),
                property("Translation", [0.5, 0.0, 0.0]),
                property("Rotation", [0.0, 0.0, angle]),
                property("Scaling", scale),
            ],
        );
        file.check(|m| {
            let map = m.map(MapKind::Diffuse).unwrap();
            assert_eq!(map.wrap(), [Wrap::Repeat, Wrap::ClampToEdge]);
            // With V up, (1, 0.25) is scaled to (2, 1), turned to (-1, 2) and moved to (-0.5, 2).
            let [u, v] = map.transform_uv([1.0, 0.75]);
            assert!((u + 0.5).abs() < 1e-6 && (v + 1.0).abs() < 1e-6, "{u} {v}");
        });
    }
}

#[test]
fn the_two_uv_sets_that_maps_name_are_kept_with_the_diffuse_maps_first() {
    let mut file = painted("phong", Vec::new());
    for (index, name) in (0..).zip(["unused", "glow", "paint"]) {
        let content = vec![text("Name", name), reals("UV", &[index as f64, 1.0].repeat(3))];
        file.fbx.add(file.geometry, vec![layer_element("UV", index, "ByVertice", content)]);
    }
    for (slot, set) in [("EmissiveColor", "glow"), ("DiffuseColor", "paint")] {
        let texture = file.embedded(slot, &format!("{set}.png"));
        file.fbx.add(texture, vec![text_property("UVSet", set)]);
    }
    let sets =
        file.check(|m| [MapKind::Diffuse, MapKind::Emission].map(|k| m.map(k).unwrap().uv_set()));
    let baked = file.fbx.baked();
    let second = baked.with_model(|model| model.meshes()[0].second_uvs().unwrap()[0]);
    assert_eq!((sets, corner_at(&baked, TRIANGLE[0]).uv, second), ([0, 1], [2.0, 0.0], [1.0, 0.0]));
}

#[test]
fn a_texture_beside_the_model_is_embedded_and_is_an_input() {
    let mut file = painted("phong", Vec::new());
    file.linked("DiffuseColor", "..\\elsewhere\\skin.png");
    file.fbx.warned(WarningKind::MissingTexture, &["../elsewhere/skin.png"]);
    for place in ["skin.png", "hero.fbm/skin.png", "textures/Skin.png"] {
        let folder = Folder::new();
        let (model, image) =
            (folder.write("hero.fbx", file.fbx.binary()), folder.write(place, PICTURE));
        let baked = try_bake(&Config::new(&model).deny_warnings(true)).unwrap();
        assert_eq!(diffuse_map(&baked), ("skin.png".to_owned(), Some(PICTURE.to_vec())));
        assert_eq!(baked.inputs(), [model, image]);
    }
}

#[test]
fn polygons_take_their_materials_from_each_instance() {
    let mut fbx = Fbx::new();
    let nodes = ["first", "second"].map(|name| fbx.node(name, ROOT, Vec::new()));
    let geometry = fbx.geometry(nodes[0], &TRIANGLE, &[[0, 1, 2], [2, 1, 0]]);
    fbx.connect(geometry, nodes[1]);
    let slots = layer_element("Material", 0, "ByPolygon", vec![integers("Materials", &[1, 0])]);
    fbx.add(geometry, vec![slots]);
    for (node, name) in [(0, "red"), (0, "green"), (1, "blue"), (1, "gold")] {
        let material = fbx.object("Material", name, "", Vec::new());
        fbx.connect(material, nodes[node]);
    }
    fbx.baked().with_model(|model| {
        let submeshes = model.meshes().iter().flat_map(|mesh| mesh.submeshes());
        let names: Vec<_> = submeshes.map(|submesh| submesh.material().name()).collect();
        assert_eq!(names, ["green", "red", "gold", "blue"]);
    });
}

#[test]
fn a_hardware_shaders_colour_image_is_its_diffuse_map() {
    let mut painted = painted("unknown", Vec::new());
    painted.embedded("Maya|DiffuseTexture", "skin.png");
    painted.check(|m| {
        assert_eq!((maps(m), m.diffuse()), (vec!["diffuse skin.png".to_owned()], [1.0; 3]))
    });
}

#[test]
fn an_absolute_path_is_tried_after_a_stale_relative_one() {
    let (folder, mut painted) = (Folder::new(), painted("phong", Vec::new()));
    let (texture, image) =
        (painted.linked("DiffuseColor", "old/gone.png"), folder.write("art/new/skin.png", PICTURE));
    painted.fbx.add(texture, vec![text("FileName", image.to_str().unwrap())]);
    assert_eq!(
        diffuse_map(&try_bake(&Config::new(folder.write("m.fbx", painted.fbx.binary()))).unwrap())
            .1
            .as_deref(),
        Some(PICTURE)
    );
}
