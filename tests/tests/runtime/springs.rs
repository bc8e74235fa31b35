//! Chains that swing.

use glam::Vec3;
use skin_runtime::{Collider, Joint, SpringChain, Transform};

use crate::support::*;
use crate::worm::{self, joints::*};

/// Four bones of a quarter of a metre, from 1 m up the worm to its end.
const TAIL: [Joint; 4] = [SPINE4, SPINE5, SPINE6, SPINE7];
const TIP: [f32; 3] = [0.0, 0.25, 0.0];

/// The worm lies along -X, so that gravity pulls across its tail.
fn lying_at(position: Vec3) -> Transform {
    Transform::from_translation(position.into()).rotated([0.0, 0.0, 1.0], 90_f32.to_radians())
}

/// Returns the chain's joints and tip, in the world.
fn frame(
    chain: &mut SpringChain<4>,
    place: Transform,
    colliders: &[Collider],
    dt: f32,
) -> [Vec3; 5] {
    let mut pose = worm::rest_pose();
    chain.update(&mut pose, place, colliders, dt);
    let [a, b, c, d] = TAIL.map(|joint| pose.model_matrix(joint));
    let points = [
        a.translation(),
        b.translation(),
        c.translation(),
        d.translation(),
        d.transform_point(TIP),
    ];
    points.map(|point| place.transform_point(point).into())
}

fn settle(
    chain: &mut SpringChain<4>,
    place: Transform,
    colliders: &[Collider],
    dt: f32,
) -> [Vec3; 5] {
    (0..(8.0 / dt.min(0.25)) as usize).map(|_| frame(chain, place, colliders, dt)).last().unwrap()
}

#[test]
fn a_chain_droops_until_its_springs_hold_it_at_any_frame_rate() {
    for dt in [1.0, 0.1, 1.0 / 60.0, 0.001] {
        for stiffness in [0.0, 40.0, 1e9] {
            let mut chain = SpringChain::new(TAIL, TIP).with_stiffness(stiffness);
            let points = settle(&mut chain, lying_at(Vec3::ZERO), &[], dt);
            let hanging = Vec3::new(-0.25 * stiffness, -9.81, 0.0).normalize() * 0.25;
            points.windows(2).for_each(|pair| assert_near(pair[1] - pair[0], hanging, 0.002));
        }
    }
}

#[test]
fn a_swing_is_alike_at_any_frame_rate() {
    let tip = |rate: u32| {
        let mut chain = SpringChain::new(TAIL, TIP);
        let place = |time: f32| lying_at(Vec3::Z * 0.5 * (1.0 - (time * 5.0).cos()));
        frame(&mut chain, place(0.0), &[], 0.0);
        let frames = (1..=rate)
            .map(|i| frame(&mut chain, place(i as f32 / rate as f32), &[], 1.0 / rate as f32));
        let points = frames.last().unwrap();
        points[4] - points[0]
    };
    assert!(tip(1000).z.abs() > 0.1, "{}", tip(1000));
    for rate in [30, 60, 144] {
        assert_near(tip(rate), tip(1000), 0.06);
    }
}

#[test]
fn a_teleport_carries_the_chain_along() {
    let mut chain = SpringChain::new(TAIL, TIP);
    let here = settle(&mut chain, lying_at(Vec3::ZERO), &[], 0.02);
    let away = lying_at(Vec3::X * 500.0).rotated([0.0, 1.0, 0.0], 180_f32.to_radians());
    for _ in 0..10 {
        let there = frame(&mut chain, away, &[], 0.02);
        assert_near((there[4] - there[0]) * Vec3::new(-1.0, 1.0, 1.0), here[4] - here[0], 0.001);
    }
}

#[test]
fn a_chain_lies_on_a_sphere_and_on_a_capsule() {
    let center = Vec3::new(-1.55, -0.5, 0.0);
    let capsule = Collider::capsule([0.0, 0.0, -2.0], [0.0, 0.0, 1.0], 0.2);
    let doubled = Transform { scale: [2.0; 3], ..Transform::from_translation(center.into()) };
    for collider in [Collider::sphere(center.into(), 0.4), capsule.transformed(doubled)] {
        let mut chain = SpringChain::new(TAIL, TIP).with_stiffness(20.0).with_radius(0.02);
        let mut nearest = f32::INFINITY;
        for _ in 0..200 {
            let points = frame(&mut chain, lying_at(Vec3::ZERO), &[collider], 0.02);
            nearest = points.iter().map(|point| point.distance(center)).fold(nearest, f32::min);
        }
        assert_about(nearest, 0.42, 0.001);
    }
}

#[test]
fn wild_motion_and_bad_numbers_leave_a_whole_chain() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut chain = SpringChain::new(TAIL, TIP).with_damping(0.0).with_drag(0.0);
    for _ in 0..2000 {
        let dt = [0.0, 1e-9, 0.001, 0.016, 0.3, 1e9, -1.0, f32::NAN][random.usize(..8)];
        let position =
            Vec3::from([(); 3].map(|()| random.f32())) * [0.01, 1.0, 50.0][random.usize(..3)];
        let place = lying_at(position).rotated([0.3, 1.0, 0.0], random.f32() * 6.0);
        if random.u8(..50) == 0 {
            chain.update(&mut worm::rest_pose(), lying_at(Vec3::NAN), &[], dt);
        }
        let points = frame(&mut chain, place, &[Collider::sphere([0.0; 3], 1.0)], dt);
        points.windows(2).for_each(|pair| assert_about(pair[0].distance(pair[1]), 0.25, 1e-3));
    }
}
