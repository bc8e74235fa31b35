//! The runtime's retargeter, on maps that the converter found.

use glam::{DAffine3, DQuat, DVec3, Vec3};
use headerify::{Axis, Baked, Config};
use skin_runtime::{Pose, Retargeter};

use super::person::{LANKY, ORDINARY, Person, STOCKY};
use super::playing::*;
use super::schemes::{self, MIXAMO, RIGIFY, UNITY, UNREAL};
use crate::support::*;

/// The first clip of `source` at 30 frames a second, on `target`.
fn retargeted<'a>(source: &Baked, target: &'a Baked, foot_ik: bool) -> Vec<Frame<'a>> {
    let retargeter = Retargeter::new(&source.humanoid().unwrap(), &target.humanoid().unwrap())
        .with_foot_ik(foot_ik);
    source.with_model(|from| {
        target.with_model(|to| {
            let (mut own, mut pose) = (Pose::new(from.skeleton()), Pose::new(to.skeleton()));
            let frame = |time: f64| {
                own.sample(from.clips()[0], time as f32);
                retargeter.apply(&own, &mut pose);
                Frame::of(target, &pose)
            };
            times(source, 30.0).into_iter().map(frame).collect()
        })
    })
}

#[test]
fn it_turns_every_joint_above_the_legs_as_the_converter_does() {
    // Its hands are apart: only the converter holds them together.
    let source = ranger("idle");
    for scheme in schemes::ALL {
        let converted = playing(&Person::new(scheme, STOCKY), "idle");
        for (got, wanted) in
            retargeted(&source, &converted, false).iter().zip(frames(&converted, 30.0)).step_by(5)
        {
            let roles = converted.humanoid_roles().map(|(role, _)| role);
            for role in
                roles.filter(|role| !["leg", "foot", "toes"].iter().any(|leg| role.ends_with(leg)))
            {
                let angles = DVec3::AXES.map(|axis| {
                    degrees(got.joint(role).matrix3 * axis, wanted.joint(role).matrix3 * axis)
                });
                assert!(
                    angles.iter().all(|&angle| angle < 2.0),
                    "{} {role}: {angles:?}",
                    scheme.name
                );
                assert!(got.at(role).distance(wanted.at(role)) < 0.02, "{} {role}", scheme.name);
            }
        }
    }
}

#[test]
fn every_scheme_serves_as_its_source() {
    let target = bake(Person::new(UNITY, LANKY).text());
    for scheme in schemes::ALL {
        let source = playing(&Person::new(scheme, ORDINARY), "run");
        for (got, wanted) in retargeted(&source, &target, false).iter().zip(frames(&source, 30.0)) {
            assert_limbs_match(got, &wanted, 1.0, scheme.name);
        }
    }
}

#[test]
fn a_skeleton_retargeted_to_itself_is_unchanged() {
    let source = playing(&Person::new(MIXAMO, STOCKY), "run");
    for foot_ik in [false, true] {
        for (got, wanted) in retargeted(&source, &source, foot_ik).iter().zip(frames(&source, 30.0))
        {
            assert!(got.gap(&wanted) < f64::from(source.error_budget()), "{}", got.gap(&wanted));
        }
    }
}

#[test]
fn foot_ik_stops_the_sliding_that_rotations_alone_leave() {
    let source = ranger("walk");
    for (scheme, build) in [(UNREAL, STOCKY), (RIGIFY, LANKY)] {
        let target = bake(Person::new(scheme, build).text());
        let measure = |foot_ik| {
            slide_and_sink(&retargeted(&source, &target, foot_ik), &frames(&source, 30.0))
        };
        let ((loose, _), (slide, sink)) = (measure(false), measure(true));
        println!(
            "{}: slides {loose:.4} without IK, and {slide:.4} with; sinks {sink:.4}",
            scheme.name
        );
        assert!(loose > 0.01 && slide <= 0.01 && sink <= 0.005, "{loose}, then {slide} and {sink}");
    }
}

#[test]
fn the_target_may_be_mirrored_turned_scaled_and_have_z_up() {
    let (source, person) = (ranger("run"), Person::new(MIXAMO, STOCKY));
    let node = DAffine3::from_scale_rotation_translation(
        DVec3::new(1.0, 1.0, -1.0),
        DQuat::from_rotation_y(1.0),
        DVec3::X,
    );
    let other =
        bake_with(person.clone().under(node).text(), |config| config.up(Axis::Z).scale(100.0));
    let space = DAffine3::from_rotation_x(std::f64::consts::FRAC_PI_2)
        * DAffine3::from_scale(DVec3::splat(100.0))
        * node;
    let plain = bake(person.text());
    for (got, wanted) in
        retargeted(&source, &other, true).into_iter().zip(retargeted(&source, &plain, true))
    {
        let mut got = got.seen_through(space);
        got.joints.remove(0);
        assert!(got.gap(&wanted) < 1e-3, "{}", got.gap(&wanted));
    }

    let walker = Config::new(sample("hero.toml")).keep_clips("walk").meshes(false).bake().unwrap();
    let step = walker.with_model(|model| model.clip("walk").unwrap().root_motion());
    let step =
        Retargeter::new(&walker.humanoid().unwrap(), &other.humanoid().unwrap()).root_motion(step);
    let scale = Frame::new(&plain, None).leg() / Frame::new(&source, None).leg();
    assert!(
        Vec3::from(step.translation())
            .as_dvec3()
            .distance(space.transform_vector3(DVec3::Z * 1.4 * scale))
            < 0.2
    );
}

#[test]
#[should_panic(expected = "the target pose is of another skeleton")]
fn a_pose_of_another_skeleton_is_refused() {
    let (source, target) = (ranger("run"), bake(Person::new(UNITY, LANKY).text()));
    let retargeter = Retargeter::new(&source.humanoid().unwrap(), &target.humanoid().unwrap());
    source.with_model(|model| {
        retargeter.apply(&Pose::new(model.skeleton()), &mut Pose::new(model.skeleton()))
    });
}

#[test]
fn foot_ik_keeps_a_knee_that_bends_sideways_in_any_unit() {
    for scale in [0.01, 1.0, 100.0] {
        let person = Person::with_axes(MIXAMO, ORDINARY, || DQuat::IDENTITY);
        let baked = bake_with(person.text(), |config| config.scale(scale));
        let humanoid = baked.humanoid().unwrap();
        let (_, knee) = baked.humanoid_roles().find(|(role, _)| *role == "left_lower_leg").unwrap();
        baked.with_model(|model| {
            let (mut bent, mut got) = (Pose::new(model.skeleton()), Pose::new(model.skeleton()));
            let knee = model.skeleton().joints().nth(knee[0]).unwrap();
            let mut transform = bent.local_transform(knee);
            transform.rotation = glam::Quat::from_rotation_z(0.6).into();
            bent.set_local_transform(knee, transform);
            Retargeter::new(&humanoid, &humanoid).with_foot_ik(true).apply(&bent, &mut got);
            let gap = Frame::of(&baked, &got).gap(&Frame::of(&baked, &bent));
            assert!(gap < f64::from(baked.error_budget()), "{gap} at a scale of {scale}");
        });
    }
}
