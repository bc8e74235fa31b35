//! The options that choose meshes, clips and textures, and how a manifest names things.

use headerify::{Baked, Config, MapKind, WarningKind};
use serde_json::json;

use crate::support::*;

const OTHER: &[u8] = b"\x89PNG\r\n\x1a\n other";

/// Three meshes, of which `Sword_1H` has a texture that is missing, and three clips.
fn pack() -> Gltf {
    let mut gltf = Gltf::triangle();
    let (base, glow) = (gltf.texture("skin", PICTURE), gltf.texture("glow", PICTURE));
    gltf.paint(json!({ "pbrMetallicRoughness": { "baseColorTexture": base }, "emissiveTexture": glow, "emissiveFactor": [1, 1, 1] }));
    let steel = gltf.texture("steel", PICTURE);
    gltf.json["images"][2] = json!({ "uri": "C:/art/steel.psd" });
    for (name, material) in
        [("Sword_1H", json!({ "normalTexture": steel })), ("Sword_2H", json!({ "name": "bare" }))]
    {
        let material = gltf.push("materials", material);
        let mesh = gltf.push(
            "meshes",
            json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "material": material }] }),
        );
        gltf.push("nodes", json!({ "name": name, "mesh": mesh }));
    }
    gltf.animate((0, "translation"), "LINEAR", &[0.0, 1.0], &[[0.0; 3], [1.0; 3]]);
    for name in ["Walk_A", "Walk_B"] {
        let copy = gltf.push("animations", gltf.json["animations"][0].clone());
        gltf.json["animations"][copy]["name"] = name.into();
    }
    gltf
}

fn mesh_names(baked: &Baked) -> String {
    baked.with_model(|model| words(model.meshes().iter().map(|mesh| mesh.name())))
}

fn by_manifest(model: impl AsRef<[u8]>, manifest: &str) -> Result<Baked, headerify::Error> {
    let folder = Folder::new();
    folder.write("model", model);
    folder.write("art/new.png", OTHER);
    try_bake(&Config::new(folder.write("model.toml", format!("model = 'model'\n{manifest}"))))
}

#[test]
fn meshes_are_kept_or_dropped_with_their_textures_and_their_joints_stay() {
    let baked = bake_with(pack().glb(), |config| {
        config.keep_meshes("Sw*").keep_meshes("thing").drop_meshes("*_1H")
    });
    assert_eq!(mesh_names(&baked), "thing Sword_2H");
    assert_eq!(joint_names(&baked), ["thing", "Sword_1H", "Sword_2H"]);
    assert!(!baked.to_source().contains("steel"));
    let error = convert(pack().glb(), |config| config.drop_meshes("Sword1H")).unwrap_err();
    assert_says(&error, &["no mesh `Sword1H`", "did you mean `Sword_1H`?"]);
}

#[test]
fn clips_are_kept_or_dropped_and_a_manifests_entries_stay() {
    let baked =
        convert(pack().glb(), |config| config.keep_clips("Walk*").drop_clips("Walk_A")).unwrap();
    assert_eq!(clip_list(&baked), ["Walk_B 1"]);
    let manifest =
        "keep_clips = 'Walk_B'\n[clips.sway]\nsource = 'move'\nadditive = { clip = 'Walk_A' }";
    assert_eq!(
        clip_list(&by_manifest(pack().glb(), manifest).unwrap()),
        ["sway 1", "Walk_A 1", "Walk_B 1"]
    );
}

#[test]
fn a_map_that_is_left_out_takes_its_glow_and_its_warning_with_it() {
    let baked = bake_with(pack().glb(), |config| config.keep_maps(MapKind::Diffuse));
    with_material(&baked, |m| assert_eq!((m.maps().count(), m.emission()), (1, [0.0; 3])));
}

#[test]
fn a_texture_is_replaced_by_its_name_or_given_to_a_material() {
    let manifest = "[replace_texture]\n'steel.psd' = 'art/new.png'\nskin = 'art/new.png'\nbare = 'art/new.png'";
    let baked = by_manifest(pack().glb(), manifest).unwrap();
    assert_eq!(warning_kinds(&baked), []);
    assert!(baked.inputs().last().unwrap().ends_with("new.png"));
    baked.with_model(|model| {
        let [thing, one, two] =
            [0, 1, 2].map(|mesh| model.meshes()[mesh].submeshes()[0].material());
        let maps = [
            thing.diffuse_map(),
            one.map(MapKind::Normal).map(|map| map.texture()),
            two.diffuse_map(),
            thing.map(MapKind::Emission).map(|map| map.texture()),
        ];
        assert_eq!(maps.map(|map| map.unwrap().bytes().unwrap()), [OTHER, OTHER, OTHER, PICTURE]);
    });
    assert_says(
        &by_manifest(pack().glb(), "replace_texture = { stele = 'art/new.png' }").unwrap_err(),
        &["`steel.psd`"],
    );
    assert_says(
        &by_manifest(pack().glb(), "replace_texture = { skin = 'model' }").unwrap_err(),
        &["no image"],
    );
}

