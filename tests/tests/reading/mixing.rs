//! A clip file plays on a model whose file wrote the same skeleton in another way.

use glam::{DAffine3, DQuat, DVec3};
use headerify::{Baked, Config, WarningKind};
use serde_json::json;

use crate::support::*;

fn with_clip(model: impl AsRef<[u8]>, clip: impl AsRef<[u8]>) -> Baked {
    let folder = Folder::new();
    try_bake(&Config::new(folder.write("model", model)).clips_from(folder.write("wave", clip)))
        .unwrap()
}

/// The arm with two more branches, so that its bones do not lie in one line.
fn tree() -> Rig {
    let mut rig = Rig::arm();
    for (parent, shift) in [(0, [1.0, 0.0, -0.5]), (1, [-0.5, 0.25, 1.0])] {
        let mut bone = Bone { parent: Some(parent), ..rig.bones[1].clone() };
        bone.keys
            .iter_mut()
            .map(|(_, key)| key)
            .chain([&mut bone.rest])
            .for_each(|key| key.shift = shift.into());
        rig.bones.push(bone);
    }
    rig
}

fn still(mut rig: Rig) -> Rig {
    rig.bones.iter_mut().for_each(|bone| bone.keys.clear());
    rig
}

/// The rig as glTF, with its bones' own axes turned and in another unit, under a node that undoes both.
fn under_armature(rig: &Rig, turn: DQuat, unit: f64) -> Gltf {
    let (mut rig, change) = (
        rig.clone(),
        DAffine3::from_scale_rotation_translation(DVec3::splat(1.0 / unit), turn, DVec3::ZERO),
    );
    for bone in &mut rig.bones {
        (bone.axis, bone.inverse_bind) = (turn * bone.axis, change * bone.inverse_bind);
        for key in bone.keys.iter_mut().map(|(_, key)| key).chain([&mut bone.rest]) {
            key.shift = change.transform_vector3(key.shift);
        }
    }
    let mut gltf = rig.gltf();
    let armature = json!({ "name": "Armature", "children": [0], "rotation": turn.inverse().to_array(), "scale": ([unit; 3]) });
    gltf.push("nodes", armature);
    gltf
}

#[test]
fn clips_cross_formats_and_a_single_one_takes_its_files_name() {
    let (rig, model) = (Rig::arm(), still(Rig::arm()));
    for (model, clip) in
        [(model.gltf().glb(), rig.text().into()), (model.text().into(), rig.gltf().glb())]
    {
        let baked = with_clip(model, clip);
        assert_eq!((clip_list(&baked), warning_kinds(&baked)), (vec!["wave 2".to_owned()], vec![]));
        rig.assert_played_by(&baked);
    }
}

#[test]
fn whatever_stands_above_the_root_in_either_file() {
    let quarter = std::f64::consts::FRAC_PI_2;
    let ways = [
        (DQuat::IDENTITY, 1.0),
        (DQuat::IDENTITY, 0.01),
        (DQuat::from_rotation_x(quarter), 100.0),
        (DQuat::from_rotation_z(quarter) * DQuat::from_rotation_y(quarter), 1.0),
    ];
    let files = |rig: Rig| {
        let under = ways.map(|(turn, unit)| under_armature(&rig, turn, unit).glb());
        under.into_iter().chain([rig.text().into_bytes()]).collect::<Vec<_>>()
    };
    for model in files(still(tree())) {
        files(tree()).iter().for_each(|clip| tree().assert_played_by(&with_clip(&model, clip)));
    }
}

#[test]
fn a_clip_file_whose_rest_is_a_frame_of_its_clip_plays_all_the_same() {
    let mut rig = tree();
    rig.bones.iter_mut().for_each(|bone| bone.rest = bone.keys[1].1);
    let clip = under_armature(&rig, DQuat::from_rotation_x(std::f64::consts::FRAC_PI_2), 0.01);
    tree().assert_played_by(&with_clip(still(tree()).text(), clip.glb()));
}

