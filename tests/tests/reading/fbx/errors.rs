//! Damaged files, and files past a limit.

use glam::DAffine3;
use headerify::WarningKind;

use super::*;
use crate::support::{Edit, REST, assert_shifted, joint_names};

fn refusal(file: impl AsRef<[u8]>) -> Error {
    convert_fbx(file, |config| config).unwrap_err()
}

/// A file with one of each kind of object.
fn whole() -> Fbx {
    let Prop { mut fbx, node, geometry } = prop(Vec::new());
    let bone = fbx.bone("bone", ROOT, vec![property(SCALING, [2.0; 3])]);
    let child = fbx.bone("child", bone, vec![property("InheritType", [2.0])]);
    let skin = fbx.skin(geometry);
    fbx.bind(skin, child, DAffine3::IDENTITY, &[(0, 1.0), (1, 0.5)]);
    let channel =
        fbx.channel(geometry, "Smile", 10.0, &[1], &[(50.0, [1.0; 3]), (100.0, [2.0; 3])]);
    let material = fbx.object("Material", "paint", "", vec![property("DiffuseColor", [0.5; 3])]);
    fbx.connect(material, node);
    let (_, layer) = fbx.take("wave", 0.0, 0.1);
    fbx.animate(layer, bone, SCALING, &[(0.0, [1.0]), (0.1, [1.1])]);
    fbx.animate(layer, channel, "DeformPercent", &[(0.0, [0.0]), (0.1, [9.0])]);
    fbx
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    let (binary, ascii) = (whole().binary(), whole().ascii());
    // The padding after the last record holds nothing.
    for file in [&binary[..binary.len() - 30], ascii.trim_end().as_bytes()] {
        let between_records =
            file.windows(3).enumerate().filter(|(_, bytes)| bytes.starts_with(b"}\n"));
        let lengths = (30..file.len()).step_by(7).chain(between_records.map(|(at, _)| at + 2));
        for length in lengths {
            let converted = convert_fbx(&file[..length], |config| config);
            assert!(converted.is_err(), "cut to {length} of {} bytes", file.len());
        }
    }
    assert_says(&refusal(&binary[..900]), &["model.fbx", "cut short", "byte 900"]);
}

#[test]
fn damage_to_any_byte_is_an_error_or_a_sound_model() {
    let (file, mut refused) = (whole().encoded(false), 0);
    for at in (23..file.len()).step_by(3) {
        let mut damaged = file.clone();
        damaged[at] = [0xff, 0x7f, 0, 1][at % 4];
        refused += usize::from(convert_fbx(damaged, |config| config).is_err());
    }
    assert!(refused > file.len() / 30);
}

#[test]
fn damaged_ascii_is_refused_at_its_line() {
    let text = whole().ascii().edit("a: 0,1,-3", "a: 0,1,@oops");
    let error = refusal(&text);
    assert_eq!(error.line(), text.line_of("oops"));
    assert_says(&error, &["damaged"]);
}

#[test]
fn ascii_may_start_with_a_byte_order_mark() {
    let text = format!("\u{feff}{}", prop(Vec::new()).fbx.ascii().replace('\n', "\r\n"));
    assert_shifted(&convert_fbx(text, |config| config).unwrap(), REST, [0.0; 3]);
}

#[test]
fn a_name_that_is_not_utf8_is_warned_of() {
    let mut file = prop(Vec::new()).fbx.binary();
    let at = file.windows(4).position(|bytes| bytes == b"prop").unwrap();
    file[at + 2] = 0xf6;
    let baked = convert_fbx(file, |config| config).unwrap();
    assert_eq!(warning_kinds(&baked), [WarningKind::BadText]);
    assert_eq!(joint_names(&baked), ["pr\u{fffd}p"]);
}

