//! Clip files, in FBX and across formats, and files in the shape of Mixamo's.

use glam::{DAffine3, DMat3, DVec3, EulerRot};
use headerify::WarningKind;

use super::*;
use crate::support::{Rig, assert_shifted, at, clip_list, joint_names, zip};

#[derive(Clone, Copy, PartialEq)]
enum Parts {
    Skin,
    Clip,
    Both,
}

/// The arm as Mixamo writes a character: in centimetres, with prefixed names, an empty "Take 001",
/// and its motion in a take called `mixamo.com`. Each vertex's U is the index of its position.
fn mixamo(parts: Parts) -> Fbx {
    let (rig, mut fbx) = (Rig::arm(), Fbx::new());
    fbx.set_space([1, 2, 3], 1.0);
    let mut bones = Vec::new();
    for (index, bone) in rig.bones.iter().enumerate() {
        // The post-rotation and pre-rotation make the bone's own axis the one that Z turns about.
        let (x, y) = bone.axis.normalize().any_orthonormal_pair();
        let (z, y, x) = DMat3::from_cols(x, y, x.cross(y)).to_euler(EulerRot::ZYX);
        let frame = [x, y, z].map(f64::to_degrees);
        let properties = vec![
            property(TRANSLATION, (bone.rest.shift * 100.0).into()),
            property("PreRotation", frame),
            property("PostRotation", frame),
        ];
        let parent = bone.parent.map_or(ROOT, |parent| bones[parent]);
        bones.push(fbx.bone(&format!("mixamorig:bone{index}"), parent, properties));
    }
    fbx.take("Take 001", 0.0, 3.3);
    if parts != Parts::Skin {
        let (_, layer) = fbx.take("mixamo.com", 0.0, 2.0);
        for (bone, &id) in rig.bones.iter().zip(&bones) {
            let keys = bone.keys.iter().map(|(time, key)| (*time, [0.0, 0.0, key.degrees]));
            fbx.animate(layer, id, ROTATION, &keys.collect::<Vec<_>>());
        }
    }
    if parts != Parts::Clip {
        add_skin(&mut fbx, &rig, &bones);
    }
    fbx
}

fn add_skin(fbx: &mut Fbx, rig: &Rig, bones: &[Id]) {
    let (count, body) = (rig.positions.len() as i32, fbx.node("Body", ROOT, Vec::new()));
    let positions: Vec<_> = rig.positions.iter().map(|p| p.map(|part| part * 100.0)).collect();
    let strip: Vec<_> = (0..count - 2).map(|at| [at + at % 2, at + 1 - at % 2, at + 2]).collect();
    let geometry = fbx.geometry(body, &positions, &strip);
    let uvs: Vec<_> = (0..count).flat_map(|at| [at.into(), 0.0]).collect();
    fbx.add(geometry, vec![layer_element("UV", 0, "ByVertice", vec![reals("UV", &uvs)])]);
    let (skin, grow) = (fbx.skin(geometry), DAffine3::from_scale(DVec3::splat(100.0)));
    for (index, (bone, &id)) in (0..).zip(rig.bones.iter().zip(bones)) {
        let weight = |(at, row): (i32, &Vec<(i32, f64)>)| {
            Some((at, row.iter().find(|pair| pair.0 == index)?.1))
        };
        let weights: Vec<_> = (0..).zip(&rig.weights).filter_map(weight).collect();
        fbx.bind(skin, id, grow * bone.inverse_bind * rig.bind_shape * grow.inverse(), &weights);
    }
}

fn with_clip(model: impl AsRef<[u8]>, clip: impl AsRef<[u8]>) -> Result<Baked, Error> {
    let folder = Folder::new();
    try_bake(&Config::new(folder.write("model", model)).clips_from(folder.write("wave.fbx", clip)))
}

#[track_caller]
fn assert_waves(baked: &Baked) {
    assert_eq!((clip_list(baked), warning_kinds(baked)), (vec!["wave 2".to_owned()], vec![]));
    Rig::arm().assert_played_by(baked);
}

#[test]
fn mixamos_empty_take_is_no_clip_and_its_other_takes_the_files_name() {
    let baked = mixamo(Parts::Both).baked();
    assert_eq!(clip_list(&baked), ["model 2"]);
    assert_eq!(joint_names(&baked), ["mixamorig:bone0", "mixamorig:bone1", "mixamorig:bone2"]);
    Rig::arm().assert_played_by(&baked);
    assert!(clip_list(&mixamo(Parts::Skin).baked()).is_empty());
}