#[test]
fn textures_are_found_in_the_usual_folders_and_in_those_that_are_named() {
    let found = |path: &str, extra: Option<&str>| {
        let folder = Folder::new();
        folder.write(path, PICTURE);
        let config =
            Config::new(folder.write("pack/meshes/model.dae", textured("Maps/Skin.png").text()));
        let config = extra
            .map(|name| folder.path().join(name))
            .into_iter()
            .fold(config, Config::textures_from);
        warning_kinds(&try_bake(&config).unwrap()) != [WarningKind::MissingTexture]
    };
    for path in
        ["pack/meshes/maps/skin.png", "pack/Textures/skin.png", "pack/materials/textures/Skin.png"]
    {
        assert!(found(path, None), "{path}");
    }
    assert!(!found("art/hero/skin.png", None) && found("art/hero/skin.png", Some("art")));
}

#[test]
fn a_joint_goes_by_its_constant_or_with_or_without_its_prefix() {
    let mask = |prefix: &str, name: &str| {
        let model = Rig::arm().text().edit("name=\"bone", &format!("name=\"{prefix}LeftBone"));
        by_manifest(model, &format!("[masks.arm]\nfrom = '{name}'")).map(|baked| baked.to_source())
    };
    for prefix in ["", "mixamorig:", "Bip01 ", "rig|"] {
        let wanted = mask(prefix, &format!("{prefix}LeftBone1")).unwrap();
        for name in ["LeftBone1", "LEFT_BONE1", "mixamorig_LeftBone1", "Bip01 LeftBone1"] {
            assert!(mask(prefix, name).unwrap() == wanted, "{prefix} {name}");
        }
    }
    let twins = Rig::arm()
        .text()
        .edit("name=\"bone1", "name=\"a:hand")
        .edit("name=\"bone2", "name=\"b:hand");
    assert_says(
        &by_manifest(twins, "[masks.arm]\nfrom = 'hand'").unwrap_err(),
        &["`a:hand` or `b:hand`"],
    );
}

#[test]
fn a_range_starts_on_a_step_whose_time_the_file_rounded_up() {
    let keys = [(0.0, 0.0), (100.0667, 4.0), (101.0, 8.0)];
    let dae = Dae::animated(
        Channel::new("keys", "thing/move.X", &keys.map(|(time, x)| (time, [x])))
            .interpolated(&["STEP"])
            .text(),
    );
    let mut gltf = Gltf::triangle();
    gltf.animate(
        (0, "translation"),
        "STEP",
        &keys.map(|(time, _)| time),
        &keys.map(|(_, x)| [x, 0.0, 0.0]),
    );
    for model in [dae.text().into(), gltf.glb()] {
        let baked = by_manifest(model, "[clips.cut]\nfps = 30\nrange = [3002, 3010]").unwrap();
        assert_shifted(&baked, at(0.0), [4.0, 0.0, 0.0]);
    }
}

#[test]
fn a_windows_path_in_double_quotes_is_told_its_cure() {
    for path in [r"C:\Users\run.dae", r"clips\xbot.dae", r"clips\run.dae", r"clips\walk.dae"] {
        let error =
            by_manifest(Rig::arm().text(), &format!("clips_from = \"{path}\"")).unwrap_err();
        assert_says(&error, &["model.toml:2", "backslash", "forward slashes"]);
    }
}

#[test]
fn a_manifest_in_a_clip_files_place_is_a_list_of_clips_and_is_taken_once() {
    let baked = by_manifest(Rig::arm().text(), "clips_from = 'model.toml'").unwrap();
    assert_eq!(clip_list(&baked), ["model 2"]);
}

#[test]
fn a_manifest_in_a_models_place_is_named_as_one() {
    let error = by_manifest(Rig::arm().text(), "outfits = 'model.toml'").unwrap_err();
    assert_says(&error, &["this is a manifest", "clips_from"]);
}

#[test]
fn source_is_never_written_over_a_model() {
    let (baked, folder) = (bake(Rig::arm().text()), Folder::new());
    for (name, bytes) in [
        ("b.dae", Rig::arm().text().into()),
        ("b.rs", Rig::arm().gltf().glb()),
        ("b.png", PICTURE.into()),
    ] {
        let file = folder.write(name, &bytes);
        assert_says(&baked.write(&file).unwrap_err(), &[name, "overwrite"]);
        assert_eq!(std::fs::read(file).unwrap(), bytes);
    }
    baked.write(folder.write("old.rs", "// Old source.")).unwrap();
}
