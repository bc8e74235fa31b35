//! Skeletons whose limbs have joints too many or too few, animals, and maps that a file states.

use glam::{DAffine3, DQuat, DVec3};
use headerify::Config;
use serde_json::json;

use super::person::{Joint, ORDINARY, Person};
use super::playing::*;
use super::puppet::*;
use super::schemes::{Scheme, UNITY};
use crate::support::*;

fn figure(outline: &'static str) -> Person {
    Person::new(Scheme { outline, ..UNITY }, ORDINARY)
}

const WITH_WRISTS: &str = "
Hips hips
 Chest chest
  Head head
  *UpperArm shoulder
   *LowerArm elbow
    *Wrist wrist
     *Hand knuckles+wrist
      *HandEnd knuckles
 *UpperLeg hip
  *LowerLeg knee
   *Foot ankle
    *Toes ball";

/// A person who swings the left arm ahead, and then bends its wrist up.
fn waving() -> Gltf {
    let source = figure(WITH_WRISTS);
    let pose = source.posed(&[("LeftHand", DVec3::Z, 60.0), ("LeftUpperArm", DVec3::Y, -90.0)]);
    source.gltf(&[(0.0, source.rest()), (1.0, pose)])
}

#[test]
fn a_hand_below_a_still_wrist_bends_the_models_hand() {
    let baked = told_nothing(&Person::new(UNITY, ORDINARY).gltf(&[]), &waving());
    let bent = Frame::new(&baked, at(1.0)).turned("left_hand", DVec3::X);
    assert!(degrees(bent, DVec3::new(0.0, 3_f64.sqrt(), 1.0)) < 5.0, "{bent}");
}

#[test]
fn an_upper_arm_in_two_halves_bends_at_the_shoulder() {
    let model = figure(
        "
Hips hips
 Chest chest
  *Shoulder shoulder
   *Bicep shoulder+elbow
    *Elbow elbow
     *Hand wrist
 *ThighLink hips
  *Thigh hip
   *Knee knee
    *Foot ankle",
    );
    let baked = told_nothing(&model.gltf(&[]), &waving());
    let arm = origin(&baked, "LeftHand", at(1.0)) - origin(&baked, "LeftShoulder", at(1.0));
    assert!(degrees(arm, DVec3::Z) < 3.0, "{arm}");
    assert_near(Frame::new(&baked, None).at("left_upper_leg"), origin(&baked, "LeftThigh", REST));
}

#[test]
fn palm_bones_with_no_hand_joint_bend_as_one() {
    let model = figure(
        "
Hips hips
 Chest chest
  *UpperArm shoulder
   *LowerArm elbow
    *Palm1 wrist
     *Index1 index1
      *Index2 index2
    *Palm2 wrist
     *Little1 little1
      *Little2 little2
 *UpperLeg hip
  *LowerLeg knee
   *Foot ankle",
    );
    let baked = told_nothing(&model.gltf(&[]), &waving());
    let knuckles = ["LeftIndex1", "LeftLittle1"].map(|joint| origin(&baked, joint, at(1.0)));
    let palm = knuckles[0].midpoint(knuckles[1]) - origin(&baked, "LeftPalm1", at(1.0));
    assert!((knuckles[0].distance(knuckles[1]) - 0.06).abs() < 2e-3);
    assert!(degrees(palm, DVec3::new(0.0, 3_f64.sqrt(), 1.0)) < 5.0, "{palm}");
}