#[test]
fn the_same_numbers_under_another_up_axis_play_on_a_straight_chain() {
    let mut rig = Rig::arm();
    for bone in &mut rig.bones {
        bone.keys
            .iter_mut()
            .map(|(_, key)| key)
            .chain([&mut bone.rest])
            .for_each(|key| key.shift = DVec3::Z);
    }
    let mut clip =
        Dae { asset: "<up_axis>Z_UP</up_axis>".to_owned(), ..rig.dae(Spelling::Matrices) };
    clip.scene = node("Armature", &format!("<rotate>1 0 0 90</rotate>{}", clip.scene));
    rig.assert_played_by(&with_clip(still(rig.clone()).gltf().glb(), clip.text()));
}

#[test]
fn bones_that_each_have_axes_of_their_own_are_matched_by_their_rest() {
    let (mut rig, mut turns) = (tree(), Vec::<DQuat>::new());
    let mut gltf = still(tree()).gltf();
    for (index, bone) in rig.bones.iter_mut().enumerate() {
        turns.push(DQuat::from_rotation_y(0.4 + index as f64) * DQuat::from_rotation_x(0.7));
        let (above, own) =
            (bone.parent.map_or(DQuat::IDENTITY, |parent| turns[parent].inverse()), turns[index]);
        let turn = |key: Key| {
            (above * DQuat::from_axis_angle(bone.axis.normalize(), key.degrees.to_radians()) * own)
                .to_array()
        };
        gltf.json["nodes"][index]["translation"] = json!((above * bone.rest.shift).to_array());
        gltf.json["nodes"][index]["rotation"] = json!(turn(bone.rest));
        let (times, keys): (Vec<_>, Vec<_>) =
            bone.keys.iter().map(|&(time, key)| (time, turn(key))).unzip();
        gltf.animate((index, "rotation"), "LINEAR", &times, &keys);
    }
    tree().assert_played_by(&with_clip(still(tree()).text(), gltf.glb()));
}

#[test]
fn a_model_that_was_placed_keeps_its_place() {
    let mut model = still(tree()).gltf();
    model.push("nodes", json!({ "name": "stand", "children": [0], "translation": [5, 0, 0], "rotation": [0, 1, 0, 0] }));
    tree().assert_played_in(&with_clip(model.glb(), tree().text()), |p| {
        DVec3::new(5.0 - p.x, p.y, -p.z)
    });
}

#[test]
fn the_motion_of_a_node_that_only_the_clip_file_has_goes_to_the_root() {
    let mut clip = under_armature(&still(tree()), DQuat::IDENTITY, 0.01);
    clip.animate((6, "translation"), "LINEAR", &[0.0, 1.0], &[[0.0; 3], [0.0, 0.0, 4.0]]);
    let baked = with_clip(still(tree()).text(), clip.glb());
    assert_near(origin(&baked, "bone0", at(1.0)) - origin(&baked, "bone0", REST), DVec3::Z * 4.0);
}

#[test]
fn a_gltf_clip_file_may_be_a_pose_and_warns_of_what_the_model_lacks() {
    let model = still(Rig::arm()).text();
    assert_eq!(clip_list(&with_clip(&model, still(Rig::arm()).gltf().glb())), ["wave 0"]);
    let baked = with_clip(&model, tree().gltf().glb());
    assert_eq!(warning_kinds(&baked), [WarningKind::UnmatchedJoint]);
    assert_says(&baked.warnings()[0], &["animations[0].channels[11]", "`bone3`"]);
}

#[test]
fn morphs_bind_by_name_across_formats() {
    let mut model = Dae::triangle("");
    model.geometries += &geometry("raise", &TRIANGLE.map(|[x, y, _]| [x, y, 2.0]), "");
    model.controllers = morph("NORMALIZED", &[("raise", 0.0)]);
    model.scene = node("face", r##"<instance_controller url="#morph"/>"##);
    let mut clip = Gltf::triangle();
    clip.primitive()["targets"] = json!([{}, {}]);
    clip.json["meshes"][0]["extras"] = json!({ "targetNames": ["other", "raise"] });
    clip.animate((0, "weights"), "LINEAR", &[0.0, 1.0], &[[0.0], [0.0], [0.0], [1.0]]);
    assert_shifted(&with_clip(model.text(), clip.glb()), at(0.5), [0.0, 0.0, 1.0]);
}