#[test]
fn an_unusable_number_or_index_is_refused_by_its_object() {
    let spoilt = |spoil: &dyn Fn(&mut Fbx, Id, Id)| {
        let Prop { mut fbx, node, geometry } = prop(Vec::new());
        spoil(&mut fbx, node, geometry);
        fbx
    };
    let nan = f64::NAN;
    spoilt(&|fbx, node, _| fbx.add(node, vec![property(TRANSLATION, [nan; 3])]))
        .assert_refused(&["the transform of Model \"prop\"", "NaN"]);
    spoilt(&|fbx, node, _| _ = fbx.geometry(node, &TRIANGLE, &[[0, 1, 2], [0, 3, 2]]))
        .assert_refused(&["the FBX data is damaged"]);
    spoilt(&|fbx, node, _| _ = fbx.geometry(node, &[[0.0; 3], [1.0; 3], [1e20; 3]], &[[0, 1, 2]]))
        .assert_refused(&["vertex 2", "1e20, past the limit"]);
    spoilt(&|fbx, _, geometry| _ = fbx.channel(geometry, "Smile", 0.0, &[0], &[(100.0, [nan; 3])]))
        .assert_refused(&["an offset of Shape \"shape\""]);
    for (inverse_bind, weight, word) in
        [(DAffine3::NAN, 1.0, "Transform"), (DAffine3::IDENTITY, f64::INFINITY, "weight")]
    {
        let fbx = spoilt(&|fbx, _, geometry| {
            let (skin, bone) = (fbx.skin(geometry), fbx.bone("Hips", ROOT, Vec::new()));
            fbx.bind(skin, bone, inverse_bind, &[(0, weight)]);
        });
        fbx.assert_refused(&[word, "binds Model \"prop\" to Model \"Hips\""]);
    }
}

#[test]
fn an_empty_scene_and_a_node_inside_itself_are_refused() {
    Fbx::new().assert_refused(&["no Model"]);
    let mut fbx = Fbx::new();
    let [a, b] = ["a", "b"].map(|name| fbx.object("Model", name, "Null", Vec::new()));
    fbx.connect(a, b);
    fbx.connect(b, a);
    fbx.assert_refused(&["its own ancestor"]);
}

#[test]
fn an_array_that_inflates_past_the_limit_is_refused() {
    let Prop { mut fbx, node, .. } = prop(Vec::new());
    fbx.geometry(node, &TRIANGLE, &[[0, 1, 2]]);
    let mut file = fbx.binary();
    let count = file.windows(9).position(|bytes| bytes == b"Verticesd").unwrap() + 9;
    file[count..count + 4].copy_from_slice(&90_000_000_u32.to_le_bytes());
    assert_says(&refusal(file), &["unpack to more than the limit"]);
}

#[test]
fn joints_names_and_instances_have_their_limits() {
    let mut chain = Fbx::new();
    (0..16_385).fold(ROOT, |parent, _| chain.bone("link", parent, Vec::new()));
    assert_says(&refusal(chain.binary()), &["16385 joints pass the limit of 16384"]);

    let mut named = Fbx::new();
    named.bone(&"x".repeat(4097), ROOT, Vec::new());
    named.assert_refused(&["the name of Model \"xxx", "4096 bytes"]);

    let Prop { mut fbx, geometry, .. } = prop(Vec::new());
    for _ in 0..65_536 {
        let copy = fbx.node("copy", ROOT, Vec::new());
        fbx.connect(geometry, copy);
    }
    assert_says(&refusal(fbx.binary()), &["Model \"copy\"", "65536 meshes"]);
}

#[test]
fn a_clip_has_limits_on_its_length_its_turns_and_its_cycles() {
    let animated = |end: f64, keys: &[(f64, f64)], more: Vec<Record>| {
        let Prop { mut fbx, node, .. } = prop(Vec::new());
        let (_, layer) = fbx.take("spin", 0.0, end);
        let curve = fbx.curve(keys, Segment::Straight);
        fbx.add(curve, more);
        fbx.drive(layer, node, ROTATION, &[curve]);
        fbx
    };
    animated(4000.0, &[(0.0, 0.0), (4000.0, 1.0)], Vec::new())
        .assert_refused(&["`spin`", "3600 s"]);
    let words = ["Lcl Rotation of Model \"prop\" in AnimationStack \"spin\"", "32000000 keys"];
    animated(1.0, &[(0.0, 0.0), (1.0, 1e12)], Vec::new()).assert_refused(&words);
    let repeat = block("Post-Extrapolation", [leaf("Type", [Value::Integer(b'R'.into())])]);
    animated(3000.0, &[(0.0, 0.0), (1e-6, 1.0)], vec![repeat]).assert_refused(&words);
}

#[test]
fn lines_may_end_in_a_carriage_return_alone() {
    let text = prop(Vec::new()).fbx.ascii().replace('\n', "\r");
    assert_eq!(joint_names(&convert_fbx(text, |config| config).unwrap()), ["prop"]);
}
