//! Finding the humanoid map.

use std::collections::BTreeMap;

use glam::{DAffine3, DVec3};
use headerify::{Baked, Config};

use super::person::{LANKY, ORDINARY, Person, STOCKY};
use super::playing::sample;
use super::schemes::{self, OWN, Scheme, UNITY};
use crate::support::*;

fn found(baked: &Baked) -> BTreeMap<String, Vec<String>> {
    let names = joint_names(baked);
    let named = |joints: &[usize]| joints.iter().map(|&joint| names[joint].clone()).collect();
    baked.humanoid_roles().map(|(role, joints)| (role.to_owned(), named(joints))).collect()
}

fn expected(person: &Person) -> BTreeMap<String, Vec<String>> {
    let mut map = BTreeMap::<_, Vec<_>>::new();
    for joint in &person.joints {
        if let Some(role) = &joint.role {
            map.entry(role.clone()).or_default().push(joint.name.clone());
        }
    }
    map
}

#[test]
fn every_scheme_is_mapped_in_every_build() {
    for scheme in schemes::ALL {
        for build in [ORDINARY, STOCKY, LANKY] {
            let person = Person::new(scheme, build);
            assert_eq!(found(&bake(person.text())), expected(&person), "{}", scheme.name);
        }
    }
}

#[test]
fn limbs_are_found_by_shape_when_the_names_are_taken_away() {
    let is_limb = |role: &String, _: &mut Vec<String>| {
        ["arm", "hand", "leg", "foot"].iter().any(|end| role.ends_with(end))
    };
    for scheme in [schemes::MIXAMO, UNITY, schemes::VRM, schemes::BIPED, schemes::CMU, schemes::DAZ]
    {
        for build in [ORDINARY, STOCKY, LANKY] {
            let mut person = Person::new(scheme, build).under(DAffine3::from_rotation_y(2.0));
            for (index, joint) in person.joints.iter_mut().enumerate() {
                joint.name = format!("Bone.{index:03}");
            }
            let [mut got, mut wanted] = [found(&bake(person.text())), expected(&person)];
            got.retain(is_limb);
            wanted.retain(is_limb);
            assert_eq!(got, wanted, "{}", scheme.name);
        }
    }
}

#[test]
fn a_triangle_is_no_humanoid() {
    let baked = bake(Dae::triangle("").text());
    assert!(baked.humanoid().is_none() && baked.humanoid_roles().next().is_none());
    assert_says(
        &convert(Dae::triangle("").text(), |c| c.emit_humanoid(true)).unwrap_err(),
        &["humanoid", "has 1"],
    );
}

fn four_armed() -> Person {
    let step = DAffine3::from_translation(DVec3::X * 0.2);
    Person::new(UNITY, ORDINARY)
        .with_joint("LeftUpperArm2", "Spine", step)
        .with_joint("LeftLowerArm2", "LeftUpperArm2", step)
        .with_joint("LeftHand2", "LeftLowerArm2", step)
}

#[test]
fn a_map_in_doubt_names_the_joints_and_shows_lines_that_mend_it() {
    let folder = Folder::new();
    let model = folder.write("model.dae", four_armed().text());
    let error =
        Config::new(model).retarget_from(sample("walk.dae")).bake().unwrap_err().to_string();
    assert_says(&error, &["`LeftLowerArm` and `LeftLowerArm2`", "model.dae"]);
    let lines = &error[error.find("[humanoid]").unwrap()..];
    let manifest = folder.write("model.toml", format!("model = 'model.dae'\n{lines}"));
    let baked = Config::new(manifest).retarget_from(sample("walk.dae")).bake().unwrap();
    assert_eq!(found(&baked)["left_hand"], ["LeftHand"]);
}

#[test]
fn the_lines_for_a_rig_in_doubt_name_its_file() {
    let folder = Folder::new();
    folder.write("model.dae", Person::new(OWN, ORDINARY).text());
    folder.write("rig.dae", four_armed().text());
    let bake = |more: &str| {
        let text = format!("model = 'model.dae'\nretarget_from = 'rig.dae'\n{more}");
        Config::new(folder.write("model.toml", text)).bake()
    };
    let error = bake("").unwrap_err().to_string();
    assert_eq!(
        clip_list(&bake(&error[error.find("[rigs.\"rig.dae\".humanoid]").unwrap()..]).unwrap()),
        ["rig 0"]
    );
}

#[test]
fn legs_with_no_toes_and_no_side_are_not_guessed() {
    let outline = &OWN.outline[..OWN.outline.find("\n    n20").unwrap()];
    let text = Person::new(Scheme { outline, ..OWN }, ORDINARY).text();
    let error = convert(text, |config| config.emit_humanoid(true)).unwrap_err();
    assert_says(&error, &["`n17p` and `n17q`", "which is the left", "left_upper_leg = "]);
}

#[test]
fn a_manifest_sets_clears_and_checks_roles() {
    let folder = Folder::new();
    folder.write("model.dae", Person::new(schemes::MIXAMO, ORDINARY).text());
    let bake = |lines: &str| {
        Config::new(folder.write("m.toml", format!("model = 'model.dae'\n[humanoid]\n{lines}")))
            .bake()
    };
    let map = found(&bake("spine = ['Spine', 'Spine2']\nleft_shoulder = false").unwrap());
    assert_eq!(map["spine"], ["mixamorig:Spine", "mixamorig:Spine2"]);
    assert!(!map.contains_key("left_shoulder") && map.contains_key("right_shoulder"));
    for (lines, says) in [
        ("left_hnad = 'Head'", "`left_hand`"),
        ("head = 'Haed'", "no joint `Haed`"),
        ("head = ['Neck', 'Head']", "one joint"),
        ("hips = false", "every humanoid"),
        ("neck = ['Head', 'Head']", "`neck` already"),
    ] {
        let error = bake(lines).unwrap_err();
        assert_says(&error, &[says]);
        assert_eq!(error.line(), Some(3));
    }
}
