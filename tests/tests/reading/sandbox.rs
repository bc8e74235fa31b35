//! Which files a model may read, and how its textures are found.

use headerify::{Config, WarningKind};

use crate::support::*;

/// Whether the buffer at `uri` is read, by a model in `game/assets/pack`.
fn reads_buffer(folder: &Folder, uri: &str, options: impl Fn(Config) -> Config) -> bool {
    let text = Gltf::triangle().text(uri);
    let models = [
        folder.write("game/assets/pack/m.gltf", &text),
        folder.write("game/assets/pack/m.zip", zip(&[("m.gltf", text.as_bytes())])),
    ];
    let [plain, zipped] = models.map(|model| try_bake(&options(Config::new(model))));
    assert!(plain.is_ok() || zipped.is_err());
    plain.inspect_err(|error| assert_says(error, &["secret.bin", "textures_from"])).is_ok()
}

fn finds_texture(folder: &Folder, path: &str, options: impl Fn(Config) -> Config) -> bool {
    let baked = try_bake(&options(Config::new(
        folder.write("game/assets/pack/models/m.dae", textured(path).text()),
    )))
    .unwrap();
    let is_found = diffuse_map(&baked).1.is_some();
    assert_eq!(warning_kinds(&baked), [WarningKind::MissingTexture][..usize::from(!is_found)]);
    is_found
}

#[test]
fn a_buffer_outside_the_models_folder_is_read_only_if_the_user_names_its_folder() {
    let folder = Folder::new();
    folder.write("game/Cargo.toml", "[workspace]");
    let secret = folder.write("game/private/secret.bin", Gltf::triangle().binary);
    folder.write("game/assets/pack/.git/secret.bin", Gltf::triangle().binary);
    let mut uris = vec![
        "../../private/secret.bin",
        "%2e%2e/%2E%2E%2fprivate/secret.bin",
        "..\\..\\private\\secret.bin",
        secret.to_str().unwrap(),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(
            secret.parent().unwrap(),
            folder.path().join("game/assets/pack/link"),
        )
        .unwrap();
        uris.push("link/secret.bin");
    }
    for uri in uris {
        assert!(!reads_buffer(&folder, uri, |config| config), "{uri}");
        assert!(
            reads_buffer(&folder, uri, |config| config.textures_from(secret.parent().unwrap())),
            "{uri}"
        );
    }
    assert!(!reads_buffer(&folder, ".git/secret.bin", |config| config));
}

#[test]
fn an_archive_does_not_read_the_files_beside_it_as_buffers() {
    let (folder, gltf) = (Folder::new(), Gltf::triangle());
    folder.write("taxes.pdf", &gltf.binary);
    let archive = folder.write("m.zip", zip(&[("m.gltf", gltf.text("taxes.pdf").as_bytes())]));
    assert_says(&try_bake(&Config::new(archive)).unwrap_err(), &["taxes.pdf", "outside"]);
}

#[test]
fn an_image_comes_from_the_workspace_or_a_texture_folder_and_nowhere_else() {
    let folder = Folder::new();
    let photo = folder.write("photos/me.png", PICTURE);
    folder.write("game/art/skin.png", PICTURE);
    folder.write("game/Textures/far.png", PICTURE);
    for path in [
        "../../../../photos/me.png",
        photo.to_str().unwrap(),
        "../../../art/skin.png",
        "../../../Textures/far.png",
    ] {
        assert!(!finds_texture(&folder, path, |config| config), "{path}");
    }
    assert!(finds_texture(&folder, photo.to_str().unwrap(), |config| config
        .textures_from(photo.parent().unwrap())));
    folder.write("game/Cargo.toml", "[workspace]");
    folder.write("game/assets/Cargo.toml", "[package]");
    assert!(finds_texture(&folder, "../../../art/skin.png", |config| config));
    assert!(!finds_texture(&folder, "../../../../photos/me.png", |config| config));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(
            photo.parent().unwrap(),
            folder.path().join("game/assets/pack/textures"),
        )
        .unwrap();
        assert!(!finds_texture(&folder, "me.png", |config| config));
    }
}

#[test]
fn a_texture_in_the_pack_is_found_in_any_format_case_or_unicode_form() {
    for (stated, actual) in [
        ("D:\\art\\hero\\skin.png", "assets/Textures/Characters/skin.png"),
        ("skin.psd", "assets/pack/models/skin.png"),
        ("maps/skin.tga", "assets/pack/textures/Skin.tga.png"),
        ("ÉPÉE.png", "assets/pack/models/épée.PNG"),
        ("épée.png", "assets/pack/models/e\u{301}pe\u{301}e.png"),
    ] {
        let folder = Folder::new();
        folder.write(&format!("game/{actual}"), PICTURE);
        assert!(finds_texture(&folder, stated, |config| config), "{stated}");
        let archive = zip(&[("m.dae", textured(stated).text().as_bytes()), (actual, PICTURE)]);
        assert!(diffuse_map(&bake(archive)).1.is_some(), "{stated}");
    }
}

#[test]
fn an_archive_with_a_password_says_so() {
    let mut archive = zip(&[("m.dae", Dae::triangle("").text().as_bytes())]);
    let directory = archive.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    archive[directory + 8] |= 1;
    refused(archive, &["password"]);
}

#[test]
fn no_control_or_direction_character_reaches_a_message() {
    let message = convert("HIERARCHY\nROOT a\n{\n\u{202e}x\u{9b}31m\u{2066} 1\n}", |config| config)
        .unwrap_err()
        .to_string();
    assert!(
        message.contains("\\u{202e}") && !message.contains(['\u{202e}', '\u{9b}', '\u{2066}']),
        "{message}"
    );
}
