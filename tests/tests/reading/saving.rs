//! The sample character converts alike however its files were saved.

use std::path::{Path, PathBuf};

use headerify::{Config, WarningKind};

use crate::support::*;

fn asset(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples/assets").join(name)
}

fn source_in(folder: &Path) -> String {
    let config = Config::new(folder.join("hero.dae")).clips_from(folder.join("recoil.dae"));
    try_bake(&config.deny_warnings(true).allow(WarningKind::BadText)).unwrap().to_source()
}

/// `save` makes the bytes of each file, which goes into the folder `name`.
#[track_caller]
fn assert_converts_alike(name: &str, save: impl Fn(String) -> Vec<u8>) {
    static ORIGINAL: std::sync::LazyLock<String> =
        std::sync::LazyLock::new(|| source_in(&asset("")));
    let folder = Folder::new();
    folder.write(&format!("{name}/hero.png"), std::fs::read(asset("hero.png")).unwrap());
    for file in ["hero.dae", "recoil.dae"] {
        let text = std::fs::read_to_string(asset(file)).unwrap().replace('\r', "");
        folder.write(&format!("{name}/{file}"), save(text.edit("Blender User", "Zoë")));
    }
    assert!(source_in(&folder.path().join(name)) == *ORIGINAL);
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}

#[test]
fn line_ends_do_not_matter() {
    for end in ["\r\n", "\r", " "] {
        assert_converts_alike("assets", |text| text.replace('\n', end).into());
    }
}

#[test]
fn encodings_do_not_matter() {
    assert_converts_alike("assets", |text| format!("\u{feff}{text}").into());
    assert_converts_alike("assets", |text| latin1(&text.edit("utf-8", "ISO-8859-1")));
    // Editors change the encoding and leave the declaration.
    assert_converts_alike("assets", |text| latin1(&text));
    assert_converts_alike("assets", |text| text.edit("utf-8", "utf-16").into());
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_converts_alike("assets", |text| {
            format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
        });
    }
}

#[test]
fn folder_names_do_not_matter() {
    assert_converts_alike("My Models (final) #2/100% héros & 英雄's", String::into_bytes);
}

#[test]
fn names_are_decoded_as_the_file_declares() {
    let text = Dae::triangle("").text().edit("thing", "épée").edit("utf-8", "windows-1252");
    assert_eq!(joint_names(&bake(latin1(&text))), ["épée"]);
}
