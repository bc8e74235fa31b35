//! `.zae`, and zips as they are downloaded.

use headerify::Config;

use crate::support::*;

#[test]
fn the_manifest_names_the_document_and_textures_come_from_the_archive() {
    let text = textured("../maps/skin.png").text();
    let baked = bake(zip(&[
        ("manifest.xml", b"<dae_root>./my%20models/hero.dae#stage</dae_root>"),
        ("a decoy.dae", b"<COLLADA/>"),
        ("decoys/skin.png", b"GIF89a"),
        ("my models/hero.dae", text.as_bytes()),
        ("maps/skin.png", PICTURE),
    ]));
    assert_shifted(&baked, REST, [0.0; 3]);
    assert_eq!(diffuse_map(&baked).1.as_deref(), Some(PICTURE));
}

#[test]
fn an_archive_that_was_zipped_by_hand_needs_no_manifest() {
    let text = Rig::arm().text();
    let archive = zip(&[("__MACOSX/arm/._Arm.DAE", b"\0\x05"), ("arm/Arm.DAE", text.as_bytes())]);
    Rig::arm().assert_played_by(&bake(archive));
}

#[test]
fn an_archive_without_one_clear_document_is_refused() {
    refused(zip(&[("a.txt", b"")]), &["no .dae file"]);
    refused(zip(&[("a.dae", b""), ("b.dae", b"")]), &["`a.dae`", "`b.dae`", "unzip it"]);
    refused(zip(&[("manifest.xml", b"<dae_root>gone.dae</dae_root>")]), &["`gone.dae`"]);
}

#[test]
fn a_damaged_archive_is_refused() {
    let mut archive = zip(&[("arm.dae", Rig::arm().text().as_bytes())]);
    refused(&archive[..archive.len() / 2], &["zip archive is broken"]);
    archive[200] ^= 1;
    refused(archive, &["zip archive is broken"]);
}

#[test]
fn a_texture_is_the_entry_whose_path_ends_most_like_its_own() {
    let text = textured("file:///D:/art/legs/skin.png").text();
    let baked = bake(zip(&[
        ("a.dae", text.as_bytes()),
        ("arms/skin.png", b"GIF89a"),
        ("legs/skin.png", PICTURE),
    ]));
    assert_eq!(diffuse_map(&baked).1.as_deref(), Some(PICTURE));
}

#[test]
fn a_name_that_is_not_utf_8_is_in_code_page_437() {
    let mut archive =
        zip(&[("a.dae", textured("m%C3%BCde.png").text().as_bytes()), ("m#de.png", PICTURE)]);
    while let Some(at) = archive.windows(8).position(|name| name == b"m#de.png") {
        archive[at + 1] = 0x81;
    }
    assert_eq!(diffuse_map(&bake(archive)).1.as_deref(), Some(PICTURE));
}

#[test]
fn a_download_may_hold_a_buffer_another_format_or_another_zip() {
    let gltf = Rig::arm().gltf();
    let text = gltf.text("scene.bin");
    let files = [
        ("dae/scene.dae", &b"not read"[..]),
        ("gltf/scene.gltf", text.as_bytes()),
        ("gltf/scene.bin", &gltf.binary),
    ];
    Rig::arm().assert_played_by(&bake(zip(&files)));

    let inner = zip(&[("hero.dae", textured("skin.tga").text().as_bytes())]);
    let baked = bake(zip(&[("source/hero.zip", &inner), ("textures/skin.tga.png", PICTURE)]));
    assert_eq!(diffuse_map(&baked).1.as_deref(), Some(PICTURE));
}

#[test]
fn a_pack_of_one_character_brings_its_clip_files() {
    let (mut model, mut clip) = (Rig::arm().gltf(), Rig::arm().gltf());
    model.json["animations"] = serde_json::json!([]);
    clip.json["nodes"].as_array_mut().unwrap().pop();
    let baked = bake(zip(&[
        ("bow.glb", &clip.glb()),
        ("hero.glb", &model.glb()),
        ("wave.glb", &clip.glb()),
    ]));
    assert_eq!(clip_list(&baked), ["bow 2", "wave 2"]);
    Rig::arm().assert_played_by(&baked);
}

#[test]
fn one_of_a_packs_characters_is_named_by_its_path() {
    let (folder, arm) = (Folder::new(), Rig::arm().gltf().glb());
    let pack = folder.write(
        "pack.zip",
        zip(&[("cast/arm.glb", &arm), ("cast/flat.glb", &Gltf::triangle().glb())]),
    );
    assert_says(
        &Config::new(&pack).bake().unwrap_err(),
        &["`cast/flat.glb`", "pack.zip/cast/arm.glb"],
    );
    for inner in ["cast/arm.glb", "arm.glb"] {
        let baked = try_bake(&Config::new(pack.join(inner))).unwrap();
        Rig::arm().assert_played_by(&baked);
        assert_eq!(baked.inputs(), std::slice::from_ref(&pack));
    }
    assert_says(
        &Config::new(pack.join("cast/flit.glb")).bake().unwrap_err(),
        &["did you mean `cast/flat.glb`?"],
    );
}
