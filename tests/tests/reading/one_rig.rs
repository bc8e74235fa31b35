//! Characters with one rig share its clips, joints and masks, and meshes share a morph's name.

use glam::Vec3;
use serde_json::json;
use skin_runtime::{Animator, Catalog, Joint, Mask, Model, Pose};

use crate::support::*;

/// The arm under an armature of this name, with a rigid prop on each of these bones.
fn character(armature: &str, props: &[(&str, usize)]) -> Model<'static> {
    let mut gltf = Rig::arm().gltf();
    let positions = gltf.floats(&TRIANGLE);
    let mesh =
        gltf.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }));
    for &(name, bone) in props {
        let node =
            gltf.push("nodes", json!({ "name": name, "mesh": mesh, "translation": [0, 0, 2] }));
        append(&mut gltf.json["nodes"][bone]["children"], node.into());
        gltf.json["nodes"][bone]["children"].as_array_mut().unwrap().rotate_right(1);
    }
    gltf.push("nodes", json!({ "name": armature, "children": [0] }));
    bake_with(gltf.glb(), keeping_travel).leak()
}

fn position(pose: &Pose, joint: Joint) -> Vec3 {
    pose.model_matrix(joint).translation().into()
}

fn knight_and_mage() -> [Model<'static>; 2] {
    let armoury = ["a", "b", "c", "d", "e", "f", "g", "sword"].map(|name| (name, 1));
    [character("Knight", &armoury), character("Mage.001", &[("hat", 0), ("wand", 2)])]
}

#[test]
fn clips_joints_and_masks_of_one_character_work_on_another() {
    let [knight, mage] = knight_and_mage();
    for (own, other) in [(knight, mage), (mage, knight)] {
        let play = |parts: Model| {
            let (clip, mut pose) = (parts.clips()[0], Pose::new(own.skeleton()));
            let elbow = parts.skeleton().joints().nth(2).unwrap();
            pose.sample(clip, 0.3);
            pose.layer(clip, 1.1, &Mask::subtree(elbow), 0.8);
            pose.rotate_in_model_space(elbow, [0.6, 0.0, 0.0, 0.8]);
            Vec::from_iter(own.skeleton().joints().map(|joint| position(&pose, joint)))
        };
        assert!(play(own).iter().zip(play(other)).all(|(a, b)| a.distance(b) < 1e-2));
    }
}

#[test]
fn a_prop_is_found_by_name_and_rides_on_its_bone_in_another_characters_clip() {
    let [knight, mage] = knight_and_mage();
    let (wand, mut pose) = (mage.skeleton().joint("wand").unwrap(), Pose::new(mage.skeleton()));
    pose.sample(knight.clips()[0], 1.0);
    let hand = pose.model_matrix(mage.skeleton().parent(wand).unwrap());
    assert!(position(&pose, wand).distance(hand.transform_point([0.0, 0.0, 2.0]).into()) < 1e-3);
    assert!(mage.mesh("wand").is_some() && !knight.skeleton().has(wand));
}

#[test]
fn an_animator_saved_on_one_character_restores_on_another() {
    let [knight, mage] = knight_and_mage();
    let masks = |model: Model| [Mask::subtree(model.skeleton().joints().nth(2).unwrap())];
    let (mut saved, mut restored) = (Animator::new(masks(knight)), Animator::new(masks(mage)));
    saved[0].play(knight.clips()[0], 0.0);
    saved.update(0.5);
    restored.restore(&saved.save(), &Catalog::new(mage.clips())).unwrap();
    assert_eq!(restored[0].current().unwrap().phase(), 0.25);
}

/// `head` and `teeth` each have a morph `jawOpen`, which lifts them by 1.
fn face() -> Gltf {
    let mut gltf = Gltf::triangle();
    let lift = gltf.floats(&[[0.0, 0.0, 1.0]; 3]);
    gltf.primitive()["targets"] = json!([{ "POSITION": lift }]);
    gltf.json["meshes"][0]["extras"] = json!({ "targetNames": ["jawOpen"] });
    gltf.json["nodes"] = json!([{ "name": "head", "mesh": 0 }, { "name": "teeth", "mesh": 0 }]);
    gltf
}

fn heights(model: &Model, pose: &Pose) -> Vec<f32> {
    let lift = |mesh: &&skin_runtime::Mesh| {
        let mut bones = vec![Default::default(); model.skeleton().bone_count()];
        let mut vertices = [Default::default(); 3];
        pose.bone_matrices(&mut bones);
        mesh.skin(&bones, pose.morph_weights(), &mut vertices);
        (vertices[0].position[2] * 100.0).round() / 100.0
    };
    model.meshes().iter().map(lift).collect()
}

#[test]
fn one_morph_moves_every_mesh_that_has_its_name_and_a_clip_still_moves_them_apart() {
    let mut apart = face();
    apart.animate((0, "weights"), "LINEAR", &[0.0, 1.0], &[[0.0], [1.0]]);
    apart.animate((1, "weights"), "LINEAR", &[0.0, 1.0], &[[0.0], [0.5]]);
    for (gltf, rows) in [(face(), 1), (apart, 2)] {
        bake(gltf.glb()).with_model(|model| {
            let mut pose = Pose::new(model.skeleton());
            pose.set_morph_weight(model.skeleton().morph("jawOpen").unwrap(), 0.75);
            assert_eq!(
                (heights(model, &pose), model.skeleton().morphs().len()),
                (vec![0.75; 2], rows)
            );
            for clip in model.clips() {
                pose.sample(clip, 0.5);
                assert_eq!(heights(model, &pose), [0.5, 0.25]);
            }
        });
    }
}