#[test]
fn figures_with_no_hands_or_no_elbows_take_a_persons_clip() {
    let handless = "
Hips hips
 Chest chest
  *UpperArm shoulder
   *LowerArm elbow
 *UpperLeg hip
  *LowerLeg knee
   *Foot ankle";
    let block = "
Root origin
 Torso hips
  Head neck
  Arm* shoulder
 Leg* hip";
    let shape = |joint: &str| match joint {
        "ArmLeft" | "LeftLowerArm" => [DVec3::X * 0.15, DVec3::new(0.15, 0.02, 0.02)],
        "ArmRight" | "RightLowerArm" => [DVec3::NEG_X * 0.15, DVec3::new(0.15, 0.02, 0.02)],
        "LegLeft" | "LegRight" => [DVec3::NEG_Y * 0.47, DVec3::new(0.05, 0.47, 0.05)],
        "Root" => [DVec3::Y * 0.1, DVec3::splat(0.01)],
        _ => slim(joint),
    };
    for outline in [handless, block] {
        let baked = told_nothing(&figure(outline).skinned(&[], shape), &waving());
        let frame = Frame::new(&baked, at(1.0));
        assert!(degrees(frame.turned("left_upper_arm", DVec3::X), DVec3::Z) < 3.0);
        let lowest =
            corners(&baked, at(1.0)).iter().map(|corner| corner.position.y).fold(1.0, f64::min);
        assert!(lowest.abs() < 0.01, "{lowest}");
    }

    let source = figure(WITH_WRISTS);
    let mut crouch = source.posed(&[
        ("LeftUpperLeg", DVec3::X, -45.0),
        ("RightUpperLeg", DVec3::X, -45.0),
        ("LeftLowerLeg", DVec3::X, 90.0),
        ("RightLowerLeg", DVec3::X, 90.0),
        ("LeftFoot", DVec3::X, -45.0),
        ("RightFoot", DVec3::X, -45.0),
    ]);
    crouch[0].translation.y -= (ORDINARY.thigh + ORDINARY.shin) * (1.0 - 0.5_f64.sqrt());
    let clip = source.gltf(&[(0.0, crouch.clone()), (1.0, crouch)]);
    let baked = told_nothing(&figure(block).skinned(&[], shape), &clip);
    let heights = corners(&baked, at(1.0)).into_iter().map(|corner| corner.position.y);
    let lowest = heights.fold(1.0, f64::min);
    assert!(lowest.abs() < 0.01, "legs with no knees crouch to {lowest}");
}

#[test]
fn straps_beside_a_hand_are_not_its_palm() {
    let model = figure(
        "
Hips hips
 Chest chest
  *UpperArm shoulder
   *LowerArm elbow
    *Hand wrist
    *WristStrapA wrist
     *Index1 index1
      *Index2 index2
    *WristStrapB wrist
     *Little1 little1
      *Little2 little2
 *UpperLeg hip
  *LowerLeg knee
   *Foot ankle",
    );
    let baked = told_nothing(&model.gltf(&[]), &waving());
    let roles: Vec<_> = baked.humanoid_roles().map(|(role, _)| role).collect();
    assert!(
        roles.contains(&"left_hand") && !roles.iter().any(|role| role.contains("index")),
        "{roles:?}"
    );
}

/// On four legs of two bones each, whose paws hang from its root.
fn dog(size: f64, leg: f64) -> Person {
    let mut joints = Vec::new();
    let mut add = |name: String, parent: Option<usize>, offset: DVec3| {
        joints.push(Joint {
            name,
            parent,
            role: None,
            rest: DAffine3::from_translation(offset * size),
        });
        Some(joints.len() - 1)
    };
    let root = add("Root".into(), None, DVec3::ZERO);
    let body = add("Body".into(), root, DVec3::Y * 2.0 * leg);
    let corners = [("Front", 0.5), ("Back", -0.5)].into_iter().flat_map(|(end, z)| {
        [("L", 0.2), ("R", -0.2)].map(|(side, x)| (end, side, DVec3::new(x, 0.0, z)))
    });
    for (end, side, corner) in corners.clone() {
        let upper = add(format!("{end}UpperLeg.{side}"), body, corner);
        add(format!("{end}LowerLeg.{side}"), upper, DVec3::NEG_Y * leg);
    }
    corners.for_each(|(end, side, corner)| _ = add(format!("{end}Foot.{side}"), root, corner));
    Person { joints }
}

