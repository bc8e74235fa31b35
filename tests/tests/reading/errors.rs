//! What is said about a file that cannot be read.

use headerify::{Config, WarningKind};

use crate::support::*;

/// The arm with this edit is refused at the line of the edit.
#[track_caller]
fn assert_blamed(from: &str, to: &str, words: &[&str]) {
    let text = Rig::arm().text();
    let error = refused(text.edit(from, to), words);
    assert_eq!(error.line(), text.line_of(from), "{error}");
}

#[test]
fn a_report_has_file_line_excerpt_cause_and_cure() {
    let text = Rig::arm().text().edit(">bone0 bone1 bone2<", ">bone0 bonee1 bone2<");
    let error = refused(&text, &[]);
    let line = text.line_of("bonee1").unwrap();
    let wanted = format!(
        "{}:{line}: the skin names the joint `bonee1`, but no node of the scene is called that
   |
{line} | ...me_array id=\"skin-joints-array\" count=\"3\">bone0 bonee1 bone2</Name_array>
   |                                                    ^^^^^^
help: did you mean `bone1`?",
        error.file().display()
    );
    assert_eq!(error.to_string(), wanted);
    assert_eq!(format!("{error:?}"), wanted);
}

#[test]
fn other_formats_are_named() {
    refused("", &["empty"]);
    refused("version https://git-lfs.github.com/spec/v1\n", &["Git LFS pointer", "git lfs pull"]);
    refused(b"Kaydara FBX Binary  \0\x1a\0", &["FBX"]);
    refused("; FBX 7.4.0 project file", &["FBX"]);
    refused(b"glTF\x02\0\0\0", &["glTF"]);
    refused(r#"{"asset": {"version": "2.0"}}"#, &["glTF"]);
    refused("BLENDER-v405", &["Blender file", "export it as glTF"]);
    refused("<!DOCTYPE html><html>", &["web page", "raw file"]);
    refused("v 0 0 0\n", &["not XML"]);
    refused("<svg/>", &["<svg>", "<COLLADA>"]);
}

#[test]
fn a_missing_file_suggests_its_neighbour() {
    let folder = Folder::new();
    folder.write("hero.dae", "");
    let error = Config::new(folder.path().join("herro.dae")).bake().unwrap_err();
    assert_says(&error, &["herro.dae: cannot read", "did you mean `hero.dae`?"]);
}

#[test]
fn broken_xml_is_located() {
    let text = Rig::arm().text();
    for end in ["<vcount>", "count>", " bone1 ", "-weights\""] {
        let cut = &text[..text.find(end).unwrap()];
        assert_eq!(refused(cut, &["cut short"]).line(), Some(cut.lines().count()), "{end}");
    }
    assert_blamed("</vcount>", "</v>", &["XML is broken", "vcount"]);
}

#[test]
fn bad_numbers_and_indices_are_located() {
    assert_blamed(">0.5 0.5 0.25 ", ">0.5 half 0.25 ", &["`half`", "not a number"]);
    assert_blamed(">0.5 0.5 0.25 ", ">0.5 NaN 0.25 ", &["`shape-positions`", "NaN"]);
    assert_blamed(">0.5 0.5 0.25 ", ">0.5 1e39 0.25 ", &["1e39", "limit"]);
    assert_blamed("<p>0 1 2", "<p>0 1 6", &["index 6", "`shape-positions`", "6 entries"]);
    assert_blamed("<p>0 1 2", "<p>0 1 -2", &["`-2`", "not an index"]);
    assert_blamed("<v>0 0", "<v>3 0", &["index 3", "3 joints"]);
    assert_blamed("<v>0 0", "<v>0 99", &["index 99", "10 weights"]);
    assert_blamed("<v>0 0 ", "<v>", &["18 indices", "20"]);
    assert_blamed("<bind_shape_matrix>1 ", "<bind_shape_matrix>", &["15 numbers", "16"]);
}

#[test]
fn miscounted_faces_and_keys_are_refused() {
    let mesh = |tag, content| Dae::mesh(&TRIANGLE, &faces(tag, content)).text();
    refused(mesh("triangles", "<p>0 1 2 0</p>"), &["4 corners"]);
    refused(mesh("polylist", "<vcount>3 3</vcount><p>0 1 2</p>"), &["3 corners", "adds up to 6"]);
    let keys = Dae::animated(ramp("a", "thing/move.X", &[(0.0, 7.0), (1.0, 8.0)]));
    refused(keys.text().edit(">7 8<", ">7<"), &["1 value", "2 times"]);
    refused(
        Dae { clips: clip("back", [2.0, 1.0], "a"), ..keys }.text(),
        &["`back`", "before its start"],
    );
}

#[test]
fn a_dangling_reference_suggests_a_near_id() {
    assert_blamed(
        r##"source="#shape">"##,
        r##"source="#shap">"##,
        &["`shap`", "did you mean `shape`?"],
    );
}

#[test]
fn a_reference_into_another_file_is_refused_by_name() {
    for id in ["skin\"", "shape\"", "stage\"", "bone0-id<"] {
        assert_blamed(
            &format!("#{id}"),
            &format!("parts.dae#{id}"),
            &["another file", "`parts.dae`"],
        );
    }
}

#[test]
fn cycles_are_refused() {
    refused(Dae::triangle(r##"<instance_node url="#thing"/>"##).text(), &["`thing`", "itself"]);
    assert_blamed(r##"source="#shape">"##, r##"source="#skin">"##, &["`skin`", "on top of"]);
}

#[test]
fn lines_are_counted_whatever_ends_them() {
    let text = Rig::arm().text().edit("<p>0", "<p>x");
    for end in ["\n", "\r\n", "\r"] {
        assert_eq!(refused(text.replace('\n', end), &["`x`"]).line(), text.line_of("<p>x"));
    }
}

#[test]
fn the_excerpt_of_one_huge_line_is_short() {
    let many = "0 1 2 ".repeat(250_000);
    let text = Dae::triangle("").text().replace('\n', "");
    let error =
        refused(text.edit("<p>", &format!("<p>{many}oops {many}")), &["1 2 oops 0 1", "^^^^"]);
    assert_eq!(error.line(), Some(1));
    refused(text.edit("<p>", &format!("<p>{}", "x".repeat(3_000_000))), &["xxx..."]);
}

#[test]
fn text_from_the_file_cannot_start_a_line_of_a_message() {
    let text = Dae::triangle("").text().edit(r##"url="#shape"##, r##"url="#a&#10;cargo::b"##);
    let error = refused(text, &[r"`a\ncargo::b`"]);
    assert!(error.to_string().lines().all(|line| !line.starts_with("cargo")));
}

#[test]
fn a_warning_can_be_denied_or_allowed() {
    let text = textured("gone.png").text();
    let error = convert(&text, |config| config.deny_warnings(true)).unwrap_err();
    assert_says(&error, &["`gone.png`", "allow `missing-texture`"]);
    assert_eq!(error.line(), text.line_of("gone.png"));
    let baked = bake_with(text, |config| config.allow(WarningKind::MissingTexture));
    assert_eq!(warning_kinds(&baked), []);
}

#[test]
fn every_kind_of_warning_is_in_the_manual_and_parses_from_its_name() {
    let manual = include_str!("../../../docs/reading.md");
    for &kind in WarningKind::ALL {
        assert!(manual.contains(&format!("| `{kind}` |")), "{kind}");
        assert_eq!(kind.to_string().parse(), Ok(kind));
    }
}
