//! Hit shapes, ragdoll bodies and ray casts.

use glam::{Quat, Vec3};
use hero::meshes::{BLASTER, BODY};
use hero::{clips, joints};
use skin_runtime::{Collider, Mesh, Pose, Ray, Transform};

use crate::support::*;
use crate::worm;

const PLACE: Transform =
    Transform { translation: [3.0, 1.0, -2.0], rotation: [0.0, 0.6, 0.0, 0.8], scale: [2.0; 3] };

/// Negative inside.
fn distance(capsule: &Collider, point: Vec3) -> f32 {
    let [start, end] = capsule.ends().map(Vec3::from);
    let along =
        ((point - start).dot(end - start) / start.distance_squared(end).max(1e-12)).clamp(0.0, 1.0);
    point.distance(start.lerp(end, along)) - capsule.radius()
}

/// From all round a placed character, at points near it.
fn rays(count: usize) -> impl Iterator<Item = Ray> {
    let mut random = fastrand::Rng::with_seed(5);
    (0..count).map(move |_| {
        let mut point = |size: Vec3| {
            Vec3::from(PLACE.transform_point(
                (Vec3::Y + size * (Vec3::from([(); 3].map(|()| random.f32())) - 0.5)).into(),
            ))
        };
        let (origin, target) = (point(Vec3::splat(12.0)), point(Vec3::new(0.7, 2.0, 0.7)));
        Ray { origin: origin.into(), direction: (target - origin).into() }
    })
}

/// The distance, the mesh and the normal, by Möller and Trumbore's test on every triangle.
fn by_brute_force(meshes: &[(&Mesh, Vec<Vec3>)], ray: Ray) -> Option<(f32, usize, Vec3)> {
    let (origin, direction, mut hits) =
        (Vec3::from(ray.origin), Vec3::from(ray.direction).normalize(), Vec::new());
    for (index, (mesh, points)) in meshes.iter().enumerate() {
        for [a, b, c] in
            mesh.indices().iter().map(|at| points[at as usize]).collect::<Vec<_>>().as_chunks().0
        {
            let (across, side) = (direction.cross(c - a), (origin - a).cross(b - a));
            let [u, v, distance] =
                [(origin - a).dot(across), direction.dot(side), (c - a).dot(side)]
                    .map(|part| part / (b - a).dot(across));
            hits.extend(
                (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance >= 0.0)
                    .then(|| (distance, index, (b - a).cross(c - a).normalize())),
            );
        }
    }
    hits.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))
}

fn assert_casts_exactly(pose: &Pose, meshes: &[&Mesh]) {
    let placed = |mesh| {
        skinned(mesh, pose)
            .iter()
            .map(|vertex| PLACE.transform_point(vertex.position).into())
            .collect()
    };
    let (skins, mut hits) =
        (meshes.iter().map(|&mesh| (mesh, placed(mesh))).collect::<Vec<_>>(), 0);
    for ray in rays(300) {
        let (hit, wanted) =
            (pose.raycast_meshes(PLACE, ray, meshes, &bones(pose)), by_brute_force(&skins, ray));
        assert_eq!(hit.map(|hit| hit.mesh), wanted.map(|wanted| Some(wanted.1)));
        if let Some((hit, (distance, _, normal))) = hit.zip(wanted) {
            assert_near(
                hit.point,
                Vec3::from(ray.origin) + Vec3::from(ray.direction).normalize() * distance,
                1e-3,
            );
            assert_near(hit.normal, normal * -normal.dot(ray.direction.into()).signum(), 0.02);
            hits += 1;
        }
    }
    assert!(hits > 20, "{hits}");
}

#[test]
fn a_ray_meets_the_triangle_that_skinning_them_all_finds() {
    for pose in [hero_at(&clips::RUN, 0.2), hero_at(&hero::moves::clips::ROLL, 0.4)] {
        assert_casts_exactly(&pose, &[&BLASTER, &BODY]);
    }
    // It has morphs and eight weights, and format 1 has no clusters.
    assert_casts_exactly(&worm_at(&worm::clips::BEND, 0.6), worm::MODEL.meshes());
    let mut old = crate::frozen::rest_pose();
    old.sample(&crate::frozen::clips::BEND, 0.6);
    assert_casts_exactly(&old, crate::frozen::MODEL.meshes());
}

#[test]
fn a_hit_names_its_joint() {
    let pose = hero_at(&clips::RUN, 0.2);
    let shin = position(&pose, joints::LEFT_LEG).midpoint(position(&pose, joints::LEFT_FOOT));
    for (target, joint) in
        [(shin, joints::LEFT_LEG), (position(&pose, joints::HEAD) + Vec3::Y * 0.12, joints::HEAD)]
    {
        let ray = Ray { origin: (target + Vec3::X * 5.0).into(), direction: [-2.0, 0.0, 0.0] };
        let rough = pose.raycast(Transform::IDENTITY, ray).unwrap();
        let exact = pose.raycast_meshes(Transform::IDENTITY, ray, &[&BODY], &bones(&pose)).unwrap();
        assert_eq!((rough.joint, exact.joint, rough.mesh), (joint, joint, None));
        assert!((rough.distance - exact.distance).abs() < 0.03 && rough.normal[0] > 0.7);
        assert!(
            pose.raycast(Transform::IDENTITY, Ray { direction: [1.0, 0.0, 0.0], ..ray }).is_none()
        );
    }
}

