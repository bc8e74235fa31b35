//! Clips from other files, bound by joint name.

use glam::DVec3;
use headerify::{Baked, Config, Error, WarningKind};

use crate::support::*;

fn with_clip(model: &str, clip: &str) -> Result<Baked, Error> {
    let folder = Folder::new();
    let model = Config::new(folder.write("model.dae", model));
    try_bake(&model.clips_from(folder.write("wave.dae", clip)))
}

fn still_arm() -> String {
    Dae { animations: String::new(), ..Rig::arm().dae(Spelling::Matrices) }.text()
}

/// The rig's skeleton and animation, with ids of their own.
fn without_skin(rig: &Rig) -> Dae {
    let Dae { animations, scene, .. } = rig.dae(Spelling::Stacks);
    let scene = scene[..scene.find(r#"<node id="body""#).unwrap()].edit("-id", "-node");
    Dae { animations: animations.edit("-id", "-node"), scene, ..Dae::default() }
}

#[test]
fn names_match_across_case_punctuation_and_rig_prefixes() {
    for name in
        ["bone", "Bone_", "BONE ", "mixamorig:bone", "mixamorig7_bone", "rig|bone", "Armature_bone"]
    {
        let clip = without_skin(&Rig::arm()).text().edit("name=\"bone", &format!("name=\"{name}"));
        let baked = with_clip(&still_arm(), &clip).unwrap();
        assert_eq!(clip_list(&baked), ["wave 2"]);
        Rig::arm().assert_played_by(&baked);
    }
}

#[test]
fn exact_names_come_first() {
    let rename =
        |text: String| text.edit("e=\"bone1", "e=\"Spine 1").edit("e=\"bone2", "e=\"Spine1");
    let clip = rename(without_skin(&Rig::arm()).text());
    Rig::arm().assert_played_by(&with_clip(&rename(still_arm()), &clip).unwrap());
}

#[test]
fn a_clip_file_has_its_own_unit_and_axis() {
    let mut rig = Rig::arm();
    let to_z_up = |p: DVec3| DVec3::new(p.x, -p.z, p.y) * 100.0;
    for bone in &mut rig.bones {
        bone.axis = to_z_up(bone.axis);
        bone.keys.iter_mut().for_each(|(_, key)| key.shift = to_z_up(key.shift));
    }
    let asset = r#"<unit meter="0.01"/><up_axis>Z_UP</up_axis>"#.to_owned();
    let clip = Dae { asset, ..without_skin(&rig) }.text();
    Rig::arm().assert_played_by(&with_clip(&still_arm(), &clip).unwrap());
}

#[test]
fn a_still_joint_takes_the_clip_files_transform_and_an_absent_one_rests() {
    let mut in_clip = Rig::arm();
    in_clip.bones.pop();
    in_clip.bones[1].keys.clear();
    in_clip.bones[1].rest.degrees = 60.0;
    let baked = with_clip(&still_arm(), &without_skin(&in_clip).text()).unwrap();
    let mut wanted = Rig::arm();
    wanted.bones[1].keys = vec![(0.0, in_clip.bones[1].rest)];
    wanted.bones[2].keys.clear();
    wanted.assert_played_by(&baked);
}

#[test]
fn a_file_of_animations_alone_aims_at_the_models_ids() {
    let Dae { animations, .. } = Rig::arm().dae(Spelling::Matrices);
    let clip = Dae { animations, ..Dae::default() }.text();
    Rig::arm().assert_played_by(&with_clip(&still_arm(), &clip).unwrap());
    refused(clip, &["no scene", "clip file"]);
}

#[test]
fn the_models_own_clips_come_first() {
    let baked = with_clip(&Rig::arm().text(), &without_skin(&Rig::arm()).text()).unwrap();
    assert_eq!(clip_list(&baked), ["model 2", "wave 2"]);
}

#[test]
fn an_animated_joint_that_the_model_lacks_is_a_warning() {
    let mut longer = Rig::arm();
    longer.bones.push(Bone { parent: Some(2), ..longer.bones[2].clone() });
    let baked = with_clip(&still_arm(), &without_skin(&longer).text()).unwrap();
    assert_eq!(warning_kinds(&baked), [WarningKind::UnmatchedJoint]);
    assert_says(&baked.warnings()[0], &["wave.dae:", "bone3"]);
    Rig::arm().assert_played_by(&baked);
}

#[test]
fn a_clip_file_for_another_rig_is_refused() {
    let clip = without_skin(&Rig::arm()).text().edit("bone", "fin");
    let error = with_clip(&still_arm(), &clip).unwrap_err();
    assert_says(&error, &["wave.dae:", "`fin0`", "[rigs.\"wave.dae\".pairs]", "\"bone0\" = "]);
}
