//! Reading BVH.

use glam::{DQuat, DVec3, EulerRot};
use headerify::{Baked, Config, Error};

use super::person::{ORDINARY, Person, STOCKY};
use super::playing::*;
use super::schemes::{CMU, UNREAL};
use crate::support::*;

const ARM: &str = "HIERARCHY
ROOT Bip01 Base
{
  OFFSET 5 5 5
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Elbow {
    OFFSET 1 0 0
    CHANNELS 1 Yrotation
    End Site
    {
      OFFSET 2 0 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.0333333
0 0 0 0 0 0 0
1 2 3 90 90 0 90
";

fn read(text: &str) -> Result<Baked, Error> {
    let folder = Folder::new();
    try_bake(&Config::new(folder.write("wave.bvh", text)).source_unit(1.0))
}

#[test]
fn channels_apply_in_their_order_and_positions_replace_offsets() {
    for text in [
        ARM.to_owned(),
        ARM.replace('\n', "\r\n").replace("  ", "\t"),
        format!("\u{feff}{ARM}\x1a"),
    ] {
        let baked = read(&text).unwrap();
        assert_eq!(joint_names(&baked), ["Bip01 Base", "Elbow", "Elbow_End"]);
        assert_eq!(clip_list(&baked), [format!("wave {}", 1.0_f32 / 30.0)]);
        assert_near(origin(&baked, "Elbow_End", REST), [8.0, 5.0, 5.0]);
        // Y takes +X to -Z, X takes that to +Y, and Z takes that to -X.
        assert!(origin(&baked, "Elbow_End", at(1.0)).distance(DVec3::new(-1.0, 3.0, 3.0)) < 2e-3);
    }
}

#[test]
fn faults_are_located() {
    for (from, to, line, says) in [
        ("OFFSET 1 0 0", "OFFSET 1 x 0", 7, "a number"),
        ("1 Yrotation", "1 Wrotation", 8, "a channel"),
        ("1 Yrotation", "4000000000 Yrotation", 9, "a channel"),
        ("}\nMOTION", "MOTION", 14, "`}`"),
        ("0.0333333", "0", 17, "above 0"),
        ("0.0333333", "9999", 17, "limit"),
        ("1 2 3", "1 nan 3", 19, "not a finite number"),
        ("90 0 90", "90", 19, "cut short"),
    ] {
        let error = read(&ARM.edit(from, to)).unwrap_err();
        assert_says(&error, &[says]);
        assert_eq!(error.line(), Some(line), "{error}");
    }
    // Whatever is left of it converts or is refused.
    (0..ARM.len()).for_each(|length| drop(read(&ARM[..length])));
}

/// A walk in the CMU library's skeleton, turned by `axes`, in a unit of so many metres.
fn walk(unit: f64, axes: DQuat) -> (String, Baked) {
    let person = Person::with_axes(CMU, ORDINARY, || DQuat::IDENTITY);
    let (baked, numbers) =
        (playing(&person, "walk"), |v: DVec3| words((axes * v / unit).to_array()));
    let (mut text, mut open) = ("HIERARCHY\n".to_owned(), Vec::new());
    for (index, joint) in person.joints.iter().enumerate() {
        while open.last().copied() != joint.parent {
            text += "}\n";
            open.pop();
        }
        let (kind, offset, channels) = match joint.parent {
            None => ("ROOT", DVec3::ZERO, "6 Xposition Yposition Zposition"),
            Some(_) => ("JOINT", joint.rest.translation, "3"),
        };
        text += &format!(
            "{kind} {}\n{{\nOFFSET {}\nCHANNELS {channels} Zrotation Yrotation Xrotation\n",
            joint.name,
            numbers(offset)
        );
        open.push(index);
    }
    let keys = recording(&person, &baked);
    text += &format!(
        "{}MOTION\nFrames: {}\nFrame Time: 0.016667\n",
        "}\n".repeat(open.len()),
        keys.len()
    );
    for (_, pose) in keys {
        let angles = pose.iter().flat_map(|local| {
            let rotation = axes * local.to_scale_rotation_translation().1 * axes.inverse();
            <[f64; 3]>::from(rotation.normalize().to_euler(EulerRot::ZYX)).map(f64::to_degrees)
        });
        text += &format!("{} {}\n", numbers(pose[0].translation), words(angles));
    }
    (text, baked)
}

#[test]
fn motion_capture_retargets_in_any_unit_and_with_z_up() {
    let (person, source) = (Person::new(UNREAL, STOCKY), ranger("walk"));
    let z_up = DQuat::from_rotation_x(std::f64::consts::FRAC_PI_2);
    for (unit, axes) in
        [(0.01, DQuat::IDENTITY), (0.0564, DQuat::IDENTITY), (7.0, DQuat::IDENTITY), (1.0, z_up)]
    {
        let (text, own) = walk(unit, axes);
        let baked = playing_file(&person, "walk.bvh", &text);
        let (got, wanted) = (frames(&baked, 30.0), frames(&own, 30.0));
        got.iter()
            .zip(&wanted)
            .for_each(|(got, wanted)| assert_limbs_match(got, wanted, 1.0, "BVH"));
        let (slide, sink) = slide_and_sink(&got, &frames(&source, 30.0));
        assert!(slide <= 0.01 && sink <= 0.005, "slides {slide}, sinks {sink}");
        let travel =
            |frames: &[Frame]| (frames[30].at("hips") - frames[0].at("hips")) / frames[0].leg();
        assert!(travel(&got).distance(travel(&wanted)) < 0.01);
    }
}

#[test]
fn a_skeleton_in_centimetres_is_read_at_a_persons_size() {
    let folder = Folder::new();
    let baked =
        Config::new(folder.write("walk.bvh", walk(0.01, DQuat::IDENTITY).0)).bake().unwrap();
    assert!((Frame::new(&baked, None).leg() - 0.85).abs() < 1e-3);
}

#[test]
fn a_retargeted_take_starts_at_the_origin_facing_ahead_and_without_its_t_pose() {
    let (person, (text, _)) = (Person::new(UNREAL, STOCKY), walk(1.0, DQuat::IDENTITY));
    let (head, rows) = text.split_once("0.016667\n").unwrap();
    // The same walk from elsewhere on the stage, a quarter turn to its left.
    let stage = DQuat::from_rotation_y(std::f64::consts::FRAC_PI_2);
    let moved = |row: &str| {
        let n: Vec<f64> = row.split(' ').map(|word| word.parse().unwrap()).collect();
        let hips = stage
            * DQuat::from_euler(
                EulerRot::ZYX,
                n[3].to_radians(),
                n[4].to_radians(),
                n[5].to_radians(),
            );
        let position = stage * DVec3::from_slice(&n) + DVec3::new(3.0, 0.0, -2.0);
        let angles = <[f64; 3]>::from(hips.to_euler(EulerRot::ZYX)).map(f64::to_degrees);
        format!("{} {} {}\n", words(position.to_array()), words(angles), words(&n[6..]))
    };
    let t_pose =
        format!("0 1 0{}\n", " 0".repeat(rows.lines().next().unwrap().split(' ').count() - 3));
    let take = format!("{head}0.016667\n{t_pose}{}", rows.lines().map(moved).collect::<String>());
    let (got, wanted) =
        (playing_file(&person, "walk.bvh", &take), playing_file(&person, "walk.bvh", &text));
    assert_eq!(clip_list(&got), clip_list(&wanted));
    for (got, wanted) in frames(&got, 30.0).iter().zip(frames(&wanted, 30.0)) {
        assert!(got.gap(&wanted) < 5e-3, "{}", got.gap(&wanted));
    }
    assert!(Frame::new(&got, at(0.0)).at("hips").with_y(0.0).length() < 0.02);
}