#[test]
fn a_ray_stops_where_it_first_touches_a_shape() {
    let (pose, mut hits) = (hero_at(&clips::RUN, 0.2), 0);
    let nearest = |point| {
        pose.hit_shapes(PLACE).map(|shape| distance(&shape.capsule, point)).fold(f32::MAX, f32::min)
    };
    for ray in rays(300) {
        let (hit, direction) = (pose.raycast(PLACE, ray), Vec3::from(ray.direction).normalize());
        let mut marched = 0.0;
        (0..2000).for_each(|_| {
            marched += nearest(Vec3::from(ray.origin) + direction * marched).clamp(0.0, 1.0)
        });
        assert_about(hit.map_or(100.0, |hit| hit.distance), marched.min(100.0), 2e-3);
        hits += usize::from(hit.is_some());
    }
    assert!(hits > 50, "{hits}");
}

#[test]
fn the_shapes_follow_the_skin_in_any_pose() {
    for pose in
        [hero::rest_pose(), hero_at(&clips::RUN, 0.2), hero_at(&hero::moves::clips::SMASH, 0.4)]
    {
        let shapes: Vec<_> = pose.hit_shapes(Transform::IDENTITY).collect();
        let outside = |point: [f32; 3]| {
            shapes
                .iter()
                .map(|shape| distance(&shape.capsule, point.into()))
                .fold(f32::MAX, f32::min)
        };
        let mut gaps: Vec<_> =
            skinned(&BODY, &pose).iter().map(|vertex| outside(vertex.position).abs()).collect();
        gaps.sort_by(f32::total_cmp);
        assert_eq!(shapes.len(), 16);
        assert!(
            gaps[gaps.len() / 2] < 0.02 && gaps[gaps.len() * 19 / 20] < 0.07,
            "{:?}",
            [gaps[gaps.len() / 2], gaps[gaps.len() * 19 / 20]]
        );
    }
}

#[test]
fn a_tube_gets_its_own_radius() {
    let shapes: Vec<_> = worm::rest_pose().ragdoll_bodies(Transform::IDENTITY).collect();
    let spine: Vec<_> =
        shapes.iter().filter(|body| body.shape.joint != worm::joints::FIN).collect();
    assert!(spine.len() >= 7 && shapes.iter().skip(1).all(|body| body.parent.is_some()));
    spine.iter().for_each(|body| assert_about(body.shape.capsule.radius(), 0.1, 0.03));
    assert_about(shapes.iter().map(|body| body.mass).sum(), 1.0, 1e-5);
}

#[test]
fn a_ragdoll_has_a_persons_masses_and_its_knees_bend_one_way() {
    // Radians about Z from the middle of the range, and the limits.
    let bend = |pose: &Pose, joint| {
        let body = pose.ragdoll_bodies(PLACE).find(|body| body.shape.joint == joint).unwrap();
        let (_, limits) = body.parent.unwrap();
        let along = Quat::from_array(limits.parent_frame).inverse()
            * Quat::from_array(limits.frame)
            * Vec3::X;
        (along.y.atan2(along.x), along.z, limits, body.mass)
    };
    for (joint, mass) in [
        (joints::LEFT_LEG, 0.0465),
        (joints::RIGHT_LEG, 0.0465),
        (joints::LEFT_FORE_ARM, 0.016),
        (joints::RIGHT_FORE_ARM, 0.016),
    ] {
        let (straight, _, limits, share) = bend(&hero::rest_pose(), joint);
        assert!(limits.spread == 0.0 && (straight + limits.bend).abs() < 0.3, "{straight}");
        assert_about(share, mass, 1e-3);
        let angles = (0..10).map(|frame| bend(&hero_at(&clips::RUN, frame as f32 * 0.07), joint));
        assert!(
            angles
                .clone()
                .all(|(angle, aside, ..)| angle.abs() < limits.bend + 0.1 && aside.abs() < 0.45)
        );
        assert!(angles.clone().any(|(angle, ..)| angle > straight + 0.7));
    }
    // Handing the bodies back gives the pose that they came from.
    let (running, mut copy) = (hero_at(&clips::RUN, 0.2), hero::rest_pose());
    let bodies: Vec<_> = running
        .ragdoll_bodies(Transform::IDENTITY)
        .map(|body| (body.shape.joint, body.transform))
        .collect();
    copy.set_model_transforms(&bodies, 1.0);
    assert_near(position(&copy, joints::LEFT_FOOT), position(&running, joints::LEFT_FOOT), 1e-3);
}

#[test]
fn capsules_overlap_where_they_come_within_their_radii() {
    let upright = Collider::capsule([0.0; 3], [0.0, 2.0, 0.0], 0.5);
    for (start, end, apart) in [
        ([-3.0, 1.0, 1.0], [3.0, 1.0, 1.0], 1.0),
        ([2.0, -1.0, 0.0], [2.0, 5.0, 0.0], 2.0),
        ([0.0, 5.0, 4.0], [0.0, 9.0, 4.0], 5.0),
    ] {
        assert!(upright.overlaps(&Collider::capsule(start, end, apart - 0.49)));
        assert!(!upright.overlaps(&Collider::capsule(start, end, apart - 0.51)));
    }
}