#[test]
fn a_clip_file_may_repeat_the_skin_or_not() {
    for clip in [mixamo(Parts::Clip), mixamo(Parts::Both)] {
        assert_waves(&with_clip(mixamo(Parts::Skin).binary(), clip.binary()).unwrap());
        assert_waves(&with_clip(mixamo(Parts::Skin).binary(), clip.ascii()).unwrap());
    }
}

#[test]
fn mixamos_zip_of_a_character_and_its_clips_is_one_model() {
    let (model, clip) = (mixamo(Parts::Skin).binary(), mixamo(Parts::Clip).binary());
    let (folder, pack) = (Folder::new(), zip(&[("wave.fbx", &clip), ("X Bot.fbx", &model)]));
    assert_waves(&try_bake(&Config::new(folder.write("pack.zip", pack))).unwrap());
}

#[test]
fn clips_cross_between_fbx_and_the_other_formats() {
    let (rig, mut still) = (Rig::arm(), Rig::arm());
    still.bones.iter_mut().for_each(|bone| bone.keys.clear());
    for model in [still.text().into_bytes(), still.gltf().glb()] {
        assert_waves(&with_clip(model, mixamo(Parts::Clip).binary()).unwrap());
    }
    for clip in [rig.text().into_bytes(), rig.gltf().glb()] {
        assert_waves(&with_clip(mixamo(Parts::Skin).binary(), clip).unwrap());
    }
}

#[test]
fn a_take_that_moves_only_a_camera_is_no_clip_and_spoils_none() {
    let mut clip = mixamo(Parts::Clip);
    let camera = clip.node("camera", ROOT, vec![property(TRANSLATION, [1e30; 3])]);
    let (_, layer) = clip.take("Camera|Pan", 0.0, 9.0);
    clip.animate(layer, camera, ROTATION, &[(0.0, [0.0; 3]), (9.0, [1e30; 3])]);
    assert_waves(&with_clip(mixamo(Parts::Skin).binary(), clip.binary()).unwrap());
}

#[test]
fn a_clip_file_with_no_take_is_a_pose_and_one_of_several_keeps_their_names() {
    let model = prop(Vec::new()).fbx.binary();
    let Prop { mut fbx, node, .. } = prop(vec![property(TRANSLATION, [0.0, 2.0, 0.0])]);
    let posed = with_clip(&model, fbx.binary()).unwrap();
    assert_eq!(clip_list(&posed), ["wave 0"]);
    assert_shifted(&posed, at(0.0), [0.0, 2.0, 0.0]);

    for name in ["left", "right"] {
        let (_, layer) = fbx.take(name, 0.0, 1.0);
        fbx.animate(layer, node, ROTATION, &[(0.0, [0.0; 3]), (1.0, [9.0; 3])]);
    }
    assert_eq!(clip_list(&with_clip(&model, fbx.binary()).unwrap()), ["left 1", "right 1"]);
}

#[test]
fn a_clip_file_drives_blend_shapes_through_their_in_betweens() {
    let Prop { mut fbx, geometry, .. } = prop(Vec::new());
    let targets = [(20.0, [1.0, 0.0, 0.0]), (100.0, [1.0, 0.0, 4.0])];
    let channel = fbx.channel(geometry, "blendShape1.Blink", 0.0, &[0, 1, 2], &targets);
    let model = fbx.binary();
    let (_, layer) = fbx.take("blink", 0.0, 1.0);
    fbx.animate(layer, channel, "DeformPercent", &[(0.0, [0.0]), (1.0, [100.0])]);
    let baked = with_clip(model, fbx.binary()).unwrap();
    assert_shifted(&baked, at(0.1), [0.5, 0.0, 0.0]);
    assert_shifted(&baked, at(0.6), [1.0, 0.0, 2.0]);
}

#[test]
fn a_moving_bone_that_the_model_lacks_is_warned_of_and_another_rig_is_refused() {
    let mut clip = mixamo(Parts::Both);
    let tail = clip.bone("Tail", ROOT, Vec::new());
    let (_, layer) = clip.take("wag", 0.0, 1.0);
    clip.animate(layer, tail, ROTATION, &[(0.0, [0.0; 3]), (1.0, [30.0; 3])]);
    let baked = with_clip(mixamo(Parts::Skin).binary(), clip.binary()).unwrap();
    assert_eq!(warning_kinds(&baked), [WarningKind::UnmatchedJoint]);
    assert_says(&baked.warnings()[0], &["Model \"Tail\""]);

    let error = with_clip(prop(Vec::new()).fbx.binary(), mixamo(Parts::Clip).binary()).unwrap_err();
    assert_says(&error, &["wave.fbx", "no joint like `mixamorig:bone0`"]);
}