#[test]
fn an_animals_loose_paws_stay_on_the_ends_of_its_legs() {
    let source = dog(1.0, 0.3);
    let mut pose = source.posed(&[("FrontUpperLeg.L", DVec3::X, -90.0)]);
    pose[source.index("FrontFoot.L")].translation = DVec3::new(0.2, 0.6, 1.1);
    let baked =
        told_nothing(&dog(2.0, 0.15).gltf(&[]), &source.gltf(&[(0.0, source.rest()), (1.0, pose)]));
    assert_eq!(baked.humanoid_roles().count(), 0);
    assert!(origin(&baked, "FrontFoot.L", at(1.0)).distance(DVec3::new(0.4, 0.6, 1.6)) < 3e-3);
    assert!(origin(&baked, "BackFoot.R", at(1.0)).distance(DVec3::new(-0.4, 0.0, -1.0)) < 3e-3);
}

/// With names that say nothing, a third arm, and its human bones in the extension of one edition.
fn avatar(extension: &str, facing: DQuat, frames: impl Fn(&Person) -> Vec<(f64, Locals)>) -> Gltf {
    let step = DAffine3::from_translation(DVec3::X * 0.3);
    let person = Person::new(UNITY, ORDINARY)
        .with_joint("A", "Chest", step)
        .with_joint("B", "A", step)
        .with_joint("C", "B", step);
    let person = person.under(DAffine3::from_quat(facing));
    let mut gltf = person.gltf(&frames(&person));
    let bones = person.joints.iter().enumerate().filter(|(_, joint)| joint.role.is_some());
    let bones =
        bones.map(|(node, joint)| (joint.name[..1].to_lowercase() + &joint.name[1..], node));
    let bones: serde_json::Value = match extension {
        "VRM" => bones
            .map(|(bone, node)| json!({ "bone": bone, "node": node }))
            .chain([json!({ "bone": "jaw", "node": -1 })])
            .collect(),
        _ => bones
            .map(|(bone, node)| (bone, json!({ "node": node })))
            .collect::<serde_json::Map<_, _>>()
            .into(),
    };
    gltf.json["extensions"] = json!({ extension: { "humanoid": { "humanBones": bones } } });
    for (index, node) in gltf.json["nodes"].as_array_mut().unwrap().iter_mut().enumerate() {
        node["name"] = format!("{extension}{index}").into();
    }
    gltf
}

#[test]
fn vrm_states_its_map_and_both_editions_face_ahead() {
    let raising = |person: &Person| {
        vec![(0.0, person.rest()), (1.0, person.posed(&[("LeftUpperArm", DVec3::Z, 90.0)]))]
    };
    let clip = avatar("VRMC_vrm_animation", DQuat::IDENTITY, raising).glb();
    for (extension, facing) in
        [("VRM", DQuat::from_rotation_y(std::f64::consts::PI)), ("VRMC_vrm", DQuat::IDENTITY)]
    {
        let folder = Folder::new();
        let config = Config::new(
            folder.write("avatar.vrm", avatar(extension, facing, |_| Vec::new()).glb()),
        );
        let baked =
            try_bake(&config.clips_from(folder.write("pack.zip", zip(&[("raise.vrma", &clip)]))))
                .unwrap();
        assert_near(
            Frame::new(&baked, None).bone("left", "upper_arm", "hand"),
            DVec3::X * ORDINARY.arm,
        );
        assert!(
            degrees(Frame::new(&baked, at(1.0)).bone("left", "upper_arm", "hand"), DVec3::Y) < 1.0
        );
    }
}

#[test]
fn an_animal_is_not_taken_for_a_humanoid() {
    let error =
        convert(dog(1.0, 0.3).gltf(&[]).glb(), |config| config.emit_humanoid(true)).unwrap_err();
    assert_says(&error, &["four legs", "Front", "Back"]);
}
