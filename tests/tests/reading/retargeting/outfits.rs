//! Outfits and props, which add meshes and joints to a body.

use glam::{DAffine3, DQuat, DVec3};
use headerify::Config;

use super::person::{ORDINARY, Person};
use super::playing::*;
use super::schemes::UNITY;
use crate::support::*;

/// A body with no mesh, which walks.
fn body(folder: &Folder) -> Config {
    let model = folder.write("body.dae", Person::new(UNITY, ORDINARY).text());
    Config::new(model).retarget_from(sample("walk.dae"))
}

#[test]
fn an_outfit_adds_its_joints_and_follows_the_body() {
    // Its exporter gave the bones other axes than the body's did.
    let hang = DAffine3::from_translation(DVec3::NEG_Z * 0.2);
    let cape =
        Person::with_axes(UNITY, ORDINARY, || DQuat::IDENTITY).with_joint("Cape", "Chest", hang);
    let sid = |name: &str| {
        format!("j{}", cape.joints.iter().position(|joint| joint.name == name).unwrap())
    };
    let bare = bake(cape.text());
    let bind = |name| DAffine3::from_translation(-origin(&bare, name, REST));
    let (hand, hem) = (sid("LeftHand"), sid("Cape"));
    let weights = [vec![(0, 1.0)], vec![(1, 1.0)], vec![(1, 1.0)]];
    let file = Dae {
        geometries: Dae::triangle("").geometries,
        controllers: skin(
            ["skin", "shape"],
            DAffine3::IDENTITY,
            &[(&hand, bind("LeftHand")), (&hem, bind("Cape"))],
            &weights,
        ),
        scene: cape.dae(&[]).scene
            + &node(
                "cloth",
                r##"<instance_controller url="#skin"><skeleton>#j0</skeleton></instance_controller>"##,
            ),
        ..Dae::default()
    };
    let folder = Folder::new();
    let baked = try_bake(&body(&folder).outfits(folder.write("cape.dae", file.text()))).unwrap();
    // The body keeps its rig, and so its clips.
    let mut names = joint_names(&bare);
    names.sort_by_key(|name| name == "Cape");
    assert_eq!(joint_names(&baked), names);
    assert_points(&baked, REST, &TRIANGLE);

    let (rest, frame) = (Frame::new(&baked, None), Frame::new(&baked, at(0.3)));
    let carried = |name: &str, point: [f64; 3]| {
        let joint = joint_names(&baked).iter().position(|own| own == name).unwrap();
        (frame.joints[joint] * rest.joints[joint].inverse())
            .transform_point3(point.into())
            .to_array()
    };
    assert_points(
        &baked,
        at(0.3),
        &[
            carried("LeftHand", TRIANGLE[0]),
            carried("Cape", TRIANGLE[1]),
            carried("Cape", TRIANGLE[2]),
        ],
    );
    assert_near(
        origin(&baked, "Cape", at(0.3)),
        carried("Chest", origin(&bare, "Cape", REST).into()),
    );
}

#[test]
fn a_prop_rides_on_its_joint_and_keeps_its_own_clip() {
    let folder = Folder::new();
    let file = folder.write(
        "sword.dae",
        Dae::animated(ramp("slide", "thing/move.X", &[(0.0, 0.0), (1.0, 2.0)])).text(),
    );
    let baked = try_bake(&body(&folder).props("RightHand", &file)).unwrap();
    assert_eq!(clip_list(&baked), ["sword 1", "walk 1"]);
    for (when, slide) in [(Some((1, 0.3)), 0.0), (at(0.5), 1.0)] {
        let hand = Frame::new(&baked, when).joint("right_hand");
        assert_triangle(&baked, when, |[x, y, z]| {
            hand.transform_point3(DVec3::new(x + slide, y, z)).to_array()
        });
    }
    assert_says(
        &body(&folder).props("RihgtHand", &file).bake().unwrap_err(),
        &["did you mean `RightHand`"],
    );
    assert_says(&body(&folder).outfits(&file).bake().unwrap_err(), &["sword.dae", "`props`"]);
}
