//! IK never pops as its target or its weight moves, and keeps to its limits.

use glam::{Quat, Vec3};
use hero::clips;
use hero::joints::*;
use skin_runtime::{AimLimits, Heap, Joint, Pose, ReachLimits};

use crate::stick::{self, stick};
use crate::support::*;

const ARM: [Joint; 3] = [LEFT_ARM, LEFT_FORE_ARM, LEFT_HAND];

/// The largest jump of `points` as a number goes from 0 to 1. Fast motion is told from a jump by
/// halving the steps in which a point moves more than 5 mm.
fn jump(points: &impl Fn(f32) -> Vec<Vec3>) -> f32 {
    fn between(points: &impl Fn(f32) -> Vec<Vec3>, from: f32, to: f32) -> f32 {
        let moves = points(from).into_iter().zip(points(to)).map(|(a, b)| a.distance(b));
        let (moved, middle) = (moves.max_by(f32::total_cmp).unwrap(), from.midpoint(to));
        if moved < 0.005 || to - from < 1e-5 {
            return moved;
        }
        between(points, from, middle).max(between(points, middle, to))
    }
    (0..16).map(|i| between(points, i as f32 / 16.0, (i + 1) as f32 / 16.0)).fold(0.0, f32::max)
}

/// The limb's joints, and a point on the skin beside each, which shows its twist.
fn reached(
    before: &Pose<Heap>,
    limb: [Joint; 3],
    target: Vec3,
    pole: Option<Vec3>,
    weight: f32,
) -> Vec<Vec3> {
    let mut pose = before.clone();
    pose.reach(limb, target.into(), pole.map(Into::into), weight);
    let points = limb
        .map(|j| [[0.0; 3], [0.05, 0.0, 0.0]].map(|at| pose.model_matrix(j).transform_point(at)));
    points.as_flattened().iter().copied().map(Vec3::from).collect()
}

fn walking() -> Pose<'static, Heap> {
    let mut pose = Pose::new(&hero::SKELETON);
    pose.sample(&clips::WALK, 0.894);
    pose
}

#[test]
fn an_arm_at_part_weight_does_not_pop_as_its_turn_passes_a_half_turn() {
    let (before, pole) = (walking(), Some(Vec3::new(0.205, 1.07, -2.0)));
    for weight in [0.1, 0.25, 0.5, 0.75, 0.9, 1.0] {
        let target = |x: f32| Vec3::new(x - 0.4, 1.756, 0.305);
        assert!(jump(&|x| reached(&before, ARM, target(x), pole, weight)) < 0.01, "{weight}");
    }
}

#[test]
fn no_sweep_of_a_target_a_pole_or_a_weight_pops() {
    let straight = stick(&[("still", &[("j0/t.X", &[(0.0, 0.0), (1.0, 0.0)])])], "");
    let [_, a, b, c] = stick::joints(&straight);
    let mut random = fastrand::Rng::with_seed(1);
    for (before, limb) in [(walking(), ARM), (Pose::new(straight.skeleton()), [a, b, c])] {
        for case in 0..60 {
            let mut near = || {
                position(&before, limb[0]) + Vec3::from([(); 3].map(|()| random.f32() * 1.4 - 0.7))
            };
            let (from, to, pole) = (near(), near(), Some(near()).filter(|_| case % 4 != 0));
            let weight = [0.25, 0.5, 0.75, 0.9, 1.0][case % 5];
            let jumps = [
                jump(&|x| reached(&before, limb, from.lerp(to, x), pole, weight)),
                jump(&|x| reached(&before, limb, from, pole.map(|pole| pole.lerp(to, x)), weight)),
                jump(&|x| reached(&before, limb, from, pole, x)),
            ];
            assert!(jumps.iter().all(|&jump| jump < 0.01), "{case}: {jumps:?}");
        }
    }
}

#[test]
fn a_head_follows_up_to_its_limits_and_gives_up_what_is_behind_it() {
    let rest = hero::rest_pose();
    let forward = (facing(&rest, HEAD).inverse() * Vec3::Z).into();
    let gaze = |yaw: f32, pitch: f32| {
        let turn =
            Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(-pitch.to_radians());
        let (mut pose, limits) =
            (rest.clone(), AimLimits::new(70_f32.to_radians(), 30_f32.to_radians()));
        let target = position(&rest, HEAD) + turn * Vec3::Z * 50.0;
        pose.aim_within(&[NECK, HEAD], HEAD, forward, target.into(), 1.0, limits);
        Vec3::from(pose.model_matrix(HEAD).transform_vector(forward))
    };
    for (asked, given) in [(0.0, 0.0), (-50.0, -50.0), (100.0, 70.0), (-115.0, -70.0), (180.0, 0.0)]
    {
        assert_about(gaze(asked, 0.0).x.atan2(gaze(asked, 0.0).z).to_degrees(), given, 0.1);
    }
    assert_about(gaze(0.0, 80.0).y.asin().to_degrees(), 30.0, 0.1);
    for pitch in [0.0, 1.0, 40.0] {
        assert!(jump(&|x| vec![gaze(x * 360.0, pitch)]) < 0.01);
    }
}

#[test]
fn a_limb_keeps_to_its_bend_and_its_swing() {
    let before = walking();
    let [shoulder, _, hand] = ARM.map(|joint| position(&before, joint));
    let limits = ReachLimits::NONE.with_bend(0.2, 2.0).with_swing(1.0);
    let reach = |angle: f32, distance: f32| {
        let (mut pose, line) = (before.clone(), (hand - shoulder).normalize());
        let target = shoulder
            + Quat::from_axis_angle(line.any_orthonormal_vector(), angle) * line * distance;
        pose.reach_within(ARM, target.into(), None, 1.0, limits);
        ARM.map(|joint| position(&pose, joint))
    };
    for (angle, distance, swing, bend) in [(0.5, 9.0, 0.5, 0.2), (1.8, 0.01, 1.0, 2.0)] {
        let [a, b, c] = reach(angle, distance);
        assert_about((c - a).angle_between(hand - shoulder), swing, 1e-3);
        assert_about((b - a).angle_between(c - b), bend, 1e-3);
    }
    assert!(jump(&|x| reach(x * 6.3, 0.4).into()) < 0.01);
}
