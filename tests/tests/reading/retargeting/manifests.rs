//! What a manifest says of retargeting: a rig for each clip, pairs, and shared lists.

use glam::{DAffine3, DQuat, DVec3};
use headerify::{Baked, Config, Error};

use super::person::{Joint, LANKY, ORDINARY, Person, STOCKY};
use super::playing::*;
use super::schemes::{DAZ, MIXAMO, UNITY};
use crate::support::*;

fn bake_manifest(folder: &Folder, text: &str) -> Result<Baked, Error> {
    Config::new(folder.write("model.toml", text)).deny_warnings(true).bake()
}

/// A model, and the ranger's run as `clips/a.dae` and `clips/b.dae`, each on a rig of its own.
fn cast() -> Folder {
    let folder = Folder::new();
    folder.write("model.dae", Person::new(UNITY, STOCKY).text());
    for (file, person) in
        [("clips/a.dae", Person::new(MIXAMO, ORDINARY)), ("clips/b.dae", Person::new(DAZ, LANKY))]
    {
        folder.write(file, person.dae(&recording(&person, &playing(&person, "run"))).text());
    }
    folder
}

#[test]
fn each_clip_can_name_its_own_rig() {
    let (folder, source) = (cast(), ranger("run"));
    let text = "model = 'model.dae'\nretarget_from = 'clips/a.dae'
        [clips.one]\nfile = 'clips/a.dae'
        [clips.two]\nfile = 'clips/b.dae'\nretarget_from = 'clips/b.dae'";
    let baked = bake_manifest(&folder, text).unwrap();
    let unnamed =
        bake_manifest(&folder, &text.edit("\nretarget_from = 'clips/b.dae'", "")).unwrap();
    for (baked, clip) in [(&baked, 0), (&baked, 1), (&unnamed, 1)] {
        assert_limbs_match(
            &Frame::new(baked, Some((clip, 0.2))),
            &Frame::new(&source, at(0.2)),
            1.0,
            "each",
        );
    }
    let error = bake_manifest(&folder, &text.edit("file = 'clips/b.dae'\n", "")).unwrap_err();
    assert_says(&error, &["needs `file`"]);
}

#[test]
fn characters_share_a_list_and_override_its_entries() {
    let folder = cast();
    let list = "retarget_from = 'a.dae'\nclips_from = 'list.toml'
        [clips.run]\nfile = 'a.dae'\nroot_motion = 'travel'\nevents = { left_foot = 0.1 }
        [clips.other_run]\nmirror = 'run'
        [clips.start]\nfile = 'a.dae'\nrange = [0, 0.25]";
    let list = folder.write("clips/list.toml", list);
    let shared = Config::new(folder.path().join("model.dae")).clips_from(&list).bake().unwrap();
    assert_eq!(clip_list(&shared), ["run 0.66667", "other_run 0.66667", "start 0.25"]);
    assert!(shared.inputs().contains(&list));
    shared.with_model(|model| {
        assert_eq!(model.clips()[1].events().next().unwrap().1.name(), "right_foot")
    });

    let text = "model = 'model.dae'\nclips_from = 'clips/list.toml'\n[clips.start]\nfile = 'clips/a.dae'\nrange = [0, 0.5]";
    assert_eq!(
        clip_list(&bake_manifest(&folder, text).unwrap()),
        ["start 0.5", "run 0.66667", "other_run 0.66667"]
    );
    assert_says(&Config::new(list).bake().unwrap_err(), &["names no model"]);
}

#[test]
fn another_characters_manifest_is_a_list_and_its_additive_clips_work() {
    let folder = Folder::new();
    let config = Config::new(folder.write("model.dae", Person::new(DAZ, LANKY).text()));
    let config = config.clips_from(sample("hero.toml")).keep_clips("aim").keep_clips("recoil");
    let baked = config.deny_warnings(true).bake().unwrap();
    baked.with_model(|model| {
        let mut pose = skin_runtime::Pose::new(model.skeleton());
        pose.sample(model.clip("aim").unwrap(), 0.0);
        pose.layer(model.clip("recoil").unwrap(), 0.1, &skin_runtime::Mask::ALL, 1.0);
        assert_limbs_match(
            &Frame::of(&baked, &pose),
            &Frame::new(&playing(&Person::new(DAZ, LANKY), "recoil"), at(0.1)),
            1.5,
            "recoil",
        );
    });
}

/// A body with a tail and two legs, of a size, facing along `ahead`.
fn lizard(names: [&str; 5], size: f64, ahead: DVec3) -> Person {
    let left = DVec3::Y.cross(ahead);
    let offsets = [DVec3::Y, -ahead, -ahead, left - DVec3::Y, -left - DVec3::Y];
    let joint = |((name, parent), offset): ((&str, _), DVec3)| Joint {
        name: name.to_owned(),
        parent,
        role: None,
        rest: DAffine3::from_translation(offset * size),
    };
    let parents = [None, Some(0), Some(1), Some(0), Some(0)];
    Person { joints: names.into_iter().zip(parents).zip(offsets).map(joint).collect() }
}

#[test]
fn pairs_retarget_an_animal() {
    let folder = Folder::new();
    let source = lizard(["body", "tail1", "tail2", "legL", "legR"], 1.0, DVec3::Z);
    let rest: Vec<_> = source.joints.iter().map(|joint| joint.rest).collect();
    let mut moved = rest.clone();
    moved[0].translation.z = 4.0;
    moved[1] *= DAffine3::from_quat(DQuat::from_rotation_x(90_f64.to_radians()));
    folder.write("crawl.dae", source.dae(&[(0.0, rest), (1.0, moved)]).text());
    folder.write("model.dae", lizard(["A", "B", "C", "D", "E"], 0.5, DVec3::X).text());
    let text = "model = 'model.dae'\nretarget_from = 'crawl.dae'\n";
    assert_says(&bake_manifest(&folder, text).unwrap_err(), &["[rigs.\"crawl.dae\".pairs]"]);

    let pairs =
        "[rigs.'crawl.dae'.pairs]\nA = 'body'\nB = 'tail1'\nC = 'tail2'\nD = 'legL'\nE = 'legR'";
    let baked = bake_manifest(&folder, &format!("{text}{pairs}")).unwrap();
    // It travels half as far, its own way, and lifts its tail.
    assert!(origin(&baked, "C", at(1.0)).distance(DVec3::new(1.5, 1.0, 0.0)) < 2e-3);
}

#[test]
fn a_pair_overrides_the_humanoid_map() {
    let folder = cast();
    let text = "model = 'model.dae'\nretarget_from = 'clips/a.dae'
        [rigs.'clips/a.dae'.pairs]\nLeftLowerArm = false\nHead = 'Hips'";
    let baked = bake_manifest(&folder, text).unwrap();
    let frame = Frame::new(&baked, at(0.2));
    assert!(
        degrees(
            frame.bone("left", "upper_arm", "lower_arm"),
            frame.bone("left", "lower_arm", "hand")
        ) < 0.5
    );
    assert!(degrees(frame.turned("head", DVec3::Z), frame.turned("hips", DVec3::Z)) < 1.0);
}
