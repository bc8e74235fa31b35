//! Foot placement. The arena sample measures it in motion.

use glam::Vec3;
use hero::{clips, joints};
use skin_runtime::{FootPlacement, GroundHit, Transform};

use crate::support::*;

const FEET: [skin_runtime::Joint; 2] = [joints::LEFT_FOOT, joints::RIGHT_FOOT];

fn standing(place: Transform, ground: impl Fn(Vec3) -> Option<GroundHit>) -> hero::Pose {
    let (mut feet, mut pose) = (FootPlacement::of(&hero::SKELETON).unwrap(), hero::rest_pose());
    for _ in 0..60 {
        pose.sample(&clips::IDLE, 0.0);
        feet.update(&mut pose, place, 0.02, |point| ground(point.into()));
    }
    pose
}

#[test]
fn each_foot_stands_on_its_own_step_at_any_scale() {
    for scale in [1.0, 10.0] {
        let place =
            Transform { translation: [0.0, 5.0, 9.0], scale: [scale; 3], ..Transform::IDENTITY };
        let step = |point: Vec3| {
            Some(GroundHit {
                point: point.with_y(5.0 + 0.1 * scale * point.x.signum()).into(),
                normal: [0.0, 3.0, 0.0],
            })
        };
        let (pose, level) = (standing(place, step), hero_at(&clips::IDLE, 0.0));
        for (foot, rise) in FEET.into_iter().zip([0.1, -0.1]) {
            assert_near(position(&pose, foot), position(&level, foot) + Vec3::Y * rise, 0.006);
        }
    }
}

#[test]
fn a_foot_over_a_cliff_or_over_nothing_stays_level() {
    for depth in [None, Some(-30.0), Some(f32::NAN)] {
        let pose = standing(Transform::IDENTITY, |point| {
            depth.map(|y| GroundHit { point: point.with_y(y).into(), normal: [0.0, 1.0, 0.0] })
        });
        assert!(gap(&pose, &hero_at(&clips::IDLE, 0.0)) < 0.01, "{depth:?}");
    }
}

#[test]
fn only_a_humanoid_has_legs_unasked() {
    assert!(FootPlacement::of(&crate::worm::SKELETON).is_none());
}

#[test]
fn a_lying_body_tilts_to_the_slope() {
    let (mut feet, mut pose) = (FootPlacement::of(&hero::SKELETON).unwrap(), hero::rest_pose());
    let trunk = |pose: &hero::Pose| {
        let [hips, head] = [hero::joints::HIPS, hero::joints::HEAD]
            .map(|joint| Vec3::from(pose.model_matrix(joint).translation()));
        head - hips
    };
    let (normal, upright) = (Vec3::new(0.0, 1.0, -0.3).normalize(), trunk(&pose));
    feet.lying = 1.0;
    feet.update(&mut pose, Transform::IDENTITY, 1.0 / 60.0, |[x, _, z]| {
        Some(GroundHit { point: [x, 0.3 * z, z], normal: normal.into() })
    });
    let tilted = glam::Quat::from_rotation_arc(Vec3::Y, normal) * upright;
    assert!(trunk(&pose).distance(tilted) < 1e-3, "{}", trunk(&pose));
}
